import codecs
from datetime import date, timedelta

import pytest

from navkg import InvalidInputError, NotFoundError
from navkg.base.dates import today
from tests.navigator_project import generated
from tests.support import MEMORIES, Repo, ids


def days_ago(days):
    return (date.fromisoformat(today()) - timedelta(days)).isoformat()


@pytest.mark.parametrize(
    ("bom", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (b"", "cp1252"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_an_edit_keeps_the_file_as_it_was_saved(repo, bom, encoding):
    text = "---\r\n# mine\r\nsummary: Café: #1\r\ntags: [b, a]\r\nconfidence: 0.5\r\nodd: 012\r\n---\r\nBody"
    file = repo.root / repo.write(f"{MEMORIES}/learnings/a.md", bom + text.encode(encoding))
    repo.kb.edit("a", confidence=0.5, concepts=["b", "a"], body="Body")
    assert file.read_bytes() == bom + text.encode(encoding)
    repo.kb.edit("a", confidence=0.7, add_concepts=["c"], remove_concepts=["a"])
    assert file.read_bytes() == bom + text.replace("0.5", "0.7").replace("b, a", "b, c").encode(encoding)


def test_replacing_a_body_keeps_what_its_footer_said(repo):
    repo.write(f"{MEMORIES}/pitfalls/a.md", generated("Pitfall", "Damp packets", "85%", "storage"))
    note = repo.kb.edit("a", body="New")
    assert (note.summary, note.confidence, note.concepts, note.created) == (
        "Damp packets",
        0.85,
        ("storage",),
        "2026-01-10",
    )


def test_a_title_is_edited_where_it_stands(repo):
    path = repo.write(".agent/sops/a.md", "# Old\n\nText\n")
    repo.kb.edit(path, summary="New")
    assert repo.read(path) == "# New\n\nText\n"


def test_a_broken_header_is_refused_and_left_alone(repo):
    path = repo.write(f"{MEMORIES}/learnings/a.md", "---\nsummary: never closed\n")
    with pytest.raises(InvalidInputError, match=r"a\.md:1"):
        repo.kb.confirm("a")
    assert repo.read(path) == "---\nsummary: never closed\n"


def test_superseding_is_a_pure_move_that_names_the_successor(repo):
    kb = repo.kb
    old = kb.capture("Use Redis for sessions", "decision")
    content = repo.read(old.path)
    new = kb.capture("Use Postgres for sessions", "decision", supersedes=old.id)
    retired = kb.show(old.path)
    assert (repo.read(retired.path), retired.superseded_by, retired.resolved_date) == (content, new.id, today())
    assert ids(kb.recall("sessions")) == [new.id]
    assert f"[resolved] [superseded by {new.id}]" in repo.run("query", "redis").stdout
    assert kb.reopen(old.id).path == old.path
    assert [path.name for path in (repo.root / MEMORIES / "decisions/resolved").iterdir()] == [".gitkeep"]


@pytest.mark.parametrize(
    ("old", "new"), [("resolved: true", ""), ("superseded_by: new", ""), ("", "supersedes: [old]")]
)
def test_hand_written_retirement_counts_and_can_be_undone(repo, old, new):
    repo.memory("old", f"summary: Old\n{old}")
    repo.memory("new", f"summary: New\n{new}")
    assert ids(repo.kb.list(resolved=True)) == ["old"]
    assert not repo.kb.reopen("old").resolved


def test_links_are_added_updated_walked_and_removed(kb):
    a, b, c = (kb.capture(name).id for name in "abc")
    kb.link(a, b, "refines")
    kb.link(a, b, "refines", weight=0.4)
    kb.link(c, b)
    kb.link(b, a)
    assert [(link.to, link.weight) for link in kb.show(a).links] == [(b, 0.4)]
    assert {(other.link, other.direction) for other in kb.show(a).neighbours} == {
        ("refines", "out"),
        ("relates-to", "in"),
    }
    assert (ids(kb.related(a, depth=1)), ids(kb.related(a))) == ([b], [b, c])
    assert sorted(ids(kb.remove(b).linked_from)) == sorted([a, c])
    assert [found.code for found in kb.upkeep.health().findings] == ["dead-link"] * 2
    assert kb.unlink(a, b) == 1
    with pytest.raises(NotFoundError):
        kb.unlink(a, c)


def test_confirming_raises_confidence_and_ends_staleness(repo):
    repo.memory("a", f"summary: A\nconfidence: 0.92\ncreated: {days_ago(40)}")
    assert repo.kb.list(stale=True) == []
    repo.configure(staleness_threshold_days=30)
    assert ids(repo.kb.list(stale=True)) == ["a"]
    assert [repo.kb.confirm("a").confidence for _ in range(2)] == [0.97, 1.0]
    assert repo.kb.list(stale=True) == []


def test_seven_daily_decays_equal_one_weekly_decay(tmp_path, monkeypatch):
    def after(name, days):
        repo = Repo.create(tmp_path / name)
        repo.memory("a", "summary: A\nconfidence: 0.9\ncreated: 2026-03-01")
        repo.memory("rule", "summary: R\nconfidence: 0.9\ncreated: 2026-03-01", folder="constraints")
        for day in days:
            monkeypatch.setattr("navkg.write.confidence.today", lambda day=day: f"2026-03-{day:02}")
            repo.kb.upkeep.decay(execute=True)
        assert repo.kb.upkeep.decay(execute=True) == []
        return [repo.kb.show(note).confidence for note in ("a", "rule")]

    assert after("daily", range(2, 9)) == after("weekly", [8]) == [0.89, 0.9]


def test_the_decay_rate_comes_from_flag_then_variable_then_file(repo, monkeypatch):
    repo.memory("a", f"summary: A\nconfidence: 0.9\ncreated: {days_ago(7)}")
    repo.configure(confidence_decay_rate=0.1)
    assert repo.kb.upkeep.decay()[0].confidence == 0.8
    monkeypatch.setenv("NAVKG_CONFIDENCE_DECAY_RATE", "0.2")
    assert [repo.kb.upkeep.decay(rate=rate)[0].confidence for rate in (None, 0.3)] == [0.7, 0.6]


def test_pruning_previews_then_retires_and_spares_constraints(kb):
    weak = kb.capture("Weak", confidence=0.2)
    kb.capture("Borderline", confidence=0.3)
    kb.capture("Rule", "constraint", confidence=0.1)
    assert (ids(kb.upkeep.prune()), kb.list(resolved=True), kb.upkeep.health().score) == ([weak.id], [], 80)
    kb.upkeep.prune(execute=True)
    assert (ids(kb.list(resolved=True)), kb.upkeep.health().score) == ([weak.id], 100)


def test_a_memory_that_cannot_be_edited_does_not_stop_a_decay(repo):
    repo.memory("pasted", f"summary: From a terminal\ncreated: {days_ago(70)}", "Output " * 40 + "\0")
    repo.memory("plain", f"summary: Typed\ncreated: {days_ago(70)}")
    done = repo.run("decay", "--execute")
    assert "pasted is skipped" in done.stderr
    assert (repo.kb.show("pasted").confidence, repo.kb.show("plain").confidence) == (0.5, 0.4)
