import json
import os
import random
import shutil

import pytest

from navkg.graph.merge import merge_graphs
from navkg.notes.graphfile import empty_graph
from navkg.upkeep.git_hook import install_hook
from tests.support import GRAPH, Repo, ids


def graph(memories, edges=(), index=None):
    return {**empty_graph(), "nodes": {"memories": memories}, "edges": list(edges), "concept_index": index or {}}


def merged_node(base, ours, theirs):
    sides = (graph({} if node is None else {"m": node}) for node in (base, ours, theirs))
    return merge_graphs(*sides, lambda message: None)["nodes"]["memories"].get("m")


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ({"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1, "b": 2}, {"a": 2, "b": 2}),
        ({"a": 1, "b": 1}, {"b": 1}, {"a": 1, "b": 2}, {"b": 2}),
        ({"tags": ["a", "b"]}, {"tags": ["b", "c"]}, {"tags": ["a", "b", "d"]}, {"tags": ["b", "c", "d"]}),
        ({"a": 1}, None, {"a": 1}, None),
        ({"a": 1}, None, {"a": 2}, {"a": 2}),
        ({"a": 1, "b": 1}, {"a": 2, "b": 1}, {"b": 1}, {"a": 2, "b": 1}),
        ({"a": 1}, {"a": 2}, {"a": 3}, {"a": 2, "merge_kept": {"a": [3]}}),
        ({}, {"last_validated": "2026-01-01"}, {"last_validated": "2026-02-01"}, {"last_validated": "2026-02-01"}),
        (
            {"summary": "old"},
            {"summary": "old", "derived": True},
            {"summary": "new", "owner": "ops"},
            {"summary": "old", "derived": True, "owner": "ops", "merge_kept": {"summary": ["new"]}},
        ),
        (
            {"file": "memories/a.md"},
            {"path": "memories/a.md", "derived": True},
            {"file": ".agent/knowledge/memories/resolved/a.md", "resolved": True},
            {"path": "memories/resolved/a.md", "resolved": True, "derived": True},
        ),
    ],
)
def test_a_node_merges_by_field(base, ours, theirs, expected):
    assert merged_node(base, ours, theirs) == expected


def test_two_memories_with_one_number_both_survive_with_their_edges():
    def side(summary, target):
        return graph({"mem-007": {"summary": summary}}, [{"from": "mem-007", "to": target}], {target: ["mem-007"]})

    warnings = []
    result = merge_graphs(graph({}), side("Ours", "a"), side("Theirs", "b"), warnings.append)
    by_summary = {node["summary"]: id for id, node in result["nodes"]["memories"].items()}
    assert by_summary["Ours"] == "mem-007" != by_summary["Theirs"]
    assert result["edges"] == [{"from": "mem-007", "to": "a"}, {"from": by_summary["Theirs"], "to": "b"}]
    assert result["concept_index"] == {"a": ["mem-007"], "b": [by_summary["Theirs"]]}
    assert by_summary["Theirs"] in warnings[0]


def add_graph_only(repo, name):
    stored = repo.graph()
    stored["nodes"]["memories"][name] = {"type": "pitfall", "summary": f"Only in the graph: {name}", "concepts": ["x"]}
    stored["edges"].append({"from": name, "to": "mem-base", "type": "refines"})
    repo.write(GRAPH, json.dumps(stored))
    repo.kb.upkeep.build()


@pytest.fixture
def forked(tmp_path):
    """`main` and `other` have each captured a memory, and added a node and an edge that only graph.json holds."""
    repo = Repo.create(tmp_path / "project", track_graph=True)
    repo.memory("base", "id: mem-base\nsummary: The first")
    repo.kb.upkeep.build()
    repo.commit_all()
    repo.git("branch", "other")
    for branch in ("other", "main"):
        repo.git("switch", "-q", branch)
        repo.kb.capture(f"Captured on {branch}")
        add_graph_only(repo, f"mem-{branch}")
        repo.commit_all()
    return repo


def assert_both_sides_kept(repo):
    assert len(repo.kb.list(kind="memory")) == 5
    assert {"mem-main", "mem-other"} <= set(ids(repo.kb.related("mem-base")))
    assert repo.kb.upkeep.health().ok


@pytest.mark.parametrize("command", [("merge", "--no-edit"), ("rebase",), ("cherry-pick",)])
def test_the_driver_keeps_both_sides(forked, command):
    forked.run("install", "git")
    forked.git(*command, "other")
    assert_both_sides_kept(forked)
    before = forked.read(GRAPH)
    forked.kb.upkeep.build()
    assert forked.read(GRAPH) == before


