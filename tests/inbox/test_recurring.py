"""What keeps failing is said at start-up, with what works."""

import itertools
import json
import shutil
import time
from datetime import UTC, datetime

import pytest

from navkg.inbox.journal import remembered_commands
from navkg.project import Project
from tests.conversations.talk import Talk, stored_bytes

NO_PYTHON = "bash: python: command not found"
PYTHON = "`python manage.py` fails (bash: python: command not found); `python3 manage.py` works"
REFUSED = "psycopg.OperationalError: connection to server on socket failed: Connection refused"
NO_DOM = "ReferenceError: document is not defined\n(fail) renders\n 3 pass\n 1 fail"


@pytest.fixture
def repo(repo):
    for path in ("manage.py", "tests/test_a.py", "web/app.js"):
        repo.write(path, "")
    return repo


def lines(repo):
    said = Talk(repo).hook("session-start", source="startup").partition("keep failing")[2].split("\n")[1:]
    return [line[2:] for line in itertools.takewhile(lambda line: line.startswith("- "), said)]


def stumble(repo, fails="python manage.py", error=NO_PYTHON, works="python3 manage.py", times=2):
    return [Talk(repo, days_ago=0.001).run(fails, error).run(works) for _ in range(times)]


def stumbled(repo, days_ago):
    return Talk(repo, days_ago=days_ago).ran("python manage.py", NO_PYTHON).ran("python3 manage.py")


def test_the_second_conversation_makes_a_line_and_one_proposal(repo):
    Talk(repo).run("python manage.py", NO_PYTHON).run("python manage.py", NO_PYTHON).run("python3 manage.py")
    assert lines(repo) == []
    Talk(repo).run("python -V", NO_PYTHON)
    [proposal] = repo.kb.inbox.list()
    assert (proposal.summary, proposal.symptoms) == (PYTHON, (NO_PYTHON,))
    assert lines(repo) == [f"{PYTHON} (2 conversations; {proposal.id})"]


@pytest.mark.parametrize(
    ("fails", "error", "works"),
    [
        ("bun test", NO_DOM, "bun run test"),
        ("pytest tests", "ModuleNotFoundError: No module named 'yaml'", "uv run pytest tests"),
        ("pytest", "bash: pytest: command not found", "python3 -m pytest"),
        ("pytest", "ModuleNotFoundError: No module named 'shop'", "PYTHONPATH=. pytest"),
        ("pytest", "ModuleNotFoundError: No module named 'shop'", "source manage.py && pytest"),
        ("docker-compose up -d", "zsh: command not found: docker-compose", "docker compose up -d"),
        ("npm install", 'npm error Unsupported URL Type "workspace:": workspace:*', "pnpm install"),
        ("npm run typecheck", 'npm error Missing script: "typecheck"', "npx tsc --noEmit"),
        ("docker ps", "zsh: command not found: docker", "/usr/local/bin/docker ps"),
        ("timeout 60 make", "zsh: command not found: timeout", "make"),
        ("ls --sort=… web", "ls: unrecognized option `--sort'", "ls -S web"),
        ("ruff check --quick", "error: unexpected argument '--quick' found", "ruff check"),
        ("cargo build", "error: failed to select a version for `ring`", "cargo build --locked"),
    ],
)
def test_the_line_has_both_forms(repo, fails, error, works):
    stumble(repo, f"{fails} 2>&1", error, f"{works} 2>&1 | tail -5")
    [line] = lines(repo)
    assert line.startswith(f"`{fails}` fails (") and f"; `{works}` works" in line


def test_a_hidden_failure_counts(repo):
    for _ in range(2):
        Talk(repo).run("python manage.py 2>&1 | tail", output=NO_PYTHON).run("python3 manage.py")
    assert lines(repo)[0].startswith(PYTHON)


def test_the_wrong_folder(repo):
    stumble(repo, "npm test", "npm error enoent Could not read package.json", "cd web && npm test")
    Talk(repo).run("npm test", folder="web")
    [line] = lines(repo)
    assert line.startswith("`npm test` in the project's root fails") and "`npm test` in web/ works" in line
    Talk(repo).run("npm test")
    assert lines(repo) == []


@pytest.mark.parametrize(
    ("fails", "error", "then"),
    [
        ("pytest", "E  assert 1 == 2\n1 failed, 2 passed", "uv run pytest"),
        ("pytest", "E  KeyError: 'tenant'\n1 failed, 2 passed", "pytest tests/test_a.py --no-header"),
        ("pytest", "E  ModuleNotFoundError: No module named 'yaml'", "pytest -k quick"),
        ("ruff check .", "manage.py:1:8: F401 `os` imported but unused\nFound 1 error.", "ruff check --fix ."),
        ("npm run lint", "error: 'total' is never reassigned", "npm run lint -- --fix"),
        ("git push", "error: branch main is protected by policy", "git push --force"),
        ("make install", "install: cannot create /opt/shop: Permission denied", "sudo make install"),
        ("make migrate", REFUSED, "make migrate --help"),
        ("make migrate", REFUSED, "make build"),
        ("make migrate", REFUSED, "docker compose up -d && PGPORT=1 make migrate"),
        ("make migrate", REFUSED, "PGPORT=1 make migrate 2>/dev/null || true"),
        ("curl https://a.example/x", "curl: (6) Could not resolve host", "curl -s https://b.example/y"),
    ],
)
def test_ordinary_work_and_what_is_no_cure_make_no_line(repo, fails, error, then):
    stumble(repo, fails, error, then)
    assert lines(repo) == []


