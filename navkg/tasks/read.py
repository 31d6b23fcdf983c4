"""A task with its dates, and what earlier attempts at it left behind: outcomes and turns."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from navkg.dates import date_or_none, has_passed
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Entry, Note
from navkg.record import Record, as_json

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

    def to_json(self) -> dict[str, Any]:
        names = ("completed_at", "expires_at", "retention_until", "expired")
        return {**super().to_json(), **{name: getattr(self, name) for name in names}}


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

    def to_json(self) -> dict[str, Any]:
        own = {name: as_json(getattr(self, name)) for name in Turn.__annotations__}
        return {**super().to_json(), **own, "criteria": dict(self.criteria)}


class Attempts(Record):
    """What was recorded on one task, the earliest first."""

    outcomes: tuple[Note, ...]
    turns: tuple[Turn, ...]


def as_task(note: Entry, body: str) -> Task:
    fields = note.fields
    completed = date_or_none(fields.get("completed_at")) or date_or_none(fields.get("completed"))
    if note.status == "done" and not completed:
        completed = date_or_none(stated(note, body, "completed")) or date_or_none(stated(note, body, "completed at"))
    return Task(
        **vars(note),
        completed_at=completed if note.status == "done" else None,
        expires_at=date_or_none(fields.get("expires_at")),
        retention_until=date_or_none(fields.get("retention_until")),
        expired=has_passed(fields.get("expires_at")),
    )


def as_turn(note: Entry) -> Turn:
    def text(key: str) -> str | None:
        return value if isinstance(value := note.fields.get(key), str) else None

    def items(key: str) -> tuple[str, ...]:
        value = note.fields.get(key) or ()
        return (value,) if isinstance(value, str) else tuple(map(str, value))

    number, criteria = text("turn") or "", note.fields.get("criteria")
    return Turn(
        **vars(note),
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
    outcomes = naming_task(cache, scope.replace(kinds=("memory",), types=("outcome",), live=True), task)
    turns = map(as_turn, naming_task(cache, scope.replace(kinds=("turn",), types=(), live=False), task))
    return Attempts(
        outcomes=tuple(sorted(outcomes, key=_when)), turns=tuple(sorted(turns, key=lambda one: (one.turn, _when(one))))
    )


def naming_task(cache: Cache, scope: Scope, task: Note) -> list[Entry]:
    """The notes that have the task as their `task`, or link to it."""
    # A stored note holds its text as it is, so SQLite can pass over the others without their being unpacked.
    found = cache.notes(scope, "instr(data, ?)", [task.id.encode()], "id")
    return [note for note in found if task.id in (note.fields.get("task"), *(link.to for link in note.links))]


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
