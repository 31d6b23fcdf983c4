"""The committed project, installed as users install it. This needs a package index, so only the full run does it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Repo

CHECKOUT = Path(__file__).parent.parent
pytestmark = pytest.mark.skipif(
    not os.environ.get("NAVKG_REQUIRE_ALL_TESTS"), reason="installs from a package index; .ci/run includes it"
)


def test_installed_from_a_git_url_it_does_the_main_job(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    programs = tmp_path / "venv/bin"
    subprocess.run([programs / "pip", "install", "--quiet", f"git+{CHECKOUT.as_uri()}"], check=True)
    repo = Repo.create(tmp_path / "project", init=False)

    def navkg(*arguments):
        return repo.execute([programs / "navkg", *arguments]).stdout

    navkg("init")
    navkg("install", "git")
    navkg("install", "claude")
    navkg("new", "task", "Try it")
    navkg("capture", "Otters swim", "--type", "learning", "--commit")
    assert "Try it" in json.loads(navkg("hook", "session-start"))["hookSpecificOutput"]["additionalContext"]
    assert "Otters swim" in navkg("recall", "otters")
    navkg("view", "--output", "page.html")
    assert "Otters swim" in repo.read("page.html")
    assert "[mcp]" in repo.execute([programs / "navkg", "mcp"], code=1).stderr


def test_the_real_pre_commit_runs_the_check(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    revision = Repo(CHECKOUT).git("rev-parse", "HEAD")
    settings = {"repos": [{"repo": str(CHECKOUT), "rev": revision, "hooks": [{"id": "navkg"}]}]}
    repo.write(".pre-commit-config.yaml", json.dumps(settings))
    repo.execute([sys.executable, "-m", "pre_commit", "install"])
    repo.commit_all()
    repo.git("add", repo.memory("bad", "concepts: [never, closed"))
    assert "never closed" in repo.execute(["git", "commit", "-m", "Bad"], code=1).stderr
