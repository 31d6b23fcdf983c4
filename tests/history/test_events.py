import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from navkg import NavkgError
from tests.anchors.project import CHANGED, SESSION, SOURCE, anchored, shallow_clone
from tests.support import GRAPH, MEMORIES, Repo, ids

BODY = "The same long explanation, line after line.\n" * 20


def commit(repo, author="Ada", date=None, monkeypatch=None):
    if date:
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{date}T12:00:00")
    repo.git("add", "-A")
    repo.git("commit", "-q", "--allow-empty", "-m", "Work", f"--author={author} <{author.lower()}@example.com>")
    return repo.git("rev-parse", "HEAD")


def story(kb, id):
    return [(event.action, event.author) for event in kb.history.of(id)]


def test_history_follows_a_note_through_edits_and_moves(repo, kb):
    kb.capture("Use Redis for the queue", body=BODY)
    commit(repo, "Zed")
    note = kb.capture("Use Redis for the cache", body=BODY)
    first = commit(repo, "Ada")
    kb.confirm(note.id)
    commit(repo, "Bo")
    text = repo.read(note.path)
    (repo.root / note.path).unlink()
    repo.write(f"{MEMORIES}/learnings/café.md", text.replace(BODY, "Rewritten beyond git's recognition.\n"))
    assert story(kb, note.id)[2:] == [("changed", None), ("moved", None)]
    commit(repo, "Cy")
    successor = kb.capture("Use Valkey for the cache", body=BODY, supersedes=note.id).id
    commit(repo, "Di")
    kb.reopen(note.id)
    assert story(kb, note.id) == [
        ("captured", "Ada"), ("confirmed", "Bo"), ("changed", "Cy"), ("moved", "Cy"), ("resolved", "Di"),
        ("reopened", None),
    ]  # fmt: skip
    events = repo.json("history", note.id)
    assert (events[0]["commit"], events[2]["fields"], events[4]["superseded_by"]) == (first, ["body"], successor)
    assert first[:8] in repo.run("history", note.id).stdout
    assert story(kb, successor) == [("captured", "Di")]


def test_history_has_both_sides_of_a_merge(repo, kb):
    id = kb.capture("One").id
    commit(repo, "Ada")
    repo.git("switch", "-q", "-c", "other")
    kb.resolve(id)
    commit(repo, "Bo")
    repo.git("switch", "-q", "main")
    kb.edit(id, summary="Two")
    commit(repo, "Cy")
    repo.git("merge", "-q", "--no-edit", "other")
    assert sorted(story(kb, id)) == [("captured", "Ada"), ("changed", "Cy"), ("resolved", "Bo")]


def test_history_of_a_note_without_an_id_a_removed_one_and_a_graph_only_one(repo, kb):
    path = repo.write(".agent/system/old.md", f"# Layout\n{BODY}")
    removed = kb.capture("A mistake").id
    repo.git("add", "-f", GRAPH)
    commit(repo, "Ada")
    repo.git("mv", path, ".agent/system/new.md")
    kb.remove(removed)
    for summary, author in (("Only here", "Bo"), ("Only here, reworded", "Cy")):
        graph = repo.graph()
        graph["nodes"]["memories"]["mem-001"] = {"summary": summary}
        repo.write(GRAPH, json.dumps(graph))
        commit(repo, author)
    assert story(kb, "new") == [("captured", "Ada"), ("moved", "Bo")]
    assert story(kb, removed) == [("captured", "Ada"), ("removed", "Bo")]
    assert story(kb, "mem-001") == [("captured", "Bo"), ("changed", "Cy")]


@pytest.fixture
def past(repo, kb, monkeypatch):
    """Redis from January, tagged v1, and Postgres from March."""
    repo.write(SESSION, SOURCE)
    old = anchored(kb, "Sessions live in Redis", f"{SESSION}::refresh")
    commit(repo, date="2026-01-10", monkeypatch=monkeypatch)
    repo.git("tag", "v1")
    new = kb.capture("Sessions live in Postgres", supersedes=old).id
    repo.write(SESSION, CHANGED)
    commit(repo, date="2026-03-10", monkeypatch=monkeypatch)
    return old, new


