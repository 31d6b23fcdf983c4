"""Swift: definitions and fingerprints. An extension's members are named as its type's."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.link.namespaces import Namespaces
from navkg.codegraph.readers.queries import QueryReader
from navkg.symbols.definitions import SCOPE_ONLY, Definition, Definitions
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling
from navkg.symbols.grammars import field, is_trivia, named, text

_QUERY = """
(class_declaration declaration_kind: "extension" name: (_) @name) @impl
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: ["class" "struct" "actor"] name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type
(function_declaration "func" @name) @function
(protocol_function_declaration "func" @name) @function
(init_declaration "init" @name) @function
(deinit_declaration "deinit" @name) @function
(subscript_declaration "subscript" @name) @function
(macro_declaration (simple_identifier) @name) @macro
(property_declaration name: (pattern (simple_identifier) @name)) @variable
(property_declaration name: (pattern (pattern (simple_identifier) @name))) @variable
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @variable
(enum_entry name: (simple_identifier) @name) @variable
"""
_BODIES = frozenset({"source_file", "class_body", "enum_class_body", "protocol_body"})
# Where an expression stands alone, so that parentheses around it say nothing.
_ALONE = frozenset({"if_statement", "guard_statement", "while_statement", "switch_statement", "repeat_while_statement"})
_LISTS = ("property_declaration", "enum_entry")
_ACCESS = frozenset({"open", "public", "package", "internal", "fileprivate", "private"})


class SwiftDefinitions(Definitions):
    def refine(self, definition: Definition, outer: Definition | None) -> Iterable[Definition]:
        holder = definition.node.parent
        if definition.kind == "variable" and (definition.name == "_" or not holder or holder.type not in _BODIES):
            return ()
        if definition.node.type in _LISTS:  # in `case a, b` a change to one is none to the other
            start = definition.captures["name"][0].start_byte
            head, bindings = _bindings(definition.node)
            own = next((each for each in reversed(bindings) if each and each[0].start_byte <= start), [])
            definition.parts = [*head, *own] if len(bindings) > 1 else definition.parts
        name = definition.captures["name"][0]
        written = text(name.next_sibling if name.type == "func" else name)  # which may be an operator
        if definition.kind == SCOPE_ONLY and written.startswith("["):
            definition.name = "Dictionary" if ":" in written else "Array"
        elif definition.kind == SCOPE_ONLY:
            definition.name = definition.name.partition("<")[0]
        else:  # the dots of an operator such as ..< would read as steps of a name
            definition.name = written.strip("`").replace(".", "·")
        return (definition,)


def _bindings(node: Node) -> tuple[list[Node], list[list[Node]]]:
    """What `let a = 1, b = 2` or `case a, b` starts with, and each binding. In `var a, b: Int` both have the type."""
    children = [each for each in node.children if not is_trivia(each) and each.type != ";"]
    first = node.child_by_field_name("name")
    start = children.index(first) if first in children else 0
    runs = groupby(children[start:], lambda each: each.type == ",")
    bindings = [list(run) for is_comma, run in runs if not is_comma]
    for later, earlier in pairwise(reversed(bindings)):
        earlier += [each for each in later if each.type == "type_annotation"] if len(earlier) == 1 else []
    return children[:start], bindings


class SwiftSpelling(Spelling):
    """As swift-format leaves it."""

    GROUPS: ClassVar = frozenset()
    NUMBERS = frozenset({"integer_literal", "real_literal", "hex_literal", "oct_literal", "bin_literal"})
    SORTED = frozenset({"import_declaration"})

    def children(self, node: Node) -> list[Node | str]:
        items = [item for item in super().children(node) if item != ";"]
        if node.type.endswith("_declaration") or node.type == "enum_entry":
            return [*self._modifiers(node), *(each for each in items if each not in _of_type(node, "modifiers"))]
        return items

    def _modifiers(self, node: Node) -> list[Node | str]:
        """Attributes in their order, then sorted keywords. An extension's access level is spelled on its members."""
        modifiers = _modifiers_of(node)
        keywords = ["".join(self.text(each).split()) for each in modifiers if each.type != "attribute"]
        holder = node.parent.parent if node.parent else None
        if _is_extension(node):
            keywords = [each for each in keywords if each not in _ACCESS]
        elif holder is None:  # at the top of a file, the two mean the same
            keywords = [each.replace("fileprivate", "private") for each in keywords]
        elif _is_extension(holder) and _ACCESS.isdisjoint(keywords):
            given = _ACCESS.intersection(map(self.text, _modifiers_of(holder))) - {"internal"}
            keywords += ("fileprivate" if each == "private" else each for each in given)
        return [*(each for each in modifiers if each.type == "attribute"), *sorted(keywords)]

    def on_modifiers(self, node: Node) -> Items:
        return self._modifiers(node.parent or node)

    def on_source_file(self, node: Node) -> Items:
        return self.unconditional_first(self.children(node))

    def on_statements(self, node: Node) -> Items:
        """A body of one expression needs no `return`."""
        only = named(node)[0] if len(named(node)) == 1 else None
        is_body = node.parent and node.parent.type in ("function_body", "computed_property", "computed_getter")
        if is_body and only and only.type == "control_transfer_statement" and self.children(only)[:1] == ["return"]:
            return self.children(only)[1:]
        return self.children(node)

    def on_property_declaration(self, node: Node) -> Items:
        """Each binding as a declaration of its own."""
        head, bindings = _bindings(node)
        start = [*self._modifiers(node), *(each for each in head if each.type != "modifiers")]
        return [item for binding in bindings for item in (*start, *binding)]

    on_enum_entry = on_property_declaration

    def on_computed_property(self, node: Node) -> Items:
        """`{ get { x } }` is `{ x }`."""
        inside = named(node)
        getter = self.children(inside[0]) if [each.type for each in inside] == ["computed_getter"] else []
        return getter[1:] if len(getter) > 1 and self.tokens(getter[0]) == ["get"] else self.children(node)

    def on_function_declaration(self, node: Node) -> Items:
        """With no `-> Void`."""
        items = self.children(node)
        arrow = items.index("->") if "->" in items[:-1] else None
        return items[:arrow] + items[arrow + 2 :] if arrow and self.tokens(items[arrow + 1]) == ["(", ")"] else items

    on_protocol_function_declaration = on_function_declaration

    def on_user_type(self, node: Node) -> Items:
        """In its short form, if it has one."""
        name, *rest = named(node) or [node]
        arguments = named(rest[0]) if [each.type for each in rest] == ["type_arguments"] else []
        match self.text(name), arguments:
            case "Array", [element]:
                return ["[", element, "]"]
            case "Dictionary", [key, value]:
                return ["[", key, ":", value, "]"]
            case "Optional", [wrapped]:
                return [wrapped, "?"]
        return ["(", ")"] if self.text(node) == "Void" else self.children(node)

    def on_if_statement(self, node: Node) -> Items:
        """`let _ = a` is `a != nil`."""
        items = self.children(node)
        for index in reversed(range(len(items) - 3)):
            head = [item if isinstance(item, str) else self.text(item) for item in items[index : index + 3]]
            if head == ["let", "_", "="]:
                items[index : index + 4] = [items[index + 3], "!=", "nil"]
        return items

    on_guard_statement = on_while_statement = on_if_statement

    def on_optional_type(self, node: Node) -> Items:
        """`T??` has two marks."""
        wrapped = node.children[0]
        return [wrapped, *"?" * self.between(wrapped.end_byte, node.end_byte).count("?")]

    def on_tuple_expression(self, node: Node) -> Items:
        is_idle = len(named(node)) == 1 and node.parent and node.parent.type in _ALONE
        return named(node) if is_idle else self.items(node)

    def on_call_suffix(self, node: Node) -> Items:
        """`f() { … }` is `f { … }`."""
        first, *rest = self.children(node)
        return rest if rest and self.tokens(first) == ["(", ")"] else [first, *rest]

    def on_line_string_literal(self, node: Node) -> Items:
        *pieces, last = self.pieces(node, "interpolated_expression", node.start_byte, node.end_byte)
        pieces = [*(each.rstrip() if isinstance(each, str) else each for each in pieces), last]
        whole = self.text(node)
        return [literals.without_margin(each, whole) if isinstance(each, str) else each for each in pieces]

    on_multi_line_string_literal = on_raw_string_literal = on_regex_literal = on_line_string_literal


def _of_type(node: Node, wanted: str) -> list[Node]:
    return [each for each in node.children if each.type == wanted]


def _modifiers_of(node: Node) -> list[Node]:
    return [each for listed in _of_type(node, "modifiers") for each in named(listed)]


def _is_extension(node: Node) -> bool:
    return field(node, "declaration_kind") == "extension"


DEFINITIONS = SwiftDefinitions(_QUERY)
SPELLING = SwiftSpelling
READER = QueryReader
LINKING = Namespaces
