"""Run a hook's command as its host would, against a scratch project whose memories it has to bring up."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from navkg.git.run import find_program
from navkg.install.hosts import Host
from navkg.install.parts import SERVER, Hook
from navkg.kb import KnowledgeBase

_TIMEOUT_SECONDS = 20
_FILE = "probe.txt"
_MEMORIES = ".agent/knowledge/memories"
_ERROR = "WiringError: the probe cable is unplugged"
_PITFALL = f"---\nid: probe-shell\nsummary: A test of shell\nsymptoms:\n  - '{_ERROR}'\n---\n"
_GUARDED = {"command": "probe --unplug"}
_GUARD = "---\nid: probe-command\nsummary: A test of command\nforbid_command: probe --unplug\n---\n"
# One constraint for each other hook: constraints surface whatever the ranking and the budget.
_SCOPES = {"session-start": "", "prompt": "concepts: [wiring]\n", "file": f"anchors:\n  - path: {_FILE}\n"}
_TOOLS = {"claude": "Read", "cursor": "Read", "gemini": "read_file", "opencode": "read"}


class Probe:
    def __init__(self, root: str, scratch: str) -> None:
        self._root, self._scratch = root, scratch
        self._environment = {name: value for name, value in os.environ.items() if not name.startswith("NAVKG_")}
        self._environment["XDG_CACHE_HOME"] = os.path.join(scratch, ".git")  # where the list of guards goes
        self._server_trouble: str | None = None

    def hook_trouble(self, host: Host, hook: Hook) -> str:
        """Why the hook doesn't work, or "". Runs navkg's own command line, never one that a repository supplies."""
        shell = ["powershell", "-NoProfile", "-Command"] if os.name == "nt" else ["/bin/sh", "-c"]
        stdout, failure = self._run([*shell, hook.command(host.name)], json.dumps(self._payload(host, hook)))
        if hook.name in ("stop", "compact"):
            return failure or (f"it printed {stdout[:80]!r}" if stdout else "")
        if f"probe-{hook.name}" in _context(host, hook, stdout):
            return ""
        return failure or f"it didn't give a test memory in {host.title}'s format"

    def server_trouble(self) -> str:
        """Why the MCP server doesn't start, or "". With no input, a sound one starts and stops."""
        if self._server_trouble is None:
            self._server_trouble = self._run(["navkg", *SERVER["args"]], "", quiet=False)[1]
        return self._server_trouble

    def _run(self, command: list[str], stdin: str, *, quiet: bool = True) -> tuple[str, str]:
        """The output, and the last words of a command that failed or that should have been `quiet`."""
        if (program := command[0] if os.path.isabs(command[0]) else find_program(command[0])) is None:
            return "", f"{command[0]} can't be started: it is not on PATH"
        try:
            done = subprocess.run(
                [program, *command[1:]],
                cwd=self._root,
                env=self._environment,
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return "", f"it didn't finish in {_TIMEOUT_SECONDS} seconds"
        except OSError as error:
            return "", f"{command[0]} can't be started: {error.strerror}"
        said = done.stderr.strip().rpartition("\n")[2]
        return done.stdout, (said or f"it exited {done.returncode}") if done.returncode else said if quiet else ""

    def _payload(self, host: Host, hook: Hook) -> dict[str, Any]:
        session, path = f"{host.name}-{hook.name}-{hook.event}", os.path.join(self._scratch, _FILE)
        prompt = "Check the wiring"
        if host.name == "copilot":
            tool = {"toolName": "view", "toolArgs": json.dumps({"path": path})}
            asked = {"prompt": prompt, "transformedPrompt": prompt}
            command = {"toolName": "bash", "toolArgs": _GUARDED}
            own: dict[str, Any] = {"prompt": asked, "file": tool, "command": command, "shell": _failure(host, hook)}
            return {"sessionId": session, "timestamp": 0, "cwd": self._scratch, **own.get(hook.name, {})}
        common: dict[str, Any] = {"session_id": session, "cwd": self._scratch}
        if host.name == "cursor":
            common = {"conversation_id": session, "workspace_roots": [self._scratch], "cursor_version": "0"}
        patch = {"command": f"*** Begin Patch\n*** Update File: {_FILE}\n*** End Patch"}
        extras: dict[str, dict[str, Any]] = {
            "session-start": {"source": "startup"},
            "prompt": {"prompt": prompt},
            "file": {
                "tool_name": _TOOLS.get(host.name, "apply_patch"),
                "tool_input": patch if host.name == "codex" else {"file_path": path},
            },
            "command": {"tool_name": _failure(host, hook)["tool_name"], "tool_input": _GUARDED},
            "shell": _failure(host, hook),
            "compact": {"trigger": "manual"},
        }
        return {**common, "hook_event_name": hook.event, **extras.get(hook.name, {})}


@contextmanager
def probe(root: str) -> Iterator[Probe]:
    with tempfile.TemporaryDirectory(prefix="navkg-check-") as folder:
        scratch = os.path.realpath(folder)
        # .git/HEAD keeps the cache and the usage counts in the scratch folder.
        files = {_FILE: "", ".git/HEAD": "ref: refs/heads/main\n", f"{_MEMORIES}/pitfalls/shell.md": _PITFALL}
        files[f"{_MEMORIES}/constraints/command.md"] = _GUARD
        for name, scope in _SCOPES.items():
            header = f"id: probe-{name}\nsummary: A test of {name}\n{scope}"
            files[f"{_MEMORIES}/constraints/{name}.md"] = f"---\n{header}---\n"
        for path, text in files.items():
            os.makedirs(os.path.dirname(os.path.join(scratch, path)), exist_ok=True)
            with open(os.path.join(scratch, path), "w", encoding="utf-8") as file:
                file.write(text)
        KnowledgeBase(scratch).list()  # a warm cache, so that a slow machine doesn't read as a broken hook
        yield Probe(root, scratch)


def _failure(host: Host, hook: Hook) -> dict[str, Any]:
    """A failed command, as this host reports it."""
    command = {"command": "make"}
    if host.name == "copilot":
        result = {"textResultForLlm": f"{_ERROR}\n<shellId: 0 completed with exit code 1>"}
        return {"toolName": "bash", "toolArgs": command, "toolResult": result}
    cursor = {"tool_output": json.dumps({"exitCode": 1, "stderr": _ERROR})}
    reports: dict[str, dict[str, Any]] = {
        "claude": {"tool_name": "Bash", "error": f"Exit code 1\n{_ERROR}"},
        "codex": {"tool_name": "Bash", "tool_response": _ERROR},
        "cursor": {"tool_name": "Shell", **(cursor if hook.event == "postToolUse" else {"error_message": _ERROR})},
        "gemini": {"tool_name": "run_shell_command", "tool_response": {"llmContent": f"{_ERROR}\nExit Code: 1"}},
        "opencode": {"tool_name": "bash", "tool_response": {"output": _ERROR, "exitCode": 1}},
    }
    return {"tool_input": command, **reports[host.name]}


def _context(host: Host, hook: Hook, stdout: str) -> str:
    """The text that the host would hand to its model."""
    try:
        reply = json.loads(stdout)
        if hook.name == "command":
            return _refusal(host, reply)
        if host.name == "cursor":
            return str(reply["additional_context"])
        if host.name == "copilot":
            return str(reply["modifiedTransformedPrompt" if hook.name == "prompt" else "additionalContext"])
        specific = reply["hookSpecificOutput"]
        is_heard = host.name == "opencode" or specific["hookEventName"] == hook.event
        return str(specific["additionalContext"]) if is_heard else ""
    except (ValueError, KeyError, TypeError):
        return ""


def _refusal(host: Host, reply: dict[str, Any]) -> str:
    keys = {"cursor": ("permission", "agent_message"), "gemini": ("decision", "reason")}
    decision, reason = keys.get(host.name, ("permissionDecision", "permissionDecisionReason"))
    fields = reply["hookSpecificOutput"] if host.name in ("claude", "codex", "opencode") else reply
    return str(fields[reason]) if fields[decision] == "deny" else ""
