"""A prompt's floor, with a record of how each note fared. It keeps no word of the prompt."""

import math
from collections.abc import Sequence

from navkg.index.shown import word_marks
from navkg.search import floor
from navkg.search.question import WeighedQuestion
from navkg.search.scoring import Scored

_MOST_WEIGHED = 6


class Weighing:
    """Each is by a note's id: why it `cleared` the floor or `missed` it, and the words that `pointed` to it."""

    def __init__(self) -> None:
        self.cleared: dict[str, str] = {}
        self.missed: dict[str, str] = {}
        self.pointed: dict[str, str] | None = None  # stays so for a prompt of everyday words, such as "go on"

    def __call__(self, question: WeighedQuestion, scored: Sequence[Scored]) -> list[Scored]:
        cleared = floor.for_prompt(question, scored)
        waiting = {found.note.id for found in cleared if floor.can_wait(question, found, scored)}
        kept = [found for found in cleared if found.note.id not in waiting]
        ids = {found.note.id for found in kept}
        pointed = {}
        for place, found in enumerate(scored):
            id = found.note.id
            if terms := floor.pointing_terms(question, found) or (_terms(found) if id in waiting else ()):
                pointed[id] = word_marks(terms)
            if id in ids:
                self.cleared[id] = _shared(found)
            elif id in waiting:
                self.missed[id] = f"barely over the floor, so it waits until its code is opened; {_shared(found)}"
            elif found.matches:
                margin = floor.margin_of(question, found, scored) if place < _MOST_WEIGHED else None
                self.missed[id] = f"{_shortfall(margin)}; {_shared(found)}"
        self.pointed = (self.pointed or {}) | pointed
        return kept


def _terms(found: Scored) -> list[str]:
    matches = sorted((match for match in found.matches if not match.phrase), key=lambda match: -match.evidence)
    return [match.found for match in matches]


def _shared(found: Scored) -> str:
    is_exact = all(match.phrase or match.found == match.word.term for match in found.matches)
    has = "its words" if is_exact else "words like its"
    return f"the prompt has {has} {word_marks(terms)}" if (terms := _terms(found)) else "it means the same"


def _shortfall(margin: float | None) -> str:
    if margin is None or margin >= 0:
        return "other notes match much better"
    return (
        "under the floor, which takes two telling words" if math.isinf(margin) else f"under the floor by {-margin:.2f}"
    )
