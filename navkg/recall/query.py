"""Everything known about a text, across all kinds of note."""

from navkg.anchors.freshness import reranked_by_freshness
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Hit
from navkg.notes.live import live
from navkg.recall.select import SPARE_HITS, by_concepts, distinct, scopes
from navkg.search.excerpts import excerpt, word_starts
from navkg.search.rank import rank
from navkg.sources.projects import SHARED_SOURCES, SourceFilter, ranked


def query(
    cache: Cache,
    text: str,
    scope: Scope,
    limit: int,
    *,
    sources: SourceFilter = SHARED_SOURCES,
    since: str | None = None,
    semantic: bool = False,
    explain: bool = False,
) -> list[Hit]:
    """The best notes here and in the sources, with excerpts, and marked and ranked by how their code stands."""
    scope_in, room = scopes(scope, since), limit + SPARE_HITS
    found = ranked(cache, lambda one: _matches(one, text, scope_in(one), room, semantic, explain), sources)
    return reranked_by_freshness(cache, found, limit, explain=explain)


def _matches(cache: Cache, text: str, scope: Scope, limit: int, semantic: bool, explain: bool) -> list[Hit]:
    """Matches by text, then the notes of the concept that the text is a name of."""
    found = rank(cache, text, scope, limit, semantic=semantic, explain=explain)
    if len(found) < limit and cache.vocabulary().resolve(text):
        found = distinct([*found, *(match.replace(score=0.0) for match in by_concepts(cache, scope, [text]))])[:limit]
    starts = word_starts(text)
    return [
        match.replace(excerpt=excerpt(live(cache.body(match, in_force=True)), starts, match.summary)) for match in found
    ]
