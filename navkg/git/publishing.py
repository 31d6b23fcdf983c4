"""Whether a file's text may be copied into a note, or published. What git keeps out of a commit may not."""

import os
from collections.abc import Iterable, Iterator
from functools import cache

from navkg.base.errors import GitError
from navkg.base.text import with_slashes
from navkg.git.run import fields, find_program, git
from navkg.project import find_git_folder

# Any other filter commits something else than the file's text, as git-crypt does. LFS only stores it elsewhere.
_PLAIN = ("unspecified", "unset", "set", "", "lfs")


def kept_private(root: str, paths: Iterable[str | None]) -> dict[str, str]:
    """Those of `paths` whose text may not, each with the reason. A file need not exist. Where git fails, none may."""
    real_folder, repository = cache(os.path.realpath), cache(find_git_folder)
    if not repository(root) or not find_program("git"):
        return {}

    def places(path: str) -> Iterator[tuple[str, str]]:
        """In its own repository, and then that one's place in each around it, up to the project's."""
        folder, name = os.path.split(os.path.join(root, path))
        place = os.path.join(real_folder(folder), name)
        place = os.path.realpath(place) if os.path.islink(place) else place
        while found := repository(os.path.dirname(place)):
            yield found[0], with_slashes(place.removeprefix(os.path.join(found[0], "")))
            if found == repository(root):
                return
            place = found[0]

    asked: dict[str, dict[str, list[str]]] = {}
    for path in filter(None, paths):
        for top, inside in places(path):
            asked.setdefault(top, {}).setdefault(inside, []).append(path)
    reasons = ((files[inside], reason) for top, files in asked.items() for inside, reason in _in(top, list(files)))
    return {path: reason for typed, reason in reasons for path in typed}


def _in(top: str, paths: list[str]) -> list[tuple[str, str]]:
    listed = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)  # or a leading colon would be magic
    try:
        rows = fields(git(top, "check-attr", "-z", "--stdin", "filter", stdin=listed))
        # With the index, git would go through all of it for each path.
        matched = fields(git(top, "check-ignore", "--no-index", "-z", "--stdin", stdin=listed, ok=(0, 1)))
        tracked = set(fields(git(top, "ls-files", "-z"))) if matched else set()
    except GitError:
        return [(path, "git can't say whether it ignores this file") for path in paths]
    filtered = (path for path, name in zip(paths, rows[2::3], strict=True) if name not in _PLAIN)
    ignored = (path[2:] for path in matched if path[2:] not in tracked)
    return [
        *((path, "git filters this file, as it does to encrypt one") for path in filtered),
        *((path, "git ignores this file") for path in ignored),
    ]
