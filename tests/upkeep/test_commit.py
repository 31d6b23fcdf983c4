import pytest

from tests.support import GRAPH, Repo


@pytest.mark.parametrize("has_history", [False, True])
def test_other_staged_work_stays_staged(repo, has_history):
    if has_history:
        repo.commit_all()
    repo.write("app.py", "x = 1\n")
    repo.git("add", "app.py")
    repo.write(".agent/scratch.txt", "not knowledge")
    note = repo.json("capture", "Café [opens] at *nine*", "--type", "learning", "--commit")
    assert repo.git("status", "--short") == "A  app.py\n?? .agent/scratch.txt"
    assert f"{note['id']}: Café [opens] at *nine*" in repo.git("log", "-1", "--format=%B")


def test_the_message_lists_each_change_once(repo):
    kb = repo.kb
    notes = [kb.capture(summary) for summary in ("Resolved", "Edited", "Removed")]
    kb.upkeep.commit()
    kb.resolve(notes[0].id)
    kb.confirm(notes[1].id)
    kb.remove(notes[2].id)
    kb.upkeep.commit("Tidy up")
    subject, _, *changes = repo.git("log", "-1", "--format=%B").splitlines()
    assert (subject, sorted(line.split()[1] for line in changes)) == ("Tidy up", ["Edit", "Remove", "Resolve"])
    assert (repo.git("status", "--short"), kb.upkeep.commit().commit) == ("", None)


def test_a_project_below_the_top_commits_its_hand_edits_with_their_nodes(tmp_path):
    top = Repo.create(tmp_path, init=False)
    (tmp_path / "service").mkdir()
    top.run("init", "--root", "service", "--track-graph")
    service = Repo(tmp_path / "service")
    service.memory("a", "summary: By hand")
    service.run("commit")
    assert "By hand" in top.git("show", f"HEAD:service/{GRAPH}")


def test_without_a_repository_the_memory_is_kept(tmp_path):
    project = Repo(tmp_path)
    project.run("init")
    assert "saved, but not committed" in project.run("capture", "x", "--type", "pattern", "--commit", code=1).stderr
    assert len(project.kb.list()) == 1


@pytest.mark.parametrize("readme_was_committed", [False, True])
def test_an_included_document_never_puts_a_tracked_graph_out_of_step(tmp_path, readme_was_committed):
    repo = Repo.create(tmp_path / "project", init=False)
    repo.write("README.md", "# Ferry\n")
    repo.kb.init(track_graph=True)
    repo.run("install", "git")
    if readme_was_committed:
        repo.commit_all()
    repo.write("README.md", "# Ferry timetable\n")
    repo.run("capture", "Tides move the timetable", "--type", "learning", "--body", "See [[README]].", "--commit")
    repo.write("README.md", "# Harbour timetable\n")
    repo.commit_all()
    assert repo.kb.upkeep.health().ok
    assert [hit.path for hit in repo.kb.query("harbour")] == ["README.md"]


def test_memories_that_git_ignores_are_not_passed_over_in_silence(repo):
    repo.write(".gitignore", ".agent/\n")
    done = repo.run("capture", "Kept here only", "--type", "learning", "--commit")
    assert "git ignores memories" in done.stderr
