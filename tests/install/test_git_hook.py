"""Installing never weakens what was there."""

import ntpath
import os
import shutil
import sys
from types import SimpleNamespace

import pytest
import yaml

from navkg.base.errors import NavkgError
from navkg.install import check
from navkg.upkeep import git_hook
from navkg.upkeep.git_hook import install_hook, uninstall_hook
from tests.support import MEMORIES, Repo

BY_NAME = """#!/usr/bin/env python3
import os, sys
folder, name = os.path.split(sys.argv[0])
sys.exit(name == "pre-commit" and os.path.exists(os.path.join(folder, "rules", "block")))
"""
FRAMEWORK = (
    "repos:\n- repo: local\n  hooks:\n  - {id: ran, name: ran, entry: touch ran, language: system, always_run: true}\n"
)


def script(repo, path, text):
    (repo.root / repo.write(path, text)).chmod(0o755)


def commit(repo, code):
    return repo.execute(["git", "commit", "-q", "--allow-empty", "-m", "Work"], code).stderr


def assert_navkg_blocks(repo):
    bad = repo.write(f"{MEMORIES}/facts/bad.md", "---\nsummary: x\n---\n<<<<<<< a\nb\n=======\nc\n>>>>>>> d\n")
    repo.git("add", bad)
    assert "bad.md" in commit(repo, 1)
    repo.git("rm", "-qf", bad)


@pytest.mark.parametrize("linked", [False, True])
def test_a_hook_keeps_its_name_and_its_neighbours(repo, linked):
    hook = repo.root / ".git/hooks/pre-commit"
    script(repo, "tools/dispatch" if linked else ".git/hooks/pre-commit", BY_NAME)
    if linked:
        hook.symlink_to("../../tools/dispatch")
    install_hook(str(repo.root))
    commit(repo, 0)
    assert_navkg_blocks(repo)
    repo.write(".git/hooks/rules/block", "")
    commit(repo, 1)
    assert not list((repo.root / ".git").glob("hooks.*"))
    uninstall_hook(str(repo.root))
    assert (hook.read_text(), hook.is_symlink()) == (BY_NAME, linked)


def test_a_hook_that_the_first_release_renamed_is_mended(repo):
    install_hook(str(repo.root))
    hook = ".git/hooks/pre-commit"
    repo.write(hook, repo.read(hook) + 'if [ -x "$0.before-navkg" ]; then exec "$0.before-navkg" "$@"; fi\n')
    script(repo, f"{hook}.before-navkg", BY_NAME)
    repo.write(".git/hooks/rules/block", "")
    assert install_hook(str(repo.root)).changed
    commit(repo, 1)


@pytest.mark.parametrize("order", [("navkg", "framework"), ("framework", "navkg", "framework")], ids="-".join)
def test_the_pre_commit_framework_and_navkg_both_run(repo, order):
    script(repo, ".git/hooks/pre-commit", BY_NAME)
    repo.git("add", repo.write(".pre-commit-config.yaml", FRAMEWORK))
    for step in order:
        install_hook(str(repo.root)) if step == "navkg" else repo.execute(
            [sys.executable, "-m", "pre_commit", "install"]
        )
    assert repo.json("install", "git", "--check")["ok"]
    assert_navkg_blocks(repo)
    assert (repo.root / "ran").exists()
    repo.write(".git/hooks/rules/block", "")
    commit(repo, 1)
    assert uninstall_hook(str(repo.root)).changed
    hooks = {path.name: path.read_text() for path in (repo.root / ".git/hooks").glob("pre-commit*")}
    assert hooks["pre-commit.legacy"] == BY_NAME
    assert not any("navkg hook" in text or "navkg_" in text for text in hooks.values())


@pytest.mark.parametrize("target", ["../outside.txt", ".git/description"])
@pytest.mark.parametrize("link", [".husky/pre-commit", ".agent/knowledge/.gitattributes"])
def test_nothing_is_written_through_a_link_that_leaves_the_working_tree(tmp_path, link, target):
    repo = Repo.create(tmp_path / "project", track_graph=True)
    repo.write(".husky/_/h", "")
    repo.git("config", "core.hooksPath", ".husky/_")
    (repo.root / link).symlink_to(repo.root / repo.write(target, "keep\n"))
    before = repo.files()
    with pytest.raises(NavkgError, match="outside"):
        install_hook(str(repo.root))
    assert (repo.read(target), repo.files()) == ("keep\n", before)
    assert "navkg" not in repo.read(".git/config")


def test_links_that_are_checked_out_as_text_are_followed(repo):
    repo.write("AGENTS.md", "# Rules\n")
    repo.write("tools/claude/keep", "")
    os.symlink("AGENTS.md", repo.root / "CLAUDE.md")
    os.symlink("tools/claude", repo.root / ".claude")
    repo.commit_all()
    repo.git("clone", "-q", "-c", "core.symlinks=false", ".", "../clone")
    clone = Repo(repo.root.parent / "clone")
    before = clone.files()
    clone.run("install", "claude")
    assert (clone.read("CLAUDE.md"), clone.read(".claude")) == ("AGENTS.md", "tools/claude")
    assert "navkg:begin" in clone.read("AGENTS.md")
    assert "navkg hook" in clone.read("tools/claude/settings.json")
    clone.run("uninstall", "claude")
    assert clone.files() == before


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\Work\app\.husky", True),
        ("c:/work/APP/.husky", True),
        (r"C:\Work\app\.git\hooks", False),
        (r"C:\Work\app-hooks", False),
        (r"D:\hooks", False),
    ],
)
def test_windows_paths_are_compared_however_they_are_spelled(monkeypatch, path, expected):
    monkeypatch.setattr(git_hook, "os", SimpleNamespace(path=ntpath))
    assert git_hook.in_working_tree("C:/Work/app", path) == expected


