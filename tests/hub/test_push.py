from concurrent.futures import ThreadPoolExecutor

import pytest

from navkg import GitError, KnowledgeBase, NavkgError, NotFoundError
from tests.support import Repo, ids

RECOUNTED = """
SELECT coalesce(project, ''), term, count(*) FILTER (WHERE kind = 'memory'), count(*) FILTER (WHERE kind != 'memory')
FROM navkg.notes, unnest(tsvector_to_array(words)) AS term GROUP BY GROUPING SETS ((project, term), (term))
"""


def counts(pushed):
    return pushed.added, pushed.changed, pushed.removed


def assert_terms_are_counted_right(hub):
    assert set(hub.execute("SELECT * FROM navkg.terms")) == set(hub.execute(RECOUNTED))


def commit(repo, monkeypatch, summary, day):
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"2030-01-{day:02}T12:00:00Z")
    repo.memory("state", f"id: mem-state\nsummary: {summary}")
    repo.commit_all(summary)


def clone(repo, name, *options):
    repo.git("clone", "-q", *options, repo.root.as_uri(), str(folder := repo.root.parent / name / "shop"))
    return KnowledgeBase(folder)


def test_only_committed_changes_are_sent(hub, shop):
    assert counts(shop.kb.hub.push(dry_run=True)) == (3, 0, 0)
    assert shop.kb.hub.status().projects == ()
    assert counts(shop.kb.hub.push()) == (3, 0, 0)
    untouched = "SELECT xmin::text FROM navkg.notes WHERE id = 'TASK-7'"
    written_by = hub.execute(untouched).fetchall()
    shop.kb.edit("mem-retry", summary="Retry with a fixed delay")
    shop.kb.remove("mem-pool")
    shop.memory("new", "id: mem-new\nsummary: Pin the ingress controller")
    done = shop.run("hub", "push")
    assert "0 added, 0 changed, 0 removed" in done.stdout and "aren't committed" in done.stderr
    shop.commit_all()
    assert counts(shop.kb.hub.push(dry_run=True)) == counts(shop.kb.hub.push()) == (1, 1, 1)
    assert hub.execute(untouched).fetchall() == written_by
    assert set(ids(shop.kb.hub.query("pool ingress fixed jittered"))) == {"shop:mem-new", "shop:mem-retry"}
    assert_terms_are_counted_right(hub)


def test_a_failed_push_changes_nothing(hub, shop):
    first = shop.kb.hub.push()
    hub.execute("ALTER TABLE navkg.terms ADD CHECK (project != '' OR term != 'zanzibar')")  # the very last statement
    shop.kb.remove("mem-pool")
    shop.memory("new", "summary: Zanzibar")
    shop.commit_all()
    with pytest.raises(NavkgError, match="check constraint"):
        shop.kb.hub.push()
    assert [held.commit for held in shop.kb.hub.status().projects] == [first.commit]
    assert ids(shop.kb.hub.query("pool zanzibar")) == ["shop:mem-pool"]
    assert_terms_are_counted_right(hub)


@pytest.mark.parametrize(
    ("days", "options"),
    [((1, 1, 1), ()), ((9, 5, 1), ()), ((1, 5, 9), ("--depth=1",))],
    ids=["the same second", "a clock that runs backwards", "shallow clones"],
)
def test_an_older_commit_never_replaces_a_newer_one(hub, shop, monkeypatch, days, options):
    clones = []
    for summary, day in zip(("First", "Second", "Third"), days, strict=True):
        commit(shop, monkeypatch, summary, day)
        clones.append(clone(shop, summary, *options))
    first, second, third = clones
    first.hub.push()
    newest = third.hub.push()
    assert (newest.newer_commit, newest.changed) == (None, 1)
    assert [late.hub.push().newer_commit for late in (first, second)] == [newest.commit] * 2
    assert shop.kb.hub.show("shop:mem-state").summary == "Third"
    assert "Nothing pushed" in Repo(first.root).run("hub", "push").stdout


def test_rewritten_history_goes_by_time(hub, shop, monkeypatch):
    commit(shop, monkeypatch, "Dropped", 1)
    shop.kb.hub.push()
    dropped = clone(shop, "dropped")
    shop.git("reset", "-q", "--hard", "HEAD~")
    commit(shop, monkeypatch, "Rewritten", 2)
    assert shop.kb.hub.push().changed == 1
    assert dropped.hub.push().newer_commit


def test_two_repositories_with_one_id_do_not_replace_each_other(hub, shop, repo):
    shop.kb.hub.push()
    repo.commit_all("Unrelated")
    assert "same project id" in repo.run("hub", "push", "--project", "Shop", code=1).stderr
    assert counts(shop.kb.hub.push()) == (0, 0, 0)


def test_eight_first_pushes_at_once_lose_nothing(hub, shop):
    clones = [clone(shop, f"job-{number}") for number in range(8)]
    with ThreadPoolExecutor(8) as pool:  # in pairs, so that one project's pushes race too
        pushed = list(pool.map(lambda number: clones[number].hub.push(project=f"p{number // 2}"), range(8)))
    assert sum(each.added for each in pushed) == 12
    assert [(held.project, held.notes) for held in shop.kb.hub.status().projects] == [(f"p{n}", 3) for n in range(4)]
    assert_terms_are_counted_right(hub)


def test_remove_previews_and_pushing_again_rebuilds(hub, shop):
    for name in ("shop", "other"):
        shop.kb.hub.push(project=name)
    assert "--execute" in shop.run("hub", "remove", "shop").stdout
    assert "* shop" in shop.run("hub", "status").stdout
    assert shop.json("hub", "remove", "shop", "--execute")["notes"] == 3
    assert ids(shop.kb.hub.query("pool")) == ["other:mem-pool"]
    assert_terms_are_counted_right(hub)
    with pytest.raises(NotFoundError, match="no project called 'shop'"):
        shop.kb.hub.remove("shop", execute=True)
    hub.execute("DROP SCHEMA navkg CASCADE")
    assert shop.kb.hub.query("pool") == []
    assert counts(shop.kb.hub.push()) == (3, 0, 0)


def test_the_tables_can_be_partitioned_by_project(hub, shop):
    shop.kb.hub.push()
    for table in ("notes", "terms"):
        hub.execute(f"ALTER TABLE navkg.{table} RENAME TO old")
        hub.execute(f"CREATE TABLE navkg.{table} (LIKE navkg.old INCLUDING ALL) PARTITION BY HASH (project)")
        for part in range(2):
            bounds = f"FOR VALUES WITH (MODULUS 2, REMAINDER {part})"
            hub.execute(f"CREATE TABLE navkg.{table}_{part} PARTITION OF navkg.{table} {bounds}")
        hub.execute(f"INSERT INTO navkg.{table} SELECT * FROM navkg.old; DROP TABLE navkg.old")
    shop.kb.hub.push(project="other")
    assert ids(shop.kb.hub.query("pool")) == ["other:mem-pool", "shop:mem-pool"]


def test_a_newer_schema_is_left_alone(hub, shop):
    shop.kb.hub.push()
    hub.execute("UPDATE navkg.version SET version = version + 1")
    for action in (shop.kb.hub.push, shop.kb.hub.status):
        with pytest.raises(NavkgError, match="upgrade navkg"):
            action()


def test_nothing_to_push_before_the_first_commit(hub, kb):
    with pytest.raises(GitError, match="no commit"):
        kb.hub.push()
