"""Writes that are whole or absent, and the lock that writers hold."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from navkg import renames
from navkg.errors import BusyError
from navkg.project import Project

TEMPORARY_PREFIX = ".navkg-tmp-"
_LOCK_TIMEOUT_SECONDS = 120


def temporary_path(folder: str) -> str:
    return os.path.join(folder, TEMPORARY_PREFIX + os.urandom(6).hex())


def write_new(path: str, data: bytes, *, like: str, mode: int | None = None) -> None:
    """A new file, safely on the disk, with `mode` or else the permissions of the file `like`, if there is one."""
    with open(path, "xb") as file:
        with suppress(FileNotFoundError):
            os.chmod(path, os.stat(like).st_mode if mode is None else mode)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def replace_file(path: str, data: bytes, *, mode: int | None = None) -> None:
    """For output that owes nothing to what the file held. To change a user's file, use a `transaction`."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temporary = temporary_path(os.path.dirname(path))
    try:
        write_new(temporary, data, like=path, mode=mode)
        renames.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def sweep(scratch: str) -> None:
    """Remove what a killed writer left behind. Call it with the writers' lock held."""
    for name in os.listdir(scratch) if os.path.isdir(scratch) else ():
        if name.startswith(TEMPORARY_PREFIX):
            with suppress(OSError):
                os.unlink(os.path.join(scratch, name))


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """The lock that writers of notes hold. The system releases it when its holder dies."""
    from filelock import FileLock, Timeout

    scratch = project.path(".agent")
    lock = FileLock(os.path.join(project.state_folder() or scratch, "write.lock"), timeout=_LOCK_TIMEOUT_SECONDS)
    try:
        lock.acquire(poll_interval=0.01)
    except Timeout:
        raise BusyError(
            f"another navkg process has been writing for {_LOCK_TIMEOUT_SECONDS} seconds; try again"
        ) from None
    try:
        sweep(scratch)
        yield
    finally:
        lock.release()
