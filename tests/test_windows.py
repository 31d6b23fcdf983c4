"""The main job on Windows' own CPython, under Wine, which `.ci/install-windows` installs. There is no git in it."""

import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.conftest import unavailable
from tests.support import MEMORIES, Repo, ids

CHECKOUT = Path(__file__).parent.parent
PYTHON = CHECKOUT / ".venv/windows/python"
POOL = "def connect():\r\n    return 1\r\n"
PITFALL = "The connection pool times out under load → 日本"
SPREAD = """
from navkg.base import workers
workers._TRIAL_SECONDS, workers._SECONDS_PER_WORKER, workers._cores = 0, 1e-12, lambda: 3
with workers.Workers() as shared:
    asked = "sum(range(10**6)) and (__import__('os').getpid(), bytes(range(256)) * 999)"
    found = list(shared.map(eval, [asked] * 30, 30))
print(len(set(found)), {data for _, data in found} == {bytes(range(256)) * 999})
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows(Repo):
    """A repository that Linux's git made, in which navkg runs on Windows."""

    def __init__(self, root, launcher):
        super().__init__(root)
        self.launcher = launcher

    def python(self, *arguments, **options):
        # Each file operation goes through Wine's server, which a busy machine slows many times over.
        return self.execute([*self.launcher, "wine", str(PYTHON / "python.exe"), *arguments], timeout=900, **options)

    def run(self, *arguments, **options):
        return self.python("-m", "navkg", *arguments, **options)

    def hook(self, name, session, **fields):
        payload = {"session_id": session, "cwd": windows_path(self.root), **fields}
        done = self.run("hook", name, input=json.dumps(payload, ensure_ascii=False))
        assert done.stderr == ""
        return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    """What starts a program beside a Wine server of this module's, in a network namespace that has no network."""
    if not (shutil.which("wine") and (PYTHON / "installed").exists()):
        unavailable("the tests on Windows need Wine and Windows' CPython: run .ci/install-windows")
    as_user = [] if os.geteuid() == 0 else ["--user", "--map-current-user"]
    if subprocess.run(["unshare", *as_user, "--net", "true"]).returncode:
        unavailable("the tests on Windows need a network namespace")
    home = tmp_path_factory.mktemp("wine")
    settings = {
        "PATH": os.environ["PATH"],
        "HOME": home,
        "LANG": "C.UTF-8",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEPATH": windows_path(PYTHON / "Library/bin"),
        "PYTHONPATH": windows_path(CHECKOUT),
        "NAVKG_DEBUG": "1",
    }
    start = ["unshare", *as_user, "--net", "env", "-i", *(f"{name}={value}" for name, value in settings.items())]
    # Wine's services would hold a test's pipes open if its command were the one to start them.
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (home / ".wine").mkdir()
    subprocess.run([*start, "wineserver", "--persistent=600"], check=True, **quiet)
    try:
        subprocess.run([*start, "wine", "wineboot", "--init"], check=True, timeout=600, **quiet)
        yield start
    finally:
        subprocess.run([*start, "wineserver", "--kill"], **quiet)  # only the server of this HOME
        subprocess.run([*start, "wineserver", "--wait"], **quiet)
        shutil.rmtree(home, ignore_errors=True)


@pytest.fixture
def windows(launcher, tmp_path):
    project = Windows(Repo.create(tmp_path / "my projé", init=False).root, launcher)
    project.write("src/Pool.py", POOL)
    return project


def test_the_main_job(windows):
    assert windows.python("-c", "import sys; print(sys.platform)").stdout.strip() == "win32"
    windows.run("init")
    note = windows.json("capture", PITFALL, "--type", "pitfall", "--anchor", r"SRC\pool.PY::connect")
    windows.run("capture", "Never push to main", "--type", "constraint")
    assert note["path"].startswith(f"{MEMORIES}/pitfalls/") and "path: src/Pool.py" in windows.read(note["path"])

    recalled = windows.run("recall", "connection pool")
    assert PITFALL in recalled.stdout and recalled.stderr == ""
    assert "Never push to main" in windows.hook("session-start", "one", source="startup")
    assert PITFALL in windows.hook("prompt", "two", prompt="Why does the connection pool time out in 日本?")
    read = {"tool_name": "Read", "tool_input": {"file_path": windows_path(windows.root / "src/Pool.py")}}
    assert PITFALL in windows.hook("file", "three", **read)
    assert windows.hook("file", "three", **read) == ""

    windows.run("verify")
    assert [hit.freshness for hit in windows.kb.recall("connection pool")] == ["fresh"]  # on Linux too
    windows.write("src/Pool.py", POOL.replace("1", "2"))
    assert note["id"] in windows.run("verify", code=None).stdout
    assert [hit["freshness"] for hit in windows.json("recall", "connection pool")] == ["changed"]
    windows.run("confirm", note["id"])
    windows.run("resolve", note["id"])
    assert windows.json("recall", "connection pool") == []
    windows.run("health")

    windows.write("lib/Util.py", "")
    glob = windows.json("capture", "Helpers stay pure", "--type", "pattern", "--anchor", r"LIB\*.py")
    assert "lib/*.py" in windows.read(glob["path"])


def test_a_warm_read_indexes_nothing_again_and_an_edit_shows(windows):
    report = (
        "import sys, navkg; print(navkg.KnowledgeBase('.').list()[0].summary, 'navkg.index.refresh' in sys.modules)"
    )
    windows.memory("otters", "summary: Otters swim")
    time.sleep(0.1)
    assert windows.python("-c", report).stdout.strip() == "Otters swim True"
    assert windows.python("-c", report).stdout.strip() == "Otters swim False"
    windows.memory("otters", "summary: Otters dive")
    assert windows.python("-c", report).stdout.strip() == "Otters dive True"


def test_two_writers_at_once_beside_a_reader_lose_nothing(windows):
    windows.run("init")
    start = "import sys, navkg\nkb = navkg.KnowledgeBase('.')\nfor number in range(8): "
    writer = f"{start}print(kb.capture(f'{{sys.argv[1]}} keep rule {{number}}').id)"
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(windows.python, "-c", writer, name) for name in ("Otters", "Beavers")]
        pool.submit(windows.python, "-c", f"{start}[kb.list() for _ in range(5)]").result()
    acknowledged = [id for run in runs for id in run.result().stdout.split()]
    assert len(set(acknowledged)) == 16
    assert sorted(ids(windows.json("list"))) == sorted(acknowledged) == sorted(windows.graph()["nodes"]["memories"])


def test_a_damaged_index_is_made_again(windows):
    windows.memory("otters", "summary: Otters swim")
    time.sleep(0.1)
    windows.run("list")
    [index] = (windows.root / ".git/navkg").glob("index-*.sqlite")
    index.write_bytes(b"garbled " * (index.stat().st_size // 8))
    assert "Otters swim" in windows.run("list").stdout
    assert index.read_bytes().startswith(b"SQLite format")


def test_a_fetched_source_is_removed_with_its_read_only_objects(windows):
    windows.write("fetched/objects/ab/cdef", "")
    remove = "import os; from navkg.sources.manage import remove_folder as remove; "
    windows.python("-c", f"{remove}os.chmod('fetched/objects/ab/cdef', 0o444); remove('fetched')")
    assert not (windows.root / "fetched").exists()


def test_workers_take_part_and_answer_whole(windows):
    windows.write("spread.py", SPREAD)
    assert windows.python("spread.py").stdout.split() == ["3", "True"]
