"""Open a note of another project by its id, `NAME:id`."""

from collections.abc import Callable
from typing import TypeVar

from navkg.errors import NavkgError, NotFoundError
from navkg.identity import normalise_project_name, project_id
from navkg.index import browse
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import FullNote, Neighbour
from navkg.sources.cache import open_source
from navkg.sources.entries import known_sources
from navkg.sources.projects import with_project

T = TypeVar("T")


def show(cache: Cache, reference: str, scope: Scope) -> FullNote:
    name, note = _in_its_project(cache, reference, lambda one, id: browse.show(one, id, scope))
    return full_note_with_project(note, name) if name else note


def related(cache: Cache, reference: str, scope: Scope, depth: int) -> list[Neighbour]:
    name, notes = _in_its_project(cache, reference, lambda one, id: browse.related(one, id, scope, depth))
    return [_neighbour(note, name) for note in notes] if name else notes


def full_note_with_project(note: FullNote, project: str) -> FullNote:
    neighbours = tuple(_neighbour(other, project) for other in note.neighbours)
    return with_project(note, project).replace(anchors=note.anchors, neighbours=neighbours)


def _neighbour(note: Neighbour, project: str) -> Neighbour:
    return with_project(note, project).replace(via=f"{project}:{note.via}")


def _in_its_project(cache: Cache, reference: str, action: Callable[[Cache, str], T]) -> tuple[str | None, T]:
    """A local note may have a colon in its id, and then comes first."""
    try:
        return None, action(cache, reference)
    except NotFoundError:
        typed, colon, id = reference.partition(":")
        if not colon or not cache.include_sources:
            raise
    name = normalise_project_name(typed[:256])
    if source := known_sources(cache.project).get(name):
        try:
            with open_source(cache, source) as other:
                return name, action(other, id)
        except NavkgError as error:
            raise NotFoundError(f"in the source {name}: {error}") from None
    if name == project_id(cache.project):
        return None, action(cache, id)
    raise NotFoundError(f"no note has the id {reference[:200]!r}, and no source is called {name!r}")
