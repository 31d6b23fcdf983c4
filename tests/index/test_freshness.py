"""A read matches the files, whatever happened to them or to the cache."""

import os
import random
import sqlite3
import time

import pytest

from navkg import InvalidInputError, NavkgError
from navkg.base.errors import BusyError
from navkg.index import database
from navkg.index.cache import open_cache
from navkg.project import Project
from navkg.project.lock import locked
from tests.support import MEMORIES, NO_TIME_TO_INDEX, Repo, ids


def index_file(repo):
    (path,) = (repo.root / ".git/navkg").glob("index-*.sqlite")
    return path


def test_edits_and_removals_show_at_once(repo):
    path = repo.memory("a", "summary: Otters swim")
    assert ids(repo.kb.recall("otters")) == ["a"]
    repo.memory("a", "summary: Badgers dig")
    assert (ids(repo.kb.recall("otters")), ids(repo.kb.recall("badgers"))) == ([], ["a"])
    (repo.root / path).unlink()
    assert repo.kb.recall("badgers") == []


def test_an_edit_that_keeps_size_and_mtime_is_seen(repo):
    file = repo.root / repo.memory("a", "summary: Otters swim")
    time.sleep(0.1)
    repo.kb.list()
    before = file.stat()
    repo.memory("a", "summary: Walrus swim")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ids(repo.kb.recall("walrus")) == ["a"]


def test_an_edit_within_one_tick_of_a_coarse_clock_is_seen(repo, monkeypatch):
    monkeypatch.setattr("navkg.notes.scan.stamp", lambda info: info.st_size)
    monkeypatch.setattr(database, "stamp", lambda info: info.st_size)
    monkeypatch.setattr(database, "_FINE_TICK_NS", 60 * 10**9)
    for animal in ("Otters", "Walrus"):
        repo.memory("a", f"summary: {animal} swim")
        assert repo.kb.list()[0].summary == f"{animal} swim"


def test_each_branch_and_worktree_sees_its_own_memories(repo, tmp_path):
    repo.commit_all()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"), "-b", "linked")
    repo.git("switch", "-qc", "side")
    repo.kb.capture("Side memory")
    repo.commit_all()
    linked = Repo(tmp_path / "linked")
    linked.kb.capture("Linked memory")
    assert [note.summary for note in linked.kb.list()] == ["Linked memory"]
    repo.git("switch", "-q", "main")
    assert repo.kb.list() == []
    assert (repo.kb.upkeep.health().ok, repo.kb.upkeep.health().score) == (True, 100)


@pytest.mark.parametrize("damage", ["garbage", "truncated", "middle", "table", "value", "missing"])
def test_a_damaged_cache_is_rebuilt_without_a_word(repo, damage):
    repo.kb.capture("Otters swim")
    path = index_file(repo)
    data = path.read_bytes()
    if damage in ("table", "value"):
        db = sqlite3.connect(path, isolation_level=None)
        db.execute("DROP TABLE notes" if damage == "table" else "UPDATE notes SET data = x'ff'")
        db.close()
    elif damage == "missing":
        path.unlink()
    else:
        ruined = {
            "garbage": b"junk" * 999,
            "truncated": data[:5000],
            "middle": data[:4096] + b"\xff" * (len(data) - 4096),
        }
        path.write_bytes(ruined[damage])
    done = repo.run("recall", "otters")
    assert ("Otters swim" in done.stdout, done.stderr) == (True, "")


def test_the_cache_moves_on_when_a_place_cannot_be_written(tmp_path, monkeypatch):
    repo = Repo.create(tmp_path / "p", init=False)
    repo.write(".git/navkg", "a file is in the way")
    repo.memory("a", "summary: Otters swim")
    assert ids(repo.kb.recall("otters")) == ["a"]
    assert list(type(tmp_path)(os.environ["XDG_CACHE_HOME"]).rglob("index-*.sqlite"))
    for variable in ("XDG_CACHE_HOME", "TMPDIR"):
        monkeypatch.setenv(variable, str(repo.root / ".git/navkg"))
    assert ids(repo.kb.recall("otters")) == ["a"]


def test_a_read_does_not_wait_for_writers(repo):
    repo.memory("a", "summary: Otters swim")
    with locked(Project(str(repo.root))):
        assert ids(repo.json("recall", "otters")) == ["a"]


def test_indexing_past_a_deadline_keeps_its_progress(repo):
    for number in range(4):
        repo.memory(f"n{number}", f"summary: Note {number}")
    attempts = 0
    while attempts < 50:
        attempts += 1
        try:
            with open_cache(Project(str(repo.root), budget=NO_TIME_TO_INDEX)) as cache:
                count = cache.count()
            break
        except BusyError:
            time.sleep(0.06)
    assert (count, 1 < attempts < 50) == (4, True)


def test_one_bad_file_costs_that_file_only(repo):
    repo.memory("date", "summary: Otters swim\ncreated: 2026-02-30")
    repo.write(f"{MEMORIES}/learnings/latin.md", "# Café otters".encode("latin-1"))
    repo.memory("bomb", "a: &a [x]\nb: &b [*a, *a]\nc: [*b, *b]")
    repo.memory("fine", "summary: Otters sleep")
    assert sorted(ids(repo.kb.recall("otters"))) == ["date", "fine", "latin"]
    named = {found.id: found.message for found in repo.kb.upkeep.health().findings if found.line}
    assert ("calendar" in named["date"], "UTF-8" in named["latin"], "alias" in named["bomb"]) == (True, True, True)


def test_links_out_of_the_project_are_neither_read_nor_written(repo, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "x.md").write_text("# Otters outside")
    (repo.root / MEMORIES / "pitfalls").symlink_to(outside)
    (repo.root / MEMORIES / "x.md").symlink_to(outside / "x.md")
    (repo.root / ".agent/markers").symlink_to(outside)
    repo.configure(include=["../outside/*.md", f"{outside}/x.md"])
    assert repo.kb.query("otters") == []
    with pytest.raises(InvalidInputError, match="outside the project"):
        repo.kb.capture("Anything", "pitfall")
    assert os.listdir(outside) == ["x.md"]


def test_included_documents_are_indexed(repo):
    for path in ("docs/adr/0001.md", "docs/skip.txt", "GUIDE.md", "other.md"):
        repo.write(path, "# Otters")
    repo.configure(include=["docs/**", "GUIDE.md"])
    assert sorted(ids(repo.kb.query("otters"))) == ["GUIDE", "docs/adr/0001"]
    with pytest.raises(NavkgError, match="included"):
        repo.kb.remove("GUIDE")


@pytest.mark.parametrize("seed", range(3))
def test_a_cache_kept_up_to_date_equals_a_new_one(navigator, seed):
    chance = random.Random(seed)
    words = ["storage", "loans", "moss", "fern"]
    places = [f"{MEMORIES}/patterns", f"{MEMORIES}/patterns/resolved", ".agent/tasks", ".agent/knowledge/concepts"]
    for _ in range(25):
        path = f"{chance.choice(places)}/{chance.choice([*words, 'mem-002'])}.md"
        header = chance.choice(["", "id: twin", f"concepts: [{chance.choice(words)}]", "supersedes: twin"])
        navigator.write(path, f"---\n{header}\n---\nOn {chance.choice(words)}")
        if chance.random() < 0.3:
            (navigator.root / path).unlink()
        kept = navigator.kb.list() + navigator.kb.list(resolved=True)
    index_file(navigator).unlink()
    assert kept == navigator.kb.list() + navigator.kb.list(resolved=True)
