"""Commands that change one note."""

from functools import partial
from typing import Any

import click

from navkg.base.errors import InvalidInputError
from navkg.base.escaping import strip_invisible
from navkg.base.text import with_lf
from navkg.cli.capture import (
    decision_options,
    importance_option,
    new_concept_option,
    scope_option,
    with_edited,
    with_given,
)
from navkg.cli.common import command, dry_run_option, emit, kb, listed, text_or_stdin
from navkg.context.formats import name, percent
from navkg.model import Note, name_key
from navkg.render.anchors import evidence_below
from navkg.render.notes import neighbour, plural

_more_ids = click.argument("more", nargs=-1, metavar="[ID]...")


def _said(note: Note, done: str, would: str, dry_run: bool, detail: str = "") -> str:
    return f"{f'Would {would}' if dry_run else done} {name(note)}{detail}\n  {note.path or 'in graph.json'}"


def _text(value: str) -> str:
    """Blank standard input is more likely a failed command than a wish to clear the body."""
    text = text_or_stdin(value)
    if value == "-" and not strip_invisible(text).strip():
        raise InvalidInputError('standard input is blank, so nothing was changed; `--body ""` clears a body')
    return text


@command()
@click.argument("kind", type=click.Choice(["task", "sop", "system", "marker"], case_sensitive=False))
@click.argument("title")
@scope_option
@dry_run_option
def new(kind: str, title: str, agent: str | None, dry_run: bool) -> None:
    """Start a document from its template.

    An SOP is a procedure, a system document describes the project, and a marker saves where the work stands. A new
    marker becomes the active one. A project's own templates go in .agent/templates/.
    """
    note = kb().new(kind, title, agent=agent, dry_run=dry_run)
    emit(note, _said(note, "Created", "create", dry_run))


@command()
@click.argument("id")
@click.option("--summary", metavar="TEXT", help="Replaces the summary.")
@click.option("--body", metavar="TEXT|-", help="Replaces the body; - reads standard input.")
@click.option("--append", multiple=True, metavar="TEXT|-", help="Adds a paragraph to the end of the body.")
@click.option("--concepts", multiple=True, metavar="A,B", help="Replaces the concepts.")
@click.option("--add-concepts", multiple=True, metavar="A,B", help="Adds these concepts.")
@click.option("--remove-concepts", multiple=True, metavar="A,B", help="Removes these concepts.")
@click.option("--confidence", type=float, help="How far it is trusted, from 0 to 1.")
@importance_option
@decision_options
@click.option("--agent", metavar="NAME", help="Keep it to this agent or role; '' gives it to all.")
@new_concept_option
@click.option("--edit", "in_editor", is_flag=True, help="Change the body in your editor.")
@dry_run_option
def edit(id: str, body: str | None, append: tuple[str, ...], in_editor: bool, dry_run: bool, **changes: Any) -> None:
    """Change a note in place, touching no other line of its file.

    `--body ""` clears the body, and `--body -` refuses blank input. If you give a note's whole file as the body, its
    header is left out. After you correct a doubted memory, `navkg confirm` it.
    """
    stated = (value for name, value in changes.items() if name != "allow_new_concept")
    if body is None and not append and not in_editor and all(value in (None, ()) for value in stated):
        raise click.UsageError("Say what to change, such as --summary, --body, --append, --concepts or --edit.")
    if append and (in_editor or body is not None):
        raise click.UsageError("--append adds to the body that is there: give no --body or --edit with it.")
    changes |= {name: listed(changes[name]) for name in ("add_concepts", "remove_concepts")}
    changes["concepts"] = listed(changes["concepts"]) if changes["concepts"] else None
    body, added = body and _text(body), "\n\n".join(map(_text, append)) if append else None
    base = kb()
    save = partial(base.edit, id, dry_run=dry_run, **changes)
    if in_editor:
        old = base.show(id).body

        def save_edited(text: str) -> Note:
            return save() if with_lf(text).strip("\n") == old.strip("\n") else save(body=text, expected_body=old)

        note = with_edited(old if body is None else body, save_edited)
    else:
        note = with_given(body or added or "", partial(save, body=body, append=added))
    emit(note, _said(note, "Edited", "edit", dry_run))


@command()
@click.argument("id")
@_more_ids
@dry_run_option
def confirm(id: str, more: tuple[str, ...], dry_run: bool) -> None:
    """Say that memories still hold, which ends a doubt.

    Each gains confidence, counts as validated today, and has its anchors pinned to the code as it is now.
    """
    notes = kb().confirm_all([id, *more], dry_run=dry_run)
    lines = (
        _said(note, "Confirmed", "confirm", dry_run, f" ({percent(note)})") + evidence_below(note) for note in notes
    )
    emit(notes if more else notes[0], "\n".join(lines))


@command()
@click.argument("id")
@_more_ids
@click.option("--superseded-by", metavar="ID", help="The memory that replaces it.")
@click.option("--reason", metavar="TEXT", help="Why it no longer holds.")
@dry_run_option
def resolve(id: str, more: tuple[str, ...], superseded_by: str | None, reason: str | None, dry_run: bool) -> None:
    """Retire memories that no longer hold, keeping their history.

    It retires all of them or none. They are no longer recalled, and `navkg reopen` brings one back.
    """
    notes = kb().resolve_all([id, *more], superseded_by=superseded_by, reason=reason, dry_run=dry_run)
    emit(notes if more else notes[0], "\n".join(_said(note, "Resolved", "resolve", dry_run) for note in notes))


@command()
@click.argument("id")
@dry_run_option
def reopen(id: str, dry_run: bool) -> None:
    """Bring a resolved memory back."""
    note = kb().reopen(id, dry_run=dry_run)
    emit(note, _said(note, "Reopened", "reopen", dry_run))


@command()
@click.argument("id")
@dry_run_option
def remove(id: str, dry_run: bool) -> None:
    """Delete a note that was a mistake, and say what links to it."""
    note = kb().remove(id, dry_run=dry_run)
    links = ["These link to it:", *(f"  {neighbour(other)}" for other in note.linked_from)] if note.linked_from else []
    emit(note, "\n".join([f"{'Would remove' if dry_run else 'Removed'} {note.id}: {note.summary}", *links]))


@command()
@click.argument("source")
@click.argument("target")
@click.option(
    "--type",
    default="relates-to",
    show_default=True,
    help="Any word, such as refines. Between entities: uses, requires, owned_by, blocks or informs.",
)
@click.option("--weight", "--strength", type=float, help="From 0 to 1. Default: 1, or 0.5 between entities.")
@click.option("--aspect", metavar="NAME", help="The side of the source entity that the link is about.")
@scope_option
@dry_run_option
def link(source: str, target: str, dry_run: bool, **given: Any) -> None:
    """Link one note or entity to another. Repeating it updates the link."""
    made = kb().link(source, target, dry_run=dry_run, **given)
    said = f"{source} {made.type} {target if name_key(target) == name_key(made.to) else made.to}"
    emit(made, f"{'Would link' if dry_run else 'Linked'} {said}" + (f", for {made.agent}" if made.agent else ""))


@command()
@click.argument("source")
@click.argument("target")
@click.option("--type", help="Only the link of this type.")
@click.option("--agent", metavar="NAME", help="Only the link that is kept to this agent or role.")
@dry_run_option
def unlink(source: str, target: str, type: str | None, agent: str | None, dry_run: bool) -> None:
    """Remove the links from one note to another."""
    removed = kb().unlink(source, target, type, agent=agent, dry_run=dry_run)
    emit({"removed": removed}, f"{'Would remove' if dry_run else 'Removed'} {plural(removed, 'link')}")
