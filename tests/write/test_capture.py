import pytest

from navkg import InvalidInputError, NavkgError, SecretError
from navkg.base import limits
from tests.support import Repo, ids

# Assembled here, so that this file holds nothing that looks like a secret.
SECRETS = [
    "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEow",
    "AKIA" + "Q" * 16,
    "ghp_" + "a1" * 18,
    "sk-ant-" + "api03-" + "x1" * 20,
    "xoxb-" + "123456789012-abcdefghij",
    "postgres://app:" + "hunter2hunter2@db.example/x",
]


def test_a_capture_reads_back_as_typed(kb):
    task = kb.new("task", "Cache work")
    note = kb.capture(
        "Cache: why #2 failed", "pitfall", concepts=["no", "012"], body="  indented\n---\nmore", task=task.id
    )
    shown = kb.show(note.id[:7])
    assert (shown.summary, shown.concepts, shown.confidence) == ("Cache: why #2 failed", ("no", "012"), 0.9)
    assert shown.body == "  indented\n---\nmore"
    assert [(other.id, other.link) for other in shown.neighbours] == [(task.id, "learned-from")]


def test_a_repeat_returns_the_memory_and_a_similar_one_is_only_pointed_out(kb):
    first = kb.capture("Timeout is 30 seconds")
    again = kb.capture(" Timeout  is 30 seconds ")
    assert (again.id, again.is_new) == (first.id, False)
    other = kb.capture("Timeout is 60 seconds")
    assert (other.is_new, ids(other.similar), len(kb.list())) == (True, [first.id], 2)
    assert kb.capture("Deploys run on Fridays").similar == ()
    assert kb.capture("Timeout is 30 seconds", body="New detail").is_new
    assert "conflict" in [found.code for found in kb.upkeep.health().findings]


def test_titles_that_share_a_slug_overwrite_nothing(repo):
    for title in ("API keys", "api-keys"):
        repo.kb.capture(title)
        repo.kb.new("sop", title)
    repo.memory("a_b", "summary: One")
    repo.memory("a-b", "summary: Two")
    assert len({note.path for note in repo.kb.list()}) == 6


@pytest.mark.parametrize("secret", SECRETS, ids=range(len(SECRETS)))
def test_a_secret_is_refused_on_every_route_and_never_echoed(repo, secret):
    kb = repo.kb
    note = kb.capture("Rotate the token")
    before = repo.files()
    for write in (
        lambda: kb.capture(secret),
        lambda: kb.capture("x", body=secret),
        lambda: kb.capture("x", concepts=[secret]),
        lambda: kb.edit(note.id, body=secret),
        lambda: kb.resolve(note.id, reason=secret),
        lambda: kb.new("task", secret),
    ):
        with pytest.raises(SecretError) as refusal:
            write()
        assert secret[-12:] not in str(refusal.value)
    assert repo.files() == before


@pytest.mark.parametrize(
    "text", ["Use postgres://app:${DB_PASSWORD}@db/x", "See https://host:8080/a@b", "task-list-" + "a" * 40]
)
def test_talk_of_secrets_is_accepted(kb, text):
    assert kb.capture(text).summary == text


@pytest.mark.parametrize(
    "arguments",
    [
        {"summary": " "},
        {"summary": "x" * (limits.SUMMARY_CHARACTERS + 1)},
        {"body": "x" * (limits.NOTE_BYTES + 1)},
        {"confidence": 90},
        {"confidence": float("nan")},
        {"type": "insight"},
        {"task": "TASK-404"},
        {"supersedes": "mem-404", "concepts": ["new"], "allow_new_concept": True},
    ],
    ids=lambda arguments: next(iter(arguments)),
)
def test_bad_input_changes_nothing(repo, arguments):
    before = repo.files()
    with pytest.raises(NavkgError):
        repo.kb.capture(**{"summary": "Fine", **arguments})
    assert repo.files() == before


def test_a_dry_run_writes_nothing(repo):
    before = repo.files()
    assert repo.kb.capture("Maybe", concepts=["a"], allow_new_concept=True, dry_run=True).summary == "Maybe"
    assert repo.files() == before


def test_the_vocabulary_starts_with_the_tags_in_use_and_then_guards(kb):
    kb.capture("One", concepts=["billing"])
    kb.concepts.add("database", aliases=["sql"])
    assert [(concept.name, concept.registered) for concept in kb.concepts.list()] == [
        ("billing", True),
        ("database", True),
    ]
    assert kb.capture("Two", concepts=["SQL", "db", "Billing"]).concepts == ("database", "billing")
    with pytest.raises(InvalidInputError, match=r"(?s)did you mean 'billing'.*billing, database"):
        kb.capture("Three", concepts=["biling"])
    assert kb.capture("Three", concepts=["C++", "C#"], allow_new_concept=True).concepts == ("c++", "c#")
    with pytest.raises(InvalidInputError, match="already means"):
        kb.concepts.add("queries", aliases=["sql"])


def test_two_branches_register_a_concept_with_the_same_bytes(tmp_path):
    one, two = Repo.create(tmp_path / "one"), Repo.create(tmp_path / "two")
    one.kb.concepts.add("Rate Limit")
    two.kb.capture("x", concepts=["rate-limit"], allow_new_concept=True)
    path = ".agent/knowledge/concepts/rate-limit.md"
    assert one.read(path) == two.read(path)


def test_merging_concepts_retags_and_keeps_the_old_name(navigator):
    kb = navigator.kb
    kb.concepts.merge("loans", "storage", execute=True)
    assert (kb.show("mem-001").concepts, kb.show("mem-005").concepts) == (("storage",), ("storage",))
    assert [concept.name for concept in kb.concepts.list()] == ["Seed Labels", "storage"]
    assert "mem-003" in ids(kb.recall(concepts=["borrowing"], limit=9))


def test_a_project_template_overrides_the_shipped_one(repo):
    repo.write(".agent/templates/task.md", "---\ntitle: {{title}}\nowner: team\n---\n# {{id}}: {{ title }}\n")
    repo.write(".agent/.nav-config.json", '{"task_prefix": "GH"}')
    task = repo.kb.new("task", "Fix: {{date}} #2")
    assert (task.id[:3], task.summary, task.fields["owner"]) == ("GH-", "Fix: {{date}} #2", "team")
    assert [finding for finding in repo.kb.upkeep.health().findings if finding.id == task.id] == []
