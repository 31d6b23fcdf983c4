"""A log's entries as notes, each with its own status."""

import re
from typing import Any, NamedTuple

from navkg.base import limits
from navkg.base.dates import date_or_none
from navkg.base.text import shortened
from navkg.model import Entry, symptoms_of
from navkg.notes import markdown
from navkg.notes.entries import LogEntry, entries_of_log, errors_of, without
from navkg.notes.live import live
from navkg.notes.standing import NUMBERED, RETIRED, standing, status_in

_FIRST_ALIAS = 90_000
_REMARK = r"[(\[]([^()\[\]]{1,200}+)[)\]]|(?: [-—–]|[:.]) (?=([A-Z]{4,12}+\b|(?i:super[sc]eded by) .{0,200}))"


class Log(NamedTuple):
    """`rest` is the file's text outside its entries, and `in_force` all of it but the retired ones."""

    entries: list[tuple[Entry, str]]
    rest: str
    in_force: str


def as_log(note: Entry, body: str) -> Log | None:
    """None for an ordinary document, and for one whose header says that it is one lesson."""
    if note.kind not in ("sop", "system") or symptoms_of(note) or note.fields.keys() & {"problem_type", "root_cause"}:
        return None
    text = live(body)
    if not (entries := entries_of_log(note.path or "", text)):
        return None
    notes = [_as_note(note, entry, status) for entry, status in zip(entries, statuses(entries), strict=True)]
    retired = [entry for entry, each in zip(entries, notes, strict=True) if each.resolved]
    texts = [(each, entry.text) for entry, each in zip(entries, notes, strict=True)]
    return Log(texts, without(text, entries), without(text, retired))


def statuses(entries: list[LogEntry]) -> list[str | None]:
    """Each entry's, by its own words and by those of the others."""
    # `standing` knows records by ADR numbers, so the log's own codes are spelled as such.
    aliases = {entry.code: f"ADR-{_FIRST_ALIAS + at}" for at, entry in enumerate(entries) if entry.code}
    found, replaced = [], set()
    for entry in entries:
        prose = markdown.without_code(entry.text)
        prose = re.sub(r"\b[A-Z][A-Z\d-]{1,60}+", lambda word: aliases.get(word[0], word[0]), prose)
        stated = standing("", {}, prose)
        remarks = ("".join(remark) for remark in re.findall(_REMARK, prose.partition("\n")[0]))
        in_title = next((status for remark in remarks if (status := _retiring(remark))), None)
        # An entry's successor often has no number to be named by.
        notices = re.findall(r"(?m)^[>*_(\[ ]{0,9}+((?:Superseded|SUPERSEDED)\b.*)", prose.partition("\n#")[0])
        found.append(in_title or stated["status"] or next(filter(None, map(status_in, notices)), None))
        replaced |= {name.strip("/") for name in stated["supersedes"]} - _numbers(entry, aliases)
    return [
        "superseded" if replaced & _numbers(entry, aliases) else status
        for entry, status in zip(entries, found, strict=True)
    ]


def _retiring(remark: str) -> str | None:
    """In a title, `(deprecated in Node 20)` is about the subject, and `(rejected)` about the entry."""
    is_plain = re.fullmatch(r"(?i)\w++(?: by .*|[\W\d]*+)", remark)
    return status if is_plain and (status := status_in(remark)) in RETIRED else None


def _numbers(entry: LogEntry, aliases: dict[str, str]) -> set[str]:
    found = (re.match(NUMBERED, name) for name in (aliases.get(entry.code, ""), entry.code or entry.title))
    return {str(int(number[1])) for number in found if number}


def _as_note(log: Entry, entry: LogEntry, status: str | None) -> Entry:
    dated = re.search(r"(?im)(?:\A.*?|^\W{0,9}+(?:date|logged)\W{1,9}+)(\d{4}-\d\d-\d\d)", entry.text[:1000])
    errors, status = errors_of(entry), log.status if log.resolved else status or log.status
    stated: dict[str, Any] = {
        "concepts": log.concepts,
        "agent": log.agent,
        "status": status,
        "resolved": status in RETIRED,
        "created": date_or_none(dated[1]) if dated else None,
        "fields": {"symptoms": errors} if errors else {},
    }
    return Entry(
        id=f"{log.id}#{entry.name}",
        kind=log.kind,
        path=log.path,
        part_of=log.id,
        summary=shortened(entry.title, limits.SUMMARY_CHARACTERS),
        **{name: value for name, value in stated.items() if value},
    )
