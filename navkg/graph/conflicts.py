"""Merge versions of graph.json as git hands them over: to the driver, in its stages, or between conflict markers."""

import re
from collections.abc import Callable
from pathlib import Path

from navkg.base.errors import GitError
from navkg.base.files import replace_file
from navkg.base.transaction import transaction
from navkg.git import staged
from navkg.graph.merge import merge_graphs
from navkg.notes import graphfile, layout
from navkg.project import Project

_MARKER = re.compile(rb"(<|\||=|>)\1{6,}(?:\s|$)")
# Which of base, ours and theirs the lines after each marker belong to.
_OWNERS = {b"<": (1,), b"|": (0,), b"=": (2,), b">": (0, 1, 2)}


def merged(base: bytes | None, ours: bytes, theirs: bytes, warn: Callable[[str], None]) -> bytes:
    """`base` is empty where both sides added the file."""
    old, mine, other = map(graphfile.load_graph, (base or None, ours, theirs))
    return graphfile.dump_graph(merge_graphs(old, mine, other, warn))


def merge_files(base: str, ours: str, theirs: str, warn: Callable[[str], None]) -> None:
    """The merge driver: the result replaces `ours`, which a refusal leaves as it was."""
    old, mine, other = (Path(path).read_bytes() for path in (base, ours, theirs))
    replace_file(ours, merged(old, mine, other, warn))


def mend(project: Project) -> bool:
    """Replace a graph.json that holds conflict markers by the merge of its sides. Call it with the writers' lock."""
    stored = graphfile.read_graph_bytes(project) or b""
    if not graphfile.has_conflict_markers(stored):
        return False
    try:
        base, ours, theirs = staged.read_blobs(project.root, (f":{stage}:./{layout.GRAPH_PATH}" for stage in (1, 2, 3)))
    except GitError:
        base = ours = theirs = None
    if ours is None or theirs is None:  # staged or committed with its markers
        base, ours, theirs = _sides(stored)
    try:
        data = merged(base, ours, theirs, project.warn)
    except graphfile.CorruptGraphError:
        raise graphfile.CorruptGraphError(
            f"{layout.GRAPH_PATH} holds merge conflict markers, and one of its sides is not a valid graph. "
            f"Mend it by hand, or take one side with `git checkout --ours {layout.GRAPH_PATH}`"
        ) from None
    with transaction(project.root, scratch=project.path(".agent")) as changes:
        changes.expect(layout.GRAPH_PATH, stored)
        changes.put(layout.GRAPH_PATH, data)
    return True


def _sides(data: bytes) -> tuple[bytes | None, bytes, bytes]:
    """The base is known only from the diff3 style. Without it, whatever either side has is kept."""
    sides: tuple[list[bytes], ...] = ([], [], [])
    owners, has_base = _OWNERS[b">"], False
    for line in data.splitlines(keepends=True):
        if marker := _MARKER.match(line):
            owners, has_base = _OWNERS[marker[1]], has_base or marker[1] == b"|"
        else:
            for owner in owners:
                sides[owner].append(line)
    base, ours, theirs = (b"".join(lines) for lines in sides)
    return base if has_base else None, ours, theirs
