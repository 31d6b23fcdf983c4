"""Entities as the other commands meet them: by name, in a query, in a context, as tasks, and for one agent."""

import json

import pytest

from navkg import InvalidInputError, KnowledgeBase, NotFoundError
from tests.support import ids

LABELS = ".agent/knowledge/concepts/labels"


@pytest.fixture(autouse=True)
def team(kb):
    kb.entities.add("Ana", "person", aliases=["A. Souza"], description="Leads the treasury team")
    kb.entities.add("Payment Service", "system", aliases=["billing"], aspects={"security": 1, "ops": 0})
    kb.link("billing", "ana", "owned_by")


def hook(repo, event, **payload):
    return repo.run("hook", event, input=json.dumps(payload)).stdout


class TestNames:
    def test_it_is_shown_as_typed_and_keeps_its_id(self, repo, kb):
        fact = kb.capture("Runs in Dublin", "fact", entity="billing")
        assert (fact.entity, fact.entity_label) == ("payment-service", "Payment Service")
        assert [(each.name, each.label) for each in kb.entities.list()] == [
            ("ana", "Ana"),
            ("payment-service", "Payment Service"),
        ]
        for line in ("entity list", "entity show ana", "concept list", "related ana", "query billing",
                     "list --kind concept", f"show {fact.id}", "show billing", "context dublin"):  # fmt: skip
            assert "Payment Service" in repo.run(*line.split()).stdout, line

    def test_the_first_spelling_stays_and_an_alias_is_none(self, kb):
        assert kb.entities.add("PAYMENT SERVICE").label == "Payment Service"
        kb.concepts.add("github", aliases=["forge"])
        assert kb.entities.add("Forge", "tool").label == "github"
        assert kb.entities.add("GitHub").label == "GitHub"

    @pytest.mark.parametrize("name", ["José Ñu", "C++", "no", "007 Bond", "Ops: EU #1", "支付 API", "iOS"])
    def test_any_name_comes_back(self, kb, name):
        assert kb.entities.add(name, dry_run=True).name
        assert kb.entities.add(name).label == kb.entities.show(name).label == name

    def test_a_dry_run_and_a_capture_show_it_too(self, kb):
        assert kb.entities.add("New Relic", dry_run=True).label == "New Relic"
        assert kb.capture("Holds files", "fact", entity="S3 Store", allow_new_concept=True).entity_label == "S3 Store"

    def test_two_branches_that_type_it_differently_merge_and_agree(self, repo, kb):
        repo.commit_all()
        for branch, name in (("one", "object store"), ("two", "Object Store"), ("three", "object-store")):
            repo.git("switch", "-q", "-c", branch, "main")
            kb.entities.add(name, "system")
            kb.upkeep.commit()
            assert (repo.git("status", "--porcelain"), kb.entities.show(name).label) == ("", name)
        for branch in ("one", "two"):
            repo.git("merge", "-q", "--no-edit", branch)
        assert (kb.entities.show("objectstore").label, kb.upkeep.health().findings) == ("Object Store", ())

    def test_the_spelling_goes_with_the_entity(self, repo, kb):
        kb.entities.remove("ana", execute=True)
        kb.entities.add("Ledger")
        kb.concepts.merge("billing", "ledger", execute=True)
        kb.remove("ledger")
        assert [path for path in repo.files() if path.startswith(LABELS)] == []

    def test_a_damaged_label_costs_only_the_spelling(self, repo, kb):
        (path,) = (repo.root / LABELS).glob("ana-*")
        path.write_bytes(b"\xff\x00[")
        assert [each.label for each in kb.entities.list()] == ["ana", "Payment Service"]


class TestQuery:
    @pytest.mark.parametrize("text", ["ana", "ANA", "a. souza", "souza", "who leads treasury"])
    def test_it_is_found_by_name_alias_and_description(self, kb, text):
        assert ids(kb.query(text))[0] == "ana"

    def test_its_name_finds_it_before_the_notes_that_have_the_name(self, kb):
        fact = kb.capture("Billing closes the billing day at noon", "fact", entity="billing")
        assert ids(kb.query("billing")) == ["payment-service", fact.id]
        assert ids(kb.recall("billing")) == ids(kb.list()) == ids(kb.query("billing", type="fact")) == [fact.id]

    def test_a_plain_concept_and_another_agents_entity_stay_out(self, repo, kb):
        kb.concepts.add("treasury", description="Treasury matters")
        kb.entities.add("Treasury Checklist", "tool", agent="reviewer")
        assert ids(KnowledgeBase(repo.root, agent="implementer").query("treasury")) == ["ana"]
        assert ids(kb.query("treasury", kind="concept"))[0] == "treasury"


