"""Importing a file of many lessons."""

import pytest

from navkg.importers import adr, formats, rules, sections
from tests.notes.test_entries import DECISIONS, LESSONS, SHAPES, log

GUIDE = "# Notes\n\n## Style\n\n" + "".join(
    f"- Never wrap the lines of chapter {name} early\n" for name in "ABCDEFGHIJKLMNOP"
)


def imported(repo, name, text):
    return repo.kb.imports.path(repo.root / repo.write(name, text))


@pytest.mark.parametrize("shape", SHAPES)
def test_each_entry_is_a_memory_whose_line_has_its_fix(repo, shape):
    added = imported(repo, "depot.md", log(shape)).added
    assert [[fix for _, _, fix in LESSONS if fix in note.summary] for note in added] == [[fix] for _, _, fix in LESSONS]
    again = imported(repo, "depot.md", log(shape))
    assert len(again.existing) == 3 and not any(note.doubted for note in repo.kb.list())
    repo.write("depot.md", log(shape, LESSONS[1:]))
    assert [LESSONS[0][2] in note.summary for note in repo.kb.list() if note.doubted] == [True]


def test_a_table_among_rules_is_cut_into_rows(repo):
    added = imported(repo, "AGENTS.md", GUIDE + log("rows").replace("# Depot", "\n## Corrections")).added
    assert sorted(note.type for note in added) == ["pattern"] * 16 + ["pitfall"] * 3


def test_what_a_reader_leaves_out_stays_out(repo):
    generated = f"{GUIDE}\n<!-- BEGIN GENERATED: depot -->\n{log('rows')}\n<!-- END GENERATED: depot -->\n"
    assert {note.type for note in imported(repo, "AGENTS.md", generated).added} == {"pattern"}
    assert imported(repo, ".serena/memories/memory_maintenance.md", log("rows")).added == ()


def test_retired_decisions_come_resolved(repo):
    added = imported(repo, "decisions.md", DECISIONS).added
    assert {note.type for note in added} == {"decision"}
    assert [note.resolved for note in added] == [True, False, True, True, False, False]


@pytest.mark.parametrize(
    ("name", "text", "format", "undivided"),
    [
        ("AGENTS.md", GUIDE + log("rows"), "rules", rules.read_rules),
        ("AGENTS.md", log("error log").replace("Pad", "Always pad"), "rules", rules.read_rules),
        (".serena/memories/depot.md", log("error log"), "serena", sections.read_serena),
        ("adr/1-all.md", DECISIONS, "adr", adr.read_adr),
    ],
)
def test_what_was_imported_undivided_is_still_known(repo, monkeypatch, name, text, format, undivided):
    with monkeypatch.context() as earlier:
        earlier.setitem(formats.READERS, format, undivided)
        old = {note.id for note in imported(repo, name, text).added}
    result = imported(repo, name, text)
    assert result.gone == () and result.updated and {note.id for note in result.updated} <= old
    again = imported(repo, name, text)
    assert (again.added, again.updated, again.gone) == ((), (), ())
