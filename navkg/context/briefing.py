"""What the hooks hand to an agent: the briefing as a session starts, and reminders later."""

from collections.abc import Sequence

from navkg.anchors.freshness import with_freshness
from navkg.config import Config
from navkg.context.packer import PREFACE, Packed, Section, pack
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.limits import HOST_BYTES
from navkg.model import Entry, Note
from navkg.recall import constraints, subjects
from navkg.record import Record
from navkg.sources import projects

_MAX_TASKS = 5


class Briefing(Record):
    """Each list has the best first. `memory_count` counts all the live memories, these included."""

    constraints: list[Note]
    marker: Entry | None
    tasks: list[Entry]
    memories: list[Note]
    memory_count: int


def briefing(cache: Cache, scope: Scope, host: str) -> Briefing:
    from navkg.recall.select import RecallRequest, select

    config = cache.project.config
    limit = config.max_session_memories if config.auto_surface_relevant else 0
    work = subjects.at_hand(cache, scope)
    bearing = select(cache, RecallRequest(scope=scope, limit=limit, auto=True), work)
    binding: list[Note] = [
        *constraints.project_wide(cache, scope),
        *(note for note in bearing if note.type == "constraint"),
    ]
    memories: list[Note] = [note for note in bearing if note.type != "constraint"]
    if not memories:
        # A constraint whose subject is not in play yet still competes here, and leads if it makes it.
        # This project's come first: a source's fill what room is left.
        trusted = with_freshness(
            cache, projects.gather(cache, lambda one: one.trusted_and_recent(scope, limit))[:limit]
        )
        binding += [note for note in trusted if note.type == "constraint"]
        memories = [note for note in trusted if note.type != "constraint"]
    return Briefing(
        constraints=list({note.id: note for note in binding}.values()),
        marker=next((note for note in work if note.kind == "marker"), None),
        tasks=[note for note in work if note.kind == "task"],
        memories=memories,
        memory_count=sum(count for _, count in projects.ask_each(cache, lambda one: one.count(scope))),
    )


def reminder(
    notes: Sequence[Note], *, cap: int = HOST_BYTES, budget: int | None = None, heading: str = "", footer: str = ""
) -> Packed:
    """For a prompt or a file: the constraints among `notes`, then the others in order. No notes, no text."""
    binding = [note for note in notes if note.type == "constraint"]
    others = Section(name="memories", heading="Memories" if binding else "", notes=notes)
    preface = f"{PREFACE}\n{heading}".strip()
    return pack(binding, [others], budget=budget, cap=cap, preface=preface, footer=lambda left_out: footer)


def start_up(briefing: "Briefing", config: Config, cap: int = HOST_BYTES) -> Packed:
    """Constraints may pass the session's budget, but nothing passes the host's `cap`."""
    work = [*briefing.tasks[:_MAX_TASKS], *([briefing.marker] if briefing.marker else [])]
    sections = [
        Section(name="tasks", heading="Open work", notes=work),
        Section(name="memories", heading="Memories", notes=briefing.memories),
    ]

    def footer(left_out: Sequence[Note]) -> str:
        dropped = set(left_out)
        shown = [note for note in (*briefing.constraints, *work, *briefing.memories) if note not in dropped]
        return _left_out(briefing, shown) + _guidance(config)

    budget = config.session_token_budget
    return pack(briefing.constraints, sections, budget=budget, cap=cap, footer=footer, keep_empty=True)


def _left_out(briefing: "Briefing", shown: Sequence[Note]) -> str:
    kinds = [note.kind for note in shown]
    counts = (
        (briefing.memory_count - kinds.count("memory"), "memory", "memories"),
        (len(briefing.tasks) - kinds.count("task"), "open task", "open tasks"),
    )
    parts = [f"{count:,} {one if count == 1 else many}" for count, one, many in counts if count > 0]
    return f"Left out: {' and '.join(parts)}.\n" if parts else ""


def _guidance(config: Config) -> str:
    worth = [
        "a pitfall",
        *["a decision"] * config.auto_capture_decisions,
        *["a correction from the user"] * config.auto_capture_corrections,
    ]
    return (
        '`navkg recall "QUESTION"` finds more, and `navkg show ID` opens a note.\n'
        f'`navkg capture "ONE LINE" --type TYPE` saves what the next session needs: {", ".join(worth)}.'
    )
