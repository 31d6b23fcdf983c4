import json
import os
import select
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from navkg import KnowledgeBase
from tests.support import GRAPH, Repo


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """A project that uses Claude Code and Cursor, on a machine that has neither."""
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    repo = Repo.create(tmp_path / "project", init=False)
    repo.write("CLAUDE.md", "- Always run the linter before a commit.\n")
    repo.write(".cursor/mcp.json", "{}")
    return repo


def test_without_a_terminal_init_names_the_hosts_and_wires_none(fresh):
    said = fresh.run("init", input="y\ny\n").stdout
    assert "navkg install claude" in said and "navkg install cursor" in said and "gemini" not in said
    assert "bring in CLAUDE.md" in said and not (fresh.root / ".claude").exists()
    fresh.run("install", "cursor")
    assert fresh.json("init")["hosts"] == ["claude"]


def on_a_terminal(repo, *answers, code=0):
    """Type each answer when its question has come. Returns all that the screen showed."""
    keyboard, terminal = pytest.importorskip("pty").openpty()
    # As its controlling terminal, or Ctrl-C would be only a character. A test run in the background ignores SIGINT.
    start = (
        f"import os, signal, sys; os.login_tty({terminal}); signal.signal(signal.SIGINT, signal.SIG_DFL); "
        "os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"
    )
    command = [sys.executable, "-c", start, "-m", "navkg", "init"]
    with subprocess.Popen(command, cwd=repo.root, pass_fds=[terminal]) as process:
        os.close(terminal)
        screen, waiting = b"", list(answers)
        with suppress(OSError):  # how Linux says that the other side has closed
            while select.select([keyboard], [], [], 60)[0] and (shown := os.read(keyboard, 4096)):
                screen += shown
                if screen.count(b"[Y/n") > len(answers) - len(waiting):
                    os.write(keyboard, waiting.pop(0).encode() if waiting else b"\x03")
        try:
            process.wait(60)
        finally:
            process.kill()
            os.close(keyboard)
    assert (process.returncode, waiting) == (code, []), screen.decode()
    return screen.decode().replace("\r\n", "\n")


@pytest.fixture
def documented(fresh):
    header = "title: Renew the lease early\nsymptoms: ['The pool hangs at `midnight` when it is idle']"
    fresh.write("docs/solutions/lease.md", f"---\n{header}\n---\nRenew it at half its life.\n")
    fresh.write("docs/adr/0001-queue.md", "# Use one queue\n\n## Context\nx\n\n## Decision\nOne queue.\n")
    return fresh


def test_on_a_terminal_two_keys_are_the_whole_adoption(documented):
    screen = on_a_terminal(documented, "\n", "\n")
    assert "navkg hook" in documented.read(".claude/settings.json") and "navkg" in documented.read(".cursor/mcp.json")
    assert sorted(note.type or note.kind for note in documented.kb.list()) == ["pattern", "system", "system"]
    command, answer = screen.partition("\n$ navkg ")[2].split("\n\n")[0].split("\n", 1)
    assert "Renew the lease early" in answer and documented.run(*shlex.split(command)).stdout.startswith(answer)
    assert documented.kb.upkeep.health().ok and "navkg import" not in screen
    before = documented.files()
    assert "Found a knowledge base" in on_a_terminal(documented) and documented.files() == before


def test_with_no_agent_in_sight_init_says_how_to_wire_one(fresh, tmp_path):
    bare = Repo.create(tmp_path / "bare", init=False)
    assert "navkg install claude" in on_a_terminal(bare)
    bare.run("install", "codex")
    assert "navkg install claude" not in bare.run("init").stdout


def test_the_question_that_init_tries_is_a_whole_one(fresh):
    rambling = "A worker that was started before the deploy goes on to read the old queue for as long as it lives"
    for name, day, symptom in (("workers", 9, rambling), ("lease", 1, "The lease is never renewed")):
        fresh.write(
            f"docs/solutions/{name}.md", f"---\ndate: 2026-01-0{day}\nsymptoms: [{symptom}]\n---\n# On {name}\n"
        )
    assert '$ navkg query "The lease is never renewed"' in on_a_terminal(fresh, "1\n", "n\n")


