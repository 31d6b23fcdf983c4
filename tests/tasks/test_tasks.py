import codecs

import pytest

from navkg import InvalidInputError, SecretError
from navkg.base.dates import today
from tests.support import ids

PATH = ".agent/tasks/TASK-1-refunds.md"
TABLE = (
    "## Decisions\n\n| Decision | Options | Chosen | Reasoning |\n|-|-|-|-|\n| Queue | SQS, Kafka | SQS | paid for |\n"
)


@pytest.fixture(autouse=True)
def task(repo):
    repo.write(PATH, f"---\ntitle: Add refunds\nstatus: open\ntags: [billing]\n---\n{TABLE}")


def test_a_task_moves_through_every_status_and_ends_as_it_began(repo, kb):
    before = repo.read(PATH)
    steps = [getattr(kb.tasks, verb)("TASK-1") for verb in ("start", "block", "done", "cancel", "reopen")]
    assert [(step.status, step.completed_at) for step in steps] == [
        ("in_progress", None), ("blocked", None), ("done", today()), ("cancelled", None), ("open", None),
    ]  # fmt: skip
    assert repo.read(PATH) == before


def test_finishing_twice_keeps_the_first_date(repo, kb):
    repo.write(PATH, text := "---\nstatus: completed\ncompleted: 2020-02-03T10:00:00Z\n---\n")
    assert (kb.tasks.done("TASK-1").completed_at, repo.read(PATH)) == ("2020-02-03", text)


