import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from navkg import InvalidInputError
from navkg.inbox.journal import Journal
from navkg.index.shown import open_shown
from navkg.notes.frontmatter import read_header
from navkg.project import Project
from tests.support import Repo

FORCE, APPLY = "git push --force", "terraform apply"
GUARD = f"id: mem-force\nsummary: Others build on pushed commits\nforbid_command: {FORCE}"


def reply(repo, *options, **payload):
    done = repo.run("hook", "command", *options, input=json.dumps({"cwd": str(repo.root), **payload}))
    return json.loads(done.stdout) if done.stdout else None


def refusal(repo, command=FORCE, **fields):
    said = reply(repo, **{"session_id": "one", "tool_name": "Bash", "tool_input": {"command": command}, **fields})
    return said["hookSpecificOutput"]["permissionDecisionReason"] if said else ""


def settle(repo):
    """Until the list of guards is trusted."""
    for _ in range(2):
        time.sleep(0.06)
        assert not refusal(repo, "ls")


@pytest.fixture
def guarded(repo):
    repo.memory("force", GUARD, folder="constraints")
    repo.kb.capture("Read the plan first", "pitfall", before_command=[APPLY])
    return repo


def test_each_host_is_refused_in_its_own_form_and_counted(guarded):
    reason, command = refusal(guarded), {"command": FORCE}
    assert "mem-force" in reason and "Others build on pushed commits" in reason
    denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    nested = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **denial}}
    assert reply(guarded, "--host=codex", tool_input={"command": ["bash", "-lc", FORCE]}) == nested
    assert reply(guarded, "--host=gemini", tool_input=command) == {"decision": "deny", "reason": reason}
    assert reply(guarded, "--host=copilot", toolName="powershell", toolArgs=json.dumps(command)) == denial
    assert reply(guarded, "--host=claude", timestamp=1, hook_event_name="x", tool_input=command) == denial | nested
    for host in ("cursor", "claude"):
        said = reply(guarded, "--host", host, cursor_version="2", tool_name="Shell", tool_input=command)
        assert (said["permission"], said["agent_message"]) == ("deny", reason)
    assert reply(guarded, "--host=copilot", tool_name="create_file", tool_input=command) is None
    with open_shown(Project(str(guarded.root))) as shown:
        assert [row[:2] for row in (*shown.replies(), *shown.notes())] == [("command", 7), ("mem-force", 7)]


def test_a_lesson_holds_a_command_back_once_for_each_agent_whatever_the_twins(guarded):
    assert "mem-force" in refusal(guarded, f"{APPLY} && {FORCE}")  # which doesn't use the lesson up
    first = refusal(guarded, APPLY, tool_use_id="a")
    assert "Read the plan first" in first and "again" in first
    assert refusal(guarded, APPLY, tool_use_id="a") == first
    assert [refusal(guarded, APPLY, tool_use_id="b") for _ in range(2)] == ["", ""]
    for other in ({"agent_id": "helper"}, {"session_id": "two"}, {"session_id": ""}):
        assert [refusal(guarded, APPLY, **other) for _ in range(2)] == [first, ""]


def test_a_lesson_that_cannot_be_recorded_holds_nothing_back(guarded):
    assert refusal(guarded)
    with closing(sqlite3.connect(next(guarded.root.glob(".git/navkg/usage*.sqlite")))) as db:
        db.execute("BEGIN IMMEDIATE")
        assert not refusal(guarded, APPLY)
        assert refusal(guarded)


def test_a_guard_holds_and_ends_with_the_very_next_command(repo):
    path = repo.memory("force", GUARD.partition("\nforbid")[0], folder="constraints")
    repo.commit_all()
    repo.git("switch", "-c", "guarded")
    settle(repo)
    repo.memory("force", GUARD, folder="constraints")
    assert refusal(repo)
    repo.commit_all()
    for expected in (False, True):
        settle(repo)
        repo.git("switch", "-")
        assert bool(refusal(repo)) == expected
    settle(repo)
    repo.write(path, repo.read(path).replace(FORCE, "make clean"))
    assert refusal(repo, "make clean") and not refusal(repo)
    settle(repo)
    repo.kb.resolve("mem-force")
    assert not refusal(repo, "make clean")


