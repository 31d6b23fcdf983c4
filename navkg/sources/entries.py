"""The other repositories that a project reads, and their caches. Its config only proposes one: this user decides."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager

from navkg.base.errors import BusyError, InvalidInputError, NavkgError
from navkg.base.hints import Any
from navkg.base.record import Record
from navkg.base.text import decode
from navkg.config import CONFIG_PATH
from navkg.index.cache import Cache
from navkg.index.private import sources_key
from navkg.notes.scan import stamp
from navkg.project import Project
from navkg.project.identity import ACCEPTED_FILE, checked_project_name, home, user_settings_path

# Where index/snapshot.py lays out a fetched source's notes, below its folder.
SNAPSHOT = "notes"
_MAX_SOURCES = 200


class SourceEntry(Record):
    """A source. `folder` is None until this user accepts it; a `private` one is in no repository's config."""

    name: str
    location: str
    shared: bool = False
    private: bool = False
    fetched: bool = False  # `folder` is navkg's own copy of a git URL
    folder: str | None = None


class SourceProject(Project):
    """Another project, into whose folder nothing is written."""

    def state_folders(self) -> Iterator[str]:
        return self.user_state_folders()


def known_sources(project: Project) -> dict[str, SourceEntry]:
    """The project's sources by name. An acceptance lapses when the config changes the location or starts sharing."""
    mine = accepted_here(project)
    found = {}
    for name, proposed in configured(project).items():
        mine_too = mine.get(name)
        holds = mine_too and mine_too.location == proposed.location and mine_too.shared >= proposed.shared
        found[name] = mine_too.replace(shared=proposed.shared) if mine_too and holds else proposed
    return found | {name: source for name, source in mine.items() if source.private}


def configured(project: Project) -> dict[str, SourceEntry]:
    where = f"{CONFIG_PATH}: knowledge_graph.sources"
    entries = project.config.block.get("sources") or {}
    if not isinstance(entries, dict) or len(entries) > _MAX_SOURCES:
        raise InvalidInputError(f"{where} must be an object of at most {_MAX_SOURCES} names")
    found = {}
    for typed, entry in entries.items():
        name = checked_project_name(f"{where}: a name", typed)
        location, shared = (entry.get("location"), entry.get("shared", False)) if isinstance(entry, dict) else ("", 0)
        if not (isinstance(location, str) and location and location.isprintable() and isinstance(shared, bool)):
            raise InvalidInputError(f'{where}.{name} must be like {{"location": "PATH or GIT-URL", "shared": true}}')
        found[name] = SourceEntry(name=name, location=location, shared=shared)
    return found


def accepted_here(project: Project) -> dict[str, SourceEntry]:
    projects = accepted()
    mine = projects.get(sources_key(project.root)) or projects.get(home(project.root), {})
    return {name: SourceEntry(name=name, **entry) for name, entry in mine.items()}


def accepted() -> dict[str, dict[str, dict[str, Any]]]:
    """What this user has accepted, by `sources_key` and then by name."""
    path = user_settings_path(ACCEPTED_FILE)
    try:
        with open(path, "rb") as file:
            projects = dict(json.loads(decode(file.read()).whole(path)))
        entries = [entry for sources in projects.values() for entry in sources.values()]
        if all(isinstance(entry["location"], str) and isinstance(entry["folder"], str) for entry in entries):
            return projects
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InvalidInputError(f"{path} can't be read: {error.strerror}") from None
    except (ValueError, TypeError, KeyError, AttributeError):
        pass
    raise InvalidInputError(f"{path} is damaged; delete it, and add or accept the sources again")


def source_project(source: SourceEntry, host: Project) -> SourceProject:
    """The source as a project to read. If it can't be, the error says how to put that right."""
    if source.folder is None:
        raise NavkgError("this repository names it, and you haven't accepted it; see `navkg source list`")
    root = os.path.join(source.folder, SNAPSHOT, "files") if source.fetched else source.folder
    project = SourceProject(root, progress=host.progress, budget=host.budget)
    if not project.exists():
        fix = f"it isn't fetched; run `navkg source sync {source.name}`"
        raise NavkgError(fix if source.fetched else f"{source.folder} is missing, or has no .agent folder")
    if source.fetched and os.path.exists(manifest := os.path.join(source.folder, SNAPSHOT, "manifest.json")):
        project.edition = f"at {stamp(os.stat(manifest))}"
    return project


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
