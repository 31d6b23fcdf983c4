import importlib.util
import os
import sys
import uuid

import pytest
from hypothesis import settings

from bench import postgres
from navkg.base import workers
from tests.navigator_project import write_navigator_project
from tests.support import Repo

# Read now: the autouse fixture clears NAVKG_* variables.
REQUIRED = os.environ.get("NAVKG_REQUIRE_ALL_TESTS") == "1"

HOSTS_FOLDERS = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_personal_notes(tmp_path_factory):
    """Also for the fixtures of a module or session, which are set up before `isolated_environment`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def isolated_environment(tmp_path_factory, monkeypatch):
    """No test sees the developer's own git settings, navkg settings, personal notes or cache."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("NAVKG_", "GIT_", *HOSTS_FOLDERS)) and not name.startswith("GIT_SSL"):
            monkeypatch.delenv(name)
    (home / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    monkeypatch.setenv("NAVKG_DEBUG", "1")


@pytest.fixture
def repo(tmp_path):
    """A git repository with an empty knowledge base, and no commit yet."""
    return Repo.create(tmp_path / "project")


@pytest.fixture
def kb(repo):
    return repo.kb


@pytest.fixture
def navigator(tmp_path):
    """A committed Navigator project that navkg has never touched."""
    return write_navigator_project(Repo.create(tmp_path / "navigator", init=False))


@pytest.fixture
def eager_workers(monkeypatch):
    """Any loop of three items or more starts two workers."""
    monkeypatch.setattr(workers, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(workers, "_SECONDS_PER_WORKER", 1e-12)
    monkeypatch.setattr(workers, "_cores", lambda: 3)


def unavailable(reason):
    (pytest.fail if REQUIRED else pytest.skip)(reason)


@pytest.fixture(scope="session")
def psycopg():
    if not importlib.util.find_spec("psycopg"):
        unavailable("the hub's tests need the `hub` extra")
    return importlib.import_module("psycopg")


@pytest.fixture(scope="session")
def server(psycopg):
    if not postgres.programs():
        unavailable("the hub's tests need PostgreSQL's server programs (initdb, pg_ctl)")
    with postgres.server("fsync=off") as url:
        yield url


@pytest.fixture
def hub(server, psycopg, isolated_environment, monkeypatch):
    """The owner's connection to an empty database, which NAVKG_HUB_URL names."""
    name = f"hub_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    monkeypatch.setenv("NAVKG_HUB_URL", f"{server}/{name}")
    with psycopg.connect(f"{server}/{name}", autocommit=True) as connection:
        yield connection
