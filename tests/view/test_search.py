"""The page ranks as `query` does. A change to navkg/search that fails here needs the same change in view/js."""

import json
import random

from bench.projects import sentences
from bench.view_search import hits_on_page, made_up
from tests.view.pages import anchor, expect, expect_rows

NOTES = {
    "key": "Rotate the signing key monthly",
    "log": "The log has a request id",
    "blockers": "List blockers in the standup",
    "lock": "Take the lock before a write",
    "debug": "Debug builds are slow",
    "timeout": "The upload timeout is added in loadConfig",
    "version": "Upgrade to v2.4.1 before C++ builds",
    "children": "Children of a university organization",
    "spanish": "La caché de sesión se vacía al reiniciar",
    "german": "Die Straße in Łódź",
    "greek": "Ο λόγος της αποτυχίας",  # noqa: RUF001
    "chinese": "数据库连接池超时",
    "postgres": "Postgres needs a vacuum",
    "constructor": "A constructor never throws",
}
ASKED = (  # noqa: SIM905
    "keys|logs|ids|lock|signng|monthyl|time out|load_config|config|adding|2.4.1|c++|child|universities|organizations|"
    "por qué se vacía la sesión|STRASSE|lodz|λόγος|连接|池|pg|database|db|the|mem-log|MEM-KEY|lock zebra|constructor|"
    "don't rotate the key's lock|Ana|owner|slow builds|vacuum|invoices|limit"
).split("|")


def test_each_kind_of_query_gives_the_same_notes_in_the_same_order(repo, open_view):
    for name, summary in NOTES.items():
        repo.memory(name, f"id: mem-{name}\nsummary: {summary}")
    repo.write(".agent/knowledge/concepts/database.md", "---\naliases: [postgres, pg]\n---\n# database\n")
    repo.write(".agent/knowledge/concepts/ana.md", "---\nentity_type: person\n---\n# Ana\n\nThe owner.\n")
    repo.memory("tagged", "id: mem-tagged\nsummary: Index every foreign column\nconcepts: [database]")
    repo.memory("old", "id: mem-a-old\nsummary: Postgres needs a vacuum\nresolved: true")
    for name, importance in (("a", 0), ("b", 1)):
        repo.memory(
            name, f"id: mem-{name}\nsummary: Signs invoices\nentity: ana\nimportance: {importance}", "", "facts"
        )
    repo.write("a.py", "LIMIT = 1\n")
    repo.memory("doubted", f"id: mem-doubted\nsummary: The limit\n{anchor(repo, 'a.py')}")
    repo.memory("sound", "id: mem-sound\nsummary: Another and much longer remark on a limit")
    repo.write("a.py", "")
    page = open_view(repo.kb)
    wanted = {query: [hit.id for hit in repo.kb.query(query, limit=40)] for query in ASKED}
    assert all(wanted.values()) and wanted["lock"] == ["mem-lock"] and wanted["limit"][0] == "mem-sound"
    assert dict(zip(ASKED, hits_on_page(page, ASKED), strict=True)) == wanted
    assert hits_on_page(page, ["bug", "ocker"]) == [[], []]


SLIPS = {
    "Logging goes to stderr": "loging loggign lgo",
    "Warm the cache first": "cahce cachee cacge cche acche Cahce",
    "One task for each worker": "tsak tassk tazk taks tsaks atsk",
    "Rebuild the index nightly": "indxe indx indec inndex",
    "Old memories are pruned": "memries memroies",
    "Take the lock when mapping": "lcok lck maping",
}
# One slip from a word of those notes.
NO_SLIPS = "lick tusk lag lacks leg worms wasm LCOK teh"


