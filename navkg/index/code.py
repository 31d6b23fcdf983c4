"""The code graph's tables and named queries, in a file of their own so that recall and the hooks never open it."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from navkg.index import rows
from navkg.index.database import Database
from navkg.index.sqlite import sqlite3
from navkg.project import Project

N = TypeVar("N")
Rows = Sequence[Sequence[Any]]

_SCHEMA = """
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, stamp INTEGER, digest BLOB, skipped TEXT, has_errors INTEGER, facts BLOB
);
CREATE TABLE IF NOT EXISTS nodes (
    number INTEGER PRIMARY KEY, id TEXT, name TEXT, kind TEXT, path TEXT, line INTEGER, end_line INTEGER, summary TEXT,
    parent INTEGER
);
CREATE TABLE IF NOT EXISTS edges (
    source INTEGER, target INTEGER, relation TEXT, file INTEGER, line INTEGER, candidates INTEGER,
    PRIMARY KEY (source, target, relation, line)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS exports (node INTEGER, name TEXT, path TEXT)
"""
_SAVE_FILE = """
INSERT INTO files VALUES (?1, ?2, ?3, ?4, 0, ?5) ON CONFLICT (path) DO UPDATE
SET stamp = ?2, digest = ?3, skipped = ?4, has_errors = has_errors AND facts IS ?5, facts = ?5
"""
_INDEXES = {"nodes_by_id": "nodes (id)", "nodes_by_parent": "nodes (parent)", "edges_by_target": "edges (target)"}
_FIELDS = ("id", "kind", "name", "path", "line", "end_line", "summary")
_COLUMNS = ", ".join(f"nodes.{name}" for name in _FIELDS)
_BELOW = "(?1 = '' OR substr(path || '/', 1, length(?1) + 1) = ?1 || '/')"
_TIMEOUT_SECONDS = 600


class CodeIndex(Generic[N]):
    """`make_node` is given a node's columns by name. `under` is a folder or a file, or "" for the whole project."""

    def __init__(self, project: Project, version: int, make_node: Callable[..., N]) -> None:
        self.database = Database(
            project.state_folders(), "code", _SCHEMA, version=str(version), timeout=_TIMEOUT_SECONDS
        )
        self._make_node = make_node

    def nodes(self, but_kinds: Sequence[str] = ()) -> list[N]:
        return self._nodes("kind NOT IN (SELECT value FROM json_each(?))", json.dumps(but_kinds))

    def node(self, identifier: str) -> N | None:
        return next(iter(self._nodes("id = ?", identifier)), None)

    def among(self, identifiers: Iterable[str]) -> list[N]:
        return self._nodes("id IN (SELECT value FROM json_each(?))", json.dumps(list(identifiers)))

    def starting(self, prefix: str) -> list[N]:
        return self._nodes("id >= ? AND id < ?", prefix, prefix + "\U0010ffff")

    def files(self) -> list[N]:
        return self._nodes("id = path")

    def named(self, name: str, path: str | None) -> list[N]:
        """By a qualified name or the end of one, in one file or in any. Files themselves are left out."""
        named = "name = ?1 OR substr(name, -length(?1) - 1) = '.' || ?1"
        return self._nodes(f"({named}) AND id IS NOT path AND (?2 IS NULL OR path = ?2)", name, path)

    def with_name_or_id(self, name: str, identifier: str) -> list[N]:
        """The name in any letter case."""
        return self._nodes("name = ? COLLATE NOCASE OR id = ?", name, identifier)

    def containing(self, text: str) -> list[N]:
        """In the id or the summary, read in lower case and without underscores."""
        return self._nodes("instr(replace(lower(id || ' ' || summary), '_', ''), ?)", text)

    def children(self, identifier: str) -> list[N]:
        return self._nodes("parent = (SELECT number FROM nodes WHERE id = ?)", identifier)

    def parents(self, identifier: str) -> list[N]:
        return self._nodes("number = (SELECT parent FROM nodes WHERE id = ?)", identifier)

    def count(self) -> int:
        return int(self._all("SELECT count(*) FROM nodes")[0][0])

    def edge_rows(self, identifier: str, direction: str) -> list[tuple[N, str, int, str, int]]:
        """Each edge `out` or `in`: its other end, relation and candidates, and the file and line that it is on."""
        here, there = ("source", "target") if direction == "out" else ("target", "source")
        found = self._all(
            f"SELECT {_COLUMNS}, relation, candidates, file.path, edges.line FROM nodes AS here"
            f" JOIN edges ON edges.{here} = here.number JOIN nodes ON nodes.number = edges.{there}"
            " JOIN nodes AS file ON file.number = edges.file WHERE here.id = ?"
            " ORDER BY file.path, edges.line, nodes.id",
            identifier,
        )
        return [(self._node(row), relation, candidates, path, line) for *row, relation, candidates, path, line in found]

    def exports(self) -> list[tuple[str, str, str]]:
        """Each re-export: the id of the definition, and the name and the file that it is offered under."""
        return self._all("SELECT id, exports.name, exports.path FROM exports JOIN nodes ON number = node ORDER BY 3, 2")

    def file_edges(self) -> list[tuple[str, str, str]]:
        """Which file imports or depends on which file or package."""
        return self._all(
            "SELECT DISTINCT file.id, coalesce(target.path, target.id), relation FROM edges"
            " JOIN nodes AS file ON file.number = file JOIN nodes AS target ON target.number = target"
            " WHERE NOT candidates AND file.path IS NOT target.path AND relation NOT IN ('mentions', 'reads')"
            " ORDER BY 1, 2"
        )

    def node_counts(self, under: str) -> dict[str, int]:
        return dict(self._all(f"SELECT kind, count(*) FROM nodes WHERE {_BELOW} GROUP BY 1", under))

    def edge_counts(self, under: str) -> list[tuple[str, int, int]]:
        """Each relation, with the number of its edges and of the guesses among them."""
        files = f"SELECT number FROM nodes WHERE id = path AND {_BELOW}"
        counts = "relation, count(*), sum(candidates > 0)"
        return self._all(f"SELECT {counts} FROM edges WHERE file IN ({files}) GROUP BY 1", under)

    def file_states(self, under: str) -> list[tuple[str, str | None, int]]:
        """Each file's path, why it was skipped, and whether it has syntax errors."""
        return self._all(f"SELECT path, skipped, has_errors FROM files WHERE {_BELOW} ORDER BY 1", under)

    def skipped(self, path: str) -> str | None:
        return next((reason for (reason,) in self._all("SELECT skipped FROM files WHERE path = ?", path)), None)

    def begin(self, *, writing: bool = False) -> None:
        """Commit what is done, and start a new snapshot."""
        if writing:
            self.database.begin_writing()
        else:
            self._db.commit()
            self._db.execute("BEGIN")

    def stamps(self) -> dict[str, int]:
        return dict(self._all("SELECT path, stamp FROM files"))

    def restamp(self, path: str, stamp: int, digest: bytes) -> bool:
        """False, with nothing changed, unless the file is stored with this digest."""
        query = "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?"
        return bool(self._db.execute(query, (stamp, path, digest)).rowcount)

    def save_file(self, path: str, stamp: int, digest: bytes, skipped: str | None, facts: bytes | None) -> bool:
        """Whether its facts are new."""
        same = self._all("SELECT 1 FROM files WHERE path = ? AND facts IS ?", path, facts)
        self._db.execute(_SAVE_FILE, (path, stamp, digest, skipped, facts))
        return not same

    def delete_files(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM files WHERE path = ?", zip(paths))

    def mark_syntax_errors(self, paths: Iterable[str]) -> None:
        self._db.executemany("UPDATE files SET has_errors = 1 WHERE path = ?", zip(paths))

    def facts(self) -> Iterable[tuple[str, Any]]:
        stored = self._db.execute("SELECT path, facts FROM files WHERE facts NOT NULL")
        return ((path, rows.unpack(data)) for path, data in stored)

    def is_linked_with(self, concepts: Sequence[tuple[str, str]]) -> bool:
        return bool(rows.get_meta(self._db, "linked_with") == rows.pack(concepts))

    def replace_graph(self, nodes: Rows, edges: Rows, exports: Rows, concepts: Sequence[tuple[str, str]]) -> None:
        for name in _INDEXES:  # made afterwards, they cost much less
            self._db.execute(f"DROP INDEX IF EXISTS {name}")
        for table, made in (("nodes", nodes), ("edges", edges), ("exports", exports)):
            self._db.execute(f"DELETE FROM {table}")
            if made:
                self._db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(made[0]))})", made)
        for name, columns in _INDEXES.items():
            self._db.execute(f"CREATE INDEX {name} ON {columns}")
        rows.set_meta(self._db, "linked_with", rows.pack(concepts))

    @property
    def _db(self) -> sqlite3.Connection:
        return self.database.db

    def _all(self, query: str, *parameters: Any) -> list[Any]:
        return self._db.execute(query, parameters).fetchall()

    def _nodes(self, where: str, *parameters: Any) -> list[N]:
        found = self._db.execute(f"SELECT {_COLUMNS} FROM nodes WHERE {where} ORDER BY number", parameters)
        return list(map(self._node, found))

    def _node(self, row: Sequence[Any]) -> N:
        return self._make_node(**dict(zip(_FIELDS, row, strict=False)))