@pytest.mark.parametrize(("bom", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")])
def test_the_encoding_and_line_ends_stay(repo, kb, bom, encoding):
    repo.write(PATH, bom + "# T\r\n\r\n**Status**: 📋 Todo\r\n".encode(encoding))
    assert kb.tasks.done("TASK-1").completed_at == today()
    expected = f"# T\r\n\r\n**Status**: ✅ Completed\r\n**Completed**: {today()}\r\n"
    assert (repo.root / PATH).read_bytes() == bom + expected.encode(encoding)


def test_a_header_gets_the_word_that_the_projects_other_tasks_use(repo, kb):
    repo.write(".agent/tasks/TASK-2.md", "---\nstatus: completed\n---\n")
    kb.tasks.done("TASK-1")
    assert "\nstatus: completed\n" in repo.read(PATH)


def test_a_dry_run_changes_nothing(repo, kb):
    kb.upkeep.build()
    before = repo.files()
    assert kb.tasks.done("TASK-1", capture_decisions=True, dry_run=True).status == "done"
    assert kb.tasks.turn("TASK-1", action="Wrote it", dry_run=True).turn == 1
    assert kb.tasks.outcome("TASK-1", "success", "It worked", dry_run=True).is_new
    assert repo.files() == before


def test_the_list_has_the_most_pressing_first_and_filters(repo, kb):
    for number, status in ((2, "done"), (3, "in-progress"), (4, "blocked")):
        repo.write(f".agent/tasks/TASK-{number}.md", f"---\nstatus: {status}\n---\n")
    assert ids(kb.tasks.list()) == ["TASK-3", "TASK-4", "TASK-1", "TASK-2"]
    assert ids(kb.tasks.list(status="in-progress,done")) == ["TASK-3", "TASK-2"]


@pytest.mark.parametrize(
    ("moment", "expired"),
    [
        ("2001-01-01", True),
        ("1 Jan 2001", True),
        ("2001-01-01T10:00:00+02:00", True),
        (today(), False),
        ("soon", False),
    ],
)
def test_an_expired_task_leaves_automatic_recall_but_is_still_listed(repo, kb, moment, expired):
    repo.write(PATH, f"---\ntitle: Add refunds\ntags: [billing]\nexpires_at: {moment}\n---\n")
    memory = kb.capture("Invoices are immutable", "pitfall", concepts=["billing"])
    assert ids(kb.recall(auto=True)) == ([] if expired else [memory.id])
    assert ("TASK-1" in repo.run("hook", "session-start", input="{}").stdout) != expired
    assert [task.expired for task in kb.tasks.list()] == [expired]


def test_dates_are_set_checked_and_removed(repo, kb):
    before = repo.read(PATH)
    assert kb.tasks.set("TASK-1", expires_at="3 March 2040").expires_at == "2040-03-03"
    with pytest.raises(InvalidInputError, match="day/month or month/day"):
        kb.tasks.set("TASK-1", retention_until="01/02/2040")
    kb.tasks.set("TASK-1", expires_at="")
    assert repo.read(PATH) == before


def test_prune_offers_to_archive_a_task_past_its_retention(repo, kb):
    repo.write(".agent/tasks/TASK-2.md", "---\nretention_until: 2999-01-01\n---\n")
    kb.tasks.set("TASK-1", retention_until="2001-01-01")
    text = repo.read(PATH)
    assert [note.path for note in kb.upkeep.prune()] == [PATH]
    (archived,) = kb.upkeep.prune(execute=True)
    assert (archived.id, archived.path) == ("TASK-1", ".agent/tasks/archive/TASK-1-refunds.md")
    assert (repo.read(archived.path), kb.upkeep.prune()) == (text, [])


def test_finishing_offers_the_decisions_and_saves_each_once(kb):
    assert [row.summary for row in kb.tasks.done("TASK-1").decisions] == ["Queue: SQS - paid for"]
    assert kb.list(type="decision") == []
    (saved,) = kb.tasks.done("TASK-1", capture_decisions=True).captured
    assert (saved.concepts, saved.status, saved.links[0].to) == (("billing",), "accepted", "TASK-1")
    assert (saved.fields["rationale"], saved.fields["rejected"]) == ("paid for", ["Kafka"])
    assert kb.tasks.done("TASK-1", capture_decisions=True).captured == ()


def test_with_auto_capture_decisions_off_nothing_is_offered_unasked(repo, kb):
    repo.configure(auto_capture_decisions=False)
    assert kb.tasks.done("TASK-1").decisions == ()
    assert len(kb.tasks.done("TASK-1", capture_decisions=True).captured) == 1


def test_a_turn_reads_back_as_it_was_given(kb):
    given = {
        "action": "Wrote it: #1\n\n---\nand more",
        "feedback": 'No "partial" refunds',
        "files": ("src/a.py",),
        "blockers": ("no, really: [none]",),
        "criteria": {"works: fully": "no"},
    }
    kb.tasks.turn("TASK-1", verdict="Rejected", **given)
    kb.tasks.turn("TASK-1", action="Fixed it")
    first, second = kb.tasks.attempts("TASK-1").turns
    assert {name: getattr(first, name) for name in given} == given
    assert [(turn.turn, turn.mode, turn.verdict) for turn in (first, second)] == [
        (1, "fresh_start", "rejected"), (2, "continuing_work", None),
    ]  # fmt: skip
    assert [finding.message for finding in kb.upkeep.health().findings] == []


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({}, InvalidInputError),
        ({"action": "x", "mode": "sideways"}, InvalidInputError),
        ({"action": "x", "turn": 0}, InvalidInputError),
        ({"action": "x " * 40_000}, InvalidInputError),
        ({"files": ["../outside.py"]}, InvalidInputError),
        ({"feedback": "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIE" * 20}, SecretError),
    ],
)
def test_a_bad_turn_is_refused(kb, given, error):
    with pytest.raises(error):
        kb.tasks.turn("TASK-1", **given)
    assert kb.tasks.attempts("TASK-1").turns == ()


def test_an_outcome_repeats_only_with_the_same_result(kb):
    first = kb.tasks.outcome("TASK-1", "failure", "Tried a queue")
    assert kb.tasks.outcome("TASK-1", "failure", "Tried a queue").id == first.id
    assert kb.tasks.outcome("TASK-1", "success", "Tried a queue").is_new


def test_a_decision_goes_from_proposed_to_superseded(kb):
    old = kb.capture("Use Redis", "decision", status="proposed", rationale="It is: fast", rejected=["Disk, slow"])
    assert (old.status, old.fields["rationale"], old.fields["rejected"]) == ("proposed", "It is: fast", ["Disk, slow"])
    assert kb.edit(old.id, status="deprecated").resolved
    assert not kb.edit(old.id, status="accepted").resolved
    new = kb.capture("Use Postgres", "decision", supersedes=old.id)
    assert (kb.show(old.id).status, new.status) == ("superseded", "accepted")
    with pytest.raises(InvalidInputError, match="reopen"):
        kb.edit(old.id, status="accepted")
    with pytest.raises(InvalidInputError, match="only a decision"):
        kb.capture("Mind the gap", "pitfall", rationale="Because")
