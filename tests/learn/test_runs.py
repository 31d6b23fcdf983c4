"""The command, and how much of which history a run reads."""

import shutil

import pytest

from navkg import KnowledgeBase, NavkgError
from tests.learn.examples import CAUSE, OTHER_CAUSE, OTHER_FIX, SESSION, change, fix_refresh, summaries
from tests.support import Repo


def clone(origin, *options):
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("clone", "-q", *options, origin.root.as_uri(), "../clone")
    return Repo(origin.root.parent / "clone")


def with_warnings(repo):
    warnings = []
    return KnowledgeBase(repo.root, on_warning=warnings.append).learn(), warnings


def test_the_command_previews_adds_and_says_what_to_do_next(project):
    commit = fix_refresh(project)
    before = project.files()
    assert project.run("learn", "--dry-run").stdout.startswith("Read 2 new commits. Would add 1 proposal: 1 fix.")
    result = project.json("learn")
    assert (result["commits_read"], result["waiting"], result["added"][0]["commit"]) == (2, 1, commit)
    again = project.run("learn").stdout
    assert again == "Read 0 new commits. Nothing to add.\n1 proposal is waiting. Next: `navkg inbox`.\n"
    assert project.files() == before


def test_progress_is_reported(project):
    steps = []
    KnowledgeBase(project.root, on_progress=lambda *step: steps.append(step)).learn()
    assert ("Reading history", 1, 1) in steps


def test_branches_and_worktrees_read_only_their_own_new_commits(project):
    project.git("checkout", "-q", "-b", "side")
    fix_refresh(project)
    assert summaries(project) == [CAUSE]
    project.git("worktree", "add", "-q", "../other", "main")
    other = Repo(project.root.parent / "other")
    change(other, OTHER_FIX)
    result = other.kb.learn()
    assert (result.commits_read, [one.summary for one in result.added]) == (1, [OTHER_CAUSE])
    other.git("merge", "-q", "--no-edit", "side")
    assert other.kb.learn().commits_read == 0


@pytest.mark.parametrize("since", ["v1", "2024-03-01", "1 March 2024", "March 2024"])
def test_since_limits_commits_and_a_later_run_reaches_further_back(repo, monkeypatch, since):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-02-29T12:00:00")
    change(repo, "Start", "src/start.py")
    fix_refresh(repo)
    repo.git("tag", "v1")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-03-01T09:00:00")
    change(repo, OTHER_FIX)
    assert summaries(repo, since=since) == [OTHER_CAUSE]
    result = repo.kb.learn()
    assert (result.commits_read, [one.summary for one in result.added]) == (2, [CAUSE])


@pytest.mark.parametrize("since", ["nonsense", "--all", "", "2024-02-30"])
def test_a_bad_since_is_refused(project, since):
    with pytest.raises(NavkgError, match="revision"):
        project.kb.learn(since)


def test_what_can_be_read_where_it_lies_is_not_proposed(repo):
    repo.write("a.py", "# WARNING: Do not reorder these: the cache deadlocks if the logger is not ready.")
    table = "| Decision | Chosen | Reasoning |\n|---|---|---|\n| Queue | Postgres | Jobs commit with their rows |\n"
    repo.write(".agent/tasks/mail.md", f"---\nid: TASK-1\nstatus: done\n---\n# Mail\n## Technical decisions\n{table}")
    assert summaries(repo) == []
    repo.commit_all()
    assert summaries(repo) == []


def test_outside_a_repository_it_says_so(tmp_path):
    with pytest.raises(NavkgError, match="not in a git repository"):
        KnowledgeBase(tmp_path).learn()


def test_a_project_in_a_subfolder_learns_of_its_own_code_also_from_before_it_moved_there(tmp_path):
    top = Repo.create(tmp_path, init=False)
    top.write("src/session.py", SESSION)
    change(top, "Start", "tools/pool.py")
    fix_refresh(top)
    change(top, OTHER_FIX, "tools/pool.py")
    (tmp_path / "app").mkdir()
    top.git("mv", "src", "app/src")
    top.commit_all("Move")
    KnowledgeBase(tmp_path / "app").init(here=True)
    (found,) = KnowledgeBase(tmp_path / "app").learn().added
    assert found.anchors == ("src/session.py::Session.refresh",)


def test_a_shallow_clone_says_so_and_reads_the_rest_once_it_has_it(project):
    fix_refresh(project)
    change(project, OTHER_FIX)
    shallow = clone(project, "--depth=2")
    result, warnings = with_warnings(shallow)
    assert [one.summary for one in result.added] == [OTHER_CAUSE]
    assert any("--unshallow" in warning for warning in warnings)
    shallow.git("fetch", "-q", "--unshallow")
    assert shallow.kb.learn().added[0].anchors == ("src/session.py::Session.refresh",)


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_what_it_needs(project, kind):
    fix_refresh(project)
    change(project, "More", "src/session.py")
    assert clone(project, f"--filter={kind}").kb.learn().added[0].anchors == ("src/session.py::Session.refresh",)


def test_a_blobless_clone_without_its_remote_anchors_whole_files(project):
    fix_refresh(project)
    change(project, "More", "src/session.py")
    partial = clone(project, "--filter=blob:none")
    shutil.rmtree(project.root)
    result, warnings = with_warnings(partial)
    assert result.added[0].anchors == ("src/session.py",)
    assert any("whole files" in warning for warning in warnings)


def test_the_users_git_settings_and_odd_commits_change_nothing(project):
    for setting in ("log.showSignature=true", "diff.renames=copies", "format.pretty=oneline", "color.ui=always"):
        project.git("config", *setting.split("="))
    project.git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
    project.commit_all(":100644 looks like a change")
    fix_refresh(project)
    project.commit_all(OTHER_FIX)
    assert summaries(project) == [CAUSE]


@pytest.mark.parametrize("content", ["", "[]", '{"version": 4, "commits": {"a": [1]}}'])
def test_a_damaged_record_of_what_was_read_costs_only_time(project, content):
    project.kb.learn()
    (record,) = (project.root / ".git").rglob("history.json")
    record.write_text(content)
    assert project.kb.learn().commits_read == 1


def test_a_secret_in_a_message_is_stored_nowhere(project):
    secret = "ghp_" + "k3Jd8Lq0Zx7Vb2Nm5Rt9Wy4Hs6Fg1Pc8Ae3U"
    change(project, f"{OTHER_FIX}\n\nSeen with the token {secret} on staging.")
    assert summaries(project) == [OTHER_CAUSE]
    kept = [path for path in (project.root / ".git/navkg.inbox").rglob("*") if path.is_file()]
    assert kept and not any(secret.encode() in path.read_bytes() for path in kept)
