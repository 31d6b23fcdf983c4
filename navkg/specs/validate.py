"""Check the components, APIs and patterns that a task needs against a graph, and against the code."""

import re
from collections.abc import Callable
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record
from navkg.codegraph.results import Unread
from navkg.codegraph.unread import by_language, may_define
from navkg.notes import layout, specgraph
from navkg.notes.specgraph import Item
from navkg.notes.values import names_of as listed_names
from navkg.specs.codebase import Codebase, near, symbol_name
from navkg.specs.files import Spec
from navkg.specs.freshness import freshness
from navkg.specs.query import item_names

_MAX_AVAILABLE = 10


class Validation(Record):
    """`valid` means that there are no errors."""

    valid: bool
    satisfied: tuple[str, ...]
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    suggestions: tuple[str, ...]
    unread: tuple[Unread, ...] = ()


def validate(code: Codebase, spec: Spec, needs: Any) -> Validation:
    check = _Check(code, spec)
    checkers: dict[str, Callable[[str], None]] = {
        "components": check.component,
        "apis": check.api,
        "patterns": check.pattern,
    }
    if not isinstance(needs, dict) or not needs.keys() & checkers.keys():
        raise InvalidInputError("the task names no `components`, `apis` or `patterns`, so there is nothing to check")
    for key, checker in checkers.items():
        for name in _needed(needs, key):
            checker(name)
    age = freshness(code, spec)
    if not spec.exists:
        check.warnings.append(f"{spec.path} doesn't exist yet")
    elif age.status in ("aging", "stale"):
        check.warnings.append(f"The graph is {age.age_days} days old, and may no longer match the code")
    return Validation(
        valid=not check.errors,
        satisfied=tuple(check.satisfied),
        errors=tuple(check.errors),
        warnings=tuple(check.warnings),
        suggestions=tuple(dict.fromkeys(check.suggestions)),
        unread=by_language(code.unread),
    )


def _needed(needs: dict[str, Any], key: str) -> list[str]:
    stated = needs.get(key) or []
    if not isinstance(stated, str | list):
        raise InvalidInputError(f"$.{key}: must be of type array")
    names = []
    for at, each in enumerate(listed_names(stated) if isinstance(stated, str) else stated):
        item = Item(section=key, group="", values=each if isinstance(each, dict) else {"name": each})
        if not (name := item.text("id") or item.label()):
            raise InvalidInputError(f"$.{key}[{at}]: must be an id or a name, or an object that has one")
        names.append(name)
    return list(dict.fromkeys(names))


def _folded(name: str) -> str:
    """`/hotels/{id}` is `/hotels/:hotelId`, and the `Repository` pattern is the `Repository Pattern`."""
    without_parameters = re.sub(r"\{[^{}/]*\}|(?<=/):\w+|(?<=/)<[^<>/]*>", "{}", name.casefold().partition("?")[0])
    return without_parameters.removesuffix(" pattern").rstrip("/")


