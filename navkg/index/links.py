"""The edges between notes: typed links, successions, mentions in bodies, and those that only graph.json holds."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from navkg.index.cache import Cache
from navkg.index.scope import EVERYTHING, Scope
from navkg.model import Entry, name_key
from navkg.notes import layout
from navkg.notes.graphfile import edge_key
from navkg.notes.values import number_of

MENTION = "references"


class Edge(NamedTuple):
    source: str
    target: str
    type: str
    weight: float = 1.0


class Targets:
    """What each way of naming a note refers to. Ids and paths outrank file names, and those outrank titles."""

    def __init__(self, notes: Iterable[Entry]) -> None:
        self._notes = sorted(notes, key=lambda note: note.id)
        self._exact = {note.id: note.id for note in self._notes}
        self._exact.update((f"/{note.path}", note.id) for note in self._notes if note.path)
        self._loose: dict[str, str] | None = None

    def exact(self, name: str) -> str | None:
        return self._exact.get(name)

    def loose(self, name: str) -> str | None:
        if name in self._exact:
            return self._exact[name]
        if self._loose is None:
            self._loose = {}
            for names_of in (_own_names, _other_names):
                for note in self._notes:
                    for known in names_of(note):
                        self._loose.setdefault(name_key(known), note.id)
        return self._loose.get(name_key(name.removesuffix(".md"))) or self._exact.get(f"/{name}")

    def mentioned(self, mention: str) -> str | None:
        if mention.startswith("[["):
            return self.loose(mention[2:-2])
        if mention[0] == "/":
            return self.exact(mention) or self.exact(layout.toggle_resolved(mention))
        # "TASK-12-style" and the file name "TASK-12-title.md" both mean TASK-12; "TASK-12.2" doesn't.
        name = mention.removesuffix(".md")
        while "-" in name and name not in self._exact:
            name = name.rpartition("-")[0]
        return self._exact.get(name) if "-" in name else None


def _own_names(note: Entry) -> tuple[str, ...]:
    return (note.id, layout.stem_of(note.path or "") or note.id)


def _other_names(note: Entry) -> tuple[str, ...]:
    stem = layout.stem_of(note.path or "")
    without_suffix = stem.removesuffix(note.id.rpartition("-")[2]) or stem
    return (*note.aliases, str(note.fields.get("name", note.id)), without_suffix or note.id, note.summary)


def stated_edges(notes: list[Entry]) -> list[Edge]:
    """Each edge once, sorted, and only between notes that exist."""
    targets = Targets(notes)
    edges: dict[tuple[str, str, str], Edge] = {}
    for note in notes:
        if note.links or note.mentions or note.supersedes or note.superseded_by:
            for edge in _edges_of(note, targets):
                if edge.source != edge.target:
                    edges.setdefault(edge[:3], edge)
    return sorted(edges.values())


def _edges_of(note: Entry, targets: Targets) -> Iterator[Edge]:
    typed = [(link.to, link.type, link.weight) for link in note.links] + [
        (old, "supersedes", 1.0) for old in note.supersedes
    ]
    linked = set()
    for name, link_type, weight in typed:
        if target := targets.loose(name):
            linked.add(target)
            yield Edge(note.id, target, link_type, weight)
    if note.superseded_by and (successor := targets.loose(note.superseded_by)):
        yield Edge(successor, note.id, "supersedes")
    for mention in note.mentions:
        if (target := targets.mentioned(mention)) and target not in linked:
            yield Edge(note.id, target, MENTION)


class Network:
    """`edges` are those that the notes state and those that only graph.json holds, between notes in scope."""

    def __init__(self, cache: Cache, scope: Scope = EVERYTHING) -> None:
        notes = cache.notes(scope, order="concepts first")
        self.notes = {note.id: note for note in notes}
        held = (Edge(*edge_key(edge), number_of(edge.get("weight")) or 1.0) for edge in cache.graph_only_edges())
        unique = {edge[:3]: edge for edge in (*held, *stated_edges(notes))}
        self.edges = sorted(edge for edge in unique.values() if edge.source in self.notes and edge.target in self.notes)
        self._touching: dict[str, list[Edge]] = {}
        for edge in self.edges:
            self._touching.setdefault(edge.source, []).append(edge)
            self._touching.setdefault(edge.target, []).append(edge)

    def touching(self, note_id: str) -> list[Edge]:
        return self._touching.get(note_id, [])
