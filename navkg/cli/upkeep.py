"""Commands for the whole knowledge base."""

import click

from navkg.base.escaping import quoted
from navkg.base.stray_bytes import WINDOWS_1252
from navkg.base.text import shortened
from navkg.cli.common import agent_option, command, count_option, dry_run_option, emit, execute_option, fail_if, kb, say
from navkg.render import upkeep as render
from navkg.render.context import evaluation
from navkg.render.context import usage as render_usage
from navkg.render.notes import plural, table

_PREVIEW = "Nothing was changed; pass --execute."


@command()
@click.option("-m", "--message", help="The subject line. The list of changes follows it.")
@dry_run_option
def commit(message: str | None, dry_run: bool) -> None:
    """Commit the knowledge files alone. Other staged work stays staged."""
    from navkg.install import uncommitted_files

    base = kb()
    done = base.upkeep.commit(message, dry_run=dry_run)
    subject = done.message.partition("\n")[0]
    report = f"Committed {done.commit}: {subject}" if done.commit else f"Would commit:\n{done.message}".rstrip()
    emit(done, report if done.files else "Nothing to commit.")
    if wiring := uncommitted_files(base.root):
        say(f"What `navkg install` wrote is not committed; to share it: git add {' '.join(map(quoted, wiring))}")


@command()
def health() -> None:
    """Check the notes and graph.json, and say how to mend each finding. Exits 1 on a defect."""
    report = kb().upkeep.health()
    emit(report, lambda: render.health(report))
    fail_if(not report.ok)


@command()
@click.option(
    "--usage", is_flag=True, help="Show what came of the hooks' notes in the last 30 days, and what they cost."
)
def stats(usage: bool) -> None:
    """Count what the knowledge base holds."""
    if usage:
        emit(report := kb().upkeep.usage(), render_usage(report))
    else:
        emit(result := kb().upkeep.stats(), render.stats(result))


@command()
@click.option("--no-preserve-memories", is_flag=True, help="Drop what only graph.json holds.")
@click.option("--execute", is_flag=True, help="Go ahead with --no-preserve-memories, even if it loses something.")
def build(no_preserve_memories: bool, execute: bool) -> None:
    """Bring graph.json up to date, keeping what only it holds.

    Every write does this by itself, and reads don't need it.
    """
    result = kb().upkeep.build(preserve_memories=not no_preserve_memories, execute=execute)
    emit(result, render.built(result))
    fail_if(not result.executed)


@command()
@click.option("--encoding", default=WINDOWS_1252, show_default=True, help="What the bytes that aren't UTF-8 are in.")
@dry_run_option
def repair(encoding: str, dry_run: bool) -> None:
    """Mend graph.json's edges and confidences, and convert the bytes in notes that aren't UTF-8."""
    repairs = kb().upkeep.repair(encoding=encoding, dry_run=dry_run)
    emit(repairs, render.repaired(repairs, dry_run))


@command()
@execute_option
@click.option("--write-files", is_flag=True, help="Also move what only graph.json holds into markdown.")
def reconcile(execute: bool, write_files: bool) -> None:
    """Report how graph.json differs from the files, and register those that it lacks."""
    result = kb().upkeep.reconcile(execute=execute, write_files=write_files)
    emit(result, render.reconciled(result))


@command()
@click.option("--rate", type=float, help="Confidence lost per week (default: confidence_decay_rate, 0.01).")
@execute_option
def decay(rate: float | None, execute: bool) -> None:
    """Lower the confidence of memories by the time since they were validated. Constraints are spared."""
    notes = kb().upkeep.decay(rate=rate, execute=execute)
    rows = [
        f"{note.id}  {note.previous_confidence:g} → {note.confidence:g}  {shortened(note.summary, 80)}"
        for note in notes
    ]
    closing = f"Decayed {plural(len(notes), 'memory', 'memories')}." if execute else _PREVIEW
    emit(notes, "\n".join([*rows, closing]) if notes else "Nothing to decay.")


@command()
@click.option(
    "--threshold", type=float, default=0.3, show_default=True, help="The least confidence that a memory may keep."
)
@execute_option
def prune(threshold: float, execute: bool) -> None:
    """Resolve memories under the threshold, sparing constraints, and archive tasks past their retention."""
    notes = kb().upkeep.prune(threshold=threshold, execute=execute)
    closing = f"Retired {plural(len(notes), 'note')}." if execute else _PREVIEW
    emit(notes, f"{table(notes)}\n{closing}" if notes else "Nothing to prune.")


@command("eval")
@click.argument("file", required=False)
@count_option("--limit", 5, "How many of the first answers count.")
@agent_option
def evaluate(file: str | None, limit: int) -> None:
    """Check that your questions find their notes, and exit 1 on a miss.

    FILE, by default .agent/eval.yaml, lists each question with the notes that must answer it:

    \b
      - question: Why do uploads hang?
        expect: [mem-7k3qx9f2]
    """
    result = kb().evaluate(file, limit=limit)
    emit(result, lambda: evaluation(result))
    fail_if(result.failed)
