"""Where in a project a line or a name stands. A mention in a test, a document or a note keeps no code alive."""

import re
import time
from binascii import crc32
from collections.abc import Iterator
from functools import lru_cache

from navkg.anchors.evidence.lines import PART, UNDER, Text
from navkg.anchors.tree import Tree, WorkingTree
from navkg.base.errors import GitError
from navkg.base.paths import is_prose, is_test, suffix
from navkg.git import commits, worktree
from navkg.model import Anchor

_SCRIPTS = ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte")
_C = ("c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx")
_KINDS = dict.fromkeys(_SCRIPTS, "js") | dict.fromkeys(_C, "c") | {"yml": "yaml"}
_text = lru_cache(maxsize=64)(Text)  # each memory about a file has a search of its own


class OutOfTimeError(Exception):
    """A search ended before it could say."""


class Search:
    """`give_up` is the `time.monotonic()` at which it raises `OutOfTimeError`."""

    def __init__(self, tree: Tree, give_up: float | None = None) -> None:
        self.tree = tree
        self._give_up = give_up
        self._texts: dict[str, Text] = {}

    def text(self, path: str) -> Text:
        if path not in self._texts:
            self._texts[path] = _text(path, self.tree.read(path) or b"")
        return self._texts[path]

    def region(self, anchor: Anchor) -> set[int]:
        """The numbers of the anchored lines."""
        whole = ((1, len(self.text(anchor.path).raw)),)
        spans = self.tree.spans(anchor.path).get(anchor.symbol, ()) if anchor.symbol else whole
        return {number for first, last in spans for number in range(first, last + 1)}

    def copies(self, evidence: str, anchor: Anchor) -> Iterator[str]:
        """The file of each copy of a line outside the anchored code, in the same language; its own file first."""
        region = self.region(anchor)
        evidence = evidence.rpartition(UNDER)[2] if anchor.symbol else evidence  # a helper has other headings
        yield from (anchor.path for at in self.text(anchor.path).find(evidence) if at not in region)
        for path in self.files_with(evidence.rpartition(UNDER)[2].strip(PART), anchor.path):
            if path != anchor.path and _kind(path) == _kind(anchor.path):
                yield from [path] * len(self.text(path).find(evidence))

    def home_of(self, name: str, near: str) -> str | None:
        """A file whose code has a name or a string."""
        if self.text(near).has(name):
            return near
        return next((path for path in self.files_with(name, near) if self.text(path).has(name)), None)

    def files_with(self, text: str, near: str) -> Iterator[str]:
        """Those that have every word of a text. Tests and documents count only for an anchor `near` that is one."""
        words = sorted(set(re.findall(r"(?a)\w+", text)), key=lambda word: (-len(word), word))
        paths = [path for path in self._listed(words) if _counts(path, near)]
        for path, data in zip(paths, self.tree.read_many(paths), strict=True):
            self._seconds_left()
            if data and all(word.encode() in data for word in words):
                if path not in self._texts:
                    self._texts[path] = _text(path, data)
                yield path

    def _listed(self, words: list[str]) -> list[str]:
        try:
            return self.tree.files_with(words, self._seconds_left())
        except GitError:  # no git, or no time
            self._seconds_left()
            return list(self.tree.paths())

    def _seconds_left(self) -> float | None:
        left = self._give_up and self._give_up - time.monotonic()
        if left is not None and left <= 0:
            raise OutOfTimeError
        return left


@lru_cache(maxsize=1)
def state_of(tree: WorkingTree) -> str:
    """Differs whenever a search might: HEAD, and the content of each file that is not as HEAD has it."""
    root = tree.project.root
    paths = [path for _, path in worktree.status(root, ".") if not path.startswith(".agent/")]
    return f"{commits.head(root)} {crc32(ascii([(path, crc32(tree.read(path) or b'')) for path in paths]).encode())}"


def standing(path: str) -> tuple[str, bool]:
    """Files of one standing count alike in every search."""
    return _kind(path), is_test(path)


def _counts(path: str, near: str) -> bool:
    aside = (is_prose(path) and not is_prose(near)) or (is_test(path) and not is_test(near))
    return not aside and not path.startswith(".agent/")


def _kind(path: str) -> str:
    return _KINDS.get(suffix(path), suffix(path))
