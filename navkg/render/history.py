"""A note's history, and a branch's changes: as text, as markdown and as GitHub annotations."""

from collections.abc import Callable, Iterator, Sequence

from navkg.anchors.check import FRESH, MOVED
from navkg.anchors.undone import Undone, wording
from navkg.anchors.verify import CheckedAnchor, Verified
from navkg.base.escaping import for_markdown, strip_invisible
from navkg.base.secrets import withheld
from navkg.base.text import shortened
from navkg.context.formats import label, title
from navkg.history.diff import BranchDiff
from navkg.history.events import Event
from navkg.model import Note, watched_source
from navkg.render.anchors import anchor_state, doubted_first, why_doubted
from navkg.render.notes import flags, some
from navkg.rules.check import Breach

_MAX_FILES = 3
_MAX_ROWS = 100  # in each section of markdown, which has to fit in a comment
_SUMMARY_CHARACTERS = 300
_NOTHING = "No knowledge is changed, and none bears on the changed files."


def events(found: Sequence[Event]) -> str:
    width = max((len(event.author or "") for event in found), default=0)
    lines = []
    for event in found:
        who = f"{(event.date or '')[:10]}  {event.commit[:8]}  {event.author:<{width}}" if event.commit else ""
        lines.append(f"{who or '(not committed)':<{22 + width}}  {event.action:<9}  {_detail(event)}".rstrip())
    return "\n".join(lines)


def _detail(event: Event) -> str:
    if event.action == "resolved":
        return "; ".join(filter(None, (event.superseded_by and f"superseded by {event.superseded_by}", event.reason)))
    if event.action == "changed":
        return ", ".join(event.fields) + (f": {shortened(event.summary, 80)}" if "summary" in event.fields else "")
    if event.action == "moved":
        return f"to {event.path}"
    return shortened(event.summary, 100) if event.action in ("captured", "present") else ""


def as_text(changes: BranchDiff) -> str:
    def row(note: Note, details: Sequence[str]) -> str:
        return "\n    ".join([f"- {label(note)} {note.id}: {_summary(note)}", *details])

    return _document(changes, "{} ({})", row) or _NOTHING


def as_markdown(changes: BranchDiff) -> str:
    def row(note: Note, details: Sequence[str]) -> str:
        line = f"- **{for_markdown(label(note))}** {for_markdown(_summary(note))} ({for_markdown(note.id)})"
        return "\n  - ".join([line, *map(for_markdown, details)])

    return "## Project memory\n\n" + (_document(changes, "### {} ({})\n", row, _MAX_ROWS) or _NOTHING)


def as_annotations(changes: BranchDiff) -> str:
    """Workflow commands. A step shows only its first ten of a level, so the most pressing come first."""
    lines = []

    def add(level: str, heading: str, note: Note, path: str | None, line: int | None = None, detail: str = "") -> None:
        place = {"file": path and changes.prefix + path, "line": path and str(line or 1), "title": heading}
        properties = ",".join(f"{name}={_property(value)}" for name, value in place.items() if value)
        lines.append(f"::{level} {properties}::{_data(f'{label(note)} {note.id}: {_summary(note)}{detail}')}")

    for fix in changes.undone:
        add("error", "Fix undone", _lesson(fix), fix.path, fix.line, "".join(f"\n{line}" for line in _undoing(fix)))
    for breach in changes.breaches:
        add("error", "Forbidden text", _rule(breach), breach.path, breach.line, f"\n{_added_line(breach)}")
    for memory in _others(changes):
        if reason := _withdrawn(memory):
            add("warning", "Memory doubted", memory, watched_source(memory), detail=f"\n{reason}")
        for anchor in _worth_a_look(memory):
            path, level = (anchor.moved_to or anchor).path, "warning" if anchor.reason else "notice"
            heading = "Memory doubted" if anchor.freshness == FRESH else f"Memory's code {anchor.freshness}"
            add(level, heading, memory, path, anchor.line, "".join(f"\n{line}" for line in _told(anchor)))
    for pitfall in _pitfalls(changes):
        paths = (anchor.path for anchor in pitfall.anchors if anchor.path in changes.files)
        add("notice", "Pitfall", pitfall, next(paths, None))
    for rule in changes.constraints:
        add("notice", "Constraint", rule, next(iter(rule.files), None), detail=f"\n{_applies_to(rule.files)}")
    for heading, rows in _knowledge_sections(changes):
        for note, _ in rows:
            add("notice", heading, note, None if note in changes.removed else note.path)
    return "\n".join(lines)


