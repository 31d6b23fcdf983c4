"""A Navigator project opens with no migration, and nothing that only its graph holds is lost."""

import pytest

from tests.navigator_project import EDGES, NODES
from tests.support import GRAPH, MEMORIES, ids


def readings(kb):
    notes = kb.list() + kb.list(resolved=True) + kb.list(kind="concept")
    fields = ("kind", "type", "summary", "concepts", "confidence", "resolved", "superseded_by", "status", "aliases")
    return {note.id: [getattr(note, name) for name in fields] for note in notes}


def test_readings(navigator):
    notes = {note.id: note for note in navigator.kb.list() + navigator.kb.list(resolved=True)}
    memories = {
        key: (note.type, note.confidence, note.resolved) for key, note in notes.items() if note.kind == "memory"
    }
    assert memories == {
        "mem-001": ("pitfall", 0.9, False),
        "mem-002": ("pattern", 0.8, False),
        "mem-003": ("learning", 0.2, False),
        "mem-004": ("pitfall", 0.95, False),
        "mem-005": ("decision", 0.9, False),
        "mem-006": ("pattern", 0.7, True),
        "mem-007": ("learning", 0.7, False),
        "mem-020": ("pitfall", 0.85, False),
        "decision_deposit": ("decision", 0.5, True),
    }
    assert notes["decision_deposit"].summary == "Borrowers leave a deposit"
    assert (notes["mem-005"].path, notes["mem-005"].broken_link, notes["mem-007"].broken_link) == (None, False, True)
    statuses = {key: note.status for key, note in notes.items() if note.kind == "task"}
    assert statuses == {"TASK-1": "done", "TASK-4": "in_progress", "TASK-4.1": "open", "TASK-5": "done"}


def test_the_node_wins_and_the_file_is_searchable_too(navigator):
    assert [hit.summary for hit in navigator.kb.recall("viability")] == ["Old parsnip seed fails"]


def test_recall_by_concept_and_by_the_work_at_hand(navigator):
    kb = navigator.kb
    assert ids(kb.recall(concepts=["BORROWING"])) == ["mem-001", "mem-005", "mem-002", "mem-007"]
    assert ids(kb.recall(concepts=["drawers", "loans"], limit=2)) == ["mem-001", "mem-005"]
    assert ids(kb.recall(auto=True, limit=3)) == ["mem-004", "mem-001", "mem-005"]


def test_reading_changes_no_file(navigator):
    before = navigator.files()
    for command in (
        "recall seed", "query seed", "show mem-004", "list", "related mem-001", "stats", "health", "decay",
        "prune", "concept list", "concept merge loans storage", "hook session-start", "reconcile --write-files",
        "build --no-preserve-memories",
    ):  # fmt: skip
        assert navigator.run(*command.split(), code=None).stdout
    assert navigator.files() == before


def test_health_before_and_after_repair(navigator):
    def figures():
        report = navigator.json("health", code=1)
        names = (
            "duplicate_edges",
            "dangling_edges",
            "confidence_out_of_range",
            "broken_file_links",
            "unindexed_memory_files",
        )
        assert all(found["path"] and found["fix"] for found in report["findings"])
        return [report[name] for name in (*names, "score")]

    assert figures() == [1, 1, 1, 1, 1, 5]
    assert navigator.kb.upkeep.repair().dead_index_entries == 1
    assert figures() == [0, 0, 0, 1, 1, 50]
    repaired = navigator.files()
    assert not any(vars(navigator.kb.upkeep.repair()).values())
    assert navigator.files() == repaired


def test_a_build_keeps_all_that_only_the_graph_holds(navigator):
    notes = {path: data for path, data in navigator.files().items() if path != GRAPH}
    navigator.kb.upkeep.build()
    graph = navigator.graph()
    for bucket, nodes in NODES.items():
        for key, node in nodes.items():
            decided_by_file = ("path", "title", "status") if key in ("TASK-4", "TASK-5") else ()
            assert {name: value for name, value in node.items() if name not in decided_by_file}.items() <= graph[
                "nodes"
            ][bucket][key].items()
    assert graph["nodes"]["tasks"]["TASK-5"]["path"] == ".agent/tasks/TASK-5-fridge.md"
    assert (graph["edges"][: len(EDGES)], graph["metadata"]) == (EDGES, {"kept": True})
    assert "mem-099" in graph["concept_index"]["loans"]
    built = navigator.files()
    navigator.kb.upkeep.build()
    assert navigator.files() == built == {**notes, GRAPH: built[GRAPH]}


