"""A disposable SQLite file: kept wherever it can be written, and replaced without a word when damaged or outdated."""

import os
import sys
import time
from binascii import crc32
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from navkg.base.errors import BusyError, NavkgError, StartAgain
from navkg.base.hints import TypeVar
from navkg.base.shipped import __version__
from navkg.index.sqlite import sqlite3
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
_CHECK_WAIT_SECONDS, _LOCK_WAIT_SECONDS = 0.2, 120
# No stored text holds a NUL, and no blob holds most of a 512-byte sector of them.
_HAS_ZEROS = (
    "CASE typeof([{column}]) WHEN 'text' THEN instr(CAST([{column}] AS BLOB), x'00') "
    "ELSE length([{column}]) >= 500 AND instr([{column}], zeroblob(500)) END"
)
_PAGE_BYTES = 8192  # the log is written, and then copied, a page at a time
_LONG_LOG_BYTES = 1000 * _PAGE_BYTES  # as SQLite has it
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_500_000_000


class DamagedValueError(sqlite3.DatabaseError):
    """A stored value can't be unpacked, though SQLite finds nothing wrong."""


class Database:
    """`name`'s file in the first of `folders` that works, else in memory. `version` is that of what fills `schema`.

    `seed` is given the path of a file that is missing, and may put one there. Without `synced`, a write doesn't wait
    for the disk, and a power cut can cost the file.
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
        synced: bool = True,
        seed: Callable[[str], object] | None = None,
    ) -> None:
        self._folders, self._name, self._schema, self._wal = iter(folders), name, schema, wal
        self._give_up = time.monotonic() + timeout
        # Named for what shaped it, so that an upgrade never has to alter a file that another process has open.
        shape = f"{__version__} {sys.version_info[:2]} {version}{schema}"
        self._file = f"{name}-{crc32(shape.encode()):08x}.sqlite"
        self._synced, self._seed = synced, seed
        self._is_open = False
        self._wait_for_copy: Callable[[], None] = lambda: None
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

    def begin_writing(self) -> None:
        """Commit what is done, and take the write lock: upgrading a read to a write would fail without waiting."""
        self.db.commit()
        self.db.execute("BEGIN IMMEDIATE")

    def commit_much(self) -> None:
        """Commit. Where that leaves a long log, a thread copies it into the file while this one goes on."""
        self.db.execute("PRAGMA wal_autocheckpoint = 0")
        self.db.commit()
        self.db.execute(f"PRAGMA wal_autocheckpoint = {_LONG_LOG_BYTES // _PAGE_BYTES}")
        with suppress(OSError, RuntimeError):  # no log, or no thread
            if os.path.getsize(f"{self._path}-wal") > _LONG_LOG_BYTES:
                from threading import Thread

                self._wait_for_copy()
                (thread := Thread(target=_copy_log, args=[self._path])).start()
                self._wait_for_copy = thread.join
                if hasattr(os, "register_at_fork"):  # a child would inherit SQLite's locks without their holder
                    os.register_at_fork(before=thread.join)

    def close(self) -> None:
        self._wait_for_copy()
        if self._is_open:
            self.db.close()
        self._is_open = False

    @property
    def path(self) -> str | None:
        """None while it is only in memory."""
        return None if self._path == _IN_MEMORY else self._path

    def _next_path(self) -> str:
        folder = next(self._folders, None)
        if folder is None:
            return _IN_MEMORY
        if not os.path.exists(path := os.path.join(folder, self._file)):
            if self._seed:
                self._seed(path)
            for other in os.listdir(folder):
                if other.startswith(f"{self._name}-") and other.endswith(".sqlite") and other != self._file:
                    _delete(os.path.join(folder, other))
        return path

    def _open(self) -> None:
        timeout = max(0, self._give_up - time.monotonic())
        self.db = db = sqlite3.connect(self._path, timeout=timeout, isolation_level=None)
        self._is_open = True
        db.execute(f"PRAGMA synchronous = {'NORMAL' if self._synced else 'OFF'}")
        if db.execute("PRAGMA user_version").fetchone()[0]:
            return
        if tuple(map(int, sqlite3.sqlite_version.split("."))) < _LEAST_SQLITE:
            raise NavkgError(f"navkg needs SQLite 3.25 or later, and this Python has {sqlite3.sqlite_version}")
        if self._wal:
            self._start_wal()
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            for statement in f"{self._schema};PRAGMA user_version = 1".split(";"):
                db.execute(statement)
        db.commit()

    def _start_wal(self) -> None:
        self.db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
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
        if damaged := damaged or not is_sound(self._path, self._schema):
            _start_afresh(self._path)
        return damaged


@contextmanager
def exclusively(path: str) -> Iterator[None]:
    """SQLite's own lock on an empty file, for a hook: importing `filelock` takes half as long as all the rest.

    The system releases it when its holder dies.
    """
    with ExitStack() as stack:
        try:
            db = stack.enter_context(closing(sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS)))
            db.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            raise (BusyError if _code(error) in _LOCKED else NavkgError)(f"{path} can't be locked: {error}") from None
        yield


def discard_if_damaged(path: str) -> None:
    """For the damage that no query has met yet. It reads the whole file."""
    if not is_sound(path):
        _start_afresh(path)


def with_checksum(value: bytes) -> bytes:
    """For a value that would still unpack when garbled."""
    return value + crc32(value, 1).to_bytes(4)  # from 1, or zeroes would pass


def if_intact(stored: bytes) -> bytes | None:
    return stored[:-4] if with_checksum(stored[:-4]) == stored else None


def settled_stamp(info: os.stat_result, *, since_ns: int | None = None) -> int:
    """A file's stamp, or UNSETTLED while a second edit could fall in the same clock tick and leave it as it is.

    For a stamp that is taken after the reading, `since_ns` is when that began.
    """
    changed, now = changed_ns(info), time.time_ns()
    tick = _FINE_TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
    if since_ns is not None and since_ns - tick < changed <= now:
        return UNSETTLED
    return UNSETTLED if abs(now - changed) < tick or abs(now - info.st_mtime_ns) < tick else stamp(info)


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _raise_if_locked(error: Exception) -> None:
    if _code(error) in _LOCKED:
        raise BusyError("another navkg process is updating the index; try again") from None


def is_sound(path: str, schema: str = "") -> bool:
    """The long part is one statement: in a thread, each further one would wait for Python's lock."""
    tables = "SELECT name, sql FROM sqlite_master WHERE type = 'table'"
    try:
        with (
            closing(sqlite3.connect(path, timeout=_CHECK_WAIT_SECONDS)) as db,
            closing(sqlite3.connect(_IN_MEMORY)) as fresh,
        ):
            fresh.executescript(schema)
            stored = dict(db.execute(tables))
            flaws = ["SELECT 1 FROM pragma_integrity_check WHERE integrity_check != 'ok'"]
            flaws += (_lost_sectors(db, name) for name, sql in stored.items() if "VIRTUAL" not in sql)
            has_tables = dict(fresh.execute(tables)).items() <= stored.items()
            return has_tables and not db.execute(" UNION ALL ".join(flaws)).fetchone()
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        return _code(error) in (*_LOCKED, *_UNWRITABLE)


def _lost_sectors(db: sqlite3.Connection, table: str) -> str:
    """A query for the rows that have one. SQLite's own check doesn't look inside a value."""
    columns = db.execute("SELECT name FROM pragma_table_info(?) WHERE type != 'INTEGER'", (table,))
    tests = [_HAS_ZEROS.format(column=name) for (name,) in columns]
    return f'SELECT 1 FROM "{table}" WHERE {" OR ".join(tests) or 0}'


def _copy_log(path: str) -> None:
    """If it fails, the log still has everything, and is copied later."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=0)) as db:
        db.execute("PRAGMA wal_checkpoint")


def _start_afresh(path: str) -> None:
    """An empty file is left, since a missing one is seeded again, and the seed may be what was damaged."""
    _delete(path)
    with suppress(sqlite3.OperationalError):
        sqlite3.connect(path).close()


def _delete(path: str) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        try:
            os.unlink(path + suffix)
        except OSError:
            continue
