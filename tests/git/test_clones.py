"""Sparse checkouts, partial clones and SHA-256 repositories."""

import json

import pytest

from tests.support import Repo, ids


@pytest.fixture
def origin(repo):
    repo.write("src/a.py", "a = 1\n")
    repo.write("lib/b.py", "def f():\n    return 1\n")
    repo.note = repo.kb.capture("Version 0", type="pitfall", anchors=["lib/b.py::f", "lib/*.py", "lib"])
    repo.commit_all()
    for number in range(1, 5):
        repo.write(repo.note.path, repo.read(repo.note.path).replace(f"Version {number - 1}", f"Version {number}"))
        repo.commit_all()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")  # before git 2.26, a lazy fetch needs it
    return repo


def clone(origin, *options):
    origin.git("clone", "-q", *options, origin.root.as_uri(), "../clone")
    return Repo(origin.root.parent / "clone")


def fetches(repo):
    return len(list((repo.root / ".git/objects/pack").glob("*.promisor")))


def test_init_does_not_replace_what_a_sparse_checkout_leaves_out(origin):
    sparse = clone(origin)
    sparse.git("sparse-checkout", "set", "src")
    for command in (["init"], ["capture", "A fact", "--type", "fact"]):
        assert "git sparse-checkout add .agent" in sparse.run(*command, code=1).stderr
    assert not (sparse.root / ".agent").exists()


@pytest.mark.parametrize(("options", "expected"), [((), "changed"), (("--filter=blob:none",), "fresh")])
def test_code_outside_the_cone_is_not_gone(origin, options, expected):
    origin.write("lib/b.py", "def f():\n    return 2\n")
    origin.commit_all()
    sparse = clone(origin, "--sparse", *options)
    sparse.git("sparse-checkout", "set", "src", ".agent")
    assert sparse.json("show", origin.note.id)["freshness"] == expected


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_has_its_history(origin, kind):
    partial = clone(origin, f"--filter={kind}")
    before = fetches(partial)
    assert partial.json("list", "--as-of", "HEAD~4")[0]["summary"] == "Version 0"
    assert partial.json("history", origin.note.id) == origin.json("history", origin.note.id)
    assert kind == "tree:0" or fetches(partial) == before + 2


def test_a_partial_clone_says_why_it_cannot_fetch(origin, tmp_path):
    partial = clone(origin, "--filter=blob:none")
    partial.git("config", "remote.origin.url", str(tmp_path / "nowhere"))
    for command in (["history", origin.note.id], ["list", "--as-of", "HEAD~4"]):
        assert "partial clone" in partial.run(*command, code=1).stderr
    partial.git("config", "remote.origin.uploadpack", f"touch {tmp_path}/ran; false")
    assert "remote.origin.uploadpack" in partial.run("history", origin.note.id, code=1).stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_init_never_fetches_and_names_what_does(origin, kind):
    for number in (2, 3):
        origin.write("lib/b.py", f"def f():\n    return {number}\n")
        origin.commit_all(
            f"Fix total {number}\n\nThe gateway takes whole cents, so it failed because floats round down."
        )
    partial = clone(origin, f"--filter={kind}")
    before = fetches(partial)
    assert "`navkg learn` fetches it" in partial.run("init").stderr and fetches(partial) == before
    partial.run("learn")
    assert kind == "blob:none" or fetches(partial) > before


def test_a_hook_never_fetches(origin):
    origin.write("lib/b.py", "def g():\n    return 2\n")
    origin.commit_all()
    partial = clone(origin, "--filter=blob:none")
    before = fetches(partial)
    assert (
        "Version 4" in partial.run("hook", "file", input=json.dumps({"tool_input": {"file_path": "lib/b.py"}})).stdout
    )
    assert fetches(partial) == before


def test_a_source_may_use_sha_256(repo, tmp_path):
    repo.git("init", "-q", "--object-format=sha256", str(tmp_path / "other"))
    other = Repo(tmp_path / "other")
    other.memory("rounding", "id: mem-1\nsummary: Invoices round half up")
    other.commit_all()
    repo.run("source", "add", "org", other.root.as_uri(), "--shared")
    repo.run("source", "sync")
    assert ids(repo.json("recall", "invoices round half up")) == ["org:mem-1"]
