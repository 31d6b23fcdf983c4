"""The context for one job: its constraints, its task, and what else bears on it, packed into a budget."""

from collections.abc import Mapping

from navkg.anchors.freshness import with_freshness
from navkg.anchors.lookup import stored_targets
from navkg.base.record import Record, recast
from navkg.context import entities, formats, relevant
from navkg.context.feature_specs import named_specs
from navkg.context.formats import Passage
from navkg.context.job import Job, JobOptions, leanings, plan
from navkg.context.moments import exchange_for, named_work, passage
from navkg.context.packer import CONSTRAINTS, Packed, Section, pack
from navkg.context.relevant import with_reason
from navkg.index.cache import Cache
from navkg.index.lookup import find_kind
from navkg.index.scope import Scope, is_visible
from navkg.model import EXCHANGE, GUIDE_KINDS, Entry, Hit, Note
from navkg.notes.markdown import first_paragraph
from navkg.notes.vocabulary import concepts_named_in
from navkg.prose.tokens import estimate_tokens
from navkg.recall import constraints, subjects
from navkg.sources import projects
from navkg.tasks.read import Attempts, attempts

_HEADINGS = {
    "outcomes": "Turns and outcomes",
    "patterns": "Patterns and SOPs",
    "architecture": "Decisions and system documents",
    "pitfalls": "Pitfalls",
    "facts": "Facts and learnings",
}
_TOKENS_PER_CANDIDATE = 100
_MIN_CANDIDATES, _MAX_CANDIDATES = 21, 600
_GUIDE_CHARACTERS = 2_000  # of a longer document, only the section that matches
_OPEN_TASKS_USED = 3
_ENTITIES_SHARE = 0.25  # beside the five that add up to 1
_SEARCHED_CHARACTERS = 1_500  # the relevance floor takes a longer text for a pasted log


class ContextNote(Hit):
    """A note in a context. `details` is what follows its summary there, and `shortened` says that it has more."""

    section: str
    tokens: int
    details: str = ""
    shortened: bool = False


class ContextEntity(ContextNote):
    """An entity in scope. `relations` are its strongest links, in the words of its line."""

    relations: tuple[str, ...] = ()


class Context(Job):
    """`text` is ready for an agent, and costs about `tokens`. `left_out` counts relevant notes that found no room."""

    text: str
    tokens: int
    notes: tuple[ContextNote, ...]
    left_out: int
    missing_constraints: int
    entities: tuple[ContextEntity, ...] = ()


class ContextRequest(Record):
    """`scope` covers live memories. `cap` is a host's limit in bytes."""

    scope: Scope
    text: str
    task: str | None
    files: tuple[str, ...]
    given: JobOptions
    format: str
    cap: int | None
    semantic: bool
    explain: bool


