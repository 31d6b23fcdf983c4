"""JavaScript and TypeScript: declarations, members, and functions that get their name by assignment."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import Definition, with_leading
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import field, named, text

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"})
_COMBINED_TYPES = frozenset(
    {"intersection_type", "union_type", "parenthesized_type", "generic_type", "type_arguments", "array_type"}
    | {"readonly_type", "conditional_type", "extends_clause", "class_heritage"}
)
_DECLARATIONS = {
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_signature": "function",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "type_alias_declaration": "type",
    "internal_module": "module",
    "module": "module",
}
_EXPORTS = re.compile(r"^(?:module\.)?exports(?:\.|$)")


def unwrapped(node: Node | None) -> Node | None:
    """An expression without the parentheses and type assertions around it."""
    while node and node.type in _WRAPPERS and (inside := named(node)):
        node = inside[0]
    return node


def is_require(node: Node | None) -> bool:
    return node is not None and node.type == "call_expression" and field(node, "function") == "require"


def _kind_of(value: Node | None) -> str:
    value = unwrapped(value)
    if value and value.type in FUNCTIONS:
        return "function"
    return "class" if value and value.type == "class" else "variable"


def _outermost(node: Node) -> Node:
    while node.parent and node.parent.type in ("export_statement", "ambient_declaration"):
        node = node.parent
    return node


def _name(node: Node) -> str:
    name = field(node, "name") or field(node, "property") or field(node, "key")
    return "".join(name.strip("'\"").split())


def _declaration(node: Node, outer: Definition | None) -> Iterable[Definition]:
    return [Definition(_name(node), _DECLARATIONS[node.type], node, [_outermost(node)])]


def _member(node: Node, outer: Definition | None) -> Iterable[Definition]:
    holder = node.parent
    if holder is None or (holder.type == "object" and not _is_named(holder, outer)):
        return ()
    if holder.type == "object_type" and not _is_shape_of(holder, outer):
        return ()
    kind = "method" if "method" in node.type else _kind_of(node.child_by_field_name("value"))
    if node.type == "pair" and kind == "variable":
        return ()
    member = Definition(_name(node), kind, node, with_leading(node, "decorator"))
    if holder.type == "object_type" and holder.parent and holder.parent.type in _COMBINED_TYPES:
        member.flags |= {"secondary"}
    return [member]


def _is_shape_of(literal: Node, outer: Definition | None) -> bool:
    """Whether an object type is a type's own, alone or as in `Base & { … }` and `Readonly<{ … }>`."""
    holder = literal.parent
    while holder and holder.type in _COMBINED_TYPES:
        holder = holder.parent
    return outer is not None and holder == outer.node


def _is_named(literal: Node, outer: Definition | None) -> bool:
    """Whether an object literal is the value of a variable or an export, so that its functions have a name."""
    if outer and outer.kind == "variable":
        return True
    holder = literal.parent
    while holder and holder.type in _WRAPPERS:
        holder = holder.parent
    return holder is not None and (
        holder.type in ("export_statement", "return_statement") or field(holder, "left") == "module.exports"
    )


def _declarator(node: Node, outer: Definition | None) -> Iterable[Definition]:
    name, value, statement = node.child_by_field_name("name"), node.child_by_field_name("value"), node.parent
    if name is None or name.type != "identifier" or statement is None:
        return ()
    kind = _kind_of(value)
    whole = _outermost(statement)
    if kind == "variable" and not (_is_top_level(whole) and not _is_import(value)):
        return ()
    keywords = ["export"] * (whole.type == "export_statement") + [text(statement.children[0])]
    return [Definition(text(name), kind, node, [*keywords, node])]


def _is_import(value: Node | None) -> bool:
    return is_require(value.child_by_field_name("object") if value and value.type == "member_expression" else value)


def _is_top_level(statement: Node) -> bool:
    block = statement.parent
    return block is not None and (block.parent is None or block.parent.type in ("internal_module", "module"))


def _assignment(node: Node, outer: Definition | None) -> Iterable[Definition]:
    """exports.f = …, A.prototype.f = … and a.f = …, outside any other definition."""
    target, value = "".join(field(node, "left").split()), unwrapped(node.child_by_field_name("right"))
    if outer or value is None or not re.fullmatch(r"[\w$]+(\.[\w$]+)+", target):
        return ()
    kind, name = _kind_of(value), _EXPORTS.sub("", target)
    if kind == "variable" and (name in ("", target) or value.type == "identifier" or _is_import(value)):
        return ()
    if ".prototype." in name:
        kind, name = "method", name.replace(".prototype.", ".")
    return [Definition(name or field(value, "name") or "default", kind, node)]


def _default_export(node: Node, outer: Definition | None) -> Iterable[Definition]:
    kind = _kind_of(node.child_by_field_name("value"))
    return () if kind == "variable" else [Definition("default", kind, node)]


DEFINITIONS = Definitions(
    definers={
        **dict.fromkeys(_DECLARATIONS, _declaration),
        **dict.fromkeys(("method_definition", "method_signature", "abstract_method_signature"), _member),
        **dict.fromkeys(("field_definition", "public_field_definition", "property_signature", "pair"), _member),
        "variable_declarator": _declarator,
        "assignment_expression": _assignment,
        "export_statement": _default_export,
    }
)
