"""What each hook tells the agent, and the rule that it tells nothing twice."""

import os
from binascii import crc32
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from navkg.errors import BusyError
from navkg.hook.hosts import Call
from navkg.index.cache import Cache, with_cache
from navkg.index.scope import recallable
from navkg.index.shown import Shown, open_shown
from navkg.model import Note
from navkg.project import Project

if TYPE_CHECKING:
    from navkg.context.briefing import Briefing
    from navkg.context.packer import Packed

_PROMPT_MEMORIES = 3
_FILE_MEMORIES = 5
_REMINDER_TOKENS = 700
_MIN_ROOM_BYTES = 1_000
_FRESH_CONTEXT = ("compact", "clear")


class HookHandlers:
    """Each method returns the context for one hook, or "". Constraints are outside every limit but the host's cap."""

    def __init__(self, project: Project, call: Call) -> None:
        self._project, self._call = project, call
        self._scope = recallable(os.environ.get("NAVKG_AGENT"))

    def session_start(self) -> str:
        source = self._call.text("source")
        try:
            briefing = self._briefing()
        except BusyError:
            self._in_ledger(lambda ledger: "" if ledger.just_opened() else _owe(ledger, source in _FRESH_CONTEXT))
            raise
        whole = self._start_up(briefing, set())
        occasion = source if source in (*_FRESH_CONTEXT, "resume") else "startup"
        opening = f"{occasion} {crc32(whole.text.encode(errors='replace'))}"

        def show(ledger: Shown) -> str:
            if ledger.just_opened(opening):
                return ""
            # A resumed conversation still has its text, and Cursor's first prompt can overtake its start-up.
            has_text = occasion == "resume" and ledger.has_opened
            if not has_text and (occasion in _FRESH_CONTEXT or ledger.has_opened):
                ledger.forget()
            packed = self._start_up(briefing, seen) if (seen := ledger.seen()) else whole
            ledger.open(opening)
            return "" if has_text and not packed.placed else _recorded(ledger, "session-start", packed)

        return self._in_ledger(show)

    def compact(self) -> str:
        """For hosts that don't start a session again after compaction: the next hook gives the start-up context."""
        if (self._call.host, self._call.text("trigger")) == ("gemini", "auto"):  # which it says before every turn
            return ""
        return self._in_ledger(lambda ledger: _owe(ledger, True))

    def prompt(self) -> str:
        from navkg.recall.select import RecallRequest, select
        from navkg.text import storable

        request = RecallRequest(
            scope=self._scope,
            text=storable(self._call.text("prompt")).strip(),
            limit=self._limit(_PROMPT_MEMORIES),
            floor=True,
            semantic=self._project.config.semantic_hooks,
        )
        return self._remind(with_cache(self._project, lambda cache: select(cache, request)))

    def file(self, paths: Sequence[str]) -> str:
        from navkg.anchors.freshness import with_freshness
        from navkg.anchors.lookup import anchored_to
        from navkg.sources import projects

        scope = self._scope.replace(types=("constraint", "pitfall"))

        def find(cache: Cache) -> tuple[Sequence[Note], int]:
            found = projects.gather(cache, lambda one: anchored_to(one, scope, paths))
            pitfalls = [note for note in found if note.type != "constraint"]
            binding = [note for note in found if note.type == "constraint"]
            limit = self._limit(_FILE_MEMORIES)
            return with_freshness(cache, binding + pitfalls[:limit]), len(pitfalls[limit:]) if limit else 0

        notes, more = with_cache(self._project, find)
        names = ", ".join(paths[:3]) + (", …" if paths[3:] else "")
        footer = f"Left out: {more:,} more, which `navkg recall --files PATH --limit {more + len(notes)}` lists."
        return self._remind(notes, f"They are anchored to {names}.", footer if more else "")

    def _remind(self, notes: Sequence[Note], heading: str = "", footer: str = "") -> str:
        """What was seen is dropped, not replaced by the next best: a twin hook would double the limit."""

        def show(ledger: Shown, opening: str = "") -> str:
            ledger.go_on()
            room = self._call.cap - len(opening.encode(errors="replace")) - 1
            if not notes or room < _MIN_ROOM_BYTES or not (unseen := _unseen(notes, ledger.seen())):
                return opening
            from navkg.context.briefing import reminder

            packed = reminder(unseen, cap=room, budget=_REMINDER_TOKENS, heading=heading, footer=footer)
            return f"{opening}\n{_recorded(ledger, self._call.hook, packed)}".strip()

        key = self._call.conversation
        text = open_shown(self._project, key, lambda ledger: None if ledger.owed else show(ledger))
        if text is not None:
            return text
        briefing = self._briefing()

        def pay(ledger: Shown) -> str:
            if not ledger.owed:
                return show(ledger)
            packed = self._start_up(briefing, ledger.seen())
            ledger.open("")
            return show(ledger, _recorded(ledger, "session-start", packed))

        return self._in_ledger(pay)

    def _briefing(self) -> "Briefing":
        from navkg.context.briefing import briefing

        return with_cache(self._project, lambda cache: briefing(cache, self._scope))

    def _start_up(self, briefing: "Briefing", seen: set[str]) -> "Packed":
        from navkg.context.briefing import start_up

        constraints, memories = _unseen(briefing.constraints, seen), _unseen(briefing.memories, seen)
        dropped = len(briefing.constraints) + len(briefing.memories) - len(constraints) - len(memories)
        rest = briefing.replace(
            constraints=constraints,
            memories=memories,
            tasks=_unseen(briefing.tasks, seen),
            marker=None if briefing.marker and briefing.marker.id in seen else briefing.marker,
            memory_count=briefing.memory_count - dropped,
        )
        return start_up(rest, self._project.config, self._call.cap)

    def _limit(self, usual: int) -> int:
        return usual if self._project.config.auto_surface_relevant else 0

    def _in_ledger(self, action: Callable[[Shown], str]) -> str:
        return open_shown(self._project, self._call.conversation, action)


def _owe(ledger: Shown, forget: bool) -> str:
    if forget:
        ledger.forget()
    ledger.owe()
    return ""


def _unseen(notes: Sequence[Note], seen: set[str]) -> list[Note]:
    """The packer gives one sentence once, so a second note with a seen one's sentence is seen too."""
    said = {(note.type, note.entity, note.summary) for note in notes if note.id in seen}
    return [note for note in notes if (note.type, note.entity, note.summary) not in said]


def _recorded(ledger: Shown, hook: str, packed: "Packed") -> str:
    from navkg.context.tokens import estimate_tokens

    if packed.text:
        ledger.record(hook, estimate_tokens(packed.text), {item.note.id: item.tokens for item in packed.placed})
    return packed.text
