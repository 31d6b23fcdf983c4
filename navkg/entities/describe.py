"""An entity with all that hangs on it. An entity is a concept note; its facts and constraints are memories."""

from collections.abc import Iterator
from typing import Any

from navkg.index.cache import Cache
from navkg.index.scope import Scope, is_visible
from navkg.model import DEFAULT_WEIGHT, Entry, Note, name_key
from navkg.notes.values import confidence_of, names_of, text_of
from navkg.notes.vocabulary import Vocabulary
from navkg.recall.constraints import strongest_first
from navkg.record import Record


class Aspect(Record):
    name: str
    weight: float = DEFAULT_WEIGHT


class Dependency(Record):
    """A link between two entities. `aspect` is one of `source`'s."""

    source: str
    target: str
    type: str
    strength: float
    aspect: str | None = None


class Density(Record):
    """How much structure an entity has. Only what is active counts, and links count in both directions."""

    aspects: int
    facts: int
    constraints: int
    links: int


class Entity(Record):
    """Aspects come by weight, and facts and constraints by importance. `history` has the superseded and deleted."""

    name: str
    type: str
    description: str | None
    aliases: tuple[str, ...]
    agent: str | None
    path: str | None
    aspects: tuple[Aspect, ...]
    facts: tuple[Note, ...]
    constraints: tuple[Note, ...]
    history: tuple[Note, ...]
    outgoing: tuple[Dependency, ...]
    incoming: tuple[Dependency, ...]
    density: Density


def list_entities(cache: Cache, scope: Scope) -> list[Entity]:
    concepts = {name_key(note.id): note for note in cache.notes(scope.replace(kinds=("concept",)), order="id")}
    links = list(dependencies(cache.vocabulary(), scope))
    described = (describe(cache, concept, scope, links) for concept in concepts.values())
    return [
        entity
        for concept, entity in zip(concepts.values(), described, strict=True)
        if concept.type or any(note.entity for note in (*entity.facts, *entity.constraints))
    ]


def describe(cache: Cache, concept: Note, scope: Scope, links: list[Dependency] | None = None) -> Entity:
    vocabulary, key = cache.vocabulary(), name_key(concept.id)
    links = list(dependencies(vocabulary, scope)) if links is None else links
    keys = vocabulary.spellings(concept.id)
    tagged = strongest_first(cache.tagged(scope.replace(kinds=("memory",)), keys))
    own = [note for note in tagged if note.type in ("fact", "constraint") or name_key(note.entity or "") in keys]
    active = [_with_status(note) for note in own if not note.resolved]
    facts = tuple(note for note in active if note.type != "constraint")
    constraints = tuple(note for note in active if note.type == "constraint")
    outgoing = tuple(link for link in links if name_key(link.source) == key)
    incoming = tuple(link for link in links if name_key(link.target) == key)
    twins = [other for other in vocabulary.concepts.values() if other.id != concept.id and name_key(other.id) == key]
    # An aspect needs no line in the entity's file, so that two branches can each start one without a conflict.
    used = [note.aspect for note in active if name_key(note.entity or "") in keys] + [link.aspect for link in outgoing]
    stated = [aspect for note in (concept, *twins) for aspect in aspects_of(note.fields.get("aspects"))]
    aspects = {name_key(each.name): each for each in reversed([*stated, *(Aspect(name=name) for name in used if name)])}
    return Entity(
        name=concept.id,
        type=(concept.type or "unknown").lower(),
        description=concept.summary if concept.summary != concept.id else None,
        aliases=concept.aliases,
        agent=concept.agent,
        path=concept.path,
        aspects=tuple(sorted(aspects.values(), key=lambda aspect: (-aspect.weight, aspect.name.casefold()))),
        facts=facts,
        constraints=constraints,
        history=tuple(_with_status(note) for note in own if note.resolved),
        outgoing=outgoing,
        incoming=incoming,
        density=Density(
            aspects=len(aspects), facts=len(facts), constraints=len(constraints), links=len({*outgoing, *incoming})
        ),
    )


def dependencies(vocabulary: Vocabulary, scope: Scope) -> Iterator[Dependency]:
    """Every link between two concepts that `scope` can see, the strongest first."""
    found = [
        Dependency(source=concept.id, target=target, type=link.type, strength=link.weight, aspect=link.aspect)
        for concept in vocabulary.concepts.values()
        for link in concept.links
        if (target := vocabulary.registered(link.to))
        and is_visible(concept, scope)
        and is_visible(vocabulary.concepts[target], scope)
    ]
    return iter(sorted(found, key=lambda link: -link.strength))


def aspects_of(value: Any) -> list[Aspect]:
    """From a list of `{name, weight}`, a mapping of names to weights, or bare names."""
    if isinstance(value, dict):
        pairs = [(text_of(value["name"]), value.get("weight"))] if "weight" in value and "name" in value else []
        return [_aspect(name, weight) for name, weight in pairs or value.items() if name]
    if isinstance(value, list):
        named = ({"weight": None, **item} if isinstance(item, dict) and "name" in item else item for item in value)
        return [aspect for item in named for aspect in aspects_of(item)]
    return [Aspect(name=name) for name in names_of(value)]


def _aspect(name: str, weight: Any) -> Aspect:
    number = confidence_of(weight)
    return Aspect(name=name, weight=DEFAULT_WEIGHT if number is None else number)


def _with_status(note: Entry) -> Entry:
    if not note.resolved:
        return note.replace(status=note.status or "active")
    return note.replace(status="superseded" if note.superseded_by or note.status == "superseded" else "deleted")
