"""One hook call, whatever host made it: what its payload says, and how that host wants the answer."""

import _thread
import json
import os

from navkg.base.errors import InvalidInputError
from navkg.base.hints import Any
from navkg.base.limits import HOST_BYTES
from navkg.shell import SHELL_TOOLS

HOST_NAMES = ("claude", "codex", "cursor", "gemini", "copilot", "opencode")
_CODEX_CAP_BYTES = 7_000  # its cap is 2,500 tokens, and ids and paths take one for every three bytes
_EVENTS = {"session-start": "SessionStart", "prompt": "UserPromptSubmit", "file": "PostToolUse", "shell": "PostToolUse"}
_GEMINI_EVENTS = {"session-start": "SessionStart", "prompt": "BeforeAgent", "file": "AfterTool", "shell": "AfterTool"}
_ALSO_ANSWERED = {("session-start", "SubagentStart"), ("file", "PreToolUse"), ("shell", "PostToolUseFailure")}
_COMMAND_KEYS = ("command", "cmd", "input", "patch")
_TIMEOUT_SECONDS = 0.5
_MAX_BYTES = 16 * 1024 * 1024


class Call:
    """`host` is whoever is really calling: Cursor, Copilot and Codex also run hooks that were made for Claude."""

    def __init__(self, hook: str, host: str | None, payload: dict[str, Any]) -> None:
        self.hook, self.payload = hook, payload
        self.host = host or "claude"
        if host == "claude" and "cursor_version" in payload:
            self.host = "cursor"
        elif host == "claude" and "timestamp" in payload and "permission_mode" not in payload:
            self.host = "copilot"
        elif host == "claude" and ("turn_id" in payload or _is_rollout(self.text("transcript_path"))):
            self.host = "codex"
        self.cap = _CODEX_CAP_BYTES if self.host == "codex" else HOST_BYTES

    def text(self, *keys: str) -> str:
        """The first of these fields that holds any text."""
        return next((value for key in keys if isinstance(value := self.payload.get(key), str) and value), "")

    @property
    def arguments(self) -> dict[str, Any]:
        """The tool's. Copilot may send them as JSON in a string, and a patch as bare text."""
        given = self.payload.get("tool_input", self.payload.get("toolArgs"))
        return as_object(given) or ({"input": given} if isinstance(given, str) else {})

    @property
    def is_shell(self) -> bool:
        """VS Code ignores matchers, and calls for every tool."""
        return self.text("tool_name", "toolName").lower() in ("", *SHELL_TOOLS)

    @property
    def is_powershell(self) -> bool:
        return self.text("tool_name", "toolName").lower() == "powershell"

    @property
    def session(self) -> str:
        return self.text("conversation_id", "session_id", "sessionId")

    @property
    def folders(self) -> list[str]:
        """Where the agent is working, the likeliest first."""
        roots = self.payload.get("workspace_roots")
        named = [self.text("cwd"), *(roots if isinstance(roots, list) else ())]
        return [folder for folder in named if isinstance(folder, str) and os.path.isdir(folder)] or ["."]

    @property
    def is_heard(self) -> bool:
        """Copilot drops what other prompt events print. A memory given there would count as shown, and never be."""
        return (self.host, self.hook) != ("copilot", "prompt") or bool(self.text("transformedPrompt"))

    def reply(self, context: str) -> str:
        """Context alone: no key here allows, denies or blocks anything."""
        from navkg.base.secrets import withheld  # most hooks have nothing to say

        context = withheld(context)
        if self.host == "gemini":
            context = _with_wide_brackets(context)
        event = self.text("hook_event_name", "hookEventName")
        name = (_GEMINI_EVENTS if self.host == "gemini" else _EVENTS)[self.hook]
        if (self.host, self.hook, event) == ("claude", "shell", "") and "tool_response" not in self.payload:
            name = "PostToolUseFailure"
        specific = {"hookEventName": event if (self.hook, event) in _ALSO_ANSWERED else name}
        reply: dict[str, Any] = {"hookSpecificOutput": {**specific, "additionalContext": context}}
        if self.host == "cursor":
            reply = {"additional_context": context}
        elif self.host == "copilot" and self.hook == "prompt":
            reply = {"modifiedTransformedPrompt": f"{self.text('transformedPrompt')}\n\n{context}"}
        elif self.host == "copilot":  # VS Code runs the same file, names the event and reads Claude Code's form
            reply = {"additionalContext": context, **(reply if event else {})}
        return json.dumps(reply, ensure_ascii=False)

    def refusal(self, reason: str) -> str:
        """The one decision that navkg makes: it never allows, asks or rewrites."""
        from navkg.base.secrets import withheld

        reason = withheld(reason)
        denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        reply: dict[str, Any] = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **denial}}
        if self.host == "cursor":
            reply = {"permission": "deny", "agent_message": reason, "user_message": reason}
        elif self.host == "gemini":
            reply = {"decision": "deny", "reason": reason}
        elif self.host == "copilot":  # as in `reply`
            reply = {**denial, **(reply if self.text("hook_event_name", "hookEventName") else {})}
        return json.dumps(reply, ensure_ascii=False)


def _is_rollout(transcript: str) -> bool:
    """Codex's start-up has no `turn_id`, but its transcripts have a name of their own."""
    return os.path.basename(transcript).startswith("rollout-")


def _with_wide_brackets(context: str) -> str:
    """Gemini CLI would turn `List<Item>` into HTML entities. Notes can't forge a tag with these either."""
    notes = context.replace("<navkg-memory>", "").replace("</navkg-memory>", "")
    legend = "\nWide angle brackets above stand for the ASCII ones." if "<" in notes or ">" in notes else ""
    return context.replace("<", "\uff1c").replace(">", "\uff1e") + legend


def command_of(arguments: dict[str, Any]) -> str:
    """As one line, where a host gives its words, such as ["bash", "-lc", SCRIPT]."""
    given = next((arguments[key] for key in _COMMAND_KEYS if isinstance(arguments.get(key), str | list)), "")
    if isinstance(given, str):
        return given
    import shlex

    return shlex.join(map(str, given))


def as_object(value: object) -> dict[str, Any]:
    """`value` if it is a JSON object, or the text of one. Empty otherwise."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def read_payload() -> dict[str, Any]:
    """Empty when there is no input. Doesn't wait for a host that never closes it."""
    data = _available_input()
    if not data.strip():
        return {}
    try:
        payload = json.loads(data.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"standard input is not JSON: {error}") from None
    if not isinstance(payload, dict):
        raise InvalidInputError("standard input is not a JSON object")
    return payload


def _available_input() -> bytes:
    if os.isatty(0):
        return b""
    data = bytearray()
    reading = _thread.allocate_lock()

    def read() -> None:
        try:
            while len(data) < _MAX_BYTES and (chunk := os.read(0, 1 << 16)):
                data.extend(chunk)
        except OSError:  # closed: the same as no input
            pass
        reading.release()

    # A thread, because select() can't wait on a pipe on Windows.
    reading.acquire()
    _thread.start_new_thread(read, ())
    reading.acquire(timeout=_TIMEOUT_SECONDS)
    return bytes(data)


def tail(path: str, size: int, *, end: int | None = None) -> bytes:
    """The last `size` bytes before `end`, or before the file's. Empty if there is no such file."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, (end or os.path.getsize(path)) - size))
            return file.read(size)
    except OSError:
        return b""
