"""The check as git runs it."""

import os
import shutil

import pytest

from tests.support import GRAPH, MEMORIES, Repo

DEFECTS = {
    "unreadable": ("---\nsummary: never closed\n", "no closing"),
    "markers": ("# T\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "conflict markers"),
    "duplicate": ("---\nid: first\n---\n", "has the id first"),
    "concept": ("---\nconcepts: [unheard]\n---\n", "not in the vocabulary"),
    "secret": ("# T\nghp_" + "a1" * 18, "GitHub token"),
}
BAD = f"{MEMORIES}/learnings/bad.md"


@pytest.fixture
def guarded(repo):
    repo.memory("first", "id: first\nsummary: First")
    repo.kb.concepts.add("known")
    repo.commit_all()
    repo.run("install", "git")
    return repo


def commit(repo, *arguments, code):
    return repo.execute(["git", "commit", "-qm", "x", *arguments], code).stderr


@pytest.mark.parametrize("defect", DEFECTS)
def test_a_new_defect_blocks_and_an_old_one_does_not(guarded, defect):
    content, cause = DEFECTS[defect]
    guarded.git("add", guarded.write(BAD, content))
    said = commit(guarded, code=1)
    assert (cause in said, "bad.md" in said, "a1a1" in said) == (True, True, False)
    commit(guarded, "--no-verify", code=0)
    guarded.git("add", guarded.memory("fine", "summary: Fine"))
    commit(guarded, code=0)


def test_only_what_is_staged_counts(guarded):
    guarded.git("add", guarded.write(BAD, "# Fine"))
    guarded.write(BAD, DEFECTS["unreadable"][0])
    commit(guarded, code=0)
    commit(guarded, "-a", code=1)
    commit(guarded, BAD, code=1)


def test_a_tracked_graph_that_is_behind_only_warns(tmp_path):
    repo = Repo.create(tmp_path, track_graph=True)
    repo.run("install", "git")
    task = repo.write(".agent/tasks/TASK-01-a.md", "# TASK-01: A\n\n**Status**: In Progress\n")
    repo.run("build")
    repo.commit_all()
    repo.write(task, "# TASK-01: A\n\n**Status**: Completed\n")
    assert "graph.json is behind" in commit(repo, "-a", code=0)
    repo.run("build")
    repo.git("add", GRAPH)
    assert commit(repo, code=0) == ""


@pytest.mark.parametrize("settings", ["{}", '{"knowledge_graph": {},}'])
def test_a_secret_blocks_in_any_file_and_encoding(guarded, settings):
    guarded.write(".agent/.nav-config.json", settings)
    names = {"a.txt": "utf-8", "b.md": "utf-16", "c.env": "utf-16-be", "d": "utf-32", "e.yaml": "cp1252"}
    for name, encoding in names.items():
        (guarded.root / ".agent" / name).write_bytes(f"é\n{DEFECTS['secret'][0]}\n".encode(encoding))
    guarded.git("add", "-A")
    said = commit(guarded, code=1)
    assert [name for name in names if f".agent/{name}:3: this looks like a GitHub token" not in said] == []


def test_a_secret_that_a_file_already_had_only_warns(guarded):
    guarded.git("add", guarded.write(BAD, DEFECTS["secret"][0]))
    commit(guarded, "--no-verify", code=0)
    guarded.write(BAD, DEFECTS["secret"][0] + "\nMore.")
    assert "GitHub token" in commit(guarded, "-a", code=0)


def test_a_navigator_projects_old_defects_only_warn(navigator):
    navigator.run("install", "git")
    navigator.kb.confirm("mem-003")
    navigator.git("add", "-A")
    assert "from before this commit" in commit(navigator, code=0)


@pytest.mark.parametrize("hooks_path", [None, ".githooks"])
@pytest.mark.parametrize(
    "script", ["#!/bin/sh\ntouch ran\n", "#!/usr/bin/env python3\nopen('ran', 'w')\n"], ids=["sh", "python"]
)
def test_an_existing_hook_keeps_working_and_is_restored(repo, hooks_path, script):
    if hooks_path:
        repo.git("config", "core.hooksPath", hooks_path)
    hook = repo.root / repo.write(f"{hooks_path or '.git/hooks'}/pre-commit", script)
    hook.chmod(0o755)
    listing = os.listdir(hook.parent)
    for _ in range(2):
        repo.run("install", "git")
    repo.commit_all()
    assert (repo.root / "ran").exists()
    repo.git("add", repo.write(BAD, DEFECTS["unreadable"][0]))
    commit(repo, code=1)
    repo.run("uninstall", "git")
    assert (hook.read_text(), os.access(hook, os.X_OK), sorted(os.listdir(hook.parent))) == (
        script,
        True,
        sorted(listing),
    )


def test_the_hook_fires_in_a_worktree_and_in_a_bare_shell(guarded, tmp_path, monkeypatch):
    guarded.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.git("add", linked.write(BAD, DEFECTS["unreadable"][0]))
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")))
    commit(linked, code=1)


@pytest.mark.parametrize("broken", [False, True])
def test_once_navkg_is_gone_the_hook_blocks_nothing(guarded, tmp_path, monkeypatch, broken):
    hook = guarded.root / ".git/hooks/pre-commit"
    leftover = tmp_path / "navkg"
    hook.write_text(hook.read_text().replace(shutil.which("navkg"), str(leftover)))
    if broken:
        leftover.write_text("#!/bin/sh\nexit 1\n")
        leftover.chmod(0o755)
    guarded.git("add", guarded.write(BAD, DEFECTS["unreadable"][0]))
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")))
    commit(guarded, code=0)


def test_two_resolutions_of_one_memory_cannot_be_committed_with_their_markers(guarded):
    guarded.git("branch", "other")
    for branch in ("other", "main"):
        guarded.git("switch", "-q", branch)
        guarded.kb.resolve("first", reason=f"Settled on {branch}")
        guarded.commit_all()
    guarded.git("merge", "other", code=1)
    defects = [found for found in guarded.kb.upkeep.health().findings if found.severity == "defect"]
    assert [(found.code, found.path.rpartition("/")[2]) for found in defects] == [("conflict-markers", "first.yaml")]
    assert "first.yaml:2: the file holds merge conflict markers" in commit(guarded, "-a", code=1)
