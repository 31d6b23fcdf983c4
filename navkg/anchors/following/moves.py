"""Where anchored code went, when it is no longer in its place.

It is followed through each change that took it from a place, since a commit is small and the whole tree is not.
"""

from collections.abc import Sequence
from functools import cache, cached_property

from navkg.anchors.following.change import Change, language, nearness, only_best
from navkg.anchors.following.past import GitTree, Past, holds
from navkg.anchors.following.successors import Successors, prints_as, tokens_of
from navkg.anchors.tree import Tree
from navkg.base import globs
from navkg.base.errors import GitError
from navkg.base.text import composed
from navkg.model import Anchor, last_name
from navkg.symbols.grammars import clean

Place = tuple[str, str | None]  # a path, and a symbol in it
Found = tuple[str, str | None, str | None]  # a place, and the fingerprint that the code has there if it is unchanged

_UNKNOWN: Found = ("", None, None)  # it may be where it was, in another checkout
_MAX_MOVES = 8


class MoveSearch:
    """For any number of anchors, which share what is read and compared."""

    def __init__(self, past: Past) -> None:
        self._past, self._tree = past, past.tree
        self._changes: dict[tuple[str, Tree], tuple[Change, Successors]] = {}
        self._texts: dict[str, bytes] = {}
        self._is_ignored = cache(self._tree.is_ignored)

    def new_place(self, anchor: Anchor) -> Found | None:
        """A file that git ignores and has never held leaves no trail, and its like elsewhere is only a sample."""
        return self._searched(anchor) or (_UNKNOWN if self._is_ignored(anchor.path) else None)

    def _searched(self, anchor: Anchor) -> Found | None:
        try:
            path = anchor.path
            if composed(path) not in self._uncommitted and self._is_ignored(path) and not self._past.deletions(path):
                return None
            if not (anchor.symbol or anchor.fingerprint):
                return self._area(anchor.path)
            place, before = self._followed(anchor)
            if not place and anchor.fingerprint and before is not self._tree:
                place = self._same_code(anchor, before if isinstance(before, GitTree) else None)
            return place and (*place, self._if_unchanged(anchor, place))
        except GitError:
            self._tree.share.require()
            return None

    def _followed(self, anchor: Anchor) -> tuple[Place | None, Tree | None]:
        """Where its changes took it, and else the tree in which anything like it is no more than a twin."""
        path, symbol, judged = anchor.path, anchor.symbol, None
        if not anchor.fingerprint:  # a name written by hand may be no symbol's whole name
            symbol = self._meant(anchor)
        for _ in range(_MAX_MOVES):
            if not (departure := self._departure(path, symbol)):
                break
            # A file that was reformatted as it moved is known only by its fingerprint.
            judged = departure[1] if symbol else departure[0]
            change, successors = self._change(*departure)
            if symbol:
                new: Place | None = successors.of((path, symbol), anchor.fingerprint)
            else:
                new = (file, None) if (file := change.file_after(path)) else None
            if new is None:
                break
            path, symbol = new
            if holds(self._tree, path, symbol):
                return (path, symbol or anchor.symbol), None
        return None, judged

    def _meant(self, anchor: Anchor) -> str | None:
        departure = self._departure(anchor.path, None) if self._tree.read(anchor.path) is None else None
        return None if departure and anchor.symbol not in departure[0].fingerprints(anchor.path) else anchor.symbol

    def _departure(self, path: str, symbol: str | None) -> tuple[GitTree, Tree] | None:
        """The trees before and after the change that last took the code from this place."""
        if composed(path) in self._uncommitted and holds(self._last_commit, path, symbol):
            return self._last_commit, self._tree
        for change, _ in self._changes.values():  # files tend to move together
            if composed(path) in change.removed and holds(change.before, path, symbol):
                return change.before, change.after
        for _, after, before in self._past.versions(self._tree.head, path):
            if holds(after, path, symbol):
                break
            if before and all(holds(tree, path, symbol) for tree in before):
                return before[0], after
        return None

    def _area(self, pattern: str) -> Found | None:
        """For an anchor that only says where: a folder, a glob, or a file written by hand."""
        for _ in range(_MAX_MOVES):
            departure = self._emptied(pattern)
            change = departure and self._change(*departure)[0]
            if not change or not (new := change.file_after(pattern) or change.pattern_after(pattern)):
                break
            if self._tree.has_match(pattern := new):
                return pattern, None, None
        return None

    def _emptied(self, pattern: str) -> tuple[GitTree, Tree] | None:
        if all(map(globs.is_glob, pattern.split("/"))) or ".." in pattern.split("/"):  # no folder to follow
            return None
        self._tree.share.require()
        if any(globs.matches(pattern, path) for path in self._uncommitted):
            return self._last_commit, self._tree
        start = globs.fixed_folder(pattern) if globs.is_glob(pattern) else pattern.strip("/")
        for parent, commit, paths in self._past.deletions(start):
            if any(globs.matches(pattern, path) for path in paths):
                return self._past.at(parent), self._past.at(commit)
        return None

    def _same_code(self, anchor: Anchor, before: GitTree | None) -> Place | None:
        """For code that came back in a later change, or whose past git doesn't have."""
        paths = self._tree.code_changed_since(before.head) if before else self._tree.paths()
        paths = [path for path in paths if language(path) == language(anchor.path) and not path.startswith(".agent/")]
        same = [place for place in self._places(anchor, paths) if self._tree.is_as_pinned(*place, anchor.fingerprint)]
        if before and same:
            change = self._change(before, self._tree)[0]
            sources = {place: change.file_before(place[0]) for place in same}
            same = [place for place, was in sources.items() if not (was and holds(before, was, place[1]))]
        elif not before and anchor.symbol:
            twins = self._tree.seen_beside(anchor.path, anchor.symbol, anchor.fingerprint or "")
            if not same:  # it may have been renamed in its file
                places = ((anchor.path, name) for name in self._tree.fingerprints(anchor.path))
                same = [place for place in places if self._if_unchanged(anchor, place)]
            same = [place for place in same if place[0] != anchor.path or place[1] not in twins]
        return only_best((place, (place[1] == anchor.symbol, *nearness(anchor.path, place[0]))) for place in same)

    def _places(self, anchor: Anchor, paths: Sequence[str]) -> list[Place]:
        """Those of the symbol's name, each with its fingerprint worked out."""
        name, places = last_name(anchor.symbol or ""), list[Place]()
        unread = [path for path in paths if path not in self._texts] if name else []
        for path, data in zip(unread, self._tree.read_many(unread), strict=True):
            self._tree.share.require()
            self._texts[path] = clean(data or b"")
        for path in paths:
            self._tree.share.require()
            if not name:
                places += [(path, None)] if self._tree.fingerprint(path, None) else []
            elif name.encode() in self._texts[path]:
                places += [(path, other) for other in self._tree.fingerprints(path) if last_name(other) == name]
        return places

    def _if_unchanged(self, anchor: Anchor, place: Place) -> str | None:
        """The fingerprint there, if only a name sets that code apart from what was pinned."""
        path, symbol = place
        if not (anchor.symbol and symbol) or symbol == anchor.symbol:
            return None
        tokens = tokens_of(path, self._tree.read(path) or b"").get(symbol, [])
        is_same = anchor.fingerprint in set(prints_as(anchor.symbol, symbol, tokens))
        return self._tree.fingerprint(*place) if is_same else None

    def _change(self, before: GitTree, after: Tree) -> tuple[Change, Successors]:
        if (before.head, after) not in self._changes:
            change = Change(before, after)
            self._changes[before.head, after] = change, Successors(change)
        return self._changes[before.head, after]

    @property
    def _last_commit(self) -> GitTree:
        return self._past.at(self._tree.head)

    @cached_property
    def _uncommitted(self) -> set[str]:
        """The files of the last commit that are no longer as it has them."""
        paths = self._tree.uncommitted or []
        if paths:
            self._last_commit.load(paths)
        return {composed(path) for path in paths if self._last_commit.read(path) is not None}
