"""What the agent is told at each moment of its work: a prompt, a question, a file, a failed command."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from navkg.anchors.freshness import reranked_by_freshness, with_freshness
from navkg.base.hints import TYPE_CHECKING
from navkg.base.record import Record
from navkg.context import formats
from navkg.context.formats import Passage
from navkg.context.host_instructions import HostInstructions
from navkg.context.packer import PREFACE, Packed, Section, pack
from navkg.conversations.choosing import choose
from navkg.conversations.store import Choice, Listener
from navkg.index.cache import Cache
from navkg.index.rows import FIX, FORBID
from navkg.index.scope import Scope
from navkg.index.shown import TIDYING
from navkg.model import EXCHANGE, GUIDE_KINDS, OFFERED_KINDS, Hit, Note
from navkg.recall import subjects
from navkg.recall.constraints import applying
from navkg.sources import projects

if TYPE_CHECKING:
    from navkg.recall.files import Pointed, Touch
    from navkg.recall.select import RecallRequest

_PROMPT_NOTES = 3
_FILE_NOTES = 5
_FAILURE_NOTES = 2
_SPARE_NOTES = 3  # to move up past those that the host loads
_OUTPUT_COMPARED = 2_000
_BODY_CHARACTERS = 100_000
_MIN_SECTIONS = 3  # with so many, even a short lesson is a filled-in form, of which only the remedy matters
_NAMED_TASKS = 2
_REMINDER_TOKENS = 700
_EXCHANGE_TOKENS = 900
_INVITATION = 'If the whole team should know it, you may word it: `navkg inbox accept ID --summary "ONE SENTENCE"`.'
_PASSAGE_CHARACTERS = 450
_FIRST_PASSAGE_CHARACTERS = 800  # one note that can be acted on beats three that can't
_FULLER_CHARACTERS = 1_800  # where the budget has room


class Offer(Record):
    """The notes for one moment, constraints first, before those that the conversation has seen are taken out."""

    notes: Sequence[Note] = ()
    passages: Mapping[str, Passage] = MappingProxyType({})
    heading: str = ""
    footer: str = ""
    budget: int | None = _REMINDER_TOKENS
    exchange: "Offer | None" = None
    # For the record. The rest are by id: why each note was called for, and why the nearest others were not.
    moment: str = ""
    reasons: Mapping[str, str] = MappingProxyType({})
    passed_over: Mapping[str, str] = MappingProxyType({})
    pointed: Mapping[str, str] | None = None
    near: Sequence[str] | None = None


def on_prompt(cache: Cache, scope: Scope, prompt: str, host: str) -> Offer:
    from navkg.context.weighing import Weighing
    from navkg.prose.tidying import asks_for_tidying
    from navkg.recall.select import RecallRequest, select  # ranking would add a twentieth to the file hook

    limit, semantic, weighing = _limit(cache, _PROMPT_NOTES), cache.project.config.semantic_hooks, Weighing()
    request = RecallRequest(
        scope=_any_note(scope), text=prompt, limit=limit, floor=True, keep=weighing, semantic=semantic
    )
    found = [*select(cache, request), *(named_work(cache, scope, prompt) if limit else ())]
    called = {note.id: _called_by_prompt(note, weighing.cleared) for note in found}
    offer = _offer(cache, HostInstructions(cache.project, host).unknown(found), prompt)
    beyond = {id: f"{_over(limit)}; {reason}" for id, reason in weighing.cleared.items()}
    weighed = {note.id.removeprefix(f"{note.project}:") for note in found}
    missed = {id: reason for id, reason in (beyond | weighing.missed).items() if id not in weighed}
    is_tidying = asks_for_tidying(prompt)
    is_telling = is_tidying or weighing.pointed is not None
    pointed = {**(weighing.pointed or {}), TIDYING: "yes" * is_tidying} if is_telling else None
    return _explained(offer, "prompt", called, missed).replace(pointed=pointed)


def _called_by_prompt(note: Note, cleared: Mapping[str, str]) -> str:
    named = "the prompt names its subject" if note.type == "constraint" else "the prompt names the task"
    return cleared.get(note.id.removeprefix(f"{note.project}:"), named)


def _explained(offer: Offer, moment: str, called: Mapping[str, str], missed: Mapping[str, str]) -> Offer:
    """Those that were `called` for and are not in the offer, nor `missed` for a reason, the host has."""
    offered = {note.id for note in offer.notes}
    loaded = {id: f"loaded by the host; {reason}" for id, reason in called.items() if id not in offered}
    return offer.replace(moment=moment, reasons=called, passed_over=loaded | dict(missed))


def _over(limit: int) -> str:
    return f"beyond the limit of {limit} notes"


def with_exchange(cache: Cache, scope: Scope, offer: Offer, choice: Choice, host: str, asked: str = "") -> Offer:
    """With the earlier exchange that was chosen, or with the memory that says it."""
    found, reasons = _given(cache, scope, choice, host)
    called = {note.id: reasons.pop(note.id) for note in found}
    offer = offer.replace(reasons=called | dict(offer.reasons), passed_over=reasons | dict(offer.passed_over))
    offer = offer.replace(near=choice.near)
    if not found:
        return offer
    if found[0].kind == EXCHANGE:
        whole = passages(cache, found, "")
        return offer.replace(exchange=Offer(notes=found, passages=whole, footer=_INVITATION, budget=_EXCHANGE_TOKENS))
    known = {note.id for note in offer.notes}
    memories = [note for note in HostInstructions(cache.project, host).unknown(found) if note.id not in known]
    return offer.replace(
        notes=[*offer.notes, *memories], passages={**passages(cache, memories, asked), **offer.passages}
    )


def exchange_for(cache: Cache, scope: Scope, words: str, paths: Sequence[str]) -> list[Hit]:
    """For a question, which belongs to no conversation."""
    return _given(cache, scope, choose(cache.project, Listener(), words, paths), "")[0] if cache.is_personal else []


def _given(cache: Cache, scope: Scope, choice: Choice, host: str) -> tuple[list[Hit], dict[str, str]]:
    if not choice.exchange:
        return [], dict(choice.reasons)
    from navkg.conversations.offers import as_given

    return as_given(cache, scope, choice.exchange, choice.reasons, HostInstructions(cache.project, host).texts())


def on_question(cache: Cache, request: "RecallRequest") -> Offer:
    """For an agent that asks: the best memories, as `recall` has them, and the documents that are more than chance."""
    from navkg.anchors.lookup import stored_targets
    from navkg.recall.select import select

    memories = select(cache, request)
    for_documents = request.replace(scope=request.scope.replace(kinds=GUIDE_KINDS), floor=True)
    found = select(cache, for_documents) if request.text or request.files else []
    documents = [note for note in found if note.kind != "memory"][: (request.limit + 1) // 2]
    binding = [note for note in memories if note.type == "constraint"]
    others = [note for note in memories if note.type != "constraint"]
    for document in documents:
        others.insert(
            next((at for at, note in enumerate(others) if note.score < document.score), len(others)), document
        )
    # A document that has cleared the floor keeps its place before a memory that had none to clear.
    weakest_first = [note for note in reversed(others) if note.kind == "memory"]
    dropped = weakest_first[: max(0, len(others) - request.limit)]
    kept = [note for note in others if note not in dropped]
    earlier = exchange_for(cache, request.scope, request.text, stored_targets(cache.project, request.files))
    notes = [*binding, *named_work(cache, request.scope, request.text), *kept, *earlier]
    return _offer(cache, notes, request.text).replace(budget=None)


def on_files(
    cache: Cache, scope: Scope, touches: Sequence["Touch"], host: str, pointed: "Pointed" = lambda: None
) -> Offer:
    from navkg.recall.files import on_touches

    paths, limit = [touch.path for touch in touches], _limit(cache, _FILE_NOTES)
    instructions = HostInstructions(cache.project, host, with_file=True)
    binding = applying(cache, scope, files=paths)
    bound = {note.id for note in binding}
    found = (
        projects.ranked(cache, lambda one: on_touches(one, _any_note(scope), touches, cache.project, pointed))
        if limit
        else []
    )
    found = [note for note in found if note.id not in bound and note.path not in paths]
    others = instructions.unknown(note for note in found if note.score)
    notes = with_freshness(cache, [*instructions.unknown(binding), *others[:limit]])
    more = len(others[limit:])
    names = ", ".join(paths[:3]) + (", …" if paths[3:] else "")
    footer = f"Left out: {more:,} more, which `navkg recall --files PATH --limit {len(found) + len(binding)}` lists."
    offer = _offer(cache, notes, " ".join(paths))
    called = {note.id: f"it is a constraint on {', '.join(note.files[:3]) or names}" for note in binding}
    called |= {note.id: note.why[0] for note in found if note.score}
    missed = {note.id: f"{_over(limit)}; {note.why[0]}" for note in others[limit:]}
    missed |= {note.id: note.why[0] for note in found if not note.score}
    offer = offer.replace(heading=f"They are about {names}.", footer=footer if more else "")
    return _explained(offer, "file", called, missed)


def binding_on_files(cache: Cache, scope: Scope, paths: Sequence[str], host: str) -> Offer:
    from navkg.recall.files import Touch

    offer = on_files(cache, scope, [Touch(path=path) for path in paths], host)
    return offer.replace(notes=[note for note in offer.notes if note.type == "constraint"], footer="", moment="")


def on_edits(cache: Cache, scope: Scope, touches: Sequence["Touch"], cap: int) -> str:
    """The fixes that an edit has just undone and the rules that it has broken, in at most `cap` bytes."""
    edits = [touch for touch in touches if touch.edited]
    broken = undone = ""
    # A project with no such rule or fix pays for a query each, and for no import.
    if edits and projects.gather(cache, lambda one: one.with_field(scope, FORBID, limit=1)):
        from navkg.context.breaches import warning
        from navkg.rules.in_force import rules_in_force

        broken = warning(cache.project, rules_in_force(cache, scope), edits, cap)
    if edits and projects.gather(cache, lambda one: one.with_field(scope, FIX, limit=1)):
        from navkg.context import undoing

        undone = undoing.warning(cache, scope, edits, cap - len(broken.encode(errors="replace")) - 1)
    return "\n".join(filter(None, (undone, broken)))


def on_failure(cache: Cache, scope: Scope, command: str, output: str, host: str) -> Offer:
    from navkg.recall.symptoms import matching

    if not (limit := _limit(cache, _FAILURE_NOTES)):
        return Offer(moment="failure")
    found = projects.ranked(cache, lambda one: matching(one, _any_note(scope), command, output, limit + _SPARE_NOTES))
    unknown = HostInstructions(cache.project, host).unknown(found)
    offer = _offer(cache, reranked_by_freshness(cache, unknown, limit), output[-_OUTPUT_COMPARED:])
    called, kept = {note.id: note.why[0] for note in found}, {note.id for note in offer.notes}
    missed = {note.id: f"{_over(limit)}; {called[note.id]}" for note in unknown if note.id not in kept}
    return _explained(offer.replace(heading="They record the error that just came."), "failure", called, missed)


def named_work(cache: Cache, scope: Scope, text: str) -> list[Note]:
    """The tasks that a text names, each with its last rejected turn."""
    found: list[Note] = []
    for task in subjects.tasks_named_in(cache, scope, text)[:_NAMED_TASKS]:
        from navkg.tasks.read import attempts

        found += [task, *[turn for turn in attempts(cache, scope, task).turns if turn.verdict == "rejected"][-1:]]
    return found


def passages(cache: Cache, notes: Sequence[Note], asked: str) -> dict[str, Passage]:
    """By id."""
    first = next((note for note in notes if note.type != "constraint"), None)
    sizes = ((note, _FIRST_PASSAGE_CHARACTERS if note is first else _PASSAGE_CHARACTERS) for note in notes)
    return {note.id: passage(note, projects.body_of(cache, note), asked, size) for note, size in sizes}


def passage(note: Note, body: str, asked: str, characters: int) -> Passage:
    """What the note says beyond its line: all of it if that is short, else the part that is most use."""
    if note.kind == EXCHANGE:
        return Passage(text=note.fields["text"])
    whole = formats.details(note, body[:_BODY_CHARACTERS])
    if len(whole) <= characters and whole.count("## ") < _MIN_SECTIONS:
        return Passage(text=whole)
    from navkg.context.passages import best_passage  # its patterns would add a fortieth to every hook

    return best_passage(note, whole, asked, characters)


def packed(offer: Offer, cap: int) -> Packed:
    """The constraints, then the others in order. No notes, no text."""
    binding = [note for note in offer.notes if note.type == "constraint"]
    return pack(
        binding,
        [Section(name="notes", heading="Notes" if binding else "", notes=offer.notes)],
        budget=offer.budget,
        cap=cap,
        preface=f"{PREFACE}\n{offer.heading}".strip(),
        footer=lambda left_out: offer.footer,
        details=lambda note: offer.passages.get(note.id),
    )


def _offer(cache: Cache, notes: Sequence[Note], asked: str) -> Offer:
    """A record that is both included and imported is said once, as the memory. A log gives way to its entries."""
    copied = {(note.project, str(note.fields.get("source"))) for note in notes if "source_digest" in note.fields}
    notes = [note for note in notes if (note.project, note.path) not in copied]
    logs = {(note.project, note.path) for note in notes if note.part_of}
    notes = [note for note in notes if note.part_of or (note.project, note.path) not in logs]
    found = passages(cache, notes, asked)
    for note in (note for note in notes if found[note.id].partial):
        fuller = passage(note, projects.body_of(cache, note), asked, _FULLER_CHARACTERS)
        found[note.id] = found[note.id].replace(fuller=fuller)
    return Offer(notes=notes, passages=found)


def _any_note(scope: Scope) -> Scope:
    return scope.replace(kinds=OFFERED_KINDS)


def _limit(cache: Cache, usual: int) -> int:
    return usual if cache.project.config.auto_surface_relevant else 0
