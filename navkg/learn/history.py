"""What each commit did, read once and remembered by its id, so that no branch, rebase or `--since` can mislead it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from navkg.base.errors import GitError
from navkg.git import commits, partial, worktree
from navkg.inbox import store
from navkg.learn.lead import is_own, main_files
from navkg.learn.likeness import marks_of
from navkg.learn.messages import read_message, title_of
from navkg.learn.prose import words_digest
from navkg.project import Project

MOST_COMMITS = 50_000  # without `--since`
MOST_FILES = 40  # a wider commit is a sweep, and about none of its files
_READ_AT_ONCE = 500
_DIFFS_AT_ONCE = 100
_MARK = "history"
_RULES_VERSION = 7  # raise it when the same commit would give another row, or other marks
_MOST_COMPARED = 1_000  # the newest fixes


class Row(NamedTuple):
    """`worth` is 0 without a lesson. Paths are from the top of the repository. No text is kept.

    `digest` is of the lesson's words without its numbers, which a backport or a rebase may change.
    """

    time: int
    mends: bool
    worth: float
    is_revert: bool
    digest: str
    paths: Sequence[str]
    moves: Sequence[tuple[str, str]]
    reverts: Sequence[str]


class History:
    """`rows` has this branch's commits, newest first, and `known` also those that were read on others.

    `asked_for` leaves out the rows from before `since`, which an earlier run read.
    `marks` has the fixes whose diffs can be compared.
    """

    def __init__(self, project: Project, since: str | None, existing: set[str], *, dry_run: bool) -> None:
        self._project, self._existing = project, existing
        self._prefix = worktree.prefix(project.root)
        self.known, marks = _remembered(project)
        ids, before = self._listed(since), len(self.known) + len(marks)
        self.asked_for = set(ids)
        self.newly_read = [id for id in ids if id not in self.known]
        if since is not None:
            ids = [id for id in commits.commits_since(project.root, None) if id in self.known or id in self.asked_for]
        try:
            self._read(self.newly_read)
            self.rows = {id: self.known[id] for id in ids}
            self._places = self._follow_moves()
            fixes = [id for id, row in self.rows.items() if row.mends and self.files(id)][:_MOST_COMPARED]
            self._read_marks([id for id in fixes if id not in marks], marks)
        finally:  # after Ctrl-C, the next run goes on from here
            if len(self.known) + len(marks) > before and not dry_run:
                store.write_mark(project, _MARK, {"version": _RULES_VERSION, "commits": self.known, "marks": marks})
        self.marks = {id: marks[id] for id in fixes if id in marks}

    def place(self, id: str, path: str) -> str | None:
        """Where a file that a commit changed is today, from the project's root."""
        return self._places[id].get(path)

    def files(self, id: str) -> list[str]:
        return list(dict.fromkeys(self._places[id].values()))

    def inside(self, path: str) -> str | None:
        return path.removeprefix(self._prefix) if path.startswith(self._prefix) else None

    def undone(self) -> set[str]:
        """The commits that a revert took back, unless that was taken back in turn."""
        by_start = {id[:7]: id for id in self.rows}
        undone: set[str] = set()
        for id, row in self.rows.items():
            if id not in undone:
                undone.update(full for named in row.reverts if (full := by_start.get(named[:7], "")).startswith(named))
        return undone

    def _listed(self, since: str | None) -> list[str]:
        root = self._project.root
        ids = commits.commits_since(root, since)
        if since is None and len(ids) > MOST_COMMITS:
            self._project.warn(f"only the newest {MOST_COMMITS:,} commits are read; `--since` reaches further back")
            del ids[MOST_COMMITS:]
        if ids and commits.is_shallow(root):
            cut = commits.first_commits(root)  # each seems to add every file
            if not cut.isdisjoint(ids):
                self._project.warn(commits.SHALLOW_ADVICE)
            return [id for id in ids if id not in cut]
        return ids

    def _read(self, ids: list[str]) -> None:
        for start in range(0, len(ids), _READ_AT_ONCE):
            batch = ids[start : start + _READ_AT_ONCE]
            self.known.update((commit.id, _row(commit)) for commit in commits.read_commits(self._project.root, batch))
            self._project.progress("Reading history", start + len(batch), len(ids))

    def _read_marks(self, ids: list[str], marks: dict[str, list[int]]) -> None:
        root = self._project.root
        for start in range(0, len(ids), _DIFFS_AT_ONCE):
            batch = commits.read_commits(root, ids[start : start + _DIFFS_AT_ONCE])
            try:
                if partial.is_partial(root):
                    edits = (one for commit in batch for one in commit.changes if one.before and one.after)
                    blobs = {id for one in edits for id in (one.before, one.after) if id}
                    if lacking := partial.missing(root, blobs):
                        partial.fetch(root, lacking)
                patches = commits.read_patches(root, [commit.id for commit in batch])
            except GitError as error:
                self._project.warn(f"some fixes are not compared with each other: {error}")
                if partial.is_partial(root):  # each try may wait for the network
                    return
                continue
            marks.update((commit.id, _marks(commit, patches[commit.id])) for commit in batch)
            self._project.progress("Comparing fixes", start + len(batch), len(ids))

    def _follow_moves(self) -> dict[str, dict[str, str]]:
        """Going back in time, so that a name which was used again leads to the file that had it then."""
        later: dict[str, str] = {}
        then: dict[str, list[str]] = {}
        for id, row in self.rows.items():
            then[id] = [later.get(path, path) for path in row.paths]
            later.update({old: later.get(new, new) for old, new in row.moves})

        def today(path: str) -> str | None:
            # A branch may change a file under its old name after the main line has moved it.
            names = (self.inside(path), self.inside(later.get(path, path)))
            return next((name for name in names if name in self._existing), None)

        places = {path: today(path) for path in {path for paths in then.values() for path in paths}}
        return {
            id: {old: now for old, path in zip(self.rows[id].paths, paths, strict=True) if (now := places[path])}
            for id, paths in then.items()
        }


