"""JavaScript and TypeScript: declarations, members, and functions that get their name by assignment."""

import re
from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from navkg.symbols.definitions import Definition, Definitions, with_leading
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import Items, Spelling, ladder
from navkg.symbols.grammars import field, named, text

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"})
_COMBINED_TYPES = frozenset(
    {"intersection_type", "union_type", "parenthesized_type", "generic_type", "type_arguments", "array_type"}
    | {"readonly_type", "conditional_type", "extends_clause", "class_heritage"}
)
_DECLARATIONS = {
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_signature": "function",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "type_alias_declaration": "type",
    "internal_module": "module",
    "module": "module",
}
_EXPORTS = re.compile(r"^(?:module\.)?exports(?:\.|$)")
_CHAINS = frozenset({"call_expression", "member_expression", "subscript_expression", "non_null_expression"})
_TAKES_A_SEQUENCE = frozenset(
    {"expression_statement", "return_statement", "throw_statement", "for_statement", "subscript_expression"}
)
_KEYED = frozenset({"pair", "pair_pattern", "method_definition", "property_signature", "enum_assignment", "enum_body"})
# A generic call signature on a line of its own, after a member with no semicolon
_SIGNATURE = rb"""(?<!=>\n)(?<=[\w>\])}"'/]\n)[ \t](?=[ \t]{0,80}<(?:[^\n]{1,300}>\(|\n))"""
_IMPORTED_TYPE = rb"""(?<=[<,|&])(\s{0,80}+)(import\(["'][^"'\n]{1,200}["']\))(?=\.[A-Z])"""  # f<import("a").B>


def unwrapped(node: Node | None) -> Node | None:
    """An expression without the parentheses and type assertions around it."""
    while node and node.type in _WRAPPERS and (inside := named(node)):
        node = inside[0]
    return node


def is_require(node: Node | None) -> bool:
    return node is not None and node.type == "call_expression" and field(node, "function") == "require"


def _kind_of(value: Node | None) -> str:
    value = unwrapped(value)
    if value and value.type in FUNCTIONS:
        return "function"
    return "class" if value and value.type == "class" else "variable"


def _outermost(node: Node) -> Node:
    while node.parent and node.parent.type in ("export_statement", "ambient_declaration"):
        node = node.parent
    return node


def _name(node: Node) -> str:
    name = field(node, "name") or field(node, "property") or field(node, "key")
    return "".join(name.strip("'\"").split())


def _declaration(node: Node, outer: Definition | None) -> Iterable[Definition]:
    return [Definition(_name(node), _DECLARATIONS[node.type], node, [_outermost(node)])]


def _member(node: Node, outer: Definition | None) -> Iterable[Definition]:
    holder = node.parent
    if holder is None or (holder.type == "object" and not _is_named(holder, outer)):
        return ()
    if holder.type == "object_type" and not _is_shape_of(holder, outer):
        return ()
    kind = "method" if "method" in node.type else _kind_of(node.child_by_field_name("value"))
    if node.type == "pair" and kind == "variable":
        return ()
    member = Definition(_name(node), kind, node, with_leading(node, "decorator"))
    if holder.type == "object_type" and holder.parent and holder.parent.type in _COMBINED_TYPES:
        member.flags |= {"secondary"}
    return [member]


def _is_shape_of(literal: Node, outer: Definition | None) -> bool:
    """Whether an object type is a type's own, alone or as in `Base & { … }` and `Readonly<{ … }>`."""
    holder = literal.parent
    while holder and holder.type in _COMBINED_TYPES:
        holder = holder.parent
    return outer is not None and holder == outer.node


def _is_named(literal: Node, outer: Definition | None) -> bool:
    """Whether an object literal is the value of a variable or an export, so that its functions have a name."""
    if outer and outer.kind == "variable":
        return True
    holder = literal.parent
    while holder and holder.type in _WRAPPERS:
        holder = holder.parent
    return holder is not None and (
        holder.type in ("export_statement", "return_statement") or field(holder, "left") == "module.exports"
    )


