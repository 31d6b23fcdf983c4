"""Whether a memory or the host's instructions already say what the user has ruled.

Start-up asks this for every repeated rule, and nearly always the terms alone say no.
"""

import math
from collections.abc import Collection, Iterable, Sequence

from navkg.base.hints import NamedTuple
from navkg.inbox.proposal import digest
from navkg.index import text_index
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Hit, hit
from navkg.sources import projects

_NEAREST = 3
_MOSTLY, _HALF = 0.7, 0.5


class Rule(NamedTuple):
    text: str
    subject: Collection[str]


def memory_saying(cache: Cache, scope: Scope, rules: Sequence[Rule], at: float) -> Hit | None:
    """One that has most of their terms. An older one that differs is what the user has since overruled."""
    stated, shelf = {term for rule in rules for term in rule.subject}, text_index.MEMORY_SHELF

    def covering(one: Cache) -> list[Hit]:
        nearest = text_index.candidates(one.db, shelf, stated, (), scope, _NEAREST, _least(stated))
        fields = {rowid: text_index.stored_fields(one.db, rowid, "memory") for rowid in nearest}
        has = {rowid: set(f"{each.summary} {each.body}".split()) for rowid, each in fields.items()}
        return [hit(one.by_rowid(rowid), 1.0) for rowid in nearest if _has_most(has[rowid], stated)]

    for note in projects.ranked(cache, covering):
        if not any(_contradict(cache, rule.text, note.summary) for rule in rules) or _seconds(note.created) >= at:
            return note
    return None


def _contradict(cache: Cache, rule: str, summary: str) -> bool:
    """Remembered by digests, since every start-up asks the same, and would load the stemmer for it."""
    from navkg.anchors.memo import Memo

    memo, key = Memo(cache.project), (f"contradiction of {digest(rule)}", digest(summary))
    if (verdict := memo.get(*key)) is None:
        from navkg.conversations.rulings import contradict

        memo.put(*key, verdict := contradict(rule, summary))
    return bool(verdict)


def is_in_instructions(rules: Sequence[Rule], texts: Iterable[str]) -> bool:
    """Whether each rule has a line there."""
    lines = [line for text in texts for line in text.lower().splitlines()]
    return all(any(_is_in_line(rule, line) for line in lines) for rule in rules)


def _is_in_line(rule: Rule, line: str) -> bool:
    if sum(term[:4] in line for term in rule.subject) <= _HALF * len(rule.subject):
        return False
    from navkg.conversations.rulings import contradict, subject_of

    return _has_most(subject_of(line), rule.subject) and not contradict(rule.text, line)


def _has_most(terms: set[str], wanted: Collection[str]) -> bool:
    return len(terms.intersection(wanted)) >= _least(wanted)


def _least(wanted: Collection[str]) -> int:
    return max(2, math.ceil(_MOSTLY * len(wanted)))


def _seconds(created: str | None) -> float:
    from datetime import datetime

    try:
        return datetime.fromisoformat(created or "").timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0
