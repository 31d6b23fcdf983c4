"""Which notes a link could lead to or come from, so that a few notes' edges need only a few others.

This errs on the side of too many: `links.Targets` then decides among them, as it does among all.
"""

import posixpath
from binascii import crc32
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal

from navkg.index import rows
from navkg.index.sqlite import sqlite3
from navkg.model import Entry, name_key
from navkg.notes import layout

MOST_KEYS = 100  # each costs a pass over the table


def own_names(note: Entry) -> tuple[str, ...]:
    return (note.id, layout.stem_of(note.path or "") or note.id)


def other_names(note: Entry) -> tuple[str, ...]:
    stem = layout.stem_of(note.path or "")
    without_suffix = stem.removesuffix(note.id.rpartition("-")[2]) or stem
    return (*note.aliases, str(note.fields.get("name", note.id)), without_suffix or note.id, note.summary)


def own_keys(note: Entry) -> set[str]:
    """A key for each name that the note answers to."""
    return keys({note.claimed_id or note.id, *own_names(note), *other_names(note)})


def cited_keys(note: Entry) -> set[str]:
    """A key for each name that one of its links or mentions could mean."""
    cited = (*(link.to for link in note.links), *note.supersedes, note.superseded_by, *note.mentions)
    return set().union(*map(_keys_meant, filter(None, cited)))


@lru_cache(maxsize=1 << 13)
def _keys_meant(cited: str) -> tuple[str, ...]:
    if not (whole := cited.removeprefix("[[").removesuffix("]]")):
        return ()
    last = layout.without_suffix(posixpath.basename(posixpath.normpath(whole)).lower())
    parts = last.split("-")
    starts = ("-".join(parts[:end]) for end in range(2, len(parts)))
    return tuple(keys({whole.rpartition("#")[0] or whole, whole, whole.removesuffix(".md"), last, *starts}))


def row_of(note: Entry) -> tuple[str, str]:
    return " ".join(sorted(own_keys(note))), " ".join(sorted(cited_keys(note)))


def notes_with(db: sqlite3.Connection, column: Literal["own", "cited"], wanted: Collection[str]) -> list[Entry]:
    """Give at most `MOST_KEYS`."""
    any_key = " OR ".join([f"instr({column}, ?)"] * len(wanted))
    query = f"SELECT data FROM notes WHERE rowid IN (SELECT note FROM names WHERE {column} != '' AND ({any_key}))"
    return [rows.unpack_note(data) for (data,) in db.execute(query, list(wanted))] if wanted else []


def keys(names: Iterable[str]) -> set[str]:
    return set(map(_key, names))


@lru_cache(maxsize=1 << 13)
def _key(name: str) -> str:
    return f"{crc32(name_key(name).encode(errors='replace')):08x}"
