"""What a door can do, a Python program can. `lint-imports` keeps the doors from the modules behind the API."""

import ast
from pathlib import Path

import pytest

import navkg
from navkg import InvalidInputError, NotFoundError
from navkg.base.errors import Remedy
from navkg.mcp.server import _REMEDIES
from tests.support import ids

PACKAGE = Path(navkg.__file__).parent


def test_no_door_takes_a_session_or_opens_a_project():
    files = [*PACKAGE.glob("cli/*.py"), *PACKAGE.glob("mcp/*.py")]
    found = [
        f"{file}:{node.lineno}"
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if getattr(node, "attr", None) == "_session" or getattr(node, "id", None) in ("Project", "Session")
    ]
    assert files and found == []


def test_the_server_has_its_own_words_for_every_remedy():
    assert _REMEDIES.keys() == set(Remedy)


def test_an_error_is_worded_for_the_command_line_and_keeps_its_parts(kb):
    with pytest.raises(NotFoundError, match=r"'mem-404'; `navkg query TEXT` finds ids$") as caught:
        kb.show("mem-404")
    assert (caught.value.cause, caught.value.remedy) == ("no note has the id or path 'mem-404'", Remedy.FIND_NOTE)


def test_several_memories_are_confirmed_or_resolved_all_or_none(repo, kb):
    both = [kb.capture("Builds take a minute").id, kb.capture("My port is 8443", personal="private").id]
    before = repo.files()
    for change in (kb.confirm_all, kb.resolve_all):
        with pytest.raises(NotFoundError):
            change([*both, "mem-404"])
    assert repo.files() == before
    assert [note.confidence for note in kb.confirm_all(both)] == [0.95, 0.95]
    assert ids(kb.resolve_all(both, reason="Moved")) == both and kb.list() == []


def test_a_task_is_made_with_a_body_and_found_again_only_on_request(kb):
    content = {"body": "Rotate them monthly.", "criteria": ["Old keys fail"]}
    task = kb.new("task", "Rotate the keys", **content)
    assert "Rotate them monthly.\n\n## Acceptance criteria\n\n- [ ] Old keys fail" in kb.show(task.id).body
    again = kb.new("task", "Rotate the keys", reuse=True, **content)
    assert (again.id, again.is_new, task.is_new) == (task.id, False, True)
    assert kb.new("task", "Rotate the keys", **content).id != task.id


def test_a_recall_is_worded_for_an_agent(kb):
    note = kb.capture("The pool times out under 20 workers", "pitfall")
    assert note.id in kb.recall_text("why does the pool time out", cap=2_000)
    assert kb.recall_text("zebras", cap=2_000) == ""
    with pytest.raises(InvalidInputError, match="the limit"):
        kb.recall_text("pool", limit=-1, cap=2_000)
