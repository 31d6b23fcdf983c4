"""Resolve, reopen and remove memories."""

from posixpath import dirname

from navkg.base import checks
from navkg.base.dates import today
from navkg.base.errors import InvalidInputError
from navkg.base.record import recast
from navkg.index.links import Network
from navkg.index.scope import Scope
from navkg.index.walk import neighbours
from navkg.model import Entry, Neighbour, Note, name_key
from navkg.notes import layout
from navkg.notes.frontmatter.write import render_values
from navkg.notes.standing import retires_a_memory
from navkg.write.concepts import drop_labels
from navkg.write.graph_only import move_into_file
from navkg.write.writer import Writer


class Removed(Note):
    """A deleted note, and the notes that linked to it."""

    linked_from: tuple[Neighbour, ...] = ()


def resolve(writer: Writer, note: Entry, *, superseded_by: str | None = None, reason: str | None = None) -> str:
    """A pure move, with the details in a file beside it: were the note edited too, git could lose track of it.

    Returns the note's new path.
    """
    if superseded_by == note.id:
        raise InvalidInputError(f"{note.id} can't supersede itself")
    details = {
        "resolved": note.resolved_date or today(),
        "reason": checks.checked_line("the reason", reason) if reason else note.resolved_reason,
        "superseded_by": superseded_by or note.superseded_by,
    }
    is_shared = note.node is not None and writer.graph_serves_all_branches  # it would be resolved on them all
    path = note.path if note.path and not is_shared else move_into_file(writer, note)
    if layout.in_resolved(path) and not (reason or superseded_by):
        return path
    destination = path if layout.in_resolved(path) else layout.toggle_resolved(path)
    if destination != path and writer.exists(destination):
        raise InvalidInputError(f"{path} can't be resolved: {destination} exists already; rename one of them")
    writer.keep_private(path, [destination, layout.resolution_path(destination)])
    writer.keep_folder(dirname(destination))
    writer.put(layout.resolution_path(destination), render_values(details).encode())
    if destination != path:
        writer.move(path, destination)
    return destination


def reopen(writer: Writer, note: Entry) -> str:
    """Undo whatever says that the memory is resolved. Returns its new path."""
    path = move_into_file(writer, note)
    retired = retires_a_memory(note.status or "")
    writer.set_values(
        path, {"resolved": None, "superseded_by": None, "superseded-by": None, **({"status": None} if retired else {})}
    )
    for successor in writer.cache.notes(Scope(kinds=("memory",))) if note.superseded_by else ():
        if note.id in successor.supersedes and successor.path:
            writer.set_values(
                successor.path, {"supersedes": [old for old in successor.supersedes if old != note.id] or None}
            )
    writer.drop_edges(lambda edge: edge["to"] == note.id and edge.get("type") == "supersedes")
    if not layout.in_resolved(path):
        return path
    writer.keep_folder(dirname(path))
    writer.move(path, layout.toggle_resolved(path))
    writer.delete(layout.resolution_path(path))
    return layout.toggle_resolved(path)


def remove(writer: Writer, note: Entry) -> Removed:
    if note.kind == "spec" or note.part_of:
        raise InvalidInputError(f"{note.id} is an entry of {note.path}; take it out of that file")
    if note.path and layout.folder_of(note.path) is None and not layout.is_loose_document(note.path):
        raise InvalidInputError(f"{note.path} is an included document, not navkg's to delete; take it out of `include`")
    linked = neighbours(Network(writer.cache), writer.cache.vocabulary(), note, 1, direction="in")
    if note.kind == "concept":
        _refuse_if_in_use(writer, note)
    delete(writer, note)
    return recast(Removed, note, linked_from=tuple(linked))


def _refuse_if_in_use(writer: Writer, concept: Entry) -> None:
    keys = writer.cache.vocabulary().spellings(concept.id)
    live = writer.cache.tagged(Scope(kinds=("memory",), live=True), keys)
    if hanging := [note.id for note in live if name_key(note.entity or "") in keys]:
        raise InvalidInputError(
            f"{concept.id} has facts or constraints ({', '.join(hanging[:5])}{', …' * (len(hanging) > 5)}); "
            "`navkg entity remove` lists them, and retires them with it"
        )


def delete(writer: Writer, note: Entry) -> None:
    """Delete a note's file, and whatever graph.json holds on it."""
    if note.path:
        writer.discarding.add(note.path)
        writer.delete(note.path)
        if note.kind == "memory":
            writer.delete(layout.resolution_path(note.path))
    if note.kind == "concept":
        drop_labels(writer, note.id)
    writer.drop_node(note)
    writer.drop_edges(lambda edge: note.id in (edge["from"], edge["to"]))
    writer.drop_from_index(note)
