"""YAML, read with care: text stays text, and aliases and deep nesting are refused. PyYAML is slow to import."""

from collections.abc import Iterator
from typing import Any

import yaml
from yaml import YAMLError as YAMLError

from navkg.base import limits
from navkg.base.errors import InvalidInputError
from navkg.base.text import storable, with_plain_markup

_TOO_DEEP = f"is nested more than {limits.YAML_DEPTH} levels deep"


class RefusedError(YAMLError):
    """The text is past a limit. The message lacks its subject."""


def events(text: str) -> Iterator[yaml.Event]:
    """Values are built from events, which keeps `012` and `no` as text and lets an alias be refused unexpanded."""
    yield from yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def read_yaml(text: str, name: str) -> Any:
    """A whole YAML or JSON file."""
    stream = events(with_plain_markup(text))
    try:
        documents = [_node(next(stream), stream, 1) for event in stream if isinstance(event, yaml.DocumentStartEvent)]
    except RefusedError as error:
        raise InvalidInputError(f"{name} {error}") from None
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InvalidInputError(
            f"{name}{line}: {error.problem}; text with `: ` or a leading sign needs quotes"
        ) from None
    except YAMLError:
        raise InvalidInputError(f"{name} is not YAML text") from None
    if len(documents) > 1:
        raise InvalidInputError(f"{name} holds more than one YAML document")
    return documents[0] if documents else None


def read_value(raw: str) -> Any:
    """What follows one key's colon. Raises YAMLError."""
    if "[" * (limits.YAML_DEPTH + 1) in raw.replace("{", "[").replace(" ", "")[:1000] and raw.lstrip()[0] in "[{":
        raise RefusedError(_TOO_DEEP)  # libyaml would scan far ahead, and then fail for a reason of its own
    stream = events(f"key: {raw}")
    for _ in range(4):  # stream, document, mapping, key
        next(stream)
    value = _node(next(stream), stream, 1)
    if not isinstance(next(stream), yaml.MappingEndEvent):
        raise YAMLError
    return value


def _node(event: yaml.Event, stream: Iterator[yaml.Event], depth: int) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        return storable(event.value)
    if isinstance(event, yaml.AliasEvent):
        raise RefusedError("uses a YAML alias, which navkg doesn't follow: write the value out")
    if depth > limits.YAML_DEPTH:
        raise RefusedError(_TOO_DEEP)
    items = []
    while not isinstance(inner := next(stream), yaml.CollectionEndEvent):
        items.append(_node(inner, stream, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return items
    return {str(key): value for key, value in zip(items[::2], items[1::2], strict=True)}
