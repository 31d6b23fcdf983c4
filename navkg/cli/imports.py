"""import."""

from collections import Counter, defaultdict
from typing import Any

import click

from navkg.base import limits
from navkg.cli.common import command, dry_run_option, emit, fail_if, kb, read_stdin, say
from navkg.importers.formats import READERS
from navkg.importers.store import Imported
from navkg.model import MEMORY_TYPES
from navkg.render.notes import plural, table

_MAX_LISTED = 20


@command("import")
@click.argument("path", metavar="[PATH|-]", required=False)
@click.option(
    "--from",
    "format",
    type=click.Choice(list(READERS), case_sensitive=False),
    help="The format, where it isn't recognised.",
)
@click.option("--type", type=click.Choice(MEMORY_TYPES, case_sensitive=False), help="The type of every memory.")
@click.option(
    "--section", "sections", multiple=True, metavar="HEADING", help="Only what is under this heading. May repeat."
)
@click.option("--agent", metavar="NAME", help="Keep the memories to this agent or role.")
@dry_run_option
def import_notes(path: str | None, **options: Any) -> None:
    """Turn other tools' rules, decisions and notes into memories. Also `ingest`.

    PATH is a file or a folder; without one, whatever the project holds is imported. Importing again adds nothing,
    updates what changed at the source, and keeps what you edited here.
    """
    imports = kb().imports
    if path == "-":
        result = imports.data(read_stdin(limits.IMPORT_BYTES), name="standard input", **options)
    else:
        result = imports.path(path, **options)
    for line in _skipped(result):
        say(line)
    if result.unknown_concepts:
        say(f"Not in the vocabulary (`navkg concept add NAME`): {', '.join(result.unknown_concepts)}")
    emit(result, _report(result))
    fail_if(any(skipped.invalid for skipped in result.skipped))


def _skipped(result: Imported) -> list[str]:
    """A line for each file and reason, since an instruction file may hold a hundred descriptions."""
    alike = Counter((skipped.where.rpartition(":")[0], skipped.reason) for skipped in result.skipped)
    numbers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for skipped in result.skipped:
        file, _, line = skipped.where.rpartition(":")
        place = (file, [line]) if line.isdigit() and alike[file, skipped.reason] > 2 else (skipped.where, [])
        numbers[place[0], skipped.reason] += place[1]
    return [
        f"Skipped {file}{':' * bool(lines)}{', '.join(lines)}: {reason}" for (file, reason), lines in numbers.items()
    ]


def _report(result: Imported) -> str:
    """A preview lists everything, since it is there to be read through."""
    added = f"{'Would import' if result.dry_run else 'Imported'} {plural(len(result.added), 'memory', 'memories')}"
    counts = f"{len(result.updated)} updated; {len(result.existing)} already there; {len(result.skipped)} skipped"
    groups = {
        "": result.added,
        "Updated:": result.updated,
        "Changed at the source, but your edits here were kept:": result.kept,
        "No longer in the source (`navkg resolve ID` retires one, and `navkg confirm ID` keeps it):": result.gone,
    }
    lines = [f"{added}; {counts}"]
    for heading, notes in groups.items():
        shown = notes if result.dry_run else notes[:_MAX_LISTED]
        more = f"and {len(notes) - len(shown):,} more" if len(shown) < len(notes) else ""
        lines += filter(None, (heading, table(shown), more)) if notes else ()
    return "\n".join(lines)
