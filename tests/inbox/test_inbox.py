import os
import shutil
import subprocess
import sys
import time

import pytest

from navkg import NavkgError, NotFoundError, export_graph, view_html
from navkg.inbox import store
from navkg.inbox.proposal import Proposal
from navkg.index.cache import open_cache
from navkg.project import Project
from tests.support import Repo

COMMIT = "c0ffee12" * 5
REVERT = Proposal(
    key=f"commit:{COMMIT[:12]}",
    origin="revert",
    summary="Batching the charges billed some carts twice",
    text="Revert batching\n\nThe gateway retries a whole batch.",
    anchors=("pay.py::charge", "pay.py::gone", "deleted.py"),
    commit=COMMIT,
    commits=(COMMIT,),
    score=0.8,
)
COMMENT = Proposal(key="comment:1", origin="comment", summary="Zebras must be fed first", score=0.4)


def offer(repo, *proposals):
    with open_cache(Project(str(repo.root))) as cache:
        return store.offer(cache, proposals)


@pytest.fixture
def filled(repo):
    repo.write("pay.py", "def charge(cart):\n    return gateway.post(cart)\n")
    repo.commit_all()
    offer(repo, COMMENT, REVERT)
    return repo


def test_it_lists_the_best_first_with_their_evidence(filled):
    first, second = filled.json("inbox")
    assert first.items() >= {"id": REVERT.id, "origin": "revert", "commit": COMMIT, "text": REVERT.text}.items()
    assert (second["summary"], second["anchors"], second["commit"]) == (COMMENT.summary, [], None)
    assert (
        "  | The gateway retries a whole batch.\n  today in pay.py:\n      1 | def charge(cart):"
        in filled.run("inbox").stdout
    )


def test_a_proposal_is_nowhere_else(filled):
    kb = filled.kb
    assert kb.recall("zebras") == kb.query("zebras") == kb.list() == []
    assert "Zebras" not in export_graph(kb, "jsonl") + view_html(kb)
    assert filled.git("status", "--porcelain") == ""
    assert not any(b"Zebras" in data for data in filled.files().values())


def test_accepting_takes_captures_options_and_the_anchors_that_still_exist(filled):
    (filled.root / "sub").mkdir()
    filled.write("sub/pay.py", "x = 1\n")
    arguments = ("inbox", "accept", REVERT.id[:8], "--summary", "Charge one cart at a time", "--type", "constraint")
    note = filled.json(*arguments, "--concepts", "billing", cwd=filled.root / "sub")
    assert (note["summary"], note["type"], note["concepts"]) == ("Charge one cart at a time", "constraint", ["billing"])
    anchors = filled.kb.show(note["id"]).anchors
    assert [(anchor.path, anchor.symbol) for anchor in anchors] == [("pay.py", "charge"), ("pay.py", None)]
    assert filled.kb.inbox.list() == [COMMENT]


def test_one_that_is_accepted_as_it_stands_keeps_its_evidence(filled):
    note = filled.kb.show(filled.json("inbox", "accept", REVERT.id, "--anchor", "")["id"])
    assert (note.summary, note.type, note.anchors) == (REVERT.summary, "pitfall", ())
    assert "retries a whole batch" in note.body


def test_a_refusal_or_a_dry_run_leaves_it_waiting(filled):
    filled.run("inbox", "accept", REVERT.id, "--anchor", "nowhere.py", code=1)
    filled.run("inbox", "accept", REVERT.id, "--dry-run")
    filled.run("inbox", "dismiss", REVERT.id, "--dry-run")
    assert "prop-nothing" in filled.run("inbox", "dismiss", REVERT.id, "prop-nothing", code=1).stderr
    assert (filled.kb.inbox.list(), filled.kb.list()) == ([REVERT, COMMENT], [])


@pytest.mark.parametrize("repeats", [False, True])
def test_a_teammate_is_not_offered_what_was_accepted(filled, tmp_path, repeats):
    filled.git("clone", "-q", ".", str(tmp_path / "theirs"))
    theirs = Repo(tmp_path / "theirs")
    assert theirs.kb.inbox.list() == []
    offer(theirs, REVERT, COMMENT)
    if repeats:
        filled.kb.capture("Charge one cart at a time", "pitfall", origin="commit:another")
    note = filled.kb.inbox.accept(REVERT.id, "Charge one cart at a time")
    assert note.is_new != repeats
    filled.kb.resolve(note.id)
    filled.commit_all()
    theirs.git("pull", "-q")
    assert theirs.kb.inbox.list() == [COMMENT]
    assert offer(theirs, REVERT) == []


def test_worktrees_share_the_inbox_and_what_was_dismissed(filled, tmp_path):
    filled.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    assert [each["id"] for each in linked.json("inbox", "dismiss", REVERT.id, COMMENT.id)] == [REVERT.id, COMMENT.id]
    shutil.rmtree(filled.root / ".git/navkg")  # the cache
    assert filled.json("inbox") == offer(filled, REVERT, COMMENT) == []
    with pytest.raises(NotFoundError, match="navkg inbox"):
        filled.kb.inbox.accept(REVERT.id)


def test_proposals_expire_and_leave_nothing(filled, monkeypatch):
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert filled.kb.inbox.list() == []
    assert list((filled.root / ".git/navkg.inbox/proposals").iterdir()) == []


@pytest.mark.parametrize("damage", [b"", b"\xff\x00", b"[1]", b'{"offered": 9e99}'])
def test_a_damaged_file_costs_that_proposal_only(filled, damage):
    filled.write(f".git/navkg.inbox/proposals/{REVERT.id}.json", damage)
    assert filled.kb.inbox.list() == [COMMENT]


def test_the_worst_make_room(repo, monkeypatch):
    monkeypatch.setattr(store, "MOST_PROPOSALS", 1)
    assert offer(repo, COMMENT) == [COMMENT]
    assert offer(repo, REVERT) == repo.kb.inbox.list() == [REVERT]
    assert offer(repo, COMMENT) == []


def test_an_inbox_that_cannot_be_written_says_where(repo):
    repo.write(".git/navkg.inbox", "in the way")
    with pytest.raises(NavkgError, match="inbox can't be written at"):
        offer(repo, COMMENT)


def test_a_project_outside_git_has_one_too(filled):
    shutil.rmtree(filled.root / ".git")
    assert offer(filled, COMMENT) == filled.kb.inbox.list() == [COMMENT]


def test_on_a_terminal_it_asks_about_each(filled):
    last = Proposal(key="comment:2", origin="comment", summary="Otters bite", score=0.1)
    offer(filled, last, last.replace(key="comment:3", score=0.0))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"what\nw\nCharge one cart at a time\npattern\nd\na\nq\n")
    command = [sys.executable, "-m", "navkg", "inbox"]
    done = subprocess.run(command, cwd=filled.root, stdin=terminal, stdout=terminal, stderr=subprocess.PIPE, timeout=60)
    assert b"Kept 2, dismissed 1, left 1 proposal." in done.stderr
    kept = {(note.type, note.summary) for note in filled.kb.list()}
    assert kept == {("pattern", "Charge one cart at a time"), ("pitfall", "Otters bite")}
