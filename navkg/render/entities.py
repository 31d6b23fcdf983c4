"""Entities as text."""

from collections.abc import Sequence

from navkg.base.text import shortened
from navkg.entities.describe import Dependency, Entity
from navkg.entities.edit import EntityRemoval
from navkg.model import Note
from navkg.recall.constraints import importance
from navkg.render.notes import flags, plural


def named(entity: Entity) -> str:
    details = [
        entity.type,
        entity.status,
        entity.aliases and f"also {', '.join(entity.aliases)}",
        entity.agent and f"for {entity.agent}",
    ]
    return f"{entity.label} ({'; '.join(detail for detail in details if detail)})"


def density(entity: Entity) -> str:
    counts = entity.density.to_json()
    return ", ".join(plural(count, name.removesuffix("s")) for name, count in counts.items())


def full(entity: Entity, *, history: bool) -> str:
    past = [f"{note.status}: {_memory(note)}" for note in entity.history]
    parts = {
        "Constraints": list(map(_memory, entity.constraints)),
        "Aspects": [f"{aspect.weight:.2f}  {aspect.name}" for aspect in entity.aspects],
        "Facts": list(map(_memory, entity.facts)),
        "Links": list(map(_link, (*entity.outgoing, *entity.incoming))),
        "History": past if history or not past else [f"{len(past)} superseded or deleted; --history lists them"],
    }
    head = "\n".join(filter(None, (named(entity), entity.description, entity.path)))
    return "\n\n".join([head, *_parts(parts), f"Density: {density(entity)}"])


def table(entities: Sequence[Entity]) -> str:
    width = max((len(entity.label) for entity in entities), default=0)
    return "\n".join(f"{entity.label:<{width}}  {entity.type:<7}  {density(entity)}" for entity in entities)


def removal(result: EntityRemoval) -> str:
    subject = f"the aspect {result.aspect} of {result.label}" if result.aspect else result.label
    tagged = [f"{note.id}  {shortened(note.summary, 100)}" for note in result.tagged]
    parts = {
        "Retired with it, and kept as history": list(map(_memory, result.memories)),
        "Links that lose the aspect" if result.aspect else "Links that go with it": list(map(_link, result.links)),
        "Tagged with it, so it stays a plain concept": tagged,
    }
    lines = [
        f"{'Removed' if result.executed else 'Would remove'} {subject}",
        *(_parts(parts) or ["Nothing hangs on it."]),
    ]
    return "\n".join(lines if result.executed else [*lines, "Nothing was changed; pass --execute."])


def _parts(parts: dict[str, list[str]]) -> list[str]:
    return ["\n  ".join([f"{heading}:", *lines]) for heading, lines in parts.items() if lines]


def _memory(note: Note) -> str:
    details = ", ".join(filter(None, (note.aspect, note.agent and f"for {note.agent}", note.id)))
    return f"{importance(note):.2f}  {note.summary} ({details}){flags(note.replace(resolved=False, status=None))}"


def _link(link: Dependency) -> str:
    details = ", ".join(filter(None, (link.aspect, link.agent and f"for {link.agent}")))
    return f"{link.strength:.2f}  {link}" + (f" ({details})" if details else "")
