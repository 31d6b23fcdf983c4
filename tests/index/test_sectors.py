"""A cache file that loses a sector gives no traceback, and `health` or `build` puts its answers right."""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from navkg.anchors.tree import Memo
from navkg.base.errors import NotFoundError, retried
from navkg.index import vectors
from navkg.index.cache import open_cache
from navkg.index.database import discard_if_damaged
from navkg.index.shown import open_shown
from navkg.project import Project

SECTOR = 512


def damaged(good):
    """The file with one sector zeroed, garbled or changed in one bit, or cut there."""
    choose = random.Random(1)
    used = [at for at in range(0, len(good), SECTOR) if any(good[at : at + SECTOR])]
    for at in used:
        before, sector, after = good[:at], good[at : at + SECTOR], good[at + SECTOR :]
        flip = choose.choice([place for place, byte in enumerate(sector) if byte])
        yield before + bytes(len(sector)) + after
        yield before + choose.randbytes(len(sector)) + after
        yield before + sector[:flip] + bytes([sector[flip] ^ 1]) + sector[flip + 1 :] + after
        yield before + sector[:flip]


def zeroed(good, most=None):
    used = [at for at in range(0, len(good), SECTOR) if any(good[at : at + SECTOR])]
    for at in used if most is None else [0, *random.Random(1).sample(used, min(most, len(used)))]:
        yield good[:at] + bytes(SECTOR) + good[at + SECTOR :]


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


@pytest.mark.parametrize("mend", ["health", "build"])
def test_the_index(otters, mend):
    def answers():
        return otters.kb.recall("otters pebble"), otters.kb.list(), [otters.kb.show(f"n{n}") for n in range(6)]

    right, path = answers(), file_of(otters, "index")
    for bad in zeroed(path.read_bytes(), most=16):
        path.write_bytes(bad)
        answers()
        getattr(otters.kb.upkeep, mend)()
        assert answers() == right


def test_the_code_graph(repo):
    repo.memory("one", "summary: Otters swim")
    repo.write("pool.py", "".join(f'def f{n}():\n    """Step {n}."""\n    return f{n + 1}()\n' for n in range(30)))
    time.sleep(0.06)
    right, path = repo.kb.code.impact("pool.py::f20"), file_of(repo, "code")
    for bad in zeroed(path.read_bytes(), most=8):
        path.write_bytes(bad)
        with suppress(NotFoundError):
            repo.kb.code.impact("pool.py::f20")
        repo.kb.upkeep.health()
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
    for bad in zeroed(path.read_bytes()):
        path.write_bytes(bad)
        seen_and_counted()
        discard_if_damaged(str(path))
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


def test_health_keeps_a_sound_cache(otters, tmp_path):
    os.link(file_of(otters, "index"), tmp_path / "first")
    otters.kb.upkeep.health()
    assert file_of(otters, "index").samefile(tmp_path / "first")


def test_writers_that_overlap_or_are_killed_do_not_pass_for_damage(otters, tmp_path):
    os.link(file_of(otters, "index"), tmp_path / "first")
    with open_cache(Project(str(otters.root))) as reader:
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
