"""C#: types and their members. A constructor is named as its class, and a property is a variable.

The grammar reads the first branch of an `#if`, and skips the others as text.
"""

import re
from collections.abc import Callable, Iterable
from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.definitions import NAMESPACE, Definition, Definitions, taking
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import field, named

TYPE_PARAMETERS = "`"  # before their number, in the flag of a generic type and in the names that are linked
_QUERY = """
(namespace_declaration name: (_) @name) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(local_function_statement name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(destructor_declaration name: (_) @name) @function
(operator_declaration "operator" @name) @function
(conversion_operator_declaration "operator" @name) @function
(indexer_declaration "this" @name) @function
(property_declaration name: (_) @name) @variable
(event_declaration name: (_) @name) @variable
(enum_member_declaration name: (_) @name) @variable
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @variable
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @variable
(record_declaration (parameter_list (parameter name: (_) @name) @variable))
"""
_FIELDS = ("field_declaration", "event_field_declaration")
_HAVE_A_BODY = ("if", "for", "foreach", "while", "do", "using", "lock", "fixed")
_REMARKS = frozenset({"preproc_region", "preproc_endregion", "preproc_pragma", "preproc_line"})  # count as comments
_TOKEN = re.compile(r'//.*|("(?:\\.|[^"\\\n])*"?|\w+|\S)')
_LATER_BRANCH = re.compile(rb"^[ \t]*#[ \t]*(else|elif)\b", re.M)
_AS_FIRST = {b"else": b"if E", b"elif": b"if  "}
_MAX_TRIES = 20  # each is one more parse of the file


class CSharpDefinitions(Definitions):
    def refine(self, definition: Definition, outer: Definition | None) -> Iterable[Definition]:
        node = definition.node
        if definition.kind == NAMESPACE:
            return (definition,)
        definition.name = _name(node, definition.name.removeprefix("@"))
        children = named(node)
        modifiers = {each.children[0].type for each in children if each.type == "modifier" and each.child_count}
        if "partial" in modifiers and definition.kind != "function":
            definition.flags |= {"partial"}
        if "partial" in modifiers and definition.kind == "function" and not node.child_by_field_name("body"):
            definition.flags |= {"declared"}
        if "file" in modifiers:
            definition.flags |= {"local"}
        for listed in (each for each in children if each.type == "type_parameter_list"):
            definition.flags |= {f"{TYPE_PARAMETERS}{len(named(listed))}"} if definition.kind != "function" else set()
        for listed in definition.captures.get("parameters", ()):
            given = [each for each in named(listed) if each.type != "identifier"]
            definition.flags |= {taking(field(each, "type") for each in given)}
        if node.type in _FIELDS:  # in `int a, b;` a change to one is none to the other
            declarator = definition.captures["name"][0].parent
            definition.parts = [*children[:-1], *named(children[-1])[:1], declarator or node]
        return (definition,)


def _name(node: Node, written: str) -> str:
    if node.type == "destructor_declaration":
        return f"~{written}"
    if node.type == "operator_declaration":
        return f"operator{field(node, 'operator')}"
    if node.type == "conversion_operator_declaration":
        return "operator " + field(node, "type").partition("<")[0].rpartition(".")[2].strip()
    return written


