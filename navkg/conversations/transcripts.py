"""A host's transcript as what happened in it. These formats are internal, so a record that surprises is passed over."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader

from navkg.base.hints import Any, Literal, NamedTuple

Kind = Literal["user", "answer", "agent", "edit", "stop"]
Found = Iterator[tuple[Kind, str]]
Data = dict[str, Any]

_LINE_BYTES = 16 * 1024 * 1024  # a longer record is an image or a dump
_HEAD_LINES = 40
_EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit", "write_file", "replace", "create", "edit")
_PATH_KEYS = ("file_path", "notebook_path", "path")
_REJECTED, _FEEDBACK = "The user doesn't want to proceed", "the user said:\n"
_AFTER_FEEDBACK, _TOOL_LOADED = "\n\nNote: The user's next message", "Tool loaded."  # Claude Code's own words


class Event(NamedTuple):
    """`text` is what was said, or the path that was edited. An `answer` is the user's to a question in a dialog.

    A `stop` is an interruption or a rejected tool call. `offset` is where the record starts in its file.
    """

    kind: Kind
    text: str
    time: str
    offset: int


class Head(NamedTuple):
    """`folder` is where the agent worked, or "". In a `delegated` conversation, the prompts are a parent agent's."""

    conversation: str
    folder: str
    delegated: bool


def head(path: str) -> Head:
    conversation, folder, delegated = "", "", "subagents" in path.split(os.sep)[-3:-1]
    with open(path, "rb") as file:
        for _, (_, record) in zip(range(_HEAD_LINES), records(file, path), strict=False):
            inner = as_data(record.get("payload") if record.get("type") == "session_meta" else record.get("data"))
            named = record.get("sessionId") or inner.get("sessionId") or ("cwd" in inner and inner.get("id"))
            conversation = conversation or str(named or "")
            folder = str(record.get("cwd") or inner.get("cwd") or as_data(inner.get("context")).get("cwd") or "")
            delegated |= record.get("kind") == "subagent" or "subagent" in as_data(inner.get("source"))
            if folder:
                break
    if not folder:  # Gemini CLI names it beside the folder of chats
        with suppress(OSError), open(os.path.join(os.path.dirname(path), os.pardir, ".project_root"), "rb") as file:
            folder = os.fsdecode(file.read(4096)).strip()
    return Head(conversation or os.path.basename(path), folder, delegated)


def events(path: str, start: int = 0) -> Iterator[Event]:
    """From the record at `start` on."""
    with open(path, "rb") as file:
        file.seek(start)
        for offset, record in records(file, path):
            with suppress(AttributeError, KeyError, TypeError):
                for kind, text in happened(record):
                    if isinstance(text, str) and (text.strip() or kind == "stop"):
                        yield Event(kind, text, str(record.get("timestamp") or ""), offset)


def records(file: BufferedReader, path: str) -> Iterator[tuple[int, Data]]:
    if path.endswith(".json"):  # Gemini CLI's earlier form: one document
        whole = parsed(file.read(4 * _LINE_BYTES))
        messages = whole.get("messages")
        yield from ((0, as_data(record)) for record in [whole, *(messages if isinstance(messages, list) else ())])
        return
    offset = file.tell()
    while line := file.readline(_LINE_BYTES):
        yield offset, parsed(line)
        offset += len(line)


def parsed(line: bytes) -> Data:
    try:
        return as_data(json.loads(line))
    except (ValueError, RecursionError):  # such as a line that is still being written
        return {}


def as_data(value: object) -> Data:
    return value if isinstance(value, dict) else {}


def happened(record: Data) -> Found:
    kind = record.get("type") or record.get("role")
    if kind == "event_msg":
        return _codex(record["payload"])
    if "data" in record:
        return _copilot(str(kind), record["data"], is_delegated=bool(record.get("agentId")))
    if "message" in record or kind == "attachment":
        return _claude(record, str(kind))
    return _gemini(record, str(kind))


def text_of(content: Any) -> str:
    return content if isinstance(content, str) else "\n".join(part.get("text") or "" for part in content or ())


def _edited(tool: str, arguments: Data) -> Found:
    if tool in _EDITING_TOOLS:
        yield from (("edit", arguments[key]) for key in _PATH_KEYS if key in arguments)


def _claude(record: Data, kind: str) -> Found:
    if record.get("isSidechain") or record.get("isMeta") or record.get("isCompactSummary"):
        return
    if kind == "attachment":  # what was typed while the agent worked
        attached = record["attachment"]
        if attached["type"] == "queued_command" and attached.get("commandMode", "prompt") == "prompt":
            yield "user", text_of(attached["prompt"])
        return
    content = record["message"]["content"]
    parts = [] if isinstance(content, str) else content
    if kind == "assistant" and not record.get("isApiErrorMessage"):
        yield "agent", text_of(content)
        for call in (part for part in parts if part.get("type") == "tool_use"):
            yield from _edited(call["name"], call["input"])
    elif kind == "user":
        for result in (part for part in parts if part.get("type") == "tool_result"):
            yield from _claude_result(result, as_data(record.get("toolUseResult")))
        if (text := text_of(content)).strip() != _TOOL_LOADED:
            yield ("stop", "") if text.startswith("[Request interrupted") else ("user", text)


def _claude_result(result: Data, details: Data) -> Found:
    for question, answer in as_data(details.get("answers")).items():
        yield "agent", question
        yield "answer", answer
    if result.get("is_error") and (text := text_of(result.get("content"))).startswith(_REJECTED):
        yield "stop", ""
        if not (feedback := text.partition(_FEEDBACK)[2]).startswith("The user wants to clarify"):
            yield "user", feedback.partition(_AFTER_FEEDBACK)[0]


def _codex(event: Data) -> Found:
    item = event.get("item") if event["type"] == "item_completed" else event
    match as_data(item):
        case {"type": "UserMessage", "content": said} | {"type": "user_message", "message": said}:
            yield "user", text_of(said)
        case {"type": "AgentMessage", "content": said} | {"type": "agent_message", "message": said}:
            yield "agent", text_of(said)
        case {"type": "turn_aborted"} | {"status": "declined"}:
            yield "stop", ""
        case {"type": "FileChange" | "patch_apply_end", "changes": changes}:
            yield from (("edit", path) for path in changes)


def _gemini(record: Data, kind: str) -> Found:
    if kind == "user":
        yield "user", text_of(record.get("displayContent") or record["content"])
    elif kind == "gemini":
        yield "agent", text_of(record["content"])
        for call in record.get("toolCalls") or ():
            if call["status"] == "cancelled":
                yield "stop", ""
            elif call["status"] == "success":
                yield from _edited(call["name"], call["args"])
    elif kind == "info" and text_of(record["content"]).startswith("Request cancelled"):
        yield "stop", ""


def _copilot(kind: str, data: Data, *, is_delegated: bool) -> Found:
    if kind == "tool.execution_start":
        yield from _edited(data["toolName"], data["arguments"])
    elif kind == "tool.execution_complete":
        yield from (("edit", edit["path"]) for edit in data.get("fileEdits") or ())
    if is_delegated or data.get("parentToolCallId"):
        return
    if kind == "user.message" and data.get("source") in (None, "user"):
        yield "user", data["content"]
    elif kind == "assistant.message":
        yield "agent", data["content"]
    elif kind == "abort":
        yield "stop", ""
    elif kind == "permission.completed" and "user" in data["result"]["kind"] and "denied" in data["result"]["kind"]:
        yield "stop", ""
        yield "user", data["result"].get("feedback")
