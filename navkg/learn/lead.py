"""A place where a lesson may be, before the work of reading it closely."""

from typing import NamedTuple

from navkg.inbox.proposal import Proposal


class Lead(NamedTuple):
    """`ceiling` is the most that it can score. `source` is a commit's id or a file's path."""

    key: str
    ceiling: float
    source: str


class ReadLead(NamedTuple):
    """A lead, read closely. `statements` are what a repeat would say again.

    `lines` has, for each anchored file, the lines that the lesson is about. Parsing is slow, so they are turned into
    symbols only for what is offered.
    """

    proposal: Proposal
    statements: tuple[str, ...]
    lines: dict[str, list[int]]
