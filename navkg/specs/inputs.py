"""What callers hand in: JSON, whose keys may be unquoted, or a task's markdown file."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.base.text import decode, storable, with_lf
from navkg.notes import specgraph
from navkg.notes.frontmatter import read_header
from navkg.notes.markdown import unfenced

_STRING_OR_KEY = re.compile(r'"(?:[^"\\]|\\.)*+"?|(?<![\w-])([A-Za-z_][\w-]*+)(?=\s*:)')
_TECHNICAL_CONTEXT = re.compile(
    r"(?ims)^[ \t]{0,8}(?:#{1,4} *|\*\*|(?=technical context:))technical context[^\n]*\n(.*?)(?=^#{1,2} |\Z)"
)
_ROUTE = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE) +/[\w/{}:.<>-]*[\w}>/]")
_IDENTIFIER = r"(?:[A-Z][a-z0-9]+){2,}\b(?:\.\w+(?=\())?"


def as_data(given: object, name: str) -> Any:
    """Text is parsed; anything else is copied, through the same limits."""
    if not isinstance(given, str | bytes):
        try:
            given = json.dumps(given)
        except (TypeError, ValueError, RecursionError) as error:
            raise InvalidInputError(f"{name} is not JSON data: {error}") from None
    data = storable(given).encode() if isinstance(given, str) else given
    text = decode(data).whole(name)
    try:
        return specgraph.load(data, name)
    except InvalidInputError:
        if len(data) > specgraph.MAX_BYTES:
            raise
    quoted = _STRING_OR_KEY.sub(lambda match: f'"{match[1]}"' if match[1] else match[0], unfenced(text))
    return specgraph.load(quoted.encode(), name)


def as_task_claims(given: object, name: str) -> Any:
    """From markdown: the header's keys, and what the Technical Context section names."""
    text = decode(given).text if isinstance(given, bytes) else given
    if not isinstance(text, str) or unfenced(text).lstrip().startswith(("{", "[")) or len(text) > specgraph.MAX_BYTES:
        return as_data(given, name)
    header = read_header(text)
    if broken := next((problem for problem in header.problems if problem.fatal), None):
        raise InvalidInputError(f"{name}:{broken.line}: {broken.message}")
    named: dict[str, list[str]] = {}
    section = _TECHNICAL_CONTEXT.search(with_lf(text))
    for key, value in _named_in(section[1]) if section else ():
        named.setdefault(key, []).append(value)
    return named | header.values


def _named_in(section: str) -> Iterator[tuple[str, str]]:
    label = ""
    for line in textwrap.dedent(section).split("\n"):
        text = re.sub(r"[*`]|^\s*[-+•]", "", line[:2000]).strip()
        labelled = re.match(r"([\w ]{1,40}):(?:\s+|$)", text)
        if labelled or line[:1] not in " \t":  # an indented item belongs to the label above it
            label, text = (labelled[1].lower(), text[labelled.end() :]) if labelled else ("", text)
        text = re.sub(r" \([^()]*\)", "", text)
        yield from (("apis", route) for route in _ROUTE.findall(text))
        if "component" in label:
            yield from (("components", found) for found in re.findall(rf"\b{_IDENTIFIER}", text))
        elif "pattern" in label:
            names = (name.strip(" .") for name in text.split(","))
            yield from (("patterns", name) for name in names if name.lower() not in ("", "none", "n/a"))
        elif pattern := re.match(r"(?i)(?:follow|use) (?:the )?(?:existing )?([\w -]{1,60} pattern)\b", text):
            yield "patterns", pattern[1]
        elif component := re.match(rf"(?:Use|Call|Inject) (?:the )?(?:existing )?({_IDENTIFIER})", text):
            yield "components", component[1]
