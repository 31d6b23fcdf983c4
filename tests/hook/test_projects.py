"""Which projects answer, wherever the agent is."""

import json
import os

import pytest

from navkg import KnowledgeBase
from navkg.project import children, find_root
from navkg.project.children import roots_below
from tests.hook.conftest import Agent
from tests.support import Repo


def furnished(repo, name):
    repo.write("pay.py", "x = 1\n")
    repo.memory("rule", f"id: mem-rule\nsummary: Never deploy {name} on a Friday", folder="constraints")
    header = f"id: mem-pay\nsummary: Refunds of {name} need an idempotency key\nanchors:\n  - path: pay.py"
    repo.memory("pay", header, folder="pitfalls")
    return repo


@pytest.fixture
def above(tmp_path):
    for path in ("shop", "services/bank"):
        furnished(Repo.create(tmp_path / "work" / path), os.path.basename(path))
    return Agent(Repo(tmp_path / "work"))


def with_submodule(repo, tmp_path, *, own_base):
    library = Repo.create(tmp_path / "library", init=own_base)
    (furnished(library, "kettle") if own_base else library).write("pay.py", "x = 1\n")
    library.commit_all()
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", str(library.root), "parts/kettle")
    furnished(repo, "shop")
    header = "id: mem-heat\nsummary: Wait for the thermostat\nanchors:\n  - path: parts/kettle/pay.py"
    repo.memory("heat", header, folder="pitfalls")
    return Repo(repo.root / "parts/kettle")


def test_start_up_above_several_projects_gives_each_ones_constraints_once(above):
    context = above.start()
    assert "deploy shop" in context and "deploy bank" in context and "services/bank" in context
    assert above.start() == ""
    asked = above.ask("Do refunds need an idempotency key?")
    assert "Refunds of shop" in asked and "Refunds of bank" in asked and "Friday" not in asked
    assert above.start("compact").count("Friday") == 2


def test_a_rule_in_another_projects_instruction_file_is_given_since_the_host_has_not_loaded_it(above):
    above.repo.write("shop/CLAUDE.md", "- Never deploy shop on a Friday\n")
    assert "deploy shop" in above.start()
    assert "Friday" not in Agent(Repo(above.repo.root / "shop"), "two").ask("Hello")


def test_a_top_folder_with_its_own_base_starts_with_its_childrens_constraints_too(above):
    top = furnished(Repo.create(above.repo.root), "mall")
    top.git("add", ".agent")
    top.git("commit", "-qm", "Start")
    top.git("worktree", "add", "-q", "a-branch")
    context = above.start()
    assert [context.count(f"deploy {name}") for name in ("mall", "shop", "bank")] == [1, 1, 1]
    assert "Friday" not in above.read("shop/pay.py")


@pytest.mark.parametrize("command", ["recall", "query"])
def test_a_search_from_above_asks_each_project(above, command):
    text = above.repo.run(command, "idempotency key").stdout
    assert "Refunds of shop" in text and "from services/bank" in text
    hits = above.repo.json(command, "idempotency key")
    assert [hit["project"] for hit in hits if hit["id"] == "mem-pay"] == ["services/bank", "shop"]


def test_of_a_projects_worktrees_one_speaks(above):
    shop = Repo(above.repo.root / "shop")
    shop.commit_all()
    shop.git("worktree", "add", "-q", "../a-branch")
    context = above.start()
    assert context.count("deploy shop") == 1 and "a-branch" not in context


def test_one_call_that_touches_two_projects_hears_from_both(above):
    patch = "*** Update File: shop/pay.py\n+y\n*** Update File: services/bank/pay.py\n+y\n"
    context = above.context("file", tool_name="apply_patch", tool_input={"command": patch})
    assert all(f"{what} {name}" in context for what in ("deploy", "Refunds of") for name in ("shop", "bank"))


def test_a_broken_or_silenced_project_costs_no_other(above):
    above.repo.write("services/bank/.agent/.nav-config.json", "{")
    done = above.repo.run("hook", "session-start", input=json.dumps({"session_id": "one"}))
    assert "deploy shop" in done.stdout and "services/bank" in done.stderr
    Repo(above.repo.root / "services/bank").configure(enabled=False)
    assert "bank" not in Agent(above.repo, "two").start()


def test_constraints_that_another_project_crowded_out_come_with_the_next_hook(above):
    for name in ("shop", "services/bank"):
        for number in range(40):
            header = f"id: mem-{number}\nsummary: Rule {number} of {name} says {'a great deal and ' * 3}more"
            Repo(above.repo.root / name).memory(str(number), header, folder="constraints")
    first, second = above.start(), above.ask("Hello")
    assert len(first.encode()) <= 10_000 and second
    assert (first + second).count("a great deal and more") == 80


