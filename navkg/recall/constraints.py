"""Which constraints apply. They always surface, first, whatever the score, limit or budget."""

from collections.abc import Iterable, Sequence

from navkg.base.record import recast
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Entry, Hit, Note, name_key
from navkg.notes.vocabulary import concepts_named_in
from navkg.recall import subjects
from navkg.sources import projects

DEFAULT_IMPORTANCE = 0.5


class Applying(Hit):
    """A constraint that applies, and why: it is `anchored` to some `files`, or its subject is, or it is named."""

    files: tuple[str, ...] = ()
    anchored: bool = False


def applying(
    cache: Cache, scope: Scope, text: str = "", concepts: Iterable[str] = (), files: Sequence[str] = ()
) -> list[Applying]:
    """The constraints on a text, some concepts and some files (`PATH[::Symbol]` from the root), here and in the
    shared sources. Every door asks this. The anchored come first, the most specific leading; then the strongest.
    """
    found: dict[str, Applying] = {}
    subjects_on_files: list[Applying] = []
    if files:
        from navkg.anchors.lookup import anchored_to, covered_targets

        def on_files(one: Cache) -> list[Applying]:
            notes = [
                *anchored_to(one, only_constraints(scope), files),
                *anchored_to(one, scope.of_kinds("concept"), files),
            ]
            return [recast(Applying, note, files=covered_targets(one, note, files), anchored=True) for note in notes]

        for note in projects.ranked(cache, on_files):
            if note.kind == "concept":
                subjects_on_files.append(note.replace(id=note.id.removeprefix(f"{note.project}:")))
            else:
                found[note.id] = note
    for constraint in _of_subjects(cache, scope, text, [*concepts, *(subject.id for subject in subjects_on_files)]):
        found.setdefault(constraint.id, recast(Applying, constraint))
    for subject in subjects_on_files:
        for constraint in _of_subjects(cache, scope, "", [subject.id]):
            both = {*found[constraint.id].files, *subject.files}
            found[constraint.id] = found[constraint.id].replace(files=tuple(sorted(both)))
    return list(found.values())


def only_constraints(scope: Scope) -> Scope:
    return scope.replace(kinds=("memory",), types=("constraint",), live=True)


def project_wide(cache: Cache, scope: Scope) -> list[Entry]:
    """Those with no concept, entity or anchor, here and in the shared sources."""
    return strongest_first(projects.gather(cache, lambda one: one.notes(only_constraints(scope).replace(bound=False))))


def _of_subjects(cache: Cache, scope: Scope, text: str, concepts: Iterable[str]) -> list[Entry]:
    """Those of the given concepts and of what `text` names; then those of the entities one link away."""
    wanted = only_constraints(scope)
    # Most prompts in most projects stop here, before the vocabulary is read.
    if not any(found for _, found in projects.ask_each(cache, lambda one: one.has_tagged(wanted))):
        return []
    given = set(concepts)
    for task in subjects.tasks_named_in(cache, scope, text):
        given.update(subjects.of_note(task))
    here = _rings(cache, scope, text, given)
    beyond: set[str] = set()

    def binding(one: Cache) -> list[Entry]:
        # A source's constraint applies under this project's names for its subject, and under the source's own.
        named, linked = here if one is cache else _rings(one, scope, text, here[0])
        beyond.update((linked | here[1]) - named)
        return one.tagged(wanted, keys) if (keys := named | linked | here[1]) else []

    def is_a_link_away(note: Note) -> bool:
        keys = {name_key(tag) for tag in (*note.concepts, note.entity or "")}
        return keys.isdisjoint(here[0]) and not keys.isdisjoint(beyond)

    return sorted(strongest_first(projects.gather(cache, binding)), key=is_a_link_away)


def _rings(cache: Cache, scope: Scope, text: str, given: set[str]) -> tuple[set[str], set[str]]:
    """The tag keys of what is given or named, and of what is one link from that."""
    vocabulary = cache.vocabulary()
    names = given | concepts_named_in(vocabulary, text)
    linked = subjects.one_link_away(vocabulary, scope, names) if names else ()
    return subjects.keys_of(vocabulary, names), subjects.keys_of(vocabulary, linked)


def importance(note: Note) -> float:
    return DEFAULT_IMPORTANCE if note.importance is None else note.importance


def strongest_first(notes: Iterable[Entry]) -> list[Entry]:
    return sorted(notes, key=lambda note: (-importance(note), -(note.confidence or 0), note.id))
