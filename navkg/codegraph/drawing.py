"""Choose the part of the graph that a picture shows."""

from collections import Counter
from collections.abc import Iterable

from navkg.codegraph.link.graph import weight
from navkg.codegraph.results import CodeNode, Drawing, DrawnEdge, Relation
from navkg.codegraph.store import CodeGraph
from navkg.codegraph.with_notes import CodeAndNotes
from navkg.index.walk import Trail, walk


def around(graph: CodeAndNotes, centre: CodeNode, depth: int, limit: int) -> Drawing:
    """What the centre leads to and what leads to it, the nearest and strongest first."""
    edges: dict[tuple[str, str, str], DrawnEdge] = {}

    def onward(trail: Trail[Relation]) -> Iterable[tuple[str, float, Relation]]:
        last = trail.steps[-1] if trail.steps else None
        if last and last.direction == "in" and last.relation in ("contains", "imports", "mentions"):
            return  # what else refers to that file says nothing about the centre
        for edge in graph.edges(last.node if last else centre, last.direction if last else "both"):
            if not last or (edge.relation, edge.direction) != ("contains", "in"):
                source, target = (trail.end, edge.node.id) if edge.direction == "out" else (edge.node.id, trail.end)
                drawn = DrawnEdge(
                    source=source, target=target, relation=edge.relation, weight=edge.weight, guess=edge.guess
                )
                edges.setdefault((source, target, edge.relation), drawn)
                yield edge.node.id, 1.0, edge

    trails = sorted(walk([centre.id], onward, depth), key=lambda trail: (len(trail.steps), -trail.steps[-1].weight))
    return _drawing(centre.id, [centre, *(trail.steps[-1].node for trail in trails)], edges.values(), limit)


def overview(code: CodeGraph, limit: int) -> Drawing:
    """The files and packages with the most edges between them."""
    relations = {
        (source, target): relation
        for source, target, relation in sorted(code.file_edges(), key=lambda e: e[2] == "imports")
    }
    degree = Counter(end for pair in relations for end in pair)
    modules = [file for file in code.files() if file.kind == "module"]
    nodes = {node.id: node for node in (*modules, *code.among(degree))}
    edges = (
        DrawnEdge(source=source, target=target, relation=relation, weight=weight(relation, 0), guess=False)
        for (source, target), relation in sorted(relations.items())
    )
    return _drawing(None, sorted(nodes.values(), key=lambda node: (-degree[node.id], node.id)), edges, limit)


def _drawing(centre: str | None, nodes: list[CodeNode], edges: Iterable[DrawnEdge], limit: int) -> Drawing:
    kept = {node.id for node in nodes[:limit]}
    between = tuple(edge for edge in edges if edge.source in kept and edge.target in kept)
    return Drawing(centre=centre, nodes=tuple(nodes[:limit]), edges=between, left_out=len(nodes) - len(kept))
