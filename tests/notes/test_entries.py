"""A file of many lessons or decisions: where it is cut, what each entry brings, and what is left whole."""

import json

import pytest

from navkg.base.errors import InvalidInputError
from navkg.context import moments
from navkg.notes.logs import as_log
from navkg.notes.parse import parse_note
from tests.context.test_moments import on_file, on_prompt, said

LESSONS = [
    ("Labels are lost", "SpoolerError: queue 'labels' is not accepting jobs", "Wake the spooler in `src/print.py`."),
    ("Weights drift", "ScaleError: tare exceeds the gross weight", "Discard the first reading."),
    ("Forms bounce", "CarrierError: tariff code must have eight digits", "Pad each tariff code with zeros."),
]
SHAPES = {
    "error log": "## [ERR-2026-00{n}] {title}\n\n**Status**: resolved\n\n### Error\n\n```\n{error}\n```\n\n"
    "### Context\n\nAfter a restart.\n\n### Suggested Fix\n\n{fix}\n\n---\n",
    "labelled items": "### 2026-03-0{n} - {title}\n- **Issue**: `{error}`\n- **Solution**: {fix}\n",
    "plain labels": "## {title}\n\nSymptom: {error}\n\nFix: {fix}\n",
    "bold labels": "## {title}\n\n```\n{error}\n```\n\n**Cause.** Age.\n\n**Resolution (merged).** {fix}\n",
    "error as heading": "## {error}\n\nCause: {title}.\n\nFix: {fix}\n",
    "groups": "## Part {n}\n\n### {title}\n\n**Problem:** `{error}`\n\n**Solution:** {fix}\n",
    "top headings": "# {title}\n\n## Problem\n`{error}`\n\n## Solution\n{fix}\n",
    "underlined": "{title}\n-----\n\nSymptom: {error}\n\nFix: {fix}\n",
    "labels alone": "**Problem:** {title}, with `{error}`\n\n**Solution:** {fix}\n",
    "rows": "| 2026-03-0{n} | {title}, with `{error}` | {fix} |",
    "dated items": "- 2026-03-0{n}: {title} when `{error}` comes. {fix}",
    "nested items": "{n}. **[2026-03-0{n}] {title}**\n   It says `{error}`.\n   Do instead: {fix}",
}
TABLE = "| Date | What Went Wrong | What To Do Instead |\n|---|---|---|\n"
DECISIONS = """# Decisions

## Format

```
### D-000: Title
```

### D-001: Haul gravel by cart
**Decision:** Carts carry the gravel.

### D-002: Haul gravel by barge
**Status:** Accepted
**Supersedes:** D-001
**Decision:** Barges carry the gravel.

### D-003: Haul gravel by air (rejected)
**Decision:** Balloons carry the gravel.

### D-004: Sieve sand twice
**Status:** Superseded by D-005

### D-005: Sieve sand once (deprecated in wet weather)
**Status:** Accepted

### D-006: Buy a dredger
**Status:** Proposed
**Supersedes:** D-002
"""


def log(shape, lessons=LESSONS):
    entries = (
        SHAPES[shape].format(n=LESSONS.index(one) + 1, title=one[0], error=one[1], fix=one[2]) for one in lessons
    )
    return "# Depot\n\n" * (shape != "top headings") + TABLE * (shape == "rows") + "\n".join(entries) + "\n"


def entries(text, path="docs/depot.md"):
    found = as_log(*parse_note(path, text.encode()))
    return [note for note, _ in found.entries] if found else []


@pytest.fixture
def docs(repo):
    repo.configure(include=["docs"])
    return repo


@pytest.mark.parametrize("shape", SHAPES)
def test_an_error_brings_its_own_fix_and_no_other(docs, shape):
    docs.write("docs/depot.md", log(shape).replace("\n", "\r\n"))
    for _, error, fix in LESSONS:
        told = said(docs, moments.on_failure, "make", error)
        assert [other for _, _, other in LESSONS if other in told] == [fix]
    assert [fix for _, _, fix in LESSONS if fix in on_file(docs, "src/print.py")] == [LESSONS[0][2]]


