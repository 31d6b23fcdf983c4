"""The relevance floor: is a match more than chance? Nearly every prompt shares some word with some memory."""

import math
from collections.abc import Sequence

from navkg.search.question import Question
from navkg.search.scoring import Match, Scored

_MAX_TYPED_LENGTH = 2_000
_MAX_REMARK_LENGTH = 600
_FEW_NOTES = 10
_SAME_MEANING = 0.7  # a cosine that clears the floor whatever the words
# A long prompt has more ways to match by chance, and so has a large project.
_LENGTH_EXPONENT = 1 / 3
_FLOOR_FOR_ONE_NOTE = 0.5
_FLOOR_GROWTH = 0.45


def typed_part(prompt: str) -> str:
    """A prompt without what was pasted into it: of a very long one, only a remark that opens or closes it."""
    if len(prompt) <= _MAX_TYPED_LENGTH:
        return prompt
    prompt = prompt.replace("\r\n", "\n").strip()
    opening = prompt[:_MAX_REMARK_LENGTH].replace("```", "\n\n").split("\n\n")
    closing = prompt[-_MAX_REMARK_LENGTH:].replace("```", "\n\n").split("\n\n")
    first_line, last_line = opening[0].split("\n")[0].strip(), closing[-1].split("\n")[-1].strip()
    remarks = (
        opening[0] if len(opening) > 1 else first_line if first_line.endswith(("?", ":")) else "",
        closing[-1] if len(closing) > 1 else last_line if last_line.endswith("?") else "",
    )
    return "\n".join(filter(_is_prose, remarks))


def clears(question: Question, scored: Scored) -> bool:
    if scored.similarity >= _SAME_MEANING:
        return True
    matched = [match for match in scored.matches if match.word]
    if all(match.word.everyday for match in matched if match.word):
        return False
    # Half of the strongest word is discounted, because one shared word is the usual coincidence.
    evidence = sum(match.evidence for match in scored.matches) - max(match.evidence for match in matched) / 2
    floor = _FLOOR_FOR_ONE_NOTE + _FLOOR_GROWTH * math.log(max(question.notes, 1))
    return evidence >= floor * math.pow(question.weight, _LENGTH_EXPONENT) or _is_all_that_was_asked(question, matched)


def _is_all_that_was_asked(question: Question, matched: Sequence[Match]) -> bool:
    """A prompt like `what about Redis?` is too short to give much evidence, but is plain if few notes name Redis."""
    plainly = {match.word.term for match in matched if match.word and match.evidence == match.word.weight}
    telling = [word for word in question.words if not word.everyday]
    return all(word.term in plainly for word in telling) and any(word.count <= _FEW_NOTES for word in telling)


def _is_prose(text: str) -> bool:
    """Log lines open with a time, a bracket or a level, or are thick with digits and signs."""
    first_word = "".join(text.split()[:1]).rstrip(":")
    letters = sum(char.isalpha() or char == " " for char in text)
    shouted = first_word.isupper() and len(first_word) > 3
    return first_word[:1].isalpha() and not shouted and letters >= 0.85 * len(text)
