"""A checksum of a whole SQLite file, kept in its own header. SQLite has none, and reads a garbled value as a fact.

A write breaks the seal in its own transaction, and the writer seals the file again as it closes. So a sealed file that
doesn't match is damaged. The checksum is the header's `user_version`, and its `application_id` says that it holds.
"""

import os
import sqlite3
import time
from _thread import allocate_lock
from binascii import crc32
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader

from navkg.base.record import Record
from navkg.notes.scan import stamp

BREAK = "PRAGMA application_id = 0"
RECEIPT = "-checked"  # the ending of the file beside it that says when it was last found intact
_HEADER_BYTES = 100
_CHUNK_BYTES = 256 * 1024
# A failing disk changes a file and not its stamp.
_SECONDS_TRUSTED = 3600


class Reading(Record):
    """What a file's bytes say. `mark` is the `application_id` that would seal them."""

    checksum: int
    mark: int
    is_sealed: bool
    is_intact: bool


class _OpenFiles:
    """Closing any descriptor of a file drops all this process's locks on it, SQLite's too. So ours close last."""

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._users: dict[str, int] = {}
        self._files: dict[str, list[BufferedReader]] = {}

    def enter(self, path: str) -> None:
        with self._lock:
            self._users[path] = self._users.get(path, 0) + 1

    def open(self, path: str) -> BufferedReader:
        file = open(path, "rb")  # noqa: SIM115 - `leave` closes it
        with self._lock:
            self._files.setdefault(path, []).append(file)
        return file

    def leave(self, path: str) -> None:
        with self._lock:
            self._users[path] -= 1
            if not self._users[path]:
                del self._users[path]
                for file in self._files.pop(path, ()):
                    file.close()


open_files = _OpenFiles()


def read(path: str, copy_to: Callable[[bytes], object] = len) -> Reading:
    """Call it between `open_files.enter` and `leave`."""
    file = open_files.open(path)
    copy_to(header := file.read(_HEADER_BYTES))
    checksum = crc32(header[:24] + header[28:60] + header[64:68] + header[72:92])  # all that sealing leaves alone
    while chunk := file.read(_CHUNK_BYTES):
        checksum = crc32(chunk, checksum)
        copy_to(chunk)
    checksum = checksum >> 1 or 1
    commits, stored, mark = (int.from_bytes(header[at : at + 4]) for at in (24, 60, 68))
    # Any commit breaks the seal by being counted. With a write-ahead log SQLite doesn't count, and BREAK is needed.
    holding, following = (1, 1) if header[18:19] == b"\2" else (commits, commits + 1)
    is_sealed = mark == holding
    return Reading(checksum=checksum, mark=following, is_sealed=is_sealed, is_intact=is_sealed and stored == checksum)


@contextmanager
def held(db: sqlite3.Connection, path: str, wait_milliseconds: int) -> Iterator[Reading | None]:
    """The file with all its commits in it, while nobody can write. None if other processes are in the way."""
    (usual,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {min(usual, wait_milliseconds):d}")
    try:
        yield _lock_and_read(db, path)
    finally:
        db.rollback()
        db.execute(f"PRAGMA busy_timeout = {usual:d}")


def _lock_and_read(db: sqlite3.Connection, path: str) -> Reading | None:
    try:
        version = db.execute("PRAGMA data_version").fetchone()
        is_busy, logged, moved = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        db.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError:
        return None
    if is_busy or logged != moved or db.execute("PRAGMA data_version").fetchone() != version:
        return None
    try:
        return read(path)
    except OSError:
        return None


def apply(db: sqlite3.Connection, reading: Reading) -> bool:
    """Seal a file that is `held`. False if a reader is in the way."""
    try:
        db.execute(f"PRAGMA user_version = {reading.checksum:d}")
        db.execute(f"PRAGMA application_id = {reading.mark:d}")
        db.commit()
    except sqlite3.OperationalError:
        return False
    return True


def is_trusted(path: str) -> bool:
    """Whether the file was found intact a short while ago, and not touched since. This spares a warm read the check."""
    try:
        with open(path + RECEIPT, "rb", buffering=0) as file:
            receipt = file.read(16)
        is_same = receipt[:8] == stamp(os.stat(path)).to_bytes(8, signed=True)
    except OSError:
        return False
    return is_same and 0 <= time.time() - int.from_bytes(receipt[8:]) < _SECONDS_TRUSTED


def trust(path: str) -> None:
    with suppress(OSError):
        now = int(time.time())
        os.utime(path, (now, now - 4))  # so that a change within this tick of the clock still changes the stamp
        receipt = stamp(os.stat(path)).to_bytes(8, signed=True) + now.to_bytes(8)
        # Not truncated, which would make some file systems wait for the disk.
        with open(os.open(path + RECEIPT, os.O_WRONLY | os.O_CREAT, 0o600), "wb", buffering=0) as file:
            file.write(receipt)


def with_checksum(value: bytes) -> bytes:
    """For a value that is kept outside a sealed file."""
    return value + crc32(value, 1).to_bytes(4)  # from 1, or zeroes would pass


def if_intact(stored: bytes) -> bytes | None:
    return stored[:-4] if with_checksum(stored[:-4]) == stored else None
