"""Settings: `knowledge_graph` in .agent/.nav-config.json, overridden by NAVKG_* variables."""

import json
import os
from collections.abc import Mapping
from types import MappingProxyType

from navkg.base.errors import InvalidInputError
from navkg.base.hints import Any
from navkg.base.record import Record
from navkg.base.text import SavedText, decode

CONFIG_PATH = ".agent/.nav-config.json"
_SWITCHES = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


class Config(Record):
    enabled: bool = True
    auto_capture_corrections: bool = True
    auto_capture_decisions: bool = True
    auto_capture_errors: bool = True
    auto_surface_relevant: bool = True
    remember_conversations: bool = True
    git_tracked: bool = False
    semantic_hooks: bool = False
    max_session_memories: int = 5
    session_token_budget: int = 1500
    staleness_threshold_days: int = 90
    confidence_decay_rate: float = 0.01
    task_prefix: str = "TASK"
    project_id: str = ""
    include: tuple[str, ...] = ()
    # The whole `knowledge_graph` block, for the features that check structured settings of their own.
    block: Mapping[str, Any] = MappingProxyType({})


def parse_config(data: bytes) -> Config:
    document = parse_settings(data)
    block = document.get("knowledge_graph") or {}
    stored = {"task_prefix": document.get("task_prefix"), **block}
    values: dict[str, Any] = {"block": block}
    for name in Config.__annotations__.keys() - {"block"}:
        variable = f"NAVKG_{name.upper()}"
        if os.environ.get(variable):
            values[name] = _convert(name, os.environ[variable], variable)
        elif stored.get(name) is not None:
            values[name] = _convert(name, stored[name], f"{CONFIG_PATH}: knowledge_graph.{name}")
    return Config(**values)


def parse_settings(data: bytes) -> dict[str, Any]:
    """The whole settings file, which other tools keep keys in too."""
    try:
        document = json.loads(data) if data.strip() else {}
    except (ValueError, RecursionError) as error:
        decode(data).whole(CONFIG_PATH)  # a stray byte is the likelier cause
        raise InvalidInputError(f"{CONFIG_PATH} is not valid JSON: {error}") from None
    if not isinstance(document, dict) or not isinstance(document.get("knowledge_graph") or {}, dict):
        raise InvalidInputError(f"{CONFIG_PATH} must be a JSON object, and so must its `knowledge_graph`")
    return document


def settings_text(data: bytes) -> SavedText:
    """The settings file as text to edit."""
    parse_settings(data)
    saved = decode(data)
    if "\0" in saved.text:
        raise InvalidInputError(f"{CONFIG_PATH} is UTF-32, or UTF-16 with no byte order mark; save it as UTF-8")
    return saved


def _convert(name: str, value: Any, where: str) -> Any:
    default = getattr(Config, name)
    if isinstance(default, bool):
        if (switch := _SWITCHES.get(str(value).strip().lower())) is None:
            raise InvalidInputError(f"{where} must be true or false, not {value!r}")
        return switch
    if isinstance(default, int | float):
        return _number(type(default), value, where)
    if isinstance(default, tuple):
        items = _parted(value) if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise InvalidInputError(f"{where} must be a list of globs, not {value!r}")
        return tuple(item.strip() for item in items if item.strip())
    return str(value)


def _parted(globs: str) -> list[str]:
    """At the commas outside braces."""
    parts: list[str] = []
    for piece in globs.split(","):
        is_inside = parts and parts[-1].count("{") > parts[-1].count("}")
        parts.append(f"{parts.pop()},{piece}" if is_inside else piece)
    return parts


def _number(kind: type, value: Any, where: str) -> Any:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = -1
    if not 0 <= number < 1e9:
        raise InvalidInputError(f"{where} must be a number, 0 or more, not {value!r}")
    return kind(number)
