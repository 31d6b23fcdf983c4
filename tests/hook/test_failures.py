"""The shell hook, with each host's report of a command."""

import json

import pytest

from navkg.hook.failures import ran_command
from navkg.hook.hosts import Call

ERROR = "sqlite3.OperationalError: database table is locked"
OUTPUT = f"Exit Code: 7\nExit code 7\n{ERROR}"  # a command may print what a host would


def failed_command(call):
    ran = ran_command(call)
    return ran[:2] if ran and ran[2] else None


def report(host, code, output=OUTPUT):
    command = {"command": "make test"}
    if host == "claude":
        ended = {"error": f"Exit code {code}\n{output}"} if code else {"tool_response": {"stdout": output}}
        return {"tool_name": "Bash", "tool_input": command, **ended}
    if host == "cursor":
        result = json.dumps({"exitCode": code, "stdout": output})
        return {"tool_name": "Shell", "tool_input": command, "tool_output": result}
    if host == "copilot":
        result = {
            "resultType": "success",
            "textResultForLlm": f"{output}\n<shellId: 1 completed with exit code {code}>",
        }
        return {"toolName": "bash", "toolArgs": json.dumps(command), "toolResult": result}
    status = f"Exit Code: {code}\n" if code else ""
    text = f"<untrusted_context>\nOutput: {output}\n{status}Process Group PGID: 45\n</untrusted_context>"
    return {"tool_name": "run_shell_command", "tool_input": command, "tool_response": {"llmContent": text}}


@pytest.mark.parametrize("host", ["claude", "cursor", "copilot", "gemini"])
@pytest.mark.parametrize("code", [0, 1, 10])
def test_the_exit_code_decides_and_the_hosts_own_lines_are_left_out(host, code):
    assert failed_command(Call("shell", host, report(host, code))) == (("make test", OUTPUT) if code else None)


@pytest.mark.parametrize(
    ("code", "output"), [(0, ERROR), (3, "3 of 9 rows"), (3, "x" * 100_000)], ids=["0", "3", "long"]
)
def test_codex_keeps_the_exit_code_in_its_transcript(tmp_path, code, output):
    items = [{"id": "call_1", "aggregated_output": output, "exit_code": code}, {"id": "call_12", "exit_code": 1 - code}]
    lines = [json.dumps({"payload": {"item": item}}, separators=(",", ":")) for item in items]
    (tmp_path / "rollout.jsonl").write_text("\n".join([*lines, '{"cut']))
    payload = {"transcript_path": str(tmp_path / "rollout.jsonl"), "tool_use_id": "call_1", "tool_response": output}
    assert bool(failed_command(Call("shell", "codex", payload))) == bool(code)


@pytest.mark.parametrize(
    ("command", "output", "failed"),
    [
        ("make", ERROR, True),
        ("make | tail", "bash: make: command not found", True),
        ("make", '{"exit_code": 0, "error": "quota"}', True),
        ("make", "12 passed in 0.4s", False),
        ("cd docs && cat errors.md", ERROR, False),
        ("navkg show mem-lock", ERROR, False),
    ],
)
def test_with_no_exit_code_anywhere_the_output_decides(command, output, failed):
    payload = {"transcript_path": None, "tool_input": {"command": command}, "tool_response": output}
    assert bool(failed_command(Call("shell", "codex", payload))) == failed


@pytest.mark.parametrize("fields", [{"is_interrupt": True}, {"tool_name": "Read"}, {"error": [1], "tool_response": 7}])
def test_an_interrupt_another_tool_or_a_strange_payload_is_no_failed_command(fields):
    assert failed_command(Call("shell", "claude", report("claude", 1) | fields)) is None


def test_a_known_error_brings_its_pitfall_once(agent):
    agent.repo.memory("lock", f"id: mem-lock\nsummary: Close cursors first\nsymptoms: ['{ERROR}']", folder="pitfalls")
    assert agent.context("shell", **report("claude", 0)) == ""
    assert agent.context("shell", **report("claude", 1, "ValueError: bad month")) == ""
    reply = agent.reply("shell", {"session_id": agent.session, "cwd": str(agent.repo.root), **report("claude", 1)})
    assert reply["hookSpecificOutput"]["hookEventName"] == "PostToolUseFailure"
    assert "mem-lock" in reply["hookSpecificOutput"]["additionalContext"]
    assert agent.context("shell", **report("claude", 1)) == ""


def test_a_command_that_succeeded_opens_no_index(agent, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = agent.repo.run("hook", "shell", "--host", "gemini", input=json.dumps(report("gemini", 0)))
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "navkg.hook.failures" in loaded and loaded.isdisjoint({"navkg.inbox.struggles", "sqlite3", "click"})


@pytest.mark.parametrize(
    ("command", "output", "failed"),
    [
        ("make 2>&1 | tail", ERROR, True),
        ("make || true", ERROR, True),
        ("make; echo done", f"{ERROR}\ndone", True),
        ("make > log 2>&1; tail log", ERROR, True),
        ("cat a.sql | psql | head", ERROR, True),
        ("pytest | tail", f"{ERROR}\n=== 1 failed, 11 passed in 2s ===", True),
        ("go test ./... | tail", "--- FAIL: TestPool (0.1s)\nok  \tshop/cart\t0.1s", True),
        ("(pytest; make) | tail", f"12 passed in 2s\n{ERROR}", True),
        ("rg x | head", "bash: line 1: rg: command not found", True),
        ("git log nowhere | head", "fatal: ambiguous argument 'nowhere'", True),
        ("gh pr view 7 | head", "GraphQL: Could not resolve to a PullRequest", True),
        ("make", ERROR, False),
        ("cd a && make", ERROR, False),
        ("cat build.log | tail", f"{ERROR}\nbash: rg: command not found", False),
        ("git log | head", ERROR, False),
        ("grep -rn locked . | head", f"a.py:3:{ERROR}", False),
        ("docker compose logs db | tail", ERROR, False),
        ("make | tail -1; cat notes.md", f"built\n{ERROR}", False),
        ("pytest -s | tail", f"{ERROR}\n=== 12 passed in 2s ===", False),
        ("cargo test | tail", f"{ERROR}\ntest result: ok. 4 passed; 0 failed", False),
        ("git commit -m 'Retry when denied' | tail", "[main 1f2e] Retry when denied", False),
        ("make | tail", "a.c:3:1: warning: unknown pragma", False),
    ],
)
def test_where_the_exit_code_is_hidden_the_output_decides(command, output, failed):
    payload = {"tool_input": {"command": command}, "tool_response": {"stdout": output}}
    assert bool(failed_command(Call("shell", "claude", payload))) == failed


@pytest.mark.parametrize("sign", [{"turn_id": "1"}, {"transcript_path": "/gone/rollout-1.jsonl"}])
def test_codex_is_known_when_it_runs_claude_codes_plugin(sign):
    payload = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": ERROR, **sign}
    assert failed_command(Call("shell", "claude", payload)) == ("make", ERROR)
