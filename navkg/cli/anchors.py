"""anchor, verify, review, history and diff."""

import sys

import click

from navkg.base.errors import NavkgError
from navkg.cli.capture import evidence_options, with_edited
from navkg.cli.common import (
    agent_option,
    choice_option,
    command,
    dry_run_option,
    emit,
    fail_if,
    group,
    kb,
    print_json,
    say,
    setting,
)
from navkg.kb import KnowledgeBase
from navkg.render import anchors as render
from navkg.render import history as render_history
from navkg.render.notes import plural, some
from navkg.upkeep.duplicates import DISTINCT
from navkg.upkeep.review import IDLE, ReviewItem, without_decided

_targets = click.argument("targets", nargs=-1, required=True, metavar="PATH[::Symbol]...")
_ANSWERS = ("confirm", "edit", "resolve", "skip", "quit")
_TASK_ANSWERS = ("done", "put back", "abandon", "skip", "quit")
_DIFF_FORMATS = {"text": render_history.as_text, "markdown": render_history.as_markdown}


@group()
def anchor() -> None:
    """Tie memories to the code that they are about."""


@command(group=anchor)
@click.argument("id")
@_targets
@evidence_options
@dry_run_option
def add(id: str, targets: tuple[str, ...], evidence: tuple[str, ...], watch: bool, dry_run: bool) -> None:
    """Anchor a memory to a symbol, a file, a folder or a glob. PATH:LINE means the symbol around that line."""
    note = kb().anchors.add(id, targets, evidence=evidence, watch=watch, dry_run=dry_run)
    emit(note, "\n".join([f"{note.id} {'would be' if dry_run else 'is'} anchored to:", *render.anchor_lines(note)]))


@command(group=anchor)
@click.argument("id")
@_targets
@dry_run_option
def remove(id: str, targets: tuple[str, ...], dry_run: bool) -> None:
    """Drop anchors from a memory."""
    note = kb().anchors.remove(id, targets, dry_run=dry_run)
    emit(note, "\n".join([f"{note.id} {'would keep' if dry_run else 'keeps'}:", *render.anchor_lines(note)]))


@command(group=anchor)
@click.argument("id", required=False)
@click.option("--execute", is_flag=True, help="Add them. Without this, only preview.")
def suggest(id: str | None, execute: bool) -> None:
    """Offer anchors for memories, from the paths and symbols that they name."""
    notes = kb().anchors.suggest(id, execute=execute)
    emit(notes, render.suggested(notes, execute))


@command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--check", is_flag=True, help="Exit 1 if any memory is doubted.")
@click.option("--doubted", is_flag=True, help="List and check only the memories that may have become false.")
@click.option("--execute", is_flag=True, help="Point the anchors of moved code at its new place.")
@agent_option
def verify(ids: tuple[str, ...], check: bool, doubted: bool, execute: bool) -> None:
    """Check the anchored memories against the code as it is now.

    Each one's code is fresh, moved, changed or gone. A memory is doubted when the lines that show it have changed or
    gone. `navkg review` goes through those.
    """
    notes = kb().anchors.verify(ids, execute=execute, doubted=doubted, history=bool(setting("json")))
    emit(notes, lambda: render.verified(notes, execute, doubted))
    fail_if(check and any(note.doubted for note in notes))


@command()
@agent_option
def review() -> None:
    """Go through the doubted, contradicted, repeated, ineffective and stale memories, and the idle tasks.

    On a terminal it asks what to do with each. --json only lists them.
    """
    base = kb()
    notes = base.anchors.review()
    if setting("json") or not notes:
        emit(notes, "Nothing to review.")
        return
    settled, asking = 0, True
    decided: set[str] = set()
    for number, note in enumerate(notes, 1):
        if not (note := without_decided(note, decided)).reasons:
            settled += 1
            continue
        emit(note, f"\n[{number}/{len(notes)}] {render.review_item(note, base.show(note.id).body)}")
        answer = _settle(base, note) if asking else None
        asking = answer is not None  # with nobody to answer, the rest is only listed
        if answer == "quit":
            break
        settled += answer not in (None, "skip")
        decided |= {note.id} if answer in ("confirm", "resolve") else set()
    total = plural(len(notes), "note") if IDLE in notes[-1].reasons else plural(len(notes), "memory", "memories")
    emit(notes, f"\nSettled {settled:,} of {total}.")


