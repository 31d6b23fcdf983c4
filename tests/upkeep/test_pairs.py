import random
import shlex
from difflib import SequenceMatcher
from itertools import combinations

import pytest

from navkg.model import Entry
from navkg.upkeep import duplicates
from navkg.upkeep.claims import _has_slots, by_words, claims

MAILER = "The mailer builds each message with the 'Dear customer' prefix"


def pairs(kb):
    return [found for found in kb.upkeep.health().findings if found.code in ("conflict", "duplicate")]


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        ("The lease lasts 30s", "The lease lasts 2 minutes", "conflict"),
        ("The lease lasts 120 seconds", "The lease lasts 2 minutes", "duplicate"),
        ("Vendor the fonts", "Don't vendor the fonts, because the licence forbids it", "conflict"),
        ("The handler is reentrant", "The handler is non-reentrant", "conflict"),
        ("Flush the buffer before closing the socket", "Close the socket before flushing the buffer", "conflict"),
        ("Flush the buffer before closing", "Never close before flushing the buffer", None),
        ("Use npm for the docs", "Use bun instead of npm for the docs", "conflict"),
        ("The read lease lasts 30s", "The write lease lasts 60s", None),
        ("Worker pid 4411 died at start-up", "Worker pid 5120 died at start-up", None),
        ("The job needed 3 attempts last night", "The job needed 4 attempts last night", None),
        ("split_node should keep the left id and rebase", "merge_node should keep the left id and rebase", None),
        (MAILER, "Always keep the 'Dear customer' prefix in the mailer: without it mail is spam, no value", None),
        ("!!!", "???", None),
    ],
)
def test_two_claims_conflict_only_in_what_cannot_be_both_ways(one, other, verdict):
    assert by_words(claims(one), claims(other)) == by_words(claims(other), claims(one)) == verdict


def test_the_fix_retires_the_older_whatever_the_ids(repo, kb, monkeypatch):
    suffixes = iter(["zzzzzzzz", "bbbbbbbb"])
    monkeypatch.setattr("navkg.notes.layout.random_suffix", lambda: next(suffixes))
    old, new = (kb.capture(f"The upload timeout is {seconds} seconds") for seconds in (30, 60))
    kb.confirm(old.id)
    assert [shlex.split(found.fix) for found in pairs(kb)] == [["navkg", "resolve", old.id, "--superseded-by", new.id]]
    assert [note.id for note in kb.anchors.review()] == [old.id]


def test_where_the_order_is_unknown_a_person_chooses_once(repo, kb):
    day = kb.capture("Something else").created
    for name, seconds in (("a", 60), ("b", 30)):
        repo.memory(name, f"id: mem-{name}\nsummary: The upload timeout is {seconds} seconds\ncreated: {day}")
    assert [found.fix for found in pairs(kb)] == ["navkg review"]
    assert [note.id for note in kb.anchors.review()] == ["mem-a", "mem-b"]
    repo.run("review", input="r\nr\n")
    assert [note.id for note in kb.list(resolved=True)] == ["mem-a"]


def test_memories_on_different_code_do_not_conflict(repo, kb):
    for name, seconds in (("a", 30), ("b", 60)):
        kb.capture(f"The timeout is {seconds} seconds", anchors=[repo.write(f"{name}.txt", "timeout\n")])
    assert pairs(kb) == []


def test_remembered_pairs_follow_each_change_to_a_memory(repo, kb):
    def write(name, summary, more=""):
        repo.memory(name, f"id: mem-{name}\nsummary: {summary}\n{more}")

    def found():
        return [(finding.code, finding.id) for finding in pairs(kb)]

    write("a", "The upload timeout is 30 seconds")
    write("b", "The upload timeout is 60 seconds")
    assert found() == found() == [("conflict", "mem-b")]
    write("a", "The upload timeout is 1 minute")
    assert found() == [("duplicate", "mem-b")]
    for apart in ("agent: tester", "entity: billing", "links: [{to: mem-b, type: distinct-from}]"):
        write("a", "The upload timeout is 1 minute", apart)
        assert found() == []


def test_marks_rule_out_no_pair_that_the_words_would_find():
    choose, words = (
        random.Random(0),
        ["lease", "cache", "token", "queue", "index", "socket", "buffer", "worker", "never", ",", "30", "60", "before"],
    )
    start = [choose.choices(words, k=choose.randint(2, 14)) for _ in range(10)]
    summaries = [" ".join(word for word in choose.choice(start) if choose.random() < 0.8) for _ in range(150)]
    gists = [duplicates._Gist(Entry(id=text, summary=text), text, *duplicates._said(text)) for text in summaries]
    matched = 0
    for one, other in combinations(gists, 2):
        overlap = len({*one.words} & {*other.words}) / len({*one.words, *other.words} or {0})
        if 0.25 <= overlap < 1 and by_words(claims(other.note.summary), claims(one.note.summary)):
            assert list(duplicates._nearest_first(one, [other])) == [other]
            matched += 1
    assert matched > 100


def test_a_template_is_lined_up_as_difflib_would():
    choose, verdicts = random.Random(0), set()
    for _ in range(3000):
        one, other = ("".join(choose.choices(letters, k=choose.randint(0, 12))) for letters in ("abcd ", "abcde"))
        other = one[: choose.randint(0, 8)].replace(" ", "e") + other
        steps = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
        kept = sum(end - start for step, start, end, _, _ in steps if step == "equal")
        swaps = [max(end - start, stop - begin) for step, start, end, begin, stop in steps if step == "replace"]
        is_swapped = swaps and (2 * len(swaps) >= sum(step != "equal" for step, *_ in steps) or max(swaps) >= 3)
        verdicts.add(expected := bool(is_swapped) and 2 * kept >= min(len(one), len(other)))
        assert _has_slots(one, other) == expected, (one, other)
    assert verdicts == {True, False}


@pytest.mark.parametrize(("others", "is_a_pair"), [(0, True), (8, False)])
def test_a_sentence_that_many_memories_share_makes_no_pair(repo, kb, others, is_a_pair):
    stock = "The deploy job retries a failed upload three times before it gives up and pages the team."
    for number, own in enumerate(["It logs", "It logs twice", *(f"Q{n}a q{n}b q{n}c q{n}d" for n in range(others))]):
        repo.memory(f"m{number}", f"id: mem-m{number}\nsummary: {stock} {own}.")
    assert bool(pairs(kb)) == is_a_pair
    repo.memory("again", f"id: mem-again\nsummary: {stock} It logs twice.")
    assert len(pairs(kb)) == 1 + is_a_pair
