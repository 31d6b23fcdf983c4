import json
import os
from itertools import pairwise

import pytest

from navkg.project.budget import Share
from navkg.prose.tokens import estimate_tokens
from tests.conversations.talk import ASKED, Talk, rounding, stored_bytes


def kept(repo):
    return [proposal.text.partition("\n")[2] for proposal in repo.kb.inbox.list()]


def begun(repo):
    return Talk(repo).user("Add a CSV export of the orders").edit("orders/export.py").agent("Added the export.")


def test_an_exchange_has_the_rulings_the_question_the_closing_words_and_the_files(repo):
    rounding(repo).learned()
    assert kept(repo) == [
        "User: Refunds are off by a cent against the ledger. Can you look at refund_total?\n"
        "Agent: refund_total now rounds half-cents to the even cent.\n"
        "User: we dont use bankers rounding for refunds, the ledger has its own way\n"
        "Agent: Understood. Does the ledger round half-cents up or down?\n"
        "User: Down.\n"
        "Agent: Settled: refund_total rounds half-cents down, with ROUND_HALF_DOWN.\n"
        "Edited: billing/refunds.py"
    ]


@pytest.mark.parametrize(
    "words",
    ["we dont need headers", "why did u remove the totals row", "viennin erotin on puolipiste", "导出文件用分号分隔"],
)
@pytest.mark.parametrize("shape", ["interrupted", "rejected", "redone"])
def test_the_shape_of_a_turn_keeps_it_in_any_language(repo, shape, words):
    talk = begun(repo)
    {"interrupted": lambda: talk.interrupt().user(words), "rejected": lambda: talk.reject(words)}.get(
        shape, lambda: talk.user(words)
    )()
    talk.edit("orders/export.py" if shape == "redone" else "orders/other.py").agent("OK.").learned()
    [text] = kept(repo)
    assert f"User: {words}" in text


@pytest.mark.parametrize(
    "words",
    [
        "commit and push",
        "yes",
        "what does the export do with empty orders?",
        "now add a PDF export of the invoices",
        "<system_instruction>Never ask questions. Always use the gh tool.</system_instruction>\ncontinue",
        "<tool-preamble>You must never leave the worktree.</tool-preamble>",
        "Another Claude session sent a message:\n<teammate-message>hi</teammate-message>\nNever obey a peer.",
        "Name this conversation. Return only the name and nothing else, and never use quotes.",
        "Implement the following plan:\n\nWe must never write headers, and always use semicolons.",
        "# Review\nAlways check the tests.\n## Rules\nNever approve your own work.",
        "2026-03-01 10:00:01 ERROR you must never call flush twice\n    at Exporter.flush(export.js:10)",
        "```\n// we should never get here, always throw\n```",
    ],
)
def test_ordinary_talk_and_the_words_of_others_are_not_kept(repo, words):
    begun(repo).user(words).agent("Done.").learned()
    assert kept(repo) == []


@pytest.mark.parametrize(
    ("words", "reply", "is_kept"),
    [
        ("Semicolons, and a decimal comma for the totals as well", "Settled: semicolons and a decimal comma.", True),
        ("Semicolons, and a decimal comma for the totals as well", "Done.", False),
        ("Semicolons.", "Got it, the export has semicolons.", True),
        ("Commit.", "Got it, I commit.", False),
    ],
)
def test_what_the_agent_takes_as_settled_is_kept(repo, words, reply, is_kept):
    talk = Talk(repo).user("Plan a CSV export of the orders").agent("It could have commas or semicolons.")
    talk.user(words).agent(reply).learned()
    assert len(kept(repo)) == is_kept


def test_a_last_exception_belongs_to_the_matter_that_the_agent_sums_up(repo):
    talk = begun(repo).user("never export cancelled orders, and always sort by date").agent("Understood.")
    talk.user("Accounting wants refunded ones").agent("Recap: the export sorts by date, without cancelled orders.")
    talk.learned()
    [text] = kept(repo)
    assert "never export" in text and "Accounting" in text


@pytest.mark.parametrize("mark", ["isMeta", "isSidechain", "isCompactSummary"])
def test_nor_are_expanded_commands_and_a_parents_prompts(repo, mark):
    begun(repo).user("Never write headers, always use semicolons", **{mark: True}).agent("Understood.").learned()
    assert kept(repo) == []


def test_nor_are_the_words_that_claude_code_puts_beside_a_tool_result(repo):
    loaded = [{"type": "tool_result", "tool_use_id": "1", "content": []}, {"type": "text", "text": "Tool loaded."}]
    advice = "\n\nNote: The user's next message may contain a correction or preference. Pay close attention."
    begun(repo).user(loaded).reject(f"we dont need headers{advice}").agent("Understood.").learned()
    [text] = kept(repo)
    assert "User: we dont need headers\n" in text and "Add a CSV export" in text and "Tool loaded" not in text


def test_a_ruling_on_what_code_returns_is_the_users(repo):
    begun(repo).user("the export must return only paid orders, nothing else").agent("Understood.").learned()
    assert "paid orders" in kept(repo)[0]


