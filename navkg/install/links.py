"""Symlinks, also those that git checks out as text files, as it does on Windows. Text added to one would break it."""

import os
import posixpath

from navkg.base.errors import InvalidInputError
from navkg.git import worktree
from navkg.project import Project

_MAX_LINKS = 16
_TARGET_BYTES = 4096


def real_path(project: Project, path: str) -> str:
    """From the root, with both kinds of link followed. Refuses one that leads out of the project."""
    current = path
    for _ in range(_MAX_LINKS):
        parts = project.stored(project.path(current)).split("/")
        for depth in range(1, len(parts) + 1):
            if target := _text_target(project, "/".join(parts[:depth])):
                current = posixpath.join(*parts[: depth - 1], target, *parts[depth:])
                break
        else:
            return "/".join(parts)
    raise InvalidInputError(f"{path} is a symlink that leads round in a circle; nothing was changed")


def _text_target(project: Project, path: str) -> str | None:
    absolute = project.path(path)
    if not os.path.isfile(absolute) or os.path.getsize(absolute) > _TARGET_BYTES:
        return None
    target = (project.read(path) or b"").rstrip(b"\r\n")
    return os.fsdecode(target) if b"\n" not in target and worktree.is_link(project.root, path) else None
