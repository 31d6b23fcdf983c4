"""Java: types, methods, constructors (named as their class) and fields."""

from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import Definition, simple
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import field, named


def _fields(node: Node, outer: Definition | None) -> Iterable[Definition]:
    shared = [child for child in named(node) if child.type != "variable_declarator"]
    declarators = node.children_by_field_name("declarator")
    return [Definition(field(each, "name"), "variable", node, [*shared, each]) for each in declarators]


DEFINITIONS = Definitions(
    definers={
        "class_declaration": simple("class"),
        "record_declaration": simple("class"),
        "interface_declaration": simple("interface"),
        "annotation_type_declaration": simple("interface"),
        "enum_declaration": simple("enum"),
        "enum_constant": simple("variable"),
        "method_declaration": simple("method"),
        "constructor_declaration": simple("method"),
        "compact_constructor_declaration": simple("method"),
        "annotation_type_element_declaration": simple("method"),
        "field_declaration": _fields,
        "constant_declaration": _fields,
    }
)
