"""Whether a memory or the host's instructions already say what an exchange does."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from navkg.conversations.giving import text_of
from navkg.conversations.rulings import contradict, subject_of
from navkg.index.cache import Cache
from navkg.index.exchanges import Exchange
from navkg.index.scope import Scope
from navkg.model import Hit, hit
from navkg.recall.select import RecallRequest, select
from navkg.sources import projects

_NEAREST = 3
_MOSTLY, _HALF = 0.7, 0.5
_LEAST_TERMS = 4
_BODY_CHARACTERS = 3_000


def memory_saying(cache: Cache, scope: Scope, exchange: Exchange) -> Hit | None:
    """One that was made of it, or has its rules. An older one that differs is what the user has since overruled."""
    if made := cache.with_field(scope.replace(live=False), "origin", exchange.key, 1):
        return hit(made[0], 1.0)
    rules = exchange.rules or [exchange.summary]
    stated, whole = subject_of(" ".join(rules)), subject_of(text_of(exchange))
    request = RecallRequest(scope=scope.of_kinds("memory"), text=" ".join([exchange.summary, *rules]), limit=_NEAREST)
    for note in select(cache, request):
        own = subject_of(note.summary)
        has_rules = _has_part(subject_of(f"{note.summary} {projects.body_of(cache, note)[:_BODY_CHARACTERS]}"), stated)
        is_later = _seconds(note.created) >= exchange.at
        restates = is_later and len(own) >= _LEAST_TERMS and _has_part(whole, own) and _has_part(own, stated, _HALF)
        if (has_rules or restates) and (is_later or not any(contradict(rule, note.summary) for rule in rules)):
            return note
    return None


def is_in_instructions(rules: Sequence[str], texts: Iterable[str]) -> bool:
    """Whether each rule has a line there."""
    lines = [line for text in texts for line in text.splitlines()]
    for rule in rules:
        stated = subject_of(rule)
        starts = [term[:4] for term in stated]  # to spare most lines the stemmer
        near = (line for line in lines if sum(start in line.lower() for start in starts) >= _HALF * len(starts))
        if not any(_has_part(subject_of(line), stated) and not contradict(rule, line) for line in near):
            return False
    return True


def _has_part(terms: set[str], wanted: set[str], part: float = _MOSTLY) -> bool:
    return len(terms & wanted) >= max(2, part * len(wanted))


def _seconds(created: str | None) -> float:
    try:
        return datetime.fromisoformat(created or "").timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0
