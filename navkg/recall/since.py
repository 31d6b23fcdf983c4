"""`--since`: the day that was meant, and the notes that date from it or later."""

import os
import time
from contextlib import suppress

from navkg.base.dates import date_or_none, day_meant
from navkg.base.errors import GitError, InvalidInputError
from navkg.git import commits, worktree
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.snapshot import Snapshot
from navkg.model import Note
from navkg.project import Project

_DATED_KEYS = (
    "updated", "updated_at", "last_updated", "modified", "lastmod", "started_at", "completed_at", "recorded_at",
)  # fmt: skip


def first_day(project: Project, typed: object) -> str:
    """The day of a revision's commit or, as for `--as-of`, else a date as people spell it."""
    text = str(typed).strip()
    with suppress(GitError):  # a date needs no git
        if commit := commits.find_commit(project.root, text):
            return _day(commits.commit_time(project.root, commit))
    try:
        return day_meant(text)
    except ValueError as error:
        raise InvalidInputError(f"{text[:80]!r} is no revision here, and {error}") from None


def since(cache: Cache, scope: Scope, day: str) -> Scope:
    """`scope`, kept to this cache's notes whose latest date is `day` or later. With no date, a note's file says."""
    dated = [(note, _stated(note)) for note in cache.notes(scope, entries=True)]
    changed = _changed(cache.project, {note.path for note, date in dated if note.path and not date}, day)
    return scope.replace(ids=tuple(note.id for note, date in dated if (date >= day if date else note.path in changed)))


def _stated(note: Note) -> str:
    dates = (note.created, note.resolved_date, *(date_or_none(note.fields.get(key)) for key in _DATED_KEYS))
    return max(date or "" for date in dates)


def _changed(project: Project, paths: set[str], day: str) -> set[str]:
    """By git where it has the file as it is, since a checkout gives every file a new time. Else by that time."""
    if not paths:
        return set()
    if isinstance(project, Snapshot):
        return paths & _committed_since(project.origin, project.commit, day)
    try:
        head = None if project.personal else commits.head(project.root)
        held = paths & commits.blobs_at(project.root, head).keys() if head else set()
        held -= {path for _, path in worktree.status(project.root, ".")} if held else set()
        changed = held & _committed_since(project, head, day) if head and held else set()
    except GitError:
        held = changed = set()
    return changed | {path for path in paths - held if _saved_on(project, path) >= day}


def _committed_since(project: Project, tip: str, day: str) -> set[str]:
    if before := commits.last_before(project.root, tip, day):
        return set(commits.differing(project.root, before, tip))
    if commits.is_shallow(project.root):
        project.warn(f"notes that state no date all count as new: {commits.SHALLOW_ADVICE}")
    return set(commits.blobs_at(project.root, tip))


def _saved_on(project: Project, path: str) -> str:
    try:
        return _day(os.path.getmtime(os.path.join(project.root, path)))
    except OSError:
        return ""


def _day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))
