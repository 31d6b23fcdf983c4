"""import."""

import click

from navkg import limits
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
@click.option(
    "--type", "memory_type", type=click.Choice(MEMORY_TYPES, case_sensitive=False), help="The type of every memory."
)
@dry_run_option
def import_notes(path: str | None, format: str | None, memory_type: str | None, dry_run: bool) -> None:
    """Turn other tools' rules, decisions and notes into memories. Also `ingest`.

    PATH is a file or a folder; without one, whatever the project holds is imported. Importing again adds nothing,
    updates what changed at the source, and keeps what you edited here.
    """
    imports = kb().imports
    if path == "-":
        data = read_stdin(limits.IMPORT_BYTES)
        result = imports.data(data, name="standard input", format=format, type=memory_type, dry_run=dry_run)
    else:
        result = imports.path(path, format=format, type=memory_type, dry_run=dry_run)
    for skipped in result.skipped:
        say(f"Skipped {skipped.where}: {skipped.reason}")
    if result.unknown_concepts:
        say(f"Not in the vocabulary (`navkg concept add NAME`): {', '.join(result.unknown_concepts)}")
    emit(result, _report(result))
    fail_if(any(skipped.invalid for skipped in result.skipped))


def _report(result: Imported) -> str:
    """A preview lists everything, since it is there to be read through."""
    added = f"{'Would import' if result.dry_run else 'Imported'} {plural(len(result.added), 'memory', 'memories')}"
    counts = f"{len(result.updated)} updated; {len(result.existing)} already there; {len(result.skipped)} skipped"
    groups = {
        "": result.added,
        "Updated:": result.updated,
        "Changed at the source, but your edits here were kept:": result.kept,
        "No longer in the source (`navkg resolve ID` retires one):": result.gone,
    }
    lines = [f"{added}; {counts}"]
    for heading, notes in groups.items():
        shown = notes if result.dry_run else notes[:_MAX_LISTED]
        more = f"and {len(notes) - len(shown):,} more" if len(shown) < len(notes) else ""
        lines += filter(None, (heading, table(shown), more)) if notes else ()
    return "\n".join(lines)
