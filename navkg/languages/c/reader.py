"""The includes, bases, calls and names of C and C++. A function that is only passed on counts as used."""

import re
from bisect import bisect
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import INSTANCE, OWNER, RESULT, STAR, UNKNOWN, VALUE, Facts
from navkg.codegraph.readers.queries import Parts, QueryReader
from navkg.languages.c import declared_by, plain_name
from navkg.languages.c.macros import Token, inside, masked, tokens_of
from navkg.symbols.definitions import Definition
from navkg.symbols.grammars import find, named

TYPE = "type "  # before a name that can only be a type's: `struct stat` is not the function
FORWARD = "forward "  # in a file's scope, before the X of `class X;`
TAKES = "takes "  # a flag, before a function's parameter types

_C = """
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(field_expression argument: (_) @receiver field: (_) @name) @member
[(parenthesized_expression (_) @value) (pointer_expression argument: (_) @value)] @same
(subscript_expression argument: (_) @value) @element
(cast_expression type: (_) @type) @cast
[(declaration) (field_declaration) (parameter_declaration) (function_definition) (type_definition)] @declares
[(compound_statement) (for_statement)] @block
[(identifier) (type_identifier)] @word
"""
_CPP = """
(new_expression type: (_) @type) @new
(call_expression function: (template_function name: (_) @_cast arguments: (_ . (_) @type))
  (#match? @_cast "_cast$")) @cast
(call_expression function: (qualified_identifier name: (template_function name: (_) @_make arguments: (_ . (_) @type)))
  (#any-of? @_make "make_unique" "make_shared")) @new
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @extends)
[(optional_parameter_declaration) (for_range_loop) (alias_declaration)] @declares
[(for_range_loop) (lambda_expression) (catch_clause)] @block
(qualified_identifier) @word
(using_declaration [(identifier) (qualified_identifier)] @using)
(namespace_alias_definition name: (_) @alias (_) @using .)
(template_parameter_list) @generic
"""
_QUALIFIED = ("qualified_identifier", "template_type", "template_function")
_COMMENT = re.compile(rb"[ \t/*!<]*+([^\W\d](?:[^\n]*[^ \t*/\n])?)")


