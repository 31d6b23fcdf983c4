"""The one seam to other repositories: ask this project's cache and each source's the same question.

A note from a source comes back labelled: `project` is the source's name, and its id is `NAME:id`. The user's
personal notes are asked in the same way, if the cache was opened with them, and keep their ids.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager

from navkg.base.errors import InvalidInputError, NavkgError, NotFoundError
from navkg.base.hints import TYPE_CHECKING, TypeVar
from navkg.base.record import Record
from navkg.index.cache import Cache
from navkg.model import Hit, Note
from navkg.project.identity import ACCEPTED_FILE, PERSONAL_MARK, normalise_project_name, project_id, user_settings_path

# Most projects have no sources, and a hook shouldn't pay for the modules that read them.
if TYPE_CHECKING:
    from navkg.sources.entries import SourceEntry

T = TypeVar("T")
N = TypeVar("N", bound=Note)
H = TypeVar("H", bound=Hit)


class SourceFilter(Record):
    """Whom to ask: this project and its shared sources, or only the projects in `names`, or `everyone`.

    Personal notes take part unless there are `names`. Without `shared`, they alone join this project's.
    """

    names: tuple[str, ...] = ()
    everyone: bool = False
    shared: bool = True


SHARED_SOURCES, NO_SOURCES = SourceFilter(), SourceFilter(shared=False)


def ask_each(
    cache: Cache, ask: Callable[[Cache], T], wanted: SourceFilter = SHARED_SOURCES
) -> list[tuple[str | None, T]]:
    """Each project's answer with its name, None for this one. A source that can't be read costs one warning.

    A source is opened once for the life of `cache`, so asking again costs only the queries.
    """
    has_none = "sources" not in cache.project.config.block and not os.path.exists(user_settings_path(ACCEPTED_FILE))
    if (has_none or not wanted.shared) and not (wanted.names or cache.personal_folders):
        return [(None, ask(cache))]
    if not cache.include_sources:
        if wanted.names or wanted.everyone:
            raise InvalidInputError("only this project can be read as of an earlier time")
        return [(None, ask(cache))]
    here, sources = _chosen(cache, wanted) if wanted.shared else (True, [])
    cache.include_sources = False  # or an `ask` that itself asks each would bring each source's notes twice
    try:
        answers: list[tuple[str | None, T]] = [(None, ask(cache))] if here else []
    finally:
        cache.include_sources = True
    for name, called, opened in _others(cache, sources, personal=wanted.everyone or not wanted.names):
        if cache.source_caches.get(name, True) is None:
            continue
        try:
            with opened as other:
                answers.append((name, ask(other)))
        except (NavkgError, OSError) as error:
            _leave_out(cache, name, f"{called} is left out: {error}")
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
    """What is in force of `cache.body`, also for a note that came from a source."""
    if note.personal:
        from navkg.sources.personal import personal_body

        return personal_body(cache, note)
    if note.project is None:
        return cache.body(note, in_force=True)
    return "".join(
        text
        for _, text in ask_each(
            cache, lambda source: source.body(note, in_force=True), SourceFilter(names=(note.project,))
        )
    )


def labelled(cache: Cache, notes: list[N], name: str | None) -> list[N]:
    """The notes that `ask_each` had under `name`, as this project shows them."""
    if name is None:
        return notes
    if name.startswith(PERSONAL_MARK):
        from navkg.sources.personal import beside_the_teams

        return beside_the_teams(cache, notes, name.removeprefix(PERSONAL_MARK))
    return [with_project(note, name) for note in notes]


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
    return [labelled(cache, notes, name) for name, notes in answers]


def _others(
    cache: Cache, sources: list["SourceEntry"], *, personal: bool
) -> Iterator[tuple[str, str, AbstractContextManager[Cache]]]:
    """The name of each, what a warning calls it, and the way to open it."""
    from navkg.sources.entries import open_source

    for whose, folder in cache.personal_folders.items() if personal else ():
        from navkg.sources.personal import open_personal

        yield PERSONAL_MARK + whose, folder, open_personal(cache, whose)
    for source in sources:
        yield source.name, f"the source {source.name}", open_source(cache, source)


def _chosen(cache: Cache, wanted: SourceFilter) -> tuple[bool, list["SourceEntry"]]:
    """Whether this project is asked, and which sources are."""
    from navkg.sources.entries import known_sources

    try:
        sources = known_sources(cache.project)
    except InvalidInputError as error:
        if wanted.names:
            raise
        _leave_out(cache, "", f"no source is read: {error}")
        return True, []
    if wanted.everyone or not wanted.names:
        return True, [source for source in sources.values() if source.shared or wanted.everyone]
    names, own = dict.fromkeys(map(normalise_project_name, wanted.names)), project_id(cache.project)
    if unknown := [name for name in names if name not in sources and name != own]:
        raise NotFoundError(f"no project is called {unknown[0][:80]!r}; choose from {', '.join([own, *sources])}")
    return own in names and own not in sources, [sources[name] for name in names if name in sources]


def _leave_out(cache: Cache, name: str, warning: str) -> None:
    if name not in cache.source_caches:
        cache.project.warn(warning)
        cache.source_caches[name] = None
