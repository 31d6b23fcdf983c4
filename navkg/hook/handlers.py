"""What each hook tells the agent, and the rule that it tells nothing twice."""

import os
from binascii import crc32
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from itertools import islice

from navkg.base.errors import BusyError
from navkg.base.hints import TYPE_CHECKING
from navkg.base.record import recast
from navkg.base.text import storable
from navkg.context import moments
from navkg.context.host_instructions import HostInstructions
from navkg.context.moments import Offer
from navkg.context.packer import Packed
from navkg.conversations.prompts import typed
from navkg.hook.ahead import heard
from navkg.hook.continuity import Continuity, continuity, conversation_of, subagent
from navkg.hook.hosts import Call
from navkg.hook.noticing import Noticing
from navkg.index.cache import Cache, open_cache
from navkg.index.scope import recallable
from navkg.index.shown import LOOSE, SHOWN, SPENT, Account, Shown, open_shown
from navkg.model import Note
from navkg.project import Project
from navkg.prose.tokens import estimate_tokens
from navkg.recall.constraints import project_wide

if TYPE_CHECKING:
    from navkg.context.briefing import Briefing
    from navkg.hook.access import Access
    from navkg.hook.remembering import Remembering

_MIN_ROOM_BYTES = 1_000
_MOST_ACCOUNTED = 30
_SEEN, _NO_ROOM = "shown already", "out of budget"
_OWED = "it is a constraint that this conversation had not been given"
_START_UP = ""  # among the paths that are unanswered
_FRESH_CONTEXT = ("compact", "clear")
# Gemini CLI throws away what is said after /clear. On a resume it drops any message that opens with a hook's text.
_UNHEARD_STARTS = (("gemini", "clear"), ("gemini", "resume"))


