"""C and C++. They are one language here, since each calls the other and a header may be either.

A defined name lies at the bottom of a declarator of any depth, which no query can reach.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import groupby

from tree_sitter import Node

from navkg.languages.c.macros import BY_MACRO, DEFINE, Token, inside, masked, tokens_of
from navkg.symbols.definitions import NAMESPACE, Definer, Definition, Definitions, dotted
from navkg.symbols.fingerprint.spelling import Spelling
from navkg.symbols.grammars import field, named, text

_ARGUMENTS = re.compile(r"<[^<>]*>")
_OPERATOR = re.compile(r"\b(operator)\b")
_SPECIFIERS = dict.fromkeys(("class_specifier", "struct_specifier", "union_specifier"), "class") | {
    "enum_specifier": "enum"
}


def declared_by(declarator: Node | None) -> tuple[Node | None, Node | None]:
    """The name that a declarator declares and, if that is a function, its parameters."""
    parameters = None
    while declarator and declarator.type.endswith("_declarator"):
        if declarator.type not in ("parenthesized_declarator", "attributed_declarator"):
            parameters = declarator.child_by_field_name("parameters")
        inner = (each for each in named(declarator) if each.type.endswith(("_declarator", "identifier", "_name")))
        declarator = declarator.child_by_field_name("declarator") or next(inner, None)
    return declarator, parameters


def plain_name(written: str) -> str:
    """With dots, and without template arguments. A conversion is named without its parameters."""
    if written.isidentifier():
        return written
    owner, keyword, operator = [*_OPERATOR.split(written, maxsplit=1), "", ""][:3]
    for _ in range(10):
        owner = _ARGUMENTS.sub("", owner) if "<" in owner else owner
    operator = "".join(operator.split()).replace("::", "_")
    return (
        dotted(owner.partition("<")[0]).lstrip(".")
        + keyword
        + (operator if operator[:1] == "(" else operator.partition("(")[0])
    )


def _made(name: Node, kind: str, node: Node, parameters: Node | None = None) -> Definition:
    whole = node
    while whole.parent and whole.parent.type == "template_declaration":
        whole = whole.parent
    definition = Definition(plain_name(text(name)), kind, node, [whole])
    definition.captures = {"name": [name]} | ({"parameters": [parameters]} if parameters else {})
    is_static = any(each.type == "storage_class_specifier" and each.text == b"static" for each in node.children)
    if is_static or _is_in_unnamed_namespace(whole):
        definition.flags = frozenset({"static"})
    return definition


def _is_in_unnamed_namespace(node: Node) -> bool:
    holder = node.parent and node.parent.parent
    return bool(holder and holder.type == "namespace_definition" and not holder.child_by_field_name("name"))


def _is_in_function(outer: Definition | None) -> bool:
    return outer is not None and outer.kind in ("function", "method", "variable")


def _function(node: Node, outer: Definition | None) -> Iterator[Definition]:
    name, parameters = declared_by(node.child_by_field_name("declarator"))
    if name is None or _is_in_function(outer) or not (parameters or _OPERATOR.search(text(name))):
        return
    function = _made(name, "function", node, parameters)
    if field(node, "type") == BY_MACRO.decode():
        function.name = ".".join(text(each).strip("_") for each in named(parameters))
        function.captures = {"name": [name]}
    function.kind = "method" if "." in function.name else "function"
    yield function


def _declaration(node: Node, outer: Definition | None) -> Iterator[Definition]:
    """Prototypes, variables and fields."""
    if _is_in_function(outer) or (node.parent and node.parent.type in ("friend_declaration", "function_definition")):
        return
    is_extern = any(each.type == "storage_class_specifier" and each.text == b"extern" for each in node.children)
    for declarator in node.children_by_field_name("declarator"):
        name, parameters = declared_by(declarator)
        if name is None:
            continue
        is_function = parameters or _OPERATOR.search(text(name))
        definition = _made(name, "function" if is_function else "variable", node, parameters)
        is_shared = (
            node.type == "field_declaration" and "static" in definition.flags and not field(node, "default_value")
        )
        definition.flags |= {"declared"} if is_function or is_extern or is_shared else set()
        yield _beside_its_type(definition)


def _typedef(node: Node, outer: Definition | None) -> Iterator[Definition]:
    """It names a struct that has no tag. With a tag of the same name, the two are one."""
    written = node.child_by_field_name("type")
    kind = _SPECIFIERS.get(written.type) if written else None
    tag, body = (field(written, "name"), written.child_by_field_name("body")) if written and kind else ("", None)
    for position, declarator in enumerate(node.children_by_field_name("declarator")):
        name, _ = declared_by(declarator)
        if name and not (body and text(name) == tag):
            definition = _made(name, kind if kind and body and not tag and not position else "type", node)
            definition.flags |= {"declared"} if text(name) == tag else set()
            yield _beside_its_type(definition)


def _beside_its_type(definition: Definition) -> Definition:
    """In `struct point {…} origin;`, the struct is no member of the variable."""
    written = definition.node.child_by_field_name("type")
    if written and written.child_by_field_name("body") and field(written, "name"):
        definition.end = definition.node.start_byte
    return definition


def _type(node: Node, outer: Definition | None) -> Iterator[Definition]:
    name = node.child_by_field_name("name")
    if name and (node.child_by_field_name("body") or node.type not in _SPECIFIERS):
        yield _made(name, _SPECIFIERS.get(node.type, "type"), node)


def _enumerator(node: Node, outer: Definition | None) -> Iterator[Definition]:
    if name := node.child_by_field_name("name"):
        yield _made(name, "variable", node)


def _namespace(node: Node, outer: Definition | None) -> Iterator[Definition]:
    """What an inline one holds is in the one around it."""
    if node.children[0].type != "inline":
        yield Definition(dotted(field(node, "name")), NAMESPACE, node)


def _macro(comment: Node, outer: Definition | None) -> Iterator[Definition]:
    written = comment.text or b""
    if written.startswith(DEFINE) and (words := written[len(DEFINE) :].replace(b"\\", b" ").split()):
        yield Definition(words[0].decode(errors="replace"), "macro", comment)


_DEFINERS: dict[str, Definer] = {
    "function_definition": _function,
    "declaration": _declaration,
    "field_declaration": _declaration,
    "type_definition": _typedef,
    **dict.fromkeys((*_SPECIFIERS, "alias_declaration", "concept_definition"), _type),
    "enumerator": _enumerator,
    "namespace_definition": _namespace,
    "comment": _macro,
}


class CSpelling(Spelling):
    """C and C++ by the preprocessor's tokens, which owe nothing to the grammar, whatever clang-format's style."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._tokens = [token for token in tokens_of(source) if token.lastgroup != "comment"]
        self._starts = [token.start() for token in self._tokens]

    def tokens(self, root: Node | str) -> list[str]:
        if isinstance(root, str):
            return [root]
        if root.parent is None:
            return _in_order(_spelled(self._tokens))
        first, end = (bisect_left(self._starts, byte) for byte in (root.start_byte, root.end_byte))
        while first and root.type != "comment" and self._is_hidden_word(self._tokens[first - 1]):
            first -= 1  # the grammar didn't see the `API` of `API int f();`
        return _in_order(_spelled(self._tokens[first:end]))

    def _is_hidden_word(self, token: Token) -> bool:
        return token.lastgroup == "word" and masked(self.source)[token.start() : token.end()].isspace()


