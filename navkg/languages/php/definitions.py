"""PHP: types, functions, methods, constants and properties, which are named without their `$`."""

from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import NAMESPACE, Definition
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import named, text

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
            others = [each for each in named(node) if each.type.endswith("_element")]
            own = next(each for each in others if each.start_byte <= name.start_byte < each.end_byte)
            shared = [each for each in named(node) if each not in others and not each.type.endswith("_modifier")]
            definition.parts = [*modifiers(node), *shared, own]
        return (definition,)


def modifiers(declaration: Node) -> list[str]:
    """In one order, and without the `public` that is implied."""
    written = (text(each).lower() for each in named(declaration) if each.type.endswith("_modifier"))
    return sorted(word for word in written if word not in ("public", "var", "&"))


DEFINITIONS = PhpDefinitions()
