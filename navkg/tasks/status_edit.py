"""Change a task's status where its file keeps it, in that file's own style, and touch nothing else."""

import re
from collections.abc import Iterator

from navkg.base.dates import date_or_none
from navkg.base.errors import InvalidInputError
from navkg.base.text import newline_of, with_plain_spaces
from navkg.notes import layout
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import set_values
from navkg.notes.markdown import fenced_lines
from navkg.notes.parse import parse_note
from navkg.notes.status import STATUS_LINE, STATUSES, stage_of

# The words and emoji of a status line. Navigator reads them too, so it says Completed and never Done.
_PROSE = {
    "open": ("Backlog", "📋"),
    "in_progress": ("In Progress", "🚧"),
    "blocked": ("Blocked", "🚫"),
    "done": ("Completed", "✅"),
    "cancelled": ("Cancelled", "❌"),
}
_EMOJI = "[\u2190-\u2bff\U0001f000-\U0001faff]"
_NEXT_LABEL = re.compile(r"(?<!\s)(?:\s++[|·•]\s|\s++\*\*\w[\w ]{0,30}(?:\*\*:|:\*\*)|\s*+<(?:br|!--))")
_REMARK = re.compile(r"(?<!\s)\s++(?:\(|[-–—]\s)|[,;.]\s")
_SECTION = re.compile(
    r"^#{2,3}[ \t]+status[ \t]*+:?[ \t]*\n\s*+(?:[>*-][ \t]+(?:\[.\][ \t]+)?)?(?![#\0])(\S.*)", re.M | re.I
)
_BOX = re.compile(r"[*-][ \t]+\[([ xX])\](.*)\n?")
_COMPLETED_LINE = re.compile(r"^(?:[>*-][ \t]+)?\*\*completed(?:[ _]at)?(?:\*\*:|:\*\*)([ \t]*)(.*)\n?", re.M | re.I)
_SECTION_START = re.compile(r"^(?:#{2,6}[ \t]+(?!status[ \t]*:[ \t]*\S)|\0)", re.M | re.I)
_HEADING = re.compile(r"^#[ \t]+\S.*\n", re.M)
_LABEL = re.compile(r"^((?:[>*-][ \t]+)?)\*\*\w[\w ]{0,30}(\*\*:|:\*\*)", re.M)


def stated_status(text: str) -> str | None:
    """The status that the text itself states, whatever folder its file is in."""
    stage = parse_note(f"{layout.TASKS}/task.md", text.encode())[0].stage or "unknown"
    return None if stage == "unknown" else STATUSES[stage]


def with_status(text: str, status: str, path: str, word: str | None = None) -> str:
    """`word` is how the project's headers spell `status`. Each way of editing is checked by reading the result."""
    if stated_status(text) == status:
        return text
    for edited in _attempts(text, status, word or status, path):
        if stated_status(edited) == status:
            return edited
    raise InvalidInputError(f"{path}: its status can't be edited safely; change it by hand")


def with_completion(text: str, day: str | None, path: str) -> str:
    """Record the day on which the task was done or, with None, that it no longer is."""
    header = read_header(text)
    if header.present:
        text = set_values(text, {"completed_at": day}, path)
    lines = _prose_in_place(text)
    start, end = read_header(text).body_start, _preamble_end(text)
    if found := _COMPLETED_LINE.search(lines, start, end):
        value = found[2].rstrip()
        if day is None:
            return text[: found.start()] + text[found.end() :] if date_or_none(value) and len(value) <= 25 else text
        if date_or_none(value) or len(value) < 12:  # an old date or a placeholder, but not a sentence
            return text[: found.start(2)] + ("" if found[1] else " ") + day + text[found.start(2) + len(value) :]
    if day is None or header.present:
        return text
    return _with_label(text, "Completed", day)


def _attempts(text: str, status: str, word: str, path: str) -> Iterator[str]:
    header = read_header(text)
    nested = header.values.get("metadata")
    if "status" in header.fields or (header.is_toml and "status" in header.values):
        old = str(header.values.get("status") or "")
        yield set_values(text, {"status": _restyled(old, status, word)}, path)
        return
    if isinstance(nested, dict) and "status" in nested and not header.is_toml:
        field = header.fields["metadata"]
        for found in re.finditer(r"""\bstatus:[ \t]*+["']?([^\r\n#,}"']*[^\s#,}"'])""", text[field.start : field.end]):
            start, end = (field.start + at for at in found.span(1))
            yield text[:start] + _restyled(found[1], status, word) + text[end:]
    else:
        yield from _in_body(text, header.body_start, status)
    if header.present:
        yield set_values(text, {"status": word}, path)
    else:
        yield _with_label(text, "Status", _PROSE[status][0])
        yield set_values(text, {"status": word}, path)


