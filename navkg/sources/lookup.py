"""Open a note wherever it is kept: here, among the personal notes, or in another project as `NAME:id`."""

from collections.abc import Callable
from typing import TypeVar

from navkg.base.errors import NavkgError, NotFoundError
from navkg.base.record import recast
from navkg.index import browse
from navkg.index.cache import Cache
from navkg.index.lookup import ambiguous, candidates, find
from navkg.index.scope import Scope
from navkg.model import FullNote, Neighbour, Note
from navkg.project.identity import PERSONAL_MARK, normalise_project_name, project_id
from navkg.sources.entries import known_sources, open_source
from navkg.sources.personal import beside_the_teams, open_personal
from navkg.sources.projects import NO_SOURCES, ask_each, labelled, with_project

T = TypeVar("T")


def whose(cache: Cache, reference: str, scope: Scope) -> str | None:
    """`private` or `global` if a reference means a personal note. A whole id that the team has too means the team's."""
    if not cache.personal_folders:
        return None
    answers = ask_each(cache, lambda one: candidates(one, reference, scope), NO_SOURCES)
    closest = min((looseness for _, (looseness, notes) in answers if notes), default=0)
    rivals = [(name, notes) for name, (looseness, notes) in answers if notes and looseness == closest]
    if closest and len(rivals) > 1:
        raise ambiguous(reference, [note for name, notes in rivals for note in labelled(cache, notes, name)])
    name = rivals[0][0] if rivals else None
    return name and name.removeprefix(PERSONAL_MARK)


def show(cache: Cache, reference: str, scope: Scope) -> FullNote:
    if personal := whose(cache, reference, scope):
        with open_personal(cache, personal) as own:
            note = browse.show(own, reference, scope)
        near = (*beside_the_teams(cache, list(note.neighbours), personal), *_linked_here(cache, note, scope))
        return beside_the_teams(cache, [note], personal)[0].replace(neighbours=near)
    name, note = _in_its_project(cache, reference, lambda one, id: browse.show(one, id, scope))
    return full_note_with_project(note, name) if name else note


def related(cache: Cache, reference: str, scope: Scope, depth: int) -> list[Neighbour]:
    if personal := whose(cache, reference, scope):
        with open_personal(cache, personal) as own:
            note, notes = find(own, reference, scope), browse.related(own, reference, scope, depth)
        return [*_linked_here(cache, note, scope), *beside_the_teams(cache, notes, personal)]
    name, notes = _in_its_project(cache, reference, lambda one, id: browse.related(one, id, scope, depth))
    return [_neighbour(note, name) for note in notes] if name else notes


def full_note_with_project(note: FullNote, project: str) -> FullNote:
    neighbours = tuple(_neighbour(other, project) for other in note.neighbours)
    return with_project(note, project).replace(anchors=note.anchors, neighbours=neighbours)


def _linked_here(cache: Cache, note: Note, scope: Scope) -> list[Neighbour]:
    """The team's notes that a personal one links to."""
    types = {link.to: link.type for link in note.links}
    found = cache.with_ids(scope, types)
    return [recast(Neighbour, other, link=types[other.id], direction="out", via=note.id) for other in found]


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
            raise NotFoundError(f"in the source {name}: {error.cause}", error.remedy) from None
    if name == project_id(cache.project):
        return None, action(cache, id)
    raise NotFoundError(f"no note has the id {reference[:200]!r}, and no source is called {name!r}")
