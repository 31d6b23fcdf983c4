"""A memory is doubted when its evidence goes, and only then."""

import subprocess

import pytest

from navkg.anchors.evidence import search
from navkg.base.errors import InvalidInputError, NotFoundError, SecretError
from navkg.render import anchors as render
from navkg.render.history import as_annotations, as_text
from navkg.upkeep.precommit import check_staged
from tests.anchors.project import shallow_clone

SOURCE = """\
CHUNK = 512


def upload(file):
    log.info("uploading with a timeout")
    size = len(file)
    response = post(file, timeout=30)
    return response


def download(url):
    return get(url)
"""
LINE = "response = post(file, timeout=30)"
SUMMARY = "The upload timeout is 30 seconds"
SLOWER = SOURCE.replace("=30", "=60")
DISTURBED = SOURCE.replace("len(file)", "file.size").replace("with a timeout", "now")
REASON = f"`{LINE}` is now `response = post(file, timeout=60)` in net.py"


@pytest.fixture
def note(repo, kb):
    repo.write("net.py", SOURCE)
    note = kb.capture(SUMMARY, "fact", anchors=["net.py::upload"])
    repo.commit_all()
    return note


def reason(kb, id):
    """The same from a quick read and from `verify`."""
    (checked,) = kb.anchors.verify([id])
    shown = kb.show(id).to_json()
    assert (shown["doubted"], shown.get("reason")) == (checked.doubted, checked.reason)
    return checked.reason


def test_capture_stores_the_line_readably(repo, note):
    assert f'    evidence:\n      - "{LINE}"\n' in repo.read(note.path)
    assert f"| {LINE}" in render.evidence_below(note)
    assert note.to_json()["doubted"] is False


def test_only_a_change_to_the_evidence_doubts_marks_and_sinks(repo, kb, note):
    score = kb.recall(SUMMARY)[0].score
    repo.write("net.py", DISTURBED)
    (hit,) = kb.recall(SUMMARY)
    assert (hit.freshness, hit.doubted, hit.score) == ("changed", False, score)
    assert "changed" not in kb.context(SUMMARY).text
    assert kb.anchors.verify(doubted=True) == [] and "mem-" not in as_text(kb.history.diff("HEAD"))
    repo.write("net.py", SLOWER)
    assert reason(kb, note.id) == REASON
    assert kb.recall(SUMMARY)[0].score == score / 2
    assert REASON in (text := kb.context(SUMMARY).text) and text.count("navkg confirm") == 1
    assert f"- {LINE}" in render.verified(kb.anchors.verify(doubted=True), False)
    assert "::warning" in as_annotations(kb.history.diff("HEAD"))
    health = kb.upkeep.health()
    assert (health.ok, health.score, [found.code for found in health.findings]) == (True, 100, ["doubted"])
    assert kb.confirm(note.id).anchors[0].evidence == (LINE.replace("30", "60"),)
    assert reason(kb, note.id) is None


def test_verify_fails_only_for_doubt(repo, note):
    repo.write("net.py", DISTURBED)
    repo.run("verify", "--check")
    assert repo.json("verify", "--check", "--doubted") == []
    repo.write("net.py", SLOWER)
    repo.run("verify", "--check", code=1)


@pytest.mark.parametrize("path", ["net.py", "lib/http.py"])
def test_evidence_that_moved_holds_until_it_changes_there(repo, kb, note, path):
    emptied = SOURCE.replace(LINE, "response = send(file)")
    helper = (emptied if path == "net.py" else "") + f"\n\ndef send(file):\n    {LINE}\n    return response\n"
    repo.write("net.py", emptied)
    repo.write(path, helper)
    assert reason(kb, note.id) is None
    repo.write(path, helper.replace("=30", "=60"))
    assert reason(kb, note.id)


@pytest.mark.parametrize("path", ["old.py", "tests/test_net.py", "README.md"])
def test_a_copy_is_no_move_even_without_history(repo, kb, tmp_path, path):
    repo.write("net.py", SOURCE)
    repo.write(path, f"def other(file):\n    {LINE}\n")
    id = kb.capture(SUMMARY, "fact", anchors=["net.py::upload"]).id
    repo.write("net.py", SLOWER)
    repo.commit_all()
    assert reason(shallow_clone(repo, tmp_path / "clone").kb, id) == REASON


def test_a_name_that_goes_from_another_file_doubts_and_the_commit_says_so(repo, kb):
    repo.write("net.py", SOURCE)
    repo.write("jobs.py", "def sweep_parts():\n    pass\n")
    id = kb.capture(f"{SUMMARY}, before sweep_parts() or `os.nice`", "fact", anchors=["net.py::upload"]).id
    repo.commit_all()
    assert reason(kb, id) is None
    repo.write("jobs.py", "# sweep_parts is no more\n")
    assert reason(kb, id) == "it names `sweep_parts`, which the code no longer has"
    repo.git("add", "-A")
    check = check_staged(kb._session.project())
    assert not check.blocking and "sweep_parts" in "".join(render.in_commit(check.affected))


def test_with_nothing_to_go_by_any_change_doubts_and_unwatched_none(repo, kb):
    repo.write("net.py", SOURCE)
    vague = kb.capture("Ask the platform team first", anchors=["net.py::upload"]).id
    unwatched = kb.capture(SUMMARY, anchors=["net.py::upload"], watch=False).id
    repo.write("net.py", DISTURBED)
    assert reason(kb, vague) == "net.py::upload changed"
    kb.confirm(unwatched)
    assert unwatched in [hit.id for hit in kb.recall(files=["net.py"])]
    (repo.root / "net.py").unlink()
    assert reason(kb, unwatched) is None


