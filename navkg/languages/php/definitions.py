"""PHP: types, functions, methods, constants and properties, which are named without their `$`."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from tree_sitter import Node

from navkg.symbols.definition import NAMESPACE, Definition
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import is_trivia, text

_QUERY = """
(namespace_definition name: (_) @name) @namespace
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_case name: (_) @name) @variable
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
(const_declaration (const_element . (name) @name)) @variable
(property_declaration (property_element name: (variable_name (name) @name))) @variable
(function_call_expression function: (name) @_define (#eq? @_define "define")
  arguments: (arguments . (argument (_ . (string_content) @name .)))) @variable
"""


class PhpDefinitions(Definitions):
    def __init__(self) -> None:
        super().__init__(_QUERY)

    def refine(self, definition: Definition, outer: Definition | None) -> Iterable[Definition]:
        node, name = definition.node, definition.captures["name"][0]
        if node.parent and node.parent.parent and node.parent.parent.type == "anonymous_class":
            definition.flags |= {"local"}
        elif node.type == "function_call_expression" and outer and outer.kind != NAMESPACE:
            return ()
        if node.type in ("const_declaration", "property_declaration"):  # one of `const A = 1, B = 2`
            own = name.parent if node.type == "const_declaration" else name.parent and name.parent.parent
            shared = [each for each in _head(node) if not each.type.endswith("_modifier")]
            definition.parts = [*modifiers(node), *shared, own or node]
        return (definition,)


def modifiers(declaration: Node) -> list[str]:
    """In one order, and without the `public` that is implied."""
    written = (text(each).lower() for each in _head(declaration) if each.type.endswith("_modifier"))
    return sorted(word for word in written if word not in ("public", "var", "&"))


def _head(declaration: Node) -> Iterator[Node]:
    """What precedes its constants or properties, which may be thousands."""
    children = (declaration.named_child(index) for index in range(declaration.named_child_count))
    code = (each for each in children if each and not is_trivia(each))
    return takewhile(lambda each: not each.type.endswith("_element"), code)


DEFINITIONS = PhpDefinitions()
