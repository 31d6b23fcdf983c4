"""Change a note in place: its text, its concepts, its confidence and its links."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from navkg.base import checks, limits
from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.base.text import with_lf
from navkg.index.cache import Cache
from navkg.index.links import Targets
from navkg.index.lookup import find
from navkg.index.scope import Scope
from navkg.model import DEFAULT_WEIGHT, LINK_TYPES, Entry, Link, name_key
from navkg.notes import markdown
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import set_body, set_values
from navkg.notes.layout import in_resolved
from navkg.notes.parse import parse_text
from navkg.notes.values import link_values, links_of
from navkg.write.body import with_appended, without_header
from navkg.write.concepts import checked_concepts, concepts_key
from navkg.write.graph_only import move_into_file
from navkg.write.writer import Writer


def edit(
    writer: Writer, note: Entry, values: Mapping[str, Any], *, summary: str | None, body: str | None, append: str | None
) -> str:
    """`values` are header keys, already checked, of which None removes one. Returns the note's path."""
    title = None if summary is None else checks.checked_line("the summary", summary)
    new_body = None if body is None else checks.checked_body(body)
    added = None if append is None else checks.checked_body(append)
    if added is not None and (body is not None or not added.strip()):
        raise InvalidInputError("to append, give some text, and no body beside it")
    same = {"confidence": note.confidence, "concepts": list(note.concepts)}
    is_same = title in (None, note.summary) and values.items() <= same.items()
    if is_same and new_body is None and added is None and note.path:
        return note.path
    if new_body is not None and note.path:
        writer.discarding.add(note.path)
    path = move_into_file(writer, note)

    def edited(text: str) -> str:
        if new_body is not None:
            text = _keeping_facts(text, _with_body(writer, text, new_body, path), path)
        if added is not None:
            text = _keeping_facts(text, with_appended(text, without_header(added, text, writer.project.warn)), path)
        text = text if title is None else _with_summary(text, title, note, path)
        changes = {concepts_key(text) if key == "concepts" else key: value for key, value in values.items()}
        return set_values(text, changes, path)

    writer.rewrite(path, edited)
    return path


def retagged(
    writer: Writer, note: Entry, tags: Sequence[str], added: Sequence[str], removed: Sequence[str], allow_new: bool
) -> list[str]:
    vocabulary = writer.cache.vocabulary()
    unwanted = {vocabulary.resolve(tag) or tag for tag in checks.name_list(removed)}
    kept = [tag for tag in tags if (vocabulary.resolve(tag) or tag) not in unwanted]
    wanted = [*kept, *checks.name_list(added)]
    return list(checked_concepts(writer, wanted, allow_new=allow_new, accepted=note.concepts))


def header_changes(
    note: Entry, agent: str | None, importance: float | None, confidence: float | None, decision: Mapping[str, Any]
) -> dict[str, Any]:
    """What is given of these, as `edit`'s `values`. An empty `agent` gives the note to every agent."""
    values = dict(decision)
    if agent is not None:
        values["agent"] = checks.checked_name("the agent", agent) if agent else None
    for article, key, value in (("an", "importance", importance), ("a", "confidence", confidence)):
        if value is not None:
            if note.kind != "memory":
                raise InvalidInputError(f"{note.id} is a {note.kind}; only a memory has {article} {key}")
            values[key] = checks.checked_fraction(f"the {key}", value)
    if values.get("status") in ("proposed", "accepted") and (note.superseded_by or in_resolved(note.path or "")):
        raise InvalidInputError(f"{note.id} is resolved; `navkg reopen {note.id}` brings it back")
    return values


def _with_body(writer: Writer, text: str, body: str, path: str) -> str:
    own_text = without_header(body, text, writer.project.warn)
    old = text[read_header(text).body_start :].strip()
    if old and not own_text.strip():
        if body.strip():
            raise InvalidInputError("the new body is only a note's header; an empty body clears the old one")
        went = "would go" if writer.dry_run else "went"
        lines = len(old.splitlines())
        writer.project.warn(f"the whole body {went}: {lines} line{'s' * (lines != 1)}, {len(old):,} characters")
    return set_body(text, own_text, path)


def _keeping_facts(text: str, changed: str, path: str) -> str:
    """What the old body stated (a heading, a footer, a status line) moves to the header, not away."""
    before, after = (parse_text(path, version) for version in (text, changed))
    summary_key = "summary" if before.kind == "memory" else "title"
    keys = {name: name for name in ("type", "summary", "concepts", "confidence", "created")} | {"summary": summary_key}
    lost = {key: getattr(before, name) for name, key in keys.items() if getattr(before, name) != getattr(after, name)}
    if after.stage == "unknown" != before.stage:
        lost["status"] = before.stage
    return set_values(changed, lost, path)


def _with_summary(text: str, summary: str, note: Entry, path: str) -> str:
    header = read_header(text)
    keys = {"memory": ("summary", "description", "title"), "concept": ("description", "summary")}.get(
        note.kind, ("title", "summary")
    )
    stated = next((key for key in keys if key in header.values), None)
    head, body = text[: header.body_start], text[header.body_start :]
    heading = markdown.title(markdown.without_code(with_lf(body)))
    if heading == note.summary and f"# {heading}" in body:
        text = head + body.replace(f"# {heading}", f"# {summary}", 1)
        if stated is None and parse_text(path, text).summary == summary:
            return text
    return set_values(text, {stated or keys[0]: summary}, path)


