"""JavaScript and TypeScript, whichever way prettier is configured."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import named

_CONDITIONS = frozenset({"if_statement", "while_statement", "do_statement", "switch_statement", "with_statement"})
_CHAINS = frozenset({"call_expression", "member_expression", "subscript_expression", "non_null_expression"})
_TAKES_A_SEQUENCE = frozenset(
    {"expression_statement", "return_statement", "throw_statement", "for_statement", "subscript_expression"}
)
_KEYED = frozenset({"pair", "pair_pattern", "method_definition", "property_signature", "enum_assignment", "enum_body"})


class JavaScriptSpelling(Spelling):
    PRECEDENCE = ladder(
        "any sequence_expression",
        "right assignment_expression augmented_assignment_expression arrow_function yield_expression"
        " ternary_expression function_type constructor_type conditional_type",
        "any ??",
        "any ||",
        "any &&",
        "left |",
        "any union_type",
        "left ^",
        "left &",
        "any intersection_type",
        "left == != === !==",
        "left < > <= >= in instanceof as_expression satisfies_expression",
        "left << >> >>>",
        "left + -",
        "left * / %",
        "right **",
        "right unary_expression await_expression type_assertion index_type_query readonly_type infer_type",
        "left update_expression",
        "left call_expression member_expression subscript_expression non_null_expression array_type lookup_type",
    )
    GROUPS: ClassVar = frozenset({"parenthesized_expression", "parenthesized_type"})

    def items(self, node: Node) -> list[Node | str]:
        return [item for item in super().items(node) if item != ";"]

    def needs_parentheses(self, inner: Node, group: Node, parent: Node) -> bool:
        leads = group.start_byte == parent.start_byte
        if parent.type in _CONDITIONS or (parent.type == "arrow_function" and inner.type == "object"):
            return True
        if parent.type == "new_expression":
            return any(link.type == "call_expression" for link in self._chain(inner)) or self._is_operation(inner)
        if leads and parent.type in _CHAINS and self._is_optional(inner):
            return parent.type != "non_null_expression" and not self._is_optional_link(parent)
        if inner.type == "sequence_expression" and not leads:
            return parent.type not in _TAKES_A_SEQUENCE and parent.type != "sequence_expression"
        if parent.type in ("as_expression", "satisfies_expression") and not leads:
            return False
        return super().needs_parentheses(inner, group, parent)

    def on_statement_block(self, node: Node) -> Items:
        return self.statements(node)

    on_program = on_class_body = on_interface_body = on_object_type = on_statement_block
    on_switch_case = on_switch_default = on_statement_block

    def on_empty_statement(self, node: Node) -> Items:
        return [";"]

    def on_for_statement(self, node: Node) -> Items:
        start, test, step, body = (
            [part for part in node.children_by_field_name(name) if part.is_named and self.text(part) != ";"]
            for name in ("initializer", "condition", "increment", "body")
        )
        return ["for", "(", *start, ";", *test, ";", *step, ")", *body]

    def on_arrow_function(self, node: Node) -> Items:
        lone = node.child_by_field_name("parameter")
        return [part for item in self.children(node) for part in (("(", item, ")") if item == lone else (item,))]

    def on_new_expression(self, node: Node) -> Items:
        return [*self.children(node), *(() if node.child_by_field_name("arguments") else "()")]

    def on_union_type(self, node: Node) -> Items:
        items = self.children(node)
        return items[1:] if items[0] in ("|", "&") else items

    on_intersection_type = on_union_type

    def on_number(self, node: Node) -> Items:
        value = literals.number(self.text(node))
        return [literals.number(value + ".") if re.fullmatch(r"0|[1-9]\d*", value) else value]  # 1 is 1.0

    def on_regex(self, node: Node) -> Items:
        pattern, _, flags = self.text(node).rpartition("/")
        return [f"{pattern}/{''.join(sorted(flags))}"]

    def on_string(self, node: Node) -> Items:
        body = self.text(node)[1:-1]
        parent = node.parent
        if parent and parent.type == "jsx_attribute":
            return [literals.string(body.replace("&quot;", '"').replace("&apos;", "'"))]
        value = literals.unescape(body, javascript=True)
        is_key = parent and parent.type in _KEYED and parent.child_by_field_name("value") != node
        if is_key and re.fullmatch(r"(0|[1-9]\d*)(\.\d*[1-9])?", value):
            return [literals.number(value if "." in value else value + ".")]
        return [value if is_key and re.fullmatch(r"[\w$]+", value) else literals.string(value)]

    def on_template_string(self, node: Node) -> Items:
        tagged = node.parent is not None and node.parent.child_by_field_name("arguments") == node
        items: list[Node | str] = ["`"] if tagged else []
        start = node.start_byte + 1
        for child in node.children[1:]:
            if child.type in ("template_substitution", "template_type", "`"):
                body = self.between(start, child.start_byte)  # a tag can read the escapes as they are written
                items.append(literals.string(body if tagged else literals.unescape(body, javascript=True)))
                items += [child] if child.is_named else []
                start = child.end_byte
        return items

    on_template_literal_type = on_template_string

    def on_jsx_element(self, node: Node) -> Items:
        """Text as JSX renders it: line breaks beside tags vanish, and {" "} is a space."""
        items: list[Node | str] = []
        start, words = node.start_byte, ""
        for child in named(node):
            if child.type in ("jsx_text", "html_character_reference"):
                continue
            words += re.sub(
                r"\A[ \t]*\n[ \t\n]*|(?<![ \t\n])[ \t]*+\n[ \t\n]*+\Z", "", self.between(start, child.start_byte)
            )
            start = child.end_byte
            inside = [self.text(part) for part in named(child)] if child.type == "jsx_expression" else None
            if inside in (['" "'], ["' '"]):
                words += " "
            elif inside != []:  # braces around a comment
                items += [literals.string(re.sub(r"[ \t\n]+", " ", words)), child] if words else [child]
                words = ""
        return items

    def _chain(self, node: Node) -> list[Node]:
        links = []
        while node.type in _CHAINS:
            links.append(node)
            node = node.children[0]
        return links

    def _is_operation(self, node: Node) -> bool:
        return self.rank(node)[0] < self.PRECEDENCE["member_expression"][0]

    def _is_optional(self, node: Node) -> bool:
        """Parentheses end an optional chain: (a?.b).c throws where a?.b.c doesn't."""
        return any(self._is_optional_link(link) for link in self._chain(node))

    def _is_optional_link(self, node: Node) -> bool:
        return any(child.type in ("optional_chain", "?.") for child in node.children)


SPELLING = JavaScriptSpelling
