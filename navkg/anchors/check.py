"""How one anchor stands against the code."""

import os
import time
from binascii import crc32
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from navkg.anchors.memo import file_stamp, history_stamp, index_stamp
from navkg.anchors.tree import Tree, WorkingTree
from navkg.base.globs import is_glob
from navkg.model import Anchor, anchor_text
from navkg.project import Project

if TYPE_CHECKING:
    from navkg.anchors.following.moves import Found, MoveSearch
    from navkg.anchors.following.past import Past

FRESH, MOVED, CHANGED, GONE = BEST_TO_WORST = ("fresh", "moved", "changed", "gone")
OUTDATED = (CHANGED, GONE)
_GONE_TRUSTED_SECONDS = 300
_UNFINISHED_TRUSTED_SECONDS = 60

Checked = tuple[str, Anchor | None]


class Checker:
    """With `patience`, it trusts recent searches for moved code, and gives all new ones that many seconds together.

    It doesn't trust a search in vain from before the time `changed_at`. `unsettled` has the anchors that it had no
    time to look for.
    """

    def __init__(self, tree: Tree, patience: float | None = None, changed_at: float = 0) -> None:
        self.tree = tree
        self.unsettled: set[Anchor] = set()
        self._patience = patience
        self._changed_at = changed_at
        self._past: Past | None = None
        self._search: MoveSearch | None = None
        self._checked: dict[Anchor, Checked] = {}

    @property
    def past(self) -> "Past":
        if self._past is None:
            from navkg.anchors.following.past import Past

            self._past = Past(self.tree)
        return self._past

    def check(self, anchor: Anchor) -> Checked:
        """The anchor's freshness, and the anchor as it would be pinned now; None if it is gone."""
        if anchor not in self._checked:
            pinned = self._respelled(anchor)
            self._checked[anchor] = self._in_place(pinned) or self._elsewhere(pinned)
            if pinned in self.unsettled:
                self.unsettled.add(anchor)
        return self._checked[anchor]

    def uncommitted(self) -> list[str] | None:
        """The files that are not as the last commit has them; None where git can't say."""
        return self._timed_past().uncommitted()

    def _respelled(self, anchor: Anchor) -> Anchor:
        """An anchor that an earlier navkg pinned by its file's bytes, as today's would have pinned that version."""
        if anchor.symbol or not anchor.fingerprint or anchor.fingerprint == self.tree.fingerprint(anchor.path, None):
            return anchor
        memo, subject = self.tree.memo, f"respelled {anchor.path} {anchor.fingerprint}"
        if known := memo.get(subject):
            return anchor.replace(fingerprint=known)
        history = f"{self.tree.head} {history_stamp(self.tree.project.root)}"
        if memo.get(subject, history):  # it was looked for in vain
            return anchor
        from navkg.anchors.by_bytes import respelled

        if found := respelled(self._timed_past(), anchor):
            memo.put(subject, "", found)
        elif self.past.is_settled():
            memo.put(subject, history, True)
        return anchor.replace(fingerprint=found or anchor.fingerprint)

    def _in_place(self, anchor: Anchor) -> Checked | None:
        if not (anchor.symbol or anchor.fingerprint):
            return (FRESH, anchor) if self.tree.has_match(anchor.path) else None
        if now := self._at(anchor, anchor.path, anchor.symbol):
            is_same = not anchor.fingerprint or self.tree.is_as_pinned(now.path, now.symbol, anchor.fingerprint)
            return FRESH if is_same else CHANGED, now
        if self.tree.is_out_of_reach(anchor.path):
            return FRESH, anchor
        now = None if anchor.fingerprint else self._loosely(anchor)
        return (FRESH, now) if now else None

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
            return self._arrived(anchor, self._searched(anchor))
        subject = f"went {anchor_text(anchor)} {anchor.fingerprint}"
        if (known := self.tree.memo.get(subject)) and (checked := self._trusted(anchor, subject, known)):
            return checked
        is_first, started = self._search is None, time.time()
        found = self._searched(anchor)
        if anchor not in self.unsettled:
            self.tree.memo.put(subject, "", (found, self._state, self._git_stamp, started, True))
        elif is_first:
            # One that twice had all the time there is would take it from every hook, and so is put off.
            put_off_at = started if known and not known[-1] else 0.0
            self.tree.memo.put(subject, "", (None, "", self._git_stamp, put_off_at, False))
        return self._arrived(anchor, found)

    def _trusted(
        self, anchor: Anchor, subject: str, known: tuple["Found | None", str, str, float, bool]
    ) -> Checked | None:
        found, state, git_stamp, started, is_finished = known
        age = time.time() - started
        if not is_finished:
            if not (self._patience and self.tree.project.deadline and 0 <= age < _UNFINISHED_TRUSTED_SECONDS):
                return None
            self.unsettled.add(anchor)
            return GONE, None
        checked = self._arrived(anchor, found)
        if found and checked[1] is None:
            return None
        is_recent = started > self._changed_at and 0 <= age < _GONE_TRUSTED_SECONDS
        if self._patience and (found or (is_recent and git_stamp == self._git_stamp)):
            return checked
        if not state or state != self._state:
            return None
        if self._patience:
            self.tree.memo.put(subject, "", (found, state, self._git_stamp, time.time(), True))
        return checked

    def _searched(self, anchor: Anchor) -> "Found | None":
        from navkg.anchors.following.moves import MoveSearch

        if self._search is None:
            self._search = MoveSearch(self._timed_past())
        found = self._search.new_place(anchor)
        if found is None and self.past.out_of_time():
            self.unsettled.add(anchor)
        return found

    def _timed_past(self) -> "Past":
        """The time runs from its first use."""
        if self._patience and self.past.give_up is None:
            give_up = time.monotonic() + self._patience
            self.past.give_up = min(give_up, self.tree.project.deadline or give_up)
        return self.past

    def _arrived(self, anchor: Anchor, found: "Found | None") -> Checked:
        if found is None:
            return GONE, None
        path, symbol, unchanged = found
        there = self._in_place(anchor.replace(path=path, symbol=symbol))
        if there is None or there[1] is None:
            return GONE, None
        return MOVED if there[0] == FRESH or there[1].fingerprint == unchanged else CHANGED, there[1]

    @cached_property
    def _git_stamp(self) -> str:
        """Changes with every `git add`, commit, pull and switch."""
        return f"{history_stamp(self.tree.project.root)} {index_stamp(self.tree.project.root)}"

    @cached_property
    def _state(self) -> str:
        """Stands for all that a search looks at. Empty where git can't say."""
        root, changed = self.tree.project.root, self.uncommitted()
        stamps = [(path, file_stamp(os.path.join(root, path))) for path in changed or ()]
        return "" if changed is None else f"{history_stamp(root)} {crc32(ascii(stamps).encode())}"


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
        from navkg.anchors.following.past import GitTree
        from navkg.index.snapshot import Snapshot

        if isinstance(project, Snapshot):
            return GitTree(project.origin, project.commit, project.blobs)
    return WorkingTree(project)
