"""Kotlin's imports, bases, declared types, receivers and calls."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import CALL, INSTANCE, RECEIVER, RESULT, STAR, SUPER, UNKNOWN, UNWRAP, VALUE
from navkg.codegraph.readers.queries import Parts, QueryReader
from navkg.symbols.definitions import TYPE_KINDS
from navkg.symbols.grammars import named

# Names that no code can bind.
THIS = "own this"  # in an extension, an object expression, or the lambda of `apply`
MAYBE_THIS = "given this"  # in any other lambda: what its function may give it
CALLED = " called"  # after a name that means a function, though no call follows
LAMBDA_THIS = "lambda this"  # in a function: the receiver of the lambda that it takes
LAMBDA_IT = "lambda it"  # and that lambda's parameter
PARAMETER = "parameter "  # before the name of a primary constructor's parameter that is no property
JVM_NAME = "jvm name "  # in a file: before the name by which Java knows it

_GIVES_THIS = frozenset({"apply", "run"})
_GIVES_IT = frozenset({"let", "also", "use", "takeIf", "takeUnless"})
_FILTERS = frozenset({"filter", "filterNot", "sortedBy", "sortedWith", "toList", "toMutableList", "toSet", "onEach"})
_PICKS = frozenset({"first", "firstOrNull", "last", "lastOrNull", "single", "singleOrNull", "find", "getOrNull"})
_EACH = _FILTERS | _PICKS | {"forEach", "map", "mapNotNull", "flatMap", "any", "all", "none", "count", "sumOf"}
_SAME = _FILTERS | {"apply", "also", "takeIf", "takeUnless", "copy"}
_COLLECTIONS = "List MutableList ArrayList Set MutableSet Collection Iterable Sequence Array ArrayDeque Flow"
_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_NAMING = frozenset({"user_type", "qualified_identifier", "import", "variable_declaration", "type_parameter"})
_ANNOTATED = re.compile(r'"(?:\\.|[^"\\])*"?|//.*|(?<![\w.])([A-Z][\w.]*)')


class KotlinReader(QueryReader):
    QUERY = """
    (package_header (qualified_identifier) @package)
    (import) @import
    [(class_declaration) (object_declaration) (companion_object) (object_literal)] @type_body
    [(function_declaration) (anonymous_function)] @function
    (property_declaration) @property
    (class_parameter) @class_parameter
    [(parameter) (catch_block) (for_statement) (when_subject) (lambda_parameters)] @variables
    (enum_entry) @enum_member
    (type_alias) @alias_of
    (type_parameter (identifier) @local)
    (lambda_literal) @lambda
    (file_annotation) @file_annotation
    (source_file (_ . (modifiers) @annotations))
    (user_type) @named_type

    (call_expression) @call
    (infix_expression) @infix
    (navigation_expression) @access
    (callable_reference) @access
    ((identifier) @bare (#match? @bare "^[A-Z]"))
    (parenthesized_expression (_) @value) @same
    (unary_expression argument: (_) @value) @same
    (binary_expression left: (_) @value operator: "?:") @same
    (index_expression . (_) @value) @element
    """
    LAMBDAS = frozenset({"for_statement", "catch_block", "when_expression", "anonymous_function", "object_literal"})
    LITERALS = frozenset({"string_literal", "multiline_string_literal", "number_literal", "float_literal"})
    TYPE_NOISE = re.compile(r"^\s*(?:(?:out|in|suspend)\s+)*|[?`]")
    CONTAINERS = frozenset(_COLLECTIONS.split())
    ENVIRONMENT: ClassVar = re.compile(rb'\bSystem\.getenv\(\s*"(\w+)"')

    def arity(self, listed: Node) -> tuple[int, int | None]:
        given = sum(each.type == "parameter" for each in listed.children)
        needed = given - sum(each.type == "=" for each in listed.children)
        if any(each.type == "parameter_modifiers" and "vararg" in self.text(each) for each in listed.children):
            return max(needed - 1, 0), None
        return needed, given

    def typed(self, annotation: Node | None) -> str:
        return self.instance(self.text(annotation)[:500]) if annotation else UNKNOWN

    def name(self, written: str) -> str:
        name = written.partition("<")[0].strip("`")
        return name if name[:1].isidentifier() else UNKNOWN

    def special(self, node: Node, node_type: str) -> str | None:
        parts = named(node)
        if node_type == "this_expression":
            return f"{self.text(parts[0])}.{INSTANCE}" if parts and self.text(parts[0])[0].isupper() else "this"
        if node_type == "super_expression":
            return self.typed(parts[0]) if parts and parts[0].type == "user_type" else "super"
        if node_type == "as_expression":
            return self.typed(node.child_by_field_name("right"))
        if node_type in ("navigation_expression", "callable_reference") and parts:
            owner = "" if len(parts) == 1 else self.type_name(parts[0]) if parts[0].type in _TYPES else None
            owner = self.expression(parts[0]) if owner is None else owner
            return f"{owner}." * bool(owner) + self.name(self.text(parts[-1]))
        if node_type == "call_expression":
            callee = self._callee(node)
            owner, _, name = callee.rpartition(".")
            if owner and name in _PICKS:
                return f"{owner}.{UNWRAP}"
            return owner if owner and name in _SAME else f"{callee}.{CALL}"
        return None

    def _callee(self, call: Node) -> str:
        return self.expression(_with_arguments(call).children[0]) if call.type == "call_expression" else UNKNOWN

    def at_call(self, node: Node, parts: Parts) -> None:
        """The grammar makes a trailing lambda a call of its own."""
        if node.parent and node.parent.type == "call_expression" and _with_arguments(node.parent) == node:
            return
        inner = _with_arguments(node)
        count = len(named(_child(inner, "value_arguments"))) + (node.children[-1].type == "annotated_lambda")
        called = inner.children[0]
        self.refer("calls", self._callee(node), called.children[-1] if called.child_count else called, count)

    def at_infix(self, node: Node, parts: Parts) -> None:
        if len(operands := named(node)) == 3:
            self.refer("calls", f"{self.expression(operands[0])}.{self.name(self.text(operands[1]))}", operands[1], 1)

    def at_access(self, node: Node, parts: Parts) -> None:
        """A property, a nested type, or a function that is passed on."""
        if not _is_called(node):
            self.refer("uses", self.expression(node), node.children[-1])
        if _child(node, "::"):
            self.refer("calls", self.expression(node), node.children[-1])

    def at_bare(self, node: Node, parts: Parts) -> None:
        name = self.name(self.text(node))
        holder, before = node.parent, self.text(node.prev_sibling)
        is_named = holder is None or holder.type in _NAMING or holder.child_by_field_name("name") == node
        if not is_named and before not in (".", "?.", "::") and not _is_called(node):
            self.refer("uses", name, node)

    def on_identifier(self, node: Node) -> None:
        """A call's type arguments are masked as a part of its name."""
        if self.source[node.end_byte - 1 : node.end_byte] == b">":
            for name in re.findall(r"\b[A-Z][\w.]*", self.text(node).partition("<")[2]):
                self.refer("uses", name, node)

    def at_named_type(self, node: Node, parts: Parts) -> None:
        holder = node.parent
        if holder and holder.type == "constructor_invocation":
            holder = holder.parent
        is_base = holder and holder.type in ("delegation_specifier", "explicit_delegation")
        if not is_base and self.text(node)[:1].isalpha():
            self.refer("uses", self.type_name(node), node)

    def at_annotations(self, node: Node, parts: Parts) -> None:
        """At the top level they are masked, so the types that they name are read from their text."""
        written = self.source[node.start_byte : (node.next_sibling or node).start_byte].decode(errors="replace")
        for name in filter(None, _ANNOTATED.findall(written)):
            self.refer("uses", name, node)

    def at_file_annotation(self, node: Node, parts: Parts) -> None:
        if renamed := re.match(r'@file:\s*JvmName\(\s*"(\w+)"', self.text(node)):
            self.bind(JVM_NAME + renamed[1], UNKNOWN)

    def at_import(self, node: Node, parts: Parts) -> None:
        if inside := named(node):
            name = "".join(self.text(inside[0]).replace("`", "").split())
            self.refer("imports", module := self.module(name), node)
            known_as = self.name(self.text(inside[1])) if len(inside) > 1 else name.rpartition(".")[2]
            self.bind(STAR if node.children[-1].type == "*" else known_as, module)

    def at_type_body(self, node: Node, parts: Parts) -> None:
        """A base class is the one whose constructor is called, here or by a secondary constructor."""
        bases = [named(each)[-1] for each in named(_child(node, "delegation_specifiers")) if named(each)]
        calls_super = any(
            self.text(_child(each, "constructor_delegation_call")).startswith("super")
            for each in named(_child(node, "class_body"))
            if each.type == "secondary_constructor"
        )
        for base in bases:
            is_class = base.type == "constructor_invocation" or (calls_super and base == bases[0])
            if node.type == "object_literal":
                self.refer("uses", self.type_name(base), base)
                self.bind(THIS, f"{self.type_name(base)}.{INSTANCE}")
                self.bind("super", f"{self.type_name(base)}.{INSTANCE}")
            elif self.made:
                is_interface = self.kind_of(self.scope) == "interface"
                self.refer("extends" if is_class or is_interface else "implements", self.type_name(base), base)
        if self.made:
            self.bind("super", f"#{self.scope}.{SUPER}")

    def at_function(self, node: Node, parts: Parts) -> None:
        listed = _child(node, "function_value_parameters")
        if listed is None:
            return
        self._receive(node, listed)
        declared = next(
            (each for each in named(node) if each.type in _TYPES and each.start_byte > listed.end_byte), None
        )
        body = _child(node, "function_body")
        value = named(body)[-1:] if body and body.children[0].type == "=" else []
        self.bind(RESULT, self.typed(declared) if declared or not value else self.expression(value[0]))
        last = next((each for each in reversed(named(listed)) if each.type == "parameter"), None)
        if function := _child(last, "function_type"):
            if function.children[0].type in _TYPES:
                self.bind(LAMBDA_THIS, self.typed(function.children[0]))
            if len(given := named(_child(function, "function_type_parameters"))) == 1:
                self.bind(
                    LAMBDA_IT, self.typed(_child(given[0], *_TYPES) if given[0].type == "parameter" else given[0])
                )

    def _receive(self, node: Node, name: Node) -> None:
        receiver = _child(node, *_TYPES)
        if receiver and receiver.start_byte < name.start_byte:
            self.bind(RECEIVER, self.type_name(receiver))
            self.bind(THIS, self.typed(receiver))

    def at_property(self, node: Node, parts: Parts) -> None:
        variable = _child(node, "variable_declaration", "multi_variable_declaration")
        if variable is None:
            return
        value = _after(node, "=") or _after(_child(_child(node, "getter"), "function_body"), "=")
        if (delegate := _after(_child(node, "property_delegate"), "by")) and self._callee(delegate) == "lazy":
            value = next(reversed(named(_child(_child(delegate, "annotated_lambda"), "lambda_literal"))), None)
        if self.made:
            self._receive(node, variable)
            self.bind(VALUE, self._value(variable, self.expression(value)))
        else:
            self._declare(variable, self.expression(value), self.scope_after(node))

    def _value(self, variable: Node, otherwise: str) -> str:
        declared = _child(variable, *_TYPES)
        return self.typed(declared) if declared else otherwise

    def _declare(self, variable: Node, value: str, scope: int | None = None) -> None:
        is_several = variable.type == "multi_variable_declaration"
        for each in named(variable) if is_several else (variable,):
            name = self.name(self.text(_child(each, "identifier")))
            self.bind(name, self._value(each, UNKNOWN if is_several else value), scope)

    def at_class_parameter(self, node: Node, parts: Parts) -> None:
        name = VALUE if self.made else PARAMETER + self.text(_child(node, "identifier"))
        self.bind(name, self._value(node, UNKNOWN))

    def at_variables(self, node: Node, parts: Parts) -> None:
        declared = [each for each in named(node) if each.type.endswith("variable_declaration")]
        if node.type in ("parameter", "catch_block") and node.parent and node.parent.type != "function_type_parameters":
            self._declare(node, UNKNOWN)
        for variable in declared:
            if node.type == "for_statement":
                self._declare(variable, self.element(_after(node, "in")))
            elif node.type == "when_subject":
                self._declare(variable, self.expression(_after(node, "=")))
            else:
                self._declare(variable, "it" if len(declared) == 1 else UNKNOWN)

    def at_lambda(self, node: Node, parts: Parts) -> None:
        """What a lambda is given is worked out in the scope around it."""
        call = node.parent.parent if node.parent and node.parent.type == "annotated_lambda" else None
        callee = self._callee(call) if call else UNKNOWN
        owner, _, name = callee.rpartition(".")
        given = {MAYBE_THIS: f"{callee}{CALLED}.{LAMBDA_THIS}", "it": f"{callee}{CALLED}.{LAMBDA_IT}"}
        if owner and name in _GIVES_THIS:
            given = {THIS: owner}
        elif call and callee == "with":
            argument = _child(_child(_with_arguments(call), "value_arguments"), "value_argument")
            given = {THIS: self.expression(argument.children[-1] if argument else None)}
        elif owner and (name in _GIVES_IT or name in _EACH):
            given = {"it": owner if name in _GIVES_IT else f"{owner}.{UNWRAP}"}
        outside = self.scope
        self.open_lambda(node)
        self.facts.bindings += ((self.scope, name, value, outside) for name, value in given.items())

    def at_alias_of(self, node: Node, parts: Parts) -> None:
        if self.made and self.kind_of(self.scope) in TYPE_KINDS:
            self.bind(VALUE, self.type_name(_after(node, "=")))


def _child(node: Node | None, *types: str) -> Node | None:
    return next((each for each in node.children if each.type in types), None) if node else None


def _after(node: Node | None, token: str) -> Node | None:
    found = _child(node, token)
    return next((each for each in named(node) if each.start_byte >= found.end_byte), None) if found else None


def _with_arguments(call: Node) -> Node:
    """Of `f(x) { … }`, the part `f(x)`."""
    first = call.children[0]
    is_trailing = first.type == "call_expression" and call.children[1].type == "annotated_lambda"
    return first if is_trailing and first.children[-1].type == "value_arguments" else call


def _is_called(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "call_expression" and node.parent.children[0] == node


READER = KotlinReader
