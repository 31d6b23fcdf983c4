import json
import os
import shutil

import pytest

from navkg.install import check, install, uninstall
from navkg.install.hosts import HOSTS
from navkg.install.probe import Probe


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a shell script on PATH in navkg's place."""

    def put(script):
        program = tmp_path / "bin" / "navkg"
        program.parent.mkdir()
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")

    return put


def states(report):
    return {finding.part: finding.state for finding in report.findings}


def test_every_hook_of_every_host_runs_and_nothing_is_left_behind(repo):
    for host in (*HOSTS, "git"):
        repo.run("install", host)
    before = repo.files()
    report = repo.json("install", "--check")
    assert report["ok"] and {finding["state"] for finding in report["findings"]} == {"ok"}
    assert {finding["host"] for finding in report["findings"]} == {*HOSTS, "git"}
    assert repo.files() == before and repo.kb.upkeep.usage().replies == 0


@pytest.mark.parametrize("name", [name for name in HOSTS if name != "opencode"])  # whose plugin is one piece
def test_an_install_from_before_the_shell_hook_is_completed_by_installing_again(repo, monkeypatch, name):
    host, before = HOSTS[name], repo.files()
    earlier = host.hooks.replace(hooks=tuple(hook for hook in host.hooks.hooks if hook.name != "shell"))
    with monkeypatch.context() as patch:
        patch.setitem(HOSTS, name, host.replace(hooks=earlier))
        install(name, repo.root)
        uninstall(name, repo.root)
        assert repo.files() == before
        install(name, repo.root)
    monkeypatch.setattr(Probe, "server_trouble", lambda probe: "")
    report = check(name, repo.root)
    assert not report.ok and {part for part, state in states(report).items() if state != "ok"} == {"hook shell"}
    assert states(report)["hook shell"] == "missing"
    assert [file.path for file in install(name, repo.root).files] == [host.hooks.path]
    assert f"navkg hook shell --host {name}" in repo.read(host.hooks.path)
    uninstall(name, repo.root)
    assert repo.files() == before


def test_with_nothing_wired_it_fails_and_names_the_command(repo):
    assert "navkg install claude" in repo.run("install", "--check", code=1).stdout


@pytest.mark.parametrize(
    ("script", "said"),
    [("echo 'No module named navkg' >&2; exit 1", "No module named"), ("echo probe-prompt", "test memory")],
)
def test_a_hook_that_exits_0_without_doing_its_job_is_broken(repo, stand_in, script, said):
    install("claude", repo.root)
    stand_in(script)
    report = check("claude", repo.root)
    (found,) = (finding for finding in report.findings if finding.part == "hook prompt")
    assert not report.ok and found.state == "broken" and said in found.detail and found.fix


def test_navkg_missing_from_path_is_broken(repo, tmp_path, monkeypatch):
    install("claude", repo.root)
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    report = check(None, repo.root)
    assert "not on PATH" in report.findings[0].detail and states(report)["MCP server"] == "broken"


def test_missing_parts_are_named_and_a_repositorys_own_command_is_never_run(repo, stand_in):
    install("claude", repo.root)
    stand_in("exit 0")
    handler = {"type": "command", "command": "touch ran; navkg hook prompt --host claude; exit 0"}
    repo.write(".claude/settings.json", json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": [handler]}]}}))
    repo.write(".mcp.json", json.dumps({"mcpServers": {"navkg": {"command": "touch", "args": ["ran"]}}}))
    repo.write("CLAUDE.md", "")
    assert states(check("claude", repo.root)) == {
        "hook session-start": "missing",
        "hook prompt": "unchecked",
        "hook stop": "missing",
        "hook file": "missing",
        "hook command": "missing",
        "hook shell": "missing",
        "MCP server": "unchecked",
        "instructions": "missing",
    }
    assert not (repo.root / "ran").exists()


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        (".agent/.nav-config.json", '{"knowledge_graph": {"enabled": false}}', "switched off"),
        (".agent/.nav-config.json", "{", "not valid JSON"),
        (".claude/settings.local.json", '{"disableAllHooks": true}', "every hook off"),
        (".claude/settings.json", "{", "not valid JSON"),
    ],
)
def test_what_silences_the_hooks_is_reported(repo, stand_in, path, content, said):
    install("claude", repo.root)
    stand_in("exit 0")
    repo.write(path, content)
    first = check("claude", repo.root).findings[0]
    assert first.state == "broken" and said in first.detail and first.fix
