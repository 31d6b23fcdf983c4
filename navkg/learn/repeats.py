"""Whether a lesson has been stated already: by a memory, or by another proposal."""

import hashlib
import re
from collections import Counter, defaultdict

from navkg.anchors.wording import stems

_LEAST_SHARED = 3
_MOSTLY = 0.7
_COMMIT_ID = re.compile(r"\b[0-9a-f]{7,64}\b")


def words_digest(text: str) -> str:
    """The same however the words are wrapped, marked up or capitalised."""
    return hashlib.sha256(" ".join(re.findall(r"\w+", text.casefold())).encode()).hexdigest()[:12]


class Said:
    """Statements by their words. One is repeated by a text that has most of its words, or has few others."""

    def __init__(self) -> None:
        self._sizes: list[int] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._cited: set[str] = set()

    def add(self, statement: str) -> None:
        words = stems(statement)
        for word in words:
            self._holders[word].append(len(self._sizes))
        self._sizes.append(len(words))

    def add_memory(self, summary: str, body: str) -> None:
        self.add(summary)
        self.add(f"{summary} {body}")
        self._cited.update(id[:7] for id in _COMMIT_ID.findall(f"{summary} {body}"))

    def cites(self, commit: str) -> bool:
        return commit[:7] in self._cited

    def has(self, statement: str) -> bool:
        words = stems(statement)
        shared = Counter(holder for word in words for holder in self._holders.get(word, ()))
        return any(_is_repeat(count, len(words), self._sizes[holder]) for holder, count in shared.items())


def _is_repeat(shared: int, one: int, other: int) -> bool:
    """A few words are in many a long text by chance."""
    short, long = sorted((one, other))
    return shared == long or (shared >= max(_LEAST_SHARED, _MOSTLY * short) and shared**2 >= long)