@pytest.mark.parametrize("shape", SHAPES)
def test_an_id_survives_changes_to_the_other_entries(shape):
    ids = [note.id for note in entries(log(shape))]
    assert len(set(ids)) == 3
    assert [note.id for note in entries(log(shape, LESSONS[:0:-1]))] == ids[:0:-1]


@pytest.mark.parametrize("shape", SHAPES)
def test_stray_spaces_change_nothing(shape):
    clean = [(note.id, note.fields) for note in entries(log(shape))]
    for text in (log(shape).replace(" ", "\xa0"), log(shape).replace("\n", " \t\n")):
        assert [(note.id, note.fields) for note in entries(text)] == clean


def test_entries_with_one_title_are_told_apart():
    text = "# Gotchas\n\n" + "".join(f"## It hangs\n\nKick {it}.\n\n" for it in ("this", "that", "that"))
    assert len({note.id for note in entries(text)}) == 3


@pytest.mark.parametrize(
    ("path", "text", "titles"),
    [
        (
            "napkin.md",
            "## What fails\n- Shell strings\n- Bare timers\n",
            ["What fails: Shell strings", "What fails: Bare timers"],
        ),
        (
            "lessons.md",
            "# Lessons\n- Wake it first, always.\n- Pad it\n  with zeros.\n",
            ["Wake it first, always.", "Pad it with zeros."],
        ),
        (
            "troubleshooting.md",
            "## Contents\n- [A](#a)\n## It hangs\n- Kick it\n- Wait\n## It smokes\nRun.\n",
            ["It hangs", "It smokes"],
        ),
        (
            "gotchas.md",
            "## It hangs\nKick.\n## ~~It smokes~~\nRun.\n## It leaks\n```\n## Mop\n```\n",
            ["It hangs", "It leaks"],
        ),
        (
            "x.md",
            TABLE + "| 2026-03-01 | Ran `a | b` | Don't |\n\n| 2026-03-02 | Ran c \\| d | Do |\n",
            ["Ran `a | b`", "Ran c | d"],
        ),
    ],
)
def test_where_a_collection_is_cut(path, text, titles):
    assert [note.summary for note in entries(text, path)] == titles


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("guide.md", "# Setup\n\n## Install\n- Fetch it\n- Build it\n\n## Run\nStart it.\n"),
        ("guide.md", "# Setup\n\n## Install\n" + "Fetch it, and build it with care.\n" * 30 + log("plain labels")),
        (
            "troubleshooting-pool.md",
            "# Pool\n\n## Symptoms\nSlow.\n\n## Checks\nLook.\n\n## Drains\nLook.\n\n## Fix\nWait.\n",
        ),
        ("troubleshooting.md", "# Troubleshooting\n\n## Step 1: look\nLook.\n\n## Step 2: think\nThink.\n"),
        ("0001-record-decisions.md", "# Record decisions\n\n## Context\n- a\n- b\n\n## Decision\n- c\n- d\n"),
        ("2026-03-01-learnings.md", "# What phase 8 taught us\n\n## Keys\n- a\n- b\n\n## Locks\n- c\n- d\n"),
        ("changelog.md", log("dated items")),
        ("lesson.md", "---\nsymptoms: [it hangs]\n---\n" + log("plain labels")),
        ("options.md", "| Option | Default |\n|---|---|\n| fix | no |\n| rule | all |\n"),
        (".agent/tasks/TASK-1.md", log("plain labels")),
    ],
)
def test_an_ordinary_document_stays_whole(path, text):
    assert entries(text, path) == []


def test_each_decision_has_its_own_status(docs):
    docs.write("docs/decisions.md", DECISIONS)
    statuses = [note.status for note in entries(DECISIONS)]
    assert statuses == ["superseded", None, "rejected", "superseded", None, "proposed"]
    told = on_prompt(docs, "should we haul gravel by cart, by air or by barge?")
    assert "Barges carry" in told and "Carts carry" not in told and "Balloons" not in told
    assert {note.id[-5:] for note in docs.kb.list(resolved=True)} == {"d-001", "d-003", "d-004"}


