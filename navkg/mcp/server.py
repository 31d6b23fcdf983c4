"""Serve the tools over stdio, with lean schemas and errors that say what to do next."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any

import anyio
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.stdio import stdio_server
from mcp.types import Tool, ToolAnnotations

from navkg.base.errors import NavkgError
from navkg.base.escaping import escape_tags
from navkg.base.shipped import __version__
from navkg.mcp.handshake import relay_without_stale_probe
from navkg.mcp.session import ToolSession
from navkg.mcp.tools import CodeTool, ReadingTools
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
# The API's messages speak of the command line.
_IN_TOOL_WORDS = (
    (r"--allow-new-concept", "allow_new_concept=true"),
    (r"`navkg inbox`", "query with kind=inbox"),
    (r"`navkg spec update`", "the edit tool's findings"),
    (r"`navkg entity add[^`]*`", "allow_new_concept=true"),
    (r"`navkg code (search|relations|traverse)\b[^`]*`", r"the code tool's \1 action"),
    (r"`navkg (recall|query|show|capture|edit|confirm|resolve)\b[^`]*`", r"the \1 tool"),
)


class _Server(MCPServer[Any]):
    async def run_stdio_async(self) -> None:
        served, requests = anyio.create_memory_object_stream[Any]()
        async with stdio_server() as (received, replies), anyio.create_task_group() as tasks:
            tasks.start_soon(relay_without_stale_probe, received, served)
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


def create_server(root: str, agent: str | None = None) -> MCPServer[Any]:
    session = ToolSession(root, agent)
    reading, writing = ReadingTools(session), WritingTools(session)
    server = _Server("navkg", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools: list[tuple[Callable[..., str], ToolAnnotations]] = [
        (reading.recall, _READS),
        (reading.query, _READS),
        (reading.show, _READS),
        (writing.capture, _ADDS),
        (writing.edit, _REPLACES),
        (writing.confirm, _ADDS),
        (writing.resolve, _REPLACES),
        (CodeTool(session).code, _READS),
    ]
    for tool, hints in tools:
        description = " ".join((inspect.getdoc(tool) or "").split())
        # Text only: given structured content as well, Claude Code shows the model that alone.
        server.add_tool(_explained(tool, session), description=description, annotations=hints, structured_output=False)
    return server


def _explained(tool: Callable[..., str], session: ToolSession) -> Callable[..., str]:
    """The SDK withholds the message of any exception but its own."""

    @functools.wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            reply = tool(**arguments)
        except (NavkgError, OSError) as error:
            message = str(error)
            for pattern, replacement in _IN_TOOL_WORDS:
                message = re.sub(pattern, replacement, message)
            raise ToolError(escape_tags(message)) from error
        finally:
            warnings = session.take_warnings()
        return "\n".join([reply, *(escape_tags(f"Warning: {warning}") for warning in warnings)])

    return call


def _lean(schema: dict[str, Any]) -> dict[str, Any]:
    """Without the titles, defaults and null branches that pydantic adds, which every session would pay tokens for."""
    if "anyOf" in schema:
        schema = next(branch for branch in schema["anyOf"] if branch.get("type") != "null")
    lean = {key: value for key, value in schema.items() if key not in ("title", "default")}
    if "properties" in lean:
        lean["properties"] = {name: _lean(part) for name, part in lean["properties"].items()}
    return lean
