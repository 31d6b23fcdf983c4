"""The one seam to other repositories: ask this project's cache and each source's the same question.

A note from a source comes back labelled: `project` is the source's name, and its id is `NAME:id`.
"""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from navkg.errors import InvalidInputError, NavkgError, NotFoundError
from navkg.identity import normalise_project_name, project_id, user_settings_path
from navkg.index.cache import Cache
from navkg.model import Hit, Note
from navkg.record import Record
from navkg.sources.cache import ask_source
from navkg.sources.entries import ACCEPTED_FILE, SourceEntry, known_sources, source_project

T = TypeVar("T")
N = TypeVar("N", bound=Note)


class SourceFilter(Record):
    """Whom to ask: this project and its shared sources, or only the projects in `names`, or `everyone`."""

    names: tuple[str, ...] = ()
    everyone: bool = False


SHARED_SOURCES = SourceFilter()


def ask_each(
    cache: Cache, ask: Callable[[Cache], T], reach: SourceFilter = SHARED_SOURCES
) -> list[tuple[str | None, T]]:
    """Each project's answer with its name, None for this one. A source that can't be read costs one warning.

    A source is opened once for the life of `cache`, so asking again costs only the queries.
    """
    has_none = "sources" not in cache.project.config.block and not os.path.exists(user_settings_path(ACCEPTED_FILE))
    if has_none and not reach.names:
        return [(None, ask(cache))]

    return _ask_sources(cache, ask, reach)


def gather(cache: Cache, find: Callable[[Cache], Iterable[N]], reach: SourceFilter = SHARED_SOURCES) -> list[N]:
    """The notes that `find` gives here, and then those that it gives in each source."""
    return [note for notes in _found(cache, find, reach) for note in notes]


def ranked(cache: Cache, find: Callable[[Cache], Iterable[Hit]], reach: SourceFilter = SHARED_SOURCES) -> list[Hit]:
    """Like `gather`, interleaved by score. Each project's hits keep their order, and a tie goes to this project."""
    placed = []
    for hits in _found(cache, find, reach):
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
    )


def _found(cache: Cache, find: Callable[[Cache], Iterable[N]], reach: SourceFilter) -> list[list[N]]:
    answers = ask_each(cache, lambda one: list(find(one)), reach)
    return [notes if name is None else [with_project(note, name) for note in notes] for name, notes in answers]


def _ask_sources(cache: Cache, ask: Callable[[Cache], T], reach: SourceFilter) -> list[tuple[str | None, T]]:
    if cache.alone:
        if reach.names or reach.everyone:
            raise InvalidInputError("only this project can be read as of an earlier time")
        return [(None, ask(cache))]
    here, sources = _chosen(cache, reach)
    cache.alone = True  # or an `ask` that uses this seam itself would bring each source's notes twice
    try:
        answers: list[tuple[str | None, T]] = [(None, ask(cache))] if here else []
    finally:
        cache.alone = False
    for source in sources:
        if cache.guests.get(source.name, True) is None:
            continue
        try:
            answers.append(
                (source.name, ask_source(cache, source.name, partial(source_project, source, cache.project), ask))
            )
        except (NavkgError, OSError) as error:
            _give_up(cache, source.name, f"the source {source.name} is left out: {error}")
    return answers


def _chosen(cache: Cache, reach: SourceFilter) -> tuple[bool, list[SourceEntry]]:
    """Whether this project is asked, and which sources are."""
    try:
        sources = known_sources(cache.project)
    except InvalidInputError as error:
        if reach.names:
            raise
        _give_up(cache, "", f"no source is read: {error}")
        return True, []
    if reach.everyone or not reach.names:
        return True, [source for source in sources.values() if source.shared or reach.everyone]
    wanted, own = dict.fromkeys(map(normalise_project_name, reach.names)), project_id(cache.project)
    if unknown := [name for name in wanted if name not in sources and name != own]:
        raise NotFoundError(f"no project is called {unknown[0][:80]!r}; choose from {', '.join([own, *sources])}")
    return own in wanted and own not in sources, [sources[name] for name in wanted if name in sources]


def _give_up(cache: Cache, name: str, warning: str) -> None:
    if name not in cache.guests:
        cache.project.warn(warning)
        cache.guests[name] = None
