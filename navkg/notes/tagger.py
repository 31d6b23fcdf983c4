"""Find the concepts that an untagged text is about."""

import math
import re
from collections import Counter
from collections.abc import Mapping

_WORD = re.compile(r"\w[\w+#]*")
_UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_MAX_CONCEPTS = 3
_TITLE_WEIGHT = 5


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


class Tagger:
    """Matches whole words only. A text's result depends on no other text, so one edit retags one document."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], str]]] = {}
        self._unspaced = {term.casefold(): concept for term, concept in terms.items() if _UNSPACED_SCRIPT.search(term)}
        for term, concept in terms.items():
            words = words_of(term)
            if words and len(term) > 1 and not term.isdigit() and term.casefold() not in self._unspaced:
                self._by_first_word.setdefault(words[0], []).append((words, concept))

    def concepts(self, title: str, text: str) -> tuple[str, ...]:
        in_title, in_text = self._count(title), self._count(text)
        scores = {
            name: _TITLE_WEIGHT * (name in in_title) + math.log2(1 + in_text[name]) for name in in_title | in_text
        }
        return tuple(sorted(scores, key=lambda name: (-scores[name], name))[:_MAX_CONCEPTS])

    def _count(self, text: str) -> Counter[str]:
        found: Counter[str] = Counter()
        if not self._by_first_word and not self._unspaced:
            return found
        words = words_of(text)
        counts, joined = Counter(words), f" {' '.join(words)} "
        for first in counts.keys() & self._by_first_word.keys():
            for phrase, concept in self._by_first_word[first]:
                if len(phrase) == 1:
                    found[concept] += counts[first]
                elif all(word in counts for word in phrase):  # a phrase says more than a word
                    found[concept] += len(phrase) * joined.count(f" {' '.join(phrase)} ")
        for term, concept in self._unspaced.items():
            found[concept] += joined.count(term)
        return +found
