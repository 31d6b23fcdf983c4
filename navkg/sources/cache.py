"""Another project's cache, opened on behalf of this one's. Nothing is ever written into that project's folder."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from navkg.base.errors import BusyError
from navkg.index.cache import Cache
from navkg.sources.entries import SourceEntry, source_project


class SourceCache(Cache):
    include_sources = False  # a source's own sources are not ours

    def _copy_from_sibling(self, path: str) -> bool:
        return False  # of another project, only the notes are read


def open_source(host: Cache, source: SourceEntry) -> AbstractContextManager[Cache]:
    def make(in_memory: bool) -> Cache:
        return SourceCache(source_project(source, host.project), in_memory=in_memory)

    return open_beside(host, source.name, make)


@contextmanager
def open_beside(host: Cache, name: str, make: Callable[[bool], Cache]) -> Iterator[Cache]:
    """Another cache, which stays open until `host` closes. Damage to it never passes for damage to the host's.

    If there is no time to index it, `make` is asked for one in memory, which gets the constraints alone.
    """
    if (cache := host.source_caches.get(name)) is None:
        try:
            cache = _filled(make(False), Cache.refresh)
        except BusyError as error:
            if not host.project.budget.indexing.is_limited:
                raise
            from navkg.index.constraints_only import constraint_files, fill_with_constraints

            host.project.warn(f"only the constraints of {name} are read: {error}")
            cache = _filled(make(True), lambda new: fill_with_constraints(new, constraint_files(new.project)))
        host.source_caches[name] = cache
    with cache.database.watched():
        yield cache


def _filled(cache: Cache, fill: Callable[[Cache], None]) -> Cache:
    try:
        fill(cache)
        cache.report_graph_trouble(warn=False)
    except BaseException:
        cache.close()
        raise
    return cache
