"""Only damage rebuilds the cache. A bug is an error."""

import sqlite3
from contextlib import closing

import pytest

from navkg import KnowledgeBase
from navkg.base.errors import NavkgError
from navkg.index.cache import Cache


@pytest.fixture
def cache_file(repo):
    repo.kb.capture("Otters swim")
    [path] = (repo.root / ".git/navkg").glob("index-*.sqlite")
    run(path, "INSERT INTO meta VALUES ('mark', 1)")
    return path


def run(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def is_the_same_file(path):
    return bool(run(path, "SELECT 1 FROM meta WHERE key = 'mark'"))


@pytest.mark.parametrize("query", ["SELECT misspelt FROM notes", "SELECT ? FROM notes", "SELEKT"])
def test_a_wrong_query_runs_once_and_leaves_the_cache(repo, cache_file, monkeypatch, query):
    calls = []
    monkeypatch.setattr(Cache, "notes", lambda self, *_, **__: calls.append(1) or self.db.execute(query))
    with pytest.raises(sqlite3.Error):
        repo.kb.list()
    assert len(calls) == 1 and is_the_same_file(cache_file)


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE notes",
        "ALTER TABLE notes RENAME COLUMN data TO date",
        "UPDATE notes SET data = x'00ff'",
        "UPDATE memory_terms_content SET c0 = CAST(x'fffe' AS TEXT)",
    ],
)
def test_damage_that_shows_only_in_a_query_is_mended(repo, cache_file, damage):
    repo.kb.list()
    run(cache_file, damage)
    assert [hit.summary for hit in repo.kb.recall("otters")] == ["Otters swim"]
    assert not is_the_same_file(cache_file)


def test_an_old_sqlite_is_named_as_the_cause(tmp_path, monkeypatch):
    (tmp_path / ".agent").mkdir()
    monkeypatch.setattr("navkg.index.sqlite.sqlite3.sqlite_version", "3.24.0")
    with pytest.raises(NavkgError, match=r"needs SQLite 3\.25"):
        KnowledgeBase(tmp_path).list()
