"""Memories that say the same thing, or opposite things. Hints for a person: nothing is merged on a score."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from navkg.index.words import stem
from navkg.model import Note, name_key

DISTINCT = "distinct-from"  # the link by which a person says that two memories both hold

_NEGATIONS = frozenset({
    "never", "not", "no", "avoid", "dont", "doesnt", "shouldnt", "mustnt", "cant", "cannot", "isnt", "wont", "stop",
    "without", "disable",
})  # fmt: skip
_FILLER = frozenset({
    "a", "an", "the", "and", "or", "of", "to", "in", "on", "at", "by", "for", "from", "with", "as", "is", "are", "was",
    "be", "it", "its", "this", "that", "we", "you", "our", "when", "if", "so", "always", "use", "uses", "using", "do",
    "does", "should", "must", "can", "will", "prefer", "enable",
})  # fmt: skip
_CHOICE = re.compile(r"\b(?:uses?|prefer|choose|chose|adopt(?:ed)?|switch(?:ed)? to) (?:an? |the )?([^\W\d]+)")
_RAREST_WORDS = 3
_MIN_OVERLAP = 0.25
_NEIGHBOURS = 12  # per word; what keeps the work linear in the number of memories


class Pair(NamedTuple):
    first: Note
    second: Note
    conflicting: bool


class _Gist(NamedTuple):
    note: Note
    words: frozenset[str]
    numbers: frozenset[str]
    negated: bool
    choice: str | None  # the X of "use X for Y"


def alike(memories: Sequence[Note]) -> list[Pair]:
    """At most one pair for each memory, with the earlier memory that it most resembles."""
    gists = [_gist(note) for note in sorted(memories, key=lambda note: (note.created or "", note.id))]
    frequency = Counter(word for gist in gists for word in gist.words)
    seen: dict[object, list[_Gist]] = defaultdict(list)
    pairs = []
    for gist in gists:
        shared = sorted((word for word in gist.words if frequency[word] > 1), key=lambda word: (frequency[word], word))
        keys = (gist.words, *shared[:_RAREST_WORDS])
        candidates = _nearest_first(gist, [seen[key][-_NEIGHBOURS:] for key in keys])
        if best := next(_judged(gist, candidates), None):
            pairs.append(best)
        for key in keys:
            seen[key].append(gist)
    return pairs


def _nearest_first(gist: _Gist, groups: list[list[_Gist]]) -> Iterator[tuple[float, _Gist]]:
    """With their overlap. The first group has the very same words, and mostly ends the search."""
    words = gist.words
    same, *others = groups
    yield from ((1.0, other) for other in same if words)
    near = [
        (overlap, other)
        for group in others
        for other in group
        if (shared := len(words & other.words))
        and _MIN_OVERLAP <= (overlap := shared / (len(words) + len(other.words) - shared)) < 1
    ]
    yield from sorted(near, key=lambda found: -found[0])


def _judged(gist: _Gist, candidates: Iterator[tuple[float, _Gist]]) -> Iterator[Pair]:
    for overlap, other in candidates:
        if (gist.note.entity, gist.note.agent) != (other.note.entity, other.note.agent):
            continue
        if _told_apart(gist.note, other.note) or _told_apart(other.note, gist.note):
            continue
        opposed = gist.negated != other.negated
        other_figures = bool(gist.numbers and other.numbers) and gist.numbers != other.numbers
        if _choose_differently(gist, other):
            yield Pair(other.note, gist.note, True)
        elif overlap >= 0.6 or (opposed and (overlap >= 0.5 or _advise_on_one_concept(gist.note, other.note))):
            yield Pair(other.note, gist.note, opposed or other_figures)


def _told_apart(note: Note, other: Note) -> bool:
    return any(link.type == DISTINCT and link.to == other.id for link in note.links)


def _choose_differently(first: _Gist, second: _Gist) -> bool:
    """Each picks something else for the very same purpose."""
    choices = {first.choice, second.choice}
    return not (first.negated or second.negated) and len(choices) == 2 and first.words ^ second.words == choices


def _advise_on_one_concept(first: Note, second: Note) -> bool:
    shared = set(map(name_key, first.concepts)) & set(map(name_key, second.concepts))
    return bool(shared) and {first.type, second.type} == {"pattern", "pitfall"}


def _gist(note: Note) -> _Gist:
    text = re.sub("['’]", "", note.summary.casefold())
    words = set(re.findall(r"\d+(?:\.\d+)*|[\u3040-\u9fff]|[^\W\d]+", text))
    numbers = {word for word in words if word[0].isdigit()}
    stems = frozenset(map(stem, words - numbers - _NEGATIONS - _FILLER))
    choice = _CHOICE.search(text)
    return _Gist(note, stems, frozenset(numbers), bool(words & _NEGATIONS), stem(choice[1]) if choice else None)
