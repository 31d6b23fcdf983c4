"""Add and remove entities and their aspects."""

from collections.abc import Mapping, Sequence
from typing import Any

from navkg.base import checks
from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.base.record import Record
from navkg.entities.describe import Aspect, Dependency, describe
from navkg.index.lookup import find_entity
from navkg.index.scope import Scope
from navkg.model import DEFAULT_WEIGHT, ENTITY_TYPES, Entry, Note, name_key
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import set_values
from navkg.notes.values import aspects_of
from navkg.write.concepts import add_concept, drop_labels, keep_label
from navkg.write.edit import change_links, unlink
from navkg.write.graph_only import move_into_file
from navkg.write.retire import delete, resolve
from navkg.write.writer import Writer


class EntityRemoval(Record):
    """What hangs on an entity, or on its `aspect`. `memories` are retired, and stay readable.

    The entity's `links` go with it; an aspect's only lose the aspect. While there are `tagged` notes, the entity's
    name stays in the vocabulary as a plain concept.
    """

    entity: str
    label: str = ""
    aspect: str | None
    memories: tuple[Note, ...]
    links: tuple[Dependency, ...]
    tagged: tuple[Note, ...] = ()
    executed: bool


def add_entity(
    writer: Writer,
    name: str,
    entity_type: str | None,
    aliases: Sequence[str],
    aspects: Mapping[str, float | None],
    description: str | None,
    agent: str | None,
) -> str:
    """Add `name`, or add to the concept that it already means. Returns its path."""
    vocabulary = writer.cache.vocabulary()
    known = vocabulary.concepts.get(vocabulary.registered(name) or "")
    agent = checks.checked_name("the agent", agent).lower() if agent else None
    if known and agent and name_key(agent) != name_key(known.agent or ""):
        raise InvalidInputError(
            f"{writer.cache.label(known.id)} is there already, for {known.agent or 'every agent'}; "
            "`navkg edit --agent` changes that"
        )
    chosen = entity_type and checks.checked_choice("the entity type", entity_type, ENTITY_TYPES)
    weights = {
        checks.checked_name("the aspect", aspect).lower(): weight and checks.checked_fraction("the weight", weight)
        for aspect, weight in aspects.items()
    }
    values = {"entity_type": chosen or (known and known.type) or "unknown", **({"agent": agent} if agent else {})}
    path = add_concept(writer, name, aliases, description, values).path
    assert path is not None
    if known:
        keep_label(writer, known.id, checks.checked_name("the entity", name))
    # In order, so that two branches that add the same aspects write the same bytes.
    for aspect, weight in sorted(weights.items()):
        _change_aspects(writer, path, aspect, weight)
    return path


def remove_entity(writer: Writer, name: str, aspect: str | None, scope: Scope) -> EntityRemoval:
    cache = writer.cache
    concept = find_entity(cache, name, scope)
    entity = describe(cache, concept, Scope())  # what other agents hung on it goes too, so it has to be told
    keys = cache.vocabulary().spellings(concept.id)
    notes = [
        note for note in cache.tagged(Scope(), keys) if not (note.resolved or note.concepts_inferred or note.part_of)
    ]
    own = [note for note in notes if name_key(note.entity or "") in keys]
    links, tagged = (*entity.outgoing, *entity.incoming), [note for note in notes if note not in own]
    if aspect is not None:
        known = {name_key(each.name): each.name for each in entity.aspects}
        if name_key(aspect) not in known:
            raise NotFoundError(
                f"{entity.label} has no aspect {aspect!r}; it has {', '.join(known.values()) or 'none'}"
            )
        aspect, tagged = known[name_key(aspect)], []
        own = [note for note in own if name_key(note.aspect or "") == name_key(aspect)]
        links = tuple(link for link in entity.outgoing if name_key(link.aspect or "") == name_key(aspect))
        _drop_aspect(writer, move_into_file(writer, concept), aspect)
    else:
        _drop_entity(writer, concept, entity.incoming, keep_name=bool(tagged))
    for note in own:
        resolve(writer, note, reason=f"Removed with {f'the aspect {aspect} of ' if aspect else ''}{entity.label}")
    return EntityRemoval(
        entity=entity.name,
        label=entity.label,
        aspect=aspect,
        memories=tuple(own),
        links=links,
        tagged=tuple(tagged),
        executed=not writer.dry_run,
    )


def _drop_entity(writer: Writer, concept: Entry, incoming: Sequence[Dependency], *, keep_name: bool) -> None:
    for source in {link.source for link in incoming} - {concept.id}:
        unlink(writer, find_entity(writer.cache, source, Scope()), concept.id, None)
    if keep_name:
        writer.set_values(move_into_file(writer, concept), dict.fromkeys(("entity_type", "aspects", "links", "agent")))
        drop_labels(writer, concept.id)
    else:
        delete(writer, concept)


def _drop_aspect(writer: Writer, path: str, aspect: str) -> None:
    def without(item: Any) -> Any:
        on_it = isinstance(item, dict) and name_key(str(item.get("aspect", ""))) == name_key(aspect)
        return {**item, "aspect": None} if on_it else item

    _change_aspects(writer, path, aspect, None, remove=True)
    change_links(writer, path, lambda items: list(map(without, items)))


def _change_aspects(writer: Writer, path: str, name: str, weight: float | None, *, remove: bool = False) -> None:
    """Set or remove one aspect, in the shape that the file has them in. Without a weight, one that is there stays."""

    def changed(text: str) -> str:
        stated = read_header(text).values.get("aspects", [])
        by_name = isinstance(stated, dict)
        items = [{key: value} for key, value in stated.items()] if by_name else stated
        items = list(items) if isinstance(items, list) else [known for known, _ in aspects_of(items)]
        found = [
            (at, Aspect(name=known, weight=its)) for at, item in enumerate(items) for known, its in aspects_of([item])
        ]
        at, old = next(((at, each) for at, each in found if name_key(each.name) == name_key(name)), (len(items), None))
        if old and weight in (None, old.weight) and not remove:
            return text
        label, value = old.name if old else name, DEFAULT_WEIGHT if weight is None else weight
        extra = items[at] if old and isinstance(items[at], dict) and "name" in items[at] else {}
        items[at : at + 1] = (
            [] if remove else [{label: value} if by_name else {**extra, "name": label, "weight": value}]
        )
        new = {key: value for item in items for key, value in item.items()} if by_name else items
        return set_values(text, {"aspects": new or None}, path)

    writer.rewrite(path, changed)
