"""learn."""

from collections import Counter

import click

from navkg.base.text import shortened
from navkg.cli.common import command, dry_run_option, emit, kb
from navkg.learn.run import Learned
from navkg.render.notes import plural

_MAX_LISTED = 10
_PLURALS = {"fix": "fixes"}


@command()
@click.option("--since", metavar="REV|DATE", help="Only what came after this revision, or from this date on.")
@dry_run_option
def learn(since: str | None, dry_run: bool) -> None:
    """Fill the inbox with lessons from git's history and the code.

    It finds reverts with a reason, fixes that explain their cause, finished tasks' decisions and comments that warn.
    Nothing becomes a memory until it is accepted in `navkg inbox`.
    """
    result = kb().learn(since=since, dry_run=dry_run)
    emit(result, _report(result))


def _report(result: Learned) -> str:
    """A preview lists everything, since the inbox won't have it."""
    read = f"Read {plural(result.commits_read, 'new commit')}"
    origins = Counter(proposal.origin for proposal in result.added)
    kinds = ", ".join(plural(count, origin, _PLURALS.get(origin, "")) for origin, count in origins.most_common())
    verb = "Would add" if result.dry_run else "Added"
    lines = [
        f"{read}. {verb} {plural(len(result.added), 'proposal')}: {kinds}." if kinds else f"{read}. Nothing to add."
    ]
    shown = result.added if result.dry_run else result.added[:_MAX_LISTED]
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
