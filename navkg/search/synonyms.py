"""Other terms that a query's word may stand for: a concept's other names, or the word that a typo missed."""

from collections.abc import Callable, Iterable, Iterator

from navkg.notes.vocabulary import Vocabulary
from navkg.prose import words
from navkg.search.question import WeighedQuestion, Word

_MAX_NAME_IN_WORDS_LENGTH = 3
_TYPOS_MENDED = 3
_TYPO_LENGTHS = range(5, 25)
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def aliases(vocabulary: Vocabulary, text: str) -> dict[str, list[str]]:
    """For each term of a concept's name in `text`, that concept's names as phrases of terms."""
    found: dict[str, list[str]] = {}
    typed = words.split(text) if vocabulary.concepts else []
    for start in range(len(typed)):
        for end in range(start + 1, min(start + _MAX_NAME_IN_WORDS_LENGTH, len(typed)) + 1):
            if concept := vocabulary.registered(name := " ".join(typed[start:end])):
                names = [_phrase(other) for other in (concept, *vocabulary.concepts[concept].aliases)]
                found |= {term: list(filter(None, names)) for term in _phrase(name).split()}
    return found


def mend_typos(question: WeighedQuestion, counted: Callable[[set[str]], Iterable[str]]) -> dict[str, list[str]]:
    """For the first few typos, the terms that may be meant. `counted` says which of some terms the notes have."""
    typos = list(filter(_may_be_typo, question.words))[:_TYPOS_MENDED]
    near = {word.term: _near_terms(word) for word in typos}
    return {typo: meant for typo, terms in near.items() if terms and (meant := sorted(set(counted(terms))))}


def _may_be_typo(word: Word) -> bool:
    """A plain word that no note has in any form. In a short word, one letter's change is more often another word."""
    plain = word.typed.isascii() and word.typed.isalpha() and not word.everyday and word.share >= 1
    return plain and not word.count and len(word.term) in _TYPO_LENGTHS


def _near_terms(word: Word) -> set[str]:
    """The terms of every spelling that is one slip of the keyboard away from `word`."""
    return {term for slip in set(_slips(word.typed.lower())) if (term := words.stem(slip))[0] == word.term[0]}


def _phrase(name: str) -> str:
    return " ".join(main for typed in words.split(name) if (main := words.analyse(typed)[0]))


def _slips(word: str) -> Iterator[str]:
    """A letter dropped, added, changed or swapped with the next. The first is rarely wrong, and is left alone."""
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in _LETTERS:
            yield head + letter + tail
            yield head + letter + tail[1:]
