"""This user's own notes: a folder of theirs that is laid out as a project is, and read as a source is."""

import os
from contextlib import AbstractContextManager

from navkg.base.hints import TypeVar
from navkg.base.text import with_slashes
from navkg.config import Config
from navkg.index.cache import Cache
from navkg.index.scope import EVERYTHING
from navkg.model import Entry, Note
from navkg.notes.vocabulary import Vocabulary
from navkg.project import Project
from navkg.project.identity import PERSONAL_MARK
from navkg.sources.entries import SourceCache, SourceProject, open_beside

N = TypeVar("N", bound=Note)


class PersonalProject(SourceProject):
    """The `private` or `global` notes in `folder`, as they are read and written from the project `host`."""

    def __init__(self, folder: str, whose: str, host: Project) -> None:
        super().__init__(os.path.realpath(folder), warn=host.warn, progress=host.progress, budget=host.budget)
        self.personal = whose
        self._code = host.for_personal_notes(whose)
        self._config = Config(staleness_threshold_days=host.config.staleness_threshold_days)

    @property
    def code(self) -> Project:
        return self._code

    def require(self) -> None:
        """It needs no `init`: its first note starts it."""


class _PersonalCache(SourceCache):
    host: Cache

    def __init__(self, host: Cache, whose: str) -> None:
        super().__init__(PersonalProject(host.personal_folders[whose], whose, host.project))
        self.host = host

    def vocabulary(self) -> Vocabulary:
        """The team's concepts with their aliases and links, and each tag that only these notes have."""
        if self._vocabulary is None:
            own, teams = super().vocabulary(), self.host.vocabulary()
            tags = [Entry(id=tag, kind="concept") for tag in own.in_use.values() if not teams.registered(tag)]
            concepts = [*tags, *own.concepts.values(), *teams.concepts.values()]
            self._vocabulary = Vocabulary(concepts, own.in_use.values())
        return self._vocabulary


def open_personal(host: Cache, whose: str) -> AbstractContextManager[Cache]:
    return open_beside(host, PERSONAL_MARK + whose, lambda: _PersonalCache(host, whose))


def as_personal(store: Project, note: N) -> N:
    """With its label, and a path that opens from anywhere."""
    return note.replace(personal=store.personal, path=note.path and _prefix(store) + note.path)


def beside_the_teams(host: Cache, notes: list[N], whose: str) -> list[N]:
    """Labelled. A note whose id is taken, as a file's name easily is, answers to `private:ID` or `global:ID`."""
    if not notes:
        return notes
    ids = [note.id for note in notes]
    taken = {note.id for note in host.with_ids(EVERYTHING, ids)}
    for earlier in list(host.personal_folders)[: list(host.personal_folders).index(whose)]:
        if other := host.source_caches.get(PERSONAL_MARK + earlier):
            taken.update(note.id for note in other.with_ids(EVERYTHING, ids))
    with open_personal(host, whose) as own:
        shown = (as_personal(own.project, note) for note in notes)
        return [note.replace(id=f"{whose}:{note.id}") if note.id in taken else note for note in shown]


def personal_body(host: Cache, note: Note) -> str:
    with open_personal(host, str(note.personal)) as own:
        return own.body(note.replace(path=note.path and note.path.removeprefix(_prefix(own.project))))


def _prefix(store: Project) -> str:
    return f"{with_slashes(store.root)}/"
