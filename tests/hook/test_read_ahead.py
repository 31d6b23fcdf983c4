"""A child process scans a large project, parses an edit or chooses an exchange, while the hook goes on."""

import os
import shutil
import time
from unittest.mock import Mock

import pytest

from navkg.anchors import tree
from navkg.conversations import giving
from navkg.hook import ahead, events
from navkg.index import cache
from navkg.notes import scan
from navkg.render.upkeep import staged
from tests.conversations.talk import Talk, rounding

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
ASKED = "Why does the connection pool time out under load?"


@pytest.fixture
def forks(repo, monkeypatch):
    repo.write("pool.py", "def connect():\n    return 1\n")
    header = "id: mem-pool\nsummary: The connection pool times out under load\nanchors:\n  - path: pool.py"
    repo.memory("pool", header, folder="pitfalls")
    repo.memory("rule", "id: mem-rule\nsummary: Never push to main", folder="constraints")
    settle(repo)
    monkeypatch.setattr(ahead, "_LARGE_BYTES", 1)
    made, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: made.append(1) or fork())
    return made


def settle(repo):
    time.sleep(0.1)  # an index with a file that is newer is never read ahead
    repo.kb.list()


def test_unchanged_notes_are_not_scanned_by_the_hook_itself(repo, forks, monkeypatch):
    monkeypatch.setattr(cache, "scan", None)
    assert "times out under load" in Talk(repo).ask(ASKED)
    assert "Never push" in Talk(repo).hook("session-start")
    assert "times out under load" in Talk(repo).read("pool.py")
    assert len(forks) == 3


@pytest.mark.parametrize("hook", ["prompt", "session-start", "file"])
def test_an_edit_in_place_and_a_removal_show_at_once(repo, forks, hook):
    note = next(repo.root.rglob("pitfalls/pool.md"))
    note.write_text(note.read_text().replace("under load", "under load, twice"))
    next(repo.root.rglob("constraints/rule.md")).unlink()
    talk = Talk(repo)
    said = talk.hook(hook, prompt=ASKED, tool_input={"file_path": "pool.py"})
    assert "under load, twice" in said and "Never push" not in said
    assert forks and talk.warnings == ""


def test_an_error_that_only_the_old_files_gave_is_not_raised(repo, forks):
    repo.write(".agent/knowledge/graph.json", '{"navkg_format": 99}')
    time.sleep(0.1)
    assert Talk(repo).ask(ASKED) == ""
    (repo.root / ".agent/knowledge/graph.json").unlink()
    assert "times out under load" in Talk(repo).ask(ASKED)


@pytest.mark.parametrize("broken", [(os, "fork"), (scan, "scan")])
def test_the_hook_scans_by_itself_where_the_child_cannot(repo, forks, monkeypatch, broken):
    def fail(*_):
        raise BlockingIOError

    monkeypatch.setattr(*broken, fail)
    repo.memory("other", "id: mem-other\nsummary: Never push on Fridays", folder="constraints")
    assert "Fridays" in Talk(repo).hook("session-start")


def test_edited_code_with_anchors_is_parsed_before_the_scan_is_waited_for(repo, forks, monkeypatch):
    repo.kb.capture("connect never retries", type="pitfall", anchors=["pool.py::connect"])
    settle(repo)
    steps, parse, wait = [], tree._parsed, os.waitpid
    monkeypatch.setattr(tree, "_parsed", lambda path, data: steps.append(path) or parse(path, data))
    monkeypatch.setattr(os, "waitpid", lambda *given: steps.append("wait") or wait(*given))
    for path in ("other.py", "pool.py"):
        repo.write(path, "def connect():\n    return 2\n")
        said = Talk(repo).hook("file", tool_input={"file_path": path, "old_string": "1", "new_string": "2"})
    assert "never retries" in said and steps[:4] == ["wait", "pool.py", "pool.py", "wait"]


@pytest.mark.parametrize("broken", [None, (os, "fork"), (ahead, "_parse")])
def test_in_a_small_project_a_child_parses_the_edit_if_it_can(repo, forks, monkeypatch, broken):
    repo.kb.capture("connect never retries", type="pitfall", anchors=["pool.py::connect"], evidence=["return 1"])
    settle(repo)
    monkeypatch.setattr(ahead, "_LARGE_BYTES", 10**9)
    if broken:
        monkeypatch.setattr(*broken, Mock(side_effect=BlockingIOError))
    monkeypatch.setattr(tree, "_parsed", parse := Mock(wraps=tree._parsed))
    repo.write("pool.py", "def connect():\n    pool.open()\n    return 1\n")
    edit = {"file_path": "pool.py", "old_string": "():", "new_string": "():\n    pool.open()"}
    said = Talk(repo).hook("file", tool_input=edit)
    assert "never retries" in said and "doubted" not in said and parse.called == bool(broken)
    repo.write("pool.py", "def connect():\n    pool.open()\n    return 2\n")
    assert "doubted" in Talk(repo).hook("file", tool_input=edit | {"old_string": "1", "new_string": "2"})


@pytest.fixture
def small(repo, forks, monkeypatch):
    rounding(repo).learned()
    settle(repo)
    monkeypatch.setattr(ahead, "_LARGE_BYTES", 10**9)


@pytest.mark.parametrize("can_fork", [True, False])
def test_in_a_small_project_a_child_chooses_the_exchange_if_it_can(repo, small, monkeypatch, can_fork):
    if not can_fork:
        monkeypatch.setattr(os, "fork", Mock(side_effect=BlockingIOError))
    monkeypatch.setattr(giving, "called_for", choose := Mock(wraps=giving.called_for))
    assert "ROUND_HALF_DOWN" in Talk(repo).ask() and choose.called != can_fork


def test_a_prompt_is_heard_once_though_a_changed_note_starts_the_hook_again(repo, small):
    repo.memory("new", "id: mem-new\nsummary: Never push on Fridays", folder="constraints")
    said = Talk(repo).ask(
        "Show refunds and the ledger side by side", transcript_path=""
    )  # as only a first prompt would
    [prompts] = repo.root.glob(".git/navkg.inbox/conversations/*.jsonl")
    assert "ROUND_HALF_DOWN" in said and "Fridays" in said and prompts.read_text().count("side by side") == 1


def test_what_the_child_warns_of_is_said(repo, small):
    (repo.root / ".git/navkg.inbox/conversations.sqlite").write_bytes(b"damaged" * 999)
    talk = Talk(repo)
    assert "times out under load" in talk.ask(ASKED) and "earlier conversations are left out" in talk.warnings


@pytest.mark.parametrize("can_fork", [True, False])
def test_the_commit_check_says_the_same_of_many_files_with_a_child(repo, forks, monkeypatch, capsys, can_fork):
    for number in range(8):
        repo.write(f"old/m{number}.py", f"def step{number}():\n    return {number}\n")
        repo.kb.capture(f"step{number} gives {number}", type="fact", anchors=[f"old/m{number}.py::step{number}"])
    repo.commit_all()
    repo.git("mv", "old", "new")
    repo.git("add", repo.write("new/m7.py", "def step7():\n    return 70\n"))
    alone = staged(repo.kb.upkeep.check_staged())
    shutil.rmtree(repo.root / ".git/navkg/anchors")
    if not can_fork:
        monkeypatch.setattr(os, "fork", Mock(side_effect=BlockingIOError))
    assert events.run(["pre-commit", "--root", str(repo.root)]) == 0
    assert capsys.readouterr().err == f"{alone}\n" and "8 memories" in alone
    assert len(forks) == can_fork
