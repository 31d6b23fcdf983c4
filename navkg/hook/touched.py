"""The files that a tool call read or edited, with the lines that it read and the text that it wrote."""

import os
from collections.abc import Iterator

from navkg.base.hints import Any
from navkg.base.text import storable, with_slashes
from navkg.hook.access import Access, patched
from navkg.hook.hosts import Call, as_object, command_of
from navkg.shell.programs import may_use_files

_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file")
_LIST_KEYS = ("files", "paths", "replacements")
_WRITTEN_KEYS = ("content", "contents", "file_text", "new_string", "newString", "new_str", "new_source", "insert_text")
_REPLACED_KEYS = ("old_string", "oldString", "old_str")
_MAX_FILES = 50
_LAST_LINE = 10**9


def touched_files(call: Call) -> list[Access]:
    """One for each file, by its absolute path with symlinks followed. VS Code calls for folders too: they are none."""
    folder = call.folders[0]
    found: dict[str, Access] = {}
    for access in _accesses(call, call.arguments):
        if access.path and access.path.isprintable():
            path = os.path.realpath(os.path.join(folder, with_slashes(access.path)))
            if not os.path.isdir(path):
                found[path] = _joined(found.get(path, access.replace(text="")), access).replace(path=path)
        if len(found) == _MAX_FILES:
            break
    return list(found.values())


def _joined(first: Access, second: Access) -> Access:
    both = (*first.lines, *second.lines) if first.lines and second.lines else None
    text = storable(f"{first.text}\n{second.text}" if first.text else second.text)
    return first.replace(lines=both and (min(both), max(both)), text=text, edited=first.edited or second.edited)


def _accesses(call: Call, arguments: dict[str, Any]) -> Iterator[Access]:
    edits = [arguments, *map(as_object, _listed(arguments, "edits"))]
    written = [text for edit in edits for key in _WRITTEN_KEYS if isinstance(text := edit.get(key), str)]
    replaced = next((text for key in _REPLACED_KEYS if isinstance(text := arguments.get(key), str)), "")
    for key in _PATH_KEYS:
        if isinstance(path := arguments.get(key), str):
            text = "\n".join(written)
            yield Access(path=path, lines=_lines(arguments), text=text, edited=bool(written), replaced=replaced)
    for key in _LIST_KEYS:
        for item in _listed(arguments, key):
            yield from [Access(path=item)] if isinstance(item, str) else _accesses(call, as_object(item))
    if (command := command_of(arguments)).lstrip().startswith("*** "):
        yield from patched(command)
    elif may_use_files(command):  # most use none, and are spared the reading
        from navkg.hook.shell_files import accesses

        yield from accesses(call, command)


def _listed(arguments: dict[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := arguments.get(key), list) else []


def _lines(arguments: dict[str, Any]) -> tuple[int, int] | None:
    """Counted from 1, both ends included. None for the whole file."""
    numbers = {key: value for key, value in arguments.items() if isinstance(value, int) and value > 0}
    first = numbers.get("start_line") or numbers.get("startLine") or numbers.get("offset")
    last = numbers.get("end_line") or numbers.get("endLine")
    if "limit" in numbers:
        last = (first or 1) + numbers["limit"] - 1
    match arguments.get("view_range"):
        case [int(start), int(end)]:
            first, last = max(start, 1), max(end, 0)  # -1 is the end of the file
    return (first or 1, last or _LAST_LINE) if first or last else None