def _document(changes: BranchDiff, heading: str, row: Callable[[Note, list[str]], str], most: int | None = None) -> str:
    parts = []
    for name, rows in _sections(changes):
        if rows:
            more = [f"- and {len(rows) - most:,} more"] if most and len(rows) > most else []
            lines = (row(note, list(filter(None, details))) for note, details in rows[:most])
            parts.append("\n".join([heading.format(name, len(rows)), *lines, *more]))
    return "\n\n".join(parts)


def _sections(changes: BranchDiff) -> Iterator[tuple[str, list[tuple[Note, list[str]]]]]:
    yield "Fixes that this undoes", [(_lesson(fix), _undoing(fix)) for fix in changes.undone]
    yield "Added lines that break a constraint", [(_rule(one), [_added_line(one)]) for one in changes.breaches]
    yield (
        "Memories whose code this changes",
        [
            (note, [_withdrawn(note), *(line for anchor in _worth_a_look(note) for line in _told(anchor))])
            for note in _others(changes)
        ],
    )
    yield "Pitfalls on the changed code", [(note, []) for note in _pitfalls(changes)]
    yield "Constraints on the changed files", [(note, [_applies_to(note.files)]) for note in changes.constraints]
    yield from _knowledge_sections(changes)


def _knowledge_sections(changes: BranchDiff) -> Iterator[tuple[str, list[tuple[Note, list[str]]]]]:
    yield "Knowledge added", [(note, [flags(note).strip()]) for note in changes.added]
    yield "Knowledge changed", [(note, [", ".join(note.changed_fields)]) for note in changes.changed]
    yield "Knowledge resolved", [(note, [_detail(_resolution(note))]) for note in changes.resolved]
    yield "Knowledge removed", [(note, []) for note in changes.removed]


def _lesson(fix: Undone) -> Note:
    return Note(id=fix.id, type=fix.type, summary=fix.summary)


def _undoing(fix: Undone) -> list[str]:
    return [*wording(fix), f"If that is meant, run `navkg confirm {fix.id}` or `navkg resolve {fix.id}`."]


def _others(changes: BranchDiff) -> list[Verified]:
    """The affected memories that are worth a look, but for the undone fixes."""
    undone = {fix.id for fix in changes.undone}
    notes = doubted_first(changes.affected)
    return [note for note in notes if note.id not in undone and (note.doubted or _worth_a_look(note))]


def _pitfalls(changes: BranchDiff) -> list[Note]:
    """Those that no other section has."""
    told = {one.id for one in (*_others(changes), *changes.added, *changes.changed)} | {
        fix.id for fix in changes.undone
    }
    return [note for note in changes.pitfalls if note.id not in told]


def _withdrawn(memory: Verified) -> str:
    """A reason that no anchor gives is about an imported memory's source."""
    return "" if any(anchor.reason == memory.reason for anchor in memory.anchors) else withheld(memory.reason or "")


def _rule(breach: Breach) -> Note:
    return Note(id=breach.id, type="constraint", summary=breach.summary)


def _added_line(breach: Breach) -> str:
    return f'{breach.path}:{breach.line} has "{breach.forbidden}": {breach.text}'


def _worth_a_look(memory: Verified) -> list[CheckedAnchor]:
    """Code that changed around a memory's evidence is not."""
    return [anchor for anchor in memory.anchors if anchor.reason or anchor.freshness == MOVED]


def _told(anchor: CheckedAnchor) -> list[str]:
    return [anchor_state(anchor), *withheld(why_doubted(anchor))]


def _resolution(note: Note) -> Event:
    return Event(action="resolved", reason=note.resolved_reason, superseded_by=note.superseded_by)


def _summary(note: Note) -> str:
    return shortened(withheld(title(note)), _SUMMARY_CHARACTERS)


def _applies_to(files: Sequence[str]) -> str:
    return f"applies to {some(files, _MAX_FILES)}"


def _data(text: str) -> str:
    return strip_invisible(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