class CSharpSpelling(Spelling):
    """C#, as `dotnet format` and CSharpier leave it."""

    PRECEDENCE = ladder(
        "right assignment_expression lambda_expression query_expression throw_expression ref_expression",
        "right conditional_expression",
        "right ??",
        "any ||",
        "any &&",
        "left |",
        "left ^",
        "left &",
        "left == !=",
        "left < <= > >= is_expression is_pattern_expression as_expression",
        "left << >> >>>",
        "left + -",
        "left * / %",
        "left switch_expression with_expression",
        "none range_expression",
        "right prefix_unary_expression cast_expression await_expression",
        "none conditional_access_expression",
        "left member_access_expression invocation_expression element_access_expression postfix_unary_expression",
    )
    NUMBERS = frozenset({"integer_literal", "real_literal"})
    SORTED: ClassVar = frozenset({"modifier", "using_directive"})
    DIRECTIVES = frozenset({"preproc_else"})  # with its branch, where that is skipped as text

    def children(self, node: Node) -> list[Node | str]:
        """A directive's `#` is a node of its own."""
        items = super().children(node)
        return [item for item in items if (item != "#" if isinstance(item, str) else item.type not in _REMARKS)]

    def items(self, node: Node) -> list[Node | str]:
        if node.type.removesuffix("_statement") in _HAVE_A_BODY:
            return self._braced(node)
        return self.in_order(super().items(node))

    def _braced(self, node: Node) -> list[Node | str]:
        """A lone statement is spelled as a block."""
        items: list[Node | str] = []
        for item in self.children(node):
            is_lone = not isinstance(item, str) and item.type.endswith("_statement")
            items += ("{", item, "}") if is_lone else (item,)
        return items

    def on_compilation_unit(self, node: Node) -> Items:
        return self.unconditional_first([item for item in self.children(node) if item != ";"])

    def on_namespace_declaration(self, node: Node) -> Items:
        return self._namespace(node, node.child_by_field_name("body"))

    def on_file_scoped_namespace_declaration(self, node: Node) -> Items:
        return self._namespace(node, None)

    def _namespace(self, node: Node, body: Node | None) -> Items:
        """With or without braces."""
        items = [item for item in self.children(node) if item != body] + (self.children(body) if body else [])
        return ["namespace", *self.in_order([item for item in items[1:] if item not in ("{", "}", ";")]), "}"]

    def on_preproc_if(self, node: Node) -> Items:
        """Also the other directives, and a branch that couldn't be parsed."""
        return ["#", *filter(None, _TOKEN.findall(self.text(node).lstrip("# \t")))]

    on_preproc_else = on_preproc_endif = on_preproc_define = on_preproc_undef = on_preproc_if

    def on_attribute_list(self, node: Node) -> Items:
        """`[A, B()]` is `[A][B]`."""
        target = [each for each in named(node) if each.type == "attribute_target_specifier"]
        items: list[Node | str] = []
        for each in named(node)[len(target) :]:
            items += ("[", *target, each, "]")
        return items

    def on_attribute_argument_list(self, node: Node) -> Items:
        return self.children(node) if named(node) else []

    def on_object_creation_expression(self, node: Node) -> Items:
        """`new A() { B = 1 }` needs no parentheses."""
        arguments = node.child_by_field_name("arguments")
        is_idle = arguments and not named(arguments) and node.child_by_field_name("initializer")
        return [item for item in self.children(node) if not (is_idle and item == arguments)]

    def on_array_rank_specifier(self, node: Node) -> Items:
        return self.children(node)  # `[,]` has no trailing comma

    on_type_argument_list = on_array_rank_specifier

    def on_string_literal(self, node: Node) -> Items:
        return [literals.string(self.text(node))]

    on_verbatim_string_literal = on_character_literal = on_interpolation_format_clause = on_string_literal

    def on_raw_string_literal(self, node: Node) -> Items:
        return [literals.without_margin(self.text(node), self.text(node))]

    def on_interpolated_string_expression(self, node: Node) -> Items:
        whole = self.text(node)
        margin = whole if whole.lstrip("$").startswith('"""') else ""  # only a raw string has one
        pieces = self.pieces(node, "interpolation", node.start_byte, node.end_byte)
        return [literals.without_margin(each, margin) if isinstance(each, str) else each for each in pieces]


def _with_every_branch(source: bytes, parse: Callable[[bytes], Node]) -> Node:
    """The branches are read one after the other, but for those that can't be, such as two heads for one method."""
    branches = list(_LATER_BRANCH.finditer(source))
    root = parse(_opened(source, branches))
    if not branches or not root.has_error or (plain := parse(source)).has_error:
        return root
    root = plain
    readable: list[re.Match[bytes]] = []
    for branch in branches[:_MAX_TRIES]:
        if not (tried := parse(_opened(source, [*readable, branch]))).has_error:
            root = tried
            readable.append(branch)
    return root


def _opened(source: bytes, branches: list[re.Match[bytes]]) -> bytes:
    masked = bytearray(source)
    for branch in branches:
        masked[branch.start(1) : branch.end(1)] = _AS_FIRST[branch[1]]
    return bytes(masked)


DEFINITIONS = CSharpDefinitions(_QUERY)
SPELLING = CSharpSpelling
TREE = _with_every_branch
