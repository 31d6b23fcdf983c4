import subprocess
import sys

import pytest

from tests.anchors.project import CHANGED, SESSION, SOURCE, anchored
from tests.support import ids


def test_changed_code_marks_a_memory_and_ranks_it_lower(repo, kb, memory):
    other = kb.capture("Refreshing a token in the nightly job drops the cookie too", "pitfall").id
    question = "refreshing a token drops the cookie"
    assert ids(kb.recall(question)) == [memory, other]
    repo.write(SESSION, CHANGED)
    for hits in (kb.recall(question), kb.query(question)):
        assert [(hit.id, hit.freshness) for hit in hits] == [(other, None), (memory, "changed")]
    assert ids(kb.recall(question, limit=1)) == [other]
    assert "[code changed]" in repo.run("recall", question).stdout
    assert not kb.show(memory).resolved
    kb.confirm(memory)
    assert ids(kb.recall(question)) == [memory, other]


@pytest.mark.parametrize("state", ["fresh", "changed", "moved", "gone"])
def test_a_second_recall_parses_nothing_and_runs_git_only_for_what_is_lost(repo, kb, memory, state):
    if state in ("moved", "gone"):
        (repo.root / SESSION).unlink()
    if state in ("moved", "changed"):
        repo.write(*(("lib/login.py", SOURCE) if state == "moved" else (SESSION, CHANGED)))
    kb.recall("cookie")
    script = (
        "import sys, navkg; print(navkg.KnowledgeBase().recall('cookie')[0].freshness,"
        "*{'tree_sitter', 'subprocess'} & sys.modules.keys())"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True).split()
    assert said == [state, *["subprocess"] * (state in ("changed", "gone"))]


def test_files_give_the_most_specific_first(repo, kb, memory):
    repo.write("src/db.py", "x = 1\n")
    wide, glob = anchored(kb, "All source", "src"), anchored(kb, "Any Python", "**/*.py")
    folder, file = anchored(kb, "The package", "src/auth"), anchored(kb, "The file", SESSION)
    elsewhere = anchored(kb, "The database", "src/db.py")
    assert ids(kb.recall(files=[SESSION])) == [memory, file, folder, wide, glob]
    assert ids(kb.recall(files=[f"{SESSION}::Session.close"])) == [file, folder, wide, glob]
    assert ids(kb.recall(files=["src/auth/new.py"])) == [folder, wide, glob]
    assert ids(kb.recall("package", files=[SESSION], limit=2)) == [folder, memory]
    assert set(ids(kb.recall(files=["src/auth"]))) == {memory, file, folder, wide}
    from_a_folder = repo.json("recall", "--files", "db.py,auth/session.py", "--limit=3", cwd=repo.root / "src")
    assert set(ids(from_a_folder)) == {memory, file, elsewhere}


def test_an_anchored_constraint_comes_first_and_outside_the_limit(kb, memory):
    rule = anchored(kb, "Never log a token", "src", type="constraint")
    assert ids(kb.recall(files=[SESSION], limit=1)) == [rule, memory]


@pytest.mark.parametrize("state", ["uncommitted", "branch", "detached"])
def test_auto_and_session_start_use_the_files_changed_on_this_branch(repo, kb, memory, state):
    repo.git("switch", "-q", "-c", "work")
    repo.git("switch", "-q", "main")
    repo.write("other.py", "x = 1\n")
    anchored(kb, "Only main has touched this", "other.py")
    repo.commit_all()
    repo.git("switch", "-q", "work")
    repo.git("merge", "-q", "main")
    assert kb.recall(auto=True) == []
    repo.write(SESSION, f"{SOURCE}\nMORE = 1\n")
    if state != "uncommitted":
        repo.commit_all()
    if state == "detached":
        repo.git("switch", "-q", "--detach")
    assert ids(kb.recall(auto=True)) == [memory]
    assert memory in repo.run("hook", "session-start").stdout
