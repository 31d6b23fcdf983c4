"""A note as a row of the hub, and back."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Any

from navkg.base.record import Record, as_json
from navkg.index.scope import Scope
from navkg.index.text_index import Fields, fields_of
from navkg.model import Anchor, Link, Note, name_key

COLUMNS = ("id", "kind", "type", "agent", "path", "digest", "words", "note", "fields", "body")
# A summary's terms are indexed a second time behind this mark, which no term starts with.
IN_SUMMARY = "^"
# How much a term counts in the first, rough order, by its label in the tsvector: D, C, B and A.
LABEL_WEIGHTS = "{0.33, 0.45, 0.55, 1}"
_SHORT_BODY_TERMS = 100
_MAX_WORDS = 20_000
_MAX_BYTES = 900_000  # a tsvector holds a megabyte

# Another note's id, the link's type, and `in` or `out`.
Neighbourhood = Sequence[tuple[str, str, str]]


class Row(Record):
    """`digest` covers all the rest, so a push sends a row only if that differs."""

    id: str
    kind: str
    type: str | None
    agent: str
    path: str | None
    digest: str
    labels: dict[str, str]
    note: str
    fields: str
    body: str

    @property
    def words(self) -> str:
        """A tsvector of navkg's own terms, so that PostgreSQL's parser and dictionaries play no part."""
        return " ".join([f"{quoted(term)}:1{label}" for term, label in self.labels.items()])


def row_of(note: Note, body: str, neighbours: Neighbourhood = ()) -> Row:
    body = text_value(body)
    fields = fields_of(note, body)
    stated = {name: as_json(value) for name, value in vars(note).items() if name in Note.__annotations__}
    described = json.dumps({**stated, "fields": dict(note.fields), "neighbours": neighbours}, sort_keys=True)
    terms = "\n".join((fields.summary, fields.tags, fields.body))
    return Row(
        id=text_value(note.id),
        kind=note.kind,
        type=note.type and text_value(note.type),
        agent=text_value(name_key(note.agent or "")),
        path=note.path and text_value(note.path),
        digest=blake2b("\0".join((described, terms, body)).encode(), digest_size=12).hexdigest(),
        labels=_labels(fields),
        note=described,
        fields=terms,
        body=body,
    )


def note_from(described: str) -> tuple[Note, Neighbourhood]:
    stated: dict[str, Any] = json.loads(described)
    stated |= {key: tuple(value) for key, value in stated.items() if isinstance(value, list)}
    neighbours = stated.pop("neighbours")
    nested = {"links": Link, "anchors": Anchor}
    stated |= {name: tuple(record(**item) for item in stated.get(name, ())) for name, record in nested.items()}
    return Note(**stated), neighbours


def fields_from(terms: str, kind: str) -> Fields:
    summary, tags, body = terms.split("\n")
    return Fields(summary=summary, tags=tags, body=body, statement=kind == "memory")


def condition(scope: Scope, projects: Iterable[str]) -> tuple[str, dict[str, Any]]:
    """What `Scope.sql` is to the cache. No `projects` means all."""
    agents = ["", name_key(scope.agent)] if scope.agent else []
    wanted = {"project": list(projects), "kind": list(scope.kinds), "type": list(scope.types), "agent": agents}
    parameters = {column: [text_value(value) for value in values] for column, values in wanted.items() if values}
    conditions = [f"{column} = ANY(%({column})s)" for column in parameters]
    conditions += ["(kind != 'concept' OR type IS NOT NULL)"] if scope.concepts == "entities" else []
    return " AND ".join(conditions) or "true", parameters


def quoted(term: str) -> str:
    """A term in a tsvector or a tsquery."""
    return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"


def text_value(text: str) -> str:
    """PostgreSQL's text holds no NUL, and no half of a surrogate pair."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def _labels(fields: Fields) -> dict[str, str]:
    summary, body = fields.summary.split(), fields.body.split()
    labels = dict.fromkeys([*summary, *(IN_SUMMARY + term for term in summary)], "A")
    for term in fields.tags.split():
        labels.setdefault(term, "B")
    boost = len(body) < _SHORT_BODY_TERMS
    for term, count in Counter(body).most_common(_MAX_WORDS):
        labels.setdefault(term, "B" if count > 4 else "C" if count + boost > 1 else "D")
    while len("".join(labels).encode()) + 6 * len(labels) > _MAX_BYTES:
        labels = dict(list(labels.items())[: len(labels) // 2])
    return labels
