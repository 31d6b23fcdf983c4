"""Where each agent host keeps its hooks, MCP servers and instructions."""

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record
from navkg.install.parts import SERVER, Hook, Hooks, JsonServer, Plugin, Server, TomlServer

_TIMEOUT_SECONDS = 10
_STDIO_SERVER = {"type": "stdio", **SERVER}
_COMMAND = {"type": "command", "command": "{command}", "timeout": _TIMEOUT_SECONDS}


class LocalFiles(Record):
    """`mcp` says how to add the server by hand, where no such file can hold it."""

    hooks: str
    instructions: str
    instructions_header: str = ""
    mcp: str = ""


class Host(Record):
    """The block goes into the first of `instructions` that exists, else into `new_instructions`.

    `signs` are the files, and `programs` the commands, that show the host to be in use.
    `local` has the files that are one person's, where the host reads such.
    """

    name: str
    title: str
    hooks: Hooks
    servers: tuple[Server, ...]
    instructions: tuple[str, ...] = ()
    new_instructions: str
    instructions_header: str = ""
    signs: tuple[str, ...]
    programs: tuple[str, ...]
    next_step: str
    local: LocalFiles | None = None

    def locally(self) -> "Host":
        """The host as `install --local` wires it."""
        if self.local is None:
            raise InvalidInputError(
                f"{self.title} has no place in a project for one person's hooks: it reads only {self.hooks.path}, "
                f"which a team shares. `navkg install {self.name}` wires it there; nothing was changed"
            )
        return self.replace(
            hooks=self.hooks.replace(path=self.local.hooks),
            servers=(),
            instructions=(),
            new_instructions=self.local.instructions,
            instructions_header=self.local.instructions_header,
            next_step="Start a new session.",
        )


