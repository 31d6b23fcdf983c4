"""Proposals as text."""

from textwrap import dedent

from navkg.base.text import shortened
from navkg.conversations.past import LearnedConversations
from navkg.inbox.proposal import Excerpt, Proposal
from navkg.inbox.sitting import Page, Settled
from navkg.render.notes import plural

_LISTED_CHARACTERS = 700
_RULES_LISTED = 10
WHAT_IS_KEPT = (
    "navkg keeps what you rule or correct in an agent's conversation, with the agent's reply, and gives it to later\n"
    "ones, so it may reach another host's model. It stays on this machine and out of git, with secrets masked.\n"
    '`navkg inbox --exchanges` lists it, and "remember_conversations": false in .agent/.nav-config.json turns it off.'
)


def full(proposal: Proposal, characters: int | None = None) -> str:
    """Its evidence is someone's own text, so every line of that is marked as a quotation."""
    source = f"{proposal.origin} {proposal.commit[:10]}" if proposal.commit else proposal.origin
    if len(proposal.commits) > 1:
        source += f" and {len(proposal.commits) - 1} more"
    evidence = "" if proposal.text == proposal.summary else proposal.text
    lines = [
        f"{proposal.id}  {proposal.type}, from {source}",
        f"  {proposal.summary}",
        *([f"  on {', '.join(proposal.anchors)}"] if proposal.anchors else []),
        *(f"  | {line}" for line in shortened(evidence, characters or len(evidence)).splitlines() if line.strip()),
        *(_code(proposal.code) if proposal.code else []),
    ]
    return "\n".join(lines)


def _code(code: Excerpt) -> list[str]:
    lines = dedent("\n".join(code.lines).expandtabs(4)).split("\n")
    return [f"  today in {code.path}:", *(f"  {at:>5} | {line}".rstrip() for at, line in enumerate(lines, code.line))]


def listing(page: Page, turn: str, more_exchanges: str) -> str:
    """`turn` and `more_exchanges` are what to give this door for another page, and for the exchanges."""
    parts = [full(proposal, _LISTED_CHARACTERS) for proposal in page.proposals]
    if page.number > page.pages > 0:
        parts.append(f"There is no page {page.number:,}: the last is {turn}{page.pages}.")
    elif page.pages > 1:
        following = f" Next: {turn}{page.number + 1}, or this page again once you have settled it."
        parts.append(
            f"Page {page.number} of {page.pages}, {page.total:,} in all.{following * (page.number < page.pages)}"
        )
    if page.exchanges and page.number >= page.pages:
        best = (f"  {one.id}  {shortened(one.summary, 120)}" for one in page.best_exchanges)
        parts.append("\n".join([exchanges_kept(page.exchanges, more_exchanges), *best]))
    return "\n\n".join(parts)


def exchanges_kept(count: int, how: str) -> str:
    return f"No review is needed for {plural(count, 'exchange')} from conversations, which {how} lists."


def settled(result: Settled) -> str:
    accepted, dismissed = ("Would accept", "Would dismiss") if result.dry_run else ("Accepted", "Dismissed")
    lines = [
        f"{accepted} {id} as {'' if note.is_new else 'the existing '}{note.id}" for id, note in result.accepted.items()
    ]
    if result.dismissed:
        lines.append(f"{dismissed} {', '.join(proposal.id for proposal in result.dismissed)}")
    return "\n".join([*lines, *(f"Not done, {shortened(id, 40)}: {why}" for id, why in result.refused.items())])


def conversations(result: LearnedConversations) -> str:
    if not result.transcripts:
        return "No transcripts were found. `navkg learn --conversations PATH` reads those that are kept elsewhere."
    kept = f"{'Would keep' if result.dry_run else 'Kept'} {plural(len(result.added), 'new exchange')}"
    lines = [f"Found {plural(result.transcripts, 'transcript')}, {result.read:,} new or changed. {kept}."]
    if result.repeated:
        lines.append("You have had to repeat:")
    lines += (f"  {one.id}  {one.conversations} times  {one.rule}" for one in result.repeated[:_RULES_LISTED])
    if result.failing:
        lines.append("These commands keep failing:")
    lines += (
        f"  {one.id}  {one.conversations} times  {one.fails} fails; {one.works} works"
        for one in result.failing[:_RULES_LISTED]
    )
    return "\n".join([*lines, *["", WHAT_IS_KEPT] * bool(result.added)])
