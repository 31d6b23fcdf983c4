"""What the page needs to rank as `query` does: each note's terms and weight, and the search's own constants."""

import re
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

from navkg.anchors import freshness
from navkg.base.record import Record
from navkg.index import text_index
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.text_index import Fields
from navkg.model import DEFAULT_WEIGHT, Entry, name_key
from navkg.notes import vocabulary
from navkg.prose import english, words
from navkg.prose import other_languages as languages
from navkg.search import importance, question, rank, scoring, synonyms

# The page gets every figure of these modules under its own name, so that tuning one needs no edit to the page.
_CONSTANTS = {
    name.lstrip("_"): value
    for module in (english, words, languages, question, synonyms, scoring, rank, importance, freshness)
    for name, value in vars(module).items()
    if name.isupper()
}
_TABLES = (
    "WORD", "PART_BOUNDARY", "UNSPACED_RUN", "OPTIONAL_MARKS", "PLAIN_LETTERS", "CONTRACTIONS", "STOP_WORDS",
    "BASE_FORMS", "EVERYDAY", "GRAMMAR_WORDS", "PARTICLES", "TYPO_LENGTHS", "LETTERS",
)  # fmt: skip


class Searched(Record):
    """A node as `query` sees it. `fields` is None for a tag in use, which the index doesn't hold."""

    fields: Fields | None
    priority: float


def searched(cache: Cache, nodes: Iterable[Entry]) -> list[Searched]:
    def stored(note: Entry) -> Fields | None:
        for rowid in cache.rowids_with_id(Scope(), note.id):
            found = cache.by_rowid(rowid)
            if (found.kind, found.id) == (note.kind, note.id):
                return text_index.stored_fields(cache.db, rowid, note.kind)
        return None

    return [Searched(fields=stored(note), priority=cache.vocabulary().priority(note)) for note in nodes]


def short_forms(cache: Cache) -> dict[str, str]:
    """The concept that each of Navigator's short forms means here, by their keys."""
    forms = " ".join(vocabulary._SHORT_FORMS.values()).split()
    return {name_key(form): name_key(meant) for form in forms if (meant := cache.vocabulary().resolve(form))}


def weight(note: Entry, priority: float, doubted: bool) -> float:
    """What a note's score is multiplied by, whatever the query."""
    share = _CONSTANTS["RESOLVED_SHARE"] if note.resolved else 1.0
    share *= _CONSTANTS["DOUBTED_WEIGHT"] if doubted else 1.0
    return float(share * (1 + _CONSTANTS["SPREAD"] * (priority - DEFAULT_WEIGHT)))


def constants() -> dict[str, Any]:
    figures = {name: value for name, value in _CONSTANTS.items() if isinstance(value, int | float)}
    tables = {name: _CONSTANTS[name] for name in _TABLES} | {"SHORT_WORDS": synonyms.short_words()}
    return figures | {name: _for_json(table) for name, table in tables.items()}


def numbered(notes: Iterable[tuple[Fields, bool]]) -> tuple[dict[str, Any], bytes]:
    """The distinct terms, with how many of the counted notes have each; and all fields in a row, as terms' numbers."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    counts: Counter[int] = Counter()
    run, ends, total = array("I"), [0], 0
    for fields, is_counted in notes:
        start = len(run)
        for text in (fields.summary, fields.tags, fields.body):
            run.extend(map(numbers.__getitem__, text.split()))
            ends.append(len(run))
        if is_counted:
            counts.update(set(run[start:]))
            total += 1
    packed = array("H", run) if len(numbers) <= 1 << 16 else run
    if sys.byteorder == "big":
        packed.byteswap()
    described = {"terms": list(numbers), "counts": [counts[at] for at in range(len(numbers))], "notes": total}
    return {**described, "ends": ends, "width": packed.itemsize}, packed.tobytes()


def _for_json(value: Any) -> Any:
    if isinstance(value, re.Pattern):
        return value.pattern
    return sorted(value) if isinstance(value, frozenset | range) else value
