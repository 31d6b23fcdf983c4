import json
import os
import subprocess
import tomllib

import pytest

from navkg import InvalidInputError, NavkgError
from navkg.base import files
from navkg.install import install, uninstall
from navkg.install.hosts import HOSTS

every_host = pytest.mark.parametrize("host", HOSTS)
THEIR_GROUP = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
THEIR_SERVER = '{"mcpServers": {"db": {"command": "db-mcp"}}}'
THEIRS = {
    ".claude/settings.json": json.dumps({"model": "é", "hooks": {"PostToolUse": [THEIR_GROUP]}}, indent="\t"),
    ".mcp.json": "\ufeff" + THEIR_SERVER,
    "CLAUDE.md": "# Rules\r\n\r\nUse tabs.",
    ".codex/hooks.json": json.dumps({"hooks": {"SessionStart": [THEIR_GROUP]}}, indent=4).replace("\n", "\r\n"),
    ".codex/config.toml": '# ours\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db-mcp"  # local\n',
    "AGENTS.md": "# Agents\n\n\n",
    ".cursor/hooks.json": '{"version": 1, "hooks": {"postToolUse": [{"command": "./lint.sh"}]}}\n',
    ".cursor/mcp.json": THEIR_SERVER,
    ".gemini/settings.json": '{\n  // the theme\n  "ui": {"theme": "dark"}, /* } */\n  "hooks": {"enabled": true}\n}\n',
    "GEMINI.md": "Caf\xe9\n".encode("latin-1"),
    ".github/copilot-instructions.md": "Be brief.\rVery.\r",
    ".vscode/mcp.json": '{\n\t"servers": {\n\t\t"db": {"command": "db-mcp"}, // local\n\t},\n}',
}


def tree(repo):
    folders = [path for path in repo.root.rglob("*") if path.is_dir() and ".git" not in path.parts]
    return repo.files(), sorted(folders)


def commands(repo, host):
    hooks = HOSTS[host].hooks
    events = dict.fromkeys(hook.event for hook in hooks.hooks)
    return [command for event in events for command in hooks.commands(repo.read(hooks.path), event)]


@every_host
@pytest.mark.parametrize("existing", [{}, THEIRS], ids=["new", "merged"])
def test_install_repeats_safely_and_uninstall_restores_every_byte(repo, host, existing):
    for path, content in existing.items():
        repo.write(path, content)
    before = tree(repo)
    preview = install(host, repo.root, dry_run=True)
    assert tree(repo) == before
    assert install(host, repo.root).files == preview.files != ()
    installed = tree(repo)
    assert not install(host, repo.root).changed
    assert uninstall(host, repo.root, dry_run=True).changed
    assert tree(repo) == installed
    assert not any(str(repo.root).encode() in data for data in installed[0].values())
    (repo.root / ".git/navkg/install-receipts.json").unlink(missing_ok=True)  # as in a teammate's clone
    uninstall(host, repo.root)
    assert tree(repo) == before
    assert not uninstall(host, repo.root).changed


def test_other_settings_survive_beside_navkgs(repo):
    for path, content in THEIRS.items():
        repo.write(path, content)
    for host in HOSTS:
        install(host, repo.root)
    settings = json.loads(repo.read(".claude/settings.json"))
    assert settings["model"] == "é" and settings["hooks"]["PostToolUse"][0] == THEIR_GROUP
    assert list(settings["hooks"]) == [
        "PostToolUse",
        "SessionStart",
        "UserPromptSubmit",
        "Stop",
        "PreToolUse",
        "PostToolUseFailure",
    ]
    servers = tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]
    assert servers == {"db": {"command": "db-mcp"}, "navkg": {"command": "navkg", "args": ["mcp"]}}
    assert "\n" not in repo.read("CLAUDE.md").replace("\r\n", "")
    gemini = repo.read(".gemini/settings.json")
    assert "// the theme" in gemini and '"timeout": 10000' in gemini  # in milliseconds
    assert repo.read(".cursor/rules/navkg.mdc").startswith("---\n")


@pytest.mark.parametrize("content", ["", "{}", '{"hooks": {}}\n', '{ "hooks": { "SessionStart": [ ] } }'])
def test_what_was_there_but_empty_comes_back(repo, content):
    repo.write(".claude/settings.json", content)
    repo.write("CLAUDE.md", "")
    before = repo.files()
    install("claude", repo.root)
    assert len(commands(repo, "claude")) == 7
    uninstall("claude", repo.root)
    assert repo.files() == before


def test_so_does_an_empty_folder(repo):
    (repo.root / ".cursor").mkdir()
    before = tree(repo)
    install("cursor", repo.root)
    uninstall("cursor", repo.root)
    assert tree(repo) == before


def test_edits_made_after_the_install_outlive_the_uninstall(repo):
    install("claude", repo.root)
    settings = json.loads(repo.read(".claude/settings.json"))
    own = {"type": "command", "command": "uv run navkg hook prompt"}
    settings["hooks"]["UserPromptSubmit"][0]["hooks"].append(own)
    repo.write(".claude/settings.json", json.dumps({**settings, "model": "x"}))
    repo.write("CLAUDE.md", f"Above.\n\n{repo.read('CLAUDE.md')}\nBelow.\n")
    uninstall("claude", repo.root)
    assert json.loads(repo.read(".claude/settings.json")) == {
        "hooks": {"UserPromptSubmit": [{"hooks": [own]}]},
        "model": "x",
    }
    assert repo.read("CLAUDE.md") == "Above.\n\nBelow.\n"


def test_a_server_entry_of_ones_own_is_left_alone(repo):
    own = repo.write(".mcp.json", '{"mcpServers": {"navkg": {"command": "uv", "args": ["run", "navkg", "mcp"]}}}')
    before = repo.read(own)
    assert any(own in notice for notice in install("claude", repo.root).notices)
    assert repo.read(own) == before
    uninstall("claude", repo.root)
    assert repo.read(own) == before


