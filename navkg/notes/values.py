"""Loosely typed values, from a header or a graph node, as the types that the model holds."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from navkg.base.text import one_line, storable, with_slashes
from navkg.model import DEFAULT_WEIGHT, Anchor, Link, name_key


def text_of(value: Any) -> str | None:
    if value is None or isinstance(value, bool) or not isinstance(value, (str, int, float)):
        return None
    return one_line(storable(str(value))) or None


def first_text(values: Mapping[str, Any], *keys: str) -> str | None:
    return next((text for key in keys if (text := text_of(values.get(key)))), None)


def names_of(value: Any) -> tuple[str, ...]:
    """A list of names, also from `a, b`, `a; b`, `#a #b` and `[[a]]`, each name once."""
    if isinstance(value, str):
        value = (
            re.findall(r"\[\[[^\[\]]++\]\]|[^,;\s][^,;]*+", value)
            if "[[" in value
            else re.split(r"[,;]|\s(?=#)", value)
        )
    if not value or not isinstance(value, (list, tuple)):
        return ()
    names = (name for item in value for name in (names_of(item) if isinstance(item, list) else [text_of(item)]))
    return unique_names(_unwrapped(name).lstrip("#").strip("`") for name in names if name)


def _unwrapped(name: str) -> str:
    """`x` for `[[x#heading|label]]`."""
    if not (name.startswith("[[") and name.endswith("]]")):
        return name
    return re.split(r"\\?\||[#^]", name[2:-2], maxsplit=1)[0].strip()


def unique_names(names: Iterable[str]) -> tuple[str, ...]:
    by_key: dict[str, str] = {}
    for name in names:
        by_key.setdefault(name_key(name), name)
    return tuple(name for key, name in by_key.items() if key)


def concepts_of(value: Any) -> tuple[str, ...]:
    names = names_of(value)
    return () if names == ("general",) else names  # Navigator's word for none


def number_of(value: Any) -> float | None:
    """The number that a value starts with, a percentage as a fraction."""
    match = re.match(r"([-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*(%?)", text_of(value) or "")
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else None


def confidence_of(value: Any) -> float | None:
    """0.9, `90`, `90%` and the `9000%` that Navigator once wrote all mean the same."""
    number = number_of(value)
    if number is None:
        return {"high": 0.9, "medium": 0.8, "low": 0.7}.get((text_of(value) or "").lower())
    return round(max(0.0, min(1.0, number / 100 if number > 1 else number)), 4)


def is_set(value: Any) -> bool:
    return bool(value) and str(value).strip().lower() not in ("false", "no", "off", "0", "null", "none")


def links_of(value: Any) -> tuple[Link, ...]:
    links = []
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            links += [Link(to=name) for name in names_of(item)]
        elif target := text_of(item.get("to")) or next(iter(names_of(item.get("to"))), None):
            weight = number_of(item.get("weight", item.get("strength")))
            link_type = text_of(item.get("type")) or Link.type
            aspect = text_of(item.get("aspect"))
            link = Link(to=_unwrapped(target), type=link_type, weight=1.0 if weight is None else weight, aspect=aspect)
            links.append(link.replace(agent=agent) if (agent := text_of(item.get("agent"))) else link)
    return tuple(links)


def link_values(link: Link) -> dict[str, Any]:
    return {
        "to": link.to,
        "type": link.type,
        "weight": None if link.weight == 1 else link.weight,
        "aspect": link.aspect,
        "agent": link.agent,
    }


def aspects_of(value: Any) -> list[tuple[str, float]]:
    """Names with their weights, from a list of `{name, weight}`, a mapping of names to weights, or bare names."""
    if isinstance(value, dict):
        pairs = [(text_of(value["name"]), value.get("weight"))] if "weight" in value and "name" in value else []
        stated = ((name, confidence_of(weight)) for name, weight in pairs or value.items())
        return [(name, DEFAULT_WEIGHT if weight is None else weight) for name, weight in stated if name]
    if isinstance(value, list):
        named = ({"weight": None, **item} if isinstance(item, dict) and "name" in item else item for item in value)
        return [aspect for item in named for aspect in aspects_of(item)]
    return [(name, DEFAULT_WEIGHT) for name in names_of(value)]


def anchors_of(value: Any) -> tuple[Anchor, ...]:
    anchors = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str):
            item = dict(zip(("path", "symbol"), item.split("::", 1), strict=False))
        if isinstance(item, dict) and (path := text_of(item.get("path"))):
            path = with_slashes(path).removeprefix("./")
            anchor = Anchor(path=path, symbol=text_of(item.get("symbol")), fingerprint=text_of(item.get("fingerprint")))
            keys = ("evidence", "names", "fix", "removed")
            lists: dict[str, Any] = {key: lines for key in keys if (lines := _lines_of(item.get(key)))}
            if excluded := _lines_of(item.get("excluded")):
                lists["excluded"] = tuple(with_slashes(pattern).removeprefix("./") for pattern in excluded)
            if copies := _lines_of(item.get("copies")):
                lists["copies"] = tuple(int(number_of(count) or 0) for count in copies)
            anchors.append(anchor.replace(**lists, **({} if is_set(item.get("watch", True)) else {"watch": False})))
    return tuple(anchors)


def _lines_of(value: Any) -> tuple[str, ...]:
    items = value.splitlines() if isinstance(value, str) else value if isinstance(value, list) else [value]
    return tuple(text for item in items if (text := text_of(item)))


def anchor_values(anchor: Anchor) -> dict[str, Any]:
    return {
        "path": anchor.path,
        "symbol": anchor.symbol,
        "fingerprint": anchor.fingerprint,
        "evidence": list(anchor.evidence) or None,
        "copies": list(anchor.copies) or None,
        "names": list(anchor.names) or None,
        "fix": list(anchor.fix) or None,
        "removed": list(anchor.removed) or None,
        "excluded": list(anchor.excluded) or None,
        "watch": None if anchor.watch else False,
    }
