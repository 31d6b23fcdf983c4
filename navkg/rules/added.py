"""Which forbidden lines a change adds. Lines are compared by their text, so one that only moved is not new."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from operator import attrgetter

from navkg.anchors.check import Checker
from navkg.anchors.tree import Tree
from navkg.base.errors import GitError
from navkg.base.stray_bytes import as_formerly_read
from navkg.base.text import UNREADABLE
from navkg.model import Anchor, follows_this_code
from navkg.project.budget import OutOfTimeError
from navkg.rules.in_force import EXISTING, Rule, stated
from navkg.rules.lines import Match, matches, other_readings, text_of

# Of several equal lines in a file, the new one is that whose neighbours are new to it.
_IN_PLACE = [attrgetter("path", "key", *beside) for beside in (("above", "below"), ("above",), ("below",), ())]
_TEXT = attrgetter("key")


class Reach:
    """Where a rule binds in the checker's tree: at its anchors, and where their code has moved to."""

    def __init__(self, rule: Rule, checker: Checker) -> None:
        self.rule, self.tree, self._checker = rule, checker.tree, checker

    @cached_property
    def _anchors(self) -> list[Anchor]:
        # A source's anchor that matches nothing here has not moved: it is about other code.
        own = self.rule.anchors if follows_this_code(self.rule.note) else ()
        own = (*own, *(moved for anchor in own for moved in self._left_for(anchor)))
        return list(dict.fromkeys((*self.rule.anchors, *own, *filter(None, map(self._now, own)))))

    def _left_for(self, anchor: Anchor) -> list[Anchor]:
        from navkg.rules.departures import places_left_for

        try:
            paths = places_left_for(self._checker.past, anchor, self.rule.note.path)
        except (OutOfTimeError, GitError):  # in a hook, or before the first commit
            return []
        return [anchor.at(path) for path in paths]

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
            before.spans(anchor.path).get(anchor.symbol) if anchor.symbol else before.has_match(anchor.path)
            for anchor in self._around(line, self.tree)
        )

    def _around(self, line: Match, tree: Tree) -> list[Anchor]:
        def has_line(path: str, symbol: str) -> bool:
            return any(first <= line.number <= last for first, last in tree.spans(path).get(symbol, ()))

        in_file = (one for one in self._anchors if one.path == line.path or one.covers(line.path))
        return [one for one in in_file if not one.symbol or has_line(one.path, one.symbol)]


def matching(rules: Sequence[Rule], tree: Tree, paths: Iterable[str]) -> list[list[Match]]:
    """For each rule, the lines of these files that hold its text, within its reach or not."""
    code = sorted(path for path in paths if ".agent" not in path.split("/"))
    found: list[list[Match]] = [[] for _ in rules]
    for path, data in zip(code, tree.read_many(code), strict=True):
        text = text_of(data)
        former = text_of(as_formerly_read(data)) if data and UNREADABLE in text else ""
        for rule, lines in zip(rules, found, strict=True):
            lines += matches(rule, path, text, former, other_readings(data, rule.patterns) if data and former else ())
    return found


def added(reach: Reach, now: list[Match], old: list[Match], before: Tree) -> list[Match]:
    """Those of the lines `now` that are within reach, and that the same files didn't have there `before`."""
    inside, outside = reach.split(now, reach.tree)
    old_inside, old_outside = reach.split(old, before)
    existing = Counter(stated(reach.rule.note, EXISTING))
    digests = {line: line.former_digest if line.former_digest in existing else line.digest for line in inside}
    counts = Counter(digests.values())
    for key in _IN_PLACE:
        inside, old_inside = _unpaired(inside, old_inside, key)
    inside = _unpaired(inside, old_inside)[0]
    if left_outside := _unpaired(old_outside, outside)[0]:
        arrived = [line for line in inside if reach.is_new_place(line, before)]
        came_along = set(arrived) - set(_unpaired(arrived, left_outside)[0])
        inside = [line for line in inside if line not in came_along]
    return [line for line in inside if counts[digests[line]] > existing[digests[line]]]


def _unpaired(
    first: list[Match], second: list[Match], key: Callable[[Match], Hashable] = _TEXT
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
