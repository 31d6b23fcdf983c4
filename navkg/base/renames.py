"""Renames that destroy nothing. Linux and macOS make each in one step; elsewhere a look comes just before it."""

import errno
import os
import sys
import time
from collections.abc import Callable
from functools import cache

from navkg.base.hints import Any

_AT_FDCWD = -100
_EXCHANGE = 2
_NO_REPLACE = 4 if sys.platform == "darwin" else 1
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EPERM)  # the last is a container's filter
# Windows refuses to rename a file that a reader, an indexer or a virus scanner has open.
_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if os.name == "nt" else ()


def replace(source: str, target: str) -> None:
    _patiently(os.replace, source, target)


def displace(source: str, target: str, spare: str) -> None:
    """Put `source` at `target`. What was there is then at `spare` if that exists, else at `source`."""
    if _renamed(source, target, _EXCHANGE):
        return
    try:
        os.link(target, spare)  # takes no space, and shows a write that comes through an open file
    except (OSError, NotImplementedError):
        import shutil  # which loads three compressors

        shutil.copy2(target, spare)
    replace(source, target)


def rename_new(source: str, target: str) -> None:
    """Raises FileExistsError if there is something at `target`."""
    if _renamed(source, target, _NO_REPLACE):
        return
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    _patiently(os.rename, source, target)


def _patiently(rename: Callable[[str, str], None], source: str, target: str) -> None:
    for seconds in _WAITS:
        try:
            return rename(source, target)
        except PermissionError:
            time.sleep(seconds)
    return rename(source, target)


def _renamed(source: str, target: str, flag: int) -> bool:
    """False where the system or the file system has no such rename."""
    if (rename := _system_rename()) is None:
        return False
    from ctypes import get_errno

    sys.audit("os.rename", source, target, -1, -1)  # as Python's own renames do
    old, new = os.fsencode(source), os.fsencode(target)
    if (rename(old, new, flag) if sys.platform == "darwin" else rename(_AT_FDCWD, old, _AT_FDCWD, new, flag)) == 0:
        return True
    if (code := get_errno()) in _UNSUPPORTED:
        return False
    raise OSError(code, os.strerror(code), target)


@cache
def _system_rename() -> Any:
    name = {"linux": "renameat2", "darwin": "renamex_np"}.get(sys.platform)
    try:
        from ctypes import CDLL
    except ImportError:  # a Python built without libffi
        return None
    return getattr(CDLL(None, use_errno=True), name, None) if name else None
