"""Values that need a YAML parser: lists, mappings, block text and escapes."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from navkg import limits
from navkg.model import Problem
from navkg.notes.frontmatter.read import PROSE_KEYS, Field, needs_quotes
from navkg.text import one_line, storable

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TOO_DEEP = f"is nested more than {limits.YAML_DEPTH} levels deep"
_WINDOWS_PATH = re.compile(r'"[^"]*\b[A-Za-z]:\\[^\\"][^"]*"')


class _RefusedError(Exception):
    """The value is past a limit."""


def read_structured(field: Field, raw: str, problems: list[Problem]) -> Any:
    typed = raw.strip()
    if len(typed) <= limits.SUMMARY_CHARACTERS and _WINDOWS_PATH.fullmatch(typed):
        # YAML would read the \n of "C:\new" as a line break.
        problems.append(needs_quotes(field))
        return typed[1:-1]
    try:
        value = _load(raw)
    except _RefusedError as error:
        problems.append(Problem(code="unreadable", message=f"`{field.key}` {error}", line=field.line, fatal=True))
        return None
    except yaml.YAMLError:
        return _by_line(field, typed, problems)
    return one_line(typed) if field.key in PROSE_KEYS and not isinstance(value, str) else value


def _load(raw: str) -> Any:
    if "[" * (limits.YAML_DEPTH + 1) in raw.replace("{", "[").replace(" ", "")[:1000] and raw.lstrip()[0] in "[{":
        raise _RefusedError(_TOO_DEEP)  # libyaml would scan far ahead, and then fail for a reason of its own
    # Built from events, which keeps `012` and `no` as text and lets an alias be refused before it expands.
    events = yaml.parse(f"key: {raw}", Loader=_LOADER)
    for _ in range(4):  # stream, document, mapping, key
        next(events)
    value = _node(next(events), events, 1)
    if not isinstance(next(events), yaml.MappingEndEvent):
        raise yaml.YAMLError
    return value


def _node(event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        return storable(event.value)
    if isinstance(event, yaml.AliasEvent):
        raise _RefusedError("uses a YAML alias, which navkg doesn't follow: write the value out")
    if depth > limits.YAML_DEPTH:
        raise _RefusedError(_TOO_DEEP)
    items = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        items.append(_node(inner, events, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return items
    return {str(key): value for key, value in zip(items[::2], items[1::2], strict=True)}


def _by_line(field: Field, typed: str, problems: list[Problem]) -> Any:
    if field.key in PROSE_KEYS or typed[0] not in "[{-":
        problems.append(needs_quotes(field))
        return one_line(typed)
    unclosed = typed[0] in "[{" and typed.count("[") + typed.count("{") > typed.count("]") + typed.count("}")
    cause = "has a bracket that is never closed" if unclosed else "is not valid YAML"
    code = "unreadable" if unclosed else "frontmatter"
    problems.append(
        Problem(code=code, message=f"`{field.key}` {cause}; it reads by line", line=field.line, fatal=unclosed)
    )
    items = re.split(r"(?m)^\s*- ", typed) if typed[0] == "-" else typed.strip("[]{}").split(",")
    return [one_line(item).strip("\"'") for item in items if item.strip()]
