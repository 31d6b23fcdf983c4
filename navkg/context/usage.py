"""Which memories the hooks have surfaced in this checkout, and what that cost."""

import time

from navkg.base.record import Record
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.shown import open_shown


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


class Usage(Record):
    """`tokens` are estimates, of whole replies. `never_shown` counts live memories; the most shown come first."""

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
        since=_day(min(first for *_, first in replies)) if replies else None,
        replies=sum(row[1] for row in replies),
        tokens=sum(row[2] for row in replies),
        hooks={hook: HookUsage(replies=times, tokens=tokens) for hook, times, tokens, _ in replies},
        memories=tuple(memories),
        never_shown=len(set(cache.ids(Scope(kinds=("memory",), live=True))) - notes.keys()),
    )


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(moment))
