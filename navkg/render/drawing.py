"""A part of the code graph as a text tree, a Mermaid chart or Graphviz input. Guesses are marked, or dashed."""

from collections.abc import Iterator

from navkg.codegraph.results import CodeNode, Drawing, DrawnEdge
from navkg.render.code import named, verb
from navkg.render.diagram import Arrow, dot, mermaid

FORMATS = ("ascii", "mermaid", "dot")


def drawn(drawing: Drawing, format: str = "ascii") -> str:
    lines, comment = {"ascii": (_ascii, ""), "mermaid": (_mermaid, "%% "), "dot": (_dot, "// ")}[format]
    rest = [f"{comment}{drawing.left_out:,} more left out; --limit shows more"] if drawing.left_out else []
    return "\n".join([*lines(drawing), *rest])


def _label(edge: DrawnEdge, direction: str = "out") -> str:
    return verb(edge.relation, direction) + " (guess)" * edge.guess


def _caption(node: CodeNode) -> str:
    """In a box the name goes first."""
    return f"{node.name} ({node.path})" if node.id.startswith(f"{node.path}::") else named(node)


def _ascii(drawing: Drawing) -> Iterator[str]:
    """Each node's edges stand once, under its nearest mention."""
    names = {node.id: named(node) for node in drawing.nodes}
    branches: dict[tuple[str, str], list[tuple[DrawnEdge, str, str]]] = {}
    for edge in drawing.edges:
        branches.setdefault((edge.source, "out"), []).append((edge, "out", edge.target))
        branches.setdefault((edge.target, "in"), []).append((edge, "in", edge.source))
    for root in [drawing.centre] if drawing.centre else names:
        yield names[root]
        first = branches.pop((root, "out"), []) + (branches.pop((root, "in"), []) if drawing.centre else [])
        pending = [("", first[::-1])]
        while pending:
            indent, siblings = pending[-1]
            if not siblings:
                pending.pop()
                continue
            edge, direction, other = siblings.pop()
            yield f"{indent}{'|--' if siblings else '`--'} {_label(edge, direction)} {names[other]}"
            has_own_branch = indent and any(other == near for _, way, near in first if way == direction)
            if drawing.centre and not has_own_branch:
                pending.append((indent + ("|   " if siblings else "    "), branches.pop((other, direction), [])[::-1]))


def _mermaid(drawing: Drawing) -> Iterator[str]:
    return mermaid([(_caption(node), False, "") for node in drawing.nodes], _arrows(drawing))


def _dot(drawing: Drawing) -> Iterator[str]:
    nodes = [([_caption(node)], "style=bold" * (node.id == drawing.centre)) for node in drawing.nodes]
    return dot("code", ["node [shape=box]"], nodes, _arrows(drawing))


def _arrows(drawing: Drawing) -> list[Arrow]:
    positions = {node.id: position for position, node in enumerate(drawing.nodes)}
    return [Arrow(positions[edge.source], positions[edge.target], _label(edge), edge.guess) for edge in drawing.edges]
