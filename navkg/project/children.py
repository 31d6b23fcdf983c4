"""The projects below a folder that belongs to none, such as a workspace or the top of a monorepo."""

import os
from collections import deque
from contextlib import suppress
from itertools import islice

from navkg.base.paths import GENERATED, NOT_SOURCE_FOLDERS, SAMPLES, TEST_DATA, TESTS, VENDORED, is_folder_of
from navkg.project.bases import is_marked_base

_NOT_ENTERED = (TESTS, TEST_DATA, SAMPLES, GENERATED)
_DEPTH = 3
_MOST_ENTRIES = 5_000  # of all listings together, so that the search is cheap in any tree
_MOST_PROJECTS = 20  # a folder with more is a collection, and nobody works on all of it


def roots_below(folder: str) -> list[str]:
    """The outermost ones, by path. A home folder has none: listing what is in it can make the system ask for access."""
    folder, home = os.path.realpath(folder), os.path.realpath(os.path.expanduser("~"))
    found: list[str] = []
    pending, room = deque([(folder, 1)] if os.path.dirname(folder) != folder else []), _MOST_ENTRIES
    while pending and room > 0:
        parent, depth = pending.popleft()
        if parent == home:
            continue
        with suppress(OSError), os.scandir(parent) as listing:
            entries = list(islice(listing, room // 2 + 1))  # one vast folder leaves room for the others
            room -= len(entries)
            for entry in filter(_may_be_worked_in, entries):
                if is_marked_base(entry.path):
                    found += [os.path.realpath(entry.path)] if _is_own(entry) else []
                elif depth < _DEPTH and not (entry.is_symlink() or is_folder_of(entry.name, *_NOT_ENTERED)):
                    pending.append((entry.path, depth + 1))
    return sorted(set(found)) if len(found) <= _MOST_PROJECTS else []


def _may_be_worked_in(entry: os.DirEntry[str]) -> bool:
    name = entry.name
    return entry.is_dir() and not (name[0] == "." or name in NOT_SOURCE_FOLDERS or is_folder_of(name, VENDORED))


def _is_own(entry: os.DirEntry[str]) -> bool:
    """In a shared folder such as /tmp, anyone could leave notes for another user's agent."""
    return not hasattr(os, "getuid") or entry.stat().st_uid in (os.getuid(), 0) or os.getuid() == 0
