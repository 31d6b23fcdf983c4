"""Any text file as lines and tokens, so that a line is found again however it was wrapped, spaced or quoted."""

import re
from collections.abc import Container, Iterator, Set
from functools import cached_property

from navkg.anchors.tree import PARSED_BYTES
from navkg.base.hints import NamedTuple
from navkg.base.paths import PROSE_SUFFIXES, suffix
from navkg.base.stray_bytes import as_formerly_read
from navkg.base.text import UNREADABLE, decode, one_line, with_lf

PART = "…"  # marks a piece of a line, or of running text
UNDER = " » "  # between a line and the heading that tells it from its twins

_SLASHED = "c c++ cc cjs cpp cs css cts cxx dart go gradle h h++ hh hpp hxx inl ipp java js json jsonc jsx kt kts m mjs mts php proto rs scala scss svelte swift tpp ts tsx vue zig"  # noqa: E501
_MARKERS = dict.fromkeys(_SLASHED.split(), "//") | dict.fromkeys(("sql", "lua", "hs"), "--")
_MARKERS |= dict.fromkeys(PROSE_SUFFIXES, "")
_STRING = r""""(?:[^"\\]|\\.){0,400}+"|(?<![&<])'(?:[^'\\]|\\.){0,400}+'|`[^`]{0,400}+`"""
_WORD = r"\w++(?:\.\d++)*+"
_TOKEN = re.compile(rf"({_STRING})|{_WORD}|\S")
_IN_STRING = re.compile(rf"""{_WORD}|\\\w|[^\s\\"'`]""")
_IN_PROSE = re.compile(rf"""{_WORD}|[^\s\\"'`#/*…]""")
_SECTION = re.compile(r"\[[^,]+\]")
_LAYOUT = frozenset("(),;\\")  # what formatters add and drop
_LINES_PER_STRETCH = 20  # about what one costs
_BEFORE_A_VALUE = frozenset(("{", "[", ":", "=", ">", "return"))


class Line(NamedTuple):
    """`code` has no comment, and `parent` is the number of the line that this one is indented or listed under."""

    number: int
    code: str
    comment: str
    parent: int | None


class _Tokens(NamedTuple):
    """`gaps` has the layout before each token, and after the last."""

    texts: list[str]
    gaps: list[str]
    lines: list[int]