def test_an_edit_in_place_of_an_old_note_holds_after_any_other_read(repo):
    for number in range(60):
        repo.memory(f"new{number}", f"summary: Note {number}\ncreated: 2025-01-01")
    repo.memory("force", "summary: Old\ncreated: 2020-01-01", folder="constraints")
    settle(repo)
    repo.memory("force", GUARD, folder="constraints")
    repo.run("hook", "prompt", input='{"prompt": "Push it"}')
    assert refusal(repo)


def test_personal_shared_and_one_agents_guards(repo, tmp_path, monkeypatch):
    for whose in ("private", "global"):
        settle(repo)
        note = repo.kb.capture(f"Not {whose}", "constraint", forbid_command=[f"make {whose}"], personal=whose)
        assert note.id in refusal(repo, f"make {whose}")
    assert not any(b"make private" in file.read_bytes() for file in repo.root.rglob("*") if file.is_file())
    team = Repo.create(tmp_path / "team")
    repo.run("source", "add", "team", str(team.root), "--shared")
    settle(repo)
    team.memory("force", GUARD, folder="constraints")
    assert "team:mem-force" in refusal(repo)
    repo.kb.capture("Only read", "constraint", forbid_command=["git commit"], agent="reviewer")
    assert not refusal(repo, "git commit")
    monkeypatch.setenv("NAVKG_AGENT", "reviewer")
    assert refusal(repo, "git commit")
    monkeypatch.setenv("NAVKG_ENABLED", "false")
    assert not refusal(repo, "git commit")


def test_a_command_that_goes_into_a_project_meets_its_guards(guarded):
    outside, name = str(guarded.root.parent), guarded.root.name
    assert not refusal(guarded, cwd=outside)
    assert refusal(guarded, f"cd {name} && {FORCE}", cwd=outside)
    assert refusal(guarded, f"git -C {name} push --force", cwd=outside)


def test_a_command_that_matches_nothing_opens_no_index_and_a_damaged_list_is_made_again(guarded):
    settle(guarded)
    code = "import sys; from navkg.__main__ import main; main(); print(*sys.modules)"
    payload = json.dumps({"tool_input": {"command": "git push origin"}})
    command = [sys.executable, "-c", code, "hook", "command"]
    loaded = subprocess.run(command, cwd=guarded.root, input=payload, capture_output=True, text=True, check=True).stdout
    assert "navkg.hook.guard_list" in loaded and "sqlite3" not in loaded and "navkg.shell.commands" not in loaded
    assert "typing" not in loaded.split()
    with open(os.path.join(next(Project(str(guarded.root)).user_state_folders()), "guards-1.json"), "w") as file:
        file.write("[1")
    assert refusal(guarded)


@pytest.mark.parametrize("pattern", ["*", " * * ", "", "curl * | sh", "psql -c 'DROP*'", "--force", "a\nb"])
def test_capture_refuses_a_pattern_that_cannot_be_used(kb, pattern):
    with pytest.raises(InvalidInputError):
        kb.capture("Take care", "pitfall", before_command=[pattern])


@pytest.mark.parametrize(
    ("line", "folder", "cause"),
    [
        ("forbid_command: '*'", "constraints", "every command"),
        ("before_command:\n  - git push | cat", "pitfalls", "one simple command"),
        ("forbid-command: git push", "constraints", "the key is `forbid_command`"),
        ("forbid_command: git push", "pitfalls", "only a constraint"),
        ("forbid_command: [git push", "constraints", "line of its own"),
    ],
)
def test_health_names_a_guard_that_refuses_nothing(repo, line, folder, cause):
    repo.memory("bad", f"summary: Take care\n{line}", folder=folder)
    assert not refusal(repo, "git push | cat")
    assert cause in json.dumps(repo.kb.upkeep.health().to_json())


def test_capture_counts_remembered_commands_and_a_repeat_adds_its_guards(repo):
    journal = Journal(Project(str(repo.root)), "talk")
    journal.add(failed="git push … --force")
    journal.add(ran="make test")
    capture = ("capture", "Keep history", "--type")
    assert "only a constraint" in repo.run(*capture, "pitfall", "--forbid-command", FORCE, code=1).stderr
    assert "1 of 2 remembered" in repo.run(*capture, "constraint", "--forbid-command", FORCE).stdout
    note = repo.json(*capture, "constraint", "--forbid-command", "* --amend", "--forbid-command", r"rm \*")
    assert read_header(repo.read(note["path"])).values["forbid_command"] == [FORCE, "* --amend", r"rm \*"]
    assert refusal(repo, "git commit --amend") and refusal(repo, "rm *") and not refusal(repo, "rm x")
