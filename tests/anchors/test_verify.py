import shutil

import pytest

from tests.anchors.project import CHANGED, SESSION, SOURCE, anchored, shallow_clone, states, targets
from tests.support import Repo


@pytest.mark.parametrize(
    ("source", "freshness"),
    [
        (
            SOURCE.replace('"bearer", ', "'bearer',  # the kind\n            ").replace("LIFETIME)", "LIFETIME,)"),
            "fresh",
        ),
        ("\ufeff" + SOURCE.replace("\n", "\r\n"), "fresh"),
        (SOURCE.replace("= 60", "= 90\n\n\ndef more(): ...").replace("Session()", "None"), "fresh"),
        (CHANGED, "changed"),
        (SOURCE.replace("retry(3)", "retry(4)"), "changed"),
        (SOURCE.replace("Swap", "Renew"), "changed"),
        (SOURCE.replace("class Session", "class Login"), "moved"),
        (SOURCE.replace("def refresh", "def renew"), "moved"),
        (SOURCE.replace("def refresh(self, token)", "def renew(self)"), "gone"),
    ],
)
def test_only_a_real_change_to_the_symbol_counts(repo, kb, memory, source, freshness):
    assert states(kb) == {memory: "fresh"}
    repo.write(SESSION, source)
    assert states(kb) == {memory: freshness}
    assert kb.show(memory).freshness == freshness


def test_a_change_comes_with_its_diff_and_only_its_commits(repo, kb, memory):
    repo.git("switch", "-q", "-c", "other")
    repo.write(SESSION, CHANGED)
    repo.commit_all("Flip the sign")
    repo.git("switch", "-q", "main")
    repo.write(SESSION, SOURCE.replace("= 60", "= 90"))
    repo.commit_all("Live longer")
    repo.git("merge", "-q", "--no-edit", "other")
    before = repo.files()
    (note,) = repo.json("verify", "--check", "--execute", code=1)
    (anchor,) = note["anchors"]
    assert (note["freshness"], anchor["line"]) == ("changed", 7)
    assert [commit["subject"] for commit in anchor["commits"]] == ["Flip the sign"]
    assert [line[0] for line in anchor["diff"].split("\n") if "LIFETIME" in line] == ["-", "+"]
    assert "@@ -8,4 +8,4 @@" in anchor["diff"]
    assert "Flip the sign" in repo.run("verify").stdout
    assert repo.files() == before
    kb.confirm(memory)
    repo.run("verify", "--check")


@pytest.mark.parametrize("history", ["uncommitted", "committed", "shallow", "no git"])
def test_moved_code_is_found_and_execute_follows_it(repo, kb, memory, history, tmp_path):
    whole = anchored(kb, "About the file", SESSION)
    repo.commit_all()
    (repo.root / SESSION).unlink()
    repo.write("lib/login.py", SOURCE.replace('"bearer"', "'bearer'"))
    if history != "uncommitted":
        repo.commit_all()
    if history == "shallow":
        repo = shallow_clone(repo, tmp_path / "clone")
    if history == "no git":
        shutil.rmtree(repo.root / ".git")
    assert {note["freshness"] for note in repo.json("verify", "--check")} == {"moved"}
    repo.kb.anchors.verify(execute=True)
    assert states(repo.kb) == {memory: "fresh", whole: "fresh"}
    assert targets(repo.kb.show(memory)) == ["lib/login.py::Session.refresh"]


def test_a_twin_that_was_there_before_is_no_move(repo, kb):
    twin = "class {}:\n    def close(self):\n        self.open = False\n"
    repo.write("a.py", twin.format("Reader") + twin.format("Writer"))
    repo.write("b.py", twin.format("Reader"))
    id = anchored(kb, "Closing is lazy", "a.py::Reader.close")
    repo.commit_all()
    repo.write("a.py", twin.format("Writer"))
    assert states(kb) == {id: "gone"}


def test_code_that_moved_and_changed_is_changed(repo, kb, memory):
    (repo.root / SESSION).unlink()
    repo.write("lib/login.py", CHANGED)
    (anchor,) = kb.anchors.verify(execute=True)[0].anchors
    assert (anchor.freshness, anchor.moved_to.path) == ("changed", "lib/login.py")
    assert "- LIFETIME" in anchor.diff
    assert targets(kb.show(memory)) == ["lib/login.py::Session.refresh"]
    for _ in ("uncommitted", "committed"):
        (anchor,) = kb.anchors.verify()[0].anchors
        assert (anchor.freshness, anchor.moved_to) == ("changed", None)
        assert "- LIFETIME" in anchor.diff
        repo.git("add", "-A")
        repo.git("commit", "-qm", "Move", "--allow-empty")
    assert kb.confirm(memory).freshness == "fresh"


