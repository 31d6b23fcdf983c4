"""What the hooks have surfaced in this checkout, what that cost, and what navkg saw happen afterwards."""

import time
from collections import Counter
from collections.abc import Sequence

from navkg.base.record import Record
from navkg.conversations import store
from navkg.inbox.proposal import ID_PREFIX
from navkg.index import shown as record
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.shown import Event, open_shown


class HookUsage(Record):
    replies: int
    tokens: int


class Surfaced(Record):
    """`type` and `summary` are None for a note that isn't in this working tree, such as another branch's."""

    id: str
    type: str | None
    summary: str | None
    count: int
    tokens: int
    last_shown: str


class Observed(Record):
    """Of the last 30 days. An error counts once in each conversation that had its note, and a ruling once in all."""

    commands_stopped: int
    lines_pointed_out: int
    lines_removed: int
    errors_met: int
    errors_come_back: int
    rulings_given: int
    rulings_repeated: int
    tokens: int


class Usage(Record):
    """`tokens` are estimates, of whole replies. `never_shown` counts live memories; the most shown come first."""

    observed: Observed
    since: str | None
    replies: int
    tokens: int
    hooks: dict[str, HookUsage]
    memories: tuple[Surfaced, ...]
    never_shown: int


def usage(cache: Cache) -> Usage:
    with open_shown(cache.project) as shown:
        replies, counted = shown.replies(), shown.notes()
    notes = {note.id: note for note in cache.with_ids(Scope(), (row[0] for row in counted))}
    memories = []
    for id, count, tokens, last in counted:
        type, summary = (note.type or note.kind, note.summary) if (note := notes.get(id)) else (None, None)
        memories.append(Surfaced(id=id, type=type, summary=summary, count=count, tokens=tokens, last_shown=_day(last)))
    return Usage(
        observed=observed(cache),
        since=_day(min(first for *_, first in replies)) if replies else None,
        replies=sum(row[1] for row in replies),
        tokens=sum(row[2] for row in replies),
        hooks={hook: HookUsage(replies=times, tokens=tokens) for hook, times, tokens, _ in replies},
        memories=tuple(memories),
        never_shown=len(set(cache.ids(Scope(kinds=("memory",), live=True))) - notes.keys()),
    )


def observed(cache: Cache) -> Observed:
    with open_shown(cache.project) as shown:
        events = shown.events()
    totals = Counter[str]()
    for _, what, _, amount in events:
        totals[what] += amount
    given, repeated = _rulings(cache, events)
    return Observed(
        commands_stopped=totals[record.STOPPED],
        lines_pointed_out=totals[record.POINTED_OUT],
        lines_removed=min(totals[record.REMOVED], totals[record.POINTED_OUT]),  # it may be older than the window
        errors_met=totals[record.MET],
        errors_come_back=min(totals[record.CAME_BACK], totals[record.MET]),
        rulings_given=given,
        rulings_repeated=repeated,
        tokens=totals[record.SPENT],
    )


def _rulings(cache: Cache, events: Sequence[Event]) -> tuple[int, int]:
    """How many were given to an agent, and how many of those the user said again after that."""
    first = {id: at for at, what, id, _ in reversed(events) if what == record.SHOWN and id.startswith(ID_PREFIX)}
    if not (first and store.exists(cache.project)):
        return 0, 0
    from navkg.conversations.repeats import Said

    with store.harmless(cache.project), store.opened(cache.project) as kept:
        given = {exchange.id for exchange in kept.with_ids(first)}
        pairs = (sorted((Said(*one), Said(*other))) for one, other, is_contrary in kept.pairs() if not is_contrary)
        return len(given), len({old.id for old, new in pairs if old.id in given and new.at > first[old.id]})
    return 0, 0


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(moment))
