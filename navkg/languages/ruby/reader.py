"""Ruby's requires, constants, mixins and calls, and the methods that Rails' macros name."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import CALL, INSTANCE, MIXIN, OWNER, RESULT, UNKNOWN, VALUE, WRAP
from navkg.codegraph.readers.queries import Parts, QueryReader
from navkg.languages.ruby import ASSOCIATIONS, literal_name, option
from navkg.symbols.definitions import Definition
from navkg.symbols.grammars import named

EXTENDED = "extend "  # in a class's scope: the modules whose methods it has itself
CLASS_OF = "class of "  # before an association's name: the constant that Rails makes of it

_CALLBACK = re.compile(r"(?:skip_|prepend_|append_)?(?:before|after|around)_\w+|validate|helper_method")
_ITERATORS = frozenset({"each", "each_with_index", "find_each", "map", "flat_map", "filter_map", "select", "reject"})
_NOT_CALLS = frozenset({"method", "singleton_method", "setter", "alias", "undef"})  # where an identifier is a name


class RubyReader(QueryReader):
    QUERY = """
    (call receiver: (_) @receiver method: (_) @name) @call
    (call method: (_) @name) @call
    (call !receiver method: (identifier) @name arguments: (_) @arguments) @macro
    [(identifier) (super)] @bare
    [(constant) (scope_resolution)] @constant
    (superclass [(constant) (scope_resolution)] @extends)
    (superclass (element_reference object: (_) @extends))
    (assignment left: (constant)
      right: (call receiver: (_) @_class arguments: (argument_list . (_) @extends) (#eq? @_class "Class")))
    (assignment left: (_) @target right: (_) @value) @assignment
    (operator_assignment left: (_) @target operator: "||=" right: (_) @value) @assignment
    (operator_assignment left: (instance_variable) @value operator: "||=") @same
    (parenthesized_statements (_) @value .) @same
    (element_reference object: (_) @value) @element
    [(block) (do_block) (lambda)] @block
    (block_parameters . (identifier) @item)
    (rescue exceptions: (exceptions . (_) @type .) variable: (exception_variable (identifier) @local))
    (method_parameters (identifier) @local) (lambda_parameters (identifier) @local)
    (block_parameters (identifier) @local) (destructured_parameter (identifier) @local)
    (optional_parameter name: (_) @local) (keyword_parameter name: (_) @local) (block_parameter name: (_) @local)
    (splat_parameter name: (_) @local) (hash_splat_parameter name: (_) @local)
    (left_assignment_list (identifier) @local) (rest_assignment (identifier) @local)
    (exception_variable (identifier) @local) (for pattern: (identifier) @local)
    (array_pattern (identifier) @local) (as_pattern name: (_) @local) (in_clause pattern: (identifier) @local)
    (keyword_pattern key: (hash_key_symbol) @local !value) (keyword_pattern value: (identifier) @local)
    (pair key: (hash_key_symbol) @bare !value)
    (pair key: (hash_key_symbol) @_key value: (simple_symbol) @condition (#any-of? @_key "if" "unless" "with"))
    [(method) (singleton_method)] @result
    """
    NAMES: ClassVar = frozenset({"constant", "self"})
    LITERALS = frozenset({"string", "array", "hash", "simple_symbol", "integer", "float", "regex", "string_array"})
    ENVIRONMENT = re.compile(rb"""\bENV(?:\[(?![^\]\n]{0,200}+\]\s*=[^=~])|\.(?:fetch|key\?)[( ])\s*["'](\w+)["']""")

    def __init__(self, grammar: str, source: bytes) -> None:
        super().__init__(grammar, source)
        self._locals: set[tuple[int, str]] = set()

    def signature(self, definition: Definition) -> str:
        return "static" * ("static" in definition.flags)  # which overrides no instance's method

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type in ("identifier", "super", "hash_key_symbol"):
            name = self.text(node)
            return name if self._holder(name) is not None else f"{name}.{CALL}"
        if node_type in ("instance_variable", "class_variable"):
            return f"{OWNER}.{INSTANCE}.{self.text(node)}"
        if node_type == "scope_resolution":
            return self.type_name(node) if self.text(node).lstrip(":")[:1].isupper() else UNKNOWN
        return None

    def _holder(self, name: str) -> int | None:
        """The scope of a local variable. Blocks see those around them, and methods don't."""
        scope = self.scope
        while (scope, name) not in self._locals:
            if self.kind_of(scope):
                return None
            scope = self.parent_of(scope)
        return scope

    def _assign(self, name: str, value: str, scope: int) -> None:
        self._locals.add((scope, name))
        self.bind(name, value, scope)

    def at_local(self, node: Node, parts: Parts) -> None:
        if (self.scope, self.text(node)) not in self._locals:
            self._assign(self.text(node), self.value(parts), self.scope)

    def at_item(self, node: Node, parts: Parts) -> None:
        call = node.parent and node.parent.parent and node.parent.parent.parent
        if call and self.field(call, "method") in _ITERATORS:
            self._assign(self.text(node), self.element(call.child_by_field_name("receiver")), self.scope)

    def at_assignment(self, node: Node, parts: Parts) -> None:
        target, name = parts["target"], self.text(parts["target"])
        value = self.expression(parts["value"])
        if target.type == "identifier":
            holder = self._holder(name)
            self._assign(name, value, self.scope if holder is None else holder)
        elif self.made and self.kind_of(self.scope) == "variable":
            self.bind(VALUE, value if len(self.made) == 1 else UNKNOWN)
        elif target.type in ("instance_variable", "class_variable") and parts["value"].type != "nil":
            self.bind(name, value, self._class())

    def _class(self) -> int:
        return self.scope_around("class", "module")

    def at_result(self, node: Node, parts: Parts) -> None:
        """A method with one way out gives what its last statement does."""
        body = node.child_by_field_name("body")
        statements = named(body) if body and body.type == "body_statement" else [body]
        if body and statements and "return" not in self.text(body):
            self.bind(RESULT, self.expression(statements[-1]))

    def at_call(self, node: Node, parts: Parts) -> None:
        callee, holder = self.expression(node).removesuffix(f".{CALL}"), node.parent
        is_assigned = holder and holder.type == "assignment" and holder.children[0] == node
        self.refer("calls", callee + "=" * bool(is_assigned), parts["name"])

    def at_bare(self, node: Node, parts: Parts) -> None:
        """A name alone is a call, unless it is a local variable."""
        name, holder = self.text(node), node.parent
        if holder is None or self._holder(name) is not None or "local" in self._matched[node.id]:
            return
        is_name = holder.type in _NOT_CALLS and holder.child_by_field_name("body") != node
        if not is_name and holder.child_by_field_name("method") != node:
            self.refer("calls", name, node)

    def at_constant(self, node: Node, parts: Parts) -> None:
        holder = node.parent
        if holder is None or holder.type == "scope_resolution" or self._matched[node.id].keys() & {"extends", "mixed"}:
            return
        is_defined = node in (holder.child_by_field_name("name"), holder.child_by_field_name("method"))
        if not is_defined and not (holder.type == "assignment" and holder.children[0] == node):
            self.refer("uses", self.expression(node), node)

    def at_condition(self, node: Node, parts: Parts) -> None:
        """`if: :paid?` on a macro in a class's body."""
        if self.kind_of(self.named_scope()) in ("class", "module") and self._class():
            self.refer("calls", f"{OWNER}.{INSTANCE}.{literal_name(node)}", node)

    def at_macro(self, node: Node, parts: Parts) -> None:
        macro, arguments = self.text(parts["name"]), named(parts["arguments"])
        names = [name for name in map(literal_name, arguments) if name]
        if macro in ("require", "require_relative", "require_dependency", "load", "autoload"):
            if arguments and arguments[-1].type == "string" and literal_name(arguments[-1]):
                self.refer("imports", self.module("./" * (macro == "require_relative") + names[-1]), node)
        elif macro in ("include", "prepend", "extend"):
            self._mix(macro, [each for each in arguments if each.type in ("constant", "scope_resolution")])
        elif self.made:
            self._describe(macro, node, names)
        elif _CALLBACK.fullmatch(macro) and self._class():
            for name in names:
                self.refer("calls", f"{OWNER}.{INSTANCE}.{name}", node)

    def _mix(self, macro: str, modules: list[Node]) -> None:
        if self._class() and self.named_scope() == self._class():
            for module in reversed(modules):
                if macro == "extend":
                    self.bind(EXTENDED, self.type_name(module), self._class())
                else:
                    self._matched[module.id]["mixed"] = {}
                    self.facts.references.append(
                        (self._class(), MIXIN, self.type_name(module), module.start_point[0] + 1, -1)
                    )

    def _describe(self, macro: str, call: Node, names: list[str]) -> None:
        """What the methods that a macro has just defined return."""
        if macro in ASSOCIATIONS and not option(call, "polymorphic"):
            given = option(call, "class_name")
            is_many = "many" in macro
            model = self.name(literal_name(given)) if given else CLASS_OF + names[0] + "*" * is_many
            self.refer("uses", model, call)
            self.bind(RESULT, f"{model}.{INSTANCE}" + f".{WRAP}" * is_many)
        elif macro == "scope":
            self.bind(RESULT, OWNER)
        elif macro == "alias_method" and len(names) == 2:
            self.refer("calls", f"{OWNER}.{INSTANCE}.{names[1]}", call)
        elif macro.startswith("attr"):
            for scope in self.made:
                self.bind(RESULT, f"{OWNER}.{INSTANCE}.@{self.facts.scopes[scope][0].rpartition('.')[2]}", scope)


READER = RubyReader
