"""Searches that take a hook's whole time and leave nothing for the next one to build on."""

import time
from collections.abc import Callable
from functools import cached_property

from navkg.anchors.check import Checker
from navkg.anchors.tree import WorkingTree
from navkg.base.hints import TypeVar
from navkg.project.budget import OutOfTimeError

T = TypeVar("T")

_SUBJECT = "stalled searches"
_FAIR_SECONDS = 2.0  # with less, a search has not had its chance
_TRIES = 2  # one stall may be a busy machine
_PAUSE_SECONDS = 600  # which doubles with each further stall
_STALLED_SECONDS, _OTHER_SECONDS = 0.2, 1.0  # what a hook gives them, and the others, during a pause


class Stalls:
    """After two of them, searches get little time for a while. That is enough for one that a command has finished."""

    def __init__(self, checker: Checker) -> None:
        self._checker, self._tree = checker, checker.tree
        self._brief: dict[float, Checker] = {}

    def attempt(self, subject: str, search: Callable[[Checker], T]) -> T:
        """Raises `OutOfTimeError`."""
        count, until, stalled = self._known
        is_paused = self._tree.share.is_limited and time.time() < until
        checker = (
            self._within(_STALLED_SECONDS if subject in stalled else _OTHER_SECONDS) if is_paused else self._checker
        )
        is_fair, stored = checker.tree.share.seconds_left() >= _FAIR_SECONDS, self._tree.memo.stored
        try:
            found = search(checker)
        except OutOfTimeError:
            if is_paused:
                self._tree.project.warn("a search of the code is too slow for a hook; `navkg verify` finishes it")
            if self._tree.memo.stored == stored and (is_fair or is_paused):
                if is_fair and (count := count + 1) >= _TRIES:
                    until = time.time() + _PAUSE_SECONDS * 2 ** (count - _TRIES)
                self._keep(count, until, stalled | {subject})
            raise
        if subject in stalled:
            self._keep(*((count, until) if stalled - {subject} else (0, 0.0)), stalled - {subject})
        return found

    @cached_property
    def _known(self) -> tuple[int, float, set[str]]:
        """How often one has stalled, when the pause ends, and what they were about."""
        return self._tree.memo.get(_SUBJECT) or (0, 0.0, set())

    def _keep(self, count: int, until: float, stalled: set[str]) -> None:
        if (count, until, stalled) != self._known:
            self._known = count, until, stalled
            self._tree.memo.put(_SUBJECT, "", self._known)

    def _within(self, seconds: float) -> Checker:
        if seconds not in self._brief:
            tree = WorkingTree(self._tree.project.searching_at_most(seconds), self._tree.memo)
            self._brief[seconds] = Checker(tree, quick=True)
        return self._brief[seconds]
