"""Move a task through its life: its status, its dates, its decisions and, in the end, the archive."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from navkg.base.dates import has_passed, parse_date, today
from navkg.base.errors import InvalidInputError
from navkg.index.scope import Scope
from navkg.model import OPEN_STATUSES, Entry, Link, Note
from navkg.notes import layout
from navkg.notes.frontmatter import read_header
from navkg.notes.status import STATUSES, folder_stage
from navkg.tasks.decisions import Decision, decisions_in
from navkg.tasks.read import Task, task_concepts
from navkg.tasks.status_edit import with_completion, with_status
from navkg.write.capture import Draft, checked, create_memory
from navkg.write.graph_only import move_into_file
from navkg.write.writer import Writer

_SPELLINGS = {
    "open": ("open", "backlog", "todo"),
    "in_progress": ("in_progress", "in-progress", "in progress"),
    "done": ("done", "completed", "complete"),
    "cancelled": ("cancelled", "canceled"),
}
_FILES_ASKED = 25
_DECISION_CONFIDENCE = 0.95
_NAVIGATOR_SUMMARY = 190  # it cuts a decision's summary a little after this


class Moved(Task):
    """A task after a change of status. `decisions` are the rows on offer as memories; `captured` those now saved."""

    previous_status: str
    decisions: tuple[Decision, ...] = ()
    captured: tuple[Note, ...] = ()


def set_status(writer: Writer, task: Entry, status: str) -> str:
    """Returns the task's path. The file never moves: other notes and tools know it by its path."""
    path = task.path or move_into_file(writer, task)
    word = _usual_word(writer, status)

    def moved(text: str) -> str:
        text = with_status(text, status, path, word)
        return with_completion(text, today() if status == "done" else None, path) if "done" in changed else text

    changed = {task.status, status}
    if len(changed) > 1:
        writer.rewrite(path, moved)
    if status in OPEN_STATUSES and STATUSES[folder_stage(path)] not in OPEN_STATUSES:
        writer.project.warn(f"{path} is in a folder of closed tasks; it stays out of automatic recall until it moves")
    return path


def set_terms(writer: Writer, task: Entry, dates: dict[str, str | None], complexity: int | None) -> str:
    """A date of None stays as it is, and an empty one is removed. Returns the task's path."""
    values: dict[str, Any] = {} if complexity is None else {"complexity": complexity}
    for key, typed in dates.items():
        try:
            values |= {} if typed is None else {key: parse_date(typed) if typed else None}
        except ValueError as error:
            raise InvalidInputError(f"{key}: {(typed or '')[:40]!r} {error}") from None
    path = task.path or move_into_file(writer, task)
    writer.set_values(path, values)
    return path


def undecided(writer: Writer, task: Entry) -> list[Decision]:
    """The rows of the task's decisions table that no memory has yet. One that was retired since isn't offered again."""
    rows = decisions_in(writer.cache.body(task))
    saved = writer.cache.notes(Scope(kinds=("memory",), types=("decision",))) if rows else []
    known = {note.summary[:_NAVIGATOR_SUMMARY] for note in saved}
    return [row for row in rows if row.summary[:_NAVIGATOR_SUMMARY] not in known]


def save_decisions(writer: Writer, task: Entry, rows: Sequence[Decision]) -> list[str]:
    """Returns the paths of the new memories."""
    drafts = (
        Draft(
            summary=row.summary,
            type="decision",
            concepts=task_concepts(task),
            confidence=_DECISION_CONFIDENCE,
            agent=task.agent,
            links=(Link(to=task.id, type="learned-from"),),
            fields={"rationale": row.rationale, "rejected": row.rejected},
        )
        for row in rows
    )
    return [create_memory(writer, checked(draft))[1] for draft in drafts]


def archive_tasks(writer: Writer) -> list[Note]:
    """Move the tasks that are past `retention_until` into the archive, bytes unchanged. Returns them."""
    dated = [task for task in writer.cache.with_field(Scope().of_tasks(), "retention_until") if task.path]
    due = [task for task in dated if has_passed(task.fields.get("retention_until")) and not _is_archived(task)]
    paths = []
    for task in due:
        assert task.path is not None
        home = _home(task)
        destination = f"{home}/archive{task.path.removeprefix(home)}"
        if writer.exists(destination):
            destination = f"{destination.rpartition('.')[0]}-{layout.random_suffix(4)}.md"
        folder = task.path.rpartition("/")[0]
        if folder != home:
            writer.keep_folder(folder)
        writer.move(task.path, destination)
        paths.append(destination)
    return [*due] if writer.dry_run else [writer.note_at(path) for path in paths]


def _home(task: Note) -> str:
    return layout.CONCEPTS if task.kind == "concept" else layout.TASKS


def _is_archived(task: Note) -> bool:
    return (task.path or "").lower().startswith((f"{_home(task)}/archive/", f"{_home(task)}/archived/"))


def _usual_word(writer: Writer, status: str) -> str:
    """How the project's other headers spell a status, since its own tools may know only that spelling."""
    others = writer.cache.notes(Scope(kinds=("task",), statuses=(status,)), "newest", _FILES_ASKED)
    headers = (read_header(writer.text(task.path)) for task in others if task.path)
    words = (str(header.values.get("status")).lower() for header in headers)
    counts = Counter(word for word in words if word in _SPELLINGS.get(status, ()))
    return counts.most_common(1)[0][0] if counts else status