def test_a_file_in_another_language_is_watched_whole(repo, kb):
    repo.write("app.yaml", "port: 80\n")
    repo.write("logo.png", b"\x89PNG\0one")
    text, binary = anchored(kb, "The port is fixed", "app.yaml"), anchored(kb, "The logo", "logo.png")
    repo.commit_all()
    repo.write("app.yaml", "port: 80\r\n")
    assert states(kb) == {text: "fresh", binary: "fresh"}
    repo.write("app.yaml", "port: 81\n")
    repo.write("logo.png", b"\x89PNG\0two")
    found = {note.id: (note.freshness, note.anchors[0].diff) for note in kb.anchors.verify()}
    assert found[binary] == ("changed", None)
    assert found[text][1].endswith("-port: 80\n+port: 81")


@pytest.mark.parametrize("target", ["src/auth", "src/**/*.py"])
def test_a_folder_or_glob_is_fresh_until_nothing_matches(repo, kb, target):
    repo.write(SESSION, SOURCE)
    id = anchored(kb, "Auth code is reviewed twice", target)
    (repo.root / SESSION).rename(repo.root / "src/auth/other.py")
    assert states(kb) == {id: "fresh"}
    (repo.root / "src/auth/other.py").unlink()
    repo.write("src/auth/__pycache__/other.pyc", "left behind")
    assert states(kb) == {id: "gone"}


def test_squashing_and_shallow_cloning_disturb_nothing(repo, kb, memory, tmp_path):
    repo.git("switch", "-q", "-c", "other")
    repo.write(SESSION, CHANGED)
    repo.commit_all()
    kb.confirm(memory)
    repo.commit_all()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "other")
    repo.commit_all()
    repo.git("branch", "-D", "other")
    assert states(shallow_clone(repo, tmp_path / "clone").kb) == {memory: "fresh"}


def test_a_shallow_clone_sees_a_change_and_says_why_it_has_no_diff(repo, memory, tmp_path):
    repo.write(SESSION, CHANGED)
    repo.commit_all()
    done = shallow_clone(repo, tmp_path / "clone").run("verify", "--check", code=1)
    assert "changed" in done.stdout
    assert "shallow" in done.stderr


def test_anchors_work_without_git(tmp_path):
    repo = Repo(tmp_path)
    repo.kb.init()
    repo.write(SESSION, SOURCE)
    anchored(repo.kb, "No repository", f"{SESSION}::refresh")
    repo.write(SESSION, CHANGED)
    assert "not in a git repository" in repo.run("verify", "--check", code=1).stderr


def test_confirm_pins_an_anchor_written_by_hand_and_keeps_a_gone_one(repo, kb, memory):
    repo.memory("hand", f"id: mem-hand\nsummary: By hand\nanchors: [{SESSION}::close, {SESSION}, gone.py]")
    assert [anchor.freshness for anchor in kb.anchors.verify("mem-hand")[0].anchors] == ["fresh", "fresh", "gone"]
    assert "gone.py is gone" in repo.run("confirm", "mem-hand").stderr
    assert [bool(anchor.fingerprint) for anchor in kb.show("mem-hand").anchors] == [True, True, False]


def test_an_anchor_never_reads_outside_the_project(repo, kb, tmp_path):
    (tmp_path / "outside.py").write_text("def secret(): ...\n")
    (repo.root / "link.py").symlink_to(tmp_path / "outside.py")
    repo.commit_all()
    repo.memory("a", "summary: Out\nanchors: [../outside.py::secret, link.py::secret, link.py, .., ../*.py]")
    assert {anchor.freshness for anchor in kb.anchors.verify()[0].anchors} == {"gone"}


def test_the_pre_commit_hook_mentions_staged_changes_without_blocking(repo, kb, memory):
    repo.write(SESSION, SOURCE.replace("= 60", "= 90"))
    repo.git("add", "-A")
    repo.write(SESSION, CHANGED)
    assert repo.run("hook", "pre-commit").stderr == ""
    repo.git("add", "-A")
    assert memory in repo.run("hook", "pre-commit").stderr
    kb.confirm(memory)
    repo.git("add", "-A")
    assert repo.run("hook", "pre-commit").stderr == ""


@pytest.mark.parametrize(
    ("anchors", "freshness"),
    [('["*.ts", "*.tsx"]', "fresh"), ('["*.js", "*.jsx"]', "gone"), ('["a.ts", "*.tsx"]', "gone")],
)
def test_globs_are_alternatives(repo, kb, anchors, freshness):
    repo.write("a.ts", "let a;\n")
    repo.memory("rule", f"summary: Prefer const\nanchors: {anchors}")
    assert (states(kb), kb.show("rule").freshness) == ({"rule": freshness}, freshness)
