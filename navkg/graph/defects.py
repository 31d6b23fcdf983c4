"""A graph's own defects, by Navigator's definitions, and their repair."""

from navkg.base.record import Record
from navkg.graph.build import with_stats
from navkg.notes import graphfile
from navkg.notes.graphfile import Graph, Node


class Repairs(Record):
    """How many of each defect were mended. `converted` names the files whose stray bytes are now UTF-8."""

    duplicate_edges: int
    dangling_edges: int
    confidence_out_of_range: int
    dead_index_entries: int
    converted: tuple[str, ...] = ()


def node_ids(graph: Graph) -> set[str]:
    return {node_id for nodes in graph["nodes"].values() for node_id in nodes}


def duplicate_edges(edges: list[Node]) -> list[Node]:
    first: dict[tuple[str, str, str], int] = {}
    return [edge for row, edge in enumerate(edges) if first.setdefault(graphfile.edge_key(edge), row) != row]


def dangling_edges(edges: list[Node], known: set[str]) -> list[Node]:
    return [edge for edge in edges if edge["from"] not in known or edge["to"] not in known]


def out_of_range(graph: Graph) -> dict[str, float]:
    stated = ((node_id, node.get("confidence")) for node_id, node in graph["nodes"].get("memories", {}).items())
    return {node_id: value for node_id, value in stated if isinstance(value, int | float) and not 0 <= value <= 1}


def dead_index_entries(graph: Graph, known: set[str]) -> list[str]:
    return [node_id for ids in graph["concept_index"].values() for node_id in ids if node_id not in known]


def orphans(graph: Graph) -> list[str]:
    """Nodes under no concept. An untagged note of navkg's own isn't one: it is found by its text."""
    indexed = {node_id for ids in graph["concept_index"].values() for node_id in ids}
    held = (
        node_id
        for bucket, node_id, node in graphfile.all_nodes(graph)
        if bucket != "concepts" and not graphfile.is_derived(node)
    )
    return [node_id for node_id in held if node_id not in indexed]


def repaired(graph: Graph, known: set[str]) -> tuple[Graph, Repairs]:
    """`known` has the id of every node, and of every note that the next build gives one."""
    attached = [edge for edge in graph["edges"] if edge["from"] in known and edge["to"] in known]
    unique: dict[tuple[str, str, str], Node] = {}
    for edge in attached:
        unique.setdefault(graphfile.edge_key(edge), edge)
    memories = dict(graph["nodes"].get("memories", {}))
    wrong = out_of_range(graph)
    for node_id, value in wrong.items():
        memories[node_id] = {**memories[node_id], "confidence": min(1.0, round(value / 100, 2)) if value > 1 else 0.0}
    index = {
        concept: [node_id for node_id in ids if node_id in known] for concept, ids in graph["concept_index"].items()
    }
    repairs = Repairs(
        duplicate_edges=len(attached) - len(unique),
        dangling_edges=len(graph["edges"]) - len(attached),
        confidence_out_of_range=len(wrong),
        dead_index_entries=len(dead_index_entries(graph, known)),
    )
    nodes = {**graph["nodes"], "memories": memories}
    return with_stats({**graph, "nodes": nodes, "edges": list(unique.values()), "concept_index": index}), repairs
