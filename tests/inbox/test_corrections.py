import pytest

from navkg.inbox.corrections import stated_rule


@pytest.mark.parametrize(
    "prompt",
    [
        "no, we always go through the repository layer",
        "From now on, run the linter before you commit.",
        "Never edit the generated client by hand",
        "Please always use `uv run` for scripts",
        "NO, Don\u2019t mock the database in integration tests",
        "actually we use pnpm here, not npm",
        "dont edit the lock file directly",
        "Don't touch the migrations, write a new one instead",
        "In this repo, dates are always stored in UTC.",
        "Remember: staging has no Redis",
        "I told you to keep the tests beside the code",
        "How many times do I have to say that amounts are in cents?",
        "stop adding type: ignore comments",
        "That's wrong: timeouts are in milliseconds, not seconds",
        "nope - use the logger rather than print",
        "Public handlers must always check the tenant",
    ],
)
def test_a_rule_or_a_correction_is_found(prompt):
    assert stated_rule(prompt) == prompt


@pytest.mark.parametrize(
    "prompt",
    [
        "Add a retry to the uploader",
        "no, the other file",
        "no don't commit it yet",
        "never mind, push it",
        "It always fails on the second run",
        "always returns null for an empty cart",
        "Never called anywhere, so delete it",
        "Why do we always go through the queue?",
        "should we never retry a POST",
        "For now, always return an empty list",
        "Can you add a test, so that this doesn't break in the future?",
        "Use a set instead of a list here",
        "> Never push to main\nis that still in the README",
        "Fix this:\n```\n# never call this twice\nalways run setup first\n```",
        "Implement this plan:\n" + "- Always validate the input first.\n" * 40 + "Then run the tests.",
        "",
    ],
)
def test_an_ordinary_prompt_has_none(prompt):
    assert stated_rule(prompt) == ""


def test_the_rule_is_picked_out_and_beats_a_correction_before_it():
    assert stated_rule("No. We use Decimal for money. Fix the test too.") == "We use Decimal for money."
    prompt = "no, a task, not a branch. Next time, ask before you branch."
    assert stated_rule(prompt) == "Next time, ask before you branch."


def test_a_long_paste_keeps_what_its_writer_says_of_the_future():
    rule = "Going forward, put fixtures in conftest.py"
    assert stated_rule("log line\n" * 500 + rule) == rule
