"""What the agent is told at each moment of its work: a prompt, a file, a failed command."""

from collections.abc import Sequence

from navkg.anchors.freshness import with_freshness
from navkg.anchors.lookup import anchored_to
from navkg.context.briefing import reminder
from navkg.context.packer import Packed
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Note
from navkg.recall.constraints import applying
from navkg.record import Record
from navkg.sources.projects import gather

_PROMPT_MEMORIES = 3
_FILE_MEMORIES = 5
_REMINDER_TOKENS = 700


class Touch(Record):
    """A file that a tool read or edited. `lines` are those read, and `text` is what an edit put in, where known."""

    path: str
    lines: tuple[int, int] | None = None
    text: str = ""
    edited: bool = False


class Offer(Record):
    """The notes for one moment, constraints first, before those that the conversation has seen are taken out."""

    notes: Sequence[Note] = ()
    heading: str = ""
    footer: str = ""


def on_prompt(cache: Cache, scope: Scope, prompt: str, host: str) -> Offer:
    from navkg.recall.select import RecallRequest, select  # ranking would add a twentieth to the file hook

    limit, semantic = _limit(cache, _PROMPT_MEMORIES), cache.project.config.semantic_hooks
    return Offer(
        notes=select(cache, RecallRequest(scope=scope, text=prompt, limit=limit, floor=True, semantic=semantic))
    )


def on_files(cache: Cache, scope: Scope, touches: Sequence[Touch], host: str) -> Offer:
    paths, limit = [touch.path for touch in touches], _limit(cache, _FILE_MEMORIES)
    pitfalls = gather(cache, lambda one: anchored_to(one, scope.replace(types=("pitfall",)), paths))
    notes = with_freshness(cache, [*applying(cache, scope, files=paths), *pitfalls[:limit]])
    more = len(pitfalls[limit:]) if limit else 0
    names = ", ".join(paths[:3]) + (", …" if paths[3:] else "")
    footer = f"Left out: {more:,} more, which `navkg recall --files PATH --limit {more + len(notes)}` lists."
    return Offer(notes=notes, heading=f"They are anchored to {names}.", footer=footer if more else "")


def packed(offer: Offer, cap: int) -> Packed:
    return reminder(offer.notes, cap=cap, budget=_REMINDER_TOKENS, heading=offer.heading, footer=offer.footer)


def _limit(cache: Cache, usual: int) -> int:
    return usual if cache.project.config.auto_surface_relevant else 0
