"""Read the files that changed into the cache."""

import json
import os
from _blake2 import blake2b  # hashlib's own, without the loading of OpenSSL
from binascii import crc32
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from navkg.base import limits
from navkg.base.errors import BusyError
from navkg.base.secrets import find_secrets, withheld
from navkg.base.text import decode, storable
from navkg.base.workers import Workers
from navkg.index import rows
from navkg.index.compose import compose
from navkg.index.database import UNSETTLED, settled_stamp
from navkg.index.join import Near
from navkg.index.note_rows import without_secrets
from navkg.index.sqlite import sqlite3
from navkg.model import KINDS, SOURCE_LINES, Entry
from navkg.notes import graphfile, layout, specgraph
from navkg.notes.logs import as_log
from navkg.notes.parse import parse_label, parse_note, parse_resolution, unreadable
from navkg.notes.scan import scan_mark
from navkg.notes.values import concepts_of
from navkg.project import Project, with_progress

_KIND_OF_BUCKET = {bucket: kind for kind, bucket in graphfile.BUCKETS.items()}
_RESTAMP = "UPDATE files SET stamp = ? WHERE path = ?"


class _ReadFile(NamedTuple):
    """`data` is a packed note, or the bytes of a file that is no note."""

    stamp: int
    digest: str
    data: bytes = b""
    body: str = ""
    described: tuple[object, ...] = (None, False, False, "", False)  # the last columns of `files`
    failure: str = ""
    parts: tuple["_Part", ...] = ()


class _Part(NamedTuple):
    """One of the notes in a file of many. It is stored as if it were a file, so only those that change are indexed."""

    name: str
    id: str
    data: bytes
    body: str
    tagged: bool = False


def update(project: Project, db: sqlite3.Connection, listing: dict[str, int]) -> None:
    if rows.get_meta(db, "root") != ascii(project.root):  # the stamps are those of another worktree
        db.execute("UPDATE files SET stamp = ?", (UNSETTLED,))
        rows.set_meta(db, "root", ascii(project.root))
    known = dict(db.execute("SELECT path, stamp FROM files WHERE kind NOT IN ('spec', 'entry')"))
    changed = {path: value for path, value in listing.items() if known.get(path) != value}
    if update_files(project, db, changed, known.keys() - listing.keys()):
        rows.set_meta(db, "scanned", scan_mark(project.root, listing))


def update_files(project: Project, db: sqlite3.Connection, stamps: dict[str, int], gone: set[str]) -> bool:
    """Whether the files read had settled, so that their stamps will show any later change."""
    rows.set_meta(db, "scanned", None)
    near = None if rows.get_meta(db, "uncomposed") else Near.before_change(db, [*stamps, *gone])
    for path in gone:
        _forget(db, path)
    # A time limit is kept note by note, and would throw away whatever the workers had done ahead.
    with Workers(allowed=not project.budget.indexing.is_limited) as workers:
        settled = _store_files(project, db, workers, stamps)
        if rows.get_meta(db, "uncomposed"):
            compose(project, db, workers, near)
            rows.set_meta(db, "uncomposed", False)
    return settled


def _store_files(project: Project, db: sqlite3.Connection, workers: Workers, stamps: dict[str, int]) -> bool:
    settled, changed = True, list(stamps)
    # After a checkout most files have a new stamp and the same bytes, so that case costs no query of its own.
    asked = "SELECT path, digest FROM files WHERE path IN (SELECT value FROM json_each(?))"
    digests = dict(db.execute(asked, (json.dumps(changed),)))
    files = ((path, digests.get(path)) for path in changed)
    readings = workers.map(partial(_reading, project.root), files, len(changed))
    restamped = []
    try:
        for path, reading in zip(with_progress(project, "Reading notes", changed), readings, strict=True):
            if digests.get(path) == reading.digest:
                restamped.append((reading.stamp, path))
            else:
                _store_file(db, path, reading)
            settled &= reading.stamp == stamps[path]
    except BusyError:
        db.executemany(_RESTAMP, restamped)
        raise
    db.executemany(_RESTAMP, sorted(restamped, key=lambda row: row[1]))
    return settled


