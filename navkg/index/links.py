"""The edges between notes: typed links, successions, mentions in bodies, and those that only graph.json holds."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from navkg.base.text import canonical
from navkg.index.cache import Cache
from navkg.index.names import other_names, own_names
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
        self._exact = {canonical(note.id): note.id for note in self._notes}
        self._exact.update((f"/{canonical(note.path)}", note.id) for note in self._notes if note.path)
        self._exact.update((note.id, note.id) for note in self._notes)  # two ids may differ only in form
        self.rivals: dict[str, list[str]] = {}  # by an id that several files claim, the ids of the others
        for note in self._notes:
            if note.claimed_id and note.claimed_id != note.id:
                self.rivals.setdefault(note.claimed_id, []).append(note.id)

    def exact(self, name: str) -> str | None:
        return self._exact.get(name) or self._exact.get(canonical(name))

    def loose(self, name: str, source: str | None = None) -> str | None:
        """`source` is the path of the note that has the name, which decides between files that share it."""
        found = self.exact(name) or self._by_name.get(name_key(name.removesuffix(".md")))
        if found is None and "#" in name[1:]:  # a link to a log's entry leads to the log
            return self.exact(name.rpartition("#")[0])
        if found is None:
            return self._file(name, source) if "/" in name else None
        namesakes = self._ending_in(name) if source and "/" not in name else {}
        return (self._file(name, source) or found) if len(namesakes) > 1 and found in namesakes.values() else found

    def mentioned(self, mention: str, source: str | None = None) -> str | None:
        if mention.startswith("[["):
            return self.loose(mention[2:-2], source)
        if mention[0] == "/":
            return (
                self.exact(mention) or self.exact(layout.toggle_resolved(mention)) or self._elsewhere(mention, source)
            )
        # "TASK-12-style" and the file name "TASK-12-title.md" both mean TASK-12; "TASK-12.2" doesn't.
        name = typed = mention.rpartition("/")[2].removesuffix(".md")
        while "-" in name and name not in self._exact:
            name = name.rpartition("-")[0]
        found = self._exact.get(name) if "-" in name else None
        if found in self.rivals and mention != found:
            return self._file(mention, source) or self._file(typed, source) or found
        return found

    def _file(self, name: str, source: str | None) -> str | None:
        """By a path from the source's folder, or else by the end of a path, where the shortest wins."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(f"/{source or ''}"), name))
        if found := self._ending_in(beside).get(_path_key(beside)):
            return found
        ending = self._ending_in(name)
        return ending[min(ending, key=len)] if ending else None

    def _elsewhere(self, path: str, source: str | None) -> str | None:
        """Obsidian writes a link from the top of its vault, or as little of the path as is unique."""
        if not (source and source.startswith(f"{layout.AGENT}/")):  # elsewhere, it may lead to a file that isn't a note
            return None
        ending = self._ending_in(path.removeprefix(f"/{posixpath.dirname(source)}/"))
        inside = [note_id for file, note_id in ending.items() if file.startswith(f"/{layout.AGENT}/")]
        return inside[0] if len(inside) == 1 and path.count("/") > 1 else None  # /README.md is the project's

    def _ending_in(self, name: str) -> dict[str, str]:
        """The ids of the notes whose path ends in `name`, by path."""
        key = _path_key(name)
        return {path: note_id for path, note_id in self._by_stem.get(key.rpartition("/")[2], ()) if path.endswith(key)}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for names_of in (own_names, other_names):
            for note in self._notes:
                for known in names_of(note):
                    found.setdefault(name_key(known), note.id)
        return found

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for note in self._notes:
            if note.path:
                key = _path_key(note.path)
                found.setdefault(key.rpartition("/")[2], []).append((key, note.id))
        return found


def _path_key(path: str) -> str:
    return "/" + layout.without_suffix(canonical(path).casefold()).lstrip("/")


def stated_edges(notes: list[Entry]) -> list[Edge]:
    """Each edge once, sorted, and only between notes that exist."""
    citing = [note for note in notes if note.links or note.mentions or note.supersedes or note.superseded_by]
    targets = Targets(notes if citing else ())
    edges: dict[tuple[str, str, str], Edge] = {}
    for note in citing:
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
        if target := targets.loose(name, note.path):
            linked.add(target)
            yield Edge(note.id, target, link_type, weight)
    if note.superseded_by and (successor := targets.loose(note.superseded_by)):
        yield Edge(successor, note.id, "supersedes")
    meant = {mention: targets.mentioned(mention, note.path) for mention in note.mentions}
    known = {note.id, *linked, *meant.values()}
    for mention, target in meant.items():
        # In [TASK-3](archive/TASK-3-old.md), and in that file's own title, the bare id is not the other TASK-3.
        is_settled = mention in targets.rivals and not known.isdisjoint(targets.rivals[mention])
        if target and target not in linked and not is_settled:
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
