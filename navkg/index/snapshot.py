"""The notes as git holds them (staged, or at a commit), laid out as a private project that reads like any other."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from navkg.base import globs, limits
from navkg.base.errors import NavkgError
from navkg.config import CONFIG_PATH, parse_config
from navkg.git import commits
from navkg.git.staged import read_blobs
from navkg.index.cache import Cache, open_cache
from navkg.notes import layout
from navkg.project import Project
from navkg.project.lock import locked_at

_LOCK_TIMEOUT_SECONDS = 300


class Snapshot(Project):
    """`origin` is the real project. `blobs` has the object id of each of its files, and `commit` their history."""

    def __init__(self, origin: Project, name: str, commit: str, blobs: dict[str, str]) -> None:
        state = origin.state_folder()
        if state is None:
            raise NavkgError("there is no writable folder for navkg's cache")
        self.home = os.path.join(os.path.realpath(state), name)
        super().__init__(os.path.join(self.home, "files"), warn=origin.warn, progress=origin.progress, state=self.home)
        self.origin, self.commit, self.blobs = origin, commit, blobs

    def relative(self, typed: str) -> str:
        return self.origin.relative(typed)


def snapshot(project: Project, name: str, blobs: dict[str, str]) -> Snapshot:
    """Lay the files out and no more, for a caller that has a lock of its own."""
    copy = Snapshot(project, name, "HEAD", blobs)
    _lay_out(copy)
    return copy


def open_as_of(project: Project, when: str) -> AbstractContextManager[Cache]:
    """The notes at a revision or date."""
    commit = commits.commit_as_of(project.root, when)
    if commit is None:
        project.warn(f"this branch has no commit as old as {when}")
    return open_commit(project, commit)


@contextmanager
def open_commit(project: Project, commit: str | None) -> Iterator[Cache]:
    """With no commit, there are no notes."""
    blobs = commits.blobs_at(project.root, commit) if commit else {}
    with open_snapshot(Snapshot(project, "past", commit or "HEAD", blobs)) as cache:
        cache.include_sources = False  # other repositories are not part of this one's past
        yield cache


@contextmanager
def open_snapshot(copy: Snapshot) -> Iterator[Cache]:
    """The copy stays under its name, so the next costs only its changes. Readers of one name therefore take turns."""
    os.makedirs(copy.home, exist_ok=True)
    with locked_at(os.path.join(copy.home, "lock"), _LOCK_TIMEOUT_SECONDS, "reading from git"):
        _lay_out(copy)
        with open_cache(copy) as cache:
            yield cache


def _lay_out(copy: Snapshot) -> None:
    wanted = _knowledge(copy.origin.root, copy.blobs)
    manifest = os.path.join(copy.home, "manifest.json")
    present = _take_manifest(manifest)
    if not present or not os.path.isdir(copy.root):
        shutil.rmtree(copy.root, ignore_errors=True)
        present = {}
    for path in present.keys() - wanted.keys():
        with suppress(OSError):
            os.unlink(copy.path(path))
            os.removedirs(os.path.dirname(copy.path(path)))  # a file may take the folder's name
    os.makedirs(os.path.join(copy.root, ".agent"), exist_ok=True)
    changed = [path for path, blob in wanted.items() if present.get(path) != blob]
    for folder in {os.path.dirname(path) for path in changed}:
        os.makedirs(copy.path(folder), exist_ok=True)  # which refuses one that leads outside
    for path, data in zip(changed, read_blobs(copy.origin.root, (wanted[path] for path in changed)), strict=True):
        with open(os.path.join(copy.root, path), "wb") as file:
            file.write(data or b"")
    with open(manifest, "w", encoding="utf-8") as record:
        record.write(json.dumps(wanted))


def _knowledge(root: str, blobs: dict[str, str]) -> dict[str, str]:
    settings = next(read_blobs(root, [blobs[CONFIG_PATH]])) if CONFIG_PATH in blobs else None
    include = parse_config(settings or b"").include

    def is_knowledge(path: str) -> bool:
        if path.startswith(".agent/"):
            return path.lower().endswith((*layout.DOCUMENTS, ".yaml", ".json")) or path == layout.ACTIVE_MARKER
        if path.startswith(f"{layout.SPECS}/") and path.split("/")[3:] == [layout.SPEC_GRAPH]:
            return True
        return path.lower().endswith(layout.DOCUMENTS) and globs.selects(include, path)

    return {path: blob for path, blob in blobs.items() if is_knowledge(path) and path.count("/") <= limits.FOLDER_DEPTH}


def _take_manifest(path: str) -> dict[str, str]:
    """Removed while the copy changes, so that an interrupted one is made afresh."""
    try:
        with open(path, encoding="utf-8") as file:
            present = dict(json.load(file))
        os.unlink(path)
    except (OSError, ValueError):
        return {}
    return present
