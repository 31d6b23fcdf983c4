"""The files that a tool call read or edited."""

import json
import os
from collections.abc import Iterator
from typing import Any

from navkg.hook.hosts import Call
from navkg.text import with_slashes

_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file")
_LIST_KEYS = ("files", "paths", "replacements")
_TEXT_KEYS = ("command", "cmd", "input", "patch")
_PATCH_LINES = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_READERS = frozenset(("cat", "sed", "head", "tail", "nl", "less", "bat", "Get-Content"))
_MAX_FILES = 50
_MAX_COMMAND_CHARACTERS = 4_000


def touched_files(call: Call) -> list[str]:
    """Absolute paths with their symlinks followed. A folder is no file: VS Code calls the hook for searches too."""
    folder = call.folders[0]
    named = dict.fromkeys(_named(call.payload.get("tool_input", call.payload.get("toolArgs")), folder))
    usable = [with_slashes(path) for path in named if path and path.isprintable()][:_MAX_FILES]
    paths = (os.path.realpath(os.path.join(folder, path)) for path in usable)
    return [path for path in paths if not os.path.isdir(path)]


def _named(arguments: Any, folder: str) -> Iterator[str]:
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            arguments = {"input": arguments}
    if not isinstance(arguments, dict):
        return
    yield from (arguments[key] for key in _PATH_KEYS if isinstance(arguments.get(key), str))
    for key in _LIST_KEYS:
        for item in arguments[key] if isinstance(arguments.get(key), list) else ():
            yield from [item] if isinstance(item, str) else _named(item, folder)
    for key in _TEXT_KEYS:
        value = arguments.get(key)
        text = "\n".join(map(str, value)) if isinstance(value, list) else value
        if isinstance(text, str):
            yield from _patched(text) or _printed(text[:_MAX_COMMAND_CHARACTERS], folder)


def _patched(patch: str) -> list[str]:
    return [line.partition(": ")[2].strip() for line in patch.splitlines() if line.startswith(_PATCH_LINES)]


def _printed(command: str, folder: str) -> list[str]:
    """The files that a command such as `sed -n 1,80p src/a.py` names. It is only split into words, never run."""
    words = [word.strip("'\";()") for word in command.split()]
    if _READERS.isdisjoint(words):
        return []
    return [word for word in words if os.path.isfile(os.path.join(folder, word))]
