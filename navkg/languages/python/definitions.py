"""Python: classes, functions at any depth, and the variables of modules and classes."""

from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import Definition
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import field, named, text

_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list"})


def targets(node: Node | None) -> list[str]:
    """The plain names that an assignment's or a loop's left side binds."""
    names, pending = [], [node] if node else []
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            names.append(text(node))
        elif node.type in _UNPACKING:
            pending += reversed(node.named_children)
    return names


def _definition(node: Node, outer: Definition | None) -> Iterable[Definition]:
    parent = node.parent
    whole = parent if parent and parent.type == "decorated_definition" else node
    return [Definition(field(node, "name"), "class" if node.type == "class_definition" else "function", node, [whole])]


def _variables(node: Node, outer: Definition | None) -> Iterable[Definition]:
    if outer and outer.kind != "class":
        return ()
    names = []
    link: Node | None = node
    while link and link.type == "assignment":  # a = b = 1
        names += targets(link.child_by_field_name("left"))
        link = link.child_by_field_name("right")
    return [Definition(name, "variable", node) for name in names]


def _alias(node: Node, outer: Definition | None) -> Iterable[Definition]:
    name = text(named(node)[0]).partition("[")[0].strip()
    return [Definition(name, "type", node)] if name.isidentifier() else []  # not `type(x).y = 1`


DEFINITIONS = Definitions(
    definers={
        "function_definition": _definition,
        "class_definition": _definition,
        "assignment": _variables,
        "type_alias_statement": _alias,
    }
)
