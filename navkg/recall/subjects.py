"""What a text or a note is about: the concepts, entities and tasks that it names, and their neighbours."""

import re
from collections.abc import Iterable
from itertools import accumulate

from navkg.index.cache import Cache
from navkg.index.scope import Scope, is_visible
from navkg.model import Entry, Note, name_key
from navkg.notes.vocabulary import Vocabulary

_WORD = r"[^\W_]+(?:[+#]+(?!\w))?"
_SHORTEST_WITH_PLURAL = 4
_MAX_IDS = 200


def named_in(vocabulary: Vocabulary, text: str) -> set[str]:
    """The concepts and tags that `text` names as whole words, in any case, spacing and punctuation, or as a plural."""
    words = _words(text)
    run, ends = "".join(words), {0, *accumulate(map(len, words))}

    def is_named(name: str) -> bool:
        key = name.lower() if name.isascii() and name.isalnum() else "".join(_words(name))
        at = run.find(key) if key else -1
        while at >= 0:
            end = at + len(key)
            plural = len(key) >= _SHORTEST_WITH_PLURAL and run[end : end + 1] == "s" and end + 1 in ends
            if at in ends and (end in ends or plural):
                return True
            at = run.find(key, at + 1)
        return False

    names = {**{name: name for name in vocabulary.in_use.values()}, **vocabulary.terms()} if words else {}
    return {meant for name, meant in names.items() if is_named(name)}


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


def _words(text: str) -> list[str]:
    if not text.isascii():
        from unicodedata import normalize

        # Chinese, Japanese and Korean join a word to its neighbours, so any of their characters may end a name.
        text = "".join(f" {char} " if char >= "\u2e80" else char for char in normalize("NFKC", text))
    return re.findall(_WORD, text.casefold())
