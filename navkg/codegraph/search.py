"""Find code by the words in its names, first comment line and path, and by their meaning."""

from collections.abc import Mapping
from math import log

from navkg.base.record import recast
from navkg.codegraph.results import CodeMatch, CodeNode
from navkg.codegraph.semantic import query_terms
from navkg.codegraph.store import CodeGraph
from navkg.prose.words import terms

# What a word counts for in each place.
_OWN_NAME, _SUMMARY, _OWNER, _PATH = 1.0, 0.6, 0.5, 0.3
_MINOR_KINDS = {"variable": 0.9, "config": 0.9}
_GOOD_HITS = 5
_LIFT = 0.15  # of a good hit's score, for the matches next to it
_MEANING = 0.6  # of what words leave short of 1, so that the very name stays first
_MAX_TERMS = 16


def search(graph: CodeGraph, text: str, limit: int, near: Mapping[str, float]) -> list[CodeMatch]:
    """`near` has the closeness in meaning of the nearest nodes."""
    wanted = query_terms(text)[:_MAX_TERMS]
    exports = graph.exports()
    nodes = {node.id: node for term in wanted for node in _containing(graph, term)}
    nodes.update((node.id, node) for node in graph.among(near))
    aliases: dict[str, set[str]] = {}
    for origin, name, path in exports:
        aliases.setdefault(origin, set()).add(name)
        nodes.pop(f"{path}::{name}", None)  # `Name = other.Name` is found as what it stands for
    renamed = (origin for origin, name, _ in exports if not set(terms(name)).isdisjoint(wanted))
    nodes.update((node.id, node) for node in graph.among(renamed))
    places = {node.id: _places(node, aliases.get(node.id, set()), wanted) for node in nodes.values()}
    total = graph.count()
    rarity = {term: log(1 + total / (1 + sum(term in found for found in places.values()))) for term in wanted}
    scores = {
        identifier: _fit(nodes[identifier], text, wanted)
        * sum(rarity[t] * found[t] for t in found)
        / sum(rarity.values())
        for identifier, found in places.items()
        if found
    }
    for identifier in near.keys() & nodes.keys():
        by_words = scores.get(identifier, 0.0)
        scores[identifier] = by_words + (1 - by_words) * _MEANING * near[identifier]
    _lift_neighbours(graph, scores)
    return [
        recast(
            CodeMatch,
            nodes[identifier],
            score=round(scores[identifier], 4),
            reexports=tuple(f"{path}::{name}" for origin, name, path in exports if origin == identifier),
        )
        for identifier in _best(scores, limit)
    ]


def _containing(graph: CodeGraph, term: str) -> list[CodeNode]:
    """A quick first cut. A stem's last letter may not be the word's: `queri`, of `query`."""
    start = term[:-1] if len(term) > 3 else term
    return graph.containing(start if start.isascii() else "")


def _own_name(node: CodeNode) -> str:
    return node.name.rpartition("/")[2].rpartition(".")[0] if node.id == node.path else node.name.rpartition(".")[2]


def _places(node: CodeNode, aliases: set[str], wanted: list[str]) -> dict[str, float]:
    """For each wanted term that the node has, the worth of the best place that it has it in."""
    names = " ".join((_own_name(node), *aliases))
    fields = ((_PATH, node.path or ""), (_OWNER, node.name), (_SUMMARY, node.summary), (_OWN_NAME, names))
    found = {term: worth for worth, field in fields for term in terms(field) if term in wanted}
    # Every symbol in a file shares its path, so that alone makes none of them a match.
    return found if max(found.values(), default=0) > _PATH else {}


def _fit(node: CodeNode, text: str, wanted: list[str]) -> float:
    """Highest for the very name, and lower the more other words the name has."""
    own = _own_name(node)
    if text.strip() in (own, node.name, node.id):
        return 1.0
    words = set(terms(own))
    return (0.6 + 0.2 * len(words.intersection(wanted)) / (len(words) or 1)) * _MINOR_KINDS.get(node.kind, 1)


def _lift_neighbours(graph: CodeGraph, scores: dict[str, float]) -> None:
    lifts: dict[str, float] = {}
    for hit in _best(scores, _GOOD_HITS):
        for edge in (*graph.edges(hit, "out"), *graph.edges(hit, "in")):
            if edge.node.id in scores and edge.node.id != hit:
                lifts[edge.node.id] = max(lifts.get(edge.node.id, 0), _LIFT * edge.weight * scores[hit])
    for identifier, lift in lifts.items():
        scores[identifier] += lift * (1 - scores[identifier])


def _best(scores: dict[str, float], limit: int) -> list[str]:
    return sorted(scores, key=lambda identifier: (-scores[identifier], len(identifier), identifier))[:limit]
