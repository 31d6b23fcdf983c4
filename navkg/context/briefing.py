"""What an agent is told as a session starts: the constraints, the open work, and a map of what it can ask about."""

from collections.abc import Mapping, Sequence

from navkg.anchors.memo import Memo
from navkg.base.limits import HOST_BYTES
from navkg.base.record import Record
from navkg.base.text import shortened
from navkg.config import Config
from navkg.context import formats
from navkg.context.formats import Passage
from navkg.context.host_instructions import HostInstructions
from navkg.context.moments import passages
from navkg.context.packer import Packed, Section, pack
from navkg.conversations.store import closed_ids, has_any_to_give
from navkg.inbox.proposal import digest
from navkg.inbox.watch import listed
from navkg.index import symptoms
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Entry, Hit, Note, hit
from navkg.recall import constraints, subjects
from navkg.sources import projects

_MAX_TASKS = 5
_MAX_FAILING = 5
_PITFALL_CHARACTERS = 240
_MAX_TOPICS = 12
_MAX_SOPS = 10
_TITLE_CHARACTERS = 70
_MAP_CHARACTERS_PER_TOKEN = 1.2  # of the session's budget, so that the map takes about a third of it at most
_MAIN_GUIDE = ".agent/DEVELOPMENT-README.md"


class Briefing(Record):
    """Each list has the best first. `memory_count` counts all the live memories, these included."""

    constraints: list[Note]
    marker: Entry | None
    tasks: list[Entry]
    memories: list[Note]
    passages: Mapping[str, Passage]
    memory_count: int
    map: list[str]


def briefing(cache: Cache, scope: Scope, host: str) -> Briefing:
    from navkg.recall.select import RecallRequest, select

    config, instructions = cache.project.config, HostInstructions(cache.project, host)
    limit = config.max_session_memories if config.auto_surface_relevant else 0
    work = subjects.at_hand(cache, scope)
    tasks = _really_open(cache, scope, [note for note in work if note.kind != "marker"])
    # A long backlog says nothing of today's work.
    under_way = [note for note in work if note.status != "open" or (len(tasks) <= _MAX_TASKS and note in tasks)]
    count = sum(count for _, count in projects.ask_each(cache, lambda one: one.count(scope)))
    is_on = config.auto_surface_relevant
    repeated, topics = (_repeated(cache, scope, instructions), _map(cache, scope)) if is_on else ([], [])
    wide = constraints.project_wide(cache, scope)
    of_work = constraints.applying(cache, scope, concepts=subjects.subjects_of(work))
    # Last, since it may wait for git.
    bearing = instructions.unknown(select(cache, RecallRequest(scope=scope, limit=limit, auto=True), under_way))
    found: list[Note] = [*wide, *(note for note in bearing if note.type == "constraint"), *of_work]
    marked: dict[str, Note] = {note.id: note for note in bearing}
    binding = instructions.unknown({note.id: marked.get(note.id, note) for note in found}.values())
    memories: list[Note] = [note for note in bearing if note.type != "constraint"]
    return Briefing(
        constraints=binding,
        marker=next((note for note in work if note.kind == "marker"), None),
        tasks=tasks,
        memories=memories,
        passages=passages(cache, [*binding, *memories], ""),
        memory_count=count,
        map=[*repeated, *(_failing(cache, scope, [*binding, *memories]) if is_on else ()), *topics],
    )


def reasons(briefing: Briefing) -> dict[str, str]:
    """Why each note is offered, by id. A line of the map ends in its id, and its heading is the reason."""
    work = [*briefing.tasks[:_MAX_TASKS], *([briefing.marker] if briefing.marker else [])]
    found = {note.id: "it is a constraint on the whole project, or on the open work" for note in briefing.constraints}
    found |= {note.id: "it is open work" for note in work}
    found |= {note.id: "it bears on the work under way, or on this branch's files" for note in briefing.memories}
    heading = ""
    for line in briefing.map:
        if not line.startswith("- "):
            heading = line[:1].lower() + line[1:].partition(" (")[0]
        elif line.endswith(")"):
            found[line[:-1].rpartition(" ")[2]] = heading
    return found


def _really_open(cache: Cache, scope: Scope, tasks: list[Entry]) -> list[Entry]:
    """Where tasks state their status, a file that states none is a report or a plan."""
    stated = [task for task in tasks if task.stage != "unknown"]
    return stated if stated or cache.has_any(scope.of_kinds("task").replace(statuses=("done",))) else tasks


def _repeated(cache: Cache, scope: Scope, instructions: HostInstructions) -> list[str]:
    if not has_any_to_give(cache):
        return []
    from navkg.conversations.offers import at_start_up

    lines = at_start_up(cache, scope, instructions.texts)
    return ["The user has had to say these more than once (their own words, not reviewed):", *lines] if lines else []


