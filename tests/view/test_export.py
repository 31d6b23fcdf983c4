import json
import subprocess
from xml.etree import ElementTree

import pytest

from navkg import InvalidInputError, KnowledgeBase, NotFoundError, export_graph
from tests.support import GRAPH
from tests.view.programs import program

AWKWARD = 'Say "hi" \\ <b>&lt;</b> ] --> end; #35; 日本'
GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"


@pytest.fixture
def kb(repo):
    link = "links: [{to: mem-b, type: requires, weight: 0.5}]"
    repo.memory("a", f"id: mem-a\nsummary: '{AWKWARD}'\nconcepts: [db]\n{link}", "Line\u2028one\x0b", "pitfalls")
    repo.memory("b", "id: mem-b\nsummary: B\nconcepts: [Database]", "See TASK-1.")
    repo.memory("c", "id: database\nsummary: Named like a concept\nconcepts: [loose]\nagent: coach")
    repo.write(".agent/knowledge/concepts/database.md", "---\naliases: [db]\n---\n")
    repo.write(".agent/tasks/TASK-1.md", "---\ntags: [loose]\n---\n# TASK-1: Work\n")
    return repo.kb


def records(text, kind):
    return [record for record in map(json.loads, text.splitlines()) if record["record"] == kind]


def node_ids(kb, **options):
    return {node["id"] for node in records(export_graph(kb, **options), "node")}


def test_jsonl_has_every_note_concept_and_edge(kb):
    text = export_graph(kb)
    nodes = {node["id"]: node for node in records(text, "node")}
    assert set(nodes) == {"mem-a", "mem-b", "database", "TASK-1", "concept:database", "concept:loose"}
    assert nodes["mem-a"]["summary"] == AWKWARD and nodes["mem-a"]["body"] == kb.show("mem-a").body
    assert {(edge["from"], edge["type"], edge["to"], edge["weight"]) for edge in records(text, "edge")} == {
        ("mem-a", "requires", "mem-b", 0.5),
        ("mem-b", "references", "TASK-1", 1),
        ("mem-a", "tagged", "concept:database", 1),
        ("mem-b", "tagged", "concept:database", 1),
        ("database", "tagged", "concept:loose", 1),
        ("TASK-1", "tagged", "concept:loose", 1),
    }


def test_jsonl_stays_json_whatever_the_graph_holds(repo):
    repo.write(GRAPH, '{"nodes": {"memories": {"mem-001": {"summary": "One", "size": Infinity}}}}')
    assert json.loads(export_graph(repo.kb), parse_constant=pytest.fail)["fields"] == {"size": "Infinity"}


def test_a_part_can_be_chosen(kb):
    assert node_ids(kb, around="mem-a", depth=0) == {"mem-a", "concept:database"}
    assert node_ids(kb, around="mem-a") == {"mem-a", "mem-b", "concept:database"}
    assert node_ids(kb, around="mem-a", depth=9) == {"mem-a", "mem-b", "TASK-1", "concept:database", "concept:loose"}
    assert node_ids(kb, around="concept:database") == node_ids(kb, around="db") == node_ids(kb, around="mem-a")
    assert node_ids(kb, around="Loose", kind="task") == node_ids(kb, kind="task") == {"TASK-1", "concept:loose"}
    assert "database" not in node_ids(KnowledgeBase(kb.root, agent="player"))


def test_graphml_reads_back(kb):
    graph = ElementTree.fromstring(export_graph(kb, "graphml").encode())
    nodes = {node.get("id"): {d.get("key"): d.text for d in node} for node in graph.iter(f"{GRAPHML}node")}
    assert nodes["mem-a"]["label"] == AWKWARD and nodes["mem-a"]["resolved"] == "false"
    ends = [(edge.get("source"), edge.get("target")) for edge in graph.iter(f"{GRAPHML}edge")]
    assert len(ends) == 6 and {end for pair in ends for end in pair} == set(nodes)
    declared = {key.get("id") for key in graph.iter(f"{GRAPHML}key")}
    assert {data.get("key") for data in graph.iter(f"{GRAPHML}data")} <= declared


def test_graphviz_draws_the_text_as_written(kb):
    done = subprocess.run([program("dot"), "-Tsvg"], input=export_graph(kb, "dot").encode(), capture_output=True)
    assert done.returncode == 0, done.stderr
    picture = ElementTree.fromstring(done.stdout)
    assert f"PITFALL: {AWKWARD}" in " ".join(text.text for text in picture.iter("{http://www.w3.org/2000/svg}text"))
    assert sum(part.get("class") == "edge" for part in picture.iter()) == 6


def test_mermaid_labels_hold_no_syntax(kb):
    lines = export_graph(kb, "mermaid", around="mem-a").splitlines()
    assert lines[:2] == ["flowchart LR", '  n0(["database"]):::concept']
    label = lines[2].removeprefix('  n1["').removesuffix('"]:::pitfall')
    assert "日本" in label and not set(label) & set('"<>[]\\&')
    assert '  n1 -->|"requires"| n2' in lines


def test_a_chart_too_large_for_mermaid_is_warned_of(repo):
    for number in range(101):
        repo.memory(f"m{number}", f"summary: Note {number}\nconcepts: [a, b, c, d, e]")
    done = repo.run("export", "--format", "mermaid")
    assert "at most 500 edges" in done.stderr and done.stdout.count("-.-") == 505


def test_bad_arguments_are_refused(kb):
    for options in ({"format": "png"}, {"format": ""}, {"kind": "poem"}, {"around": "mem-a", "depth": -1}):
        with pytest.raises(InvalidInputError):
            export_graph(kb, **options)
    with pytest.raises(NotFoundError):
        export_graph(kb, around="nothing")


def test_the_command_prints_or_writes(repo, kb):
    assert repo.run("export").stdout == export_graph(kb)
    assert repo.json("export", "--format", "DOT") == {"format": "dot", "text": export_graph(kb, "dot")}
    assert repo.json("export", "mem-b", "-o", "out/graph.mmd")["format"] == "mermaid"
    assert repo.read("out/graph.mmd") == export_graph(kb, "mermaid", around="mem-b")
