"""Which memories the hooks have surfaced in this checkout, and what that cost."""

import time

from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.shown import Shown, open_shown
from navkg.record import Record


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
    notes = {note.id: note for note in cache.notes()}
    live = {note.id for note in cache.notes(Scope(kinds=("memory",), live=True))}

    def surfaced(id: str, count: int, tokens: int, last: float) -> Surfaced:
        type, summary = (note.type or note.kind, note.summary) if (note := notes.get(id)) else (None, None)
        return Surfaced(id=id, type=type, summary=summary, count=count, tokens=tokens, last_shown=_day(last))

    def read(ledger: Shown) -> Usage:
        replies = ledger.db.execute("SELECT hook, times, tokens, first FROM replies ORDER BY tokens DESC").fetchall()
        shown = ledger.db.execute("SELECT id, times, tokens, last FROM shown ORDER BY times DESC, id").fetchall()
        return Usage(
            since=_day(min(first for *_, first in replies)) if replies else None,
            replies=sum(row[1] for row in replies),
            tokens=sum(row[2] for row in replies),
            hooks={hook: HookUsage(replies=times, tokens=tokens) for hook, times, tokens, _ in replies},
            memories=tuple(surfaced(*row) for row in shown),
            never_shown=len(live - {row[0] for row in shown}),
        )

    return open_shown(cache.project, "", read)


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(moment))
