"""Start-up is most of a warm read's time, so what it imports is pinned."""

import json
import os
import subprocess
import sys
import time

import pytest

from navkg.git import run as git
from navkg.hook import guard_list
from navkg.index import exchanges
from tests.conversations.talk import ASKED, Talk, rounding

# Beyond these and what they import, a warm read may load only navkg's own modules.
ALLOWED = "atexit, binascii, collections.abc, contextlib, gc, json, math, re, _sqlite3, Stemmer"
ALLOWED_WITH_CLICK = f"{ALLOWED}, click, locale"
NEVER = tuple(
    f"navkg.{name}"
    for name in "index.refresh symbols codegraph write upkeep git graph hub importers notes.parse specs view".split()  # noqa: SIM905
)
REPORT = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
RULE = "Never use npm in this repository, always install packages with pnpm"
FLOODED = "OtterError: the holt is flooded above the second chamber"
PROMPT = "Why does refreshing a token drop the cookie?"


def modules(repo, code, *arguments, session="", **fields):
    payload = json.dumps({"prompt": PROMPT, "session_id": session, **fields})
    command = [sys.executable, "-c", REPORT + code, *arguments]
    done = subprocess.run(command, cwd=repo.root, input=payload, capture_output=True, text=True, check=True)
    return done.stdout, set(done.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [
        (("hook", "prompt"), ALLOWED),
        (("recall", PROMPT), f"{ALLOWED}, typing"),
        (("query", PROMPT), f"{ALLOWED}, typing"),
        (("recall", PROMPT, "--json"), ALLOWED_WITH_CLICK),
        (("query", PROMPT, "--json"), ALLOWED_WITH_CLICK),
    ],
)
def test_a_warm_read_imports_only_what_it_needs(repo, arguments, allowed):
    repo.kb.concepts.add("auth")
    repo.kb.capture("Refreshing a token drops the session cookie", type="pitfall", concepts=["auth"])
    time.sleep(0.1)  # a file written within a clock tick of a scan is read again by the next
    repo.kb.recall("warm")
    output, loaded = modules(repo, "from navkg.__main__ import main; main()", *arguments, session="one")
    assert "session cookie" in output
    own = {name for name in loaded if name.partition(".")[0] == "navkg"}
    assert loaded - own - modules(repo, f"import {allowed}")[1] == set()
    assert "navkg.sources.entries" not in own
    assert [name for name in own if f"{name}.".startswith(tuple(f"{never}." for never in NEVER))] == []


def bash(command, **result):
    return {"tool_name": "Bash", "tool_input": {"command": command}, **result}


@pytest.fixture
def busy(repo):
    """With something for each hook to say, and a repeated rule that a memory has."""
    repo.write("pool.py", "def connect():\n    return 1\n")
    repo.kb.capture("connect never retries", type="pitfall", anchors=["pool.py"], symptoms=[FLOODED])
    repo.memory("push", "summary: Others build on it\nforbid_command: git push --force", folder="constraints")
    repo.memory("pnpm", f"summary: {RULE}\ncreated: 2020-01-01", folder="patterns")
    rounding(repo).learned()
    for _ in range(2):
        Talk(repo).user("Add the parser").agent("I ran npm install.").user(RULE).agent("Understood.").learned()
    Talk(repo).run("make", "OSError: the inkwell is dry")
    time.sleep(0.1)
    repo.kb.recall("warm")
    return repo


def test_each_hook_imports_only_what_its_moment_needs(busy):
    ranking, files, git = "search.rank prose.words", "recall.files anchors.lookup", "git"
    read, failure = {"tool_input": {"file_path": "pool.py"}}, bash("make", error=f"Exit code 1\n{FLOODED}")
    hooks = (  # with what it must say, what more it may import, and what of navkg's it must not
        ("session-start", {}, "as the team has it", "webencodings", f"{ranking} {git} inbox.store"),
        ("prompt", {"prompt": ASKED}, "earlier conversation", "", f"{files} {git} conversations.transcripts"),
        ("file", read, "never retries", "webencodings", f"{ranking} {git}"),
        ("shell", failure, "never retries", "errno, shlex", f"{ranking} {files} {git}"),
        ("shell", bash("make", tool_response={"stdout": "done"}), "", "errno, shlex", f"{ranking} context"),
        ("shell", bash("date", tool_response={"stdout": "noon"}, session_id="new"), "", "", "index.database model"),
        ("command", bash("git push --force"), "Others build", "errno, fnmatch", f"{ranking} {files} {git}"),
        ("command", bash("make"), "", "", "index model"),
    )
    for hook, fields, said, more, spared in hooks:
        for session in ("first", "warm"):
            start = "from navkg.__main__ import main; main()"
            output, loaded = modules(busy, start, "hook", hook, session=session + hook, **fields)
        assert said in output if said else not output, hook
        own = {name.removeprefix("navkg.") for name in loaded if name.partition(".")[0] == "navkg"}
        others = {name for name in loaded if name.partition(".")[0] != "navkg"}
        assert others - modules(busy, f"import {ALLOWED}, {more or 'os'}")[1] == set(), hook
        assert own & set(spared.split()) == set(), hook


