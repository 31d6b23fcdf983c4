import json
import os
import re
import sys

import pytest

from navkg.base import limits
from tests.support import Repo, ids


def test_the_main_job(tmp_path):
    repo = Repo.create(tmp_path, init=False)
    assert "navkg capture" in repo.run("init").stdout
    note = repo.json("capture", "The pool times out", "--type", "pitfall", "--body", "-", input="Raise it.\n")
    assert {"id", "kind", "type", "summary", "path", "concepts", "confidence", "resolved"} <= note.keys()
    repo.run("commit")
    assert repo.run("recall", "why", "the pool").stdout == f'- PITFALL: "The pool times out" (90%) {note["id"]}\n'
    reply = repo.run("hook", "prompt", input=json.dumps({"prompt": "Why does the pool time out?"})).stdout
    context = json.loads(reply)["hookSpecificOutput"]["additionalContext"]
    assert note["id"] in context and note["path"] in context
    assert (repo.json("show", note["path"])["body"], repo.git("status", "--short")) == ("Raise it.", "")


def test_init_repeats_safely_and_can_start_tracking_later(repo, navigator):
    before = repo.files()
    repo.run("init")
    assert repo.files() == before
    repo.run("init", "--track-graph")
    assert "graph.json" in repo.git("status", "--short", "--untracked-files")
    before = navigator.files()
    navigator.run("init")
    assert before.items() <= navigator.files().items()


def test_the_project_is_found_from_below_and_by_root_on_either_side(repo, tmp_path):
    repo.memory("a", "summary: Otters")
    (repo.root / "src").mkdir()
    assert ids(repo.json("list", cwd=repo.root / "src")) == ["a"]
    assert ids(repo.json("--root", str(repo.root), "list", cwd=tmp_path)) == ["a"]
    assert ids(repo.json("list", "--root", str(repo.root), cwd=tmp_path)) == ["a"]
    assert repo.json("show", "../.agent/knowledge/memories/learnings/a.md", cwd=repo.root / "src")["id"] == "a"


def test_exit_codes_and_streams(repo, tmp_path):
    assert (repo.run("recall", "nothing").stdout, repo.json("recall", "nothing")) == ("", [])
    assert "mem-404" in repo.json("show", "mem-404", code=1)["error"]
    half = "x" * (limits.QUERY_CHARACTERS // 2 + 1)  # Linux takes no single argument of that size
    assert "limit" in repo.run("query", half, half, code=1).stderr
    assert "recall" in repo.run("recal", code=2).stderr
    repo.run("recall", "--bogus", code=2)
    assert "navkg init" in repo.run("capture", "x", "--type", "pattern", cwd=tmp_path, code=1).stderr


@pytest.mark.parametrize("settings", ["{", "[]", '{"knowledge_graph": {"max_session_memories": "many"}}'])
def test_bad_settings_name_their_file(repo, settings):
    repo.write(".agent/.nav-config.json", settings)
    assert ".nav-config.json" in repo.run("list", code=1).stderr


def test_output_survives_a_legacy_code_page_and_cannot_drive_the_terminal(repo):
    repo.memory("a", 'summary: "日本 → \\e[2Jcleared"')
    printed = repo.run("list", env={**os.environ, "PYTHONIOENCODING": "cp1252"}).stdout
    assert "日本 →" in printed and "\x1b" not in printed


def test_notes_work_without_git(repo, tmp_path):
    environment = {**os.environ, "PATH": str(tmp_path)}
    repo.run("capture", "x", "--type", "pattern", env=environment)
    assert "git is not installed" in repo.run("commit", env=environment, code=1).stderr


def test_text_from_the_editor_is_saved_or_else_kept(repo, monkeypatch, tmp_path):
    script = tmp_path / "editor.py"
    script.write_text("import sys; open(sys.argv[1], 'a').write('Typed by hand')")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {script}")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    note = repo.json("capture", "x", "--type", "pattern", "--edit")
    assert repo.kb.show(note["id"]).body == "Typed by hand"
    refusal = repo.run("capture", "y", "--type", "pattern", "--edit", "--task", "TASK-404", code=1).stderr
    assert (tmp_path / re.search(r"is in (.*)", refusal)[1]).read_text() == "Typed by hand"


def test_help_fits_one_screen(repo):
    lines = repo.run("--help").stdout.splitlines()
    assert (len(lines) <= 24, max(map(len, lines)) <= 80) == (True, True)


def test_shell_completion(repo):
    def completed(words):
        environment = {
            **os.environ,
            "_NAVKG_COMPLETE": "bash_complete",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        return repo.run(env=environment).stdout.split()

    assert completed("navkg reca") == ["plain,recall"]
    assert completed("navkg capture --type pi") == ["plain,pitfall"]
