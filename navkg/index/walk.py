"""The one walk over a graph, and its use on notes alone. The code graph walks code and notes together."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from navkg.base.record import recast
from navkg.index.links import Edge, Network
from navkg.model import Entry, Neighbour
from navkg.notes.vocabulary import Vocabulary

S = TypeVar("S")


class Trail(Generic[S]):
    """A path that ends at the node `end`."""

    __slots__ = ("before", "end", "score", "steps")

    def __init__(self, end: str, score: float = 1.0, steps: tuple[S, ...] = (), before: str = "") -> None:
        self.end = end
        self.score = score
        self.steps = steps
        self.before = before


def walk(
    starts: Sequence[str],
    onward: Callable[[Trail[S]], Iterable[tuple[str, float, S]]],
    depth: int,
    threshold: float = 0.0,
) -> list[Trail[S]]:
    """The best trail to each node at most `depth` steps from `starts`, in the order found: nearest first.

    `onward` gives the steps from a trail's end, each with the node that it reaches and its score from 0 to 1. A
    trail scores the product of its steps' scores, and is dropped below `threshold`. Of equal trails the shortest wins.
    """
    frontier: list[Trail[S]] = [Trail(start) for start in starts]
    best = {trail.end: trail for trail in frontier}
    for _ in range(depth):
        reached: dict[str, Trail[S]] = {}
        for trail in frontier:
            for end, factor, step in onward(trail):
                score = trail.score * factor
                if score >= threshold and (end not in best or score > best[end].score):
                    best[end] = reached[end] = Trail(end, score, (*trail.steps, step), trail.end)
        if not (frontier := list(reached.values())):
            break
    return [trail for trail in best.values() if trail.steps]


def neighbours(
    network: Network, vocabulary: Vocabulary, start: Entry, depth: int, direction: str | None = None
) -> list[Neighbour]:
    """The notes at most `depth` links away, `in`, `out` or either way, nearest and strongest first."""

    def onward(trail: Trail[tuple[str, str]]) -> Iterable[tuple[str, float, tuple[str, str]]]:
        edges = network.touching(trail.end) + ([] if trail.steps else _tagged(network, vocabulary, start))
        for edge in sorted(edges, key=lambda edge: -edge.weight):
            other, way = (edge.target, "out") if edge.source == trail.end else (edge.source, "in")
            if direction in (None, way):
                yield other, 1.0, (edge.type, way)

    return [
        recast(Neighbour, network.notes[trail.end], link=link, direction=way, via=trail.before, depth=len(trail.steps))
        for trail in walk([start.id], onward, depth)
        for link, way in trail.steps[-1:]
    ]


def _tagged(network: Network, vocabulary: Vocabulary, start: Entry) -> list[Edge]:
    """A concept's own notes. Tags aren't followed further on, where they would join everything to everything."""
    if start.kind != "concept":
        return []
    notes = network.notes.values()
    return [
        Edge(note.id, start.id, "tagged") for note in notes if start.id in map(vocabulary.registered, note.concepts)
    ]
