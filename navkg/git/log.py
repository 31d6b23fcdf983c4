"""Whole messages and changed files, for many commits at once. Paths are from the top of the repository."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from navkg.base.errors import GitError
from navkg.git.partial import git_fetching, is_partial
from navkg.git.run import git, locate
from navkg.git.staged import REGULAR_FILE

_HEADER = ("%H", "%an <%ae>", "%at", "%B")
# Plumbing, which none of the user's log.* and diff.* settings reshape.
_OPTIONS = ("--stdin", "--always", "--root", "-r", "-z", "--raw", "--no-abbrev", "--encoding=UTF-8", "-l400")


class FileChange(NamedTuple):
    """`before` and `after` are object ids, and None where there was no regular file. `source` is a moved file's."""

    path: str
    before: str | None
    after: str | None
    source: str | None


class Logged(NamedTuple):
    """`time` is the author's, in seconds since 1970."""

    id: str
    author: str
    time: int
    message: str
    changes: list[FileChange]


def read_commits(root: str, ids: Sequence[str]) -> list[Logged]:
    """In the order given. Where old contents are lacking, only a file that moved unchanged is seen to move."""
    if not ids:
        return []
    top, stdin = locate(root)[0], "".join(f"{id}\n" for id in ids).encode()
    command = ("diff-tree", *_OPTIONS, f"--format={'%x00'.join(_HEADER)}")
    if not is_partial(root):
        try:
            return list(_parse(git(top, *command, "-M", stdin=stdin)))
        except GitError:  # a mirror that left out large files
            pass
    return list(_parse(git_fetching(top, *command, "-M100%", stdin=stdin)))


def _parse(output: bytes) -> Iterator[Logged]:
    parts, at = output.split(b"\0"), 0
    while at + len(_HEADER) <= len(parts):
        id, author, time, message = (part.decode(errors="replace") for part in parts[at : at + len(_HEADER)])
        at += len(_HEADER)
        changes = []
        while at < len(parts) and parts[at].startswith((b":", b"\n:")):
            old_mode, new_mode, before, after, status = parts[at].decode().lstrip("\n:").split()
            paths = [os.fsdecode(path) for path in parts[at + 1 : at + (3 if status[0] == "R" else 2)]]
            at += 1 + len(paths)
            changes.append(
                FileChange(
                    paths[-1],
                    before if old_mode in REGULAR_FILE else None,
                    after if new_mode in REGULAR_FILE else None,
                    paths[0] if status[0] == "R" else None,
                )
            )
        yield Logged(id.strip(), author, int(time) if time.isdecimal() else 0, message, changes)
