"""Changes to users' files: each only if the file is still what was read, and all undone if one fails.

The writers' lock keeps other navkg processes out, but not an editor or git. So nothing is overwritten: a file is
moved aside as its successor takes its place, and is looked at afterwards. If someone had saved it, it goes back.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from navkg.base import files, renames
from navkg.base.errors import BusyError, FileChanged, InvalidInputError, NavkgError, StartAgain
from navkg.base.paths import below, is_inside

_PIECE = 65_536


@contextmanager
def transaction(folder: str, *, scratch: str | None = None) -> Iterator["Transaction"]:
    """For files whose real paths are in `folder`. Hold the writers' lock, and call it below `retried`.

    Temporary files go in `scratch`, which the lock keeps clear, or else beside each file.
    """
    changes = Transaction(folder, scratch)
    try:
        yield changes
        changes.check()
    except BaseException as error:
        left = changes.undo()
        outcome = "; ".join(left) or "nothing was changed"
        if isinstance(error, OSError):
            raise NavkgError(f"{changes.busy_with} can't be written: {error.strerror or error}; {outcome}") from error
        if left and isinstance(error, StartAgain | NavkgError):  # to start again would do that part twice
            raise BusyError(f"{error}; {outcome}") from error
        raise
    finally:
        changes.close()


class Transaction:
    """Paths are from the folder, or absolute. A file that is changed unread counts as read at that moment."""

    def __init__(self, folder: str, scratch: str | None) -> None:
        self._area, self._scratch = os.path.realpath(folder), scratch
        self._seen: dict[str, bytes | None] = {}
        self._swept: set[str] = set()
        self._steps: list[_Change | _Move] = []
        self._folders: list[str] = []
        self.busy_with = "a file"

    def read(self, path: str) -> bytes | None:
        """The file as this transaction first saw it, or last wrote it. None if there is none."""
        real = self._real(path)
        if real not in self._seen:
            self._seen[real] = _contents(real)
        return self._seen[real]

    def expect(self, path: str, data: bytes | None) -> None:
        """Say what the file held when it was read by other means."""
        self._seen.setdefault(self._real(path), data)

    def put(self, path: str, data: bytes, *, mode: int | None = None, needs_earlier: bool = False) -> None:
        """Keeps the file's permissions. With `needs_earlier`, the changes before it stay if it can't be undone."""
        before, real = self.read(path), self._real(path)
        step = _Change(path, real, before, data, self._temporary(real), needs_earlier)
        self._steps.append(step)
        self._make_folder(os.path.dirname(real))
        files.write_new(step.temporary, data, like=real, mode=mode)
        step.apply()
        self._seen[real] = data

    def delete(self, path: str) -> None:
        """A symbolic link goes itself, and what it leads to stays."""
        entry = self._entry(path)
        before = _contents(entry) if os.path.islink(entry) else self.read(path)
        self._steps.append(step := _Change(path, entry, before, None, self._temporary(entry), False))
        step.apply()
        self._seen[entry] = None

    def move(self, source: str, destination: str) -> None:
        """A save that came since the file was read moves with it."""
        target, origin = self._entry(destination), self._entry(source)
        self._make_folder(os.path.dirname(target))
        self._steps.append(_Move(source, origin, target))
        with _unless_changed(source):
            renames.rename_new(origin, target)
        self._seen.pop(target, None)
        if origin in self._seen:
            self._seen[target] = self._seen.pop(origin)

    def check(self) -> None:
        """A program that had a file open may have written to it since it was moved aside."""
        for step in self._steps:
            if isinstance(step, _Change) and step.displaced_a_save():
                raise FileChanged(step.name)

    def undo(self) -> list[str]:
        """Last first, so that what stays is a state that the write went through. Says what couldn't be undone."""
        left = []
        for step in reversed(self._steps):
            try:
                if step.undo():
                    continue
                left.append(f"{step.name} was saved again meanwhile, and stays as it was saved")
                goes_on = not step.needs_earlier
            except OSError as error:
                left.append(f"{step.name} can't be put back ({error.strerror}), so the change is made up to there")
                goes_on = False
            if isinstance(step, _Change) and step.displaced_a_save():
                left.append(f"its earlier text is in {step.keep_displaced()}")
            if not goes_on:
                break
        return left

    def close(self) -> None:
        for step in self._steps:
            for path in (step.temporary, step.spare) if isinstance(step, _Change) else ():
                with suppress(OSError):
                    os.unlink(path)
        for folder in reversed(self._folders):
            with suppress(OSError):  # only one that an undo has left empty
                os.rmdir(folder)

    def _make_folder(self, folder: str) -> None:
        if not os.path.isdir(folder):
            self._make_folder(os.path.dirname(folder))
            os.makedirs(folder, exist_ok=True)
            self._folders.append(folder)

    def _real(self, path: str) -> str:
        self.busy_with = path
        real = os.path.realpath(below(self._area, path))
        if self._scratch is None and (folder := os.path.dirname(real)) not in self._swept:
            self._swept.add(folder)
            files.sweep(folder)
        return real

    def _entry(self, path: str) -> str:
        """With the links in its folders followed, but not the last one."""
        self._real(path)
        folder, name = os.path.split(below(self._area, path))
        if not is_inside(self._area, folder):
            raise InvalidInputError(f"{path} leads outside the project")
        return os.path.join(os.path.realpath(folder), name)

    def _temporary(self, beside: str) -> str:
        return files.temporary_path(self._scratch or os.path.dirname(beside))