def context(cache: Cache, request: ContextRequest) -> Context:
    scope = request.scope
    task = find_kind(cache, request.task, "task", _any_kind(scope)) if request.task else None
    body = cache.body(task) if task else ""
    past = attempts(cache, scope, task) if task else Attempts(outcomes=(), turns=())
    job = plan(cache, scope, request.given, task, body, past)
    targets = stored_targets(cache.project, request.files)
    anchored = relevant.on_files(cache, scope, request.files)
    topic, in_scope = _topic(cache, request, task, body, [note.id for note in anchored if note.kind == "concept"])
    limit = min(max(job.budget // _TOKENS_PER_CANDIDATE, _MIN_CANDIDATES), _MAX_CANDIDATES)
    found = [note for note in anchored if note.kind != "concept"]
    found += relevant.on_topic(cache, scope, topic, limit, semantic=request.semantic, explain=request.explain)
    named_in = f"{request.text}\n{task.summary if task else ''}"
    applying = constraints.applying(cache, scope, named_in, in_scope, targets)
    binding = [
        *with_reason("its subject is in scope", (note for note in applying if not note.anchored)),
        *with_reason("it applies to the whole project", constraints.project_wide(cache, scope)),
        *with_reason("anchored to the files", (note for note in applying if note.anchored)),
        *(note for note in found if note.type == "constraint"),  # on code that the files affect, or matching the text
    ]
    specs = {
        note.id: (note, text)
        for note, text in named_specs(cache.project, request.text, task, body)
        if is_visible(note, scope)
    }
    linked = entities.in_scope(cache, scope, named_in, in_scope)
    itself = [note for note in linked if task and task.kind == "concept" and note.id == task.id]  # with its links
    subject = with_reason("it is the task", itself or ([task] if task else []))
    subject += with_reason("it is the feature's spec", [note.replace(type="feature") for note, _ in specs.values()])
    named = [] if task else named_work(cache, scope, request.text)
    subject += with_reason("the text names it", (note for note in named if note.kind == "task"))
    rejected = with_reason("it is a named task's last rejection", (note for note in named if note.kind == "turn"))
    earlier = exchange_for(cache, scope, "\n".join(topic.texts), targets)
    earlier = with_reason("the user settled it in an earlier conversation", earlier)
    found += [note for note in earlier if note.kind != EXCHANGE]
    sections = _sections(cache, job, subject, rejected, past, [*linked, *found])
    said = [note for note in earlier if note.kind == EXCHANGE]
    sections.insert(2, Section(name=EXCHANGE, heading="From an earlier conversation", notes=said, leading=True))

    def details(note: Note) -> Passage:
        text = specs[note.id][1] if note.id in specs else projects.body_of(cache, note)
        if note.kind in (*GUIDE_KINDS, "concept") and note.id not in specs:
            return passage(note, text, "\n".join(topic.texts), _GUIDE_CHARACTERS)
        return Passage(text=formats.details(note, text))

    packed = pack(
        with_freshness(cache, binding),
        sections,
        budget=job.budget,
        cap=request.cap,
        format=request.format,
        footer=lambda left_out: f"Left out: {len(left_out):,} more that may be relevant." if left_out else "",
        details=details if request.format == "markdown" else None,
    )
    return _result(job, packed, request.explain)


def _topic(
    cache: Cache, request: ContextRequest, task: Entry | None, body: str, entities: list[str]
) -> tuple[relevant.Topic, list[str]]:
    """What to look for, and the wider set of names whose constraints apply."""
    tasks = [task] if task else subjects.tasks_named_in(cache, request.scope, request.text)
    if not (task or request.text or request.files):
        tasks = subjects.open_tasks(cache, request.scope)[:_OPEN_TASKS_USED]
    texts = tuple(filter(None, [request.text, *(each.summary.removeprefix(f"{each.id}:") for each in tasks)]))
    vocabulary = cache.vocabulary()
    concepts = {*entities, *concepts_named_in(vocabulary, " ".join(texts))}
    concepts.update(name for each in tasks if not each.concepts_inferred for name in subjects.of_note(each))
    if body and any(concept.type for concept in vocabulary.concepts.values()):
        # A long description names many a tag in passing, but naming an entity puts it in scope.
        named = (vocabulary.concepts.get(name) for name in concepts_named_in(vocabulary, body))
        concepts.update(concept.id for concept in named if concept and concept.type)
    searched = tuple(
        filter(None, (*(text[:_SEARCHED_CHARACTERS] for text in texts), first_paragraph(body)[:_SEARCHED_CHARACTERS]))
    )
    topic = relevant.Topic(texts=searched, concepts=tuple(sorted(concepts)), task=task)
    return topic, [*topic.concepts, *subjects.subjects_of(tasks)]


def _sections(
    cache: Cache, job: Job, subject: list[Hit], rejected: list[Hit], past: Attempts, found: list[Hit]
) -> list[Section]:
    turns = [turn for turn in reversed(past.turns) if turn.turn < job.turn]
    earlier = with_reason("it is an earlier turn", sorted(turns, key=lambda turn: turn.verdict != "rejected"))
    rejection = earlier[:1] if any(turn.verdict == "rejected" for turn in turns) else rejected
    notes: Mapping[str, list[Hit]] = {name: [] for name in (*_HEADINGS, "entities")}
    notes["outcomes"].extend([*earlier, *with_reason("it is the task's own", past.outcomes[::-1])])
    for note in found:
        if (name := relevant.section_of(note)) != CONSTRAINTS:
            notes[name].append(note)
    return [
        Section(name="task", heading="Task", notes=subject, leading=True),
        Section(name="rejection", heading="Last rejected turn", notes=rejection, leading=True),
        Section(name="entities", heading="Entities", notes=notes["entities"], share=_ENTITIES_SHARE),
        *(
            Section(name=name, heading=heading, notes=_fresh_first(cache, notes[name]), share=job.shares[name])
            for name, heading in sorted(_HEADINGS.items(), key=lambda section: section[0] not in leanings(job.phase))
        ),
    ]


def _fresh_first(cache: Cache, notes: list[Hit]) -> list[Hit]:
    return sorted(with_freshness(cache, notes), key=lambda note: note.doubted)


def _result(job: Job, packed: Packed, explain: bool) -> Context:
    notes = tuple(
        recast(
            ContextNote,
            item.note if explain else recast(Hit, item.note, why=()),
            section=item.section,
            tokens=item.tokens,
            details="\n".join(line[2:] for line in item.details.splitlines()),
            shortened=item.shortened,
        )
        for item in packed.placed
    )
    return recast(
        Context,
        job,
        text=packed.text,
        tokens=estimate_tokens(packed.text),
        notes=tuple(note for note in notes if note.section != "entities"),
        entities=tuple(
            recast(ContextEntity, note, relations=note.fields.get("links", ()))
            for note in notes
            if note.kind == "concept"
        ),
        left_out=len(packed.left_out),
        missing_constraints=packed.missing,
    )


def _any_kind(scope: Scope) -> Scope:
    return scope.of_kinds()