def _settle(base: KnowledgeBase, note: ReviewItem) -> str | None:
    """Ask until an answer is carried out. None at the end of the input."""
    answers = _TASK_ANSWERS if IDLE in note.reasons else _ANSWERS
    *choices, last = (f"[{name[0]}]{name[1:]}" for name in answers)
    while True:
        print(f"{', '.join(choices)} or {last}? ", end="", flush=True)
        typed = sys.stdin.readline()
        if not typed or not sys.stdin.isatty():
            print()
        if not typed:
            return None
        answer = next((name for name in answers if name.startswith(typed.strip().lower() or "skip")), None)
        try:
            if answer and _carry_out(base, note, answer):
                return answer
        except NavkgError as error:
            say(f"navkg: {error}")


def _carry_out(base: KnowledgeBase, note: ReviewItem, answer: str) -> bool:
    if move := {"done": base.tasks.done, "put back": base.tasks.reopen, "abandon": base.tasks.cancel}.get(answer):
        say(f"{note.id} is now {move(note.id).status}")
    elif answer == "resolve":
        successor = note.others[-1].id if note.others else None
        base.resolve(note.id, superseded_by=successor)
        say(f"Resolved {note.id}" + (f", superseded by {successor}" if successor else ""))
    elif answer == "edit" and not _edit(base, note):
        say("Nothing was changed.")
        return False
    if answer in ("confirm", "edit"):
        base.confirm(note.id)
        for other in note.others if answer == "confirm" else ():
            base.link(note.id, other.id, DISTINCT)
        say(f"Confirmed {note.id}")
    return True


def _edit(base: KnowledgeBase, note: ReviewItem) -> bool:
    """As in a commit message, the first line is the summary. Returns whether the text changed."""
    before = f"{note.summary}\n\n{base.show(note.id).body}".strip()

    def save(text: str) -> bool:
        if text.strip() in ("", before):
            return False
        summary, _, body = text.strip().partition("\n")
        base.edit(note.id, summary=summary, body=body)
        return True

    return with_edited(before, save)


@command()
@click.argument("id")
@agent_option
def history(id: str) -> None:
    """Say who captured, changed and resolved a note, when and in which commit."""
    events = kb().history.of(id)
    emit(events, render_history.events(events))


@command()
@click.argument("base", required=False)
@choice_option(
    "--format",
    [*_DIFF_FORMATS, "github", "json"],
    "markdown suits a pull request's comment, and github gives annotations in Actions.",
)
@click.option(
    "--check", is_flag=True, help="Exit 1 for a forbidden line or an undone fix, or if that can't be checked."
)
@click.option("--doubted", is_flag=True, help="As --check, and also exit 1 if the branch puts a memory in doubt.")
@agent_option
def diff(base: str | None, format: str, check: bool, doubted: bool) -> None:
    """For a pull request: the knowledge that it changes, and the memories that bear on its code.

    Compares the working tree with where this branch left BASE. By default that is GITHUB_BASE_REF, or else the remote's
    default branch, main, master, trunk or develop. On that branch itself, the changes are those that aren't pushed.
    """
    changes = kb().history.diff(base, strict=check or doubted)
    if format == "json":
        print_json(changes)
    elif format == "github" and not setting("json"):
        if commands := render_history.as_annotations(changes):
            print(commands)  # `emit` would disarm them
    else:
        emit(changes, lambda: _DIFF_FORMATS[format](changes))
    if doubted and changes.doubted:
        say(f"navkg: this branch puts in doubt: {some(changes.doubted, 10)}. Confirm or resolve each, in the branch.")
    fail_if(bool((check or doubted) and (changes.breaches or changes.undone)) or bool(doubted and changes.doubted))
