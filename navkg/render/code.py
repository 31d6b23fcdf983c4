"""Answers from the code graph, as text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from navkg.base.text import shortened
from navkg.codegraph.impact import Impact
from navkg.codegraph.results import (
    CodeMatch,
    CodeNode,
    CodePath,
    Dependent,
    Drawing,
    DrawnEdge,
    Extraction,
    Relation,
    Relations,
)
from navkg.codegraph.unread import SYNTAX_ERRORS, sentences
from navkg.model import KINDS, MEMORY_TYPES
from navkg.render.diagram import Arrow, dot, mermaid
from navkg.render.notes import compact, plural, some

DRAWING_FORMATS = ("ascii", "mermaid", "dot")
_INCOMING = {
    "calls": "called by",
    "imports": "imported by",
    "extends": "extended by",
    "implements": "implemented by",
    "overrides": "overridden by",
    "reads": "read by",
    "uses": "used by",
    "depends-on": "required by",
    "mentions": "mentioned by",
    "contains": "part of",
    "has-note": "anchored to",
}
_MAX_LISTED = 10  # skipped or broken files
_MAX_PLACES = 4
_MAX_NOTES = 10


def named(node: CodeNode) -> str:
    """Code by its id, which every command takes; a note by what it says."""
    if node.kind in (*MEMORY_TYPES, *KINDS) and not node.id.startswith("concept:"):
        return f'{node.kind.upper()} "{shortened(node.name, 120)}" {node.id}'
    return node.id


def verb(relation: str, direction: str) -> str:
    return relation if direction == "out" else _INCOMING.get(relation, f"{relation} from")


def _described(node: CodeNode) -> str:
    return f"{node.id}  ({node.kind}" + (f", line {node.line})" if node.line and node.id != node.path else ")")


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in sorted(counts.items(), key=lambda item: -item[1]))


def extraction(result: Extraction) -> str:
    lines = {
        "Nodes": _counts(result.nodes),
        "Edges": _counts(result.edges) + (f" ({plural(result.guesses, 'guess', 'guesses')})" if result.guesses else ""),
        "Skipped": some([f"{path} ({reason})" for path, reason in result.skipped.items()], _MAX_LISTED),
        "Read in part, for syntax errors": some(result.syntax_errors, _MAX_LISTED),
    }
    head = f"{plural(result.files, 'file')} in the code graph, {result.parsed:,} read just now"
    unlisted = [each for each in result.unread if each.reason not in (SYNTAX_ERRORS, *result.skipped.values())]
    return "\n".join([head, *(f"{label}: {text}" for label, text in lines.items() if text), *sentences(unlisted)])


def relations(result: Relations) -> str:
    """The code, then the closest notes."""
    lines = [_described(result.node), *([result.node.summary] if result.node.summary else [])]
    lines += sentences(result.unread)
    notes = [f"  {named(edge.node)}" for edge in result.outgoing if edge.relation == "has-note"]
    for edges in ([edge for edge in result.outgoing if edge.relation != "has-note"], result.incoming):
        for relation, group in groupby(sorted(edges, key=lambda edge: edge.relation), lambda edge: edge.relation):
            by_node: dict[tuple[str, bool], list[Relation]] = {}
            for edge in group:
                by_node.setdefault((edge.node.id, edge.guess), []).append(edge)
            lines += ["", f"{verb(relation, edges[0].direction)}:", *map(_related, by_node.values())]
    lines += ["", "notes:", *notes[:_MAX_NOTES]] if notes else []
    lines += [f"  and {len(notes) - _MAX_NOTES:,} more"] if len(notes) > _MAX_NOTES else []
    nothing = "No relations in the code that was read." if result.unread else "No relations."
    return "\n".join(lines if result.outgoing or result.incoming else [*lines, nothing])


def _related(edges: list[Relation]) -> str:
    first = edges[0]
    places = some([f"{edge.path}:{edge.line}" for edge in edges if edge.path], _MAX_PLACES)
    return (
        f"  {named(first.node)}"
        + (f"  at {places}" if places else "")
        + f"  [guess, weight {first.weight:g}]" * first.guess
    )


def paths(found: Sequence[CodePath]) -> str:
    lines = [found[0].start.id] if found else []
    for path in found:
        steps = (
            f"{verb(step.relation, step.direction)}{' (guess)' * step.guess} {named(step.node)}" for step in path.steps
        )
        lines.append(f"{path.score:.2f}  " + "\n        ".join(steps))
    return "\n".join(lines)


def matches(found: Sequence[CodeMatch]) -> str:
    lines = []
    for match in found:
        lines.append(f"{match.score:.2f}  {_described(match)}")
        lines += [f"      {match.summary}"] if match.summary else []
        lines += [f"      also as {some(match.reexports, _MAX_PLACES)}"] if match.reexports else []
    return "\n".join(lines)


def impact(result: Impact, limit: int | None = None) -> str:
    """The notes are always listed whole; `limit` caps the dependents."""
    count = len(result.dependents)
    lines = [f"{some([target.id for target in result.targets], _MAX_PLACES)}: {_reach(result)}"]
    for why in dict.fromkeys(result.uncertain.values()):
        targets = some([target for target, reason in result.uncertain.items() if reason == why], _MAX_PLACES)
        lines.append(f"What depends on {targets} is not known for sure: {why}")
    lines += sentences(result.unread)
    if result.notes:
        lines += ["", "Notes:", *(f"  {compact(note)}\n      on {note.why[0]}" for note in result.notes)]
    shown = result.dependents[:limit]
    for depth, group in groupby(shown, lambda each: each.depth):
        lines += ["", "Directly:" if depth == 1 else f"{depth} steps away:"]
        lines += map(_dependent, group)
    return "\n".join(lines + ([f"  and {count - len(shown):,} more"] if count > len(shown) else []))


def _reach(result: Impact) -> str:
    linked = [each for each in result.dependents if each.relation != "mentions"]
    guessed, files = len(result.dependents) - len(linked), len({each.path for each in linked})
    parts = [f"{plural(len(linked), 'dependent')} in {plural(files, 'file')}"] * bool(linked)
    parts += [f"{plural(guessed, 'file mentions', 'files mention')} it"] * bool(guessed)
    if parts or result.uncertain:
        return ", and ".join(parts) or "no mention of it was found"
    return "no dependent found in the code that was read" if result.unread else "nothing depends on it"


def _dependent(each: Dependent) -> str:
    place = f"{each.id}:{each.line}" if each.relation == "mentions" else each.id
    return f"  {place}  {each.relation} {each.via}{'  [guess]' * each.guess}"


def drawn(drawing: Drawing, format: str) -> str:
    """As a text tree, a Mermaid chart or Graphviz input. Guesses are marked, or dashed."""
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
