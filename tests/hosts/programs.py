"""How each host is set up to talk to the scripted model, and what it calls its tools."""

import json
import os
import re
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from tests.hosts.model import SUMMARY, USER, Model, Step
from tests.hosts.terminal import ENTER, ESCAPE, UP, URL, isolated

MODULES = Path(__file__).with_name("node_modules")
_KEY = "dummy-key-that-opens-nothing"


class Host:
    """`ready` is on the screen once the host takes a prompt. The methods that return a step word a tool call."""

    asides = ()

    def __init__(self, repo, home):
        self.repo, self.home = repo, home
        self.model = Model(self.asides, pause=self.shell("sleep 1"))
        (home / "tmp").mkdir(parents=True)
        for path, content in self.settings().items():
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            (home / path).write_text(content if isinstance(content, str) else json.dumps(content))

    @classmethod
    def program(cls):
        return next(MODULES.glob(cls.executable), None)

    @contextmanager
    def started(self, *arguments):
        folders = [os.path.dirname(sys.executable), os.path.dirname(shutil.which("node")), "/usr/bin", "/bin"]
        environment = {"PATH": os.pathsep.join(folders), "HOME": str(self.home), "TMPDIR": str(self.home / "tmp")}
        environment |= {"TERM": "xterm-256color", "LANG": "C.UTF-8", **self.environment}
        with isolated([self.program(), *self.options, *arguments], self.repo.root, environment, self.model) as terminal:
            yield terminal

    def run(self, prompt, steps, *, resume=False):
        """One turn with no user at the terminal."""
        self.model.script[:] = steps
        with self.started(*self.once(prompt, resume)) as terminal:
            terminal.finish()
            assert not self.model.script and not self.model.errand, terminal.text

    def say(self, terminal, prompt, steps):
        """One turn at the terminal."""
        self.model.script[:] = steps
        terminal.enter(prompt, lambda: steps[0].heard)
        terminal.see(steps[-1].text)
        terminal.wait(lambda: not re.search("(?i)esc (to )?(interrupt|cancel)", terminal.text), "the turn's end")

    def report(self):
        """A subagent's last step."""
        return Step()


class Claude(Host):
    name = "claude"
    ready = "accept edits on"
    executable = "@anthropic-ai/claude-code-linux-*/claude"
    options = ("--allowedTools=Bash,Read,Edit,Write,Agent,mcp__navkg", "--permission-mode=acceptEdits")
    asides = ("Your task is to create a detailed summary", "[SUGGESTION MODE")
    environment: ClassVar = {
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": _KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
    }

    def settings(self):
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_KEY[-20:]]},
            "projects": {str(self.repo.root): {"hasTrustDialogAccepted": True}},
        }
        return {".claude.json": state, ".claude/settings.json": {"enableAllProjectMcpServers": True}}

    def once(self, prompt, resume):
        return ["-p", prompt, *["--continue"] * resume]

    def read(self, path):
        return Step("Read", {"file_path": str(self.repo.root / path)})

    def write(self, path, text):
        return Step("Write", {"file_path": str(self.repo.root / path), "content": text})

    def shell(self, command):
        return Step("Bash", {"command": command})

    def capture(self, summary):
        return Step("mcp__navkg__capture", {"summary": summary, "type": "learning"}, awaits="mcp__navkg__capture")

    def delegate(self, prompt):
        return Step("Agent", {"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"})

    def clear(self, terminal):
        terminal.enter("/clear", lambda: USER not in terminal.text)

    def compact(self, terminal):
        terminal.enter("/compact", "Compacted")

    def rewind(self, terminal):
        terminal.enter("/rewind", r"\(current\)")
        terminal.press(UP, r"\n +\(current\)")
        terminal.press(ENTER, "Restore conversation")
        terminal.press(ENTER, lambda: "Restore conversation" not in terminal.text)


