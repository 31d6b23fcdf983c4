"""What the hooks make of a document that is read in place."""

import pytest

from navkg.context import moments
from navkg.notes.standing import RETIRED
from tests.context.test_moments import on_file, on_prompt, said

FORTY = [f"src/part{number}.py" for number in range(40)]
ASKED = "should we haul gravel by cart?"


@pytest.fixture
def docs(repo):
    repo.configure(include=["docs"])
    return repo


def lesson(repo, header="", body="", name="lesson"):
    return repo.write(f"docs/{name}.md", f"---\ntitle: The {name}\n{header}\n---\n{body}\n")


@pytest.mark.parametrize(
    "header",
    [
        'symptoms: ["PoolError: the lease has expired twice"]',
        "symptoms:\n  - PoolError: the lease has expired twice",
        'symptom: "PoolError: the lease has expired twice"',
        "error_messages:\n  - 'PoolError: the lease has expired twice'",
    ],
)
def test_a_failure_brings_the_lesson_with_its_remedy(docs, header):
    lesson(
        docs, header, "## Problem\nIt broke.\n\n## Cause\nA clock.\n\n## Solution\nThus:\n### First\nRenew it early."
    )
    told = said(docs, moments.on_failure, "pytest", "PoolError: the lease has expired twice")
    assert "Renew it early" in told and "A clock" not in told


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("files: [src/db/pool.py]", ""),
        ("files_changed:\n  - src/db/pool.py (the lease)\n  - src/db/other.py", ""),
        ("related-files: src/a.py, ./src/db/pool.py:12", ""),
        ("applies_to: 'src/**/{pool,lease}.py'", ""),
        ("paths: [src/db/]", ""),
        ("module: src/db/pool", ""),
        ("module: db.pool", ""),
        ("component: src/db/pool.py", ""),
        ("", "See `db/pool.py:12`."),
        ("", "See [the pool](../src/db/pool.py#L3)."),
        ("", "See `src/db/pool.py`. " + " ".join(f"[a](sub/page{n}.md)" for n in range(20))),
    ],
)
def test_a_file_brings_the_lesson_that_names_it(docs, header, body):
    lesson(docs, header, body)
    assert "The lesson" in on_file(docs, "src/db/pool.py") and on_file(docs, "src/web/page.py") == ""


@pytest.mark.parametrize("key", ["tags", "keywords", "applies_when", "read_when"])
def test_a_prompt_brings_the_lesson_by_what_its_header_says_it_is_for(docs, key):
    lesson(docs, f"{key}: [pgbouncer]", "Renew the lease early.")
    lesson(docs, "author: pgbouncer", "Something else.", name="other")
    told = on_prompt(docs, "what about pgbouncer?")
    assert "The lesson" in told and "The other" not in told


def test_a_link_is_read_from_the_documents_folder(docs):
    lesson(docs, body="Run [it](make.py).")
    assert "The lesson" in on_file(docs, "docs/make.py") and on_file(docs, "make.py") == ""


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("", " ".join(f"`{path}`" for path in FORTY)),
        ("", " ".join(f"[{path}](../{path}) `{path}`" for path in FORTY)),
        ("", " ".join(f"`{path.removeprefix('src/')}`" for path in FORTY)),
        (f"files: [{', '.join(FORTY)}]", ""),
        ("module: src\nmodules: [src/db, src.db]\ncomponent: The src/part0.py thing\nglobs: '**'", ""),
    ],
)
def test_a_map_of_the_project_comes_with_none_of_its_files(docs, header, body):
    lesson(docs, header, body)
    assert on_file(docs, "src/part0.py") == on_file(docs, "part0.py") == on_file(docs, "src/db/pool.py") == ""


def test_but_with_the_one_that_it_dwells_on_or_states(docs):
    lesson(docs, "files: [src/part1.py]", " ".join([*FORTY, "src/part7.py", "src/part7.py"]))
    assert [path for path in FORTY[:9] if on_file(docs, path)] == ["src/part1.py", "src/part7.py"]


def test_of_many_lessons_those_that_are_most_about_the_file_come(docs):
    for number in range(4):
        lesson(docs, "date: 2026-06-01", " ".join(["src/pool.py", *FORTY[:8]]), name=f"aside{number}")
    lesson(docs, "date: 2020-01-01", "src/pool.py", name="only")
    lesson(docs, "date: 2020-01-01\nfiles: [src/pool.py]", name="stated")
    told = on_file(docs)
    assert told.index("The stated") < told.index("The only") < told.index("The aside") and told.count("The aside") == 1


