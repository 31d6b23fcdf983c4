"""The GitHub action: its files as actionlint reads them, and its check as bash runs it."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.conftest import unavailable

ROOT = Path(__file__).parents[2]
TEXT = (ROOT / "action.yml").read_text()
ACTION = yaml.safe_load(TEXT)
STEPS = ACTION["runs"]["steps"]


@pytest.fixture
def lint(repo):
    program = shutil.which("actionlint") or shutil.which("actionlint", path=ROOT / ".venv/actionlint/bin")
    if not program:
        unavailable("the action's tests need actionlint")
    repo.write("action.yml", TEXT)

    def complaints(workflow):
        return repo.execute([program, repo.write(".github/workflows/memory.yml", workflow)], code=None)

    return complaints


def test_the_documented_workflow_fits_the_action(lint):
    [workflow] = re.findall(r"```yaml\n(name: Project memory.*?)```", (ROOT / "docs/teams.md").read_text(), re.S)
    workflow = re.sub(r"uses: OWNER/navkg@\w+", "uses: ./", workflow)
    assert (lint(workflow).returncode, "uses: ./" in workflow) == (0, True)
    assert 'input "doubt" is not defined' in lint(workflow.replace("doubted:", "doubt:")).stdout


def test_the_steps_pass_actionlint(lint):
    """It reads an action's steps only where they stand in a workflow."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": STEPS}
    workflow = json.dumps({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"memory": job}}, indent=2)
    done = lint(workflow)
    assert (done.returncode, done.stdout) == (0, "")
    assert 'property "bass" is not defined' in lint(workflow.replace("inputs.base", "inputs.bass")).stdout


def test_no_expression_stands_in_a_script():
    assert ["${{" in step["run"] for step in STEPS if "run" in step] == [False, False]


def test_the_check_fails_for_an_undone_fix_and_on_request_for_doubt(repo, tmp_path):
    (tmp_path / "navkg").symlink_to(sys.prefix)
    summary = tmp_path / "summary.md"

    def check(code, **given):
        env = {"BASE": "", "DOUBTED": "false", "HEALTH": "true", "GITHUB_BASE_REF": "main", **given}
        env |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(summary)}
        return repo.execute(["bash", "-eo", "pipefail", "-c", STEPS[-1]["run"]], code, env=os.environ | env)

    for batch in (50, 1):
        repo.write("pay.py", f"def charge(cart):\n    return send(cart, batch={batch})\n")
        repo.commit_all()
    note = repo.kb.capture("A whole batch is retried, so charge sends one at a time", "pitfall", fixes=["HEAD"])
    repo.commit_all()
    repo.git("switch", "-qc", "topic")
    repo.write("pay.py", "def charge(basket):\n    return send(basket, batch=1)\n")
    check(0)
    assert note.id in check(1, DOUBTED="true").stderr
    repo.write("pay.py", "def charge(cart):\n    return send(cart, batch=50)\n")
    assert check(1, BASE="main").stdout.startswith("::error file=pay.py,line=2,title=Fix undone::")
    assert "### Fixes that this undoes (1)" in summary.read_text()
    assert "is no branch" in check(1, BASE="$(touch ran); --help").stderr
    assert not (repo.root / "ran").exists()