class TestContext:
    @pytest.mark.parametrize("format", ["markdown", "compact"])
    @pytest.mark.parametrize("text", ["who owns billing?", "what does Ana own?", "Ana and the payment service"])
    def test_it_gives_each_link_once(self, kb, text, format):
        context = kb.context(text, format=format)
        assert context.text.count("Payment Service owned_by Ana") == 1
        assert (context.entities[0].relations, context.notes) == (("Payment Service owned_by Ana",), ())

    def test_a_tasks_entity_is_in_scope_and_no_other(self, repo, kb):
        repo.write(".agent/tasks/TASK-1.md", "---\ntitle: Add refunds\nconcepts: [billing]\n---\n")
        assert ids(kb.context(task="TASK-1").entities) == ["payment-service"]
        assert kb.context("paint the shed").text == ""

    def test_the_strongest_links_come_and_the_rest_are_counted(self, kb):
        for number in range(13):
            kb.link("billing", kb.entities.add(f"queue{number}").name, "uses", weight=number / 20)
        (entity,) = kb.context("billing").entities
        assert (entity.relations[0], entity.relations[-1]) == ("Payment Service uses queue12", "and 2 more")
        assert kb.context("billing", budget=60).tokens <= 60


class TestImportance:
    @pytest.mark.parametrize(
        ("major", "minor"),
        [
            ({"importance": 1, "aspect": "security"}, {"importance": 0, "aspect": "ops"}),
            ({"importance": 0.6}, {}),
            ({"aspect": "security"}, {}),
            ({}, {"aspect": "ops"}),
        ],
    )
    def test_it_orders_what_the_name_alone_finds(self, repo, kb, major, minor):
        repo.write("pay.py", "x = 1\n")
        shared = {"entity": "billing", "anchors": ["pay.py"], "watch": False}
        lesser = kb.capture("Billing logs go to stdout", "fact", confidence=1, **shared, **minor)
        greater = kb.capture("Card data is tokenised", "fact", confidence=0.6, **shared, **major)
        order = [greater.id, lesser.id]
        assert ids(kb.recall("billing")) == ids(kb.recall("payment service")) == order
        assert ids(kb.recall(concepts=["billing"])) == ids(kb.recall(files=["pay.py"])) == order
        assert ids(kb.context("billing").notes) == ids(kb.context("tidy up billing this week").notes) == order
        assert ids(kb.recall("billing logs")) == order[::-1]

    def test_the_hooks_follow_it(self, repo, kb):
        kb.entities.add("ledger")
        lesser = kb.capture("Ledger logs go to stdout", "fact", entity="ledger", importance=0)
        greater = kb.capture("Entries are never rewritten", "fact", entity="ledger", importance=1, confidence=0.6)
        repo.write(".agent/tasks/TASK-1.md", "---\ntitle: Tidy up\nconcepts: [ledger]\nstatus: in_progress\n---\n")
        for said in (hook(repo, "prompt", prompt="what about the ledger?"), hook(repo, "session-start")):
            assert said.index(greater.id) < said.index(lesser.id)

    def test_it_is_found_among_more_facts_than_are_scored(self, repo, kb):
        for number in range(80):
            repo.memory(f"n{number}", f"summary: Billing setting {number}\nentity: billing", folder="facts")
        greatest = kb.capture("Card data is tokenised", "fact", entity="billing", importance=1)
        assert ids(kb.recall("billing", limit=1)) == ids(kb.context("billing").notes)[:1] == [greatest.id]


