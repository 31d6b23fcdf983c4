"""Java's imports, declared types and calls."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import CALL, INSTANCE, RESULT, STAR, UNKNOWN, UNWRAP, VALUE
from navkg.codegraph.readers.reader import Reader
from navkg.symbols.definitions import Definition
from navkg.symbols.grammars import named

_MAX_CHAIN_LENGTH = 600  # bytes; a longer chain of calls could nest deeper than Python recurses


class JavaReader(Reader):
    LAMBDAS = frozenset({"lambda_expression", "enhanced_for_statement", "catch_clause"})
    HOLDERS = frozenset({"switch_block_statement_group"})
    NAMES: ClassVar = frozenset({"identifier", "this", "super"})
    MEMBERS: ClassVar = {"field_access": ("object", "field")}
    STEPS: ClassVar = {"parenthesized_expression": ("", ""), "array_access": ("array", UNWRAP)}
    LITERALS = frozenset({"string_literal", "class_literal"})
    ENVIRONMENT = re.compile(rb'\bSystem\.getenv\((?:\)\.get(?:OrDefault)?\()?\s*"(\w+)"')

    def signature(self, definition: Definition) -> str:
        """How many arguments a method takes: `2`, or `2+` with varargs."""
        if definition.kind != "method":
            return ""
        parameters = named(definition.node.child_by_field_name("parameters"))
        is_variadic = parameters and parameters[-1].type == "spread_parameter"
        return f"{len(parameters) - 1}+" if is_variadic else str(len(parameters))

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type == "method_invocation":
            return f"{self._callee(node)}.{CALL}"
        if node_type in ("object_creation_expression", "cast_expression"):
            return self.instance(self.field(node, "type"))
        return None

    def _callee(self, call: Node) -> str:
        owner, name = call.child_by_field_name("object"), self.field(call, "name")
        if owner is None:
            return name
        return f"{self.expression(owner) if owner.end_byte - owner.start_byte < _MAX_CHAIN_LENGTH else UNKNOWN}.{name}"

    def on_method_invocation(self, node: Node) -> None:
        count = len(named(node.child_by_field_name("arguments")))
        self.refer("calls", self._callee(node), node.child_by_field_name("name") or node, count)

    def on_object_creation_expression(self, node: Node) -> None:
        self.refer("calls", f"{self.type_name(node.child_by_field_name('type'))}.{INSTANCE}", node)

    def on_method_reference(self, node: Node) -> None:
        name = self.text(node.children[-1])
        self.refer("calls", f"{self.expression(node.children[0])}.{INSTANCE if name == 'new' else name}", node)

    def on_package_declaration(self, node: Node) -> None:
        self.facts.package = self.text(named(node)[-1]) if named(node) else ""

    def on_import_declaration(self, node: Node) -> None:
        parts = named(node)
        if parts:
            name = self.text(parts[0])
            self.refer("imports", module := self.module(name), node)
            self.bind(STAR if parts[-1].type == "asterisk" else name.rpartition(".")[2], module)

    def on_class_declaration(self, node: Node) -> None:
        self.bind_this(self.scope)
        for clause in named(node):
            if clause.type in ("superclass", "super_interfaces", "extends_interfaces"):
                for base in named(clause if clause.type == "superclass" else clause.children[-1]):
                    self.refer(
                        "implements" if clause.type == "super_interfaces" else "extends", self.type_name(base), base
                    )

    on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration

    def on_class_body(self, node: Node) -> None:
        if node.parent and node.parent.type == "object_creation_expression":
            self.open_lambda(node)
            self.bind("this", UNKNOWN)
            self.bind("super", self.instance(self.field(node.parent, "type")))

    def on_enum_constant(self, node: Node) -> None:
        self.bind(VALUE, f"#{self.parent_of(self.scope)}.{INSTANCE}")

    def on_method_declaration(self, node: Node) -> None:
        self.bind(RESULT, self.typed(node.child_by_field_name("type")))

    def on_field_declaration(self, node: Node) -> None:
        value = self.typed(node.child_by_field_name("type"))
        for variable in self.made:
            self.bind(VALUE, value, variable)

    on_constant_declaration = on_field_declaration

    def on_formal_parameter(self, node: Node) -> None:
        self.bind(self.field(node, "name"), self.typed(node.child_by_field_name("type")))

    on_resource = on_enhanced_for_statement = on_formal_parameter

    def on_catch_formal_parameter(self, node: Node) -> None:
        self.bind(self.field(node, "name"), self.typed(next((n for n in named(node) if n.type == "catch_type"), None)))

    def on_local_variable_declaration(self, node: Node) -> None:
        declared = self.typed(node.child_by_field_name("type"))
        scope = self.scope_after(node)
        for variable in node.children_by_field_name("declarator"):
            value = self.expression(variable.child_by_field_name("value")) if declared == UNKNOWN else declared
            self.bind(self.field(variable, "name"), value, scope)

    def on_instanceof_expression(self, node: Node) -> None:
        value = self.typed(node.child_by_field_name("right"))
        if name := self.field(node, "name"):
            self.bind(name, value)

    def on_lambda_expression(self, node: Node) -> None:
        parameters = node.child_by_field_name("parameters")
        for parameter in [parameters, *named(parameters)]:
            if parameter and parameter.type == "identifier":
                self.bind(self.text(parameter), UNKNOWN)


READER = JavaReader
