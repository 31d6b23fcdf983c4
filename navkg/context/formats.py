"""A note in words: the parts that every output shares, and its line and details in an agent's context."""

from navkg.base.record import Record
from navkg.base.text import shortened
from navkg.model import EXCHANGE, Note
from navkg.notes.live import live

FORMATS = ("markdown", "compact")
PHASES = ("planning", "implementation")
_SUMMARY_CHARACTERS = 400
# What a memory is assumed to be, and so isn't worth a token.
_USUAL_STATUSES = ("accepted", "active")
_FOOTER = ("**Captured**", "**Confidence**", "**Concepts**")
_DETAILED_FIELDS = {
    "rationale": "Rationale",
    "rejected": "Rejected alternatives",
    "mode": "Mode",
    "action": "Did",
    "feedback": "Feedback",
    "blockers": "Blockers",
    "criteria": "Acceptance criteria",
    "files": "Files",
}


def line(note: Note, format: str = "markdown") -> str:
    """`compact` leaves out the path, the confidence and the markup. A constraint is never cut short."""
    if note.kind == EXCHANGE:  # whose details are all of it
        said = f"- The user's words in an earlier conversation, on {note.created}, not reviewed by anyone ({note.id}):"
        return f"{said} {note.summary}" if format == "compact" else said
    summary = title(note) if note.type == "constraint" else shortened(title(note), _SUMMARY_CHARACTERS)
    if note.kind == "concept":
        summary = described(note) + (f" [{plain(links)}]" if (links := note.fields.get("links")) else "")
    text = summary + contradiction(note) + "".join(f" [{mark}]" for mark in _marks(note))
    state = note.fields.get("result") if note.type == "outcome" else note.status
    facts = [entity_of(note), None if state in _USUAL_STATUSES else state, note.id]
    if format == "compact":
        return f"- {label(note)} ({', '.join(str(fact) for fact in facts if fact)}): {text}"
    if note.confidence is not None:
        facts.insert(0, percent(note))
    place = f" — `{note.path}`" if note.path else ""
    is_in_path = "/" in note.id and note.id in place  # a document that is read in place goes by its path
    stated = ", ".join(str(fact) for fact in facts[: -1 if is_in_path else None] if fact)
    return f"- **{label(note)}**{stated and f' ({stated})'}: {text}{place}"


def details(note: Note, body: str) -> str:
    """What a note says beyond its one line."""
    if note.kind == EXCHANGE:
        return str(note.fields["text"])
    fields = note.fields if note.kind in ("memory", "turn") else {}
    values = ((heading, plain(fields.get(key) or "")) for key, heading in _DETAILED_FIELDS.items())
    said = note.summary[:_SUMMARY_CHARACTERS]
    stated = [
        f"{heading}: {value}" for heading, value in values if value and not said.endswith(" ".join(value.split()))
    ]
    return "\n".join([*stated, *_new_lines(note, body)])


def _new_lines(note: Note, body: str) -> list[str]:
    """A body without its repeats of the summary, which Navigator's files have three of, or the headings over them."""
    lines = [line for line in live(body).splitlines() if line.strip()]
    if lines and lines[0].startswith("# "):
        heading = lines[0][2:].strip()
        start = heading.rstrip(".…").partition(": ")[2] if heading.lower().startswith(f"{note.type}: ") else heading
        lines = lines[note.summary.startswith(start) or note.summary in heading :]
    if note.kind != "memory":
        return lines[note.kind == "concept" and lines[:1] == [note.summary] :]
    kept: list[str] = []
    for line in lines:
        if line.strip() == note.summary:
            kept = kept[:-1] if kept and kept[-1].startswith("## ") else kept
        elif not line.startswith(_FOOTER):
            kept.append(line)
    return kept[:-1] if kept[-1:] == ["---"] else kept


def plain(value: object, between_keys: str = "; ") -> str:
    """A header's value on one line."""
    if isinstance(value, dict):
        return between_keys.join(f"{key}: {plain(item, between_keys)}" for key, item in value.items())
    return "; ".join(plain(item, between_keys) for item in value) if isinstance(value, list | tuple) else str(value)


def _marks(note: Note) -> list[str]:
    marks = {
        f"from {note.project}": note.project,
        f"{note.personal}": note.personal,
        "file missing": note.broken_link,
    }
    return [mark for mark, applies in marks.items() if applies] + doubt_marks(note)


def doubt_marks(note: Note) -> list[str]:
    """Code that changed around a memory's evidence gets no mark."""
    if not note.doubted:
        return []
    return [f"code {note.freshness}"] * (note.freshness in ("changed", "gone")) + [f"doubted: {note.reason}"]


def percent(note: Note) -> str:
    return f"{round((note.confidence or 0) * 100)}%"


def label(note: Note) -> str:
    return (note.type or note.kind).upper()


def title(note: Note) -> str:
    """The summary, without the id that a task's heading usually starts with."""
    if note.kind == "concept" and note.summary == note.id.removeprefix(f"{note.project}:"):
        return name(note)
    return note.summary.removeprefix(f"{note.id}:").strip() or note.summary


def name(note: Note) -> str:
    """What a person knows a note by: its id or, for an entity, its name as it was typed. Commands take either."""
    if note.kind != "concept" or not note.entity_label:
        return note.id
    return f"{note.project}:{note.entity_label}" if note.project else note.entity_label


def described(concept: Note) -> str:
    """Its name, and its description if it has one."""
    return ": ".join(dict.fromkeys((name(concept), shortened(title(concept), _SUMMARY_CHARACTERS))))


def entity_of(note: Note) -> str | None:
    return note.entity and (note.entity_label or note.entity)


def contradiction(note: Note) -> str:
    return f" ↔ {note.fields['contradiction']}" if "contradiction" in note.fields else ""


class Passage(Record):
    """What follows a note's line. `partial` says that the note has still more; `fuller` is for where there is room."""

    text: str = ""
    partial: bool = False
    fuller: "Passage | None" = None
