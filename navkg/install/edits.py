"""Changes to several files that are planned together, and made together or not at all."""

import difflib
import json
import os
import posixpath
from collections.abc import Callable
from contextlib import suppress

from navkg.base.errors import InvalidInputError
from navkg.base.files import replace_file
from navkg.base.record import Record
from navkg.base.text import decode
from navkg.base.transaction import transaction
from navkg.git import worktree
from navkg.project import Project
from navkg.project.lock import locked

_MAX_LINKS = 16
_TARGET_BYTES = 4096


class InstallChange(Record):
    """`action` is created, changed or removed; `path` is relative to the project root."""

    path: str
    action: str
    diff: str


class Edits:
    """Files by their real path, so that a CLAUDE.md that links to AGENTS.md is one file. None stands for no file."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.before: dict[str, bytes | None] = {}
        self.after: dict[str, bytes | None] = {}

    def real(self, path: str) -> str:
        """From the root, with links followed. Refuses one that leads out of the self.project."""
        current = path
        for _ in range(_MAX_LINKS):
            parts = self.project.stored(self.project.path(current)).split("/")
            for depth in range(1, len(parts) + 1):
                if target := _text_target(self.project, "/".join(parts[:depth])):
                    current = posixpath.join(*parts[: depth - 1], target, *parts[depth:])
                    break
            else:
                return "/".join(parts)
        raise InvalidInputError(f"{path} is a symlink that leads round in a circle; nothing was changed")

    def text(self, path: str) -> str:
        return decode(self._load(self.real(path)) or b"").text

    def change(self, path: str, edit: Callable[[str], str]) -> None:
        real = self.real(path)
        saved = decode(self._load(real) or b"")
        if (text := edit(saved.exact)) != saved.exact:
            self.after[real] = saved.encode(text, path) if text else None

    def changed(self) -> list[str]:
        return [path for path in self.after if self.after[path] != self.before[path]]

    def changes(self) -> tuple[InstallChange, ...]:
        return tuple(_described(path, self.before[path], self.after[path]) for path in self.changed())

    def folders(self) -> set[str]:
        """Every folder on the way to a changed file."""
        return {path[:at] for path in self.changed() for at, character in enumerate(path) if character == "/"}

    def apply(self) -> None:
        with locked(self.project), transaction(self.project.root) as changes:
            for path, data in self.before.items():
                changes.expect(path, data)
            for path in self.changed():
                changes.delete(path) if (data := self.after[path]) is None else changes.put(path, data)
        for path in self.changed():
            with suppress(OSError):  # stops at the first folder that holds anything
                while path := os.path.dirname(path):
                    os.rmdir(self.project.path(path))

    def _load(self, path: str) -> bytes | None:
        if path not in self.after:
            self.before[path] = self.after[path] = self.project.read(path)
            if self.before[path] is None and os.path.exists(self.project.path(path)):
                raise InvalidInputError(f"{path} is not a file; nothing was changed")
        return self.after[path]


class Receipts:
    """What was there but empty before an install, such as a folder or `"hooks": {}`, which no later reader can tell.

    A receipt is private to the checkout, and a file's counts only while the file is as the install left it.
    """

    def __init__(self, project: Project) -> None:
        folder = project.state_folder()
        self._path = folder and os.path.join(folder, "install-receipts.json")
        self._kept: dict[str, list[str]] = {}
        if self._path:
            with suppress(OSError, ValueError), open(self._path, "rb") as file:
                self._kept = dict(json.load(file))

    def keep(self, path: str, before: bytes, after: bytes) -> None:
        self._kept[path] = [before.hex(), after.hex()]
        if self._path:
            replace_file(self._path, json.dumps(self._kept).encode())

    def forget(self, path: str) -> bool:
        """Whether there was a receipt."""
        kept = self._kept.pop(path, None) is not None
        if kept and self._path:
            replace_file(self._path, json.dumps(self._kept).encode())
        return kept

    def original(self, path: str, now: bytes | None) -> bytes | None:
        before, after = self._kept.get(path, ("", None))
        return bytes.fromhex(before) if now is not None and now.hex() == after else None


def _described(path: str, before: bytes | None, after: bytes | None) -> InstallChange:
    old, new = (decode(data or b"").text.splitlines() for data in (before, after))
    lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]
    action = "created" if before is None else "removed" if after is None else "changed"
    return InstallChange(path=path, action=action, diff="\n".join(lines))


def _text_target(project: Project, path: str) -> str | None:
    """git may check a symlink out as a text file, as it does on Windows. Text added to one would break it."""
    absolute = project.path(path)
    if not os.path.isfile(absolute) or os.path.getsize(absolute) > _TARGET_BYTES:
        return None
    target = (project.read(path) or b"").rstrip(b"\r\n")
    return os.fsdecode(target) if b"\n" not in target and worktree.is_link(project.root, path) else None
