"""Which files hold a word. git finds that far sooner than reading them would."""

from collections.abc import Sequence

from navkg.git.partial import is_partial
from navkg.git.run import fields, git
from navkg.git.staged import REGULAR_FILE, read_blobs
from navkg.git.worktree import marked_as

_ASKED_OF_GIT = 2
_MOST_BYTES = 100 * 1024 * 1024
_READ_AT_ONCE = 500
_BINARY_SHOWS_WITHIN = 8000  # bytes, as git has it


def files_with(root: str, word: str, commit: str | None = None, timeout: float | None = None) -> list[str]:
    """The text files of a commit, or else those on disk that git doesn't ignore."""
    options = ("-l", "-z", "-I", "-F", "--no-color", "--no-full-name", "--no-textconv", "--no-recurse-submodules")
    found = git(root, "grep", *options, "-e", word, commit or "--untracked", "--", ok=(0, 1), timeout=timeout)
    return [path.removeprefix(f"{commit}:") if commit else path for path in fields(found)]


class Committed:
    """Searches commits. git unpacks every file again for each search, so after a few the files are read and kept."""

    def __init__(self, root: str) -> None:
        self._root, self._asked = root, 0
        self._texts: dict[str, bytes] = {}  # by object id, since commits share most of their files
        self._listings: dict[str, dict[str, str] | None] = {}

    def files_with(self, words: Sequence[str], commit: str, timeout: float | None = None) -> list[str]:
        """At least those that have all the words. Give the rarest first."""
        self._asked += 1
        if self._asked > _ASKED_OF_GIT and timeout is None and commit not in self._listings:
            self._listings[commit] = self._read(commit)
        if (blobs := self._listings.get(commit)) is None:
            return files_with(self._root, words[0] if words else "", commit, timeout)
        for word in map(str.encode, words):
            blobs = {path: blob for path, blob in blobs.items() if word in self._texts[blob]}
        return list(blobs)

    def _read(self, commit: str) -> dict[str, str] | None:
        """The object id of each text file. None if they are too much to keep, or may not all be here."""
        if None in self._listings.values() or is_partial(self._root):
            return None
        listed = (row.partition("\t") for row in fields(git(self._root, "ls-tree", "-r", "-l", "-z", commit)))
        files = {path: details.split()[2:] for details, _, path in listed if details[:6] in REGULAR_FILE}
        sizes = {blob: int(size) for blob, size in files.values() if blob not in self._texts and size.isdigit()}
        if sum(sizes.values()) + sum(map(len, self._texts.values())) > _MOST_BYTES:
            return None
        unread = list(sizes)
        for start in range(0, len(unread), _READ_AT_ONCE):
            batch = unread[start : start + _READ_AT_ONCE]
            for blob, data in zip(batch, read_blobs(self._root, batch), strict=True):
                self._texts[blob] = data if data and b"\0" not in data[:_BINARY_SHOWS_WITHIN] else b""
        binary = marked_as(self._root, files, "diff", values=("unset",))
        return {path: blob for path, (blob, _) in files.items() if self._texts.get(blob) and path not in binary}
