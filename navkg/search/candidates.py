"""The notes of one cache that are worth scoring for a text."""

from collections.abc import Iterable, Mapping

from navkg.index import text_index
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.text_index import Statistics
from navkg.search import synonyms
from navkg.search.question import Asked, WeighedQuestion, lookups, weigh

# FTS5 takes about a microsecond for each note that matches, so a first search leaves out the commonest words.
_MATCHES_AFFORDED = {text_index.MEMORY_SHELF: 2_000, text_index.DOCUMENT_SHELF: 10_000}
_RARE_NOTES = 2
_RARE_DEPTH = 5


def find(cache: Cache, asked: Asked, scope: Scope, depth: int, *, mend: bool) -> tuple[WeighedQuestion, list[int]]:
    """The weighted query, and the rowids of up to `depth` memories and as many documents."""
    others = synonyms.aliases(cache.vocabulary(), asked.text)
    terms, prefixes = lookups(asked)
    terms.update(term for names in others.values() for term in names)
    shelves = _shelves(cache, scope)
    by_shelf = _count(cache, shelves, terms, prefixes)
    # A few personal notes can't show which words are common here, so the team's count too.
    around = _total(_count(cache.host, _shelves(cache.host, scope), terms, prefixes) if cache.host else {})
    question = weigh(asked, total := _total(by_shelf) + around, others)
    if mend and (mended := synonyms.mend_typos(question, total.counts, lambda near: _known(cache, shelves, near))):
        by_shelf = _count(cache, shelves, terms.union(*mended.values()), prefixes)
        question = weigh(asked, _total(by_shelf) + around, mended | others)
    return question, [rowid for shelf in by_shelf.items() for rowid in _search(cache, question, *shelf, scope, depth)]


def _shelves(cache: Cache, scope: Scope) -> list[str]:
    """Thousands of tasks are not counted for a prompt that could get no document."""
    documents = tuple(kind for kind in scope.kinds if kind != "memory")
    if documents and "memory" in scope.kinds and not cache.has_any(scope.replace(kinds=documents)):
        return [text_index.MEMORY_SHELF]
    return text_index.shelves(scope)


def _known(cache: Cache, shelves: Iterable[str], terms: set[str]) -> list[str]:
    return [term for shelf in shelves for term in text_index.known(cache.db, shelf, terms)]


def _count(
    cache: Cache, shelves: Iterable[str], terms: Iterable[str], prefixes: Iterable[str]
) -> dict[str, Statistics]:
    return {shelf: text_index.statistics(cache.db, shelf, terms, prefixes) for shelf in shelves}


def _total(by_shelf: Mapping[str, Statistics]) -> Statistics:
    return sum(by_shelf.values(), Statistics(counts={}))


def _search(
    cache: Cache, question: WeighedQuestion, shelf: str, statistics: Statistics, scope: Scope, depth: int
) -> list[int]:
    counts = statistics.counts
    every = {term for word in question.words for term, _ in word.forms if term in counts or " " in term}
    # FTS5 would take a rare relative of a common word for the most telling term of all.
    likely = {
        term
        for word in question.words
        for term, _ in word.forms
        if term in every and (" " in term or 2 * counts[term] >= counts.get(word.term, 0))
    }
    in_summary: set[str] = set()
    if shelf == text_index.DOCUMENT_SHELF:
        # FTS5 gives no weight to a word that half of the documents have, though few may have it in their title.
        in_summary, likely = likely, {term for term in likely if 2 * counts.get(term, 0) < statistics.notes}
    if statistics.notes > _MATCHES_AFFORDED[shelf]:
        likely = _rarest(likely, counts, max(_MATCHES_AFFORDED[shelf], statistics.notes // 5))
    found = text_index.candidates(cache.db, shelf, likely, in_summary, scope, depth)
    if len(found) < depth and every != likely:
        found += text_index.candidates(cache.db, shelf, every - likely, (), scope, depth)
    # One mention in a long note scores little with FTS5, but may be all that the query is about.
    rare = [word.term for word in question.words if word.parts and 0 < counts.get(word.term, 0) <= _RARE_NOTES]
    found += text_index.candidates(cache.db, shelf, rare, (), scope, _RARE_DEPTH)
    return list(dict.fromkeys(found))


def _rarest(terms: set[str], counts: Mapping[str, int], budget: int) -> set[str]:
    kept = set()
    for term in sorted(terms, key=lambda term: (counts.get(term, 0), term)):
        budget -= counts.get(term, 0)
        if budget < 0:
            break
        kept.add(term)
    return kept
