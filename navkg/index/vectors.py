"""Embeddings by the digest of their text, in a file beside the index that outlives it. Its presence is the switch."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress

from navkg.base.errors import NavkgError
from navkg.index.database import if_intact, with_checksum
from navkg.index.sqlite import sqlite3
from navkg.project import Project

OF_NOTES = "vectors.sqlite"
OF_CODE = "vectors-code.sqlite"  # apart, because every recall loads the notes' vectors whole
OF_SUMMARIES = "vectors-summaries.sqlite"
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)"
_TIMEOUT_SECONDS = 0.5
# The last two come from a garbled schema, and from text that isn't UTF-8.
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, 0)


def location(project: Project, file: str = OF_NOTES) -> str | None:
    """The file's path, if semantic search is enabled for this working tree."""
    folder = project.state_folder() if project.exists() else None
    return os.path.join(folder, file) if folder and os.path.exists(os.path.join(folder, OF_NOTES)) else None


def create(project: Project) -> str:
    if not (folder := project.state_folder()):
        raise NavkgError(
            "there is no folder that navkg can keep vectors in: make the git folder or the user's cache writable"
        )
    with open(path := os.path.join(folder, OF_NOTES), "ab"):
        return path


def delete(project: Project) -> None:
    for path in filter(None, [location(project, OF_CODE), location(project, OF_SUMMARIES), location(project)]):
        with suppress(FileNotFoundError):
            os.unlink(path)


def load(path: str) -> dict[bytes, bytes]:
    """Each row has a checksum. One that fails empties the file, and the vectors are made again."""
    found = {}
    for digest, stored in _run(path, "SELECT digest, vector FROM vectors", [()]):
        row = if_intact(digest + stored) if isinstance(digest, bytes) and isinstance(stored, bytes) else None
        if row is None:
            os.truncate(path, 0)
            return {}
        found[digest] = row[len(digest) :]
    return found


def save(path: str, vectors: Mapping[bytes, bytes]) -> None:
    rows = [(digest, with_checksum(digest + vector)[len(digest) :]) for digest, vector in vectors.items()]
    _run(path, "INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)


def _run(path: str, statement: str, rows: Sequence[tuple[bytes, ...]]) -> list[tuple[bytes, bytes]]:
    """A damaged file is emptied. Other trouble with it leaves as NavkgError, and so isn't blamed on the index."""
    try:
        return _execute(path, statement, rows)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        _execute(":memory:", statement, rows)  # what fails on a new database too is a bug, and leaves as one
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED and os.path.getsize(path):
            os.truncate(path, 0)
            return _run(path, statement, rows)
        raise NavkgError(f"{path} can't be used: {error}") from None


def _execute(path: str, statement: str, rows: Sequence[tuple[bytes, ...]]) -> list[tuple[bytes, bytes]]:
    with closing(sqlite3.connect(path, timeout=_TIMEOUT_SECONDS)) as db, db:
        db.execute(_SCHEMA)
        return [found for row in rows for found in db.execute(statement, row)]
