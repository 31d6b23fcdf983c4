"""Serve the tools over stdio, with lean schemas and errors that say what to do next."""

import functools
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from anyio.streams.memory import MemoryObjectSendStream
from mcp.server.mcpserver import Context, ListRoots, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.stdio import stdio_server
from mcp.types import ListRootsResult, Tool, ToolAnnotations

from navkg.base.errors import NavkgError, Remedy
from navkg.base.escaping import escape_tags
from navkg.base.secrets import withheld
from navkg.base.shipped import __version__
from navkg.mcp.session import ToolSession
from navkg.mcp.tools import ReadingTools
from navkg.mcp.writing import WritingTools

_INSTRUCTIONS = (
    "This repository's memory: its constraints, pitfalls, decisions, tasks and code graph. "
    "Use recall before working on a feature or file, and capture what the next session could not work out from the "
    "code. Check a doubted memory, then confirm, edit and confirm, or resolve it. Paths are from the project root."
)
_READS = ToolAnnotations(read_only_hint=True, destructive_hint=False)
# Codex asks before any write that may reach an open world, and refuses it where there is no one to ask.
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_REPLACES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)
_QUEUED_SECONDS = 0.2  # what was sent during the start has arrived by then
_REMEDIES = {
    Remedy.ADD_ENTITY: "the capture tool's allow_new_concept=true adds one",
    Remedy.ALLOW_CONCEPT: "Pass allow_new_concept=true to register a new one",
    Remedy.FIND_NOTE: "the query tool finds ids",
    Remedy.FIND_SYMBOL: "the code tool's search action finds symbols",
    Remedy.LIST_INBOX: "query with kind=inbox lists those that are",
    Remedy.RESOLVE_AFTER: "capture without superseding it, then give the resolve tool its id and superseded_by",
    Remedy.UPDATE_SPEC: "change it with the edit tool's findings",
}


class _Tools(ReadingTools, WritingTools):
    pass


class _Server(MCPServer[Any]):
    async def run_stdio_async(self) -> None:
        served, requests = anyio.create_memory_object_stream[Any]()
        async with stdio_server() as (received, replies), anyio.create_task_group() as tasks:
            tasks.start_soon(_relay_without_stale_probe, received, served)
            server = self._lowlevel_server
            await server.run(requests, replies, server.create_initialization_options())

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        return [tool.model_copy(update={"input_schema": _lean(tool.input_schema)}) for tool in tools]

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        # The SDK would drop a misspelt argument silently, and with it what the agent meant to save.
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := sorted(arguments.keys() - known.keys())):
                raise ToolError(
                    escape_tags(f"{name} has no argument {', '.join(unknown)}; it takes {', '.join(known)}")
                )
        return await super().call_tool(name, arguments, context)


async def _relay_without_stale_probe(received: Any, served: MemoryObjectSendStream[Any]) -> None:
    """Let in a client that gave up waiting while the server started.

    It probes for the newer protocol, hears nothing in time, and sends the older `initialize`. The SDK would settle on
    the newer protocol at the probe, and then refuse the handshake.
    """
    async with served:
        opening = []
        with suppress(anyio.EndOfStream):
            opening.append(await received.receive())
            with anyio.move_on_after(_QUEUED_SECONDS):
                while _method(opening[0]) == "server/discover" and _method(opening[-1]) != "initialize":
                    opening.append(await received.receive())
        for message in opening[-1:] if opening and _method(opening[-1]) == "initialize" else opening:
            await served.send(message)
        async for message in received:
            await served.send(message)


def _method(received: object) -> str | None:
    """A line that isn't JSON arrives as an exception, and a response has no method."""
    return getattr(getattr(received, "message", None), "method", None)


def create_server(root: str, agent: str | None = None, *, is_given: bool = True) -> MCPServer[Any]:
    """Unless `root` is given by the user, it is only where the host happened to start the server."""
    session = _Tools(root, agent, is_given=is_given)
    server = _Server("navkg", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools: list[tuple[Callable[..., str], ToolAnnotations]] = [
        (session.recall, _READS),
        (session.query, _READS),
        (session.show, _READS),
        (session.capture, _ADDS),
        (session.edit, _REPLACES),
        (session.confirm, _ADDS),
        (session.resolve, _REPLACES),
        (session.code, _READS),
    ]
    for tool, hints in tools:
        description = " ".join((inspect.getdoc(tool) or "").split())
        # Text only: given structured content as well, Claude Code shows the model that alone.
        server.add_tool(_explained(tool, session), description=description, annotations=hints, structured_output=False)
    return server


def _explained(tool: Callable[..., str], session: ToolSession) -> Callable[..., str]:
    """The SDK withholds the message of any exception but its own."""

    def ask_for_roots(context: Context[Any, Any]) -> ListRoots | ListRootsResult:
        offered = context.client_capabilities
        can_say = offered is not None and offered.roots is not None
        return ListRoots() if can_say and session.projects.needs_folders else ListRootsResult(roots=[])

    @functools.wraps(tool)
    def call(client: ListRootsResult, **arguments: Any) -> str:
        try:
            reply = session.answer(tool, arguments, [_folder(str(root.uri)) for root in client.roots])
        except NavkgError as error:
            message = error.with_advice(_REMEDIES[error.remedy]) if error.remedy else str(error)
            raise ToolError(escape_tags(withheld(message))) from error
        except OSError as error:
            raise ToolError(escape_tags(str(error))) from error
        finally:
            warnings = session.take_warnings()
        return withheld("\n".join([reply, *(escape_tags(f"Warning: {warning}") for warning in warnings)]))

    # The SDK fills in this parameter, in either protocol, and keeps it out of the schema.
    asked, signature = Annotated[ListRootsResult, Resolve(ask_for_roots)], inspect.signature(tool)
    client = inspect.Parameter("client", inspect.Parameter.KEYWORD_ONLY, annotation=asked)
    call.__annotations__ = {**tool.__annotations__, "client": asked}
    vars(call)["__signature__"] = signature.replace(parameters=[*signature.parameters.values(), client])
    return call


def _folder(uri: str) -> str:
    return url2pathname(urlsplit(uri).path)


def _lean(schema: dict[str, Any]) -> dict[str, Any]:
    """Without the titles, defaults and null branches that pydantic adds, which every session would pay tokens for."""
    if "anyOf" in schema:
        schema = next(branch for branch in schema["anyOf"] if branch.get("type") != "null")
    lean = {key: value for key, value in schema.items() if key not in ("title", "default")}
    if "properties" in lean:
        lean["properties"] = {name: _lean(part) for name, part in lean["properties"].items()}
    return lean