def _in_body(text: str, body_start: int, status: str) -> Iterator[str]:
    lines, preamble_end = _prose_in_place(text), _preamble_end(text)
    if section := _SECTION.search(lines, body_start):
        yield from _ticked(text, lines, lines.rfind("\n", 0, section.start(1)) + 1, status)
    for pattern in (STATUS_LINE, _SECTION):
        for found in pattern.finditer(lines, body_start):
            value = _NEXT_LABEL.split(found[1], maxsplit=1)[0].rstrip()
            # Further down, `Status: PASS` is about a test or a step, and not the task's to overwrite.
            if found.start() > preamble_end and found[0][0] != "#" and stage_of(value) == "unknown":
                continue
            remark = _REMARK.search(value)  # it stays, unless it would contradict the new status
            kept = remark and stage_of(value[remark.start() :]) == "unknown"
            for old in [value[: remark.start()], value] if remark and kept else [value]:
                yield text[: found.start(1)] + _restyled(old, status, None) + text[found.start(1) + len(old) :]


def _ticked(text: str, lines: str, start: int, status: str) -> Iterator[str]:
    """Where the status is a list of boxes, with the tick moved to the box that says it."""
    boxes: list[re.Match[str]] = []
    while box := _BOX.match(lines, boxes[-1].end() if boxes else start):
        boxes.append(box)
    wanted = next(
        (box for box in boxes if (stage := stage_of(box[2])) != "unknown" and STATUSES[stage] == status), None
    )
    if wanted:
        for box in boxes:
            text = text[: box.start(1)] + ("x" if box is wanted else " ") + text[box.end(1) :]
        yield text


def _restyled(old: str, status: str, word: str | None) -> str:
    """`status` with the case, emphasis and emoji of the old value. Prose has no `word`."""
    prose, emoji = _PROSE[status]
    letters = re.sub(r"[\W\d_]", "", old)
    plain = word or prose.lower().replace(" ", "_" if "_" in old else " ")
    new = plain.upper() if letters.isupper() else plain if letters.islower() or (word and not letters) else prose
    mark = re.search(_EMOJI, old)
    emphasis = next((sign for sign in ("**", "`") if old.count(sign) >= 2), "")
    new = f"{emphasis}{new}{emphasis}"
    if mark:
        new = f"{new} {emoji}" if re.search(r"\w", old[: mark.start()]) else f"{emoji} {new}"
    closing = old[len(old.rstrip("*")) :]
    return new + (closing if closing and old.count(closing) % 2 else "")  # as in `**Status: Planned**`


def _with_label(text: str, label: str, value: str) -> str:
    """A new `**Label**: value` line under the title, dressed like the labelled lines that are there."""
    lines, newline, end = _prose_in_place(text), newline_of(text), _preamble_end(text)
    title = _HEADING.search(lines, 0, end)
    start = title.end() if title else 0
    status = STATUS_LINE.search(lines, start, end) if label != "Status" else None
    model = _LABEL.search(lines, status.start() if status else start, end)
    new = f"{model[1]}**{label}{model[2]} {value}" if model else f"**{label}**: {value}"
    if status:
        at = status.end() - text[: status.end()].endswith("\r")
        hard_break = "  " if text[:at].endswith("  ") else ""
        return text[:at] + newline + new + hard_break + text[at:]
    if model:
        return text[: model.start()] + new + newline + text[model.start() :]
    gap = newline if lines[start:].partition("\n")[0].strip() else ""
    return text[:start] + (newline if title else "") + new + newline + gap + text[start:]


def _preamble_end(text: str) -> int:
    """Where the first section or fenced block starts."""
    found = _SECTION_START.search(_prose_in_place(text), read_header(text).body_start)
    return found.start() if found else len(text)


def _prose_in_place(text: str) -> str:
    """`text` with every line ending in LF, NULs for the characters of fenced code, and all else where it was."""
    plain, start = with_plain_spaces(text).replace("\r\n", " \n").replace("\r", "\n"), read_header(text).body_start
    lines = plain[start:].split("\n")
    for at in fenced_lines(lines):
        lines[at] = "\0" * len(lines[at])
    return plain[:start] + "\n".join(lines)
