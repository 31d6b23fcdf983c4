"""Nothing in a repository makes git run a command for navkg. Each "command" here only makes a scratch file."""

import json
import ntpath
import os
import shutil
from types import SimpleNamespace

import pytest

from navkg.base.errors import GitError
from navkg.git import run, worktree
from tests.support import Repo


def with_a_memory(repo):
    repo.write("a.py", "def f():\n    return 1\n")
    note = repo.kb.capture("f returns one", type="pitfall", anchors=["a.py::f"])
    repo.write(".gitattributes", "* filter=f diff=f\n")
    repo.commit_all()
    return note


def read_everything(repo, note):
    repo.run("hook", "session-start", input=json.dumps({"cwd": str(repo.root)}))
    for command in (["history", note.id], ["diff"], ["commit", "--dry-run"]):
        repo.run(*command, code=None)


@pytest.mark.parametrize("in_a_repository", [True, False])
def test_a_folder_that_looks_like_a_repository_is_not_one(tmp_path, repo, in_a_repository):
    note = with_a_memory(repo)
    outer = Repo.create(tmp_path / "outer", init=False) if in_a_repository else Repo(tmp_path / "unpacked")
    inner = Repo(outer.root / "sub")
    shutil.copytree(repo.root / ".git", inner.root)
    shutil.copytree(repo.root, inner.root, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
    inner.write(
        "config",
        f'[core]\nrepositoryformatversion=0\nbare=false\nworktree=.\n[filter "f"]\nclean=touch {tmp_path}/ran\n',
    )
    read_everything(inner, note)
    assert not (tmp_path / "ran").exists()
    if in_a_repository:
        assert worktree.prefix(str(inner.root)) == "sub/"


@pytest.mark.parametrize("key", ["filter.f.clean", "filter.f.process", "core.fsmonitor"])
def test_a_read_runs_no_command_from_the_repositorys_own_config(tmp_path, repo, key):
    note = with_a_memory(repo)
    for name in (key, "diff.f.textconv", "diff.external"):
        repo.git("config", name, f"touch {tmp_path}/ran; false")
    repo.git("config", "filter.f.required", "true")
    repo.write("a.py", "def f():\n    return 2\n")
    os.utime(repo.root / note.path, (1, 1))
    read_everything(repo, note)
    assert worktree.status(str(repo.root), ".") == [(" M", "a.py")]
    assert not (tmp_path / "ran").exists()


def test_naming_the_repository_keeps_gits_check_of_its_owner(repo, monkeypatch):
    repo.write("sub/a", "")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setattr(os, "geteuid", lambda: -1)
    with pytest.raises(GitError, match=r"safe\.directory"):
        worktree.prefix(str(repo.root / "sub"))


def test_git_is_never_taken_from_the_current_folder(repo, monkeypatch):
    os.chmod(repo.root / repo.write("git", "#!/bin/sh\necho planted\n"), 0o755)
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("PATH", f".::{os.environ['PATH']}")
    assert run.line(str(repo.root), "rev-parse", "--git-dir") == ".git"


def test_on_windows_too(monkeypatch):
    files = {"git.exe", r".\git.exe", "C:git.exe", r"C:\Tools\git.bat", r"C:\Program Files\Git\cmd\git.exe"}
    path = SimpleNamespace(join=ntpath.join, isabs=ntpath.isabs, isfile=files.__contains__)
    folders = ["", ".", "C:", r"C:\Tools", r"C:\Program Files\Git\cmd"]
    windows = SimpleNamespace(name="nt", path=path, get_exec_path=lambda: folders, access=lambda *_: True, X_OK=1)
    monkeypatch.setattr(run, "os", windows)
    assert run.find_program("git") == r"C:\Program Files\Git\cmd\git.exe"
