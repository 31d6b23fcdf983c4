import itertools
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from navkg.index.text_index import Statistics, fields_of
from navkg.model import Note
from navkg.prose.words import terms
from navkg.search import question, scoring
from tests.support import ids

NOTES = {
    "adr": "ADR-0007 chose Postgres",
    "adr-8": "ADR-0008 chose Kafka",
    "snake": "Call load_config before anything else",
    "loose": "The config is slow to load",
    "version": "Stay on v2.4.1 of the driver",
    "other-version": "The v2.1.4 release was pulled",
    "path": "Connections are opened in src/db.py",
    "apostrophe": "Don't mock the clock",
    "quote": 'A lone "open quote breaks the lexer',
    "operator": "NOT NULL columns need a default",
    "pool": "Pool time out",
    "pool-size": "The pool has ten workers",
    "cjk": "数据库连接池超时",
    "camel": "getUserById hits the network",
    "cpp": "The C++ addon leaks",
    "csharp": "The C# client retries",
    "accent": "The café import is nightly",
    "brand": "GitHub throttles webhooks",
    "compound": "Each websocket holds a thread",
    "long-word": "Authentication uses rotating keys",
    "irregular": "The upgrade broke pagination",
}


def remember(repo, summaries):
    for id, summary in summaries.items():
        repo.memory(id, f"id: {id}\nsummary: {json.dumps(summary)}")


@pytest.fixture
def filled(repo):
    remember(repo, NOTES)
    return repo.kb


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("ADR-0007", "adr"),
        ("load_config", "snake"),
        ("loadConfig", "snake"),
        ("v2.4.1", "version"),
        ("2.4.1", "version"),
        ("src/db.py", "path"),
        ("src\\db.py", "path"),
        ("don't", "apostrophe"),
        ('"open quote', "quote"),
        ("NOT", "operator"),
        ("why does the pool time out", "pool"),
        ("连接", "cjk"),
        ("池", "cjk"),
        ("为什么连接池会超时", "cjk"),
        ("user", "camel"),
        ("get_user_by_id", "camel"),
        ("C++", "cpp"),
        ("C#", "csharp"),
        ("cafe", "accent"),
        ("github", "brand"),
        ("web socket", "compound"),
        ("auth", "long-word"),
        ("what did it break?", "irregular"),
        ("paginatoin", "irregular"),
        ("wbehooks", "brand"),
        ("throtles", "brand"),
    ],
)
def test_the_note_holding_the_text_is_first(filled, query, first):
    assert ids(filled.recall(query))[:1] == [first]
    assert ids(filled.query(query))[:1] == [first]


@pytest.mark.parametrize(
    "query", ["kubernetes", "what is the kubernetes of it", "?!", "*", "poolside", "tool", "tools"]
)
def test_no_match_is_no_hit(filled, query):
    assert filled.recall(query) == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(st.sampled_from([*"\"'*^:(){}-+#\0\ud800", "NEAR", "AND", "summary:", " "]) | st.text(max_size=5)))
def test_no_text_is_taken_for_query_syntax(filled, pieces):
    assert "csharp" in ids(filled.query("".join(pieces) + " client retries", limit=50))


def test_summary_beats_body_and_phrase_beats_scattered_words(repo):
    repo.memory("c", "id: phrase\nsummary: Hitting the rate limit stalls imports")
    repo.memory("b", "id: apart\nsummary: Hitting the limit stalls imports at any rate")
    repo.memory("a", "id: body\nsummary: Imports stall", "It is the rate limit.")
    assert ids(repo.kb.recall("rate limit")) == ["phrase", "apart", "body"]


def test_concepts_anchors_and_header_values_are_searched_but_not_header_keys(repo):
    repo.memory("a", "id: a\nsummary: One\nconcepts: [billing]\nanchors:\n  - path: src/ledger.py\nreviewer: Okafor")
    assert [ids(repo.kb.recall(word)) for word in ("billing", "ledger", "okafor", "reviewer")] == [["a"]] * 3 + [[]]


def test_an_alias_finds_the_concept_by_its_other_names(repo):
    repo.kb.concepts.add("sso", aliases=["single sign-on", "okta"])
    remember(
        repo, {"short": "SSO sessions last a day", "long": "Single sign-on needs a redirect", "no": "A single day"}
    )
    assert sorted(ids(repo.kb.recall("okta"))) == ["long", "short"]
    assert "short" in ids(repo.kb.recall("single sign on"))


def test_an_id_finds_its_own_note_before_those_that_cite_it(repo):
    repo.write(".agent/tasks/TASK-18.md", "# Ship the exporter\n")
    repo.write(".agent/tasks/TASK-18.2.md", "# Follow up TASK-18\n\nTASK-18 left this out. See TASK-18.\n")
    assert ids(repo.kb.query("task-18")) == ["TASK-18", "TASK-18.2"]