def file_digest(data: bytes) -> str:
    return blake2b(data, digest_size=10).hexdigest()


def _forget(db: sqlite3.Connection, path: str) -> None:
    db.execute("DELETE FROM files WHERE path = ?", (path,))
    db.execute("DELETE FROM contents WHERE path = ?", (path,))
    if layout.kind_of(path) == "label":
        _store_label(db, path, None)
    elif path == layout.GRAPH_PATH:
        _store_graph(db, None)
    else:
        _store_parts(db, path, rows.ENTRY, ())
        rows.set_meta(db, "uncomposed", True)


def _reading(root: str, file: tuple[str, str | None]) -> _ReadFile:
    """`file` is a path, and the digest of what the cache has of it."""
    path, known = file
    file_stamp, data, failure = _read(root, path)
    if (digest := failure or file_digest(data)) == known:
        return _ReadFile(file_stamp, digest)
    if layout.kind_of(path) not in KINDS:
        return _ReadFile(file_stamp, digest, data, failure=failure)
    note, body = (unreadable(path, failure), "") if failure else parse_note(path, data)
    text = decode(data).text
    is_free = not (failure or len(data) > limits.NOTE_BYTES or find_secrets(text))
    described = (note.id, note.own_id, _has_its_concepts(note), "\n".join(note.supersedes), is_free)
    is_body_free = is_free and text.rstrip("\n").endswith(body)
    note, body = without_secrets(note), body if is_body_free else withheld(body)
    return _ReadFile(file_stamp, digest, rows.pack_note(note), body, described, parts=_entries(note, body))


def _entries(note: Entry, body: str) -> tuple[_Part, ...]:
    if not (log := as_log(note, body)):
        return ()
    named = ((each.id.rpartition("#")[2], each, text) for each, text in log.entries)
    parts = (_Part(name, each.id, rows.pack_note(each), text, bool(each.concepts)) for name, each, text in named)
    return (_Part("", "", rows.pack(log.rest), log.in_force), *parts)


def _read(root: str, path: str) -> tuple[int, bytes, str]:
    """The stamp that the file can be recognised by next time, and its bytes or why there are none."""
    limit = limits.NOTE_BYTES
    if path.endswith(".json"):
        limit = limits.GRAPH_BYTES if path == layout.GRAPH_PATH else specgraph.MAX_BYTES
    try:
        with open(os.path.join(root, path), "rb") as file:
            info = os.fstat(file.fileno())
            if path == layout.GRAPH_PATH and info.st_size > limit:
                return settled_stamp(info), b"", f"the file is too large: the limit is {limit:,} bytes"
            return settled_stamp(info), file.read(min(info.st_size, limit) + 1), ""
    except OSError as error:
        return UNSETTLED, b"", f"the file can't be read: {error.strerror}"


def _store_file(db: sqlite3.Connection, path: str, reading: _ReadFile) -> None:
    kind, data = layout.kind_of(path), reading.data
    if kind == "graph" and reading.failure:
        _store_graph(db, None)
        rows.set_meta(db, "graph_warning", f"{path} is left out: {reading.failure}")
    elif kind == "graph":
        _store_graph(db, data)
    elif kind == "spec-graph":
        specs = ((without_secrets(note), withheld(body)) for note, body in specgraph.spec_notes(path, data))
        _store_parts(db, path, "spec", [_Part(note.id, note.id, rows.pack_note(note), body) for note, body in specs])
        rows.set_meta(db, "uncomposed", True)
    elif kind == "label":
        _store_label(db, path, parse_label(data))
    elif kind == "resolution":
        _store_contents(db, path, rows.pack(withheld(parse_resolution(data))), "")
    else:
        _store_contents(db, path, data, reading.body)
        if kind in ("sop", "system"):
            _store_parts(db, path, rows.ENTRY, reading.parts)
    _list_file(db, path, kind, reading)


