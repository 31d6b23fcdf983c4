import pytest
from markdown_it import MarkdownIt

from tests.anchors.project import CHANGED, SESSION, SOURCE, anchored
from tests.support import ids

SECTIONS = ("added", "changed", "resolved", "removed", "constraints", "affected")


@pytest.fixture
def expected(repo, kb):
    """A branch that is checked out, and a main that has gone on without it. Returns the ids for each section."""
    repo.write(SESSION, SOURCE)
    repo.write("docs/guide.txt", "Read me\n")
    changed, resolved, removed = (kb.capture(summary).id for summary in ("Alpha", "Beta", "Gamma"))
    rule = anchored(kb, "Never log a token", "src/**", type="constraint")
    affected = anchored(kb, "Refreshing adds LIFETIME to the time", f"{SESSION}::refresh")
    anchored(kb, "Closing is safe", f"{SESSION}::close")
    anchored(kb, "Wrap the docs", "docs", type="constraint")
    repo.commit_all()
    repo.git("branch", "work")
    kb.capture("Only on main")
    repo.write("docs/guide.txt", "Changed on main\n")
    repo.commit_all()
    repo.git("switch", "-q", "work")
    repo.write(SESSION, CHANGED)
    kb.edit(changed, body="More")
    kb.resolve(resolved, reason="Fixed")
    repo.commit_all()
    kb.remove(removed)
    added = kb.capture("100% of <img src=x> [links](http://x), *stars* and a_b::c stay text").id
    kb.new("marker", "Ignored by git")
    return dict(zip(SECTIONS, ([id] for id in (added, changed, resolved, removed, rule, affected)), strict=True))


@pytest.mark.parametrize("base", [(), ("main",)])
def test_diff_reports_what_the_branch_did_and_no_more(repo, expected, base):
    before = repo.files(), (repo.root / ".git/index").read_bytes()
    found = repo.json("diff", *base)
    assert {name: ids(found[name]) for name in SECTIONS} == expected
    assert (found["changed"][0]["changed_fields"], found["constraints"][0]["files"]) == (["body"], [SESSION])
    assert (repo.files(), (repo.root / ".git/index").read_bytes()) == before


@pytest.mark.parametrize("format", ["text", "markdown", "github"])
def test_every_format_names_every_note(repo, expected, format):
    printed = repo.run("diff", "--format", format).stdout
    assert all(id in printed for (id,) in expected.values())


def test_evidence_before_and_after_have_a_line_each(repo, expected):
    lines = [line.strip() for line in repo.run("diff").stdout.splitlines()]
    before = next(at for at, line in enumerate(lines) if line.startswith("- return issue("))
    assert lines[before + 1] == '+ return issue(token, "bearer", time.time() - LIFETIME)'


def test_a_summary_stays_text(repo, expected):
    page = MarkdownIt().render(repo.run("diff", "--format=markdown").stdout)
    assert "100% of &lt;img src=x&gt; [links](http://x), *stars* and a_b::c stay text" in page
    commands = repo.run("diff", "--format=github").stdout.splitlines()
    assert commands[0].startswith(f"::warning file={SESSION},line=7,title=")
    assert len(commands) == len(SECTIONS)
    assert any("100%25 of" in command for command in commands)


def test_a_memory_confirmed_on_the_branch_is_no_longer_affected(kb, expected):
    kb.confirm(expected["affected"][0])
    found = kb.history.diff()
    assert found.affected == ()
    assert expected["affected"][0] in ids(found.changed)


def test_an_unknown_base_is_refused(repo, expected):
    assert "no branch, tag or commit" in repo.run("diff", "nowhere", code=1).stderr


def test_resolving_a_decision_is_not_also_an_edit(repo, kb):
    old = kb.capture("Ship on Fridays", "decision")
    repo.commit_all()
    kb.capture("Ship on Mondays", "decision", supersedes=old.id)
    changes = kb.history.diff()
    assert (ids(changes.resolved), ids(changes.changed)) == ([old.id], [])
    assert [event.action for event in kb.history.of(old.id)] == ["captured", "resolved"]
