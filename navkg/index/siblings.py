"""Start a new worktree's index from that of another worktree, so that only the notes that differ are parsed."""

import os
from contextlib import closing, suppress

from navkg.index.sqlite import sqlite3
from navkg.project import Project, common_git_folder, find_git_folder, state_name

_MAX_TRIED = 3
_WAIT_SECONDS = 0.1


def copy_from_sibling(project: Project, path: str) -> bool:
    """Whether a file of this name was copied to `path`. It holds another branch's notes until it is updated."""
    partial = f"{path}-{os.urandom(4).hex()}"
    try:
        folder, name = os.path.split(path)
        for sibling in _best_first(_siblings(project, name, os.stat(folder).st_uid))[:_MAX_TRIED]:
            if os.path.exists(path) or os.path.exists(f"{path}-wal"):  # a twin hook was quicker, or its log is left
                return False
            if _copy(sibling, partial):
                # Neither replaces a file that another process may have open by now.
                (os.rename if os.name == "nt" else os.link)(partial, path)
                return True
    except OSError:
        return False
    finally:
        with suppress(OSError):
            os.unlink(partial)
    return False


def _siblings(project: Project, name: str, owner: int) -> dict[str, os.stat_result]:
    root = getattr(project, "origin", project).root  # a snapshot starts from its project's
    if not (found := find_git_folder(root)):
        return {}
    top, git_folder = found
    common = common_git_folder(git_folder)
    others = os.listdir(linked) if os.path.isdir(linked := os.path.join(common, "worktrees")) else ()
    siblings = {}
    for folder in (common, *(os.path.join(linked, entry) for entry in others)):
        path = os.path.join(folder, state_name(root, top), name)
        if os.path.isfile(path) and (info := os.stat(path)).st_uid == owner:
            siblings[path] = info
    return siblings


def _copy(source: str, target: str) -> bool:
    try:
        with closing(sqlite3.connect(source, timeout=_WAIT_SECONDS)) as db, closing(sqlite3.connect(target)) as copy:
            db.execute("BEGIN")
            db.execute("SELECT count(*) FROM sqlite_master")  # takes the lock, for which `backup` would wait forever
            db.backup(copy)
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return False
    return True


def _best_first(found: dict[str, os.stat_result]) -> list[str]:
    """The newest, but one that is much smaller than another is probably half built."""
    largest = max((info.st_size for info in found.values()), default=0)
    return sorted(found, key=lambda path: (found[path].st_size < largest / 2, -found[path].st_mtime_ns))
