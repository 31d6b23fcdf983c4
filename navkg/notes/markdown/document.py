"""Markdown as markdown-it reads it: sections of blocks, and tables. No warm read or capture imports this."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from navkg.base.record import Record
from navkg.base.text import one_line
from navkg.notes.frontmatter import read_header
from navkg.notes.live import live
from navkg.notes.markdown import Fence, without_code, without_own_block

_MAX_PLAIN_CHARACTERS = 3_000
# A key's lines could fall into several blocks, and only the first is known for a secret.
_KEY_MATERIAL = re.compile(r"(?<=PRIVATE KEY)(?: BLOCK)?-----\n(?:(?!-----|#)[^\n]*\n){1,200}-----END [^\n]*")
_MARKER = re.compile(r"^[ \t]*(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)")
_NOT_PROSE = re.compile(r"^[ \t]*+(?:[-|: ]*-{3}[-|: ]*|#{1,6} (?=\S)|(?:> ?)+)", re.M)
_LINK = re.compile(r"(?<![\w`\]])!?\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)")
_BOLD = re.compile(r"(?<![\w/*])\*\*(?![\s/*.])(.{1,300}?)(?<![\s/])\*\*")


class Block(Record):
    """`kind` is markdown-it's: paragraph, bullet_list, ordered_list, fence, table… A list's `items` have no marker."""

    kind: str
    text: str
    line: int
    items: tuple["Block", ...] = ()


class DocumentSection(Record):
    """What lies between two headings. `trail` has the headings above it, but for the document's title."""

    trail: tuple[str, ...]
    blocks: list[Block]

    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)


class Document(Record):
    """`header` has keys nested under `metadata` too; `typed` has each key's value as it was typed."""

    header: dict[str, Any]
    typed: dict[str, str]
    title: str
    body: str
    sections: list[DocumentSection]
    headings: list[Block]

    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]


@cache
def _parser(*without: str) -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["inline", *without])


def header_of(text: str) -> dict[str, Any]:
    values = read_header(text).values
    return {**nested, **values} if isinstance(nested := values.get("metadata"), dict) else values


def standing_text(text: str, *, as_typed: bool = False) -> str:
    """With the header and navkg's own block blanked and, unless `as_typed`, what is struck out or commented out."""
    text = _KEY_MATERIAL.sub(lambda key: "-----" + "\n" * key[0].count("\n"), without_own_block(text))
    header = read_header(text)
    body = "\n" * text.count("\n", 0, header.body_start) + text[header.body_start :]
    return body if as_typed else live(body)


def parse(text: str, *, as_typed: bool = False) -> Document:
    """The sections are those of its `standing_text`."""
    body, header = standing_text(text, as_typed=as_typed), read_header(text)
    lines = body.split("\n")
    nodes = SyntaxTreeNode(_parser().parse(body)).children
    headings = [node for node in nodes if node.type == "heading"]
    top = [node for node in headings if node.tag == "h1"]
    title = top[0] if top and top[0] is headings[0] else None
    above: dict[str, str] = {}
    sections = [DocumentSection(trail=(), blocks=[])]
    for node in nodes:
        is_comment = node.type == "html_block" and node.content.lstrip().startswith("<!--")
        if node.type == "heading" and (node is not title or len(top) > 1):
            above = {tag: name for tag, name in above.items() if tag < node.tag} | {node.tag: _heading(node)}
            sections.append(DocumentSection(trail=tuple(filter(None, above.values())), blocks=[]))
        elif node.type not in ("heading", "hr") and not is_comment:
            sections[-1].blocks.append(_block(node, lines))
    return Document(
        header=header_of(text),
        typed={key: text[field.value_start : field.end] for key, field in header.fields.items()},
        title=_heading(title) if title else "",
        body=body.strip("\n"),
        sections=[section for section in sections if section.blocks],
        headings=[_block(node, lines).replace(text=_heading(node)) for node in headings],
    )


def tables(body: str) -> Iterator[tuple[list[str], list[list[str]]]]:
    """For each table, the headings above it, without the title, and its rows of cells."""
    above: dict[str, str] = {}
    for node in SyntaxTreeNode(_parser().parse(live(body))).walk():
        if node.type == "heading" and node.tag != "h1":
            above = {tag: name for tag, name in above.items() if tag < node.tag} | {node.tag: node.children[0].content}
        elif node.type == "table":
            rows = [row for part in node.children for row in part.children]
            yield list(above.values()), [[cell.children[0].content for cell in row.children] for row in rows]


def _heading(node: SyntaxTreeNode) -> str:
    return re.sub(r"^[^\w`.@\"'(\[]+", "", plain(node.children[0].content)).rstrip(": ")


def _block(node: SyntaxTreeNode, lines: list[str]) -> Block:
    start, end = node.map or (0, 0)
    first, *rest = (line.rstrip() for line in lines[start:end])
    if node.type == "list_item":
        text = _MARKER.sub("", first) + "\n" + textwrap.dedent("\n".join(rest))
    else:
        text = "\n".join((first, *rest))
    items = tuple(_block(item, lines) for item in node.children) if node.type.endswith("_list") else ()
    return Block(kind=node.type, text=text.strip("\n"), line=start + 1, items=items)


def plain(markdown: str) -> str:
    """The start of some markdown as one line: no bold, links, fences or bullets, and a semicolon between items."""
    start = without_code(markdown[:_MAX_PLAIN_CHARACTERS], _as_inline_code)
    lines = [line for line in _NOT_PROSE.sub("", _LINK.sub(r"\1", start)).split("\n") if line.strip()]
    joined = []
    for before, line in pairwise([":", *lines]):
        starts_item = _MARKER.match(line) or line.lstrip().startswith("|")
        separator = ";" if starts_item and before.rstrip("* ")[-1:] not in ":.;,!?" else ""
        joined.append(f"{separator} {_MARKER.sub('', line).strip('| ')}")
    return one_line(_BOLD.sub(r"\1", "".join(joined)))


def _as_inline_code(fence: Fence, lines: list[str]) -> str:
    """A block that was cut off only loses its mark."""
    code = fence.code(lines)
    return " ".join(f"`{line.strip()}`" for line in code.split("\n") if line.strip()) if fence.is_closed else code
