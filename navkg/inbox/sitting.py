"""What a sitting at the inbox is given, a page at a time, and what came of its decisions."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record
from navkg.inbox.proposal import Proposal

if TYPE_CHECKING:
    from navkg.write.capture import Captured

PAGE_SIZE = 20
_EXCHANGES_NAMED = 3


class Page(Record):
    """`total` counts all the pages' proposals. `exchanges` counts those that are left out, and the best are named."""

    proposals: tuple[Proposal, ...]
    number: int
    pages: int
    total: int
    exchanges: int
    best_exchanges: tuple[Proposal, ...]


class Settled(Record):
    """`accepted` has the memory of each proposal's id, and `refused` the reason for each id that was left as it was."""

    accepted: Mapping[str, "Captured"]
    dismissed: tuple[Proposal, ...]
    refused: Mapping[str, str]
    dry_run: bool


def page_of(listed: Sequence[Proposal], exchanges: Sequence[Proposal], number: int, size: int) -> Page:
    """One past the end is empty, since the list gets shorter as it is worked through."""
    if min(number, size) < 1:
        raise InvalidInputError(f"a page's {'number' if number < 1 else 'size'} must be 1 or more")
    return Page(
        proposals=tuple(listed[(number - 1) * size : number * size]),
        number=number,
        pages=-(-len(listed) // size),
        total=len(listed),
        exchanges=len(exchanges),
        best_exchanges=tuple(exchanges[:_EXCHANGES_NAMED]),
    )
