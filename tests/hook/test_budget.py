"""What a hook has no time for is not lost."""

import time

import pytest

from navkg import KnowledgeBase
from navkg.anchors.following.moves import MoveSearch
from navkg.hook.access import Access
from navkg.hook.events import HOOKS
from navkg.hook.handlers import HookHandlers
from navkg.hook.hosts import Call
from navkg.project import Project
from navkg.project.budget import UNLIMITED, Budget, OutOfTimeError, Share
from tests.anchors.project import CHANGED, SESSION, SOURCE
from tests.support import NO_TIME, Repo


def handlers(repo, hook, budget, prompt=""):
    return HookHandlers(
        Project(str(repo.root), budget=budget), Call(hook, "claude", {"session_id": "one", "prompt": prompt})
    )


def ask(repo, prompt, budget=UNLIMITED):
    return handlers(repo, "prompt", budget, prompt).prompt()


def read(repo, path, budget=UNLIMITED):
    return handlers(repo, "file", budget).file([Access(path=path)])


@pytest.fixture
def rule(repo, kb):
    repo.write(SESSION, SOURCE)
    id = kb.capture("Never extend a token past its lifetime", "constraint", concepts=["tokens"]).id
    kb.anchors.add(id, [f"{SESSION}::Session.refresh"], evidence=["time.time() + LIFETIME"])
    repo.commit_all()
    return id


def test_a_note_that_was_not_checked_comes_again_with_its_verdict(repo, rule):
    repo.write(SESSION, CHANGED)
    unchecked = ask(repo, "Shorten the tokens", NO_TIME)
    assert rule in unchecked and "doubted" not in unchecked
    checked = ask(repo, "Shorten the tokens")
    assert rule in checked and "doubted" in checked
    assert ask(repo, "Shorten the tokens") == ""


def test_a_note_that_needs_no_search_is_given_once(repo, kb, rule):
    kb.show(rule)
    assert rule in ask(repo, "Shorten the tokens", NO_TIME)
    assert ask(repo, "Shorten the tokens") == ""


@pytest.mark.parametrize("following", [lambda repo: ask(repo, "yes"), lambda repo: read(repo, "other.py")])
def test_a_constraint_whose_code_moved_comes_with_the_next_hook_that_has_time(repo, rule, following):
    (repo.root / SESSION).rename(repo.root / "login.py")
    assert read(repo, "login.py", NO_TIME) == ask(repo, "yes", NO_TIME) == ""
    assert rule in following(repo)
    assert following(repo) == read(repo, "login.py") == ""


def test_a_search_that_was_cut_short_is_not_remembered_as_a_loss(repo, kb, rule):
    (repo.root / SESSION).rename(repo.root / "login.py")
    assert "gone" not in ask(repo, "Shorten the tokens", NO_TIME)
    assert kb.show(rule).freshness == "moved"


def test_a_source_that_is_not_indexed_yet_binds_all_the_same(repo, kb, tmp_path):
    team = Repo.create(tmp_path / "team")
    kb.sources.add("team", str(team.root), shared=True)
    team.memory("wide", "id: mem-wide\nsummary: Never push to main", folder="constraints")
    team.memory("typed", "id: mem-typed\ntype: constraint\nsummary: Sign every commit", folder="decisions")
    for number in range(20):
        team.memory(f"filler-{number}", f"summary: Filler {number}")
    KnowledgeBase(repo.root).list()
    first = handlers(repo, "session-start", NO_TIME).session_start()
    assert "team:mem-wide" in first and "mem-typed" not in first
    following = ask(repo, "yes")
    assert "team:mem-typed" in following and "mem-wide" not in following
    assert ask(repo, "yes") == ""


@pytest.mark.parametrize("option", ["-h", "--help"])
def test_the_hook_command_has_help(repo, option):
    shown = repo.run("hook", option).stdout
    assert [event for event in HOOKS if event not in shown] == []


def test_a_search_that_gains_nothing_is_not_paid_for_by_every_hook(repo, kb, rule, monkeypatch):
    (repo.root / SESSION).rename(repo.root / "login.py")
    allowed = []

    def too_slow(search, anchor):
        allowed.append(search._tree.share.seconds_left())
        raise OutOfTimeError

    def hook():
        return read(repo, "login.py", Budget(code=Share(ends=time.monotonic() + 100)))

    with monkeypatch.context() as patch:
        patch.setattr(MoveSearch, "new_place", too_slow)
        assert [hook() for _ in range(5)] == [""] * 5
    assert allowed[0] > 50 and max(allowed[-3:]) < 1
    kb.anchors.verify()
    assert rule in hook()
