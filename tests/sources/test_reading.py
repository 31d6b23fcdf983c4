import json
import os
import shutil
from pathlib import Path

import pytest

from navkg import InvalidInputError, KnowledgeBase, NotFoundError
from tests.support import Repo, ids


@pytest.fixture
def shared(kb, rules):
    kb.sources.add("org", str(rules.root), shared=True)


def hook(repo, event, **payload):
    done = repo.run("hook", event, input=json.dumps({"cwd": str(repo.root), "session_id": event, **payload}))
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"], done.stderr


def test_a_shared_source_competes_by_score_and_is_labelled(kb, repo, shared):
    found = kb.recall("retry webhook backoff")
    assert [(hit.id, hit.project) for hit in found] == [("org:mem-retry", "org"), ("mem-local", None)]
    assert ids(kb.query("webhook vault")) == ["mem-local", "org:mem-retry"]
    assert ids(kb.query("webhook vault", limit=1)) == ["mem-local"]
    assert repo.json("recall", "backoff")[0]["project"] == "org"
    assert "[from org] org:mem-retry" in repo.run("recall", "backoff").stdout


def test_its_constraints_come_first_under_either_projects_names(kb, repo, shared):
    repo.write(".agent/knowledge/concepts/payments.md", "---\naliases: [checkout]\n---\n")
    for name in ("payments", "billing", "checkout"):
        assert ids(kb.recall(f"webhook secret for {name}", limit=1)) == ["org:mem-cards", "mem-local"]
    assert set(ids(kb.list(type="constraint"))) == {"org:mem-cards", "org:mem-sql", "org:mem-wide"}
    assert ids(kb.list(kind="memory")) == ["mem-local"]


def test_it_joins_context_with_its_own_text(kb, repo, shared):
    repo.memory("retry", "id: mem-retry\nsummary: Unrelated", "A local body at the same path.", folder="patterns")
    text = repo.run("context", "webhook backoff").stdout
    assert "org:mem-wide" in text and "Cap the delay at one minute" in text and "A local body" not in text


def test_it_joins_every_hook(kb, repo, shared):
    repo.write("db/001.sql", "")
    assert "org:mem-wide" in hook(repo, "session-start")[0]
    assert "org:mem-cards" in hook(repo, "prompt", prompt="add refunds to billing")[0]
    assert "org:mem-retry" in hook(repo, "prompt", prompt="retry webhook deliveries with backoff")[0]
    text, errors = hook(repo, "file", tool_name="Read", tool_input={"file_path": str(repo.root / "db/001.sql")})
    assert "org:mem-sql" in text and "code gone" not in text and not errors


def test_its_anchored_constraints_bind_our_files(kb, repo, shared):
    repo.write("db/001.sql", "")
    assert ids(kb.recall(files=["db/001.sql"])) == ["org:mem-sql"]


def test_another_source_stays_out_until_asked_for(kb, repo, rules):
    kb.sources.add("other", str(rules.root))
    assert ids(kb.recall("webhook billing")) == ids(kb.query("webhook")) == ["mem-local"]
    assert "other:" not in hook(repo, "session-start")[0]
    assert ids(kb.recall("webhook", projects=["Other"])) == ["other:mem-retry"]
    both = {"mem-local", "other:mem-retry"}
    assert set(ids(repo.json("query", "webhook", "--project", "other", "--project", "project"))) == both
    assert set(ids(repo.json("recall", "webhook", "--all-projects"))) == both
    with pytest.raises(NotFoundError, match="choose from project, other"):
        kb.query("webhook", projects=["nope"])


def test_an_edit_in_a_folder_source_shows_at_once(kb, rules, shared):
    rules.memory("new", "id: mem-new\nsummary: Pin the ingress controller")
    assert ids(kb.recall("ingress")) == ["org:mem-new"]


def test_a_hook_sees_any_edit_in_a_large_source_at_once(kb, repo, rules, shared):
    def told(session):
        return hook(repo, "prompt", prompt="billing", session_id=session)[0]

    for number in range(260):
        rules.memory(f"filler-{number}", f"summary: Filler {number}")
    kb.sources.sync()
    assert "a card number" in told("first")
    rules.kb.edit("mem-cards", summary="Never store a card number")
    assert "Never store" in told("after navkg's edit")
    rules.memory("cards", "id: mem-cards\nsummary: Never print one\nconcepts: [payments]", folder="constraints")
    assert "Never print" in told("after an overwrite in place")


