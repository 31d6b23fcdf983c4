"""A disposable SQLite file: kept wherever it can be written, and replaced without a word when damaged or outdated."""

import os
import sqlite3
import sys
import time
from binascii import crc32
from collections.abc import Callable, Iterable
from typing import TypeVar

from navkg.errors import BusyError
from navkg.notes.scan import stamp
from navkg.shipped import __version__

T = TypeVar("T")

LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
UNSETTLED = 0
_UNWRITABLE = (
    sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PERM,
)  # fmt: skip
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_500_000_000


def with_database(folders: Iterable[str], name: str, shape: str, run: Callable[[str], T]) -> T:
    """`run`'s result for a file in the first folder that works. Damage can show at any query, so it may run again."""
    # Named for what shaped it, so that an upgrade never has to alter a file that another process has open.
    version = crc32(f"{__version__} {sys.version_info[:2]} {shape}".encode())
    for folder in folders:
        path = os.path.join(folder, f"{name}-{version:08x}.sqlite")
        if not os.path.exists(path):
            _delete_others(path, name)
        for _ in range(2):
            try:
                return run(path)
            except sqlite3.DatabaseError as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code in LOCKED:
                    raise BusyError("another navkg process is updating the index; try again") from None
                if code in _UNWRITABLE:
                    break
                _delete(path)
    return run(":memory:")


def settled_stamp(info: os.stat_result) -> int:
    """A file's stamp, or UNSETTLED while a second edit could fall in the same clock tick and leave it as it is."""
    tick = _FINE_TICK_NS if info.st_ctime_ns % 1_000_000_000 else _COARSE_TICK_NS
    now = time.time_ns()
    return UNSETTLED if abs(now - info.st_ctime_ns) < tick or abs(now - info.st_mtime_ns) < tick else stamp(info)


def _delete_others(path: str, name: str) -> None:
    folder, own = os.path.split(path)
    for other in os.listdir(folder):
        if other.startswith(f"{name}-") and other.endswith(".sqlite") and other != own:
            _delete(os.path.join(folder, other))


def _delete(path: str) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        try:
            os.unlink(path + suffix)
        except OSError:
            continue
