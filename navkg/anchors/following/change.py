"""One change to the code, such as a commit, and where it took each file and folder. Anchors share it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache

from navkg.anchors.following.past import GitTree
from navkg.anchors.tree import PARSED_BYTES, Tree
from navkg.base import globs
from navkg.base.hints import TypeVar
from navkg.base.text import composed
from navkg.symbols.grammars import clean, family_of, grammar_of

T = TypeVar("T")

_SHARED_TEXT = 0.5  # of the larger file, as git has it for a rename
_READ_AT_ONCE = 500
_MAX_HOLDERS = 200  # a line that more new files have says nothing about any of them


class Change:
    """`old` and `new` have the text of each file that differs, on the sides where it exists."""

    def __init__(self, before: GitTree, after: Tree) -> None:
        self.before, self.after = before, after
        paths = after.code_changed_since(before.head)
        self.old, self.new = self._texts(before, paths), self._texts(after, paths)
        self.removed = {composed(path): path for path in self.old if path not in self.new}
        self.added = [path for path in self.new if path not in self.old]
        self._renamed: dict[str, str | None] = {}
        self._removed, self._added = _Side(after, self.removed.values(), self.old), _Side(after, self.added, self.new)
        sources = {self.old[path]: path for path in self.removed.values()}
        for path in self.added:
            if (source := sources.get(self.new[path])) and grammar_of(source) == grammar_of(path):
                after.inherit(path, source)

    def file_after(self, path: str) -> str | None:
        """The new file that a removed one became."""
        if path not in self._renamed:
            old = self.removed.get(composed(path))
            new = old and self._added.most_alike(old, self.old[old])
            # Where a closer relative was removed too, the new file is that one's.
            is_own = new and self.file_before(new) in (old, None)
            self._renamed[path] = new if is_own else None
        return self._renamed[path]

    def file_before(self, path: str) -> str | None:
        """The file that this one was."""
        return path if path in self.old else self._removed.most_alike(path, self.new[path])

    def pattern_after(self, pattern: str) -> str | None:
        """The folder or glob that now covers what this one did, and little else."""
        covered = [path for path in self.removed.values() if globs.matches(pattern, path)]
        covered = [path for path in covered if self.old[path].strip()] or covered  # any package has an empty file
        moves = [(old, new) for old in covered if (new := self.file_after(old))]
        offered = Counter(one for old, new in moves for one in set(_rewritten(pattern, old, new)))
        held = {one: [old for old, new in moves if globs.matches(one, new)] for one, _ in offered.most_common(8)}
        best = only_best((one, (len(held[one]), offered[one])) for one in held)
        if best is None or not self._is_most(held[best], covered):
            return None
        # Files that joined a larger folder would bring all of it under the rule.
        return best if sum(globs.matches(best, path) for path in self.before.paths()) < len(held[best]) else None

    def _is_most(self, some: list[str], paths: list[str]) -> bool:
        """By their number or by their size."""
        part, whole = (sum(len(self.old[path]) for path in each) for each in (some, paths))
        return 2 * len(some) > len(paths) or 2 * part > whole

    def _texts(self, tree: Tree, paths: list[str]) -> dict[str, bytes]:
        texts: dict[str, bytes] = {}
        for start in range(0, len(paths), _READ_AT_ONCE):
            self.after.share.require()
            batch = paths[start : start + _READ_AT_ONCE]
            tree.load(batch)
            texts |= {path: clean(data) for path in batch if (data := tree.read(path)) is not None}
        return texts


class _Side:
    """The files that a change removed, or those that it added."""

    def __init__(self, tree: Tree, paths: Iterable[str], texts: dict[str, bytes]) -> None:
        self._share, self._texts = tree.share, {path: texts[path] for path in paths}

    def most_alike(self, path: str, text: bytes) -> str | None:
        self._share.require()
        if same := self._by_whole.get(_whole(path, text)):
            return only_best((other, nearness(path, other)) for other in same)
        lines = _lines(text)
        holders = filter(None, map(self._by_line.get, lines))
        sharing = Counter(other for paths in holders if len(paths) <= _MAX_HOLDERS for other in paths)
        shares = {other: _share(text, self._texts[other]) for other, _ in sharing.most_common(10)}
        alike = (
            other for other, share in shares.items() if share >= _SHARED_TEXT and language(other) == language(path)
        )
        return only_best((other, (round(shares[other], 1), *nearness(path, other), shares[other])) for other in alike)

    @cached_property
    def _by_whole(self) -> dict[bytes, list[str]]:
        return self._by(lambda path, text: [_whole(path, text)])

    @cached_property
    def _by_line(self) -> dict[bytes, list[str]]:
        return self._by(lambda _, text: _lines(text))

    def _by(self, keys: Callable[[str, bytes], Iterable[bytes]]) -> dict[bytes, list[str]]:
        holders: dict[bytes, list[str]] = {}
        for path, text in self._texts.items():
            self._share.require()
            for key in keys(path, text):
                holders.setdefault(key, []).append(path)
        return holders


def only_best(ranked: Iterable[tuple[T, tuple[float, ...]]]) -> T | None:
    """None for a tie, since a guess could be wrong."""
    best = sorted(ranked, key=lambda pair: pair[1], reverse=True)[:2]
    return best[0][0] if best and (len(best) == 1 or best[0][1] != best[1][1]) else None


def nearness(path: str, other: str) -> tuple[bool, bool, int]:
    (*folders, name), (*other_folders, other_name) = path.split("/"), other.split("/")
    return path == other, name == other_name, len(set(folders) & set(other_folders))


def language(path: str) -> str | None:
    grammar = grammar_of(path)
    return family_of(grammar) if grammar else None


@lru_cache(maxsize=256)  # a file is compared with several
def _lines(text: bytes) -> set[bytes]:
    return set(map(bytes.strip, text.split(b"\n"))) - {b""} if len(text) <= PARSED_BYTES else set()


def _whole(path: str, text: bytes) -> bytes:
    """An empty file is the same only as one of its name."""
    return text.strip() or b" " + ascii(path.rpartition("/")[2]).encode()


@lru_cache(maxsize=256)
def _size(text: bytes) -> int:
    return sum(map(len, _lines(text)))


def _share(text: bytes, other: bytes) -> float:
    """0 where their sizes show it to be under `_SHARED_TEXT`."""
    smaller, larger = sorted((_size(text), _size(other)))
    return sum(map(len, _lines(text) & _lines(other))) / larger if smaller >= _SHARED_TEXT * larger else 0


def _rewritten(pattern: str, old: str, new: str) -> Iterator[str]:
    """The pattern as it would be, if what happened to this one file's folder happened to all that it covers."""
    parts = composed(pattern).removeprefix("./").rstrip("/").split("/")
    before, after = composed(old).split("/")[:-1], new.split("/")[:-1]
    ending = "/" if pattern.endswith("/") else ""
    fixed = next((at for at, part in enumerate(parts) if [part] != before[at : at + 1]), len(parts))
    below = before[fixed:]
    kept = len(after) - len(below)
    if fixed and kept >= 0 and after[kept:] == below and (kept or parts[fixed:]):
        yield "/".join(after[:kept] + parts[fixed:]) + ending
    elif len(before) == len(after):  # a folder that the pattern names after a wildcard, as in `**/auth/*.py`
        renamed = dict(zip(below, after[fixed:], strict=True))
        yield "/".join(after[:fixed] + [renamed.get(part, part) for part in parts[fixed:]]) + ending