class Codex(Host):
    name = "codex"
    ready = "GPT-5.5"
    asides = ("single-line task title", "CONTEXT CHECKPOINT COMPACTION")
    executable = "@openai/codex-linux-*/vendor/*/bin/codex"
    options = ("--sandbox=workspace-write", "--dangerously-bypass-hook-trust")
    environment: ClassVar = {"DUMMY_KEY": _KEY}

    def settings(self):
        config = f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            check_for_update_on_startup = false
            notice.model_migrations."gpt-5.5" = "gpt-6-sol"
            mcp_servers.navkg = {{ command = "replaced by the project's", required = true, startup_timeout_sec = 120 }}
            analytics.enabled = false
            feedback.enabled = false
            model_providers.scripted = {{ name = "Scripted", base_url = "{URL}/v1", env_key = "DUMMY_KEY" }}
            projects."{self.repo.root}".trust_level = "trusted"
        """
        return {".codex/config.toml": config}

    def once(self, prompt, resume):
        return ["exec", *["resume", "--last"] * resume, prompt]

    def read(self, path):
        folder, name = os.path.split(path)
        return self.shell(f"cd {folder} && nl -ba {name} | sed -n 1,40p")

    def write(self, path, text):
        return Step("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch")

    def shell(self, command):
        return Step("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000})

    def capture(self, summary):
        return Step("capture", {"summary": summary, "type": "learning"}, namespace="mcp__navkg")

    def delegate(self, prompt):
        return Step("spawn_agent", {"message": prompt}, namespace="multi_agent_v1")

    def clear(self, terminal):
        terminal.enter("/clear", lambda: USER not in terminal.text)

    def compact(self, terminal):
        terminal.enter("/compact", "(?i)compacted")

    def rewind(self, terminal):
        terminal.press(ESCAPE, "(?i)esc again")
        terminal.press(ESCAPE, "(?i)to edit message|rewind|browsing")
        terminal.press(ENTER, "Conversation reverted")


class Gemini(Host):
    name = "gemini"
    ready = "Type your message"
    executable = "@google/gemini-cli/bundle/gemini.js"
    options = ("--model=gemini-2.5-flash", "--approval-mode=yolo")
    environment: ClassVar = {
        "GOOGLE_GEMINI_BASE_URL": URL,
        "GEMINI_API_KEY": _KEY,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }

    def settings(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            # On a terminal of its own, a command that ends at once can lose its output.
            "tools": {"shell": {"enableInteractiveShell": False}},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        return {".gemini/settings.json": settings}

    def once(self, prompt, resume):
        return ["-p", prompt, *["--resume=latest"] * resume]

    def read(self, path):
        return Step("read_file", {"file_path": path})

    def write(self, path, text):
        return Step("write_file", {"file_path": path, "content": text})

    def shell(self, command):
        return Step("run_shell_command", {"command": command})

    def capture(self, summary):
        return Step("mcp_navkg_capture", {"summary": summary, "type": "learning"}, awaits="mcp_navkg_capture")

    def delegate(self, prompt):
        return Step("invoke_agent", {"agent_name": "generalist", "prompt": prompt})

    def report(self):
        return Step("complete_task", {"result": {"response": "Done"}})

    def clear(self, terminal):
        terminal.enter("/clear", lambda: USER not in terminal.text)

    def compact(self, terminal):
        terminal.enter("/compress", "compressed from|not beneficial")

    def rewind(self, terminal):
        terminal.enter("/rewind", "● +Stay at current")
        terminal.press(UP, f"● +{USER}")
        terminal.press(ENTER, "Rewind conversation")
        terminal.press(ENTER, lambda: "Rewind conversation" not in terminal.text)


class Copilot(Host):
    name = "copilot"
    ready = "/ commands"
    asides = ("Please create a detailed summary",)
    executable = "@github/copilot-linux-*/copilot"
    options = ("--allow-all-tools",)
    environment: ClassVar = {
        "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
        "COPILOT_PROVIDER_API_KEY": _KEY,
        "COPILOT_MODEL": "gpt-4.1",
        "COPILOT_OFFLINE": "true",
        "COPILOT_ALLOW_ALL": "true",
        "COPILOT_AUTO_UPDATE": "false",
    }

    def settings(self):
        return {}

    def once(self, prompt, resume):
        return ["-p", prompt, *["--continue"] * resume]

    def read(self, path):
        return Step("view", {"path": str(self.repo.root / path)})

    def write(self, path, text):
        return Step("create", {"path": str(self.repo.root / path), "file_text": text})

    def shell(self, command):
        return Step("bash", {"command": command, "description": "Run it"})

    def capture(self, summary):
        return Step("navkg-capture", {"summary": summary, "type": "learning"}, awaits="navkg-capture")

    def delegate(self, prompt):
        arguments = {"name": "help", "description": "Help", "agent_type": "general-purpose", "mode": "sync"}
        return Step("task", {**arguments, "prompt": prompt})

    def clear(self, terminal):
        terminal.enter("/clear", "Started a fresh session")

    def compact(self, terminal):
        terminal.enter("/compact", "Compaction completed")

    def rewind(self, terminal):
        terminal.enter("/rewind", "Enter Select")
        terminal.press(ENTER, "Conversation only")
        terminal.press(ENTER, "Rewound the conversation")


class OpenCode(Host):
    name = "opencode"
    ready = "Ask anything"
    executable = "opencode-linux-*/bin/opencode"
    options = ()
    environment: ClassVar = {
        **{
            f"OPENCODE_DISABLE_{name}": "1"
            for name in ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        },
        "npm_config_offline": "true",
    }

    def settings(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": _KEY},
            "models": {"m": {"limit": {"context": 200_000, "output": 8_000}}},
        }
        settings = {"provider": {"scripted": provider}, "model": "scripted/m", "share": "disabled", "snapshot": False}
        return {".config/opencode/opencode.json": settings}

    def once(self, prompt, resume):
        return ["run", *["--continue"] * resume, *prompt.split()]  # it puts quotes around an argument with spaces

    def read(self, path):
        return Step("read", {"filePath": str(self.repo.root / path)})

    def write(self, path, text):
        return Step("write", {"filePath": str(self.repo.root / path), "content": text})

    def shell(self, command):
        return Step("bash", {"command": command, "description": "Run it"})

    def capture(self, summary):
        return Step("navkg_capture", {"summary": summary, "type": "learning"}, awaits="navkg_capture")

    def delegate(self, prompt):
        return Step("task", {"description": "Help", "prompt": prompt, "subagent_type": "general"})

    def clear(self, terminal):
        terminal.enter("/new", lambda: USER not in terminal.text)

    def compact(self, terminal):
        terminal.enter("/compact", SUMMARY)

    def rewind(self, terminal):
        terminal.enter("/undo", "reverted")


HOSTS = (Claude, Codex, Gemini, Copilot, OpenCode)
