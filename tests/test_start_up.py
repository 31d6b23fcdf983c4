"""Start-up is most of a warm read's time, so what it imports is pinned."""

import json
import os
import subprocess
import sys
import time

import pytest

# Beyond these and what they import, a warm read may load only navkg's own modules.
ALLOWED = "atexit, binascii, contextlib, gc, json, math, re, sqlite3, Stemmer"
ALLOWED_WITH_CLICK = f"{ALLOWED}, click, locale"
NEVER = tuple(
    f"navkg.{name}"
    for name in "index.refresh symbols codegraph write upkeep git graph hub importers notes.parse specs view".split()  # noqa: SIM905
)
REPORT = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
PROMPT = "Why does refreshing a token drop the cookie?"


def modules(repo, code, *arguments, session=""):
    payload = json.dumps({"prompt": PROMPT, "session_id": session})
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
