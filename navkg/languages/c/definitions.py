"""What C and C++ define. A name lies at the bottom of a declarator of any depth, which no query can reach."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from navkg.languages.c.macros import BY_MACRO, DEFINE
from navkg.symbols.definition import NAMESPACE, Definer, Definition, dotted
from navkg.symbols.definitions import Definitions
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
DEFINITIONS = Definitions(definers=_DEFINERS)
