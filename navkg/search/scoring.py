"""How well one note answers a query: BM25 over three fields, with phrases. A pure function of its arguments.

Lengths are measured against constants instead of a corpus's averages, and the total is divided by the query's weight,
so scores from different projects can be compared.
"""

from collections.abc import Iterable
from itertools import pairwise

from navkg.index.text_index import Fields
from navkg.model import Note
from navkg.record import Record
from navkg.search.question import Question, Word

_SATURATION = 1.2
_SUMMARY_WEIGHT = 4.0
_TAGS_WEIGHT = 2.0
_OPENING_CHARACTERS = 600
# Repeats in a long body soon saturate, so a word in the summary earns this much again on its own.
_SUMMARY_BONUS = 0.6
_PHRASE_BONUS = 0.3
_SUBJECT_POINTS = 1.4  # for a name in the query that a memory opens with
_RESOLVED_SHARE = 0.8
_USUAL_SUMMARY_TERMS = 12
_USUAL_BODY_TERMS = 700
_SHORT_BODY_TERMS = 60


class Match(Record):
    """One reason for a score."""

    asked: str
    found: str
    places: str
    points: float  # what it adds to the score
    evidence: float  # how unlikely it is to be chance, for the relevance floor
    word: Word | None = None  # none for a phrase

    def describe(self) -> str:
        if self.word is None:
            return f'{self.points:+.3f} phrase "{self.asked}" in {self.places}'
        form = "" if self.asked.casefold() == self.found else f' as "{self.found}"'
        holders = "1 note has" if self.word.count == 1 else f"{self.word.count:,} notes have"
        return f'{self.points:+.3f} "{self.asked}"{form} in {self.places} ({holders} it)'


class Scored(Record):
    """A note's score is about 1 when its summary has every word of the query, and 0 when it has none."""

    note: Note
    score: float
    matches: tuple[Match, ...]
    adjustments: tuple[tuple[float, str], ...] = ()
    similarity: float = 0.0  # the cosine to the query, where the semantic model was asked

    def adjusted(self, score: float, reason: str) -> "Scored":
        return self.replace(score=score, adjustments=(*self.adjustments, (score - self.score, reason)))

    def why(self) -> tuple[str, ...]:
        """One line for each part of the score. Their figures add up to it."""
        words = [match.describe() for match in sorted(self.matches, key=lambda match: -match.points)]
        return (*words, *(f"{points:+.3f} {reason}" for points, reason in self.adjustments))


def judge(question: Question, note: Note, fields: Fields) -> Scored:
    found = tuple(matches(question, fields))
    scored = Scored(note=note, score=sum(match.points for match in found), matches=found)
    return scored.adjusted(scored.score * _RESOLVED_SHARE, "it is resolved") if note.resolved else scored


def best_first(scored: Iterable[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda found: (-found.score, -(found.note.confidence or 0), found.note.id))


def matches(question: Question, fields: Fields) -> list[Match]:
    """Every word and phrase of the query that the note has."""
    text = _Text(fields)
    scale = (_saturate(_SUMMARY_WEIGHT) + _SUMMARY_BONUS * _saturate(1)) * question.weight
    found = []
    seen = set()
    for word in question.words:
        for term, strength in word.forms:
            if not (sighting := text.find(term)):
                continue
            frequency, in_summary, prominence, places = sighting
            weight = word.weight * strength
            points = weight * (_saturate(frequency) + _SUMMARY_BONUS * _saturate(in_summary))
            if word.typed[0].isupper() and not word.everyday and text.is_about(term):
                points, places = points + _SUBJECT_POINTS * word.share * strength, f"{places}, as its subject"
            evidence = weight * prominence
            found.append(
                Match(asked=word.typed, found=term, places=places, points=points / scale, evidence=evidence, word=word)
            )
            seen.add(term)
            break
    for first, second in pairwise(question.words):
        phrase = f"{first.term} {second.term}"
        if first.term in seen and second.term in seen and (sighting := text.find(phrase)):
            frequency, _, prominence, places = sighting
            weight = _PHRASE_BONUS * min(first.weight, second.weight)
            points = weight * _saturate(frequency) / scale
            asked = f"{first.typed} {second.typed}" if first.typed != second.typed else first.typed
            found.append(Match(asked=asked, found=phrase, places=places, points=points, evidence=weight * prominence))
    return found


class _Text:
    """A note's terms, padded with spaces so that `str.count` finds whole terms and phrases."""

    def __init__(self, fields: Fields) -> None:
        self.summary, self.tags, self.body = f" {fields.summary} ", f" {fields.tags} ", f" {fields.body} "
        self.statement = fields.statement
        body_terms = self.body.count(" ")
        self.summary_length = 0.85 + 0.15 * self.summary.count(" ") / _USUAL_SUMMARY_TERMS
        self.body_length = max(1.0, 0.25 + 0.75 * body_terms / _USUAL_BODY_TERMS)
        self.body_prominence = 0.7 * min(1.0, _SHORT_BODY_TERMS / body_terms) ** 0.5

    def find(self, term: str) -> tuple[float, float, float, str] | None:
        """The weighted count of `term`, its count in the summary, how much it stands out, and where it is."""
        term = f" {term} "
        in_summary, in_tags, in_body = self.summary.count(term), term in self.tags, self.body.count(term)
        if not (in_summary or in_tags or in_body):
            return None
        in_opening = in_body and term in self.body[:_OPENING_CHARACTERS]
        summary = in_summary / self.summary_length
        frequency = _SUMMARY_WEIGHT * summary + _TAGS_WEIGHT * in_tags + in_body / self.body_length + in_opening
        places = ", ".join(
            name for name, count in (("summary", in_summary), ("tags", in_tags), ("body", in_body)) if count
        )
        return frequency, summary, 1.0 if in_summary or in_tags else self.body_prominence, places

    def is_about(self, term: str) -> bool:
        """A statement opens with its subject. A document's title more often opens with a verb or an id."""
        return self.statement and self.summary.startswith(f" {term} ")


def _saturate(frequency: float) -> float:
    return frequency / (frequency + _SATURATION)
