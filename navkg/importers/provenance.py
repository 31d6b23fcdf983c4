"""What an imported memory remembers of its source, so that a later import can tell whose change is whose.

`source_digest` is a digest of the entry's key, then one of each part as it was last imported. A part that differs from
its digest in the source was changed there; one that differs in the memory was edited here.
"""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from typing import Any

from navkg.base.text import one_line
from navkg.importers.candidate import SUPERSEDED_BY, SUPERSEDES, Candidate
from navkg.model import SOURCE_LINES, UNWATCHED, USES, Entry, Note, excluded_text, name_key
from navkg.notes.frontmatter.write import set_body, set_values
from navkg.notes.layout import suffix_from
from navkg.notes.parse import parse_note
from navkg.notes.values import anchor_values, link_values
from navkg.write.capture import Draft
from navkg.write.writer import Writer

HEADER_KEY = "source_digest"
_PARTS = ("key", "summary", "body", "concepts", "anchors", "links", "status", "supersedes", "superseded_by")
_WIDTHS = (12, 8, 6, 4, 4, 4, 4, 4, 4)
Parts = dict[str, Any]
Digests = dict[str, str]
_LISTS = ("concepts", "anchors", "links", "supersedes")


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
        value = tuple(f"{anchor.path}::{anchor.symbol or ''}{excluded_text(anchor)}" for anchor in value)
    elif name == "links":
        value = tuple(f"{link.type} {link.to}" for link in value)
    return "\n".join(sorted(value)) if isinstance(value, tuple) else one_line(value or "")


def recorded(note: Note) -> Digests:
    """Empty for a memory that wasn't imported."""
    found = str(note.fields.get(HEADER_KEY, "")).split("-")
    return dict(zip(_PARTS, found, strict=True)) if len(found) == len(_PARTS) else {}


def digests_of(candidate: Candidate) -> Digests:
    return digests({"key": candidate.key, **parts_of_draft(candidate.draft)})


def origin_values(candidate: Candidate) -> dict[str, Any]:
    found = digests_of(candidate)
    digest = "-".join(found[name] for name in _PARTS)
    lines = None if candidate.key is None else "-".join(dict.fromkeys(candidate.rests_on)) or UNWATCHED
    return {"source": candidate.source, "section": candidate.section or None, HEADER_KEY: digest, SOURCE_LINES: lines}


def suffixes(candidate: Candidate) -> Iterator[str]:
    """For its id and file name, the same on every machine. A later one serves where an edited rule has the first."""
    entry = "\n".join((candidate.source, one_line(candidate.key or ""), name_key(candidate.draft.agent or "")))
    for attempt in count():
        yield suffix_from(sha256(f"{entry}\n{attempt}".encode(errors="replace")).digest()[:8])


def update(writer: Writer, path: str, candidate: Candidate, memory_type: str | None) -> tuple[bool, bool]:
    """Whether the memory changed, and whether an edit made here stood in the way of one from the source."""
    note, body = parse_note(path, writer.text(path).encode())
    before, theirs = recorded(note), parts_of_draft(candidate.draft)
    ours = parts_of_note(note, body)
    at_source, here = digests(theirs), digests(ours)
    changes: dict[str, Any] = {"type": memory_type} if memory_type not in (None, note.type) else {}
    changes |= {"agent": candidate.draft.agent} if candidate.draft.agent and not note.agent else {}
    kept = False
    for name, value in theirs.items():
        if at_source[name] in (before.get(name), here[name]):
            continue
        if here[name] == before.get(name):
            changes[name] = value
        elif name in _LISTS:
            changes[name] = tuple(dict.fromkeys((*ours[name], *value)))
        else:
            kept = True
    values = {name: _header_value(name, value) for name, value in changes.items() if name != "body"}
    if "summary" in changes:  # only then, or an import would take back a confirmation
        values[USES] = candidate.draft.fields.get(USES)

    def updated(text: str) -> str:
        text = set_body(text, changes["body"], path) if "body" in changes else text
        return set_values(text, values | origin_values(candidate), path)

    writer.rewrite(path, updated)
    return bool(changes), kept


def _header_value(name: str, value: Any) -> Any:
    if name == "links":
        value = [link_values(link) for link in value]
    elif name == "anchors":
        value = [anchor_values(anchor) for anchor in value]
    return value or None
