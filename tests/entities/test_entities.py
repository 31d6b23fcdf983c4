import pytest

from navkg import InvalidInputError, KnowledgeBase, NotFoundError
from tests.support import ids

FILE = ".agent/knowledge/concepts/payment-service.md"


@pytest.fixture(autouse=True)
def payments(kb):
    kb.entities.add("Payment Service", "system", aliases=["billing"], aspects={"security": 0.9, "ops": None})


def test_a_name_matches_in_any_case_and_spacing_and_adding_again_updates(kb):
    entity = kb.entities.add("PAYMENTSERVICE", aspects={"Ops": 0.95, "security": None, "cost": 0})
    assert [(aspect.name, aspect.weight) for aspect in entity.aspects] == [
        ("ops", 0.95),
        ("security", 0.9),
        ("cost", 0),
    ]
    assert [(each.name, each.type) for each in kb.entities.list()] == [("payment-service", "system")]
    assert kb.entities.show(" Billing ") == entity


def test_an_entity_with_nothing_on_it_has_no_density(kb):
    assert kb.entities.add("Ada", "person").density.to_json() == {
        "aspects": 0,
        "facts": 0,
        "constraints": 0,
        "links": 0,
    }


@pytest.mark.parametrize(
    "attempt",
    [
        lambda kb: kb.entities.add("x", "animal"),
        lambda kb: kb.entities.add("x", aspects={"a": 1.5}),
        lambda kb: kb.entities.add("x", aliases=["billing"]),
        lambda kb: kb.entities.add("billing", agent="reviewer"),
        lambda kb: kb.capture("A fact", "fact", aspect="ops"),
        lambda kb: kb.capture("A fact", "fact", entity="billing", importance=7),
        lambda kb: kb.link("billing", "payment service", "uses"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(repo, attempt):
    before = repo.files()
    with pytest.raises(InvalidInputError):
        attempt(repo.kb)
    assert repo.files() == before


def test_an_unknown_entity_is_refused_with_the_nearest_unless_it_may_be_new(kb):
    with pytest.raises(NotFoundError, match="did you mean 'payment-service'"):
        kb.capture("A fact", "fact", entity="paymant service")
    kb.capture("Holds the files", "fact", entity="Object Store", concepts=["object store"], allow_new_concept=True)
    assert kb.entities.show("objectstore").density.facts == 1


def test_facts_come_by_importance_and_keep_their_history(kb):
    minor = kb.capture("Logs go to stdout", "fact", entity="billing", importance=0.1)
    old = kb.capture("Runs in Dublin", "fact", entity="billing", aspect="Hosting", importance=0.8)
    gone = kb.capture("Has a fax line", "fact", entity="billing")
    new = kb.capture("Runs in Frankfurt", "fact", supersedes=old.id)
    kb.resolve(gone.id)
    entity = kb.entities.show("billing")
    assert [(note.id, note.status) for note in entity.facts] == [(new.id, "active"), (minor.id, "active")]
    assert [(note.id, note.status) for note in entity.history] == [(old.id, "superseded"), (gone.id, "deleted")]
    assert [aspect.name for aspect in entity.aspects] == ["security", "hosting", "ops"]


def test_a_repeat_with_another_importance_updates_the_fact(kb):
    first = kb.capture("Runs in Dublin", "fact", entity="billing")
    again = kb.capture("Runs in Dublin", "fact", entity="Payment Service", importance=1)
    assert (again.id, again.is_new, again.importance) == (first.id, False, 1)


def test_repeating_a_link_updates_it_and_a_cycle_is_safe(kb):
    kb.entities.add("ledger", "system")
    assert kb.link("billing", "ledger", "uses", aspect="ops").weight == 0.5
    kb.link("payment service", "Ledger", "USES", weight=0.8)
    kb.link("billing", "ledger", "uses")
    kb.link("ledger", "billing", "owned-by")
    entity = kb.entities.show("billing")
    assert [(link.target, link.type, link.strength, link.aspect) for link in entity.outgoing] == [
        ("ledger", "uses", 0.8, "ops")
    ]
    assert [(link.source, link.type) for link in entity.incoming] == [("ledger", "owned_by")]
    assert ids(kb.related("ledger", depth=9)) == ["payment-service"]


def test_a_link_between_entities_is_not_taken_by_a_document_of_the_same_name(repo, kb):
    repo.write(".agent/system/ledger.md", "# Ledger\n")
    kb.entities.add("ledger", "system")
    kb.link("ledger", "billing", "informs")
    assert kb.entities.show("ledger").density.links == 1
    assert repo.read(".agent/system/ledger.md") == "# Ledger\n"


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("aspects:\n  cost: 0.2\n  ops: 70%", [("speed", 0.9), ("ops", 0.7), ("cost", 0.2)]),
        ("aspects: [cost]", [("speed", 0.9), ("cost", 0.5)]),
        ("aspects:\n  - name: cost # why\n    weight: 0,2", [("speed", 0.9), ("cost", 0.2)]),
    ],
)
def test_hand_written_aspects_read_and_take_one_more(repo, kb, stated, expected):
    repo.write(FILE, f"---\nentity_type: system # mine\n{stated}\n---\nNotes\n".replace("\n", "\r\n"))
    entity = kb.entities.add("payment service", aspects={"speed": 0.9})
    assert [(aspect.name, aspect.weight) for aspect in entity.aspects] == expected
    assert repo.read(FILE).count("#") == 1 + stated.count("#")


def test_removing_an_aspect_previews_and_then_retires_only_what_hangs_on_it(repo, kb):
    kb.entities.add("vault", "tool")
    kb.link("billing", "vault", "uses", aspect="security")
    rule = kb.capture("Never log card numbers", "constraint", entity="billing", aspect="security")
    other = kb.capture("Runs in Dublin", "fact", entity="billing", aspect="ops")
    before = repo.files()
    preview = kb.entities.remove("billing", aspect="Security")
    assert (ids(preview.memories), len(preview.links), repo.files()) == ([rule.id], 1, before)
    kb.entities.remove("billing", aspect="security", execute=True)
    entity = kb.entities.show("billing")
    assert (ids(entity.facts), ids(entity.history)) == ([other.id], [rule.id])
    assert ([aspect.name for aspect in entity.aspects], entity.outgoing[0].aspect) == (["ops"], None)


def test_removing_an_entity_takes_its_links_and_keeps_its_facts_as_history(kb):
    kb.entities.add("shop", "project")
    kb.link("shop", "billing", "requires")
    fact = kb.capture("Runs in Dublin", "fact", entity="billing", agent="ops")
    with pytest.raises(InvalidInputError, match=fact.id):
        kb.remove("payment-service")
    kb.entities.remove("billing", execute=True)
    assert [(entity.name, entity.density.links) for entity in kb.entities.list()] == [("shop", 0)]
    assert kb.show(fact.id).resolved
    assert kb.upkeep.health().findings == ()


def test_a_removed_entity_that_notes_are_tagged_with_stays_a_concept(kb):
    kb.capture("Retries pile up", "pitfall", concepts=["billing"])
    kb.entities.remove("billing", execute=True)
    assert (kb.entities.list(), [concept.name for concept in kb.concepts.list()]) == ([], ["payment-service"])


def test_an_agents_entity_and_its_links_are_hidden_from_other_agents(repo, kb):
    kb.entities.add("checklist", "tool", agent="reviewer")
    kb.link("checklist", "billing", "informs")
    other = KnowledgeBase(repo.root, agent="implementer")
    assert [entity.name for entity in other.entities.list()] == ["payment-service"]
    assert (other.entities.show("billing").incoming, len(kb.entities.show("billing").incoming)) == ((), 1)
