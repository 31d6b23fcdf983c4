"""Java: types, methods, constructors (named as their class) and fields."""

from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definitions import Definition, Definitions, simple
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import field, named


def _fields(node: Node, outer: Definition | None) -> Iterable[Definition]:
    shared = [child for child in named(node) if child.type != "variable_declarator"]
    declarators = node.children_by_field_name("declarator")
    return [Definition(field(each, "name"), "variable", node, [*shared, each]) for each in declarators]


class JavaSpelling(Spelling):
    """Java, apart from what its formatters change."""

    PRECEDENCE = ladder(
        "right assignment_expression lambda_expression",
        "right ternary_expression",
        "any ||",
        "any &&",
        "left |",
        "left ^",
        "left &",
        "left == !=",
        "left < > <= >= instanceof_expression",
        "left << >> >>>",
        "left + -",
        "left * / %",
        "right unary_expression cast_expression",
        "left update_expression array_creation_expression",
        "left method_invocation field_access array_access method_reference object_creation_expression",
    )
    CONDITIONS = frozenset(
        {"if_statement", "while_statement", "do_statement", "switch_expression", "synchronized_statement"}
    )
    NUMBERS = frozenset({"decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal"})
    VERBATIM = frozenset({"character_literal"})
    SORTED = frozenset({"import_declaration"})

    def on_block(self, node: Node) -> Items:
        # A statement holds its own semicolon, so any other is an empty statement.
        return self.in_order([item for item in self.children(node) if item != ";"])

    on_program = on_class_body = on_interface_body = on_constructor_body = on_enum_body_declarations = on_block

    def on_enum_body(self, node: Node) -> Items:
        return [item for item in self.children(node) if item != ","]

    def on_resource_specification(self, node: Node) -> Items:
        items = self.children(node)
        return [*items[:-2], ")"] if items[-2:] == [";", ")"] else items

    def on_modifiers(self, node: Node) -> Items:
        items = self.children(node)
        return [*(item for item in items if not isinstance(item, str)), *sorted(i for i in items if isinstance(i, str))]

    def on_inferred_parameters(self, node: Node) -> Items:
        items = self.children(node)
        return items[1:2] if len(items) == 3 else items  # (x) -> is x ->

    def on_string_literal(self, node: Node) -> Items:
        literal = self.text(node)
        if literal.startswith('"""'):
            return [literals.string(literals.unescape(literals.dedent(literal[3:-3]).removeprefix("\n")))]
        return [literals.string(literals.unescape(literal[1:-1]))]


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
SPELLING = JavaSpelling
