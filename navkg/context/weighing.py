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
        self.pointed: dict[str, str] = {}

    def __call__(self, question: WeighedQuestion, scored: Sequence[Scored]) -> list[Scored]:
        kept = floor.for_prompt(question, scored)
        ids = {found.note.id for found in kept}
        for place, found in enumerate(scored):
            if terms := floor.pointing_terms(question, found):
                self.pointed[found.note.id] = word_marks(terms)
            if found.note.id in ids:
                self.cleared[found.note.id] = _shared(found)
            elif found.matches:
                margin = floor.margin_of(question, found, scored) if place < _MOST_WEIGHED else None
                self.missed[found.note.id] = f"{_shortfall(margin)}; {_shared(found)}"
        return kept


def _shared(found: Scored) -> str:
    matches = sorted((match for match in found.matches if not match.phrase), key=lambda match: -match.evidence)
    return (
        f"the prompt has its words {word_marks(match.found for match in matches)}" if matches else "it means the same"
    )


def _shortfall(margin: float | None) -> str:
    if margin is None or margin >= 0:
        return "other notes match much better"
    return (
        "under the floor, which takes two telling words" if math.isinf(margin) else f"under the floor by {-margin:.2f}"
    )
