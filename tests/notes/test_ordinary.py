"""Notes as other tools and keyboards write them: links, TOML headers, Unicode forms and reused ids."""

import json
from pathlib import Path
from unicodedata import normalize

import pytest

from navkg import KnowledgeBase
from navkg.base import limits
from navkg.base.errors import InvalidInputError
from navkg.base.yamlfile import read_yaml
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import set_values
from navkg.notes.parse import parse_note, parse_resolution

PITFALLS = "knowledge/memories/pitfalls"
ROTA = "system/plans/Café rota (v2).md"
HUGO = (
    '+++\ntitle = "Hugo # note"  # kept\ntags = [\n  "billing",\n]\n'
    "date = 2026-03-14T10:00:00Z\n\n[extra]\nx = 1\n+++\nBody\n"
)


def project(root: Path, files: dict[str, str], **options: object) -> KnowledgeBase:
    for name, text in files.items():
        path = root / ".agent" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return KnowledgeBase(root, **options)


def linked_from(kb: KnowledgeBase, reference: str) -> list[str]:
    found = kb.show(reference).neighbours
    return [str(note.path).removeprefix(".agent/") for note in found if note.direction == "out"]


LINKS = (
    "[[Café rota (v2)]]",
    "| [[café rota (v2)\\|Spring]] |",
    "![[Café rota (v2)#Week 1|label]]",
    "[[Café rota (v2)#^b15695]]",
    "[[Café\xa0rota (v2).md]]",
    "[[plans/Café rota (v2)]]",
    "[[../system/plans/Café rota (v2)]]",
    "[[/system/plans/Café rota (v2)]]",
    "[`x`](../system/plans/Caf%C3%A9%20rota%20(v2).md#week 'title')",
    "[x](Café%20rota%20%28v2%29.md)",
    "[x](system/plans/Café%20rota%20(v2).md)",
    '[x][r]\n\n[r]: <../system/plans/Café rota (v2)> "Rota"',
    '---\nlinks: ["[[Café rota (v2)|Spring]]"]\n---',
    "---\nlinks: [[Café rota (v2)]], [[absent]]\n---",
    "---\nlinks:\n\xa0\xa0-\xa0to: [[Café rota (v2)]]\n---",
    '---\nrelated:\n  - "[[plans/Café rota (v2)#Week]]"\n---',
    "---\nup: [[Café rota (v2)]]\n---",
)
NO_LINKS = (
    "Write `[[Café rota (v2)]]` to link",
    "``a ` [x](<../system/plans/Café rota (v2).md>)``",
    "[[other/Café rota (v2)]]",
    "[x](https://example.com/Café%20rota%20(v2).md)",
)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_link_forms(tmp_path: Path, form: str) -> None:
    target = normalize(form, ROTA)
    sources = {f"sops/s{number}.md": f"{text}\n" for number, text in enumerate(LINKS + NO_LINKS)}
    kb = project(tmp_path, {target: "# Spring\n", **sources})
    linking = {sources[str(note.path).removeprefix(".agent/")][:-1] for note in kb.show(ROTA).neighbours}
    assert linking == set(LINKS)


def test_a_wikilink_means_the_namesake_beside_it(tmp_path: Path) -> None:
    files = {f"system/{folder}/{name}.md": "[[setup]]\n" for folder in "ab" for name in ("setup", f"{folder}-index")}
    kb = project(tmp_path, files)
    assert [linked_from(kb, f"{folder}-index") for folder in "ab"] == [["system/a/setup.md"], ["system/b/setup.md"]]


@pytest.mark.parametrize(
    "text", ["`.agent/tasks/archive/TASK-03-git.md`", "TASK-03-git", "[TASK-03](../tasks/archive/TASK-03-git.md)"]
)
def test_a_reused_task_number_goes_to_the_file_that_is_named(tmp_path: Path, text: str) -> None:
    warnings: list[str] = []
    tasks = dict.fromkeys(("tasks/TASK-03-ui.md", "tasks/archive/TASK-03-git.md"), "# TASK-03\n")
    kb = project(tmp_path, {**tasks, "system/a.md": text, "system/bare.md": "`TASK-03`"}, on_warning=warnings.append)
    assert linked_from(kb, "a") == ["tasks/archive/TASK-03-git.md"]
    warnings.clear()
    assert linked_from(kb, "bare") == ["tasks/TASK-03-ui.md"]
    assert "TASK-03 is ambiguous" in warnings[0]


