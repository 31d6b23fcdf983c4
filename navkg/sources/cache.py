"""Another project's cache, opened on behalf of this one's. Nothing is ever written into that project's folder."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager

from navkg.base.errors import BusyError
from navkg.index.cache import Cache
from navkg.sources.entries import SourceEntry, source_project


class SourceCache(Cache):
    include_sources = False  # a source's own sources are not ours

    def refresh(self, written: Collection[str] = ()) -> None:
        """Where there is no time to index them all, the constraints bind all the same."""
        try:
            super().refresh(written)
        except BusyError as error:
            if not self.project.budget.indexing.is_limited:
                raise
            from navkg.index.constraints_only import constraint_files, fill_with_constraints

            self.project.warn(str(error))
            fill_with_constraints(self, constraint_files(self.project))
        self.report_graph_trouble(warn=False)

    def _copy_from_sibling(self, path: str) -> bool:
        return False  # of another project, only the notes are read


def open_source(host: Cache, source: SourceEntry) -> AbstractContextManager[Cache]:
    return open_beside(host, source.name, lambda: SourceCache(source_project(source, host.project)))


@contextmanager
def open_beside(host: Cache, name: str, make: Callable[[], Cache]) -> Iterator[Cache]:
    """Another cache, which stays open until `host` closes. Damage to it never passes for damage to the host's."""
    if (cache := host.source_caches.get(name)) is None:
        cache = make()
        try:
            cache.refresh()
        except BaseException:
            cache.close()
            raise
        host.source_caches[name] = cache
    with cache.database.watched():
        yield cache
