"""Make the `notes` table, and the indexes over it, from the stored files and nodes. Only what changed is redone."""

import json
import sqlite3
from collections.abc import Sequence

from navkg.failures.cues import cues_of
from navkg.index import names, rows, symptoms, text_index
from navkg.index.join import Near, Origin, origins
from navkg.model import ANCHORED_KINDS, OFFERED_KINDS, Entry, name_key, symptoms_of, texts_of
from navkg.notes import layout, status
from navkg.notes.markdown import without_code
from navkg.notes.merge import merge
from navkg.notes.paths import filed_under, named_paths
from navkg.notes.vocabulary import Tagger, words_of
from navkg.project import Project, with_progress
from navkg.text import canonical, storable

_FEW_TERMS = 20


def compose(project: Project, db: sqlite3.Connection, near: Near | None = None) -> None:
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
    for origin in with_progress(
        project, "Indexing notes", [origin for origin in changed if not origin.needs_concepts()]
    ):
        _store(db, origin, None)
    in_use = [name for (name,) in db.execute("SELECT DISTINCT name FROM tag_names ORDER BY name")]
    rows.set_meta(db, "tags_in_use", rows.pack(in_use))
    # Last, because their concepts come from the vocabulary and the tags of all the others.
    terms, before = rows.stored_vocabulary(db).terms(), rows.unpack(rows.get_meta(db, "terms") or rows.pack({}))
    if few is not None and terms != before:  # any document may name a new concept
        compose(project, db)
        return
    rows.set_meta(db, "terms", rows.pack(terms))
    untagged = [origin for origin in wanted if origin.needs_concepts()]
    for origin in _naming(db, untagged, [words_of(term) for term, _ in before.items() ^ terms.items()]):
        db.execute("UPDATE origins SET signature = '' WHERE origin = ?", (origin.key,))
        stored.pop(origin.key, None)
    if outdated := [origin for origin in untagged if stored.get(origin.key) != origin.signature()]:
        tagger = Tagger(terms)
        for origin in with_progress(project, "Indexing documents", outdated):
            _store(db, origin, tagger)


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


def _note(db: sqlite3.Connection, origin: Origin) -> tuple[Entry, str]:
    file, text = None, ""
    if origin.file:
        data, text = db.execute("SELECT data, body FROM contents WHERE path = ?", (origin.key,)).fetchone()
        file = rows.unpack_note(data)
    note = file
    if node := origin.node:
        (data,) = db.execute("SELECT node FROM graph_only WHERE id = ? AND kind = ?", (node.id, node.kind)).fetchone()
        note = merge(file, origin.kind, node.id, json.loads(data))
    assert note is not None
    if file and file.summary != note.summary and file.summary not in text:
        text = f"{file.summary}\n{text}"
    changes = {"resolved": True, "superseded_by": note.superseded_by or origin.successor} if origin.successor else {}
    if origin.resolution:
        (data,) = db.execute(
            "SELECT data FROM contents WHERE path = ?", (layout.resolution_path(origin.key),)
        ).fetchone()
        changes |= rows.unpack(data)
    note = note.replace(**changes, id=origin.id, claimed_id=origin.claimed_id)
    if note.resolved and note.kind in ("sop", "system") and not note.status:
        note = note.replace(status="superseded")
    if note.resolved and note.status in ("proposed", "accepted"):  # resolving moves a decision, and doesn't edit it
        note = note.replace(status="superseded" if note.superseded_by else "deprecated")
    return note, text


def _store(db: sqlite3.Connection, origin: Origin, tagger: Tagger | None) -> None:
    note, text = _note(db, origin)
    if tagger:
        note = note.replace(concepts=tagger.concepts(note.summary, without_code(text)), concepts_inferred=True)
    remove(db, origin.key)
    bound = bool(note.concepts or note.entity or note.anchors)
    described = (note.id, note.kind, note.type, note.path, _is_live(note), note.confidence, note.created, note.status)
    damaged = any(problem.fatal for problem in note.problems)
    row = (*described, name_key(note.agent or ""), bound, damaged, rows.pack_note(note))
    rowid = db.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    assert rowid is not None
    db.execute("INSERT INTO origins VALUES (?, ?, ?)", (origin.key, origin.signature(), rowid))
    db.execute("INSERT OR IGNORE INTO since_graph VALUES (?, NULL)", (origin.key,))
    names.add(db, rowid, note)
    tags = (*note.concepts, note.entity) if note.entity else note.concepts
    db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", [(name_key(tag), rowid) for tag in tags])
    # A tracked graph.json leaves out markers, loose and included documents, so they must not shape what it says of
    # others. Nor do the thousand tags of a folder of lessons belong in the vocabulary.
    is_outside = note.kind == "system" and note.path and not layout.folder_of(note.path)
    if not tagger and note.kind != "marker" and not is_outside:
        db.executemany("INSERT OR IGNORE INTO tag_names VALUES (?, ?)", [(rowid, name) for name in note.concepts])
    if note.anchors:
        db.executemany("INSERT OR IGNORE INTO anchors VALUES (?, ?)", [(rowid, anchor.path) for anchor in note.anchors])
    refs = [(key, value) for key in rows.INDEXED_FIELDS if isinstance(value := note.fields.get(key), str)]
    refs += [("origin", origin) for origin in texts_of(note, "origin")]
    refs += [(rows.FORBID, "")] if note.fields.get(rows.FORBID) else []
    refs += [(rows.LINK, link.to) for link in note.links]
    if note.kind in ANCHORED_KINDS:
        named = [(filed_under(path), rowid, path, weight) for path, weight in named_paths(note, text).items()]
        db.executemany("INSERT OR IGNORE INTO paths VALUES (?, ?, ?, ?)", named)
    if refs:
        db.executemany("INSERT OR IGNORE INTO refs VALUES (?, ?, ?)", [(key, storable(to), rowid) for key, to in refs])
    if note.kind in OFFERED_KINDS:  # a failure brings no other kind, and tasks are full of pasted errors
        symptoms.add(db, rowid, [(cue.key, tuple(cue)) for cue in cues_of(symptoms_of(note), note.summary, text)])
    text_index.add(db, rowid, note, text)


def _is_live(note: Entry) -> bool:
    """Whether automatic recall may use it."""
    if note.stage is None and note.kind != "task":
        return not note.resolved
    put_away = (
        status.STATUSES[status.folder_stage(note.path or "")] in ("done", "cancelled") or note.stage == "postponed"
    )
    is_index_page = layout.stem_of(note.path or "").lower() == "readme" and not note.own_id
    return note.status not in ("done", "cancelled") and not put_away and not is_index_page


def remove(db: sqlite3.Connection, key: str) -> None:
    found = db.execute("SELECT note FROM origins WHERE origin = ?", (key,)).fetchone()
    if found:
        db.execute("INSERT OR IGNORE INTO since_graph SELECT ?, data FROM notes WHERE rowid = ?", (key, *found))
        text_index.remove(db, found[0])
        db.execute("DELETE FROM origins WHERE origin = ?", (key,))
        db.execute("DELETE FROM notes WHERE rowid = ?", found)
        for table in ("tags", "tag_names", "anchors", "refs", "names", "paths", "cues"):
            db.execute(f"DELETE FROM {table} WHERE note = ?", found)
