"""From a syntax tree to facts: the scopes of a file, the names bound in them, and what they refer to."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable
from typing import ClassVar

from tree_sitter import Node

from navkg.base.secrets import withheld
from navkg.codegraph.facts import ANONYMOUS, FOREIGN, INSTANCE, SUPER, UNKNOWN, UNWRAP, WRAP, Facts
from navkg.symbols.definitions import Definition, definitions_of
from navkg.symbols.grammars import family_of, is_trivia, parse, parse_again

MAX_STEPS = 12
_SUMMARY_CHARACTERS = 160
_TYPE_NAME = re.compile(r"[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*")
_ANY = frozenset({"Any", "typing.Any", "any", "unknown", "object", "Object", "var"})
_COMMENT_LINE = re.compile(r"^[ \t/*!#]*([^\W\d](?:.*[^ \t*/\n])?)", re.M)


class Reader:
    """Reads one file. A method `on_<node type>` is called for each such node, after any scope that it opens."""

    LAMBDAS: ClassVar[frozenset[str]] = frozenset()  # nodes with a scope and no name
    HOLDERS: ClassVar[frozenset[str]] = frozenset()  # nodes that stand between a local's declaration and its block
    NAMES: ClassVar = frozenset({"identifier"})
    MEMBERS: ClassVar[dict[str, tuple[str, str]]] = {}  # node type: the fields of the owner and of the member
    STEPS: ClassVar[dict[str, tuple[str, str]]] = {}  # node type: its operand's field ("": first child), operation
    LITERALS: ClassVar[frozenset[str]] = frozenset()
    TYPE_NOISE: ClassVar = re.compile(r"^\s+")
    CONTAINERS: ClassVar[frozenset[str]] = frozenset()  # generic types that hold their first argument
    POINTERS: ClassVar[frozenset[str]] = frozenset()  # generic types that act as their first argument
    ENVIRONMENT: ClassVar[re.Pattern[bytes] | None] = None  # a read of a variable, with its name as the last group

    def __init__(self, grammar: str, source: bytes) -> None:
        self.grammar = grammar
        self.source = source
        self.root = parse_again(grammar, source, parse(grammar, source))
        self.facts = Facts(family_of(grammar), "module", source.count(b"\n") + (not source.endswith(b"\n")))
        self.scope = 0
        self.made: list[int] = []  # the scopes of the definitions that the current node makes
        self._open = [(len(source) + 1, 0)]  # end byte and index of each scope around the current node
        self._waiting: list[tuple[int, int, int]] = []  # start byte, end byte and index of scopes that open later
        self._variables: dict[str, int] = {}

    def read(self) -> Facts:
        handlers: dict[str, Callable[[Node], None]] = {n[3:]: getattr(self, n) for n in dir(self) if n[:3] == "on_"}
        marked = self.marked()
        steps = definitions_of(self.grammar).walk(self.grammar, self.root, self.LAMBDAS.union(handlers), marked)
        around, waiting, lambdas = self._open, self._waiting, self.LAMBDAS
        for node, _, made in steps:
            start, node_type = node.start_byte, node.type
            while waiting and waiting[-1][0] <= start:
                begin, end, scope = waiting.pop()
                while around[-1][0] <= begin:
                    around.pop()
                around.append((end, scope))
            while around[-1][0] <= start:
                around.pop()
            self.scope = around[-1][1]
            self.made = [self._define(definition) for definition in made] if made else []
            if made:
                self._enter(made[0].end, self.made[0])
            elif node_type in lambdas:
                self.open_lambda(node)
            if handler := handlers.get(node_type):
                handler(node)
            if marked:
                self.visit(node)
        self._read_environment()
        self.facts.has_errors = self.root.has_error
        return self.facts

    def marked(self) -> Iterable[Node]:
        """More nodes to `visit`, besides those that have a method for their type."""
        return ()

    def visit(self, node: Node) -> None:
        pass

    def open_lambda(self, node: Node) -> None:
        self._enter(node.end_byte, self._anonymous())

    def scope_after(self, declaration: Node, last: Node | None = None) -> int:
        """A scope from a declaration's end to its block's, or to that of `last`. In `x := x()` the call is outside."""
        block = last or declaration.parent
        while block and block.type in self.HOLDERS:
            block = block.parent
        self._waiting.append((declaration.end_byte, (block or declaration).end_byte, scope := self._anonymous()))
        return scope

    def _anonymous(self) -> int:
        self.facts.scopes.append(("", ANONYMOUS, 0, 0, self.scope, "", ""))
        return len(self.facts.scopes) - 1

    def named_scope(self) -> int:
        """The definition or file around the current node."""
        scope = self.scope
        while self.kind_of(scope) == ANONYMOUS:
            scope = self.parent_of(scope)
        return scope

    def scope_around(self, *kinds: str) -> int:
        """The nearest scope of one of these kinds, or else the file."""
        scope = self.scope
        while scope and self.kind_of(scope) not in kinds:
            scope = self.parent_of(scope)
        return scope

    def _enter(self, end: int, scope: int) -> None:
        self._open.append((end, scope))
        self.scope = scope

    def _define(self, definition: Definition) -> int:
        node, scopes = definition.node, self.facts.scopes
        if definition.kind == "variable":  # assigned twice, it is still one variable
            known = self._variables.setdefault(definition.name, len(scopes))
            if known < len(scopes):
                return known
        line = (definition.captures.get("name") or [node.child_by_field_name("name") or node])[0].start_point[0] + 1
        if definition.flags:
            self.facts.flags[len(scopes)] = tuple(sorted(definition.flags))
        summary = withheld(self.summary(definition))[:_SUMMARY_CHARACTERS]
        signature = self.signature(definition)
        scopes.append((definition.name, definition.kind, line, node.end_point[0] + 1, self.home(), signature, summary))
        return len(scopes) - 1

    def home(self) -> int:
        """The scope that a definition made here belongs to."""
        return self.scope

    def signature(self, definition: Definition) -> str:
        """What tells this definition from others of its name, in the language's own terms."""
        return ""

    def summary(self, definition: Definition) -> str:
        """The first line of the comment just above a definition."""
        node = next(part for part in definition.parts if not isinstance(part, str))
        while node.parent and node.parent.parent and node.parent.start_point[0] == node.start_point[0]:
            node = node.parent
        comment, above = node, node.prev_sibling
        while above and is_trivia(above) and above.end_point[0] >= comment.start_point[0] - 1:
            if (code := above.prev_sibling) and not is_trivia(code) and code.end_point[0] == above.start_point[0]:
                break  # it trails the line above
            comment, above = above, code
        match = _COMMENT_LINE.search(self.text(comment)) if comment != node else None
        return match[1] if match else ""

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def parent_of(self, scope: int) -> int:
        return self.facts.scopes[scope][4]

    def kind_of(self, scope: int) -> str:
        return self.facts.scopes[scope][1]

    def bind(self, name: str, expression: str, scope: int | None = None) -> None:
        self.facts.bindings.append((self.scope if scope is None else scope, name, expression, self.scope))

    def bind_this(self, owner: int) -> None:
        self.bind("this", f"#{owner}.{INSTANCE}")
        self.bind("super", f"#{owner}.{SUPER}")

    def refer(self, relation: str, expression: str, node: Node, arguments: int = -1) -> None:
        self.facts.references.append((self.scope, relation, expression, node.start_point[0] + 1, arguments))

    def module(self, specifier: str) -> str:
        """The expression for a module, as the language's imports name it."""
        self.facts.specifiers.append(specifier)
        return f"@{len(self.facts.specifiers) - 1}"

    def call(self, callee: Node | None) -> None:
        if callee:  # in a chain over several lines, the call is on the line where its name ends
            self.facts.references.append((self.scope, "calls", self.expression(callee), callee.end_point[0] + 1, -1))

    def expression(self, node: Node | None) -> str:
        steps: list[str] = []
        head = UNKNOWN
        while node and len(steps) < MAX_STEPS:
            node_type = node.type
            if node_type in self.NAMES:
                head = self.text(node)
                break
            if member := self.MEMBERS.get(node_type):
                steps.append(self.field(node, member[1]))
                node = node.child_by_field_name(member[0])
            elif special := self.special(node, node_type):
                head = special
                break
            elif step := self.STEPS.get(node_type):
                steps.append(step[1])
                node = node.child_by_field_name(step[0]) if step[0] else next(iter(node.named_children), None)
            else:
                head = FOREIGN if node_type in self.LITERALS else UNKNOWN
                break
        return ".".join([head, *filter(None, reversed(steps))]) if steps else head

    def special(self, node: Node, node_type: str) -> str | None:
        """The expression for a node that the tables don't describe."""
        return None

    def typed(self, annotation: Node | None) -> str:
        """The expression for a value of this type. The scope is noted to use every type that it names."""
        if annotation is None:
            return UNKNOWN
        written = self.text(annotation).replace("::", ".")[:500]
        for name in dict.fromkeys(_TYPE_NAME.findall(written)):
            self.refer("uses", name, annotation)
        return self.instance(written)

    def instance(self, written: str) -> str:
        written = self.TYPE_NOISE.sub("", written)
        if written.startswith("[]") or written.endswith("[]"):
            return f"{self.instance(written[2:] if written[0] == '[' else written[:-2])}.{WRAP}"
        match = _TYPE_NAME.match(written)
        if not match or match[0] in _ANY:
            return UNKNOWN
        rest, outer = written[match.end() :].lstrip(), match[0].rpartition(".")[2]
        if rest[:1] in ("<", "[") and (outer in self.CONTAINERS or outer in self.POINTERS):
            return self.instance(rest[1:]) + (f".{WRAP}" if outer in self.CONTAINERS else "")
        return UNKNOWN if rest.startswith("|") else f"{match[0]}.{INSTANCE}"

    def type_name(self, node: Node | None) -> str:
        """The expression for the type itself, without its arguments."""
        match = _TYPE_NAME.match(self.TYPE_NOISE.sub("", self.text(node).replace("::", ".")))
        return match[0] if match else UNKNOWN

    def element(self, iterable: Node | None) -> str:
        return f"{self.expression(iterable)}.{UNWRAP}"

    def _read_environment(self) -> None:
        if self.ENVIRONMENT is None or not any(word in self.source for word in (b"env", b"Env", b"ENV")):
            return
        scopes = self.facts.scopes
        starts = sorted((scope[2], index) for index, scope in enumerate(scopes) if scope[1] != ANONYMOUS)
        for match in self.ENVIRONMENT.finditer(self.source):
            node = self.root.descendant_for_byte_range(match.start(), match.start() + 1)
            if node and "comment" not in node.type and "string" not in node.type:
                line = node.start_point[0] + 1
                holder = starts[bisect(starts, (line, len(scopes))) - 1][1]
                while holder and scopes[holder][3] < line:
                    holder = self.parent_of(holder)
                self.facts.references.append((holder, "reads", match[match.lastindex or 0].decode(), line, -1))
