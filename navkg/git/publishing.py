"""Whether a file's text may be copied into a note, or published. What git keeps out of a commit may not."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from navkg.base.errors import GitError
from navkg.base.text import with_slashes
from navkg.git.run import fields, find_program, git
from navkg.project import find_git_folder

# Any other filter commits something else than the file's text, as git-crypt does. LFS only stores it elsewhere.
_PLAIN = ("unspecified", "unset", "set", "", "lfs")
_FEW_FILES = 20  # of one folder; for more, its listing shows sooner that none is a link


def kept_private(root: str, paths: Iterable[str | None], *, may_be_links: bool = True) -> dict[str, str]:
    """Those of `paths` whose text may not, each with the reason. A file need not exist. Where git fails, none may."""
    if not (own := find_git_folder(root)) or not find_program("git"):
        return {}

    @cache
    def repository_of(folder: str) -> tuple[str, str] | None:
        parent = os.path.dirname(folder)
        may_be_top = parent == folder or os.path.lexists(os.path.join(folder, ".git"))
        return find_git_folder(folder) if may_be_top else repository_of(parent)

    asked: defaultdict[str, list[tuple[str, list[str], list[str]]]] = defaultdict(list)
    for folder, names, typed in _by_real_folder(root, paths, may_be_links):
        # In their own repository, and then that one's place in each around it, up to the project's.
        while found := repository_of(folder):
            prefix = os.path.join(folder, "").removeprefix(os.path.join(found[0], ""))
            asked[found[0]].append((prefix, names, typed))
            if found == own:
                break
            folder, inner = os.path.split(found[0])
            names = [inner] * len(typed)
    private: dict[str, str] = {}
    for top, folders in asked.items():
        # Without the dot, a leading colon would be magic.
        listed = "".join([f"./{prefix}" + f"\0./{prefix}".join(names) + "\0" for prefix, names, _ in folders])
        if reasons := dict(_in(top, os.fsencode(with_slashes(listed)))):
            files = ((prefix, *file) for prefix, names, typed in folders for file in zip(names, typed, strict=True))
            places = ((with_slashes(prefix + name), path) for prefix, name, path in files)
            private |= {path: reasons[inside] for inside, path in places if inside in reasons}
    return private


def _by_real_folder(
    root: str, paths: Iterable[str | None], may_be_links: bool
) -> Iterator[tuple[str, list[str], list[str]]]:
    """With links followed: a folder, the names that some have there, and those paths. Thousands share a few folders."""
    by_start: defaultdict[str, list[str]] = defaultdict(list)
    singly: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for path in filter(None, paths):
        by_start[path[: path.replace(os.sep, "/").rfind("/") + 1]].append(path)
    for start, typed in by_start.items():
        folder, cut = os.path.realpath(os.path.join(root, start)), len(start)
        if len(typed) > _FEW_FILES and not (may_be_links and _has_link(folder)):
            yield folder, [path[cut:] for path in typed], typed
            continue
        for path in typed:
            place = os.path.join(folder, path[cut:])
            parent, own = os.path.split(os.path.realpath(place) if os.path.islink(place) else place)
            singly[parent].append((own, path))
    for folder, files in singly.items():
        yield folder, [name for name, _ in files], [path for _, path in files]


def _has_link(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return any(map(os.DirEntry.is_symlink, entries))
    except (OSError, ValueError):
        return True


def _in(top: str, listed: bytes) -> list[tuple[str, str]]:
    try:
        rows = fields(git(top, "check-attr", "-z", "--stdin", "--all", stdin=listed))  # silent where none is set
        # With the index, git would go through all of it for each path.
        matched = fields(git(top, "check-ignore", "--no-index", "-z", "--stdin", stdin=listed, ok=(0, 1)))
        tracked = set(fields(git(top, "ls-files", "-z"))) if matched else set()
    except GitError:
        return [(path[2:], "git can't say whether it ignores this file") for path in fields(listed)]
    stated = zip(rows[::3], rows[1::3], rows[2::3], strict=True)
    filtered = (path[2:] for path, attribute, name in stated if attribute == "filter" and name not in _PLAIN)
    ignored = (path[2:] for path in matched if path[2:] not in tracked)
    return [
        *((path, "git filters this file, as it does to encrypt one") for path in filtered),
        *((path, "git ignores this file") for path in ignored),
    ]
