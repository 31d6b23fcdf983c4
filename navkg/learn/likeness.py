"""Which fixes are of one kind: those that change code in the same way, in the same places, under the same words."""

import math
import re
from binascii import crc32
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from navkg.anchors.evidence.wording import stems
from navkg.git.commits import Patch

# A mark is the hash of a trait, and its remainder says which of these it is a trait of.
_CODE, _PLACE, _WORDS = _ASPECTS = range(3)
_WEIGHTS = (0.55, 0.15, 0.3)
_MOST_MARKS = 100  # of one aspect
_MOST_LINES = 200
_COMMON = 80  # a mark that more fixes have tells nothing, and would take long to compare
_CHANCE = (8, 3, 3)  # as if each fix had so many more marks, so that two tiny ones aren't alike by chance
_ALIKE = 0.06
_TOKEN = re.compile(r"[^\W\d]\w*|[<>=!&|+-]+|[\[(?]")


def marks_of(title: str, patches: Mapping[str, Patch]) -> list[int]:
    """Hashes, so that no text is kept."""
    added = _traits([line for patch in patches.values() for line in patch.added])
    removed = _traits([line for patch in patches.values() for line in patch.removed])
    whole = {f"{path} {patch.added} {patch.removed}" for path, patch in patches.items()}  # for a fix made again
    places = {f"{path} {heading}" for path, patch in patches.items() for heading in ("", *patch.headings)}
    return [
        *_hashed(added ^ removed | whole, _CODE),
        *_hashed(places, _PLACE),
        *_hashed(stems(title) - {"fix"}, _WORDS),
    ]


def kinds(marks: Mapping[str, Sequence[int]]) -> list[tuple[list[str], float]]:
    """Every commit in one group, in the order given, with how alike the group's are on average, from 0 to 1.

    Two groups join only if they are alike on average, so no chain of pairs links what has nothing in common.
    """
    ids, alike = list(marks), _likeness(list(marks.values()))

    def average(pairs: list[tuple[int, int]]) -> float:
        return sum(alike[max(pair)].get(min(pair), 0) for pair in pairs) / max(1, len(pairs))

    groups = [[at] for at in range(len(ids))]
    close = [(-value, at, other) for at, row in enumerate(alike) for other, value in row.items() if value >= _ALIKE]
    for _, at, other in sorted(close):
        one, two = groups[at], groups[other]
        if one is not two and average([(a, b) for a in one for b in two]) >= _ALIKE:
            one += two
            for member in two:
                groups[member] = one
    return [
        ([ids[at] for at in sorted(group)], average([(a, b) for a in group for b in group if a < b]))
        for first, group in enumerate(groups)
        if group[0] == first
    ]


def _likeness(fixes: list[Sequence[int]]) -> list[dict[int, float]]:
    """Of each to the ones before it: a cosine for each aspect, in which a rare mark counts for more."""
    counts = Counter(mark for marks in fixes for mark in marks)
    rarity = {mark: math.log(1 + max(len(fixes), _COMMON) / count) for mark, count in counts.items()}
    holders: dict[int, list[tuple[int, float]]] = defaultdict(list)
    rows: list[dict[int, float]] = []
    for at, marks in enumerate(fixes):
        squares = [count * math.log(_COMMON) ** 2 for count in _CHANCE]
        for mark in marks:
            squares[mark % len(_ASPECTS)] += rarity[mark] ** 2
        scales = [math.sqrt(weight / square) for weight, square in zip(_WEIGHTS, squares, strict=True)]
        row: dict[int, float] = defaultdict(float)
        rows.append(row)
        for mark in (mark for mark in marks if 1 < counts[mark] <= _COMMON):
            own = rarity[mark] * scales[mark % len(_ASPECTS)]
            for other, theirs in holders[mark]:
                if other in row or mark % len(_ASPECTS) != _WORDS:  # which come last, and aren't enough alone
                    row[other] += own * theirs
            holders[mark].append((at, own))
    return rows


def _traits(lines: list[str]) -> set[str]:
    """Names, and each token with the next. A line's shape too, which a check keeps in other variables."""
    traits: set[str] = set()
    for line in lines[:_MOST_LINES]:
        tokens = _TOKEN.findall(line[:200])
        shape = ["_" if token.isidentifier() else token for token in tokens[1:]]
        traits.update((token for token in tokens if len(token) > 2), map(" ".join, pairwise(tokens)))
        if len(shape) - shape.count("_") > 1:
            traits.add(" ".join([tokens[0], *shape]))
    return traits


def _hashed(traits: Iterable[str], aspect: int) -> list[int]:
    """The smallest, so that two long diffs keep the same ones."""
    hashes = {(crc32(trait.encode(errors="replace")) >> 6) * len(_ASPECTS) + aspect for trait in traits}
    return sorted(hashes)[:_MOST_MARKS]
