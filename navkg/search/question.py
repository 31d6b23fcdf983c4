"""A query as weighted words. Pure: the counts come from whoever holds the notes.

`read` the text, fetch the counts that `lookups` names, then `weigh`.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from navkg.index import words
from navkg.index.english import EVERYDAY_WORDS
from navkg.index.text_index import Statistics
from navkg.record import Record

_WORDS_READ = 300
_WORDS_KEPT = 32
_EVERYDAY = frozenset(map(words.stem, EVERYDAY_WORDS))
_EVERYDAY_SHARE = 0.7
_JOINED_SHARE = 0.5
_PARTS_SHARE = 0.7
_CHARACTER_PAIR_SHARE = 0.7
_RELATIVE_STRENGTH = 0.6
_SYNONYM_STRENGTH = 0.8
_RELATIVES_KEPT = 3
# Counts are blended with this many imagined notes, one of which has the word, so that five notes give usable weights.
_PRIOR_NOTES = 100
# A word that nearly every note has still says more than none.
_MIN_RARITY = 0.5


class Word(Record):
    """One thing that a query asks for."""

    typed: str
    term: str
    share: float = 1.0  # less for an everyday word, and for one of several terms that a typed word gave
    everyday: bool = False
    count: int = 0  # the notes that have it
    weight: float = 0.0
    forms: tuple[tuple[str, float], ...] = ()  # the terms that count as this word, best first, and how fully each does


class Question(Record):
    """The weightiest words of a query in their order, the weight of all its words, and how many notes were counted."""

    words: tuple[Word, ...]
    weight: float
    notes: int


def read(text: str) -> list[Word]:
    """The distinct words of a query, not yet weighted. Grammar words count only when there is nothing else."""
    analysed = [(typed, *words.analyse(typed)) for typed in words.split(text)[:_WORDS_READ]]
    only_minor = not any(main for _, main, _ in analysed)
    found: dict[str, Word] = {}
    for typed, main, minor in analysed:
        terms = (minor if only_minor else main).split()
        for position, term in enumerate(terms):
            everyday = only_minor or _is_everyday(term)
            share = _share(term, position, len(terms)) * (_EVERYDAY_SHARE if everyday else 1)
            if term not in found or found[term].share < share:
                shown = term if words.is_unspaced(term) else typed
                found[term] = Word(typed=shown, term=term, share=share, everyday=everyday)
    return list(found.values())[:_WORDS_READ]


def lookups(asked: Sequence[Word]) -> tuple[set[str], set[str]]:
    """The terms, and the prefixes of terms, whose counts `weigh` can use."""
    terms = {word.term for word in asked} | {_compound(*pair) for pair in pairwise(asked)}
    return terms - {""}, set(map(_family, asked)) - {""}


def weigh(
    asked: Sequence[Word], statistics: Statistics, synonyms: Mapping[str, Sequence[str]] | None = None
) -> Question:
    """`synonyms` maps a term to others that stand for it: a concept's other names, or the word that a typo missed."""
    counts = statistics.counts
    compounds: dict[str, list[str]] = {}
    for pair in pairwise(asked):
        if (compound := _compound(*pair)) in counts:
            for word in pair:
                compounds.setdefault(word.term, []).append(compound)
    weighed = []
    for word in asked:
        forms = dict.fromkeys([word.term, *compounds.get(word.term, ())], 1.0)
        for term in (synonyms or {}).get(word.term, ()):
            forms.setdefault(term, _SYNONYM_STRENGTH)
        for term in _relatives(word, counts):
            forms.setdefault(term, _RELATIVE_STRENGTH)
        count = counts.get(word.term) or max(counts.get(term, 0) for term in forms)
        rarity = _MIN_RARITY + math.log((statistics.notes + _PRIOR_NOTES) / (count + 1))
        weighed.append(word.replace(count=count, weight=rarity * word.share, forms=tuple(forms.items())))
    kept = {word.term for word in sorted(weighed, key=lambda word: (not word.count, -word.weight))[:_WORDS_KEPT]}
    return Question(
        words=tuple(word for word in weighed if word.term in kept),
        weight=sum(word.weight for word in weighed),
        notes=statistics.notes,
    )


def _is_everyday(term: str) -> bool:
    return term in _EVERYDAY or (term.isascii() and len(term) <= (2 if term.isdigit() else 1))


def _share(term: str, position: int, count: int) -> float:
    """An identifier's joined form and its parts together weigh little more than one word."""
    if count == 1:
        return 1.0
    if words.is_unspaced(term):
        return _CHARACTER_PAIR_SHARE
    return _JOINED_SHARE if position == 0 else _PARTS_SHARE / (count - 1)


def _compound(first: Word, second: Word) -> str:
    """The term that two words make when written as one: `time out` is also `timeout`."""
    joined = (first.typed + second.typed).lower()
    return words.stem(joined) if joined.isascii() and joined.isalnum() and not joined.isdigit() else ""


def _family(word: Word) -> str:
    """The start that a word shares with its relatives (`config`, `configuration`), or nothing if it is too short."""
    return word.term[:6] if len(word.term) >= 4 and word.term.isalpha() and not word.everyday else ""


def _relatives(word: Word, counts: Mapping[str, int]) -> list[str]:
    prefix = _family(word)
    related = [term for term in counts if term.startswith(prefix) and term != word.term] if prefix else []
    return sorted(related, key=lambda term: (-counts[term], term))[:_RELATIVES_KEPT]
