"""What a path is, as far as its name shows."""

import os

from navkg.base.errors import InvalidInputError


def is_inside(root: str, absolute: str) -> bool:
    """Whether a path, with its symlinks followed, is below `root` and out of git's own folder."""
    real = os.path.realpath(absolute)
    inside = (real + os.sep).startswith(os.path.join(root, ""))
    return inside and ".git" not in real[len(root) :].lower().split(os.sep)


def below(root: str, relative: str) -> str:
    """The absolute form of a path from `root`. Refuses one that leads out of it."""
    absolute = os.path.normpath(os.path.join(root, relative))
    if "\0" in relative or not is_inside(root, absolute):
        raise InvalidInputError(f"{relative} leads outside the project")
    return absolute
