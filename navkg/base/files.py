"""Writes that are whole or absent."""

import os
from contextlib import suppress

from navkg.base import renames

TEMPORARY_PREFIX = ".navkg-tmp-"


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
