"""Add, accept, fetch and remove sources."""

import json
import os
import shutil
import stat
from collections.abc import Sequence
from contextlib import closing, suppress
from hashlib import blake2b

from filelock import FileLock

from navkg.base import json_edit, limits
from navkg.base.errors import InvalidInputError, NavkgError, NotFoundError
from navkg.base.record import Record
from navkg.base.secrets import refuse_secrets
from navkg.base.text import with_slashes
from navkg.base.transaction import transaction
from navkg.config import CONFIG_PATH, settings_text
from navkg.git import commits, remote
from navkg.index.private import sources_key
from navkg.index.snapshot import snapshot
from navkg.project import Project, user_cache_folder
from navkg.project.identity import (
    ACCEPTED_FILE,
    checked_project_name,
    home,
    normalise_project_name,
    project_id,
    user_settings_path,
)
from navkg.project.lock import locked
from navkg.sources.entries import (
    SNAPSHOT,
    SourceCache,
    SourceEntry,
    SourceProject,
    accepted,
    configured,
    known_sources,
    source_project,
)

_MAX_LOCATION_LENGTH = 2_000
_SOURCES = ("knowledge_graph", "sources")


class Source(Record):
    """Another repository's knowledge. `notes` counts it; where it can't be read, `problem` says why."""

    name: str
    location: str
    shared: bool
    private: bool
    accepted: bool
    notes: int | None = None
    problem: str | None = None


def describe(project: Project, source: SourceEntry) -> Source:
    """Counting the notes also indexes them, so that no hook has to."""
    try:
        with closing(SourceCache(source_project(source, project))) as cache:
            cache.refresh()
            with cache.database.watched():
                return _plain(source).replace(notes=cache.count())
    except (NavkgError, OSError) as error:
        unaccepted = f"not accepted; if you trust it, run `navkg source accept {source.name}`"
        return _plain(source).replace(problem=str(error) if source.folder else unaccepted)


def add(project: Project, name: str, location: str, *, shared: bool, private: bool, dry_run: bool) -> Source:
    project.require()
    name = checked_project_name("a source's name", name)
    if name == project_id(project):
        raise InvalidInputError(f"{name} is this project's own id; give the source another name")
    limits.check_length("the location", location, _MAX_LOCATION_LENGTH)
    refuse_secrets(location, "the location")
    source = _located(
        project, SourceEntry(name=name, location=_portable(project, location), shared=shared, private=private)
    )
    if before := known_sources(project).get(name):
        source = _reconciled(project, before, source)
    if not source.fetched:
        source_project(source, project)
    if dry_run:
        return _plain(source)
    try:
        _fetch(project, source)
    except NavkgError:
        _discard(source)
        raise
    if not source.private:
        _configure(project, name, {"location": source.location, "shared": shared})
    _remember(project, name, source)
    return describe(project, source)


def accept(project: Project, name: str) -> Source:
    source = _named(project, name)
    if source.folder is None:
        source = _located(project, source)
        _remember(project, source.name, source)
    return describe(project, source)


def sync(project: Project, names: Sequence[str]) -> list[Source]:
    """One that can't be fetched keeps its last copy, and doesn't stop the others."""
    synced = []
    for source in [_named(project, name) for name in names] or known_sources(project).values():
        try:
            _fetch(project, source)
        except NavkgError as error:
            synced.append(describe(project, source).replace(problem=str(error)))
        else:
            synced.append(describe(project, source))
    return synced


def remove(project: Project, name: str, *, dry_run: bool) -> Source:
    source = _named(project, name)
    if not dry_run:
        if not source.private:
            _configure(project, source.name, None)
        _remember(project, source.name, None)
        _discard(source)
    return _plain(source)


def _plain(source: SourceEntry) -> Source:
    stated = {field: getattr(source, field) for field in ("name", "location", "shared", "private")}
    return Source(**stated, accepted=source.folder is not None)


def _named(project: Project, name: str) -> SourceEntry:
    sources = known_sources(project)
    if source := sources.get(normalise_project_name(name[:256])):
        return source
    raise NotFoundError(f"no source is called {name[:80]!r}; there are: {', '.join(sources) or 'none'}")


def _portable(project: Project, typed: str) -> str:
    """A location as the config keeps it: a URL, or a path from the project's folder."""
    if not typed.strip() or not typed.isprintable():
        raise InvalidInputError(f"the location must be a path or a git URL, not {typed!r}")
    if remote.is_url(typed):
        return typed
    folder = os.path.realpath(os.path.expanduser(typed))
    folder = os.path.dirname(folder) if os.path.basename(folder) == ".agent" else folder
    try:
        return with_slashes(os.path.relpath(folder, home(project.root)))
    except ValueError:  # on another drive
        return folder


