"""The entities that a job has in scope, each with its links, which no memory states."""

from collections.abc import Iterable

from navkg.base.record import recast
from navkg.entities.describe import Dependency, dependencies
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Hit, name_key
from navkg.notes.vocabulary import concepts_named_in
from navkg.sources import projects

_MAX_ENTITIES = 8
_MAX_LINKS = 12


def in_scope(cache: Cache, scope: Scope, text: str, concepts: Iterable[str]) -> list[Hit]:
    """Those that `text` names or that are among `concepts`, also in the shared sources. A bare name is left out."""
    given = set(concepts)
    return projects.gather(cache, lambda one: _in_scope(one, scope.of_kinds("concept"), text, given))


def _in_scope(cache: Cache, scope: Scope, text: str, given: set[str]) -> list[Hit]:
    vocabulary = cache.vocabulary()
    if not any(concept.type or concept.links for concept in vocabulary.concepts.values()):
        return []
    named = concepts_named_in(vocabulary, text)
    concepts = cache.with_ids(scope, map(vocabulary.registered, named | given))
    unsaid = dependencies(cache, scope) if concepts else []
    found = []
    for concept in sorted(concepts, key=lambda concept: concept.id not in named):
        links = [link for link in unsaid if name_key(concept.id) in (name_key(link.source), name_key(link.target))]
        unsaid = [link for link in unsaid if link not in links[:_MAX_LINKS]]
        if links or (concept.type and (concept.status or concept.summary != concept.id)):
            fields = {**concept.fields, "links": _worded(links)}
            found.append(recast(Hit, concept, fields=fields, why=("it is an entity in scope",)))
        if len(found) == _MAX_ENTITIES:
            break
    return found


def _worded(links: list[Dependency]) -> tuple[str, ...]:
    """An agent may have a link of its own beside the shared one, which reads the same."""
    more = [f"and {len(links) - _MAX_LINKS:,} more"] if len(links) > _MAX_LINKS else []
    return (*dict.fromkeys(map(str, links[:_MAX_LINKS])), *more)
