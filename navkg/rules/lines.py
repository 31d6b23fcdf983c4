"""Forbidden text in the lines of one file. Nothing here backtracks: a line is read once for each pattern."""

from binascii import crc32
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from navkg.base import checks
from navkg.base.errors import InvalidInputError
from navkg.base.hints import NamedTuple
from navkg.base.stray_bytes import LEGACY_ENCODINGS
from navkg.base.text import UNREADABLE, composed, decode, storable, with_lf
from navkg.rules.in_force import Rule

_COMMENT_OPENERS = ("#", "//", "/*", "<!--", "--", "(*", "{-", " ;", "\t;", " %", "\t%")
_COMMENT_LINES = ("*", ";", "%")


class Match(NamedTuple):
    """A line that holds `pattern`. Its `key`, and its neighbours' in `above` and `below`, ignore spacing."""

    path: str
    number: int
    text: str
    pattern: str
    key: str
    above: str
    below: str
    digest: str
    former_digest: str  # what earlier releases stored, which differs in a file with stray bytes


def checked_patterns(memory_type: str, patterns: Sequence[str]) -> tuple[str, ...]:
    """As typed: a space at either end is part of the text."""
    if patterns and memory_type != "constraint":
        raise InvalidInputError(f"only a constraint can forbid a text, and this is a {memory_type}")
    for pattern in patterns:
        checks.checked_line("a forbidden text", pattern)
        if "\n" in with_lf(pattern):
            raise InvalidInputError("a forbidden text is looked for within one line, so it can't hold a line break")
        if not _pieces(pattern):
            raise InvalidInputError(rf"the forbidden text {pattern!r} would match every line; \* is a real asterisk")
    return tuple(dict.fromkeys(map(storable, patterns)))


def has_idle_star(pattern: str) -> bool:
    """`import *` forbids every import, which is seldom what was meant."""
    return pattern.replace(r"\*", "x").endswith(" *")


def other_readings(data: bytes, patterns: Sequence[str]) -> list[str]:
    """A file that isn't UTF-8, read in each encoding in which it holds one of these texts."""
    wanted = [pattern for pattern in patterns if not pattern.isascii()]
    readings = (with_lf(data.decode(encoding, "replace")) for encoding in (LEGACY_ENCODINGS if wanted else ()))
    return [text for text in readings if any(_holds(text, pattern) for pattern in wanted)]


def text_of(data: bytes | None) -> str:
    """Empty for a file that is missing or binary. Source code may have a NUL in a string."""
    text = decode(data).text if data else ""
    return "" if text.count("\0") * 100 > len(text) or ("\0" in text and UNREADABLE in text) else with_lf(text)


def matches(rule: Rule, path: str, text: str, former: str = "", others: Sequence[str] = ()) -> list[Match]:
    """The lines that hold a forbidden text, unless a comment excuses them. `former` is read as Windows-1252."""
    present = [pattern for pattern in rule.patterns if any(_holds(each, pattern) for each in (text, former, *others))]
    if not present:
        return []
    own_id = rule.note.id.removeprefix(f"{rule.note.project}:")
    lines = ["", *text.split("\n"), ""]
    as_they_were, found = ["", *(former or text).split("\n"), ""], []
    other_lines = [["", *other.split("\n"), ""] for other in others]
    for number, line in enumerate(lines):
        readings = {line, as_they_were[number], *(each for other in other_lines for each in other[number : number + 1])}
        pattern = next((pattern for pattern in present for each in readings if _holds(each, pattern)), None)
        if pattern and not (own_id in line and _names(_comment(line), own_id)):
            keys = map(key_of, (line, lines[number - 1], lines[number + 1]))
            digests = (_digest(path, each) for each in (line, as_they_were[number]))
            found.append(Match(path, number, line.strip(), pattern, *keys, *digests))
    return found


def key_of(line: str) -> str:
    return "".join(line.split())


def _digest(path: str, line: str) -> str:
    return f"{crc32(f'{path} {key_of(line)}'.encode(errors='replace')):08x}"


@cache
def _pieces(pattern: str) -> tuple[str, ...]:
    """The literal texts between the stars; none if they are all blank."""
    pieces = tuple(piece.replace("\0", "*") for piece in composed(pattern).replace(r"\*", "\0").split("*") if piece)
    return pieces if "".join(pieces).strip() else ()


def _holds(text: str, pattern: str) -> bool:
    position, text = 0, text if pattern.isascii() else composed(text)
    for piece in _pieces(pattern):
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return position > 0


def _comment(line: str) -> str:
    """From the first comment opener, of any common language, that is outside a string."""
    if line.lstrip().startswith(_COMMENT_LINES):
        return line
    last = {quote: line.rfind(quote) for quote in "\"'`"}
    quote, escaped = "", False
    for at, character in enumerate(line):
        if quote:
            quote = "" if character == quote and not escaped else quote
            escaped = character == "\\" and not escaped
        elif line.startswith(_COMMENT_OPENERS, at):
            return line[at:]
        elif last.get(character, 0) > at and line[at - 1 : at + 1] not in ("&'", "<'"):  # Rust's lifetimes
            quote = character
    return ""


def _names(comment: str, note_id: str) -> bool:
    """As a whole word: `rule-1` isn't named by `rule-12`."""
    return any(
        not (before[-1:].isalnum() or after.removeprefix("-")[:1].isalnum())
        for before, after in pairwise(comment.split(note_id))
    )
