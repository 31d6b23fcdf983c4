"""The code as git holds it, and what git remembers of an anchor. An anchor names no commit, so nothing orphans it."""

import time
from collections.abc import Iterator, Sequence

from navkg.anchors.tree import FILE_BYTES, Memo, Tree
from navkg.errors import GitError
from navkg.git import commits, staged
from navkg.git.commits import Commit
from navkg.model import Anchor
from navkg.project import Project

_MAX_COMMITS = 100  # of one file
_READ_AT_ONCE = 500


class GitTree(Tree):
    """`blobs` has each file's object id, where that is known already or differs from the commit's.

    Without `fetch`, a file that a partial clone lacks reads as missing.
    """

    def __init__(
        self,
        project: Project,
        commit: str,
        blobs: dict[str, str] | None = None,
        memo: Memo | None = None,
        *,
        fetch: bool = True,
    ) -> None:
        super().__init__(project, memo)
        self.head = commit
        self._blobs = blobs
        self._fetch = fetch
        self._read: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        if path not in self._read:
            self._read[path] = next(self.read_many([path]))
        return self._read[path]

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        for start in range(0, len(paths), _READ_AT_ONCE):
            names = map(self._object_name, paths[start : start + _READ_AT_ONCE])
            for data in staged.read_blobs(self.project.root, names, fetch=self._fetch):
                yield data if data is None or len(data) <= FILE_BYTES else None

    def paths(self) -> list[str]:
        return list(self._listing())

    def differing_from(self, commit: str) -> list[str]:
        before = commits.blobs_at(self.project.root, commit)
        return [path for path, blob in self._listing().items() if before.get(path) != blob]

    def _listing(self) -> dict[str, str]:
        if self._blobs is None:
            self._blobs = commits.blobs_at(self.project.root, self.head)
        return self._blobs

    def _object_name(self, path: str) -> str:
        if self._blobs is not None:
            return self._blobs.get(path, "")
        return "" if ".." in path.split("/") else f"{self.head}:./{path}"


class Past:
    """`give_up` is the `time.monotonic()` at which a search ends with what it has."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.give_up: float | None = None
        self._differing: dict[str, Sequence[str]] = {}
        self._trees: dict[str, GitTree] = {}
        self._logs: dict[tuple[str, str], list[Commit]] = {}

    def out_of_time(self) -> bool:
        return self.give_up is not None and time.monotonic() > self.give_up

    def as_pinned(self, anchor: Anchor) -> GitTree | None:
        """The code at the latest commit to the anchor's file that has what was pinned."""
        for commit in self._log(self.tree.head, anchor.path):
            if self.out_of_time():
                break
            try:
                if self._at(commit.id).fingerprint(anchor.path, anchor.symbol) == anchor.fingerprint:
                    return self._at(commit.id)
            except GitError:  # a partial clone, offline
                break
        return None

    def differing_from(self, before: GitTree) -> Sequence[str]:
        if before.head not in self._differing:
            self._differing[before.head] = self.tree.differing_from(before.head)
        return self._differing[before.head]

    def changes_since(self, pinned: GitTree, anchor: Anchor) -> Iterator[Commit]:
        """The commits that changed this very code, newest first."""
        for commit in self._log(f"{pinned.head}..{self.tree.head}", anchor.path):
            before = [self._at(parent).fingerprint(anchor.path, anchor.symbol) for parent in commit.parents]
            if self._at(commit.id).fingerprint(anchor.path, anchor.symbol) not in before:
                yield commit

    def _at(self, commit: str) -> GitTree:
        if commit not in self._trees:
            self._trees[commit] = GitTree(self.tree.project, commit, memo=self.tree.memo, fetch=self.give_up is None)
        return self._trees[commit]

    def _log(self, revisions: str, path: str) -> list[Commit]:
        if (revisions, path) not in self._logs:
            timeout = self.give_up and max(0.05, self.give_up - time.monotonic())
            try:
                found = commits.touching(self.tree.project.root, revisions, path, _MAX_COMMITS, timeout)
            except GitError:  # no git, no commit yet, or no time
                found = []
            self._logs[revisions, path] = found
        return self._logs[revisions, path]
