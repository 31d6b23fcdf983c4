"""Ruby: classes, modules, methods and constants, and the methods that `attr_reader` and its kin make."""

from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import SCOPE_ONLY, Definition
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import field, named, text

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


class RubyDefinitions(Definitions):
    """The flag `static` marks a method of the class itself, and `shared` one that its instances have too.

    An `attribute` only passes a value on.
    """

    def __init__(self) -> None:
        super().__init__(_QUERY)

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


DEFINITIONS = RubyDefinitions()
