"""Another project's cache, opened on behalf of this one's. Nothing is ever written into that project's folder."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from navkg.config import CONFIG_PATH
from navkg.index import rows
from navkg.index.cache import Cache, with_cache
from navkg.notes import layout
from navkg.notes.scan import stamp
from navkg.project import Project

T = TypeVar("T")

# Checking every file of three large sources would add half to a hook's time. So a hook, known by its deadline, checks
# only their folders, which change with all that git and navkg do; a file overwritten in place waits this long at most.
_FILES_ALWAYS_CHECKED = 250
_SECONDS_TRUSTED = 300


class SourceProject(Project):
    """With an `edition`, the files change only when it does, so the cache needn't check each of them."""

    edition: int | None = None

    def state_folders(self) -> Iterator[str]:
        return self.user_state_folders()


class SourceCache(Cache):
    """Once `kept`, it stays open until its host closes."""

    project: SourceProject
    alone = True  # a source's own sources are not ours
    kept = False

    def refresh(self) -> None:
        self.db.commit()
        self.db.execute("BEGIN")
        checked = rows.get_meta(self.db, "checked")
        if checked and self._still_holds(*rows.unpack(checked)):
            return
        super().refresh()
        if self.project.edition is not None:
            self._remember([], self.project.edition)
        elif self.project.deadline and len(paths := self._paths()) > _FILES_ALWAYS_CHECKED:
            watched = sorted({CONFIG_PATH, *layout.FOLDERS, *_folders_above(paths)})
            self._remember(watched, self._glance(watched))

    def close(self) -> None:
        if not self.kept:
            super().close()

    def _still_holds(self, watched: list[str], signature: int, when: float) -> bool:
        if not watched:
            return signature == self.project.edition
        is_recent = 0 <= time.time() - when < _SECONDS_TRUSTED
        return bool(self.project.deadline) and is_recent and signature == self._glance(watched)

    def _remember(self, watched: list[str], signature: int) -> None:
        self.db.commit()
        rows.set_meta(self.db, "checked", rows.pack([watched, signature, time.time()]))
        self.db.execute("BEGIN")

    def _paths(self) -> list[str]:
        return [path for (path,) in self.db.execute("SELECT path FROM files")]

    def _glance(self, watched: list[str]) -> int:
        stamps = []
        for path in watched:
            try:
                stamps.append(stamp(os.stat(os.path.join(self.project.root, path))))
            except OSError:
                stamps.append(0)
        return hash(tuple(stamps))


def _folders_above(paths: list[str]) -> Iterator[str]:
    for folder in {path.rpartition("/")[0] for path in paths}:
        parts = folder.split("/")
        yield from ("/".join(parts[: depth + 1]) for depth in range(len(parts)))


def ask_source(host: Cache, name: str, project: Callable[[], SourceProject], action: Callable[[Cache], T]) -> T:
    """`action`'s result on the guest called `name`. Damage to its cache never passes for damage to the host's."""
    if guest := host.guests.get(name):
        try:
            return action(guest)
        except sqlite3.DatabaseError:
            del host.guests[name]
            guest.db.close()

    def run_and_keep(opened: Cache) -> T:
        result = action(opened)
        assert isinstance(opened, SourceCache)
        opened.kept = True
        host.guests[name] = opened
        return result

    return with_cache(project(), run_and_keep, SourceCache)