def test_reconcile_registers_files_and_keeps_broken_links(navigator):
    report = navigator.kb.upkeep.reconcile(execute=True)
    assert (report.unindexed_memories, report.broken_links) == ((f"{MEMORIES}/pitfalls/mem-020.md",), ("mem-007",))
    assert {"mem-020", "mem-007"} <= navigator.graph()["nodes"]["memories"].keys()


def test_after_writing_files_the_graph_can_be_deleted(navigator):
    kb = navigator.kb
    before = readings(kb)
    kb.upkeep.reconcile(execute=True, write_files=True)
    assert kb.upkeep.reconcile(write_files=True).written == ()
    (navigator.root / GRAPH).unlink()
    kb.upkeep.build()
    assert readings(kb) == before
    edges = {(edge["from"], edge["to"], edge["type"], edge.get("weight")) for edge in navigator.graph()["edges"]}
    assert {("mem-001", "TASK-4", "learned-from", None), ("storage", "mem-003", "about", 0.4)} <= edges
    assert (kb.show("mem-004").fields["severity"], kb.show("TASK-5").fields["priority"]) == ("high", "P1")


@pytest.mark.parametrize("memory", ["mem-003", "mem-004", "mem-005", "mem-007"])
def test_the_first_edit_moves_the_node_into_the_file(navigator, memory):
    before = navigator.kb.show(memory)
    navigator.kb.edit(memory, confidence=0.6)
    (navigator.root / GRAPH).unlink()
    after = navigator.kb.show(memory)
    assert (after.summary, after.concepts, after.confidence) == (before.summary, before.concepts, 0.6)


@pytest.mark.parametrize("memory", ["mem-001", "mem-004", "mem-005", "mem-020"])
def test_resolving_and_reopening(navigator, memory):
    kb = navigator.kb
    before = readings(kb)
    assert kb.resolve(memory, superseded_by="mem-002").superseded_by == "mem-002"
    assert navigator.graph()["nodes"]["memories"][memory]["resolved"] is True
    assert kb.upkeep.health().broken_file_links == 1
    kb.reopen(memory)
    assert readings(kb) == before


def test_reopening_what_navigator_resolved(navigator):
    note = navigator.kb.reopen("mem-006")
    assert (note.resolved, note.superseded_by, note.path) == (False, None, f"{MEMORIES}/patterns/mem-006.md")


def test_starting_afresh_lists_the_loss_and_needs_execute(navigator):
    assert "memories/mem-005" in navigator.run("build", "--no-preserve-memories", code=1).stdout
    navigator.run("build", "--no-preserve-memories", "--execute")
    assert "mem-005" not in navigator.graph()["nodes"]["memories"]
    navigator.run("build", "--no-preserve-memories")


def test_health_warns_when_navigator_writes_again(navigator):
    navigator.kb.upkeep.build()
    navigator.write(GRAPH, navigator.read(GRAPH).replace("T00:00:00+", "T10:20:30.123456+"))
    assert "two-writers" in [found.code for found in navigator.kb.upkeep.health().findings]


@pytest.mark.parametrize("everything", [False, True])
def test_an_ignored_graph_keeps_its_own_data_for_the_other_branches(navigator, everything):
    navigator.write(".gitignore", "graph.json\n")
    navigator.git("rm", "-q", "--cached", GRAPH)
    navigator.commit_all()
    kb, before = navigator.kb, readings(navigator.kb)
    navigator.git("checkout", "-qb", "work")
    if everything:
        kb.upkeep.reconcile(execute=True, write_files=True)
        assert readings(kb) == before
    kb.edit("mem-005", summary="Loans last a week", concepts=[])
    kb.resolve("mem-001")
    navigator.commit_all()
    after = readings(kb)
    assert (kb.show("mem-005").concepts, navigator.graph()["nodes"]["memories"]["mem-001"]["resolved"]) == ((), True)
    for expected in (before, after, before):
        navigator.git("checkout", "-q", "-")
        assert readings(kb) == expected
        kb.upkeep.build()
        assert readings(kb) == expected
        assert len([edge for edge in navigator.graph()["edges"] if not edge.get("derived")]) == len(EDGES)
    navigator.git("checkout", "-q", "work")
    kb.remove("mem-005")
    assert "mem-005" not in readings(kb)
