"""Whether a commit check that was installed here has stopped running, as after a hook manager took over."""

import os
from contextlib import suppress

from navkg.base.errors import NavkgError
from navkg.index.private import COMMIT_CHECK, kept_path

FIX = "navkg install git"
_MARK = b"# >>> navkg "


def lapse(root: str, *, quick: bool = False) -> str:
    """What is wrong, or "". `quick` runs no git while the hook is in its usual place and the settings name no other."""
    if not (record := kept_path(root, COMMIT_CHECK)):
        return ""
    folder, was_installed = os.path.dirname(record), os.path.exists(record)
    hook = os.path.join(folder, "hooks", "pre-commit")
    holding = [path for path in (hook, f"{hook}.old", f"{hook}.legacy") if _MARK in _start_of(path)]
    is_plain = (
        hook in holding and os.access(hook, os.X_OK) and b"hookspath" not in _start_of(f"{folder}/config").lower()
    )
    if not (was_installed or holding) or (quick and is_plain):
        return ""
    from navkg.upkeep.git_hook import hook_state

    with suppress(NavkgError, OSError):  # `install --check` says why git can't be asked
        state, why = hook_state(root)
        if state == "broken":
            return f"commits here no longer get navkg's check: {why}"
        if state == "off" and was_installed:
            return "commits here no longer get navkg's check: something has replaced git's pre-commit hook"
    return ""


def _start_of(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read(1024 * 1024)
    return b""
