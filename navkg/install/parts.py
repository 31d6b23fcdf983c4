"""The things that navkg puts into a host's files. Each maps a file's text to new text; "" is no file."""

import re
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

from navkg.base import json_edit
from navkg.base.errors import InvalidInputError
from navkg.base.json_edit import Route
from navkg.base.record import Record
from navkg.base.shipped import shipped_text
from navkg.base.text import newline_of, with_lf
from navkg.notes import markdown

_NOTHING: Mapping[str, Any] = MappingProxyType({})
_OWN_COMMAND = re.compile(r"navkg hook [a-z-]+ --host [a-z]+; exit 0")
SERVER = {"command": "navkg", "args": ["mcp"]}


class Part(Record, ABC):
    path: str

    @abstractmethod
    def added(self, text: str) -> str: ...

    @abstractmethod
    def removed(self, text: str) -> str: ...

    def refusal(self, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self.path} {cause}; nothing was changed. Mend the file and run this again")


class JsonPart(Part):
    """`header` is what the file needs besides navkg's entries. With no more than that left, the file goes."""

    header: Mapping[str, Any] = _NOTHING
    comments: bool = False
    trailing_commas: bool = False

    def document(self, text: str) -> dict[str, Any]:
        if not text.strip():
            return {}
        try:
            document = json_edit.parse(text, comments=self.comments, trailing_commas=self.trailing_commas)
        except ValueError as error:
            raise self.refusal(f"is not valid JSON ({error})") from None
        if not isinstance(document, dict):
            raise self.refusal("is not a JSON object")
        return document

    def at(self, text: str, route: Route, kind: type) -> Any:
        """The container at `route`, or None where there is none yet."""
        value: Any = self.document(text)
        for depth, key in enumerate(route, 1):
            if isinstance(key, str) and key not in value:
                return None
            value = value[key]
            wanted = kind if depth == len(route) else dict
            if not isinstance(value, wanted):
                name = ".".join(map(str, route[:depth]))
                raise self.refusal(f"has a `{name}` that is not {'a list' if wanted is list else 'an object'}")
        return value

    def put(self, text: str, route: tuple[str, ...], key: str | None, value: Any) -> str:
        """Add a member at `route`, making the containers on the way."""
        text = text if text.strip() else "{}\n"
        for name in self.header.keys() - self.document(text).keys():
            text = json_edit.add(text, (), name, self.header[name])
        if self.at(text, route, list if key is None else dict) is None:
            return self.put(text, route[:-1], route[-1], [value] if key is None else {key: value})
        return json_edit.add(text, route, key, value)

    def take(self, text: str, route: Route) -> str:
        """Remove the member at `route`, and the containers that this leaves empty."""
        text = json_edit.remove(text, route)
        value: Any = self.document(text)
        if len(route) == 1:
            has_comment = text.count("/") > str(value).count("/")
            return "" if value == self.header and not has_comment else text
        for key in route[:-1]:
            value = value[key]
        return text if value else self.take(text, route[:-1])


class Hook(Record):
    """navkg's hook `name`, run on the host's `event` where `matcher` matches."""

    name: str
    event: str
    matcher: str | None = None

    def bare_command(self, host: str) -> str:
        return f"navkg hook {self.name} --host {host}"

    def command(self, host: str) -> str:
        # `; exit 0` is the one way to ignore a missing program that sh and every PowerShell share.
        return f"{self.bare_command(host)}; exit 0"


class Hooks(JsonPart):
    """`handler` is the host's entry for one command; with `grouped`, entries sit in groups that hold the matcher."""

    host: str
    hooks: tuple[Hook, ...]
    handler: Mapping[str, Any]
    grouped: bool = True

    def added(self, text: str) -> str:
        for hook in self.hooks:
            if hook.command(self.host) not in self.commands(text, hook.event):
                text = self.put(text, ("hooks", hook.event), None, self._entry(hook))
        return text

    def removed(self, text: str) -> str:
        while route := next(self._own_routes(text), None):
            text = self.take(text, route)
        return text

    def commands(self, text: str, event: str) -> list[str]:
        """Every command that the file runs on `event`, whoever wrote it."""
        return [command for _, command in self._handlers(text, event)]

    def _entry(self, hook: Hook) -> dict[str, Any]:
        values = {"command": hook.command(self.host), "bare": hook.bare_command(self.host), "name": hook.name}
        handler = {key: item.format(**values) if isinstance(item, str) else item for key, item in self.handler.items()}
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return {**matcher, "hooks": [handler]} if self.grouped else {**handler, **matcher}

    def _own_routes(self, text: str) -> Iterator[Route]:
        for event, entries in (self.at(text, ("hooks",), dict) or {}).items():
            if isinstance(entries, list):  # Gemini keeps switches beside the events
                yield from (route for route, command in self._handlers(text, event) if _OWN_COMMAND.fullmatch(command))

    def _handlers(self, text: str, event: str) -> Iterator[tuple[Route, str]]:
        for at, entry in enumerate(self.at(text, ("hooks", event), list) or ()):
            route: tuple[str | int, ...] = ("hooks", event, at)
            group = entry.get("hooks") if isinstance(entry, dict) else None
            handlers = group if isinstance(group, list) else [entry]
            for position, handler in enumerate(handlers):
                command = handler.get("command") or handler.get("bash") if isinstance(handler, dict) else None
                if isinstance(command, str):  # a group goes with its only handler
                    yield (route if len(handlers) == 1 else (*route, "hooks", position)), command


