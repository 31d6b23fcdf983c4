"""The terms of all that a user asks in one conversation. Those that come up in many say little of a prompt's matter."""

from collections.abc import Iterable, Iterator

from navkg.conversations.exchanges import seconds
from navkg.conversations.prompts import without_addresses
from navkg.conversations.turns import Turn
from navkg.inbox.proposal import digest
from navkg.inbox.redact import redacted
from navkg.search.question import telling_terms


class Talk:
    def __init__(self, conversation: str, unknown_time: float) -> None:
        self.conversation = digest(conversation)
        # Copied files share their time, and conversations that begin together would count as forks of one.
        self.began = unknown_time - int(self.conversation[:6], 16) / 1000
        self.terms: set[str] = set()

    def hearing(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        for turn in turns:
            if turn.is_first:
                self.began = seconds(turn.time) or self.began
            if len(terms := telling_terms(without_addresses(redacted(turn.words)))) > 1:  # one word may be a password
                self.terms |= terms
            yield turn
