"""Where the files under a rule went. It goes with them, also if they scattered or their old name is used again."""

from collections.abc import Iterator

from navkg.anchors.following.change import Change
from navkg.anchors.following.past import GitTree, Past
from navkg.anchors.tree import Tree
from navkg.base import globs
from navkg.model import Anchor


def places_left_for(past: Past, anchor: Anchor, note_path: str | None) -> list[str]:
    """For each change since the note was committed that took most of the pattern's files: their folder, or each."""
    pattern = anchor.path
    if globs.is_glob(pattern.partition("/")[0]) or ".." in pattern.split("/"):
        return []
    places: list[str] = []
    for before, after, count in _removals(past, anchor):
        if after is not past.tree and not (note_path and after.read(note_path)):
            break
        had = list(filter(anchor.covers, before.paths()))
        if 2 * count > len(had):
            change = Change(before, after)
            folder = change.file_after(pattern) or change.pattern_after(pattern)
            places += [folder] if folder else filter(None, map(change.file_after, had))
    return [place for place in places if place != pattern]


def _removals(past: Past, anchor: Anchor) -> Iterator[tuple[GitTree, Tree, int]]:
    """Newest first: the trees around a change, and how many of the pattern's files it took."""
    tree, pattern = past.tree, anchor.path
    touched = filter(anchor.covers, tree.uncommitted or ())
    if gone := [path for path in touched if tree.read(path) is None]:
        yield past.at(tree.head), tree, len(gone)
    start = globs.fixed_folder(pattern) if globs.is_glob(pattern) else pattern.strip("/")
    for parent, commit, paths in past.deletions(start):
        if count := sum(map(anchor.covers, paths)):
            tree.share.require()
            yield past.at(parent), past.at(commit), count