class Plugin(Hooks):
    """A script that runs the hooks, for a host that takes no commands. Without its first line, it is someone's own."""

    handler: Mapping[str, Any] = _NOTHING

    def added(self, text: str) -> str:
        if text and not self._is_navkgs(text) and "navkg" not in text:
            raise self.refusal("is another plugin")
        return self._script().replace("\n", newline_of(text)) if not text or self._is_navkgs(text) else text

    def removed(self, text: str) -> str:
        return "" if self._is_navkgs(text) else text

    def commands(self, text: str, event: str) -> list[str]:
        hooks = [hook for hook in self.hooks if hook.event == event]
        if with_lf(text) == self._script():
            return [hook.command(self.host) for hook in hooks]
        return [] if self._is_navkgs(text) else [hook.bare_command(self.host) for hook in hooks if event in text]

    def document(self, text: str) -> dict[str, Any]:
        return {}

    def _script(self) -> str:
        return shipped_text(f"hooks/{self.host}.js")

    def _is_navkgs(self, text: str) -> bool:
        return text.startswith(f"// Written by `navkg install {self.host}`")


class Server(Part):
    """An MCP entry. One named navkg that someone wrote or changed is theirs: it is neither replaced nor removed."""

    entry: Mapping[str, Any] = SERVER

    @abstractmethod
    def found(self, text: str) -> Any: ...


class JsonServer(JsonPart, Server):
    key: str = "mcpServers"

    def found(self, text: str) -> Any:
        return (self.at(text, (self.key,), dict) or {}).get("navkg")

    def added(self, text: str) -> str:
        return text if self.found(text) is not None else self.put(text, (self.key,), "navkg", self.entry)

    def removed(self, text: str) -> str:
        return self.take(text, (self.key, "navkg")) if self.found(text) == self.entry else text


class TomlServer(Server):
    _TABLE = '[mcp_servers.navkg]\ncommand = "navkg"\nargs = ["mcp"]'

    def found(self, text: str) -> Any:
        servers = self._document(text, "is not valid TOML").get("mcp_servers", {})
        if not isinstance(servers, dict):
            raise self.refusal("has an `mcp_servers` that is not a table")
        return servers.get("navkg")

    def added(self, text: str) -> str:
        if self.found(text) is not None:
            return text
        text = _appended(text, self._TABLE)
        self._document(text, "keeps `mcp_servers` inline, where no table can be added")
        return text

    def removed(self, text: str) -> str:
        table = re.search("^" + r"\r?\n".join(map(re.escape, self._TABLE.splitlines())) + r"(?=\r?$)", text, re.M)
        return _without(text, *table.span()) if self.found(text) == self.entry and table else text

    def _document(self, text: str, cause: str) -> dict[str, Any]:
        try:
            return tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise self.refusal(f"{cause} ({error})") from None


class Instructions(Part):
    """`header` opens a file that navkg makes."""

    header: str = ""

    def added(self, text: str) -> str:
        block = f"{markdown.BEGIN}\n{shipped_text('hooks/instructions.md')}{markdown.END}"
        if not (present := self.block(text)):
            return _appended(text or self.header, block)
        return text[: present.start()] + block.replace("\n", newline_of(text)) + text[present.end() :]

    def removed(self, text: str) -> str:
        while present := self.block(text):
            text = _without(text, *present.span())
            if with_lf(text) == self.header:
                return ""
        return text

    def block(self, text: str) -> re.Match[str] | None:
        rest = markdown.without_own_block(text)
        for number, line in enumerate(rest.splitlines(), 1):
            if line.rstrip() in (markdown.BEGIN, markdown.END):
                raise self.refusal(f"has `{line.rstrip()}` on line {number} without its other half")
        return markdown.BLOCK.search(text)


def _appended(text: str, block: str) -> str:
    """`block` after a blank line. The file ends as it did, with or without a line break, which lets it be undone."""
    newline = newline_of(text)
    block = block.replace("\n", newline)
    if not text:
        return block + newline
    return text + newline + block + newline if text.endswith(newline) else text + newline * 2 + block


def _without(text: str, start: int, end: int) -> str:
    newline = newline_of(text)
    before, after = text[:start], text[end:]
    if not after:
        return before.removesuffix(newline).removesuffix(newline)
    after = after.removeprefix(newline)
    # The blank line goes too, unless it is now all that parts two paragraphs.
    separated = not after or after.startswith(newline)
    return (before.removesuffix(newline) if separated and before.endswith(newline * 2) else before) + after
