"""Everything known about a text, across all kinds of note."""

import re

from navkg.anchors.freshness import reranked_by_freshness
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Hit
from navkg.recall.select import SPARE_HITS, by_concepts, distinct
from navkg.search.question import read
from navkg.search.rank import rank
from navkg.sources.projects import SHARED_SOURCES, SourceFilter, ranked

_EXCERPT_CHARACTERS = 160
_CHARACTERS_READ = 50_000
_WORDS_SOUGHT = 12


def query(
    cache: Cache,
    text: str,
    scope: Scope,
    limit: int,
    *,
    sources: SourceFilter = SHARED_SOURCES,
    semantic: bool = False,
    explain: bool = False,
) -> list[Hit]:
    """The best notes here and in the sources, with excerpts, and marked and ranked by how their code stands."""
    found = ranked(cache, lambda one: _matches(one, text, scope, limit + SPARE_HITS, semantic, explain), sources)
    return reranked_by_freshness(cache, found, limit, explain=explain)


def _matches(cache: Cache, text: str, scope: Scope, limit: int, semantic: bool, explain: bool) -> list[Hit]:
    """Matches by text, then the notes of the concept that the text is a name of."""
    found = rank(cache, text, scope, limit, semantic=semantic, explain=explain)
    if len(found) < limit and cache.vocabulary().resolve(text):
        found = distinct([*found, *(match.replace(score=0.0) for match in by_concepts(cache, scope, [text]))])[:limit]
    sought = spellings(text)
    return [match.replace(excerpt=excerpt(cache.body(match), sought, match.summary)) for match in found]


def spellings(text: str) -> dict[str, float]:
    """How each word of a query starts in running text, and what finding it is worth."""
    asked = sorted(read(text), key=lambda word: -word.share)[:_WORDS_SOUGHT]
    found = {}
    for word in asked:
        # A stem may end in another letter than its word: "queri" for "query".
        start = word.term[:-1] if word.term not in word.typed.lower() and len(word.term) > 3 else word.term
        found[start] = word.share
    return found


def excerpt(body: str, sought: dict[str, float], summary: str) -> str | None:
    """The line that has the most of what is sought, without repeating the summary."""
    lines = body[:_CHARACTERS_READ].splitlines()
    lowered = [line.lower() for line in lines]
    worth = [0.0] * len(lines)
    for spelling, share in sought.items():
        for index in [index for index, line in enumerate(lowered) if spelling in line]:
            worth[index] += share
    by_worth = sorted(range(len(lines)), key=worth.__getitem__, reverse=True)
    line = next((lines[index] for index in by_worth if worth[index] and summary[:60] not in lines[index]), "")
    if not (line := re.sub(r"\*\*(\w[^*]*)\*\*", r"\1", line).strip(" \t#>*-|")):
        return None
    first = min((at for spelling in sought if (at := line.lower().find(spelling)) >= 0), default=0)
    start = max(line.rfind(" ", 0, first - 30) + 1, first - 50) if first > _EXCERPT_CHARACTERS // 2 else 0
    end = start + _EXCERPT_CHARACTERS
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
