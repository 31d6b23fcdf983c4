"""Go: types, functions, methods (named after their receiver's type) and a package's constants and variables."""

import re
from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.definitions import Definition, Definitions, simple
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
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


class GoSpelling(Spelling):
    """Go, before or after gofmt."""

    PRECEDENCE = ladder(
        "left ||",
        "left &&",
        "left == != < > <= >=",
        "left + - | ^",
        "left * / % << >> & &^",
        "right unary_expression pointer_type channel_type function_type",
        "left call_expression selector_expression index_expression slice_expression type_assertion_expression"
        " type_conversion_expression",
    )
    GROUPS: ClassVar = frozenset({"parenthesized_expression", "parenthesized_type"})
    NUMBERS = frozenset({"int_literal", "float_literal", "imaginary_literal"})
    VERBATIM = frozenset({"rune_literal"})
    SORTED = frozenset({"import_spec"})

    def on_block(self, node: Node) -> Items:
        return self.statements(node)

    on_source_file = on_statement_list = on_field_declaration_list = on_interface_type = on_block
    on_import_spec_list = on_var_spec_list = on_const_declaration = on_type_declaration = on_block

    def on_parameter_list(self, node: Node) -> Items:
        """A lone unnamed result needs no parentheses, and no result needs none either."""
        results = named(node)
        is_result = node.parent is not None and node.parent.child_by_field_name("result") == node
        if is_result and len(results) <= 1 and not any(result.child_by_field_name("name") for result in results):
            return results
        return self.items(node)

    def on_for_clause(self, node: Node) -> Items:
        condition = node.child_by_field_name("condition")
        return named(node) if named(node) in ([], [condition]) else self.children(node)  # `for ; x ;` is `for x`

    def on_interpreted_string_literal(self, node: Node) -> Items:
        return [literals.string(literals.unescape(self.text(node)[1:-1]))]

    def on_raw_string_literal(self, node: Node) -> Items:
        return [literals.string(self.text(node)[1:-1])]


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
SPELLING = GoSpelling
