"""task: list, change of status, dates, outcomes and turns."""

import sys
from typing import Any

import click

from navkg.cli.capture import scope_option
from navkg.cli.common import agent_option, command, dry_run_option, emit, group, kb, listed, say, setting
from navkg.render import tasks as render
from navkg.tasks.read import MODES, RESULTS, TASK_STATUSES, VERDICTS

_MOVES = {
    "start": "Mark a task as in progress.",
    "block": "Mark a task as blocked.",
    "cancel": "Mark a task as cancelled.",
    "reopen": "Mark a task as open again.",
}


@group()
def task() -> None:
    """Move tasks along, and record how the work went.

    `navkg new task TITLE` starts one.
    """


@command("list", task)
@click.option("--status", multiple=True, metavar="A,B", help=f"Only these: {', '.join(TASK_STATUSES)}.")
@agent_option
def list_tasks(status: tuple[str, ...]) -> None:
    """List the tasks, the most pressing first."""
    tasks = kb().tasks.list(status=listed(status))
    emit(tasks, lambda: render.table(tasks))


def _declare_move(name: str, help: str) -> None:
    @command(name, task)
    @click.argument("id")
    @dry_run_option
    def move(id: str, dry_run: bool) -> None:
        moved = getattr(kb().tasks, name)(id, dry_run=dry_run)
        emit(moved, render.moved(moved, dry_run))

    move.help = help


for _name, _help in _MOVES.items():
    _declare_move(_name, _help)


@command("done", task)
@click.argument("id")
@click.option("--capture-decisions", is_flag=True, help="Save the rows of its decisions table without asking.")
@dry_run_option
def done(id: str, capture_decisions: bool, dry_run: bool) -> None:
    """Finish a task, and offer the rows of its decisions table as memories."""
    tasks = kb().tasks
    moved = tasks.done(id, capture_decisions=capture_decisions, dry_run=dry_run)
    if moved.decisions and sys.stdin.isatty() and sys.stderr.isatty() and not (dry_run or setting("json")):
        say(render.decisions(moved))
        if click.confirm("Save them as memories?", default=True, err=True):
            moved = moved.replace(captured=tasks.done(moved.id, capture_decisions=True).captured)
        moved = moved.replace(decisions=())
    emit(moved, render.moved(moved, dry_run))


@command("set", task)
@click.argument("id")
@click.option("--expires-at", metavar="DATE", help="After this day it leaves automatic recall. '' removes the date.")
@click.option("--retention-until", metavar="DATE", help="After this day `prune` offers to archive it.")
@click.option("--complexity", type=click.IntRange(1, 10), help="Decides the budget of its context.")
@dry_run_option
def set_terms(id: str, dry_run: bool, **given: Any) -> None:
    """Set a task's dates or its complexity."""
    if all(value is None for value in given.values()):
        raise click.UsageError("Say what to set: --expires-at, --retention-until or --complexity.")
    changed = kb().tasks.set(id, dry_run=dry_run, **given)
    emit(changed, f"{'Would edit' if dry_run else 'Edited'} {changed.entity_label or changed.id}\n  {changed.path}")


@command("outcome", task)
@click.argument("id")
@click.option("--result", type=click.Choice(RESULTS, case_sensitive=False), required=True, help="How it went.")
@click.option("--summary", metavar="TEXT", required=True, help="What a similar task should know, in one line.")
@click.option("--tried", default="", metavar="TEXT", help="The approach that was taken.")
@click.option("--learned", default="", metavar="TEXT", help="What to do, or avoid, next time.")
@scope_option
@dry_run_option
def outcome(id: str, **given: Any) -> None:
    """Record what was tried and learned, for the context of similar tasks."""
    note = kb().tasks.outcome(id, **given)
    verb = "Already recorded as" if not note.is_new else "Would record" if given["dry_run"] else "Recorded"
    emit(note, f"{verb} outcome {note.id}\n  {note.path}")


@command("turn", task)
@click.argument("id")
@click.option("--action", "--summary", default="", metavar="TEXT", help="What the implementer did.")
@click.option("--verdict", type=click.Choice(VERDICTS, case_sensitive=False), help="The reviewer's verdict.")
@click.option("--feedback", default="", metavar="TEXT", help="What the reviewer said.")
@click.option("--files", multiple=True, metavar="A,B", help="The files that were changed.")
@click.option("--blocker", multiple=True, metavar="TEXT", help="What got in the way. May repeat.")
@click.option(
    "--criterion",
    multiple=True,
    metavar="TEXT[=STATUS]",
    help="An acceptance criterion, by default pending. May repeat.",
)
@click.option("--mode", metavar="MODE", help=f"One of {', '.join(MODES)} (default: by the turn's number).")
@click.option("--turn", type=click.IntRange(1), metavar="N", help="The turn's number (default: the next).")
@scope_option
@dry_run_option
def turn(id: str, files: tuple[str, ...], blocker: tuple[str, ...], criterion: tuple[str, ...], **given: Any) -> None:
    """Record one round of implementing and reviewing, for the next turn's context."""
    made = kb().tasks.turn(
        id, files=listed(files), blockers=blocker, criteria=dict(map(_criterion, criterion)), **given
    )
    emit(made, f"{'Would record' if given['dry_run'] else 'Recorded'} turn {made.turn} of {made.task}\n  {made.path}")


@command("attempts", task)
@click.argument("id")
@agent_option
def attempts(id: str) -> None:
    """Show a task's turns and outcomes, the earliest first."""
    found = kb().tasks.attempts(id)
    emit(found, render.attempts(found))


def _criterion(typed: str) -> tuple[str, str]:
    """Only a word after the last `=` is a status: `coverage >= 80%` has none."""
    text, _, status = typed.rpartition("=")
    is_status = text and text[-1] not in "<>=!" and status.strip().replace("_", "").isalpha()
    return (text, status) if is_status else (typed, "pending")
