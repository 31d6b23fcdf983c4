"""The vocabulary: checking tags against it, adding to it, and joining two concepts into one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from navkg.base import checks
from navkg.base.errors import InvalidInputError, NotFoundError, Remedy
from navkg.base.record import Record
from navkg.base.text import with_lf
from navkg.index.cache import Cache
from navkg.index.rows import stored_labels
from navkg.index.scope import Scope
from navkg.model import Entry, Note, name_key
from navkg.notes import layout
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import render_note, render_values, set_values
from navkg.notes.graphfile import BUCKETS, own_node
from navkg.notes.layout import concept_path, label_path
from navkg.notes.values import names_of, unique_names
from navkg.notes.vocabulary import Vocabulary
from navkg.write.body import with_appended
from navkg.write.graph_only import move_into_file
from navkg.write.writer import Writer

_MAX_LISTED = 60


class Concept(Record):
    """A concept, or a tag in use that isn't `registered`, with how many notes have it."""

    name: str
    aliases: tuple[str, ...] = ()
    description: str | None = None
    registered: bool = True
    notes: int = 0
    path: str | None = None
    label: str = ""  # an entity's name as it was typed; else `name`


def meaning(vocabulary: Vocabulary, tag: str) -> str | None:
    """The registered concept that a tag stands for."""
    return vocabulary.registered(vocabulary.resolve(tag) or tag)


def checked_concepts(
    writer: Writer, tags: Iterable[str], *, allow_new: bool, accepted: Sequence[str] = ()
) -> tuple[str, ...]:
    """`tags` in the vocabulary's spelling. `accepted` are those that the note had already."""
    vocabulary = writer.cache.vocabulary()
    names = unique_names(checks.checked_name("the concept", tag) for tag in tags)
    if writer.project.personal:  # any tag goes, until the note is shared
        return names
    unknown = [
        name for name in names if not meaning(vocabulary, name) and name_key(name) not in map(name_key, accepted)
    ]
    if unknown and vocabulary.concepts and not allow_new:
        raise InvalidInputError(_refusal(vocabulary, unknown), Remedy.ALLOW_CONCEPT)
    added = register(writer, unknown) if unknown and allow_new else {}
    return unique_names(
        meaning(vocabulary, name) or added.get(name) or vocabulary.in_use.get(name_key(name), name) for name in names
    )


def register(writer: Writer, names: Sequence[str], values: Mapping[str, Any] | None = None) -> dict[str, str]:
    """Write a file for each name, with `values` in its header. Returns the spelling that each is registered under."""
    vocabulary = writer.cache.vocabulary()
    spellings = {name: _create(writer, name, values or {}) for name in names}
    if not vocabulary.concepts:  # starting a vocabulary must not make the tags in use unknown
        covered = {name_key(name) for name in (*names, *(values or {}).get("aliases", ()))}
        for key in vocabulary.in_use.keys() - covered:
            _create(writer, vocabulary.in_use[key], {})
    return spellings


def _create(writer: Writer, name: str, values: Mapping[str, Any]) -> str:
    """No id, date or letter case of the caller's: two branches that add one concept write the same bytes.

    A bare name is an empty file, the one content that git merges with whatever another branch added at that path.
    """
    path = concept_path(name)
    stem = layout.stem_of(path)
    spelling = stem if name_key(stem) == name_key(name) else name.lower()
    if not writer.exists(path):
        bare = spelling == stem and not any(values.values())
        writer.create(path, "" if bare else render_note({"name": spelling, **values}))
    if "entity_type" in values:
        keep_label(writer, spelling, name)
    return spelling


def _refusal(vocabulary: Vocabulary, unknown: list[str]) -> str:
    lines = []
    for name in unknown:
        nearest = vocabulary.nearest(name)
        lines.append(f"unknown concept {name!r}" + (f"; did you mean {nearest!r}?" if nearest else ""))
    names = list(vocabulary.concepts)
    more = f" and {len(names) - _MAX_LISTED} more (`navkg concept list`)" if len(names) > _MAX_LISTED else ""
    listed = f"The vocabulary: {', '.join(names[:_MAX_LISTED])}{more}"
    return "\n".join([*lines, listed])


def add_concept(
    writer: Writer, name: str, aliases: Sequence[str], description: str | None, values: Mapping[str, str] | None = None
) -> Concept:
    """Register `name`, or add to the concept that it already means. `values` are further keys for its header."""
    vocabulary = writer.cache.vocabulary()
    name = checks.checked_name("the concept", name)
    known = vocabulary.registered(name)
    wanted = unique_names(
        checks.checked_name("the alias", alias) for alias in aliases if name_key(alias) != name_key(known or name)
    )
    for alias in wanted:
        if (owner := vocabulary.registered(alias)) not in (None, known):
            raise InvalidInputError(f"{alias!r} already means {owner!r}; `navkg concept merge` joins two concepts")
    described = {"description": checks.checked_line("the description", description)} if description else {}
    described |= values or {}
    if known is None:
        register(writer, [name], {"aliases": list(wanted), **described})
        path = concept_path(name)
    else:
        concept = writer.cache.with_ids(Scope(kinds=("concept",)), [known])[0]
        every_alias = unique_names((*concept.aliases, *wanted))
        if every_alias == concept.aliases and not described:
            return _described(concept)
        path = move_into_file(writer, concept)
        writer.set_values(path, {"aliases": list(every_alias) or None, **described})
    return _described(writer.note_at(path))


