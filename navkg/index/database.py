"""A disposable SQLite file: kept wherever it can be written, and replaced without a word when damaged or outdated."""

import os
import sqlite3
import sys
import time
from binascii import crc32
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

from navkg.errors import BusyError, NavkgError, StartAgain
from navkg.notes.scan import stamp
from navkg.shipped import __version__

T = TypeVar("T")
UNSETTLED = 0
_IN_MEMORY = ":memory:"
_LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (
    sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PERM,
)  # fmt: skip
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_500_000_000


class DamagedValueError(sqlite3.DatabaseError):
    """A stored value can't be unpacked, though SQLite finds nothing wrong."""


class Database:
    """`name`'s file in the first of `folders` that works, else in memory. `version` is that of what fills `schema`."""

    db: sqlite3.Connection

    def __init__(
        self, folders: Iterable[str], name: str, schema: str, *, timeout: float, version: str = "", wal: bool = False
    ) -> None:
        self._folders, self._name, self._schema, self._wal = iter(folders), name, schema, wal
        self._give_up = time.monotonic() + timeout
        # Named for what shaped it, so that an upgrade never has to alter a file that another process has open.
        shape = f"{__version__} {sys.version_info[:2]} {version}{schema}"
        self._file = f"{name}-{crc32(shape.encode()):08x}.sqlite"
        self._path = self._next_path()
        self._is_open = False

    def write(self, step: Callable[[sqlite3.Connection], T]) -> T:
        """`step`'s result. It is run again on a new file after damage, and in the next folder if it can't write."""
        replaced = False
        while True:
            try:
                if not self._is_open:
                    self._open()
                return step(self.db)
            except Exception as error:
                _raise_if_locked(error)
                if not replaced and self._delete_if_damaged(error):
                    replaced = True
                elif self._path != _IN_MEMORY and _code(error) in (*_UNWRITABLE, *_DAMAGED):
                    self.close()
                    self._path = self._next_path()
                else:
                    raise

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Damage can show at any query. The file then goes, and the call starts again; any other error is a bug."""
        try:
            yield
        except Exception as error:
            _raise_if_locked(error)
            if self._delete_if_damaged(error):
                raise StartAgain(f"{self._path} keeps getting damaged") from error
            raise

    def close(self) -> None:
        if self._is_open:
            self.db.close()
            self._is_open = False

    def _next_path(self) -> str:
        folder = next(self._folders, None)
        if folder is None:
            return _IN_MEMORY
        if not os.path.exists(path := os.path.join(folder, self._file)):
            for other in os.listdir(folder):
                if other.startswith(f"{self._name}-") and other.endswith(".sqlite") and other != self._file:
                    _delete(os.path.join(folder, other))
        return path

    def _open(self) -> None:
        timeout = max(0, self._give_up - time.monotonic())
        self.db = db = sqlite3.connect(self._path, timeout=timeout, isolation_level=None)
        self._is_open = True
        db.execute("PRAGMA synchronous = OFF")  # nothing here is worth waiting for the disk
        if db.execute("PRAGMA user_version").fetchone()[0]:
            return
        if self._wal:
            self._start_wal()
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            for statement in f"{self._schema};PRAGMA user_version = 1".split(";"):
                db.execute(statement)
        db.commit()

    def _start_wal(self) -> None:
        while True:
            try:
                self.db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:  # this pragma ignores the busy timeout
                if _code(error) not in _LOCKED or time.monotonic() > self._give_up:
                    raise
                time.sleep(0.01)

    def _delete_if_damaged(self, error: Exception) -> bool:
        is_expected = isinstance(error, NavkgError | OSError | StartAgain) or _code(error) in _UNWRITABLE
        if is_expected or self._path == _IN_MEMORY:
            return False
        self.close()
        # Text that isn't UTF-8 is the one OperationalError that Python raises itself, and so the one with no code.
        is_bad_text = isinstance(error, sqlite3.OperationalError) and not _code(error)
        damaged = is_bad_text or isinstance(error, DamagedValueError) or _code(error) in _DAMAGED
        if damaged := damaged or not self._is_sound():
            _delete(self._path)
        return damaged

    def _is_sound(self) -> bool:
        tables = "SELECT sql FROM sqlite_master WHERE type = 'table'"
        try:
            with closing(sqlite3.connect(self._path)) as stored, closing(sqlite3.connect(_IN_MEMORY)) as fresh:
                fresh.executescript(self._schema)
                is_whole = set(stored.execute(tables)) == set(fresh.execute(tables))
                return is_whole and stored.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            return _code(error) in _LOCKED


def settled_stamp(info: os.stat_result) -> int:
    """A file's stamp, or UNSETTLED while a second edit could fall in the same clock tick and leave it as it is."""
    tick = _FINE_TICK_NS if info.st_ctime_ns % 1_000_000_000 else _COARSE_TICK_NS
    now = time.time_ns()
    return UNSETTLED if abs(now - info.st_ctime_ns) < tick or abs(now - info.st_mtime_ns) < tick else stamp(info)


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _raise_if_locked(error: Exception) -> None:
    if _code(error) in _LOCKED:
        raise BusyError("another navkg process is updating the index; try again") from None


def _delete(path: str) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        try:
            os.unlink(path + suffix)
        except OSError:
            continue
