"""Bring a memory up to date with its source, part by part, keeping whatever was edited here."""

from typing import Any

from navkg.importers import provenance
from navkg.importers.candidate import Candidate
from navkg.notes.frontmatter.write import set_body, set_values
from navkg.notes.parse import parse_note
from navkg.notes.values import anchor_values, link_values
from navkg.write.writer import Writer

_LISTS = ("concepts", "anchors", "links", "supersedes")


def digests_of(candidate: Candidate) -> provenance.Digests:
    return provenance.digests({"key": candidate.key, **provenance.parts_of_draft(candidate.draft)})


def origin_values(candidate: Candidate) -> dict[str, Any]:
    digest = provenance.written(digests_of(candidate))
    return {"source": candidate.source, "section": candidate.section or None, provenance.HEADER_KEY: digest}


def update(writer: Writer, path: str, candidate: Candidate, memory_type: str | None) -> tuple[bool, bool]:
    """Whether the memory changed, and whether an edit made here stood in the way of one from the source."""
    note, body = parse_note(path, writer.read(path) or b"")
    before, theirs = provenance.recorded(note), provenance.parts_of_draft(candidate.draft)
    ours = provenance.parts_of_note(note, body)
    at_source, here = provenance.digests(theirs), provenance.digests(ours)
    changes: dict[str, Any] = {"type": memory_type} if memory_type not in (None, note.type) else {}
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
