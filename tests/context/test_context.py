import json
from itertools import pairwise

import pytest

from navkg import InvalidInputError, KnowledgeBase
from tests.support import ids

TASK = ".agent/tasks/TASK-1.md"


def write_task(repo, header="", body="", path=TASK, title="Add partial refunds to checkout"):
    repo.write(path, f"---\ntitle: {title}\n{header}\n---\n{body}")


def hook(repo, name, **payload):
    output = repo.run("hook", name, input=json.dumps(payload)).stdout
    return json.loads(output)["hookSpecificOutput"]["additionalContext"] if output else ""


@pytest.mark.parametrize(
    ("given", "budget"),
    [
        ({}, 4000),
        ({"complexity": 3}, 2000),
        ({"complexity": 4}, 4000),
        ({"complexity": 6}, 4000),
        ({"complexity": 7}, 6000),
        ({"first_of_type": True}, 5200),
        ({"refinement": True}, 4800),
        ({"turn": 1}, 4000),
        ({"turn": 2}, 4600),
        ({"complexity": 1, "first_of_type": True, "refinement": True, "turn": 3}, 3300),
        ({"budget": 777, "refinement": True}, 777),
    ],
)
def test_the_budget(kb, given, budget):
    assert kb.context("anything", **given).budget == budget


@pytest.mark.parametrize("given", [{"complexity": 0}, {"complexity": 11}, {"budget": -1}, {"turn": 0}, {"format": "x"}])
def test_bad_arguments_are_refused(kb, given):
    with pytest.raises(InvalidInputError):
        kb.context("anything", **given)


def test_what_is_not_given_is_inferred_from_the_task_and_its_outcomes(repo, kb):
    def job(**given):
        found = kb.context(task="TASK-1", **given)
        return found.complexity, found.first_of_type, found.refinement, found.turn

    write_task(repo, "complexity: 8\ntask_type: migration")
    assert job() == (8, True, False, 1)
    write_task(repo, "status: done\ntask_type: migration", path=".agent/tasks/TASK-2.md", title="Move the users")
    assert job() == (8, False, False, 1)
    kb.tasks.outcome("TASK-1", "failure", "It timed out")
    kb.tasks.turn("TASK-1", action="Tried")
    assert job() == (8, False, True, 2)
    assert job(complexity=2, first_of_type=True, refinement=False, turn=1) == (2, True, False, 1)
    kb.tasks.outcome("TASK-1", "success", "It ran in batches")
    assert job() == (8, False, False, 2)


def test_shares_lean_with_the_job_and_can_be_configured(repo, kb):
    usual = kb.context("x").shares
    assert usual == {"outcomes": 0.3, "patterns": 0.25, "architecture": 0.2, "pitfalls": 0.15, "facts": 0.1}
    assert kb.context("x", refinement=True).shares["pitfalls"] > usual["pitfalls"]
    assert kb.context("x", complexity=9).shares["architecture"] > usual["architecture"]
    kb.capture("Partial refunds round down", "pitfall")
    assert kb.context("partial refunds").notes
    repo.configure(context_shares={"pitfalls": 0})
    assert not kb.context("partial refunds").notes
    for wrong in ({"pitfall": 5}, {"facts": -1}, {"facts": "many"}, [1]):
        repo.configure(context_shares=wrong)
        with pytest.raises(InvalidInputError, match="context_shares"):
            kb.context("x")


def test_each_kind_of_note_has_its_section_and_nothing_irrelevant_gets_in(repo, kb):
    for type in ("pattern", "pitfall", "decision", "learning", "fact"):
        kb.capture(f"Partial refunds at checkout have a {type}", type)
        kb.capture(f"Fonts load late, says a {type}", type)
    repo.write(".agent/sops/refunds.md", "# Issue partial refunds at checkout\n")
    repo.write(".agent/system/refunds.md", "# How partial refunds leave checkout\n")
    found = kb.context("partial refunds at checkout")
    assert sorted((note.section, note.type or note.kind) for note in found.notes) == [
        ("architecture", "decision"), ("architecture", "system"), ("facts", "fact"), ("facts", "learning"),
        ("patterns", "pattern"), ("patterns", "sop"), ("pitfalls", "pitfall"),
    ]  # fmt: skip
    assert kb.context("upgrade the kubernetes ingress").text == ""