def test_a_resolved_memory_ranks_below_its_successor_and_a_tie_goes_to_confidence(repo):
    repo.memory("a", "id: a\nsummary: Queue with Redis\nconfidence: 1", folder="learnings/resolved")
    repo.memory("b", "id: b\nsummary: Queue with Kafka\nconfidence: 0.5")
    repo.memory("c", "id: c\nsummary: Queue with Postgres\nconfidence: 0.9")
    assert ids(repo.kb.query("queue")) == ["c", "b", "a"]


def test_documents_do_not_change_a_recall(repo, filled):
    before = filled.recall("pool workers")
    for number in range(20):
        repo.write(f".agent/tasks/TASK-{number}.md", "# Pool\n\nThe pool, again.\n")
    assert filled.recall("pool workers") == before != []


def test_a_large_project_still_finds_common_words_rare_words_and_narrow_scopes(repo):
    remember(repo, {f"m{number}": f"Service handler {number}" for number in range(2_100)})
    repo.memory("rare", "id: rare\nsummary: The zeppelin service")
    repo.memory("narrow", "id: narrow\nsummary: A handler", folder="pitfalls")
    assert ids(repo.kb.recall("zeppelin service handler", limit=1)) == ["rare"]
    assert ids(repo.kb.recall("zeppelin handler", type="pitfall")) == ["narrow"]
    assert len(repo.kb.recall("service", limit=300)) == 300


def test_explain_accounts_for_the_whole_score(repo, filled):
    (first, *_) = filled.recall("pool times out", explain=True)
    assert sum(float(line.split()[0]) for line in first.why) == pytest.approx(first.score, abs=0.005)
    assert any('"times" as "time" in summary (1 note has it)' in line for line in first.why)
    assert 'phrase "pool times"' in repo.run("recall", "pool times out", "--explain").stdout
    assert "why" not in repo.json("recall", "pool times out")[0]


def test_scoring_needs_no_cache_and_compares_across_projects():
    note = Note(id="a", summary="Retry failed payments")
    asked = question.read("retry payments")
    small = Statistics(notes=5, counts={"retri": 1, "payment": 1})
    large = Statistics(notes=50_000, counts={"retri": 90, "payment": 300})
    scores = [
        scoring.judge(question.weigh(asked, s), note, fields_of(note, "")).score for s in (small, large, small + large)
    ]
    assert scores == pytest.approx([1, 1, 1], abs=0.1)


def test_the_excerpt_is_the_line_that_matches_best(repo):
    filler = "and so on " * 40
    repo.write(
        ".agent/sops/db.md", f"# Databases\n\nIt is the one a team uses.\n\n{filler}slow queries time out {filler}\n"
    )
    (found,) = repo.kb.query("why is the query slow")
    assert "slow queries" in found.excerpt
    assert found.excerpt[0] == found.excerpt[-1] == "…"
    assert repo.kb.query("databases")[0].excerpt is None


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("يَحْفَظُ", "يحفظ"),
        ("أخطاء", "اخطاء"),
        ("שָׁלוֹם", "שלום"),
        ("ज़रूरी", "जरूरी"),
        ("Łódź", "lodz"),
        ("Søk", "sok"),
        ("cœur", "coeur"),
    ],
)
def test_marks_that_writers_leave_out_do_not_count_in_any_script(written, typed):
    assert terms(written) == terms(typed) != []


def test_a_vowel_sign_that_makes_another_word_counts():
    assert terms("कम") != terms("काम")


def test_a_symptom_counts_as_the_summary_does(repo):
    repo.memory("a", "id: a\nsummary: Blank page styles", "A page that is blank after a deploy has none.")
    repo.memory("b", "id: b\nsummary: Purge the edge\nsymptoms: [Blank page after a deploy]")
    assert ids(repo.kb.recall("blank page after deploy")) == ["b", "a"]


def test_words_in_one_passage_beat_the_same_words_far_apart(repo):
    filler = "lorem ipsum dolor " * 100
    repo.memory("a", "id: a\nsummary: One", f"{filler} lease {filler} renewal {filler} stalls")
    repo.memory("b", "id: b\nsummary: Two", f"{filler} {filler} {filler} stalls sit renewal amet lease")
    assert ids(repo.kb.recall("lease renewal stalls")) == ["b", "a"]


@pytest.mark.parametrize(
    ("cue", "first"),
    [
        ("TimeoutError: pool time out", "pool"),
        ("    at getUserById (native)", "camel"),
        ('  File "/srv/app/src/db.py", line 3', "path"),
    ],
)
def test_a_cue_in_the_middle_of_a_long_paste_finds_its_note(filled, cue, first):
    noise = ["".join(letters) for letters in itertools.product("qxzjkv", repeat=5)]
    lines = [f"12:00:01 INFO {word} finished" for word in noise[:5_000]]
    paste = "\n".join([*lines[:2_500], cue, *lines[2_500:]])
    assert len(paste) > 100_000
    assert ids(filled.recall(paste))[:1] == ids(filled.query(paste))[:1] == [first]


def test_an_issues_title_outweighs_its_text(filled):
    assert ids(filled.recall("Slow pagination\n\nSeen with webhooks"))[0] == "irregular"
    assert ids(filled.recall("Slow webhooks\n\nSeen with pagination"))[0] == "brand"
