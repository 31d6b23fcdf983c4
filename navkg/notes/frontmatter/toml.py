"""A header between `+++` lines, as Hugo and Zola write it. Few notes have one, so this is imported late."""

import json
import re
import tomllib
from collections.abc import Mapping
from datetime import date, time
from typing import Any

from navkg.base import limits

# The parser's memory grows with the square of a dotted key's parts.
_MAX_DOTS_IN_LINE = 200
_KEY = re.compile(r"""[ \t]*+(["']?)([\w-]++)\1[ \t]*+=[ \t]*+""")
_ONE_VALUE = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|[^"'#])*+""")


def read(text: str) -> dict[str, Any]:
    """The values as a YAML header would give them: lower-case keys, and every scalar as text. Raises ValueError."""
    if any(line.count(".") > _MAX_DOTS_IN_LINE for line in text.splitlines()):
        raise ValueError(f"a line has more than {_MAX_DOTS_IN_LINE} dots")
    try:
        document = _as_text(tomllib.loads(text), 0)
    except RecursionError:
        raise ValueError(f"it is nested more than {limits.YAML_DEPTH} levels deep") from None
    values = {key.lower(): value for key, value in document.items()}
    taxonomies = values.get("taxonomies")  # where Zola keeps tags
    return {**taxonomies, **values} if isinstance(taxonomies, dict) else values


def _as_text(value: Any, depth: int) -> Any:
    if depth > limits.YAML_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {key: _as_text(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item, depth + 1) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return value.replace("\0", " ") if isinstance(value, str) else str(value).lower()


def with_value(text: str, key: str, value: Any, newline: str) -> str:
    """The lines of a header with one top-level key set or, with None, removed. The caller checks the result."""
    lines = text.splitlines(keepends=True)
    tables = next((at for at, line in enumerate(lines) if line.startswith("[")), len(lines))
    for at, line in enumerate(lines[:tables]):
        if (found := _KEY.match(line)) and found[2].lower() == key:
            end = at + 1
            while end < tables and not _is_whole("".join(lines[at:end])):
                end += 1
            old = _ONE_VALUE.match(line, found.end())
            rest = line[found.end() + len(old[0].rstrip()) :] if old and end == at + 1 else newline
            lines[at:end] = [] if value is None else [found[0] + _render(value) + rest]
            return "".join(lines)
    while tables and not lines[tables - 1].strip():
        tables -= 1
    lines[tables:tables] = [] if value is None else [f"{key} = {_render(value)}{newline}"]
    return "".join(lines)


def _is_whole(statement: str) -> bool:
    try:
        tomllib.loads(statement)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _render(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_render, value))}]"
    if isinstance(value, Mapping):
        pairs = (f"{_render(name)} = {_render(item)}" for name, item in value.items() if item is not None)
        return f"{{ {', '.join(pairs)} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
