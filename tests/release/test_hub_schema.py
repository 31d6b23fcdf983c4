"""A hub that release 4705d45 pushed to, with schema 1, still serves and takes pushes."""

import pytest

from tests.release.stored import FOLDER, ask, assert_same, recorded, restore
from tests.support import MEMORIES, Repo, ids

ANSWERS = recorded("hub")
TERMS = "SELECT project, term, memories, documents FROM navkg.terms WHERE memories + documents > 0 ORDER BY 1, 2"


@pytest.fixture(autouse=True)
def stored_hub(hub):
    hub.execute((FOLDER / "hub.sql").read_bytes())


@pytest.fixture
def project(tmp_path):
    return restore(tmp_path / "greenhouse")


def test_it_answers_as_the_release_did(project, repo):
    for line, then in ANSWERS.items():
        if line.startswith("hub push"):  # which the next test has, after the upgrade step
            continue
        # In the project itself, `show` would find the note without the hub.
        assert_same(line, then, ask(repo if line.startswith("show ") else project, line))


def test_a_push_updates_it_to_what_a_new_hub_would_hold(project, hub):
    project.kb.upkeep.repair()
    project.commit_all()
    # That release counted the `mem` of an id among a note's words.
    stale = hub.execute("SELECT count(*) FROM navkg.notes WHERE id LIKE 'mem-%'").fetchone()[0]
    first = project.kb.hub.push()
    assert (first.added, first.changed, first.removed) == (0, stale, 0)
    same = project.kb.hub.push(dry_run=True)
    assert (same.added, same.changed, same.removed) == (0, 0, 0)
    added = project.kb.capture("Aphids gather on new shoots", "pitfall")
    project.kb.edit("mem-bom", body="Soak it in vinegar.")
    (project.root / MEMORIES / "pitfalls/no-header.md").unlink()
    project.kb.upkeep.build()
    project.commit_all()
    pushed = project.kb.hub.push()
    assert (pushed.added, pushed.changed, pushed.removed, pushed.newer_commit) == (1, 1, 1, None)
    assert ids(project.kb.hub.query("aphids")) == [f"greenhouse:{added.id}"]
    assert ids(project.kb.hub.query("vinegar")) == ["greenhouse:mem-bom"]
    assert not project.kb.hub.query("slugs")
    updated = hub.execute(TERMS).fetchall()
    hub.execute("DROP SCHEMA navkg CASCADE")
    project.kb.hub.push()
    assert hub.execute(TERMS).fetchall() == updated


def test_an_older_commit_does_not_replace_the_stored_one(project):
    stored = project.git("rev-parse", "HEAD")
    project.git("checkout", "-q", "v1")
    assert project.kb.hub.push().newer_commit == stored


def test_another_project_joins_it_and_the_stored_one_can_leave(tmp_path):
    orchard = Repo.create(tmp_path / "orchard")
    orchard.memory("gate", "id: mem-gate\nsummary: The gate's solenoid overheats in the sun")
    orchard.commit_all()
    orchard.kb.hub.push()
    assert {hit.project for hit in orchard.kb.hub.query("solenoid overheats")} == {"greenhouse", "orchard"}
    orchard.kb.hub.remove("greenhouse", execute=True)
    assert ids(orchard.kb.hub.query("solenoid overheats")) == ["orchard:mem-gate"]
