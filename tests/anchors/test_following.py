"""A memory answers where its code is now, and never where a stranger is."""

import json
import subprocess
import sys
import time
import unicodedata

import pytest

from navkg.anchors.following import whereabouts
from navkg.git import run
from navkg.model import anchor_text
from navkg.project import Project
from navkg.upkeep.precommit import check_staged
from tests.anchors.project import CHANGED, SESSION, SOURCE, anchored, states, targets
from tests.support import ids

CHARGE = "func Charge(card Card, cents int) error {\n\tif cents > 100 {\n\t\treturn limit(card)\n\t}\n\treturn nil\n}\n"
CLOSE = "class {}:\n    def close(self):\n        self.open = False\n"
committed_or_not = pytest.mark.parametrize("commit", [False, True])


def place(kb, id):
    (anchor,) = kb.anchors.verify([id])[0].anchors
    return anchor.freshness, anchor.moved_to and anchor_text(anchor.moved_to)


def on(kb, *files):
    return ids(kb.recall(files=files))


def move(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / old).rename(repo.root / new)


@pytest.fixture(params=["few files", "many files"])
def either_size(request, monkeypatch):
    if request.param == "many files":
        monkeypatch.setattr(whereabouts, "_FEW_FILES", 0)


@committed_or_not
def test_code_that_moved_and_changed_answers_only_at_its_new_place(repo, kb, commit, either_size):
    repo.write("a.go", f"package pay\n\n{CHARGE}")
    repo.write("b.go", "package pay\n\nfunc Refund() { Charge(nil, 0) }\n")
    id = anchored(kb, "Charging twice is possible", "a.go::Charge", type="pitfall")
    repo.commit_all()
    assert (on(kb, "a.go"), on(kb, "b.go")) == ([id], [])
    repo.write("b.go", repo.read("b.go") + CHARGE.replace("100", "200"))
    time.sleep(0.02)  # so that b.go is old by the time that the code leaves a.go
    assert on(kb, "b.go") == []
    repo.write("a.go", "package pay\n")
    if commit:
        repo.commit_all()
    before = repo.files()
    assert (on(kb, "b.go"), on(kb, "b.go::Charge"), on(kb, "b.go::Refund"), on(kb, "a.go")) == ([id], [id], [], [])
    assert id in json.dumps(kb.code.impact("b.go::Charge").to_json())
    assert place(kb, id) == ("changed", "b.go::Charge")
    assert repo.files() == before


def test_code_that_is_cut_first_and_pasted_later_is_found(repo, kb, memory, either_size):
    (repo.root / SESSION).unlink()
    assert on(kb, SESSION) == [memory]
    repo.write("login.py", SOURCE)
    assert (on(kb, "login.py"), on(kb, SESSION)) == ([memory], [])
    repo.git("checkout", "--", SESSION)
    assert (on(kb, "login.py"), on(kb, SESSION)) == ([], [memory])


@pytest.mark.parametrize(
    ("path", "source", "old", "new"),
    [
        ("a.py", "def NAME(n):\n    return n and NAME(n - 1)\n", "walk", "descend"),
        ("a.py", "def NAME(key):\n    return table.get(key)\n", "fetch", "get"),
        ("a.go", "package a\n\nfunc NAME() int { return 1 }\n", "One", "Unit"),
        ("a.ts", "export const NAME = (a: number) => a + 1;\n", "next", "following"),
        ("a.rs", "#[inline]\npub fn NAME() -> u8 { 1 }\n", "one", "unit"),
        ("A.java", "class NAME { NAME() { start(); } }\n", "Pump", "Engine"),
    ],
)
def test_a_renamed_symbol_has_moved(repo, kb, path, source, old, new):
    repo.write(path, source.replace("NAME", old))
    id = anchored(kb, "Mind this", f"{path}::{old}")
    repo.commit_all()
    repo.write(path, source.replace("NAME", new))
    assert on(kb, f"{path}::{new}") == [id]
    assert place(kb, id) == ("moved", f"{path}::{new}")
    kb.anchors.verify(execute=True)
    assert (states(kb), targets(kb.show(id))) == ({id: "fresh"}, [f"{path}::{new}"])


def test_code_is_followed_through_several_commits(repo, kb, memory):
    repo.write(SESSION, SOURCE.replace("def refresh", "def renew"))
    repo.commit_all()
    move(repo, SESSION, "lib/login.py")
    repo.commit_all()
    assert place(kb, memory) == ("moved", "lib/login.py::Session.renew")
    repo.write("lib/login.py", CHANGED.replace("def refresh", "def renew"))
    assert place(kb, memory) == ("changed", "lib/login.py::Session.renew")


