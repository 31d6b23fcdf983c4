"""What happened to every note, from one `git log`. It reads no file, so it knows less than one note's history does."""

from collections.abc import Iterable
from typing import NamedTuple

from navkg.git import commits
from navkg.git.commits import BlobChange, Commit
from navkg.notes import layout


class Moment(NamedTuple):
    action: str
    commit: Commit


def timelines(root: str, paths: Iterable[str]) -> dict[str, list[Moment]]:
    """By each note's path now, oldest first. A move is followed where it kept the file's bytes or its name."""
    folders = sorted({path.partition("/")[0] for path in paths})
    found: dict[str, list[Moment]] = {}
    for commit, changes in commits.changes_to(root, folders) if folders else ():
        earlier = _earlier_paths(changes)
        for path, before, after in changes:
            if after is None:
                continue
            if path in earlier:
                found[path] = [*found.get(earlier[path], ()), Moment(_move(earlier[path], path), commit)]
            else:
                # Appended even where the file is new: another branch's edit may come after a move in the log.
                found.setdefault(path, []).append(Moment("changed" if before else "captured", commit))
    return found


def _earlier_paths(changes: list[BlobChange]) -> dict[str, str]:
    removed = [change for change in changes if change.after is None]
    by_bytes = {change.before: change.path for change in removed}
    by_name = {layout.stem_of(change.path): change.path for change in removed if change.path.endswith(".md")}
    return {
        path: old
        for path, before, after in changes
        if before is None and (old := by_name.get(layout.stem_of(path)) or by_bytes.get(after))
    }


def _move(old: str, new: str) -> str:
    if layout.in_resolved(old) == layout.in_resolved(new):
        return "moved"
    return "resolved" if layout.in_resolved(new) else "reopened"
