"""Proposals from history: their anchors and order, and that each comes once."""

import pytest

from navkg.inbox import store
from navkg.project import Project
from tests.learn.examples import CAUSE, FIX, OTHER_CAUSE, OTHER_FIX, SESSION, change, fix_refresh, revert, summaries


def dismiss(repo, proposal):
    store.close(Project(str(repo.root)), proposal.id)


def test_a_fix_comes_with_its_symbol_and_can_be_captured_there(project):
    project.write("tests/test_session.py", "def test_refresh():\n    assert Session().refresh()\n")
    project.write("CHANGELOG.md", "- Keep the cookie\n")
    project.write("CMakeLists.txt", "add_test(tests/test_session.py)\n")
    commit = fix_refresh(project)
    (found,) = project.kb.learn().added
    assert (found.origin, found.summary, found.text, found.commit) == ("fix", CAUSE, FIX, commit)
    assert (found.key, found.anchors) == (f"commit:{commit[:12]}", ("src/session.py::Session.refresh",))
    assert project.kb.capture(found.summary, anchors=found.anchors).anchors[0].symbol == "Session.refresh"


def test_a_fix_that_only_removes_a_line_has_its_symbol_too(project):
    fix_refresh(project, "Keep cookies")
    project.write("src/session.py", SESSION)
    project.commit_all(FIX)
    assert project.kb.learn().added[0].anchors == ("src/session.py::Session.refresh",)


def test_anchors_follow_moves_and_not_a_name_that_is_used_again(project):
    fix_refresh(project)
    for old, new in (("src/session.py", "src/login.py"), ("src/login.py", "src/café login.py")):
        project.git("mv", old, new)
        project.write(new, project.read(new).replace("Session", "Login"))
        project.commit_all("Move")
    change(project, "Start again", "src/session.py")
    assert project.kb.learn().added[0].anchors == ("src/café login.py::Login.refresh",)


@pytest.mark.parametrize("path", ["vendor/a.py", "third_party/a.py", "a_pb2.py", "poetry.lock", "lib/theirs.py"])
def test_a_fix_to_code_that_is_not_the_projects_own_stays_out(project, path):
    change(project, "Mark", ".gitattributes", "lib/** linguist-vendored")
    change(project, FIX, path)
    assert summaries(project) == []


def test_a_fix_whose_file_is_gone_or_that_was_reverted_stays_out(project):
    revert(project, fix_refresh(project))
    change(project, OTHER_FIX)
    project.git("rm", "-q", "src/pool.py")
    project.commit_all()
    assert summaries(project) == []


def test_a_revert_counts_until_it_is_reverted(project):
    undoing = revert(
        project, change(project, "Share the pool", "src/sharing/pool.py"), "Forked workers share a socket."
    )
    (found,) = project.kb.learn(dry_run=True).added
    assert (found.origin, found.anchors) == ("revert", ("src",))
    assert found.summary == 'Revert "Share the pool": Forked workers share a socket'
    revert(project, undoing)
    assert summaries(project) == []


def score(repo, cause=CAUSE):
    return next(one.score for one in repo.kb.learn(dry_run=True).added if cause in one.summary)


def test_a_fix_whose_lines_were_reworded_ranks_lower(project):
    fix_refresh(project)
    alone = score(project)
    project.write("src/session.py", project.read("src/session.py").replace("keep_cookies()", "keep_cookies(True)"))
    project.commit_all("Reword")
    assert 0 < score(project) < alone


def test_a_cherry_pick_and_a_rewording_come_once_also_after_a_dismissal(project):
    fix_refresh(project)
    change(project, f"[1.x] {FIX}\n\n(cherry picked from commit {'ab12' * 10})")
    change(project, FIX.replace("after an hour", "within the hour, again"), "src/session.py")
    (found,) = project.kb.learn().added
    assert summaries(project) == []
    dismiss(project, found)
    assert summaries(project) == []


def test_a_dismissal_outlasts_a_rebase(project):
    fix_refresh(project)
    dismiss(project, project.kb.learn().added[0])
    project.git("commit", "-q", "--amend", "--no-edit", "--date=2024-01-01T00:00:00")
    result = project.kb.learn()
    assert (result.commits_read, result.added) == (1, ())


@pytest.mark.parametrize(
    "header",
    [
        "summary: A token refresh replaces the cookie jar and logs users out",
        "summary: Mind the jar\norigin: commit:{short}",
        "summary: Mind the jar, see {short}",
        "summary: A token refresh replaces the cookie jar and logs users out\nresolved: true",
    ],
)
def test_what_a_memory_says_stays_out(project, header):
    commit = fix_refresh(project)
    change(project, OTHER_FIX)
    project.memory("jar", header.format(short=commit[:12]))
    project.memory("near", "summary: Every Postgres query goes through the pool")
    assert summaries(project) == [OTHER_CAUSE]


def test_a_later_run_brings_the_next_best_and_what_is_new(project, monkeypatch):
    monkeypatch.setattr("navkg.learn.run.BEST", 1)
    fix_refresh(project)
    change(project, OTHER_FIX)
    (first,) = project.kb.learn().added
    assert summaries(project) == []
    weak = change(project, "Fix export\n\nRows came back in any order when there was no ORDER BY.")
    assert [one.commit for one in project.kb.learn().added] == [weak]
    dismiss(project, first)
    assert {first.summary, *summaries(project)} == {CAUSE, OTHER_CAUSE}


def test_a_fix_to_a_comment_stays_out(project):
    change(project, OTHER_FIX, line="# The pool holds ten connections")
    assert summaries(project) == []


def test_a_fix_is_not_anchored_to_the_tests_in_its_file(project):
    change(project, "Start", "src/pool.rs", "fn ping() {\n}")
    tests = "mod tests {\n    fn pings() {\n        start_server();\n        assert_alive();\n    }\n}\n"
    project.write("src/pool.rs", "fn ping() {\n    keep_alive();\n}\n" + tests)
    project.commit_all(OTHER_FIX)
    assert project.kb.learn().added[0].anchors == ("src/pool.rs::ping",)


def test_a_like_fix_to_other_code_is_a_lesson_of_its_own(project):
    change(project, OTHER_FIX)
    change(project, OTHER_FIX.replace("Postgres", "Redis").replace("a minute", "a day"), "src/cache.py")
    assert len(summaries(project)) == 2


def test_a_fix_and_the_comment_that_it_left_come_once(project):
    comment = "# Never skip the ping: Postgres closes idle sockets after a minute, and the next query hangs."
    change(project, OTHER_FIX, line=f"{comment}\nping_first = True")
    assert len(summaries(project)) == 1
    assert summaries(project) == []
