"""Search the hub: PostgreSQL's text search finds candidates, and the ranking of a local search orders them."""

from collections.abc import Iterable, Sequence
from typing import Any

from navkg.hub import narrowing, rows, schema
from navkg.hub.connection import Connection
from navkg.index.scope import Scope
from navkg.index.text_index import Statistics
from navkg.model import Hit, hit
from navkg.search import synonyms
from navkg.search.excerpts import excerpt, word_starts
from navkg.search.question import WeighedQuestion, lookups, read, weigh
from navkg.search.scoring import best_first, judge
from navkg.sources.projects import with_project

_Key = tuple[str, str, str]  # a note's project, id and kind

_NOTES_JUDGED = 100
# With up to this many notes to search, every match is looked at. With more, see narrowing.py.
_SMALL_HUB = 4_000
_MAX_MATCHES = 1_500
_ENOUGH_MATCHES = 150
_COUNTS = """
SELECT term, sum({notes}) FROM (
    SELECT * FROM navkg.terms WHERE project = ANY(%(projects)s) AND term = ANY(string_to_array(%(terms)s, ' '))
    UNION
    SELECT related.* FROM unnest(%(projects)s::text[]) AS name, unnest(%(prefixes)s::text[]) AS prefix, LATERAL (
        SELECT * FROM navkg.terms WHERE project = name AND term >= prefix AND term < prefix || '\U0010ffff' OFFSET 0
    ) AS related
) AS found GROUP BY term HAVING sum({notes}) > 0
"""
# Concatenating unpacks a long note's tsvector once, instead of once for each word.
_ROUGHLY_BEST = """
SELECT project, id, kind, {score} AS score, count(*) OVER () FROM (
    SELECT project, id, kind, words || ''::tsvector AS words FROM navkg.notes
    WHERE words @@ %(query)s::tsquery AND {condition} LIMIT %(most)s
) AS matches ORDER BY score DESC, length(words), project, id LIMIT %(depth)s
"""
_BY_KEY = """
SELECT project, id, kind, {columns} FROM unnest(%s::text[], %s::text[], %s::text[]) AS wanted (project, id, kind)
JOIN navkg.notes USING (project, id, kind)
"""


class Search:
    """A search of `projects`, or of all if there are none. Use it inside `schema.reading`."""

    def __init__(self, connection: Connection, scope: Scope, projects: Sequence[str]) -> None:
        self._connection, self._projects = connection, list(projects)
        self._condition, self._parameters = rows.condition(scope, projects)
        shelves = {"memories" if kind == "memory" else "documents" for kind in scope.kinds or ("memory", "")}
        self._notes = " + ".join(sorted(shelves))
        query = f"SELECT coalesce(sum({self._notes}), 0) FROM navkg.projects WHERE %s OR project = ANY(%s)"
        self._total = int(connection.execute(query, [not projects, self._projects]).fetchall()[0][0])

    def best(self, text: str, limit: int, *, explain: bool) -> list[Hit]:
        question, statistics = self._question(text)
        keys = self._candidates(question, statistics, max(_NOTES_JUDGED, limit))
        scored = best_first(
            judge(question, rows.note_from(note)[0].replace(project=project), rows.fields_from(terms, kind))
            for (project, _, kind), (note, terms) in self._fetch("note, fields", keys).items()
        )[:limit]
        keys = [(found.note.project or "", rows.text_value(found.note.id), found.note.kind) for found in scored]
        bodies, starts = self._fetch("body", keys), word_starts(text)
        return [
            hit(
                with_project(found.note, key[0]),
                found.score,
                excerpt=excerpt(bodies[key][0], starts, found.note.summary),
                why=found.why() if explain else (),
            )
            for key, found in zip(keys, scored, strict=True)
        ]

    def _question(self, text: str) -> tuple[WeighedQuestion, Statistics]:
        asked = read(text)
        terms, prefixes = lookups(asked)
        statistics = self._statistics(terms, prefixes)
        question = weigh(asked, statistics)
        if mended := synonyms.mend_typos(question, statistics.counts, lambda near: self._statistics(near, ()).counts):
            statistics = self._statistics(terms.union(*mended.values()), prefixes)
            question = weigh(asked, statistics, mended)
        return question, statistics

    def _statistics(self, terms: Iterable[str], prefixes: Iterable[str]) -> Statistics:
        asked = {"projects": self._projects or [schema.WHOLE_HUB], "terms": " ".join(terms), "prefixes": list(prefixes)}
        counts = self._connection.execute(_COUNTS.format(notes=self._notes), asked)
        return Statistics(notes=self._total, counts=dict(counts.fetchall()))

    def _candidates(self, question: WeighedQuestion, statistics: Statistics, depth: int) -> list[_Key]:
        scores: dict[_Key, float] = {}
        if not (any_word := narrowing.any_word(question, statistics)):
            return []
        score, terms = _rough_score(question, statistics)
        if self._total <= _SMALL_HUB:
            ladders: list[Iterable[str]] = [[any_word]]
        else:
            marked = [rows.IN_SUMMARY + term for word in question.words for term, _ in word.forms]
            in_summaries = narrowing.steps(question, self._statistics(marked, ()), rows.IN_SUMMARY)
            ladders = [in_summaries, narrowing.steps(question, statistics)]
        most = max(depth, _SMALL_HUB if self._total <= _SMALL_HUB else _MAX_MATCHES)
        statement = _ROUGHLY_BEST.format(score=score, condition=self._condition)
        for ladder in ladders:
            for query in ladder:
                asked = {**self._parameters, **terms, "query": query, "most": most, "depth": depth}
                found = self._connection.execute(statement, asked).fetchall()
                scores |= {(project, id, kind): rough for project, id, kind, rough, _ in found}
                if found and found[0][-1] >= max(_ENOUGH_MATCHES, depth):
                    break
        return sorted(scores, key=lambda key: -scores[key])[:depth]

    def _fetch(self, columns: str, keys: Sequence[_Key]) -> dict[_Key, Sequence[str]]:
        """Sorted by key, so that equal scores come in the same order every time."""
        parts = [[key[part] for key in keys] for part in range(3)]
        found = self._connection.execute(_BY_KEY.format(columns=columns), parts)
        return {(project, id, kind): values for project, id, kind, *values in sorted(found)}


def _rough_score(question: WeighedQuestion, statistics: Statistics) -> tuple[str, dict[str, Any]]:
    """SQL for the sum of the weights of the words that a note has, by where it has them; and its parameters."""
    parameters: dict[str, Any] = {}
    sums = []
    for word in question.words:
        forms = []
        for term, strength in word.forms:
            if term in statistics.counts:
                parameters[name := f"term{len(parameters)}"] = rows.quoted(term)
                rank = f"ts_rank('{rows.LABEL_WEIGHTS}', words, %({name})s::tsquery)"
                forms.append(f"{word.weight * strength:.3f}::real * {rank}")
        sums += [f"greatest({', '.join(forms)})"] if forms else []
    return " + ".join(sums), parameters