def link_ends(cache: Cache, source: str, target: str, link_type: str | None, scope: Scope) -> tuple[Entry, Entry]:
    """For a type that joins entities, an entity's name means the entity, though a document may have that name too."""

    def end(reference: str) -> Entry:
        name = cache.vocabulary().registered(reference) if dependency_type(link_type) else None
        entities = [note for note in cache.with_ids(scope.of_kinds("concept"), [name]) if note.type]
        return entities[0] if entities else find(cache, reference, scope)

    return end(source), end(target)


def dependency_type(typed: str | None) -> str | None:
    """Which of the types of link between entities this is, if any, however it is spelled."""
    return next((name for name in LINK_TYPES if name_key(name) == name_key(typed or "")), None)


def next_link(
    cache: Cache,
    source: Entry,
    target: Entry,
    link_type: str,
    weight: float | None,
    aspect: str | None,
    agent: str | None,
) -> Link:
    """What isn't given stays as the link has it. A new one weighs 1, or 0.5 between entities.

    An agent's link stands beside the one that all share, and doesn't replace it.
    """
    if aspect and source.kind != "concept":
        raise InvalidInputError(f"{source.id} is a {source.kind}; only an entity has aspects")
    between_entities = source.kind == target.kind == "concept"
    link_type = (between_entities and dependency_type(link_type)) or link_type
    same = (
        old
        for old in source.links
        if name_key(old.type) == name_key(link_type)
        and _is_for(old, agent)
        and target.id in (old.to, cache.vocabulary().registered(old.to))
    )
    old = next(same, None) or Link(to=target.id, type=link_type, weight=DEFAULT_WEIGHT if between_entities else 1.0)
    return old.replace(
        to=target.id,
        agent=checks.checked_name("the agent", agent).lower() if agent else None,
        weight=old.weight if weight is None else weight,
        aspect=old.aspect if aspect is None else checks.checked_name("the aspect", aspect).lower() if aspect else None,
    )


def link(writer: Writer, source: Entry, new: Link) -> Link:
    """Add a link to `source`'s header, or update the one with the same target, type and agent. Returns it."""
    if new.to == source.id:
        raise InvalidInputError(f"{source.id} can't link to itself")
    link_type = checks.checked_line("the link type", new.type, limits.NAME_CHARACTERS)
    values = link_values(new.replace(type=link_type, weight=checks.checked_fraction("the weight", new.weight)))
    path = move_into_file(writer, source)
    targets = Targets(writer.cache.notes())

    def linked(items: list[Any]) -> list[Any]:
        same = (
            at
            for at, item in enumerate(items)
            if any(_is_for(old, new.agent) for old in _pointing_at(item, new.to, link_type, targets))
        )
        if (at := next(same, None)) is None:
            items.append(values)
        else:
            items[at] = {**items[at], "strength": None, **values} if isinstance(items[at], dict) else values
        return items

    change_links(writer, path, linked)
    return new


def unlink(writer: Writer, source: Entry, target: str, link_type: str | None, agent: str | None = None) -> int:
    """Remove the links from `source` to `target`, of one type or of all, and one agent's or all. Returns how many."""

    def is_edge_meant(edge: Mapping[str, Any]) -> bool:
        return (edge["from"], edge["to"]) == (source.id, target) and link_type in (None, edge.get("type"))

    removed = 0 if agent else writer.drop_edges(is_edge_meant)
    targets = Targets(writer.cache.notes())

    def is_meant(item: Any) -> bool:
        found = _pointing_at(item, target, link_type, targets)
        # `source` has only the links that its reader may see.
        return any(
            _is_for(old, agent) if agent else any(_is_for(seen, old.agent) for seen in source.links) for old in found
        )

    in_file = sum(is_meant(link_values(found)) for found in source.links)
    if in_file and source.path:
        change_links(writer, source.path, lambda items: [item for item in items if not is_meant(item)])
    if not removed + in_file:
        mentioned = target in map(targets.mentioned, source.mentions)
        hint = ", but its body mentions it: edit the body" if mentioned else ""
        hint = f" for {agent}" if agent else hint
        raise NotFoundError(f"{source.id} has no {link_type + ' ' if link_type else ''}link to {target}{hint}")
    return removed + in_file


def change_links(writer: Writer, path: str, change: Callable[[list[Any]], list[Any]]) -> None:
    """`change` gets the `links` list as the header has it, unknown keys included."""

    def changed(text: str) -> str:
        stated = read_header(text).values.get("links", [])
        items = list(stated) if isinstance(stated, list) else [link_values(found) for found in links_of(stated)]
        return set_values(text, {"links": change(items) or None}, path)

    writer.rewrite(path, changed)


def _pointing_at(item: Any, target: str, link_type: str | None, targets: Targets) -> list[Link]:
    return [
        found
        for found in links_of([item])
        if target in (found.to, targets.loose(found.to))
        and (not link_type or name_key(link_type) == name_key(found.type))
    ]


def _is_for(link: Link, agent: str | None) -> bool:
    return name_key(link.agent or "") == name_key(agent or "")
