"""Where in a project a line or a name stands. A mention in a test, a document or a note keeps no code alive."""

import re
from collections.abc import Iterator
from functools import lru_cache

from navkg.anchors.evidence.lines import PART, UNDER, Text
from navkg.anchors.tree import Tree
from navkg.base.errors import GitError
from navkg.base.paths import is_prose, is_test, suffix
from navkg.model import Anchor

_SCRIPTS = ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte")
_C = ("c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx")
_KINDS = dict.fromkeys(_SCRIPTS, "js") | dict.fromkeys(_C, "c") | {"yml": "yaml"}
_text = lru_cache(maxsize=64)(Text)  # each memory about a file has a search of its own


class Search:
    """Raises `OutOfTimeError` once the budget's share for code is spent. It looks `among` some files, or in all."""

    def __init__(self, tree: Tree, among: list[str] | None = None) -> None:
        self.tree, self._among = tree, among
        self._texts: dict[str, Text] = {}

    def text(self, path: str) -> Text:
        if path not in self._texts:
            self._texts[path] = _text(path, self.tree.read(path) or b"")
        return self._texts[path]

    def region(self, anchor: Anchor) -> set[int]:
        """The numbers of the anchored lines."""
        whole = ((1, len(self.text(anchor.path).raw)),)
        spans = self.tree.spans(anchor.path).get(anchor.symbol, ()) if anchor.symbol else whole
        return set().union(*(range(first, last + 1) for first, last in spans))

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
        paths = [path for path in self.listed(words) if _counts(path, near)]
        for path, data in zip(paths, self.tree.read_many(paths), strict=True):
            self.tree.share.require()
            if data and all(word.encode() in data for word in words):
                if path not in self._texts:
                    self._texts[path] = _text(path, data)
                yield path

    def listed(self, words: list[str]) -> list[str]:
        """At least the files that have all the words."""
        self.tree.share.require()
        if self._among is not None:
            self.tree.load(self._among)
            return self._among
        try:
            return self.tree.files_with(words)
        except GitError:  # no git, or no time
            self.tree.share.require()
            return list(self.tree.paths())


def standing(path: str) -> tuple[str, bool]:
    """Files of one standing count alike in every search."""
    return _kind(path), is_test(path)


def _counts(path: str, near: str) -> bool:
    aside = (is_prose(path) and not is_prose(near)) or (is_test(path) and not is_test(near))
    return not aside and not path.startswith(".agent/")


def _kind(path: str) -> str:
    return _KINDS.get(suffix(path), suffix(path))
