"""One note's rows in the cache's tables. Making them needs no database, so any process can do it."""

import json
from typing import Any, NamedTuple

from navkg.base.secrets import holds_secret, withheld
from navkg.base.text import storable
from navkg.failures.cues import cues_of, heading_cues
from navkg.index import names, rows, text_index
from navkg.index.sqlite import sqlite3
from navkg.model import ANCHORED_KINDS, OFFERED_KINDS, USES, Entry, name_key, symptoms_of, texts_of
from navkg.notes import layout, status
from navkg.notes.forbidding import is_bad_rule
from navkg.notes.frontmatter import COMMAND_KEYS
from navkg.notes.live import live
from navkg.notes.markdown import without_code
from navkg.notes.merge import merge
from navkg.notes.paths import filed_under, named_paths
from navkg.notes.vocabulary import Tagger

# Each row is given without its note's rowid, which goes first.
_INSERTS = {
    "names": "INSERT INTO names VALUES (?, ?, ?)",
    "tags": "INSERT OR IGNORE INTO tags VALUES (?2, ?1)",
    "tag_names": "INSERT OR IGNORE INTO tag_names VALUES (?, ?)",
    "anchors": "INSERT OR IGNORE INTO anchors VALUES (?, ?)",
    "paths": "INSERT OR IGNORE INTO paths VALUES (?2, ?1, ?3, ?4)",
    "refs": "INSERT OR IGNORE INTO refs VALUES (?2, ?3, ?1)",
    "cues": "INSERT INTO cues VALUES (?2, ?1, ?3)",
    **text_index.INSERTS,
}
_EXACT = ("id", "claimed_id", "path", "node", "anchors", "links", "supersedes", "superseded_by")
Row = tuple[Any, ...]


class Material(NamedTuple):
    """What the cache holds of one origin: its file's packed note and body, its node, and its resolution."""

    kind: str
    id: str
    claimed_id: str
    successor: str
    file: bytes | None
    body: str
    node: tuple[str, str] | None  # the id and the JSON
    resolution: bytes | None
    rest: str | None  # of a log, the text outside its entries


def without_secrets(note: Entry) -> Entry:
    """Masked before anything shortens or quotes it. What must match a file to the letter is left to the doors."""
    said = {name: value for name, value in vars(note).items() if name not in _EXACT}
    if not holds_secret(said):
        return note
    said = withheld(said)
    if rows.FORBID in note.fields:
        said["fields"] = {**said["fields"], rows.FORBID: note.fields[rows.FORBID]}
    return note.replace(**said)


def note_rows(tagger: Tagger | None, material: Material) -> tuple[Row, dict[str, list[Row]]]:
    """Its row in `notes`, and its rows in the other tables."""
    note, text = _note(material)
    if tagger:
        note = note.replace(concepts=tagger.concepts(note.summary, without_code(text)), concepts_inferred=True)
    text = text if material.rest is None else material.rest
    bound = bool(note.concepts or note.entity or note.anchors)
    described = (note.id, note.kind, note.type, note.path, _is_live(note), note.confidence, note.created, note.status)
    damaged = any(problem.fatal for problem in note.problems)
    refs = [(key, value) for key in rows.INDEXED_FIELDS if isinstance(value := note.fields.get(key), str)]
    refs += [("origin", origin) for origin in texts_of(note, "origin")]
    refs += [(rows.FORBID, "")] if note.fields.get(rows.FORBID) or is_bad_rule(note) else []
    refs += [(key, "") for key in COMMAND_KEYS if note.fields.get(key)]
    refs += [(USES, name) for name in texts_of(note, USES)]
    refs += [(rows.FIX, commit) for anchor in note.anchors for commit in anchor.fix]
    refs += [(rows.LINK, link.to) for link in note.links]
    shelf, terms = text_index.row_of(note, text)
    others: dict[str, list[Row]] = {
        "names": [] if note.part_of else [names.row_of(note)],
        "tags": [(name_key(tag),) for tag in ((*note.concepts, note.entity) if note.entity else note.concepts)],
        "anchors": [(anchor.path,) for anchor in note.anchors],
        "refs": [(key, storable(to)) for key, to in refs],
        shelf: [terms],
    }
    # A tracked graph.json leaves out markers, loose and included documents, so they must not shape what it says of
    # others. Nor do the thousand tags of a folder of lessons belong in the vocabulary.
    is_outside = note.kind == "system" and note.path and not layout.folder_of(note.path)
    if not tagger and note.kind != "marker" and not (is_outside or note.part_of):
        others["tag_names"] = [(name,) for name in note.concepts]
    if note.kind in ANCHORED_KINDS:
        others["paths"] = [(filed_under(path), path, weight) for path, weight in named_paths(note, text).items()]
    if note.kind in OFFERED_KINDS:  # a failure brings no other kind, and tasks are full of pasted errors
        cues = cues_of(symptoms_of(note), note.summary, text) + (heading_cues(note.summary) if note.part_of else [])
        others["cues"] = [(cue.key, rows.pack(tuple(cue))) for cue in cues]
    own = (*described, name_key(note.agent or ""), bound, damaged, bool(note.part_of), rows.pack_note(note))
    return own, {table: found for table, found in others.items() if found}


def insert(db: sqlite3.Connection, own: Row, others: dict[str, list[Row]]) -> int:
    """Returns the note's rowid."""
    rowid = db.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", own).lastrowid
    assert rowid is not None
    for table, found in others.items():
        db.executemany(_INSERTS[table], [(rowid, *row) for row in found])
    return rowid


def _note(material: Material) -> tuple[Entry, str]:
    note = file = None if material.file is None else rows.unpack_note(material.file)
    text, successor = live(material.body), material.successor
    if material.node:
        note = without_secrets(merge(file, material.kind, material.node[0], json.loads(material.node[1])))
    assert note is not None
    if file and file.summary != note.summary and file.summary not in text:
        text = f"{file.summary}\n{text}"
    changes = {"resolved": True, "superseded_by": note.superseded_by or successor} if successor else {}
    if material.resolution is not None:
        changes |= rows.unpack(material.resolution)
    note = note.replace(**changes, id=material.id, claimed_id=material.claimed_id)
    if note.resolved and note.kind in ("sop", "system") and not note.status:
        note = note.replace(status="superseded")
    if note.resolved and note.status in ("proposed", "accepted"):  # resolving moves a decision, and doesn't edit it
        note = note.replace(status="superseded" if note.superseded_by else "deprecated")
    return note, text


def _is_live(note: Entry) -> bool:
    """Whether automatic recall may use it."""
    if note.stage is None and note.kind != "task":
        return not note.resolved
    put_away = (
        status.STATUSES[status.folder_stage(note.path or "")] in ("done", "cancelled") or note.stage == "postponed"
    )
    is_index_page = layout.stem_of(note.path or "").lower() == "readme" and not note.own_id
    return note.status not in ("done", "cancelled") and not put_away and not is_index_page
