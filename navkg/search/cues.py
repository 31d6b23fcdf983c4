"""The parts of a query that are worth reading. Of any issue or log, they come to a few thousand characters.

Every prompt passes through here, so it compiles no pattern and looks at a repeated line once.
"""

from collections.abc import Iterable, Sequence

from navkg.base.record import Record
from navkg.base.text import without_debris

_SEARCHED_CHARACTERS = 400_000  # half from each end
_OPENING_CHARACTERS = 2_000
_LINE_CHARACTERS = 300
_ERROR_LINES = 8
_TROUBLED_LINES = 6
_NAMES = 40
_LABELS = ("Error:", "error:", "error[", "error TS", "ERROR", "Exception", "FATAL", "fatal:", "panic", "ERR!", "FAIL")
_TROUBLE = ("rror", "ailed", "annot ", "ot found", "denied", "refused", "timed out", "nable to", "WARN")
_OUTPUT_OPENINGS = ("```", "~~~", "$ ", "> ", "Traceback ", "===", "---", "{", "at ", "INFO", "DEBUG", "WARN")
_DIGITS = b"0123456789"


class SearchCues(Record):
    """A `title` says what the whole text is about. Each of the `remarks` is a question of its own."""

    title: str = ""
    remarks: Sequence[str] = ()
    rest: str = ""


def cues_of(text: str) -> SearchCues:
    """The title; the error lines, and what was typed around a paste; then the opening, and the names in the rest."""
    lines = _distinct_lines(text)
    if len(lines) < 2 and len(text) <= _OPENING_CHARACTERS:
        return SearchCues(title="".join(lines))
    typed = [line for line in dict.fromkeys(lines[:1] + lines[-1:]) if _may_be_typed(line)]
    lines = [piece for line in lines if line not in typed[:1] for piece in _pieces(line)]
    title = typed[0] if typed else lines[0] if lines and not _is_output(lines[0]) else ""
    errors = _with_any(lines, _LABELS)
    remarks = [_message(line) for line in _from_both_ends(errors, _ERROR_LINES)]
    if errors or len(text) > _OPENING_CHARACTERS:
        remarks += [line for line in typed if len(line) <= _LINE_CHARACTERS and line not in errors]
    opening = _opening(lines)
    later = lines[len(opening) :]
    troubled = [line[:_LINE_CHARACTERS] for line in _from_both_ends(_with_any(lines, _TROUBLE), _TROUBLED_LINES)]
    rest = [*opening, *(line for line in troubled if line not in opening), *_from_both_ends(_names(later), _NAMES)]
    return SearchCues(title=title, remarks=remarks if remarks or title else troubled, rest="\n".join(rest))


def is_identifier(word: str) -> bool:
    """`load_config`, `readTimeout`, `TS2304` or `ECONNRESET`, as against a word of prose, a number or a hash."""
    if len(word) < 5 or not word[0].isalpha() or not word.isascii():
        return False
    if word.isupper():
        return not word.isalpha() or word.startswith(("E", "SIG"))
    return "_" in word or (word[1:] != word[1:].lower() and sum(map(str.isdigit, word)) <= 3)


def _distinct_lines(text: str) -> list[str]:
    """The first of the lines that differ only in their numbers."""
    if len(text) > _SEARCHED_CHARACTERS:
        text = f"{text[: _SEARCHED_CHARACTERS // 2]}\n{text[-_SEARCHED_CHARACTERS // 2 :]}"
    lines = without_debris(text).splitlines()
    if len(text) > _OPENING_CHARACTERS:
        shapes = "\n".join(lines).encode(errors="replace").translate(None, _DIGITS).split(b"\n")
        firsts = dict(zip(reversed(shapes), range(len(lines) - 1, -1, -1), strict=False))
        lines = [lines[at] for at in sorted(firsts.values())]
    return list(filter(None, map(str.strip, lines)))


def _may_be_typed(line: str) -> bool:
    return len(line) <= _OPENING_CHARACTERS and not _is_output(line)


def _pieces(line: str) -> list[str]:
    """A very long line is a paste that has lost its line ends."""
    if len(line) <= _OPENING_CHARACTERS:
        return [line]
    return [line[start : start + _LINE_CHARACTERS] for start in range(0, len(line), _LINE_CHARACTERS)]


def _is_output(line: str) -> bool:
    """Whether a program wrote it: it opens with a time, a prompt sign or a level."""
    return line.startswith(_OUTPUT_OPENINGS) or line.lstrip("[")[:2].isdigit()


def _with_any(lines: Sequence[str], marks: Iterable[str]) -> list[str]:
    text = "\n".join(lines)
    found = {line for mark in marks if mark in text for line in lines if mark in line}
    return [line for line in lines if line in found]


def _message(line: str) -> str:
    """An error without what a logger put before it."""
    label = min(at for mark in _LABELS if (at := line.find(mark)) >= 0)
    start = max(line.rfind(" ", 0, label) + 1, label - _LINE_CHARACTERS // 4)
    return line[start : start + _LINE_CHARACTERS] if len(line) - label > 20 else line[-_LINE_CHARACTERS:]


def _opening(lines: Iterable[str]) -> list[str]:
    kept, room = [], _OPENING_CHARACTERS
    for line in lines:
        if room <= 0:
            break
        kept.append(line[:room])
        room -= len(line)
    return kept


def _names(lines: Sequence[str]) -> list[str]:
    """The identifiers, and the file names that paths end in."""
    signs = b"!\"#$%&'()*+,:;<=>?@[]^`{|}~\\"
    spaced = " ".join(lines).encode("ascii", "replace").translate(bytes.maketrans(signs, b" " * len(signs)))
    names = []
    for chunk in dict.fromkeys(spaced.decode().split()):
        if chunk.isalpha() and chunk[1:].islower():
            continue
        folder, _, name = chunk.rstrip(".").rpartition("/")
        if folder and "." in name:
            names.append(name)
        elif not name.islower() or "_" in name:
            names += filter(is_identifier, name.split("."))
    return [name[:_LINE_CHARACTERS] for name in dict.fromkeys(names)]


def _from_both_ends(items: Sequence[str], most: int) -> list[str]:
    """The first error is often the cause, and the last the verdict."""
    return list(items) if len(items) <= most else [*items[: most // 2], *items[-most // 2 :]]
