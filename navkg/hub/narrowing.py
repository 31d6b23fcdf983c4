"""Text-search queries that match few notes of a large hub, and those the most promising. Pure.

Any word of a question may be in a tenth of a million notes, far too many to look at. So a query asks for words whose
weights add up to a threshold, and the threshold comes down in steps until enough notes have matched.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from navkg.base.record import Record
from navkg.hub.rows import quoted
from navkg.index.text_index import Statistics
from navkg.search.question import WeighedQuestion

# How many notes each step would match if words fell independently. Real ones cluster, so the first is tiny.
_EXPECTED_MATCHES = (1, 30, 900, 10_000)
# A query's size grows exponentially with its words.
_WORDS_COMBINED = 7


class _Clause(Record):
    query: str
    weight: int
    chance: float


def any_word(question: WeighedQuestion, statistics: Statistics, mark: str = "") -> str:
    """Matches every note that could score. Empty if there is none. `mark` goes before each term."""
    terms = {mark + term for word in question.words for term, _ in word.forms}
    return " | ".join(map(quoted, sorted(terms & statistics.counts.keys())))


def steps(question: WeighedQuestion, statistics: Statistics, mark: str = "") -> Iterator[str]:
    """Queries from the strictest to `any_word`, each of which matches all that the one before it does."""
    clauses = sorted(_clauses(question, statistics, mark), key=lambda clause: -clause.weight)[:_WORDS_COMBINED]
    if not clauses:
        return
    for threshold in dict.fromkeys(_threshold(clauses, expected / statistics.notes) for expected in _EXPECTED_MATCHES):
        yield _reaching(clauses, threshold)
    yield any_word(question, statistics, mark)


def _clauses(question: WeighedQuestion, statistics: Statistics, mark: str) -> Iterator[_Clause]:
    for word in question.words:
        counts = {mark + term: statistics.counts.get(mark + term, 0) for term, _ in word.forms}
        # A rare relative of the word would double the query's size, and add little.
        main = [term for term, count in counts.items() if count and 2 * count >= counts[mark + word.term]]
        if main:
            chance = min(1.0, sum(counts[term] for term in main) / statistics.notes)
            query = f"({' | '.join(map(quoted, main))})"
            yield _Clause(query=query, weight=max(1, round(4 * word.weight)), chance=chance)


def _threshold(clauses: Sequence[_Clause], share: float) -> int:
    """The lowest total weight that at most `share` of the notes should reach; failing that, the highest."""
    chances = {0: 1.0}
    for clause in clauses:
        before, chances = chances, defaultdict(float)
        for total, chance in before.items():
            chances[total] += chance * (1 - clause.chance)
            chances[total + clause.weight] += chance * clause.chance
    threshold, reached = max(chances), 0.0
    for total in sorted(chances, reverse=True):
        reached += chances[total]
        if reached > share or not total:
            break
        threshold = total
    return threshold


def _reaching(clauses: Sequence[_Clause], threshold: int) -> str:
    """With the first word and enough of the rest, or with enough of the rest alone. The threshold is within reach."""
    first, rest = clauses[0], clauses[1:]
    left = threshold - first.weight
    with_first = f"{first.query} & ({_reaching(rest, left)})" if left > 0 else first.query
    if sum(clause.weight for clause in rest) < threshold:
        return with_first
    return f"{with_first} | {_reaching(rest, threshold)}"