@pytest.mark.parametrize(
    ("anchor", "given", "evidence"),
    [
        ("net.py::upload", "len(file)", ("size = len(file)",)),
        ("net.py::upload", "net.py:6-7", ("size = len(file)", LINE)),
        ("net.py::upload", "6-6", ("size = len(file)",)),
        ("net.py:6-7", (), ("size = len(file)", LINE)),
        ("net.py::upload", "CHUNK=512", ("CHUNK = 512",)),
    ],
)
def test_evidence_can_be_given(repo, kb, anchor, given, evidence):
    repo.write("net.py", SOURCE)
    note = kb.capture(SUMMARY, anchors=[anchor], evidence=given)
    assert [(one.symbol, one.evidence) for one in note.anchors] == [("upload", evidence)]
    assert kb.confirm(note.id).anchors == note.anchors
    repo.write("net.py", SOURCE.replace("len(file)", "0").replace("512", "64"))
    assert reason(kb, note.id)


def test_evidence_that_is_absent_or_secret_is_refused(repo, kb):
    repo.write("net.py", SOURCE + 'PASSWORD = "hunter2"\n')
    repo.write(".gitignore", ".env\n")
    repo.write(".env", "UPLOAD_TIMEOUT=30\n")
    for error, anchors, given in (
        (NotFoundError, ["net.py"], "timeout=45"),
        (SecretError, ["net.py"], "PASSWORD"),
        (InvalidInputError, [".env"], "UPLOAD_TIMEOUT"),
        (InvalidInputError, [], "timeout=30"),
    ):
        with pytest.raises(error):
            kb.capture(SUMMARY, anchors=anchors, evidence=given)
    assert kb.capture(SUMMARY, anchors=[".env"]).anchors[0].evidence == ()


def test_a_memory_stored_without_evidence_gets_it_from_history(repo, kb, note, tmp_path):
    repo.write(note.path, repo.read(note.path).replace(f'    evidence:\n      - "{LINE}"\n', ""))
    repo.write("net.py", DISTURBED)
    repo.commit_all()
    before = repo.files()
    assert reason(kb, note.id) is None
    assert reason(shallow_clone(repo, tmp_path / "clone").kb, note.id) == "net.py::upload changed"
    assert repo.files() == before
    repo.write("net.py", SLOWER)
    assert reason(kb, note.id) == REASON


@pytest.mark.parametrize("source", [DISTURBED, SLOWER])
def test_a_second_read_searches_nothing_and_runs_git_only_for_a_doubt(repo, kb, note, monkeypatch, source):
    repo.write("net.py", source)
    first = kb.show(note.id)
    if not first.doubted:
        monkeypatch.delattr(subprocess, "run")
    monkeypatch.delattr(search.Search, "text")
    assert kb.show(note.id) == first


def test_suggest_reads_files_and_doubts_what_is_no_longer_there(repo, kb):
    repo.write("net.py", SOURCE)
    repo.memory("listed", "id: listed\nsummary: Big bodies are slow\nfiles: [net.py]")
    stale = kb.capture('upload() in net.py sends the "X-Resume" header').id
    sound = kb.capture("upload() in net.py must never call eval()").id
    offered = {note.id: note for note in kb.anchors.suggest(execute=True)}
    assert [anchor.path for anchor in offered["listed"].suggested] == ["net.py"]
    assert offered[stale].reason == reason(kb, stale) == "it names `X-Resume`, which the code no longer has"
    assert reason(kb, sound) is None
    assert not kb.confirm(stale).doubted


def test_a_new_argument_doubts_only_a_memory_that_it_may_bear_on(repo, kb, note):
    plain = kb.capture("The post with its timeout sends no headers", anchors=["net.py::upload"]).id
    repo.write("net.py", SOURCE.replace("=30)", "=30, auth=AUTH)"))
    assert reason(kb, note.id) is None and reason(kb, plain)
    repo.write("net.py", SOURCE.replace("=30)", "=30, upload_timeout=5)"))
    assert reason(kb, note.id)


def test_a_constant_that_the_code_uses_is_evidence_too(repo, kb):
    source = SOURCE.replace("CHUNK = 512", "PATIENCE = 30").replace("=30", "=PATIENCE")
    repo.write("net.py", source)
    id = kb.capture(SUMMARY, anchors=["net.py::upload"]).id
    repo.write("net.py", source.replace("30", "5"))
    assert reason(kb, id) == "`PATIENCE = 30` is now `PATIENCE = 5` in net.py"


def test_lines_that_change_places_doubt_a_memory_about_their_order(repo, kb):
    repo.write("job.py", "def stop(out):\n    out.flush()\n    out.close()\n")
    id = kb.capture("Flush before closing", anchors=["job.py::stop"]).id
    repo.write("job.py", "def stop(out):\n    out.close()\n    out.flush()\n")
    assert reason(kb, id) == "`out.flush()` now comes after `out.close()` in job.py"
    assert not kb.confirm(id).doubted


def test_no_line_is_quoted_from_a_file_that_git_has_come_to_ignore(repo, kb):
    repo.write("local.env", "MODE=plain\n")
    id = kb.capture("The mode is plain", anchors=["local.env"]).id
    repo.write(".gitignore", "local.env\n")
    repo.write("local.env", "MODE=private\n")
    assert reason(kb, id) == "`MODE=plain` is gone in local.env"