@pytest.mark.parametrize("described", [{"title": "Billing export"}, {"path": ".agent/tasks/TASK-01-old.md"}])
def test_a_node_stays_with_its_archived_file(tmp_path: Path, described: dict[str, str]) -> None:
    graph = {"nodes": {"tasks": {"TASK-01": {**described, "concepts": ["money"]}}}}
    files = {"tasks/archive/TASK-01-old.md": "# Billing export\n", "tasks/TASK-01-dark-mode.md": "# Dark mode\n"}
    kb = project(tmp_path, {**files, "knowledge/graph.json": json.dumps(graph)})
    assert {note.summary: note.concepts for note in kb.list()} == {"Billing export": ("money",), "Dark mode": ()}


@pytest.mark.parametrize(("saved", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_names_match_across_unicode_forms(tmp_path: Path, saved: str, typed: str) -> None:
    path = normalize(saved, f"{PITFALLS}/café\xa0crème.md")
    kb = project(tmp_path, {path: normalize(saved, "---\nsummary: Hot\nconcepts: [thé]\n---\n")})
    for reference in ("café crème", "café", f".agent/{PITFALLS}/café crème.md"):
        assert kb.show(normalize(typed, reference)).summary == "Hot"
    assert [note.summary for note in kb.list(concept=normalize(typed, "thé"))] == ["Hot"]


def test_no_break_spaces_hide_no_markup(tmp_path: Path) -> None:
    kb = project(tmp_path, {"tasks/TASK-1.md": "#\xa0Add export\n\n**Status**:\xa0In\xa0Progress\n"})
    assert (kb.show("TASK-1").summary, kb.show("TASK-1").status) == ("Add export", "in_progress")
    kb.tasks.block("TASK-1")
    assert (tmp_path / ".agent/tasks/TASK-1.md").read_text("utf-8") == "#\xa0Add export\n\n**Status**:\xa0Blocked\n"


def test_a_toml_header_reads() -> None:
    note, body = parse_note(f".agent/{PITFALLS}/hugo.md", HUGO.encode())
    assert (note.summary, note.concepts, note.created, body) == ("Hugo # note", ("billing",), "2026-03-14", "Body")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_toml_header_stays_toml(newline: str) -> None:
    changes = {"title": 'A "b"', "tags": ["x"], "date": None, "links": [{"to": "y", "weight": 0.5}]}
    wanted = (
        '+++\ntitle = "A \\"b\\""  # kept\ntags = ["x"]\nlinks = [{ "to" = "y", "weight" = 0.5 }]\n\n[extra]\nx = 1\n'
    )
    assert set_values(HUGO.replace("\n", newline), changes, "a.md") == f"{wanted}+++\nBody\n".replace("\n", newline)


@pytest.mark.parametrize("text", ["+++\ntitle = oops\n+++\n", "+++\na = 1\n", "+++\n" + "a." * 9000 + "a = 1\n+++\n"])
def test_a_broken_toml_header_is_reported_and_not_edited(text: str) -> None:
    assert "TOML" in read_header(text).problems[0].message
    with pytest.raises(InvalidInputError, match="TOML"):
        set_values(text, {"id": "x"}, "a.md")


def test_a_toml_table_is_not_edited() -> None:
    with pytest.raises(InvalidInputError, match="by hand"):
        set_values(HUGO, {"extra": "y"}, "a.md")


def test_yaml_files_as_people_save_them() -> None:
    assert parse_resolution(b"---\r\nreason: Fixed\r\n") == {"resolved_reason": "Fixed"}
    assert read_yaml('-\xa0question:\xa0"a\xa0b"\n\xa0\xa0limit:\xa02\n', "x") == [{"question": "a\xa0b", "limit": "2"}]


def test_a_huge_heading_is_cut() -> None:
    note = parse_note(f".agent/{PITFALLS}/a.md", b"# " + b"word " * 190_000)[0]
    assert len(note.summary) <= limits.SUMMARY_CHARACTERS
    assert "cut" in note.problems[0].message
