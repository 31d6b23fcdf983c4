"""An open cache that matches the files, and the named queries that it answers."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from navkg.base.errors import BusyError, InvalidInputError, StartAgain
from navkg.base.hints import Any, Literal
from navkg.index import rows, text_index
from navkg.index.database import Database
from navkg.index.private import personal_folders
from navkg.index.scope import EVERYTHING, Scope, is_visible
from navkg.index.sqlite import sqlite3
from navkg.model import Entry, Note, name_key
from navkg.notes.scan import scan, scan_mark, stamps_of
from navkg.notes.vocabulary import Vocabulary
from navkg.project import Project

Order = Literal["any", "id", "path", "newest", "least trusted", "most trusted", "most pressing", "concepts first"]
_ORDERS: dict[Order, str] = {
    "any": "",
    "id": "ORDER BY id",
    "path": "ORDER BY path, id",
    "newest": "ORDER BY created DESC, id",
    "least trusted": "ORDER BY confidence, id",
    "most trusted": "ORDER BY confidence DESC, id",
    "most pressing": "ORDER BY status != 'in_progress', status != 'blocked', created DESC, id",
    "concepts first": "ORDER BY kind != 'concept', id",
}
_TIMEOUT_SECONDS = 300
_LISTED = "(SELECT value FROM json_each(?))"
_ANCHORED = "rowid IN (SELECT note FROM anchors)"
# Globs, the paths at or above those asked about, and the paths below them ("0" follows "/").
_ANCHOR_PATHS = """
SELECT path FROM anchors WHERE :all OR path GLOB '*[*?[{]*' OR rtrim(path, '/') IN (SELECT value FROM json_each(:near))
UNION SELECT anchors.path FROM json_each(:asked) CROSS JOIN anchors
ON anchors.path > value || '/' AND anchors.path < value || '0'
"""


@contextmanager
def open_cache(
    project: Project, *, warn_of_graph: bool = True, personal: bool = False, ahead: bool = False
) -> Iterator["Cache"]:
    """The cache, up to date with the files. Call it below `retried`, which starts again if the cache is damaged.

    `personal` adds this user's own notes to the sources. It is only for an answer that goes to that user alone.
    A block that only reads may go `ahead` of a scan that is under way. If a file has changed, the call starts again.
    """
    cache = Cache(project, personal=personal)
    try:
        if not (project.scanning and cache.database.write(partial(cache.take_scan, ahead=ahead))):
            cache.refresh()
        with cache.database.watched():
            try:
                cache.report_graph_trouble(warn=warn_of_graph)
                yield cache
            finally:
                cache.confirm()
    finally:
        cache.close()


class Cache:
    """All reads between two refreshes see one snapshot, whatever other processes do."""

    include_sources = True
    host: "Cache | None" = None  # for personal notes, the team's cache that they are read beside

    def __init__(self, project: Project, *, personal: bool = False) -> None:
        self.project = project
        self.is_personal = personal
        self.personal_folders = personal_folders(project) if personal else {}
        self.database = self._database_in(project.state_folders() if project.exists() else ())
        self.source_caches: dict[str, Cache | None] = {}  # those opened so far; None for one that couldn't be
        self._vocabulary: Vocabulary | None = None
        self._labels: dict[str, str] | None = None
        # What anchors/ has worked out about the code since the last refresh.
        self.moves: dict[tuple[str, ...] | None, Any] = {}
        self.checker: Any = None
        self.unchecked: set[str] = set()  # the ids of notes whose code there was no time to check

    @property
    def db(self) -> sqlite3.Connection:
        return self.database.db

    def close(self) -> None:
        for cache in filter(None, (*self.source_caches.values(), self)):
            cache.database.close()

    def refresh(self, written: Collection[str] = ()) -> None:
        """Catch up with the files. Once the time for indexing is spent, keeps what is done and raises BusyError.

        A writer names the files that it has `written`, which spares a look at all the others.
        """
        self._vocabulary, self._labels, self.moves, self.checker = None, None, {}, None
        catch_up = self._catch_up_with_edition if self.project.edition else self._catch_up
        self.database.write(partial(self._catch_up_with, written) if written else catch_up)

    def take_scan(self, db: sqlite3.Connection, *, ahead: bool) -> bool:
        """Whether the index may be read as it is: the scan under way agrees with it, or `confirm` is to see to that."""
        db.execute("BEGIN")
        return bool(self.notes_mark() and ahead) or self._agrees_with_scan()

    def confirm(self) -> None:
        """Raises StartAgain if what was read ahead is out of date. Call it before any slow work on a note's code."""
        if self.project.scanning and not self._agrees_with_scan():
            raise StartAgain("the notes have changed")

    def _agrees_with_scan(self) -> bool:
        scanning, self.project.scanning = self.project.scanning, None
        return scanning is not None and scanning() == self.notes_mark()

    def start_in_memory(self) -> None:
        """Leave the stored index as it is, for an empty one."""
        self.database.close()
        self.database = self._database_in(())

    def file_digests(self) -> dict[str, str]:
        """By path, the `file_digest` of what each file held when it was read."""
        return dict(self.db.execute("SELECT path, digest FROM files"))

    def report_graph_trouble(self, *, warn: bool) -> None:
        """A read goes on without a corrupt graph.json, but not without one from a later navkg."""
        if refusal := rows.get_meta(self.db, "graph_refusal"):
            raise InvalidInputError(refusal)
        if warn and (warning := rows.get_meta(self.db, "graph_warning")):
            self.project.warn(warning)

    def _database_in(self, folders: Iterable[str]) -> Database:
        return Database(
            folders,
            "index",
            f"{rows.SCHEMA};{text_index.SCHEMA}",
            version=f"{rows.ROWS_VERSION} {text_index.VERSION}",
            timeout=min(_TIMEOUT_SECONDS, self.project.budget.indexing.seconds_left()),
            wal=True,
            seed=self._copy_from_sibling,
        )

    def _copy_from_sibling(self, path: str) -> bool:
        from navkg.index.siblings import copy_from_sibling

        return copy_from_sibling(self.project, path)

    def _catch_up(self, db: sqlite3.Connection) -> None:
        db.commit()
        version = rows.data_version(db)
        listing = scan(self.project)
        db.execute("BEGIN")
        if rows.get_meta(db, "scanned") == scan_mark(self.project.root, listing):
            return
        from navkg.index.refresh import update  # the parsers, which a warm read has no time for

        self.database.begin_writing()
        try:
            update(self.project, db, listing if rows.data_version(db) == version else scan(self.project))
        except BusyError:
            db.commit()
            raise
        db.commit()
        db.execute("BEGIN")

    def _catch_up_with_edition(self, db: sqlite3.Connection) -> None:
        db.commit()
        db.execute("BEGIN")
        if rows.get_meta(db, "edition") != self.project.edition:
            self._catch_up(db)
            self.database.begin_writing()
            rows.set_meta(db, "edition", self.project.edition)
            db.commit()
            db.execute("BEGIN")

    def _catch_up_with(self, paths: Collection[str], db: sqlite3.Connection) -> None:
        from navkg.index.refresh import update_files

        self.database.begin_writing()
        stamps = stamps_of(self.project, paths)
        if stamps is None or not rows.get_meta(db, "root"):  # or the cache was damaged, and is a new one
            self._catch_up(db)
            return
        update_files(self.project, db, stamps, set(paths) - stamps.keys())
        db.commit()
        db.execute("BEGIN")

    def notes(
        self, scope: Scope = EVERYTHING, order: Order = "any", limit: int = -1, *, entries: bool = False
    ) -> list[Entry]:
        """A log is one note, unless its `entries` are asked for too. Searches and look-ups always find them."""
        return self._select(scope, "1" if entries else "NOT part", (), _ORDERS[order], limit)

    def count(self, scope: Scope = EVERYTHING) -> int:
        return int(self._column("count(*)", scope, "NOT part" if _may_have_entries(scope) else "1")[0])

    def has_any(self, scope: Scope) -> bool:
        return bool(self._column("1", scope, ending="LIMIT 1"))

    def has_tagged(self, scope: Scope) -> bool:
        """Whether any has a concept or an entity."""
        return bool(self._column("1", scope, "EXISTS (SELECT 1 FROM tags WHERE note = notes.rowid)", ending="LIMIT 1"))

    def ids(self, scope: Scope = EVERYTHING) -> list[str]:
        return self._column("id", scope, "NOT part" if _may_have_entries(scope) else "1")

    def by_rowid(self, rowid: int) -> Entry:
        return self._select(EVERYTHING, "rowid = ?", [rowid])[0]

    def rowids_with_id(self, scope: Scope, id: str) -> list[int]:
        """In any letter case."""
        return self._column("rowid", scope, "id = ? COLLATE NOCASE", [id])

    def with_ids(self, scope: Scope, ids: Iterable[str | None], *, any_case: bool = False) -> list[Entry]:
        wanted = set(ids)
        # Through rowids, or SQLite would rather go through every note of the scope's kinds.
        where = f"rowid IN (SELECT rowid FROM notes WHERE id COLLATE NOCASE IN {_LISTED})"
        found = self._select(scope, where, [_listed(wanted)], _ORDERS["id"], index="NOT INDEXED") if wanted else []
        return found if any_case else [note for note in found if note.id in wanted]

    def with_id_prefix(self, scope: Scope, *prefixes: str) -> list[Entry]:
        """In any letter case."""
        where = " OR ".join(["substr(id, 1, length(?)) = ? COLLATE NOCASE"] * len(prefixes))
        return self._select(scope, where, [prefix for prefix in prefixes for _ in range(2)], _ORDERS["id"])

    def from_file(self, scope: Scope, path: str) -> list[Entry]:
        return self._select(scope, "rowid IN (SELECT note FROM origins WHERE origin = ?)", [path])

    def with_id_or_path(self, scope: Scope, names: Iterable[str]) -> list[Entry]:
        return self._select(
            scope, f"id IN {_LISTED} OR (path IN {_LISTED} AND NOT part)", [_listed(names)] * 2, _ORDERS["id"]
        )

    def with_path_ending(self, scope: Scope, ending: str) -> list[Entry]:
        return self._select(scope, "substr(path, ?) = ? AND NOT part", [-len(ending), ending], _ORDERS["id"])

    def with_field(self, scope: Scope, key: str, value: str | None = None, limit: int = -1) -> list[Entry]:
        """The notes whose header has `key`, which is one of `rows.INDEXED_FIELDS`: with any text, or with `value`."""
        assert key in rows.INDEXED_FIELDS
        where = "rowid IN (SELECT note FROM refs WHERE key = ? AND value = coalesce(?, value))"
        return self._select(scope, where, [key, value], _ORDERS["id"], limit, "NOT INDEXED")

    def field_values(self, key: str) -> set[str]:
        """Every text that a header gives for `key`, which is one of `rows.INDEXED_FIELDS`."""
        assert key in rows.INDEXED_FIELDS
        return {value for (value,) in self.db.execute("SELECT value FROM refs WHERE key = ?", (key,))}

    def naming_task(self, scope: Scope, task_id: str) -> list[Entry]:
        """The notes that have the task as their `task`, or link to it."""
        where = "rowid IN (SELECT note FROM refs WHERE key IN ('task', ?) AND value = ?)"
        found = self._select(scope, where, [rows.LINK, task_id], _ORDERS["id"])
        return [note for note in found if task_id in (note.fields.get("task"), *(link.to for link in note.links))]

    def naming_paths(self, scope: Scope, keys: Iterable[str]) -> Iterator[tuple[str, int]]:
        """Each named path that is filed under one of `keys`, and the rowid of the note that names it.

        The most trusted come first, then those that are most about it, then the newest.
        """
        condition, parameters = scope.sql()
        return self.db.execute(
            "SELECT paths.path, note FROM paths CROSS JOIN notes ON notes.rowid = note "
            f"WHERE key IN {_LISTED} AND {condition} ORDER BY confidence DESC, weight DESC, created DESC, id",
            (_listed(keys), *parameters),
        )

    def topics(self, scope: Scope) -> list[tuple[str, int]]:
        """The concepts that notes state, each with its number of notes; the commonest first."""
        condition, parameters = scope.sql()
        # Counted along the index, less the notes out of scope: a join and a sort of every tag takes four times as long.
        return self.db.execute(
            "SELECT min(name), sum(uses) FROM (SELECT name, count(*) AS uses FROM tag_names WHERE note NOT IN "
            f"(SELECT rowid FROM notes WHERE ({condition}) IS NOT TRUE) GROUP BY name) "
            "GROUP BY name COLLATE NOCASE ORDER BY 2 DESC, 1",
            parameters,
        ).fetchall()

    def tagged(self, scope: Scope, keys: Iterable[str], limit: int = -1) -> list[Entry]:
        """The notes with a concept, or an entity, that has one of these name keys."""
        return self._select(
            scope, f"rowid IN (SELECT note FROM tags WHERE key IN {_LISTED})", [_listed(keys)], "", limit
        )

    def best_tagged(self, scope: Scope, keys: Iterable[str], per_type: int) -> list[Entry]:
        """Every tagged fact; of each other type, only the few with the most of the tags and then the most trust."""
        condition, parameters = scope.sql()
        where = (
            "rowid IN (SELECT rowid FROM (SELECT notes.rowid, type, row_number() OVER "
            "(PARTITION BY kind, type ORDER BY count(*) DESC, confidence DESC, created DESC, id) AS place "
            f"FROM tags JOIN notes ON notes.rowid = note WHERE key IN {_LISTED} AND {condition} "
            "GROUP BY notes.rowid) WHERE place <= ? OR type = 'fact')"
        )
        return self._select(scope, where, [_listed(keys), *parameters, per_type])

    def tag_counts(self) -> dict[str, int]:
        return dict(
            self.db.execute(
                "SELECT key, count(*) FROM tags JOIN notes ON notes.rowid = note WHERE NOT part GROUP BY key"
            )
        )

    def anchored(self, scope: Scope = EVERYTHING) -> list[Entry]:
        return self._select(scope, _ANCHORED, (), _ORDERS["id"])

    def has_anchors(self) -> bool:
        return bool(self.db.execute("SELECT 1 FROM anchors LIMIT 1").fetchone())

    def notes_mark(self) -> str | None:
        """Changes whenever a note does. None while one is too new for its stamp to show a further change."""
        mark: str | None = rows.get_meta(self.db, "scanned")
        return mark

    def count_anchored(self, scope: Scope = EVERYTHING) -> int:
        return int(self._column("count(*)", scope, _ANCHORED)[0])

    def anchored_at(self, scope: Scope, paths: Iterable[str]) -> list[Entry]:
        """The notes with an anchor whose path is, to the letter, one of these."""
        where = f"rowid IN (SELECT note FROM anchors WHERE path IN {_LISTED})"
        return self._select(scope, where, [_listed(paths)], index="NOT INDEXED")

    def anchor_paths_near(self, asked: Sequence[str], above: Iterable[str]) -> list[str]:
        """The anchored paths that may bear on those `asked` about, which lie in the folders `above`."""
        wanted = {"near": _listed([*above, *asked]), "asked": _listed(asked), "all": "." in asked}
        return [path for (path,) in self.db.execute(_ANCHOR_PATHS, wanted)]

    def body(self, note: Note, *, in_force: bool = False) -> str:
        """With `in_force`, a log's comes without its retired entries."""
        own_id = note.id.removeprefix(f"{note.project}:") if note.project else note.id
        key = f"{note.path}#{own_id}" if note.kind == "spec" else note.path  # one spec graph holds many
        if note.part_of:
            key = f"{note.path}#{own_id.rpartition('#')[2].partition('~')[0]}"
        query = "SELECT body FROM contents WHERE path IN (?, ?) ORDER BY path DESC"
        row = self.db.execute(query, (key, f"{key}#" if in_force else key)).fetchone()
        return str(row[0]) if row else ""

    def bodies(self) -> dict[str, str]:
        """By path."""
        return dict(self.db.execute("SELECT path, body FROM contents"))

    def openings(self, scope: Scope, characters: int) -> Iterator[tuple[int, str, str]]:
        """Each note's rowid, its summary and the start of its body; memories first."""
        condition, parameters = scope.sql()
        found = self.db.execute(
            "SELECT notes.rowid, notes.data, substr(body, 1, ?) FROM origins "
            "CROSS JOIN notes ON notes.rowid = origins.note LEFT JOIN contents ON contents.path = origins.origin "
            f"WHERE {condition} ORDER BY notes.kind != 'memory'",
            (characters, *parameters),
        )
        return ((rowid, rows.unpack(data).get("summary", ""), body or "") for rowid, data, body in found)

    def file_note(self, path: str) -> Entry:
        """A note as its file alone has it."""
        return rows.unpack_note(self.db.execute("SELECT data FROM contents WHERE path = ?", (path,)).fetchone()[0])

    def file_paths(self) -> list[str]:
        return [path for (path,) in self.db.execute("SELECT path FROM files WHERE kind != 'entry'")]

    def files_without_secrets(self) -> set[str]:
        return {path for (path,) in self.db.execute("SELECT path FROM files WHERE secret_free")}

    def graph_only_edges(self) -> list[dict[str, Any]]:
        return list(json.loads(rows.get_meta(self.db, "graph_only_edges") or "[]"))

    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            self._vocabulary = rows.stored_vocabulary(self.db)
        return self._vocabulary

    def label(self, entity: str) -> str:
        """An entity's name as it was typed. Where two branches typed it differently, one with capitals wins."""
        if self._labels is None:
            labels = sorted(rows.stored_labels(self.db).values(), key=lambda text: (text.islower(), text), reverse=True)
            self._labels = {name_key(text): text for text in labels}
        return self._labels.get(name_key(entity), entity)

    def _select(
        self, scope: Scope, where: str, parameters: Sequence[Any], order: str = "", limit: int = -1, index: str = ""
    ) -> list[Entry]:
        found = self._column("data", scope, where, parameters, f"{order} LIMIT {limit:d}", index)
        notes = map(rows.unpack_note, found)
        return [self._as_seen(n, scope) if n.entity or n.links or n.kind == "concept" else n for n in notes]

    def _as_seen(self, note: Entry, scope: Scope) -> Entry:
        """With its entity's typed name, and without the links of other agents."""
        entity = note.id if note.kind == "concept" else note.entity
        if entity and (label := self.label(entity)) != entity:
            note = note.replace(entity_label=label)
        visible = tuple(link for link in note.links if is_visible(link, scope))
        return note if len(visible) == len(note.links) else note.replace(links=visible)

    def _column(
        self,
        column: str,
        scope: Scope,
        where: str = "1",
        parameters: Sequence[Any] = (),
        ending: str = "",
        index: str = "",
    ) -> list[Any]:
        condition, of_scope = scope.sql()
        query = f"SELECT {column} FROM notes {index} WHERE {condition} AND ({where}) {ending}"
        return [value for (value,) in self.db.execute(query, [*of_scope, *parameters])]


def _may_have_entries(scope: Scope) -> bool:
    """Other kinds are counted along an index, with no look at their rows."""
    return not scope.kinds or "sop" in scope.kinds or "system" in scope.kinds


def _listed(values: Iterable[str | None]) -> str:
    return json.dumps(list(values))
