"""Python: classes, functions at any depth, and the variables of modules and classes."""

import re
from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.definitions import Definition, Definitions
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import field, named, text

_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list"})
_SPLATS = frozenset({"list_splat", "dictionary_splat"})


def targets(node: Node | None) -> list[str]:
    """The plain names that an assignment's or a loop's left side binds."""
    names, pending = [], [node] if node else []
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            names.append(text(node))
        elif node.type in _UNPACKING:
            pending += reversed(node.named_children)
    return names


def _definition(node: Node, outer: Definition | None) -> Iterable[Definition]:
    parent = node.parent
    whole = parent if parent and parent.type == "decorated_definition" else node
    return [Definition(field(node, "name"), "class" if node.type == "class_definition" else "function", node, [whole])]


def _variables(node: Node, outer: Definition | None) -> Iterable[Definition]:
    if outer and outer.kind != "class":
        return ()
    names = []
    link: Node | None = node
    while link and link.type == "assignment":  # a = b = 1
        names += targets(link.child_by_field_name("left"))
        link = link.child_by_field_name("right")
    return [Definition(name, "variable", node) for name in names]


def _alias(node: Node, outer: Definition | None) -> Iterable[Definition]:
    name = text(named(node)[0]).partition("[")[0].strip()
    return [Definition(name, "type", node)] if name.isidentifier() else []  # not `type(x).y = 1`


class PythonSpelling(Spelling):
    """Python as black, ruff and their kin would all agree on it."""

    PRECEDENCE = ladder(
        "right yield",
        "right named_expression",
        "right lambda conditional_expression",
        "left union_pattern",
        "left or",
        "left and",
        "right not_operator",
        "none comparison_operator",
        "left | union_type",
        "left ^",
        "left &",
        "left << >>",
        "left + -",
        "left * / // % @",
        "right unary_operator",
        "right **",
        "none await",
        "left call attribute subscript",
    )
    BINARY: ClassVar = frozenset({"binary_operator", "boolean_operator"})
    GROUPS: ClassVar = frozenset({"parenthesized_expression", "parenthesized_list_splat", "tuple_pattern", "tuple"})
    NUMBERS = frozenset({"integer", "float"})

    def needs_parentheses(self, inner: Node, group: Node, parent: Node) -> bool:
        if parent.type in ("comparison_operator", "conditional_expression") and group != named(parent)[-1]:
            return self.rank(inner)[0] <= self.rank(parent)[0]
        if inner.type == "unary_operator" and self.rank(parent) == self.PRECEDENCE["**"]:
            return group.start_byte == parent.start_byte
        if parent.type in _SPLATS and parent.parent and parent.parent.start_byte == parent.start_byte:
            return super().needs_parentheses(inner, parent, parent.parent)  # the grammar reads *(a).b as (*(a)).b
        if inner.type == "case_pattern":
            return any(child.type == "as_pattern" for child in inner.children)
        return super().needs_parentheses(inner, group, parent)

    def on_module(self, node: Node) -> Items:
        return self.statements(node)

    def on_block(self, node: Node) -> Items:
        return ["{", *self.statements(node), "}"]

    def on_expression_statement(self, node: Node) -> Items:
        return self._as_tuple(self.children(node))

    def on_tuple(self, node: Node) -> Items:
        items = self.children(node)
        if "," not in items:
            return self.group(node)
        return self._as_tuple(items[1:-1] if items[0] == "(" else items)

    on_tuple_pattern = on_expression_list = on_pattern_list = on_tuple

    def on_case_clause(self, node: Node) -> Items:
        keyword, *rest = self.children(node)
        count = sum(item == "," or (not isinstance(item, str) and item.type == "case_pattern") for item in rest)
        return [keyword, *self._as_tuple(rest[:count]), *rest[count:]]

    def on_subscript(self, node: Node) -> Items:
        """x[a, b] is x[(a, b)], and x[a,] is not x[a]."""
        items = self.children(node)
        if "[" not in items or items[-1] != "]":
            return items
        start = items.index("[") + 1
        return [*items[:start], *self._as_tuple(items[start:-1]), "]"]

    def on_type_parameter(self, node: Node) -> Items:
        declares = node.parent is not None and node.parent.type.endswith("_definition")
        return self.items(node) if declares else self.on_subscript(node)

    def on_import_from_statement(self, node: Node) -> Items:
        return [item for item in self.items(node) if item not in ("(", ")")]

    on_future_import_statement = on_import_from_statement

    def on_with_clause(self, node: Node) -> Items:
        managers = named(node)
        if len(managers) == 1 and (inside := named(managers[0])) and inside[0].type == "tuple":
            managers = named(inside[0])
        return [item for manager in managers for item in (",", manager)][1:]

    def on_argument_list(self, node: Node) -> Items:
        arguments = named(node)
        if not arguments and node.parent and node.parent.type == "class_definition":
            return []
        if len(arguments) == 1 and self.ungrouped(arguments[0]).type == "generator_expression":
            return arguments
        return self.items(node)

    def on_string(self, node: Node) -> Items:
        """Adjacent literals are one string, in which only the value and the placeholders count."""
        parts = named(node) if node.type == "concatenated_string" else [node]
        if any(part.type != "string" or part.has_error for part in parts):
            return [self.text(node)]
        prefix = self._prefix(parts[0])
        items: list[Node | str] = [letter for letter in "bt" if letter in prefix]
        documents = self._is_docstring(node)
        value = ""
        for part in parts:
            start = part.children[0].end_byte
            quotes = len(self._prefix(part).lstrip("bfrtu"))
            for child in part.children[1:]:
                if child.type in ("interpolation", "string_end"):
                    # In r"\\" the grammar counts the backslashes as part of the closing quote.
                    end = child.end_byte - quotes if child.type == "string_end" else child.start_byte
                    value += self._value(self.between(start, end), self._prefix(part), documents)
                    start = child.end_byte
                if child.type == "interpolation":
                    items += (literals.string(value), child)
                    value = ""
        return [*items, literals.string(value.strip() if documents else value)]

    on_concatenated_string = on_string

    def on_interpolation(self, node: Node) -> Items:
        items = self.children(node)
        return [self.text(node)] if "=" in items else items  # f"{x = }" prints its own spacing

    def on_format_specifier(self, node: Node) -> Items:
        return [re.sub(r"\{[^{}]*\}", lambda nested: "".join(nested[0].split()), self.text(node))]

    def _prefix(self, string: Node) -> str:
        return self.text(string.children[0]).lower()

    def _is_docstring(self, node: Node) -> bool:
        while node.parent and node.parent.type == "parenthesized_expression":
            node = node.parent
        holder = node.parent
        return holder is not None and holder.type in ("expression_statement", "block", "module")

    @staticmethod
    def _value(body: str, prefix: str, documents: bool) -> str:
        if documents:
            body = literals.dedent(body)
        if "f" in prefix or "t" in prefix:
            body = body.replace("{{", "{").replace("}}", "}")
        return body if "r" in prefix else literals.unescape(body, unicode="b" not in prefix)

    @staticmethod
    def _as_tuple(items: Items) -> Items:
        """A tuple always has parentheses and a last comma."""
        if "," not in items:
            return items
        return ["(", *items, *([] if items[-1] == "," else [","]), ")"]


DEFINITIONS = Definitions(
    definers={
        "function_definition": _definition,
        "class_definition": _definition,
        "assignment": _variables,
        "type_alias_statement": _alias,
    }
)
SPELLING = PythonSpelling
