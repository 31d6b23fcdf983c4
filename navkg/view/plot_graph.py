"""The whole graph for a picture or another tool: notes, concepts and tags alike are nodes, known by their position."""

from collections.abc import Collection
from typing import NamedTuple

from navkg.base.errors import NotFoundError
from navkg.index.cache import Cache
from navkg.index.links import Network
from navkg.index.lookup import find
from navkg.index.scope import Scope
from navkg.model import Entry, name_key

TAGGED = "tagged"


class PlotEdge(NamedTuple):
    source: int
    target: int
    type: str
    weight: float = 1.0


class PlotGraph:
    """`links` are stated by notes; `tags` join each note to its concepts and entity. Ids are unique but for
    concepts, which may share theirs with a note."""

    def __init__(self, nodes: list[Entry], links: list[PlotEdge], tags: list[PlotEdge]) -> None:
        self.nodes, self.links, self.tags = nodes, links, tags
        self.positions = {node.id: position for position, node in enumerate(nodes)}

    @property
    def edges(self) -> list[PlotEdge]:
        return [*self.links, *self.tags]

    def around(self, centre: int, depth: int) -> set[int]:
        """The nodes at most `depth` links away, and their concepts. Only the centre leads from a concept to its
        notes: further out, tags would join everything to everything."""
        steps = [line[:2] for line in self.links] + [tag[:2] for tag in self.tags if tag.target == centre]
        reached = {centre}
        for _ in range(depth):
            further = {end for pair in steps if not reached.isdisjoint(pair) for end in pair} - reached
            if not further:
                break
            reached |= further
        return reached

    def part(self, wanted: Collection[int]) -> "PlotGraph":
        """The nodes that are wanted, with their concepts and all edges among those."""
        kept = sorted({*wanted, *(tag.target for tag in self.tags if tag.source in wanted)})
        moved = {old: new for new, old in enumerate(kept)}

        def among(lines: list[PlotEdge]) -> list[PlotEdge]:
            inside = (line for line in lines if line.source in moved and line.target in moved)
            return [line._replace(source=moved[line.source], target=moved[line.target]) for line in inside]

        return PlotGraph([self.nodes[old] for old in kept], among(self.links), among(self.tags))


def plot_graph(cache: Cache, scope: Scope) -> PlotGraph:
    network, vocabulary = Network(cache, scope), cache.vocabulary()
    notes = [note for note in network.notes.values() if note.kind != "concept"]
    concepts = {name_key(concept.id): concept for concept in cache.notes(scope.replace(kinds=("concept",)), order="id")}
    meanings: dict[str, str] = {}
    for tag in sorted({tag for note in notes for tag in _tags(note)}):
        meanings[tag] = name_key(vocabulary.registered(tag) or tag)
        concepts.setdefault(meanings[tag], Entry(id=tag, kind="concept", summary=tag))
    keys = {key: position for position, key in enumerate(concepts)}
    tags = [
        PlotEdge(position, concept, TAGGED)
        for position, note in enumerate(notes, len(concepts))
        for concept in dict.fromkeys(keys[meanings[tag]] for tag in _tags(note))
    ]
    whole = PlotGraph([*concepts.values(), *notes], [], tags)
    at, tagged = whole.positions, {tag[:2] for tag in tags}
    inside = (edge for edge in network.edges if edge.source in at and edge.target in at)
    links = (PlotEdge(at[edge.source], at[edge.target], edge.type, edge.weight) for edge in inside)
    # Navigator's graphs join a task to each of its concepts with an edge, which says no more than the tag.
    whole.links = [line for line in links if not (line.type == "implements" and line[:2] in tagged)]
    return whole


def position_of(cache: Cache, scope: Scope, graph: PlotGraph, reference: str) -> int:
    """As `show` finds a note; a tag in use is found too."""
    concepts = {name_key(node.id): at for at, node in enumerate(graph.nodes) if node.kind == "concept"}
    found = graph.positions.get(reference, concepts.get(name_key(reference.removeprefix("concept:"))))
    if found is None:
        note = find(cache, reference, scope)
        found = concepts.get(name_key(note.id)) if note.kind == "concept" else graph.positions.get(note.id)
    if found is None:
        raise NotFoundError(f"{reference!r} is not in this project's graph")
    return found


def _tags(note: Entry) -> tuple[str, ...]:
    return (*note.concepts, note.entity) if note.entity else note.concepts
