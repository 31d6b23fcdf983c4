"""Other terms that a query's word may stand for: a concept's other names, or the word that a typo missed."""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from itertools import islice

from navkg.notes.vocabulary import Vocabulary
from navkg.prose import words
from navkg.prose.english import STOP_WORDS
from navkg.search.question import RELATIVE_STRENGTH, WeighedQuestion, Word

_MAX_NAME_IN_WORDS_LENGTH = 3
_TYPOS_MENDED = 3
_TYPO_LENGTHS = range(3, 30)
_SHORT_TERM = 4
_STEMS_DIFFER = 2
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def aliases(vocabulary: Vocabulary, text: str) -> dict[str, list[str]]:
    """For each term of a concept's name in `text`, that concept's names as phrases of terms."""
    found: dict[str, list[str]] = {}
    typed = words.split(text) if vocabulary.concepts else []
    openers = set(filter(vocabulary.may_open_a_name, set(typed)))
    for start in (at for at, word in enumerate(typed) if word in openers):
        for end in range(start + 1, min(start + _MAX_NAME_IN_WORDS_LENGTH, len(typed)) + 1):
            if concept := vocabulary.registered(name := " ".join(typed[start:end])):
                names = [_phrase(other) for other in (concept, *vocabulary.concepts[concept].aliases)]
                found |= {term: list(filter(None, names)) for term in _phrase(name).split()}
    return found


def mend_typos(
    question: WeighedQuestion, known: Container[str], counted: Callable[[set[str]], Iterable[str]]
) -> dict[str, list[str]]:
    """For the first few typos, the terms that may be meant.

    `known` has those of the question's terms that the notes have, and `counted` says that of other terms.
    """
    typos = [word for word in question.words if _may_be_typo(word, known)][:_TYPOS_MENDED]
    return {word.term: meant for word in typos if (meant := _meant(word, counted))}


@cache
def short_words() -> frozenset[str]:
    with open(os.path.join(os.path.dirname(words.__file__), "short_words.txt"), encoding="utf-8") as file:
        return frozenset(file.read().partition("\n\n")[2].split())


def _may_be_typo(word: Word, known: Container[str]) -> bool:
    """A plain word that no note has. Nearly every short word or acronym is one slip from another, and is no typo."""
    plain = word.typed.isascii() and word.typed.isalpha() and not word.everyday and word.share >= 1
    is_known = any(term in known for term, strength in word.forms if strength > RELATIVE_STRENGTH)
    if not plain or is_known or len(word.typed) not in _TYPO_LENGTHS:
        return False
    return len(word.term) > _SHORT_TERM or not (word.typed.isupper() or word.term in short_words())


def _meant(word: Word, counted: Callable[[set[str]], Iterable[str]]) -> list[str]:
    """The notes' terms that the likeliest kind of slip explains. Only the first kind outweighs a relative."""
    for slips in islice(_slips(word.typed.lower()), 1 if word.count else None):
        near = {term for slip in slips if (term := words.stem(slip))[0] == slip[0]} - STOP_WORDS
        if found := near and set(counted(near)):
            # The stemmer also cuts what is no word: `memries` is one slip from `memlies`, which it makes `mem`.
            return sorted(term for term in found if len(term) >= max(map(len, found)) - _STEMS_DIFFER)
    return []


def _phrase(name: str) -> str:
    return " ".join(main for typed in words.split(name) if (main := words.analyse(typed)[0]))


def _slips(word: str) -> Iterator[set[str]]:
    """The spellings that one slip turns into `word`, in kinds that each have one first letter, the likeliest first."""
    cuts = [(word[:cut], word[cut:]) for cut in range(1, len(word) + 1)]
    swapped = {head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts}
    doubled = {head + (tail[1:] if tail[:1] == head[-1] else head[-1] + tail) for head, tail in cuts}
    yield swapped | doubled
    dropped = {head + letter + tail for head, tail in cuts for letter in _LETTERS}
    if len(word) < _SHORT_TERM:  # too little is left once a letter is wrong
        yield dropped
    else:
        yield dropped | {head + letter + tail[1:] for head, tail in cuts for letter in ("", *_LETTERS)}
        yield {word[1] + word[0] + word[2:]}
