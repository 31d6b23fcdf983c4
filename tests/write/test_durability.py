"""A write is whole or absent."""

import errno
import os
import subprocess
import sys
from itertools import count

import pytest

from navkg import NavkgError
from tests.navigator_project import write_navigator_project
from tests.support import Repo

WRITES = {
    "capture": "kb.capture('New', concepts=['moss'], allow_new_concept=True, supersedes='mem-001')",
    "edit": "kb.edit('mem-004', confidence=0.5)",
    "resolve": "kb.resolve('mem-005')",
    "reopen": "kb.reopen('mem-006')",
}
KILLED = """
import os, signal, sys
from navkg.base import renames
from navkg import KnowledgeBase
left = int(sys.argv[1])
def fatal(real):
    def call(*arguments):
        global left
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*arguments)
    return call
for name in ("displace", "rename_new", "replace"):
    setattr(renames, name, fatal(getattr(renames, name)))
kb = KnowledgeBase()
"""


def summaries(repo):
    return {note.id: note.summary for note in repo.kb.list() + repo.kb.list(resolved=True)}


def test_twenty_processes_lose_nothing(repo):
    shared = repo.kb.capture("Shared")
    for index in (repo.root / ".git/navkg").glob("index-*"):
        index.unlink()
    commands = [["capture", f"Memory {number}", "--type", "learning"] for number in range(20)]
    commands += [["edit", shared.id, "--add-concepts", tag] for tag in ("a", "b")] + [["list"]] * 2
    running = [subprocess.Popen([sys.executable, "-m", "navkg", *command], cwd=repo.root) for command in commands]
    assert [process.wait() for process in running] == [0] * len(commands)
    assert len(repo.graph()["nodes"]["memories"]) == len(repo.kb.list()) == 21
    assert sorted(repo.kb.show(shared.id).concepts) == ["a", "b"]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize("write", WRITES)
def test_a_kill_before_any_step_leaves_a_whole_project(tmp_path, write):
    for step in count():
        repo = write_navigator_project(Repo.create(tmp_path / str(step), init=False))
        before = summaries(repo)
        code = subprocess.run([sys.executable, "-c", KILLED + WRITES[write], str(step)], cwd=repo.root).returncode
        assert before.items() <= summaries(repo).items()
        assert len(summaries(repo)) <= len(before) + (write == "capture")
        repo.kb.capture("The next write works")
        assert not [path for path in repo.files() if "tmp" in path]
        if code != -9:
            break
    assert (code, step > 1) == (0, True)


@pytest.mark.parametrize("write", WRITES)
def test_a_full_disk_at_any_step_changes_nothing(navigator, monkeypatch, write):
    before = navigator.files()
    for step in count():
        room = iter(range(step))

        def fsync(descriptor, room=room):
            if next(room, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            eval(WRITES[write], {"kb": navigator.kb})
            break
        except NavkgError as error:
            assert "No space left" in str(error)
            assert navigator.files() == before
    assert step > 1
