"""The lock that writers of notes hold."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from navkg.base.errors import BusyError
from navkg.base.files import sweep
from navkg.project import Project

_TIMEOUT_SECONDS = 120


@contextmanager
def locked(project: Project) -> Iterator[None]:
    scratch = project.path(".agent")
    with locked_at(os.path.join(project.state_folder() or scratch, "write.lock")):
        sweep(scratch)
        yield


def locked_at(path: str, seconds: int = _TIMEOUT_SECONDS, doing: str = "writing") -> AbstractContextManager[object]:
    """The system releases it when its holder dies."""
    return _taken_if_free(path) or _waited_for(path, seconds, doing)


def _taken_if_free(path: str) -> ExitStack | None:
    """The very lock that `filelock` takes, without its import, which is a tenth of a write's time."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError), ExitStack() as held:
            held.callback(os.close, handle := os.open(path, os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK))
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held.callback(fcntl.flock, handle, fcntl.LOCK_UN)  # a forked child may have it open still
            if os.path.samestat(os.fstat(handle), os.lstat(path)):  # its last holder may have removed it
                return held.pop_all()
    return None


def _waited_for(path: str, seconds: int, doing: str) -> AbstractContextManager[object]:
    from filelock import FileLock, Timeout

    try:
        return FileLock(path, timeout=seconds).acquire(poll_interval=0.01)
    except Timeout:
        raise BusyError(f"another navkg process has been {doing} for {seconds} seconds; try again") from None