def test_many_notes_of_one_type_do_not_crowd_out_another_share(repo, kb):
    for number in range(60):
        repo.memory(f"p{number}", f"summary: Partial refunds ledger rule {number}", folder="patterns")
    repo.memory("aside", "summary: The ledger font loads late")
    repo.memory("trap", "summary: A slow job closes the partial refunds ledger too late", "Words. " * 50, "pitfalls")
    found = kb.context("partial refunds ledger", budget=500)
    assert "trap" in ids(found.notes)
    assert "aside" not in ids(kb.context("add partial refunds to the gift card ledger", budget=9000).notes)
    assert found.left_out > 0
    assert 400 < found.tokens <= 500


def test_a_similar_task_meets_the_outcome_and_another_does_not(repo, kb):
    write_task(repo)
    write_task(repo, path=".agent/tasks/TASK-2.md", title="Partial refunds for gift cards at checkout")
    write_task(repo, path=".agent/tasks/TASK-3.md", title="Upgrade the ingress")
    outcome = kb.tasks.outcome("TASK-1", "failure", "Floats lost a cent", learned="Count in integers")
    assert "Count in integers" in kb.context(task="TASK-2").text
    assert outcome.id not in ids(kb.context(task="TASK-3").notes)


def test_the_next_turn_has_the_earlier_ones_and_a_rejection_first(repo, kb):
    write_task(repo)
    write_task(repo, path=".agent/tasks/TASK-10.md")
    kb.tasks.turn("TASK-10", action="Another task's work")
    one = kb.tasks.turn("TASK-1", action="Drafted it", verdict="feedback")
    two = kb.tasks.turn("TASK-1", action="Coded it", verdict="rejected", feedback="No test", blockers=["No sandbox"])
    three = kb.tasks.turn("TASK-1", action="Tested it")
    found = kb.context(task="TASK-1")
    assert ids(found.notes) == ["TASK-1", two.id, three.id, one.id]
    assert [found.text.count(said) for said in ("No test", "Coded it", "No sandbox")] == [1, 1, 1]
    assert ids(kb.context(task="TASK-1", turn=2).notes) == ["TASK-1", one.id]


@pytest.mark.parametrize(
    ("header", "body", "path", "spec"),
    [
        ("feature_id: FEAT-1", "", "FEAT-1-refunds.md", "# Refunds"),
        ("", "Part of FEAT-1.", "refunds.md", "---\nid: FEAT-1\n---\n# Refunds"),
        ("feature: refunds", "", "refunds/README.md", "# Refunds"),
        ("", "See [it](../../docs/features/money.md).", "money.md", "# Refunds"),
    ],
)
def test_the_feature_spec_that_a_task_names_is_included_once(repo, kb, header, body, path, spec):
    repo.configure(include=["docs/**/*.md"])
    repo.write("docs/features/FEAT-12.md", "# Something else\n\nWrong spec.\n")
    repo.write(f"docs/features/{path}", f"{spec}\n\nPartial refunds at checkout go to the same card.\n")
    write_task(repo, header, body)
    text = kb.context(task="TASK-1").text
    assert (text.count("the same card"), "Wrong spec" in text) == (1, False)


def test_a_spec_that_links_out_of_the_project_is_not_read(repo, kb, tmp_path):
    (tmp_path / "private.md").write_text("# Private\n\nNot for agents.\n")
    (repo.root / "docs/features").mkdir(parents=True)
    (repo.root / "docs/features/FEAT-1.md").symlink_to(tmp_path / "private.md")
    write_task(repo, "feature_id: FEAT-1")
    assert ids(kb.context(task="TASK-1").notes) == ["TASK-1"]


def test_files_bring_what_is_anchored_to_them_and_to_their_dependents(repo, kb):
    repo.write("money.py", "def add(a, b):\n    return a + b\n")
    repo.write("cart.py", "from money import add\n\n\ndef total():\n    return add(1, 2)\n")
    repo.write("fonts.py", "SIZE = 1\n")
    rule = kb.capture("Count in integers", "constraint", anchors=["money.py"])
    caller = kb.capture("Totals are cached", "pitfall", anchors=["cart.py::total"])
    kb.capture("Sizes are in points", "pitfall", anchors=["fonts.py"])
    assert ids(kb.context(files=["money.py"]).notes) == [rule.id, caller.id]
    repo.write("cart.py", "from money import add\n\n\ndef total():\n    return add(3, 4)\n")
    assert "[code changed]" in kb.context(files=["money.py"]).text


