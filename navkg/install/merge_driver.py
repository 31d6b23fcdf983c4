"""Have git merge a tracked graph.json with navkg. Git's config isn't cloned, so each clone does this once."""

import os
import shlex
from contextlib import nullcontext

from navkg.base.errors import NavkgError
from navkg.base.transaction import transaction
from navkg.git import worktree
from navkg.git.run import git, line
from navkg.notes import layout
from navkg.project import Project
from navkg.project.lock import locked

ATTRIBUTES_PATH = f"{layout.KNOWLEDGE}/.gitattributes"
_KEY = "merge.navkg.driver"
_SHARED_RULE = b"/graph.json merge=navkg"
# If the driver fails or is missing, git reports a conflict but leaves only our side in the file, with no markers.
_TEXT_MERGE = "git merge-file -L ours -L base -L theirs --marker-size=%L %A %O %B"


def install_driver(project: Project, program: str, *, dry_run: bool) -> bool:
    """`program` is the navkg to run where PATH has none. Returns whether anything changes."""
    rules = _rules(project)
    if os.path.islink(project.path(ATTRIBUTES_PATH)) or worktree.is_link(project.root, ATTRIBUTES_PATH):
        raise NavkgError(f"{ATTRIBUTES_PATH} is a symlink, which git doesn't follow; make it a file")
    fallback = shlex.quote(program or "navkg").replace("%", "%%")
    command = f'"$(command -v navkg || echo {fallback})" merge-driver %O %A %B || {_TEXT_MERGE}'
    changed = _configured(project.root) != command
    if changed and not dry_run:
        git(project.root, "config", "--local", _KEY, command)
    return any([changed, *(_set_rule(project, path, rule, True, dry_run) for path, rule in rules)])


def uninstall_driver(project: Project, *, dry_run: bool) -> bool:
    """A committed .gitattributes stays: teammates use it, and without a driver it does nothing."""
    shared, local = _rules(project)
    rules = [local] if worktree.is_tracked(project.root, ATTRIBUTES_PATH) else [local, shared]
    configured = bool(_configured(project.root))
    if configured and not dry_run:
        git(project.root, "config", "--local", "--remove-section", _KEY.rpartition(".")[0])
    return any([configured, *(_set_rule(project, path, rule, False, dry_run) for path, rule in rules)])


def _configured(root: str) -> str:
    return line(root, "config", "--local", "--get", _KEY, ok=(0, 1))


def _rules(project: Project) -> list[tuple[str, bytes]]:
    """One to commit, and one in git's own folder for the branches that are older than that commit."""
    local = os.path.join(project.root, line(project.root, "rev-parse", "--git-path", "info/attributes"))
    return [(project.path(ATTRIBUTES_PATH), _SHARED_RULE), (local, f"**/{layout.GRAPH_PATH} merge=navkg".encode())]


def _set_rule(project: Project, path: str, rule: bytes, wanted: bool, dry_run: bool) -> bool:
    with nullcontext() if dry_run else locked(project), transaction(os.path.dirname(path)) as changes:
        name = os.path.basename(path)
        lines = (changes.read(name) or b"").splitlines(keepends=True)
        others = [found for found in lines if found.strip() != rule]
        if (len(others) < len(lines)) == wanted:
            return False
        if wanted:
            others.append(b"\n" * bool(others and not others[-1].endswith(b"\n")) + rule + b"\n")
        if not dry_run:
            changes.put(name, b"".join(others)) if others else changes.delete(name)
    return True