def test_a_change_at_the_new_place_shows_in_diff_and_the_commit_check(repo, kb, memory):
    move(repo, SESSION, "login.py")
    repo.commit_all()
    repo.write("login.py", CHANGED)
    assert ids(kb.history.diff().affected) == [memory]
    repo.git("add", "-A")
    assert ids(check_staged(Project(str(repo.root))).affected) == [memory]


def test_a_file_that_moved_and_changed_is_followed(repo, kb):
    settings = "".join(f"key{number}: {number}\n" for number in range(9))
    repo.write("app.yaml", settings)
    id = anchored(kb, "The keys are ordered", "app.yaml")
    repo.commit_all()
    (repo.root / "app.yaml").unlink()
    repo.write("other/app.yaml", "unrelated: true\n")
    assert place(kb, id) == ("gone", None)
    repo.write("config/main.yaml", settings + "more: 1\n")
    assert place(kb, id) == ("changed", "config/main.yaml")


@pytest.mark.parametrize(
    "after",
    [
        {"a.py": CLOSE.format("Writer"), "b.py": None, "c.py": CLOSE.format("Reader")},  # the twin's file moved
        {"a.py": "class Reader: ...\n" + CLOSE.format("Sink")},  # the twin's class was renamed
        {"a.py": CLOSE.format("Writer"), "c.py": "class Reader:\n    def close(x, y): raise Error(y, 'no')\n"},
    ],
)
def test_a_twin_or_a_mere_namesake_is_no_move(repo, kb, after):
    repo.write("a.py", CLOSE.format("Reader") + CLOSE.format("Writer"))
    id = anchored(kb, "Closing is lazy", "a.py::Reader.close")
    repo.commit_all()
    repo.write("b.py", CLOSE.format("Reader"))  # after the last commit to a.py
    repo.commit_all()
    for path, source in after.items():
        repo.write(path, source) if source else (repo.root / path).unlink()
    assert place(kb, id) == ("gone", None)
    repo.commit_all()
    assert place(kb, id) == ("gone", None)


@committed_or_not
@pytest.mark.parametrize(
    ("target", "moved"),
    [("auth", "src/identity"), ("auth/**/*.py", "src/identity/**/*.py"), ("auth/*/b.py", "src/identity/*/b.py")],
)
def test_a_constraint_on_a_moved_folder_still_binds(repo, kb, target, moved, commit):
    repo.write("auth/a.py", SOURCE)
    repo.write("auth/deep/b.py", "b = 1\n")
    id = anchored(kb, "Never log a token", target, type="constraint")
    repo.commit_all()
    repo.git("switch", "-qc", "work")
    assert on(kb, "auth/deep/b.py") == [id]
    move(repo, "auth", "src/identity")
    if commit:
        repo.commit_all()
    assert (on(kb, "src/identity/deep/b.py"), on(kb, "auth/deep/b.py"), on(kb, "src/other.py")) == ([id], [], [])
    assert "src/identity/deep/b.py" in kb.history.diff().constraints[0].files
    assert place(kb, id) == ("moved", moved)
    kb.anchors.verify(execute=True)
    assert (states(kb), targets(kb.show(id))) == ({id: "fresh"}, [moved])


def test_a_folder_that_joins_a_larger_one_is_gone(repo, kb):
    for path in ("auth/a.py", "lib/b.py", "lib/c.py"):
        repo.write(path, f"name = {path!r}\n")
    id = anchored(kb, "Never log a token", "auth", type="constraint")
    repo.commit_all()
    move(repo, "auth/a.py", "lib/a.py")
    assert (place(kb, id), on(kb, "lib/b.py")) == (("gone", None), [])


def test_a_new_folder_that_shares_only_boilerplate_is_a_stranger(repo, kb):
    for path, text in {"auth/__init__.py": "", "auth/setup.cfg": "[tool]\n", "auth/a.py": SOURCE}.items():
        repo.write(path, text)
    id = anchored(kb, "Never log a token", "auth", type="constraint")
    repo.commit_all()
    move(repo, "auth", "billing")
    repo.write("billing/a.py", "def bill(): ...\n")
    assert place(kb, id) == ("gone", None)


def test_a_file_that_was_not_parsed_at_first_is_when_it_matters(repo, kb, memory, monkeypatch):
    monkeypatch.setattr(whereabouts, "_FEW_FILES", 0)
    repo.write("login.py", SOURCE)
    repo.write(SESSION, "from login import Session\n\nSession().refresh(1)\n")
    assert (on(kb, "other.py"), on(kb, "login.py")) == ([], [memory])


