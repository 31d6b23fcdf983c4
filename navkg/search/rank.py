"""Rank notes against a text: the index offers candidates, and a pure function of their terms orders them."""

from collections.abc import Callable, Iterable, Sequence

from navkg.base.text import storable
from navkg.index import text_index
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import DEFAULT_WEIGHT, Hit, hit
from navkg.search import candidates, floor
from navkg.search.question import WeighedQuestion, read
from navkg.search.scoring import Scored, best_first, judge

_DEPTH = 40
_DEPTH_BEHIND_FLOOR = 15
_SHORTEST_ID_START = 4

Keep = Callable[[WeighedQuestion, Sequence[Scored]], list[Scored]]


def rank(
    cache: Cache, text: str, scope: Scope, limit: int, *, semantic: bool = False, explain: bool = False
) -> list[Hit]:
    """The best matches, best first. `semantic` mixes in meaning where that is enabled; `explain` fills `Hit.why`."""
    question, rowids = candidates.find(cache, read(text), scope, max(_DEPTH, limit), mend=True)
    scored = _judge(cache, question, rowids)
    if len(rowids) >= _DEPTH:
        scored = _with_foremost_facts(cache, scope, question, scored, limit)
    if semantic and question.words:
        scored = _with_meaning(cache, scope, question, scored)
    scored = _by_importance(cache, scored)
    return _hits(_named_first(cache, text, scope, question, scored, limit)[:limit], explain)


def relevant(
    cache: Cache,
    text: str,
    scope: Scope,
    limit: int,
    *,
    semantic: bool = False,
    explain: bool = False,
    keep: Keep = floor.for_prompt,
) -> list[Hit]:
    """Like `rank` for a prompt that asked for nothing: only the matches that are more than chance, often none."""
    asked = read(text)
    if all(word.everyday for word in asked.words):
        return []
    question, rowids = candidates.find(cache, asked, scope, max(_DEPTH_BEHIND_FLOOR, limit), mend=False)
    scored = _judge(cache, question, rowids)
    # A name that so many notes share never clears a prompt's floor by itself.
    if len(rowids) >= _DEPTH_BEHIND_FLOOR and keep is floor.for_job:
        scored = _with_foremost_facts(cache, scope, question, scored, limit)
    if semantic:
        scored = _with_meaning(cache, scope, question, scored)
    return _hits(_by_importance(cache, keep(question, scored))[:limit], explain)


def _judge(cache: Cache, question: WeighedQuestion, rowids: Iterable[int]) -> list[Scored]:
    notes = ((rowid, cache.by_rowid(rowid)) for rowid in rowids)
    return best_first(
        judge(question, note, text_index.stored_fields(cache.db, rowid, note.kind)) for rowid, note in notes
    )


def _with_foremost_facts(
    cache: Cache, scope: Scope, question: WeighedQuestion, scored: list[Scored], limit: int
) -> list[Scored]:
    if not any(found.note.entity for found in scored):
        return scored
    from navkg.search.importance import foremost_facts

    known = {found.note.id for found in scored}
    more = _judge(cache, question, foremost_facts(cache, question.asked.text, scope, limit))
    return best_first([*scored, *(found for found in more if found.matches and found.note.id not in known)])


def _by_importance(cache: Cache, scored: list[Scored]) -> list[Scored]:
    if all(cache.vocabulary().priority(found.note) == DEFAULT_WEIGHT for found in scored if found.note.entity):
        return scored
    from navkg.search.importance import by_importance

    return by_importance(cache.vocabulary(), scored)


def _with_meaning(cache: Cache, scope: Scope, question: WeighedQuestion, scored: list[Scored]) -> list[Scored]:
    from navkg.index import vectors

    if not (path := vectors.location(cache.project)):
        return scored
    from navkg.search.semantic import mix

    return mix(cache, path, question.asked.text, scope, scored, lambda rowids: _judge(cache, question, rowids))


def _named_first(
    cache: Cache, text: str, scope: Scope, question: WeighedQuestion, scored: list[Scored], limit: int
) -> list[Scored]:
    """A query that is just an id, its start, or a name of an entity wants that note, however many others cite it."""
    typed = storable(text).strip()
    rowids = cache.rowids_with_id(scope, typed) or cache.rowids_with_id(
        scope, cache.vocabulary().registered(typed) or typed
    )
    named = _judge(cache, question, rowids)[:1]
    reason = f"the query is its {'name' if named and named[0].note.kind == 'concept' else 'id'}"
    if not named:
        ids = _ids_started(cache, typed, scope, has_hits=bool(scored))[:limit]
        named = [found for id in ids for found in _judge(cache, question, cache.rowids_with_id(scope, id))[:1]]
        reason = "the query starts its id"
    first = {found.note.id for found in named}
    top = 1 + 2 * max((found.score for found in scored), default=0.0)  # first even where doubt halves it
    return [*(one.adjusted(top, reason) for one in named), *(one for one in scored if one.note.id not in first)]


def _ids_started(cache: Cache, typed: str, scope: Scope, *, has_hits: bool) -> list[str]:
    """A plain word that the notes have is meant as that word, whichever ids start with it."""
    bare = typed.replace("-", "")
    if len(bare) < _SHORTEST_ID_START or not bare.isalnum() or typed[-1] == "-" or (has_hits and typed.isalpha()):
        return []
    found = cache.with_id_prefix(scope, f"mem-{typed}", *[typed] * ("-" in typed))
    return [note.id for note in found if note.kind != "concept" and "#" not in note.id]


def _hits(scored: list[Scored], explain: bool) -> list[Hit]:
    return [hit(found.note, found.score, why=found.why() if explain else ()) for found in scored]
