"""Move a personal memory into the repository."""

from typing import Any

from navkg.anchors.check import GONE, Checker
from navkg.anchors.evidence.private import private_evidence
from navkg.anchors.tree import WorkingTree
from navkg.base.errors import InvalidInputError
from navkg.base.globs import is_glob
from navkg.base.secrets import refuse_secrets
from navkg.index.rows import FORBID
from navkg.index.scope import EVERYTHING, Scope
from navkg.model import Entry, anchor_text, symptoms_of
from navkg.notes import layout
from navkg.notes.frontmatter.write import set_values
from navkg.notes.parse import parse_text
from navkg.notes.values import link_values
from navkg.rules.in_force import stated
from navkg.write.capture import Captured, Draft, capture
from navkg.write.concepts import checked_concepts, concepts_key
from navkg.write.edit import change_links
from navkg.write.graph_only import move_into_file
from navkg.write.retire import delete
from navkg.write.writer import Writer


def share(own: Writer, team: Writer, note: Entry, scope: Scope, *, allow_new_concept: bool) -> Captured:
    """The team's copy comes first, so a killed process leaves two and never none. Sharing again then finishes it."""
    _refuse_unfit(team, note)
    text = own.whole_text(str(note.path))
    refuse_secrets(text, "the note")

    def create(writer: Writer, checked: Draft) -> tuple[str, str]:
        if rivals := writer.cache.with_ids(EVERYTHING, [note.id], any_case=True):
            raise InvalidInputError(f"{rivals[0].path or 'graph.json'} has the id {note.id} too, and says otherwise")
        suffix = note.id.removeprefix("mem-")
        path = layout.memory_path(checked.type, checked.summary, layout.slug(suffix))
        # The file's own lines stay. What its old name and folder said of it goes into the header.
        read = parse_text(path, text)
        wanted = {"id": note.id, "type": checked.type, "summary": note.summary, "entity": checked.entity}
        changes: dict[str, object] = {key: value for key, value in wanted.items() if getattr(read, key) != value}
        if checked.concepts != read.concepts:
            changes[concepts_key(text)] = list(checked.concepts)
        writer.create(path, set_values(text, changes, path))
        return note.id, path

    draft = Draft(
        summary=note.summary,
        type=str(note.type),
        concepts=() if note.concepts_inferred else note.concepts,
        confidence=note.confidence or 0.0,
        body=own.cache.body(note),
        anchors=note.anchors,
        entity=note.entity,
        aspect=note.aspect,
        importance=note.importance,
        agent=note.agent,
        symptoms=tuple(symptoms_of(note)),
        forbid=stated(note, FORBID),
        origin=next(iter(stated(note, "origin")), None),
        fields={key: value for key, value in note.fields.items() if key not in ("origin", "symptoms")},
    )
    shared = capture(team, draft, scope, allow_new_concept=allow_new_concept, create=create)
    if not shared.is_new:
        shared = shared.replace(**_joined(team, shared, note, draft.concepts))
    delete(own, note)
    return shared


def _joined(team: Writer, shared: Captured, note: Entry, concepts: tuple[str, ...]) -> dict[str, Any]:
    """Give the team's copy the links and concepts that only the personal one has. Returns all that it then has."""
    (theirs,) = team.cache.with_ids(EVERYTHING.of_kinds("memory"), [shared.id])
    has = {(link.to, link.type, link.agent) for link in theirs.links}
    links = [link for link in note.links if link.to != theirs.id and (link.to, link.type, link.agent) not in has]
    own = () if theirs.concepts_inferred else theirs.concepts
    tags = checked_concepts(team, [*own, *concepts], allow_new=True, accepted=own)  # `capture` has checked them
    if not links and tags == own:
        return {}
    path = move_into_file(team, theirs)
    if links:
        change_links(team, path, lambda items: [*items, *map(link_values, links)])
    if tags != own:
        team.rewrite(path, lambda text: set_values(text, {concepts_key(text): list(tags)}, path))
    return {"links": (*theirs.links, *links), "concepts": tags or theirs.concepts}


def _refuse_unfit(team: Writer, note: Entry) -> None:
    if note.resolved:
        raise InvalidInputError(f"{note.id} is resolved; `navkg reopen {note.id}` brings it back")
    if broken := next((problem for problem in note.problems if problem.fatal or problem.code == "summary"), None):
        raise InvalidInputError(f"{note.id} can't be shared: line {broken.line}: {broken.message}")
    for path, reason in private_evidence(team.project.root, [note]).items():
        raise InvalidInputError(f"{note.id} quotes {path}, and {reason}; `navkg confirm {note.id}` drops those lines")
    checker = Checker(WorkingTree(team.project))
    for anchor in note.anchors:
        team.project.path(anchor.path)
        if not is_glob(anchor.path) and checker.check(anchor)[0] == GONE:
            raise InvalidInputError(f"{anchor_text(anchor)} is gone; `navkg anchor remove {note.id} ANCHOR` drops it")
