"""A conversation as the user's turns, each with what came before it and what it led to."""

from collections.abc import Iterable, Iterator

from navkg.base.text import storable, without_debris
from navkg.conversations.prompts import own_words, typed
from navkg.conversations.transcripts import Event

_REPLY_CHARACTERS = 12_000
_MOST_FILES = 50


class Turn:
    """`before` is the agent's last text before the `words`, and `first_reply` and `reply` its first and last after.

    `stopped` says that the user cut the agent short, and `chosen` that the words answer a dialog.
    """

    def __init__(self, event: Event, words: str, previous: "Turn | None", stopped: bool) -> None:
        self.words, self.time, self.offset = words, event.time, event.offset
        self.chosen, self.stopped = event.kind == "answer", stopped
        self.is_first = previous is None
        self.before: str = previous.reply if previous else ""
        self.edited_before = previous.edited if previous else []
        self.first_reply: str = ""
        self.reply: str = ""
        self.edited: list[str] = []

    @property
    def redone(self) -> list[str]:
        """The files that were edited again in answer to it."""
        return [path for path in self.edited if path in self.edited_before]


def turns(events: Iterable[Event]) -> Iterator[Turn]:
    """A prompt with no words of the user's, such as a plan or a log, is a turn too: it starts other work."""
    turn, stopped = None, False
    for event in events:
        if event.kind in ("user", "answer") and (text := typed(storable(without_debris(event.text)))):
            words = own_words(text)
            if turn and turn.words == words and not turn.reply:  # sent again, or recorded twice
                continue
            if turn:
                yield turn
            turn, stopped = Turn(event, words, turn, stopped), False
        elif event.kind == "stop":
            stopped = True
        elif turn and event.kind == "agent":
            turn.reply = storable(event.text[-_REPLY_CHARACTERS:])
            turn.first_reply = turn.first_reply or turn.reply
        elif turn and event.kind == "edit" and event.text not in turn.edited and len(turn.edited) < _MOST_FILES:
            turn.edited.append(event.text)
    if turn:
        yield turn
