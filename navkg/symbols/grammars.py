"""Which grammar reads a file, and parsing with it. tree-sitter is imported by the first parse, not before."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder

from navkg.base.hints import TYPE_CHECKING, Any
from navkg.base.text import decode

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    from tree_sitter import Language, Node, Query

Captures = dict[str, list["Node"]]

# By the name of the wheel (tree_sitter_NAME) and of the module (navkg.languages.NAME): suffixes, whole file names, and
# the interpreters that the first line of a script with no suffix may name.
_FILES = {
    "bash": ".sh .bash .ksh .bashrc .bash_profile #!sh #!bash #!dash #!ksh #!ash",
    "c": ".c",
    "c_sharp": ".cs .csx",
    "cpp": ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tpp",
    "go": ".go",
    "java": ".java",
    "javascript": ".js .jsx .mjs .cjs",
    "kotlin": ".kt .kts",
    "php": ".php .phtml #!php",
    "python": ".py .pyi .pyw",
    "ruby": ".rb .rake .gemspec .ru .jbuilder Gemfile Rakefile Guardfile Capfile Vagrantfile Podfile Fastfile #!ruby",
    "rust": ".rs",
    "swift": ".swift",
    "tsx": ".tsx",
    "typescript": ".ts .mts .cts",
}
_GRAMMAR_OF = {mark: grammar for grammar, marks in _FILES.items() for mark in marks.split()}
_TYPESCRIPT = ("typescript", "tsx")
_IN_FIRST_RELEASE = ("go", "java", "javascript", "python", "rust", *_TYPESCRIPT)
WITHOUT_EDGES = ("bash", "swift")  # the graph has only their definitions


def grammar_of(path: str, source: bytes = b"") -> str | None:
    """Without `source`, a script that only its first line gives away has none."""
    name = path.rpartition("/")[2]
    _, dot, suffix = name.rpartition(".")
    if dot:
        return _GRAMMAR_OF.get(name) or _GRAMMAR_OF.get(f".{suffix.lower()}")
    words = source[2:200].partition(b"\n")[0].decode("latin-1").split() if source.startswith(b"#!") else ()
    programs = (word.rpartition("/")[2].rstrip("0123456789.") for word in words if word[0] != "-" and "=" not in word)
    return _GRAMMAR_OF.get(name) or _GRAMMAR_OF.get("#!" + next((each for each in programs if each != "env"), ""))


def was_read_as_bytes(path: str, source: bytes) -> bool:
    """Whether an earlier navkg had no grammar for a file that this one parses."""
    return grammar_of(path, source) not in (None, *_IN_FIRST_RELEASE)


def language_module(grammar: str) -> ModuleType:
    return import_module(f"navkg.languages.{family_of(grammar)}")


@cache
def language_part(grammar: str, name: str) -> Any:
    """A language's DEFINITIONS, SPELLING, READER or LINKING. Of a package, only the module of that name is loaded."""
    language = language_module(grammar)
    return getattr(language if hasattr(language, name) else import_module(f"{language.__name__}.{name.lower()}"), name)


def family_of(grammar: str) -> str:
    """The name of the module that handles a grammar. TypeScript is read as JavaScript with more node types."""
    return "javascript" if grammar in _TYPESCRIPT else "c" if grammar == "cpp" else grammar


def clean(source: bytes) -> bytes:
    """`source` without a BOM and with LF line ends, however the editor saved it."""
    saved = None if source.isascii() else decode(source)
    if saved and (saved.encoding == "utf-8" or not saved.flaw()):  # else it is binary data that only starts like UTF-16
        source = saved.exact.encode(errors="surrogateescape")
    return source.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in source else source


def parse(grammar: str, source: bytes) -> Node:
    """The root of the syntax tree of a `clean` source. Syntax errors become ERROR nodes in it."""
    from tree_sitter import Parser

    parser = Parser(_language(grammar))
    if repaired := getattr(language_module(grammar), "TREE", None):
        root: Node = repaired(source, lambda masked: parser.parse(masked).root_node)
        return root
    return parser.parse(source).root_node


def parse_again(grammar: str, source: bytes, root: Node) -> Node:
    """A better tree than `root`, if that has errors which the language's MENDED avoids. Otherwise `root` itself.

    Unlike TREE, this can be added to a released language: what the first tree gives keeps its fingerprint.
    """
    mended = getattr(language_module(grammar), "MENDED", None)
    if not root.has_error or mended is None or (masked := mended(source)) == source:
        return root
    return min(root, parse(grammar, masked), key=_misread_bytes)


def _misread_bytes(root: Node) -> int:
    total, pending = 0, [root]
    while pending:
        node = pending.pop()
        total += node.end_byte - node.start_byte + 1 if node.is_error or node.is_missing else 0
        pending += (child for child in node.children if child.has_error)
    return total


def find(grammar: str, root: Node, types: frozenset[str]) -> list[Node]:
    """The nodes of these types, outer ones first and otherwise in source order. The walk runs in C."""
    from tree_sitter import QueryCursor

    query = _query_of_types(grammar, types)
    return in_order(QueryCursor(_query(grammar, query)).captures(root).get("node", [])) if query else []


def matches(grammar: str, root: Node, query: str) -> list[Captures]:
    """The captures of each match, in the order of the query's patterns."""
    from tree_sitter import QueryCursor

    found = QueryCursor(_query(grammar, query)).matches(root) if query else []
    return [captures for _, captures in sorted(found, key=lambda match: match[0])]


def in_order(nodes: Iterable[Node]) -> list[Node]:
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

    wheel = _binding(f"tree_sitter_{'typescript' if grammar in _TYPESCRIPT else grammar}")
    return Language((getattr(wheel, f"language_{grammar}", None) or wheel.language)())


def _binding(wheel: str) -> ModuleType:
    """A wheel's compiled module alone. Its package imports `importlib.resources`, which is a sixth of a hook's time."""
    package = PathFinder.find_spec(wheel)
    spec = package and PathFinder.find_spec(f"{wheel}._binding", package.submodule_search_locations)
    if not (spec and spec.loader and (module := spec.loader.create_module(spec))):
        return import_module(wheel)  # which says what is missing
    spec.loader.exec_module(module)
    return module


@cache
def _query(grammar: str, query: str) -> Query:
    from tree_sitter import Query

    return Query(_language(grammar), query)


@cache
def _query_of_types(grammar: str, types: frozenset[str]) -> str:
    return "\n".join(f"({name}) @node" for name in sorted(types) if _language(grammar).id_for_node_kind(name, True))
