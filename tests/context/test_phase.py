"""`context --phase`."""

from collections import Counter

import pytest

from navkg import InvalidInputError


@pytest.fixture(autouse=True)
def notes(repo):
    for folder in ("decisions", "facts", "patterns", "pitfalls"):
        for number in range(8):
            repo.memory(f"{folder}{number}", f"summary: Refund webhooks, one of the {folder}: {number}", folder=folder)


@pytest.mark.parametrize(
    ("phase", "favoured"), [("planning", ["decision", "fact"]), ("implementation", ["pattern", "pitfall"])]
)
def test_its_sections_come_first_and_get_more_of_the_same_budget(repo, kb, phase, favoured):
    usual = Counter(note.type for note in kb.context("refund webhooks", budget=700).notes)
    result = repo.json("context", "refund webhooks", "--budget", "700", "--phase", phase)
    leaning = Counter(note["type"] for note in result["notes"])
    assert (list(leaning)[:2], len(leaning), result["phase"]) == (favoured, 4, phase)
    assert sum(leaning[type] for type in favoured) > sum(usual[type] for type in favoured)
    assert result["tokens"] <= 700


def test_it_leaves_the_budget_and_a_section_that_is_switched_off(repo, kb):
    repo.configure(context_shares={"facts": 0})
    context = kb.context("refund webhooks", phase="planning")
    assert (context.budget, context.shares["facts"], sum(context.shares.values())) == (4000, 0, pytest.approx(1))
    with pytest.raises(InvalidInputError, match="planning"):
        kb.context("refund webhooks", phase="review")
