"""Put the pre-commit check and the merge driver into git, keeping the hook that is there, and take them out again."""

import os
import re
import shlex
import shutil
import sys

from navkg.errors import NavkgError
from navkg.files import replace_file
from navkg.git import worktree
from navkg.git.run import line
from navkg.install import merge_driver
from navkg.notes import layout
from navkg.project import Project
from navkg.record import Record
from navkg.shipped import shipped_text
from navkg.text import with_slashes

_BLOCK = re.compile(rb"# >>> navkg .*?# <<< navkg <<<\r?\n", re.S)
_SHELL_SHEBANG = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b[^\r\n]*\n")
_OWN_HOOK = b"#!/bin/sh\n# Made by `navkg install git`.\n"
_KEPT_SUFFIX = ".before-navkg"
_RUN_KEPT = f'if [ -x "$0{_KEPT_SUFFIX}" ]; then exec "$0{_KEPT_SUFFIX}" "$@"; fi\n'.encode()


class HookChange(Record):
    """`merge_driver` is the attributes file, from the root, where graph.json's merge driver was dealt with too."""

    path: str
    changed: bool
    merge_driver: str | None = None


def install_hook(root: str, *, dry_run: bool = False) -> HookChange:
    """A shell hook gets a marked block, so that it keeps its name and place. Any other is moved aside and run after."""
    path = hook_path(root)
    existing, block = _read(path), _block(root, path)
    aside = False
    if _BLOCK.search(existing):
        content = _BLOCK.sub(lambda _: block, existing)
    elif not os.path.lexists(path):
        content = _OWN_HOOK + block
    elif (shebang := _SHELL_SHEBANG.match(existing)) and os.access(path, os.X_OK) and not os.path.islink(path):
        content = shebang[0] + block + existing[shebang.end() :]
    elif _is_husky(os.path.dirname(path)):  # husky runs the file with sh, whatever its first line and mode
        content = block + existing
    else:
        content, aside = _OWN_HOOK + block + _RUN_KEPT, True
        if os.path.lexists(path + _KEPT_SUFFIX):
            raise NavkgError(f"{path + _KEPT_SUFFIX} is in the way; merge it into {path} or remove it")
    if content != existing and not dry_run:
        if aside:
            os.replace(path, path + _KEPT_SUFFIX)
        replace_file(path, content, mode=None if os.path.exists(path) else 0o755)
    project = Project(root)
    if not _graph_is_shared(project):
        return HookChange(path=path, changed=content != existing)
    changed = merge_driver.install_driver(project, _own_program(), dry_run=dry_run) or content != existing
    return HookChange(path=path, changed=changed, merge_driver=merge_driver.ATTRIBUTES_PATH)


def uninstall_hook(root: str, *, dry_run: bool = False) -> HookChange:
    path = hook_path(root)
    existing = _read(path)
    rest = _BLOCK.sub(b"", existing)
    if rest != existing and not dry_run:
        if rest == _OWN_HOOK + _RUN_KEPT and os.path.lexists(path + _KEPT_SUFFIX):
            os.replace(path + _KEPT_SUFFIX, path)
        elif rest in (_OWN_HOOK, _OWN_HOOK + _RUN_KEPT):
            os.unlink(path)
        else:
            replace_file(path, rest)
    if merge_driver.uninstall_driver(Project(root), dry_run=dry_run):
        return HookChange(path=path, changed=True, merge_driver=merge_driver.ATTRIBUTES_PATH)
    return HookChange(path=path, changed=rest != existing)


def hook_path(root: str) -> str:
    worktree.require_repository(root)
    folder = worktree.hooks_folder(root)
    if os.path.basename(folder) == "_" and _is_husky(os.path.dirname(folder)):  # husky rewrites `_` on every install
        folder = os.path.dirname(folder)
    path = os.path.join(folder, "pre-commit")
    top = os.path.join(line(root, "rev-parse", "--show-toplevel"), "")
    if _is_shared(root, path) and not os.path.realpath(folder).startswith(top):
        raise NavkgError(f"{folder} leads outside the repository")
    return path


def _is_husky(folder: str) -> bool:
    return os.path.basename(folder) == ".husky"


def _is_shared(root: str, path: str) -> bool:
    """Whether the hook is in the working tree, where it can be committed."""
    inside = os.path.relpath(path, line(root, "rev-parse", "--show-toplevel")).split(os.sep)
    return inside[0] not in ("..", ".git")


def _graph_is_shared(project: Project) -> bool:
    """Tracked, or about to be: only a graph.json that git ignores is never merged."""
    root, graph = project.root, layout.GRAPH_PATH
    return worktree.is_tracked(root, graph) or (
        os.path.exists(project.path(graph)) and not worktree.is_ignored(root, graph)
    )


def _own_program() -> str:
    """An editor may run git with a PATH that lacks navkg."""
    own = shutil.which("navkg", path=os.path.dirname(sys.executable)) or shutil.which("navkg")
    return with_slashes(own or "")


def _block(root: str, path: str) -> bytes:
    fallback = "" if _is_shared(root, path) else _own_program()  # a hook that teammates share can't name this machine's
    prefix = worktree.prefix(root)
    values = {"@FALLBACK@": shlex.quote(fallback), "@ROOT@": f" --root {shlex.quote('./' + prefix)}" if prefix else ""}
    return os.fsencode(re.sub("@[A-Z]+@", lambda match: values[match[0]], shipped_text("hooks/pre-commit")))


def _read(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()
