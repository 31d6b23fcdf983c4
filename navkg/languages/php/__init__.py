"""PHP: types, functions, methods, constants and properties, which are named without their `$`."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.definitions import NAMESPACE, Definition, Definitions
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import is_trivia, named, text

_QUERY = """
(namespace_definition name: (_) @name) @namespace
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_case name: (_) @name) @variable
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
(const_declaration (const_element . (name) @name)) @variable
(property_declaration (property_element name: (variable_name (name) @name))) @variable
(function_call_expression function: (name) @_define (#eq? @_define "define")
  arguments: (arguments . (argument (_ . (string_content) @name .)))) @variable
"""
_CASTS = {"integer": "int", "boolean": "bool", "double": "float", "real": "float", "binary": "string"}
_TEXT = frozenset({"string_content", "escape_sequence", "nowdoc_string"})
_ESCAPE = re.compile(r'\\(?:([$"\\])|(?:[nrtvf]|[0-7]{1,3}|x[0-9A-Fa-f]{2}|u\{[0-9A-Fa-f]{1,6}\}))')


class PhpDefinitions(Definitions):
    def refine(self, definition: Definition, outer: Definition | None) -> Iterable[Definition]:
        node, name = definition.node, definition.captures["name"][0]
        if node.parent and node.parent.parent and node.parent.parent.type == "anonymous_class":
            definition.flags |= {"local"}
        elif node.type == "function_call_expression" and outer and outer.kind != NAMESPACE:
            return ()
        if node.type in ("const_declaration", "property_declaration"):  # one of `const A = 1, B = 2`
            own = name.parent if node.type == "const_declaration" else name.parent and name.parent.parent
            shared = [each for each in _head(node) if not each.type.endswith("_modifier")]
            definition.parts = [*modifiers(node), *shared, own or node]
        return (definition,)


def modifiers(declaration: Node) -> list[str]:
    """In one order, and without the `public` that is implied."""
    written = (text(each).lower() for each in _head(declaration) if each.type.endswith("_modifier"))
    return sorted(word for word in written if word not in ("public", "var", "&"))


def _head(declaration: Node) -> Iterator[Node]:
    """What precedes its constants or properties, which may be thousands."""
    children = (declaration.named_child(index) for index in range(declaration.named_child_count))
    code = (each for each in children if each and not is_trivia(each))
    return takewhile(lambda each: not each.type.endswith("_element"), code)


class PhpSpelling(Spelling):
    """PHP, before or after a formatter for PSR-12."""

    PRECEDENCE = ladder(
        "right arrow_function throw_expression include_expression include_once_expression require_expression"
        " require_once_expression",
        "any or",
        "left xor",
        "any and",
        "right print_intrinsic yield_expression",
        "right assignment_expression augmented_assignment_expression reference_assignment_expression",
        "none conditional_expression",
        "any ??",
        "any ||",
        "any &&",
        "left |",
        "left ^",
        "left &",
        "none == != <> === !== <=>",
        "none < <= > >=",
        "left .",
        "left << >>",
        "left + -",
        "left * / %",
        "right !",
        "none instanceof",
        "right unary_op_expression cast_expression error_suppression_expression update_expression",
        "right **",
        "right clone_expression",
        "left member_access_expression member_call_expression nullsafe_member_access_expression subscript_expression"
        " nullsafe_member_call_expression function_call_expression scoped_call_expression",
    )
    CONDITIONS = frozenset(
        {"if_statement", "else_if_clause", "while_statement", "do_statement", "switch_statement", "match_expression"}
    )
    NUMBERS = frozenset({"integer", "float"})
    DIRECTIVES: ClassVar = frozenset({"text_interpolation"})  # the page between `?>` and `<?php`
    SORTED: ClassVar = frozenset({"namespace_use_declaration"})

    def rank(self, node: Node) -> tuple[int, str]:
        is_negation = node.type == "unary_op_expression" and self.source[node.start_byte] == ord("!")
        return self.PRECEDENCE["!"] if is_negation else super().rank(node)

    def needs_parentheses(self, inner: Node, group: Node, parent: Node) -> bool:
        calls_a_property = parent.type == "function_call_expression" and "access" in inner.type  # ($a->b)()
        return calls_a_property or super().needs_parentheses(inner, group, parent)

    def children(self, node: Node) -> list[Node | str]:
        """Keywords have no case, and a statement's body always has braces."""
        body = node.child_by_field_name("body") if node.type.endswith(("_statement", "_clause")) else None
        items: list[Node | str] = []
        for item in super().children(node):
            if isinstance(item, str):
                items += {"<>": ["!="], "elseif": ["else", "if"]}.get(item.lower(), [item.lower()])
            elif item == body and not item.type.endswith(("_block", "compound_statement")):
                items += (item,) if (node.type, item.type) == ("else_clause", "if_statement") else ("{", item, "}")
            else:
                items.append(item)
        return items

    def on_program(self, node: Node) -> Items:
        items = self.on_compound_statement(node)
        last = items[-1] if items else ""
        return items[:-1] if not isinstance(last, str) and self.text(last).strip() == "?>" else items

    def on_compound_statement(self, node: Node) -> Items:
        return self.in_order(
            [each for each in self.children(node) if isinstance(each, str) or each.type != "empty_statement"]
        )

    def on_method_declaration(self, node: Node) -> Items:
        rest = [each for each in self.children(node) if isinstance(each, str) or not _is_modifier(each)]
        return [*modifiers(node), *rest]

    on_class_declaration = on_property_declaration = on_const_declaration = on_method_declaration

    def on_use_declaration(self, node: Node) -> Items:
        """`use A, B;` is `use A; use B;`."""
        if any(each.type == "use_list" for each in named(node)):
            return self.children(node)
        return [item for trait in named(node) for item in ("use", trait, ";")]

    def on_namespace_use_clause(self, node: Node) -> Items:
        return re.findall(r"\w+|(?<=\w)\\", self.text(node))  # a leading backslash is idle

    def on_array_creation_expression(self, node: Node) -> Items:
        """`array(…)` and `list(…)` are `[…]`."""
        items = self.items(node)
        return ["[", *items[2 if items[0] != "[" else 1 : -1], "]"]

    on_list_literal = on_array_creation_expression

    def on_arguments(self, node: Node) -> Items:
        is_idle = node.parent and node.parent.type in ("object_creation_expression", "anonymous_class", "attribute")
        return [] if is_idle and not named(node) else self.items(node)

    def on_boolean(self, node: Node) -> Items:
        word = self.text(node).lower()
        return [_CASTS.get(word, word) if node.type == "cast_type" else word]

    on_null = on_cast_type = on_primitive_type = on_relative_scope = on_php_tag = on_boolean

    def on_string(self, node: Node) -> Items:
        body = self.text(node).lstrip("bB")[1:-1]
        return [literals.string(re.sub(r"\\([\\'])", r"\1", body))]

    def on_encapsed_string(self, node: Node) -> Items:
        opener = node.children[0] if node.child_count else node
        return self._pieces(node, opener.end_byte, node.end_byte - 1, "")

    def on_shell_command_expression(self, node: Node) -> Items:
        return ["`", *self.on_encapsed_string(node)]

    def on_heredoc(self, node: Node) -> Items:
        """The closing word's margin is no part of the text."""
        body, end = node.child_by_field_name("value"), node.child_by_field_name("end_tag")
        if body is None or end is None:
            return [literals.string("")] if end else [self.text(node)]
        last_break = self.source.rfind(b"\n", 0, end.end_byte)
        margin = self.between(last_break + 1, end.end_byte).removesuffix(self.text(end).strip())
        first, *rest = self._pieces(body, self.source.index(b"\n", node.start_byte), last_break, margin)
        return [literals.string(str(first)[2:]), *rest]

    on_nowdoc = on_heredoc

    def _pieces(self, node: Node, start: int, end: int, margin: str) -> list[Node | str]:
        """A string's value, and the variables in it, with or without their braces."""

        def value(stop: int) -> str:
            written = self.between(start, stop).replace(f"\n{margin}", "\n")
            is_raw = node.type == "nowdoc_body"
            return literals.string(
                written if is_raw else _ESCAPE.sub(lambda m: m[1] or literals.unescape(m[0]), written)
            )

        items: list[Node | str] = []
        for child in node.children:
            if child.type == "{" or (child.is_named and child.type not in _TEXT and start <= child.start_byte):
                items += [value(child.start_byte)] if not items or start < child.start_byte else []
                items += [child] if child.is_named else []
                start = child.end_byte
            elif child.type == "}":
                start = child.end_byte
        return [*items, value(end)]


def _is_modifier(node: Node) -> bool:
    return node.type.endswith("_modifier") and node.type != "reference_modifier"


DEFINITIONS = PhpDefinitions(_QUERY)
SPELLING = PhpSpelling
