"""Ruby: classes, modules, methods and constants, and the methods that `attr_reader` and its kin make."""

import re
from collections.abc import Iterable
from functools import cached_property
from textwrap import dedent
from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.definitions import SCOPE_ONLY, Definition, Definitions
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import field, find, named, text

# The calls that define a method for each name that they are given, and how those methods' names end.
_FOR_EACH = {
    **dict.fromkeys(("attr", "attr_reader", "cattr_reader", "mattr_reader", "delegate"), ("",)),
    **dict.fromkeys(("attr_writer", "cattr_writer", "mattr_writer"), ("=",)),
    **dict.fromkeys(("attr_accessor", "cattr_accessor", "mattr_accessor", "class_attribute"), ("", "=")),
}
ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
_FOR_FIRST = ("alias_method", "define_method", "define_singleton_method", "scope", *ASSOCIATIONS)
_CLASS_SIDE = ("scope", "define_singleton_method")
_BOTH_SIDES = ("cattr", "mattr", "class_attribute")

_QUERY = f"""
(class name: (_) @name) @class
(module name: (_) @name) @module
(singleton_class value: [(constant) (scope_resolution)] @name) @impl
(method name: (_) @name) @function
(singleton_method object: [(constant) (scope_resolution)] @owner name: (_) @name) @function
(singleton_method name: (_) @name) @function
(alias name: (_) @name) @function
(assignment left: [(constant) (scope_resolution)] @name
  right: (call receiver: (_) @_maker method: (_) @_new
    (#match? @_maker "^(::)?(Struct|Class|Data)$") (#any-of? @_new "new" "define"))) @class
(assignment left: [(constant) (scope_resolution)] @name) @variable
(assignment left: (left_assignment_list (constant) @name)) @variable
(operator_assignment left: (constant) @name) @variable
(call !receiver method: (identifier) @name arguments: (_) @arguments
  (#match? @name "^({"|".join((*_FOR_EACH, *_FOR_FIRST))})$")) @function
"""
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}


class RubyDefinitions(Definitions):
    """The flag `static` marks a method of the class itself, and `shared` one that its instances have too.

    An `attribute` only passes a value on.
    """

    def refine(self, definition: Definition, outer: Definition | None) -> Iterable[Definition]:
        node = definition.node
        if definition.kind == "variable" and "<<" in field(node, "right"):
            definition.parts = [node, *_heredoc_after(node)]
        top, is_qualified, _ = definition.name.partition(".")
        if outer and is_qualified and definition.kind in ("class", "module") and outer.name.startswith(f"{top}."):
            definition.flags |= {"rooted"}  # `class Shop::Error`, in Shop::Cart
        if definition.kind != "function":
            return (definition,)
        if outer and definition.name.startswith(f"{outer.name.rpartition('.')[2]}."):  # `def Cart.open`, in Cart
            definition.name = definition.name.partition(".")[2]
        made = _generated(definition, outer) if node.type == "call" else [definition]
        for each in made:
            each.name = each.name.removeprefix(":")
            each.kind = "method" if outer and outer.kind == "module" else each.kind
            if node.type == "singleton_method" or _is_on_class_side(node):
                each.flags |= {"static"}
            if node.type == "singleton_method" and node.children[1].type not in ("self", "constant"):
                each.flags |= {"local"}  # one object's own
        return made


def literal_name(node: Node) -> str:
    """The name that a symbol or a plain string gives."""
    is_plain = node.type == "string" and [child.type for child in named(node)] == ["string_content"]
    return text(node)[1:] if node.type == "simple_symbol" else text(named(node)[0]) if is_plain else ""


def option(call: Node, key: str) -> Node | None:
    """The value of a keyword argument."""
    pairs = (each for each in named(call.child_by_field_name("arguments")) if each.type == "pair")
    return next((pair.child_by_field_name("value") for pair in pairs if field(pair, "key").strip(":") == key), None)


def _generated(call: Definition, outer: Definition | None) -> list[Definition]:
    if outer is None or outer.kind not in ("class", "module", SCOPE_ONLY):
        return []
    macro, node, arguments = call.name, call.node, named(call.captures["arguments"][0])
    names = [each for each in (arguments if macro in _FOR_EACH else arguments[:1]) if literal_name(each)]
    options = [each for each in arguments if not literal_name(each)]
    prefix = option(node, "prefix") if macro == "delegate" else None
    prefix = option(node, "to") if prefix and prefix.type == "true" else prefix
    start = f"{literal_name(prefix)}_" if prefix and literal_name(prefix) else ""
    made = []
    for name in names:
        for ending in _FOR_EACH.get(macro, ("",)):
            parts: list[Node | str] = [macro, *options, name] if macro in _FOR_EACH else [node]
            made.append(each := Definition(start + literal_name(name) + ending, "function", node, parts))
            each.captures = {"name": [name]}
            each.flags = frozenset(["static"] * (macro in _CLASS_SIDE) + ["shared"] * macro.startswith(_BOTH_SIDES))
            each.flags |= {"attribute"} if macro in _FOR_EACH else set()
    return made


