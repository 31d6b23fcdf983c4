"""Whether a lesson has been stated already: by a memory, or by another proposal."""

import hashlib
import re
from collections import Counter, defaultdict

from navkg.anchors.evidence.wording import stems

_LEAST_SHARED = 3
_MOSTLY = 0.7
_ALMOST_WHOLLY = 0.9  # for statements about different files, where one word may be the whole point
_COMMIT_ID = re.compile(r"\b[0-9a-f]{7,64}\b")


def words_digest(text: str) -> str:
    """The same however the words are wrapped, marked up or capitalised."""
    return hashlib.sha256(" ".join(re.findall(r"\w+", text.casefold())).encode()).hexdigest()[:12]


class Said:
    """Statements by their words. One is repeated by a text that has most of its words, or has few others."""

    def __init__(self) -> None:
        self._statements: list[tuple[int, frozenset[str]]] = []  # how many words, and about which files
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._cited: set[str] = set()

    def add(self, statement: str, files: frozenset[str] = frozenset()) -> None:
        words = stems(statement)
        for word in words:
            self._holders[word].append(len(self._statements))
        self._statements.append((len(words), files))

    def add_memory(self, summary: str, body: str) -> None:
        self.add(summary)
        self.add(f"{summary} {body}")
        self._cited.update(id[:7] for id in _COMMIT_ID.findall(f"{summary} {body}"))

    def cites(self, commit: str) -> bool:
        return commit[:7] in self._cited

    def has(self, statement: str, files: frozenset[str]) -> bool:
        words = stems(statement)
        for holder, shared in Counter(holder for word in words for holder in self._holders.get(word, ())).items():
            size, its_files = self._statements[holder]
            share = _ALMOST_WHOLLY if files and its_files and files.isdisjoint(its_files) else _MOSTLY
            short, long = sorted((len(words), size))
            # The last condition, because a few words are in many a long text by chance.
            if shared == long or (shared >= max(_LEAST_SHARED, share * short) and shared**2 >= long):
                return True
        return False
