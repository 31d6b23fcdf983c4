"""The files that a shell command read or wrote."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from navkg.base.errors import GitError
from navkg.base.text import decode
from navkg.hook.access import Access, patched
from navkg.hook.hosts import Call
from navkg.shell import FOLDER_KEYS
from navkg.shell.commands import simple_commands
from navkg.shell.files import folder_of, uses

_MAX_CHARACTERS = 200_000
_MAX_BYTES = 1024 * 1024
_USUAL_SECONDS = 60  # for a host that doesn't say how long the command took
_GIT_SECONDS = 2.0


def accesses(call: Call, line: str) -> Iterator[Access]:
    """Where a command doesn't show what it wrote, that is the whole file: the rules compare it with the last commit."""
    named = (call.arguments.get(key) for key in FOLDER_KEYS)
    start = os.path.join(call.folders[0], next((each for each in named if isinstance(each, str)), ""))
    line = line[:_MAX_CHARACTERS]
    for command in simple_commands(line) if "apply_patch" in line else ():
        for access in patched(command.stdin or command.words[-1]) if command.program == "apply_patch" else ():
            yield access.replace(path=os.path.join(folder_of(command, start), access.path))
    found = list(uses(line, start, powershell=call.is_powershell))
    for use in found:
        if use.path:
            text = _text(use.path) if use.is_write and use.text is None else use.text or ""
            yield Access(path=use.path, lines=use.lines, text=text, edited=use.is_write)
    if not all(use.path for use in found):
        yield from (Access(path=path, text=_text(path), edited=True) for path in _just_changed(call, start))


def _just_changed(call: Call, folder: str) -> Iterator[str]:
    from navkg.git.commits import changed_since
    from navkg.project import roots_above

    took = call.payload.get("duration_ms")
    since = time.time() - (took / 1000 + 2 if isinstance(took, int | float) else _USUAL_SECONDS)
    for root in roots_above(folder)[:1]:
        with suppress(GitError):
            for path in changed_since(root, "HEAD", _GIT_SECONDS):
                with suppress(OSError):
                    if not path.startswith(".agent/") and os.path.getmtime(full := os.path.join(root, path)) >= since:
                        yield full


def _text(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return decode(file.read(_MAX_BYTES)).text
    return ""
