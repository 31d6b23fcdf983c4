"""Proposals as text."""

from collections.abc import Sequence

from navkg.base.text import shortened
from navkg.conversations.past import LearnedConversations
from navkg.inbox.proposal import Proposal
from navkg.render.notes import plural

_LISTED_CHARACTERS = 700
_RULES_LISTED = 10
WHAT_IS_KEPT = (
    "navkg keeps what you rule or correct in an agent's conversation, with the agent's reply, and gives it to later\n"
    "ones, so it may reach another host's model. It stays on this machine and out of git, with secrets masked.\n"
    '`navkg inbox` lists and erases it, and "remember_conversations": false in .agent/.nav-config.json turns it off.'
)


def full(proposal: Proposal, characters: int | None = None) -> str:
    """Its evidence is someone's own text, so every line of that is marked as a quotation."""
    source = f"{proposal.origin} {proposal.commit[:10]}" if proposal.commit else proposal.origin
    evidence = "" if proposal.text == proposal.summary else proposal.text
    lines = [
        f"{proposal.id}  {proposal.type}, from {source}",
        f"  {proposal.summary}",
        *([f"  on {', '.join(proposal.anchors)}"] if proposal.anchors else []),
        *(f"  | {line}" for line in shortened(evidence, characters or len(evidence)).splitlines() if line.strip()),
    ]
    return "\n".join(lines)


def listing(proposals: Sequence[Proposal], limit: int) -> str:
    more = [f"{len(proposals) - limit:,} more wait behind these."] if len(proposals) > limit else []
    return "\n\n".join([*(full(proposal, _LISTED_CHARACTERS) for proposal in proposals[:limit]), *more])


def conversations(result: LearnedConversations) -> str:
    if not result.transcripts:
        return "No transcripts were found. `navkg learn --conversations PATH` reads those that are kept elsewhere."
    kept = f"{'Would keep' if result.dry_run else 'Kept'} {plural(len(result.added), 'new exchange')}"
    lines = [f"Found {plural(result.transcripts, 'transcript')}, {result.read:,} new or changed. {kept}."]
    if result.repeated:
        lines.append("You have had to repeat:")
    lines += (f"  {one.id}  {one.conversations} times  {one.rule}" for one in result.repeated[:_RULES_LISTED])
    return "\n".join([*lines, *["", WHAT_IS_KEPT] * bool(result.added)])
