"""How one anchor stands against the code."""

from collections.abc import Iterable
from functools import cached_property

from navkg.anchors.state import code_state, history_stamp
from navkg.anchors.tree import Tree, WorkingTree
from navkg.base.globs import is_glob
from navkg.base.hints import TYPE_CHECKING
from navkg.model import Anchor, anchor_text
from navkg.project import Project

if TYPE_CHECKING:
    from navkg.anchors.following.moves import Found, MoveSearch
    from navkg.anchors.following.past import Past

FRESH, MOVED, CHANGED, GONE = BEST_TO_WORST = ("fresh", "moved", "changed", "gone")
OUTDATED = (CHANGED, GONE)

Checked = tuple[str, Anchor | None]


class Checker:
    """Raises `OutOfTimeError` for an anchor that needs a search, once the budget's share for code is spent.

    A `quick` one is for reads: it fetches nothing into a partial clone, and looks no further for code that is still
    where it was found.
    """

    def __init__(self, tree: Tree, *, quick: bool = False) -> None:
        self.tree, self.quick = tree, quick
        self._checked: dict[Anchor, Checked] = {}
        self.unknown: set[str] = set()  # the checked paths whose code can't be read here. They count as fresh.

    @cached_property
    def past(self) -> "Past":
        from navkg.anchors.following.past import Past

        return Past(self.tree, fetch=not self.quick)

    @cached_property
    def state(self) -> str | None:
        """What a search of the whole code is remembered under. None for code that git holds, where none is."""
        return code_state(self.tree) if isinstance(self.tree, WorkingTree) else None

    @cached_property
    def _history(self) -> str:
        return f"{self.tree.head} {history_stamp(self.tree.project.root)}"

    def check(self, anchor: Anchor) -> Checked:
        """The anchor's freshness, and the anchor as it would be pinned now; None if it is gone."""
        if not (checked := self._checked.get(anchor)):
            pinned = self._respelled(anchor)
            checked = self._checked[anchor] = self._in_place(pinned) or self._elsewhere(pinned)
        return checked

    def _respelled(self, anchor: Anchor) -> Anchor:
        """An anchor that an earlier navkg pinned by its file's bytes, as today's would have pinned that version."""
        if anchor.symbol or not anchor.fingerprint or anchor.fingerprint == self.tree.fingerprint(anchor.path, None):
            return anchor
        memo, subject = self.tree.memo, f"respelled {anchor.path} {anchor.fingerprint}"
        if known := memo.get(subject):
            return anchor.replace(fingerprint=known)
        if memo.get(subject, self._history):  # it was looked for in vain
            return anchor
        from navkg.anchors.by_bytes import respelled

        if found := respelled(self.past, anchor):
            memo.put(subject, "", found)
        elif self.past.is_whole:
            memo.put(subject, self._history, True)
        return anchor.replace(fingerprint=found or anchor.fingerprint)

    def _in_place(self, anchor: Anchor) -> Checked | None:
        if not (anchor.symbol or anchor.fingerprint):
            if self.tree.has_match(anchor.path):
                return FRESH, anchor
            return self._unknown(anchor) if self.tree.is_out_of_reach(anchor.path) else None
        if now := self._at(anchor, anchor.path, anchor.symbol):
            is_same = not anchor.fingerprint or self.tree.is_as_pinned(now.path, now.symbol, anchor.fingerprint)
            return FRESH if is_same else CHANGED, now
        if self.tree.is_out_of_reach(anchor.path) or self.tree.is_too_large(anchor.path, anchor.symbol):
            return self._unknown(anchor)
        now = None if anchor.fingerprint else self._loosely(anchor)
        return (FRESH, now) if now else None

    def _unknown(self, anchor: Anchor) -> Checked:
        self.unknown.add(anchor.path)
        return FRESH, anchor

    def _at(self, anchor: Anchor, path: str, symbol: str | None) -> Anchor | None:
        fingerprint = self.tree.fingerprint(path, symbol)
        return anchor.replace(path=path, symbol=symbol, fingerprint=fingerprint) if fingerprint else None

    def _loosely(self, anchor: Anchor) -> Anchor | None:
        """An anchor written by hand may leave out the class, or name a symbol in a file that is only watched whole."""
        from navkg.anchors.naming import is_only_a_word, meant_by

        path, symbol = anchor.path, anchor.symbol or ""
        if len(meant := meant_by(symbol, self.tree.fingerprints(path))) == 1:
            return self._at(anchor, path, meant[0])
        is_whole = not self.tree.has_symbols(path) or is_only_a_word(path, self.tree.read(path) or b"", symbol)
        return self._at(anchor, path, None) if is_whole else None

    def _elsewhere(self, anchor: Anchor) -> Checked:
        if not isinstance(self.tree, WorkingTree):
            return self._arrived(anchor, self._search.new_place(anchor))
        subject = f"went to {anchor_text(anchor)} {anchor.fingerprint}"
        found, state = self.tree.memo.get(subject) or (None, None)
        checked = self._arrived(anchor, found)
        if (self.quick and checked[0] == MOVED) or state == self.state:
            return checked
        found = self._search.new_place(anchor)
        self.tree.memo.put(subject, "", (found, self.state))
        return self._arrived(anchor, found)

    @cached_property
    def _search(self) -> "MoveSearch":
        from navkg.anchors.following.moves import MoveSearch

        return MoveSearch(self.past)

    def _arrived(self, anchor: Anchor, found: "Found | None") -> Checked:
        if found is None:
            return GONE, None
        path, symbol, unchanged = found
        if not path:
            return self._unknown(anchor)
        there = self._in_place(anchor.at(path).replace(symbol=symbol))
        if there is None or there[1] is None:
            return GONE, None
        return MOVED if there[0] == FRESH or there[1].fingerprint == unchanged else CHANGED, there[1]


def overall(anchors: Iterable[Anchor], states: Iterable[str]) -> str:
    """A note's freshness: its anchors' worst. Globs are alternatives, as in `*.ts, *.tsx`, so their best counts."""
    pairs = list(zip(anchors, states, strict=True))
    patterns = [state for anchor, state in pairs if is_pattern(anchor)]
    others = [state for anchor, state in pairs if not is_pattern(anchor)]
    return worst([*others, min(patterns, key=BEST_TO_WORST.index, default=FRESH)])


def is_pattern(anchor: Anchor) -> bool:
    return is_glob(anchor.path) and not (anchor.symbol or anchor.fingerprint)


def worst(states: Iterable[str]) -> str:
    return max(states, key=BEST_TO_WORST.index)


def tree_of(project: Project) -> Tree:
    """The code that goes with a project's notes: for a snapshot, what git holds beside them."""
    if type(project) is not Project:
        from navkg.anchors.following.past import GitTree
        from navkg.index.snapshot import Snapshot

        if isinstance(project, Snapshot):
            return GitTree(project.origin, project.commit, project.blobs)
    return WorkingTree(project)