@pytest.mark.parametrize(
    ("notice", "status"),
    [
        ('> **Superseded** by "Use barges" below.', "superseded"),
        ("**Superseded by:** the entry of 2026-03-09", "superseded"),
        ("(Superseded 2026-02-01)", "superseded"),
        ("Superseded in part by the barges.", None),
        ("**Superseded by:** none", None),
        ("Superseded carts go to the museum.", None),
    ],
)
def test_a_notice_retires_an_entry_with_no_number(notice, status):
    for entry in ("## 2026-01-01: Use {}\n{}\n", "- 2026-01-01: We haul it by {}. {}\n"):
        text = entry.format("carts", notice.lstrip("> ")) + entry.format("barges", "They are dry.")
        assert [note.status for note in entries(text, "decisions.md")] == [status, None]


@pytest.mark.parametrize("name", ["1", "0001", "ADR-1", "depot-adr-1"])
def test_a_later_entry_names_an_earlier_by_its_number(name):
    text = f"## 1. Use carts\nThey are cheap.\n\n## 2. Use barges\nSupersedes {name}\n"
    assert [note.status for note in entries(text, "decisions.md")] == ["superseded", None]


def test_an_entry_with_no_status_has_its_files():
    assert {note.status for note in entries(f"---\nstatus: proposed\n---\n{log('rows')}")} == {"proposed"}


def test_a_log_that_comes_whole_comes_without_what_is_retired(docs):
    docs.write("docs/decisions.md", f"---\nfiles: [src/pool.py]\n---\n{DECISIONS}")
    told = on_file(docs)
    assert "docs/decisions.md" in told and "Carts carry" not in told and "Balloons" not in told


@pytest.mark.parametrize("header, other", [("status: deprecated", ""), ("", "Supersedes: depot.md")])
def test_a_retired_log_takes_its_entries_along(docs, header, other):
    docs.write("docs/depot.md", f"---\n{header}\n---\n{log('rows')}")
    docs.kb.list()
    docs.write("docs/new.md", f"# New\n\n{other}\n")
    assert said(docs, moments.on_failure, "make", LESSONS[0][1]) == ""


def test_show_opens_an_entry_or_the_whole_file(docs):
    docs.write("docs/depot.md", log("error log"))
    entry = docs.kb.show(docs.kb.query("tariff zeros")[0].id)
    assert (entry.id, entry.part_of, entry.path) == ("docs/depot#err-2026-003", "docs/depot", "docs/depot.md")
    assert "tariff" in entry.body and "spooler" not in entry.body
    for name in ("docs/depot", "docs/depot.md", "depot", "docs/dep"):
        assert docs.kb.show(name).body == log("error log").strip()


def test_an_edit_shows_in_the_next_read(docs):
    for lessons in (LESSONS, LESSONS[1:], LESSONS[:1], LESSONS):
        docs.write("docs/depot.md", log("plain labels", lessons))
        assert len(docs.kb.list()) == 1 + len(lessons) * (len(lessons) > 1)
    (docs.root / "docs/depot.md").unlink()
    assert docs.kb.list() == [] and docs.kb.query("tariff") == []


def test_the_graph_and_links_know_the_file_alone(repo):
    repo.write(".agent/sops/depot.md", log("error log"))
    memory = repo.kb.capture("See [[depot]] before a shift")
    repo.kb.link(memory.id, "SOP-depot#err-2026-001")
    graph = json.loads((repo.root / ".agent/knowledge/graph.json").read_text())
    assert list(graph["nodes"]["sops"]) == ["SOP-depot"] and {edge["to"] for edge in graph["edges"]} == {"SOP-depot"}
    assert repo.kb.upkeep.health().findings == ()


def test_an_entry_is_changed_in_its_file_only(repo):
    repo.write(".agent/sops/depot.md", log("error log"))
    before, entry = repo.files(), "SOP-depot#err-2026-001"
    for write in (
        lambda: repo.kb.edit(entry, summary="New"),
        lambda: repo.kb.remove(entry),
        lambda: repo.kb.link(entry, "SOP-depot"),
    ):
        with pytest.raises(InvalidInputError, match="entry of "):
            write()
    assert repo.files() == before


def test_a_missing_tool_is_an_error_to_know_again(docs):
    docs.write("docs/depot.md", log("error log").replace(LESSONS[1][1], "zsh:1: command not found: npm"))
    assert LESSONS[1][2] in said(docs, moments.on_failure, "npm test", "zsh:1: command not found: npm")
    assert said(docs, moments.on_failure, "npm test", "zsh:1: command not found: jq") == ""
