"""Whatever happens to a sector of a cache file, the answers stay the same."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from navkg.anchors.tree import Memo
from navkg.base.errors import retried
from navkg.index import seal, vectors
from navkg.index.cache import open_cache
from navkg.index.shown import open_shown
from navkg.project import Project

SECTOR = 512


def damaged(good, most=None):
    """The file with one sector zeroed, garbled or changed in one bit, or cut there."""
    choose = random.Random(1)
    used = [at for at in range(0, len(good), SECTOR) if any(good[at : at + SECTOR])]
    for at in used if most is None else [0, *choose.sample(used, min(most, len(used)))]:
        before, sector, after = good[:at], good[at : at + SECTOR], good[at + SECTOR :]
        flip = choose.choice([place for place, byte in enumerate(sector) if byte])
        yield before + bytes(len(sector)) + after
        yield before + choose.randbytes(len(sector)) + after
        yield before + sector[:flip] + bytes([sector[flip] ^ 1]) + sector[flip + 1 :] + after
        yield before + sector[:flip]


def file_of(repo, name):
    [path] = (repo.root / ".git/navkg").glob(f"{name}-*.sqlite")
    return path


@pytest.fixture
def otters(repo):
    for number in range(6):
        repo.memory(f"n{number}", f"summary: Otters keep rule {number}\nconcepts: [river]", f"Pebble {number}. " * 90)
    time.sleep(0.06)  # so that the stamps are settled, and a read writes nothing
    repo.kb.list()
    return repo


def test_the_index(otters):
    def answers():
        return otters.kb.recall("otters pebble"), otters.kb.list(), otters.kb.show("n3")

    right, path = answers(), file_of(otters, "index")
    for bad in damaged(path.read_bytes(), most=16):
        path.write_bytes(bad)
        assert answers() == right


def test_the_code_graph(repo):
    repo.write("pool.py", "".join(f'def f{n}():\n    """Step {n}."""\n    return f{n + 1}()\n' for n in range(30)))
    time.sleep(0.06)
    right, path = repo.kb.code.impact("pool.py::f20"), file_of(repo, "code")
    for bad in damaged(path.read_bytes(), most=8):
        path.write_bytes(bad)
        assert repo.kb.code.impact("pool.py::f20") == right


def test_the_usage_record_is_right_or_starts_again(repo):
    project, ids = Project(str(repo.root)), {f"mem-{number}": 5 for number in range(60)}

    @retried
    def seen_and_counted():
        with open_shown(project, "one") as shown:
            return shown.seen(), {id: tokens for id, _, tokens, _ in shown.notes()}

    with open_shown(project, "one") as shown:
        shown.record("prompt", 300, ids)
    assert seen_and_counted() == (set(ids), ids)
    path = file_of(repo, "usage")
    for bad in damaged(path.read_bytes()):
        path.write_bytes(bad)
        assert seen_and_counted() in [(set(ids), ids), (set(), {})]


def test_vectors_are_right_or_missing_and_can_be_saved_again(tmp_path):
    choose, path = random.Random(2), tmp_path / "vectors.sqlite"
    right = {choose.randbytes(12): choose.randbytes(768) for _ in range(6)}
    vectors.save(str(path), right)
    for bad in damaged(path.read_bytes()):
        path.write_bytes(bad)
        assert vectors.load(str(path)).items() <= right.items()
        vectors.save(str(path), right)
        assert vectors.load(str(path)).items() <= right.items()


def test_a_memo_is_right_or_missing(repo):
    memo, right = Memo(Project(str(repo.root))), {f"symbol{number}": f"{number:012x}" for number in range(200)}
    memo.put("symbols a.py", "1", right)
    assert memo.get("symbols a.py", "1") == right
    [path] = (repo.root / ".git/navkg/anchors").iterdir()
    for bad in damaged(path.read_bytes()):
        path.write_bytes(bad)
        assert memo.get("symbols a.py", "1") is None


@pytest.mark.parametrize("then", ["an hour passes", "a note is edited"])
def test_damage_that_leaves_the_stamp_alone_is_found(otters, monkeypatch, then):
    path = file_of(otters, "index")
    path.write_bytes(path.read_bytes().replace(b"Pebble 3", b"Rubble 3"))
    seal.trust(str(path))
    assert "Rubble" in otters.kb.show("n3").body
    if then == "an hour passes":
        later = time.time() + 3601
        monkeypatch.setattr(time, "time", lambda: later)
    else:
        otters.memory("n0", "summary: Otters sleep")
    assert "Rubble" not in otters.kb.show("n3").body


def test_a_warm_read_neither_reads_nor_changes_the_whole_file(otters, monkeypatch):
    before = file_of(otters, "index").stat()
    monkeypatch.setattr(seal, "read", lambda *_: pytest.fail("the file was read"))
    assert len(otters.kb.list()) == 6
    assert file_of(otters, "index").stat().st_ctime_ns == before.st_ctime_ns


def test_writers_that_overlap_or_are_killed_do_not_pass_for_damage(otters, tmp_path):
    os.link(file_of(otters, "index"), tmp_path / "first")
    with open_cache(Project(str(otters.root))) as reader:  # its snapshot keeps the writer from sealing
        otters.run("capture", "Otters float", "--type", "fact")
        assert reader.count() == 6
    assert len(otters.kb.list()) == 7
    otters.memory("late", "summary: Otters dive")
    killed = "import os, navkg.index.cache as c; c.Cache(c.Project(os.getcwd())).refresh(); os._exit(0)"
    otters.execute([sys.executable, "-c", killed])
    assert len(otters.kb.list()) == 8
    assert file_of(otters, "index").samefile(tmp_path / "first")


def test_hooks_at_once_keep_the_usage_record(otters):
    otters.memory("rule", "summary: Never feed otters", folder="constraints")
    command = [sys.executable, "-m", "navkg", "hook", "session-start"]
    otters.run("hook", "session-start", input=json.dumps({"session_id": "first"}))
    os.link(file_of(otters, "usage"), otters.root / "first")
    hooks = [subprocess.Popen(command, cwd=otters.root, stdin=-1, stdout=-1, text=True) for _ in range(4)]
    for number, hook in enumerate(hooks):
        hook.stdin.write(json.dumps({"session_id": str(number)}))
        hook.stdin.close()
    for hook in hooks:
        with hook:
            assert "Never feed otters" in hook.stdout.read()
    assert file_of(otters, "usage").samefile(otters.root / "first")


def test_a_check_leaves_the_locks_of_another_connection_in_this_process(otters):
    path, project = file_of(otters, "index"), Project(str(otters.root))
    with open_cache(project):
        os.utime(path)
        with open_cache(project):
            pass
        # The last connection to close deletes the log, and only a lock tells it that there is another.
        otters.run("list")
        assert os.path.exists(f"{path}-wal")


def test_a_file_changed_behind_the_seal_is_not_believed(otters):
    with closing(sqlite3.connect(file_of(otters, "index"), isolation_level=None)) as db:
        db.execute("DELETE FROM notes WHERE id = 'n3'")
    assert len(otters.kb.list()) == 6
