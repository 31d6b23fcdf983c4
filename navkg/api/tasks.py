"""`kb.tasks`: a task's status and dates, and the outcomes and turns of the work on it."""

import builtins
from collections.abc import Mapping, Sequence

from navkg.api.session import ApiSection
from navkg.base.checks import as_sequence, checked_choices, checked_complexity, name_list
from navkg.base.record import recast
from navkg.index.cache import Cache
from navkg.index.lookup import find_kind
from navkg.model import Entry
from navkg.notes.parse import parse_note
from navkg.tasks.attempts import outcome_draft, record_turn
from navkg.tasks.edit import Moved, save_decisions, set_status, set_terms, undecided
from navkg.tasks.read import TASK_STATUSES, Attempts, Task, Turn, as_task, as_turn, attempts
from navkg.write.capture import Captured, capture
from navkg.write.writer import Writer


class Tasks(ApiSection):
    """A change of status edits the task's file where and how it keeps one. Repeating it changes nothing."""

    def start(self, id: str, *, dry_run: bool = False) -> Moved:
        return self._move(id, "in_progress", dry_run)

    def block(self, id: str, *, dry_run: bool = False) -> Moved:
        return self._move(id, "blocked", dry_run)

    def cancel(self, id: str, *, dry_run: bool = False) -> Moved:
        return self._move(id, "cancelled", dry_run)

    def reopen(self, id: str, *, dry_run: bool = False) -> Moved:
        return self._move(id, "open", dry_run)

    def done(self, id: str, *, capture_decisions: bool = False, dry_run: bool = False) -> Moved:
        """Finish a task and record `completed_at`.

        The new rows of its decisions table are offered in `decisions`, unless `auto_capture_decisions` is off.
        `capture_decisions` saves them as memories, whatever that setting.
        """
        return self._move(id, "done", dry_run, capture_decisions)

    def set(
        self,
        id: str,
        *,
        expires_at: str | None = None,
        retention_until: str | None = None,
        complexity: int | None = None,
        dry_run: bool = False,
    ) -> Task:
        """Change what is given. An empty text removes a date."""
        dates = {"expires_at": expires_at, "retention_until": retention_until}
        with self._session.write(dry_run=dry_run) as writer:
            path = set_terms(writer, self._find(writer.cache, id), dates, checked_complexity(complexity))
            return _task_at(writer, path)

    def outcome(
        self,
        id: str,
        result: str,
        summary: str,
        *,
        tried: str = "",
        learned: str = "",
        agent: str | None = None,
        dry_run: bool = False,
    ) -> Captured:
        """Record a `success` or `failure` as a memory, which similar tasks will meet. The task's status stays."""
        with self._session.write(dry_run=dry_run) as writer:
            task = self._find(writer.cache, id)
            draft = outcome_draft(task, result, summary, tried, learned, agent)
            return capture(writer, draft, self._session.visible(), accepted=task.concepts)

    def turn(
        self,
        id: str,
        *,
        action: str = "",
        verdict: str | None = None,
        feedback: str = "",
        files: Sequence[str] = (),
        blockers: Sequence[str] = (),
        criteria: Mapping[str, str] | None = None,
        mode: str | None = None,
        turn: int | None = None,
        agent: str | None = None,
        dry_run: bool = False,
    ) -> Turn:
        """Record a turn, by default the next. `criteria` maps each acceptance criterion to how it stands."""
        with self._session.write(dry_run=dry_run) as writer:
            path = record_turn(
                writer,
                self._find(writer.cache, id),
                number=turn,
                mode=mode,
                action=action,
                verdict=verdict,
                feedback=feedback,
                files=name_list(files),
                blockers=as_sequence(blockers),
                criteria=criteria or {},
                agent=agent,
            )
            return as_turn(writer.note_at(path))

    def attempts(self, id: str) -> Attempts:
        """A task's outcomes and turns, the earliest first."""
        with self._session.read() as cache:
            return attempts(cache, self._session.visible(), self._find(cache, id))

    def list(self, *, status: str | Sequence[str] | None = None) -> builtins.list[Task]:
        """The tasks with one of some statuses, or all: in progress, blocked, open, done, cancelled; newest first."""
        spelled = [name.replace("-", "_") for name in name_list(status)]
        wanted = checked_choices("the status", spelled, TASK_STATUSES) or TASK_STATUSES
        with self._session.read() as cache:
            notes = cache.notes(self._session.visible().of_tasks(), order="newest")
            tasks = [as_task(note, cache.body(note)) for note in notes if (note.status or "open") in wanted]
        return sorted(tasks, key=lambda task: TASK_STATUSES.index(task.status or "open"))

    def _find(self, cache: Cache, id: str) -> Entry:
        return find_kind(cache, id, "task", self._session.visible())

    def _move(self, id: str, status: str, dry_run: bool, capture_decisions: bool = False) -> Moved:
        with self._session.write(dry_run=dry_run) as writer:
            task = self._find(writer.cache, id)
            offers = status == "done" and (capture_decisions or writer.project.config.auto_capture_decisions)
            rows = undecided(writer, task) if offers else []
            path = set_status(writer, task, status)
            saved = save_decisions(writer, task, rows) if capture_decisions else []
            return recast(
                Moved,
                _task_at(writer, path).replace(id=task.id),
                previous_status=task.status or "open",
                decisions=() if capture_decisions else tuple(rows),
                captured=tuple(map(writer.note_at, saved)),
            )


def _task_at(writer: Writer, path: str) -> Task:
    return as_task(writer.note_at(path), parse_note(path, writer.read(path) or b"")[1])
