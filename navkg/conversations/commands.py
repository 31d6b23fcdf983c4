"""The shell commands in a host's transcript, with their results. Only `learn` reads them: the hooks see them run."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote

from navkg.conversations.transcripts import Data, as_data, happened, parsed, records, text_of
from navkg.failures.results import from_copilot, from_gemini
from navkg.shell import FOLDER_KEYS, SHELL_TOOLS

_CODEX_ENDING = r"(?s)(?:[^\n]*\n){0,3}?(?:Process exited with code|Exit code:) (-?\d+)\n.{0,200}?Output:\n"

Results = Iterator[tuple[str, str, int]]  # a call, its output and its exit code


class Ran(NamedTuple):
    """With no `command`, it stands for an edit. `folder` may be relative, or ""."""

    time: str
    call: str = ""
    command: str = ""
    folder: str = ""
    output: str = ""
    code: int = 0


def commands(path: str) -> Iterator[Ran]:
    """Those that ended, each once."""
    reader, ended = _Reader(), set()
    with open(path, "rb") as file:
        for _, record in records(file, path):
            time = str(record.get("timestamp") or "")
            with suppress(AttributeError, KeyError, TypeError, ValueError):
                for call, output, code in reader.results(record):
                    if (started := reader.started.pop(call, None)) and call not in ended:
                        ended.add(call)
                        yield Ran(time, str(call), *started, str(output), code)
                if any(kind == "edit" for kind, _ in happened(record)):
                    yield Ran(time)


class _Reader:
    def __init__(self) -> None:
        self.started: dict[str, tuple[str, str]] = {}  # by call, the command and its folder

    def results(self, record: Data) -> Results:
        if "payload" in record:
            return self._codex(as_data(record["payload"].get("item")) or record["payload"])
        if "data" in record:
            return self._copilot(record["type"], record["data"])
        return self._claude(record) if "message" in record else self._gemini(record)

    def _start(self, call: str, tool: str, arguments: Any, folder: str = "") -> None:
        if tool.lower() not in SHELL_TOOLS or arguments.get("run_in_background") or arguments.get("is_background"):
            return
        command = arguments.get("command") or arguments["cmd"]
        folder = os.path.join(folder, next(filter(None, map(arguments.get, FOLDER_KEYS)), ""))
        self.started[call] = command if isinstance(command, str) else shlex.join(command), folder

    def _claude(self, record: Data) -> Results:
        content = record["message"]["content"]
        for part in () if isinstance(content, str) else content:
            if part["type"] == "tool_use":
                self._start(part["id"], part["name"], part["input"], record.get("cwd", ""))
            elif part["type"] == "tool_result" and part["tool_use_id"] in self.started:
                output = text_of(part.get("content"))
                if not part.get("is_error"):
                    yield part["tool_use_id"], output, 0
                elif output.startswith("Exit code "):  # the others were never run
                    yield part["tool_use_id"], output.partition("\n")[2], 1

    def _codex(self, item: Data) -> Results:
        match item:
            case {"type": "CommandExecution" | "exec_command_end", "exit_code": int(code)}:
                call, folder = item.get("call_id") or item["id"], item.get("cwd", "")
                folder = unquote(folder.removeprefix("file://")) if folder.startswith("file://") else folder
                self._start(call, "shell", item, folder)
                if item.get("status") != "declined":
                    yield call, item.get("aggregated_output") or "", code
            case {"type": "function_call", "call_id": call}:
                self._start(call, item["name"], parsed(item["arguments"].encode(errors="replace")))
            case {"type": "function_call_output", "call_id": call, "output": str(output)} if call in self.started:
                if ending := re.match(_CODEX_ENDING, output):
                    yield call, output[ending.end() :], int(ending[1])
                else:  # its earliest form
                    whole = parsed(output.encode(errors="replace"))
                    yield call, whole["output"], int(whole["metadata"]["exit_code"])

    def _gemini(self, record: Data) -> Results:
        for call in record.get("toolCalls") or ():
            if call["status"] == "success" and call["name"] in SHELL_TOOLS:
                self._start(call["id"], call["name"], call["args"])
                yield call["id"], *from_gemini(call["result"][0]["functionResponse"]["response"]["output"])

    def _copilot(self, kind: str, data: Data) -> Results:
        if kind == "tool.execution_start":
            self._start(data["toolCallId"], data["toolName"], data["arguments"])
        elif kind == "tool.execution_complete" and data["toolCallId"] in self.started:
            result = data["result"]  # whose `content` also has what hooks added
            if ended := from_copilot(result.get("detailedContent") or result["content"]):
                yield data["toolCallId"], *ended
