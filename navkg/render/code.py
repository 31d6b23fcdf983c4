"""Answers from the code graph, as text."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from navkg.codegraph.impact import Impact
from navkg.codegraph.results import CodeMatch, CodeNode, CodePath, Extraction, Relation, Relations
from navkg.model import KINDS, MEMORY_TYPES
from navkg.render.notes import compact, plural, some
from navkg.text import shortened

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
    return "\n".join([head, *(f"{label}: {text}" for label, text in lines.items() if text)])


def relations(result: Relations) -> str:
    lines = [_described(result.node), *([result.node.summary] if result.node.summary else [])]
    for edges in (result.outgoing, result.incoming):
        for relation, group in groupby(sorted(edges, key=lambda edge: edge.relation), lambda edge: edge.relation):
            by_node: dict[tuple[str, bool], list[Relation]] = {}
            for edge in group:
                by_node.setdefault((edge.node.id, edge.guess), []).append(edge)
            heading = "notes" if relation == "has-note" else verb(relation, edges[0].direction)
            lines += ["", f"{heading}:", *map(_related, by_node.values())]
    return "\n".join(lines if result.outgoing or result.incoming else [*lines, "No relations."])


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
    count, files = len(result.dependents), len({each.path for each in result.dependents})
    reach = f"{plural(count, 'dependent')} in {plural(files, 'file')}" if count else "nothing depends on it"
    lines = [f"{some([target.id for target in result.targets], _MAX_PLACES)}: {reach}"]
    if result.notes:
        lines += ["", "Notes:", *(f"  {compact(note)}\n      on {note.why[0]}" for note in result.notes)]
    shown = result.dependents[:limit]
    for depth, group in groupby(shown, lambda each: each.depth):
        lines += ["", "Directly:" if depth == 1 else f"{depth} steps away:"]
        lines += (f"  {each.id}  {each.relation} {each.via}{'  [guess]' * each.guess}" for each in group)
    return "\n".join(lines + ([f"  and {count - len(shown):,} more"] if count > len(shown) else []))
