"""An entity with all that hangs on it. An entity is a concept note; its facts and constraints are memories."""

from navkg.base.record import Record
from navkg.index.cache import Cache
from navkg.index.scope import Scope, is_visible
from navkg.model import DEFAULT_WEIGHT, Entry, Note, name_key
from navkg.recall.constraints import strongest_first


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
    agent: str | None = None
    source_label: str = ""
    target_label: str = ""

    def __str__(self) -> str:
        return f"{self.source_label} {self.type} {self.target_label}"


class Density(Record):
    """How much structure an entity has. Only what is active counts, and links count in both directions."""

    aspects: int
    facts: int
    constraints: int
    links: int


class Entity(Record):
    """Aspects come by weight, and facts and constraints by importance. `history` has the superseded and deleted.

    `name` is its id, and `label` that name as it was typed. One of the type `task` has a `status`.
    """

    name: str
    label: str = ""
    status: str | None = None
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
    links = dependencies(cache, scope)
    described = (describe(cache, concept, scope, links) for concept in concepts.values())
    return [
        entity
        for concept, entity in zip(concepts.values(), described, strict=True)
        if concept.type or any(note.entity for note in (*entity.facts, *entity.constraints))
    ]


def describe(cache: Cache, concept: Entry, scope: Scope, links: list[Dependency] | None = None) -> Entity:
    vocabulary, key = cache.vocabulary(), name_key(concept.id)
    links = dependencies(cache, scope) if links is None else links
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
    stated = [Aspect(name=name, weight=weight) for note in (concept, *twins) for name, weight in note.aspects]
    aspects = {name_key(each.name): each for each in reversed([*stated, *(Aspect(name=name) for name in used if name)])}
    return Entity(
        name=concept.id,
        label=concept.entity_label or concept.id,
        status=concept.status,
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


def dependencies(cache: Cache, scope: Scope) -> list[Dependency]:
    """Every link between two concepts that `scope` can see, the strongest first."""
    vocabulary = cache.vocabulary()
    found = [
        Dependency(
            source=concept.id,
            target=target,
            type=link.type,
            strength=link.weight,
            aspect=link.aspect,
            agent=link.agent,
            source_label=cache.label(concept.id),
            target_label=cache.label(target),
        )
        for concept in vocabulary.concepts.values()
        for link in concept.links
        if (target := vocabulary.registered(link.to))
        and all(is_visible(part, scope) for part in (concept, link, vocabulary.concepts[target]))
    ]
    return sorted(found, key=lambda link: -link.strength)


def _with_status(note: Entry) -> Entry:
    if not note.resolved:
        return note.replace(status=note.status or "active")
    return note.replace(status="superseded" if note.superseded_by or note.status == "superseded" else "deleted")
