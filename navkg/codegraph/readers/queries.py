"""A reader that a tree-sitter query drives."""

import re
from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph import facts
from navkg.codegraph.facts import CALL, FOREIGN, INSTANCE, RESULT, ROOT, STAR, UNKNOWN, UNWRAP, VALUE
from navkg.codegraph.readers.reader import MAX_STEPS, Reader
from navkg.symbols.definitions import Definition, dotted
from navkg.symbols.grammars import matches, named

Parts = dict[str, Node]  # the captures of one match
_DEFAULT = re.compile(r"(?<![=!<>])=(?![=>])")  # in a parameter that has one
_PATH = re.compile(r"\.?[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*")


class QueryReader(Reader):
    """A capture X of QUERY calls the method `at_X` with its node and the match's other captures, in the node's scope.

    The methods below say which those are. A language adds a capture by adding a method. If two patterns give one node
    the same capture, the first counts, so put the more specific one first. Three more captures only say what an
    expression is worth: @member (of @receiver, by @name), @same (as @value) and @element (of @value).
    """

    QUERY: ClassVar = ""
    KEYWORDS: ClassVar[dict[str, str]] = {}  # the expressions for `this`, `super` and the like

    def __init__(self, grammar: str, source: bytes) -> None:
        super().__init__(grammar, source)
        self._matched: dict[int, dict[str, Parts]] = {}

    def query(self) -> str:
        return self.QUERY

    def marked(self) -> Iterable[Node]:
        self._actions = {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("at_")}
        nodes: list[Node] = []
        for captures in matches(self.grammar, self.root, self.query()):
            parts = {capture: each[0] for capture, each in captures.items() if each}
            for capture, each in captures.items():
                acts = capture in self._actions
                if acts or capture in ("member", "same", "element"):
                    for node in each:
                        self._matched.setdefault(node.id, {}).setdefault(capture, parts)
                    nodes += each if acts else ()
        return nodes

    def visit(self, node: Node) -> None:
        for capture, parts in self._matched.get(node.id, {}).items():
            if action := self._actions.get(capture):
                action(node, parts)

    def home(self) -> int:
        return self.named_scope()

    def signature(self, definition: Definition) -> str:
        """How many arguments it takes, where the query captures its @parameters: `2`, `1-3` or `2+`."""
        if "parameters" not in definition.captures:
            return ""
        needed, most = self.arity(definition.captures["parameters"][0])
        return f"{needed}+" if most is None else f"{needed}-{most}" if needed < most else str(needed)

    def arity(self, listed: Node) -> tuple[int, int | None]:
        """The fewest and the most arguments for a list of parameters. None is any number."""
        written = [self.text(each) for each in self.parameters(listed)]
        fixed = [each for each in written if "..." not in each]
        return sum(not _DEFAULT.search(each) for each in fixed), len(fixed) if fixed == written else None

    def parameters(self, listed: Node) -> list[Node]:
        return named(listed)

    def at_call(self, node: Node, parts: Parts) -> None:
        """Of the expression @callee, or of @name on an optional @receiver. @arguments choose among overloads."""
        called = parts.get("name") or parts.get("callee") or node
        count = len(named(parts["arguments"])) if "arguments" in parts else -1
        callee = self.expression(node).removesuffix(f".{CALL}")
        self.facts.references.append((self.scope, "calls", callee, called.end_point[0] + 1, count))

    def at_new(self, node: Node, parts: Parts) -> None:
        """Makes an instance of @type."""
        self.refer("calls", f"{self.type_name(parts['type'])}.{INSTANCE}", parts["type"])

    def at_cast(self, node: Node, parts: Parts) -> None:
        """An expression whose value is of @type."""
        self.typed(parts["type"])

    def at_extends(self, node: Node, parts: Parts) -> None:
        """On the name of a base of the definition around it, as are @implements and @mixin."""
        self.refer("extends", self.type_name(node), node)

    def at_implements(self, node: Node, parts: Parts) -> None:
        self.refer("implements", self.type_name(node), node)

    def at_mixin(self, node: Node, parts: Parts) -> None:
        self.refer(facts.MIXIN, self.type_name(node), node)

    def at_uses(self, node: Node, parts: Parts) -> None:
        """On a type that is named."""
        self.typed(node)

    def at_returns(self, node: Node, parts: Parts) -> None:
        """On the type that the function around it returns."""
        self.bind(RESULT, self.typed(node))

    def at_extension(self, node: Node, parts: Parts) -> None:
        """On the type that the function around it can be called on, as if it were a method."""
        self.bind(facts.RECEIVER, self.type_name(node))

    def at_local(self, node: Node, parts: Parts) -> None:
        """On the name of a parameter or a variable, with its @type, its @value, or the value that it is @each of."""
        self.bind(self.text(node), self.value(parts))

    def at_field(self, node: Node, parts: Parts) -> None:
        """The same, on a name in a definition of a variable."""
        name = self.text(node)
        for scope in range(self.scope, len(self.facts.scopes)):  # `int a, b;` makes several, and is in the first
            if self.kind_of(scope) == "variable" and self.facts.scopes[scope][0].rpartition(".")[2] == name:
                self.bind(VALUE, self.value(parts), scope)
                return

    def at_enum_member(self, node: Node, parts: Parts) -> None:
        """Its value is an instance of the type around it."""
        self.bind(VALUE, f"{facts.OWNER}.{INSTANCE}")

    def at_block(self, node: Node, parts: Parts) -> None:
        """A scope with no name, such as a lambda."""
        if not self.made:
            self.open_lambda(node)

    def at_package(self, node: Node, parts: Parts) -> None:
        """On the name of the namespace that the whole file is in."""
        self.facts.package = dotted(self.text(node))

    def at_import_all(self, node: Node, parts: Parts) -> None:
        """On the full name of a namespace or a type, all of whose members are then known."""
        self.refer("imports", name := self.full_name(self.text(node)), node)
        self.bind(STAR, name)

    def full_name(self, written: str) -> str:
        return f"{ROOT}.{dotted(written).lstrip('.')}"

    def value(self, parts: Parts) -> str:
        declared = self.typed(parts.get("type"))
        if declared != UNKNOWN:
            return declared
        return self.element(parts["each"]) if "each" in parts else self.expression(parts.get("value"))

    def type_name(self, node: Node | None) -> str:
        match = _PATH.match(dotted(self.TYPE_NOISE.sub("", self.text(node))))
        return self.name(match[0]) if match else UNKNOWN

    def name(self, written: str) -> str:
        """The expression for a name, which may be qualified."""
        written = dotted(written)
        return ROOT + written if written.startswith(".") else self.KEYWORDS.get(written) or written or UNKNOWN

    def expression(self, node: Node | None) -> str:
        steps: list[str] = []
        head = UNKNOWN
        while node and len(steps) < MAX_STEPS:
            matched = self._matched.get(node.id, {})
            if known := self.special(node, node.type) or self._head(node, matched):
                head = known
                break
            steps += [CALL] * ("call" in matched) + [UNWRAP] * ("element" in matched)
            parts = next((matched[each] for each in ("call", "member", "same", "element") if each in matched), {})
            if "name" in parts and "receiver" not in parts:
                head = self.name(self.text(parts["name"]))
                break
            steps += [self.text(parts["name"])] if "name" in parts else []
            node = parts.get("receiver") or parts.get("callee") or parts.get("value")
        return ".".join([head, *reversed(steps)])

    def _head(self, node: Node, matched: dict[str, Parts]) -> str | None:
        if parts := matched.get("new"):
            return f"{self.type_name(parts['type'])}.{INSTANCE}"
        if parts := matched.get("cast"):
            return self.typed(parts["type"])
        if node.type in self.NAMES:
            return self.name(self.text(node))
        return FOREIGN if node.type in self.LITERALS else None