class Text:
    """A file that is binary or too large has no lines."""

    def __init__(self, path: str, data: bytes) -> None:
        text = with_lf(decode(data).text) if len(data) <= PARSED_BYTES else "\0"
        self.raw = [] if "\0" in text else text.removesuffix("\n").split("\n")
        self._marker = _MARKERS.get(suffix(path), "#")
        former = as_formerly_read(data) if self.raw and UNREADABLE in text else None
        self._former = Text(path, former) if former else None  # evidence that is stored may quote this

    @cached_property
    def lines(self) -> list[Line]:
        lines: list[Line] = []
        above: list[tuple[int, int]] = []  # the indent and number of each line that the next may be under
        closing, last_code = "", ":"
        for number, raw in enumerate(self.raw, 1):
            rest = text = raw.strip()
            if not text:
                lines.append(Line(number, "", "", None if closing or not above else above[-1][1]))
                continue
            if not closing and (opened := self._opened(text, last_code)):
                rest, closing = text[len(opened) :], opened
            if closing:
                closing = "" if closing in rest else closing
                lines.append(Line(number, "", text, None))
                continue
            code, comment = self._split(text)
            indent = -1 if raw[0] == "[" and _SECTION.fullmatch(raw) else len(raw) - len(raw.lstrip(" \t-"))
            opens = bool(code) and code[0] not in ")]"  # else it is the end of a wrapped line
            while opens and above and above[-1][0] >= indent:
                above.pop()
            lines.append(Line(number, one_line(code), comment, above[-1][1] if above else None))
            above += [(indent, number)] * opens
            last_code = code or last_code
        return lines

    def above(self, line: Line) -> list[Line]:
        """The lines that it is under, the nearest first."""
        found = []
        while line.parent:
            line = self.lines[line.parent - 1]
            found.append(line)
        return found

    def find(self, evidence: str) -> list[int]:
        """The number of each line at which it starts."""
        if self._former and (found := self._former.find(evidence)):
            return found
        *headings, wanted = evidence.split(UNDER)
        if self.is_running_text(wanted):
            tokens = self._prose
            return [tokens.lines[at] for at in _places(_IN_PROSE.findall(wanted), tokens.texts)]
        own = _tokens([Line(1, self._split(wanted)[0], "", None)])
        starts = [
            tokens.lines[at]
            for tokens, places in self._around(own.texts)
            for at in places
            if _stands_alone(own, tokens, at)
        ]
        if headings:
            needed = {tokens_of(heading) for heading in headings}
            starts = [at for at in starts if needed <= {tokens_of(up.code) for up in self.above(self.lines[at - 1])}]
        return starts

    def stands_in(self, evidence: str, region: Set[int]) -> bool:
        """Mostly it is one line as it was, which shows without tokens. With a dash, it may be a list that goes on."""
        is_plain = "-" not in evidence and UNDER not in evidence and any(map(str.isalnum, evidence))
        if is_plain and not region.isdisjoint(self._numbers.get(evidence, ())):
            return True
        return not region.isdisjoint(self.find(evidence))

    def quoted(self, text: str, region: Container[int]) -> list[Line]:
        """The lines over which a piece of text first runs in a region: in the code, or else in a comment."""
        tokens, wanted = self._prose, _IN_PROSE.findall(text)
        spans = [(tokens.lines[at], tokens.lines[at + len(wanted) - 1]) for at in _places(wanted, tokens.texts)]
        found = [self.lines[first - 1 : last] for first, last in spans if first in region]
        return next((lines for lines in found if lines[0].code), found[0] if found else [])

    def has(self, name: str) -> bool:
        """Whether a name or a string stands outside the comments."""
        if self._former and self._former.has(name):
            return True
        return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", self._joined) is not None

    def is_running_text(self, evidence: str) -> bool:
        return not self._marker or evidence.startswith(PART) or not self._split(evidence)[0]

    @cached_property
    def _numbers(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for line in self._code_lines:
            found.setdefault(line.code, []).append(line.number)
        return found

    @cached_property
    def _joined(self) -> str:
        return " ".join(line.code for line in self.lines)

    def _around(self, wanted: list[str]) -> Iterator[tuple[_Tokens, list[int]]]:
        """Stretches of the code, each with the places of these tokens in it. Most of a file need not be split."""
        lines, words = self._code_lines, [text for text in wanted if text[0].isalnum() or text[0] == "_"]
        longest = max(words, key=len, default="")
        holders = [at for at, line in enumerate(lines) if longest in line.code]
        if "_code" in vars(self) or len(holders) * _LINES_PER_STRETCH > len(lines):
            yield self._code, _places(wanted, self._code.texts)
            return
        before = wanted.index(longest) if holders else 0
        for at in holders:
            tokens = _tokens(lines[self._reach(at, -1, before) : self._reach(at, 1, len(wanted) - before) + 1])
            places = _places(wanted, tokens.texts)
            yield tokens, [place for place in places if tokens.lines[place + before] == lines[at].number]

    def _reach(self, at: int, step: int, count: int) -> int:
        """The line, from this one on, that is more than `count` tokens away; or else the first or last."""
        while count >= 0 and 0 <= at + step < len(self._code_lines):
            at += step
            count -= len(_tokens([self._code_lines[at]]).texts)
        return at

    @cached_property
    def _code_lines(self) -> list[Line]:
        return [line for line in self.lines if line.code]

    @cached_property
    def _code(self) -> _Tokens:
        return _tokens(self._code_lines)

    @cached_property
    def _prose(self) -> _Tokens:
        found = [(token, number) for number, raw in enumerate(self.raw, 1) for token in _IN_PROSE.findall(raw)]
        return _Tokens([token for token, _ in found], [], [number for _, number in found])

    def _opened(self, text: str, last_code: str) -> str:
        """What ends the block comment or docstring that a line starts."""
        if self._marker == "//":
            return "*/" if text.startswith("/*") and (text.endswith("*/") or "*/" not in text) else ""
        return text[:3] if text.startswith(('"""', "'''")) and last_code.endswith(":") else ""

    def _split(self, text: str) -> tuple[str, str]:
        if self._marker and self._marker in text:
            for token in _TOKEN.finditer(text):
                at = token.start()
                if text.startswith(self._marker, at) and (at == 0 or text[at - 1] in " \t;"):
                    return text[:at].rstrip(), text[at:]
        return text, ""


def tokens_of(code: str) -> tuple[str, ...]:
    return tuple(_tokens([Line(1, code, "", None)]).texts)


def added_arguments(before: str, after: str) -> str | None:
    """What was added, if one line differs from another only by more arguments at the end of one call."""
    old, new = ([token[0] for token in _TOKEN.finditer(line.replace("'", '"'))] for line in (before, after))
    same = next((at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), len(old))
    added, rest = new[same : same + len(new) - len(old)], old[same:]
    if not added or rest[:1] != [")"] or new[-len(rest) :] != rest or ("," not in added[:1] and old[same - 1] != "("):
        return None
    depth = 0
    for at in range(same - 1, 0, -1):
        depth += (old[at] == ")") - (old[at] == "(")
        if depth < 0:
            return " ".join(added) if old[at - 1].isidentifier() and old[at - 1] not in ("in", "return") else None
    return None


def _tokens(lines: list[Line]) -> _Tokens:
    found, gap = _Tokens([], [], []), "\n"
    for line in lines:
        for token in _TOKEN.finditer(line.code):
            if token[0] in _LAYOUT:
                gap += token[0]
                continue
            for text in (_IN_STRING.findall(token[1]) or [f'"{token[1][1:-1]}"']) if token[1] else [token[0]]:
                found.texts.append(text)
                found.gaps.append(gap)
                found.lines.append(line.number)
                gap = ""
        gap += "" if gap.endswith("\n") else "\n"
    found.gaps.append(gap)
    return found


def _places(wanted: list[str], texts: list[str]) -> list[int]:
    size = len(wanted)
    return [at for at, text in enumerate(texts) if size and text == wanted[0] and texts[at : at + size] == wanted]


def _stands_alone(own: _Tokens, tokens: _Tokens, at: int) -> bool:
    """`limit = 30` is not what `limit = 30 * 60` says, nor `f(a)` what `not f(a)` or `f(a, b)` does."""
    if not tokens.gaps[at] and own.texts[0][0].isalnum() and tokens.texts[at - 1] not in _BEFORE_A_VALUE:
        return False
    end = at + len(own.texts)
    if own.texts[1:3] == [":", "-"] and tokens.texts[end : end + 1] == ["-"]:
        return False  # the list goes on
    tail, gap = own.gaps[-1].rstrip("\n"), tokens.gaps[end]
    if tail.endswith("(") or (not tail and not re.match(r'[\w\]}"]', own.texts[-1])):
        return True  # the line broke off in mid-statement
    if gap.count(")") < tail.count(")"):
        return "\n" in gap and "," not in gap
    return gap.count(")") > tail.count(")") or bool(set(gap) & set("\n,;")) or tokens.texts[end] in ("}", "]", "{")
