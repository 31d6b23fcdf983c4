"""Bring the code graph up to date: parse the files that changed, then link all the files' facts again."""

import gc
import os
import sqlite3
import stat
from collections.abc import Iterable, Mapping
from functools import cache
from hashlib import sha256

from navkg.codegraph import extract
from navkg.codegraph.facts import Facts
from navkg.errors import GitError
from navkg.git.run import fields, git
from navkg.git.worktree import in_repository
from navkg.index import rows
from navkg.index.database import UNSETTLED, settled_stamp
from navkg.project import Project

# Raise this when the same files would give other facts or edges: the graph is then made again.
FACTS_VERSION = 3

SCHEMA = """
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, stamp INTEGER, digest BLOB, skipped TEXT, has_errors INTEGER, facts BLOB
);
CREATE TABLE IF NOT EXISTS nodes (
    number INTEGER PRIMARY KEY, id TEXT, name TEXT, kind TEXT, path TEXT, line INTEGER, end_line INTEGER, summary TEXT,
    parent INTEGER
);
CREATE TABLE IF NOT EXISTS edges (
    source INTEGER, target INTEGER, relation TEXT, file INTEGER, line INTEGER, candidates INTEGER,
    PRIMARY KEY (source, target, relation, line)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS exports (node INTEGER, name TEXT, path TEXT)
"""
_SAVE_FILE = """
INSERT INTO files VALUES (?1, ?2, ?3, ?4, 0, ?5) ON CONFLICT (path) DO UPDATE
SET stamp = ?2, digest = ?3, skipped = ?4, has_errors = has_errors AND facts IS ?5, facts = ?5
"""
_INDEXES = {"nodes_by_id": "nodes (id)", "nodes_by_parent": "nodes (parent)", "edges_by_target": "edges (target)"}


def refresh(project: Project, db: sqlite3.Connection, concepts: Mapping[str, str], under: str) -> int:
    """Catches up with the files at or below `under`, and returns how many it parsed. Leaves a read open."""
    listing = _stamps(project, (path for path in _list_files(project.root) if is_below(path, under)))
    vocabulary = rows.pack(sorted(concepts.items()))
    db.execute("BEGIN")
    if _changes(db, listing, under) == ([], []) and rows.get_meta(db, "linked_with") == vocabulary:
        return 0
    db.commit()
    db.execute("BEGIN IMMEDIATE")
    changed, gone = _changes(db, listing, under)  # another process may have done it meanwhile
    edited = _edited(project, db, {path: listing[path] for path in changed})
    collecting = gc.isenabled()
    gc.disable()  # all that is made here stays alive, and collecting would take a fifth of the time
    try:
        differs = bool(edited) and _store_facts(project, db, edited)
        db.executemany("DELETE FROM files WHERE path = ?", [(path,) for path in gone])
        if differs or gone or rows.get_meta(db, "linked_with") != vocabulary:
            _link(project, db, concepts)
            rows.set_meta(db, "linked_with", vocabulary)
    finally:
        if collecting:
            gc.enable()
    db.commit()
    db.execute("BEGIN")
    return len(edited)


def is_below(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _list_files(root: str) -> Iterable[str]:
    try:
        listed = in_repository(root) and git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except GitError:
        listed = b""
    return filter(extract.is_candidate, fields(listed) if listed else extract.walk(root))


def _stamps(project: Project, paths: Iterable[str]) -> dict[str, int]:
    """Of the regular files only: a link may lead out of the project, or repeat a file that is in it."""
    is_inside = cache(lambda folder: project.contains(os.path.join(project.root, folder)))
    stamps = {}
    for path in paths:
        try:
            info = os.lstat(os.path.join(project.root, path))
        except OSError:
            continue
        if stat.S_ISREG(info.st_mode) and is_inside(path.rpartition("/")[0]):
            stamps[path] = settled_stamp(info)
    return stamps


def _changes(db: sqlite3.Connection, listing: Mapping[str, int], under: str) -> tuple[list[str], list[str]]:
    known = dict(db.execute("SELECT path, stamp FROM files"))
    changed = [path for path, stamp in listing.items() if stamp == UNSETTLED or known.get(path) != stamp]
    return changed, [path for path in known if path not in listing and is_below(path, under)]


def _edited(project: Project, db: sqlite3.Connection, stamps: Mapping[str, int]) -> dict[str, tuple[int, bytes]]:
    """The stamp and digest of each file that has other bytes than before. The rest were only touched."""
    edited = {}
    for path, stamp in stamps.items():
        digest = sha256(extract.read_start(project.root, path) or b"").digest()
        if not db.execute("UPDATE files SET stamp = ? WHERE path = ? AND digest = ?", (stamp, path, digest)).rowcount:
            edited[path] = stamp, digest
    return edited


def _store_facts(project: Project, db: sqlite3.Connection, stamps: Mapping[str, tuple[int, bytes]]) -> bool:
    """Whether any file's facts are new."""
    from navkg.codegraph.workers import extract_files

    differs = False
    results = extract_files(project.root, list(stamps), lambda done: project.progress("Parsing", done, len(stamps)))
    for path, result in results.items():
        facts, skipped = (result, None) if isinstance(result, bytes) else (None, result)
        differs = (
            differs or not db.execute("SELECT 1 FROM files WHERE path = ? AND facts IS ?", (path, facts)).fetchone()
        )
        db.execute(_SAVE_FILE, (path, *stamps[path], skipped, facts))
    return differs


def _link(project: Project, db: sqlite3.Connection, concepts: Mapping[str, str]) -> None:
    from navkg.codegraph.link.linker import link

    project.progress("Resolving names", 0, 2)
    stored = db.execute("SELECT path, facts FROM files WHERE facts NOT NULL")
    files = {path: Facts.restore(rows.unpack(data)) for path, data in stored}
    graph = link(files, os.path.basename(project.root), concepts)
    project.progress("Resolving names", 1, 2)
    db.executemany(
        "UPDATE files SET has_errors = 1 WHERE path = ?", [(p,) for p, each in files.items() if each.has_errors]
    )
    for name in _INDEXES:  # made afterwards, they cost much less
        db.execute(f"DROP INDEX IF EXISTS {name}")
    for table, made in (("nodes", graph.nodes), ("edges", graph.edges), ("exports", graph.exports)):
        db.execute(f"DELETE FROM {table}")
        if made:
            db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(made[0]))})", made)
    for name, columns in _INDEXES.items():
        db.execute(f"CREATE INDEX {name} ON {columns}")
    project.progress("Resolving names", 2, 2)