class _Change:
    """One file, from `before` to `after`; None is no file. An interrupt may come anywhere, so the disk says how far."""

    def __init__(
        self, name: str, path: str, before: bytes | None, after: bytes | None, temporary: str, needs_earlier: bool
    ) -> None:
        self.name, self.path, self.before, self.after = name, path, before, after
        self.temporary, self.spare, self.needs_earlier = temporary, f"{temporary}-old", needs_earlier
        self._begun = False
        self._new_file: int | None = None

    def apply(self) -> None:
        if os.path.isdir(self.path) and not os.path.islink(self.path):
            raise InvalidInputError(f"{self.name} is not a file")
        if not _holds(self.path, self.before):
            raise FileChanged(self.name)
        self._new_file = os.lstat(self.temporary).st_ino if self.after is not None else None
        self._begun = True
        with _unless_changed(self.name):
            if self.after is None:
                renames.replace(self.path, self.temporary)
            elif self.before is None:
                renames.rename_new(self.temporary, self.path)
            else:
                renames.displace(self.temporary, self.path, self.spare)
        if self.displaced_a_save():
            raise FileChanged(self.name)

    def displaced_a_save(self) -> bool:
        return self._is_made() and not _holds(self._displaced(), self.before)

    def keep_displaced(self) -> str:
        suffix = f".saved-{os.urandom(3).hex()}"
        renames.rename_new(self._displaced(), self.path + suffix)
        return self.name + suffix

    def undo(self) -> bool:
        """False if the file has been saved since, in which case it stays."""
        if not self._is_made():
            return True
        if (now := _contents(self.path)) != self.after:
            return now is None and not self.needs_earlier and not self.displaced_a_save()
        old, aside = self._displaced(), f"{self.temporary}-new"
        try:
            if self.after is None:
                renames.rename_new(old, self.path)
                return True
            if self.before is None:
                renames.replace(self.path, aside)
            else:
                renames.displace(old, self.path, aside)
        except (FileExistsError, FileNotFoundError):
            return False
        ours = aside if os.path.lexists(aside) else old
        is_untouched = _contents(ours) == self.after
        if not is_untouched:
            renames.replace(ours, self.path)
        self._begun = False
        with suppress(OSError):
            os.unlink(ours)
        return is_untouched

    def _is_made(self) -> bool:
        if not self._begun:
            return False
        try:
            return os.lstat(self.temporary).st_ino != self._new_file
        except FileNotFoundError:
            return self.after is not None

    def _displaced(self) -> str:
        return self.spare if os.path.lexists(self.spare) else self.temporary


class _Move:
    needs_earlier = True

    def __init__(self, name: str, origin: str, target: str) -> None:
        self.name, self.origin, self.target = name, origin, target
        with _unless_changed(name):
            self._file = os.lstat(origin).st_ino

    def undo(self) -> bool:
        if os.path.lexists(self.origin):
            return not os.path.lexists(self.target) or os.lstat(self.target).st_ino != self._file
        if os.path.lexists(self.target):
            renames.rename_new(self.target, self.origin)
        return True


def _contents(path: str) -> bytes | None:
    if os.path.islink(path):
        return os.fsencode(os.readlink(path))
    if not os.path.isfile(path):
        return None
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read()
    return None


def _holds(path: str, data: bytes | None) -> bool:
    """A file is read in pieces: fresh memory for all of graph.json costs more than the reading."""
    if data and not os.path.islink(path) and os.path.isfile(path):
        with suppress(FileNotFoundError), open(path, "rb") as file:
            pieces = iter(lambda: file.read(_PIECE), b"")
            return all(map(data.startswith, pieces, count(0, _PIECE))) and file.tell() == len(data)
    return _contents(path) == data


@contextmanager
def _unless_changed(name: str) -> Iterator[None]:
    try:
        yield
    except (FileExistsError, FileNotFoundError):
        raise FileChanged(name) from None