@pytest.mark.parametrize(
    ("host", "path", "content", "cause"),
    [
        ("claude", ".mcp.json", '{\n"a": ,}', "line 2"),
        ("claude", ".claude/settings.json", "{} // no comments here", "not valid JSON"),
        ("claude", ".claude/settings.json", "[]", "not a JSON object"),
        ("claude", ".claude/settings.json", '{"hooks": []}', "`hooks` that is not an object"),
        ("claude", "CLAUDE.md", "a\n<!-- navkg:begin -->\nmine\n", "line 2"),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"preCompact": {}}}', "not a list"),
        ("gemini", ".gemini/settings.json", '{"mcpServers": null}', "mcpServers"),
        ("codex", ".codex/config.toml", "model = ", "not valid TOML"),
        ("codex", ".codex/config.toml", "mcp_servers = { db = { command = 'x' } }", "inline"),
        ("copilot", ".vscode/mcp.json/inner", "", "not a file"),
    ],
)
def test_a_file_that_cant_be_merged_stops_the_whole_install(repo, host, path, content, cause):
    repo.write(path, content)
    before = tree(repo)
    with pytest.raises(InvalidInputError, match=cause) as refusal:
        install(host, repo.root)
    assert path.removesuffix("/inner") in str(refusal.value)
    assert tree(repo) == before


def test_a_failed_write_undoes_the_earlier_ones(repo, monkeypatch):
    repo.write(".mcp.json", THEIR_SERVER)
    before, write = tree(repo), files.write_new

    def full_disk(path, data, like, mode):
        if like.endswith("CLAUDE.md"):
            raise OSError("No space left on device")
        write(path, data, like=like, mode=mode)

    monkeypatch.setattr(files, "write_new", full_disk)
    with pytest.raises(NavkgError, match=r"CLAUDE\.md can't be written: No space"):
        install("claude", repo.root)
    assert tree(repo) == before


def test_nothing_is_written_through_a_link_that_leaves_the_project(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (repo.root / ".claude").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InvalidInputError, match="outside the project"):
        install("claude", repo.root)
    assert not os.listdir(tmp_path / "elsewhere")


@pytest.mark.parametrize("claude_md", ["absent", "link", "import"])
def test_agents_md_gets_one_block_and_keeps_it_while_any_host_reads_it(repo, claude_md):
    repo.write("AGENTS.md", "Use tabs.\n")
    if claude_md == "link":
        (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    elif claude_md == "import":
        repo.write("CLAUDE.md", "@AGENTS.md\n")
    before = repo.files()
    install("claude", repo.root)
    install("codex", repo.root)
    assert repo.read("AGENTS.md").count("navkg:begin") == 1
    assert (repo.root / "CLAUDE.md").exists() == (claude_md != "absent")  # a new one would hide AGENTS.md
    assert "Claude Code" in uninstall("codex", repo.root).notices[0]
    assert "navkg:begin" in repo.read("AGENTS.md")
    uninstall("claude", repo.root)
    assert repo.files() == before
    assert (repo.root / "CLAUDE.md").is_symlink() == (claude_md == "link")


def test_the_block_goes_where_the_host_is_set_to_read(repo):
    repo.write("AGENTS.override.md", "Mine.\n")
    repo.write(".gemini/settings.json", '{"context": {"fileName": ["AGENTS.md"]}}')
    assert "AGENTS.override.md" in [file.path for file in install("codex", repo.root).files]
    assert "AGENTS.md" in [file.path for file in install("gemini", repo.root).files]


def test_an_older_block_is_replaced_in_place(repo):
    repo.write("GEMINI.md", "Above.\n<!-- navkg:begin -->\nolder words\n<!-- navkg:end -->\nBelow.\n")
    install("gemini", repo.root)
    text = repo.read("GEMINI.md")
    assert "older words" not in text and "Project memory" in text
    assert text.startswith("Above.\n<!--") and text.endswith("-->\nBelow.\n")


@every_host
def test_a_teammate_without_navkg_is_never_blocked(repo, host, tmp_path):
    install(host, repo.root)
    for command in commands(repo, host):
        done = subprocess.run(["/bin/sh", "-c", command], env={"PATH": str(tmp_path)}, input=b"{}", capture_output=True)
        assert (done.returncode, done.stdout) == (0, b"")


def test_the_installed_command_works_in_a_bare_shell_in_a_linked_worktree(repo, tmp_path):
    install("claude", repo.root)
    repo.commit_all()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = type(repo)(tmp_path / "linked")
    linked.kb.capture("Only this branch knows about otters", type="constraint")
    command = ["/bin/sh", "-c", commands(linked, "claude")[0]]
    for folder, knows in ((linked.root, True), (repo.root, False)):
        done = subprocess.run(command, env={"PATH": os.environ["PATH"]}, cwd=folder, input=b"{}", capture_output=True)
        assert b"hookSpecificOutput" in done.stdout and (b"otters" in done.stdout) == knows


def test_the_commands_preview_report_and_refuse(repo):
    before = repo.files()
    assert "+<!-- navkg:begin -->" in repo.run("install", "gemini", "--dry-run").stdout
    assert repo.files() == before
    assert [file["action"] for file in repo.json("install", "gemini")["files"]] == ["created", "created"]
    assert "Removed GEMINI.md" in repo.run("uninstall", "gemini").stdout
    repo.write(".gemini/settings.json", "{bad")
    assert ".gemini/settings.json" in repo.run("install", "gemini", code=1).stderr
    assert "In use here" in repo.run("install", code=2).stderr
