"""Move what only graph.json holds on a note into its markdown file, writing the file if there is none."""

import re
from typing import Any

from navkg.base.errors import InvalidInputError, Remedy
from navkg.base.secrets import refuse_secrets
from navkg.model import Entry, name_key
from navkg.notes import graphfile, layout
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import as_read, render_note, render_values
from navkg.notes.layout import concept_path
from navkg.notes.merge import extra_fields
from navkg.notes.parse import parse_text
from navkg.write.writer import Writer

_HOME = {
    "task": layout.TASKS,
    "sop": ".agent/sops",
    "system": ".agent/system",
    "marker": layout.MARKERS,
    "turn": layout.TURNS,
}


def move_into_file(writer: Writer, note: Entry) -> str:
    """The path of the note's file, which from now on holds all of it."""
    if note.kind == "spec":
        raise InvalidInputError(f"{note.id} is an entry of {note.path}", Remedy.UPDATE_SPEC)
    if note.part_of:
        raise InvalidInputError(f"{note.id} is one entry of {note.path}; edit it in that file")
    node = None if note.node is None else graphfile.own_node(writer.graph, graphfile.BUCKETS[note.kind], note.node)
    if node is None or (note.path and not node):
        assert note.path is not None
        return note.path
    path = note.path or _new_path(writer, note, node)
    text = writer.text(path) if note.path else ""
    # `note` has only the mask, which must not take the place of the one copy.
    refuse_secrets(graphfile.encode(node), f"its node in {layout.GRAPH_PATH}", already_there=text)
    extras = extra_fields(note.kind, node)
    if note.kind == "concept" and "label" not in extras and "name" in extras:
        extras["label"] = extras.pop("name")  # in a concept's file, `name` is its id
    values = _missing_from(parse_text(path, text), note) | _extras(text, extras)
    if writer.graph_serves_all_branches:
        values["id"] = note.claimed_id
    if note.resolved:
        values |= _keep_resolution(writer, path, note, node)
    if note.path:
        writer.set_values(path, values)
    else:
        writer.create(path, render_note(values))
    writer.hand_over(note, node)
    return path


def _missing_from(file: Entry, note: Entry) -> dict[str, Any]:
    wanted: dict[str, Any] = {"concepts": list(note.concepts), "created": note.created, "agent": note.agent}
    if note.kind == "memory":
        dates = {"last_validated": note.last_validated, "last_decayed": note.last_decayed}
        wanted = {"type": note.type, "summary": note.summary, **wanted, "confidence": note.confidence, **dates}
    elif note.kind == "concept":
        wanted = {"summary": note.summary if note.summary != note.id else None, "aliases": list(note.aliases)}
    else:
        wanted = {"summary": note.summary, "stage": note.stage, **wanted}
    if note.concepts_inferred:
        del wanted["concepts"]
    keys = {"summary": {"memory": "summary", "concept": "description"}.get(note.kind, "title"), "stage": "status"}
    differing = {
        keys.get(name, name): value
        for name, value in wanted.items()
        if value is not None and (note.path is None or as_read(getattr(file, name)) != as_read(value))
    }
    # A memory's id is also what tells the index that its file now outranks any node.
    states_id = note.kind == "memory" or file.id != note.claimed_id
    return {"name" if note.kind == "concept" else "id": note.claimed_id, **differing} if states_id else differing


def _extras(text: str, extras: dict[str, Any]) -> dict[str, Any]:
    """Under their own keys, except where the file uses the key for something else."""
    stated = read_header(text).values
    values = {}
    for key, value in extras.items():
        name = re.sub(r"\W", "_", key.lower())[:60] or "field"
        if value is not None and stated.get(name) != as_read(value):
            taken = name in stated or name in ("name", "links", "anchors", "description")
            values[f"graph_{name}" if taken else name] = value
    return values


def _keep_resolution(writer: Writer, path: str, note: Entry, node: graphfile.Node) -> dict[str, Any]:
    remark = node.get("resolved") if isinstance(node.get("resolved"), str) else None
    if not layout.in_resolved(path):
        return {"resolved": remark or note.resolved_date or True, "superseded_by": note.superseded_by}
    details = {
        "resolved": note.resolved_date,
        "reason": note.resolved_reason or remark,
        "superseded_by": note.superseded_by,
    }
    if any(details.values()):
        writer.put(layout.resolution_path(path), render_values(details).encode())
    return {}


def _new_path(writer: Writer, note: Entry, node: graphfile.Node) -> str:
    if note.kind == "concept":
        return free_path(writer, concept_path(note.id))
    folder = (
        f"{layout.MEMORIES}/{note.type}s{'/resolved' * note.resolved}" if note.kind == "memory" else _HOME[note.kind]
    )
    referenced = graphfile.referenced_path(node) or ""
    belongs = layout.folder_of(referenced) is not None and layout.kind_of(referenced) == note.kind
    if belongs and referenced.endswith(".md") and "/." not in referenced.replace(layout.MARKERS, ""):
        return free_path(writer, referenced)
    name = (
        note.id
        if re.fullmatch(r"\w[\w.-]{0,80}", note.id) and name_key(layout.slug(note.id)) == name_key(note.id)
        else layout.slug(note.id)
    )
    return free_path(writer, f"{folder}/{name}.md")


def free_path(writer: Writer, path: str) -> str:
    return f"{path.removesuffix('.md')}-{layout.random_suffix(4)}.md" if writer.exists(path) else path
