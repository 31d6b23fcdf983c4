"""C#: types and their members. A constructor is named as its class, and a property is a variable."""

from collections.abc import Iterable

from tree_sitter import Node

from navkg.symbols.definition import NAMESPACE, Definition, taking
from navkg.symbols.definitions import Definitions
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


DEFINITIONS = CSharpDefinitions(_QUERY)
