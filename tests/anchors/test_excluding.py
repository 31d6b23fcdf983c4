"""An anchor that excludes, in every use of anchors."""

import pytest

from navkg import InvalidInputError
from tests.rules.test_forbid import ban, blocked, told

FILES = ("src/a.py", "src/b.py", "src/gen/g.py", "src/a_test.py", "top.py")


@pytest.fixture
def code(repo):
    for path in FILES:
        repo.write(path, f"name = {path!r}\n")
    repo.commit_all()
    return repo


def reached(repo, files=FILES):
    return [path for path in files if repo.kb.recall(files=[path])]


@pytest.mark.parametrize("type", ["constraint", "pitfall"])
@pytest.mark.parametrize(
    ("anchors", "files"),
    [
        (["src", "!src/gen", "!**/*_test.py"], ["src/a.py", "src/b.py"]),
        (["!src/gen/**", "src/**/*.py"], ["src/a.py", "src/b.py", "src/a_test.py"]),
        (["!src"], ["top.py"]),
    ],
)
def test_recall_and_the_file_hook_pass_over_what_is_excluded(code, type, anchors, files):
    code.kb.capture("Sort imports", type, anchors=anchors)
    assert reached(code) == files
    assert not told(code, "src/gen/g.py", "", edited=False)
    assert "Sort imports" in told(code, files[0], "", edited=False)


def test_a_forbidden_text_is_allowed_there_also_after_the_folder_moves(code):
    note = ban(code, "src", "!src/gen")
    code.commit_all()
    code.git("mv", "src", "lib")
    code.commit_all()
    for path in ("lib/gen/new.py", "lib/new.py"):
        code.write(path, "print(1)\n")
    assert blocked(code) == [("lib/new.py", 1)]
    assert reached(code, ["lib/a.py", "lib/gen/g.py"]) == ["lib/a.py"]
    code.kb.anchors.verify(execute=True)
    assert "lib !lib/gen" in code.run("show", note.id).stdout


def test_an_exclusion_is_added_kept_and_lifted(code):
    id = code.kb.capture("Sort imports", "pattern", anchors=["src"]).id
    code.kb.anchors.add(id, ["!src/gen"])
    code.kb.anchors.add(id, ["src"])
    code.kb.confirm(id)
    assert "src/gen/g.py" not in reached(code)
    code.kb.anchors.remove(id, ["!src/gen"])
    assert reached(code) == list(FILES[:4])


@pytest.mark.parametrize("anchors", [["top.py", "!src"], ["src", "!docs"], ["src", "!"], ["src", "!src/a.py::name"]])
def test_an_exclusion_that_can_exclude_nothing_is_refused(code, anchors):
    with pytest.raises(InvalidInputError, match="exclude"):
        code.kb.capture("Sort imports", "pattern", anchors=anchors)


def test_a_name_that_starts_with_the_mark_is_still_a_name(code):
    code.write("!src/a.py", "x = 1\n")
    code.memory("old", "summary: Stored earlier\nanchors:\n  - path: '!src'\n  - path: src")
    code.kb.capture("Typed today", "pattern", anchors=["!src/a.py"])
    assert len(code.kb.recall(files=["!src/a.py"])) == 2
    assert reached(code) == list(FILES[:4])


def test_health_names_a_rule_that_can_never_apply(code):
    code.write(".claude/rules/a.md", "---\npaths: [server/**]\n---\n- Never block the loop\n")
    code.kb.imports.path()
    code.kb.capture("Sort imports", "pattern", anchors=["src/gen", "!**/*.py"])
    code.kb.capture("Keep names short", "pattern", anchors=["src", "!src/gen"])
    code.memory("hand", "summary: By hand\nanchors: [src/**, '!src/gen/**']")
    messages = [one.message for one in code.kb.upkeep.health().findings if one.code == "never-applies"]
    assert len(messages) == 3
    assert all(part in "".join(messages) for part in ("server/**", "src/gen !**/*.py", "!src/gen/** is read as a name"))
