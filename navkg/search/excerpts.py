"""The line of a note's body that best shows why a query found it."""

import re

from navkg.search.question import read

_EXCERPT_CHARACTERS = 160
_CHARACTERS_READ = 50_000
_MAX_WORDS = 12


def word_starts(text: str) -> dict[str, float]:
    """How each word of a query starts in running text, and what finding it is worth."""
    asked = sorted(read(text).words, key=lambda word: -word.share)[:_MAX_WORDS]
    found = {}
    for word in asked:
        # A stem may end in another letter than its word: "queri" for "query".
        start = word.term[:-1] if word.term not in word.typed.lower() and len(word.term) > 3 else word.term
        found[start] = word.share
    return found


def excerpt(body: str, starts: dict[str, float], summary: str) -> str | None:
    """The line that has the most of a query's `word_starts`, without repeating the summary."""
    lines = body[:_CHARACTERS_READ].splitlines()
    lowered = [line.lower() for line in lines]
    worth = [0.0] * len(lines)
    for spelling, share in starts.items():
        for index in [index for index, line in enumerate(lowered) if spelling in line]:
            worth[index] += share
    by_worth = sorted(range(len(lines)), key=worth.__getitem__, reverse=True)
    line = next((lines[index] for index in by_worth if worth[index] and summary[:60] not in lines[index]), "")
    if not (line := re.sub(r"\*\*(\w[^*]*)\*\*", r"\1", line).strip(" \t#>*-|")):
        return None
    first = min((at for spelling in starts if (at := line.lower().find(spelling)) >= 0), default=0)
    start = max(line.rfind(" ", 0, first - 30) + 1, first - 50) if first > _EXCERPT_CHARACTERS // 2 else 0
    end = start + _EXCERPT_CHARACTERS
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