class CReader(QueryReader):
    LITERALS = frozenset({"string_literal", "concatenated_string", "number_literal"})
    TYPE_NOISE = re.compile(r"^(?:[\s.]|(?:const|volatile|struct|union|enum|class|typename)\b)+")
    CONTAINERS = frozenset({"vector", "list", "deque", "set", "unordered_set", "array", "span"})
    POINTERS = frozenset({"unique_ptr", "shared_ptr", "optional"})
    ENVIRONMENT = re.compile(rb'getenv\(\s*"(\w+)"')
    KEYWORDS: ClassVar = {"this": f"{OWNER}.{INSTANCE}"}

    def __init__(self, grammar: str, source: bytes) -> None:
        super().__init__(grammar, source)
        self._handled: set[int] = set()  # the names that are declared or called
        self._generics: list[tuple[int, set[str]]] = []  # the end of each template, and its parameters
        self._macros: dict[int, int] = {}  # the scope of each, by its first byte
        self._line_ends = [match.start() for match in re.finditer(rb"\n", source)]

    def query(self) -> str:
        return _C + _CPP * (self.grammar == "cpp")

    def read(self) -> Facts:
        facts = super().read()
        self._read_hidden()
        self._merge_prototypes()
        # In a body it is mostly a type given to a macro, as in va_arg, and the names around it are still read.
        errors = find(self.grammar, self.root, frozenset({"ERROR"})) if facts.has_errors else []
        facts.has_errors = any(not self._scope_at(error.start_point[0] + 1) for error in errors)
        return facts

    def text(self, node: Node | None) -> str:
        return (node.text or b"").decode(errors="replace") if node else ""

    def _define(self, definition: Definition) -> int:
        for listed in definition.captures.get("parameters", ()):
            types = (self.type_name(each.child_by_field_name("type")) for each in self.parameters(listed))
            definition.flags |= {TAKES + ",".join(each.removeprefix(TYPE).rpartition("::")[2] for each in types)}
        self._handled.update(name.id for name in definition.captures.get("name", ()))
        scope = super()._define(definition)
        if definition.kind == "macro":
            self._macros[definition.node.start_byte] = scope
        return scope

    def parameters(self, listed: Node) -> list[Node]:
        return [
            each
            for each in listed.children
            if (each.is_named and not each.is_extra and each.text != b"void") or each.type == "..."
        ]

    def summary(self, definition: Definition) -> str:
        first = next(part for part in definition.parts if not isinstance(part, str))
        line, comments = first.start_point[0] + 1, list[bytes]()
        while len(comments) < 50 and (comment := self._comments.get(line - 1)):
            line = self._line(comment.start())
            comments.insert(0, comment[0])
        match = next(filter(None, map(_COMMENT.match, b"\n".join(comments).split(b"\n"))), None)
        return match[1].decode(errors="replace") if match else ""

    @cached_property
    def _comments(self) -> dict[int, Token]:
        """Those that start a line, by their last line."""
        tokens = tokens_of(self.source)
        return {
            self._line(token.end() - 1): token
            for before, token in zip([None, *tokens], tokens, strict=False)
            if token.lastgroup == "comment"
            and not (before and self._line(before.end() - 1) == self._line(token.start()))
        }

    def _line(self, byte: int) -> int:
        return bisect(self._line_ends, byte - 1) + 1

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type in ("identifier", "this", *_QUALIFIED):
            written = self.text(node)
            name = plain_name(written)
            return UNKNOWN if self._is_generic(name, node) else self.KEYWORDS.get(name) or _as_one(name, written)
        return None

    def type_name(self, node: Node | None) -> str:
        name = plain_name(self.TYPE_NOISE.sub("", self.text(node)[:300]).partition("{")[0])
        return UNKNOWN if not (name and node) or self._is_generic(name, node) else TYPE + _as_one(name)

    def typed(self, annotation: Node | None) -> str:
        value = self.instance(self.text(annotation)[:300].replace("::", "."))
        is_open = annotation is None or value in (UNKNOWN, f"auto.{INSTANCE}") or self._is_generic(value, annotation)
        name, mark, steps = value.partition(f".{INSTANCE}")
        return UNKNOWN if is_open else TYPE + _as_one(name) + mark + steps

    def _is_generic(self, name: str, node: Node) -> bool:
        while self._generics and self._generics[-1][0] <= node.start_byte:
            self._generics.pop()
        return any(name.partition(".")[0] in names for _, names in self._generics)

    def at_generic(self, node: Node, parts: Parts) -> None:
        names = {name for each in named(node) for name in re.findall(r"\w+", self.text(each).partition("=")[0])[-1:]}
        self._is_generic("", node)
        self._generics.append(((node.parent or node).end_byte, names))

    def at_call(self, node: Node, parts: Parts) -> None:
        self._handled.add(parts["callee"].id)
        super().at_call(node, parts)

    def at_extends(self, node: Node, parts: Parts) -> None:
        self._handled.add(node.id)
        super().at_extends(node, parts)

    def at_declares(self, node: Node, parts: Parts) -> None:
        declared = self.typed(node.child_by_field_name("type"))
        if node.type == "alias_declaration":
            self.bind(VALUE, declared.removesuffix(f".{INSTANCE}"))
        by_name = {self.facts.scopes[scope][0].rpartition(".")[2]: scope for scope in self.made}
        for declarator in node.children_by_field_name("declarator"):
            name, parameters = declared_by(declarator)
            self._handled.add((name or node).id)
            value = declared
            if declared == UNKNOWN and node.type == "for_range_loop":
                value = self.element(node.child_by_field_name("right"))
            elif declared == UNKNOWN:
                value = self.expression(declarator.child_by_field_name("value"))
            if node.type == "for_range_loop":
                self.open_lambda(node)
            scope = by_name.get(plain_name(self.text(name)).rpartition(".")[2])
            if scope is None and name and self.kind_of(self.scope) in ("", "function", "method"):
                self.bind(self.text(name), value)
            elif scope and node.type == "type_definition":
                is_alias = self.kind_of(scope) == "type" and declarator == name and "declared" not in self._flags(scope)
                self.bind(VALUE, value.removesuffix(f".{INSTANCE}") if is_alias else UNKNOWN, scope)
            elif scope:
                self.bind(RESULT if parameters else VALUE, value, scope)

    def at_using(self, node: Node, parts: Parts) -> None:
        self._handled.add(node.id)
        name = plain_name(self.text(node))
        is_all = node.parent is not None and "alias" not in parts and node.parent.children[1].type == "namespace"
        self.bind(STAR if is_all else self.text(parts.get("alias")) or name.rpartition(".")[2], _as_one(name))

    def at_word(self, node: Node, parts: Parts) -> None:
        holder = node.parent
        if holder is None or node.id in self._handled or holder.type == "qualified_identifier":
            return
        if holder.type == "enumerator" and holder.children[0] == node:
            return
        if holder.type in _QUALIFIED and (holder.id in self._handled or (holder.parent or holder).type in _QUALIFIED):
            return
        if holder.type.endswith("_specifier") and (after := holder.next_sibling) and after.type == ";":
            self.bind(FORWARD + self.text(node), UNKNOWN, 0)
        is_type = node.type == "type_identifier" or holder.child_by_field_name("type") == node
        self.refer("uses", self.type_name(node) if is_type else self.expression(node), node)

    def _flags(self, scope: int) -> tuple[str, ...]:
        return self.facts.flags.get(scope, ())

    def _read_hidden(self) -> None:
        """The directives, and the names that were hidden from the grammar."""
        shown = masked(self.source)
        for token in tokens_of(self.source):
            if token.lastgroup == "word" and shown[token.start()] in b" $":
                self._refer_by_tokens(self._scope_at(self._line(token.start())), [token])
            if token.lastgroup != "directive" or len(parts := inside(token)) < 2:
                continue
            if parts[0][0] == b"include" and parts[1][0][:1] in b'"<':
                written = self.source[parts[1].start() : parts[-1].end()].decode(errors="replace")
                self.facts.references.append((0, "imports", self.module(written[:-1]), self._line(token.start()), -1))
            elif token.start() in self._macros:
                has_parameters = self.source[parts[1].end() : parts[1].end() + 1] == b"("
                words = [part[0] for part in parts]
                own = set(words[1 : words.index(b")") if has_parameters and b")" in words else 2])
                self._refer_by_tokens(self._macros[token.start()], parts[2:], own)
            elif parts[0][0].startswith((b"if", b"elif")):
                self._refer_by_tokens(self._scope_at(self._line(token.start())), parts[1:])

    def _refer_by_tokens(self, scope: int, tokens: list[Token], own: Iterable[bytes] = ()) -> None:
        words = [b"", *(token[0] for token in tokens), b""]
        for before, token, after in zip(words, tokens, words[2:], strict=False):
            is_part = before in (b".", b"->", b"::", b"##") or after == b"##"
            if token.lastgroup == "word" and token[0] not in own and not is_part:
                name = TYPE * (before in (b"struct", b"union", b"enum")) + token[0].decode(errors="replace")
                self.facts.references.append(
                    (scope, "calls" if after == b"(" else "uses", name, self._line(token.start()), -1)
                )

    def _scope_at(self, line: int) -> int:
        """The function or variable that a line is in, or else the file."""
        functions, scopes = self._functions, self.facts.scopes
        _, scope = functions[bisect(functions, (line, len(scopes))) - 1]
        return scope if line <= scopes[scope][3] else 0

    @cached_property
    def _functions(self) -> list[tuple[int, int]]:
        scopes = enumerate(self.facts.scopes)
        return [(0, 0), *sorted((each[2], at) for at, each in scopes if each[1] in ("function", "method", "variable"))]

    def _merge_prototypes(self) -> None:
        """One whose definition is in the same file is no node of its own."""
        scopes = self.facts.scopes
        keys = [(name, signature.rpartition("-")[2]) for name, _, _, _, _, signature, _ in scopes]
        defined = {key: at for at, key in enumerate(keys) if "declared" not in self._flags(at)}
        for at in [at for at, key in enumerate(keys) if "declared" in self._flags(at) and key in defined]:
            real = defined[keys[at]]
            scopes[real] = (*scopes[real][:5], scopes[at][5], scopes[real][6] or scopes[at][6])
            scopes[at] = (*scopes[at][:5], "overload", "")
            self.facts.flags[real] = tuple(sorted({*self._flags(real), *self._flags(at)} - {"declared"}))


def _as_one(name: str, written: str = "") -> str:
    """A qualified name is one step, since what it means depends on the file's includes."""
    return "::" * written.startswith("::") + name.replace(".", "::")


READER = CReader