class TestTasks:
    @pytest.fixture(autouse=True)
    def migration(self, kb):
        kb.entities.add("Migrate DB", "task", description="Move the ledger to Postgres")

    def test_it_moves_through_a_tasks_statuses(self, kb):
        assert [(task.id, task.status) for task in kb.tasks.list()] == [("migrate-db", "open")]
        moves = (kb.tasks.start, kb.tasks.block, kb.tasks.cancel, kb.tasks.reopen, kb.tasks.done)
        assert [move("migrate db").status for move in moves] == ["in_progress", "blocked", "cancelled", "open", "done"]
        assert kb.tasks.list(status="done")[0].completed_at
        assert (kb.entities.show("Migrate DB").status, kb.tasks.reopen("migrate-db").completed_at) == ("done", None)
        with pytest.raises(InvalidInputError, match="not a task"):
            kb.tasks.start("ana")

    def test_it_is_open_work_with_its_constraints_until_it_is_done_or_expires(self, repo, kb):
        kb.capture("Keep the old tables for a week", "constraint", entity="migrate-db")
        assert all(text in hook(repo, "session-start") for text in ("Migrate DB: Move the ledger", "old tables"))
        kb.tasks.set("migrate-db", expires_at="2001-01-01")
        assert "Migrate DB" not in hook(repo, "session-start")
        kb.tasks.set("migrate-db", expires_at="")
        kb.tasks.done("migrate-db")
        assert "Migrate DB" not in hook(repo, "session-start")

    def test_it_has_attempts_and_a_context(self, kb):
        kb.link("migrate-db", "billing", "blocks")
        turn = kb.tasks.turn("Migrate DB", verdict="rejected", feedback="No rollback")
        outcome = kb.tasks.outcome("Migrate DB", "failure", "The dump timed out")
        context = kb.context(task="Migrate DB")
        assert (ids(context.notes), context.refinement) == (["migrate-db", turn.id, outcome.id], True)
        assert "Migrate DB blocks Payment Service" in context.text

    def test_past_its_retention_it_is_archived_and_still_an_entity(self, kb):
        kb.tasks.set("migrate-db", retention_until="2001-01-01")
        assert [len(kb.upkeep.prune(execute=True)) for _ in range(2)] == [1, 0]
        assert kb.entities.add("migrate db").path == ".agent/knowledge/concepts/archive/migrate-db.md"
        assert (kb.context().text, kb.upkeep.health().findings) == ("", ())


class TestAnAgentsLink:
    def test_only_that_agent_and_a_person_see_it(self, repo, kb):
        kb.entities.add("Vault", "tool")
        rule = kb.capture("Rotate keys monthly", "constraint", entity="vault")
        repo.run("link", "billing", "vault", "--type", "uses", "--agent", "Reviewer")
        for agent, listed, recalled in (("reviewer", True, True), ("implementer", False, False), (None, True, False)):
            base = KnowledgeBase(repo.root, agent=agent)
            assert (
                bool(base.entities.show("vault").incoming)
                == ("payment-service" in ids(base.related("vault")))
                == listed
            )
            assert (
                (rule.id in ids(base.recall("billing"))) == ("uses Vault" in base.context("billing").text) == recalled
            )

    def test_it_stands_beside_the_shared_link(self, repo, kb):
        def links():
            return {link.agent: link.strength for link in kb.entities.show("ana").incoming}

        for weight in (0.1, 0.9):
            kb.link("billing", "ana", "owned_by", weight=weight, agent="reviewer")
        kb.link("billing", "ana", "owned_by", agent="tester")
        assert links() == {None: 0.5, "reviewer": 0.9, "tester": 0.5}
        assert repo.json("unlink", "billing", "ana", "--agent", "tester") == {"removed": 1}
        with pytest.raises(NotFoundError, match="for tester"):
            kb.unlink("billing", "ana", agent="tester")
        KnowledgeBase(repo.root, agent="implementer").unlink("billing", "ana")
        assert links() == {"reviewer": 0.9}

    def test_between_notes_it_brings_one_into_that_agents_context_alone(self, repo, kb):
        repo.write(".agent/tasks/TASK-1.md", "# Paint the shed\n")
        cited, citing = kb.capture("Otters swim"), kb.capture("Herons wade")
        kb.link("TASK-1", cited.id, agent="reviewer")
        kb.link(citing.id, "TASK-1", agent="reviewer")
        assert ids(kb.context(task="TASK-1").notes) == ["TASK-1"]
        assert len(KnowledgeBase(repo.root, agent="reviewer").context(task="TASK-1").notes) == 3