def state(repo):
    return git_hook.hook_state(str(repo.root))[0]


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "# mine\npre-push:\n  commands:\n    test:\n      run: x\n",
        "pre-commit:  # fast\r\n    parallel: true\r\n    commands:\r\n        lint:\r\n            run: x\r\n",
        "pre-commit:\n  jobs:\n  - run: x\npre-push:\n  commands:\n    test:\n      run: x\n",
    ],
)
def test_lefthook_gets_a_command_of_its_own(repo, settings):
    path = repo.root / "lefthook.yml"
    path.write_bytes(settings.encode())
    script(repo, ".git/hooks/pre-commit", '#!/bin/sh\ncall_lefthook run "pre-commit" "$@"\n')
    assert [install_hook(str(repo.root)).changed for _ in range(2)] == [True, False]
    assert state(repo) == "ok"
    script(
        repo,
        ".git/hooks/pre-commit",
        "#!/bin/sh\n" + yaml.safe_load(path.read_text())["pre-commit"]["commands"]["navkg"]["run"],
    )
    assert_navkg_blocks(repo)
    uninstall_hook(str(repo.root))
    assert (path.read_bytes() if settings else b"") == settings.encode()


def test_lefthook_settings_that_cannot_be_edited_are_refused(repo):
    repo.write("lefthook.yml", "pre-commit: {commands: {lint: {run: x}}}\n")
    with pytest.raises(NavkgError, match="navkg hook pre-commit"):
        install_hook(str(repo.root))


def test_each_project_keeps_its_check_also_after_a_move(repo):
    repo.write("web/.agent/knowledge/memories/facts/a.md", "# A")
    for root in (repo.root, repo.root / "web"):
        install_hook(str(root))
    assert_navkg_blocks(repo)
    uninstall_hook(str(repo.root))
    assert (state(repo), git_hook.hook_state(str(repo.root / "web"))[0]) == ("off", "ok")
    (repo.root / "web").rename(repo.root / "site")
    repo.write("site/.agent/x.md", "ghp_" + "aB3d" * 9)
    repo.git("add", "site")
    assert "GitHub token" in commit(repo, 1)
    uninstall_hook(str(repo.root / "site"))
    commit(repo, 0)


def test_the_check_tells_whether_commits_run_the_hook(repo):
    hook = repo.root / install_hook(str(repo.root)).path
    hook.write_text(hook.read_text().replace("|| echo ", "|| echo /older"))
    assert state(repo) == "ok"
    hook.chmod(0o644)
    assert state(repo) == "broken"
    install_hook(str(repo.root))
    assert state(repo) == "ok"
    repo.git("config", "core.hooksPath", "elsewhere")
    assert state(repo) == "broken"


def test_husky_finds_the_check_when_it_takes_over(repo):
    repo.write(".husky/pre-commit", "npm test\n")
    install_hook(str(repo.root))
    repo.git("config", "core.hooksPath", ".husky/_")
    assert state(repo) == "broken"
    script(repo, ".husky/_/pre-commit", "#!/bin/sh\nsh -e .husky/pre-commit\n")
    assert state(repo) == "ok"
    assert_navkg_blocks(repo)


def test_under_jj_the_check_belongs_in_ci(repo):
    (repo.root / ".jj").mkdir()
    assert "diff --check" in install_hook(str(repo.root)).notices[0]
    report = check("git", repo.root)
    assert (report.ok, report.findings[0].state) == (False, "skipped")
    shutil.rmtree(repo.root / ".git")
    assert "git init" not in repo.execute(["navkg", "init"]).stdout + repo.execute(["navkg", "diff"], 1).stderr


def test_what_a_kept_hook_saves_beside_itself_stays(repo):
    script(repo, ".git/hooks/pre-commit", "#!/usr/bin/env python3\nopen(__file__ + '.log', 'a').write('ran ')\n")
    install_hook(str(repo.root))
    commit(repo, 0)
    commit(repo, 0)
    assert repo.read(".git/hooks/pre-commit.log") == "ran ran "


@pytest.mark.parametrize("manager", ["moves it aside", "overwrites it", "has its own folder"])
def test_start_up_and_health_notice_a_manager_that_displaces_the_check(repo, manager):
    def noticed():
        told = (
            "install git"
            in repo.run("hook", "session-start", input=f'{{"session_id": "{os.urandom(4).hex()}"}}').stdout
        )
        assert told == any(finding.code == "check-lapsed" for finding in repo.kb.upkeep.health().findings)
        return told

    repo.kb.capture("Never push to main", "constraint")
    assert not noticed()
    install_hook(str(repo.root))
    assert not noticed()
    if manager == "moves it aside":
        (repo.root / ".git/hooks/pre-commit").rename(repo.root / ".git/hooks/pre-commit.old")
    if manager == "has its own folder":
        repo.git("config", "core.hooksPath", ".hooks")
    script(repo, ".hooks/pre-commit" if "folder" in manager else ".git/hooks/pre-commit", "#!/bin/sh\ntrue\n")
    assert noticed()
    install_hook(str(repo.root))
    assert not noticed()
    uninstall_hook(str(repo.root))
    assert not noticed()
