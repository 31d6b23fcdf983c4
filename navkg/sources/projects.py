"""The one seam to other repositories: ask this project's cache and each source's the same question.

A note from a source comes back labelled: `project` is the source's name, and its id is `NAME:id`.
"""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from navkg.errors import InvalidInputError, NavkgError, NotFoundError
from navkg.identity import ACCEPTED_FILE, normalise_project_name, project_id, user_settings_path
from navkg.index.cache import Cache
from navkg.model import Hit, Note
from navkg.record import Record

# Most projects have no sources, and a hook shouldn't pay for the modules that read them.
if TYPE_CHECKING:
    from navkg.sources.entries import SourceEntry

T = TypeVar("T")
N = TypeVar("N", bound=Note)
H = TypeVar("H", bound=Hit)


class SourceFilter(Record):
    """Whom to ask: this project and its shared sources, or only the projects in `names`, or `everyone`."""

    names: tuple[str, ...] = ()
    everyone: bool = False


SHARED_SOURCES = SourceFilter()


def ask_each(
    cache: Cache, ask: Callable[[Cache], T], wanted: SourceFilter = SHARED_SOURCES
) -> list[tuple[str | None, T]]:
    """Each project's answer with its name, None for this one. A source that can't be read costs one warning.

    A source is opened once for the life of `cache`, so asking again costs only the queries.
    """
    has_none = "sources" not in cache.project.config.block and not os.path.exists(user_settings_path(ACCEPTED_FILE))
    if has_none and not wanted.names:
        return [(None, ask(cache))]
    if not cache.include_sources:
        if wanted.names or wanted.everyone:
            raise InvalidInputError("only this project can be read as of an earlier time")
        return [(None, ask(cache))]
    from navkg.sources.cache import open_source

    here, sources = _chosen(cache, wanted)
    cache.include_sources = False  # or an `ask` that itself asks each would bring each source's notes twice
    try:
        answers: list[tuple[str | None, T]] = [(None, ask(cache))] if here else []
    finally:
        cache.include_sources = True
    for source in sources:
        if cache.source_caches.get(source.name, True) is None:
            continue
        try:
            with open_source(cache, source) as other:
                answers.append((source.name, ask(other)))
        except (NavkgError, OSError) as error:
            _give_up(cache, source.name, f"the source {source.name} is left out: {error}")
    return answers


def gather(cache: Cache, find: Callable[[Cache], Iterable[N]], wanted: SourceFilter = SHARED_SOURCES) -> list[N]:
    """The notes that `find` gives here, and then those that it gives in each source."""
    return [note for notes in _found(cache, find, wanted) for note in notes]


def ranked(cache: Cache, find: Callable[[Cache], Iterable[H]], wanted: SourceFilter = SHARED_SOURCES) -> list[H]:
    """Like `gather`, interleaved by score. Each project's hits keep their order, and a tie goes to this project."""
    placed = []
    for hits in _found(cache, find, wanted):
        ceiling = float("inf")
        for found in hits:
            ceiling = min(ceiling, found.score)
            placed.append((ceiling, found))
    return [found for _, found in sorted(placed, key=lambda pair: -pair[0])]


def body_of(cache: Cache, note: Note) -> str:
    """`cache.body`, also for a note that came from a source."""
    if note.project is None:
        return cache.body(note)
    return "".join(
        text for _, text in ask_each(cache, lambda source: source.body(note), SourceFilter(names=(note.project,)))
    )


def with_project(note: N, project: str) -> N:
    """`note` as other projects see it. Its anchors stay behind, or they would be checked against the wrong code."""
    return note.replace(
        id=f"{project}:{note.id}",
        project=project,
        superseded_by=note.superseded_by and f"{project}:{note.superseded_by}",
        links=tuple(link.replace(to=f"{project}:{link.to}") for link in note.links),
        anchors=(),
        freshness=None,
        doubted=False,
        reason=None,
    )


def _found(cache: Cache, find: Callable[[Cache], Iterable[N]], wanted: SourceFilter) -> list[list[N]]:
    answers = ask_each(cache, lambda one: list(find(one)), wanted)
    return [notes if name is None else [with_project(note, name) for note in notes] for name, notes in answers]


def _chosen(cache: Cache, wanted: SourceFilter) -> tuple[bool, list["SourceEntry"]]:
    from navkg.sources.entries import known_sources

    """Whether this project is asked, and which sources are."""
    try:
        sources = known_sources(cache.project)
    except InvalidInputError as error:
        if wanted.names:
            raise
        _give_up(cache, "", f"no source is read: {error}")
        return True, []
    if wanted.everyone or not wanted.names:
        return True, [source for source in sources.values() if source.shared or wanted.everyone]
    names, own = dict.fromkeys(map(normalise_project_name, wanted.names)), project_id(cache.project)
    if unknown := [name for name in names if name not in sources and name != own]:
        raise NotFoundError(f"no project is called {unknown[0][:80]!r}; choose from {', '.join([own, *sources])}")
    return own in names and own not in sources, [sources[name] for name in names if name in sources]


def _give_up(cache: Cache, name: str, warning: str) -> None:
    if name not in cache.source_caches:
        cache.project.warn(warning)
        cache.source_caches[name] = None
