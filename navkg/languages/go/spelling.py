"""Go, before or after gofmt."""

from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import named


class GoSpelling(Spelling):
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

    def on_rune_literal(self, node: Node) -> Items:
        return [self.text(node)]


SPELLING = GoSpelling