def list_concepts(cache: Cache) -> list[Concept]:
    vocabulary = cache.vocabulary()
    counts: Counter[str] = Counter()
    for key, count in cache.tag_counts().items():
        counts[vocabulary.registered(key) or key] += count
    registered = [_described(concept, counts[concept.id]) for concept in cache.notes(Scope(kinds=("concept",)), "id")]
    loose = [
        Concept(name=name, label=name, registered=False, notes=counts[key])
        for key, name in vocabulary.in_use.items()
        if not vocabulary.registered(name)
    ]
    return sorted(registered + loose, key=lambda concept: (not concept.registered, concept.name.casefold()))


def _described(concept: Note, notes: int = 0) -> Concept:
    description = concept.summary if concept.summary != concept.id else None
    return Concept(
        name=concept.id,
        label=concept.entity_label or concept.id,
        aliases=concept.aliases,
        description=description,
        notes=notes,
        path=concept.path,
    )


def concepts_key(text: str) -> str:
    header = read_header(text)
    fields = {*header.fields, *header.values}
    return "tags" if "tags" in fields and "concepts" not in fields else "concepts"


class ConceptMerge(Record):
    source: str
    target: str
    retagged: tuple[Note, ...]
    executed: bool


def merge_concepts(writer: Writer, source: str, target: str) -> ConceptMerge:
    """Retag `source`'s notes, and keep its names as aliases, so that another branch's notes still resolve."""
    cache, vocabulary = writer.cache, writer.cache.vocabulary()
    # The exact name first: two branches can each register one concept in a spelling of their own.
    old, new = (
        name if name in vocabulary.concepts else vocabulary.registered(name) or vocabulary.in_use.get(name_key(name))
        for name in (source, target)
    )
    if old is None or new is None:
        raise NotFoundError(f"there is no concept {target if old else source!r}; see `navkg concept list`")
    if old == new:
        raise InvalidInputError(f"{source!r} and {target!r} are the same concept already")
    keys = vocabulary.spellings(old)
    notes = [note for note in cache.tagged(Scope(), keys) if not (note.concepts_inferred or note.part_of)]
    for note in notes:
        _retag(writer, note, keys, new)
    concepts = {note.id: note for note in cache.with_ids(Scope(kinds=("concept",)), [old, new])}
    if vocabulary.concepts:
        _absorb(writer, old, new, concepts)
    return ConceptMerge(source=old, target=new, retagged=tuple(notes), executed=not writer.dry_run)


def _retag(writer: Writer, note: Entry, keys: set[str], new: str) -> None:
    def renamed(tags: Iterable[str]) -> list[str]:
        return list(unique_names(new if name_key(tag) in keys else tag for tag in tags))

    if note.path is None:
        own_node(writer.graph, BUCKETS[note.kind], note.node or note.id)["concepts"] = renamed(note.concepts)
        writer.graph_changed = True
        return
    path = move_into_file(writer, note)
    if renamed(note.concepts) != list(note.concepts):
        writer.rewrite(path, lambda text: set_values(text, {concepts_key(text): renamed(note.concepts)}, path))
    if note.entity and name_key(note.entity) in keys:
        writer.set_values(path, {"entity": new})


def _absorb(writer: Writer, old: str, new: str, concepts: dict[str, Entry]) -> None:
    """The old concept's names, links, text and other keys all go to the new one."""
    if new not in concepts:
        register(writer, [new])
    path = move_into_file(writer, concepts[new]) if new in concepts else concept_path(new)
    inherited: dict[str, Any] = {}
    body, old_path = "", None
    if old in concepts:
        old_path = move_into_file(writer, concepts[old])
        writer.keep_private(old_path, [path])
        old_text = writer.whole_text(old_path)
        header = read_header(old_text)
        if not header.editable:
            raise InvalidInputError(f"{old_path}: {header.problems[0].message}; mend it by hand, then try again")
        inherited, body = header.values, with_lf(old_text[header.body_start :]).strip("\n")

    def absorbed(text: str) -> str:
        own = read_header(text).values
        changes = {key: value for key, value in inherited.items() if key not in own and key not in ("name", "id")}
        for key, value in inherited.items():
            if isinstance(value, list) and isinstance(own.get(key), list):
                changes[key] = own[key] + [item for item in value if item not in own[key]]
        changes["aliases"] = list(
            unique_names((*names_of(own.get("aliases")), old, *names_of(inherited.get("aliases"))))
        )
        # Only one description fits the header. What is there already came from a merge that was cut short.
        second = inherited.get("description") if "description" in own else None
        added = [part for part in (second, body) if isinstance(part, str) and part not in with_lf(text)]
        return with_appended(set_values(text, changes, path), "\n\n".join(added))

    writer.rewrite(path, absorbed)
    if old_path:
        writer.delete(old_path)
    if name_key(old) != name_key(new):
        drop_labels(writer, old)
    for edge in writer.graph["edges"]:
        edge.update({end: new for end in ("from", "to") if edge[end] == old})
    writer.graph["concept_index"].pop(old, None)
    writer.graph_changed = True


def keep_label(writer: Writer, entity: str, typed: str) -> None:
    """Keep an entity's name as it was typed, outside its own file, whose bytes every branch must share.

    The first spelling that differs from the id stays. An alias is no spelling of it.
    """
    is_spelling = typed != entity and name_key(typed) == name_key(entity)
    if is_spelling and writer.cache.label(entity) == entity and not writer.exists(label_path(typed)):
        writer.create(label_path(typed), render_values({"label": typed}))


def drop_labels(writer: Writer, entity: str) -> None:
    for path, label in stored_labels(writer.cache.db).items():
        if name_key(label) == name_key(entity):
            writer.delete(path)
