"""Private notes and the inbox follow their project, and stay with no path."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from navkg import NotFoundError
from navkg.inbox import store
from navkg.inbox.place import inbox_path
from navkg.project import Project, folder_name
from navkg.project.identity import personal_home
from tests.inbox.test_inbox import COMMENT, REVERT, offer
from tests.support import Repo

VPN = "Staging needs my VPN"


def started(folder, *, git=False):
    (folder / ".agent").parent.mkdir(parents=True, exist_ok=True)
    project = Repo(folder)
    if git:
        project.git("init", "-q")
    project.run("init", "--root", ".")
    return project


def kept(folder):
    kb = Repo(folder).kb
    return [note.summary for note in kb.list() if note.personal], kb.inbox.list()


@pytest.mark.parametrize("how", ["never committed", "unstaged", "committed", "twice"])
def test_they_follow_a_projects_folder(repo, how):
    shop, other = started(repo.root / "apps/shop"), started(repo.root / "apps/blog")
    shop.kb.capture(VPN, personal="private")
    offer(shop, COMMENT)
    other.kb.capture("Other", personal="private")
    if how == "never committed":
        (repo.root / "apps").rename(repo.root / "sites")
    else:
        repo.commit_all()
        for record in (repo.root / ".git").glob("*.name"):  # which the first releases didn't keep
            record.unlink()
        if how == "twice":
            repo.git("mv", "apps", "between")
            repo.commit_all()
        (repo.root / ("between" if how == "twice" else "apps")).rename(repo.root / "sites")
        if how != "unstaged":
            repo.commit_all()
    assert kept(repo.root / "sites/shop") == ([VPN], [COMMENT])
    assert kept(repo.root / "sites/blog") == (["Other"], [])
    assert kept(started(repo.root / "apps/shop").root) == ([], [])
    assert kept(repo.root / "sites/shop") == ([VPN], [COMMENT])


@pytest.mark.parametrize("git", [False, True])
def test_notes_from_before_git_follow_a_rename_and_the_next_project_gets_none(tmp_path, git):
    first = started(tmp_path / "app")
    first.kb.capture(VPN, personal="private")
    if git:
        first.git("init", "-q")
    first.root.rename(tmp_path / "renamed")
    assert kept(started(tmp_path / "app", git=git).root)[0] == []
    assert kept(tmp_path / "renamed")[0] == [VPN]


@pytest.mark.parametrize("is_same_project", [False, True])
def test_a_folder_that_is_named_after_a_path_goes_only_to_a_project_that_is_older(tmp_path, is_same_project):
    first = started(tmp_path / "app")
    folder = Path(personal_home(), "private", folder_name(str(first.root)), ".agent/knowledge/memories")
    folder.mkdir(parents=True)
    (folder / "vpn.md").write_text(f"# {VPN}\n")
    if not is_same_project:
        shutil.rmtree(first.root)
        started(first.root)
    first.git("init", "-q")
    assert kept(first.root)[0] == kept(first.root.rename(tmp_path / "renamed"))[0] == [VPN] * is_same_project


def test_both_sides_of_a_sandbox_see_one_inbox(repo, monkeypatch):
    repo.commit_all()
    offer(repo, COMMENT)
    project, access = Project(str(repo.root)), os.access
    outside, before = inbox_path(project, "x"), set((repo.root / ".git/navkg.inbox").rglob("*"))
    with monkeypatch.context() as sandbox:
        sandbox.setattr(os, "access", lambda path, mode: access(path, mode) and (mode != os.W_OK or ".git" not in path))
        offer(repo, REVERT)
        repo.kb.inbox.dismiss(COMMENT.id)
        assert repo.kb.inbox.list() == [REVERT] and store.is_closed(project, COMMENT.id)
        assert inbox_path(project, "x") == outside
    assert set((repo.root / ".git/navkg.inbox").rglob("*")) <= before
    assert not repo.git("status", "--porcelain")
    assert repo.kb.inbox.list() == [REVERT] and store.is_closed(project, COMMENT.id)
    assert os.listdir(inbox_path(project, "proposals")) == [f"{REVERT.id}.json"]


def test_three_acceptances_at_once_make_one_memory(repo):
    offer(repo, COMMENT)
    with ThreadPoolExecutor() as pool:
        tries = [
            pool.submit(repo.kb.inbox.accept, COMMENT.id, f"Wording {whose}", personal=whose)
            for whose in (None, "private", "global")
        ]
    assert sum(isinstance(one.exception(), NotFoundError) for one in tries) == 2
    assert len(repo.kb.list(kind="memory")) == 1


def test_sharing_a_repeat_keeps_its_links_and_concepts(repo):
    task, teams = repo.kb.new("task", "Move the deploys"), repo.kb.capture(VPN)
    mine = repo.kb.capture(VPN, concepts=["shipping"], task=task.id, personal="private")
    assert repo.kb.share(mine.id, allow_new_concept=True).id == teams.id
    note = repo.kb.show(teams.id)
    assert (note.concepts, [link.to for link in note.links]) == (("shipping",), [task.id])


def test_a_global_glob_is_read_from_the_root(repo):
    repo.write("src/a.py", "a = 1\n")
    note = Repo(repo.root / "src").json("capture", VPN, "--type", "constraint", "--global", "--anchor", "**/*.py")
    assert note["anchors"][0]["path"] == "**/*.py"


def test_accepted_sources_follow_the_repository(tmp_path):
    rules, app = started(tmp_path / "rules"), started(tmp_path / "app", git=True)
    app.kb.sources.add("org", str(rules.root), shared=True, private=True)
    moved = Repo(app.root.rename(tmp_path / "renamed"))
    assert started(tmp_path / "app", git=True).kb.sources.list() == []
    assert [source.name for source in moved.kb.sources.list() if source.accepted] == ["org"]