@pytest.mark.parametrize("git", ["uncommitted", "committed", "none"])
def test_a_function_that_is_cut_and_pasted_has_moved_at_once(repo, kb, git, either_size):
    repo.write("a.go", f"package pay\n\n{CHARGE}")
    repo.write("b.go", "package pay\n")
    anchored(kb, "Charging twice is possible", "a.go::Charge", type="pitfall")
    repo.commit_all()
    repo.write("a.go", "package pay\n")
    if git == "committed":
        repo.commit_all()
    if git == "none":
        (repo.root / ".git").rename(repo.root.parent / "former.git")
    assert [(hit.freshness, hit.doubted) for hit in kb.recall("charging twice")] == [("gone", True)]
    assert on(kb, "b.go") == []
    repo.write("b.go", f"package pay\n\n{CHARGE}")
    assert [(hit.freshness, hit.doubted) for hit in kb.recall("charging twice")] == [("moved", False)]
    assert (len(on(kb, "b.go")), on(kb, "a.go")) == (1, [])


def test_a_copy_that_was_made_before_its_original_was_cut_has_moved(repo, kb, either_size):
    repo.write("a.go", f"package pay\n\n{CHARGE}")
    id = anchored(kb, "Charging twice is possible", "a.go::Charge", type="pitfall")
    repo.commit_all()
    repo.write("b.go", f"package pay\n\n{CHARGE.replace('Charge', 'Bill')}")
    time.sleep(0.05)  # so that the copy is older than the last look
    assert on(kb, "b.go") == on(kb, "b.go") == []
    repo.write("a.go", "package pay\n")
    assert on(kb, "b.go") == [id]


def test_a_line_that_is_cut_and_pasted_ends_the_doubt_at_once(repo, kb, memory):
    repo.write(SESSION, CHANGED)
    assert kb.recall("cookie")[0].doubted
    repo.write("helper.py", SOURCE.replace("Session", "Helper").replace("refresh", "extend"))
    assert not kb.recall("cookie")[0].doubted


def test_a_warm_file_hook_follows_without_a_parser_or_git(repo, kb, memory):
    repo.write("old.py", "def old(): ...\n")
    anchored(kb, "This will be gone", "old.py::old")
    repo.commit_all()
    (repo.root / "old.py").unlink()
    move(repo, SESSION, "login.py")
    time.sleep(0.1)
    report = "import atexit, sys; atexit.register(lambda: print(*{'tree_sitter', 'subprocess'} & sys.modules.keys())); "
    command = [sys.executable, "-c", report + "from navkg.__main__ import main; main()", "hook", "file"]
    assert on(kb, "login.py") == [memory]
    payload = json.dumps({"tool_name": "Read", "tool_input": {"file_path": str(repo.root / "login.py")}})
    said = subprocess.check_output(command, cwd=repo.root, input=payload, text=True)
    assert memory in said
    assert said.endswith("\n\n")


@pytest.fixture
def git_runs(monkeypatch):
    runs, original = [], subprocess.run
    monkeypatch.setattr(
        run.subprocess, "run", lambda command, **options: runs.append(command) or original(command, **options)
    )
    return runs


def test_a_second_verify_reads_no_history(repo, kb, memory, git_runs):
    repo.write(SESSION, CHANGED)
    repo.commit_all()
    first = kb.anchors.verify()
    git_runs.clear()
    assert kb.anchors.verify() == first
    assert [command for command in git_runs if {"log", "cat-file", "grep"} & set(command)] == []


def test_anchors_share_one_search(repo, kb, git_runs):
    for number in range(12):
        repo.write(f"old/m{number}.py", f"def f():\n    return {number}\n")
        repo.memory(f"m{number}", f"summary: About {number}\nanchors: [old/m{number}.py::f]")
    repo.commit_all()
    move(repo, "old", "new")
    repo.commit_all()
    git_runs.clear()
    assert [place(kb, "m7"), set(states(kb).values())] == [("moved", "new/m7.py::f"), {"moved"}]
    assert sum("log" in command for command in git_runs) == 2


@pytest.mark.parametrize(("disk", "stored"), [("NFD", "NFC"), ("NFC", "NFD")])
@pytest.mark.parametrize("target", ["café/menü.py::f", "café/menü.py", "café", "café/*ü.py"])
def test_a_path_in_another_unicode_form_is_the_same_path(repo, kb, disk, stored, target):
    path = unicodedata.normalize(disk, "café/menü.py")
    repo.write(path, "def f(): ...\n")
    repo.memory("a", f"summary: On the menu\nanchors: ['{unicodedata.normalize(stored, target)}']")
    assert (states(kb), on(kb, path)) == ({"a": "fresh"}, ["a"])