def _declarator(node: Node, outer: Definition | None) -> Iterable[Definition]:
    name, value, statement = node.child_by_field_name("name"), node.child_by_field_name("value"), node.parent
    if name is None or name.type != "identifier" or statement is None:
        return ()
    kind = _kind_of(value)
    whole = _outermost(statement)
    if kind == "variable" and not (_is_top_level(whole) and not _is_import(value)):
        return ()
    keywords = ["export"] * (whole.type == "export_statement") + [text(statement.children[0])]
    return [Definition(text(name), kind, node, [*keywords, node])]


def _is_import(value: Node | None) -> bool:
    return is_require(value.child_by_field_name("object") if value and value.type == "member_expression" else value)


def _is_top_level(statement: Node) -> bool:
    block = statement.parent
    return block is not None and (block.parent is None or block.parent.type in ("internal_module", "module"))


def _assignment(node: Node, outer: Definition | None) -> Iterable[Definition]:
    """exports.f = …, A.prototype.f = … and a.f = …, outside any other definition."""
    target, value = "".join(field(node, "left").split()), unwrapped(node.child_by_field_name("right"))
    if outer or value is None or not re.fullmatch(r"[\w$]+(\.[\w$]+)+", target):
        return ()
    kind, name = _kind_of(value), _EXPORTS.sub("", target)
    if kind == "variable" and (name in ("", target) or value.type == "identifier" or _is_import(value)):
        return ()
    if ".prototype." in name:
        kind, name = "method", name.replace(".prototype.", ".")
    return [Definition(name or field(value, "name") or "default", kind, node)]


def _default_export(node: Node, outer: Definition | None) -> Iterable[Definition]:
    kind = _kind_of(node.child_by_field_name("value"))
    return () if kind == "variable" else [Definition("default", kind, node)]


