"""Short logs that the hooks keep: one for each conversation that has had a failure, and one for each such error.

Hooks run side by side and are killed at will, so a log is only ever added to, a line at a time.
"""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress

from navkg.base.hints import Any
from navkg.inbox.place import KEPT_SECONDS, LOGS, inbox_path, make_private
from navkg.project import Project

_MOST_BYTES = 256 * 1024
_FORGOTTEN_AFTER = 40  # steps since the last failure: the agent has moved on

Entry = dict[str, Any]


class Journal:
    def __init__(self, project: Project, name: str) -> None:
        self._path = inbox_path(project, LOGS, name)

    def entries(self) -> list[Entry]:
        """Of those with one `call`, the first: a plugin and a project's settings may both run a hook."""
        found: dict[object, Entry] = {}
        with suppress(FileNotFoundError), open(self._path, "rb") as file:
            for number, line in enumerate(file):
                with suppress(ValueError, AttributeError, KeyError):  # a line that a kill cut short
                    if time.time() - (entry := json.loads(line))["at"] < KEPT_SECONDS:
                        found.setdefault(entry.get("call") or number, entry)
        return list(found.values())

    def add(self, **entry: object) -> None:
        make_private(os.path.dirname(self._path))
        with open(self._path, "ab") as file:
            if file.tell() > _MOST_BYTES:
                file.truncate(0)
            file.write(json.dumps({"at": round(time.time()), **entry}).encode() + b"\n")

    def take_in(self, path: str, change: Callable[[Entry], Entry]) -> None:
        """The entries of the log at `path`, which goes."""
        make_private(os.path.dirname(self._path))
        with open(path, "rb") as old, open(self._path, "ab") as file:
            for line in old:
                with suppress(ValueError, AttributeError, TypeError):  # a line that a kill cut short
                    file.write(json.dumps(change(json.loads(line))).encode() + b"\n")
        os.unlink(path)

    def claim(self, what: str) -> bool:
        """True for the first hook to ask, and for no other."""
        make_private(os.path.dirname(self._path))
        with suppress(FileExistsError), open(f"{self._path}.{what}", "xb"):
            return True
        return False


def open_struggles(entries: list[Entry]) -> list[list[Entry]]:
    """For each error that has not gone away, the entries from its first failure on."""
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    for place, entry in enumerate(entries):
        if key := entry.get("key"):
            if place - last.get(key, place) > _FORGOTTEN_AFTER or key not in first:
                first[key] = place
            last[key] = place
        for key in entry.get("ends", ()):
            first.pop(key, None)
    return [entries[start:] for key, start in first.items() if len(entries) - last[key] <= _FORGOTTEN_AFTER]


def remembered_commands(project: Project) -> set[str]:
    """The different command lines in the logs, as they are kept there: with their values masked."""
    found: set[str] = set()
    with suppress(OSError):
        for name in os.listdir(inbox_path(project, LOGS)):
            entries = Journal(project, name).entries() if "." not in name else ()  # a claim has one
            found.update(line for entry in entries for key in ("failed", "ran") if (line := entry.get(key)))
    return found


def delete_old_journals(project: Project) -> None:
    with suppress(OSError), os.scandir(inbox_path(project, LOGS)) as logs:
        for log in logs:
            if time.time() - log.stat().st_mtime > KEPT_SECONDS:
                os.unlink(log.path)
