"""reStructuredText, as docutils parses it. It doesn't know Sphinx's directives, which read as the text in them."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from navkg.notes.markup.blocks import fenced, table

# docutils slows with the square of the lines, and a hook may have to wait for it. The rest is searched as typed.
_LINES_PARSED, _CHARACTERS_PARSED = 5_000, 300_000
_MAX_DEPTH = 8
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "doctest", "testcode", "testoutput")
_INLINE = r"``((?:[^`]|`(?!`)){1,500}+)``|(?::[\w:+.-]{1,40}:)?`([^`<]{0,300}+)(?:<([^`<>]{1,500}+)>)?`(_{0,2})"


@cache
def _settings() -> Any:
    """The defaults alone: a `docutils.conf` in the repository could turn these on again."""
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.syntax_highlight, settings.line_length_limit = "none", _CHARACTERS_PARSED
    return settings


def from_rst(text: str, depth: int = 0) -> str:
    end = sum(map(len, text[:_CHARACTERS_PARSED].splitlines(keepends=True)[:_LINES_PARSED]))
    document = utils.new_document("", _settings())
    # Inline markup is left as it is typed: parsing it is slow, and quadratic where a mark is never closed.
    inliner: Any = states.Inliner()
    inliner.parse = lambda typed, *_: ([nodes.Text(typed)], [])
    try:
        Parser(inliner=inliner).parse(text[:end], document)
        return "\n\n".join(filter(None, (_blocks(document, 0, depth), text[end:])))
    except Exception:  # noqa: BLE001 - docutils has no one error for a text that defeats it, and that is still searched
        return text


def _blocks(parent: nodes.Element, level: int, depth: int) -> str:
    children = (child for child in parent.children if isinstance(child, nodes.Element))
    return "\n\n".join(filter(None, (text for child in children for text in _block(child, level, depth))))


def _block(node: nodes.Element, level: int, depth: int) -> Iterator[str]:
    if isinstance(node, nodes.Invisible | nodes.raw):
        return
    if isinstance(node, nodes.system_message):  # it holds the text that it is about
        yield from (_directive(source.astext(), depth) for source in node.findall(nodes.literal_block))
    elif isinstance(node, nodes.literal_block | nodes.doctest_block):
        yield fenced(node.astext())
    elif isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
        yield f"{'#' * min(level, 6)} {_inline(node)}"
    elif isinstance(node, nodes.TextElement):
        yield f"**{_inline(node)}**" if isinstance(node, nodes.term) else _inline(node)
    elif isinstance(node, nodes.field):
        name, body = (part for part in node.children if isinstance(part, nodes.Element))
        yield f"**{name.astext()}**: {_blocks(body, level, depth)}"
    elif isinstance(node, nodes.list_item):
        mark = "1. " if isinstance(node.parent, nodes.enumerated_list) else "- "
        yield mark + textwrap.indent(_blocks(node, level, depth), " " * len(mark)).lstrip()
    elif isinstance(node, nodes.table):
        cells = ([cell for cell in row.children if isinstance(cell, nodes.entry)] for row in node.findall(nodes.row))
        yield table([[_blocks(cell, level, depth) for cell in row] for row in cells])
    else:
        yield _blocks(node, level + isinstance(node, nodes.section), depth)


def _directive(source: str, depth: int) -> str:
    """One that is unknown, turned off or misused."""
    opening, _, rest = source.partition("\n")
    if not (found := re.match(r"\.\. ([\w:.+-]{1,60})::(.*)", opening)):
        return "" if re.fullmatch(r"(?:.*\n){1,2}(\W)\1++", source) else source  # a short underline's title is kept too
    if found[1] in ("raw", "toctree"):
        return ""
    body = re.sub(r"\A(?::[\w-]++:.*+\n?)++", "", textwrap.dedent(rest)).strip("\n")
    if found[1] in _CODE_DIRECTIVES:
        return fenced(body)
    return f"{found[1]} {found[2].strip()}\n\n{from_rst(body, depth + 1) if depth < _MAX_DEPTH else body}".strip()


def _inline(node: nodes.Element) -> str:
    def converted(found: re.Match[str]) -> str:
        label = (found[1] or found[2] or found[3] or "").strip()
        if found[3] and (found[4] or found[0].startswith(":doc:")):
            return f"[{label}]({found[3]})"
        return label if found[4] else f"`{label}`"

    return re.sub(_INLINE, converted, node.astext())
