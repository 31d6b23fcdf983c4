"""What a text, a note or the work at hand is about: concepts, entities and tasks, and their neighbours."""

from collections.abc import Iterable

from navkg.base.text import with_slashes
from navkg.index.cache import Cache
from navkg.index.scope import Scope, is_visible
from navkg.model import Entry, Note, name_key
from navkg.notes import layout
from navkg.notes.vocabulary import Vocabulary

_MAX_IDS = 200


def tasks_named_in(cache: Cache, scope: Scope, text: str) -> list[Entry]:
    if "-" not in text or not cache.has_any(scope.of_tasks()):
        return []
    words = (word.strip("\"'`*()[]<>,.:;!?") for word in text.split() if "-" in word)
    ids = list(dict.fromkeys(words))[:_MAX_IDS]
    return cache.with_ids(scope.of_tasks(), ids, any_case=True)


def of_note(note: Note) -> list[str]:
    """A note's concepts, and the names that it links to, any of which may be an entity's. An entity is its own."""
    return [note.id] if note.kind == "concept" else [*note.concepts, *(link.to for link in note.links)]


def keys_of(vocabulary: Vocabulary, names: Iterable[str]) -> set[str]:
    """The keys of every tag that means one of `names`."""
    return {key for name in names for key in vocabulary.spellings(name)}


def one_link_away(vocabulary: Vocabulary, scope: Scope, names: Iterable[str]) -> set[str]:
    """The concepts that link to one of `names`, or that one of them links to."""
    # By key, because two branches may each have made a file for one entity, spaced differently.
    here = {name_key(vocabulary.resolve(name) or name) for name in names}
    near = set()
    for concept in vocabulary.concepts.values():
        if concept.links and is_visible(concept, scope):
            source = name_key(concept.id)
            targets = [vocabulary.registered(link.to) or link.to for link in concept.links if is_visible(link, scope)]
            if source in here:
                near.update(targets)
            elif not here.isdisjoint(map(name_key, targets)):
                near.add(concept.id)
    return {name for name in near if name_key(name) not in here}


def at_hand(cache: Cache, scope: Scope) -> list[Entry]:
    """The active marker, if there is one, and then the open tasks."""
    marker = active_marker(cache, scope)
    return ([marker] if marker else []) + open_tasks(cache, scope)


def open_tasks(cache: Cache, scope: Scope) -> list[Entry]:
    tasks = cache.notes(scope.of_tasks().replace(live=True), order="most pressing")
    if not any("expires_at" in task.fields for task in tasks):
        return tasks
    from navkg.base.dates import has_passed

    # Checked on each read, because a task expires without its file changing.
    return [task for task in tasks if "expires_at" not in task.fields or not has_passed(task.fields["expires_at"])]


def active_marker(cache: Cache, scope: Scope) -> Entry | None:
    if not cache.project.contains(f"{cache.project.root}/{layout.ACTIVE_MARKER}"):
        return None
    named = with_slashes(cache.project.text(layout.ACTIVE_MARKER).strip())
    marker_id = named.rpartition("/")[2].removesuffix(".md")
    found = cache.with_ids(scope.of_kinds("marker"), [marker_id])
    return found[0] if found else None


def subjects_of(notes: list[Entry]) -> list[str]:
    return list(dict.fromkeys(concept for note in notes for concept in of_note(note)))
