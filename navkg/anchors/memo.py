"""What was worked out about the code, kept beside the cache. `state.py` says whether it still holds."""

import marshal
import os
from binascii import crc32

from navkg.base.hints import Any
from navkg.base.shipped import __version__
from navkg.index.database import if_intact, with_checksum
from navkg.project import Project

# Raise the number when the same files give other symbols or fingerprints, as they do with a new language.
_WRITTEN_BY = f"{__version__} 4"
_VERSIONS_KEPT = 4  # a file differs between the working tree, the index, HEAD and another branch


def version_of(data: bytes | None) -> str:
    """By content and not by time stamp: reading a source file is cheap, and no clock can fool it."""
    return "" if data is None else f"{len(data)} {crc32(data)}"


class Memo:
    """A value is stored under a `subject` and the `version` of it that the value holds for."""

    def __init__(self, project: Project) -> None:
        state = project.state_folder()
        self._folder = state and os.path.join(state, "anchors")
        self.stored = 0  # how many values this call has added

    def get(self, subject: str, version: str = "") -> Any:
        return self._load(subject).get(version)

    def versions(self, subject: str) -> list[Any]:
        return list(self._load(subject).values())

    def put(self, subject: str, version: str, value: object) -> None:
        if not self._folder:
            return
        others = [item for item in self._load(subject).items() if item[0] != version]
        versions = dict([*others, (version, value)][-_VERSIONS_KEPT:])
        temporary = os.path.join(self._folder, f"new-{os.urandom(6).hex()}")
        try:
            os.makedirs(self._folder, exist_ok=True)
            with open(temporary, "wb") as file:
                file.write(with_checksum(marshal.dumps((_WRITTEN_BY, subject, versions))))
            os.replace(temporary, self._path(subject))
            self.stored += 1
        except OSError:  # a full disk costs speed, not the answer
            return

    def _load(self, subject: str) -> dict[str, Any]:
        try:
            with open(self._path(subject), "rb") as file:
                written_by, about, versions = marshal.loads(if_intact(file.read()) or b"")
            return dict(versions) if (written_by, about) == (_WRITTEN_BY, subject) else {}
        except (OSError, EOFError, ValueError, TypeError):
            return {}

    def _path(self, subject: str) -> str:
        return os.path.join(self._folder, f"{crc32(os.fsencode(subject)):08x}") if self._folder else ""
