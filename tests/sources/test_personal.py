"""Personal notes: where they are kept, and that every door reads and changes them."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from navkg import InvalidInputError, KnowledgeBase, NotFoundError, SecretError
from navkg.mcp.tools import ReadingTools
from navkg.mcp.writing import WritingTools
from navkg.project.identity import personal_home
from tests.hook.conftest import Agent
from tests.hook.test_failures import ERROR, report
from tests.inbox.test_inbox import COMMENT, offer
from tests.support import Repo, ids

POOL = "The connection pool times out under load"
CODE = "def connect():\n    return open_pool(timeout=30)\n"
both = pytest.mark.parametrize("whose", ["private", "global"])


def by_hand(note, name, text):
    """Another file beside a personal note's."""
    (path := Path(note.path).with_name(name)).write_text(text)
    return path


def test_a_private_note_serves_all_worktrees_follows_a_move_and_outlives_git_clean(repo, tmp_path):
    repo.commit_all()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    note = Repo(tmp_path / "linked").json("capture", POOL, "--type", "pitfall", "--private")
    assert note["personal"] == "private" and Path(note["path"]).is_relative_to(os.environ["XDG_DATA_HOME"])
    assert POOL in Path(note["path"]).read_text()
    repo.git("worktree", "remove", "--force", str(tmp_path / "linked"))
    repo.git("clean", "-xfd")
    shutil.rmtree(repo.root / ".git/navkg", ignore_errors=True)
    moved = Repo(repo.root.rename(tmp_path / "renamed"))
    assert ids(moved.kb.recall("pool")) == [note["id"]]
    # Neither a clone in the old place nor anything that it holds gets at them.
    moved.write("navkg.private", key := moved.read(".git/navkg.private"))
    moved.configure(project_id=key.strip())
    moved.commit_all()
    moved.git("clone", "-q", ".", str(repo.root))
    assert repo.kb.list() == []
    repo.write(".git/navkg.private", key)
    assert ids(repo.kb.list()) == [note["id"]]


def test_private_notes_from_before_git_init_stay_and_each_project_of_a_repository_has_its_own(tmp_path):
    (repo := Repo(tmp_path / "plain")).root.mkdir()
    with pytest.raises(InvalidInputError, match="no project or repository"):
        repo.kb.capture(POOL, personal="private")
    repo.kb.init()
    first = repo.kb.capture(POOL, personal="private")
    repo.git("init", "-q")
    second = repo.kb.capture("Another", personal="private")
    repo = Repo(repo.root.rename(tmp_path / "moved"))
    assert set(ids(repo.kb.list())) == {first.id, second.id}
    (repo.root / "part/.agent").mkdir(parents=True)
    assert KnowledgeBase(repo.root / "part").list() == []


@pytest.mark.parametrize("key", ["", "..", "../global", "a\0b"])
def test_a_damaged_key_is_named_and_costs_only_the_private_notes(repo, key):
    repo.kb.capture(POOL, personal="private")
    kept = repo.kb.capture("Elsewhere", personal="global")
    repo.write(".git/navkg.private", key)
    done = repo.run("list")
    assert "navkg.private must hold" in done.stderr and done.stdout.count("mem-") == done.stdout.count(kept.id) == 1
    assert "navkg.private" in repo.run("capture", "x", "--type", "fact", "--private", code=1).stderr


def test_a_global_note_needs_no_project_and_is_in_every_one(repo, tmp_path):
    (outside := Repo(tmp_path / "outside")).root.mkdir()
    note = outside.json("capture", "No prints", "--type", "constraint", "--global", "--anchor", "**/*.py")
    assert outside.run("list").stderr == ""
    assert outside.json("confirm", note["id"])["personal"] == "global"
    assert list(outside.root.iterdir()) == []
    (found,) = repo.kb.recall(files=["src/a.py"])
    assert (found.id, found.doubted) == (note["id"], False)


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("linux", "home/.local/share"), ("darwin", "home/Library/Application Support"), ("win32", "roaming")],
)
def test_the_data_folder_of_each_system(monkeypatch, tmp_path, platform, folder):
    monkeypatch.setenv("XDG_DATA_HOME", "relative")  # which a repository could supply
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("APPDATA", str(tmp_path / "roaming"))
    monkeypatch.setattr(sys, "platform", platform)
    assert personal_home() == str(tmp_path / folder / "navkg/personal")


