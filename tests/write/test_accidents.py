"""No edit destroys by accident."""

import os
import sys

import click
import pytest

from navkg import InvalidInputError, cli
from navkg.cli.app import navkg
from navkg.mcp.writing import WritingTools
from tests.support import ids


@pytest.fixture
def note(kb):
    return kb.capture("Kilns cool overnight", "pitfall", body="Open it late.\nNot early.")


def test_blank_input_is_refused_and_an_empty_body_says_what_went(repo, note):
    assert "blank" in repo.run("edit", note.id, "--body", "-", input="\ufeff \r\n", code=1).stderr
    assert "2 lines, 24 characters" in repo.run("edit", note.id, "--body", "").stderr
    assert repo.kb.show(note.id).body == ""


def test_a_pasted_header_is_left_out_but_text_between_rules_stays(repo, kb, note):
    before = repo.read(note.path)
    kb.edit(note.id, body=f"\n{before}More.".replace("\n", "\r\n"))
    assert repo.read(note.path) == f"{before}More.\n"
    assert kb.show(kb.capture("A copy", body=before).id).body == "Open it late.\nNot early."
    kb.edit(note.id, body="---\nWarning: hot\n---\nText")
    assert "Warning: hot" in kb.show(note.id).body


def test_append_adds_lines_and_changes_none(repo, kb):
    path = repo.write(".agent/knowledge/memories/facts/a.md", "# Bees swarm\r\n\r\nIn May.")
    repo.run("edit", path, "--append", "One.", "--append", "-", input="Two.\n")
    WritingTools(str(repo.root), None).edit(path, append="Three.")
    assert repo.read(path) == "# Bees swarm\r\n\r\nIn May.\r\n\r\nOne.\r\n\r\nTwo.\r\n\r\nThree.\r\n"
    with pytest.raises(InvalidInputError, match="append"):
        kb.edit(path, append="Four.", body="")


def test_a_body_that_changed_while_the_editor_was_open_stays_and_so_does_the_draft(repo, note, tmp_path):
    (script := tmp_path / "editor.py").write_text(
        f"import sys, navkg\nnavkg.KnowledgeBase().edit({note.id!r}, append='Theirs')\n"
        "open(sys.argv[1], 'a').write('Mine')"
    )
    environment = {**os.environ, "VISUAL": f"{sys.executable} {script}", "TMPDIR": str(tmp_path)}
    message = repo.run("edit", note.id, "--edit", code=1, env=environment).stderr
    (draft,) = tmp_path.glob("navkg-*.md")
    assert str(draft) in message
    assert draft.read_text().endswith("Mine")
    assert repo.kb.show(note.id).body.endswith("Theirs")


def test_every_option_keeps_all_its_values_or_refuses_a_second(capsys):
    def options(command, words):
        yield from ((words, param) for param in command.params if isinstance(param, click.Option))
        context = click.Context(command)
        for name in command.list_commands(context) if isinstance(command, click.Group) else ():
            yield from options(command.get_command(context, name), [*words, name])

    single = [
        (words, option.opts[0]) for words, option in options(navkg, []) if not (option.multiple or option.is_flag)
    ]
    assert len(single) > 100
    for words, flag in single:
        assert cli.run([*words, flag, "1", f"{flag}=2"]) == 2
        assert f"{flag} takes one value" in capsys.readouterr().err, words
    assert cli.run(["--root", ".", "list", "--root", ".."]) == 2


def test_each_superseded_memory_is_retired(repo, kb, note):
    other = kb.capture("Kilns cool in an hour")
    new = repo.json("capture", "It depends", "--type", "fact", "--supersedes", note.id, "--supersedes", other.id)
    assert ids(kb.list(kind="memory")) == [new["id"]]


def test_facts_that_differ_in_case_are_both_kept_imported_and_shown(repo, kb):
    kb.capture("Run sift with -d to clean the bins", "fact")
    assert kb.capture("Run sift with -D to clean the bins", "fact").is_new
    assert all(flag in kb.context("sift clean bins").text for flag in ("-d ", "-D "))
    repo.write(
        "rules.md", "# Rules\n\n- Always run prune with -x before a push\n- Always run prune with -X before a push\n"
    )
    assert len(repo.json("import", "rules.md", "--from", "rules")["added"]) == 2


def test_a_note_that_git_ignores_is_not_moved_into_view(repo, kb, note):
    repo.write(".git/info/exclude", f"/{note.path}\n")
    with pytest.raises(InvalidInputError, match="would commit"):
        kb.resolve(note.id)
    repo.write(".git/info/exclude", note.path.rpartition("/")[2].removesuffix(".md") + "*\n")
    assert kb.resolve(note.id).resolved


def test_a_path_in_another_worktree_is_the_projects_own_over_mcp(repo, tmp_path):
    repo.write("scale.py", "def weigh(): pass\n")
    repo.commit_all()
    for name, tree in {"inside": repo.root / ".trees/a", "beside": tmp_path / "b"}.items():
        repo.git("worktree", "add", "-q", str(tree))
        WritingTools(str(repo.root), None).capture(name, "fact", anchors=[f"{tree}/scale.py::weigh"])
    assert [repo.kb.show(found.id).anchors[0].path for found in repo.kb.list(kind="memory")] == ["scale.py"] * 2
