"""The files as they are staged for the next commit."""

import os
from collections.abc import Iterable, Iterator

from navkg.base.errors import GitError
from navkg.git import partial
from navkg.git.run import fields, git, line, locate

REGULAR_FILE = ("100644", "100755")


def _index() -> dict[str, str]:
    # Under `commit -a` and `commit FILE`, git stages into a temporary index and names it here.
    path = os.environ.get("GIT_INDEX_FILE")
    return {"GIT_INDEX_FILE": os.path.abspath(path)} if path else {}


def staged_changes(root: str) -> set[str]:
    """What the commit adds, changes or removes. Works before the first commit too."""
    return set(fields(git(root, "diff", "--cached", "--name-only", "--no-renames", "--relative", "-z", env=_index())))


def being_merged(root: str) -> list[str]:
    """The other parents of the next commit, during a merge."""
    try:
        with open(os.path.join(locate(root)[1], "MERGE_HEAD"), encoding="ascii", errors="replace") as file:
            return [name for name in file.read().split() if name.isalnum()]
    except OSError:
        return []


def staged_blobs(root: str) -> dict[str, str]:
    """The object id of each staged regular file, by path."""
    blobs = {}
    for row in fields(git(root, "ls-files", "--stage", "-z", env=_index())):
        details, _, path = row.partition("\t")
        mode, object_id, stage = details.split()
        if mode in REGULAR_FILE and stage == "0":
            blobs[path] = object_id
    return blobs


def submodule_commits(root: str, commit: str | None = None) -> dict[str, str]:
    """The commit that each submodule is at, by its folder: in `commit`, or else as staged."""
    listing = ("ls-tree", "-r", "-z", commit) if commit else ("ls-files", "--stage", "-z")
    rows = (row.partition("\t") for row in fields(git(root, *listing, env={} if commit else _index())))
    return {path: details.split()[2 if commit else 1] for details, _, path in rows if details.startswith("160000")}


def read_blobs(root: str, names: Iterable[str], *, fetch: bool = True) -> Iterator[bytes | None]:
    """The content of each object, named by id or as `REV:PATH`; None for one that is missing or no file.

    What a partial clone lacks is fetched in one batch or, without `fetch`, is missing.
    """
    wanted = [name if "\n" not in name else "" for name in names]
    if not wanted:
        return
    if partial.is_partial(root):
        wanted = _present(root, wanted, fetch)
    output = git(root, "cat-file", "--batch", stdin=b"".join(os.fsencode(name) + b"\n" for name in wanted))
    position = 0
    for _ in wanted:
        end = output.index(b"\n", position)
        described, _, size = output[position:end].rpartition(b" ")
        position = end + 1
        if size.isdigit():
            yield output[position : position + int(size)] if described.endswith(b" blob") else None
            position += int(size) + 1
        else:
            yield None


def _present(root: str, names: list[str], fetch: bool) -> list[str]:
    """`names`, with a blank for each that a partial clone still lacks: cat-file would give up at the first."""
    ids = {name: _object_id(root, name, fetch) if ":" in name else name for name in names}
    lacking = partial.missing(root, filter(None, ids.values()))
    if lacking and fetch:
        partial.fetch(root, lacking)
        lacking = set()
    return ["" if ids[name] in lacking else ids[name] for name in names]


def _object_id(root: str, name: str, fetch: bool) -> str:
    revision, _, path = name.partition(":")
    if not revision:  # a stage of the index
        return line(root, "rev-parse", "--verify", "--quiet", name, ok=(0, 1, 128))
    try:
        row = (partial.git_fetching if fetch else git)(root, "ls-tree", "-z", revision, "--", path)
    except GitError:  # as with cat-file, a commit that isn't there has no files
        return ""
    return row.partition(b"\t")[0].rpartition(b" ")[2].decode()


def committed_file(root: str, path: str) -> bytes | None:
    try:
        return next(read_blobs(root, [f"HEAD:./{path}"]))
    except GitError:
        return None
