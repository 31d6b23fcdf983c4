"""A first build gives the same cache and graph.json on one core and on several."""

import shutil
import time
from threading import get_ident

import pytest

from navkg.base import worker, workers
from navkg.base.errors import BusyError
from navkg.index import database
from navkg.index.cache import open_cache
from navkg.project import Project
from navkg.project.budget import Budget, Share
from tests.support import GRAPH, MEMORIES, NO_TIME_TO_INDEX

pytestmark = pytest.mark.usefixtures("eager_workers")


@pytest.fixture
def started(monkeypatch):
    found, start = [], worker.start
    monkeypatch.setattr(worker, "start", lambda: found.append(start()) or found[-1])
    return found


@pytest.fixture
def project(navigator):
    for number in range(30):
        header = f"id: mem-{number % 25}\nconcepts: [kiln, glaze firing]\nsymptom: 'KilnError: cone {number} fell'"
        more = f"supersedes: mem-{number + 1}\n" if number % 7 == 0 else f"anchors:\n  - path: kiln/{number}.py\n"
        navigator.write(f"{MEMORIES}/pitfalls/m{number}.md", f"---\n{header}\n{more}---\nSee `kiln/fire.py`, 连接池.\n")
        navigator.write(f".agent/tasks/TASK-9{number}.md", f"# Café {number}\nAfter [[m{number}]], glaze firing.\n")
    navigator.write(f"{MEMORIES}/pitfalls/resolved/old.md", "Old\n")
    navigator.write(f"{MEMORIES}/pitfalls/resolved/old.yaml", "reason: Mended\n")
    navigator.write(".agent/sops/broken.md", "---\ntitle: [\n")
    time.sleep(0.1)  # so that both builds find the files settled
    return navigator


def built(repo):
    shutil.rmtree(repo.root / ".git/navkg", ignore_errors=True)
    with open_cache(Project(str(repo.root))) as cache:
        tables = [name for (name,) in cache.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {table: cache.db.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
    rows["files"] = [row for row in rows["files"] if row[0] != GRAPH]
    rows["meta"] = [row for row in rows["meta"] if row[0] != "scanned"]
    before = (repo.root / GRAPH).read_bytes()
    repo.kb.upkeep.build()
    graph = (repo.root / GRAPH).read_bytes()
    (repo.root / GRAPH).write_bytes(before)
    return rows, graph


def test_workers_change_nothing(project, started, monkeypatch):
    answers, receive = [], worker.Worker.receive
    monkeypatch.setattr(worker.Worker, "receive", lambda self: answers.append(receive(self)) or answers[-1])
    shared = built(project)
    assert len(started) == 2 and all(answers) and sum(map(len, answers)) > 24
    assert all(shared[0][table] for table in ("cues", "paths", "anchors", "graph_only", "memory_terms", "tag_names"))
    monkeypatch.setattr(workers, "_cores", lambda: 1)
    assert built(project) == shared
    assert len(started) == 2


def test_a_long_log_is_copied_by_a_thread_that_ends_with_the_cache(project, monkeypatch):
    threads, copy = [], database._copy_log
    monkeypatch.setattr(database, "_copy_log", lambda path: (time.sleep(0.2), copy(path), threads.append(get_ident())))
    usual = built(project)
    assert not threads
    monkeypatch.setattr(database, "_LONG_LOG_BYTES", 20_000)
    assert built(project) == usual
    assert threads and get_ident() not in threads and not list(project.root.rglob("*-wal"))


def test_under_a_deadline_one_process_keeps_what_it_has_done(project, started):
    with pytest.raises(BusyError), open_cache(Project(str(project.root), budget=NO_TIME_TO_INDEX)):
        pass
    with open_cache(Project(str(project.root), budget=Budget(indexing=Share(ends=time.monotonic() + 300)))) as cache:
        assert cache.count() > 60
    assert not started
