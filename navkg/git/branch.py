"""Where this branch left the main line, and what has changed since."""

import os

from navkg.git.commits import differing
from navkg.git.run import fields, git, line
from navkg.git.worktree import require_repository, status

_USUAL_NAMES = ("main", "master", "trunk", "develop")
_REMOTES = ("upstream", "origin")


def main_line(root: str, timeout: float | None = None) -> list[str]:
    """The refs of the branch that work is merged into, here and on the remotes, but for the one checked out."""
    patterns = ("refs/heads", *(f"refs/remotes/{remote}" for remote in _REMOTES))
    output = git(root, "for-each-ref", "--format=%(refname)%09%(symref)%09%(HEAD)", *patterns, timeout=timeout)
    rows = [row.split("\t") for row in os.fsdecode(output).splitlines()]
    is_current = {ref: marker == "*" for ref, _, marker in rows}
    defaults = [target.split("/", 3)[-1] for ref, target, _ in rows if ref.endswith("/HEAD") and target]
    for name in (os.environ.get("GITHUB_BASE_REF"), *defaults, *_USUAL_NAMES):
        if refs := [ref for pattern in patterns if (ref := f"{pattern}/{name}") in is_current]:
            return [ref for ref in refs if not is_current[ref]] or ["HEAD"]
    return []


def fork_point(root: str, others: list[str], timeout: float | None = None) -> str | None:
    """The latest commit that HEAD shares with any of `others`; None if this clone has none."""
    return git(root, "merge-base", "HEAD", *others, ok=(0, 1, 128), timeout=timeout).decode().strip() or None


def changed_files(root: str, timeout: float | None = None) -> list[str]:
    """Since the branch left the main line or, where that isn't known, since the last commit."""
    require_repository(root)
    start = fork_point(root, main_line(root, timeout) or ["HEAD"], timeout)
    start = start or line(root, "rev-parse", "--verify", "--quiet", "HEAD", ok=(0, 1))
    return changed_since(root, start or None, timeout)


def changed_since(root: str, commit: str | None, timeout: float | None = None) -> list[str]:
    """The files that differ on disk from a commit, new and deleted ones too. With no commit, all of them."""
    untracked = ("ls-files", "-z", "--others", "--exclude-standard")
    if commit is None:
        return fields(git(root, *untracked, "--cached", timeout=timeout))
    # Unlike `git diff`, these never rewrite the index. diff-index would also list files that were merely touched.
    uncommitted = {path for _, path in status(root, ".", timeout)}
    return sorted(uncommitted.union(() if commit == "HEAD" else differing(root, commit, "HEAD", timeout)))