def record(status, below=""):
    return f"{status}\n\n## Decision\n\nWe haul gravel by cart.\n\n{below}"


@pytest.mark.parametrize(
    "text",
    [
        record("---\nstatus: rejected\n---\n# Haul gravel by cart"),
        record("---\nsuperseded_by: ./trucks.md\n---\n# Haul gravel by cart"),
        record("---\ndeprecated: true\n---\n# Haul gravel by cart"),
        record("# Haul gravel by cart\n\n## Status\n\nSuperseded by [2. Trucks](0002-trucks.md)"),
        record("# Haul gravel by cart\n\n## Status\n\nAccepted\n\nSuperseded by [Trucks](0002-trucks.md)"),
        record("# Haul gravel by cart\n\n* Status: ~~accepted~~ deprecated"),
        record("# Haul gravel by cart\n\n**Status:** ❌ Rejected (2024)"),
        record("# Haul gravel by cart\n\n**Date**: 2024-01-02 | **Status**: Rejected"),
        record("# Haul gravel by cart\n\n| Date | Status |\n|---|---|\n| 2023-03-14 | Rejected |"),
        record("# Haul gravel by cart\n\n| Field | Value |\n|---|---|\n| Status | Withdrawn |"),
        record("# Haul gravel by cart", "## Status\nRejected"),
    ],
)
def test_a_retired_record_is_not_offered_but_can_be_looked_up(docs, text):
    docs.write("docs/0001-carts.md", f"{text}\nSee src/pool.py.")
    assert on_prompt(docs, ASKED) == on_file(docs) == ""
    assert [(note.resolved, note.status in RETIRED) for note in docs.kb.query("gravel")] == [(True, True)]


@pytest.mark.parametrize(
    "text",
    [
        record("# Haul gravel by cart\n\n## Status\n\nAccepted. Supersedes [0](0000-hand.md)"),
        record("# Haul gravel by cart\n\nStatus: Accepted, partially superseded by ADR-0002"),
        record("---\nsuperseded_by: null\n---\n# Haul gravel by cart\n\n- Superseded by: N/A"),
        record("# Haul gravel by cart", "```yaml\nstatus: rejected\n```"),
        record("# Haul gravel by cart", "## Options\n\n### By hand\n\nStatus: rejected"),
        record("# Haul gravel by cart\n\n## Status\n\nLoads that are too heavy are rejected."),
        record("# Haul gravel by cart\n\n| Status | Means |\n|---|---|\n| rejected | too heavy |\n| open | waits |"),
        record("# Haul gravel by cart\n\n## 1. By hand\n\n### Status\nRejected\n\n## 2. Carts\n\n### Status\nAccepted"),
    ],
)
def test_one_that_only_uses_such_words_is(docs, text):
    docs.write("docs/0001-carts.md", text)
    assert "docs/0001-carts.md" in on_prompt(docs, ASKED)


@pytest.mark.parametrize("names", ["ADR-0001", "[the carts](0001-carts.md)"])
def test_a_record_is_retired_by_an_accepted_one_that_supersedes_it(docs, names):
    docs.write("docs/0001-carts.md", record("# Haul gravel by cart\n\nStatus: Accepted"))
    docs.write("docs/0002-trucks.md", f"# Trucks\n\n- Status: Proposed\n- Supersedes: {names}\n\nSee src/pool.py.")
    assert "0001-carts" in on_prompt(docs, ASKED) and "(proposed)" in on_file(docs)
    docs.write("docs/0002-trucks.md", f"# Trucks\n\n- Status: Accepted\n- Supersedes: {names}\n")
    assert on_prompt(docs, ASKED) == "" and docs.kb.show("docs/0001-carts").superseded_by == "docs/0002-trucks"


def test_a_record_that_is_also_imported_is_said_once(docs):
    docs.write("docs/adr/0001-carts.md", record("# Haul gravel by cart\n\n## Context\n\nSee src/pool.py."))
    docs.kb.imports.path()
    assert "DECISION" in on_file(docs) and "SYSTEM" not in on_file(docs)
