"""Order an entity's facts by their importance and their aspect's weight, where the words of a query leave it open."""

from collections.abc import Sequence

from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import DEFAULT_WEIGHT, Note
from navkg.notes.vocabulary import Vocabulary, concepts_named_in
from navkg.prose.words import terms
from navkg.search.scoring import Scored, best_first

_SPREAD = 0.4  # the least important keeps 0.8 of its score, and the most important has 1.2


def foremost_facts(cache: Cache, text: str, scope: Scope, limit: int) -> list[int]:
    """The rowids of the weightiest facts of the entities that `text` names. To the index, those facts are all alike."""
    vocabulary = cache.vocabulary()
    keys = {key for name in concepts_named_in(vocabulary, text) for key in vocabulary.spellings(name)}
    facts = [(vocabulary.priority(note), note.id) for note in cache.tagged(scope, keys) if note.entity]
    least = min(facts, default=(0.0, ""))[0]
    foremost = [id for priority, id in sorted(facts, reverse=True)[:limit] if priority > least]
    return [rowid for id in foremost for rowid in cache.rowids_with_id(scope, id)]


def by_importance(vocabulary: Vocabulary, scored: Sequence[Scored]) -> list[Scored]:
    """An entity's name doesn't say which of its facts is meant, so none gets less for it than a lesser fact does."""
    facts = {found.note.id: found for found in scored if found.note.entity}
    entities = {id: _entity(vocabulary, found.note) for id, found in facts.items()}
    names = {entity: _name_terms(vocabulary, entity) for entity in set(entities.values())}
    priorities = {id: vocabulary.priority(found.note) for id, found in facts.items()}
    for_name = {id: _points(found, names[entities[id]]) for id, found in facts.items()}
    most_at: dict[str, dict[float, float]] = {entity: {} for entity in names}  # by entity and priority
    for id, entity in entities.items():
        most_at[entity][priorities[id]] = max(for_name[id], most_at[entity].get(priorities[id], 0.0))

    def weighed(found: Scored) -> Scored:
        id = found.note.id
        lesser = [points for priority, points in most_at[entities[id]].items() if priority < priorities[id]]
        lift = max([for_name[id], *lesser]) - for_name[id]
        score = (found.score + lift) * (1 + _SPREAD * (priorities[id] - DEFAULT_WEIGHT))
        return found if score == found.score else found.adjusted(score, "its importance and its aspect's weight")

    return best_first(weighed(found) if found.note.entity else found for found in scored)


def _entity(vocabulary: Vocabulary, fact: Note) -> str:
    return vocabulary.registered(fact.entity or "") or fact.entity or ""


def _name_terms(vocabulary: Vocabulary, entity: str) -> set[str]:
    aliases = vocabulary.concepts[entity].aliases if entity in vocabulary.concepts else ()
    return {term for name in (entity, *aliases) for term in terms(name)}


def _points(found: Scored, name: set[str]) -> float:
    named = (match for match in found.matches if name.issuperset(match.found.split()))
    return sum(match.evidence + match.passage for match in named) / found.scale
