"""The code as git holds it: at a commit, or staged."""

from collections.abc import Iterator, Sequence

from navkg.anchors.tree import FILE_BYTES, Memo, Tree
from navkg.git import commits, staged
from navkg.project import Project

_READ_AT_ONCE = 500


class GitTree(Tree):
    """`blobs` has each file's object id, where that is known already or differs from the commit's."""

    def __init__(
        self, project: Project, commit: str, blobs: dict[str, str] | None = None, memo: Memo | None = None
    ) -> None:
        super().__init__(project, memo)
        self.head = commit
        self._blobs = blobs
        self._read: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        if path not in self._read:
            self._read[path] = next(self.read_many([path]))
        return self._read[path]

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        for start in range(0, len(paths), _READ_AT_ONCE):
            names = map(self._object_name, paths[start : start + _READ_AT_ONCE])
            for data in staged.read_blobs(self.project.root, names):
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