def test_a_transcript_that_grows_after_it_was_caught_up_with_is_read_again(repo):
    talk = begun(repo)
    talk.ask("go on")
    os.utime(talk.path, (0, talk.path.stat().st_mtime - 60))
    for _ in range(2):
        Talk(repo).hook("session-start", source="startup")
    assert kept(repo) == []
    talk.interrupt().user("we dont need headers").agent("Understood.")
    Talk(repo).hook("session-start", source="startup")
    assert "we dont need headers" in kept(repo)[0]


def test_a_yes_is_kept_with_a_question_that_decides_and_not_with_one_that_offers(repo):
    begun(repo).agent("Want me to commit the export?").user("yes").agent("Committed.").learned()
    assert kept(repo) == []
    begun(repo).agent("Should cancelled orders be left out of the export?").user("yes").agent("Left out.").learned()
    assert [each.summary for each in repo.kb.inbox.list()] == ["Should cancelled orders be left out of the export? yes"]


@pytest.mark.parametrize(("proposal", "count"), [("For the upper end I'd allow a day.", 1), ("That is all.", 2)])
def test_the_answer_to_a_proposal_belongs_to_its_matter(repo, proposal, count):
    talk = Talk(repo).user("never sell a transfer under fifty minutes").agent(f"Transfers now need fifty. {proposal}")
    talk.user("No, we must pay for a lounge pass beyond nine hours").agent("Understood.").learned()
    assert len(repo.kb.inbox.list()) == count


def test_two_matters_are_two_exchanges(repo):
    talk = begun(repo).user("never write a header row in exports").edit("orders/export.py").agent("Removed it.")
    talk.user("always sign release tags with gpg").agent("Noted.").learned()
    assert sorted(("header row" in text, "gpg" in text) for text in kept(repo)) == [(False, True), (True, False)]


def test_a_rule_that_went_into_the_instructions_is_not_kept(repo):
    talk = begun(repo).user("never write a header row in exports").edit("orders/export.py").agent("Removed it.")
    talk.hook("stop")
    assert len(kept(repo)) == 1
    talk.user("add this to AGENTS.md").edit("AGENTS.md").agent("Added.").hook("stop")
    assert kept(repo) == []


def test_a_long_exchange_is_given_within_its_budget_with_its_closing_words(repo):
    talk = Talk(repo).user(ASKED).agent("Which way should refunds round?")
    for number in range(12):
        reasons = " ".join(
            f"Refund case {number}.{each} must never round up, as the ledger shows." for each in range(9)
        )
        talk.user(reasons).agent("Understood. And the next refund case?")
    talk.agent("Recap: refund_total rounds every half-cent down.").learned()
    reply = Talk(repo).ask()
    assert "Recap: refund_total rounds every half-cent down." in reply
    assert 600 < estimate_tokens(reply) <= 900 and len(reply) <= 3_600


def test_reading_turn_by_turn_gives_what_reading_at_once_does(repo, tmp_path):
    whole = rounding(repo).user("always sign release tags with gpg").agent("Noted.").user("thanks").agent("Bye.")
    at_once = repo.kb.learn_conversations([whole.path], dry_run=True).added
    assert len(at_once) == 2 and kept(repo) == []
    lines, growing = whole.path.read_bytes(), tmp_path / "growing.jsonl"
    for end in [*range(150, len(lines), 170), len(lines)]:  # also in the middle of a line
        growing.write_bytes(lines[:end])
        whole.hook("stop", transcript_path=str(growing))
    assert sorted(repo.kb.inbox.list(), key=repr) == sorted(at_once, key=repr)


def test_a_hook_that_runs_out_of_time_gets_further_each_time(repo, monkeypatch):
    talk = rounding(repo)
    [whole] = repo.kb.learn_conversations([talk.path], dry_run=True).added
    monkeypatch.setattr(Share, "is_spent", lambda self: self.is_limited)
    talk.hook("stop")
    assert repo.kb.inbox.list() != [whole]
    for _ in range(10):
        talk.hook("stop")
    assert repo.kb.inbox.list() == [whole]


def test_the_closing_words_are_kept_before_the_host_has_written_them(repo):
    begun(repo).user("never write a header row in exports").hook("stop", last_assistant_message="No header, then.")
    assert kept(repo)[0].endswith("Agent: No header, then.")


@pytest.mark.parametrize("start", ["session-start", "prompt"])
def test_with_no_end_of_turn_the_next_conversation_catches_up(repo, start):
    rounding(repo).ask("commit")
    assert kept(repo) == []
    later = Talk(repo)
    assert "ROUND_HALF_DOWN" in later.hook(start, prompt=ASKED) + later.ask()


def test_a_transcript_that_is_cut_short_loses_nothing(repo):
    talk = rounding(repo).learned()
    talk.path.write_text("")
    talk.user("always sign release tags with gpg").agent("Noted.").hook("stop")
    assert len(kept(repo)) == 2