# `file` runs after the tool everywhere: context lands beside the tool's result either way, and then can't block it.
_CLAUDE = Host(
    name="claude",
    title="Claude Code",
    hooks=Hooks(
        path=".claude/settings.json",
        host="claude",
        handler=_COMMAND,
        hooks=(
            Hook(name="session-start", event="SessionStart"),
            Hook(name="prompt", event="UserPromptSubmit"),
            Hook(name="stop", event="Stop"),
            Hook(name="file", event="PostToolUse", matcher="Read|Edit|MultiEdit|Write|NotebookEdit"),
            Hook(name="command", event="PreToolUse", matcher="Bash|PowerShell"),
            Hook(name="shell", event="PostToolUseFailure", matcher="Bash|PowerShell"),
            Hook(name="shell", event="PostToolUse", matcher="Bash|PowerShell"),  # to see an error go away
        ),
    ),
    servers=(JsonServer(path=".mcp.json", entry=_STDIO_SERVER),),
    # A new CLAUDE.md would hide AGENTS.md from Claude Code.
    instructions=("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
    new_instructions="CLAUDE.md",
    signs=(".claude", "CLAUDE.md"),
    programs=("claude",),
    next_step="Start a new session, and approve the navkg MCP server when asked.",
    local=LocalFiles(
        hooks=".claude/settings.local.json",
        instructions=".claude/rules/navkg.md",  # a CLAUDE.local.md would hide AGENTS.md too
        mcp="run `claude mcp add --scope local navkg -- navkg mcp`",
    ),
)
_CODEX = Host(
    name="codex",
    title="Codex",
    hooks=Hooks(
        path=".codex/hooks.json",
        host="codex",
        handler={**_COMMAND, "commandWindows": "{bare}"},  # cmd.exe has no `;`
        hooks=(
            Hook(name="session-start", event="SessionStart"),
            Hook(name="prompt", event="UserPromptSubmit"),
            Hook(name="stop", event="Stop"),
            Hook(name="file", event="PostToolUse", matcher="apply_patch"),
            Hook(name="command", event="PreToolUse", matcher="Bash"),
            Hook(name="shell", event="PostToolUse", matcher="Bash"),
        ),
    ),
    servers=(TomlServer(path=".codex/config.toml"),),
    instructions=("AGENTS.override.md",),
    new_instructions="AGENTS.md",
    signs=(".codex", "AGENTS.md"),
    programs=("codex",),
    next_step="Trust the project in Codex, then approve navkg's hooks under /hooks.",
)
_CURSOR = Host(
    name="cursor",
    title="Cursor",
    hooks=Hooks(
        path=".cursor/hooks.json",
        host="cursor",
        header={"version": 1},
        handler={"command": "{command}", "timeout": _TIMEOUT_SECONDS},
        grouped=False,
        hooks=(
            Hook(name="session-start", event="sessionStart"),
            Hook(name="prompt", event="beforeSubmitPrompt"),
            Hook(name="stop", event="stop"),
            Hook(name="file", event="postToolUse", matcher="Read|Write"),
            Hook(name="command", event="preToolUse", matcher="Shell"),
            # Cursor doesn't document which of the two follows a non-zero exit.
            Hook(name="shell", event="postToolUse", matcher="Shell"),
            Hook(name="shell", event="postToolUseFailure", matcher="Shell"),
            Hook(name="compact", event="preCompact"),
        ),
    ),
    servers=(JsonServer(path=".cursor/mcp.json", entry=_STDIO_SERVER),),
    new_instructions=".cursor/rules/navkg.mdc",
    instructions_header="---\ndescription: Project memory with navkg\nalwaysApply: true\n---\n",
    signs=(".cursor", ".cursorrules"),
    programs=("cursor", "cursor-agent"),
    next_step="Turn on the navkg MCP server in Cursor's settings, and open a new chat.",
)
_GEMINI = Host(
    name="gemini",
    title="Gemini CLI",
    hooks=Hooks(
        path=".gemini/settings.json",
        host="gemini",
        comments=True,
        handler={"name": "navkg-{name}", **_COMMAND, "timeout": _TIMEOUT_SECONDS * 1000},
        hooks=(
            Hook(name="session-start", event="SessionStart"),
            Hook(name="prompt", event="BeforeAgent"),
            Hook(name="stop", event="AfterAgent"),
            Hook(name="file", event="AfterTool", matcher="^(read_file|write_file|replace)$"),
            Hook(name="command", event="BeforeTool", matcher="^run_shell_command$"),
            Hook(name="shell", event="AfterTool", matcher="^run_shell_command$"),
            # With the trigger `auto`, this fires before every turn, whether or not anything is compressed.
            Hook(name="compact", event="PreCompress", matcher="manual"),
        ),
    ),
    servers=(JsonServer(path=".gemini/settings.json", comments=True),),
    new_instructions="GEMINI.md",
    signs=(".gemini", "GEMINI.md"),
    programs=("gemini",),
    next_step="Trust the folder in Gemini CLI, and start a new session.",
)
_COPILOT = Host(
    name="copilot",
    title="GitHub Copilot",
    hooks=Hooks(
        path=".github/hooks/navkg.json",
        host="copilot",
        header={"version": 1},
        handler={"type": "command", "bash": "{command}", "powershell": "{command}", "timeoutSec": _TIMEOUT_SECONDS},
        grouped=False,
        hooks=(
            Hook(name="session-start", event="sessionStart"),
            Hook(name="prompt", event="userPromptTransformed"),  # what userPromptSubmitted prints is dropped
            Hook(name="stop", event="agentStop"),
            Hook(name="file", event="postToolUse", matcher="view|create|edit|str_replace_editor|apply_patch"),
            Hook(name="command", event="preToolUse", matcher="bash|powershell"),
            Hook(name="shell", event="postToolUse", matcher="bash|powershell"),  # whatever its exit code
            Hook(name="compact", event="preCompact"),
        ),
    ),
    servers=(
        JsonServer(path=".github/mcp.json", entry=_STDIO_SERVER),
        JsonServer(path=".vscode/mcp.json", key="servers", entry=_STDIO_SERVER, comments=True, trailing_commas=True),
    ),
    new_instructions=".github/copilot-instructions.md",
    signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks", ".github/copilot"),
    programs=("copilot",),
    next_step="Trust the folder in Copilot CLI or VS Code, and start a new session.",
    local=LocalFiles(
        hooks=".github/hooks/navkg.json",
        instructions=".github/instructions/navkg.instructions.md",
        instructions_header='---\napplyTo: "**"\n---\n',
        mcp="in Copilot CLI, add the command `navkg mcp` with /mcp add",
    ),
)
_OPENCODE = Host(
    name="opencode",
    title="OpenCode",
    hooks=Plugin(
        path=".opencode/plugins/navkg.js",
        host="opencode",
        hooks=(
            Hook(name="session-start", event="chat.message"),
            Hook(name="prompt", event="chat.message"),
            Hook(name="stop", event="session.idle"),
            Hook(name="file", event="tool.execute.after"),
            Hook(name="command", event="tool.execute.before"),
            Hook(name="shell", event="tool.execute.after"),
            Hook(name="compact", event="experimental.session.compacting"),
        ),
    ),
    servers=(
        JsonServer(
            path="opencode.json",  # which is merged with an opencode.jsonc
            key="mcp",
            entry={"type": "local", "command": ["navkg", "mcp"]},
            header={"$schema": "https://opencode.ai/config.json"},  # OpenCode would write it into the file
            comments=True,
            trailing_commas=True,
        ),
    ),
    instructions=("AGENTS.md", "CLAUDE.md"),  # a new AGENTS.md would hide CLAUDE.md
    new_instructions="AGENTS.md",
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
    programs=("opencode",),
    next_step="Start OpenCode again.",
    local=LocalFiles(hooks=".opencode/plugins/navkg.js", instructions=".opencode/navkg.local.md"),
)
HOSTS = {host.name: host for host in (_CLAUDE, _CODEX, _CURSOR, _GEMINI, _COPILOT, _OPENCODE)}


def host_named(name: str) -> Host:
    if name not in HOSTS:
        raise InvalidInputError(f"the host must be one of {', '.join(HOSTS)}, not {name[:40]!r}")
    return HOSTS[name]
