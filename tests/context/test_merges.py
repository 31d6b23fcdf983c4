"""Entities, outcomes and turns on two branches, merged by plain git with no driver, as a forge does."""

import pytest

from tests.support import ids


@pytest.fixture
def merged(repo):
    repo.write(".agent/tasks/backlog/TASK-1.md", "---\ntitle: Add refunds\nstatus: open\n---\n")
    repo.kb.entities.add("shop", "project")

    def merge(ours, theirs):
        repo.commit_all()
        for branch, work in (("theirs", theirs), ("ours", ours)):
            repo.git("switch", "-q", "-c", branch, "main")
            work(repo.kb)
            repo.commit_all(branch)
        repo.git("merge", "-q", "--no-edit", "theirs")
        assert repo.kb.upkeep.health().ok
        return repo.kb

    return merge


def test_both_add_one_entity_and_hang_facts_and_new_aspects_on_it(merged):
    def work(name, aspects, aspect):
        def on_branch(kb):
            kb.entities.add(name, "system", aspects=aspects)
            kb.capture(f"A fact on {aspect}", "fact", entity=name, aspect=aspect)
            kb.capture(f"A rule on {aspect}", "constraint", entity="shop", aspect=aspect)

        return on_branch

    kb = merged(work("Payment Service", ["a", "b"], "cost"), work("payment service", ["B", "A"], "speed"))
    assert kb.entities.show("payment service").density.to_json() == {
        "aspects": 4,
        "facts": 2,
        "constraints": 0,
        "links": 0,
    }
    assert kb.entities.show("shop").density.constraints == 2


def test_one_entity_spaced_two_ways_is_still_one(merged):
    def work(name, link_type):
        def on_branch(kb):
            kb.entities.add(name, "system", aspects=[link_type])
            kb.link(name, "shop", link_type)
            kb.capture(f"A rule on {link_type}", "constraint", entity=name)

        return on_branch

    kb = merged(work("PaymentService", "uses"), work("Payment Service", "informs"))
    assert len(kb.entities.list()) == 2
    assert kb.entities.show("payment service").density.to_json() == {
        "aspects": 2,
        "facts": 0,
        "constraints": 2,
        "links": 2,
    }
    assert len(kb.recall("shop", limit=0)) == 2
    before = kb.entities.show("payment service").density
    kb.concepts.merge("paymentservice", "payment-service", execute=True)
    assert ([concept.name for concept in kb.concepts.list()], kb.entities.show("payment service").density) == (
        ["payment-service", "shop"],
        before,
    )


def test_both_record_the_same_turn_and_an_outcome(merged):
    def work(result):
        return lambda kb: (kb.tasks.turn("TASK-1", action=result), kb.tasks.outcome("TASK-1", result, "Used a queue"))

    kb = merged(work("success"), work("failure"))
    attempts = kb.tasks.attempts("TASK-1")
    assert ([turn.turn for turn in attempts.turns], len(attempts.outcomes)) == ([1, 1], 2)
    assert kb.tasks.turn("TASK-1", action="Joined them").turn == 2
    assert len(kb.context(task="TASK-1").notes) == 6


def test_one_archives_a_task_while_the_other_adds_to_its_folder(repo, merged):
    repo.kb.tasks.set("TASK-1", retention_until="2001-01-01")

    def carry_on(kb):
        kb.tasks.done("TASK-1")
        repo.write(".agent/tasks/backlog/TASK-2.md", "# New\n")

    kb = merged(lambda kb: kb.upkeep.prune(execute=True), carry_on)
    assert [(task.path.split("/")[2], task.status) for task in kb.tasks.list()] == [
        ("backlog", "open"),
        ("archive", "done"),
    ]


def test_one_supersedes_a_fact_while_the_other_edits_it(repo, merged):
    old = repo.kb.capture("Runs in Dublin", "fact", entity="shop")
    kb = merged(
        lambda kb: kb.capture("Runs in Frankfurt", "fact", supersedes=old.id), lambda kb: kb.edit(old.id, importance=1)
    )
    shop = kb.entities.show("shop")
    assert (ids(shop.history), shop.history[0].importance, shop.facts[0].importance) == ([old.id], 1, None)
