"""Decide which notes there are: pair files with the nodes that hold data on them, and give each note its own id."""

import json
import re
from binascii import crc32
from typing import NamedTuple

from navkg.base.text import canonical
from navkg.index import rows
from navkg.index.sqlite import sqlite3
from navkg.model import name_key
from navkg.notes import layout
from navkg.notes.standing import record_name
from navkg.notes.values import first_text

_FEW_FILES = 100


class IndexedFile(NamedTuple):
    path: str
    digest: str
    kind: str
    claimed_id: str
    own_id: bool
    tagged: bool
    supersedes: str


class GraphOnlyNode(NamedTuple):
    kind: str
    id: str
    reference: str
    derived: bool
    tagged: bool
    moved: bool  # a file that states its id has taken it over
    digest: str


class Origin:
    """What one note is made from."""

    __slots__ = ("claimed_id", "file", "id", "key", "kind", "node", "resolution", "successor")

    def __init__(
        self, key: str, kind: str, claimed_id: str, file: IndexedFile | None, node: GraphOnlyNode | None
    ) -> None:
        self.key, self.kind, self.file, self.node = key, kind, file, node
        self.id = self.claimed_id = claimed_id
        self.resolution = self.successor = ""

    def signature(self) -> str:
        """Differs whenever the note would."""
        file, node = self.file, self.node
        return f"{file and file.digest} {node and node.digest + node.id} {self.resolution} {self.id} {self.successor}"

    def needs_concepts(self) -> bool:
        untagged = self.file is not None and not self.file.tagged and not (self.node and self.node.tagged)
        return untagged and self.kind in ("memory", "task", "sop", "system", "marker", rows.ENTRY)


_Claims = dict[tuple[str, str], list[Origin]]  # by kind and id, the strongest claim first


class Near:
    """The files that it takes to make again the notes that a change to a few paths can affect."""

    def __init__(self, db: sqlite3.Connection, paths: list[str]) -> None:
        self._db, self._were = db, _beside(db, paths)
        self.paths = [*paths, *(file.path for file in self._were if file.kind == rows.ENTRY)]

    @classmethod
    def before_change(cls, db: sqlite3.Connection, paths: list[str]) -> "Near | None":
        is_simple = len(paths) <= _FEW_FILES and all(layout.kind_of(path) != "spec-graph" for path in paths)
        return cls(db, paths) if is_simple and not _has_nodes(db) else None

    def files(self) -> list[IndexedFile] | None:
        """None where any note may be affected: by a changed `supersedes`, or a node that graph.json alone holds."""
        db = self._db
        rivals = _claiming(db, [*self._were, *_beside(db, self.paths)])
        if _has_nodes(db) or any(file.supersedes for file in (*self._were, *rivals)):
            return None
        notes = [*rivals, *_claiming(db, _files(db, "supersedes != ''"))]
        resolutions = (file for file in _beside(db, [each.path for each in notes]) if file.kind == "resolution")
        return sorted({*notes, *resolutions})


def _claiming(db: sqlite3.Connection, files: list[IndexedFile]) -> list[IndexedFile]:
    """These notes' files, and any others that claim one of their ids."""
    ids = [file.claimed_id for file in files]
    return _files(db, "claimed_id IN (SELECT value FROM json_each(?))", json.dumps(ids)) if ids else []


def _files(db: sqlite3.Connection, where: str, *parameters: object) -> list[IndexedFile]:
    query = f"SELECT {', '.join(IndexedFile._fields)} FROM files WHERE kind != 'graph' AND ({where})"
    return list(map(IndexedFile._make, db.execute(query, parameters)))


def _beside(db: sqlite3.Connection, paths: list[str]) -> list[IndexedFile]:
    """The files with these names and any ending, as a note and its resolution have ("/" follows ".")."""
    stems = {path.rpartition(".")[0] for path in paths}
    return [file for stem in stems for file in _files(db, "path > ? AND path < ?", f"{stem}.", f"{stem}/")]


