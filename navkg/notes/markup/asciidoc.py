"""AsciiDoc, line by line. Python's one mature parser for it runs the commands that a document names."""

import re
from collections.abc import Iterator
from functools import partial

from navkg.notes.markup.blocks import fenced, table

_ATTRIBUTE = r":(!?[\w-]++!?):(?:[ \t]++(.*))?"
_ABOUT_THE_RECORD = r"(?:adr-|page-)?(status|revdate|date|supersedes|superseded[-_]by|description|keywords)"
# Comments, a block's attributes, the marks around an example or a sidebar, conditions and list continuations.
_UNSEEN = r"//.*|\[.*\]|={4,}|\*{4,}|_{4,}|--|\+|(?:ifn?def|ifeval|endif|toc)::.*"
_LINK = r"(?:\b(?:link|xref):|(?=\bhttps?://))([^\s\[\]]{1,300}+)\[([^\[\]]{0,200}+)\]|<<([^<>,]{1,200}+),?([^<>]{0,200}+)>>"


def from_asciidoc(text: str) -> str:
    return "\n".join(_converted(line.rstrip() for line in text.split("\n"))).strip("\n")


def _converted(lines: Iterator[str]) -> Iterator[str]:
    attributes: dict[str, str] = {}
    block = ""
    for line in lines:
        if re.fullmatch(r"-{4,}|\.{4,}|/{4,}|\+{4,}|\|={3,}|```\w*+", line):
            inside = "\n".join(iter(partial(next, lines, closing := "```" if line[0] == "`" else line), closing))
            if line[0] not in "/+":  # a comment, or raw HTML
                yield _table(inside, block, attributes) if line[0] == "|" else fenced(inside)
        elif found := re.fullmatch(_ATTRIBUTE, line):
            attributes[found[1]] = (found[2] or "")[:200]
            if key := re.fullmatch(_ABOUT_THE_RECORD, found[1], re.I):
                yield f"**{re.sub('[-_]', ' ', key[1].removeprefix('rev')).capitalize()}**: {found[2] or ''}"
        elif not re.fullmatch(_UNSEEN, line):
            yield _line(_inline(line, attributes))
        block = line if line[:1] == "[" else block if line[:1] == "." else ""


def _line(line: str) -> str:
    if found := re.match(r"(={1,6})[ \t]++(.++)", line):
        return f"{'#' * len(found[1])} {found[2].rstrip(' =')}"
    if found := re.match(r"[ \t]*+(\*{1,5}+|\.{1,5}+)[ \t]++", line):
        return "   " * (len(found[1]) - 1) + ("- " if "*" in found[1] else "1. ") + line[found.end() :]
    if found := re.fullmatch(r"\.(\w.*+)()|(\w[^:]{0,200}+)::(?: (.*+))?", line):  # a block's title, or a term
        return f"**{found[1] or found[3]}**: {found[4] or ''}".rstrip()
    return line.removesuffix(" +")


def _inline(text: str, attributes: dict[str, str]) -> str:
    text = re.sub(r"\{([\w-]{1,60}+)\}", lambda name: attributes.get(name[1], name[0]), text)
    text = re.sub(r"\[\.?line-through\]#([^#]{1,500}+)#", r"~~\1~~", text)
    text = re.sub(r"(`[^`]{1,500}+`)|(?<![\w*/])\*(\w[^*]{0,200}+)\*(?![\w*])", lambda f: f[1] or f"**{f[2]}**", text)
    return re.sub(_LINK, lambda f: f"[{(f[2] or f[4] or f[1] or f[3]).strip()}]({f[1] or f[3]})", text)


def _table(inside: str, block: str, attributes: dict[str, str]) -> str:
    """Cells may each have a line. `cols` says how many make a row, or else the first line does."""
    cells = [_inline(cell, attributes) for cell in re.split(r"(?<!\\)(?:(?<!\S)[ahm])?\|", inside)[1:]]
    cols = re.search(r"cols=\"?(?:(\d{1,2})\*|([^\"\],]{0,20}+,[^\"\]]{0,200}+))", block)
    first = inside.lstrip().partition("\n")[0].count("|")
    width = (int(cols[1] or cols[2].count(",") + 1) if cols else first) or 1
    return table([cells[at : at + width] for at in range(0, len(cells), width)])
