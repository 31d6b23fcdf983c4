"""`navkg why`, at every moment."""

import re

import pytest

from navkg import NotFoundError
from navkg.index.shown import Account, open_shown
from navkg.project import Project
from tests.conversations.talk import Talk, rounding

ASKED = "Why does the connection pool time out under load at zanzibar_secret_pool?"
ERROR = "ModuleNotFoundError: No module named 'yaml'"


@pytest.fixture
def talk(repo):
    repo.write("src/pool.py", "def connect():\n    return 1\n\n\ndef drain():\n    return 2\n")
    anchor = "anchors: [{path: src/pool.py, symbol: drain}]"
    repo.memory("pool", f"id: mem-pool\nsummary: The connection pool times out under load\n{anchor}")
    repo.memory("far", "id: mem-far\nsummary: The mail relay drops a connection when its load is idle for an hour")
    repo.memory("idle", "id: mem-idle\nsummary: Invoices are in cents")
    return Talk(repo)


def verdicts(repo, *id):
    return {note.id: (note.given, note.reason) for note in repo.kb.why(*id)[0].notes}


def reason(repo, id):
    return verdicts(repo, id)[id][1]


def record(repo):
    return b"".join(path.read_bytes() for path in repo.root.glob(".git/navkg/usage-*"))


def test_a_word_that_is_only_like_the_notes_is_not_called_its_own(repo, talk):
    talk.ask("Which invoices are in cents?")
    assert "has its words" in reason(repo, "mem-idle")
    Talk(repo).ask("Is the connector for the mail relay idle?")
    assert "has words like its" in reason(repo, "mem-far")


def test_a_prompt_is_explained_by_the_notes_own_words_and_none_is_kept(repo, talk):
    assert "No hook" in repo.run("why").stdout
    talk.ask(ASKED)
    found = verdicts(repo)
    assert found["mem-pool"][0] and '"connection"' in found["mem-pool"][1] and '"times"' in found["mem-pool"][1]
    assert not found["mem-far"][0] and re.match(r'under the floor by \d\.\d\d; .*"load"', found["mem-far"][1])
    assert "shares no word" in reason(repo, "mem-idle")
    assert not re.search(rb"zanzibar|secret|connect|load", record(repo))
    talk.ask(ASKED)
    assert reason(repo, "mem-pool").startswith("shown already")
    last, first = repo.json("why", "mem-pool")
    assert [last["notes"][0]["given"], first["notes"][0]["given"], last["moment"]] == [False, True, "prompt"]
    assert re.search(r"prompt\n  given +mem-pool  The connection", repo.run("why").stdout)


def test_a_file_is_explained_by_its_lines(repo, talk):
    for first in (1, 5):
        talk.hook("file", tool_name="Read", tool_input={"file_path": "src/pool.py", "offset": first, "limit": 2})
    given, left_out = (reply.notes[0] for reply in repo.kb.why())
    assert given.given and given.reason == "its symbol drain is in lines 5-6 of src/pool.py"
    assert not left_out.given and left_out.reason == "it is about lines 5-6, outside lines 1-2 of src/pool.py"


def test_what_the_host_loads_what_is_not_indexed_and_what_has_no_room(repo, talk):
    repo.write("CLAUDE.md", "The connection pool times out under load\n")
    repo.write("docs/pool.md", "# The connection pool\n")
    for number in range(5):
        repo.memory(f"n{number}", f"id: mem-n{number}\nsummary: {f'x{number} 1.2.3 ' * 40}\nanchors: [{{path: docs}}]")
    talk.ask(ASKED)
    assert reason(repo, "mem-pool").startswith("loaded by the host")
    assert reason(repo, "docs/pool.md").startswith("not indexed")
    repo.memory("new", "id: mem-new\nsummary: The pool is new")
    assert reason(repo, "mem-new").startswith("not indexed then")
    with pytest.raises(NotFoundError):
        repo.kb.why("mem-none")
    talk.read("docs/pool.md")
    assert any(why.startswith("out of budget") for _, why in verdicts(repo).values())


def test_start_up_a_failure_a_guard_and_an_edit(repo, talk):
    repo.commit_all()
    rule = repo.kb.capture("Log, and never print", "constraint", forbid=["print("]).id
    cure = repo.kb.capture("Activate .venv first", "pitfall", symptoms=[ERROR], before_command=["make reset"]).id
    talk.hook("session-start", source="startup")
    assert verdicts(repo)[rule] == (True, "it is a constraint on the whole project, or on the open work")
    talk.run("python a.py", ERROR)
    assert verdicts(repo)[cure][0] and "yaml" in verdicts(repo)[cure][1]
    assert "no error that it records" in reason(repo, "mem-idle")
    for is_stopped in (True, False):
        talk.hook("command", tool_name="Bash", tool_input={"command": "make reset"})
        assert repo.kb.why()[0].moment == "guard" and verdicts(repo)[cure][0] == is_stopped
    repo.write("src/new.py", "print(1)\n")
    talk.hook("file", tool_name="Write", tool_input={"file_path": "src/new.py", "content": "print(1)\n"})
    assert [reply.notes[0].reason for reply in repo.kb.why() if reply.moment == "edit"] == [
        "it forbids what line 1 of src/new.py has"
    ]


def test_an_earlier_exchange_is_explained_until_it_is_dismissed(repo):
    rounding(repo).learned()
    [exchange] = repo.kb.inbox.list()
    Talk(repo).ask("Show the ledger in the page title, with a dark mode and a total of the visitors")
    assert reason(repo, exchange.id).startswith("under the floor by")
    Talk(repo).ask()
    assert verdicts(repo)[exchange.id][0] and "refund" in reason(repo, exchange.id).lower()
    repo.kb.inbox.dismiss(exchange.id)
    assert "refund" not in repo.run("why").stdout.lower() and b"refund" not in record(repo)


def test_the_record_is_bounded(repo):
    with open_shown(Project(str(repo.root))) as shown:
        for number in range(130):
            shown.account(Account(moment="file", files=[str(number)], given={}, left_out={}))
        assert [account.files for account in shown.accounts()] == [[str(number)] for number in range(129, 29, -1)]
