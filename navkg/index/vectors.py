"""Embeddings by the digest of their text, in a file beside the index that outlives it. Its presence is the switch."""

import os
import sqlite3
from collections.abc import Mapping

from navkg.errors import NavkgError
from navkg.project import Project

_FILE = "vectors.sqlite"
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)"
_TIMEOUT_SECONDS = 0.5
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def location(project: Project) -> str | None:
    """The file, if semantic search is enabled for this working tree."""
    folder = project.state_folder() if project.exists() else None
    return path if folder and os.path.exists(path := os.path.join(folder, _FILE)) else None


def create(project: Project) -> str:
    if not (folder := project.state_folder()):
        raise NavkgError(
            "there is no folder that navkg can keep vectors in: make the git folder or the user's cache writable"
        )
    with open(path := os.path.join(folder, _FILE), "ab"):
        return path


def load(path: str) -> dict[bytes, bytes]:
    return dict(_run(path, "SELECT digest, vector FROM vectors", [()]))


def save(path: str, vectors: Mapping[bytes, bytes]) -> None:
    _run(path, "INSERT OR REPLACE INTO vectors VALUES (?, ?)", list(vectors.items()))


def _run(path: str, statement: str, rows: list[tuple[bytes, ...]]) -> list[tuple[bytes, bytes]]:
    """Errors leave as NavkgError, because an sqlite3 error would be taken for damage to the index."""
    try:
        db = sqlite3.connect(path, timeout=_TIMEOUT_SECONDS)
        try:
            with db:
                db.execute(_SCHEMA)
                return [found for row in rows for found in db.execute(statement, row)]
        finally:
            db.close()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in _DAMAGED and os.path.getsize(path):
            os.truncate(path, 0)
            return _run(path, statement, rows)
        raise NavkgError(f"{path} can't be used: {error}") from None
