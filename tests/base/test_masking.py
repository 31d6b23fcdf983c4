"""A secret is masked in every reply, the rest is served, and no edit writes the mask over it."""

import pytest

from navkg import KnowledgeBase, SecretError, export_graph
from navkg.base.secrets import WITHHELD, find_secrets, withheld
from tests.base.test_secrets import SECRETS, TOKEN, made
from tests.hook.conftest import Agent
from tests.support import Repo

ROWS = [made(64), made(65), made(30), made(6) + "=="]
KEY = "\n".join(["-----BEGIN RSA " + "PRIVATE KEY-----", *ROWS, "-----END RSA PRIVATE KEY-----"])


@pytest.mark.parametrize("secret", SECRETS.values(), ids=SECRETS)
def test_the_text_around_a_secret_stays(secret):
    text = withheld(f"Before it.\n{secret}\n\nAfter it.")
    assert text.startswith("Before it.\n") and text.endswith("\n\nAfter it.") and not find_secrets(text)


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("Use `{}`, then {}.", TOKEN),
        ("postgres://app:{}@db.example.org/shop", made(12)),
        ("api_key = '{}' # live", made(32) + "=="),
        ("Run:\n{}\nand log in", KEY),
        ("Run:\r\n{}\r\nand log in", KEY.replace("\n", "\r\n")),
        ('{{"key": "{}", "user": "me"}}', KEY.replace("\n", "\\n")),
        ("> {}\n\nCut short", KEY.rpartition("\n")[0].replace("\n", "\n> ")),
        ("Use {} now", f"{TOKEN[:9]}\u200b{TOKEN[9:]}"),
    ],
    ids=range(8),
)
def test_just_the_value_is_masked_and_all_of_it(frame, secret):
    assert withheld(frame.format(secret, secret)) == frame.format(WITHHELD, WITHHELD)


def test_a_guide_with_a_token_is_included_and_served_without_it(tmp_path):
    (repo := Repo(tmp_path / "new")).root.mkdir()
    repo.git("init", "-q")
    repo.write("src/a.py", f'def deploy(token="{TOKEN}"):\n    """Deploys with {TOKEN}."""\n')
    repo.write("CONTRIBUTING.md", f"# Contributing\n\nUse the token {TOKEN} to deploy `src/a.py` to the quince farm.\n")
    repo.commit_all()
    repo.run("init")
    commands = (
        ["show", "CONTRIBUTING.md"],
        ["query", "quince farm", "--json"],
        ["context", "deploy to the quince farm"],
    )
    replies = [*(repo.run(*command).stdout for command in commands), export_graph(repo.kb)]
    assert all(f"{WITHHELD} to deploy" in reply for reply in replies)
    code = repo.run("code", "search", "deploy", "--json").stdout
    assert WITHHELD in code and TOKEN[4:14] not in "".join([*replies, code])
    assert [one["severity"] for one in repo.json("health")["findings"] if one["code"] == "secret"] == ["warning"]


def test_a_hook_masks_a_secret_and_a_rule_may_still_forbid_one(repo):
    repo.memory("rule", f"type: constraint\nsummary: Never use {TOKEN} again\nforbid: [{TOKEN}]")
    said = Agent(repo, "a").ask()
    assert f"Never use {WITHHELD} again" in said and TOKEN not in said
    assert repo.kb.list()[0].fields["forbid"] == [TOKEN]


def test_an_edit_of_masked_text_keeps_what_the_masks_stand_for(repo):
    other = "ghp_" + made(37)
    repo.write(path := ".agent/system/access.md", f"# Access\n\nOne: {TOKEN}\nTwo: {other}\n\n{KEY}\n\nOld\n")
    body = repo.kb.show(path).body
    with pytest.raises(SecretError, match="isn't clear"):
        repo.kb.edit(path, body=body.replace("One", "First").replace("Two", "Second"))
    swapped = body.replace("One", "#").replace("Two", "One").replace("\n#:", "\nNow:").replace("Old", "New")
    repo.kb.edit(path, body=swapped, expected_body=body)
    assert repo.read(path).endswith(f"# Access\n\nNow: {other}\nOne: {TOKEN}\n\n{KEY}\n\nNew\n")
    repo.kb.edit(path, body="# Access\n\nAsk the team.")
    assert not find_secrets(repo.read(path))


def test_a_finding_that_quotes_a_secret_is_masked(repo):
    repo.write(f".agent/knowledge/memories/pitfalls/{TOKEN}.md", "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n")
    repo.git("add", "-A")
    upkeep = KnowledgeBase(repo.root).upkeep
    for findings in (upkeep.health().findings, upkeep.check_staged().blocking):
        [conflict] = (one for one in findings if one.code == "conflict-markers")
        assert WITHHELD in conflict.fix and TOKEN not in conflict.fix
