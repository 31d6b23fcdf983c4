"""Python's imports, bindings and calls."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import CALL, INSTANCE, RESULT, STAR, SUPER, UNKNOWN, UNWRAP, VALUE
from navkg.codegraph.readers.reader import Reader
from navkg.languages.python import targets
from navkg.symbols.definitions import Definition
from navkg.symbols.grammars import named

_DOCSTRING = re.compile(rb"[rRuU]?(?:\"\"\"|'''|\"|')\s*([^\n]*?)(?:\"\"\"|'''|[\"']?\n|\Z)")
_PLAIN_NAME = re.compile(rb"\w+(?:\.\w+)*")
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")


class PythonReader(Reader):
    LAMBDAS = frozenset({"lambda", *_COMPREHENSIONS})
    MEMBERS: ClassVar = {"attribute": ("object", "attribute")}
    STEPS: ClassVar = {
        "call": ("function", CALL),
        "subscript": ("value", UNWRAP),
        "await": ("", ""),
        "parenthesized_expression": ("", ""),
        "list_splat": ("", ""),  # the grammar can read f(*a.b()) as f((*a).b())
        "assignment": ("right", ""),
    }
    LITERALS = frozenset({"string", "concatenated_string", "list", "dictionary", "set", "tuple", *_COMPREHENSIONS})
    TYPE_NOISE = re.compile(r"""["'\s]|\|\s*None\b|\bNone\s*\|""")
    CONTAINERS = frozenset({"list", "List", "set", "Set", "frozenset", "Sequence", "Iterable", "Iterator", "deque"})
    POINTERS = frozenset({"Optional", "Final", "ClassVar", "Annotated"})
    ENVIRONMENT = re.compile(
        rb"""\b(?:environ(?:\.(?:get|pop|setdefault)\(|\[(?![^\]\n]{0,200}+\]\s*=[^=]))|getenv\()\s*(?:key\s*=\s*)?["'](\w+)["']"""
    )

    def __init__(self, grammar: str, source: bytes) -> None:
        super().__init__(grammar, source)
        self._receivers: dict[int, str] = {}  # each method's name for `self`
        statements = named(self.root)
        self.facts.scopes[0] = (*self.facts.scopes[0][:6], self._docstring(statements[0]) if statements else "")

    def summary(self, definition: Definition) -> str:
        body = definition.node.child_by_field_name("body")
        return self._docstring(body) if body else ""

    def _docstring(self, body: Node) -> str:
        match = _DOCSTRING.match(self.source, body.start_byte, body.start_byte + 200)
        return match[1].decode(errors="replace") if match else ""

    def signature(self, definition: Definition) -> str:
        if definition.parts[0] is definition.node:
            return ""
        decorators = self._decorators(definition.node)
        if "overload" in decorators:
            return "overload"
        return "property" if re.search(r"property\b|\.(?:setter|deleter)\b", decorators) else ""

    def _decorators(self, node: Node) -> str:
        whole = node.parent
        decorated = whole is not None and whole.type == "decorated_definition"
        return self.source[whole.start_byte : node.start_byte].decode(errors="replace") if whole and decorated else ""

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type == "call" and self.source.startswith(b"super(", node.start_byte):
            owner = self.scope_around("class")
            return f"#{owner}.{SUPER}" if owner and self.field(node, "function") == "super" else None
        return None

    def on_call(self, node: Node) -> None:
        callee = node.child(0)
        if callee and (plain := _PLAIN_NAME.fullmatch(self.source, node.start_byte, callee.end_byte)):
            self.refer("calls", plain[0].decode(), node)  # most calls, and much quicker than walking the tree
        else:
            self.call(callee)

    def on_class_definition(self, node: Node) -> None:
        self._decorate(node)
        for base in named(node.child_by_field_name("superclasses")):
            if base.type != "keyword_argument":
                self.refer("extends", self.expression(base).removesuffix(f".{UNWRAP}"), base)

    def on_function_definition(self, node: Node) -> None:
        decorators = self._decorate(node)
        names = self._parameters(node)
        if names and self.kind_of(self.scope) == "method" and "staticmethod" not in decorators:
            receiver, owner = names.pop(0)[0], f"#{self.parent_of(self.scope)}"
            self._receivers[self.scope] = receiver
            is_class = "classmethod" in decorators or receiver in ("cls", "mcs")
            self.bind(receiver, owner if is_class else f"{owner}.{INSTANCE}")
        for name, annotation in names:
            self.bind(name, self.typed(annotation))
        if returned := node.child_by_field_name("return_type"):
            own = f"#{self.scope_around('class')}.{INSTANCE}"
            self.bind(RESULT, own if self.text(returned) == "Self" else self.typed(returned))

    def on_lambda(self, node: Node) -> None:
        for name, _ in self._parameters(node):
            self.bind(name, UNKNOWN)

    def _parameters(self, node: Node) -> list[tuple[str, Node | None]]:
        found: list[tuple[str, Node | None]] = []
        parameters = node.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters else ():
            if parameter.type == "identifier":
                found.append((self.text(parameter), None))
            elif parameter.named_child_count:
                name = self.text(parameter.named_child(0))
                found.append((name.lstrip("*"), None if "*" in name else parameter.child_by_field_name("type")))
        return found

    def _decorate(self, node: Node) -> str:
        """Notes that a definition calls its decorators, and returns their text."""
        decorators = self._decorators(node)
        for decorator in named(node.parent)[:-1] if decorators else ():
            self.refer("calls", self.expression(decorator.named_child(0)).removesuffix(f".{CALL}"), decorator)
        return decorators

    def on_assignment(self, node: Node) -> None:
        left, right = node.child(0), node.child_by_field_name("right")
        annotation = node.child_by_field_name("type")
        if left is None or (annotation is None and (right is None or right.type == "none")):
            return
        shape = left.type
        if self.made and right and self.text(left) == "__all__":
            self._note_all(right)
        if shape == "attribute":
            owner, _, name = self.text(left).partition(".")
            if owner == self._receivers.get(self.scope) and "." not in name:
                self.bind(name, self._value(annotation, right), self.parent_of(self.scope))
        elif self.made:
            for variable in self.made:
                self.bind(VALUE, self._value(annotation, right) if shape == "identifier" else UNKNOWN, variable)
        elif shape == "identifier":
            self.bind(self.text(left), self._value(annotation, right))
        else:
            self._bind_targets(left, UNKNOWN)

    def _note_all(self, value: Node) -> None:
        """Only one that is written out once, and never added to."""
        items = named(value)
        is_literal = value.type in ("list", "tuple", "expression_list") and all(each.type == "string" for each in items)
        if is_literal and self.source.count(b"__all__") == 1:
            self.facts.offered = [self.text(item).strip("'\"") for item in items]

    def _value(self, annotation: Node | None, value: Node | None) -> str:
        declared = annotation is not None and self.text(annotation) not in ("Final", "ClassVar", "TypeAlias")
        return self.typed(annotation) if declared else self.expression(value)

    def on_for_statement(self, node: Node) -> None:
        self._bind_targets(node.child_by_field_name("left"), self.element(node.child_by_field_name("right")))

    on_for_in_clause = on_for_statement

    def on_named_expression(self, node: Node) -> None:
        self.bind(self.field(node, "name"), self.expression(node.child_by_field_name("value")), self.named_scope())

    def on_case_clause(self, node: Node) -> None:
        pending = [child for child in node.named_children if child.type == "case_pattern"]
        while pending:
            part = pending.pop()
            if part.type == "identifier":
                self.bind(self.text(part), UNKNOWN)
            elif part.type != "dotted_name" or part.child_count == 1:  # Colour.RED is a value
                pending += part.named_children[part.type in ("class_pattern", "keyword_pattern") :]

    def on_as_pattern_target(self, node: Node) -> None:
        self._bind_targets(node.named_child(0) if node.named_child_count else None, UNKNOWN)

    def _bind_targets(self, left: Node | None, value: str) -> None:
        names = targets(left)
        for name in names:
            self.bind(name, value if len(names) == 1 else UNKNOWN)

    def on_import_statement(self, node: Node) -> None:
        for name, alias, item in self._imported(node):
            self.refer("imports", module := self.module(name), item)
            top = name.partition(".")[0]
            self.bind(alias or top, module if alias else self.module(top))

    def on_import_from_statement(self, node: Node) -> None:
        module = self.module("".join(self.field(node, "module_name").split()))
        names = self._imported(node)
        for name, alias, item in names:
            self.refer("imports", f"{module}.{name}", item)
            self.bind(alias or name, f"{module}.{name}")
        if not names:
            self.refer("imports", module, node)
            self.bind(STAR, module)

    def _imported(self, node: Node) -> list[tuple[str, str, Node]]:
        items = node.children_by_field_name("name")
        return [(self.field(item, "name") or self.text(item), self.field(item, "alias"), item) for item in items]


READER = PythonReader