def _list_file(db: sqlite3.Connection, path: str, kind: str, reading: _ReadFile) -> None:
    row = (path, reading.stamp, reading.digest, kind, *reading.described)
    db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def _store_contents(db: sqlite3.Connection, path: str, data: bytes, body: str) -> None:
    db.execute("INSERT OR REPLACE INTO contents VALUES (?, ?, ?)", (path, data, body))
    rows.set_meta(db, "uncomposed", True)


def _store_label(db: sqlite3.Connection, path: str, label: str | None) -> None:
    others = {known: text for known, text in rows.stored_labels(db).items() if known != path}
    rows.set_meta(db, "labels", rows.pack(others | ({path: label} if label else {})))


def _store_parts(db: sqlite3.Connection, path: str, kind: str, parts: Iterable[_Part]) -> None:
    within = (f"{path}#", f"{path}$")
    stored = "FROM files WHERE path > ?1 AND path < ?2 AND kind IN ('spec', 'entry')"
    db.execute(f"DELETE FROM contents WHERE path = ?1 OR path IN (SELECT path {stored})", within)
    db.execute(f"DELETE {stored}", within)
    for part in parts:
        key, digest = f"{path}#{part.name}", file_digest(part.data + part.body.encode())
        db.execute("INSERT INTO contents VALUES (?, ?, ?)", (key, part.data, part.body))
        if part.name:
            row = (key, digest, kind, part.id, part.tagged)
            db.execute("INSERT INTO files VALUES (?, 0, ?, ?, ?, 1, ?, '', 0)", row)


def store_derived_graph(db: sqlite3.Connection, digest: str) -> None:
    """A graph.json that is made of the notes alone tells the cache nothing, so no read need parse it."""
    _store_graph(db, None)
    _list_file(db, layout.GRAPH_PATH, "graph", _ReadFile(UNSETTLED, digest))


def _store_graph(db: sqlite3.Connection, data: bytes | None) -> None:
    """Keep what only graph.json holds. Its derived part is what the files already say."""
    graph, warning, refusal = graphfile.empty_graph(), None, None
    try:
        graph = graphfile.load_graph(data)
    except graphfile.CorruptGraphError as error:
        warning = str(error)
    except graphfile.NewerGraphError as error:
        refusal = str(error)
    rows.set_meta(db, "graph_warning", warning)
    rows.set_meta(db, "graph_refusal", refusal)
    rows.set_meta(
        db, "graph_only_edges", json.dumps([edge for edge in graph["edges"] if not graphfile.is_derived(edge)])
    )
    held = [
        _node_row(_KIND_OF_BUCKET[bucket], node_id, node, graphfile.is_moved(graph, bucket, node_id))
        for bucket, node_id, node in graphfile.own_nodes(graph)
        if bucket in _KIND_OF_BUCKET
    ]
    if db.execute("DELETE FROM graph_only").rowcount or held:
        db.executemany("INSERT INTO graph_only VALUES (?, ?, ?, ?, ?, ?, ?, ?)", held)
        rows.set_meta(db, "uncomposed", True)


def _has_its_concepts(note: Entry) -> bool:
    """Of memories, only imported ones get theirs guessed. A guess would narrow a constraint on the whole project."""
    is_guessed = note.kind != "memory" or (SOURCE_LINES in note.fields and note.type != "constraint")
    return bool(note.concepts) or not is_guessed


def _node_row(kind: str, node_id: str, node: graphfile.Node, moved: bool) -> tuple[object, ...]:
    text = json.dumps(node)
    reference, derived = storable(graphfile.referenced_path(node) or ""), graphfile.is_derived(node)
    tagged = not derived and bool(concepts_of(node.get("concepts")))
    return kind, storable(node_id), reference, derived, tagged, moved, f"{crc32(text.encode()):x}.{len(text)}", text
