import pytest

from navkg.importers.adr import read_adr
from navkg.importers.candidate import SourceFile
from tests.support import ids


def record(number, title, status):
    parts = f"## Status\n\n{status}\n\n## Context\n\nWe queue jobs.\n\n## Decision\n\nWe will {title.lower()}.\n"
    return f"# {number}. {title}\n\nDate: 2021-03-0{number}\n\n{parts}"


def test_supersession_links_the_records_and_retires_the_old_one(repo, kb):
    repo.write("doc/adr/0001-cron.md", record(1, "Use cron", "Superceded by [2. Use a broker](0002-broker.md)"))
    repo.write(
        "doc/adr/0002-broker.md", record(2, "Use a broker", "Accepted\n\nSupercedes [1. Use cron](0001-cron.md)")
    )
    repo.write("doc/adr/README.md", "# Decisions\n")
    repo.write("doc/adr/template.md", record(3, "Title", "Proposed"))
    result = kb.imports.path(repo.root / "doc/adr")
    old, new = result.added
    assert (old.status, old.resolved, old.superseded_by) == ("superseded", True, new.id)
    assert (new.summary, new.status, new.created) == ("Use a broker: We will use a broker.", "accepted", "2021-03-02")
    assert ids(kb.recall("queue jobs")) == [new.id]
    assert [skipped.where for skipped in result.skipped] == ["doc/adr/README.md", "doc/adr/template.md"]
    assert kb.upkeep.health().score == 100
    assert len(kb.imports.path(repo.root / "doc/adr").existing) == 2


def test_a_later_record_supersedes_one_imported_before_once_it_is_accepted(repo, kb):
    (old,) = kb.imports.path(repo.root / repo.write("adr/0001-cron.md", record(1, "Use cron", "Accepted"))).added
    for status, is_resolved in (("Proposed", False), ("Accepted", True)):
        repo.write("adr/0002-broker.md", record(2, "Use a broker", f"{status}\n\nSupersedes ADR-0001"))
        kb.imports.path(repo.root / "adr/0002-broker.md")
        assert kb.show(old.id).resolved is is_resolved


def test_a_status_changed_at_the_source_reaches_a_memory_edited_here(repo, kb):
    path = repo.root / repo.write("adr/0001-cron.md", record(1, "Use cron", "Accepted"))
    (note,) = kb.imports.path(path).added
    kb.edit(note.id, summary="Cron runs the jobs")
    repo.write("adr/0001-cron.md", record(1, "Use cron", "Deprecated"))
    (updated,) = kb.imports.path(path).updated
    assert (updated.summary, updated.status, updated.resolved) == ("Cron runs the jobs", "deprecated", True)


@pytest.mark.parametrize(
    ("opening", "status", "links"),
    [
        ("---\nstatus: Accepted\n---\n# Use X", "accepted", []),
        ('---\nstatus: "superseded by ADR-0012"\n---\n# Use X', "superseded", ["superseded-by 12"]),
        ("---\nstatus: superseded by [ADR-5](0005-y.md)\n---\n# Use X", "superseded", ["superseded-by 5"]),
        ("---\nstatus: accepted\nsupersedes: [2, ADR-3]\n---\n# Use X", "accepted", ["supersedes 2", "supersedes 3"]),
        ("# ADR 0007 — Use X\n\n* Status: Superseded by [0009](./0009-y.md) (v2)", "superseded", ["superseded-by 9"]),
        ("# ADR-007: Use X\n\n**Status:** ✅ Approved (2024-01-02)", "accepted", []),
        ("# Use X\n\n| Status | Rejected |\n|---|---|", "rejected", []),
        ("# 7. Use X\n\n## Status\n\n~~Accepted~~ Deprecated", "deprecated", []),
        ("# Use X\n\n## Status\n\nAccepted, partly superseded by ADR 9", "accepted", ["partly-superseded-by 9"]),
        ("# Use X\n\n## Status\n\nAccepted\n\nAmends [2. Y](0002-y.md). See ADR-4", "accepted", ["amends 2"]),
        ("# Use X\n\n- Status: accepted\n- Superseded by: none", "accepted", []),
        ("# Use X", None, []),
    ],
)
def test_status_and_links_as_records_spell_them(opening, status, links):
    text = f'{opening}\n\n## Decision Outcome\n\nChosen option: "X", because\n\n* it is small\n* we know it\n'
    (found,) = read_adr(SourceFile(name="adr/0007-x.md", text=text))
    assert found.draft.summary == 'Use X: Chosen option: "X", because; it is small; we know it'
    assert found.draft.fields["status"] == status
    assert [f"{link.type} {link.to.removeprefix('adr/')}" for link in found.draft.links] == links


def only(text, name="adr/0007-x.md"):
    (found,) = read_adr(SourceFile(name=name, text=text))
    return found.draft


@pytest.mark.parametrize(
    ("opening", "status", "created"),
    [
        ("| Status | Date | Owner |\n|---|---|---|\n| Rejected | 2023-03-14 | crew |", "rejected", "2023-03-14"),
        ("| **Date** | **Status** |\n|---|---|\n| 2023-03-14 | Deprecated |", "deprecated", "2023-03-14"),
        ("| Status | Accepted |\n|---|---|\n| Date | 2023-03-14 |", "accepted", "2023-03-14"),
        ("| Status | Option | Cost |\n|---|---|---|\n| Rejected | Kafka | 9 |\n| Accepted | SQS | 1 |", None, None),
        ("```yaml\nstatus: rejected\ndate: 2020-01-01\n```", None, None),
        ("An order reads:\n\n    status: rejected", None, None),
        ("~~~\nSuperseded by ADR-9\n~~~", None, None),
    ],
)
def test_status_and_date_come_from_a_table_and_never_from_code(opening, status, created):
    assert only(f"# Use X\n\n{opening}\n\n## Decision\n\nWe will.\n").fields == {"status": status, "created": created}


@pytest.mark.parametrize("weighing", ["Kafka was considered. However it costs too much.", "Kafka is large. " * 30])
def test_the_summary_has_the_choice(weighing):
    summary = only(f"# Queue\n\n## Decision\n\n{weighing}\n\nInstead, we opted for SQS.\n").summary
    assert summary.endswith("Instead, we opted for SQS.")


@pytest.mark.parametrize(
    ("new", "reference"),
    [
        ("testing/0002-b.md", "ADR-0002"),
        ("ui/0002-b.md", "[B](../ui/0002-b.md)"),
        ("api/20201026-use-b.md", "[20201026-use-b](20201026-use-b.md)"),
        ("api/20201026-use-b.md", "20201026-use-b"),
        ("api/2020-10-26-use-b.md", "[2020-10-26-use-b](2020-10-26-use-b.md)"),
    ],
)
def test_a_successor_in_a_category_or_named_by_date(repo, kb, new, reference):
    repo.write("docs/decisions/api/0001-a.md", record(1, "Use a", f"superseded by {reference}"))
    repo.write(f"docs/decisions/{new}", record(2, "Use b", "Accepted"))
    old, successor = sorted(kb.imports.path().added, key=lambda note: note.summary)
    assert old.superseded_by == successor.id
