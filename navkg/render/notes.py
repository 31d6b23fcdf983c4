"""Notes, and lists of them."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from navkg.base.text import shortened
from navkg.context.formats import contradiction, described, doubt_marks, entity_of, label, name, percent, plain, title
from navkg.model import EXCHANGE, FullNote, Hit, Neighbour, Note, anchor_text, excluded_text

_GROUPS = {
    EXCHANGE: "FROM YOUR EARLIER CONVERSATIONS, NOT REVIEWED",
    "memory": "MEMORIES",
    "task": "TASKS",
    "sop": "SOPs",
    "system": "SYSTEM",
    "marker": "MARKERS",
    "concept": "CONCEPTS",
    "turn": "TURNS",
    "spec": "SPECS",
}


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def flags(note: Note) -> str:
    marks = {
        f"from {note.project}": note.project,
        f"{note.personal}": note.personal,
        "proposed": note.status == "proposed",
        "failure": note.type == "outcome" and note.fields.get("result") == "failure",
        "resolved": note.resolved,
        f"superseded by {note.superseded_by}": note.superseded_by,
        "file missing": note.broken_link,
        **dict.fromkeys(doubt_marks(note), True),
    }
    return "".join(f" [{mark}]" for mark, applies in marks.items() if applies)


def compact(note: Note) -> str:
    if note.kind == "concept" and note.type:
        return f"- {described(note)} ({', '.join(filter(None, (note.type, note.status)))})"
    if note.kind == EXCHANGE:
        return f"- {note.id} ({note.created}): {note.summary}"
    if note.kind != "memory":
        return f"- {note.id}: {title(note)}" + (f" ({note.status})" if note.status else "")
    return f'- {label(note)}: "{note.summary}" ({percent(note)}){contradiction(note)}{flags(note)} {note.id}'


def markdown(note: Note) -> str:
    details = (
        f"{percent(note)}, {note.id}" if note.kind == "memory" else ", ".join(filter(None, (note.status, note.id)))
    )
    place = f" — `{note.path}`" if note.path else ""
    return f"- **{label(note)}** ({details}): {title(note)}{contradiction(note)}{flags(note)}{place}"


def recalled(hits: Sequence[Hit], format: str = "compact") -> str:
    line = markdown if format == "markdown" else compact
    return "\n".join(line(found) + "".join(f"\n    {reason}" for reason in found.why) for found in hits)


def grouped(hits: Sequence[Hit]) -> str:
    """By kind, the group with the best hit first."""
    lines = []
    for kind in dict.fromkeys(found.kind for found in hits):
        members = [found for found in hits if found.kind == kind]
        are_entities = kind == "concept" and all(found.type for found in members)
        lines.append(f"{'ENTITIES' if are_entities else _GROUPS.get(kind, kind.upper())} ({len(members)})")
        for found in members:
            lines.append(f"  {compact(found)}")
            lines += [f"    {detail}" for detail in (found.path, found.excerpt, *found.why) if detail]
        lines.append("")
    return "\n".join(lines).rstrip()


def table(notes: Sequence[Note]) -> str:
    states = [percent(note) if note.kind == "memory" else note.status or "" for note in notes]
    id_width = min(24, max((len(name(note)) for note in notes), default=0))
    state_width = max(map(len, states), default=0)
    return "\n".join(
        f"{name(note):<{id_width}}  {note.type or note.kind:<10}  {state:<{state_width}}  "
        f"{shortened(title(note), 100)}{flags(note)}"
        for note, state in zip(notes, states, strict=True)
    )


def neighbour(note: Neighbour, names: Mapping[str, str] = MappingProxyType({})) -> str:
    """`names` has what other notes are called, by id."""
    arrow = f"{note.link} →" if note.direction == "out" else f"← {note.link}"
    via = f" (via {names.get(note.via, note.via)})" if note.depth > 1 else ""
    return f"{arrow} {': '.join(dict.fromkeys((name(note), shortened(title(note), 100))))}{flags(note)}{via}"


def related(notes: Sequence[Neighbour]) -> str:
    names = {note.id: name(note) for note in notes}
    return "\n".join("  " * (note.depth - 1) + neighbour(note, names) for note in notes)


def full(note: FullNote) -> str:
    facts = {
        "path": note.path or "(only in graph.json)",
        "status": note.status,
        "confidence": percent(note) if note.kind == "memory" else None,
        "concepts": ", ".join(note.concepts),
        "aliases": ", ".join(note.aliases),
        "entity": " / ".join(filter(None, (entity_of(note), note.aspect))),
        "agent": note.agent,
        "created": note.created,
        "validated": note.last_validated if note.last_validated != note.created else None,
        "resolved": " ".join(filter(None, (note.resolved_date, note.resolved_reason))),
        "anchors": ", ".join(anchor_text(anchor) + excluded_text(anchor) for anchor in note.anchors),
        "evidence": f"\n{'':<13}".join(line for anchor in note.anchors for line in anchor.evidence),
        **{
            key: plain(value, ", ")
            for key, value in note.fields.items()
            if note.kind == "memory" and key not in ("name", "description")
        },
    }
    head = [
        f"{label(note)} {name(note)}{flags(note)}",
        *([] if note.kind == "concept" and title(note) == name(note) else [note.summary]),
        "",
        *(f"{key + ':':<12} {value}" for key, value in facts.items() if value),
    ]
    links = "\n".join(map(neighbour, note.neighbours))
    return "\n\n".join(filter(None, ("\n".join(head), note.body, links and f"Links:\n{links}")))


def some(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def would_have_matched(count: int, remembered: int) -> str:
    return f"It would have matched {count:,} of {plural(remembered, 'remembered command', 'remembered commands')}."


def already_matching(count: int) -> str:
    if not count:
        return "0 lines already match."
    return f"{plural(count, 'line already matches', 'lines already match')}; only lines that are added can block."
