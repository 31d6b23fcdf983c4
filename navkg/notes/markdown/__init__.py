"""What a markdown text says about itself: its code, title, sections and labelled lines.

Every note that is indexed passes through here, so these are patterns: markdown-it would slow a first build, and a hook
that follows an edit would pay for its import. What they find also goes into graph.json, whose bytes must not change.
Tests hold them to markdown-it's reading. Whatever can afford a parser uses `document`.
"""

import re

FENCE = "```|~~~"
# These two are matched in "\n" + text: `re` skips quickly to a pattern's first character, but tries `^` everywhere.
_FENCED = re.compile(rf"\n[ \t]*+({FENCE}).*+(?:\n.*+)*?(?:\n[ \t]*+\1[`~]*+[ \t]*+$|\Z)", re.M)
_LABELLED = re.compile(r"\n(?:[>*-][ \t]+)?\*\*(\w[\w ]{0,30})(?:\*\*[ \t]*:|:\*\*)[ \t]*(.*)")
_TITLE = re.compile(r"^#[ \t]+(\S.*)|^(\w.*)\n={3,}[ \t]*$", re.M)
BEGIN = "<!-- navkg:begin -->"
END = "<!-- navkg:end -->"
_LINE_START = r"(?<![^\r\n])"  # `^` knows only LF
BLOCK = re.compile(rf"{_LINE_START}{BEGIN}[ \t]*[\r\n](?:(?!{_LINE_START}{BEGIN}).)*?{_LINE_START}{END}", re.S)


def without_code(body: str) -> str:
    return _FENCED.sub("\n", f"\n{body}")[1:] if "```" in body or "~~~" in body else body


def fenced_blocks(body: str) -> list[str]:
    """What stands between each pair of fences."""
    return [block[0][1:].partition("\n")[2].rstrip("`~ \t") for block in _FENCED.finditer(f"\n{body}")]


def title(prose: str) -> str | None:
    match = _TITLE.search(prose)
    return (match[1] or match[2]).strip().removesuffix(" #") if match else None


def first_line(prose: str) -> str | None:
    match = re.search(r"^[^\w\n]*(\w.*)", prose, re.M)
    return match[1].strip()[:200] if match else None


def first_paragraph(body: str) -> str:
    """The first few words or more that are not a heading, a table or a labelled line."""
    paragraphs = (
        re.sub(r"(?m)^ {0,3}(?:#|\||[>* -]{0,4}\*\*[\w ]{1,30}(?:\*\*:|:\*\*)).*", "", part)
        for part in body.split("\n\n", 12)[:12]
    )
    return next((part.strip() for part in paragraphs if len(part.split()) > 3), "")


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
    start, _, rest = text.strip().partition("\n")
    is_fenced = start.strip().lower() in ("```", "```json", "```jsonl") and rest.lstrip().startswith(("{", "["))
    return "\n" + rest.removesuffix("```") if is_fenced and rest.endswith("```") else text


def without_own_block(text: str) -> str:
    """`text` with the block blanked, so that every other line keeps its number."""
    return BLOCK.sub(lambda block: re.sub(r"[^\r\n]", "", block[0]), text)
