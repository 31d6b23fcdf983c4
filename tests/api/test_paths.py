"""The API's paths are from the root, and the command line's from the current folder."""

import pytest


@pytest.fixture
def inside(repo, monkeypatch):
    for folder in ("", "src/"):
        repo.write(f"{folder}util.py", "def helper():\n    return 1\n")
        repo.write(f"{folder}CLAUDE.md", f"- Always run the tests of the {folder or 'root'} folder first\n")
    repo.write("src/only.py", "")
    repo.write("top.py", "")
    monkeypatch.chdir(repo.root / "src")
    return repo


def anchored(note):
    return [anchor.path for anchor in note.anchors]


def test_the_api_reads_a_path_from_the_root(inside):
    kb = inside.kb
    note = kb.capture("The helper returns one", anchors=["util.py"])
    assert anchored(note) == ["util.py"]
    assert [hit.id for hit in kb.recall(files=["util.py"])] == [note.id]
    assert kb.code.relations("util.py::helper").node.path == "util.py"
    assert kb.code.extract("util.py").path == "util.py"
    kb.imports.path("CLAUDE.md")
    assert "root folder" in kb.recall("run the tests")[0].summary


def test_the_command_line_reads_it_from_the_current_folder(inside):
    note = inside.json("capture", "It returns one", "--type", "fact", "--anchor", "util.py", cwd=inside.root / "src")
    assert note["anchors"][0]["path"] == "src/util.py"


def test_a_path_that_exists_only_from_the_other_place_is_taken_from_there(inside):
    assert anchored(inside.kb.capture("Two files", anchors=["only.py", "../top.py"])) == ["src/only.py", "top.py"]
    note = inside.json("capture", "One file", "--type", "fact", "--anchor", "top.py", cwd=inside.root / "src")
    assert note["anchors"][0]["path"] == "top.py"