def _remembered(project: Project) -> tuple[dict[str, Row], dict[str, list[int]]]:
    mark = store.read_mark(project, _MARK)
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        if mark["version"] == _RULES_VERSION:
            return {id: Row(*row) for id, row in mark["commits"].items()}, dict(mark["marks"])
    return {}, {}


def _marks(commit: commits.Logged, patches: dict[str, commits.Patch]) -> list[int]:
    own = {one.path: patches[one.after] for one in commit.changes if one.after in patches and is_own(one.path)}
    return marks_of(title_of(commit.message), {path: own[path] for path in main_files(list(own))})


def _row(commit: commits.Logged) -> Row:
    mends, reverts, lesson = read_message(commit.author, commit.message)
    is_revert = lesson is not None and lesson.origin == "revert"
    is_sweep = len(commit.changes) > MOST_FILES
    return Row(
        time=commit.time,
        mends=mends and not is_sweep,
        worth=lesson.worth if lesson and (is_revert or not is_sweep) else 0,
        is_revert=is_revert,
        digest=words_digest(re.sub(r"\b\d+\b", "", lesson.gist)) if lesson else "",
        paths=tuple(change.path for change in commit.changes),
        moves=_moves(commit.changes),
        reverts=reverts,
    )


def _moves(changes: list[commits.FileChange]) -> tuple[tuple[str, str], ...]:
    """Those that git sees, and a file that went while just one of its name came."""
    added: dict[str, list[str]] = {}
    for change in changes:
        if change.after and not change.before:
            added.setdefault(change.path.rpartition("/")[2], []).append(change.path)
    deleted = (change.path for change in changes if change.before and not change.after)
    by_name = [(path, new[0]) for path in deleted if len(new := added.get(path.rpartition("/")[2], [])) == 1]
    return (*((change.source, change.path) for change in changes if change.source), *by_name)
