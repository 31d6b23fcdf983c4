"""Another project's cache, opened on behalf of this one's. Nothing is ever written into that project's folder."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager

from navkg.config import CONFIG_PATH
from navkg.index.cache import Cache
from navkg.notes import layout
from navkg.notes.scan import stamp
from navkg.sources.entries import SourceEntry, SourceProject, source_project

# Checking every file of three large sources would add half to a hook's time. So a hook, known by its deadline, checks
# only their folders, which change with all that git and navkg do; a file overwritten in place waits this long at most.
_FILES_ALWAYS_CHECKED = 250
_SECONDS_TRUSTED = 300


class SourceCache(Cache):
    project: SourceProject
    include_sources = False  # a source's own sources are not ours

    def refresh(self, written: Collection[str] = ()) -> None:
        if self.project.personal:  # an edit by hand shows at once, as in the team's notes
            super().refresh(written)
            return
        if (checked := self.last_check()) and self._still_holds(*checked):
            return
        super().refresh(written)
        if self.project.edition is not None:
            self.record_check([[], self.project.edition, time.time()])
        elif self.project.deadline and len(paths := self.file_paths()) > _FILES_ALWAYS_CHECKED:
            watched = sorted({CONFIG_PATH, *layout.FOLDERS, *_folders_above(paths)})
            self.record_check([watched, self._signature(watched), time.time()])

    def _copy_from_sibling(self, path: str) -> bool:
        return False  # of another project, only the notes are read

    def _still_holds(self, watched: list[str], signature: int, when: float) -> bool:
        if not watched:
            return signature == self.project.edition
        is_recent = 0 <= time.time() - when < _SECONDS_TRUSTED
        return bool(self.project.deadline) and is_recent and signature == self._signature(watched)

    def _signature(self, watched: list[str]) -> int:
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


def open_source(host: Cache, source: SourceEntry) -> AbstractContextManager[Cache]:
    return open_beside(host, source.name, lambda: SourceCache(source_project(source, host.project)))


@contextmanager
def open_beside(host: Cache, name: str, make: Callable[[], Cache]) -> Iterator[Cache]:
    """Another cache, which stays open until `host` closes. Damage to it never passes for damage to the host's."""
    cache = host.source_caches.get(name)
    if cache is None:
        cache = host.source_caches[name] = make()
        try:
            cache.refresh()
            cache.report_graph_trouble(warn=False)
        except BaseException:
            cache.close()
            del host.source_caches[name]
            raise
    with cache.database.watched():
        yield cache
