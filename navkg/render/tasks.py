"""Tasks, turns and outcomes as text."""

from collections.abc import Sequence
from textwrap import indent

from navkg.base.escaping import quoted
from navkg.base.text import shortened
from navkg.context import formats
from navkg.context.formats import name, title
from navkg.render.notes import plural
from navkg.tasks.edit import Moved
from navkg.tasks.read import Attempts, Task


def table(tasks: Sequence[Task]) -> str:
    width = min(24, max((len(name(task)) for task in tasks), default=0))
    return "\n".join(
        f"{name(task):<{width}}  {task.status or '':<11}  {shortened(title(task), 100)}{' [expired]' * task.expired}"
        for task in tasks
    )


def moved(task: Moved, dry_run: bool) -> str:
    change = f"{'would go' if dry_run else 'went'} from {task.previous_status} to {task.status}"
    lines = [
        f"{name(task)} {f'is {task.status} already' if task.previous_status == task.status else change}",
        f"  {task.path}",
    ]
    verb = "Would capture" if dry_run else "Captured"
    lines += [f"{verb} decision {note.id}: {shortened(note.summary, 100)}" for note in task.captured]
    if task.decisions:
        lines += [
            decisions(task),
            f"To save them as memories: navkg task done {quoted(task.id)} --capture-decisions",
        ]
    return "\n".join(lines)


def decisions(task: Moved) -> str:
    rows = (f"- {row.summary}" for row in task.decisions)
    return "\n".join([f"Its table has {plural(len(task.decisions), 'decision')} that no memory holds:", *rows])


def attempts(found: Attempts) -> str:
    blocks = (
        (formats.line(note, "compact"), indent(formats.details(note, ""), "  "))
        for note in (*found.turns, *found.outcomes)
    )
    return "\n".join(part for block in blocks for part in block if part)
