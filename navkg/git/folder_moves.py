"""Where a folder was before it was renamed. Only the names of files count, so no old content is read."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from navkg.base.errors import GitError
from navkg.base.text import with_slashes
from navkg.git.run import fields, git, line

_MOST_MOVES = 20
_MOST_SECONDS = 5


def earlier_folders(root: str, top: str) -> Iterator[str]:
    """The latest first. `top` is that of the working tree. A move need not be committed, nor staged."""
    folder = "" if root == top else f"{with_slashes(os.path.relpath(root, top))}/"
    with suppress(GitError):
        revision = "HEAD"
        committed = set(fields(git(top, "ls-tree", "-r", "-z", "--name-only", revision)))
        present = fields(git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", folder or "."))
        gone = {path for path in committed if not os.path.lexists(os.path.join(top, path))}
        if (earlier := _origin(folder, set(present) - committed, gone)) is not None:
            yield os.path.normpath(os.path.join(top, folder := earlier))
        for _ in range(_MOST_MOVES):
            # The settings come once, with the project. Where they aren't committed, the folder's first file does.
            for path, place in ((f"{folder}.agent/.nav-config.json", 0), (folder or ".", -1)):
                options = ("--diff-filter=A", "--no-renames", "--no-show-signature", "--format=%H")
                if ids := git(top, "log", *options, revision, "--", path, timeout=_MOST_SECONDS).decode().split():
                    commit = ids[place]
                    break
            else:
                return
            revision = line(top, "rev-parse", "--verify", f"{commit}^")
            rows = fields(git(top, "diff-tree", "-r", "-z", "--no-renames", "--name-status", revision, commit))
            changes = list(zip(rows[::2], rows[1::2], strict=True))
            added, gone = ({path for status, path in changes if status == wanted} for wanted in "AD")
            if (earlier := _origin(folder, added, gone)) is None:
                return
            yield os.path.normpath(os.path.join(top, folder := earlier))


def _origin(folder: str, added: set[str], gone: set[str]) -> str | None:
    """The folder that lost most of its files as `folder` gained them. Of several, the one that is most like it."""
    arrived = {path.removeprefix(folder) for path in added if path.startswith(folder)}
    lost: Counter[str] = Counter()
    moved: Counter[str] = Counter()
    for path in gone:
        for at in (0, *(at + 1 for at, char in enumerate(path) if char == "/")):
            lost[path[:at]] += 1
            moved[path[:at]] += path[at:] in arrived

    def likeness(other: str) -> tuple[int, int]:
        return moved[other], len(set(other.split("/")) & set(folder.split("/")))

    emptied = sorted(other for other in lost if other != folder and 2 * moved[other] > lost[other])
    return max(emptied, key=likeness, default=None)