def test_an_edit_that_leaves_the_evidence_standing_loads_nothing_that_words_a_loss(repo):
    code = "def connect():\n    pool.open(timeout={})\n    return retry(attempts=3)\n"
    repo.write("pool.py", code.format(1))
    repo.kb.capture("connect makes three attempts", anchors=["pool.py::connect"], evidence=["retry(attempts=3)"])
    repo.commit_all()
    time.sleep(0.1)
    repo.kb.recall("warm")
    repo.write("pool.py", code.format(2))
    edit = {"file_path": "pool.py", "old_string": "timeout=1", "new_string": "timeout=2"}
    output, loaded = modules(repo, "from navkg.__main__ import main; main()", "hook", "file", tool_input=edit)
    assert "three attempts" in output and "doubted" not in output and "navkg.anchors.evidence.losses" in loaded
    assert loaded & {"subprocess", "Stemmer", "navkg.anchors.evidence.picking", "navkg.notes.frontmatter"} == set()


def test_a_parse_loads_a_grammar_without_its_package(repo):
    code = "from navkg.symbols import grammars as g; print(all(g.parse(one, b'a').end_byte for one in g._FILES))"
    output, loaded = modules(repo, code)
    assert output == "True\n" and "importlib.resources" not in loaded


def test_many_writes_leave_few_segments_for_a_prompt_to_read(repo):
    with exchanges.open_exchanges(str(repo.root / "kept.sqlite"), 1) as kept:
        for number in range(1, 16):
            with kept.writing():
                kept.add_talk(f"talk{number}", number, ["pool", "timeout"])
        assert kept._db.execute("SELECT count(DISTINCT segid) FROM talk_idx").fetchone()[0] < 5
        assert kept.talk_statistics(["pool"], "").counts == {"pool": 15}


def test_a_capture_with_a_free_lock_loads_no_library_to_wait_for_it(repo):
    repo.kb.capture("The first write makes the lock's file")
    start = "from navkg.__main__ import main; main()"
    output, loaded = modules(repo, start, "capture", "Otters swim", "--type", "fact")
    assert "Captured" in output and loaded & {"filelock", "hashlib", "navkg.write.share"} == set()


def spy(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given, **options: calls.append(given) or real(*given, **options))
    return calls


def test_start_up_on_the_main_line_runs_git_three_times(busy, monkeypatch):
    busy.commit_all()
    busy.write("pool.py", "def connect():\n    return 1\n\n\nSIZE = 2\n")
    Talk(busy).hook("session-start")
    monkeypatch.delattr(os, "fork", raising=False)  # a child's runs would not be counted
    runs = spy(monkeypatch, git.subprocess, "run")
    assert "never retries" in Talk(busy).hook("session-start")
    assert len(runs) == 3


def test_catching_up_opens_the_exchanges_as_often_for_many_conversations_as_for_one(busy, monkeypatch):
    counts, openings = [], spy(monkeypatch, exchanges, "open_exchanges")
    for live in (1, 5):
        for _ in range(live):
            Talk(busy).ask("Good morning")
        openings.clear()
        Talk(busy).hook("session-start")
        counts.append(len(openings))
    assert counts[0] == counts[1] > 0


def test_a_refusal_leaves_a_current_list_of_guards_as_it_is(busy, monkeypatch):
    saves = spy(monkeypatch, guard_list, "save")
    for _ in range(3):
        time.sleep(0.1)
        Talk(busy).hook("command", **bash("git push --force"))
    assert len(saves) == 1


def test_the_script_ends_a_hook_with_its_answer_written_and_its_databases_closed(repo):
    repo.kb.capture("Refreshing a token drops the session cookie", type="pitfall")
    start = "import sys; from navkg.__main__ import script; sys.exit(script())"
    assert "session cookie" in modules(repo, start, "hook", "prompt", session="one")[0]
    assert list(repo.root.rglob("*.sqlite")) and not list(repo.root.rglob("*-wal"))
    assert modules(repo, start, "hook", "prompt", session="one")[0] == ""


@pytest.mark.parametrize("command", ["recall", "query"])
def test_a_search_is_the_same_with_and_without_click(repo, command):
    for number in range(12):
        repo.memory(f"m{number}", f"summary: Token {number} drops the cookie", "A refreshed token")
    repo.write(".agent/knowledge/graph.json", "{")
    start = [sys.executable, "-c", "import sys; from navkg.__main__ import script; sys.exit(script())", command]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}

    def run(*arguments):
        done = subprocess.run([*start, *arguments], cwd=repo.root, capture_output=True, env=buffered, check=False)
        return done.returncode, done.stdout, done.stderr

    code, output, warning = run("token", "cookie")
    assert code == 0 and b"drops the cookie" in output and b"corrupt" in warning
    assert run("--", "token", "cookie") == (code, output, warning)
    assert not list(repo.root.rglob("*-wal"))
    repo.write(".agent/knowledge/graph.json", '{"navkg_format": 99}')
    assert (refusal := run("token")) == run("--", "token") and refusal[0] == 1
