"""A note as a graph.json node."""

from navkg.model import Entry
from navkg.notes import graphfile, layout
from navkg.notes.graphfile import Node

_MEMORY_KEYS = (
    "type", "summary", "path", "confidence", "concepts", "created", "last_validated", "last_decayed", "entity",
    "resolved", "resolved_date", "superseded_by", "agent", "derived",
)  # fmt: skip


def in_build_order(node: Node) -> Node:
    """A derived memory node with its keys as `derived_node` writes them. Any other node keeps its order."""
    if not (graphfile.is_derived(node) and "summary" in node):
        return node
    return {key: node[key] for key in _MEMORY_KEYS if key in node} | node


def derived_node(note: Entry) -> Node:
    assert note.path is not None
    if note.kind == "memory":
        node: Node = {
            "type": note.type,
            "summary": note.summary,
            "path": note.path.removeprefix(f"{layout.KNOWLEDGE}/"),
            "confidence": note.confidence,
            "concepts": list(note.concepts),
            "created": note.created,
            "last_validated": note.last_validated,
            "last_decayed": note.last_decayed,
            "entity": note.entity,
            **_retirement(note),
        }
    elif note.kind == "concept":
        description = note.summary if note.summary != note.id else None
        node = {
            "name": note.id,
            "aliases": list(note.aliases),
            "description": description,
            "type": note.type,
            "path": note.path,
        }
    else:
        category = note.path.split("/")[-2] if note.kind == "sop" else None
        node = {"id": note.id, "path": note.path, "title": note.summary, "status": note.stage, "category": category}
        node["concepts"] = list(note.concepts)
    return _stated({**node, "agent": note.agent, "derived": True})


def updated_node(node: Node, note: Entry) -> Node:
    """A node that has data of its own, with what its file decides brought up to date."""
    assert note.path is not None
    fresh = derived_node(note)
    if graphfile.is_derived(node):
        return fresh | {key: value for key, value in node.items() if key not in graphfile.DERIVED_KEYS}
    if note.kind == "concept":
        return node
    updated = dict(node)
    key = graphfile.reference_key(node) or "path"
    if graphfile.referenced_path(node) != note.path or (note.kind != "memory" and node[key] != note.path):
        updated[key] = fresh["path"] if key == "path" else note.path
    if note.node_wins:
        retirement = {} if node.get("resolved") else _retirement(note)
        return updated | {name: value for name, value in retirement.items() if value and not node.get(name)}
    if note.kind == "memory":
        return _stated(updated | dict.fromkeys(_retirement(note)) | fresh | {key: updated[key], "derived": None})
    return updated | {name: fresh[name] for name in ("title", "status") if name in fresh}


def _retirement(note: Entry) -> Node:
    return {"resolved": note.resolved or None, "resolved_date": note.resolved_date, "superseded_by": note.superseded_by}


def _stated(node: Node) -> Node:
    return {key: value for key, value in node.items() if value is not None}