def test_a_tasks_description_and_a_long_text_are_searched_too(repo, kb):
    memory = kb.capture("Partial refunds at checkout round down", "pitfall")
    description = "Partial refunds at checkout are a cent short."
    write_task(repo, body=f"# Bug\n\n**Owner**: whoever is on call\n\n## Goal\n{description}\n", title="Bug")
    assert memory.id in ids(kb.context(task="TASK-1").notes)
    assert ids(kb.context(description + " And so on." * 300).notes) == [memory.id]


def test_a_navigator_memory_says_its_summary_once_and_comes_by_an_edge_that_only_the_graph_holds(repo, kb):
    summary = "Count money in whole cents, because floats drift"
    body = f"## Summary\n{summary}\n\n## Context\nAn audit.\n\n## Details\n{summary}\n\n---\n**Confidence**: 90%\n"
    repo.write(".agent/knowledge/memories/patterns/mem-001.md", f"# Pattern: {summary[:30]}\n\n{body}")
    write_task(repo)
    graph = {"version": "1.0.0", "nodes": {}, "edges": [{"from": "mem-001", "to": "TASK-1", "type": "learned-from"}]}
    repo.write(".agent/knowledge/graph.json", json.dumps(graph))
    _, memory = kb.context(task="TASK-1").notes
    assert (memory.summary, memory.details) == (summary, "## Context\nAn audit.")


def test_with_no_job_given_it_is_for_the_open_tasks(repo, kb):
    write_task(repo)
    memory = kb.capture("Partial refunds at checkout round down", "pitfall")
    assert ids(kb.context().notes) == [memory.id]


class TestConstraints:
    @pytest.fixture
    def rules(self, kb):
        """shop -> checkout -> stripe -> bank, each with a constraint that shares no word with any question."""
        chain = ["shop", "checkout", "stripe", "bank"]
        for name in chain:
            kb.entities.add(name, "system")
        for source, target in pairwise(chain):
            kb.link(source, target, "uses")
        return {
            name: kb.capture(f"Rule number {number}", "constraint", entity=name, confidence=0.01).id
            for number, name in enumerate(chain)
        }

    def test_a_named_entity_and_those_one_link_away_come_first_on_every_route(self, repo, kb, rules):
        pitfall = kb.capture("Checkout hangs on slow networks", "pitfall")
        question = "why checkout hangs on slow networks"
        found = ids(kb.recall(question, limit=1))
        assert (found[0], set(found[1:3]), found[3:]) == (
            rules["checkout"], {rules["shop"], rules["stripe"]}, [pitfall.id],
        )  # fmt: skip
        assert ids(kb.recall(question, limit=0)) == ids(kb.context(question, budget=0).notes) == found[:3]
        said = hook(repo, "prompt", prompt=question)
        assert [said.index(id) for id in found] == sorted(said.index(id) for id in found)
        assert rules["bank"] not in said

    @pytest.mark.parametrize(("header", "body"), [("concepts: [Bank]", ""), ("tags: [x]", "We call the BANK for it.")])
    def test_a_tasks_entities_are_in_scope(self, repo, kb, rules, header, body):
        write_task(repo, header, body, title="Tidy up")
        assert ids(kb.context(task="TASK-1").notes) == [rules["bank"], rules["stripe"], "TASK-1"]

    def test_open_and_named_tasks_put_their_concepts_in_scope(self, repo, kb, rules):
        write_task(repo, "concepts: [bank]", title="Tidy up")
        assert ids(kb.recall("carry on with task-1.", limit=0)) == [rules["bank"], rules["stripe"]]
        assert rules["stripe"] in hook(repo, "session-start")

    def test_a_project_wide_one_is_at_start_up_and_in_context_but_not_on_every_prompt(self, repo, kb):
        rule = kb.capture("Never force-push", "constraint")
        assert ids(kb.context("fonts", budget=1).notes) == [rule.id]
        assert rule.id in hook(repo, "session-start")
        assert hook(repo, "prompt", prompt="why do fonts load late") == ""

    def test_a_resolved_one_is_gone(self, kb, rules):
        kb.resolve(rules["bank"])
        assert ids(kb.recall("bank", limit=0)) == [rules["stripe"]]

    @pytest.mark.parametrize(
        ("scope", "event", "occasion"),
        [("", "session-start", "at start-up"), ("entity: bank", "prompt", "bank is named")],
    )
    def test_an_overflow_is_announced_and_health_warns(self, repo, kb, scope, event, occasion):
        def warnings():
            return [found.message for found in kb.upkeep.health().findings if found.code == "constraint-overflow"]

        kb.entities.add("bank", "system")
        for number in range(80):
            assert number != 20 or not warnings()
            repo.memory(f"c{number}", f"summary: Rule {number} {'is long ' * 25}\n{scope}", folder="constraints")
        said = hook(repo, event, prompt="call the bank")
        assert said.startswith(f"{80 - said.count('CONSTRAINT')} constraints apply here but are missing")
        assert len(said.encode()) <= 10_000
        assert [occasion in message for message in warnings()] == [True]
        assert len(kb.context("bank").notes) == 80


