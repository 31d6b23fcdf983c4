"""The next graph: everything derived made afresh, and everything else carried over as it is, defects included."""

from collections.abc import Iterator

from navkg.graph.nodes import derived_node, updated_node
from navkg.index.links import Edge, stated_edges
from navkg.model import Entry
from navkg.notes import graphfile
from navkg.notes.graphfile import BUCKETS, Graph, Node
from navkg.notes.vocabulary import Vocabulary

_ALWAYS_PRESENT = ("concepts", "files", "markers", "memories", "sops", "system", "tasks")


def build_graph(old: Graph, notes: list[Entry], leave_out: frozenset[str] = frozenset()) -> Graph:
    """`leave_out` names the files that get no new node."""
    notes = [note for note in notes if note.kind in BUCKETS and (note.node is not None or note.path not in leave_out)]
    nodes = _nodes(old, notes)
    edges = [edge for edge in old["edges"] if not graphfile.is_derived(edge)]
    held = {graphfile.edge_key(edge) for edge in edges}
    derived = {*stated_edges(notes), *_implements(notes), *_anchored(notes, nodes)}
    edges += [_edge_row(edge) for edge in sorted(derived) if edge[:3] not in held]
    dates = (
        date
        for note in notes
        for date in (note.created, note.last_validated, note.last_decayed, note.resolved_date)
        if date
    )
    graph = {
        "version": "1.0.0",
        graphfile.FORMAT_KEY: graphfile.FORMAT,
        "last_updated": f"{max(dates, default='1970-01-01')}T00:00:00+00:00",
        "stats": {},
        "nodes": {bucket: dict(sorted(nodes[bucket].items())) for bucket in sorted(nodes)},
        "edges": edges,
        "concept_index": _concept_index(old, nodes),
    }
    return with_stats(graph | {key: value for key, value in sorted(old.items()) if key not in graph})


def with_stats(graph: Graph) -> Graph:
    nodes = graph["nodes"]
    counts = {"total_nodes": sum(map(len, nodes.values())), "total_edges": len(graph["edges"])}
    return {**graph, "stats": {**counts, "memory_count": len(nodes.get("memories", ()))}}


def _nodes(old: Graph, notes: list[Entry]) -> dict[str, dict[str, Node]]:
    nodes: dict[str, dict[str, Node]] = {bucket: {} for bucket in _ALWAYS_PRESENT}
    moved = []
    for bucket, node_id, node in graphfile.own_nodes(old):
        if graphfile.is_moved(old, bucket, node_id):
            moved.append((bucket, node_id, node))
        else:
            nodes.setdefault(bucket, {})[node_id] = node
    for note in notes:
        if note.path is not None:
            members = nodes.setdefault(BUCKETS[note.kind], {})
            if note.node == note.id and note.id in members:
                members[note.id] = updated_node(members[note.id], note)
            else:
                members.setdefault(note.id, derived_node(note))
    for bucket, node_id, node in moved:
        nodes.setdefault(bucket, {}).setdefault(node_id, node)
    return nodes


def _implements(notes: list[Entry]) -> Iterator[Edge]:
    vocabulary = Vocabulary(note for note in notes if note.kind == "concept")
    for note in notes if vocabulary.concepts else ():
        if note.kind == "task" and note.node is None:
            yield from (
                Edge(note.id, concept, "implements") for tag in note.concepts if (concept := vocabulary.registered(tag))
            )


def _anchored(notes: list[Entry], nodes: dict[str, dict[str, Node]]) -> list[Edge]:
    """Also adds a node for each file that a note points at."""
    edges = []
    for note in notes:
        for anchor in note.anchors:
            nodes["files"].setdefault(f"file:{anchor.path}", {"path": anchor.path, "derived": True})
            edges.append(Edge(note.id, f"file:{anchor.path}", "anchored-to"))
    return edges


def _edge_row(edge: Edge) -> Node:
    weight = {} if edge.weight == 1 else {"weight": edge.weight}
    return {"from": edge.source, "to": edge.target, "type": edge.type, **weight, "derived": True}


def _concept_index(old: Graph, nodes: dict[str, dict[str, Node]]) -> dict[str, list[str]]:
    derived = {
        node_id
        for graph in (old, {"nodes": nodes})
        for _, node_id, node in graphfile.all_nodes(graph)
        if graphfile.is_derived(node)
    }
    index = {concept: kept for concept, ids in old["concept_index"].items() if (kept := set(ids) - derived) or not ids}
    for _, node_id, node in graphfile.all_nodes({"nodes": nodes}):
        concepts = node.get("concepts")
        for concept in concepts if isinstance(concepts, list) else ():
            index.setdefault(str(concept), set()).add(node_id)
    return {concept: sorted(index[concept]) for concept in sorted(index)}