class _Check:
    def __init__(self, code: Codebase, spec: Spec) -> None:
        self.code = code
        self.items = list(specgraph.items(spec.graph))
        self.satisfied: list[str] = []
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self.suggestions: list[str] = []

    def component(self, name: str) -> None:
        item, member = self._find("components", name), ""
        if item is None:
            owner, _, member = symbol_name(name).partition(".")
            item = self._find("components", owner)
        if item is not None:
            self._in_code(name, item, member)
        elif found := self.code.definitions(name):
            self.satisfied.append(f"Component {name} is in {found[0].path}")
            if not any(name in each.texts("symbols") for each in self.items):
                self.warnings.append(f"Component {name} is in the code, but not in the graph")
        elif doubt := self.code.may_hide(name):
            self.warnings.append(f"Component {name} is not in the graph, and was not checked: {doubt}")
        else:
            missing = "not found in the graph or the code"
            if any(map(may_define, self.code.unread)):
                missing = "is not in the graph; no file that was read defines it, and no other has its name"
            self.errors.append(f"Component {name} {missing}")
            self._suggest("components", name)

    def _in_code(self, name: str, item: Item, member: str) -> None:
        own_name, location = item.text("name", "id"), "".join(item.paths()[:1])
        symbol = ".".join(filter(None, (own_name, member)))
        files = self.code.files(location)
        modules = [path for path in files if _is_module(own_name, path)]
        found = self.code.definitions(symbol, files) or (member and self.code.definitions(member, modules))
        if found or (modules and not member):
            self.satisfied.append(f"Component {name} is in {found[0].path if found else modules[0]}")
        elif files and not (any(map(self.code.tree.has_symbols, files)) and re.fullmatch(r"[\w$.]+", symbol)):
            self.satisfied.append(f"Component {name} is in {location}")
            self.warnings.append(f"Component {name} was not checked beyond its file: navkg can't look for that symbol")
        elif moved := self.code.definitions(symbol):
            self.satisfied.append(f"Component {name} is in {moved[0].path}")
            self.warnings.append(f"Component {name} is in {moved[0].path}, but the graph says {location or 'nowhere'}")
        elif doubt := self.code.may_hide(symbol, files or None):
            self.warnings.append(f"Component {name} is in the graph, and was not checked: {doubt}")
        else:
            cause = f"{location} doesn't define {symbol}" if files else f"there is no {location or symbol}"
            self.errors.append(f"Component {name} is in the graph, but not found in the code: {cause}")
            defined = [found.name for path in files[:20] for found in self.code.symbols(path)]
            self.suggestions += [f"For {name}, did you mean {other}?" for other in near(symbol, defined)]

    def api(self, name: str) -> None:
        item = self._find("apis", name)
        if item is None:
            self.warnings.append(f"API {name} not found in the graph; it may need implementing")
            self._suggest("apis", name)
            return
        controller = item.text("controller")
        if controller and not self._has_controller(controller):
            doubt = self.code.may_hide(controller)
            state = f"was not checked: {doubt}" if doubt else "is not in the code"
            self.warnings.append(f"API {name} is in the graph, but its controller {controller} {state}")
        else:
            self.satisfied.append(f"API {name} is in the graph")

    def _has_controller(self, name: str) -> bool:
        owner = self._find("components", name)
        files = [path for pattern in owner.paths() for path in self.code.files(pattern)] if owner else []
        symbol = owner.text("name") if owner else name
        return any(not self.code.tree.has_symbols(path) or _is_module(symbol, path) for path in files) or bool(
            self.code.definitions(symbol)
        )

    def pattern(self, name: str) -> None:
        item = self._find("patterns", name)
        if item is None:
            self.warnings.append(f"Pattern {name} not found in the graph")
            self._suggest("patterns", name)
        elif item.paths() and not any(map(self.code.files, item.paths())):
            self.warnings.append(f"Pattern {name} is in the graph, but no file matches {', '.join(item.paths())}")
        else:
            self.satisfied.append(f"Pattern {name} is in the graph")

    def _find(self, section: str, name: str) -> Item | None:
        found = (item for item in self.items if item.section == section and _folded(name) in map(_folded, _names(item)))
        return next(found, None)

    def _suggest(self, section: str, name: str) -> None:
        items = [item for item in self.items if item.section == section]
        similar = near(name, [known for item in items for known in _names(item)])
        self.suggestions += [f"For {name}, did you mean {other}?" for other in similar]
        if items:
            more = ", …" * (len(items) > _MAX_AVAILABLE)
            labels = ", ".join(f"{item.label()} ({item.text('id')})" for item in items[:_MAX_AVAILABLE])
            self.suggestions.append(f"Available {section}: {labels}{more}")


def _names(item: Item) -> list[str]:
    """An external API also answers to each of its endpoints."""
    endpoints = item.values.get("endpoints") if item.section == "apis" else None
    objects = [each for each in endpoints if isinstance(each, dict)] if isinstance(endpoints, list) else []
    return [name for values in (item.values, *objects) for name in item_names(item.replace(values=values))]


def _is_module(name: str, path: str) -> bool:
    """A component may be a whole file. But a file that is named for a class must hold that class."""
    file_name = path.rpartition("/")[2]
    return name == file_name or (name == layout.stem_of(path) and not name[:1].isupper())
