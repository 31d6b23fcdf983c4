"""The keys of TOML, YAML and JSON files, each with its line. Values are never kept."""

import json
import re
from collections.abc import Iterator
from typing import Any

from navkg.base import json_edit
from navkg.codegraph.facts import Facts

LANGUAGE_OF_SUFFIX = {"toml": "toml", "yaml": "yaml", "yml": "yaml", "json": "json", "jsonc": "json"}
MAX_KEYS = 500  # a file with more is data, not settings
DEEPEST = 6
_MAX_KEY_LENGTH = 100
_JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"?'  # left open, it still matches: trying again from each quote in it is slow
_JSON_TOKEN = re.compile(rf"({_JSON_STRING})(\s*:)?|{json_edit.COMMENT}|[{{}}\n]", re.S)

Keys = Iterator[tuple[tuple[str, ...], int]]


def read_settings(language: str, text: str) -> Facts:
    facts = Facts(language, "config", text.count("\n") + 1)
    scopes: dict[tuple[str, ...], int] = {(): 0}
    try:
        for key, line in {"toml": _toml_keys, "yaml": _yaml_keys, "json": _json_keys}[language](text):
            if key not in scopes and key[:-1] in scopes and len(key) <= DEEPEST and 0 < len(key[-1]) <= _MAX_KEY_LENGTH:
                scopes[key] = len(facts.scopes)
                facts.scopes.append((".".join(key), "config", line, line, scopes[key[:-1]], "", ""))
            if len(scopes) > MAX_KEYS:
                del facts.scopes[1:]
                break
    except (ValueError, RecursionError):
        facts.has_errors = True
    return facts


def _json_keys(text: str) -> Keys:
    path: list[str] = []
    line = 1
    for token in _JSON_TOKEN.finditer(text):
        if token[0] == "{":
            path.append("")
        elif token[0] == "}":
            del path[-1:]
        elif token[2] and 0 < len(path) <= DEEPEST:
            path[-1] = json.loads(token[1]).encode(errors="replace").decode()
            yield tuple(path), line
        line += token[0].count("\n")


def _yaml_keys(text: str) -> Keys:
    """From the parser's events, so aliases are never expanded and what precedes an error still counts."""
    import yaml

    from navkg.base import yamlfile

    around: list[list[Any]] = []  # for each open collection: its last key (None in a list), and whether a key is next
    try:
        for event in yamlfile.events(text):
            if isinstance(event, yaml.NodeEvent) and around and around[-1][0] is not None:
                is_key, around[-1][1] = around[-1][1], not around[-1][1]
                if is_key:
                    around[-1][0] = getattr(event, "value", "").replace("<<", "")
                    line = event.start_mark.line + 1 if event.start_mark else 1
                    yield tuple(key for key, _ in around if key is not None), line
            if isinstance(event, yaml.CollectionStartEvent):
                around.append(["" if isinstance(event, yaml.MappingStartEvent) else None, True])
                if len(around) > 10 * DEEPEST:
                    raise ValueError("nested too deeply")
            elif isinstance(event, yaml.CollectionEndEvent):
                around.pop()
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def _toml_keys(text: str) -> Keys:
    import tomllib

    def walk(value: Any, path: tuple[str, ...], start: int) -> Keys:
        for table in value if isinstance(value, list) else [value]:
            for key, inner in table.items() if isinstance(table, dict) else ():
                # tomllib keeps no positions, so this is the key's first use as one after its table's.
                match = re.compile(rf"""(?:^|[\[.{{,])[ \t"']*{re.escape(key)}[ \t"']*[=.\]]""", re.M).search(
                    text, start
                )
                position = match.start() if match else start
                yield (*path, key), text.count("\n", 0, position) + 1
                yield from walk(inner, (*path, key), position)

    return walk(tomllib.loads(text), (), 0)
