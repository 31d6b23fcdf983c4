"""How one anchor stands against the code."""

import os
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from navkg.anchors.tree import Tree, WorkingTree
from navkg.globs import is_glob
from navkg.model import Anchor, anchor_text
from navkg.project import Project, find_git_folder

if TYPE_CHECKING:
    from navkg.anchors.past import Past

FRESH, MOVED, CHANGED, GONE = BEST_TO_WORST = ("fresh", "moved", "changed", "gone")
OUTDATED = (CHANGED, GONE)
_GONE_TRUSTED_SECONDS = 300


class Checker:
    """With `patience`, it trusts recent searches for moved code, and ends a new one after that many seconds."""

    def __init__(self, tree: Tree, patience: float | None = None) -> None:
        self.tree = tree
        self._patience = patience
        self._past: Past | None = None

    @property
    def past(self) -> "Past":
        from navkg.anchors.past import Past

        if self._past is None:
            self._past = Past(self.tree)
        return self._past

    def check(self, anchor: Anchor) -> tuple[str, Anchor | None]:
        """The anchor's freshness, and the anchor as it would be pinned now; None if it is gone."""
        if not (anchor.symbol or anchor.fingerprint):
            return (FRESH, anchor) if self.tree.has_match(anchor.path) else (GONE, None)
        now = self._at(anchor.path, anchor.symbol)
        if now:
            return FRESH if anchor.fingerprint in (None, now.fingerprint) else CHANGED, now
        if self.tree.is_out_of_reach(anchor.path):
            return FRESH, anchor
        if not anchor.fingerprint:
            now = self._loosely(anchor.path, anchor.symbol or "")
            return FRESH if now else GONE, now
        if now := self._elsewhere(anchor):
            return MOVED if now.fingerprint == anchor.fingerprint else CHANGED, now
        return GONE, None

    def _at(self, path: str, symbol: str | None) -> Anchor | None:
        fingerprint = self.tree.fingerprint(path, symbol)
        return Anchor(path=path, symbol=symbol, fingerprint=fingerprint) if fingerprint else None

    def _loosely(self, path: str, symbol: str) -> Anchor | None:
        """An anchor written by hand may leave out the class, or name a symbol in a file that is only watched whole."""
        from navkg.symbols.read import supports

        if not supports(path):
            return self._at(path, None)
        meant = [name for name in self.tree.fingerprints(path) if name.endswith(f".{symbol}")]
        return self._at(path, meant[0]) if len(meant) == 1 else None

    def _elsewhere(self, anchor: Anchor) -> Anchor | None:
        subject, on_disk = f"moved {anchor_text(anchor)} {anchor.fingerprint}", isinstance(self.tree, WorkingTree)
        if on_disk and self._patience and (known := self.tree.memo.get(subject)):
            place, index, searched = known
            if place and (now := self._at(*place)):
                return now
            if not place and index == self._index_stamp() and 0 <= time.time() - searched < _GONE_TRUSTED_SECONDS:
                return None
        from navkg.anchors.moves import new_place

        if self._patience:
            give_up = time.monotonic() + self._patience
            self.past.give_up = min(give_up, self.tree.project.deadline or give_up)
        place = new_place(self.past, anchor)
        if on_disk:
            self.tree.memo.put(subject, "", (place, self._index_stamp(), time.time()))
        return self._at(*place) if place else None

    def _index_stamp(self) -> int:
        """Changes with every `git add`, pull and switch."""
        found = find_git_folder(self.tree.project.root)
        index = os.path.join(found[1], "index") if found else ""
        return os.stat(index).st_mtime_ns if os.path.exists(index) else 0


def overall(anchors: Iterable[Anchor], states: Iterable[str]) -> str:
    """A note's freshness: its anchors' worst. Globs are alternatives, as in `*.ts, *.tsx`, so their best counts."""
    patterns: list[str] = []
    others: list[str] = []
    for anchor, state in zip(anchors, states, strict=True):
        (patterns if is_glob(anchor.path) and not (anchor.symbol or anchor.fingerprint) else others).append(state)
    return worst([*others, min(patterns, key=BEST_TO_WORST.index, default=FRESH)])


def worst(states: Iterable[str]) -> str:
    return max(states, key=BEST_TO_WORST.index)


def tree_of(project: Project) -> Tree:
    """The code that goes with a project's notes: for a snapshot, what git holds beside them."""
    if type(project) is not Project:
        from navkg.anchors.past import GitTree
        from navkg.index.snapshot import Snapshot

        if isinstance(project, Snapshot):
            return GitTree(project.origin, project.commit, project.blobs)
    return WorkingTree(project)
