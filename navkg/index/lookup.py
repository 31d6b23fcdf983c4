"""The one note that a reference means: an id, a unique prefix of one, or a path."""

from contextlib import suppress

from navkg.base import limits
from navkg.base.errors import InvalidInputError, NotFoundError, Remedy
from navkg.base.text import canonical, storable, with_slashes
from navkg.index.cache import Cache
from navkg.index.scope import EVERYTHING, Scope
from navkg.model import Entry
from navkg.notes import layout
from navkg.notes.vocabulary import Vocabulary

_MAX_CANDIDATES = 10


def find(cache: Cache, reference: str, scope: Scope = EVERYTHING) -> Entry:
    found, reference = candidates(cache, reference, scope)[1], storable(reference).strip()
    if len(found) == 1:
        return found[0]
    if found:
        raise ambiguous(reference, found)
    if ":" in reference[2:]:
        raise NotFoundError(f"{reference!r} is no note of this project, and those of other projects are read-only")
    raise NotFoundError(f"no note has the id or path {reference!r}", Remedy.FIND_NOTE)


def candidates(cache: Cache, reference: str, scope: Scope) -> tuple[int, list[Entry]]:
    """The notes that a reference may mean, after how loosely it means them: 0 for a whole id."""
    limits.check_length("the id", reference, limits.QUERY_CHARACTERS)
    reference = storable(reference).strip()
    if cache.project.personal:  # its notes are called so where the team has the same id
        reference = reference.removeprefix(f"{cache.project.personal}:")
    for looseness, search in enumerate((_by_id, _by_path, _by_concept, _by_look, _by_prefix) if reference else ()):
        if found := search(cache, reference, scope):
            return looseness, found
    return 0, []


def ambiguous(reference: str, found: list[Entry]) -> NotFoundError:
    listed = "".join(f"\n  {note.id}  {note.summary[:70]}" for note in found[:_MAX_CANDIDATES])
    more = f"\n  and {len(found) - _MAX_CANDIDATES} more" if len(found) > _MAX_CANDIDATES else ""
    return NotFoundError(f"{reference!r} could mean {len(found)} notes:{listed}{more}")


def find_kind(cache: Cache, reference: str, kind: str, scope: Scope = EVERYTHING) -> Entry:
    try:
        return find(cache, reference, scope.of_tasks() if kind == "task" else scope.replace(kinds=(kind,)))
    except NotFoundError as missing:
        note = find(cache, reference, scope)
        if note.kind == kind:
            raise missing from None
        raise InvalidInputError(f"{note.id} is a {note.kind}, not a {kind}") from None


def _by_id(cache: Cache, reference: str, scope: Scope) -> list[Entry]:
    found = cache.with_ids(scope, [reference], any_case=True)
    found = [note for note in found if note.id == reference] or found
    return [note for note in found if note.kind != "concept"] or found


def _by_path(cache: Cache, reference: str, scope: Scope) -> list[Entry]:
    paths = [with_slashes(reference).removeprefix("./")]
    if "." in reference:
        with suppress(InvalidInputError):  # outside the project
            paths.append(cache.project.relative(reference))
        paths += [f"{layout.KNOWLEDGE}/{paths[0]}", *map(layout.toggle_resolved, paths)]
    for path in paths:
        if found := cache.from_file(scope, path):
            return found
    ending = f"/{paths[0].removesuffix('.md')}.md"
    return cache.with_path_ending(scope, ending)


def _by_concept(cache: Cache, reference: str, scope: Scope) -> list[Entry]:
    return [
        note for note in cache.with_ids(scope, [cache.vocabulary().registered(reference)]) if note.kind == "concept"
    ]


def _by_look(cache: Cache, reference: str, scope: Scope) -> list[Entry]:
    """An id or a path that looks like the reference, in another Unicode form or with other spaces."""
    if reference.isascii() and " " not in reference:
        return []
    typed = canonical(with_slashes(reference)).casefold().removeprefix("./")
    notes = cache.notes(scope)
    ids = [(canonical(note.id).casefold(), note) for note in notes]
    ending = f"/{typed.removesuffix('.md')}.md"
    return (
        [note for known, note in ids if known == typed]
        or [note for note in notes if f"/{canonical(note.path or '')}".casefold().endswith(ending)]
        or [note for known, note in ids if known.startswith(typed)]
    )


def _by_prefix(cache: Cache, reference: str, scope: Scope) -> list[Entry]:
    found = cache.with_id_prefix(scope, reference, f"mem-{reference}")
    # TASK-18 is a whole id of its own, not short for TASK-18.2 or TASK-180.
    numbered = reference[-1].isdigit()
    return [
        note
        for note in found
        if "#" in reference or not note.part_of
        if not (numbered and note.kind == "task" and note.id.rpartition("-")[2].replace(".", "").isdigit())
    ]


def find_entity(cache: Cache, name: str, scope: Scope) -> Entry:
    """The concept with this name or alias. A plain concept serves as an entity of unknown type."""
    vocabulary = cache.vocabulary()
    concepts = Scope(kinds=("concept",), agent=scope.agent)
    if found := cache.with_ids(concepts, [vocabulary.registered(name)]):
        return found[0]
    near = Vocabulary(cache.notes(concepts)).nearest(name[:100])
    missing = f"there is no entity {name[:100]!r}"
    raise NotFoundError(f"{missing}; did you mean {near!r}?") if near else NotFoundError(missing, Remedy.ADD_ENTITY)
