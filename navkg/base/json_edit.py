"""Change a JSON document by splicing its text, so that layout and comments stay as they were."""

import json
import re
from collections.abc import Sequence
from typing import Any

from navkg.base.record import Record
from navkg.base.text import newline_of

Route = Sequence[str | int]

_STRING = r'"(?:[^"\\]|\\.)*+"'
COMMENT = r"//[^\r\n]*|/\*.*?(?:\*/|\Z)"
_GAP = re.compile(rf"(?:\s+|{COMMENT})*+", re.S)
_DECODER = json.JSONDecoder()
_SPACE = " \t\r\n"  # other white space can only be the end of a comment


class _Member(Record):
    """An object's pair or an array's item, and the offset of the comma after it."""

    key: str | int
    start: int
    value: int
    end: int
    comma: int | None


def parse(text: str, *, comments: bool = False, trailing_commas: bool = False) -> Any:
    """Raises ValueError, with the line and column."""
    if comments:
        text = _blanked(text, COMMENT)
    if trailing_commas:
        text = _blanked(text, r"(?<=[^\s\[{,])\s*+,(?=\s*[\]}])")
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def add(text: str, route: Route, key: str | None, value: Any, *, ensure_ascii: bool = True) -> str:
    """`text` with a last member added to the object at `route` or, without a `key`, to the array."""
    opener = _locate(text, route)
    members, closer = _members(text, opener)
    name = "" if key is None else f"{json.dumps(key, ensure_ascii=ensure_ascii)}: "
    newline, step = newline_of(text), _indent_step(text)
    tail = len(text[:closer].rstrip(_SPACE))  # past any comment, which stays with the member that it follows
    if members and not _has_line_break(text[opener:closer]):
        written = f" {name}{json.dumps(value, ensure_ascii=ensure_ascii)}"
    else:
        indent = _indent_at(text, members[-1].start) if members else _indent_at(text, opener) + step
        dumped = json.dumps(value, indent=step, ensure_ascii=ensure_ascii)
        written = f"\n{name}{dumped}".replace("\n", newline + indent)
    if not members:
        return text[:tail] + written + newline + _indent_at(text, opener) + text[closer:]
    last = members[-1]
    if last.comma is not None:
        return f"{text[:tail]}{written},{text[tail:]}"
    return f"{text[: last.end]},{text[last.end : tail]}{written}{text[tail:]}"


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """`text` with `value` at `keys`. The objects on the way are made where they are missing."""
    text = text if text.strip() else "{}\n"
    for depth, key in enumerate(keys):
        is_last = depth == len(keys) - 1
        members, _ = _members(text, _locate(text, keys[:depth]))
        if all(member.key != key for member in members):
            text = add(text, keys[:depth], key, value if is_last else {}, ensure_ascii=False)
        elif text[(old := _named(members, key)).value] != "{" or is_last:
            text = text[: old.value] + json.dumps(value if is_last else {}, ensure_ascii=False) + text[old.end :]
    return text


def remove(text: str, route: Route) -> str:
    """`text` without the member at `route`."""
    opener = _locate(text, route[:-1])
    members, closer = _members(text, opener)
    member = _named(members, route[-1])
    before, after = text[: member.start].rstrip(_SPACE), text[member.end :]
    if member.comma is not None:
        after = text[member.end : member.comma] + text[member.comma + 1 :]
    elif len(members) > 1 and (comma := members[-2].comma) is not None:
        before = before[:comma] + before[comma + 1 :]
    if len(members) == 1 and len(before) == opener + 1 and after.lstrip(_SPACE) == text[closer:]:
        return before + text[closer:]
    # What followed on the member's line must not move up into a `//` comment.
    shares_its_line = not after.lstrip(" \t").startswith(("\r", "\n"))
    gap = text[len(text[: member.start].rstrip(_SPACE)) : member.start]
    return before + gap + after.lstrip(" \t") if shares_its_line and _has_line_break(gap) else before + after


def _blanked(text: str, pattern: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return match[0] if match[0][0] == '"' else re.sub(r"[^\r\n]", " ", match[0])

    return re.sub(rf'"(?:[^"\\]|\\.)*+"?|{pattern}', blank, text, flags=re.S)


def _locate(text: str, route: Route) -> int:
    at = _skip(text, 0)
    for key in route:
        at = _named(_members(text, at)[0], key).value
    return at


def _named(members: list[_Member], key: str | int) -> _Member:
    return next(member for member in reversed(members) if member.key == key)  # of two alike, the last counts


def _members(text: str, opener: int) -> tuple[list[_Member], int]:
    """A container's members, and the offset of its closing bracket."""
    members: list[_Member] = []
    at = _skip(text, opener + 1)
    while text[at] not in "]}":
        start, key = at, len(members)
        if text[opener] == "{":
            key, at = _DECODER.raw_decode(text, at)
            at = _skip(text, _skip(text, at) + 1)
        end = _end_of_value(text, at)
        following = _skip(text, end)
        comma = following if text[following] == "," else None
        members.append(_Member(key=key, start=start, value=at, end=end, comma=comma))
        at = following if comma is None else _skip(text, comma + 1)
    return members, at


def _end_of_value(text: str, at: int) -> int:
    if text[at] not in "[{":
        return _DECODER.raw_decode(text, at)[1]
    depth = 0
    for token in re.compile(rf"{_STRING}|{COMMENT}|[\[\]{{}}]", re.S).finditer(text, at):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if not depth:
            break
    return token.end()


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _has_line_break(text: str) -> bool:
    return "\n" in text or "\r" in text


def _indent_at(text: str, at: int) -> str:
    line = text[max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_step(text: str) -> str:
    first = re.search(r'^([ \t]+)"', text, re.M)
    return first[1] if first else "  "
