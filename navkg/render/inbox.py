"""Proposals as text."""

from collections.abc import Sequence

from navkg.base.text import shortened
from navkg.inbox.proposal import Proposal

_LISTED_CHARACTERS = 700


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
