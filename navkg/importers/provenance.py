"""What an imported memory remembers of its source, so that a later import can tell whose change is whose.

`source_digest` is a digest of the entry's key, then one of each part as it was last imported. A part that differs from
its digest in the source was changed there; one that differs in the memory was edited here.
"""

from hashlib import sha256
from typing import Any

from navkg.importers.candidate import SUPERSEDED_BY, SUPERSEDES
from navkg.model import Entry, Note, name_key
from navkg.text import one_line
from navkg.write.capture import Draft

HEADER_KEY = "source_digest"
_PARTS = ("key", "summary", "body", "concepts", "anchors", "links", "status", "supersedes", "superseded_by")
_WIDTHS = (12, 8, 6, 4, 4, 4, 4, 4, 4)
Parts = dict[str, Any]
Digests = dict[str, str]


def parts_of_draft(draft: Draft) -> Parts:
    successors = [link.to for link in draft.links if link.type == SUPERSEDED_BY]
    return {
        "summary": draft.summary,
        "body": draft.body,
        "concepts": draft.concepts,
        "anchors": draft.anchors,
        "links": tuple(link for link in draft.links if link.type not in (SUPERSEDES, SUPERSEDED_BY)),
        "status": draft.fields.get("status"),
        "supersedes": tuple(link.to for link in draft.links if link.type == SUPERSEDES),
        "superseded_by": successors[0] if successors else None,
    }


def parts_of_note(note: Entry, body: str) -> Parts:
    return {name: body if name == "body" else getattr(note, name) for name in _PARTS[1:]}


def digests(parts: Parts) -> Digests:
    widths = dict(zip(_PARTS, _WIDTHS, strict=True))
    return {name: sha256(_spelling(name, value).encode()).hexdigest()[: widths[name]] for name, value in parts.items()}


def _spelling(name: str, value: Any) -> str:
    """Spacing and order are no change."""
    if name == "concepts":
        value = tuple(map(name_key, value))
    elif name == "anchors":
        value = tuple(f"{anchor.path}::{anchor.symbol or ''}" for anchor in value)
    elif name == "links":
        value = tuple(f"{link.type} {link.to}" for link in value)
    return "\n".join(sorted(value)) if isinstance(value, tuple) else one_line(value or "")


def written(found: Digests) -> str:
    return "-".join(found[name] for name in _PARTS)


def recorded(note: Note) -> Digests:
    """Empty for a memory that wasn't imported."""
    found = str(note.fields.get(HEADER_KEY, "")).split("-")
    return dict(zip(_PARTS, found, strict=True)) if len(found) == len(_PARTS) else {}
