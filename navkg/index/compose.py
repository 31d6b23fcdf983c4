"""Make the `notes` table, and the indexes over it, from the stored files and nodes. Only what changed is redone."""

import json
from collections.abc import Sequence
from functools import partial

from navkg.base.text import canonical
from navkg.base.workers import Workers
from navkg.index import rows, text_index
from navkg.index.join import Near, Origin, origins
from navkg.index.note_rows import Material, insert, note_rows
from navkg.index.sqlite import sqlite3
from navkg.notes import layout
from navkg.notes.vocabulary import Tagger, words_of
from navkg.project import Project, with_progress

_FEW_TERMS = 20


def compose(project: Project, db: sqlite3.Connection, workers: Workers, near: Near | None = None) -> None:
    """With `near`, the other notes are taken to be as they were."""
    few = near.files() if near else None
    wanted, query = origins(db, few), "SELECT origin, signature FROM origins"
    if near and few is not None:
        keys = json.dumps([*near.paths, *(origin.key for origin in wanted)])
        stored = dict(db.execute(f"{query} WHERE origin IN (SELECT value FROM json_each(?))", (keys,)))
    else:
        stored = dict(db.execute(query))
    for key in stored.keys() - {origin.key for origin in wanted}:
        remove(db, key)
    changed = [origin for origin in wanted if stored.get(origin.key) != origin.signature()]
    tagged = [origin for origin in changed if not origin.needs_concepts()]
    _store(project, db, workers, "Indexing notes", tagged, None)
    in_use = [name for (name,) in db.execute("SELECT DISTINCT name FROM tag_names ORDER BY name")]
    rows.set_meta(db, "tags_in_use", rows.pack(in_use))
    # Last, because their concepts come from the vocabulary and the tags of all the others.
    terms, before = rows.stored_vocabulary(db).terms(), rows.unpack(rows.get_meta(db, "terms") or rows.pack({}))
    if few is not None and terms != before:  # any document may name a new concept
        compose(project, db, workers)
        return
    rows.set_meta(db, "terms", rows.pack(terms))
    untagged = [origin for origin in wanted if origin.needs_concepts()]
    for origin in _naming(db, untagged, [words_of(term) for term, _ in before.items() ^ terms.items()]):
        db.execute("UPDATE origins SET signature = '' WHERE origin = ?", (origin.key,))
        stored.pop(origin.key, None)
    if outdated := [origin for origin in untagged if stored.get(origin.key) != origin.signature()]:
        _store(project, db, workers, "Indexing documents", outdated, Tagger(terms))


def _naming(db: sqlite3.Connection, untagged: list[Origin], phrases: Sequence[Sequence[str]]) -> list[Origin]:
    if not phrases:
        return []
    if len(phrases) > _FEW_TERMS:
        return untagged

    def may_name_one(origin: Origin) -> bool:
        data, body = db.execute("SELECT data, body FROM contents WHERE path = ?", (origin.key,)).fetchone()
        text = canonical(f"{rows.unpack_note(data).summary} {body}").casefold()
        return any(all(word in text for word in words) for words in phrases)

    return list(filter(may_name_one, untagged))


def _store(
    project: Project, db: sqlite3.Connection, workers: Workers, label: str, wanted: list[Origin], tagger: Tagger | None
) -> None:
    made = workers.map(partial(note_rows, tagger), (_material(db, origin) for origin in wanted), len(wanted))
    for origin, (own, others) in zip(with_progress(project, label, wanted), made, strict=True):
        remove(db, origin.key)
        db.execute("INSERT INTO origins VALUES (?, ?, ?)", (origin.key, origin.signature(), insert(db, own, others)))
        if origin.kind != rows.ENTRY:  # graph.json describes their file alone
            db.execute("INSERT OR IGNORE INTO since_graph VALUES (?, NULL)", (origin.key,))


def _material(db: sqlite3.Connection, origin: Origin) -> Material:
    contents, node, resolution = "SELECT data, body FROM contents WHERE path = ?", None, None
    file, body = db.execute(contents, (origin.key,)).fetchone() if origin.file else (None, "")
    if origin.node:
        query = "SELECT id, node FROM graph_only WHERE id = ? AND kind = ?"
        node = db.execute(query, (origin.node.id, origin.node.kind)).fetchone()
    if origin.resolution:
        resolution = db.execute(contents, (layout.resolution_path(origin.key),)).fetchone()[0]
    log = db.execute(contents, (f"{origin.key}#",)).fetchone() if origin.kind in ("sop", "system") else None
    rest = rows.unpack(log[0]) if log else None
    return Material(origin.kind, origin.id, origin.claimed_id, origin.successor, file, body, node, resolution, rest)


def remove(db: sqlite3.Connection, key: str) -> None:
    found = db.execute("SELECT note FROM origins WHERE origin = ?", (key,)).fetchone()
    if found:
        db.execute(
            "INSERT OR IGNORE INTO since_graph SELECT ?, data FROM notes WHERE rowid = ? AND NOT part", (key, *found)
        )
        text_index.remove(db, found[0])
        db.execute("DELETE FROM origins WHERE origin = ?", (key,))
        db.execute("DELETE FROM notes WHERE rowid = ?", found)
        for table in ("tags", "tag_names", "anchors", "refs", "names", "paths", "cues"):
            db.execute(f"DELETE FROM {table} WHERE note = ?", found)