@pytest.mark.parametrize("when", ["v1", "HEAD~1", "2026-01-10", "9 March 2026", "2026-03-10T11:00"])
def test_reads_as_of_a_revision_or_date(repo, kb, past, when):
    old, new = past
    kb.capture("Sessions are not committed yet")
    before = repo.files()
    assert ids(kb.recall("sessions", as_of=when)) == ids(kb.query("sessions", as_of=when)) == [old]
    assert ids(kb.list(as_of=when)) == ids(kb.recall(files=[SESSION], as_of=when)) == [old]
    then = kb.show(old, as_of=when)
    assert (then.resolved, then.freshness) == (False, "fresh")
    assert ids(kb.list(as_of="HEAD")) == [new]
    assert repo.files() == before


def test_as_of_before_the_first_commit_is_empty_and_nonsense_is_refused(repo, past):
    done = repo.run("list", "--as-of", "2025-12-31", "--json")
    assert (json.loads(done.stdout), "no commit as old" in done.stderr) == ([], True)
    for nonsense in ("someday", "", "--all", "2026-02-30", "03/04/2026", "v1..HEAD", "HEAD:src"):
        assert "no revision" in repo.run("list", f"--as-of={nonsense}", code=1).stderr


def test_readers_of_different_revisions_do_not_disturb_each_other(repo, past):
    def read(number):
        when = ("v1", "HEAD")[number % 2]
        return ids(repo.json("list", "--as-of", when) if number < 4 else repo.kb.list(as_of=when))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, range(24))) == [[past[number % 2]] for number in range(24)]


def test_a_project_below_the_top_of_its_repository(tmp_path):
    top = Repo.create(tmp_path / "top", init=False)
    repo = Repo(top.root / "service")
    repo.write(SESSION, SOURCE)
    repo.kb.init(here=True)
    id = anchored(repo.kb, "Below the top", f"{SESSION}::refresh")
    commit(top)
    repo.write(SESSION, CHANGED)
    repo.kb.edit(id, summary="Reworded")
    commit(top, "Bo")
    assert story(repo.kb, id) == [("captured", "Ada"), ("changed", "Bo")]
    assert repo.kb.show(id, as_of="HEAD~").summary == "Below the top"
    assert repo.kb.anchors.verify()[0].anchors[0].commits[0].author == "Bo"
    assert f"file=service/{SESSION}," in repo.run("diff", "HEAD~", "--format=github").stdout


def test_a_shallow_clone_does_not_credit_its_first_commit(repo, past, tmp_path):
    clone = shallow_clone(repo, tmp_path / "clone")
    done = clone.run("history", past[0], "--json")
    assert [event["action"] for event in json.loads(done.stdout)] == ["present"]
    assert "shallow" in done.stderr
    assert ids(clone.kb.list(as_of="HEAD")) == [past[1]]
    for command in (("list", "--as-of", "2026-02-01"), ("list", "--as-of", "HEAD~1"), ("diff", "HEAD~1")):
        assert "shallow" in clone.run(*command, code=1).stderr


def test_a_detached_head_has_its_history(repo, kb, past):
    repo.git("switch", "-q", "--detach", "v1")
    assert story(kb, past[0]) == [("captured", "Ada")]
    assert ids(kb.list(as_of="main")) == [past[1]]


def test_before_the_first_commit(repo, kb):
    id = kb.capture("Early").id
    assert story(kb, id) == [("captured", None)]
    assert ids(kb.history.diff().added) == [id]
    with pytest.raises(NavkgError, match="no commit yet"):
        kb.list(as_of="HEAD")


@pytest.mark.parametrize(("missing", "said"), [("repository", "not in a git repository"), ("program", "not installed")])
def test_without_git_history_says_why_not_and_the_rest_works(repo, kb, past, monkeypatch, missing, said):
    shutil.rmtree(repo.root / ".git") if missing == "repository" else monkeypatch.setenv("PATH", "")
    for ask in (lambda: kb.history.of(past[1]), kb.history.diff, lambda: kb.list(as_of="HEAD")):
        with pytest.raises(NavkgError, match=said):
            ask()
    assert kb.recall(auto=True) == []
    assert kb.anchors.verify(past[0])[0].freshness == "changed"
