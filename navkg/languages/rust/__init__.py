"""Rust: items with their attributes. What an `impl` block holds is named after the type that it is for."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definitions import SCOPE_ONLY, Definition, Definitions, with_leading
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import field, is_trivia, named, text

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
_JUMPS = frozenset({"return_expression", "break_expression", "continue_expression"})
_NOT_CALLED = frozenset({"return", "in", "let", "match", "mut", "if", "for", "break", "as"})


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


class RustSpelling(Spelling):
    """Rust, whichever way rustfmt is configured."""

    PRECEDENCE = ladder(
        "right closure_expression return_expression break_expression",
        "right assignment_expression compound_assignment_expr",
        "none range_expression",
        "left ||",
        "left &&",
        "none == != < > <= >=",
        "left |",
        "left ^",
        "left &",
        "left << >>",
        "left + -",
        "left * / %",
        "left type_cast_expression",
        "right unary_expression reference_expression",
        "left call_expression field_expression index_expression try_expression await_expression",
    )
    NUMBERS = frozenset({"integer_literal", "float_literal"})
    VERBATIM = frozenset({"char_literal"})
    SORTED = frozenset({"use_declaration", "extern_crate_declaration"})

    def needs_parentheses(self, inner: Node, group: Node, parent: Node) -> bool:
        calls_a_field = parent.type == "call_expression" and inner.type == "field_expression"  # (a.b)() is no method
        return calls_a_field or super().needs_parentheses(inner, group, parent)

    def on_block(self, node: Node) -> Items:
        lone = self._lone_expression(node)
        if lone and node.parent and node.parent.type in ("match_arm", "closure_expression"):
            return [lone]  # rustfmt adds and removes these braces to fit the line
        items = [item for item in self.children(node) if isinstance(item, str) or item.type != "empty_statement"]
        return self.in_order(items)

    def on_source_file(self, node: Node) -> Items:
        """Imports and `mod x;` lines count in any order, each with its attributes."""
        imports: list[list[str]] = []
        rest: list[Node | str] = []
        attributes: list[Node | str] = []
        for item in self.children(node):
            if not isinstance(item, str) and item.type == "attribute_item":
                attributes.append(item)
                continue
            if not isinstance(item, str) and self._is_import(item):
                imports.append([token for part in (*attributes, item) for token in self.tokens(part)])
            else:
                rest += (*attributes, item)
            attributes = []
        return [*(token for tokens in sorted(imports) for token in tokens), *rest, *attributes]

    on_declaration_list = on_source_file

    def on_use_list(self, node: Node) -> Items:
        names = [token for tokens in sorted(map(self.tokens, named(node))) for token in (",", *tokens)][1:]
        return names if len(named(node)) == 1 else ["{", *names, "}"]

    def on_expression_statement(self, node: Node) -> Items:
        inside = named(node)
        is_last = node.parent is not None and named(node.parent)[-1] == node if inside[0].type in _JUMPS else False
        return inside if is_last else self.children(node)

    def on_match_arm(self, node: Node) -> Items:
        return [*self.items(node), ","]

    def on_or_pattern(self, node: Node) -> Items:
        items = self.children(node)
        return items[1:] if items[0] == "|" else items

    def on_extern_modifier(self, node: Node) -> Items:
        return self.children(node) if named(node) else ["extern", literals.string("C")]

    def on_tuple_expression(self, node: Node) -> Items:
        return self.children(node) if len(named(node)) == 1 else self.items(node)  # `(a,)` needs its comma

    on_tuple_type = on_tuple_pattern = on_tuple_expression

    def on_token_tree(self, node: Node) -> Items:
        """A macro's arguments aren't parsed, but rustfmt treats them as code, so the same rules go by tokens."""
        items = self.children(node)
        opener = self._beside(node, "prev_sibling") or "!"
        is_call = (opener[-1:].isalnum() or opener[-1:] in ("_", "!", ">")) and opener not in (*_NOT_CALLED, "=>", "->")
        if items[-2:-1] == [","] and (items[0] != "(" or is_call or items.count(",") > 1):
            del items[-2]
        if items[0] == "{" and opener in ("|", "||", "=>") and ";" not in items and len(items) > 2:
            another_arm_follows = opener == "=>" and self._beside(node, "next_sibling") not in (",", "}", ";", "")
            return [*items[1:-1], *([","] if another_arm_follows else [])]
        return items

    def on_string_literal(self, node: Node) -> Items:
        prefix, _, body = self.text(node).partition('"')
        if "r" in prefix:
            return [*prefix.rstrip("r#"), literals.string(body.rstrip("#")[:-1])]
        body = re.sub(r"\\\n\s*|(\\.)", lambda match: match[1] or "", body[:-1])
        return [*prefix, literals.string(literals.unescape(body))]

    on_raw_string_literal = on_string_literal

    def _beside(self, node: Node, side: str) -> str:
        """The code next to a node, past any comments."""
        other = getattr(node, side)
        while other and is_trivia(other):
            other = getattr(other, side)
        return self.text(other) if other else ""

    def _is_import(self, node: Node) -> bool:
        return node.type in self.SORTED or (node.type == "mod_item" and not node.child_by_field_name("body"))

    def _lone_expression(self, block: Node) -> Node | None:
        inside = named(block)
        if len(inside) != 1:
            return None
        lone = inside[0]
        if lone.type == "expression_statement" and named(lone)[0].type in _JUMPS:
            return named(lone)[0]
        if lone.type == "block":
            return self._lone_expression(lone) or lone
        return None if self.text(lone).endswith(";") else lone


DEFINITIONS = Definitions(definers={**dict.fromkeys(_KINDS, _item), "impl_item": _impl})
SPELLING = RustSpelling
