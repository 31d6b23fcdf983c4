"""Which forbidden lines a change adds. Lines are compared by their text, so one that only moved is not new."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

from navkg.anchors.check import Checker
from navkg.anchors.tree import Tree
from navkg.base import globs
from navkg.model import Anchor, follows_this_code
from navkg.project.budget import OutOfTimeError
from navkg.rules.in_force import EXISTING, Rule, stated
from navkg.rules.lines import Match, matches, text_of

# Of several equal lines in a file, the new one is that whose neighbours are new to it.
_IN_PLACE: tuple[Callable[[Match], Hashable], ...] = (
    lambda line: (line.path, line.above, line.key, line.below),
    lambda line: (line.path, line.above, line.key),
    lambda line: (line.path, line.key, line.below),
    lambda line: (line.path, line.key),
)


class Reach:
    """Where a rule binds in the checker's tree: at its anchors, and where their code has moved to."""

    def __init__(self, rule: Rule, checker: Checker) -> None:
        self.rule, self.tree, self._checker = rule, checker.tree, checker
        self._spans: dict[tuple[Tree, str], dict[str, tuple[tuple[int, int], ...]]] = {}

    @cached_property
    def _anchors(self) -> list[Anchor]:
        # A source's anchor that matches nothing here has not moved: it is about other code.
        own = self.rule.anchors if follows_this_code(self.rule.note) else ()
        return [*self.rule.anchors, *filter(None, map(self._now, own))]

    def _now(self, anchor: Anchor) -> Anchor | None:
        try:
            return self._checker.check(anchor)[1]
        except OutOfTimeError:  # in a hook; the commit check has the time
            return None

    def split(self, lines: Iterable[Match], tree: Tree) -> tuple[list[Match], list[Match]]:
        """A tree's lines within reach, and the others."""
        inside: list[Match] = []
        outside: list[Match] = []
        for line in lines:
            (inside if not self.rule.anchors or self._around(line, tree) else outside).append(line)
        return inside, outside

    def is_new_place(self, line: Match, before: Tree) -> bool:
        """Whether the anchored code around a line has only now come there, or by that name."""
        return not any(
            self._spans_of(anchor, before) if anchor.symbol else before.has_match(anchor.path)
            for anchor in self._around(line, self.tree)
        )

    def _around(self, line: Match, tree: Tree) -> list[Anchor]:
        return [
            anchor
            for anchor in self._anchors
            if (anchor.path == line.path or globs.matches(anchor.path, line.path))
            and (not anchor.symbol or any(first <= line.number <= last for first, last in self._spans_of(anchor, tree)))
        ]

    def _spans_of(self, anchor: Anchor, tree: Tree) -> tuple[tuple[int, int], ...]:
        if (tree, anchor.path) not in self._spans:
            self._spans[tree, anchor.path] = tree.spans(anchor.path)
        return self._spans[tree, anchor.path].get(anchor.symbol or "", ())


def matching(rules: Sequence[Rule], tree: Tree, paths: Iterable[str]) -> list[list[Match]]:
    """For each rule, the lines of these files that hold its text, within its reach or not."""
    code = sorted(path for path in paths if ".agent" not in path.split("/"))
    found: list[list[Match]] = [[] for _ in rules]
    for path, data in zip(code, tree.read_many(code), strict=True):
        text = text_of(data)
        for rule, lines in zip(rules, found, strict=True):
            lines += matches(rule, path, text)
    return found


def added(reach: Reach, now: list[Match], old: list[Match], before: Tree) -> list[Match]:
    """Those of the lines `now` that are within reach, and that the same files didn't have there `before`."""
    inside, outside = reach.split(now, reach.tree)
    old_inside, old_outside = reach.split(old, before)
    existing = Counter(stated(reach.rule.note, EXISTING))
    counts = Counter(line.digest for line in inside)
    for key in _IN_PLACE:
        inside, old_inside = _unpaired(inside, old_inside, key)
    inside = _unpaired(inside, old_inside, _text)[0]
    if left_outside := _unpaired(old_outside, outside, _text)[0]:
        arrived = [line for line in inside if reach.is_new_place(line, before)]
        came_along = set(arrived) - set(_unpaired(arrived, left_outside, _text)[0])
        inside = [line for line in inside if line not in came_along]
    return [line for line in inside if counts[line.digest] > existing[line.digest]]


def _text(line: Match) -> str:
    return line.key


def _unpaired(
    first: list[Match], second: list[Match], key: Callable[[Match], Hashable]
) -> tuple[list[Match], list[Match]]:
    """What is left of each list once its lines are paired off, one for one, with equal lines of the other."""

    def rest(lines: list[Match], others: list[Match]) -> list[Match]:
        free, left = Counter(map(key, others)), []
        for line in lines:
            free[key(line)] -= 1
            if free[key(line)] < 0:
                left.append(line)
        return left

    return rest(first, second), rest(second, first)
