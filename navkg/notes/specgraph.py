"""A spec graph's entries, and each of them as a note that search can find. The file keeps its own format."""

import json
import math
from collections.abc import Iterator
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record
from navkg.base.text import decode, storable, with_slashes
from navkg.model import Anchor, Entry, Problem
from navkg.notes.values import first_text, text_of

MAX_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 32
# The sections that list entries, and the type of note that each entry is.
NOTE_TYPES = {
    "patterns": "pattern",
    "components": "component",
    "apis": "api",
    "integration_points": "integration",
    "architecture_decisions": "decision",
    "validation_rules": "pattern",
    "provides": "component",
}
_SUMMARY_CHARACTERS = 300


class Item(Record):
    """An entry. `group` is the list that holds it within its section: `services`, `conventions`, `internal`."""

    section: str
    group: str
    values: dict[str, Any]

    def text(self, *keys: str) -> str:
        return first_text(self.values, *keys) or ""

    def texts(self, key: str) -> list[str]:
        value = self.values.get(key)
        return [text for each in (value if isinstance(value, list) else [value]) if (text := text_of(each))]

    def label(self) -> str:
        """What people call it."""
        route = f"{self.text('method')} {self.text('path')}".strip()
        symbols = ", ".join(self.texts("symbols"))
        return route or symbols or self.text("name", "rule", "decision", "base_url", "file", "id")

    def placed(self, spec: str) -> dict[str, Any]:
        """Its values, with where they are from."""
        return {**self.values, "spec": spec, "section": ".".join(filter(None, (self.section, self.group)))}

    def paths(self) -> list[str]:
        """The files and globs that it names. `...` is how the format's examples leave folders out."""
        named = (with_slashes(path) for key in ("location", "file", "files") for path in self.texts(key))
        return ["/".join("**" if part == "..." else part for part in path.split("/") if part != ".") for path in named]


def load(data: bytes, name: str) -> Any:
    """JSON that is safe to walk and to write again."""
    if len(data) > MAX_BYTES:
        raise InvalidInputError(f"{name} is too large: the limit is {MAX_BYTES:,} bytes")
    try:
        document = json.loads(decode(data).text, parse_constant=_finite, parse_float=_finite)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{name} is not valid JSON: {error}") from None
    level = [document]
    for _ in range(MAX_DEPTH):
        level = [child for value in level for child in _children(value)]
    if level:
        raise InvalidInputError(f"{name} is nested too deeply: the limit is {MAX_DEPTH} levels")
    return document


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a JSON number")
    return number


def _children(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def items(graph: dict[str, Any]) -> Iterator[Item]:
    """Every entry, in groups that the format doesn't name too. A decision's key becomes its `id`."""
    for section in NOTE_TYPES:
        content = graph.get(section)
        for group, listed in content.items() if isinstance(content, dict) else [("", content)]:
            if isinstance(listed, list):
                yield from (
                    Item(section=section, group=group, values=each) for each in listed if isinstance(each, dict)
                )
            elif isinstance(listed, dict) and section == "architecture_decisions":
                yield Item(section=section, group="", values={"id": group, **listed})


def spec_notes(path: str, data: bytes) -> list[tuple[Entry, str]]:
    """Each note with its body. A file that can't be read is one note, with the problem."""
    spec = path.split("/")[-2]
    try:
        graph = load(data, "the file") if data.strip() else {}
        if not isinstance(graph, dict):
            raise InvalidInputError("the file is not a JSON object")
    except InvalidInputError as error:
        line = getattr(error.__context__, "lineno", 1)
        problem = Problem(code="unreadable", message=str(error), line=line, fatal=True)
        return [(_note(path, f"{spec}#", summary=f"The spec graph of {spec}", problems=(problem,)), "")]
    notes: dict[str, tuple[Entry, str]] = {}
    for number, item in enumerate(items(graph), 1):
        provided = ":".join(filter(None, (item.text("task_id"), item.text("file"))))
        name = f"{spec}#{item.text('id') or provided or number}"
        name = f"{name}-{number}" if name in notes else name
        anchors = tuple(Anchor(path=named) for named in item.paths() if named)
        note = _note(path, name, type=NOTE_TYPES[item.section], summary=_summary(item), anchors=anchors)
        details = ((key, flat(value)) for key, value in item.values.items() if key not in ("id", "implemented_at"))
        notes[name] = note, storable("\n".join(f"- {key}: {text}" for key, text in details if text not in note.summary))
    return list(notes.values())


def _note(path: str, name: str, **fields: Any) -> Entry:
    return Entry(id=name, claimed_id=name, own_id=True, kind="spec", path=path, **fields)


def _summary(item: Item) -> str:
    label = item.label()
    details = (item.text(key) for key in ("convention", "description", "purpose", "rationale", "name", "controller"))
    detail = next((text for text in details if text and text != label), "") or "; ".join(item.texts("responsibilities"))
    summary = ": ".join(filter(None, (label, detail or item.text("technology", "location", "file", "base_url"))))
    return summary[:_SUMMARY_CHARACTERS] or item.section


def flat(value: Any) -> str:
    """Any value as one line of text."""
    if isinstance(value, dict):
        return " ".join(filter(None, map(flat, value.values())))
    return "; ".join(filter(None, map(flat, value))) if isinstance(value, list) else text_of(value) or ""
