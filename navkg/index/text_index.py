"""The full-text index: each note's terms, how many notes have a term, and the likeliest notes for a few terms."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping

from navkg.base.hints import Any
from navkg.base.record import Record
from navkg.index.scope import Scope
from navkg.index.sqlite import sqlite3
from navkg.model import Note, symptoms_of, texts_of

# Two shelves, so that thousands of long documents neither slow a recall nor make a memory's words look common.
MEMORY_SHELF, DOCUMENT_SHELF = "memory_terms", "document_terms"
# Raise this when the same note would give other terms: the cache is then made again.
VERSION = 6
_PENDING_BYTES = 8 << 20  # of terms, before FTS5 writes them. With its own 1 MB, a first build keeps merging.
SCHEMA = ";".join(
    f"""CREATE VIRTUAL TABLE {shelf} USING fts5(summary, tags, body, tokenize = "ascii tokenchars '+#.'");"""
    f"INSERT INTO {shelf} ({shelf}, rank) VALUES ('hashsize', {_PENDING_BYTES});"
    f"CREATE VIRTUAL TABLE {shelf}_counts USING fts5vocab({shelf}, row)"
    for shelf in (MEMORY_SHELF, DOCUMENT_SHELF)
)
INSERTS = {
    shelf: f"INSERT INTO {shelf} (rowid, summary, tags, body) VALUES (?, ?, ?, ?)"
    for shelf in (MEMORY_SHELF, DOCUMENT_SHELF)
}
_OCCASION_KEYS = ("keywords", "applies_when", "applicability", "read_when", "use_when", "triggers")
_LAST_CHARACTER = "\U0010ffff"


class Fields(Record):
    """A note as ranking sees it: three runs of terms joined by spaces. A `statement` is a memory, not a document."""

    summary: str
    tags: str = ""
    body: str = ""
    statement: bool = True


class Statistics(Record):
    """How many notes there are, and how many of them have each of some terms. A term that none has is left out."""

    notes: int = 0
    counts: Mapping[str, int]

    def __add__(self, other: "Statistics") -> "Statistics":
        counts = {term: self.counts.get(term, 0) + other.counts.get(term, 0) for term in {*self.counts, *other.counts}}
        return Statistics(notes=self.notes + other.notes, counts=counts)


def fields_of(note: Note, text: str) -> Fields:
    """`text` is the note's body. Of its header, only the values count, and a symptom as the summary does."""
    from navkg.prose.words import joined_terms, without_id_prefix  # a warm file hook needs no stemmer

    statement = note.kind == "memory"
    tags = [
        without_id_prefix(getattr(note, "claimed_id", "") or note.id),
        *note.concepts,
        *note.aliases,
        note.entity or "",
    ]
    tags += (f"{anchor.path} {anchor.symbol or ''}" for anchor in note.anchors)
    if note.path and not statement:  # a memory's file is named after its summary
        tags.append(os.path.splitext(os.path.basename(note.path))[0])
        tags += (text for key in _OCCASION_KEYS for text in texts_of(note, key))
    return Fields(
        summary=" ".join(map(joined_terms, [note.summary, *symptoms_of(note)])),
        tags=joined_terms(" ".join(tags)),
        body=joined_terms(" ".join([*_strings(note.fields), text])),
        statement=statement,
    )


def row_of(note: Note, text: str) -> tuple[str, tuple[str, str, str]]:
    """Its shelf, and what goes there."""
    fields = fields_of(note, text)
    return MEMORY_SHELF if fields.statement else DOCUMENT_SHELF, (fields.summary, fields.tags, fields.body)


def remove(db: sqlite3.Connection, rowid: int) -> None:
    for shelf in (MEMORY_SHELF, DOCUMENT_SHELF):
        db.execute(f"DELETE FROM {shelf} WHERE rowid = ?", (rowid,))


def stored_fields(db: sqlite3.Connection, rowid: int, kind: str) -> Fields:
    shelf = MEMORY_SHELF if kind == "memory" else DOCUMENT_SHELF
    summary, tags, body = db.execute(f"SELECT summary, tags, body FROM {shelf} WHERE rowid = ?", (rowid,)).fetchone()
    return Fields(summary=summary, tags=tags, body=body, statement=shelf == MEMORY_SHELF)


def shelves(scope: Scope) -> list[str]:
    """The shelves that can hold a note in scope."""
    return sorted(
        {MEMORY_SHELF if kind == "memory" else DOCUMENT_SHELF for kind in scope.kinds} or {MEMORY_SHELF, DOCUMENT_SHELF}
    )


def statistics(db: sqlite3.Connection, shelf: str, terms: Iterable[str], prefixes: Iterable[str]) -> Statistics:
    """The counts of `terms`, and of the commonest few that start with each of `prefixes`."""
    notes = db.execute(f"SELECT count(*) FROM {shelf}_docsize").fetchone()[0]
    counts: dict[str, int] = {}
    if notes:
        # One statement for each list, since opening this table costs more than a look-up in it.
        commonest = (
            "SELECT term, doc FROM (SELECT term, doc, row_number() OVER (PARTITION BY key ORDER BY doc DESC, term) "
            f"AS place FROM json_each(?) CROSS JOIN {shelf}_counts ON term BETWEEN value AND value || ?) "
            "WHERE place <= 4"
        )
        if starts := list(prefixes):
            counts.update(db.execute(commonest, (json.dumps(starts), _LAST_CHARACTER)))
        each = f"SELECT term, doc FROM json_each(?) CROSS JOIN {shelf}_counts ON term = value"
        counts.update(db.execute(each, (json.dumps(list(set(terms) - counts.keys())),)))
    return Statistics(notes=notes, counts=counts)


def known(db: sqlite3.Connection, shelf: str, terms: Collection[str]) -> list[str]:
    """Which of hundreds of `terms` with one first letter some note has. One pass beats that many look-ups."""
    query = f"SELECT term FROM {shelf}_counts WHERE term BETWEEN ? AND ? AND +term IN ({', '.join('?' * len(terms))})"
    return [term for (term,) in db.execute(query, (min(terms), max(terms), *terms))]


def candidates(
    db: sqlite3.Connection,
    shelf: str,
    terms: Iterable[str],
    in_summary: Iterable[str],
    scope: Scope,
    limit: int,
    least: int = 1,
) -> list[int]:
    """The rowids in scope that FTS5's own BM25 likes best, for any of `terms` anywhere or `in_summary` there.

    Most of those that have fewer than `least` of them are passed over.
    """
    # A term has no quotes of its own.
    phrases = [*(f'"{term}"' for term in sorted(terms)), *(f'summary:"{term}"' for term in sorted(in_summary))]
    if len(phrases) < least:
        return []
    # Of one group more than may be missing, one is whole. FTS5 then ranks a few notes, and not thousands.
    count = len(phrases) - least + 1
    groups = (f"({' AND '.join(phrases[start::count])})" for start in range(count))
    condition, parameters = scope.sql()
    found = db.execute(
        f"SELECT notes.rowid FROM {shelf} CROSS JOIN notes ON notes.rowid = {shelf}.rowid "
        f"WHERE {shelf} MATCH ? AND {condition} "
        f"ORDER BY bm25({shelf}, 6, 3, 1), notes.confidence DESC, notes.id LIMIT ?",
        (" OR ".join(groups), *parameters, limit),
    )
    return [rowid for (rowid,) in found]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif value and isinstance(value, (Mapping, list, tuple)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(item)
