"""Go: types, functions, methods (named after their receiver's type) and a package's constants and variables."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import Definition, simple
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import field, named, text

_KINDS = {"struct_type": "class", "interface_type": "interface"}


def _method(node: Node, outer: Definition | None) -> Iterable[Definition]:
    receivers = named(node.child_by_field_name("receiver"))
    owner = re.search(r"\w+", field(receivers[0], "type")) if receivers else None
    return [Definition(f"{owner[0]}.{field(node, 'name')}", "method", node)] if owner else []


def _type(node: Node, outer: Definition | None) -> Iterable[Definition]:
    shape = node.child_by_field_name("type")
    return [Definition(field(node, "name"), _KINDS.get(shape.type if shape else "", "type"), node, ["type", node])]


def _values(node: Node, outer: Definition | None) -> Iterable[Definition]:
    if outer:
        return ()
    names = [text(name) for name in node.children_by_field_name("name") if name.is_named]
    keyword = node.type.removesuffix("_spec")
    return [Definition(name, "variable", node, [keyword, node]) for name in names if name != "_"]


def _interface_method(node: Node, outer: Definition | None) -> Iterable[Definition]:
    return [Definition(field(node, "name"), "method", node)] if outer and outer.kind == "interface" else []


DEFINITIONS = Definitions(
    definers={
        "function_declaration": simple("function"),
        "method_declaration": _method,
        "method_elem": _interface_method,
        "type_spec": _type,
        "type_alias": _type,
        "const_spec": _values,
        "var_spec": _values,
    }
)
