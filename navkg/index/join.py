"""Decide which notes there are: pair files with the nodes that hold data on them, and give each note its own id."""

import sqlite3
from binascii import crc32
from typing import NamedTuple

from navkg.model import name_key
from navkg.notes import layout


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
        return untagged and self.kind in ("task", "sop", "system", "marker")


def origins(db: sqlite3.Connection) -> list[Origin]:
    listed = map(
        IndexedFile._make, db.execute(f"SELECT {', '.join(IndexedFile._fields)} FROM files WHERE kind != 'graph'")
    )
    files = {file.path: file for file in listed}
    found = {
        path: Origin(path, file.kind, file.claimed_id, file, None)
        for path, file in files.items()
        if file.kind not in ("resolution", "spec-graph")
    }
    nodes = [
        GraphOnlyNode._make(row) for row in db.execute(f"SELECT {', '.join(GraphOnlyNode._fields)} FROM graph_only")
    ]
    everything = [*found.values(), *_pair(nodes, found)]
    _separate_ids(everything)
    by_stem = {path.rpartition(".")[0]: file.digest for path, file in files.items() if file.kind == "resolution"}
    successors = {
        old: new.id
        for new in everything
        if new.file and new.file.supersedes
        for old in new.file.supersedes.split("\n")
        if old != new.id
    }
    if by_stem or successors:
        for origin in everything:
            if origin.kind == "memory":
                origin.resolution = by_stem.get(origin.key.rpartition(".")[0], "")
                origin.successor = successors.get(origin.id, "")
    return everything


def _pair(nodes: list[GraphOnlyNode], by_path: dict[str, Origin]) -> list[Origin]:
    """Attach each node to its file. Returns the notes that only the graph holds."""
    if not nodes:
        return []
    by_id = {
        (origin.kind, name_key(origin.id)): origin for origin in sorted(by_path.values(), key=_precedence, reverse=True)
    }
    for find in (_by_reference, _by_id):
        for node in nodes:
            origin = find(node, by_path, by_id)
            if origin and origin.kind == node.kind and origin.node is None and origin.file:
                origin.node = node
                if not origin.file.own_id:
                    origin.id = origin.claimed_id = node.id
        paired = {origin.node for origin in by_path.values()}
        nodes = [node for node in nodes if node not in paired]
    return [Origin(f"{node.kind}:{node.id}", node.kind, node.id, None, node) for node in nodes]


def _by_reference(
    node: GraphOnlyNode, by_path: dict[str, Origin], by_id: dict[tuple[str, str], Origin]
) -> Origin | None:
    origin = by_path.get(node.reference)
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


def _by_id(node: GraphOnlyNode, by_path: dict[str, Origin], by_id: dict[tuple[str, str], Origin]) -> Origin | None:
    return by_id.get((node.kind, name_key(node.id)))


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
