"""`init --seed`."""

from navkg import KnowledgeBase
from tests.support import Repo, ids


def test_each_role_gets_its_own_and_nobody_else_any(repo, kb):
    seeded = repo.json("init", "--seed")["seeded"]
    implementer, reviewer = (KnowledgeBase(repo.root, agent=role).context("x") for role in ("implementer", "reviewer"))
    assert sorted(note.path for note in (*implementer.notes, *reviewer.notes)) == sorted(seeded) != []
    assert ("Quality gate" in reviewer.text, "Ask before" in implementer.text, kb.context("x").text) == (True, True, "")
    assert (kb.upkeep.health().findings, kb.list(stale=True)) == ((), [])
    assert len(kb.interview.questions("role-customization")) == 2


def test_two_branches_write_the_same_bytes_and_merge(repo, kb):
    repo.commit_all()
    trees = []
    for branch in ("one", "two"):
        repo.git("switch", "-q", "-c", branch, "main")
        kb.init(seed=True)
        repo.commit_all(branch)
        trees.append(repo.git("rev-parse", "HEAD^{tree}"))
    repo.git("merge", "-q", "--no-edit", "one")
    assert trees[0] == trees[1]
    assert all(note.created is None for note in kb.list())  # so that another day's are the same too


def test_seeding_again_leaves_what_was_edited_or_resolved(repo, kb):
    kb.init(seed=True)
    edited, resolved, *_ = ids(kb.list())
    kb.edit(edited, summary="Our own wording")
    kb.resolve(resolved)
    before = repo.files()
    assert (kb.init(seed=True).seeded, repo.files()) == ((), before)


def test_a_dry_run_names_the_files_and_writes_none(tmp_path):
    fresh = Repo.create(tmp_path / "fresh", init=False)
    planned = fresh.kb.init(seed=True, dry_run=True).seeded
    assert fresh.files() == {}
    assert fresh.kb.init(seed=True).seeded == planned != ()