def test_a_step_that_each_conversation_needed_is_named_until_the_form_works_without(repo):
    for verb in ("build", "typecheck"):
        assert lines(repo) == []
        Talk(repo).run(f"bun run {verb}", "error: Cannot find package vite").run("bun install").run(f"bun run {verb}")
    Talk(repo).run("bun install").run("bun run build")
    assert "; `bun install` and then `bun run build` works (2 conversations" in lines(repo)[0]
    Talk(repo).run("bun run build")
    assert lines(repo) == []


def test_other_tests_that_pass_do_not_end_a_line(repo):
    stumble(repo, "bun test", NO_DOM, "bun run test")
    Talk(repo).run("bun test web/app.js")
    assert len(lines(repo)) == 1
    Talk(repo).run("bun test")
    assert lines(repo) == []


def test_what_works_after_an_edit_is_no_other_form(repo):
    for talk in (Talk(repo), Talk(repo)):
        talk.run("make migrate", REFUSED)
        talk.hook("file", tool_name="Edit", tool_input={"file_path": "manage.py", "new_string": "x"})
        talk.run("make migrate -j")
    assert lines(repo) == []


def test_a_line_and_its_proposal_go_once_the_form_works(repo):
    stumble(repo)
    Talk(repo).run("python -V 2>/dev/null || python3 -V").run("uv run python manage.py").run("which python")
    assert len(lines(repo)) == 1
    Talk(repo).run("python -m http.server")
    assert lines(repo) == repo.kb.inbox.list() == []
    stumble(repo, times=1)
    assert lines(repo) == []


def test_a_dismissed_line_goes_and_an_accepted_one_speaks_in_the_teams_words(repo):
    stumble(repo)
    stumble(repo, "bun test", NO_DOM, "bun run test")
    bun, python = sorted(repo.kb.inbox.list(), key=lambda proposal: proposal.summary)
    repo.kb.inbox.dismiss(bun.id)
    note = repo.kb.inbox.accept(python.id, "Only python3 is installed")
    said = Talk(repo).hook("session-start", source="startup")
    assert said.count("Only python3 is installed") == said.count(note.id) == 1 and "` fails" not in said


def test_a_pitfall_whose_symptom_keeps_coming_back_joins_until_it_is_resolved(repo):
    repo.configure(max_session_memories=0)
    note = repo.kb.capture("Start the database first", "pitfall", symptoms=[REFUSED])
    stumble(repo, "make migrate", REFUSED, "make migrate", times=1)
    assert lines(repo) == []
    stumble(repo, "make migrate", REFUSED, "make migrate", times=1)
    assert lines(repo) == [f"Start the database first (2 conversations; {note.id})"]
    repo.kb.resolve(note.id)
    assert lines(repo) == []


def test_the_pitfall_on_a_symptom_is_looked_for_again_only_once_a_note_has_changed(repo, monkeypatch):
    repo.configure(max_session_memories=0)
    repo.kb.capture("Free the disk first", "pitfall", symptoms=["OSError: the inkwell is dry"])
    stumble(repo, "make migrate", REFUSED, "make migrate")
    time.sleep(0.1)  # nothing is remembered of notes that are newer
    assert lines(repo) == []
    note = repo.kb.capture("Start the database first", "pitfall", symptoms=[REFUSED])
    time.sleep(0.1)
    assert lines(repo) == (found := [f"Start the database first (2 conversations; {note.id})"])
    monkeypatch.setattr("navkg.recall.symptoms.matching", None)
    assert lines(repo) == found


def test_five_lines_at_most_and_the_most_recurrent_first(repo):
    for times, name in enumerate(("ant", "bee", "cow", "doe", "elk", "fox"), 2):
        for _ in range(times):
            Talk(repo).ran(name, f"bash: {name}: command not found").ran(f"{name}2")
    repo.kb.learn_conversations([repo.root.parent / "transcripts"])
    assert [line[1:4] for line in lines(repo)] == ["fox", "elk", "doe", "cow", "bee"]


def test_the_setting_turns_it_off(repo):
    stumble(repo)
    repo.configure(auto_capture_errors=False)
    before = stored_bytes(repo)
    talks = stumble(repo, "bun test", NO_DOM, "bun run test")
    assert stored_bytes(repo) == before and lines(repo) == []
    assert repo.kb.learn_conversations([talk.path for talk in talks]).failing == ()