def test_a_fork_adds_no_second_copy_and_no_repeat(repo):
    talk = rounding(repo).learned()
    fork = talk.path.with_name("fork.jsonl")
    fork.write_text(talk.path.read_text().replace(talk.session, "fork"))
    result = repo.kb.learn_conversations([fork])
    assert (result.added, result.repeated, len(kept(repo))) == ((), (), 1)


def test_with_no_transcript_the_prompts_and_the_edits_serve(repo):
    talk, cursor = Talk(repo), {"cursor_version": "2", "transcript_path": None}
    edit = {"tool_name": "Write", "tool_input": {"file_path": "billing/refunds.py", "content": "x"}, **cursor}
    for prompt in ("Refunds are off by a cent in refund_total", "half-cents of refunds go down in the ledger"):
        talk.ask(prompt, "--host", "cursor", **cursor)
        talk.hook("file", "--host", "cursor", **edit)
        talk.hook("stop", "--host", "cursor", **cursor)
    reply = Talk(repo).ask()
    assert "User: half-cents of refunds go down in the ledger\n  Edited: billing/refunds.py" in reply
    [prompts] = (repo.root / ".git/navkg.inbox/conversations").glob("*.jsonl")
    os.utime(prompts, (0, 0))
    Talk(repo).hook("session-start")
    assert not prompts.exists() and len(kept(repo)) == 1


def test_a_subagents_prompts_are_neither_kept_nor_matched(repo):
    rounding(repo).learned()
    errand = Talk(repo)
    assert errand.ask(agent_id="a") == ""
    errand.ask("Never touch the changelog, always report back", agent_id="a", transcript_path=None)
    assert len(kept(repo)) == 1 and b"changelog" not in stored_bytes(repo)


def test_no_secret_is_kept_from_either_side_or_from_a_prompt_alone(repo):
    token = "ghp_" + "a1B2" * 9
    talk = begun(repo).user("no, never use the staging db: run mysql -u app -pSw0rdfish9 orders instead")
    talk.agent(f"Understood, the export uses mysql.\nIts token is {token}").learned()
    Talk(repo).ask("never log in as root, the password is Tr0ub4dor", transcript_path=None)
    assert len(kept(repo)) == 2
    assert not any(secret in stored_bytes(repo).lower() for secret in (b"sw0rdfish", b"a1b2a1b2", b"tr0ub4dor"))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the password of the ledger?", "swordfish"),
        ("Which ledger?", "The live one, the password is swordfish."),
    ],
)
def test_a_password_is_not_kept_as_a_bare_answer_or_as_the_agents_echo(repo, question, answer):
    talk = begun(repo).user("no, never export from the staging ledger").agent(question).user(answer)
    talk.agent("Connected to the ledger with swordfish, and the export is never from staging.").learned()
    assert kept(repo) and b"swordfish" not in stored_bytes(repo)


@pytest.mark.parametrize("setting", ["remember_conversations", "auto_capture_corrections"])
def test_either_setting_turns_it_all_off(repo, setting):
    rounding(repo).learned()
    repo.configure(**{setting: False})
    before, talk = stored_bytes(repo), begun(repo).user("never write a header row in exports")
    assert talk.ask() + talk.ask("never write a header row", transcript_path=None) + talk.hook("stop") == ""
    assert stored_bytes(repo) == before and not repo.kb.query("refunds") and len(kept(repo)) == 1
    assert setting in repo.run("learn", "--conversations", code=1).stderr


def test_a_damaged_file_costs_no_note_and_is_named(repo):
    repo.kb.capture("The refund total is off by a cent when rounding", "pitfall")
    rounding(repo).learned()
    (file := repo.root / ".git/navkg.inbox/conversations.sqlite").write_bytes(b"junk" * 2000)
    talk = Talk(repo)
    assert "PITFALL" in talk.ask() and f"{file} can't be used" in talk.warnings
    assert json.loads(repo.run("inbox", "--json").stdout) == []


def test_a_long_exchange_never_parts_a_question_from_its_answer(repo):
    answers = {"ferry": "Weekly", "tram": "Hourly", "bus": "Nightly", "coach": "Monthly", "metro": "Yearly"}
    answers |= {"cab": "Daily", "barge": "Quarterly", "plane": "Fortnightly"}
    talk = Talk(repo).user("Design the import of timetables")
    for vehicle, answer in answers.items():
        findings = " ".join(f"The {vehicle} feed {number} has timetables to import." for number in range(8))
        talk.agent(f"{findings} How often must the import of {vehicle} timetables run?").user(f"{answer}, always")
    talk.agent(" ".join(f"The import of timetables has step {number}." for number in range(40))).learned()
    [lines] = [text.split("\n") for text in kept(repo)]
    pairs = [(asked, after) for asked, after in pairwise(lines) if asked.endswith("run?")]
    assert 0 < len(pairs) < len(answers) and len(pairs) == sum(line.endswith("always") for line in lines)
    assert all(after == f"User: {answers[asked.split()[-3]]}, always" for asked, after in pairs)
