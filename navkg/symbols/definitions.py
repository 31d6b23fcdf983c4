"""Find a syntax tree's definitions, and nest them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tree_sitter import Node

from navkg.symbols.definition import NAMESPACE, SCOPE_ONLY, TYPE_KINDS, Definer, Definition, dotted
from navkg.symbols.grammars import Captures, find, in_order, language_part, matches, parse, parse_again, text

KINDS = TYPE_KINDS | {"function", "method", "variable", "module", "macro", SCOPE_ONLY, NAMESPACE}
Step = tuple[Node, Definition | None, Sequence[Definition]]  # a node, the definition around it, and those it makes


class Definitions:
    """What a language defines: a tree-sitter query, and for what no query can say, a reader by node type.

    The query's captures:
      @class, @function or another of KINDS   the definition. Of two patterns for one name, the first gives the kind.
      @name        its name, in which `::` and `\\` become dots. With several, each is a definition.
      @owner       the type that it belongs to, if it is written outside that type
      @part        what its span and fingerprint cover, if that isn't just the definition's node
      @parameters  the list from which the reader counts its arguments
      @is.FLAG     on a definition's node, in any pattern: one of the flags in `definition.py`, or the language's own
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
        definition = Definition(written.lstrip("."), kind, node, in_order(captures.get("part", ())))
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


def definitions(grammar: str, source: bytes) -> list[Definition]:
    """Those of a `clean` source that are symbols, in source order."""
    root = parse(grammar, source)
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
