"""Working through the inbox: today's code, pages, many decisions at once, and dismissals that the team shares."""

import pytest

from navkg import NavkgError
from navkg.inbox.proposal import Proposal, key_of, line_digest
from tests.conversations.talk import rounding
from tests.inbox.test_inbox import COMMENT, REVERT, offer
from tests.support import Repo

DISMISSED = ".agent/knowledge/dismissed"


def numbered(at, **fields):
    commit = f"{at:012x}" + "0" * 28
    usual = {"origin": "fix", "summary": f"Lesson {at}", "anchors": ("pay.py::charge",), "score": 0.1 - at / 1000}
    return Proposal(key=key_of(commit), commit=commit, commits=(commit,), **usual | fields)


def shown(repo, proposal):
    offer(repo, proposal)
    return repo.kb.inbox.show(proposal.id).code


def test_the_code_is_todays_and_around_what_the_fix_wrote(repo):
    proposal = numbered(1, focus_path="pay.py", focus_lines=(line_digest("step(30)"),))
    repo.write("pay.py", "\ufeffdef charge():\r\n" + "".join(f"    step({at})\r\n" for at in range(50)))
    code = shown(repo, proposal)
    assert (code.line, code.lines[2], len(code.lines)) == (30, "    step(30)", 8)
    repo.write("pay.py", "x = 1\n\ndef charge():\n    return 2\n\ny = 3\n")
    assert repo.json("inbox", "--page", "1")[0]["code"] == {
        "path": "pay.py",
        "line": 3,
        "lines": ["def charge():", "    return 2"],
    }


def test_secrets_in_the_code_are_masked_also_in_the_middle_of_a_key(repo):
    key = [f"MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8c{at:02}" for at in range(20)]
    marks = [f"-----{edge} PRIVATE KEY-----" for edge in ("BEGIN", "END")]
    repo.write("key.txt", "\n".join([marks[0], *key, marks[1]]))
    repo.write("pay.py", 'def charge():\n    login(password="hunter2x9")\n')
    offer(repo, numbered(1), numbered(2, anchors=("key.txt",), focus_lines=(line_digest(key[10]),)))
    listed = repo.run("inbox").stdout
    assert "def charge" in listed and "today in key.txt" in listed
    assert "hunter2x9" not in listed and "MIIE" not in listed


@pytest.mark.parametrize(("file", "rule"), [(".gitignore", "pay.py"), (".gitattributes", "pay.py filter=git-crypt")])
def test_no_code_is_shown_that_git_keeps_private(repo, file, rule):
    repo.write("pay.py", "def charge():\n    return 2\n")
    assert shown(repo, numbered(1))
    repo.write(file, rule)
    assert shown(repo, numbered(1)) is None


def test_pages_hold_every_proposal_once_and_exchanges_come_after(repo):
    offer(repo, *(many := [numbered(at) for at in range(25)]))
    rounding(repo).hook("stop")
    pages = [[one["id"] for one in repo.json("inbox", "--page", page)] for page in "123"]
    assert pages == [[one.id for one in many[:20]], [one.id for one in many[20:]], []]
    first, last = repo.run("inbox").stdout, repo.run("inbox", "--page", "2").stdout
    assert "--page 2" in first and "exchange" not in first and "1 exchange " in last
    assert "no page 3" in repo.run("inbox", "--page", "3").stdout
    assert repo.json("inbox")[-1:] == repo.json("inbox", "--exchanges") and len(repo.json("inbox")) == 26
    repo.kb.inbox.dismiss(repo.kb.inbox.list()[-1].id)
    assert not (repo.root / DISMISSED).exists()


def test_one_call_settles_many_and_names_what_it_left(repo):
    offer(repo, *(many := [numbered(at) for at in range(6)]))
    a, b, c, d, both, secret = (one.id for one in many)
    token = "ghp_" + "k3Jd8Lq0Zx7Vb2Nm5Rt9Wy4Hs6Fg1Pc8Ae3U"
    accepts = ("--accept", secret, token, "--accept", a, "Otters bite", "--accept", b, "", "--accept", both, "x")
    arguments = ("inbox", "settle", *accepts, "--dismiss", f"{c},{d}", "--dismiss", f"{both} prop-nothing")
    before = repo.files()
    assert "Would dismiss" in repo.run(*arguments, "--dry-run", code=1).stdout and repo.files() == before
    said = repo.run(*arguments, code=1).stdout
    assert all(f"Not done, {id}" in said for id in (both, secret, "prop-nothing")) and token not in said
    assert {note.summary for note in repo.kb.list()} == {"Otters bite", "Lesson 1"}
    assert repo.kb.inbox.list() == many[4:]


def test_dismissals_from_history_reach_a_teammate_and_merge(repo, tmp_path):
    repo.commit_all()
    repo.git("clone", "-q", ".", str(tmp_path / "theirs"))
    theirs, one, other = Repo(tmp_path / "theirs"), numbered(1), numbered(2)
    group = one.replace(commits=(*other.commits, *one.commits))
    offer(repo, group, REVERT, COMMENT)
    offer(theirs, one, other, REVERT, COMMENT)
    repo.kb.inbox.dismiss([group.id, REVERT.id, COMMENT.id])
    theirs.kb.inbox.dismiss(REVERT.id)
    for each in (repo, theirs):
        each.run("commit")
    theirs.git("pull", "-q", "--no-rebase", "--no-edit")
    assert theirs.kb.inbox.list() == [COMMENT] and offer(theirs, one, other) == []
    files = {path.name: path.read_bytes() for path in (theirs.root / DISMISSED).iterdir()}
    assert files == {one.id: b"", other.id: b"", REVERT.id: b""}
    theirs.run("health")


def test_a_dismissal_is_not_written_outside_the_project(repo, tmp_path_factory):
    (repo.root / ".agent/knowledge").mkdir(exist_ok=True)
    (repo.root / DISMISSED).symlink_to(outside := tmp_path_factory.mktemp("outside"))
    offer(repo, REVERT)
    with pytest.raises(NavkgError, match="outside the project"):
        repo.kb.inbox.dismiss(REVERT.id)
    assert list(outside.iterdir()) == [] and repo.kb.inbox.list() == [REVERT]
