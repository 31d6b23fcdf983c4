"""Rust: items with their attributes. What an `impl` block holds is named after the type that it is for."""

from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import SCOPE_ONLY, Definition, with_leading
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import field, text

_KINDS = {
    "function_item": "function",
    "function_signature_item": "function",
    "struct_item": "class",
    "union_item": "class",
    "enum_item": "enum",
    "trait_item": "interface",
    "type_item": "type",
    "const_item": "variable",
    "static_item": "variable",
    "mod_item": "module",
    "macro_definition": "macro",
}


def bare_type(node: Node | None) -> Node | None:
    """A type without its references and arguments: Foo, of &mut Foo<T>."""
    while node and (inner := node.child_by_field_name("type") or node.child_by_field_name("trait")):
        node = inner
    return node


def _item(node: Node, outer: Definition | None) -> Iterable[Definition]:
    if node.type == "mod_item" and not node.child_by_field_name("body"):
        return ()  # `mod x;` only names a file
    return [Definition(field(node, "name"), _KINDS[node.type], node, with_leading(node, "attribute_item"))]


def _impl(node: Node, outer: Definition | None) -> Iterable[Definition]:
    name = text(bare_type(node.child_by_field_name("type"))).rpartition("::")[2]
    return [Definition("".join(name.split()), SCOPE_ONLY, node)]


DEFINITIONS = Definitions(definers={**dict.fromkeys(_KINDS, _item), "impl_item": _impl})
