"""Spec entries where notes are read from a commit: in the past, in a git source and on the hub."""

import pytest

from navkg import KnowledgeBase
from tests.support import Repo, ids


def pattern(id, name):
    entry = {"id": id, "name": name, "convention": "Events leave in the same transaction", "owner": "Heron team"}
    return {"patterns": {"architectural": [entry]}}


@pytest.fixture
def shop(tmp_path):
    shop = Repo.create(tmp_path / "shop")
    shop.kb.specs.update("001-orders", pattern("p1", "Outbox"))
    shop.commit_all()
    return shop


def test_as_of_reads_the_entry_as_it_was(shop):
    shop.kb.specs.update("001", pattern("p1", "Saga"), overwrite=True)
    shop.commit_all()
    assert (ids(shop.kb.query("outbox", as_of="HEAD~1")), shop.kb.query("outbox", as_of="HEAD")) == (
        ["001-orders#p1"],
        [],
    )
    assert "Heron team" in shop.kb.show("001-orders#p1", as_of="HEAD~1").body
    assert ids(shop.kb.list(kind="spec", as_of="HEAD")) == ["001-orders#p1"]


def test_a_git_source_gives_its_entries_with_their_details(kb, shop):
    kb.sources.add("shop", shop.root.as_uri(), shared=True)
    assert ids(kb.query("outbox")) == ["shop:001-orders#p1"]
    assert "Heron team" in kb.show("shop:001-orders#p1").body
    assert "Heron team" in kb.context("use an outbox for events").text


def test_the_hub_finds_them_and_counts_them_apart(hub, kb, shop):
    shop.kb.capture("Otters swim")
    shop.commit_all()
    pushed = shop.kb.hub.push()
    assert (pushed.notes, pushed.added, pushed.spec_entries, pushed.spec_changes.added) == (1, 1, 1, 1)
    assert [(held.notes, held.spec_entries) for held in kb.hub.status().projects] == [(1, 1)]
    assert ids(kb.hub.query("outbox")) == ids(kb.hub.query("outbox", kind="spec")) == ["shop:001-orders#p1"]
    assert "Heron team" in kb.show("shop:001-orders#p1").body
    shop.git("rm", "-rq", "docs")
    shop.commit_all()
    assert "0 spec entries (0 added, 0 changed, 1 removed)" in shop.run("hub", "push").stdout
    assert kb.hub.query("outbox") == []


def test_the_hub_finds_entities_and_keeps_an_agents_link_to_it(hub, repo, kb, shop):
    shop.kb.entities.add("Ana", "person", description="Feeds the otters")
    shop.kb.concepts.add("otters")
    shop.kb.link("ana", "otters", "informs", agent="reviewer")
    shop.commit_all()
    shop.kb.hub.push()
    assert [(found.id, found.entity_label) for found in kb.hub.query("otters")] == [("shop:ana", "Ana")]
    for agent, seen in (("reviewer", ["shop:ana"]), ("implementer", [])):
        assert ids(KnowledgeBase(repo.root, agent=agent).show("shop:otters").neighbours) == seen


def test_a_broken_graph_in_a_commit_costs_that_graph_only(shop):
    shop.write("docs/specs/002-broken/knowledge-graph.json", "{")
    shop.commit_all()
    assert ids(shop.kb.query("outbox", as_of="HEAD")) == ["001-orders#p1"]
