"""One note from its file and the graph.json node that holds data of its own on it. Either may be missing."""

from typing import Any

from navkg.base.dates import date_or_none
from navkg.model import MEMORY_TYPES, Entry
from navkg.notes import graphfile, layout, status
from navkg.notes import values as read
from navkg.notes.graphfile import Node
from navkg.notes.parse import UNSTATED_CONFIDENCE

# Keys that the model has a field for, or that only say where the file is.
_MODELLED = frozenset(
    {"derived", "id", "type", "summary", "title", "status", "concepts", "aliases", "confidence", "created"}
    | {"last_validated", "last_decayed", "resolved", "resolved_date", "superseded_by", *graphfile.REFERENCE_KEYS}
)


def merge(file: Entry | None, kind: str, node_id: str, node: Node) -> Entry:
    held = _node_fields(kind, node_id, node)
    if file is None:
        broken = kind == "memory" and graphfile.referenced_path(node) is not None
        defaults = {"type": "learning", "confidence": UNSTATED_CONFIDENCE} if kind == "memory" else {}
        stated = {"summary": node_id, **defaults, **held}
        return Entry(
            id=node_id, claimed_id=node_id, kind=kind, node=node_id, node_wins=True, broken_link=broken, **stated
        )
    if kind == "memory" and not file.own_id and not graphfile.is_derived(node):
        # Navigator never dates a validation from the file, and a node's silence on it means "never".
        stated = {"last_validated": None, **held, "resolved": file.resolved or held.get("resolved", False)}
        return file.replace(
            **{**stated, "fields": {**file.fields, **held.get("fields", {})}}, node=node_id, node_wins=True
        )
    if graphfile.is_derived(node):
        held = {"fields": extra_fields(kind, node)}
    elif kind == "memory":
        held = {name: value for name, value in held.items() if name in ("concepts", "created", "fields")}
    elif kind == "concept":
        held["aliases"] = read.unique_names((*file.aliases, *held.get("aliases", ())))
        return Entry(**{**held, **vars(file), "aliases": held["aliases"], "node": node_id})
    else:
        file = file.replace(concepts=read.unique_names((*held.get("concepts", ()), *file.concepts)))
        if file.stage == "unknown" and "stage" in held:
            file = file.replace(stage=held["stage"], status=held["status"])
    return Entry(**{**held, **vars(file), "fields": {**held.get("fields", {}), **file.fields}, "node": node_id})


def extra_fields(kind: str, node: Node) -> dict[str, Any]:
    """What a node holds beyond the model's own fields."""
    if graphfile.is_derived(node):
        return {key: value for key, value in node.items() if key not in graphfile.DERIVED_KEYS}
    implied = {"task": ("label",), "sop": ("category",), "concept": ("description",)}.get(kind, ())
    return {key: value for key, value in node.items() if key not in _MODELLED and key not in implied}


def _node_fields(kind: str, node_id: str, node: Node) -> dict[str, Any]:
    summary_keys = ("description",) if kind == "concept" else ("summary", "title", "label", "name")
    found: dict[str, Any] = {
        "summary": read.first_text(node, *summary_keys),
        "concepts": read.concepts_of(node["concepts"]) if "concepts" in node else None,
        "aliases": read.names_of(node.get("aliases")) or None,
        "created": date_or_none(node.get("created")),
        "agent": read.text_of(node.get("agent")),
        "fields": extra_fields(kind, node) or None,
    }
    if kind == "memory":
        found |= _memory_fields(node)
    elif kind == "task":
        stage = status.stage_of(read.text_of(node.get("status")) or "")
        found |= {"stage": stage, "status": status.STATUSES[stage]}
    return {name: value for name, value in found.items() if value is not None}


def _memory_fields(node: Node) -> dict[str, Any]:
    stated_type = (read.text_of(node.get("type")) or "").lower()
    successor = read.text_of(node.get("superseded_by"))
    was_retired = layout.in_resolved(graphfile.referenced_path(node) or "")
    return {
        "type": stated_type if stated_type in MEMORY_TYPES else None,
        "confidence": read.confidence_of(node.get("confidence")),
        "last_validated": date_or_none(node.get("last_validated")),
        "last_decayed": date_or_none(node.get("last_decayed")),
        "resolved": bool(read.is_set(node.get("resolved")) or successor or was_retired) or None,
        "resolved_date": date_or_none(node.get("resolved_date")) or date_or_none(node.get("resolved")),
        "superseded_by": successor,
    }
