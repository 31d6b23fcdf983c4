"""Which files are notes, and that whatever is passed over is named."""

import os
import subprocess
from pathlib import Path

import pytest

from navkg import KnowledgeBase
from navkg.base import limits
from navkg.base.errors import InvalidInputError
from navkg.notes import scan
from navkg.notes.status import stage_of
from navkg.project import Project

MEMORIES = ".agent/knowledge/memories"


def put(root: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")


def test_every_markdown_file_under_agent_is_a_note_but_templates(tmp_path: Path) -> None:
    kinds = {
        ".agent/DEVELOPMENT-README.md": "system",
        ".agent/research/deep/loom.md": "system",
        f"{MEMORIES}/README.md": "system",
        f"{MEMORIES}/pitfalls/readme-badges-break.md": "memory",
        ".agent/.context-markers/monday.md": "marker",
    }
    others = (".agent/templates/task.md", ".agent/skills/node_modules/x/README.md", ".agent/.obsidian/x.md")
    put(tmp_path, dict.fromkeys((*kinds, *others), "# Loom\n"))
    assert {note.path: note.kind for note in KnowledgeBase(tmp_path).list()} == kinds


def test_health_names_what_is_passed_over(tmp_path: Path) -> None:
    root, deep = tmp_path / "project", ".agent/tasks" + "/a" * (limits.FOLDER_DEPTH - 1)
    put(tmp_path, {"outside.md": "# Outside\n"})
    put(root, dict.fromkeys((f"{deep}/x.md", f"{deep[:-2]}/y.md", ".agent/sops/.draft.md", "docs/a.md"), "# Note\n"))
    for name, target in {"out.md": tmp_path / "outside.md", "gone.md": root / "gone", "docs": root / "docs"}.items():
        (root / ".agent/sops" / name).symlink_to(target)
    kb = KnowledgeBase(root)
    named = {finding.path for finding in kb.upkeep.health().findings if finding.code == "passed-over"}
    assert named == {deep, *(f".agent/sops/{name}" for name in (".draft.md", "out.md", "gone.md", "docs"))}
    assert [note.path for note in kb.list()] == [f"{deep[:-2]}/y.md"]


@pytest.mark.parametrize("by_descriptor", [True, False])
def test_only_an_unreadable_folder_warns(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, by_descriptor: bool) -> None:
    put(tmp_path, {".agent/sops/a.md": "# A\n", ".agent/tasks/b.md": "# B\n"})
    put(tmp_path, {".agent/.nav-config.json": '{"knowledge_graph": {"include": ["absent/**"]}}'})
    real, refused = os.scandir, (tmp_path / ".agent/tasks").stat().st_ino

    def scandir(place: str | int) -> object:  # root may list any folder, so chmod would not do
        if os.stat(place).st_ino == refused:
            raise PermissionError(13, "Permission denied")
        return real(place)

    monkeypatch.setattr(scan, "_BY_DESCRIPTOR", by_descriptor)
    monkeypatch.setattr(os, "scandir", scandir)
    warnings: list[str] = []
    assert list(scan.scan(Project(str(tmp_path), warn=warnings.append))) == [".agent/sops/a.md"]
    assert warnings == [".agent/tasks is skipped: it can't be listed: Permission denied"]


@pytest.mark.parametrize(
    ("stated", "stage"),
    [
        ("Postponed", "postponed"),
        ("⏸️ Paused until the API is complete", "postponed"),
        ("deferred", "postponed"),
        ("Not planned", "deprecated"),
        ("Phase 1 Complete, Phase 2 not started", "in-progress"),
        ("✅ Complete (stage 1); stages 2-3 pending", "in-progress"),
        ("Analysis complete - ready for implementation", "in-progress"),
        ("5/9 tasks complete", "in-progress"),
        ("60% done", "in-progress"),
        ("9/9 tasks complete", "completed"),
        ("Completed (83% coverage), ready for production", "completed"),
        ("~~Backlog~~ **COMPLETED**", "completed"),
    ],
)
def test_statuses(stated: str, stage: str) -> None:
    assert stage_of(stated) == stage


def test_a_linked_note_is_not_moved_away_from_its_file(tmp_path: Path) -> None:
    put(tmp_path, {"shared.md": "# Shared\n", f"{MEMORIES}/a.md": "# A\n"})
    (tmp_path / MEMORIES / "linked.md").symlink_to("../../../shared.md")
    with pytest.raises(InvalidInputError, match="relative link"):
        KnowledgeBase(tmp_path).resolve("linked")


def test_a_loose_document_is_committed_and_stays_out_of_a_tracked_graph(tmp_path: Path) -> None:
    put(tmp_path, {".agent/.nav-config.json": '{"knowledge_graph": {"git_tracked": true}}'})
    put(tmp_path, {".agent/tasks/TASK-1.md": "# Mend the loom\n\n**Status**: Postponed\n"})
    for command in ("init -q", "config user.name Test", "config user.email test@example.invalid"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    kb = KnowledgeBase(tmp_path)
    kb.upkeep.commit()
    put(tmp_path, {".agent/GUIDE.md": "---\ntags: [loom]\n---\n# Guide\n\nSee TASK-1.\n"})
    assert kb.upkeep.health().ok
    assert kb.upkeep.commit().files == (".agent/GUIDE.md",)