def test_history_fills_the_inbox_on_a_terminal_and_off_it(fresh):
    fresh.write("src/pool.py", "def lease():\n    return 60\n")
    fresh.commit_all("Add the pool")
    fresh.write("src/pool.py", "def lease():\n    return 30\n")
    cause = "The proxy drops idle connections after 45 seconds, so a longer lease caused writes to a closed socket."
    fresh.commit_all(f"Fix lost writes when the pool is idle\n\n{cause}")
    assert "proposals" not in fresh.json("init", "--dry-run") and fresh.json("inbox") == []
    assert on_a_terminal(fresh, "n\n", "n\n").endswith('Ask your agent: "work through the navkg inbox"\n')
    assert fresh.json("init")["proposals"] == len(fresh.json("inbox")) == 1
    assert "work through the navkg inbox" in fresh.run("init").stdout


def test_numbers_take_some_and_a_slip_is_asked_again(documented):
    screen = on_a_terminal(documented, "7\n", "2\n", "1\n")
    assert [note.path for note in documented.kb.list()] == ["docs/adr/0001-queue.md"]
    assert "navkg hook" in documented.read(".claude/settings.json") and documented.read(".cursor/mcp.json") == "{}"
    assert "navkg install cursor" in screen and "navkg install claude" not in screen and "bring in CLAUDE.md" in screen


def test_no_starts_an_empty_base_whose_settings_get_the_offer_again(documented):
    before = documented.files()
    on_a_terminal(documented, "n\n", "no\n")
    assert {path: data for path, data in documented.files().items() if not path.startswith(".agent/")} == before
    assert documented.kb.list() == [] and documented.kb.upkeep.health().ok
    on_a_terminal(documented, "1 2\n", "n\n")
    assert len(documented.kb.list()) == 2


@pytest.mark.parametrize("answers", [["\x03"], ["y\n", "\x03"], ["\x04"]])
def test_leaving_at_a_question_leaves_no_trace(documented, answers):
    before = documented.files()
    assert "Nothing was changed" in on_a_terminal(documented, *answers, code=130)
    assert documented.files() == before and not (documented.root / ".agent").exists()


def test_nor_does_leaving_the_first_build(documented):
    def interrupt(label, done, total):
        if label == "Reading notes" and total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        KnowledgeBase(documented.root, on_progress=interrupt).init()
    assert not (documented.root / ".agent").exists()


def test_a_navigator_graph_is_taken_over_only_on_a_yes(fresh):
    (fresh.root / "CLAUDE.md").unlink()
    memory = {"type": "pitfall", "summary": "The dock clock drifts in winter", "confidence": 0.9}
    fresh.write(GRAPH, json.dumps({"version": "1.0.0", "nodes": {"memories": {"mem-001": memory}}, "edges": []}))
    fresh.configure()
    on_a_terminal(fresh, "n\n", "n\n")
    assert "navkg_format" not in fresh.graph()
    screen = on_a_terminal(fresh, "\n", "n\n")
    assert "navkg_format" in fresh.graph() and "Turn Navigator's knowledge graph off" in screen and "mem-001" in screen


def test_commit_says_which_of_installs_files_it_left(fresh):
    fresh.run("init")
    fresh.run("install", "claude")
    assert "git add .claude/settings.json .mcp.json CLAUDE.md" in fresh.run("commit").stderr
    fresh.commit_all()
    fresh.write("CLAUDE.md", fresh.read("CLAUDE.md") + "More.\n")
    assert fresh.run("commit").stderr == ""


def test_from_a_subfolder_init_says_where_the_base_is(fresh):
    said = fresh.run("init", cwd=fresh.root / ".cursor").stdout
    assert f"in {fresh.root.resolve() / '.agent'}/" in said


def test_init_says_how_to_index_a_readme_that_the_settings_leave_out(fresh):
    fresh.configure()
    fresh.write("README.md", "# Ferry\n")
    assert "knowledge_graph.include" in fresh.run("init").stderr