def test_agents_and_resolution_apply_in_a_source(kb, repo, rules, shared):
    rules.memory("role", "id: mem-role\nsummary: Check the changelog\nagent: reviewer")
    rules.kb.resolve("mem-retry")
    assert kb.recall("changelog backoff") == []
    assert ids(KnowledgeBase(repo.root, agent="reviewer").recall("changelog backoff")) == ["org:mem-role"]


def test_a_sources_own_sources_are_not_followed(kb, rules, tmp_path, shared):
    third = Repo.create(tmp_path / "third")
    third.memory("far", "id: mem-far\nsummary: Webhook lore from afar")
    rules.kb.sources.add("third", str(third.root), shared=True)
    assert set(ids(kb.query("webhook", all_projects=True))) == {"mem-local", "org:mem-retry"}


def test_show_and_related_open_a_foreign_id(kb, shared):
    note = kb.show("org:mem-ret")
    assert (note.id, note.project, ids(note.neighbours)) == ("org:mem-retry", "org", ["org:mem-cards"])
    assert note.body.startswith("Cap the delay")
    assert ids(kb.related("org:mem-cards")) == ["org:mem-retry"]
    assert kb.show("org:mem-sql").freshness is None
    assert kb.show("project:mem-local").id == "mem-local"
    for missing in ("org:mem-none", "nobody:mem-retry", "mem-retry"):
        with pytest.raises(NotFoundError):
            kb.show(missing)


@pytest.mark.parametrize(
    "command",
    [
        ("edit", "org:mem-retry", "--summary", "Mine"),
        ("confirm", "org:mem-retry"),
        ("resolve", "org:mem-retry"),
        ("remove", "org:mem-retry"),
        ("link", "org:mem-retry", "mem-local"),
        ("capture", "New", "--type", "pattern", "--supersedes", "org:mem-retry"),
    ],
)
def test_a_foreign_note_is_read_only(kb, repo, rules, shared, command):
    before = repo.files(), rules.files()
    assert "read-only" in repo.run(*command, code=1).stderr
    assert (repo.files(), rules.files()) == before


def test_reading_writes_nothing_into_the_source_or_graph(kb, repo, rules):
    shutil.rmtree(rules.root / ".git/navkg")
    kb.sources.add("org", str(rules.root), shared=True)
    kb.capture("Webhooks time out after ten seconds", "learning")
    assert "org:mem-retry" in ids(kb.recall("webhook"))
    assert not (rules.root / ".git/navkg").exists() and not rules.git("status", "--porcelain")
    assert "mem-retry" not in json.dumps(repo.graph())


def test_a_missing_source_costs_one_warning(kb, repo, rules, warnings, shared):
    shutil.rmtree(rules.root)
    assert ids(kb.recall("webhook")) == ["mem-local"]
    assert len(warnings) == 1 and "org" in warnings[0] and "missing" in warnings[0]
    text, errors = hook(repo, "session-start")
    assert "Left out: 1 memory" in text and len(errors.splitlines()) == 1


def test_a_broken_source_or_setting_leaves_local_work_alone(kb, repo, rules, warnings, shared):
    rules.write(".agent/.nav-config.json", "{broken")
    assert ids(kb.recall("webhook")) == ["mem-local"]
    repo.configure(sources=["org"])
    assert ids(kb.recall("webhook")) == ["mem-local"]
    assert len(warnings) == 2 and "knowledge_graph.sources" in warnings[1]


def test_a_damaged_index_of_a_source_is_rebuilt(kb, warnings, shared):
    (index,) = Path(os.environ["XDG_CACHE_HOME"]).glob("navkg/rules-*/index-*.sqlite")
    index.write_bytes(b"not a database" * 500)
    assert (ids(kb.recall("backoff")), warnings) == (["org:mem-retry"], [])


def test_the_past_is_this_projects_alone(kb, repo, warnings, shared):
    repo.commit_all()
    assert (ids(kb.query("webhook", as_of="HEAD")), warnings) == (["mem-local"], [])
    with pytest.raises(InvalidInputError, match="only this project"):
        kb.query("webhook", as_of="HEAD", projects=["org"])
