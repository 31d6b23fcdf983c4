import os
from datetime import UTC, date, datetime, timedelta

import pytest

from navkg import InvalidInputError, KnowledgeBase
from navkg.base.dates import day_meant
from tests.support import Repo, ids

TODAY = datetime.now(UTC).date()


def memory(repo, name, created, more="", folder="learnings"):
    header = f"id: mem-{name}\nsummary: The kiln cracks, says {name}\ncreated: {created}\n{more}".strip()
    repo.memory(name, header, folder=folder)


def commit(repo, monkeypatch, moment):
    monkeypatch.setenv("GIT_COMMITTER_DATE", moment)
    repo.commit_all()


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        *((typed, "2026-03-01") for typed in ("2026-03-01", "1 March 2026", "Mar 1, 2026", "2026-03", "March 2026")),
        ("2026/3", "2026-03-01"),
        ("2026-03-01T18:30:00Z", "2026-03-01"),
        ("2026", "2026-01-01"),
        ("Today", TODAY),
        ("yesterday", TODAY - timedelta(1)),
        *((typed, TODAY - timedelta(14)) for typed in ("2 weeks ago", "2.weeks.ago", "14d", "2w", "14 days")),
        *((typed, TODAY - timedelta(7)) for typed in ("last week", "a week ago")),
        ("9999 years ago", date(1, 1, TODAY.day)),
    ],
)
def test_dates_as_people_spell_them(typed, day):
    assert day_meant(typed) == str(day)


def test_months_are_the_calendars():
    for count in range(1, 25):
        then = date.fromisoformat(day_meant(f"{count} months ago"))
        assert (TODAY.year - then.year) * 12 + TODAY.month - then.month == count
        assert then.day == TODAY.day or (then + timedelta(1)).day == 1


@pytest.mark.parametrize("typed", ["", "soon", "2026-02-30", "2026-13", "03/04/2026", "3 moons ago", "--all"])
def test_what_is_no_date_is_refused(repo, typed):
    with pytest.raises(InvalidInputError, match="is no revision here, and"):
        repo.kb.list(since=typed)


def test_it_applies_before_the_limit_and_takes_in_the_day_itself(repo):
    for number in range(60):
        memory(repo, f"old{number}", "2025-12-31", "concepts: [kiln]\nanchors: [kiln.py]")
    header = "id: mem-new\nsummary: A glaze\ncreated: 2026-01-01\nconfidence: 0.1\nconcepts: [kiln]\nanchors: ['*.py']"
    repo.memory("new", header, "Seldom, it cracks.")
    for command in ("list", "query cracks --limit 1", "recall cracks --limit 1", "recall --concepts kiln --limit 1"):
        assert ids(repo.json(*command.split(), "--since", "1 Jan 2026")) == ["mem-new"]
    assert ids(repo.kb.recall(files=["kiln.py"], limit=1, since=date(2026, 1, 1))) == ["mem-new"]
    assert ids(repo.json("recall", "--since", "2025", "--limit", "2")) == ["mem-new", "mem-old0"]
    assert repo.kb.query("mem-old1", since="2026-01-02") == []


def test_a_constraint_in_scope_still_binds_in_a_recall_but_is_not_listed(repo):
    memory(repo, "rule", "2020-01-01", "concepts: [kiln]", "constraints")
    assert ids(repo.kb.recall("kiln", since="2026")) == ["mem-rule"]
    assert repo.kb.recall("cracks", since="2026") == repo.kb.query("kiln", since="2026") == []
    assert repo.kb.list(type="constraint", since="2026") == []


def test_the_latest_stated_date_counts_but_not_a_confirmation(repo):
    memory(repo, "confirmed", "2020-01-01", "last_validated: 2026-02-01")
    memory(repo, "resolved", "2020-01-01", "resolved: 2026-02-01")
    repo.write(".agent/system/new.md", "---\ncreated: 2020-01-01\nupdated: 2026-02-01\n---\n# Kiln")
    repo.write(".agent/system/old.md", "---\ndate: 2020-01-01\n---\n# Kiln")
    repo.write(".agent/tasks/TASK-1.md", "---\ncreated: 2020-01-01\ncompleted_at: 2026-02-01T10:00:00Z\n---\n# Kiln")
    assert set(ids(repo.kb.query("kiln", since="2026"))) == {"mem-resolved", "new", "TASK-1"}


def test_a_document_without_a_date_goes_by_git_also_in_a_clone_and_in_the_past(repo, monkeypatch, tmp_path):
    for name in ("old", "changed", "dirty"):
        repo.write(f".agent/system/{name}.md", f"# {name}")
    commit(repo, monkeypatch, "2023-12-31T23:59:59Z")
    repo.write(".agent/system/changed.md", "# Changed")
    commit(repo, monkeypatch, "2024-01-01T00:00:00Z")
    repo.git("tag", "v1")
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    for name in ("dirty", "new", "untracked-and-old"):
        clone.write(f".agent/system/{name}.md", "# Saved")
    os.utime(clone.root / ".agent/system/untracked-and-old.md", (1e9, 1e9))
    assert ids(clone.kb.list(since="2024-01-01")) == ids(clone.kb.list(since="v1")) == ["changed", "dirty", "new"]
    assert ids(clone.kb.list(since="2024-01-02")) == ["dirty", "new"]
    assert len(clone.kb.list(since="1900")) == 5
    assert ids(clone.kb.list(since="2024-01-01", as_of="v1")) == ["changed"]


def test_it_needs_no_git_and_covers_sources_and_personal_notes(repo, tmp_path):
    other = Repo(tmp_path / "other")
    memory(other, "old", "2020-01-01")
    other.memory("undated", "summary: The kiln cracks")
    assert ids(KnowledgeBase(other.root).list(since="yesterday")) == ["undated"]
    repo.kb.sources.add("other", str(other.root), shared=True)
    mine = repo.kb.capture("My kiln cracks", personal="global")
    assert set(ids(repo.kb.recall("kiln cracks", since="yesterday"))) == {"other:undated", mine.id}
    assert repo.kb.recall("kiln cracks", since="2999") == []


def test_the_hub_is_not_searched_by_date(repo):
    assert "--hub or --since" in repo.run("query", "kiln", "--hub", "--since", "2026", code=2).stderr