def test_a_project_that_was_reached_by_a_file_speaks_again_after_compaction(above):
    agent = Agent(Repo(above.repo.root / "shop"))
    assert "bank" not in agent.start()
    assert "deploy bank" in agent.read("../services/bank/pay.py")
    assert "deploy bank" in agent.start("compact")
    assert "Refunds of bank" in agent.read("../services/bank/pay.py")


@pytest.mark.parametrize("own_base", [False, True])
def test_inside_a_submodule_the_superproject_still_speaks(repo, tmp_path, own_base):
    inside = with_submodule(repo, tmp_path, own_base=own_base)
    agent = Agent(inside)
    started, read = agent.start(), agent.read("pay.py")
    assert "deploy shop" in started and "thermostat" in started + read
    assert ("deploy kettle" in started) == ("Refunds of kettle" in started + read) == own_base
    assert inside.kb.root == (inside if own_base else repo).root


def test_init_in_a_submodule_starts_its_own_base(repo, tmp_path):
    inside = with_submodule(repo, tmp_path, own_base=False)
    assert inside.kb.init().root == str(inside.root)


def test_a_clone_that_only_lies_inside_a_project_is_not_part_of_it(repo):
    assert Repo.create(repo.root / "clone", init=False).kb.root == repo.root / "clone"


@pytest.mark.parametrize("file", ["rules/style.md", "workflows/ship.md", "PLANS.md", "tasks/1.md", "knowledge/api.md"])
def test_another_tools_folder_hides_no_base(repo, file):
    repo.write(f"shop/.agent/{file}", "Keep it small.\n")
    assert find_root(str(repo.root / "shop")) == str(repo.root)


@pytest.mark.parametrize("file", ["DEVELOPMENT-README.md", ".nav-config.json", "sops/deploy.md"])
def test_a_navigator_project_counts_beside_another_tools_files(repo, file):
    repo.write("shop/.agent/rules/style.md", "Keep it small.\n")
    repo.write(f"shop/.agent/{file}", "{}")
    assert find_root(str(repo.root / "shop")) == str(repo.root / "shop")


def test_another_tools_folder_is_no_base_until_init(tmp_path):
    repo = Repo.create(tmp_path / "app", init=False)
    repo.write(".agent/rules/style.md", "Keep it small.\n")
    assert Agent(repo).start() == "" and not repo.kb.exists
    assert ".agent/.gitignore" in repo.kb.init().created and repo.kb.exists


def test_a_conversation_without_a_start_up_gets_the_constraints_from_its_first_hook(repo):
    agent = Agent(furnished(repo, "shop"))
    assert "Friday" in agent.ask("Hello")
    assert "Friday" not in agent.read("pay.py") + agent.start()
    assert "Friday" in Agent(repo, "two").read("pay.py")


def test_the_search_for_projects_leaves_out_what_nobody_works_in(above, monkeypatch):
    work = above.repo.root
    for folder in ("node_modules/x", ".cache/x", "tests/fixtures/x", "a/b/c/too-deep", "shop/inner"):
        above.repo.write(f"{folder}/.agent/.nav-config.json", "{}")
    assert roots_below(str(work)) == [str(work / "services/bank"), str(work / "shop")]
    monkeypatch.setenv("HOME", str(work))
    assert roots_below(str(work)) == roots_below(str(work.parent)) == []


def test_the_search_for_projects_is_bounded(above, monkeypatch):
    for number in range(400):
        (above.repo.root / "data" / str(number // 20) / str(number)).mkdir(parents=True)
    looked_at = []
    monkeypatch.setattr(children, "_MOST_ENTRIES", 100)
    monkeypatch.setattr(children, "is_marked_base", looked_at.append)
    roots_below(str(above.repo.root))
    assert 0 < len(looked_at) <= 100


def test_a_command_above_projects_goes_by_its_paths(above):
    above.repo.run("capture", "Otters swim", "--type", "learning", "--anchor", "shop/pay.py")
    found = above.repo.run("recall", "--files", "shop/pay.py").stdout
    assert "Refunds of shop" in found and "Otters" in found and "bank" not in found


def test_a_command_above_projects_names_them(above):
    warnings = []
    KnowledgeBase(above.repo.root, on_warning=warnings.append).list()
    assert "services/bank, shop" in warnings[0]
