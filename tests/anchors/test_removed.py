"""The shortcuts of the commit check give the answers that the long way does."""

import random
from pathlib import Path

import pytest

from navkg.anchors import verify
from navkg.anchors.evidence import lines
from navkg.git import grep
from navkg.symbols.read import symbols

CLIENT = "def upload(file):\n    return send(file, timeout=30)\n"
POLICY = "def retry_policy(attempts):\n    pause = attempts * 2\n    return backoff(pause)\n"


@pytest.fixture
def naming(repo, kb):
    """A memory about one file that names a function in another."""
    repo.write("client.py", CLIENT)
    repo.write("policy.py", POLICY)
    note = kb.capture("An upload has a timeout of 30, and no `retry_policy`", "fact", anchors=["client.py::upload"])
    repo.commit_all()
    return note


def affected(repo):
    repo.git("add", "-A")
    return [note.id for note in repo.kb.upkeep.check_staged().affected]


@pytest.mark.parametrize("new", ["tests/policy.py", "policy.md"])
def test_a_file_that_moves_out_of_the_code_takes_its_names_along(repo, naming, new):
    repo.git("rm", "-q", "policy.py")
    repo.write(new, POLICY)
    assert affected(repo) == [naming.id]


@pytest.mark.parametrize("text", [POLICY, POLICY.replace("return backoff", "return 1 + backoff")])
def test_a_rename_judges_no_memory_about_other_code(repo, naming, monkeypatch, text):
    repo.git("rm", "-q", "policy.py")
    repo.write("lib/retries.py", text)
    monkeypatch.setattr(verify, "judged", lambda *_: pytest.fail("a memory was judged"))
    assert affected(repo) == []


def test_a_name_that_goes_during_a_rename_is_missed(repo, naming):
    repo.git("rm", "-q", "policy.py")
    repo.write("lib/retries.py", POLICY.replace("retry_policy", "pauses"))
    assert affected(repo) == [naming.id]


def test_evidence_that_was_wrapped_elsewhere_is_missed_when_one_of_its_lines_goes(repo, naming):
    wrapped = "def post(file):\n    return send(\n        file,  # as it is\n        timeout=30,\n    )\n"
    repo.write("client.py", "def upload(file):\n    return post(file)\n")
    repo.write("post.py", wrapped)
    repo.commit_all()
    repo.write("post.py", wrapped.replace("file,  # as it is", "packed,"))
    assert affected(repo) == [naming.id]


def test_a_line_is_found_in_a_stretch_as_in_the_whole_file(monkeypatch):
    source = Path(random.__file__).read_bytes()
    in_stretches, whole = lines.Text("a.py", source), lines.Text("a.py", source)
    wanted = random.Random(1).sample([line.code for line in whole.lines if line.code], 150)
    monkeypatch.setattr(lines, "_LINES_PER_STRETCH", len(source))
    expected = [whole.find(line) for line in wanted]
    monkeypatch.setattr(lines, "_LINES_PER_STRETCH", 0)
    assert [in_stretches.find(line) for line in wanted] == expected
    assert sum(map(bool, expected)) > 100


def test_kept_files_answer_as_git_does(repo):
    for path, text in {
        "a.py": "needle",
        "b/é.py": "a needle",
        "c.py": "hay",
        "d.bin": "needle\0",
        "e.lock": "needle",
    }.items():
        repo.write(path, text)
    repo.write(".gitattributes", "*.lock -diff\n")
    repo.commit_all()
    committed = grep.Committed(str(repo.root))
    assert [committed.files_with(["needle"], "HEAD") for _ in range(4)] == [["a.py", "b/é.py"]] * 4


def test_a_line_that_is_as_it_was_stands_where_its_tokens_do():
    text = lines.Text("a.py", Path(random.__file__).read_bytes())
    for line in random.Random(2).sample([line for line in text.lines if line.code], 200):
        for region in ({line.number}, {line.number + 1}):
            assert text.stands_in(line.code, region) == bool(region.intersection(text.find(line.code))), line


@pytest.mark.parametrize(
    ("change", "is_doubted"),
    [
        ({"client.py": CLIENT.replace("30", "60")}, True),
        (
            {"client.py": "def upload(file):\n    return post(file)\n", "post.py": CLIENT.replace("upload", "post")},
            False,
        ),
        ({"client.py": CLIENT.replace("    return", "    log(file)\n    return")}, False),
        ({"client.py": CLIENT.replace("    return", "    log(file)\n    return"), "policy.py": "pause = 2\n"}, True),
    ],
)
def test_evidence_from_the_history_is_judged_by_the_changed_files_as_by_all(repo, kb, change, is_doubted):
    for path, text in {"client.py": CLIENT, "twin.py": CLIENT, "policy.py": POLICY}.items():
        repo.write(path, text)
    pinned = symbols("client.py", CLIENT.encode())[0].fingerprint
    anchor = f"anchors:\n  - path: client.py\n    symbol: upload\n    fingerprint: '{pinned}'"
    repo.memory("old", f"summary: An upload has a timeout of 30, and no `retry_policy`\n{anchor}")
    repo.commit_all()
    for path, text in change.items():
        repo.write(path, text)
    repo.git("add", "-A")
    [staged], [on_disk] = kb.upkeep.check_staged().affected, kb.anchors.verify()
    assert (staged.doubted, staged.reason) == (is_doubted, on_disk.reason)


def test_a_tracked_file_that_an_ignore_rule_matches_is_followed_before_its_move_is_committed(repo, naming):
    repo.write(".gitignore", "client.py\n")
    repo.git("mv", "client.py", "sender.py")
    assert [note.freshness for note in repo.kb.anchors.verify()] == ["moved"]
