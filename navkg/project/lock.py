"""The lock that writers of notes hold."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from navkg.base.errors import BusyError
from navkg.base.files import sweep
from navkg.project import Project

_LOCK_TIMEOUT_SECONDS = 120


@contextmanager
def locked(project: Project) -> Iterator[None]:
    scratch = project.path(".agent")
    with locked_at(os.path.join(project.state_folder() or scratch, "write.lock")):
        sweep(scratch)
        yield


@contextmanager
def locked_at(path: str) -> Iterator[None]:
    """The system releases it when its holder dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, timeout=_LOCK_TIMEOUT_SECONDS)
    try:
        lock.acquire(poll_interval=0.01)
    except Timeout:
        raise BusyError(
            f"another navkg process has been writing for {_LOCK_TIMEOUT_SECONDS} seconds; try again"
        ) from None
    try:
        yield
    finally:
        lock.release()
