"""A real Claude Code conversation, replayed in a scratch project with every hook that `navkg install` wires."""

import json
import re
import statistics
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import NAVKG, YARDSTICK, Case
from transcripts import NOT_TYPED

from navkg import KnowledgeBase
from navkg.conversations.transcripts import head, parsed, text_of
from navkg.install.hosts import HOSTS

_FILES_TO_A_MEMORY = 3

Event = tuple[str, dict[str, Any]]  # the host's name for it, and what it adds to the payload


def replay(root: Path, transcripts: list[Path]) -> list[tuple[str, str]]:
    """The rows of a table. Each hook runs once, and the yardstick after each of the host's events that has one."""
    yardstick, yardsticks = Case(YARDSTICK, root, 0), []
    calls: dict[str, float] = {}
    others = 0.0
    for transcript in transcripts:
        session = uuid.uuid4().hex
        live = root.with_name(f"{session}.jsonl")
        text = transcript.read_text(encoding="utf-8", errors="replace")
        lines = text.replace(head(str(transcript)).folder or str(root), str(root)).encode().splitlines(keepends=True)
        _make_files(root, lines)
        for event, fields in _events(lines, live):
            fields |= {"hook_event_name": event, "session_id": session, "cwd": str(root), "transcript_path": str(live)}
            seconds = sum(
                Case((NAVKG, "hook", hook.name, "--host", "claude"), root, 1, stdin=json.dumps(fields).__str__).run()[0]
                for hook in HOSTS["claude"].hooks.hooks
                if hook.event == event and re.fullmatch(hook.matcher or ".*", fields.get("tool_name", ""))
            )
            yardsticks += [yardstick.run()[0]] if seconds else []
            if call := fields.get("tool_use_id"):
                calls[call] = calls.get(call, 0) + seconds
            else:
                others += seconds
    total, hooked = sum(calls.values()), sum(map(bool, calls.values()))
    means = {
        f"Each of {len(calls):,} tool calls": total / len(calls),
        f"Each of the {hooked:,} that have a hook": total / hooked,
        "Each tool call, with its share of start-ups, prompts and stops": (total + others) / len(calls),
    }
    return [
        (name, f"{1000 * mean:.0f} ms ({mean / statistics.mean(yardsticks):.2f} Y)") for name, mean in means.items()
    ]


def _make_files(root: Path, lines: list[bytes]) -> None:
    """Those that the conversation read or changed, as it first saw them. Every third gets a memory."""
    texts: dict[Path, str] = {}
    for result in (found for line in lines if isinstance(found := parsed(line).get("toolUseResult"), dict)):
        file = result.get("file", result)
        if (path := Path(file.get("filePath", "/")).resolve()).is_relative_to(root) and not path.exists():
            texts.setdefault(path, file.get("originalFile") or file.get("content") or "")
    for number, (path, text) in enumerate(texts.items()):
        if (name := path.relative_to(root).as_posix()).startswith("."):
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")
        if number % _FILES_TO_A_MEMORY == 0:
            KnowledgeBase(root).capture(f"A change to {name} needs a restart", type="pitfall", anchors=[name])
    time.sleep(0.1)  # a note that was written within a clock tick is read again
    Case((NAVKG, "build"), root, 1).run()


def _events(lines: list[bytes], live: Path) -> Iterator[Event]:
    """The transcript grows as they come."""
    yield "SessionStart", {"source": "startup"}
    calls, is_working = {}, False
    for line in lines:
        record = parsed(line)
        is_talk = record.get("type") in ("user", "assistant") and not (
            record.get("isMeta") or record.get("isSidechain")
        )
        content = record["message"]["content"] if is_talk else []
        for part in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if part["type"] == "tool_use":
                calls[part["id"]] = {"tool_name": part["name"], "tool_input": part["input"], "tool_use_id": part["id"]}
                yield "PreToolUse", dict(calls[part["id"]])
            elif part["type"] == "tool_result" and (call := calls.get(part["tool_use_id"])):
                output = text_of(part.get("content"))
                if not part.get("is_error"):
                    yield "PostToolUse", call | {"tool_response": record.get("toolUseResult", {"stdout": output})}
                elif output.startswith("Exit code "):  # the others were never run
                    yield "PostToolUseFailure", call | {"error": output}
            elif part["type"] == "text" and record["type"] == "user" and not part["text"].startswith(NOT_TYPED):
                yield from [("Stop", {})] * is_working
                yield "UserPromptSubmit", {"prompt": part["text"]}
                is_working = True
        with live.open("ab") as file:
            file.write(line)
    yield "Stop", {}
