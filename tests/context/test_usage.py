"""What navkg saw happen, and the memories that `review` offers for it."""

import sqlite3
import time
from contextlib import closing

from navkg import view_html
from navkg.api.view import own_view_html
from tests.conversations.talk import Talk
from tests.view.test_command import index_of

ERROR = "ModuleNotFoundError: No module named 'yaml'"
RELEASED = """
CREATE TABLE conversations (key TEXT PRIMARY KEY, owed INTEGER, opening TEXT, at REAL) WITHOUT ROWID;
CREATE TABLE seen (conversation TEXT, id TEXT, PRIMARY KEY (conversation, id)) WITHOUT ROWID;
CREATE TABLE shown (id TEXT PRIMARY KEY, times INTEGER, tokens INTEGER, last REAL) WITHOUT ROWID;
CREATE TABLE replies (hook TEXT PRIMARY KEY, times INTEGER, tokens INTEGER, first REAL) WITHOUT ROWID;
INSERT INTO shown VALUES ('mem-pool', 7, 210, 1e9);
INSERT INTO replies VALUES ('prompt', 7, 400, 1e9);
PRAGMA user_version = 1
"""


def observed(repo):
    return {name: count for name, count in vars(repo.kb.upkeep.usage().observed).items() if count and name != "tokens"}


def step_ups(repo):
    return {note.id: note.step_up for note in repo.kb.anchors.review() if "ineffective" in note.reasons}


def write(talk, text):
    talk.repo.write("a.py", text)
    talk.hook("file", tool_name="Write", tool_input={"file_path": "a.py", "content": text})


def test_the_counts_of_an_older_record_go_on(repo):
    repo.memory("pool", "id: mem-pool\nsummary: The connection pool times out under load")
    repo.kb.list()
    with closing(sqlite3.connect(repo.root / ".git/navkg/usage-0123abcd.sqlite")) as db:
        db.executescript(RELEASED)
    Talk(repo).ask("why does the connection pool time out under load?")
    usage = repo.kb.upkeep.usage()
    assert (usage.memories[0].count, usage.replies, usage.tokens) == (8, 8, 400 + usage.observed.tokens)


def test_a_stopped_command_leads_the_report_and_the_local_page_for_30_days(repo, monkeypatch):
    repo.kb.capture("Others build on pushed commits", "constraint", forbid_command=["git push --force"])
    talk = Talk(repo)
    for call in ("one", "one", "two"):  # twin hooks report the first
        talk.hook("command", tool_name="Bash", tool_input={"command": "git push --force"}, tool_use_id=call)
    assert repo.run("stats", "--usage").stdout.startswith("In the last 30 days:\n  Guards stopped 2 commands.\n")
    assert index_of(own_view_html(repo.kb))["happened"][0] == "Guards stopped 2 commands."
    assert index_of(view_html(repo.kb))["happened"] == []
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert observed(repo) == {}


def test_a_forbidden_line_is_removed_only_if_it_is_neither_reworded_nor_excused(repo):
    rule = repo.kb.capture("Log, and never print", "constraint", forbid=["print("]).id
    repo.commit_all()
    talk = Talk(repo)
    for text in ("print(1)\n", "x = 1\nprint(1)\n", "print(2)\n"):
        write(talk, text)
    assert observed(repo) == {"lines_pointed_out": 1}
    for text in ("log(2)\n", "print(3)\n", f"print(3)  # {rule}\n"):
        write(talk, text)
    assert observed(repo) == {"lines_pointed_out": 2, "lines_removed": 1}


def test_an_error_that_keeps_coming_is_counted_and_its_note_is_offered_a_guard(repo):
    note = repo.kb.capture("Activate .venv first", "pitfall", symptoms=[ERROR]).id
    Talk(repo).run("python a.py", ERROR).run("python a.py", ERROR).run("python b.py", ERROR)
    twice = Talk(repo)
    for _ in range(2):
        twice.hook("shell", tool_name="Bash", tool_input={"command": "python a.py"}, error=ERROR, tool_use_id="same")
    assert observed(repo) == {"errors_met": 2, "errors_come_back": 1} and step_ups(repo) == {}
    Talk(repo).run("python a.py", ERROR)
    assert "before_command" in step_ups(repo)[note] and "step up: " in repo.run("review").stdout
    time.sleep(0.02)  # a file's clock is coarse
    repo.kb.confirm(note)
    assert step_ups(repo) == {}


def test_a_ruling_is_repeated_only_if_it_is_said_again_after_it_was_given(repo):
    def say(days_ago):
        talk = Talk(repo, days_ago=days_ago).user("Set up the build").edit("Makefile").agent("Done.")
        talk.interrupt().user("Never use npm here, always use pnpm for the packages").agent("Understood.").learned()

    say(9), say(5)
    assert "pnpm" in Talk(repo).hook("session-start", source="startup")
    assert observed(repo) == {"rulings_given": 1} and "more than once" in repo.kb.why()[0].notes[0].reason
    say(0)
    assert observed(repo) == {"rulings_given": 1, "rulings_repeated": 1}


def test_a_broad_note_that_keeps_coming_is_offered_a_narrower_anchor(repo):
    repo.write("src/a.py", "def f():\n    return 1\n")
    broad = repo.kb.capture("Dates are in UTC", anchors=[f"{repo.root}/src"]).id
    repo.kb.capture("It never retries", anchors=[f"{repo.root}/src/a.py::f"])
    for _ in range(10):
        Talk(repo).read("src/a.py")
    assert list(step_ups(repo)) == [broad] and "narrower anchor" in step_ups(repo)[broad]


def test_a_note_that_its_error_doesnt_bring_is_offered_a_symptom(repo):
    note = repo.kb.capture("The report script takes its yaml module from the virtual environment", "pitfall").id
    for _ in range(3):
        talk = Talk(repo)
        assert note in talk.ask("where does the report script take its yaml module from?")
        talk.run("python report.py", ERROR).run("uv run python report.py")
    assert "symptom" in step_ups(repo)[note] and "yaml" in step_ups(repo)[note]
