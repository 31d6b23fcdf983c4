"""Only a plain statement retires a note, and what is struck out or commented out is no knowledge."""

import pytest

from navkg.importers.adr import read_adr
from navkg.importers.candidate import SourceFile
from navkg.notes.live import live
from navkg.notes.parse import parse_note, parse_text
from navkg.notes.standing import RETIRED
from navkg.tasks.status_edit import with_status
from tests.support import MEMORIES

PATH = "docs/adr/0005-carts.md"


def readings(opening):
    """As an included document, and as an import."""
    text = f"# Carts\n\n{opening}\n\n## Context\n\nGravel is heavy.\n\n## Decision\n\nWe will use carts.\n"
    return parse_text(PATH, text), next(read_adr(SourceFile(name=PATH, text=text))).draft


@pytest.mark.parametrize(
    ("opening", "is_retired"),
    [
        ("## Status\n\n- [ ] Proposed\n- [ ] Accepted\n- [ ] Rejected\n- [ ] Superseded\n- [x] Deprecated", True),
        ("## Status\n\n- [ ] Rejected\n- [x] Accepted\n- [ ] Superseded by ADR-7", False),
        ("Status: [ ] Accepted [X] Rejected", True),
        ("**Status:**\n- [x] Accepted\n- [x] Deprecated", True),
        ("## Status\n\n- [ ] Rejected\n- [ ] Accepted", False),
        ("## Status\n\n- 2021-01-02: Proposed\n- 2021-02-03: Accepted\n- 2023-01-01: Deprecated", True),
        ("## Status\n\nDeprecated (2023-01-01)\n\nAccepted (2021-02-03)", True),
        ("## Status\n\n- Rejected, 3 March 2021\n- Accepted, May 4, 2022", False),
        ("## Status\n\n- Superseded by ADR-7 on 2021-01-02\n- Reinstated on 2022-01-02", False),
        ("Status: Accepted 2021-01-02 → Deprecated 2022-03-04", True),
        ("## Status\n\n| Date | Status |\n|---|---|\n| 2021-01-02 | Accepted |\n| 2022-01-02 | Deprecated |", True),
        ("- ステータス\uff1aSuperseded by ADR-0007", True),
        ("- **Tila**: Superseded by [7](0007-trucks.md)", True),
        ("- स्थिति: Superseded by the new plan", True),
        ("Status: Accepted → Deprecated", True),
        ("## Status\n\n* 2020-01: accepted\n* 2021-03: deprecated", True),
        ("Status: Superseded by ADR-7 for reasons of cost", True),
        ("Status: Superseded by ADR-7 for mobile clients", False),
        ("Caching: superseded by a CDN", False),
        ("## Állapot\n\nSuperseded by ADR 7", True),
        ("|            |            |\n|---|---|\n| Date       | 2023-02-20 |\n| Status     | Rejected   |", True),
        ("Statut : Remplacé par ADR-7", True),
        ("Status: Superseded by ADR-7: Use only trucks (see section 2)", True),
        ("Status: Superseded by the new design", True),
        ("Status: Accepted\n\nCaching: superseded by ADR-7", False),
        ("Status: 401 Rejected", False),
        ("Status: Rejected loads are weighed again", False),
        ("Status: Superseded in part by ADR-7", False),
        ("Status: Superseded by ADR-7 (section 2 only)", False),
        ("Status: Accepted; section 2 is superseded by ADR-7", False),
        ("Status: Accepted, may be superseded by ADR-7", False),
        ("Status: [proposed | rejected | accepted | superseded by [ADR-7](0007-x.md)]", False),
        ("<!--\nStatus: Rejected\n-->\nStatus: Accepted", False),
        ("Status: Accepted\n\n~~Superseded by ADR-7~~", False),
        ("Status: Accepted\n\nSuperseded by: none, but see ADR-7", False),
    ],
)
def test_what_retires_a_record(opening, is_retired):
    note, draft = readings(opening)
    assert (note.resolved, draft.fields["status"] in RETIRED) == (is_retired, is_retired)


def test_a_header_key_in_another_language_counts():
    assert parse_text(PATH, "---\ntila: superseded by ADR-7\n---\n# Carts").resolved


@pytest.mark.parametrize(
    ("said", "numbers"),
    [
        ("Supersedes ADR-1 (Barrows) and [2. Sleds](0002-sleds.md)", [1, 2]),
        ("Supersedes ADR [0001](0001-barrows.md), builds on ADR-2", [1]),
        ("Accepted, supersedes ADR-1", [1]),
        ("**Supersedes nothing.** It builds on ADR [0001](0001-barrows.md).", []),
        ("Supersedes: none (extends ADR-1)", []),
        ("Supersedes the retry policy of ADR-1", []),
        ("Supersedes ADR-1's retry policy", []),
        ("Supersedes ADR-1 §2", []),
        ("Supersedes [retries](0001-barrows.md#retries)", []),
        ("Supersedes 3 earlier drafts", []),
    ],
)
def test_which_records_one_replaces(said, numbers):
    note, draft = readings(f"## Status\n\nAccepted\n\n{said}")
    imported = tuple(link.to for link in draft.links if link.type == "supersedes")
    assert note.supersedes == imported == tuple(f"docs/adr/{number}" for number in numbers)


