"""Opens the cache, and keeps it up to date with the files."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from navkg.base.errors import BusyError, InvalidInputError, StartAgain
from navkg.base.hints import Any
from navkg.index import rows, text_index
from navkg.index.database import Database
from navkg.index.private import personal_folders
from navkg.index.queries import Queries
from navkg.index.sqlite import sqlite3
from navkg.notes.scan import scan, scan_mark, stamps_of
from navkg.project import Project

_TIMEOUT_SECONDS = 300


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


class Cache(Queries):
    """All reads between two refreshes see one snapshot, whatever other processes do."""

    include_sources = True
    host: "Cache | None" = None  # for personal notes, the team's cache that they are read beside

    def __init__(self, project: Project, *, personal: bool = False) -> None:
        self.project = project
        self.is_personal = personal
        self.personal_folders = personal_folders(project) if personal else {}
        super().__init__(self._database_in(project.state_folders() if project.exists() else ()))
        self.source_caches: dict[str, Cache | None] = {}  # those opened so far; None for one that couldn't be
        # What anchors/ has worked out about the code since the last refresh.
        self.moves: dict[tuple[str, ...] | None, Any] = {}
        self.checker: Any = None
        self.unchecked: set[str] = set()  # the ids of notes whose code there was no time to check

    def close(self) -> None:
        for cache in filter(None, (*self.source_caches.values(), self)):
            cache.database.close()

    def refresh(self, written: Collection[str] = ()) -> None:
        """Catch up with the files. Once the time for indexing is spent, keeps what is done and raises BusyError.

        A writer names the files that it has `written`, which spares a look at all the others.
        """
        self._forget_names()
        self.moves, self.checker = {}, None
        catch_up = self._catch_up_with_edition if self.project.edition else self._catch_up
        self.database.write(partial(self._catch_up_with, written) if written else catch_up)

    def take_scan(self, db: sqlite3.Connection, *, ahead: bool) -> bool:
        """Whether the index may be read as it is: the scan under way agrees with it, or `confirm` is to see to that."""
        db.execute("BEGIN")
        return bool(self.notes_mark() and ahead) or self._agrees_with_scan()

    def confirm(self) -> None:
        """Raises StartAgain if what was read ahead is out of date. Call it before any slow work on a note's code.

        It also waits for a child that is doing such work, and leaves what it finds in the memo.
        """
        if parsing := self.project.parsing:
            self.project.parsing = None
            parsing()
        if self.project.scanning and not self._agrees_with_scan():
            raise StartAgain("the notes have changed")

    def _agrees_with_scan(self) -> bool:
        scanning, self.project.scanning = self.project.scanning, None
        return bool(scanning and (mark := scanning()) and mark == self.notes_mark())

    def start_in_memory(self) -> None:
        """Leave the stored index as it is, for an empty one."""
        self.database.close()
        self.database = self._database_in(())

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
        self.database.commit_much()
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
