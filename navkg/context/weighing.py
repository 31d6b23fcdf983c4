"""A prompt's floor, with a record of how each note fared. Of the prompt, it keeps only words that the note has."""

from collections.abc import Iterable, Sequence

from navkg.search import floor
from navkg.search.question import WeighedQuestion
from navkg.search.scoring import Scored

_MOST_WORDS = 5


class Weighing:
    """`pointed` is by a note's id."""

    def __init__(self) -> None:
        self.pointed: dict[str, str] = {}

    def __call__(self, question: WeighedQuestion, scored: Sequence[Scored]) -> list[Scored]:
        for found in scored:
            if words := floor.pointing_words(question, found):
                self.pointed[found.note.id] = listed(words)
        return floor.for_prompt(question, scored)


def listed(words: Iterable[str]) -> str:
    return ", ".join(list(dict.fromkeys(words))[:_MOST_WORDS])