def _located(project: Project, source: SourceEntry) -> SourceEntry:
    """With its folder fixed now, so that nothing the repository does later can point it elsewhere."""
    if not remote.is_url(source.location):
        folder = os.path.realpath(_url_or_path(project, source))
        if home(folder) == home(project.root):
            raise InvalidInputError(f"{folder} is this project itself")
        is_bare = all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))
        if not is_bare:
            return source.replace(folder=folder)
    remote.check_url(url := _url_or_path(project, source))
    copy = os.path.join(os.path.realpath(user_cache_folder()), "sources", blake2b(os.fsencode(url)).hexdigest()[:24])
    return source.replace(folder=copy, fetched=True)


def _url_or_path(project: Project, source: SourceEntry) -> str:
    if remote.is_url(source.location):
        return source.location
    return os.path.normpath(os.path.join(home(project.root), os.path.expanduser(source.location)))


def _reconciled(project: Project, before: SourceEntry, source: SourceEntry) -> SourceEntry:
    """Adding a name that is taken. A teammate's checkout of the same source may well be somewhere else."""
    if _url_or_path(project, before) == _url_or_path(project, source):
        return source.replace(location=before.location)
    name = source.name
    if before.folder:
        raise InvalidInputError(f"{name} is already {before.location}; `navkg source remove {name}` frees the name")
    if not source.private:
        project.warn(f"the config has {name} at {before.location}, and stays so; your location is private")
    return source.replace(private=True)


def _fetch(project: Project, source: SourceEntry) -> None:
    if not (source.fetched and source.folder):
        return
    with FileLock(f"{source.folder}.lock"):
        blobs = commits.blobs_at(source.folder, remote.fetch(source.folder, _url_or_path(project, source)))
        if not any(path.startswith(".agent/") for path in blobs):
            raise InvalidInputError(f"{source.location} has no .agent folder on its default branch")
        snapshot(Project(source.folder, state=source.folder), SNAPSHOT, blobs)


def _discard(source: SourceEntry) -> None:
    """Delete navkg's own copy of a git source and its index, unless another project of this user's reads it."""
    in_use = {entry["folder"] for sources in accepted().values() for entry in sources.values()}
    if source.fetched and source.folder and source.folder not in in_use:
        index = SourceProject(os.path.join(source.folder, SNAPSHOT, "files")).state_folder()
        for folder in filter(None, (index, source.folder)):
            remove_folder(folder)


def remove_folder(folder: str) -> None:
    """git makes its objects read-only, and Windows won't delete such a file."""
    for parent, _, names in os.walk(folder) if os.name == "nt" else ():
        for name in names:
            with suppress(OSError):
                os.chmod(os.path.join(parent, name), stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)


def _configure(project: Project, name: str, entry: dict[str, object] | None) -> None:
    with locked(project), transaction(project.root, scratch=project.path(".agent")) as changes:
        project.forget_config()
        changes.expect(CONFIG_PATH, project.read(CONFIG_PATH))
        stated = configured(project).get(name)
        if entry == (stated and {"location": stated.location, "shared": stated.shared}):
            return
        saved = settings_text(changes.read(CONFIG_PATH) or b"")
        text, listed = saved.text, project.config.block.get("sources") or {}
        spellings = [typed for typed in listed if normalise_project_name(typed) == name]
        for typed in spellings:
            text = json_edit.remove(text, (*_SOURCES, typed))
        if entry:
            text = json_edit.put(text, (*_SOURCES, name), entry)
        elif len(spellings) == len(listed):
            text = json_edit.remove(text, _SOURCES)
        # A folder's name may hold bytes that aren't UTF-8, which JSON can only keep as escapes.
        text = text.encode(errors="backslashreplace").decode()
        changes.put(CONFIG_PATH, saved.encode(text, CONFIG_PATH))
        project.forget_config()


def _remember(project: Project, name: str, source: SourceEntry | None) -> None:
    path = user_settings_path(ACCEPTED_FILE)
    folder, file = os.path.split(os.path.realpath(path))  # the user's own link, as into their dotfiles, is followed
    with FileLock(f"{path}.lock"), transaction(folder) as changes:
        exists = changes.read(file) is not None
        projects = accepted()
        by_path = projects.pop(home(project.root), {})
        mine = projects.setdefault(sources_key(project.root, make=True), by_path)
        mine.pop(name, None)
        if source:
            mine[name] = {field: value for field, value in source.to_json().items() if field != "name"}
        if kept := {folder: sources for folder, sources in projects.items() if sources}:
            changes.put(file, json.dumps(kept, indent=2).encode(), mode=0o600)
        elif exists:
            changes.delete(file)