def _has_nodes(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM graph_only").fetchone())


def origins(db: sqlite3.Connection, only: list[IndexedFile] | None = None) -> list[Origin]:
    files = {file.path: file for file in (_files(db, "1") if only is None else only)}
    found = {
        path: Origin(path, file.kind, file.claimed_id, file, None)
        for path, file in files.items()
        if file.kind not in ("resolution", "label", "spec-graph")
    }
    nodes = [
        GraphOnlyNode._make(row) for row in db.execute(f"SELECT {', '.join(GraphOnlyNode._fields)} FROM graph_only")
    ]
    everything = [*found.values(), *_pair(db, nodes, found)]
    _separate_ids(everything)
    by_stem = {path.rpartition(".")[0]: file.digest for path, file in files.items() if file.kind == "resolution"}
    successors = {
        canonical(old): new.id
        for new in everything
        if new.file and new.file.supersedes
        for old in new.file.supersedes.split("\n")
        if old != new.id
    }
    if by_stem or successors:
        for origin in everything:
            if origin.kind == "memory":
                origin.resolution = by_stem.get(origin.key.rpartition(".")[0], "")
                origin.successor = successors.get(canonical(origin.id), "")
            elif origin.kind in ("sop", "system", rows.ENTRY) and (
                successor := successors.get(record_name(origin.key))
            ):
                origin.successor = successor if successor != origin.id.partition("#")[0] else ""
    return everything


def _pair(db: sqlite3.Connection, nodes: list[GraphOnlyNode], by_path: dict[str, Origin]) -> list[Origin]:
    """Attach each node to its file. Returns the notes that only the graph holds."""
    if not nodes:
        return []
    by_id: _Claims = {}
    for claimant in sorted(by_path.values(), key=_precedence):
        by_id.setdefault((claimant.kind, name_key(claimant.id)), []).append(claimant)
    by_path = {canonical(path): origin for path, origin in by_path.items()} | by_path
    for by_reference in (True, False):
        for node in nodes:
            origin = _by_reference(node, by_path, by_id) if by_reference else _by_id(db, node, by_id)
            if origin and origin.kind == node.kind and origin.node is None and origin.file:
                origin.node = node
                if not origin.file.own_id:
                    origin.id = origin.claimed_id = node.id
        paired = {origin.node for origin in by_path.values()}
        nodes = [node for node in nodes if node not in paired]
    for origin in by_path.values():
        if origin.node and origin.node.moved and origin.file and origin.file.own_id:
            origin.node = None
    return [Origin(f"{node.kind}:{node.id}", node.kind, node.id, None, node) for node in nodes]


def _by_reference(node: GraphOnlyNode, by_path: dict[str, Origin], by_id: _Claims) -> Origin | None:
    origin = by_path.get(node.reference) or by_path.get(canonical(node.reference))
    if node.kind == "memory":
        return (
            origin
            or by_path.get(f"{layout.KNOWLEDGE}/{node.reference}")
            or by_path.get(layout.toggle_resolved(node.reference))
        )
    if node.kind == "task" and origin and name_key(origin.id) != name_key(node.id):
        # Navigator files TASK-18.2 under TASK-18, and only the real TASK-18 may have that node.
        shortened = origin.id.startswith(node.id) and not origin.id[len(node.id) :].startswith("-")
        return None if shortened or (node.kind, name_key(node.id)) in by_id else origin
    return origin


def _by_id(db: sqlite3.Connection, node: GraphOnlyNode, by_id: _Claims) -> Origin | None:
    """Task numbers get used again. Of several files, the node's is the one with its file name or most of its title."""
    claimants = by_id.get((node.kind, name_key(node.id)), [])
    if len(claimants) < 2:
        return next(iter(claimants), None)
    (data,) = db.execute("SELECT node FROM graph_only WHERE id = ? AND kind = ?", (node.id, node.kind)).fetchone()
    stem = layout.stem_of(node.reference)
    described = _words(f"{first_text(json.loads(data), 'summary', 'title', 'label', 'name') or ''} {stem}")

    def likeness(origin: Origin) -> tuple[bool, int]:
        (data,) = db.execute("SELECT data FROM contents WHERE path = ?", (origin.key,)).fetchone()
        own_stem = layout.stem_of(origin.key)
        shared = described & _words(f"{rows.unpack_note(data).summary} {own_stem}")
        return own_stem == stem, len(shared - _words(node.id))

    return max(claimants, key=likeness)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", canonical(text).casefold()))


def _precedence(origin: Origin) -> tuple[bool, bool, bool, bool, int, str]:
    """Of several claims on one id: the graph's, then one in its kind's folder, not put away, named for it."""
    put_away = "/archive" in origin.key or "/resolved/" in origin.key
    loose = layout.is_loose_document(origin.key)
    stem = layout.stem_of(origin.key)
    in_name = stem.startswith(origin.id) or stem.endswith(f"-{origin.id.removeprefix('mem-')}")
    named = in_name and origin.file is not None and origin.file.own_id
    return origin.node is None, loose, put_away, not named, len(origin.key), origin.key


def _separate_ids(everything: list[Origin]) -> None:
    first: dict[tuple[bool, str], Origin] = {}
    for origin in everything:
        key = (origin.kind == "concept", origin.id)
        rival = first.setdefault(key, origin)
        if rival is not origin:
            first[key], loser = sorted((rival, origin), key=_precedence)
            loser.id = f"{loser.claimed_id}~{crc32(loser.key.encode()) & 0xFFFFFF:06x}"