@pytest.mark.parametrize(
    ("header", "is_retired"),
    [
        ("status: Obsolete", True),
        ("status: superseded in part", False),
        ("superseded_by: mem-1", True),
        ("superseded_by: none", False),
        ("superseded_by: N/A", False),
    ],
)
def test_what_retires_a_memory(header, is_retired):
    assert parse_text(f"{MEMORIES}/facts/a.md", f"---\nsummary: A\n{header}\n---\n").resolved == is_retired


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("## Status\n\n- [ ] Cancelled\n- [x] In progress\n- [ ] Done", "in_progress"),
        ("## Status\n\n- 2021-01-02: In progress\n- 2021-02-03: Done", "done"),
        ("## The bug\n\nStatus: 401 Rejected", "open"),
        ("Status: Superseded in part by TASK-2", "open"),
        ("Tila: Superseded by [TASK-2](TASK-2.md)", "cancelled"),
        ("<!--\nStatus: Done\n-->", "open"),
    ],
)
def test_what_ends_a_task(said, status):
    assert parse_text(".agent/tasks/TASK-1.md", f"# Haul\n\n{said}\n").status == status


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Use ~~npm~~ pnpm <!-- or `yarn` -->", "Use pnpm"),
        ("- ~~Never\n  rebase~~ (dropped in May)\n- <del>Squash</del>\n- Merge", "\n\n\n- Merge"),
        ("a\n<!--\n\n```\nb\n```\n-->\nc\n[//]: # (d)", "a\n\n\n\n\n\n\nc\n"),
        ("## ~~Old~~\n- a\n### b\nc\n## New\nd", "\n\n\n\n## New\nd"),
        *((text, text) for text in ("`~~a~~` `<!--` b -->", "~~~\n<!-- a -->\n~~~", "~~5 s to ~~9 s", "a <!-- b")),
        ("~~", "~~"),
    ],
)
def test_what_is_withdrawn(text, left):
    assert live(text) == left


def test_withdrawn_text_reaches_no_agent(repo):
    repo.write("AGENTS.md", "- Always feed the bees in March\n- ~~Never open a hive in the rain~~\n")
    assert [note.summary for note in repo.kb.imports.path().added] == ["Always feed the bees in March"]
    repo.write(".agent/sops/scale.md", "# Flash the scale\n\n<!-- Use bluetooth. -->\n\nUse the cable.\n")
    said = repo.run("context", "flash the scale").stdout
    assert ("cable" in said, "bluetooth" in said, list(repo.kb.query("bluetooth"))) == (True, False, [])


@pytest.mark.parametrize("imports_first", [True, False])
def test_a_rule_that_records_no_passages_is_doubted_once_it_leaves(repo, imports_first):
    repo.write("AGENTS.md", "- Always feed the bees in March\n- Never open a hive in the rain\n")
    added = repo.kb.imports.path().added
    for note in added:
        repo.write(note.path, "".join(x for x in repo.read(note.path).splitlines(True) if "source_lines" not in x))
    if imports_first:
        repo.kb.imports.path()
    repo.write("AGENTS.md", "- Always feed the bees in March\n")
    repo.kb.imports.path()
    assert [repo.kb.recall(words)[0].doubted for words in ("feed bees", "hive rain")] == [False, True]


def test_a_task_moves_its_tick():
    text = "# Haul\n\n## Status\n\n- [ ] Planned\n- [{}] In progress\n- [{}] Done\n"
    assert with_status(text.format("x", " "), "done", "task.md") == text.format(" ", "x")


@pytest.mark.parametrize(
    ("stated", "retires"),
    [
        *((stated, False) for stated in (
            "Deprecated?", "Deprecated: no", "Rejected: 3, Accepted: 12", "Largely superseded by ADR-9",
            "Mostly obsolete",
            "Possibly outdated", "Formerly deprecated", "Previously rejected, now accepted", "Rejected, then accepted",
            "Superseded by ADR-4 if the trial succeeds", "Superseded by ADR-9 (proposed)",
        )),
        *((stated, True) for stated in (
            "Officially deprecated", "Accepted, now deprecated", "Rejected: no one needs it",
            "Superseded by [Retry once](0004-retry-once.md)", "Deprecated. If you need it, ask",
        )),
    ],
)  # fmt: skip
def test_a_hedged_or_overtaken_status_retires_nothing(stated, retires):
    assert parse_note(".agent/system/0001-a.md", f"# Use X\n\nStatus: {stated}\n".encode())[0].resolved == retires
