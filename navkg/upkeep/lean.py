"""Ways to go through every note of a large base in little memory and time."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

from navkg.base.record import Record
from navkg.index.cache import Cache
from navkg.model import Entry
from navkg.notes.specgraph import MAX_BYTES
from navkg.project import Project

R = TypeVar("R", bound=Record)


def lean(kind: type[R], fields: Mapping[str, Any]) -> R:
    """`kind(**fields)`, unchecked. Python keeps attributes that are set one by one without a dict for each object."""
    record = object.__new__(kind)
    for name, value in fields.items():
        setattr(record, name, value)
    return record


def listed_file(project: Project, path: str) -> bytes:
    """A note's file, or nothing if that is too large.

    The scan has seen that it is a file in the project, and to resolve its path again costs more than the read.
    """
    with open(os.path.join(project.root, path), "rb", buffering=0) as file:
        return file.read() if os.fstat(file.fileno()).st_size <= MAX_BYTES else b""


class Texts:
    """One copy of each text, for the notes and the nodes that have it."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}

    def shared(self, fields: dict[str, Any]) -> dict[str, Any]:
        one = self._known.setdefault
        for name, value in fields.items():
            kind = type(value)
            if kind is str:
                fields[name] = one(value, value)
            elif kind is list or kind is tuple:
                fields[name] = kind([one(item, item) if type(item) is str else item for item in value])
        return fields

    def notes(self, cache: Cache) -> list[Entry]:
        """In the order of their paths."""
        notes = [lean(Entry, self.shared(vars(note))) for note in cache.each_note()]
        return sorted(notes, key=lambda note: (note.path or "", note.id))
