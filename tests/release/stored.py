"""Restore a recorded project, ask it the recorded questions, and compare the answers."""

import contextlib
import gc
import io
import json
import os
import re
import runpy
import shlex
import subprocess
import time
from pathlib import Path
from unittest import mock

from tests.support import Repo

FOLDER = Path(__file__).with_name("format1")
ADDITIONS = Path(__file__).with_name("bc4e1cf")
# These must stay, but may hold anything: ranking, wording, and what the calendar or a warm cache changes.
FREE = {"score", "excerpt", "why", "message", "fix", "note", "error", "age_days", "parsed", "warnings"}
FREE_IN_CONTEXT = {"text", "tokens", "reasons", "shares", "left_out", "details", "shortened", "section"}


def recorded(name, folder=FOLDER):
    return json.loads((folder / f"{name}.json").read_bytes())


def check_out(root, folder):
    repo = Repo.create(root, init=False)
    history = (folder / "history.fast-export").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=history, check=True)
    repo.git("checkout", "-q", "-f", "main")
    return repo


def restore(root):
    repo = check_out(root, FOLDER)
    local = recorded("local")
    for path, text in local["files"].items():
        repo.write(path, text)
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    for key, value in local["git_config"].items():
        repo.git("config", key, value)
    return repo


def restore_additions(root):
    """Proposals and logs expire, so their times are moved on as if they had been recorded just now."""
    repo, local = check_out(root, ADDITIONS), recorded("local", ADDITIONS)
    passed = int(time.time()) - local["recorded_at"]
    for path, text in local["git"].items():
        repo.write(
            f".git/{path}", re.sub(r'("(?:at|offered)": )(\d+)', lambda at: f"{at[1]}{int(at[2]) + passed}", text)
        )
    for path, text in local["data"].items():
        Repo(os.environ["XDG_DATA_HOME"]).write(path, text)
    return repo


def ask(repo, line):
    """The command's exit code and JSON. It runs in this process, since starting Python would be most of the time."""
    output, thresholds = io.StringIO(), gc.get_threshold()
    with (
        contextlib.chdir(repo.root),
        contextlib.redirect_stdout(output),
        mock.patch("sys.argv", ["navkg", *shlex.split(line), "--json"]),
        mock.patch("atexit.register"),
    ):
        try:
            runpy.run_module("navkg", run_name="__main__")
            code = 0
        except SystemExit as stop:
            code = stop.code
        finally:
            gc.set_threshold(*thresholds)
    return {"exit": code, "output": json.loads(output.getvalue())}


def differences(then, now, free=FREE, at=""):
    """Each recorded value that is gone or different. New fields are no difference."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key not in now:
                yield f"{at}.{key} is gone"
            elif key not in free and (at.rpartition(".")[2], key) != ("freshness", "status"):  # a spec graph's age
                yield from differences(value, now[key], free, f"{at}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, free, f"{at}[{index}]")
    elif then != now:
        yield f"{at} was {then!r}, and is {now!r}"


def clear_cut(hits, best=1):
    """What a better ranking can't change: the constraints, and the best of the rest."""
    constraints = sorted((hit for hit in hits if hit["type"] == "constraint"), key=lambda hit: hit["id"])
    return constraints + [hit for hit in hits if hit["type"] != "constraint"][:best]


def held(command, output):
    """The part of an answer that every later release must give."""
    if command in ("recall", "query"):
        return clear_cut(output)
    if command in ("context", "impact"):
        return {**output, "notes": clear_cut(output["notes"], best=0)}
    if command == "export":
        return {**output, "text": [json.loads(line) for line in output["text"].splitlines()]}
    return output


def assert_same(line, then, now):
    assert now["exit"] == then["exit"], now["output"]
    command = line.split()[0]
    then, now = held(command, then["output"]), held(command, now["output"])
    free = FREE | FREE_IN_CONTEXT if command == "context" else FREE
    if command == "import":  # a memory with no date shows today's there
        free = FREE | {"created", "last_validated"}
    if command == "health":  # its score is a documented sum, and new kinds of finding may come
        known = {finding["code"] for finding in then["findings"]}
        now["findings"] = [finding for finding in now["findings"] if finding["code"] in known]
        free = FREE - {"score"}
    assert list(differences(then, now, free)) == [], line