class HookHandlers:
    """Each method returns the context for one hook, or "". Constraints are outside every limit but the host's cap.

    A project `is_other` than the one that the agent works in: it has no start-up but its constraints, and no inbox.
    One that `comes_late` has only what others left of the cap.
    """

    def __init__(self, project: Project, call: Call, *, is_other: bool = False, comes_late: bool = False) -> None:
        self._project, self._call, self._is_other, self._comes_late = project, call, is_other, comes_late
        self._scope = recallable(os.environ.get("NAVKG_AGENT"))
        self._subagent = subagent(call)  # which has a context of its own
        self._conversation = conversation_of(call)
        self._constraint_files: dict[str, int] | None = None  # known once the index has proved not to be ready
        self._unchecked: set[str] = set()
        self._project_wide: Sequence[Note] | None = None  # read with any opening of the cache, to spare a second one
        self._noticing = Noticing(project, call)

    @cached_property
    def _remembering(self) -> "Remembering":
        from navkg.hook.remembering import Remembering  # a prompt leaves it to a child

        return Remembering(self._project, self._call)

    def session_start(self) -> str:
        if self._is_other:
            return self._start_as_other()
        self._remembering.catch_up()
        context = self._session_start()
        is_new = context and self._call.text("source") not in ("compact", "resume")
        has_room = len(context.encode(errors="replace")) + _MIN_ROOM_BYTES // 3 < self._call.cap
        lines = (self._noticing.lapsed_check(), self._noticing.start_up()) if is_new and has_room else ()
        return "\n".join(filter(None, (context, *lines)))

    def _start_as_other(self) -> str:
        source = self._call.text("source")
        is_unheard = (self._call.host, source) in _UNHEARD_STARTS
        with open_shown(self._project, self._conversation) as shown:
            if shown.just_started(source):
                return ""
            if is_unheard or source in _FRESH_CONTEXT or self._call.host == "copilot":
                shown.start_over()
        if is_unheard:
            return ""
        context = self._remind(Offer())
        with open_shown(self._project, self._conversation) as shown:
            shown.mark_started(source)
        return context

    def _session_start(self) -> str:
        source = self._call.text("source")
        if (self._call.host, source) in _UNHEARD_STARTS and self._conversation:
            with open_shown(self._project, self._conversation) as shown:
                _defer_start_up(shown, forget=True)
            return ""
        known = self._briefing(ahead=True)
        if self._constraint_files is not None:
            with open_shown(self._project, self._conversation) as shown:
                if not shown.just_started():
                    _defer_start_up(shown, forget=source in _FRESH_CONTEXT)
                return self._send_deferred(shown, known)
        whole = self._start_up(known, set())
        occasion = source if source in (*_FRESH_CONTEXT, "resume") else "startup"
        signature = f"{occasion} {crc32(whole.text.encode(errors='replace'))}"
        with open_shown(self._project, self._conversation) as shown:
            if shown.just_started(signature):
                return ""
            # A resumed conversation still has its text, but in Copilot. A first prompt can overtake its start-up.
            has_text = occasion == "resume" and shown.has_started and self._call.host != "copilot"
            if not has_text and (occasion in _FRESH_CONTEXT or shown.has_started):
                shown.forget()
            packed = self._start_up(known, seen) if (seen := shown.seen()) else whole
            shown.mark_started(signature)
            self._keep_if_hurried(shown, [_START_UP])
            return "" if has_text and not packed.placed else self._started(shown, known, packed)

    def compact(self) -> str:
        """For hosts that don't start a session again after compaction: the next hook gives the start-up context."""
        if (self._call.host, self._call.text("trigger")) != ("gemini", "auto"):  # which it says before every turn
            with open_shown(self._project, self._conversation) as shown:
                self._lose_context(shown)
        return ""

    def _lose_context(self, shown: Shown) -> None:
        if self._is_other:
            shown.start_over()
        else:
            _defer_start_up(shown, forget=True)

    def prompt(self) -> str:
        if not (prompt := typed(storable(self._call.text("prompt")))):
            return self._remind(Offer())
        with self._open_cache(ahead=True) as cache:
            offer = moments.on_prompt(cache, self._scope, prompt, self._call.host)
            choice = heard(self._project, self._call)
            offer = moments.with_exchange(cache, self._scope, offer, choice, self._call.host, prompt)
        return self._remind(offer)

    def file(self, files: Sequence["Access"]) -> str:
        with self._open_cache() as cache:
            offer, broken = self._on_files(cache, files)
        return f"{broken}\n{self._remind(offer, [file.path for file in files])}".strip()

    def shell(self, command: str, output: str, failed: bool, files: Sequence["Access"]) -> str:
        """The notes on an error come before those on the files that the command read or wrote."""
        cures, about_files, broken = Offer(), Offer(), ""
        with self._open_cache() as cache:
            if files:
                about_files, broken = self._on_files(cache, files)
            if failed:
                cures = moments.on_failure(cache, self._scope, storable(command), storable(output), self._call.host)
        line = ""
        if failed and not self._is_other:
            line = self._noticing.failure(command, output, is_known=bool(cures.notes))
        elif not self._is_other:
            line = self._noticing.success(command)
        self._call.cap -= len(line) + 1 if line else 0
        first = self._remind(cures) if failed else ""
        self._call.cap -= len(first.encode(errors="replace")) + 1 if first else 0
        second = self._remind(about_files, [file.path for file in files]) if files else ""
        return "\n".join(filter(None, (broken, first, second, line)))

    def _on_files(self, cache: Cache, files: Sequence["Access"]) -> tuple[Offer, str]:
        """Their notes, and the warning about forbidden lines, whose room is taken from the cap."""
        from navkg.recall.files import Touch

        touches = [recast(Touch, file) for file in files]
        paths, edited = [file.path for file in files], [file.path for file in files if file.edited]
        self._noticing.edit(edited)
        self._remembering.edit(edited)
        choice = self._remembering.files(paths)  # first, since the notes may have to wait for a child
        offer = moments.on_files(cache, self._scope, touches, self._call.host, lambda: self._pointed)
        offer = moments.with_exchange(cache, self._scope, offer, choice, self._call.host)
        broken = moments.on_edits(cache, self._scope, touches, self._call.cap // 3)
        if broken and self._noticing.is_repeat():
            broken = ""
        if broken:
            with open_shown(self._project) as shown:
                shown.happened(SPENT, [self._call.hook], estimate_tokens(broken))
        self._call.cap -= len(broken.encode(errors="replace")) + 1 if broken else 0
        return offer, broken

    @cached_property
    def _pointed(self) -> dict[str, str] | None:
        with open_shown(self._project, self._conversation) as shown:
            return shown.pointed()

    def _remind(self, offer: Offer, paths: Sequence[str] = ()) -> str:
        """`offer`, which is about `paths`, after whatever the conversation is still owed."""
        with ExitStack() as record:
            shown = record.enter_context(open_shown(self._project, self._conversation))
            now = continuity(self._call, shown.bookmark(), is_subagent=bool(self._subagent))
            shown.move_bookmark(now.bookmark)
            shown.point_to(offer.pointed)
            if offer.moment == "prompt":
                shown.come_near(offer.near)
            if now.was_cut:
                self._lose_context(shown)
            unanswered = shown.unanswered()
            self._keep_if_hurried(shown, paths)
            is_unbound = self._is_unbound(shown)
            known, owed = None, []
            if shown.start_up_deferred or unanswered or (is_unbound and self._project_wide != []):
                record.close()  # which unlocks it, since these may have to index
                known = self._briefing() if shown.start_up_deferred else None
                owed = self._owed_constraints(unanswered, project_wide_too=is_unbound)
                shown = record.enter_context(open_shown(self._project, self._conversation))
            if unanswered and not self._is_hurried():
                shown.leave_unanswered(path for path in shown.unanswered() if path not in unanswered)
            text = self._send_deferred(shown, known) if known else ""
            for each in (*owed, offer):
                text = self._reminder(shown, text, each, now, paths if each is offer else ())
            was_crowded_out = self._comes_late and any(_unseen(each.notes, shown.seen()) for each in owed)
            may_be_more = self._constraint_files is not None or self._is_hurried()
            if is_unbound and not (was_crowded_out or may_be_more):
                shown.mark_bound()
        if is_unbound and self._is_other and not self._subagent:
            from navkg.hook import visits

            visits.record(self._conversation, self._project.root)
        return text

    def _is_unbound(self, shown: Shown) -> bool:
        """Whether no start-up has given the project-wide constraints: a subagent has none, and some hosts send none."""
        if not (self._conversation or self._subagent or self._call.hook == "session-start"):
            return False  # every call would look like the first
        return not (shown.start_up_deferred or (shown.has_started and not self._is_other) or shown.is_bound())

    def _owed_constraints(self, unanswered: list[str], *, project_wide_too: bool) -> list[Offer]:
        offers = [Offer(notes=self._briefing().constraints)] if _START_UP in unanswered else []
        paths = [path for path in unanswered if path != _START_UP]
        if paths or (project_wide_too and self._project_wide is None):
            with self._open_cache() as cache:
                offers += [moments.binding_on_files(cache, self._scope, paths, self._call.host)] if paths else []
        if project_wide_too:
            host = "" if self._subagent else self._call.host  # not every subagent is given the host's files
            offers.insert(0, Offer(notes=HostInstructions(self._project, host).unknown(self._project_wide or ())))
        return offers

    def _is_hurried(self) -> bool:
        """Whether this hook may have missed a constraint for lack of time."""
        return self._project.budget.code.is_spent()

    def _keep_if_hurried(self, shown: Shown, paths: Sequence[str]) -> None:
        if paths and self._is_hurried():
            shown.leave_unanswered([*shown.unanswered(), *paths])

    def _send_deferred(self, shown: Shown, known: "Briefing") -> str:
        if not shown.start_up_deferred:  # a twin hook has sent it meanwhile
            return ""
        if self._constraint_files is not None:  # the rest stays deferred
            offer = Offer(notes=_unseen(known.constraints, shown.seen()))
            return self._started(shown, known, moments.packed(offer, self._call.cap)) if offer.notes else ""
        packed = self._start_up(known, shown.seen())
        shown.mark_started("")
        self._keep_if_hurried(shown, [_START_UP])
        return self._started(shown, known, packed)

    def _reminder(self, shown: Shown, before: str, offer: Offer, now: Continuity, paths: Sequence[str] = ()) -> str:
        """With the account of it, for `navkg why`."""
        shown.mark_continued()
        outcomes: dict[str, str] = {}
        text = self._said(shown, before, offer, now, outcomes)
        if offer.exchange:  # it has a budget of its own
            text = self._said(shown, text, offer.exchange, now, outcomes)
        reasons = {id: offer.reasons.get(id, _OWED) for id in outcomes}
        given = {id: reasons[id] for id, outcome in outcomes.items() if not outcome}
        left_out = {id: f"{outcome}; {reasons[id]}" for id, outcome in outcomes.items() if outcome}
        left_out |= {id: reason for id, reason in offer.passed_over.items() if id not in outcomes}
        if offer.moment or given:
            self._account(shown, offer.moment or "start-up", given, left_out, paths)
        if offer.moment == "failure":
            shown.record_error(self._call.text("tool_use_id")[:200], outcomes)
        elif offer.moment == "file":
            from navkg.recall.files import is_loose

            shown.happened(LOOSE, (note.id for note in offer.notes if note.id in given and is_loose(note)))
        return text

    def _said(self, shown: Shown, before: str, offer: Offer, now: Continuity, outcomes: dict[str, str]) -> str:
        """`outcomes` gets why each note is left out, or "".

        What was seen is dropped, not replaced by the next best: a twin hook would double the limit.
        """
        if not offer.notes:
            return before
        seen = shown.seen()
        if now.in_doubt:  # a constraint is better repeated than lost
            seen -= {note.id for note in offer.notes if note.type == "constraint"} - shown.seen(now.turn)
        unseen = _unseen(offer.notes, seen)
        outcomes |= {note.id: _SEEN for note in offer.notes} | {note.id: _NO_ROOM for note in unseen}
        room = self._call.cap - len(before.encode(errors="replace")) - 1
        if not unseen or room < _MIN_ROOM_BYTES:
            return before
        packed = moments.packed(offer.replace(notes=unseen), room)
        outcomes |= {note.id: "" for note in packed.shown}
        return f"{before}\n{self._recorded(shown, self._call.hook, packed, now.turn)}".strip()

    def _account(
        self, shown: Shown, moment: str, given: dict[str, str], left_out: dict[str, str], paths: Sequence[str] = ()
    ) -> None:
        hindrance = "" if self._project.config.auto_surface_relevant else "`auto_surface_relevant` is off"
        if self._constraint_files is not None:
            hindrance = "not indexed: the index was still being built"
        given, left_out = (dict(islice(each.items(), _MOST_ACCOUNTED)) for each in (given, left_out))
        account = Account(moment=moment, host=self._call.host, files=paths[:3], given=given, left_out=left_out)
        shown.account(account.replace(hindrance=hindrance))

    def _started(self, shown: Shown, known: "Briefing", packed: Packed) -> str:
        from navkg.context.briefing import reasons

        called, seen, placed = reasons(known), shown.seen(), {note.id for note in packed.shown}
        given = {id: reason for id, reason in called.items() if id in placed or f" {id})" in packed.text}
        left_out = {id: f"{_SEEN if id in seen else _NO_ROOM}; {called[id]}" for id in called if id not in given}
        self._account(shown, "start-up", given, left_out)
        shown.happened(SHOWN, given.keys() - placed)
        return self._recorded(shown, "session-start", packed)

    def _recorded(self, shown: Shown, hook: str, packed: Packed, turn: str = "") -> str:
        """A note whose code there was no time to check doesn't count, so that it comes again with its verdict."""
        if packed.text:
            costs = {item.note.id: item.tokens for item in packed.placed if item.note.id not in self._unchecked}
            shown.record(hook, estimate_tokens(packed.text), costs, turn)
        return packed.text

    @contextmanager
    def _open_cache(self, *, ahead: bool = False) -> Iterator[Cache]:
        """The index or, until that is ready, one of the constraints alone."""
        with ExitStack() as stack:
            try:
                opened = open_cache(self._project, personal=True, ahead=ahead)
                cache = stack.enter_context(opened) if self._constraint_files is None else None
            except BusyError as error:
                self._project.warn(str(error))
                cache = None
            if cache is None:
                from navkg.index.constraints_only import constraint_files, fill_with_constraints

                self._constraint_files = self._constraint_files or constraint_files(self._project)
                cache = stack.enter_context(closing(Cache(self._project, personal=True)))
                fill_with_constraints(cache, self._constraint_files)
            yield cache
            self._project_wide = project_wide(cache, self._scope)
            self._unchecked |= cache.unchecked

    def _briefing(self, *, ahead: bool = False) -> "Briefing":
        from navkg.context.briefing import briefing

        with self._open_cache(ahead=ahead) as cache:
            return briefing(cache, self._scope, self._call.host)

    def _start_up(self, known: "Briefing", seen: set[str]) -> Packed:
        from navkg.context.briefing import start_up

        constraints, memories = _unseen(known.constraints, seen), _unseen(known.memories, seen)
        dropped = len(known.constraints) + len(known.memories) - len(constraints) - len(memories)
        rest = known.replace(
            constraints=constraints,
            memories=memories,
            tasks=_unseen(known.tasks, seen),
            marker=None if known.marker and known.marker.id in seen else known.marker,
            memory_count=known.memory_count - dropped,
        )
        return start_up(rest, self._project.config, self._call.cap)


def _defer_start_up(shown: Shown, *, forget: bool) -> None:
    if forget:
        shown.forget()
    shown.defer_start_up()


def _unseen(notes: Sequence[Note], seen: set[str]) -> list[Note]:
    """The packer gives one sentence once, so a second note with a seen one's sentence is seen too."""
    said = {(note.type, note.entity, note.summary) for note in notes if note.id in seen}
    return [note for note in notes if (note.type, note.entity, note.summary) not in said]
