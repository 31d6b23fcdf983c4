"""C#, as `dotnet format` and CSharpier leave it."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import named

_HAVE_A_BODY = ("if", "for", "foreach", "while", "do", "using", "lock", "fixed")
_REMARKS = frozenset({"preproc_region", "preproc_endregion", "preproc_pragma", "preproc_line"})  # count as comments
_TOKEN = re.compile(r'//.*|("(?:\\.|[^"\\\n])*"?|\w+|\S)')


class CSharpSpelling(Spelling):
    PRECEDENCE = ladder(
        "right assignment_expression lambda_expression query_expression throw_expression ref_expression",
        "right conditional_expression",
        "right ??",
        "any ||",
        "any &&",
        "left |",
        "left ^",
        "left &",
        "left == !=",
        "left < <= > >= is_expression is_pattern_expression as_expression",
        "left << >> >>>",
        "left + -",
        "left * / %",
        "left switch_expression with_expression",
        "none range_expression",
        "right prefix_unary_expression cast_expression await_expression",
        "none conditional_access_expression",
        "left member_access_expression invocation_expression element_access_expression postfix_unary_expression",
    )
    NUMBERS = frozenset({"integer_literal", "real_literal"})
    SORTED: ClassVar = frozenset({"modifier", "using_directive"})
    DIRECTIVES = frozenset({"preproc_else"})  # with its branch, where that is skipped as text

    def children(self, node: Node) -> list[Node | str]:
        """A directive's `#` is a node of its own."""
        items = super().children(node)
        return [item for item in items if (item != "#" if isinstance(item, str) else item.type not in _REMARKS)]

    def items(self, node: Node) -> list[Node | str]:
        if node.type.removesuffix("_statement") in _HAVE_A_BODY:
            return self._braced(node)
        return self.in_order(super().items(node))

    def _braced(self, node: Node) -> list[Node | str]:
        """A lone statement is spelled as a block."""
        items: list[Node | str] = []
        for item in self.children(node):
            is_lone = not isinstance(item, str) and item.type.endswith("_statement")
            items += ("{", item, "}") if is_lone else (item,)
        return items

    def on_compilation_unit(self, node: Node) -> Items:
        return self.unconditional_first([item for item in self.children(node) if item != ";"])

    def on_namespace_declaration(self, node: Node) -> Items:
        return self._namespace(node, node.child_by_field_name("body"))

    def on_file_scoped_namespace_declaration(self, node: Node) -> Items:
        return self._namespace(node, None)

    def _namespace(self, node: Node, body: Node | None) -> Items:
        """With or without braces."""
        items = [item for item in self.children(node) if item != body] + (self.children(body) if body else [])
        return ["namespace", *self.in_order([item for item in items[1:] if item not in ("{", "}", ";")]), "}"]

    def on_preproc_if(self, node: Node) -> Items:
        """Also the other directives, and a branch that couldn't be parsed."""
        return ["#", *filter(None, _TOKEN.findall(self.text(node).lstrip("# \t")))]

    on_preproc_else = on_preproc_endif = on_preproc_define = on_preproc_undef = on_preproc_if

    def on_attribute_list(self, node: Node) -> Items:
        """`[A, B()]` is `[A][B]`."""
        target = [each for each in named(node) if each.type == "attribute_target_specifier"]
        items: list[Node | str] = []
        for each in named(node)[len(target) :]:
            items += ("[", *target, each, "]")
        return items

    def on_attribute_argument_list(self, node: Node) -> Items:
        return self.children(node) if named(node) else []

    def on_object_creation_expression(self, node: Node) -> Items:
        """`new A() { B = 1 }` needs no parentheses."""
        arguments = node.child_by_field_name("arguments")
        is_idle = arguments and not named(arguments) and node.child_by_field_name("initializer")
        return [item for item in self.children(node) if not (is_idle and item == arguments)]

    def on_array_rank_specifier(self, node: Node) -> Items:
        return self.children(node)  # `[,]` has no trailing comma

    on_type_argument_list = on_array_rank_specifier

    def on_string_literal(self, node: Node) -> Items:
        return [literals.string(self.text(node))]

    on_verbatim_string_literal = on_character_literal = on_interpolation_format_clause = on_string_literal

    def on_raw_string_literal(self, node: Node) -> Items:
        return [literals.string(_without_margin(self.text(node), self.text(node)))]

    def on_interpolated_string_expression(self, node: Node) -> Items:
        whole = self.text(node)
        is_raw = whole.lstrip("$").startswith('"""')
        items: list[Node | str] = []
        start = node.start_byte
        for inside in [*(each for each in node.children if each.type == "interpolation"), None]:
            piece = self.between(start, inside.start_byte if inside else node.end_byte)
            items.append(literals.string(_without_margin(piece, whole) if is_raw else piece))
            if inside:
                items.append(inside)
                start = inside.end_byte
        return items


def _without_margin(piece: str, literal: str) -> str:
    """A raw string's margin is the space before its closing quotes."""
    last = literal.rpartition("\n")[2]
    return re.sub(rf"\n[ \t]{{0,{len(last) - len(last.lstrip())}}}", "\n", piece)


SPELLING = CSharpSpelling
