import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

AGENT_HOOKS = ("session-start", "prompt", "file", "compact")


@contextmanager
def locked(repo, name):
    with closing(sqlite3.connect(next(repo.root.glob(f".git/navkg/{name}-*.sqlite")), isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("hook", AGENT_HOOKS)
@pytest.mark.parametrize("stdin", ["{bad", "[]", "[" * 100_000], ids=["bad", "list", "deep"])
def test_bad_input_exits_0_with_the_reason_on_stderr_alone(agent, hook, stdin):
    done = agent.repo.run("hook", hook, input=stdin)
    assert done.stdout == "" and "standard input" in done.stderr


@pytest.mark.parametrize("arguments", [(), ("nonsense",), ("prompt", "--what"), ("file", "--host", "vi"), ("--host",)])
def test_wrong_usage_never_exits_2(agent, arguments):
    done = agent.repo.run("hook", *arguments, input="{}")
    assert done.stdout == "" and done.stderr.startswith("navkg hook:")


def test_empty_input_and_fields_of_the_wrong_type_are_taken_as_absent(agent):
    odd = json.dumps({"cwd": 1, "session_id": [], "source": {}, "prompt": 7, "workspace_roots": 3})
    for stdin in ("", odd):
        assert "mem-rule" in agent.repo.run("hook", "session-start", input=stdin).stdout
        assert agent.repo.run("hook", "prompt", input=stdin).stdout == ""


@pytest.mark.parametrize("sent", [b"", b'{"source": "startup"}'])
def test_input_that_is_never_closed_doesnt_hold_the_hook(agent, sent):
    command = [sys.executable, "-m", "navkg", "hook", "session-start"]
    with subprocess.Popen(command, cwd=agent.repo.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(sent)
        process.stdin.flush()
        assert process.wait(timeout=30) == 0 and b"mem-rule" in process.stdout.read()


@pytest.mark.parametrize("switch", ["config", "variable"])
def test_switched_off_every_hook_is_silent(agent, monkeypatch, switch):
    if switch == "config":
        agent.repo.configure(enabled=False)
    else:
        monkeypatch.setenv("NAVKG_ENABLED", "0")
    agent.repo.memory("conflict", "summary: a", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    agent.repo.git("add", "-A")
    assert agent.start() == agent.ask() == agent.read() == agent.repo.run("hook", "pre-commit").stderr == ""


def test_outside_a_project_nothing_is_said_or_made(agent, tmp_path):
    (tmp_path / "empty").mkdir()
    assert agent.context("session-start", cwd=str(tmp_path / "empty")) == ""
    assert not os.listdir(tmp_path / "empty")


def test_hooks_leave_no_litter(agent):
    before = agent.repo.files()
    assert agent.start() and agent.read() and not agent.context("compact") and agent.ask()
    assert agent.repo.files() == before


def test_any_text_gets_through_a_cp1252_console(agent, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    agent.repo.memory("cjk", "summary: 日本 →", folder="constraints")
    assert "日本 →" in agent.start()


def test_a_start_up_that_met_a_locked_index_is_made_up_for_at_the_next_prompt(agent):
    agent.repo.memory("new", "summary: Not indexed yet")
    with locked(agent.repo, "index"):
        done = agent.repo.run("hook", "session-start", input=json.dumps({"session_id": agent.session}))
    assert "mem-rule" in done.stdout and "another navkg process" in done.stderr
    rest = agent.ask("yes")
    assert "navkg context" in rest and "mem-rule" not in rest
    assert agent.ask("yes") == ""


def test_a_locked_or_damaged_ledger_costs_a_repeat_not_a_memory(agent):
    agent.ask()
    with locked(agent.repo, "usage"):
        assert "mem-rule" in agent.repo.run("hook", "session-start", input="{}").stdout
    next(agent.repo.root.glob(".git/navkg/usage-*.sqlite")).write_bytes(b"not a database" * 100)
    assert "mem-pool" in agent.ask()
    assert agent.ask() == ""
