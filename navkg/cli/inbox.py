"""inbox, with accept and dismiss, and learn, which fills it."""

import sys
from collections import Counter
from functools import partial
from typing import Any

import click

from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.base.text import shortened
from navkg.cli.capture import capture, save_memory
from navkg.cli.common import MEMORY_TYPE, StrictGroup, command, dry_run_option, emit, kb, say, setting, shared_options
from navkg.inbox.proposal import Proposal
from navkg.kb import KnowledgeBase
from navkg.learn.run import Learned
from navkg.render import inbox as render
from navkg.render.notes import plural

_LISTED = 20
_LEARNED_LISTED = 10
_PLURALS = {"fix": "fixes"}
_EMPTY = "The inbox is empty. `navkg learn` fills it from git's history, and the hooks as you work."
_HOW = (
    "Check each against today's code. Keep one that still holds and would save someone a mistake with\n"
    '`navkg inbox accept ID --summary "ONE SENTENCE"`, and drop the others with `navkg inbox dismiss ID…`.'
)
_NOT_FOR_ACCEPT = ("summary", "type", "interactive", "focus", "max_questions")
_ANSWERS = ("accept", "word it", "dismiss", "skip", "quit")


@shared_options
@click.group(cls=StrictGroup, invoke_without_command=True)
def inbox() -> None:
    """Review the lessons that navkg has noticed.

    On a terminal it asks about each. Otherwise it lists the best 20, and --json has them all.
    """
    if click.get_current_context().invoked_subcommand:
        return
    base = kb()
    proposals = base.inbox.list()
    if proposals and sys.stdin.isatty() and sys.stdout.isatty() and not setting("json"):
        _walk(base, proposals)
    else:
        emit(proposals, f"{render.listing(proposals, _LISTED)}\n\n{_HOW}" if proposals else _EMPTY)


@command(group=inbox)
@click.argument("id")
@click.option("--summary", metavar="TEXT", help="The lesson in one sentence (default: the proposal's).")
@click.option("--type", type=MEMORY_TYPE, help="What kind of memory it is (default: the proposal's).")
def accept(id: str, summary: str | None, anchors: tuple[str, ...], **given: Any) -> None:
    """Make a memory of a proposal.

    \b
      navkg inbox accept prop-3fa9 --summary "Migrations need the db container"

    What you leave out comes from the proposal. --anchor replaces its anchors, and `--anchor ""` leaves none.
    """
    base = kb()
    chosen = [anchor for anchor in anchors if anchor] if anchors else None
    save_memory(base, partial(base.inbox.accept, id, summary), anchors=chosen, **given)


_own = {param.name for param in accept.params}
accept.params += [param for param in capture.params if param.name not in (*_NOT_FOR_ACCEPT, *_own)]


@command(group=inbox)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@dry_run_option
def dismiss(ids: tuple[str, ...], dry_run: bool) -> None:
    """Drop proposals. They are not offered to you again."""
    dropped = kb().inbox.dismiss(ids, dry_run=dry_run)
    emit(dropped, f"{'Would dismiss' if dry_run else 'Dismissed'} {', '.join(proposal.id for proposal in dropped)}")


def _walk(base: KnowledgeBase, proposals: list[Proposal]) -> None:
    """Each answer is acted on at once, so that stopping loses nothing."""
    done: list[str] = []
    try:
        for number, proposal in enumerate(proposals, 1):
            say(f"\n[{number}/{len(proposals)}] {render.full(proposal)}")
            if (answer := _settled(base, proposal)) == "quit":
                break
            done.append(answer)
    except click.Abort:
        say("")
    kept, dropped = done.count("accept") + done.count("word it"), done.count("dismiss")
    next_step = " `navkg commit` shares what you kept." if kept else ""
    say(f"\nKept {kept}, dismissed {dropped}, left {plural(len(proposals) - kept - dropped, 'proposal')}.{next_step}")


def _settled(base: KnowledgeBase, proposal: Proposal) -> str:
    while True:
        typed = click.prompt("[a]ccept, [w]ord it, [d]ismiss, [s]kip or [q]uit", default="s", err=True).strip().lower()
        answer = next((answer for answer in _ANSWERS if typed and answer.startswith(typed)), None)
        try:
            if answer in ("accept", "word it"):
                summary, type = _worded(proposal) if answer == "word it" else (None, None)
                note = base.inbox.accept(proposal.id, summary, type)
                say(f"  {'Captured' if note.is_new else 'Already captured as'} {note.type} {note.id}")
            elif answer == "dismiss":
                base.inbox.dismiss(proposal.id)
        except (InvalidInputError, NotFoundError) as error:
            say(f"  Not saved: {error}")
        else:
            if answer:
                return answer


def _worded(proposal: Proposal) -> tuple[str, str]:
    summary = click.prompt("  In one sentence", err=True)
    return summary, click.prompt("  Type", default=proposal.type, type=MEMORY_TYPE, show_choices=False, err=True)


@command()
@click.option("--since", metavar="REV|DATE", help="Only what came after this revision, or from this date on.")
@click.option("--conversations", is_flag=True, help="Read agents' transcripts instead: the PATHs, or this project's.")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@dry_run_option
def learn(since: str | None, conversations: bool, paths: tuple[str, ...], dry_run: bool) -> None:
    """Fill the inbox with lessons from git's history and the code.

    It finds reverts with a reason, fixes that explain their cause, finished tasks' decisions and comments that warn.
    Nothing becomes a memory until it is accepted in `navkg inbox`.

    With --conversations it keeps what you settled in earlier conversations, which agents are then given unreviewed.
    """
    if conversations and since:
        raise click.UsageError("--since is for git's history, and not for --conversations")
    if paths and not conversations:
        raise click.UsageError("a PATH needs --conversations")
    if conversations:
        found = kb().learn_conversations(paths, dry_run=dry_run)
        emit(found, render.conversations(found))
        return
    result = kb().learn(since=since, dry_run=dry_run)
    emit(result, _learned(result))


def _learned(result: Learned) -> str:
    """A preview lists everything, since the inbox won't have it."""
    read = f"Read {plural(result.commits_read, 'new commit')}"
    origins = Counter(proposal.origin for proposal in result.added)
    kinds = ", ".join(plural(count, origin, _PLURALS.get(origin, "")) for origin, count in origins.most_common())
    verb = "Would add" if result.dry_run else "Added"
    lines = [
        f"{read}. {verb} {plural(len(result.added), 'proposal')}: {kinds}." if kinds else f"{read}. Nothing to add."
    ]
    shown = result.added if result.dry_run else result.added[:_LEARNED_LISTED]
    lines += (f"{proposal.id}  {proposal.origin:<8}  {shortened(proposal.summary, 90)}" for proposal in shown)
    if len(shown) < len(result.added):
        lines.append(f"and {len(result.added) - len(shown):,} more")
    return "\n".join([*lines, _next_step(result)])


def _next_step(result: Learned) -> str:
    if result.dry_run and result.added:
        return "Run it without --dry-run, then `navkg inbox` to accept or dismiss them."
    if result.waiting:
        return f"{plural(result.waiting, 'proposal is', 'proposals are')} waiting. Next: `navkg inbox`."
    return "Nothing is waiting in `navkg inbox`."
