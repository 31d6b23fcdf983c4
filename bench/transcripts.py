"""Real Claude Code conversations as hook payloads, from a repository that publishes them with the Entire CLI."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BRANCH = "entire/checkpoints/v1"
NOT_TYPED = ("<command-", "[Request interrupted", "This session is being continued", "<bash-", "<teammate-")
_EDITS = ("Edit", "MultiEdit", "Write")

Event = tuple[str, dict[str, Any]]  # a hook's name and its payload


def conversations(repository: str) -> list[list[Event]]:
    """The oldest first."""
    found = {name: list(_events(session, _records(data.splitlines()))) for name, session, data in _longest(repository)}
    return [found[name] for name in sorted(found)]


def events_in(path: Path) -> list[Event]:
    return list(_events(path.stem, _records(path.read_bytes().splitlines())))


def write_out(repository: str, folder: Path) -> list[Path]:
    """The transcripts as files, the oldest first."""
    folder.mkdir(parents=True)
    for name, _, data in _longest(repository):
        (folder / f"{name}.jsonl").write_bytes(data)
    return sorted(folder.iterdir())


def _longest(repository: str) -> Iterator[tuple[str, str, bytes]]:
    """A name that sorts by time, the session and its transcript. Each checkpoint holds its conversation so far."""
    listed = _git(repository, "ls-tree", "-r", "-l", BRANCH).decode().splitlines()
    sized = (line.split()[2:4] for line in listed if line.endswith("/full.jsonl"))
    blobs = {(int(size), blob) for blob, size in sized if size.isdigit()}  # a partial clone lacks some
    seen = set()
    for _, blob in sorted(blobs, reverse=True):
        data = _git(repository, "cat-file", "blob", blob)
        records = _records(data.splitlines())
        first = next((record for record in records if "sessionId" in record and "timestamp" in record), None)
        if first and (session := first["sessionId"]) not in seen:
            seen.add(session)
            yield f"{first['timestamp'][:19].replace(':', '')}_{session}", session, data


def _git(repository: str, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=True).stdout


def _records(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if isinstance(record, dict):
            yield record


def _events(session: str, records: Iterator[dict[str, Any]]) -> Iterator[Event]:
    calls = {}
    for record in records:
        if record.get("type") not in ("user", "assistant") or record.get("isMeta") or record.get("isSidechain"):
            continue
        content = record.get("message", {}).get("content") or []
        for part in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if part["type"] == "tool_use":
                calls[part["id"]] = part
            elif part["type"] == "tool_result" and (call := calls.get(part.get("tool_use_id"))):
                yield from _tool_events(session, record.get("cwd", ""), call, part)
            elif part["type"] == "text" and record["type"] == "user" and not part["text"].startswith(NOT_TYPED):
                yield "prompt", {"session_id": session, "prompt": part["text"]}


def _tool_events(session: str, folder: str, call: dict[str, Any], result: dict[str, Any]) -> Iterator[Event]:
    content = result.get("content") or ""
    output = content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
    payload = {
        "session_id": session,
        "cwd": folder,
        "tool_name": call["name"],
        "tool_input": call["input"],
        "tool_use_id": call["id"],
    }
    if call["name"] == "Bash" and not result.get("is_error"):
        yield "shell", {**payload, "tool_response": {"stdout": output}}
    elif call["name"] == "Bash" and output.startswith("Exit code "):  # the others were never run
        yield "shell", {**payload, "error": output}
    elif call["name"] in _EDITS and not result.get("is_error"):
        path = str(call["input"].get("file_path", "")).removeprefix(f"{folder}/")
        yield "file", {**payload, "tool_input": {"file_path": path, "new_string": ""}}
