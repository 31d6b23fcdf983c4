"""Whether a change undoes a remembered fix. The one owner of that rule.

It does if it puts the fix's old lines back, or takes its lines out and adds nothing that says the same. Lines that are
reworded or moved, and code that goes as a whole, only put the memory in doubt.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

from navkg.anchors.check import Checker
from navkg.anchors.evidence.fixes import is_back, old_lines_back
from navkg.anchors.evidence.lines import UNDER, tokens_of
from navkg.anchors.evidence.search import Search, standing
from navkg.anchors.tree import Tree
from navkg.base.record import Record
from navkg.base.secrets import withheld
from navkg.model import Anchor, Note

_LIKE_ENOUGH = 72


class Undone(Record):
    """The memory `id` rests on the `commits`, whose lines are `taken_out` of `path`, or their old ones `put_back`."""

    id: str
    type: str | None
    summary: str
    commits: tuple[str, ...]
    path: str
    symbol: str | None
    line: int
    taken_out: tuple[str, ...]
    put_back: tuple[str, ...]


def undone_fixes(notes: Sequence[Note], changed: Collection[str], before: Tree, after: Checker) -> list[Undone]:
    """One for each of `notes` whose fix the change undoes. `changed` has its files."""
    change, found = _Change(changed, before, after), []
    for note in notes:
        undoings = (change.undoing(note, anchor) for anchor in note.anchors if anchor.fix and anchor.watch)
        found += [first] if (first := next(filter(None, undoings), None)) else []
    return found


def wording(undone: Undone) -> list[str]:
    """Where, and then the lines as a diff has them."""
    where = f"{undone.path}:{undone.line}" + (f" ({undone.symbol})" if undone.symbol else "")
    lines = [*(f"- {line}" for line in undone.taken_out), *(f"+ {line}" for line in undone.put_back)]
    return [f"{where} undoes {', '.join(undone.commits)}", *lines]


class _Change:
    def __init__(self, paths: Collection[str], before: Tree, after: Checker) -> None:
        self._paths = sorted(path for path in paths if not path.startswith(".agent/"))
        self._earlier, self._checker = Checker(before, quick=after.quick), after
        self._before, self._after = Search(before), Search(after.tree)

    def undoing(self, note: Note, anchor: Anchor) -> Undone | None:
        now = self._checker.check(anchor)[1]
        if now is None or now.fingerprint == anchor.fingerprint or now.path in self._checker.unknown:
            return None
        if not (was := self._earlier.check(anchor)[1]):
            return None
        held, holds = _standing(self._before, anchor, was), _standing(self._after, anchor, now)
        lost = [line for line in held if line not in holds]
        were_back = old_lines_back(self._before, anchor, was)
        back = [line for line in old_lines_back(self._after, anchor, now) if line not in were_back]
        back = back if is_back(self._after, anchor, now, is_whole=not lost) else []
        out = lost if back else [line for line in lost if not self._is_said_again(line, anchor, was, now)]
        if not (back or (out and 2 * len(out) >= len(held))):
            return None
        text, region = self._after.text(now.path), self._after.region(now)
        return Undone(
            id=note.id,
            type=note.type,
            summary=withheld(note.summary),
            commits=anchor.fix,
            path=now.path,
            symbol=now.symbol,
            line=min((region.intersection(text.find(back[0])) if back else None) or region, default=1),
            taken_out=withheld(tuple(out)),
            put_back=withheld(tuple(back)),
        )

    def _is_said_again(self, line: str, anchor: Anchor, was: Anchor, now: Anchor) -> bool:
        """Whether most of what the fix brought with a line is in the new lines there, or in one like it elsewhere."""
        from rapidfuzz.fuzz import ratio

        code = line.rpartition(UNDER)[2]
        old = max(
            (other.rpartition(UNDER)[2] for other in anchor.removed), key=lambda one: ratio(code, one), default=""
        )
        brought = set(tokens_of(code)) - set(tokens_of(old)) or set(tokens_of(code))
        brought = {token for token in brought if re.match(r"\w", token)} or brought
        there = _code(self._after, now) - _code(self._before, was)
        beside = _code(self._after, now, outside=True) - _code(self._before, was, outside=True)
        elsewhere = (*beside, *self._new_lines.get(standing(now.path), ()))
        alike = [other for other in elsewhere if ratio(code, other, score_cutoff=_LIKE_ENOUGH)]
        said = {token for other in (*there, *alike) for token in tokens_of(other)}
        return 2 * len(brought & said) > len(brought)

    @cached_property
    def _new_lines(self) -> dict[tuple[str, bool], Counter[str]]:
        """By the standing of their files."""
        found: dict[tuple[str, bool], Counter[str]] = {}
        for search in (self._before, self._after):
            search.tree.load(self._paths)
        for path in self._paths:
            self._after.tree.share.require()
            new = _code(self._after, Anchor(path=path)) - _code(self._before, Anchor(path=path))
            found.setdefault(standing(path), Counter()).update(new)
        return found


def _standing(search: Search, anchor: Anchor, place: Anchor) -> list[str]:
    text, region = search.text(place.path), search.region(place)
    return [line for line in anchor.evidence if text.stands_in(line, region)]


def _code(search: Search, place: Anchor, *, outside: bool = False) -> Counter[str]:
    region, lines = search.region(place), search.text(place.path).lines
    return Counter(line.code for line in lines if line.code and (line.number in region) != outside)
