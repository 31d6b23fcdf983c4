"""mulch's expertise: a JSONL file for each domain, and a memory for each record."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from navkg.base.dates import date_or_none
from navkg.base.text import one_line, storable, with_slashes
from navkg.importers.candidate import (
    MAX_IMPORTED_SUMMARY,
    SUPERSEDES,
    Candidate,
    ImportItem,
    Skipped,
    SourceFile,
    cut,
    lasting_candidate,
)
from navkg.importers.mcp_memory import json_or_none
from navkg.model import Anchor, Link
from navkg.notes.values import first_text, names_of, text_of
from navkg.write.capture import Draft

_TYPES = {
    "convention": "pattern",
    "pattern": "pattern",
    "failure": "pitfall",
    "decision": "decision",
    "reference": "fact",
    "guide": "learning",
}
_CONFIDENCES = {"foundational": 0.9, "tactical": 0.8, "observational": 0.7}
_STATUSES = {"draft": "proposed", "deprecated": "deprecated", "archived": "deprecated"}
_TEXTS = ("content", "description", "rationale")
_KNOWN = frozenset(
    {*_TEXTS, "id", "type", "name", "title", "resolution", "classification", "recorded_at", "date", "status", "tags"}
    | {"files", "dir_anchors", "evidence", "relates_to", "supersedes", "outcome", "outcomes", "owner", "archived_at"}
    | {"archive_reason", "supersession_demoted_at", "anchor_decay_demoted_at"}
)
# mulch fills `files` with all that had changed when the record was made.
_BOOKKEEPING = r"(?i)\.(?:mulch|seeds|beads)/.*|(?:.*/)?(?:changelog\.md|[^/]*[.-]lock(?:b|\.json|\.yaml)?)"
_MAX_FILES = 8
_MIN_SUMMARY = 40


def looks_like_mulch(source: SourceFile) -> bool:
    start = source.text[:20_000]
    return start.lstrip().startswith(("{", "#")) and bool(
        re.search(r'(?m)^\{(?=.*"classification").*"recorded_at"', start)
    )


def read_mulch(source: SourceFile) -> Iterator[ImportItem]:
    latest: dict[str, Candidate] = {}  # git's union merge leaves both versions of an edited record
    for number, line in enumerate(source.text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        record = json_or_none(line)
        if isinstance(record, dict) and (candidate := _candidate(source, number, record)):
            latest[candidate.names[0]] = candidate
        else:
            reason = "it has no text" if isinstance(record, dict) else "it is not a valid JSON object"
            yield Skipped(where=f"{source.name}:{number}", reason=reason, invalid=True)
    yield from latest.values()


def _candidate(source: SourceFile, line: int, record: dict[str, Any]) -> Candidate | None:
    texts = {key: storable(value).strip() for key, value in record.items() if isinstance(value, str)}  # of many lines
    title, text = first_text(record, "title", "name") or "", next(filter(None, map(texts.get, _TEXTS)), "")
    # A type that the project has defined has keys of its own.
    others = [f"{key}: {stated}" for key, value in record.items() if key not in _KNOWN and (stated := text_of(value))]
    if not (title or text or others):
        return None
    summary, rest = _split(": ".join(filter(None, (title, text or "; ".join(others)))))
    remedy = texts.get("resolution")
    parts = (rest, f"Resolution: {remedy}" if remedy else "", "\n".join(others))
    source_id = text_of(record.get("id"))
    status = _STATUSES.get(text_of(record.get("status")) or "")
    fields = {"name": source_id, "status": status, "created": date_or_none(first_text(record, "date", "recorded_at"))}
    type_by_keys = "pitfall" if "resolution" in record else "decision" if "rationale" in record else "learning"
    draft = Draft(
        summary=summary,
        type=_TYPES.get(text_of(record.get("type")) or "") or type_by_keys,
        body="\n\n".join(filter(None, parts)),
        concepts=_concepts(source, record),
        anchors=_anchors(record, f"{title} {text} {remedy}"),
        links=_links(record, is_draft=status == "proposed"),
        fields={key: value for key, value in fields.items() if value},
    )
    key = source_id or f"{draft.type}:{title or text or summary}"
    found = lasting_candidate(source, key, draft, line=line, names=(key,))
    confidence = _CONFIDENCES.get(text_of(record.get("classification")) or "", found.draft.confidence)
    return found.replace(draft=found.draft.replace(confidence=confidence))


def _split(text: str) -> tuple[str, str]:
    """The sentences that fit a summary, and the rest. A record is plain text: `*.ts` and `<name>` are no markup."""
    start = text[: MAX_IMPORTED_SUMMARY + 1]
    if len(text) <= MAX_IMPORTED_SUMMARY and "\n" not in text:
        return text, ""
    end = start.find("\n") if "\n" in start else start.rfind(". ") + 1
    if end < _MIN_SUMMARY or start[:end].endswith(("e.g.", "i.e.", ":")):
        return cut(one_line(text)), text
    return start[:end], text[end:].strip()


def _concepts(source: SourceFile, record: dict[str, Any]) -> tuple[str, ...]:
    """The domain and the tags, less those such as `author:kim`, which are no subject."""
    domain = [source.stem] if source.lasting else []
    return (*domain, *(tag for tag in names_of(record.get("tags")) if ":" not in tag))


def _links(record: dict[str, Any], *, is_draft: bool) -> tuple[Link, ...]:
    """An id in another domain is written `domain:id`."""
    types = {"relates_to": Link.type, "supersedes": Link.type if is_draft else SUPERSEDES}
    return tuple(
        Link(to=name.rpartition(":")[2], type=type) for key, type in types.items() for name in names_of(record.get(key))
    )


def _anchors(record: dict[str, Any], text: str) -> tuple[Anchor, ...]:
    evidence = record.get("evidence")
    cited = _paths(evidence.get("file") if isinstance(evidence, dict) else None)
    files = [path for path in _paths(record.get("files")) if not re.fullmatch(_BOOKKEEPING, path)]
    if len(files) > _MAX_FILES:
        files = [path for path in files if posixpath.basename(path) in text][:_MAX_FILES]
    return tuple(Anchor(path=path) for path in dict.fromkeys((*cited, *files, *_paths(record.get("dir_anchors")))))


def _paths(value: Any) -> list[str]:
    """Those inside the project, without a line number."""
    typed = filter(None, map(text_of, value if isinstance(value, list) else [value]))
    paths = (posixpath.normpath(with_slashes(re.sub(r":\d[\d,-]{0,40}$", "", path))) for path in typed)
    return [path for path in paths if path != "." and not re.match(r"/|~|\.\.(?:/|$)|\w+:", path)]
