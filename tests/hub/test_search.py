import random
from itertools import combinations

import pytest

from navkg import KnowledgeBase, Note, NotFoundError
from tests.support import Repo, ids


@pytest.fixture
def pushed(hub, shop, tmp_path):
    mail = Repo.create(tmp_path / "mail")
    mail.memory("bounce", "id: mem-bounce\nsummary: A bounce webhook arrives twice")
    mail.memory("role", "id: mem-role\nsummary: Check the changelog\nagent: reviewer")
    mail.commit_all()
    for project in (shop, mail):
        project.kb.hub.push()


def test_all_projects_or_some(repo, pushed):
    found = repo.json("query", "--hub", "webhook backoff")
    assert (found[0]["id"], found[0]["project"]) == ("shop:mem-retry", "shop")
    assert set(ids(found)) == {"shop:mem-retry", "shop:TASK-7", "mail:mem-bounce"}
    assert ids(repo.json("query", "--hub", "webhook", "--project", "Mail")) == ["mail:mem-bounce"]
    assert ids(repo.json("query", "--hub", "webhook", "--kind", "task")) == ["shop:TASK-7"]
    assert ids(repo.json("query", "--hub", "webhook", "--type", "pattern")) == ["shop:mem-retry"]
    assert "no project called 'nope'" in repo.run("query", "--hub", "webhook", "--project", "nope", code=1).stderr
    assert repo.json("query", "webhook", "--all-projects") == []


@pytest.mark.parametrize("text", ["webhook delay", "why does the pool time out", "conection", "payments", "rotating"])
def test_one_projects_hits_are_those_of_a_local_search(shop, pushed, text):
    def described(hits):
        return [(hit.id.removeprefix("shop:"), round(hit.score, 6), hit.excerpt, hit.why) for hit in hits]

    local = described(shop.kb.query(text, explain=True))
    assert local and described(shop.kb.hub.query(text, projects=["shop"], explain=True)) == local


def test_show_opens_a_hit_which_is_read_only(repo, pushed):
    note = repo.json("show", "shop:mem-retry")
    assert (note["project"], note["concepts"], ids(note["neighbours"])) == ("shop", ["payments"], ["shop:TASK-7"])
    assert note["body"].startswith("Cap the delay")
    assert ids(repo.kb.show("shop:task-7").neighbours) == ["shop:mem-retry"]
    assert repo.kb.show("shop:poo").id == repo.kb.show("shop:.agent/knowledge/memories/pitfalls/pool.md").id
    for reference, message in (("shop:mem-", "could mean"), ("shop:nope", "has no note"), ("nope:x", "no project")):
        with pytest.raises(NotFoundError, match=message):
            repo.kb.show(reference)
    assert "read-only" in repo.run("resolve", "shop:mem-retry", code=1).stderr


def test_an_agent_sees_its_own_notes_and_the_unscoped(repo, pushed):
    assert ids(repo.kb.hub.query("changelog")) == ["mail:mem-role"]
    assert ids(KnowledgeBase(repo.root, agent="Reviewer").hub.query("changelog")) == ["mail:mem-role"]
    coder = KnowledgeBase(repo.root, agent="coder")
    assert coder.hub.query("changelog") == []
    with pytest.raises(NotFoundError):
        coder.show("mail:mem-role")


def test_text_stays_text(hub, repo):
    odd = ["don't", "C++", "C#", "getUserById", "数据库连接池", "café", "v2.4.1", "src\\db.py"]
    for number, text in enumerate(odd):
        repo.memory(f"odd{number}", f"id: mem-odd{number}\nsummary: About {text}", "A tab\t, a \\N and 100%s.")
    repo.write(".agent/system/huge.md", "# Huge\n" + " ".join(f"w{number:055x}" for number in range(18_000)) + "\0")
    repo.commit_all()
    repo.kb.hub.push()
    for number, text in enumerate(odd):
        assert ids(repo.kb.hub.query(text))[0] == f"project:mem-odd{number}"
    assert repo.kb.hub.show("project:mem-odd0").body == "A tab\t, a \\N and 100%s."
    for text in ("", "'", "\\", "x & !y | (", "zz:*", "'; DROP TABLE zz; --", "\0", "\ud800", "%(most)s"):
        assert all(hit.id.startswith("project:") for hit in repo.kb.hub.query(text))


def test_a_large_hub_finds_the_best_among_too_many_matches(hub, kb):
    from navkg.hub import schema, store
    from navkg.hub.results import PushedCommit
    from navkg.hub.rows import row_of

    common = ["cache", "queue", "token", "worker", "socket", "schema", "buffer", "cursor"]
    choose = random.Random(1)
    rows = [
        row_of(Note(id=f"mem-{number}", summary=" ".join(choose.sample(common, 2))), "ledger " + choose.choice(common))
        for number in range(5_000)
    ]
    wanted = {"cache queue token worker": "mem-all", "ledger": "mem-title", "zanzibar socket kumquat": "mem-rare"}
    rows += [row_of(Note(id=id, summary=text.removesuffix(" kumquat")), "") for text, id in wanted.items()]
    with schema.writing(hub, "big"):
        store.publish(hub, "big", PushedCommit(commit="0" * 40, time=0), rows)
    for text, id in wanted.items():
        found = kb.hub.query(text)
        assert (found[0].id, len(found)) == (f"big:{id}", 10)


def test_each_narrowing_step_matches_exactly_the_notes_above_some_weight(hub):
    from navkg.hub.narrowing import steps
    from navkg.index.text_index import Statistics
    from navkg.search.question import read, weigh

    counts = {"zebra": 300, "yak": 9_000, "wolf": 40_000, "viper": 200_000}
    statistics = Statistics(notes=1_000_000, counts=counts)
    question = weigh(read(" ".join(counts)), statistics)
    weights = {word.term: word.weight for word in question.words}
    notes = sorted(
        (words for size in range(1, 5) for words in combinations(counts, size)),
        key=lambda words: -sum(map(weights.get, words)),
    )
    sizes = []
    for query in steps(question, statistics):
        matching = "SELECT %s::tsvector @@ %s::tsquery"
        matched = [words for words in notes if hub.execute(matching, [" ".join(words), query]).fetchone()[0]]
        assert matched == notes[: len(matched)]
        sizes.append(len(matched))
    assert sizes == sorted(set(sizes)) and len(sizes) > 2 and sizes[-1] == len(notes)
