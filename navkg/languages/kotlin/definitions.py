"""Kotlin: types, objects, functions and properties. An extension has its own name, without its receiver's."""

from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import Definition, taking
from navkg.symbols.definitions import Definitions
from navkg.symbols.grammars import named, text

_QUERY = """
(class_declaration "interface" name: (_) @name) @interface
(class_declaration (modifiers (class_modifier "enum")) name: (_) @name) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class
(companion_object name: (_) @name) @class
(companion_object "companion" @name !name) @class
(companion_object) @is.companion
(type_alias type: (_) @name) @type
(function_declaration (function_value_parameters) @name @parameters) @function
(secondary_constructor "constructor" @name (function_value_parameters) @parameters) @function
(property_declaration (variable_declaration (identifier) @name)) @variable
(class_parameter ["val" "var"] (identifier) @name . ":") @variable
(enum_entry (identifier) @name) @variable
"""
_BODIES = ("source_file", "class_body", "enum_class_body")


class KotlinDefinitions(Definitions):
    """Its own flags are `companion`, `expect` and `actual`."""

    def refine(self, definition: Definition, outer: Definition | None) -> Iterable[Definition]:
        node = definition.node
        holder = node.parent.type if node.parent else ""
        if node.type == "property_declaration" and holder not in _BODIES:
            return ()
        if node.type == "function_declaration":
            definition.captures["name"] = [_name_before(definition.captures["parameters"][0])]
            given = (each for each in named(definition.captures["parameters"][0]) if each.type == "parameter")
            definition.flags |= {taking(text(each.children[-1]) for each in given)}
        definition.name = text(definition.captures["name"][0]).strip("`")
        if node.type == "secondary_constructor" and outer:
            definition.name = outer.name.rpartition(".")[2]
        elif node.type == "companion_object" and not node.child_by_field_name("name"):
            definition.name = "Companion"
        modifiers = {text(each) for each in named(node.children[0])} if node.children[0].type == "modifiers" else set()
        definition.flags |= modifiers & {"expect", "actual"}
        if "private" in modifiers and holder == "source_file":
            definition.flags |= {"local"}
        return (definition,)


def _name_before(parameters: Node) -> Node:
    """In `fun List<T>.f()` the grammar may make the name a part of the receiver."""
    name = parameters.prev_named_sibling or parameters
    if name.start_byte == name.end_byte and name.prev_named_sibling:
        name = name.prev_named_sibling
    return name.children[-1] if name.type == "user_type" else name


DEFINITIONS = KotlinDefinitions(_QUERY)
