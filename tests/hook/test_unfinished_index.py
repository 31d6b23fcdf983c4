"""A hook that has no time to finish the index gives the constraints all the same."""

import re

import pytest

from navkg.hook.access import Access
from navkg.hook.handlers import HookHandlers
from navkg.hook.hosts import Call
from navkg.project import Project
from navkg.project.budget import UNLIMITED
from tests.support import MEMORIES, NO_TIME_TO_INDEX, Repo


@pytest.fixture
def clone(repo, tmp_path):
    repo.write("src/pool.py", "")
    repo.write(".agent/knowledge/concepts/billing.md", "---\naliases: [invoices]\n---\nMoney.")
    anchor = "anchors:\n  - path: src/pool.py"
    repo.memory("mem-wide", "summary: Never push to main", folder="constraints")
    repo.memory("mem-typed", 'Type: "Constraint"\nsummary: Sign every commit', folder="decisions")
    repo.write(f"{MEMORIES}/mem-titled.md", "# Constraint: Keep the changelog".encode("utf-16"))
    repo.memory("mem-money", "summary: Count in cents\nconcepts: [billing]", folder="constraints")
    repo.memory("mem-pool", f"summary: Keep ten connections\n{anchor}", folder="constraints")
    repo.memory("mem-resolved", "summary: Deploy on Fridays", folder="constraints/resolved")
    repo.memory("mem-replaced", "summary: Use tabs", folder="constraints")
    repo.memory("mem-successor", f"summary: Invoices use spaces\nsupersedes: mem-replaced\n{anchor}", folder="pitfalls")
    repo.memory("mem-misfiled", "type: pitfall\nsummary: Invoices round down", folder="constraints")
    repo.memory("mem-theirs", "summary: Only review\nagent: reviewer", folder="constraints")
    repo.commit_all()
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    return Repo(tmp_path / "clone")


def hooks(repo, hook, prompt="", *, has_time=False):
    project = Project(str(repo.root), budget=UNLIMITED if has_time else NO_TIME_TO_INDEX)
    return HookHandlers(project, Call(hook, "claude", {"session_id": "one", "prompt": prompt}))


def named(text):
    return set(re.findall(r"mem-([a-z]+)", text))


def test_start_up_gives_the_project_wide_ones_and_the_rest_follows_once(clone):
    assert named(hooks(clone, "session-start").session_start()) == {"wide", "typed", "titled"}
    assert hooks(clone, "prompt", "yes").prompt() == ""
    rest = hooks(clone, "prompt", "yes", has_time=True).prompt()
    assert "navkg context" in rest and not named(rest)
    assert hooks(clone, "prompt", "yes", has_time=True).prompt() == ""


def test_a_prompt_gets_those_of_what_it_names(clone):
    assert named(hooks(clone, "prompt", "Why do invoices round down?").prompt()) == {"money", "wide", "typed", "titled"}


def test_a_file_gets_those_anchored_to_it(clone):
    assert named(hooks(clone, "file").file([Access(path="src/pool.py")])) == {"pool", "wide", "typed", "titled"}


def test_a_sibling_on_another_branch_lends_none_of_its_own(clone, tmp_path):
    clone.git("worktree", "add", "-q", str(tmp_path / "other"))
    clone.memory("mem-leak", "summary: Never fly", folder="constraints")
    clone.kb.list()
    assert named(hooks(Repo(tmp_path / "other"), "session-start").session_start()) == {"wide", "typed", "titled"}
