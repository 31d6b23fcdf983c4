"""Code and notes as one graph, joined by anchors, and the pathfinder over it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from navkg.anchors.following.whereabouts import known_moves, placed
from navkg.base import globs
from navkg.base.text import composed
from navkg.codegraph.documents import concept_words
from navkg.codegraph.results import CodeNode, CodePath, Relation
from navkg.codegraph.semantic import Similarity
from navkg.codegraph.store import CodeGraph
from navkg.index.cache import Cache
from navkg.index.links import Network
from navkg.index.scope import Scope
from navkg.index.walk import Trail, walk
from navkg.model import Anchor, Entry

# An anchor's weight as an edge: to the very node, to the class or file around it, and to a folder or glob.
_EXACT_WEIGHT, _AROUND_WEIGHT, AREA_WEIGHT = 1.0, 0.7, 0.5
_TAGGED = 0.7
_BODY_CHARACTERS = 2000
# The similarity of a node that shares nothing with the query. At 0, a path could never cross a helper to what lies
# behind it; at this, it crosses two such nodes before the usual threshold prunes it.
_UNRELATED = 0.65


class Anchored:
    def __init__(self, cache: Cache, scope: Scope) -> None:
        self._by_path: dict[str, list[tuple[Anchor, Entry]]] = {}
        self._by_file: dict[str, list[tuple[Anchor, Entry]]] = {}
        self.moves = known_moves(cache)
        for note in cache.anchored(scope):
            for anchor in placed(note, self.moves):
                self._by_path.setdefault(anchor.path, []).append((anchor, note))

    def notes_on(self, node: CodeNode) -> Iterator[tuple[Entry, float]]:
        """The notes that apply to a node, each with how closely. A note may come once for each of its anchors."""
        for anchor, note in self._covering(node.path) if node.path else ():
            if composed(anchor.path) != composed(node.path or ""):
                yield note, AREA_WEIGHT
            elif (anchor.symbol or node.path) == node.name:
                yield note, _EXACT_WEIGHT
            elif not anchor.symbol or node.name.startswith(f"{anchor.symbol}."):
                yield note, _AROUND_WEIGHT

    def _covering(self, path: str) -> list[tuple[Anchor, Entry]]:
        if path not in self._by_file:
            covering = (each for pattern, each in self._by_path.items() if globs.matches(pattern, path))
            self._by_file[path] = [pair for each in covering for pair in each if not pair[0].excludes(path)]
        return self._by_file[path]


def as_node(note: Entry) -> CodeNode:
    return CodeNode(id=note.id, kind=note.type or note.kind, name=note.summary, path=note.path)


class CodeAndNotes:
    """An anchor is an edge `has-note` from code to a note. A document's concept leads to the notes tagged with it."""

    def __init__(self, cache: Cache, code: CodeGraph, scope: Scope) -> None:
        self.code = code
        self._cache = cache
        self._scope = scope
        self._anchored = Anchored(cache, scope)
        self._notes: dict[str, Entry] = {}  # those met so far

    @cached_property
    def _network(self) -> Network:
        return Network(self._cache, self._scope)

    def is_note(self, node: CodeNode) -> bool:
        return node.id in self._notes

    def text(self, node: CodeNode) -> str:
        """What a query is compared with."""
        if note := self._notes.get(node.id):
            return f"{note.summary} {' '.join(note.concepts)} {self._cache.body(note)[:_BODY_CHARACTERS]}"
        return f"{node.name} {node.summary}"

    def edges(self, node: CodeNode, direction: str) -> list[Relation]:
        """`out`, `in` or `both`. What is known about a node lies ahead whichever way the code is walked."""
        ways = ("out", "in") if direction == "both" else (direction,)
        if self.is_note(node):
            return [*self._links(node), *(self._anchors(node) if "in" in ways else ())]
        found = [edge for way in ways for edge in (*self.code.edges(node.id, way), *self.code.nesting(node, way))]
        return [*found, *self.notes_on(node)]

    def notes_on(self, node: CodeNode) -> list[Relation]:
        weighted = list(self._anchored.notes_on(node))
        if node.kind == "concept":
            keys = self._cache.vocabulary().spellings(concept_words(node.name))
            weighted += [(note, _TAGGED) for note in self._cache.tagged(self._scope, keys)]
        closest = {note.id: (note, weight) for note, weight in sorted(weighted, key=lambda pair: pair[1])}
        self._notes.update((note.id, note) for note, _ in weighted)
        edges = (Relation(relation="has-note", direction="out", node=as_node(n), weight=w) for n, w in closest.values())
        return sorted(edges, key=lambda edge: (-edge.weight, edge.node.id))

    def _links(self, note: CodeNode) -> Iterator[Relation]:
        for edge in self._network.touching(note.id):
            other, way = (edge.target, "out") if edge.source == note.id else (edge.source, "in")
            node = as_node(self._notes.setdefault(other, self._network.notes[other]))
            yield Relation(relation=edge.type, direction=way, node=node, weight=min(1.0, edge.weight))

    def _anchors(self, note: CodeNode) -> Iterator[Relation]:
        anchors = placed(self._network.notes[note.id], self._anchored.moves)
        for node in self.code.among(f"{each.path}::{each.symbol}" if each.symbol else each.path for each in anchors):
            yield Relation(relation="has-note", direction="in", node=node, weight=1.0)


def best_paths(
    graph: CodeAndNotes, start: CodeNode, similarity: Similarity | None, *, depth: int, threshold: float, direction: str
) -> list[CodePath]:
    """The best path to each node, best first. With a query, only those whose end has something to do with it."""

    def onward(trail: Trail[Relation]) -> Iterable[tuple[str, float, Relation]]:
        for edge in graph.edges(trail.steps[-1].node if trail.steps else start, direction):
            if trail.score * edge.weight >= threshold:  # spares the similarity, which may cost an embedding
                likeness = _UNRELATED + (1 - _UNRELATED) * similarity(graph.text(edge.node)) if similarity else 1
                yield edge.node.id, edge.weight * likeness, edge

    trails = walk([start.id], onward, depth, threshold)
    if similarity:
        trails = [trail for trail in trails if similarity(graph.text(trail.steps[-1].node))]
    # Among equals, what is known goes before more code.
    trails.sort(key=lambda trail: (-round(trail.score, 4), not graph.is_note(trail.steps[-1].node), len(trail.steps)))
    return [CodePath(score=round(trail.score, 4), start=start, steps=trail.steps) for trail in trails]