def test_a_dry_run_or_a_refusal_keeps_nothing_and_the_folder_is_the_users_alone(repo):
    assert repo.kb.capture(POOL, personal="private", dry_run=True).personal == "private"
    assert not os.path.exists(personal_home()) and not (repo.root / ".git/navkg.private").exists()
    with pytest.raises(SecretError):
        repo.kb.capture("Use ghp_" + "a1B2c3" * 6, personal="global")
    assert list(Path(personal_home()).rglob("*.md")) == []
    assert os.stat(personal_home()).st_mode & 0o077 == 0
    for flags in ("--private --global", "--global --commit"):
        repo.run("capture", POOL, "--type", "fact", *flags.split(), code=2)


@both
def test_every_door_recalls_it_with_its_label(repo, whose):
    repo.write("src/pool.py", CODE)
    given = {"anchors": ["src/pool.py"], "symptoms": [ERROR], "body": "Raise the ceiling.", "personal": whose}
    note = repo.kb.capture(POOL, "pitfall", **given)
    rule = repo.kb.capture("Ask before you force-push", "constraint", personal=whose)
    tools = ReadingTools(str(repo.root), None)
    commands = (["recall", POOL], ["query", POOL], ["list"], ["recall", "--files", "src/pool.py"])
    with_body = [
        *(repo.run(*command).stdout for command in (["show", note.id], ["context", POOL])),
        Agent(repo, "a").ask(),
        Agent(repo, "b").read(),
        Agent(repo, "c").context("shell", **report("claude", 1)),
        tools.recall(POOL),
        tools.show(note.id),
    ]
    assert [text for text in with_body if "Raise the ceiling." not in text] == []
    for text in (*with_body, tools.query(POOL), *(repo.run(*command).stdout for command in commands)):
        assert any(note.id in line and f"[{whose}]" in line for line in text.splitlines()), text
    assert f"{rule.id}): Ask before you force-push [{whose}]" in Agent(repo, "d").start()
    assert Agent(repo, "e").skip_start_up().ask("Please rename the button on the settings page") == ""
    assert repo.kb.recall(POOL, projects=["project"]) == []


@both
def test_its_constraints_bind_under_the_teams_aliases_and_its_own_tags(repo, whose):
    repo.kb.concepts.add("postgres", aliases=["pg"])
    shared, own = (
        repo.kb.capture(f"Rule {tag[::-1]}", "constraint", concepts=[tag], personal=whose)
        for tag in ("postgres", "vpn")
    )
    assert ids(repo.kb.recall("tune pg", limit=0)) == [shared.id]
    assert ids(repo.kb.recall("the vpn is down", limit=0)) == [own.id]


@both
def test_its_rule_stops_this_users_commit(repo, whose):
    repo.write("old.py", "print(1)\n")
    repo.commit_all()
    rule = repo.kb.capture("No prints", "constraint", forbid=["print("], anchors=["*.py"], personal=whose)
    assert rule.matching_lines == 1
    repo.git("add", repo.write("new.py", "print(2)\n"))
    assert rule.id in repo.run("hook", "pre-commit", code=1).stderr


def test_private_anchors_are_judged_in_the_worktree_at_hand_and_followed(repo, tmp_path):
    repo.write("src/pool.py", CODE)
    repo.commit_all()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    note = repo.kb.capture("The pool has timeout=30", anchors=["src/pool.py::connect"], personal="private")
    (linked := Repo(tmp_path / "linked")).write("src/pool.py", CODE.replace("30", "90"))
    assert (repo.kb.show(note.id).doubted, linked.kb.recall("pool")[0].doubted) == (False, True)
    assert [(found.id, found.personal) for found in linked.kb.anchors.verify(doubted=True)] == [(note.id, "private")]
    repo.git("mv", "src/pool.py", "src/db.py")
    assert ids(repo.kb.recall(files=["src/db.py"])) == [note.id]
    assert note.id in Agent(repo).start()
    repo.kb.anchors.verify([note.id], execute=True)
    assert repo.kb.show(note.id).anchors[0].path == "src/db.py"
    repo.write("src/db.py", CODE.replace("30", "60"))
    assert repo.kb.show(note.id).doubted and not repo.kb.confirm(note.id).doubted


