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
from navkg.inbox.sitting import PAGE_SIZE
from navkg.kb import KnowledgeBase
from navkg.learn.run import Learned
from navkg.render import inbox as render
from navkg.render.notes import plural

_LEARNED_LISTED = 10
_PLURALS = {"fix": "fixes"}
_EMPTY = "The inbox is empty. `navkg learn` fills it from git's history, and the hooks as you work."
_HOW = (
    "Check each against today's code. Keep those that still hold and would save someone a mistake, and drop the\n"
    'others: `navkg inbox settle --accept ID "ONE SENTENCE" --dismiss ID`, with each option as often as you need.'
)
_EXCHANGES = "`navkg inbox --exchanges`"
_SHARE = "`navkg commit` shares it with the team."
_NOT_FOR_ACCEPT = ("summary", "type", "interactive", "focus", "max_questions")
_ANSWERS = ("accept", "word it", "dismiss", "skip", "quit")


@shared_options
@click.group(cls=StrictGroup, invoke_without_command=True)
@click.option("--page", type=click.IntRange(1), metavar="N", help="List this page of 20, with today's code.")
@click.option("--exchanges", is_flag=True, help="List what is kept of your conversations, which needs no review.")
def inbox(page: int | None, exchanges: bool) -> None:
    """Review the lessons that navkg has noticed.

    On a terminal it asks about each. Otherwise it lists the best 20, and --json has them all.
    """
    if click.get_current_context().invoked_subcommand:
        return
    base = kb()
    if setting("json") and not page:
        emit([one for one in base.inbox.list() if one.origin == "correction" or not exchanges], "")
        return
    asks = not (page or exchanges) and sys.stdin.isatty() and sys.stdout.isatty()
    found = base.inbox.page(page or 1, 1 if asks else PAGE_SIZE, exchanges=exchanges)
    if asks and found.total:
        _walk(base, base.inbox.list()[: found.total])
        if found.exchanges:
            say(render.exchanges_kept(found.exchanges, _EXCHANGES))
        return
    text = render.listing(found, "--page ", _EXCHANGES) or ("No exchange is kept." if exchanges else _EMPTY)
    emit(found.proposals, f"{text}\n\n{_HOW}" if found.proposals and not exchanges else text)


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
    """Drop proposals for good. One from git's history is dropped for the team too, once you commit."""
    dropped = kb().inbox.dismiss(ids, dry_run=dry_run)
    lines = [f"{'Would dismiss' if dry_run else 'Dismissed'} {', '.join(proposal.id for proposal in dropped)}"]
    emit(dropped, "\n".join(lines + [_SHARE] * (not dry_run and any(proposal.commits for proposal in dropped))))


@command(group=inbox)
@click.option("--accept", nargs=2, multiple=True, metavar="ID SUMMARY", help='Keep one; "" keeps its own summary.')
@click.option("--dismiss", multiple=True, metavar="ID,...", help="Drop these.")
@dry_run_option
def settle(accept: tuple[tuple[str, str], ...], dismiss: tuple[str, ...], dry_run: bool) -> None:
    """Accept and dismiss many proposals at once.

    \b
      navkg inbox settle --accept prop-3fa9 "Charge one cart at a time" --dismiss prop-77c1,prop-90be

    One that is refused is named and goes on waiting. The others are done, and the exit code is 1.
    """
    result = kb().inbox.settle(dict(accept), " ".join(dismiss).replace(",", " ").split(), dry_run=dry_run)
    is_shared = not dry_run and bool(result.accepted or any(proposal.commits for proposal in result.dismissed))
    emit(result, "\n".join([render.settled(result), *[_SHARE] * is_shared]))
    if result.refused:
        click.get_current_context().exit(1)


def _walk(base: KnowledgeBase, proposals: list[Proposal]) -> None:
    """Each answer is acted on at once, so that stopping loses nothing."""
    done: list[str] = []
    try:
        for number, proposal in enumerate(proposals, 1):
            try:
                say(f"\n[{number}/{len(proposals)}] {render.full(base.inbox.show(proposal.id))}")
            except NotFoundError:  # a memory that was just made says it
                continue
            if (answer := _settled(base, proposal)) == "quit":
                break
            done.append(answer)
    except click.Abort:
        say("")
    kept, dropped = done.count("accept") + done.count("word it"), done.count("dismiss")
    next_step = f" {_SHARE}" if kept or dropped else ""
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
    """Fill the inbox with lessons from git's history.

    It finds the mistakes that were fixed more than once, reverts with a reason, and fixes that explain their cause.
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
