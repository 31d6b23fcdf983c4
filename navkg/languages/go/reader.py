"""Go's imports, declared types, embedding and calls."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import CALL, INSTANCE, RESULT, STAR, UNKNOWN, UNWRAP, VALUE
from navkg.codegraph.readers.reader import Reader
from navkg.symbols.definitions import Definition
from navkg.symbols.grammars import named


class GoReader(Reader):
    LAMBDAS = frozenset({"func_literal", "function_type", "for_statement"})
    HOLDERS = frozenset({"var_declaration", "var_spec_list", "for_clause"})
    MEMBERS: ClassVar = {"selector_expression": ("operand", "field")}
    STEPS: ClassVar = {
        "call_expression": ("function", CALL),
        "index_expression": ("operand", UNWRAP),
        "unary_expression": ("operand", ""),
        "parenthesized_expression": ("", ""),
    }
    LITERALS = frozenset({"interpreted_string_literal", "raw_string_literal", "int_literal"})
    TYPE_NOISE = re.compile(r"^[\s*]+")
    ENVIRONMENT = re.compile(rb'\b(?:os|syscall)\.(?:Getenv|LookupEnv)\(\s*["`](\w+)["`]')

    def instance(self, written: str) -> str:
        return super().instance(re.sub(r"^map\[[\w.]+\]", "[]", written))

    def signature(self, definition: Definition) -> str:
        """A method's types without their packages, which is what an interface asks of it."""
        if definition.kind != "method":
            return ""
        lists = (definition.node.child_by_field_name(name) for name in ("parameters", "result"))
        return re.sub(r"\b\w++\.(?=\w)|\s", "", ";".join(",".join(map(self.text, self._types(each))) for each in lists))

    def _types(self, parameters: Node | None) -> list[Node | None]:
        if parameters is None or parameters.type != "parameter_list":
            return [parameters] if parameters else []
        return [
            declaration.child_by_field_name("type")
            for declaration in named(parameters)
            for _ in range(len(declaration.children_by_field_name("name")) or 1)
        ]

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type in ("composite_literal", "type_assertion_expression", "type_conversion_expression"):
            return self.instance(self.field(node, "type"))
        if node_type == "call_expression" and self.field(node, "function") in ("new", "make"):
            return self.instance(self.field(node, "arguments")[1:-1].partition(",")[0])
        return None

    def on_package_clause(self, node: Node) -> None:
        self.facts.package = self.text(node.children[-1])

    def on_import_spec(self, node: Node) -> None:
        path = self.field(node, "path")[1:-1]
        self.refer("imports", module := self.module(path), node)
        usual = re.sub(r"^go-|[./]v\d+$|[-.]go$", "", re.sub(r"/v\d+$", "", path).rpartition("/")[2])
        name = self.field(node, "name") or usual
        self.bind(STAR if name == "." else name, module)

    def on_call_expression(self, node: Node) -> None:
        callee = node.child_by_field_name("function")
        if callee and callee.type == "index_expression":  # how the grammar reads Map[int]()
            self.refer("calls", self.expression(callee).removesuffix(f".{UNWRAP}"), node)
        else:
            self.call(callee)

    def on_type_conversion_expression(self, node: Node) -> None:
        """How the grammar reads Map[int](x)."""
        written = node.child_by_field_name("type")
        if written and written.type == "generic_type":
            self.refer("calls", self.type_name(written), node)

    def on_composite_literal(self, node: Node) -> None:
        self.typed(node.child_by_field_name("type"))

    def on_function_declaration(self, node: Node) -> None:
        if results := self._types(node.child_by_field_name("result")):
            self.bind(RESULT, self.typed(results[0]))

    on_method_declaration = on_method_elem = on_function_declaration

    def on_parameter_declaration(self, node: Node) -> None:
        value = self.typed(node.child_by_field_name("type"))
        for name in node.children_by_field_name("name"):
            self.bind(self.text(name), value)

    def on_field_declaration(self, node: Node) -> None:
        if self.kind_of(self.scope) != "class":
            return
        self.on_parameter_declaration(node)
        if not node.child_by_field_name("name"):  # embedded
            base = self.type_name(node.child_by_field_name("type"))
            self.refer("extends", base, node)
            self.bind(base.rpartition(".")[2], f"{base}.{INSTANCE}")

    def on_type_elem(self, node: Node) -> None:
        if self.kind_of(self.scope) == "interface" and node.parent and node.parent.type == "interface_type":
            self.refer("extends", self.type_name(node), node)

    def on_type_alias(self, node: Node) -> None:
        self.bind(VALUE, self.type_name(node.child_by_field_name("type")))

    def on_var_spec(self, node: Node) -> None:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        self._declare(node, names, node.child_by_field_name("type"), node.child_by_field_name("value"))

    def on_short_var_declaration(self, node: Node) -> None:
        self._declare(node, named(node.child_by_field_name("left")), None, node.child_by_field_name("right"))

    def _declare(self, node: Node, names: list[Node], declared: Node | None, values: Node | None) -> None:
        given = [self.typed(declared)] * len(names) if declared else [self.expression(value) for value in named(values)]
        scope = self.scope_after(node) if self.scope and not self.made else self.scope
        for index, name in enumerate(names):
            value = given[index] if index < len(given) else UNKNOWN
            if len(self.made) == len(names):
                self.bind(VALUE, value, self.made[index])
            else:
                self.bind(self.text(name), value, scope)

    def on_range_clause(self, node: Node) -> None:
        scope = self.scope_after(node)
        for index, name in enumerate(named(node.child_by_field_name("left"))):
            self.bind(self.text(name), self.element(node.child_by_field_name("right")) if index else UNKNOWN, scope)

    def on_type_switch_statement(self, node: Node) -> None:
        if alias := self.field(node, "alias"):
            self.open_lambda(node)
            self.bind(alias, UNKNOWN)


READER = GoReader
