"""A write mends graph.json and the cache in place. Both must be what a start from nothing would give."""

import random
from contextlib import closing, suppress

import pytest

from navkg import NavkgError
from navkg.graph import current
from navkg.index.cache import Cache, open_cache
from navkg.notes import graphfile
from navkg.project import Project
from tests.support import GRAPH, MEMORIES, Repo

NAMES = ("mem-a", "mem-b", "kiln", "Kiln notes", "TASK-1", "TASK-1-fire", "caf\u00e9")
FOLDERS = (f"{MEMORIES}/pitfalls", f"{MEMORIES}/pitfalls/resolved", ".agent/tasks", ".agent/sops", ".agent/markers")


def from_nothing(repo, tracked):
    project = Project(str(repo.root))
    with closing(Cache(project)) as cache:
        cache.start_in_memory()
        cache.refresh()
        notes = cache.notes(order="path")
    return notes, graphfile.dump_graph(current.next_graph(project, graphfile.empty_graph(), notes, tracked=tracked))


def by_hand(repo, pick):
    def name():
        return pick.choice(NAMES)

    lines = [
        f"id: {name()}", f"summary: {name()}", f"concepts: [{pick.choice(['clay', 'files', 'heat'])}]",
        f"created: 202{pick.randrange(10)}-01-01", f"superseded_by: {name()}", f"aliases: [{name()}]",
        f"links:\n  - to: {name()}\n    weight: 0.5", f"anchors:\n  - path: {pick.choice('ab')}.py",
        *[f"supersedes: {name()}"] * (pick.random() < 0.2),
    ]  # fmt: skip
    header = "\n".join(line for line in lines if pick.random() < 0.4)
    body = pick.choice(["clay and heat", f"See [[{name()}]]", f"As in {name()}-style", f"[it](../tasks/{name()}.md)"])
    repo.write(f"{pick.choice(FOLDERS)}/{name()}.md", f"---\n{header}\n---\n{body}\n")


def by_navkg(kb, pick):
    ids = [note.id for note in (*kb.list(), *kb.list(resolved=True))] or ["none"]
    one, other = pick.choice(ids), pick.choice(ids)
    with suppress(NavkgError):
        pick.choice([
            lambda: kb.capture(pick.choice(NAMES), anchors=["a.py"], concepts=["heat"], body=f"See {one}"),
            lambda: kb.capture("Replaced", supersedes=one),
            lambda: kb.edit(one, summary=pick.choice(NAMES), concepts=["clay"]),
            lambda: kb.link(one, other),
            lambda: kb.resolve(one, superseded_by=other),
            lambda: kb.reopen(one),
            lambda: kb.remove(one),
            lambda: kb.tasks.turn(one, action="Fired"),
            lambda: kb.concepts.add("heat"),
        ])()  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_changes_gives_what_a_first_build_gives(tmp_path, seed):
    pick, tracked = random.Random(seed), seed % 2 == 1
    repo = Repo.create(tmp_path / "project", track_graph=tracked)
    repo.write("a.py", "x = 1\n")
    for step in range(25):
        files = sorted(repo.root.glob(".agent/*/**/*.md"))
        if files and pick.random() < 0.2:
            pick.choice(files).unlink()
        by_hand(repo, pick)
        by_navkg(repo.kb, pick)
        repo.kb.new("sop", f"Step {step}")
        notes, graph = from_nothing(repo, tracked)
        assert repo.read(GRAPH) == graph.decode()
        with open_cache(Project(str(repo.root))) as cache:
            assert cache.notes(order="path") == notes


def test_a_capture_neither_parses_nor_builds_the_whole_graph(repo, monkeypatch):
    old = repo.kb.capture("Kilns crack", concepts=["heat"])
    repo.memory("pulled", "id: mem-pulled\nsummary: Glaze runs")
    with monkeypatch.context() as patched:
        patched.delattr(graphfile, "_checked")  # which every parse of one goes through
        patched.delattr(current, "next_graph")
        new = repo.kb.capture("Kilns crack when cold", concepts=["heat"], supersedes=old.id, body="See mem-pulled")
        repo.kb.confirm(new.id)
    assert repo.read(GRAPH) == from_nothing(repo, tracked=False)[1].decode()
    assert len(repo.graph()["edges"]) == 2


def test_what_someone_adds_to_the_graph_by_hand_is_kept(repo):
    repo.kb.capture("Kilns crack")
    node = '"memories": {\n      "mem-hand": {"summary": "Held here only"},'
    repo.write(GRAPH, repo.read(GRAPH).replace('"memories": {', node))
    for summary in ("Glaze runs", "Clay dries"):
        repo.kb.capture(summary)
    assert len(repo.graph()["nodes"]["memories"]) == len(repo.kb.list()) == 4


def test_a_note_that_git_starts_to_ignore_leaves_a_tracked_graph(tmp_path):
    repo = Repo.create(tmp_path / "project", track_graph=True)
    note = repo.kb.capture("Kilns crack")
    repo.write(".git/info/exclude", f"{note.path}\n")
    repo.kb.capture("Glaze runs")
    assert note.id not in repo.read(GRAPH)


def test_after_a_first_build_neither_health_nor_a_capture_builds_again_until_a_note_changes(repo, monkeypatch):
    repo.memory("a", "summary: Fire the kiln slowly")
    (repo.root / GRAPH).unlink(missing_ok=True)
    repo.kb.upkeep.build()
    with monkeypatch.context() as patched:
        patched.setattr(current, "next_graph", lambda *_, **__: pytest.fail("the whole graph was built"))
        assert repo.kb.upkeep.health().memories == 1
        repo.kb.capture("Glaze runs when it is too thick")
        assert repo.kb.upkeep.health().memories == 2
    repo.memory("a", "summary: Fire the kiln quickly")
    assert "out-of-step" in {found.code for found in repo.kb.upkeep.health().findings}
