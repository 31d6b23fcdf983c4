"""An open cache that matches the files, and the named queries that it answers."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from navkg.errors import BusyError, InvalidInputError
from navkg.index import rows, text_index
from navkg.index.database import LOCKED, with_database
from navkg.index.scope import EVERYTHING, Scope
from navkg.model import Entry, Note
from navkg.notes.scan import listing_digest, scan
from navkg.notes.vocabulary import Vocabulary
from navkg.project import Project

T = TypeVar("T")

_TIMEOUT_SECONDS = 300


class Cache:
    """All reads between two refreshes see one snapshot, whatever other processes do."""

    warns_of_graph = True  # of a corrupt graph.json, which a read goes on without
    alone = False  # whether recall/shared.py leaves its sources out

    def __init__(self, project: Project, db: sqlite3.Connection) -> None:
        self.project = project
        self.db = db
        self.guests: dict[str, Cache | None] = {}  # the sources opened so far; None for one that couldn't be
        self._vocabulary: Vocabulary | None = None

    def close(self) -> None:
        for cache in filter(None, (*self.guests.values(), self)):
            cache.db.close()

    def refresh(self) -> None:
        """Catch up with the files. Past the project's deadline, keeps what is done and raises BusyError."""
        self._vocabulary = None
        self.db.commit()
        version = self._version()
        listing = scan(self.project)
        self.db.execute("BEGIN")
        if rows.get_meta(self.db, "scanned") == listing_digest(listing):
            return
        from navkg.index.refresh import update

        self.db.commit()
        self.db.execute("BEGIN IMMEDIATE")  # upgrading a read to a write would fail at once, without waiting
        try:
            update(self, listing if self._version() == version else scan(self.project))
        except BusyError:
            self.db.commit()
            raise
        self.db.commit()
        self.db.execute("BEGIN")

    def notes(
        self, scope: Scope = EVERYTHING, where: str = "1", parameters: Sequence[Any] = (), order: str = ""
    ) -> list[Entry]:
        """The notes in scope that meet an SQL condition. `order` may end with a LIMIT."""
        condition, scope_parameters = scope.sql()
        query = f"SELECT data FROM notes WHERE {condition} AND ({where}) {order and 'ORDER BY ' + order}"
        return [rows.unpack_note(data) for (data,) in self.db.execute(query, [*scope_parameters, *parameters])]

    def count(self, scope: Scope = EVERYTHING, where: str = "1") -> int:
        condition, parameters = scope.sql()
        return int(
            self.db.execute(f"SELECT count(*) FROM notes WHERE {condition} AND ({where})", parameters).fetchone()[0]
        )

    def by_rowid(self, rowid: int) -> Entry:
        return rows.unpack_note(self.db.execute("SELECT data FROM notes WHERE rowid = ?", (rowid,)).fetchone()[0])

    def tagged(self, scope: Scope, keys: Iterable[str]) -> list[Entry]:
        """The notes with a concept, or an entity, that has one of these name keys."""
        import json

        where = "rowid IN (SELECT note FROM tags WHERE key IN (SELECT value FROM json_each(?)))"
        return self.notes(scope, where, [json.dumps(list(keys))])

    def body(self, note: Note) -> str:
        key = f"{note.path}#{note.id}" if note.kind == "spec" else note.path  # one spec graph holds many
        row = self.db.execute("SELECT body FROM contents WHERE path = ?", (key,)).fetchone()
        return str(row[0]) if row else ""

    def file_note(self, path: str) -> Entry:
        """A note as its file alone has it."""
        return rows.unpack_note(self.db.execute("SELECT data FROM contents WHERE path = ?", (path,)).fetchone()[0])

    def graph_only_edges(self) -> list[dict[str, Any]]:
        """The edges that only graph.json holds."""
        import json

        return list(json.loads(rows.get_meta(self.db, "graph_only_edges") or "[]"))

    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            in_use = rows.unpack(rows.get_meta(self.db, "tags_in_use") or rows.pack([]))
            self._vocabulary = Vocabulary(self.notes(Scope(kinds=("concept",))), in_use)
        return self._vocabulary

    def _version(self) -> int:
        """Changes when another process commits."""
        return int(self.db.execute("PRAGMA data_version").fetchone()[0])


def with_cache(project: Project, action: Callable[[Cache], T], kind: type[Cache] = Cache) -> T:
    """`action`'s result on an up-to-date cache. Damage can show at any query, so `action` may be run again."""
    shape = f"{rows.ROWS_VERSION} {text_index.VERSION} {rows.SCHEMA} {text_index.SCHEMA}"
    folders = project.state_folders() if project.exists() else ()
    return with_database(folders, "index", shape, lambda path: _run(project, path, action, kind))


def _run(project: Project, path: str, action: Callable[[Cache], T], kind: type[Cache]) -> T:
    give_up = project.deadline or time.monotonic() + _TIMEOUT_SECONDS
    db = sqlite3.connect(path, timeout=max(0, give_up - time.monotonic()), isolation_level=None)
    cache = kind(project, db)
    try:
        db.execute("PRAGMA synchronous = OFF")  # nothing here is worth waiting for the disk
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            _create(db, give_up)
        cache.refresh()
        _report_graph_trouble(cache)
        return action(cache)
    finally:
        cache.close()


def _create(db: sqlite3.Connection, give_up: float) -> None:
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:  # this pragma ignores the busy timeout
            if error.sqlite_errorcode & 0xFF not in LOCKED or time.monotonic() > give_up:
                raise
            time.sleep(0.01)
    db.execute("BEGIN IMMEDIATE")
    if not db.execute("PRAGMA user_version").fetchone()[0]:
        for statement in f"{rows.SCHEMA};{text_index.SCHEMA};PRAGMA user_version = 1".split(";"):
            db.execute(statement)
    db.commit()


def _report_graph_trouble(cache: Cache) -> None:
    if refusal := rows.get_meta(cache.db, "graph_refusal"):
        raise InvalidInputError(refusal)
    if cache.warns_of_graph and (warning := rows.get_meta(cache.db, "graph_warning")):
        cache.project.warn(warning)
