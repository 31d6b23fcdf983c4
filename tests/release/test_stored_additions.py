"""What release bc4e1cf stores beyond format 1 opens whole, on any date and at any path. See record_additions.py."""

import json
import os

import pytest

from navkg.learn.history import _RULES_VERSION
from tests.release.record_additions import DATA, REFUSED, RULES, VALVE, fail
from tests.release.stored import ADDITIONS, ask, assert_same, recorded, restore_additions
from tests.support import Repo, ids

ANSWERS = recorded("answers", ADDITIONS)
IN_GIT = recorded("local", ADDITIONS)["git"]
WAITING = ANSWERS["inbox"]["output"]


@pytest.fixture
def project(tmp_path):
    return restore_additions(tmp_path / "another name")


def id_of(words):
    (found,) = [note["id"] for note in ANSWERS["list"]["output"] if words in note["summary"]]
    return found


def doubted(project):
    return set(ids(project.kb.anchors.verify(doubted=True)))


def test_it_answers_as_the_release_did_and_changes_no_note(project):
    personal = Repo(os.environ["XDG_DATA_HOME"])
    before = project.files(), personal.files()
    for line, then in ANSWERS.items():
        now = json.loads(json.dumps(ask(project, line)).replace(str(personal.root), DATA))
        assert_same(line, then, now)
    assert (project.files(), personal.files()) == before


def test_every_proposal_waits_and_can_be_accepted(project):
    assert {each["origin"] for each in WAITING} == {"revert", "fix", "decision", "comment", "correction", "error"}
    for proposal in WAITING:
        key = json.loads(IN_GIT[f"navkg.inbox/proposals/{proposal['id']}.json"])["key"]
        note = project.kb.inbox.accept(proposal["id"])
        assert (note.summary, note.type, note.fields["origin"]) == (proposal["summary"], proposal["type"], key)
    assert project.kb.inbox.list() == []


def test_what_was_proposed_or_closed_is_not_proposed_again(project):
    project.kb.remove(id_of("Wet leaves"))  # which would hide its proposal too
    assert project.kb.learn().added == ()
    assert sorted(ids(project.kb.inbox.list())) == sorted(ids(WAITING))


def test_learn_goes_on_from_its_mark_unless_its_rules_have_changed(project):
    mark, commits = json.loads(IN_GIT["navkg.inbox/history.json"]), int(project.git("rev-list", "--count", "HEAD"))
    known = len(mark["commits"]) if mark["version"] == _RULES_VERSION else 0
    assert project.kb.learn().commits_read == commits - known


def test_a_logged_error_counts_when_it_comes_back(project):
    fail(project, "sunday", REFUSED)
    (new,) = [each for each in project.kb.inbox.list() if each.id not in ids(WAITING)]
    assert "came in 2 conversations" in new.text and new.symptoms == (REFUSED,)


def test_evidence_still_decides_what_is_doubted(project):
    project.write("src/fan.py", "def speed(heat):\n    return 0\n")
    project.write("src/valve.py", VALVE.replace("opening", "open"))
    assert doubted(project) == set()
    project.write("src/valve.py", VALVE.replace("min(", "max(").replace("wait(2)", "wait(9)"))
    assert doubted(project) == {id_of("90 seconds"), id_of("bench rig")}


def test_the_teams_rule_and_the_global_one_still_block(project):
    project.write("src/new.py", "sys.stdout.write('on')\nbreakpoint()\n")
    project.git("add", "src/new.py")
    refusal = project.run("hook", "pre-commit", code=1).stderr
    assert id_of("through the logger") in refusal and id_of("no breakpoint") in refusal


def test_an_imported_rule_follows_its_source(project):
    project.write("CLAUDE.md", RULES.replace("a temperature", "every temperature"))
    assert doubted(project) == {id_of("kelvin")}
    again = project.kb.imports.path("CLAUDE.md")
    assert (ids(again.added), ids(again.updated), ids(again.existing)) == ([], [id_of("kelvin")], [id_of("wiring")])


def test_private_notes_belong_to_this_repository_and_global_ones_to_all(project, repo):
    assert ids(repo.kb.list()) == [id_of("no breakpoint")]
    assert project.kb.share(id_of("bench rig")).anchors[0].evidence == ("pump.wait(2)",)
