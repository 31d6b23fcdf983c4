"""What a change takes out of the code. A memory about other code can be disturbed only through that."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import islice, zip_longest
from operator import eq

from navkg.anchors.evidence.lines import PART, UNDER
from navkg.anchors.evidence.search import Search, standing
from navkg.anchors.tree import PARSED_BYTES, Tree
from navkg.base.text import composed
from navkg.git.grep import words_in
from navkg.model import Anchor, Entry, last_name

_COMMENT = re.compile(rb"[ \t;](?:#|//|--)")
_MOST_MARKS = 4  # those before the real one are in strings


class Removed:
    """A line that only went to another file of the same standing, as all of a renamed file's do, is still there."""

    def __init__(self, changed: Collection[str], before: Tree, after: Tree) -> None:
        paths = sorted(path for path in changed if not path.startswith(".agent/"))
        self._touched, self._after = set(map(composed, changed)), after
        balances: dict[object, Counter[bytes]] = {}
        files = []
        for path, old, new in zip(paths, before.read_many(paths), after.read_many(paths), strict=True):
            had, has = _lines(old), _lines(new)
            balance = balances.setdefault(standing(path), Counter())
            balance.update(had)
            balance.subtract(has)
            if gone := set(had).difference(has):
                files.append((old or b"", gone, balance))
        self._gone = [gone for _, gone, _ in files]
        self._losses: dict[bytes, list[_Loss]] = {}  # by each word of the lost lines
        for old, gone, balance in files:
            loss = _Loss(old, [line for line in gone if balance[line] > 0])
            for word in set(words_in(b" ".join(loss.lines))):
                self._losses.setdefault(word, []).append(loss)

    def disturbing(self, notes: Iterable[Entry]) -> list[Entry]:
        """Those that it may disturb, with their files loaded. It errs on the side of yes, and parses nothing."""
        found = list(filter(self._may_disturb, notes))
        self._after.load({anchor.path for note in found for anchor in note.anchors})
        return [note for note in found if not all(map(self._needs_no_other_file, note.anchors))]

    def _needs_no_other_file(self, anchor: Anchor) -> bool:
        """Its untouched file has its names, and each of its lines more often than it had copies anywhere."""
        text, names = Search(self._after).text(anchor.path), (*anchor.names, last_name(anchor.symbol or ""))
        lines = zip_longest(anchor.evidence, anchor.copies[: len(anchor.evidence)], fillvalue=0)
        return (
            bool(anchor.evidence)
            and composed(anchor.path) not in self._touched
            and all(len(text.find(str(line))) > int(copies) for line, copies in lines)
            and all(map(text.has, filter(None, names)))
        )

    def _may_disturb(self, note: Entry) -> bool:
        texts = [text for anchor in note.anchors for text in (*anchor.evidence, *anchor.names)]
        if any(composed(anchor.path) in self._touched for anchor in note.anchors):
            return not self._left_their_file.isdisjoint(words_in(" ".join(texts).encode()))
        return any(self._may_have_lost(part) for text in texts for part in text.split(UNDER))

    def _may_have_lost(self, text: str) -> bool:
        words = words_in(text.encode())
        if PART in text and len(words) > 2:  # a piece may start and end within a word
            words = words[1:-1]
        losses = {loss for word in words for loss in self._losses.get(word, ())}
        return any(loss.cuts(words) for loss in losses)

    @cached_property
    def _left_their_file(self) -> set[bytes]:
        return {word for gone in self._gone for word in words_in(b" ".join(gone))}


class _Loss:
    """The `lines` that the code has lost from a file, which held `text`."""

    def __init__(self, text: bytes, lines: list[bytes]) -> None:
        self._text, self.lines = text, lines

    def cuts(self, words: list[bytes]) -> bool:
        """Whether these words, however they were wrapped, may have run through one of the lines."""
        return self._all_words.issuperset(words) and any(
            _agree(words[at:], line[place : place + len(words)])
            and _agree(reversed(words[:at]), reversed(line[max(0, place - at) : place]))
            for at, word in enumerate(words)
            for line, place in self._places.get(word, ())
        )

    @cached_property
    def _all_words(self) -> set[bytes]:
        return set(words_in(self._text))

    @cached_property
    def _places(self) -> dict[bytes, list[tuple[list[bytes], int]]]:
        """Of each word, in each line with and without what may be its comment."""
        places: dict[bytes, list[tuple[list[bytes], int]]] = {}
        for line in self.lines:
            for end in (len(line), *(mark.start() for mark in islice(_COMMENT.finditer(line), _MOST_MARKS))):
                words = words_in(line[:end])
                for place, word in enumerate(words):
                    places.setdefault(word, []).append((words, place))
        return places


def _agree(one: Iterable[bytes], other: Iterable[bytes]) -> bool:
    return all(map(eq, one, other))


def _lines(data: bytes | None) -> list[bytes]:
    return data.splitlines() if data and len(data) <= PARSED_BYTES else []