@both
def test_it_is_changed_by_id_like_any_other_and_the_repository_is_not(repo, whose):
    repo.write("src/pool.py", CODE)
    team, task = repo.kb.capture("The team's pool"), repo.kb.new("task", "Tune it")
    before, kb = repo.files(), repo.kb
    note = kb.capture(POOL, task=task.id, personal=whose)
    assert note.id in kb.context(task=task.id).text
    assert kb.capture(POOL, personal=whose).id == note.id
    assert kb.edit(note.id[:9], summary="Mine", add_concepts=["vpn"]).summary == kb.show(note.path).summary == "Mine"
    assert kb.confirm(note.id).confidence == 0.95
    with pytest.raises(InvalidInputError, match="git has no history"):
        kb.history.of(note.id)
    assert kb.anchors.add(note.id, ["src/pool.py"]).anchors and not kb.anchors.remove(note.id, ["src/pool.py"]).anchors
    kb.link(note.id, team.id)
    assert set(ids(kb.show(note.id).neighbours)) == set(ids(kb.related(note.id))) == {team.id, task.id}
    assert kb.unlink(note.id, team.id[:9]) == 1
    assert kb.resolve(note.id, superseded_by=team.id).superseded_by == team.id
    assert kb.recall("Mine") == [] and ids(kb.list(resolved=True)) == [note.id]
    assert kb.reopen(note.id).personal == whose
    successor = kb.capture("Mine, again", supersedes=note.id, personal=whose)
    assert kb.show(note.id).superseded_by == successor.id
    assert not os.path.exists(kb.remove(successor.id).path)
    assert repo.files() == before


def test_several_are_resolved_all_or_none_wherever_they_are_kept(repo):
    notes = ids(repo.kb.capture(POOL, personal=whose) for whose in (None, "private", "global"))
    repo.run("resolve", *notes, "mem-nothing", code=1)
    assert repo.kb.list(resolved=True) == []
    assert ids(repo.json("resolve", *notes)) == notes and repo.kb.list() == []


def test_no_note_hides_another_with_its_id_or_is_removed_in_its_place(repo):
    repo.memory("rule", "summary: The team's", folder="constraints")
    repo.memory("team", "id: mem-ab1\nsummary: One")
    for whose in ("private", "global"):
        first = repo.kb.capture("First", "constraint", personal=whose)
        by_hand(first, "rule.md", f"Wholly {whose}")
    by_hand(first, "two.md", "---\nid: mem-ab2\nsummary: Two\n---\n")
    repo.kb.list()
    assert all(text in Agent(repo, text).start() for text in ("The team's", "Wholly private", "Wholly global"))
    assert {"rule", "private:rule", "global:rule"} <= set(ids(repo.kb.list()))
    assert repo.kb.remove("global:rule").summary == "Wholly global" and repo.kb.show("rule").personal is None
    with pytest.raises(NotFoundError, match="could mean 2 notes"):
        repo.kb.remove("mem-ab")


def test_health_names_a_broken_file_and_passes(repo):
    note = repo.kb.capture(POOL, personal="private")
    broken = by_hand(note, "broken.md", "<<<<<<< a\nOne\n=======\nTwo\n>>>>>>> b\n")
    report = repo.json("health")
    assert (report["ok"], report["score"], report["memories"]) == (True, 100, 0)
    assert [(found["path"], found["severity"]) for found in report["findings"]] == [(str(broken), "warning")]
    assert ids(repo.kb.recall("pool")) == [note.id]


def test_an_agent_captures_and_edits_one_over_mcp(repo):
    tools = WritingTools(str(repo.root), None)
    tools.capture(POOL, "pitfall", personal="private")
    tools.edit(repo.kb.list()[0].id, summary="Mine")
    assert [(note.summary, note.personal) for note in repo.kb.list()] == [("Mine", "private")]
    with pytest.raises(InvalidInputError, match="takes no personal"):
        tools.capture("Done", "outcome", task="TASK-1", result="success", personal="private")


def test_a_proposal_is_accepted_as_one_and_is_not_offered_where_one_says_it(repo):
    offer(repo, COMMENT.replace(origin="correction"))
    (proposal,) = repo.kb.inbox.list()
    said = repo.kb.capture(proposal.summary, "constraint", personal="global")
    assert repo.kb.inbox.list() == []
    repo.kb.remove(said.id)
    repo.run("inbox", "accept", proposal.id, "--private", "--commit", code=2)
    assert repo.json("inbox", "accept", proposal.id, "--private")["personal"] == "private"


def test_a_word_that_the_team_uses_everywhere_does_not_bring_one_up(repo):
    for number in range(30):
        repo.memory(f"n{number}", f"summary: Widget {number} has a gadget of its own")
    note = repo.kb.capture("My widget licence lapses in spring", personal="private")
    repo.kb.list()  # a hook on a busy machine has no time to index
    assert note.id not in Agent(repo, "a").ask("What about the widget?")
    assert note.id in Agent(repo, "b").ask("What about the licence?")


def test_build_indexes_them_so_that_no_hook_has_to(repo):
    repo.kb.capture(POOL, personal="global")
    shutil.rmtree(cache := Path(os.environ["XDG_CACHE_HOME"]))
    repo.kb.upkeep.build()
    assert list(cache.glob("navkg/personal.global-*/index-*.sqlite"))