def test_a_slip_is_mended_and_a_real_word_is_not(repo, open_view):
    for number, summary in enumerate([*SLIPS, "Call logevent when it is cacheable", "Login takes long"]):
        repo.memory(f"n{number}", f"id: mem-n{number}\nsummary: {summary}")
    wanted = {slip: [f"mem-n{number}"] for number, slips in enumerate(SLIPS.values()) for slip in slips.split()}
    wanted |= {word: [] for word in NO_SLIPS.split()}
    found = {query: [hit.id for hit in repo.kb.query(query)] for query in wanted}
    assert dict(zip(wanted, hits_on_page(open_view(repo.kb), wanted), strict=True)) == found
    assert {query: ids[:1] for query, ids in found.items()} == wanted
    assert found["memries"] == ["mem-n4"] and "mem-n7" not in found["loging"]
    assert repo.kb.query("mem") == []


def test_the_start_of_an_id_finds_that_note_and_no_other(repo, open_view):
    repo.write("a.py", "LIMIT = 1\n")
    repo.memory("a", f"id: mem-7k3qx9f2\nsummary: Doubted\n{anchor(repo, 'a.py')}")
    repo.memory("b", "id: mem-7k9zzzzz\nsummary: Cites it", "See mem-7k3qx9f2.")
    repo.memory("c", "id: mem-testbcdf\nsummary: Starts like a word")
    repo.memory("d", "id: mem-wxyzbcdf\nsummary: A test")
    repo.write(".agent/tasks/GH-1264.md", "# GH-1264: Size the pool\n")
    repo.write("a.py", "")
    wanted = {
        **{typed: ["mem-7k3qx9f2"] for typed in ("mem-7k3", "MEM-7K3Q", "7k3q", "mem-7k3qx9f")},
        "mem-7k3qx9f2": ["mem-7k3qx9f2", "mem-7k9zzzzz"],
        "mem-7k": ["mem-7k9zzzzz", "mem-7k3qx9f2"],
        "mem-0000": [],
        "test": ["mem-wxyzbcdf", "mem-testbcdf"],
        "gh-12": ["GH-1264"],
    }
    assert hits_on_page(open_view(repo.kb), wanted) == list(wanted.values())
    assert {query: [hit.id for hit in repo.kb.query(query)] for query in wanted} == wanted


def test_the_first_hit_is_the_commands_on_real_prose(repo, open_view):
    choose = random.Random(5)
    titles = choose.sample(sentences(), 250)
    for number, title in enumerate(titles):
        body = "\n".join(choose.sample(sentences(), choose.choice([0, 2, 10, 80])))
        if number % 3:
            repo.memory(f"m{number}", f"id: mem-m{number}\nsummary: {json.dumps(title)}", body)
        else:
            repo.write(f".agent/tasks/TASK-{number}.md", f"# TASK-{number}: {title}\n\n{body}\n")
    kb = repo.kb
    page = open_view(kb)
    for kind, queries in {**made_up(titles, 30), "sentences": choose.sample(sentences(), 30)}.items():
        wanted = {query: hits[0].id for query in queries if (hits := kb.query(query))}
        same = [found[:1] == [id] for found, id in zip(hits_on_page(page, wanted), wanted.values(), strict=True)]
        assert len(same) >= 10 and sum(same) >= 0.9 * len(same), kind


def test_an_unfinished_word_is_completed_and_what_matched_is_marked(repo, open_view):
    repo.memory("a", "summary: Rotate the keys\nconcepts: [signing]", "<!-- monthly? -->Do it monthly.")
    page = open_view(repo.kb, "#/search?q=rot")
    expect(page.locator("h1")).to_contain_text("starts so")
    expect_rows(page, ["Rotate the keys"])
    page.fill("#query", "key monthyl signing")
    expect(page.locator(".row mark")).to_have_text(["keys", "monthly", "signing"])
    expect(page.locator(".excerpt")).to_have_text("Do it monthly.")
    expect(page.locator(".results .chips a")).to_have_text(["signing"])


def test_more_terms_than_two_bytes_can_number(repo, open_view):
    repo.memory("a", "id: mem-a\nsummary: Numbers", " ".join(f"n{number}" for number in range(66_000)))
    repo.memory("z", "id: mem-z\nsummary: Zebra")
    assert hits_on_page(open_view(repo.kb), ["n65999", "zebra"]) == [["mem-a"], ["mem-z"]]
