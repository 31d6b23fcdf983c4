"""Writes that are whole or absent, and the lock that writers hold."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from navkg.errors import BusyError
from navkg.project import Project

TEMPORARY_PREFIX = ".navkg-tmp-"
_LOCK_TIMEOUT_SECONDS = 120


def replace_file(path: str, data: bytes, *, scratch: str | None = None, mode: int | None = None) -> None:
    """Write through a temporary file in `scratch` (default: beside `path`), keeping the file's permissions."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temporary = os.path.join(scratch or os.path.dirname(path), TEMPORARY_PREFIX + os.urandom(6).hex())
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None or os.path.exists(path):
            os.chmod(temporary, os.stat(path).st_mode if mode is None else mode)
        os.replace(temporary, path)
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
        with suppress(OSError):
            sweep(scratch)
        lock.release()