def test_the_driver_leaves_nothing_to_rebuild_after_ordinary_work(tmp_path):
    chance, repo = random.Random(3), Repo.create(tmp_path / "project", track_graph=True)
    repo.write("a.py", "x = 1\n")
    notes = [repo.kb.capture(f"Old {number}", concepts=["core"]).id for number in range(8)]
    repo.kb.anchors.add(notes[7], ["a.py"])
    repo.run("install", "git")
    repo.commit_all()
    work = [
        lambda kb: kb.resolve(notes[0], reason="Done"),
        lambda kb: kb.edit(notes[0], summary="Reworded", add_concepts=["more"]),
        lambda kb: kb.confirm(notes[1]),
        lambda kb: kb.capture("Newer", supersedes=notes[2]),
        lambda kb: kb.link(notes[3], notes[4]),
        lambda kb: kb.remove(notes[5]),
        lambda kb: kb.anchors.add(notes[6], ["a.py"]),
        lambda kb: kb.anchors.remove(notes[7], ["a.py"]),
    ]
    for number, step in enumerate(work):
        repo.git("switch", "-q", "-c", f"work-{number}", "main")
        step(repo.kb)
        repo.git("add", "-A")
        repo.git("commit", "-q", "--no-verify", "-m", "Work")
    repo.git("switch", "-q", "main")
    for number in chance.sample(range(len(work)), len(work)):
        repo.git("merge", "-q", "--no-edit", f"work-{number}")
        merged = repo.graph()
        repo.kb.upkeep.build()
        assert repo.graph() == merged
        assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("staged", [False, True])
def test_build_mends_conflict_markers(forked, style, staged):
    forked.git("-c", f"merge.conflictStyle={style}", "merge", "other", code=1)
    assert "navkg build" in forked.run("capture", "Blocked", "--type=fact", code=1).stderr
    if staged:
        forked.git("add", "-A")
    assert forked.json("build")["mended"]
    assert_both_sides_kept(forked)


def test_build_leaves_a_conflict_that_it_cannot_read(repo):
    damaged = "<<<<<<< ours\n{\n=======\n[\n>>>>>>> theirs\n"
    repo.write(GRAPH, damaged)
    assert "not a valid graph" in repo.run("build", code=1).stderr
    assert repo.read(GRAPH) == damaged


def test_without_navkg_the_driver_leaves_markers_and_not_just_our_side(forked, tmp_path, monkeypatch):
    program = tmp_path / "100% gone" / "navkg"
    monkeypatch.setattr("navkg.upkeep.git_hook._own_program", lambda: str(program))
    install_hook(str(forked.root))
    with monkeypatch.context() as bare:
        folders = [folder for folder in os.get_exec_path() if not shutil.which("navkg", path=folder)]
        bare.setenv("PATH", os.pathsep.join(folders))
        forked.git("merge", "other", code=1)
    assert all(text in forked.read(GRAPH) for text in ("<<<<<<< ", "mem-main", "mem-other"))
    forked.run("build")
    assert_both_sides_kept(forked)


def test_the_driver_refuses_a_corrupt_side_and_changes_nothing(repo):
    for name, text in (("base", ""), ("ours", "{}"), ("theirs", "{oops")):
        repo.write(name, text)
    repo.run("merge-driver", "base", "ours", "theirs", code=1)
    assert repo.read("ours") == "{}"


def test_uninstall_takes_out_what_install_added(forked):
    forked.write(".git/info/attributes", "*.png binary\n")
    before = forked.files(), forked.read(".git/config"), forked.read(".git/info/attributes")
    forked.run("install", "git", "--dry-run")
    assert forked.git("check-attr", "merge", GRAPH).endswith("unspecified")
    forked.run("install", "git")
    installed = forked.files(), forked.read(".git/info/attributes")
    forked.run("install", "git")
    assert (forked.files(), forked.read(".git/info/attributes")) == installed
    assert forked.git("check-attr", "merge", GRAPH).endswith("navkg")
    forked.run("uninstall", "git")
    assert (forked.files(), forked.read(".git/config"), forked.read(".git/info/attributes")) == before


def test_an_ignored_graph_gets_no_driver(repo):
    repo.run("install", "git")
    assert "merge" not in repo.read(".git/config")


def test_keys_that_each_side_added_come_out_as_a_build_writes_them(tmp_path):
    repo = Repo.create(tmp_path / "project", track_graph=True)
    repo.memory("old", "id: mem-old\nsummary: Ageing\nconfidence: 0.9\ncreated: 2020-01-01")
    repo.kb.upkeep.build()
    repo.run("install", "git")
    repo.commit_all()
    repo.git("switch", "-q", "-c", "other")
    repo.kb.resolve("mem-old")
    repo.commit_all()
    repo.git("switch", "-q", "main")
    repo.kb.upkeep.decay(execute=True)
    repo.commit_all()
    repo.git("merge", "-q", "--no-edit", "other")
    repo.kb.upkeep.build()
    assert repo.git("status", "--short") == ""
