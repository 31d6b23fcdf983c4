"""A disposable SQLite file: kept wherever it can be written, and replaced without a word when damaged or outdated."""

import os
import sqlite3
import sys
import time
from binascii import crc32
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TypeVar

from navkg.base.errors import BusyError, NavkgError, StartAgain
from navkg.base.shipped import __version__
from navkg.index import seal
from navkg.notes.scan import changed_ns, stamp

T = TypeVar("T")
UNSETTLED = 0
_IN_MEMORY = ":memory:"
_LEAST_SQLITE = (3, 25)  # for window functions
_LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (
    sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PERM,
)  # fmt: skip
_CHECK_WAIT_MILLISECONDS = 200
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_500_000_000


class DamagedValueError(sqlite3.DatabaseError):
    """The file fails its checksum, or a stored value can't be unpacked, though SQLite finds nothing wrong."""


class Database:
    """`name`'s file in the first of `folders` that works, else in memory. `version` is that of what fills `schema`.

    `seed` is given the path of a file that is missing, and says whether it has put an intact one there.
    """

    db: sqlite3.Connection

    def __init__(
        self,
        folders: Iterable[str],
        name: str,
        schema: str,
        *,
        timeout: float,
        version: str = "",
        wal: bool = False,
        seed: Callable[[str], bool] | None = None,
    ) -> None:
        self._folders, self._name, self._schema, self._wal = iter(folders), name, schema, wal
        self._give_up = time.monotonic() + timeout
        # Named for what shaped it, so that an upgrade never has to alter a file that another process has open.
        shape = f"{__version__} {sys.version_info[:2]} {version}{schema}"
        self._file = f"{name}-{crc32(shape.encode()):08x}.sqlite"
        self._seed = seed
        self._is_checked = False  # this process has found the file intact
        self._is_open = False
        self._path = self._next_path()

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
                    self._disconnect()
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

    def begin_writing(self) -> None:
        """Commit what is done, and take the write lock: upgrading a read to a write would fail without waiting."""
        self.db.commit()
        if not self._is_checked:  # or the next seal would vouch for damage that left the stamp alone
            self._check()
        self.db.execute("BEGIN IMMEDIATE")
        self.db.execute(seal.BREAK)

    def close(self) -> None:
        if not self._is_open:
            return
        is_intact = self._is_checked
        try:
            if self._path != _IN_MEMORY and self.db.total_changes:
                is_intact = False
                with suppress(sqlite3.DatabaseError):  # it stays unsealed, and the next to open it looks closer
                    self.db.rollback()
                    if not self._wal:  # a journal file would cost more than the rest, to protect a few bytes
                        self.db.execute("PRAGMA journal_mode = MEMORY")
                    with seal.held(self.db, self._path, 0) as reading:
                        is_intact = reading is not None and seal.apply(self.db, reading)
        finally:
            self._disconnect()
        if is_intact and self._path != _IN_MEMORY:
            seal.trust(self._path)

    def _disconnect(self) -> None:
        if self._is_open:
            self.db.close()
            seal.open_files.leave(self._path)
        self._is_open = self._is_checked = False

    def _next_path(self) -> str:
        folder = next(self._folders, None)
        if folder is None:
            return _IN_MEMORY
        if not os.path.exists(path := os.path.join(folder, self._file)):
            for other in os.listdir(folder):
                if other.startswith(f"{self._name}-") and other.endswith(".sqlite") and other != self._file:
                    _delete(os.path.join(folder, other))
            if self._seed:
                self._is_checked = self._seed(path)
        return path

    def _open(self) -> None:
        timeout = max(0, self._give_up - time.monotonic())
        self.db = db = sqlite3.connect(self._path, timeout=timeout, isolation_level=None)
        seal.open_files.enter(self._path)
        self._is_open = True
        db.execute("PRAGMA synchronous = OFF")  # nothing here is worth waiting for the disk
        if db.execute("PRAGMA user_version").fetchone()[0]:
            if not self._is_checked and not seal.is_trusted(self._path):
                self._check()
            return
        if sqlite3.sqlite_version_info < _LEAST_SQLITE:
            raise NavkgError(f"navkg needs SQLite 3.25 or later, and this Python has {sqlite3.sqlite_version}")
        if self._wal:
            self._start_wal()
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            for statement in f"{self._schema};PRAGMA user_version = 1".split(";"):
                db.execute(statement)
        db.commit()
        self._is_checked = True

    def _check(self) -> None:
        """A file whose writer was killed, or couldn't seal it, has only SQLite's own check, and is then sealed."""
        with seal.held(self.db, self._path, _CHECK_WAIT_MILLISECONDS) as reading:
            if reading is None:
                return
            if not (reading.is_intact if reading.is_sealed else self._passes_own_check(self.db)):
                raise DamagedValueError(f"{self._path} is damaged")
            self._is_checked = reading.is_sealed or seal.apply(self.db, reading)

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
        self._disconnect()
        # Text that isn't UTF-8 is the one OperationalError that Python raises itself, and so the one with no code.
        is_bad_text = isinstance(error, sqlite3.OperationalError) and not _code(error)
        damaged = is_bad_text or isinstance(error, DamagedValueError) or _code(error) in _DAMAGED
        if damaged := damaged or not self._is_sound():
            _delete(self._path)
        return damaged

    def _is_sound(self) -> bool:
        seal.open_files.enter(self._path)
        try:
            with closing(sqlite3.connect(self._path, isolation_level=None)) as db:
                with seal.held(db, self._path, _CHECK_WAIT_MILLISECONDS) as reading:
                    is_garbled = reading is not None and reading.is_sealed and not reading.is_intact
                return not is_garbled and self._passes_own_check(db)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            return _code(error) in _LOCKED
        finally:
            seal.open_files.leave(self._path)

    def _passes_own_check(self, db: sqlite3.Connection) -> bool:
        tables = "SELECT sql FROM sqlite_master WHERE type = 'table'"
        with closing(sqlite3.connect(_IN_MEMORY)) as fresh:
            fresh.executescript(self._schema)
            is_whole = set(db.execute(tables)) == set(fresh.execute(tables))
        return is_whole and db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def settled_stamp(info: os.stat_result) -> int:
    """A file's stamp, or UNSETTLED while a second edit could fall in the same clock tick and leave it as it is."""
    changed, now = changed_ns(info), time.time_ns()
    tick = _FINE_TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
    return UNSETTLED if abs(now - changed) < tick or abs(now - info.st_mtime_ns) < tick else stamp(info)


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _raise_if_locked(error: Exception) -> None:
    if _code(error) in _LOCKED:
        raise BusyError("another navkg process is updating the index; try again") from None


def _delete(path: str) -> None:
    for suffix in ("-wal", "-shm", "-journal", seal.RECEIPT, ""):
        try:
            os.unlink(path + suffix)
        except OSError:
            continue
