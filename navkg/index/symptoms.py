"""The errors that notes record or quote, each filed under one of its words."""

import json
from collections.abc import Iterable

from navkg.base.hints import Any
from navkg.index import rows
from navkg.index.scope import Scope
from navkg.index.sqlite import sqlite3

MOST_CANDIDATES = 2_000


def has_any(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM cues LIMIT 1").fetchone())


def filed_under(db: sqlite3.Connection, scope: Scope, keys: Iterable[str]) -> list[tuple[int, tuple[Any, ...]]]:
    """Each cue with its note's rowid. Past the limit, those under the most crowded keys are left out."""
    condition, parameters = scope.sql()
    found = db.execute(
        "SELECT note, cue FROM (SELECT value FROM json_each(?) "
        "ORDER BY (SELECT count(*) FROM cues WHERE cues.key = value) LIMIT -1 OFFSET 0) "
        f"CROSS JOIN cues ON cues.key = value CROSS JOIN notes ON notes.rowid = note WHERE {condition} LIMIT ?",
        (json.dumps(sorted(keys)), *parameters, MOST_CANDIDATES),
    )
    return [(note, rows.unpack(cue)) for note, cue in found]
