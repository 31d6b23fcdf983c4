"""An output, read once, and whether it holds a cue."""

from navkg.base.hints import NamedTuple
from navkg.failures.excerpt import excerpt, rejoined
from navkg.failures.words import ABSENCE, GAP, steady

_WORDS_IN_A_GAP = 4
_NEARBY_WORDS = 40
_MOST_STARTS = 200
_COMMAND_CHARACTERS = 500
_ECHOED_CODE = ("raise ", "throw ")  # a test's listing shows errors that were never raised


class Cue(NamedTuple):
    """Phrases that must all be there or, unless `ordered`, one list of stems that must be near each other."""

    phrases: tuple[tuple[str, ...], ...]
    ordered: bool
    trust: float
    key: str  # the stem of one of its words


def stem(word: str) -> str:
    """Enough for `imports`, `imported` and `importing`. The names in an error must otherwise be exact."""
    if word in ABSENCE:
        return "missing"
    return word.removesuffix("ing").removesuffix("ed").removesuffix("s").removesuffix("e") if len(word) > 4 else word


class FailedOutput:
    def __init__(self, command: str, output: str) -> None:
        text = excerpt(output)
        self._words = [*_words(text.replace("-\n", "-")), "|", *_words(rejoined(text))]
        self._text = f" {' '.join(self._words)} "
        self._command = set(map(stem, steady(command[:_COMMAND_CHARACTERS])))
        self._stems = {word: stem(word) for word in set(self._words)}
        self.keys = self._command.union(self._stems.values())

    def holds(self, cue: Cue) -> bool:
        return all(map(self._has_phrase if cue.ordered else self._has_nearby, cue.phrases))

    def _has_phrase(self, phrase: tuple[str, ...]) -> bool:
        if not all(word in self._stems or word == GAP for word in phrase):
            return False
        first, *rest = f" {' '.join(phrase)} ".split(GAP)
        at = -1
        for _ in range(_MOST_STARTS):
            if (at := self._text.find(first, at + 1)) < 0:
                break
            if self._continues(at + len(first) - 1, rest):
                return True
        return False

    def _continues(self, at: int, runs: list[str]) -> bool:
        for run in runs:
            found = self._text.find(run, at, at + len(run) + 200)
            if found < 0 or self._text.count(" ", at, found) > _WORDS_IN_A_GAP:
                return False
            at = found + len(run) - 1
        return True

    def _has_nearby(self, stems: tuple[str, ...]) -> bool:
        wanted = set(stems) - self._command
        if not self.keys.issuperset(stems):
            return False
        last: dict[str, int] = {}
        wanted = wanted or set(stems)  # the command alone shows no error
        for place, word in enumerate(self._words):
            if self._stems[word] in wanted:
                last[self._stems[word]] = place
                if len(last) == len(wanted) and place - min(last.values()) <= _NEARBY_WORDS:
                    return True
        return False


def _words(text: str) -> list[str]:
    return steady("\n".join(line for line in text.split("\n") if not line.lstrip().startswith(_ECHOED_CODE)))
