"""A new worktree starts from another's index, and sees only its own notes."""

import os

import pytest

from navkg.base.errors import BusyError
from navkg.index import refresh
from navkg.index.cache import open_cache
from navkg.project import Project
from tests.support import MEMORIES, NO_TIME_TO_INDEX, Repo, ids


@pytest.fixture
def parsed(monkeypatch):
    names, parse = [], refresh.parse_note
    monkeypatch.setattr(refresh, "parse_note", lambda path, data: names.append(path[-4]) or parse(path, data))
    return names


@pytest.fixture
def worktree(repo, tmp_path):
    """On an older branch than the main worktree, whose index has one more note and other text in a second."""
    for name in "abc":
        repo.memory(name, f"summary: Otters keep rule {name}")
    repo.commit_all()
    repo.git("worktree", "add", "-q", "-b", "old", str(tmp_path / "old"))
    repo.memory("b", "summary: Beavers eat reed b")
    repo.memory("d", "summary: Beavers build dams", folder="constraints")
    repo.kb.list()
    return Repo(tmp_path / "old")


def test_only_what_differs_is_parsed_and_nothing_leaks(repo, worktree, parsed):
    before = {path: path.stat().st_mtime_ns for path in (repo.root / ".git/navkg").iterdir()}
    assert sorted(ids(worktree.kb.recall("otters"))) == ["a", "b", "c"]
    assert worktree.kb.recall("beavers dams") == []
    assert parsed == ["b"]
    assert before == {path: path.stat().st_mtime_ns for path in (repo.root / ".git/navkg").iterdir()}


def test_the_main_worktree_starts_from_a_linked_one(repo, worktree, parsed):
    worktree.kb.list()
    next((repo.root / ".git/navkg").glob("index-*.sqlite")).unlink()
    parsed.clear()
    assert sorted(ids(repo.kb.recall("beavers"))) == ["b", "d"]
    assert sorted(parsed) == ["b", "d"]


def test_equal_stamps_in_two_worktrees_prove_nothing(repo, worktree, monkeypatch):
    monkeypatch.setattr("navkg.notes.scan.stamp", lambda info: 7)
    monkeypatch.setattr(refresh, "settled_stamp", lambda info: 7)
    os.unlink(repo.root / MEMORIES / "constraints/d.md")
    repo.kb.list()
    assert worktree.kb.recall("beavers") == []


def test_a_copy_that_is_not_yet_updated_gives_no_answer(worktree):
    with pytest.raises(BusyError), open_cache(Project(str(worktree.root), budget=NO_TIME_TO_INDEX)):
        pass
    assert worktree.kb.recall("beavers dams") == []


@pytest.mark.parametrize("damaged", [b"SQLite format", b"keep rule a"])
def test_a_damaged_sibling_is_passed_over(repo, worktree, parsed, damaged):
    [index] = (repo.root / ".git/navkg").glob("index-*.sqlite")
    saved = index.read_bytes()
    pages = (saved[at : at + 4096] for at in range(0, len(saved), 4096))
    index.write_bytes(b"".join(bytes(4096) if damaged in page else page for page in pages))
    assert worktree.kb.show("a").summary == "Otters keep rule a"
    assert sorted(parsed) == ["a", "b", "c"]


def test_a_sibling_in_the_middle_of_a_write_is_not_waited_for(repo, worktree, parsed):
    with open_cache(Project(str(repo.root))) as cache:
        cache.database.begin_writing()
        cache.db.execute("DELETE FROM notes")
        assert len(worktree.kb.list()) == 3
    assert parsed == ["b"]
