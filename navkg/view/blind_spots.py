"""The folders that change often and that no note is about."""

import os
import re
from collections.abc import Iterable

from navkg.base import globs
from navkg.base.record import Record
from navkg.git import commits

_RECENT_COMMITS = 500
_OFTEN = 3
_MAX_FOLDERS = 6
_PATH = re.compile(r"(?<![\w./@-])(?:[\w.@-]++/)++")


class BlindSpot(Record):
    """`commits` changed `files` files that lie directly in the folder, the latest on `last`."""

    path: str
    commits: int
    files: int
    last: str


class Activity(Record):
    """The busiest blind spots in the last `commits` commits. `unavailable` says why git couldn't tell."""

    folders: tuple[BlindSpot, ...] = ()
    commits: int = 0
    since: str | None = None
    unavailable: str | None = None


def blind_spots(root: str, anchored: Iterable[str], texts: Iterable[str]) -> Activity:
    """A folder is known if one of the paths that are `anchored`, or a path in one of the `texts`, lies in it, or if
    a folder or glob that is anchored covers a file that changed in it."""
    log = commits.changes_to(root, ["."], f"--max-count={_RECENT_COMMITS}")
    dates: dict[str, list[str]] = {}
    files: dict[str, set[str]] = {}
    for commit, changes in log:
        # A first commit, or the oldest of a shallow clone, only seems to change everything.
        paths = [change.path for change in changes if commit.parents and not change.path.startswith(".agent/")]
        for path in paths:
            files.setdefault(_folder(path), set()).add(path)
        for folder in set(map(_folder, paths)) - {""}:
            dates.setdefault(folder, []).append(commit.date[:10])
    patterns = set(anchored)
    areas = [path for path in patterns if globs.is_glob(path) or os.path.isdir(os.path.join(root, path))]
    known = {_folder(path) for path in patterns.difference(areas)}
    known.update(found[:-1].removeprefix("./") for text in texts if "/" in text for found in _PATH.findall(text))
    spots: list[BlindSpot] = []
    for folder in sorted(dates.keys() - known, key=lambda folder: (-len(dates[folder]), folder)):
        if len(dates[folder]) < _OFTEN or len(spots) == _MAX_FOLDERS:
            break
        covered = any(globs.matches(area, path) for area in areas for path in files[folder])
        if not covered and os.path.isdir(os.path.join(root, folder)):
            count, last = len(dates[folder]), max(dates[folder])
            spots.append(BlindSpot(path=folder, commits=count, files=len(files[folder]), last=last))
    return Activity(folders=tuple(spots), commits=len(log), since=min((c.date[:10] for c, _ in log), default=None))


def _folder(path: str) -> str:
    return path.rpartition("/")[0]