class TestAgents:
    @pytest.fixture
    def notes(self, repo, kb):
        write_task(repo, "concepts: [refunds]")
        return {
            agent: {
                kb.capture(
                    f"Partial refunds {type} of {agent}", type, concepts=["refunds"], task="TASK-1", agent=agent
                ).id
                for type in ("constraint", "pitfall")
            }
            for agent in (None, "Code Reviewer", "implementer")
        }

    @pytest.mark.parametrize("by_variable", [False, True])
    def test_an_agent_sees_its_own_and_the_unscoped_on_every_route(self, repo, notes, monkeypatch, by_variable):
        wanted, every = notes[None] | notes["Code Reviewer"], set().union(*notes.values())
        if by_variable:
            monkeypatch.setenv("NAVKG_AGENT", "code-reviewer")
        flag = [] if by_variable else ["--agent", "codereviewer"]
        routes = ["recall refunds", "query refunds", "related TASK-1", "context refunds", "list", "entity show refunds"]
        repo.kb.concepts.add("refunds")
        for route in routes[:-1]:
            output = repo.run(*route.split(), *flag).stdout
            assert {id for id in every if id in output} == wanted, route
        assert len(repo.json(*routes[-1].split(), *flag)["constraints"]) == 2
        for event in ("session-start", "prompt") if by_variable else ():
            said = hook(repo, event, prompt="partial refunds pitfall")
            assert {id for id in every if id in said} == wanted, event

    def test_with_no_agent_recall_has_the_unscoped_and_a_person_sees_all(self, repo, kb, notes):
        every = set().union(*notes.values())
        assert set(ids(kb.recall("refunds"))) == set(ids(kb.context("refunds").notes)) == notes[None]
        assert {id for id in every if id in hook(repo, "session-start")} == notes[None]
        assert set(ids(kb.query("refunds", kind="memory"))) == set(ids(kb.list(kind="memory"))) == every

    def test_the_reading_agent_never_scopes_a_write_or_sees_anothers_note_through_one(self, repo, kb, notes):
        made = KnowledgeBase(repo.root, agent="planner").capture("Partial refunds pitfall of implementer", "pitfall")
        assert (made.is_new, made.agent) == (True, None)
        assert not set(ids(made.similar)) & notes["implementer"]
        assert kb.edit(made.id, agent="planner").agent == "planner"
        assert kb.edit(made.id, agent="").agent is None

    def test_turns_and_outcomes_are_scoped_too(self, repo, kb):
        write_task(repo)
        own = {
            kb.tasks.turn("TASK-1", action="A", agent="a").id,
            kb.tasks.outcome("TASK-1", "success", "B", agent="a").id,
        }
        assert ids(kb.context(task="TASK-1").notes) == ["TASK-1"]
        assert set(ids(KnowledgeBase(repo.root, agent="a").context(task="TASK-1").notes)) == {"TASK-1", *own}
