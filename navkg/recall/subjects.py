"""What a text or a note is about: the tasks that it names, its concepts, and their neighbours."""

from collections.abc import Iterable

from navkg.index.cache import Cache
from navkg.index.scope import Scope, is_visible
from navkg.model import Entry, Note, name_key
from navkg.notes.vocabulary import Vocabulary

_MAX_IDS = 200


def tasks_named_in(cache: Cache, scope: Scope, text: str) -> list[Entry]:
    words = (word.strip("\"'`*()[]<>,.:;!?") for word in text.split() if "-" in word)
    ids = list(dict.fromkeys(words))[:_MAX_IDS]
    return cache.with_ids(scope.of_kinds("task"), ids, any_case=True)


def of_note(note: Note) -> list[str]:
    """A note's concepts, and the names that it links to, any of which may be an entity's."""
    return [*note.concepts, *(link.to for link in note.links)]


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
            targets = [vocabulary.registered(link.to) or link.to for link in concept.links]
            if source in here:
                near.update(targets)
            elif not here.isdisjoint(map(name_key, targets)):
                near.add(concept.id)
    return {name for name in near if name_key(name) not in here}
