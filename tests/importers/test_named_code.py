"""An imported rule against the code that it names, and the rule files that `init` takes."""

import pytest

from navkg.anchors.evidence.names import names_to_use
from navkg.cli import adoption
from navkg.importers.discover import is_of_an_unused_host
from tests.hook.conftest import Agent
from tests.support import ids

RULE = "# Guide\n\n- Always call `OldClient` for requests to the billing service.\n"
REASON = "it names `OldClient`, which is nowhere in the code"


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        ("Always call `OldClient.fetch()`, and then `send_all()`", ["OldClient", "send_all"]),
        ("Use the OldClient class. Call sendAll(items) last", ["OldClient", "sendAll"]),
        ("Never use `OldClient`; use `NewClient` instead of `OtherClient`", ["NewClient"]),
        ("Write TypeScript, run `pytest` and `make lint`, and set `max_size` in `app.toml`", []),
        ("Give components `PascalCase` names, such as `UserProfile`", []),
        ("Raise `ValueError`, and use `BaseModel` from pydantic or Django's `TextField`", []),
        ("Use `OldClient` from `src/net.py`", ["OldClient"]),
        ("`OldClient` was removed", []),
    ],
)
def test_only_the_projects_own_code_is_named(rule, names):
    assert names_to_use(rule) == names


@pytest.fixture
def rule(repo, kb):
    repo.write("net.py", "class NewClient:  # was OldClient\n    pass\n")
    repo.write("docs/net.md", "OldClient\n")
    repo.write(".cursorrules", RULE)
    [note] = kb.imports.path(".cursorrules").added
    return note


def test_it_is_doubted_from_the_import_on_until_it_is_confirmed(repo, kb, rule):
    assert kb.show(rule.id).reason == REASON
    assert ids(kb.anchors.verify(doubted=True)) == ids(kb.anchors.review()) == [rule.id]
    assert "doubted" in [finding.code for finding in kb.upkeep.health().findings]
    assert REASON in Agent(repo).skip_start_up().ask("How do I call OldClient for requests to the billing service?")
    kb.confirm(rule.id)
    kb.imports.path(".cursorrules")
    assert not kb.show(rule.id).doubted


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.py", "from lib import OldClient\n"), ("OldClient.vue", "<p/>\n"), ("package.json", '{"oldclient": "1"}\n')],
)
def test_it_holds_while_the_name_is_there_and_the_branch_that_takes_it_is_told(repo, kb, rule, path, text):
    assert kb.show(rule.id).doubted
    repo.write(path, text)
    assert not kb.show(rule.id).doubted
    repo.commit_all()
    repo.git("rm", "-q", path)
    assert kb.history.diff().doubted == (rule.id,)


def test_a_rule_that_is_mended_at_its_source_names_the_new_code(repo, kb, rule):
    repo.write(".cursorrules", RULE.replace("Old", "New"))
    assert ids(kb.imports.path(".cursorrules").updated) == [rule.id]
    assert not kb.show(rule.id).doubted


@pytest.mark.parametrize(
    ("rules", "sign"),
    [
        (".cursor/rules", ".cursor/mcp.json"),
        (".cursorrules", ".cursorignore"),
        (".github/copilot-instructions.md", ".github/workflows/copilot-setup-steps.yml"),
        ("api/GEMINI.md", ".gemini/settings.json"),
        (".windsurfrules", ".windsurf/workflows/a.md"),
    ],
)
def test_a_host_is_in_use_only_by_another_sign(repo, rules, sign):
    repo.write(".cursor/rules/a.mdc", RULE)
    assert is_of_an_unused_host(str(repo.root), rules)
    repo.write(sign, "{}")
    assert not is_of_an_unused_host(str(repo.root), rules)


def test_init_leaves_out_the_rules_of_an_unused_host(repo, kb, monkeypatch):
    repo.write("CLAUDE.md", "- Always run the linter before you push.\n")
    repo.write(".windsurfrules", RULE)
    monkeypatch.setattr(adoption, "_pick", lambda heading, lines, question: lines)
    monkeypatch.setattr(adoption, "emit", lambda *said: None)
    adoption.carry_out(kb, adoption.ask(kb, kb.init(dry_run=True), [], kb.imports.available()))
    assert [note.fields["source"] for note in kb.list(kind="memory")] == ["CLAUDE.md"]