def _failing(cache: Cache, scope: Scope, given: Sequence[Note]) -> list[str]:
    """A pitfall that records the error speaks for it, unless it is among those `given` anyway."""
    is_on = cache.is_personal and cache.project.config.auto_capture_errors
    if not (lessons := listed(cache.project) if is_on else []):
        return []
    closed, said, lines = closed_ids(cache.project), {note.id for note in given}, list[str]()
    for lesson in lessons:
        if len(lines) == _MAX_FAILING:
            break
        times = f"{lesson.conversations} conversations"
        if note := _pitfall_on(cache, scope, lesson.symptom):
            lines += [f"- {shortened(note.summary, _PITFALL_CHARACTERS)} ({times}; {note.id})"] * (note.id not in said)
            said.add(note.id)
        elif lesson.works and lesson.id not in closed:
            lines.append(f"- {lesson.sentence} ({times}; {lesson.id})")
    return ["These commands keep failing here (noticed on this machine, not reviewed):", *lines] if lines else []


def _pitfall_on(cache: Cache, scope: Scope, symptom: str) -> Note | None:
    found = projects.ranked(cache, lambda one: _recording(one, scope, symptom))
    return next((note for note in found if note.type == "pitfall"), None)


def _recording(cache: Cache, scope: Scope, symptom: str) -> list[Hit]:
    """Remembered until a note changes, since every start-up asks the same, and would load the reader of errors."""
    if not symptoms.has_any(cache.db):
        return []
    memo, subject, mark = Memo(cache.project), f"notes on {digest(symptom)} {scope!r}", cache.notes_mark()
    if not mark or (scores := memo.get(subject, mark)) is None:
        from navkg.recall.symptoms import matching

        scores = {note.id: note.score for note in matching(cache, scope, "", symptom, _MAX_FAILING)}
        if mark:
            memo.put(subject, mark, scores)
    notes = {note.id: note for note in cache.with_ids(scope, scores)}
    return [hit(notes[id], score) for id, score in scores.items() if id in notes]


def _map(cache: Cache, scope: Scope) -> list[str]:
    room = int(cache.project.config.session_token_budget * _MAP_CHARACTERS_PER_TOKEN)
    topics = [f"{name} ({count:,})" for name, count in cache.topics(scope)]
    sops = projects.gather(cache, lambda one: one.notes(scope.replace(kinds=("sop",)), "newest"))
    titles = [shortened(formats.title(sop), _TITLE_CHARACTERS) for sop in sops]
    lines = [
        f"Main guide: `{_MAIN_GUIDE}`" if cache.from_file(scope.of_kinds(), _MAIN_GUIDE) else "",
        _listed("Topics", topics, ", ", _MAX_TOPICS, room // 3),
        _listed("SOPs", titles, "; ", _MAX_SOPS, room * 2 // 3),
    ]
    return list(filter(None, lines))


def _listed(label: str, items: list[str], separator: str, most: int, characters: int) -> str:
    kept = items[:most]
    while len(separator.join(kept)) > characters:
        kept.pop()
    more = f"{separator}and {len(items) - len(kept):,} more" if len(items) > len(kept) else ""
    return f"{label}: {separator.join(kept)}{more}" if kept else ""


def start_up(briefing: Briefing, config: Config, cap: int = HOST_BYTES) -> Packed:
    """Constraints may pass the session's budget, but nothing passes the host's `cap`."""
    work = [*briefing.tasks[:_MAX_TASKS], *([briefing.marker] if briefing.marker else [])]
    sections = [
        Section(name="tasks", heading="Open work", notes=work),
        Section(name="memories", heading="Memories", notes=briefing.memories),
    ]

    def footer(left_out: Sequence[Note]) -> str:
        dropped = set(left_out)
        shown = [note for note in (*briefing.constraints, *work, *briefing.memories) if note not in dropped]
        return _left_out(briefing, shown) + "".join(f"{line}\n" for line in briefing.map) + _guidance(config)

    budget = config.session_token_budget
    return pack(
        briefing.constraints,
        sections,
        budget=budget,
        cap=cap,
        footer=footer,
        details=lambda note: briefing.passages.get(note.id),
        keep_empty=True,
    )


def _left_out(briefing: Briefing, shown: Sequence[Note]) -> str:
    kinds = [note.kind for note in shown]
    counts = (
        (briefing.memory_count - kinds.count("memory"), "memory", "memories"),
        (len(briefing.tasks) - kinds.count("task") - kinds.count("concept"), "open task", "open tasks"),
    )
    parts = [f"{count:,} {one if count == 1 else many}" for count, one, many in counts if count > 0]
    return f"Left out: {' and '.join(parts)}.\n" if parts else ""


def _guidance(config: Config) -> str:
    worth = [
        "a pitfall",
        *["a decision"] * config.auto_capture_decisions,
    ]
    return (
        '`navkg context "QUESTION"` finds more, and `navkg show ID` opens a note.\n'
        f'`navkg capture "ONE LINE" --type TYPE` saves what the next session needs: {", ".join(worth)}.'
    )