def test_no_value_is_kept(repo):
    talks = stumble(repo, "mysql -u bob -phunter2 --fast", "mysql: unknown option '--fast' hunter2", "mysql -phunter2")
    repo.kb.learn_conversations([talk.path for talk in talks])
    assert "--fast" in lines(repo)[0] and b"hunter2" not in stored_bytes(repo) and b"bob" not in stored_bytes(repo)


@pytest.mark.parametrize("text", ["", "[1]", '{"failures": {"a": {"b": 1}}, "lessons": 3, "shapes": []}'])
def test_damaged_files_start_afresh(repo, text):
    stumble(repo)
    for name in ("recurring", "failures"):
        (repo.root / f".git/navkg.inbox/{name}.json").write_text(text)
    assert lines(repo) == []
    stumble(repo)
    assert len(lines(repo)) == 1


def test_the_past_gives_the_same_in_any_order_and_in_any_number_of_runs(repo):
    talks = [stumbled(repo, 9), Talk(repo, days_ago=8).ran("python -V"), stumbled(repo, 7), stumbled(repo, 6)]
    for order in ((0, 1, 2, 3), (3, 2, 1, 0), (1, 3, 0, 2), (2, 0, 3, 1)):
        shutil.rmtree(repo.root / ".git/navkg.inbox", ignore_errors=True)
        for at in (*order, *order):
            failing = repo.kb.learn_conversations([talks[at].path]).failing
        assert [(one.works, one.conversations) for one in failing] == [("`python3 manage.py`", 2)]


def test_what_the_hooks_saw_and_a_forks_copy_count_once(repo):
    first, _ = stumble(repo)
    fork = Talk(repo)
    fork.path.write_text(first.path.read_text().replace(first.session, fork.session))
    [one] = repo.kb.learn_conversations([fork.path.parent]).failing
    assert one.conversations == 2


def test_learn_reports_it_and_a_dry_run_keeps_nothing(repo):
    folder = [stumbled(repo, 2), stumbled(repo, 1)][0].path.parent
    assert len(repo.kb.learn_conversations([folder], dry_run=True).failing) == 1 and lines(repo) == []
    assert "2 times  `python manage.py` fails; `python3" in repo.run("learn", "--conversations", str(folder)).stdout
    assert lines(repo)[0].startswith(PYTHON) and len(repo.kb.inbox.list()) == 1


def codex(id, command, output, code):
    item = {"type": "CommandExecution", "id": id, "command": ["/bin/bash", "-c", command], "exit_code": code}
    done = {"type": "item_completed", "item": item | {"aggregated_output": output}}
    call, result = earlier_codex(id, command, output, code)
    return [call, {"type": "event_msg", "payload": done}, result]


def earlier_codex(id, command, output, code):
    call = {"type": "function_call", "call_id": id, "name": "exec_command", "arguments": json.dumps({"cmd": command})}
    said = f"Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code {code}\nOutput:\n{output}"
    result = {"type": "function_call_output", "call_id": id, "output": said}
    return [{"type": "response_item", "payload": payload} for payload in (call, result)]


def gemini(id, command, output, code):
    said = f"<untrusted_context>\nOutput: {output}{f'{chr(10)}Exit Code: {code}' * bool(code)}\n</untrusted_context>"
    call = {"id": id, "name": "run_shell_command", "args": {"command": command}}
    result = [{"functionResponse": {"response": {"output": f"{said}\n\n<hook_context>error: no</hook_context>"}}}]
    calls = (call | {"status": "scheduled"}, *[call | {"status": "success", "result": result}] * 2)
    return [{"type": "gemini", "content": "", "toolCalls": [each]} for each in calls]


def copilot(id, command, output, code):
    start = {"toolCallId": id, "toolName": "bash", "arguments": {"command": command}}
    said = f"{output}\n<shellId: 0 completed with exit code {code}>"
    end = {"toolCallId": id, "result": {"content": f"{said}\n\nAdditional guidance", "detailedContent": said}}
    return [{"type": "tool.execution_start", "data": start}, {"type": "tool.execution_complete", "data": end}]


@pytest.mark.parametrize("host", [codex, earlier_codex, gemini, copilot])
def test_each_hosts_transcripts_are_read(repo, tmp_path, host):
    (folder := tmp_path / "past").mkdir()
    for name in "ab":
        records = [*host(f"{name}1", "python manage.py", NO_PYTHON, 127), *host(f"{name}2", "python3 manage.py", "", 0)]
        stamped = (record | {"timestamp": datetime.now(UTC).isoformat()} for record in records)
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in stamped))
    repo.kb.learn_conversations([folder])
    assert lines(repo)[0].startswith(f"{PYTHON} (2 conversations")


def test_commands_from_the_past_are_remembered_for_guards(repo):
    stumbled(repo, 1).ran("git push --force origin secret-name").learned()
    assert "git push --force origin …" in remembered_commands(Project(str(repo.root)))