class JavaScriptSpelling(Spelling):
    """JavaScript and TypeScript, whichever way prettier is configured."""

    PRECEDENCE = ladder(
        "any sequence_expression",
        "right assignment_expression augmented_assignment_expression arrow_function yield_expression"
        " ternary_expression function_type constructor_type conditional_type",
        "any ??",
        "any ||",
        "any &&",
        "left |",
        "any union_type",
        "left ^",
        "left &",
        "any intersection_type",
        "left == != === !==",
        "left < > <= >= in instanceof as_expression satisfies_expression",
        "left << >> >>>",
        "left + -",
        "left * / %",
        "right **",
        "right unary_expression await_expression type_assertion index_type_query readonly_type infer_type",
        "left update_expression",
        "left call_expression member_expression subscript_expression non_null_expression array_type lookup_type",
    )
    CONDITIONS = frozenset({"if_statement", "while_statement", "do_statement", "switch_statement", "with_statement"})
    GROUPS: ClassVar = frozenset({"parenthesized_expression", "parenthesized_type"})

    def items(self, node: Node) -> list[Node | str]:
        return [item for item in super().items(node) if item != ";"]

    def needs_parentheses(self, inner: Node, group: Node, parent: Node) -> bool:
        leads = group.start_byte == parent.start_byte
        if parent.type == "arrow_function" and inner.type == "object":
            return True
        if parent.type == "new_expression":
            return any(link.type == "call_expression" for link in self._chain(inner)) or self._is_operation(inner)
        if leads and parent.type in _CHAINS and self._is_optional(inner):
            return parent.type != "non_null_expression" and not self._is_optional_link(parent)
        if inner.type == "sequence_expression" and not leads:
            return parent.type not in _TAKES_A_SEQUENCE and parent.type != "sequence_expression"
        if parent.type in ("as_expression", "satisfies_expression") and not leads:
            return False
        return super().needs_parentheses(inner, group, parent)

    def on_statement_block(self, node: Node) -> Items:
        return self.statements(node)

    on_program = on_class_body = on_interface_body = on_object_type = on_statement_block
    on_switch_case = on_switch_default = on_statement_block

    def on_empty_statement(self, node: Node) -> Items:
        return [";"]

    def on_for_statement(self, node: Node) -> Items:
        start, test, step, body = (
            [part for part in node.children_by_field_name(name) if part.is_named and self.text(part) != ";"]
            for name in ("initializer", "condition", "increment", "body")
        )
        return ["for", "(", *start, ";", *test, ";", *step, ")", *body]

    def on_arrow_function(self, node: Node) -> Items:
        lone = node.child_by_field_name("parameter")
        return [part for item in self.children(node) for part in (("(", item, ")") if item == lone else (item,))]

    def on_new_expression(self, node: Node) -> Items:
        return [*self.children(node), *(() if node.child_by_field_name("arguments") else "()")]

    def on_union_type(self, node: Node) -> Items:
        items = self.children(node)
        return items[1:] if items[0] in ("|", "&") else items

    on_intersection_type = on_union_type

    def on_number(self, node: Node) -> Items:
        value = literals.number(self.text(node))
        return [literals.number(value + ".") if re.fullmatch(r"0|[1-9]\d*", value) else value]  # 1 is 1.0

    def on_regex(self, node: Node) -> Items:
        pattern, _, flags = self.text(node).rpartition("/")
        return [f"{pattern}/{''.join(sorted(flags))}"]

    def on_string(self, node: Node) -> Items:
        body = self.text(node)[1:-1]
        parent = node.parent
        if parent and parent.type == "jsx_attribute":
            return [literals.string(body.replace("&quot;", '"').replace("&apos;", "'"))]
        value = literals.unescape(body, javascript=True)
        is_key = parent and parent.type in _KEYED and parent.child_by_field_name("value") != node
        if is_key and re.fullmatch(r"(0|[1-9]\d*)(\.\d*[1-9])?", value):
            return [literals.number(value if "." in value else value + ".")]
        return [value if is_key and re.fullmatch(r"[\w$]+", value) else literals.string(value)]

    def on_template_string(self, node: Node) -> Items:
        tagged = node.parent is not None and node.parent.child_by_field_name("arguments") == node
        items: list[Node | str] = ["`"] if tagged else []
        start = node.start_byte + 1
        for child in node.children[1:]:
            if child.type in ("template_substitution", "template_type", "`"):
                body = self.between(start, child.start_byte)  # a tag can read the escapes as they are written
                items.append(literals.string(body if tagged else literals.unescape(body, javascript=True)))
                items += [child] if child.is_named else []
                start = child.end_byte
        return items

    on_template_literal_type = on_template_string

    def on_jsx_element(self, node: Node) -> Items:
        """Text as JSX renders it: line breaks beside tags vanish, and {" "} is a space."""
        items: list[Node | str] = []
        start, words = node.start_byte, ""
        for child in named(node):
            if child.type in ("jsx_text", "html_character_reference"):
                continue
            words += re.sub(
                r"\A[ \t]*\n[ \t\n]*|(?<![ \t\n])[ \t]*+\n[ \t\n]*+\Z", "", self.between(start, child.start_byte)
            )
            start = child.end_byte
            inside = [self.text(part) for part in named(child)] if child.type == "jsx_expression" else None
            if inside in (['" "'], ["' '"]):
                words += " "
            elif inside != []:  # braces around a comment
                items += [literals.string(re.sub(r"[ \t\n]+", " ", words)), child] if words else [child]
                words = ""
        return items

    def _chain(self, node: Node) -> list[Node]:
        links = []
        while node.type in _CHAINS:
            links.append(node)
            node = node.children[0]
        return links

    def _is_operation(self, node: Node) -> bool:
        return self.rank(node)[0] < self.PRECEDENCE["member_expression"][0]

    def _is_optional(self, node: Node) -> bool:
        """Parentheses end an optional chain: (a?.b).c throws where a?.b.c doesn't."""
        return any(self._is_optional_link(link) for link in self._chain(node))

    def _is_optional_link(self, node: Node) -> bool:
        return any(child.type in ("optional_chain", "?.") for child in node.children)


def _mended(source: bytes) -> bytes:
    """With the valid TypeScript that the grammar stumbles over replaced, byte for byte."""
    return re.sub(_IMPORTED_TYPE, lambda match: match[1] + b"_" * len(match[2]), re.sub(_SIGNATURE, b";", source))


DEFINITIONS = Definitions(
    definers={
        **dict.fromkeys(_DECLARATIONS, _declaration),
        **dict.fromkeys(("method_definition", "method_signature", "abstract_method_signature"), _member),
        **dict.fromkeys(("field_definition", "public_field_definition", "property_signature", "pair"), _member),
        "variable_declarator": _declarator,
        "assignment_expression": _assignment,
        "export_statement": _default_export,
    }
)
SPELLING = JavaScriptSpelling
MENDED = _mended
