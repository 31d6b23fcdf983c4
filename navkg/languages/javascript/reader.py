"""Imports and exports (ES modules and CommonJS), bindings and calls in JavaScript and TypeScript."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import CALL, EXPORTED, EXPORTS, INSTANCE, REQUIRED, RESULT, STAR, UNKNOWN, UNWRAP, VALUE
from navkg.codegraph.readers.reader import Reader
from navkg.languages.javascript import FUNCTIONS, unwrapped
from navkg.symbols.definitions import Definition
from navkg.symbols.grammars import named

_BODY_OWNERS = ("function", "method_definition", "module")  # in the type of a node whose block is its own scope


class JavaScriptReader(Reader):
    LAMBDAS = FUNCTIONS | {"method_definition", "catch_clause", "for_in_statement"}
    NAMES: ClassVar = frozenset({"identifier", "this", "super", "shorthand_property_identifier"})
    MEMBERS: ClassVar = {"member_expression": ("object", "property")}
    STEPS: ClassVar = {
        "call_expression": ("function", CALL),
        "new_expression": ("constructor", INSTANCE),
        "subscript_expression": ("object", UNWRAP),
        "assignment_expression": ("right", ""),
        **dict.fromkeys(("await_expression", "parenthesized_expression", "non_null_expression"), ("", "")),
    }
    LITERALS = frozenset({"string", "template_string", "array", "regex", "number"})
    TYPE_NOISE = re.compile(r"^[:\s]+|\breadonly\s+|(?:(?<!\s)\s++)?\|\s*+(?:null|undefined)\b")
    CONTAINERS = frozenset({"Array", "ReadonlyArray", "Set", "Iterable"})
    POINTERS = frozenset({"Promise", "Readonly", "Partial", "Required"})
    ENVIRONMENT = re.compile(
        rb"""\b(?:process|import\.meta|Bun)\.env(?:\??\.(\w+)\b(?!\s*=[^=])|\[["'`](\w+)["'`]\])"""
    )

    def __init__(self, grammar: str, source: bytes) -> None:
        super().__init__(grammar, source)
        self._hoisted: dict[int, int] = {}  # for each block's scope, the one that a `var` in it belongs to

    def on_statement_block(self, node: Node) -> None:
        owner = node.parent.type if node.parent and node.type == "statement_block" else ""
        is_body = any(word in owner for word in _BODY_OWNERS)
        if not is_body and any(child.type == "lexical_declaration" for child in node.named_children):
            outer = self._function_scope()
            self.open_lambda(node)
            self._hoisted[self.scope] = outer

    on_for_statement = on_statement_block

    def _function_scope(self) -> int:
        return self._hoisted.get(self.scope, self.scope)

    def signature(self, definition: Definition) -> str:
        node = definition.node
        if node.type == "method_definition" and any(child.type in ("get", "set") for child in node.children):
            return "property"
        in_class = node.parent is not None and node.parent.type == "class_body"
        return "overload" if node.type == "function_signature" or (node.type == "method_signature" and in_class) else ""

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type == "as_expression":
            return self.instance(self.text(named(node)[-1]))
        specifier = self._loaded(node) if node_type == "call_expression" else None
        return f"{self.module(specifier)}.{REQUIRED}" if specifier else None

    def _loaded(self, call: Node) -> str | None:
        """The specifier in require("…") or import("…")."""
        if not self.source.startswith((b"require", b"import"), call.start_byte):
            return None
        arguments = named(call.child_by_field_name("arguments"))
        loads = self.field(call, "function") in ("require", "import") and arguments and arguments[0].type == "string"
        return self.text(arguments[0])[1:-1] if loads else None

    def on_call_expression(self, node: Node) -> None:
        if specifier := self._loaded(node):
            self.refer("imports", self.module(specifier), node)
        else:
            self.call(node.child_by_field_name("function"))

    def on_new_expression(self, node: Node) -> None:
        self.call(node.child_by_field_name("constructor"))

    def on_jsx_opening_element(self, node: Node) -> None:
        name = self.field(node, "name")
        if name[:1].isupper() or "." in name:
            self.refer("calls", name, node)

    on_jsx_self_closing_element = on_jsx_opening_element

    def on_class_heritage(self, node: Node) -> None:
        for clause in named(node) if self.kind_of(self.scope) == "class" else ():
            if clause.type == "implements_clause":
                for interface in named(clause):
                    self.refer("implements", self.type_name(interface), interface)
            else:
                self.refer("extends", self.expression(clause.child_by_field_name("value") or clause), clause)

    def on_extends_type_clause(self, node: Node) -> None:
        for base in named(node):
            self.refer("extends", self.type_name(base), base)

    def on_type_alias_declaration(self, node: Node) -> None:
        self.typed(node.child_by_field_name("value"))

    def on_method_definition(self, node: Node) -> None:
        if self.made:
            self.bind_this(self.parent_of(self.scope))
        else:
            self.bind("this", UNKNOWN)
        self.on_function_declaration(node)

    def on_function_declaration(self, node: Node) -> None:
        """Any function: its parameters, and what it returns."""
        for parameter in named(node.child_by_field_name("parameters")) or node.children_by_field_name("parameter"):
            pattern = parameter.child_by_field_name("pattern") or parameter
            value = self.typed(parameter.child_by_field_name("type"))
            self._bind_pattern(pattern, value)
            if any(child.type in ("accessibility_modifier", "readonly") for child in parameter.children):
                self.bind(self.text(pattern), value, self.parent_of(self.scope))  # constructor(private db: Db)
        if returned := node.child_by_field_name("return_type"):
            is_named_by_parent = node.type in FUNCTIONS and self._is_value_of_definition(node)
            self.bind(RESULT, self.typed(returned), self.parent_of(self.scope) if is_named_by_parent else self.scope)

    on_generator_function_declaration = on_arrow_function = on_function_declaration
    on_method_signature = on_abstract_method_signature = on_function_signature = on_function_declaration

    def on_function_expression(self, node: Node) -> None:
        holder = self.facts.scopes[self.parent_of(self.scope)][0] if self._is_value_of_definition(node) else ""
        owner = holder.rpartition(".")[0]  # A, of A.prototype.f = function
        self.bind("this", f"{owner}.{INSTANCE}" if owner else UNKNOWN)
        if name := self.field(node, "name"):  # which only the function itself sees
            self.bind(name, f"#{self.parent_of(self.scope)}" if holder else UNKNOWN)
        self.on_function_declaration(node)

    on_generator_function = on_function_expression

    def _is_value_of_definition(self, function: Node) -> bool:
        _, kind, _, end_line, *_ = self.facts.scopes[self.parent_of(self.scope)]
        is_value = function.parent is not None and function.parent.type not in ("arguments", "return_statement")
        return is_value and kind in ("function", "method") and end_line == function.end_point[0] + 1

    def on_field_definition(self, node: Node) -> None:
        if self.made:
            self.bind_this(self.parent_of(self.scope))
            self.bind(VALUE, self._value(node))

    on_public_field_definition = on_property_signature = on_field_definition

    def _value(self, declaration: Node) -> str:
        annotation = declaration.child_by_field_name("type")
        return self.typed(annotation) if annotation else self.expression(declaration.child_by_field_name("value"))

    def on_variable_declarator(self, node: Node) -> None:
        pattern, value = node.child_by_field_name("name"), self._value(node)
        is_var = node.parent is not None and node.parent.type == "variable_declaration"
        if self.made:
            self.bind(VALUE, value)
            if is_var and (block := self.parent_of(self.scope)) in self._hoisted:
                self.bind(self.text(pattern), f"#{self.scope}", self._hoisted[block])
        elif pattern and (node.child_count > 1 or pattern.type != "identifier"):
            for _, expression in self._bind_pattern(pattern, value, self._function_scope() if is_var else None):
                if expression.startswith("process.env.") and pattern.type != "identifier":
                    self.refer("reads", expression.split(".")[2], node)
                elif expression[0] == "@" and expression.count(".") == 2 and f".{CALL}" not in expression:
                    self.refer("imports", expression.replace(f".{REQUIRED}", ""), node)

    def on_for_in_statement(self, node: Node) -> None:
        self._bind_pattern(node.child_by_field_name("left"), self.element(node.child_by_field_name("right")))

    def on_catch_clause(self, node: Node) -> None:
        self._bind_pattern(node.child_by_field_name("parameter"), UNKNOWN)

    def _bind_pattern(self, pattern: Node | None, value: str, scope: int | None = None) -> list[tuple[str, str]]:
        bound, pending = [], [(pattern, value)]
        while pending:
            node, value = pending.pop()
            shape = node.type if node else ""
            if shape in ("identifier", "shorthand_property_identifier_pattern"):
                bound.append((self.text(node), value if shape == "identifier" else f"{value}.{self.text(node)}"))
            elif node and shape == "pair_pattern":
                pending.append((node.child_by_field_name("value"), f"{value}.{self.field(node, 'key')}"))
            elif node and shape.endswith("assignment_pattern"):
                pending.append((node.child_by_field_name("left"), value))
            elif shape.endswith("_pattern"):
                pending += ((child, value if shape == "object_pattern" else UNKNOWN) for child in named(node))
        for name, expression in bound:
            self.bind(name, expression, scope)
        return bound

    def on_assignment_expression(self, node: Node) -> None:
        target, value = self.field(node, "left"), unwrapped(node.child_by_field_name("right"))
        expression = f"#{self.scope}" if self.made else self.expression(value)
        if self.made:
            self.bind(VALUE, self.expression(value))
        if target == "module.exports" and value and value.type == "object":
            self._export_members(value)
        elif target == "module.exports":
            self.bind(EXPORTS, expression, 0)
        elif match := re.fullmatch(r"(?:module\.)?exports\.([\w$]+)", target):
            self.bind(EXPORTED + match[1], expression, 0)
        elif value and value.type not in ("null", "undefined"):
            self._assign(target, expression)

    def _assign(self, target: str, expression: str) -> None:
        owner = self.scope_around("class")
        if owner and (match := re.fullmatch(r"this\.(#?[\w$]+)", target)):
            self.bind(match[1], expression, owner)
        elif target.isidentifier() and expression.endswith(f".{INSTANCE}"):
            self.bind(target, expression, self._function_scope())

    def _export_members(self, literal: Node) -> None:
        for member in named(literal):
            value = member.child_by_field_name("value")
            if member.type == "pair" and value and value.type not in FUNCTIONS:
                self.bind(EXPORTED + self.field(member, "key").strip("'\""), self.expression(value), 0)
            elif member.type == "spread_element":
                self.bind(STAR, self.expression(member.named_child(0)), 0)

    def on_import_statement(self, node: Node) -> None:
        clause = next(iter(named(node)), node)
        source = node.child_by_field_name("source") or clause.child_by_field_name("source")
        self.refer("imports", module := self.module(self.text(source)[1:-1]), node)
        for part in named(clause):
            if part.type == "identifier":
                member = REQUIRED if clause.type == "import_require_clause" else "default"
                self._import(self.text(part), f"{module}.{member}", part)
            elif part.type == "namespace_import":
                self.bind(self.text(part.children[-1]), module)
            elif part.type == "named_imports":
                for item in named(part):
                    name = self.field(item, "name")
                    self._import(self.field(item, "alias") or name, f"{module}.{name}", item)

    def _import(self, name: str, expression: str, node: Node) -> None:
        self.bind(name, expression)
        self.refer("imports", expression, node)

    def on_export_statement(self, node: Node) -> None:
        source = node.child_by_field_name("source")
        module = self.module(self.text(source)[1:-1]) if source else ""
        if module:
            self.refer("imports", module, node)
        if node.parent == self.root:
            self._note_exported(node.child_by_field_name("declaration"))
        for child in node.children:
            if child.type == "*":
                self.bind(STAR, module or UNKNOWN)
            elif child.type == "namespace_export":
                self.bind(EXPORTED + self.text(child.children[-1]), module or UNKNOWN)
            elif child.type == "export_clause":
                self._export_names(child, module)
            elif child.type in ("default", "=") and not self.made:
                declaration = node.child_by_field_name("declaration")
                value = self.field(declaration, "name") if declaration else self.expression(child.next_named_sibling)
                self.bind(EXPORTS if child.type == "=" else EXPORTED + "default", value or UNKNOWN)

    def _note_exported(self, declaration: Node | None) -> None:
        offered = self.facts.offered = self.facts.offered or []
        pending = [declaration] if declaration else []
        while pending:
            node = pending.pop()
            if name := node.child_by_field_name("name"):
                offered += re.findall(r"[\w$]+", self.text(name))  # a pattern has several
            elif node.type in ("ambient_declaration", "lexical_declaration", "variable_declaration"):
                pending += named(node)

    def _export_names(self, clause: Node, module: str) -> None:
        for item in named(clause):
            name = self.field(item, "name")
            exported = EXPORTED + (self.field(item, "alias") or name)
            if module:
                self._import(exported, f"{module}.{name}", item)
            else:
                self.bind(exported, name)


READER = JavaScriptReader
