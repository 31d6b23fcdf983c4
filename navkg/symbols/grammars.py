"""Which grammar reads a file, and parsing with it. tree-sitter is imported by the first parse, not before."""

from __future__ import annotations

import codecs
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

_GRAMMAR_OF_SUFFIX = {
    **dict.fromkeys(("py", "pyi", "pyw"), "python"),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
    "tsx": "tsx",
    "java": "java",
    "go": "go",
    "rs": "rust",
}
_TYPESCRIPT = ("typescript", "tsx")


def grammar_of(path: str) -> str | None:
    _, dot, suffix = path.rpartition(".")
    return _GRAMMAR_OF_SUFFIX.get(suffix.lower()) if dot else None


def family_of(grammar: str) -> str:
    """The name of the modules that handle a grammar. TypeScript is read as JavaScript with more node types."""
    return "javascript" if grammar in _TYPESCRIPT else grammar


def clean(source: bytes) -> bytes:
    """`source` without a BOM and with LF line ends, however the editor saved it."""
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:  # noqa: SIM105 - contextlib would cost start-up time
            source = source.decode("utf-16").encode()
        except UnicodeError:
            pass  # binary data that only starts like UTF-16
    return source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def parse(grammar: str, source: bytes) -> Node:
    """The root of the syntax tree of a `clean` source. Syntax errors become ERROR nodes in it."""
    from tree_sitter import Parser

    return Parser(_language(grammar)).parse(source).root_node


def find(grammar: str, root: Node, types: frozenset[str]) -> list[Node]:
    """The nodes of these types, outer ones first and otherwise in source order. The walk runs in C."""
    from tree_sitter import QueryCursor

    nodes = QueryCursor(_query(grammar, types)).captures(root).get("node", [])
    return sorted(nodes, key=lambda node: (node.start_byte << 32) - node.end_byte)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node, name: str) -> str:
    """The text of a node's field, or "" where a syntax error left it out."""
    return text(node.child_by_field_name(name))


def named(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not is_trivia(child)] if node else []


def is_trivia(node: Node) -> bool:
    # Text that the parser skipped to recover from an error is "extra" too, but it is code.
    return node.is_extra and not node.is_error


@cache
def _language(grammar: str) -> Language:
    from tree_sitter import Language

    if grammar in _TYPESCRIPT:
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(import_module(f"tree_sitter_{grammar}").language())


@cache
def _query(grammar: str, types: frozenset[str]) -> Query:
    from tree_sitter import Query

    language = _language(grammar)
    known = sorted(name for name in types if language.id_for_node_kind(name, True))
    return Query(language, "\n".join(f"({name}) @node" for name in known))
