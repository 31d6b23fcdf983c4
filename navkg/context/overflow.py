"""Where constraints alone are more than a host lets a hook say."""

from collections.abc import Sequence

from navkg.base.limits import HOST_BYTES
from navkg.base.record import Record
from navkg.context.packer import pack
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Entry, Note
from navkg.recall import constraints, subjects
from navkg.sources import projects

# The lines that a hook puts around its notes.
_FOOTER_BYTES = 300
_LINE_BYTES = 200


class Overflow(Record):
    """`missing` of `total` constraints don't fit `occasion`. `first` is the first of those that are lost."""

    occasion: str
    missing: int
    total: int
    first: Note


def overflows(cache: Cache) -> list[Overflow]:
    """At start-up, on naming an entity or concept, and on touching a file: for no agent, then for each one."""
    every = projects.gather(cache, lambda one: one.notes(constraints.only_constraints(Scope())))
    if sum(len(note.summary.encode()) + _LINE_BYTES for note in every) < HOST_BYTES - _FOOTER_BYTES:
        return []
    found: dict[str, Overflow] = {}
    for agent in (None, *sorted({note.agent for note in every if note.agent})):
        for occasion, notes in _occasions(cache, Scope(agent=agent, everyone=False), every).items():
            packed = pack(notes, cap=HOST_BYTES - _FOOTER_BYTES)
            if packed.missing and occasion not in found:
                shown = {note.id for note in packed.shown}
                found[occasion] = Overflow(
                    occasion=occasion + (f", for the agent {agent}" if agent else ""),
                    missing=packed.missing,
                    total=packed.missing + len(shown),
                    first=next(note for note in notes if note.id not in shown),
                )
    return list(found.values())


def _occasions(cache: Cache, scope: Scope, every: list[Entry]) -> dict[str, Sequence[Note]]:
    at_hand = subjects.subjects_of(subjects.open_tasks(cache, scope))
    start_up = [*constraints.project_wide(cache, scope), *constraints.applying(cache, scope, concepts=at_hand)]
    names = {name for note in every for name in (*note.concepts, note.entity) if name}
    names.update(name for name, concept in cache.vocabulary().concepts.items() if concept.links)
    on_paths: dict[str, list[Entry]] = {}
    for note in cache.notes(constraints.only_constraints(scope)):
        for path in {anchor.path for anchor in note.anchors}:
            on_paths.setdefault(f"on {path}", []).append(note)
    named = {f"when {name} is named": constraints.applying(cache, scope, concepts=[name]) for name in sorted(names)}
    return {"at start-up": start_up, **named, **on_paths}
