"""Code that a checkout lacks is unknown, not gone."""

import pytest

from navkg.anchors.tree import PARSED_BYTES
from tests.hook.conftest import Agent
from tests.support import Repo

KETTLE = "def brew():\n    print('old')\n    return boil(seconds=90)\n"


@pytest.fixture
def kettle(repo, tmp_path):
    library = Repo.create(tmp_path / "library", init=False)
    library.write("src/kettle.py", KETTLE)
    library.commit_all()
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", str(library.root), "parts/kettle")
    return "parts/kettle/src/kettle.py"


def clone_of(repo, *options):
    repo.commit_all()
    repo.git("clone", "-q", *options, ".", "../mate")
    return Repo(repo.root.parent / "mate")


def states(repo):
    return {(note.freshness, note.doubted) for note in repo.kb.anchors.verify()}


def test_a_submodule_that_was_not_fetched(repo, kb, kettle):
    for anchor in (kettle, f"{kettle}::brew", "parts/kettle/src", "parts", "parts/**/*.py"):
        note = kb.capture(f"It boils for 90 seconds in {anchor}", type="fact", anchors=[anchor])
        if anchor == kettle:
            of_file = note
    mate = clone_of(repo)
    assert states(mate) == {("fresh", False)}
    assert mate.kb.confirm(of_file.id).anchors == of_file.anchors
    (repo.root / kettle).unlink()
    assert kb.show(of_file.id).freshness == "gone"


def test_what_is_deleted_beside_such_a_submodule_is_gone(repo, kb, kettle):
    for path in ("cup.py", "parts/cup.py", "parts/kettle.py"):
        kb.capture(f"{path} has a size", type="fact", anchors=[repo.write(path, "size = 1\n")])
        (repo.root / path).unlink()
    assert states(clone_of(repo)) == {("gone", True)}


def test_a_file_that_has_grown_too_large_to_parse_still_has_its_symbols(repo, kb):
    repo.write("brew.py", KETTLE)
    kb.capture("It boils for 90 seconds", type="fact", anchors=["brew.py::brew"])
    repo.write("brew.py", KETTLE + f"TABLE = '{'0' * PARSED_BYTES}'\n")
    assert states(repo) == {("fresh", False)}


@pytest.mark.parametrize("anchor", ["local.yaml", "build", "build/api.py::call", "build/*.py"])
def test_a_file_that_git_ignores(repo, kb, anchor):
    repo.write(".gitignore", "local.yaml\nbuild/\n")
    for path in ("local.yaml", "sample.yaml"):
        repo.write(path, "port: 8123\n")
    repo.write("build/api.py", "def call():\n    return 8123\n")
    kb.capture("The server listens on 8123", type="fact", anchors=[anchor])
    assert states(clone_of(repo)) == {("fresh", False)}


def test_a_symbol_that_left_an_ignored_file_is_gone(repo, kb):
    repo.write(".gitignore", "api.py\n")
    repo.write("api.py", "def call():\n    return 8123\n")
    kb.capture("The server listens on 8123", type="fact", anchors=["api.py::call"])
    repo.write("api.py", "x = 1\n")
    assert states(repo) == {("gone", True)}


def test_a_name_in_a_file_that_a_sparse_checkout_leaves_out(repo, kb):
    repo.write("app/brew.py", KETTLE)
    repo.write("lib/heat.py", "def wait_for_thermostat():\n    return 1\n")
    note = kb.capture("Call `wait_for_thermostat` before it boils", type="pitfall", anchors=["app/brew.py"])
    assert note.anchors[0].names
    mate = clone_of(repo)
    mate.git("sparse-checkout", "set", ".agent", "app")
    assert states(mate) == {("fresh", False)}


def test_only_a_forbidden_line_that_is_new_to_a_submodule_is_pointed_out(repo, kb, kettle):
    kb.capture("Log through the logger", type="constraint", forbid=["print("], anchors=["parts"])
    repo.commit_all()
    repo.write(kettle, text := f"{KETTLE}print('new')\n")
    written = {"file_path": str(repo.root / kettle), "content": text}
    context = Agent(repo).context("file", tool_name="Write", tool_input=written)
    assert f"{kettle}:4: print('new')" in context and "print('old')" not in context