def _spelled(tokens: list[Token]) -> list[str]:
    """A long string may be split in pieces, and a list end in a comma."""
    spelled: list[str] = []
    pieces: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        word, kind = token[0].decode(errors="surrogateescape"), token.lastgroup
        if kind == "directive":
            spelled += _directive(inside(token))
        elif kind == "string" and 'R"' not in word[: word.index('"') + 1]:
            prefix, _, value = word.replace("\\\n", "").partition('"')
            pieces.append(value[:-1] if pieces else f'{prefix}"{value[:-1]}')
            if not (following and following.lastgroup == "string" and b'R"' not in following[0].split(b"(")[0][:4]):
                spelled.append("".join(pieces))
                pieces = []
        elif word != "," or not following or following[0] != b"}":
            spelled.append(word.lower().replace("'", "") if kind == "number" else word)
    return spelled


def _directive(parts: list[Token]) -> list[str]:
    """An include is one token. `#define A(x)` has a parameter, and `#define A (x)` has none."""
    words = _spelled(parts)
    if words[:1] == ["include"]:
        return ["#" + "".join(words)]
    takes_arguments = words[:1] == ["define"] and words[2:3] == ["("] and parts[1].end() == parts[2].start()
    return ["#", *words[:2], *["#("] * takes_arguments, *words[2:], "\n"]


def _in_order(tokens: list[str]) -> list[str]:
    """Neighbouring includes are sorted, as are neighbouring using-declarations."""
    joined, at = [], 0
    while at < len(tokens):
        end = at + 1
        while (
            tokens[at] == "using"
            and end < min(len(tokens), at + 30)
            and (tokens[end].isidentifier() or tokens[end] == "::")
        ):
            end += 1
        end = end + 1 if end > at + 1 and tokens[end : end + 1] == [";"] else at + 1
        joined.append(" ".join(tokens[at:end]))
        at = end
    runs = groupby(joined, lambda token: token.startswith("#include") + 2 * token.startswith("using "))
    return [token for is_sorted, run in runs for token in (sorted(set(run)) if is_sorted else run)]


def _tree(source: bytes, parse: Callable[[bytes], Node]) -> Node:
    return parse(masked(source))


DEFINITIONS = Definitions(definers=_DEFINERS)
SPELLING = CSpelling
TREE = _tree
