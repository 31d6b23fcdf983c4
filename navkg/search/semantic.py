"""Mix what a query means into the ranking by words.

A stored vector for each note finds the near ones. The few best are then compared with the query token by token,
which tells them apart better than one cosine does.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from navkg.base.errors import NavkgError
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.search import embedding
from navkg.search.embedding import pooled, unit
from navkg.search.scoring import Scored, best_first
from navkg.search.vector_store import VectorStore

if TYPE_CHECKING:
    from navkg.search.embedding import Vectors

_PASSAGE_CHARACTERS = 600  # about what the model reads
_COMPARED_BY_WORDS = 15
_COMPARED_BY_VECTOR = 10
_MIN_SIMILARITY = 0.25  # for a note that shares no word with the query
_SECONDS_TO_CATCH_UP = 1.0
# Meaning's share of the score. It has less say on a long query, whose many words say more than the model reads, and
# on a long note, unless no note comes near a good match by words.
_FULL_SHARE = 0.55
_SHORT_QUERY_CHARACTERS = 200
_GOOD_BY_WORDS = 0.5
# The closeness of texts that have nothing in common, and of those that say the same.
_UNRELATED, _SAME = 0.3, 0.85


def passages(cache: Cache, scope: Scope) -> dict[int, str]:
    """What the model reads of each note in scope, by rowid: its summary and the start of its body."""
    return {rowid: _passage(summary, body) for rowid, summary, body in cache.openings(scope, _PASSAGE_CHARACTERS)}


def mix(
    cache: Cache, path: str, text: str, scope: Scope, scored: list[Scored], judge: Callable[[list[int]], list[Scored]]
) -> list[Scored]:
    """`scored` and the notes near `text`, reordered. `judge` scores more notes by words. On failure, words answer."""
    try:
        model = embedding.load()
        query = model.tokens(text)
        nearest = _nearest(cache, path, pooled(query), scope)
    except NavkgError as error:
        cache.project.warn(f"searching by words alone: {error}. `navkg semantic enable` mends it, `disable` ends this")
        return scored
    compared = {found.note.id: found for found in (*scored[:_COMPARED_BY_WORDS], *judge(nearest))}
    best = max((found.score for found in scored), default=0.0)
    doubt, brevity = 1 - best / _GOOD_BY_WORDS, _brevity(text, _SHORT_QUERY_CHARACTERS)
    scale = brevity + (1 - brevity) * best  # no note has more than a little of a long query
    mixed = []
    for found in (*compared.values(), *(found for found in scored if found.note.id not in compared)):
        body = cache.body(found.note)
        meaning, reason = 0.0, "meaning was not compared"
        if found.note.id in compared:
            tokens = model.tokens(_passage(found.note.summary, body))
            meaning = _closeness(query, tokens)
            found, reason = (
                found.replace(similarity=float(pooled(query) @ pooled(tokens))),
                f"meaning is {meaning:.2f}",
            )
        share = _FULL_SHARE * brevity * max(doubt, _brevity(body, _PASSAGE_CHARACTERS))
        score = (1 - share) * found.score + share * meaning * scale
        mixed.append(found.adjusted(score, f"{reason}, and makes {share:.0%} of the score"))
    return best_first(mixed)


def _brevity(text: str, usual: int) -> float:
    """1 up to the usual length, and soon near 0 beyond it."""
    return min(1.0, usual / (len(text) + 1)) ** 2


def _nearest(cache: Cache, path: str, query: "Vectors", scope: Scope) -> list[int]:
    project, store = cache.project, VectorStore(path, passages(cache, scope))
    store.catch_up(project, min(_SECONDS_TO_CATCH_UP, project.budget.indexing.seconds_left()))
    if waiting := store.count_missing():
        project.warn(f"{waiting:,} notes can't be found by meaning yet; `navkg semantic enable` embeds them")
    return [rowid for rowid, cosine in store.nearest(query, _COMPARED_BY_VECTOR).items() if cosine >= _MIN_SIMILARITY]


def _closeness(query: "Vectors", note: "Vectors") -> float:
    """From 0 to about 1: how near each of the query's tokens is to the nearest token of the note."""
    nearest = (unit(query[1:-1]) @ unit(note).T).max(axis=1)
    return max(0.0, (float(nearest.mean()) - _UNRELATED) / (_SAME - _UNRELATED)) if len(nearest) else 0.0


def _passage(summary: str, body: str) -> str:
    body = body[:_PASSAGE_CHARACTERS].strip()
    return body if summary in body else f"{summary}\n{body}".strip()
