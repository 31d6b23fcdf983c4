"""Which constraints are checked, and where."""

from navkg.base.record import Record
from navkg.index.cache import Cache
from navkg.index.rows import FORBID
from navkg.index.scope import Scope
from navkg.model import Anchor, Note
from navkg.recall.constraints import only_constraints
from navkg.sources import projects

EXISTING = "forbid_existing"  # the lines that matched at capture, where the main branch doesn't have them yet


class Rule(Record):
    """A constraint that forbids the `patterns` within `anchors` or, with none, anywhere."""

    note: Note
    patterns: tuple[str, ...]
    anchors: tuple[Anchor, ...]


def rules_in_force(cache: Cache, scope: Scope) -> list[Rule]:
    """Here and in the shared sources. An agent's own constraint binds only that agent."""
    wanted = only_constraints(scope).replace(everyone=False)
    answers = projects.ask_each(cache, lambda one: [rule_of(one, note) for note in one.with_field(wanted, FORBID)])
    return [rule if name is None else _shared(cache, rule, name) for name, rules in answers for rule in rules]


def rule_of(cache: Cache, note: Note) -> Rule:
    return Rule(note=note, patterns=stated(note, FORBID), anchors=note.anchors or _entity_anchors(cache, note))


def stated(note: Note, key: str) -> tuple[str, ...]:
    """The texts under a key of the header, which may be written by hand as a single one."""
    value = note.fields.get(key)
    return tuple(item for item in (value if isinstance(value, list | tuple) else [value]) if isinstance(item, str))


def _shared(cache: Cache, rule: Rule, source: str) -> Rule:
    """This project may say where a source's entity lies in its own code."""
    here = () if rule.note.anchors else _entity_anchors(cache, rule.note)
    return rule.replace(note=projects.labelled(cache, [rule.note], source)[0], anchors=(*rule.anchors, *here))


def _entity_anchors(cache: Cache, note: Note) -> tuple[Anchor, ...]:
    name = note.entity and cache.vocabulary().registered(note.entity)
    return cache.vocabulary().concepts[name].anchors if name else ()
