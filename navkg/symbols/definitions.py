"""Find a syntax tree's definitions by its language's table, and nest them."""

from collections.abc import Iterator, Sequence
from importlib import import_module

from tree_sitter import Node

from navkg.symbols.grammars import family_of, find
from navkg.symbols.languages.definition import SCOPE_ONLY, TYPE_KINDS, Definer, Definition


def definers(grammar: str) -> dict[str, Definer]:
    table: dict[str, Definer] = import_module(f"navkg.symbols.languages.{family_of(grammar)}").DEFINERS
    return table


def definitions(grammar: str, root: Node) -> list[Definition]:
    steps = nest(grammar, find(grammar, root, frozenset(definers(grammar))))
    return [definition for _, _, made in steps for definition in made if definition.kind != SCOPE_ONLY]


def nest(grammar: str, nodes: list[Node]) -> Iterator[tuple[Node, Definition | None, Sequence[Definition]]]:
    """Each of `nodes`, which are in source order, with the definition around it and those that it makes."""
    table = definers(grammar)
    around: list[Definition] = []
    for node in nodes:
        start = node.start_byte
        while around and around[-1].end <= start:
            around.pop()
        outer = around[-1] if around else None
        definer = table.get(node.type)
        if definer is None:
            yield node, outer, ()
            continue
        made = [definition for definition in definer(node, outer) if definition.name]
        if outer:
            for definition in made:
                definition.name = f"{outer.name}.{definition.name}"
                if definition.kind == "function" and (outer.kind in TYPE_KINDS or outer.kind == SCOPE_ONLY):
                    definition.kind = "method"
        yield node, outer, made
        around += made[:1]
