"""`install --local`: for one person, in a repository whose team doesn't use navkg."""

import pytest

from navkg import InvalidInputError, NavkgError
from navkg.install import check, detect, install, uncommitted_files, uninstall
from navkg.install.probe import Probe
from tests.install.test_hosts import THEIRS, tree
from tests.support import Repo

EXCLUDE = ".git/info/exclude"
every_host = pytest.mark.parametrize("host", ["claude", "copilot", "opencode"])


@pytest.fixture
def team(tmp_path):
    repo = Repo.create(tmp_path / "team", init=False)
    for path, content in THEIRS.items():
        repo.write(path, content)
    repo.commit_all()
    repo.write(EXCLUDE, "mine.txt")
    return repo


def status(repo):
    return repo.git("status", "--porcelain", "--untracked-files=all").strip()


@every_host
def test_git_sees_nothing_of_it_or_of_the_notes_and_uninstall_restores_every_byte(team, host, monkeypatch):
    team.kb.init()
    before = tree(team)
    assert install(host, team.root, local=True, dry_run=True).changed and tree(team) == before
    install(host, team.root, local=True)
    assert not install(host, team.root, local=True).changed
    assert not status(team) and host not in detect(team.root) and not uncommitted_files(team.root)
    uninstall(host, team.root)
    assert tree(team) == before and team.read(EXCLUDE) == "mine.txt"

    install(host, team.root, local=True)
    team.kb.capture("Wake the spooler first", "pitfall", anchors=["AGENTS.md"])
    assert team.kb.recall(files=["AGENTS.md"]) and team.kb.upkeep.health().ok and not status(team)
    monkeypatch.setattr(Probe, "server_trouble", lambda probe: "")
    monkeypatch.setattr(Probe, "hook_trouble", lambda *arguments: "")
    assert {finding.state for finding in check(host, team.root).findings} == {"ok"}


def test_it_may_come_before_init_in_a_folder_whose_name_is_a_glob(team):
    folder = team.root / "app [1]"
    (folder / ".agent").mkdir(parents=True)
    install("claude", folder, local=True)
    install("opencode", folder, local=True)
    team.run("--root", str(folder), "init")
    uninstall("claude", folder)
    assert (folder / ".agent/.nav-config.json").exists() and not status(team)


def test_the_teams_knowledge_base_stays_in_sight(repo):
    repo.commit_all()
    install("claude", repo.root, local=True)
    assert not status(repo)
    repo.kb.capture("Wake the spooler first", "pitfall")
    assert ".agent/knowledge/memories" in status(repo)


@every_host
def test_a_plain_install_then_shares_it(team, host):
    team.kb.init()
    shared = install(host, team.root, dry_run=True).files
    install(host, team.root, local=True)
    install(host, team.root)
    assert all(file.path in status(team) for file in shared)
    assert not any(name in status(team) for name in (".local.", "rules/navkg", "navkg.instructions"))
    assert team.read(EXCLUDE) == "mine.txt"
    team.commit_all()
    with pytest.raises(InvalidInputError, match="wired already"):
        install(host, team.root, local=True)


@pytest.mark.parametrize("host", ["codex", "cursor", "gemini"])
def test_a_host_with_no_such_place_is_refused(team, host):
    assert "no place" in team.run("install", host, "--local", code=1).stderr and not status(team)


def test_a_personal_file_that_git_tracks_is_refused(team):
    team.write(".claude/settings.local.json", "{}")
    team.git("add", "-f", ".claude")
    before = tree(team)
    with pytest.raises(NavkgError, match=r"git tracks \.claude/settings\.local\.json"):
        install("claude", team.root, local=True)
    assert tree(team) == before
