"""What the hooks have shown: to each conversation, so that nothing repeats, and in all, for `stats --usage`.

It holds ids and counts, never a prompt or a path. Losing it costs a repeated memory at worst.
"""

import sqlite3
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

from navkg.errors import BusyError
from navkg.index.database import with_database
from navkg.project import Project

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE conversations (key TEXT PRIMARY KEY, owed INTEGER, opening TEXT, at REAL) WITHOUT ROWID;
CREATE TABLE seen (conversation TEXT, id TEXT, PRIMARY KEY (conversation, id)) WITHOUT ROWID;
CREATE TABLE shown (id TEXT PRIMARY KEY, times INTEGER, tokens INTEGER, last REAL) WITHOUT ROWID;
CREATE TABLE replies (hook TEXT PRIMARY KEY, times INTEGER, tokens INTEGER, first REAL) WITHOUT ROWID;
PRAGMA user_version = 1
"""
_TIMEOUT_SECONDS = 0.3
_TWIN_SECONDS = 10
_KEPT_SECONDS = 30 * 24 * 3600


class Shown:
    """One conversation's page, with the ledger locked. Without a `key`, nothing is remembered but the counts."""

    def __init__(self, db: sqlite3.Connection, key: str) -> None:
        self.db, self._key = db, key
        row = db.execute("SELECT owed, opening, at FROM conversations WHERE key = ?", (key,)).fetchone()
        owed, opening, at = row or (False, None, 0.0)
        self.owed = bool(owed)  # the start-up context is still to be given
        self._opening: str | None = opening  # what tells the last start-up from another; "" once more has happened
        self._at: float = at
        self.has_opened = self._opening is not None

    def seen(self) -> set[str]:
        return {id for (id,) in self.db.execute("SELECT id FROM seen WHERE conversation = ?", (self._key,))}

    def just_opened(self, opening: str | None = None) -> bool:
        """Whether the last thing to happen, a moment ago, was this start-up (or any): a twin hook has answered."""
        return bool(self._opening) and opening in (None, self._opening) and time.time() - self._at < _TWIN_SECONDS

    def open(self, opening: str) -> None:
        self._put(False, opening)
        old = (time.time() - _KEPT_SECONDS,)
        self.db.execute("DELETE FROM seen WHERE conversation IN (SELECT key FROM conversations WHERE at < ?)", old)
        self.db.execute("DELETE FROM conversations WHERE at < ?", old)

    def go_on(self) -> None:
        """The conversation has moved past its start-up, so that the next one is no twin."""
        if self._opening:
            self._put(self.owed, "")

    def forget(self) -> None:
        self.db.execute("DELETE FROM seen WHERE conversation = ?", (self._key,))

    def owe(self) -> None:
        self._put(True, self._opening and "")

    def record(self, hook: str, tokens: int, notes: Mapping[str, int]) -> None:
        """A reply that cost `tokens`, and the part of that which each note's id took."""
        now = time.time()
        adding = "ON CONFLICT DO UPDATE SET times = times + 1, tokens = tokens + excluded.tokens"
        self.db.execute(f"INSERT INTO replies VALUES (?, 1, ?, ?) {adding}", (hook, tokens, now))
        rows = [(id, cost, now) for id, cost in notes.items()]
        self.db.executemany(f"INSERT INTO shown VALUES (?, 1, ?, ?) {adding}, last = excluded.last", rows)
        if self._key:
            self.db.executemany("INSERT OR IGNORE INTO seen VALUES (?, ?)", [(self._key, id) for id in notes])
            self._put(self.owed, self._opening)

    def _put(self, owed: bool, opening: str | None) -> None:
        self.owed, self._opening, self._at = owed, opening, time.time()
        if self._key:
            self.db.execute("REPLACE INTO conversations VALUES (?, ?, ?, ?)", (self._key, owed, opening, self._at))


def open_shown(project: Project, key: str, action: Callable[[Shown], T]) -> T:
    """`action`'s result, with no other hook between its reading and its writing. It may be run again."""

    def run(path: str) -> T:
        db = sqlite3.connect(path, timeout=_TIMEOUT_SECONDS, isolation_level=None)
        try:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN IMMEDIATE")
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
            result = action(Shown(db, key))
            db.commit()
            return result
        finally:
            db.close()

    try:
        return with_database(project.state_folders(), "usage", _SCHEMA, run)
    except BusyError:  # better a memory twice than a constraint never
        project.warn("the record of what was shown is locked, and is passed over")
        return run(":memory:")
