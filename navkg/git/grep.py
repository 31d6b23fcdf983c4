"""Which files hold some words. git finds that sooner than reading them would, but not a thousand times."""

from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import repeat

from navkg.git.partial import is_partial
from navkg.git.run import fields, git
from navkg.git.staged import REGULAR_FILE, read_blobs
from navkg.git.worktree import marked_as

_ASKED_OF_COMMITS = 2  # git unpacks every file again for each search
_ASKED_OF_THE_DISK = 8  # enough for one capture
_MOST_BYTES = 1024 * 1024 * 1024
_READ_AT_ONCE = 500
_DEARER_TO_READ = 1000  # a file, than to pass over its number
_BINARY_SHOWS_WITHIN = 8000  # bytes, as git has it
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))


def files_with(root: str, word: str, commit: str | None = None, timeout: float | None = None) -> list[str]:
    """The text files of a commit, or else those on disk that git doesn't ignore."""
    options = ("-l", "-z", "-I", "-F", "--no-color", "--no-full-name", "--no-textconv", "--no-recurse-submodules")
    found = git(root, "grep", *options, "-e", word, commit or "--untracked", "--", ok=(0, 1), timeout=timeout)
    return [path.removeprefix(f"{commit}:") if commit else path for path in fields(found)]


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_ONLY_WORDS).split()


class Words:
    """For each whole word, the texts that have it."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._holders: defaultdict[bytes, array[int]] = defaultdict(partial(array, "I"))

    def add(self, name: str, data: bytes | None) -> None:
        if data and b"\0" not in data[:_BINARY_SHOWS_WITHIN]:
            holders = map(self._holders.__getitem__, set(words_in(data)))
            deque(map(array.append, holders, repeat(len(self._names))), 0)  # a loop takes twice as long
            self._names.append(name)

    def having(self, words: Sequence[str]) -> list[str]:
        wanted = words_in(" ".join(words).encode(errors="replace"))
        if not wanted:
            return list(self._names)
        rarest, *others = sorted((self._holders[word] for word in wanted), key=len)
        found = set(rarest)
        for holders in others:
            if len(holders) < _DEARER_TO_READ * len(found):  # else the caller reads the few files sooner
                found.intersection_update(holders)
        return [self._names[number] for number in sorted(found)]


class OnDisk:
    """Searches the working tree. After a few searches, `read` gives each path with its content, once."""

    def __init__(self, root: str, read: Callable[[], Iterable[tuple[str, bytes | None]]]) -> None:
        self._root, self._read, self._asked = root, read, 0
        self._words: Words | None = None

    def files_with(self, words: Sequence[str], timeout: float | None = None, expected: int = 0) -> list[str]:
        """At least those that have all the words. Give the rarest first. More searches may be `expected`."""
        self._asked += 1
        if self._words is None and max(self._asked, expected) > _ASKED_OF_THE_DISK and timeout is None:
            self._words = Words()
            for path, data in self._read():
                self._words.add(path, data)
        if self._words is None:
            return files_with(self._root, words[0] if words else "", timeout=timeout)
        return self._words.having(words)


class Committed:
    """Searches commits. After a few searches their files are read, once: commits share most of them."""

    def __init__(self, root: str) -> None:
        self._root, self._asked = root, 0
        self._words, self._sizes = Words(), dict[str, int]()  # by object id
        self._listings: dict[str, dict[str, list[str]] | None] = {}

    def files_with(self, words: Sequence[str], commit: str, timeout: float | None = None) -> list[str]:
        """At least those that have all the words. Give the rarest first."""
        self._asked += 1
        if self._asked > _ASKED_OF_COMMITS and timeout is None and commit not in self._listings:
            self._listings[commit] = self._read(commit)
        if (paths := self._listings.get(commit)) is None:
            return files_with(self._root, words[0] if words else "", commit, timeout)
        return sorted(path for blob in self._words.having(words) for path in paths.get(blob, ()))

    def _read(self, commit: str) -> dict[str, list[str]] | None:
        """The paths of each object. None if they are too much to read, or may not all be here."""
        if None in self._listings.values() or is_partial(self._root):
            return None
        listed = (row.partition("\t") for row in fields(git(self._root, "ls-tree", "-r", "-l", "-z", commit)))
        files = {path: details.split()[2:] for details, _, path in listed if details[:6] in REGULAR_FILE}
        sizes = {blob: int(size) for blob, size in files.values() if blob not in self._sizes and size.isdigit()}
        if sum(sizes.values()) + sum(self._sizes.values()) > _MOST_BYTES:
            return None
        self._sizes |= sizes
        unread = list(sizes)
        for start in range(0, len(unread), _READ_AT_ONCE):
            batch = unread[start : start + _READ_AT_ONCE]
            for blob, data in zip(batch, read_blobs(self._root, batch), strict=True):
                self._words.add(blob, data)
        binary, paths = marked_as(self._root, files, "diff", values=("unset",)), defaultdict(list)
        for path in files.keys() - binary:
            paths[files[path][0]].append(path)
        return paths
