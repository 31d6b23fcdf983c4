"""A task with its dates, and what earlier attempts at it left behind: outcomes and turns."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from navkg.base.dates import date_or_none, has_passed
from navkg.base.record import Record, recast
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Entry, Note

TASK_STATUSES = ("in_progress", "blocked", "open", "done", "cancelled")
RESULTS = ("success", "failure")
MODES = ("fresh_start", "continuing_work", "recovering_state")
VERDICTS = ("approved", "rejected", "feedback")
_COMPLEXITY_WORDS = {"trivial": 1, "low": 2, "simple": 2, "medium": 5, "moderate": 5, "high": 8, "complex": 8}


class Task(Note):
    """A task. It is `expired` once `expires_at` has passed."""

    completed_at: str | None = None
    expires_at: str | None = None
    retention_until: str | None = None
    expired: bool = False


class Turn(Note):
    """One round of work on a task: the implementer's `action`, and the reviewer's `verdict` and `feedback`."""

    task: str
    turn: int
    mode: str | None = None
    action: str | None = None
    verdict: str | None = None
    feedback: str | None = None
    files: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    criteria: Mapping[str, str] = MappingProxyType({})


class Attempts(Record):
    """What was recorded on one task, the earliest first."""

    outcomes: tuple[Note, ...]
    turns: tuple[Turn, ...]


def as_task(note: Entry, body: str) -> Task:
    fields = note.fields
    completed = date_or_none(fields.get("completed_at")) or date_or_none(fields.get("completed"))
    if note.status == "done" and not completed:
        completed = date_or_none(stated(note, body, "completed")) or date_or_none(stated(note, body, "completed at"))
    return recast(
        Task,
        note,
        completed_at=completed if note.status == "done" else None,
        expires_at=date_or_none(fields.get("expires_at")),
        retention_until=date_or_none(fields.get("retention_until")),
        expired=has_passed(fields.get("expires_at")),
    )


def task_concepts(task: Note) -> tuple[str, ...]:
    """What the memories that come of a task are tagged with."""
    return (task.id,) if task.kind == "concept" else task.concepts


def as_turn(note: Entry) -> Turn:
    def text(key: str) -> str | None:
        return value if isinstance(value := note.fields.get(key), str) else None

    def items(key: str) -> tuple[str, ...]:
        value = note.fields.get(key) or ()
        return (value,) if isinstance(value, str) else tuple(map(str, value))

    number, criteria = text("turn") or "", note.fields.get("criteria")
    return recast(
        Turn,
        note,
        task=text("task") or "",
        turn=int(number) if number.isdecimal() and len(number) < 9 else 1,
        mode=text("mode"),
        action=text("action"),
        verdict=(text("verdict") or "").lower() or None,
        feedback=text("feedback"),
        files=items("files"),
        blockers=items("blockers"),
        criteria=criteria if isinstance(criteria, dict) else dict.fromkeys(items("criteria"), "pending"),
    )


def attempts(cache: Cache, scope: Scope, task: Note) -> Attempts:
    outcomes = cache.naming_task(scope.replace(kinds=("memory",), types=("outcome",), live=True), task.id)
    turns = map(as_turn, cache.naming_task(scope.of_kinds("turn"), task.id))
    return Attempts(
        outcomes=tuple(sorted(outcomes, key=_when)), turns=tuple(sorted(turns, key=lambda one: (one.turn, _when(one))))
    )


def failed(outcome: Note) -> bool:
    return str(outcome.fields.get("result", "")).lower().startswith("fail")


def complexity_of(task: Note, body: str) -> int | None:
    """As the task states it: `7`, `7/10` or `high`."""
    for key in ("complexity", "complexity_score", "complexity_estimate"):
        value = (stated(task, body, key) or "").lower()
        if number := re.match(r"\W*(10|[1-9])(?!\d)", value):
            return int(number[1])
        if word := next((word for word in re.findall(r"\w+", value) if word in _COMPLEXITY_WORDS), None):
            return _COMPLEXITY_WORDS[word]
    return None


def stated(task: Note, body: str, key: str) -> str | None:
    """The value of a header key, or of a `**Key**: value` line."""
    if isinstance(value := task.fields.get(key), str):
        return value
    found = re.search(rf"(?im)^(?:[>*-][ \t]+)?\*\*{key}(?:\*\*:|:\*\*)[ \t]*(.*)", body) if "**" in body else None
    return found[1] if found else None


def _when(note: Note) -> str:
    return str(note.fields.get("recorded_at") or note.created or "")
