"""A definition in a syntax tree, and how a language's definitions are found and nested."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from tree_sitter import Node

from navkg.symbols.grammars import (
    Captures,
    field,
    find,
    in_order,
    is_trivia,
    language_part,
    matches,
    parse_again,
    text,
)

TYPE_KINDS = frozenset({"class", "interface", "enum", "type"})
SCOPE_ONLY = "impl"  # a kind that qualifies the names inside it and is no symbol itself
NAMESPACE = "namespace"  # no symbol either, and part of a name only while files are linked
PARAMETER_TYPES = "takes "  # a flag, before the names of the types of a function's parameters
KINDS = TYPE_KINDS | {"function", "method", "variable", "module", "macro", SCOPE_ONLY, NAMESPACE}


class Definition:
    """One definition in a syntax tree. `name` is qualified once it has been nested.

    The flags that linking knows are `partial` (one type with the others of its name), `declared` (a prototype, which is
    defined elsewhere), `local` (other files can't see it) and `rooted` (its name starts at the top, as in `::A`).
    One that is `secondary` adds nothing to a symbol that is there without it, whose stored fingerprint so holds.
    """

    __slots__ = ("captures", "end", "flags", "kind", "name", "node", "parts")

    def __init__(self, name: str, kind: str, node: Node, parts: Sequence[Node | str] = ()) -> None:
        self.name = name
        self.kind = kind
        self.node = node  # whatever lies inside it belongs to this definition
        self.parts = parts or (node,)  # what its fingerprint covers: decorators and keywords too
        self.end = node.end_byte
        self.flags: frozenset[str] = frozenset()
        self.captures: Captures = {}  # of the query's match, if one made it

    def span(self) -> tuple[int, int]:
        """Its first and last line. A comment after the last statement is outside."""
        nodes = [part for part in self.parts if not isinstance(part, str)]
        last = nodes[-1]
        while last.child_count:
            last = next((child for child in reversed(last.children) if not is_trivia(child)), last.children[-1])
        return nodes[0].start_point[0] + 1, last.end_point[0] + 1


Definer = Callable[[Node, Definition | None], Iterable[Definition]]  # given a node and the definition around it
Step = tuple[Node, Definition | None, Sequence[Definition]]  # a node, the definition around it, and those it makes


def dotted(name: str) -> str:
    """A qualified name as navkg writes it in every language."""
    return "".join(name.split()).replace("::", ".").replace("\\", ".")


def taking(types: Iterable[str]) -> str:
    """The flag of a function whose parameters have these types, without their namespaces and type arguments."""
    names = (dotted(each).partition("<")[0].rpartition(".")[2].rstrip("?") for each in types)
    return PARAMETER_TYPES + " ".join(name or "?" for name in names)


def simple(kind: str) -> Definer:
    """The reader of a node that is a whole definition and has its name in the field `name`."""

    def define(node: Node, outer: Definition | None) -> Iterable[Definition]:
        return [Definition(field(node, "name"), kind, node)]

    return define


def with_leading(node: Node, sibling_type: str) -> list[Node]:
    """A node after its decorators or attributes, where the grammar makes those its siblings."""
    parts = [node]
    before = node.prev_named_sibling
    while before and (before.type == sibling_type or is_trivia(before)):
        if not is_trivia(before):
            parts.insert(0, before)
        before = before.prev_named_sibling
    return parts


class Definitions:
    """What a language defines: a tree-sitter query, and for what no query can say, a reader by node type.

    The query's captures:
      @class, @function or another of KINDS   the definition. Of two patterns for one name, the first gives the kind.
      @name        its name, in which `::` and `\\` become dots. With several, each is a definition.
      @owner       the type that it belongs to, if it is written outside that type
      @parameters  the list from which the reader counts its arguments
      @is.FLAG     on a definition's node, in any pattern: one of the flags of a `Definition`, or the language's own
    """

    def __init__(self, query: str = "", definers: Mapping[str, Definer] | None = None) -> None:
        self.query = query
        self.definers = definers or {}

    def refine(self, definition: Definition, outer: Definition | None) -> Iterable[Definition]:
        """The definitions that a match of the query stands for: it may be changed, dropped or made several."""
        return (definition,)

    def walk(self, grammar: str, root: Node, types: Iterable[str] = (), also: Iterable[Node] = ()) -> Iterator[Step]:
        """The definitions' nodes, those of these `types` and those in `also`, outer ones first."""
        matched = self._matched(grammar, root)
        nodes = find(grammar, root, frozenset(types).union(self.definers))
        if extra := [*(made[0].node for made in matched.values()), *also]:
            nodes = in_order({node.id: node for node in (*extra, *nodes)}.values())
        around: list[Definition] = []
        for node in nodes:
            start = node.start_byte
            while around and around[-1].end <= start:
                around.pop()
            outer = around[-1] if around else None
            if definer := self.definers.get(node.type):
                found = definer(node, outer)
            elif matched and node.id in matched:
                found = [refined for each in matched[node.id] for refined in self.refine(each, outer)]
            else:
                yield node, outer, ()
                continue
            made = [_nested(definition, outer) for definition in found if definition.name]
            yield node, outer, made
            around += made[:1]

    def _matched(self, grammar: str, root: Node) -> dict[int, list[Definition]]:
        by_node: dict[int, dict[str, Definition]] = {}
        flags: dict[int, set[str]] = {}
        for captures in matches(grammar, root, self.query):
            for capture, nodes in captures.items():
                if capture.startswith("is."):
                    flags.setdefault(nodes[0].id, set()).add(capture[3:])
                elif capture in KINDS:
                    for definition in _defined(capture, nodes[0], captures):
                        by_node.setdefault(nodes[0].id, {}).setdefault(definition.name, definition)
        for identifier in flags.keys() & by_node.keys():
            for definition in by_node[identifier].values():
                definition.flags |= flags[identifier]
        return {identifier: list(made.values()) for identifier, made in by_node.items()}


def _defined(kind: str, node: Node, captures: Captures) -> Iterator[Definition]:
    owner = [dotted(text(each)) for each in captures.get("owner", ())]
    for name in captures.get("name", ()):
        written = ".".join([*owner, dotted(text(name))])
        definition = Definition(written.lstrip("."), kind, node)
        definition.captures = {**captures, "name": [name]}
        if written.startswith("."):
            definition.flags |= {"rooted"}
        if kind == NAMESPACE and not any(text(child).startswith("{") for child in node.children[-1:]):
            definition.end = _next_of_its_type(node)  # `namespace A;` holds what follows it
        yield definition


def _next_of_its_type(node: Node) -> int:
    after = node.next_named_sibling
    while after and after.type != node.type:
        after = after.next_named_sibling
    return after.start_byte if after else (node.parent or node).end_byte


def _nested(definition: Definition, outer: Definition | None) -> Definition:
    if outer and outer.kind != NAMESPACE and "rooted" not in definition.flags:
        definition.name = f"{outer.name}.{definition.name}"
        if definition.kind == "function" and (outer.kind in TYPE_KINDS or outer.kind == SCOPE_ONLY):
            definition.kind = "method"
    return definition


def definitions_of(grammar: str) -> Definitions:
    found: Definitions = language_part(grammar, "DEFINITIONS")
    return found


def definitions(grammar: str, source: bytes, root: Node) -> list[Definition]:
    """Those of a `clean` source, which parses as `root`, that are symbols, in source order."""
    found = _in_tree(grammar, root)
    plain = {definition.name for definition in found if "secondary" not in definition.flags}
    found = [each for each in found if "secondary" not in each.flags or each.name not in plain]
    if (better := parse_again(grammar, source, root)) is not root:
        known = {definition.name for definition in found}
        found += (definition for definition in _in_tree(grammar, better) if definition.name not in known)
        found.sort(key=lambda definition: definition.node.start_byte)
    return found


def _in_tree(grammar: str, root: Node) -> list[Definition]:
    steps = definitions_of(grammar).walk(grammar, root)
    return [definition for _, _, made in steps for definition in made if definition.kind not in (SCOPE_ONLY, NAMESPACE)]
