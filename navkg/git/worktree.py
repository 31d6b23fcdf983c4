"""What git knows about a project's files. Paths are from the project root, which may be below the repository's."""

import os
from collections.abc import Iterable

from navkg.base.errors import GitError
from navkg.git.run import fields, git, line, locate
from navkg.project import find_git_folder, may_be_sparse


def in_repository(root: str) -> bool:
    return find_git_folder(root) is not None


def inner_repositories(root: str, paths: Iterable[str]) -> set[str]:
    """The submodules, and other clones below `root`, that hold these files."""
    found = filter(None, (find_git_folder(os.path.dirname(os.path.join(root, path))) for path in paths))
    return {top[len(root) + 1 :].replace(os.sep, "/") for top, _ in found if len(top) > len(root)}


def require_repository(root: str) -> None:
    locate(root)


def is_tracked(root: str, path: str) -> bool:
    return bool(_listing(root, "--cached", "--", path))


def ignored_files(root: str, paths: Iterable[str]) -> set[str]:
    """The untracked files at or below `paths` that git ignores."""
    return set(_listing(root, "--others", "--ignored", "--exclude-standard", "--", *paths))


def is_ignored(root: str, path: str) -> bool:
    """Whether git would ignore a file at `path`, which need not exist."""
    try:
        return in_repository(root) and bool(git(root, "check-ignore", "--", path, ok=(0, 1)))
    except GitError:
        return False


def visible_files(root: str) -> list[str]:
    """The tracked files, and the new ones that git doesn't ignore."""
    return sorted(set(fields(git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))))


def marked_as(root: str, paths: Iterable[str], *attributes: str, values: tuple[str, ...] = ("set", "true")) -> set[str]:
    """Those of `paths` for which .gitattributes gives any of these one of the `values`."""
    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    rows = fields(git(root, "check-attr", "-z", "--stdin", *attributes, stdin=listed))
    return {path for path, value in zip(rows[::3], rows[2::3], strict=True) if value in values}


def left_out(root: str) -> dict[str, str]:
    """The object id of each file that a sparse checkout keeps off the disk, by path."""
    rows = (row.partition("\t") for row in (_listing(root, "-t", "--stage") if may_be_sparse(root) else ()))
    return {path: details.split()[2] for details, _, path in rows if details[0] == "S"}


def is_link(root: str, path: str) -> bool:
    """Whether git holds a symlink there. Without core.symlinks, as on Windows, it is a text file on disk."""
    rows = _listing(root, "--stage", "--", path) if os.path.isfile(os.path.join(root, path)) else []
    return any(row.startswith("120000 ") for row in rows)


def _listing(root: str, *arguments: str) -> list[str]:
    if not in_repository(root):
        return []
    try:
        return fields(git(root, "ls-files", "-z", *arguments))
    except GitError:  # no git, or it distrusts the repository: notes work without it
        return []


def prefix(root: str) -> str:
    """The project's path in its repository: empty, or ending in a slash."""
    return "" if locate(root)[0] == root else line(root, "rev-parse", "--show-prefix")


def status(root: str, folder: str, timeout: float | None = None, but: Iterable[str] = ()) -> list[tuple[str, str]]:
    """The two-letter code and the path of each file below `folder` that differs from the last commit, `but` those."""
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
    paths, settings = (f":(literal){folder}", *(f":(literal,exclude){path}" for path in but)), _without_filters(root)
    output = git(root, "status", *options, "--", *paths, timeout=timeout, settings=settings, literal=False)
    start = prefix(root)
    return [(row[:2], row[3:].removeprefix(start)) for row in fields(output)]


def _without_filters(root: str) -> dict[str, str]:
    """To compare a touched file, git would run the command that its attributes name."""
    keys = fields(git(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1)))
    if odd := next((key for key in keys if "=" in key), None):
        raise GitError(f"git's setting {odd!r} has a name that navkg can't switch off; rename that filter")
    return dict.fromkeys(keys, "")


def hooks_folder(root: str) -> str:
    """Where git looks for hooks, honouring core.hooksPath and linked worktrees."""
    return os.path.normpath(os.path.join(root, line(root, "rev-parse", "--git-path", "hooks")))


def uncommitted(root: str, folder: str) -> dict[str, str]:
    """Each changed file below `folder`, as `added`, `changed` or `removed` since the last commit."""
    changes: dict[str, str] = {}
    for code, path in status(root, folder):
        if "U" in code or code in ("AA", "DD"):
            raise GitError(f"{path} has an unresolved merge conflict")
        if code != "AD":
            changes.setdefault(path, "removed" if "D" in code else "added" if code[0] in "?A" else "changed")
    return changes


def commit_only(root: str, paths: list[str], message: str) -> str:
    """Commit `paths` as they are on disk, leaving whatever else is staged as it is. Returns the new commit."""
    present = [path for path in paths if os.path.lexists(os.path.join(root, path))]
    git(root, "update-index", "--add", "-z", "--stdin", stdin=b"".join(os.fsencode(path) + b"\0" for path in present))
    start = prefix(root)
    specs = b"".join(os.fsencode(f":(literal){start}{path}") + b"\0" for path in paths)
    from_input = ("--pathspec-from-file=-", "--pathspec-file-nul")
    # From the top, git needs no --git-dir, which would leak into the user's own hooks.
    git(locate(root)[0], "commit", "--quiet", "--only", f"--message={message}", *from_input, stdin=specs)
    return line(root, "rev-parse", "--short", "HEAD")
