"""Paths as an agent gives them. It may work in a linked worktree, while the server runs in another checkout."""

import os

from navkg.project import find_git_folder, find_root


def in_project(root: str, paths: list[str] | None) -> list[str] | None:
    """Each path that is in another worktree of the repository, as the same file of this project."""
    root = find_root(root)
    own = find_git_folder(root)
    return [_from_worktree(root, own, path) for path in paths] if paths and own else paths


def _from_worktree(root: str, own: tuple[str, str], typed: str) -> str:
    path, colons, symbol = typed.partition("::")
    if "\0" in path:
        return typed
    absolute = os.path.realpath(os.path.join(root, path))
    other = find_git_folder(absolute)
    if other is None or other[0] == own[0] or _shared_folder(other[1]) != _shared_folder(own[1]):
        return typed
    return os.path.join(own[0], os.path.relpath(absolute, other[0])) + colons + symbol


def _shared_folder(git_folder: str) -> str:
    """A linked worktree's own folder is `worktrees/NAME` in the repository's."""
    parent = os.path.dirname(real := os.path.realpath(git_folder))
    return os.path.dirname(parent) if os.path.basename(parent) == "worktrees" else real
