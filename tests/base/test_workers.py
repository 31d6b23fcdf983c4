"""A loop gives the same results on any number of cores, whatever becomes of the workers, and leaves none behind."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from navkg.base import worker
from navkg.base.workers import Workers

pytestmark = pytest.mark.usefixtures("eager_workers")
# A user's script with no `__main__` guard.
SCRIPT = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from navkg.base import workers
workers._TRIAL_SECONDS, workers._SECONDS_PER_WORKER, workers._cores = 0, 1e-12, lambda: 3
with workers.Workers() as shared:
    found = shared.map(eval, ["0", "0", *["__import__('os').getpid()"] * 2, *["__import__('time').sleep(60)"] * 2], 6)
    print(*[next(found) for _ in range(4)][2:], flush=True)
    next(found)
"""


def evaluated(expressions, **settings):
    with Workers(**settings) as workers:
        return list(workers.map(eval, expressions, len(expressions)))


def pids(**settings):
    return set(evaluated(["__import__('os').getpid()"] * 40, **settings))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


def test_results_come_in_order_also_when_they_fill_the_pipes():
    items = [b"%d" % number * 200_000 for number in range(60)]
    with Workers() as workers:
        assert list(workers.map(bytes.decode, items, 60)) == [item.decode() for item in items]
        assert list(workers.map(partial(pow, 2), range(500), 500)) == [2**power for power in range(500)]


def test_workers_do_the_work_and_end_with_the_block():
    others = pids() - {os.getpid()}
    assert len(others) == 2 and not any(map(is_running, others))
    assert pids(allowed=False) == {os.getpid()}


def test_a_short_loop_starts_nothing(monkeypatch):
    monkeypatch.undo()
    assert pids() == {os.getpid()}


def test_what_a_worker_fails_to_do_is_done_here():
    dying = f"__import__('os').getpid() == {os.getpid()} or __import__('os')._exit(0)"
    assert evaluated([*"12345", dying, *"6789" * 9]) == [1, 2, 3, 4, 5, True, *[6, 7, 8, 9] * 9]
    with pytest.raises(ZeroDivisionError):
        evaluated([*"12345", "1 / 0"])


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [(sys, "executable", "/missing/python"), (sys, "executable", "/bin/sh"), (worker, "_GREETING", b"another navkg\n")],
)
def test_without_a_worker_like_this_process_it_works_alone(monkeypatch, owner, name, value):
    monkeypatch.setattr(owner, name, value)
    assert pids() == {os.getpid()}


def test_a_worker_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "queue.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", ".", *sys.path])
    assert len(pids()) == 3 and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_busy_workers_go_with_their_parent(tmp_path, ending):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        others = set(map(int, parent.stdout.readline().split())) - {parent.pid}
        assert len(others) == 2 and all(map(is_running, others))
        parent.send_signal(ending)
    give_up = time.monotonic() + 20
    while any(map(is_running, others)) and time.monotonic() < give_up:
        time.sleep(0.02)
    assert not any(map(is_running, others))


def test_this_process_goes_on_while_a_worker_is_held_up(tmp_path):
    sign = tmp_path / "done"
    waiting = f"[__import__('time').sleep(0.01) for _ in iter(__import__('pathlib').Path({str(sign)!r}).exists, True)]"
    last = f"open({str(sign)!r}, 'w').close() or __import__('os').getpid()"
    assert evaluated(["0", "0", waiting, *"0" * 36, last])[-1] == os.getpid()
