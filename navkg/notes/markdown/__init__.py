"""What a markdown text says about itself: its code, title, sections and labelled lines.

Every note that is indexed passes through here, so these are patterns: markdown-it would slow a first build, and a hook
that follows an edit would pay for its import. What they find also goes into graph.json, whose bytes must not change.
Tests hold them to markdown-it's reading. Whatever can afford a parser uses `document`.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from navkg.base.hints import NamedTuple

# Indentation and quoting, a list item's marker, the run of marks, and the rest of the line.
_FENCE = re.compile(r"([ \t>]*+)((?:[-*+]|\d{1,9}[.)])[ \t]++)?(`{3,}+(?!.*`)|~{3,}+)(.*)")
# Matched in "\n" + text: `re` skips quickly to a pattern's first character, but tries `^` everywhere.
_LABELLED = re.compile(r"\n(?:[>*-][ \t]+)?\*\*(\w[\w ]{0,30})(?:\*\*[ \t]*:|:\*\*)[ \t]*(.*)")
_TITLE = re.compile(r"^#[ \t]+(\S.*)|^(\w.*)\n={3,}[ \t]*$", re.M)
BEGIN = "<!-- navkg:begin -->"
END = "<!-- navkg:end -->"
_LINE_START = r"(?<![^\r\n])"  # `^` knows only LF
BLOCK = re.compile(rf"{_LINE_START}{BEGIN}[ \t]*[\r\n](?:(?!{_LINE_START}{BEGIN}).)*?{_LINE_START}{END}", re.S)


class Fence(NamedTuple):
    """Fenced code. `span` has its lines, counted from 0, with those of its marks. `mark` is what closes it."""

    span: range
    mark: str
    is_closed: bool

    def code(self, lines: Sequence[str]) -> str:
        return "\n".join(lines[self.span.start + 1 : self.span.stop - self.is_closed])


def fences(lines: Sequence[str]) -> Iterator[Fence]:
    """As in CommonMark, but at any indentation and inside tags too, where MDX and MkDocs put them."""
    opening, start, is_quoted = None, 0, False
    for at, line in enumerate(lines):
        if is_quoted and opening and not line.lstrip().startswith(">"):  # it ends with its quotation
            yield Fence(range(start, at), opening[3], False)
            opening = None
        # One character is found far sooner than several.
        if (("`" in line and "```" in line) or "~" in line) and (found := _FENCE.match(line)):
            if not opening:
                opening, start, is_quoted = found, at, ">" in found[1]
            elif _closes(found, opening):
                yield Fence(range(start, at + 1), opening[3], True)
                opening = None
    if opening:
        yield Fence(range(start, len(lines)), opening[3], False)


def _may_have_fence(text: str) -> bool:
    return "```" in text or "~~~" in text


def _closes(line: re.Match[str], opening: re.Match[str]) -> bool:
    """A shorter run, or one that is indented or quoted further, is part of an example."""
    is_bare = not line[2] and not line[4].strip() and line[1].count(">") == opening[1].count(">")
    return is_bare and line[3].startswith(opening[3]) and line.start(3) < opening.start(3) + 4


def fenced_lines(lines: Sequence[str]) -> set[int]:
    return {at for fence in fences(lines) for at in fence.span}


def without_code(body: str, instead: Callable[[Fence, list[str]], str] = lambda fence, lines: "") -> str:
    """With one line `instead` of each fenced block."""
    if not _may_have_fence(body):
        return body
    lines, kept, end = body.split("\n"), [], 0
    for fence in fences(lines):
        kept += [*lines[end : fence.span.start], instead(fence, lines)]
        end = fence.span.stop
    return "\n".join(kept + lines[end:])


def fenced_blocks(body: str) -> list[str]:
    lines = body.split("\n") if _may_have_fence(body) else []
    return [fence.code(lines) for fence in fences(lines)]


def title(prose: str) -> str | None:
    match = _TITLE.search(prose)
    return (match[1] or match[2]).strip().removesuffix(" #") if match else None


def first_line(prose: str) -> str | None:
    match = re.search(r"^[^\w\n]*(\w.*)", prose, re.M)
    return match[1].strip()[:200] if match else None


def first_paragraph(body: str, least_words: int = 4) -> str:
    """The first few words or more that are not a heading, a table or a labelled line."""
    paragraphs = (
        re.sub(r"(?m)^ {0,3}(?:#|\||[>* -]{0,4}\*\*[\w ]{1,30}(?:\*\*:|:\*\*)).*", "", part)
        for part in body.split("\n\n", 12)[:12]
    )
    return next((part.strip() for part in paragraphs if len(part.split()) >= least_words), "")


def line_heading(line: str, below: str) -> str:
    """The heading that a line is, by its `#` or by an underline of markdown's or reStructuredText's; else ""."""
    if line[:1] == "#" and (match := re.match(r"#{1,6}[ \t]+(.+)", line)):
        return match[1]
    return line if below[:1] in ("=", "~", "^", "-") and re.fullmatch(r"(.)\1{2,}+[ \t]*", below) else ""


def section(prose: str, heading: str) -> str | None:
    """The first paragraph under a heading, on one line."""
    match = re.search(
        rf"^#{{2,3}}[ \t]+{heading}[ \t]*+:?[ \t]*\n\s*+((?:(?!#+ |---)[ \t]*\S.*\n?)+)", prose, re.M | re.I
    )
    return " ".join(match[1].split()) if match else None


def labelled(prose: str) -> dict[str, str]:
    """`**Label**: value` lines, by lower-case label. The first of a label counts."""
    return {label.lower(): value.strip() for label, value in reversed(_LABELLED.findall(f"\n{prose}"))}


def unfenced(text: str) -> str:
    """`text` without a fence that encloses all of it. Lines keep their numbers."""
    lines = text.strip().split("\n") if text.lstrip().startswith(("`", "~")) else []
    fence = next(fences(lines), None)
    if not fence or not fence.is_closed or len(fence.span) < len(lines):
        return text
    is_json = lines[0].strip().lower().removeprefix(fence.mark) in ("", "json", "jsonl")
    return f"\n{fence.code(lines)}\n" if is_json and fence.code(lines).lstrip().startswith(("{", "[")) else text


def without_own_block(text: str) -> str:
    """`text` with the block blanked, so that every other line keeps its number."""
    return BLOCK.sub(lambda block: re.sub(r"[^\r\n]", "", block[0]), text)
