"""Kotlin: types, objects, functions and properties. An extension has its own name, without its receiver's."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import ClassVar

from tree_sitter import Node

from navkg.languages.kotlin.tree import repaired
from navkg.symbols.definitions import Definition, Definitions, taking
from navkg.symbols.fingerprint import literals
from navkg.symbols.fingerprint.spelling import CLOSERS, Items, Spelling
from navkg.symbols.grammars import is_trivia, named, text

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
_TOKEN = re.compile(
    r'''//.*|/\*[\s\S]*?(?:\*/|\Z)|("""[\s\S]*?(?:"""+|\Z)|"(?:\\.|[^"\\\n])*"?|'\\?.'|`[^`\n]*`|\w+|\S)'''
)
_TEMPLATE = re.compile(r"(\\.)|\$([^\W\d]\w*)")
# What a file may need without naming it.
_UNNAMED = re.compile(
    r"\*|(?:plus|minus|times|div|rem)(?:Assign)?|unary(?:Plus|Minus)|not|inc|dec|range(?:To|Until)|contains|[gs]et|invoke"
    r"|compareTo|[gs]etValue|provideDelegate|iterator|next|hasNext|assign|component\d+"
)
_TRIMMED = re.compile(r"\s*\.\s*(trimIndent|trimMargin)\(\)")
# Where an expression stands alone. The grammar's precedence is not the language's, so other parentheses all count.
_ALONE = frozenset({"value_argument", "property_declaration", "function_body", "interpolation", "when_subject"})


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


class KotlinSpelling(Spelling):
    """Kotlin, as ktfmt and ktlint leave it."""

    GROUPS: ClassVar = frozenset()
    NUMBERS = frozenset({"number_literal", "float_literal"})
    VERBATIM = frozenset({"character_literal"})

    def children(self, node: Node) -> list[Node | str]:
        """Without semicolons. Modifiers are spelled from their text, since the annotations among them may be masked."""
        items: list[Node | str] = []
        position = node.start_byte
        children = [each for each in node.children if not is_trivia(each)]
        if len(children) > 1 and children[0].type == "modifiers":
            position = children[1].start_byte
            items += _modifiers(_lexed(self.between(node.start_byte, position)))
            del children[0]
        for child in children:
            if child.start_byte > position and not self.source[position : child.start_byte].isspace():
                items += _lexed(self.between(position, child.start_byte))
            items += [child] if child.is_named or child.child_count else self.text(child).split()
            position = child.end_byte
        if position < node.end_byte:
            items += _lexed(self.between(position, node.end_byte))
        return [item for item in items if item != ";"]

    def lexed(self, node: Node) -> list[str]:
        return _lexed(self.text(node))

    on_identifier = on_qualified_identifier = lexed  # a name may hold masked type arguments

    def on_annotation(self, node: Node) -> Items:
        return _modifiers(self.lexed(node))

    def on_source_file(self, node: Node) -> Items:
        """Formatters sort imports, and drop those that are repeated or that no name in the file needs."""
        imports = [each for each in named(node) if each.type == "import"]
        rest = [item for each in named(node) if each.type != "import" for item in (each, ";")]
        tokens = [token for item in rest for token in self.tokens(item)]
        words = set(tokens)
        spelled = {tuple(self.lexed(each)) for each in imports}
        needed = [each for each in spelled if each[-1] in words or _UNNAMED.fullmatch(each[-1])]
        return [*(token for each in sorted(needed) for token in each), *tokens]

    def statements(self, node: Node) -> list[Node | str]:
        """The grammar may take `@A(b)`, on the line above its statement, for a statement."""
        items: list[Node | str] = []
        for item in self.children(node):
            if not isinstance(item, str) and _is_only_annotations(item):
                items += self.on_annotation(item)
            elif item != ",":
                items += (item,) if isinstance(item, str) else (item, ";")
        return items

    def on_block(self, node: Node) -> Items:
        return self.statements(node)

    on_lambda_literal = on_block

    def on_class_body(self, node: Node) -> Items:
        return self.statements(node) if named(node) or (node.parent and node.parent.type == "object_literal") else []

    on_enum_class_body = on_class_body

    def on_class_parameters(self, node: Node) -> Items:
        is_idle = node.prev_sibling is None and self.lexed(node) == ["(", ")"]
        return [] if is_idle else self.items(node)

    def on_function_declaration(self, node: Node) -> Items:
        """A block needs no `: Unit`."""
        items = self.children(node)
        if len(items) > 3 and items[-3] == ":" and self.tokens(items[-2]) == ["Unit"]:
            return [*items[:-3], items[-1]] if self.tokens(items[-1])[:1] == ["{"] else items
        return items

    def on_function_body(self, node: Node) -> Items:
        """`{ return x }` is `= x`, and `{ throw x }` is `= throw x`."""
        block = node.children[0]
        if block.type == "block" and len(inside := named(block)) == 1:
            if inside[0].type == "return_expression" and len(value := self.children(inside[0])) == 2:
                return ["=", value[1]]
            if inside[0].type == "throw_expression":
                return ["=", inside[0]]
        return self.children(node)

    def on_if_expression(self, node: Node) -> Items:
        """A branch or a loop's body is a block, with or without braces."""
        items = self.children(node)
        starts = {index + 1 for index, item in enumerate(items) if item in (")", "else", "->", "do")}
        spelled: list[Node | str] = []
        for index, item in enumerate(items):
            is_lone = index in starts and not isinstance(item, str) and item.type != "block"
            if is_lone:
                spelled += ("{", item, ";", "}")
            elif item != "," or items[index + 1 : index + 2] != ["->"]:
                spelled.append(item)
        return spelled

    on_for_statement = on_while_statement = on_do_while_statement = on_when_entry = on_if_expression

    def on_parenthesized_expression(self, node: Node) -> Items:
        return named(node) if node.parent and node.parent.type in _ALONE else self.children(node)

    def on_call_expression(self, node: Node) -> Items:
        """`f() { … }` is `f { … }`."""
        items = self.children(node)
        first = node.children[0]
        if node.children[-1].type == "annotated_lambda" and first.type == "call_expression":
            last = first.children[-1]
            if last.type == "value_arguments" and not named(last):
                return [*self.children(first)[:-1], *items[1:]]
        return items

    def on_string_literal(self, node: Node) -> Items:
        """`$a` is `${a}`. The margin that trimIndent or trimMargin takes off doesn't count."""
        is_raw = node.type == "multiline_string_literal"
        pieces = self.pieces(node, "interpolation", node.start_byte, node.end_byte)
        texts = [each for each in pieces if isinstance(each, str)]
        trim = _TRIMMED.match(self.between(node.end_byte, node.end_byte + 200)) if is_raw else None
        if trim:
            pieces[::2] = _trimmed("\0".join(texts)[3:-3], trim[1]).split("\0", len(texts) - 1)
        items: list[Node | str] = []
        for piece in pieces:
            items += _templates(piece, is_raw) if isinstance(piece, str) else self._interpolated(piece)
        return items

    on_multiline_string_literal = on_string_literal

    def _interpolated(self, node: Node) -> list[str]:
        """A template calls toString itself."""
        tokens = [token for each in named(node) for token in self.tokens(each)]
        return ["${", *(tokens[:-4] if tokens[-4:] == [".", "toString", "(", ")"] else tokens), "}"]


def _is_only_annotations(node: Node) -> bool:
    while node.type == "annotated_expression":
        annotation, node = node.children[0], node.children[-1]
        if node.type == "parenthesized_expression":
            return annotation.end_byte == node.start_byte
    return False


def _lexed(written: str) -> list[str]:
    """With no trailing commas."""
    tokens = [token for token in _TOKEN.findall(written) if token]
    return [a for a, b in zip(tokens, [*tokens[1:], ""], strict=False) if a != "," or b not in CLOSERS]


def _modifiers(tokens: list[str]) -> list[str]:
    """The annotations in their order and with no empty parentheses, then the keywords in that of the alphabet."""
    annotations: list[str] = []
    keywords = []
    depth = 0
    for before, token in pairwise(["", *tokens]):
        if depth == 0 and token.isalpha() and before not in ("@", ".", ":") and token != "context":
            keywords.append(token)
        elif depth == 1 and (before, token) == ("(", ")"):
            annotations.pop()
        else:
            annotations.append(token)
        depth += (token in ("(", "[", "<")) - (token in (")", "]", ">"))
    return [*annotations, *sorted(keywords)]


def _templates(written: str, is_raw: bool) -> list[str]:
    tokens: list[str] = []
    start = 0
    for found in _TEMPLATE.finditer(written.replace("\\", " ") if is_raw else written):
        if found[2]:
            tokens += (literals.string(written[start : found.start()]), "${", found[2], "}")
            start = found.end()
    return [*tokens, literals.string(written[start:])]


def _trimmed(body: str, function: str) -> str:
    lines = body.split("\n")
    lines = lines[not lines[0].strip() : len(lines) - (not lines[-1].strip())]
    if function == "trimMargin":
        return "\n".join(line.lstrip()[1:] if line.lstrip().startswith("|") else line for line in lines)
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return "\n".join(line[margin:] for line in lines)


DEFINITIONS = KotlinDefinitions(_QUERY)
SPELLING = KotlinSpelling
TREE = repaired