def _is_on_class_side(node: Node) -> bool:
    """In `class << self`, or in a concern's `class_methods do`."""
    while node.parent and node.type not in ("class", "module"):
        node = node.parent
        if node.type == "singleton_class" or (node.type == "call" and field(node, "method") == "class_methods"):
            return True
    return False


def _heredoc_after(statement: Node) -> list[Node]:
    """The grammar puts a heredoc's text after the statement that opens it."""
    after = statement.next_sibling or (statement.parent.next_sibling if statement.parent else None)
    while after and after.type == "comment":
        after = after.next_sibling
    return [after] if after and after.type == "heredoc_body" else []


class RubySpelling(Spelling):
    """Ruby, whichever style RuboCop or Standard is set to."""

    PRECEDENCE = ladder(
        "left if_modifier unless_modifier while_modifier until_modifier",
        "left and or",
        "right not defined?",
        "right assignment operator_assignment rescue_modifier",
        "right conditional",
        "none range",
        "any ||",
        "any &&",
        "none <=> == === != =~ !~",
        "left < <= > >=",
        "left | ^",
        "left &",
        "left << >>",
        "left + -",
        "left * / %",
        "right unary splat_argument hash_splat_argument block_argument",
        "right **",
        "left element_reference scope_resolution",
    )
    BINARY: ClassVar = frozenset({"binary"})
    GROUPS: ClassVar = frozenset({"parenthesized_statements"})
    NUMBERS = frozenset({"integer", "float"})

    def needs_parentheses(self, inner: Node, group: Node, parent: Node) -> bool:
        if parent.type == "call":  # its receiver
            return self.rank(inner)[0] < self.PRECEDENCE["element_reference"][0]
        return not parent.type.endswith("_modifier") and super().needs_parentheses(inner, group, parent)

    def on_body_statement(self, node: Node) -> Items:
        statements = (each for each in named(node) if each.type != "empty_statement")
        return [item for statement in statements for item in (statement, ";")]

    on_program = on_block_body = on_then = on_do = on_body_statement

    def on_else(self, node: Node) -> Items:
        return ["ensure" if node.type == "ensure" else "else", *self.on_body_statement(node)]

    on_ensure = on_else

    def on_begin(self, node: Node) -> Items:
        return ["begin", *self.on_body_statement(node), "end"]

    def on_class(self, node: Node) -> Items:
        """The head ends in one semicolon, a body is there even if it is one expression, and `end` closes it."""
        body = node.child_by_field_name("body")
        head = [item for item in self.children(node) if item not in (";", "=", "end", body)]
        is_endless = body is not None and body.type != "body_statement"
        return [*head, ";", *([body] if body else []), *[";"] * is_endless, "end"]

    on_module = on_singleton_class = on_method = on_singleton_method = on_class

    def on_argument_list(self, node: Node) -> Items:
        """Always in parentheses, unless there are none and that makes no difference."""
        inside = [item for each in named(node) for item in (",", each)][1:]
        is_super = node.parent is not None and field(node.parent, "method") == "super"
        return ["(", *inside, ")"] if inside or is_super else []

    on_method_parameters = on_lambda_parameters = on_argument_list

    def on_block(self, node: Node) -> Items:
        return ["{", *named(node), "}"]

    on_do_block = on_block

    def on_call(self, node: Node) -> Items:
        block = node.child_by_field_name("block")
        if block and node.child_count == 2 and field(node, "method") == "lambda":
            listed = block.child_by_field_name("parameters")
            rest = [each for each in named(block) if each != listed]
            return ["->", *(self.on_argument_list(listed) if listed else ()), "{", *rest, "}"]
        return ["." if item == "::" else item for item in self.children(node)]

    def on_if(self, node: Node) -> Items:
        """A modifier and a ternary are spelled as the long form."""
        condition, then, otherwise = (
            node.child_by_field_name(name) for name in ("condition", "consequence", "alternative")
        )
        then = then or node.child_by_field_name("body")
        keyword = "if" if node.type == "conditional" else node.type.removesuffix("_modifier")
        items: list[Node | str | None] = [keyword, condition and self.ungrouped(condition), ";"]
        if node.type == "conditional":
            items += (then and self.ungrouped(then), ";", "else", otherwise and self.ungrouped(otherwise), ";")
        else:
            items += (then, ";" if keyword != node.type else None, otherwise)
        return [*filter(None, items), "end"]

    on_unless = on_elsif = on_if_modifier = on_unless_modifier = on_conditional = on_if

    def on_when(self, node: Node) -> Items:
        return [item for item in self.children(node) if item != ";"]

    on_case = on_case_match = on_in_clause = on_rescue = on_when

    def on_pair(self, node: Node) -> Items:
        """`a: 1` is `:a => 1`, and `a:` is `a: a`."""
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if key is None or "=>" in self.children(node):
            return self.children(node)
        name = [literals.string(self.text(key))] if key.type == "hash_key_symbol" else self.on_string(key)
        return [":", *name, "=>", value or self.text(key)]

    def on_simple_symbol(self, node: Node) -> Items:
        return [":", literals.string(self.text(node)[1:])]

    def on_delimited_symbol(self, node: Node) -> Items:
        return [":", *self.on_string(node)]

    def on_string_array(self, node: Node) -> Items:
        mark, opener = [":"] * (node.type == "symbol_array"), self.text(node)[:3]
        words = ([",", *mark, *self._pieces(each, each.start_byte, each.end_byte, opener)] for each in named(node))
        return ["[", *[item for word in words for item in word][1:], "]"]

    on_symbol_array = on_string_array

    def on_string(self, node: Node) -> Items:
        """Adjacent literals are one string, in which only the value and the interpolations count."""
        items: list[Node | str] = []
        for part in named(node) if node.type == "chained_string" else [node]:
            if part.child_count < 2:
                return [self.text(node)]
            opener, closer = part.children[0], part.children[-1]
            first, *rest = self._pieces(part, opener.end_byte, closer.start_byte, self.text(opener))
            items[-1:] = [f"{items[-1]}{str(first)[1:]}" if items else first, *rest]
        return items

    on_chained_string = on_string

    def on_subshell(self, node: Node) -> Items:
        return ["`", *self.on_string(node)]

    def on_regex(self, node: Node) -> Items:
        opener, closer = node.children[0], node.children[-1]
        pieces = self._pieces(node, opener.end_byte, closer.start_byte, "")
        flags = "".join(sorted(self.text(closer)[1:]))
        margin = r"\n[ \t]*" if "x" in flags else r"\n"
        plain = (re.sub(margin, "\n", each.replace("\\/", "/")) if isinstance(each, str) else each for each in pieces)
        return ["/", *plain, f"/{flags}"]

    def on_character(self, node: Node) -> Items:
        return [literals.string(literals.unescape(self.text(node)[1:]))]

    def _pieces(self, node: Node, start: int, end: int, opener: str) -> list[Node | str]:
        """The text between `start` and `end`, and the interpolations in it. With no `opener`, as it is written."""
        pieces = self.pieces(node, "interpolation", start, end)
        return [literals.string(_value(each, opener)) if isinstance(each, str) else each for each in pieces]

    def on_heredoc_beginning(self, node: Node) -> Items:
        """The text counts here. The grammar puts it after the statement, as if it were a comment."""
        if not self._heredocs:
            root = node
            while root.parent:
                root = root.parent
            starts, bodies = (find("ruby", root, frozenset({each})) for each in ("heredoc_beginning", "heredoc_body"))
            self._heredocs.update(zip((start.id for start in starts), bodies, strict=False))
        body = self._heredocs.get(node.id)
        if body is None or not body.child_count:
            return [self.text(node)]
        pieces = self._pieces(body, body.start_byte, body.children[-1].start_byte, "")
        written = "\0".join(each[1:] for each in pieces if isinstance(each, str)).removeprefix("\n").rstrip(" \t")
        written = dedent(written) if self.text(node).startswith("<<~") else written
        values = (written if "'" in self.text(node) else literals.unescape(written)).split("\0")
        inside = [each for each in pieces if not isinstance(each, str)]
        return [*["`"] * ("`" in self.text(node)), *map(literals.string, values), *inside]

    def on_heredoc_body(self, node: Node) -> Items:
        return []

    @cached_property
    def _heredocs(self) -> dict[int, Node]:
        return {}


def _value(written: str, opener: str) -> str:
    if not opener or "\\" not in written:
        return written
    delimiters = re.escape(opener[-1] + _CLOSING.get(opener[-1], ""))
    if opener.lstrip(":").startswith(("'", "%q", "%w", "%i", "%s")):
        return re.sub(rf"\\([\\{delimiters}])", r"\1", written)
    return literals.unescape(re.sub(rf"\\([#{delimiters}])|(\\.)", lambda match: match[1] or match[2], written))


DEFINITIONS = RubyDefinitions(_QUERY)
SPELLING = RubySpelling
