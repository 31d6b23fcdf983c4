"""The entries of a graph that are in a section and pass some filters."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record
from navkg.notes import specgraph
from navkg.notes.specgraph import NOTE_TYPES, Item
from navkg.notes.values import text_of
from navkg.specs.files import Spec
from navkg.specs.freshness import Freshness
from navkg.specs.schema import SCHEMA

_SHORT_NAMES = {"decisions": "architecture_decisions", "integrations": "integration_points"}


def query(spec: Spec, section: str, filters: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each entry as the file has it, with its `spec` and `section`. A list as a filter's value means any of them."""
    items = list(specgraph.items(spec.graph))
    found = list(_in_section(spec, items, section))
    for key, value in filters.items():
        wanted = list(_texts(value))
        names = _with_other_names(items, wanted) if key in ("depends_on", "uses_apis") else wanted
        found = [item for item in found if _any_match(_values(item, key, items), names)]
    return [item.placed(spec.id) for item in found]


def _in_section(spec: Spec, items: list[Item], section: str) -> Iterator[Item]:
    """`components`, `components.services` or `components.services.HotelService`."""
    first, *steps = section.split(".", 2)
    name = first.lower().replace("-", "_")
    name = _SHORT_NAMES.get(name, name)
    if name in NOTE_TYPES or name == "all":
        for item in items:
            rest = steps[1:] if steps and steps[0].lower() == item.group.lower() else steps
            if name in ("all", item.section) and (not rest or _any_match(item_names(item), [".".join(rest)])):
                yield item
    elif name in SCHEMA["properties"] or first in spec.graph:
        for value in _at(spec.graph, [first if first in spec.graph else name, *steps]):
            yield Item(section=section, group="", values=value if isinstance(value, dict) else {"value": value})
    else:
        known = ", ".join(known.replace("_", "-") for known in ("all", *SCHEMA["properties"]))
        raise InvalidInputError(f"the section must be one of {known}, not {first[:40]!r}")


def item_names(item: Item) -> list[str]:
    """All that a task may call an entry by."""
    return [name for name in (item.text("id"), item.text("name"), item.label(), item.text("path")) if name]


def _with_other_names(items: list[Item], wanted: list[str]) -> list[str]:
    """Dependencies are stated by name or by id, and asked for by either."""
    return [*wanted, *(name for item in items if _any_match(item_names(item), wanted) for name in item_names(item))]


def _values(item: Item, key: str, items: list[Item]) -> list[str]:
    if key == "depends_on":
        return [*item.texts("dependencies"), *item.texts("uses_components"), *item.texts(key)]
    if key == "uses_apis":
        return [*item.texts(key), *(api.text("id") for api in items if api.section == "apis" and _uses(item, api))]
    own = list(_texts(list(_at(item.values, ("category" if key == "subcategory" else key).split(".")))))
    return [*own, item.group] if key in ("category", "type") else own


def _uses(component: Item, api: Item) -> bool:
    users = [*api.texts("controller"), *api.texts("used_by"), *_texts(list(_at(api.values, ["endpoints", "used_by"])))]
    endpoints = (each for each in _at(component.values, ["endpoints"]) if isinstance(each, dict))
    routes = [Item(section="", group="", values=each).label() for each in endpoints]
    return component.section == "components" and (api.label() in routes or bool({*users} & {*item_names(component)}))


def _at(value: Any, steps: list[str]) -> Iterator[Any]:
    """What lies at a dotted path, through lists too."""
    if isinstance(value, list):
        for each in value:
            yield from _at(each, steps)
    elif not steps:
        yield value
    elif isinstance(value, dict) and steps[0] in value:
        yield from _at(value[steps[0]], steps[1:])


def _texts(value: Any) -> Iterator[str]:
    for each in _at(value, []):
        text = each.get("name") if isinstance(each, dict) else str(each).lower() if isinstance(each, bool) else each
        yield from filter(None, [text_of(text)])


def _any_match(texts: list[str], patterns: list[str]) -> bool:
    """`*` and `?` are the wildcards; a bracket is itself, as in `/items/[id]`."""
    folded = [pattern.casefold().replace("[", "[[]") for pattern in patterns]
    return any(fnmatchcase(text.casefold(), pattern) for text in texts for pattern in folded)


class SpecMatches(Record):
    """Each result is an entry as the file has it, with its `spec` and `section`. `freshness` is None across specs."""

    id: str
    freshness: Freshness | None
    results: tuple[dict[str, Any], ...]
