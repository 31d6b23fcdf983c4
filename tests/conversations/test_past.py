import json
from datetime import UTC, datetime

import pytest

from tests.conversations.talk import Talk, rounding
from tests.support import Repo

NOW = datetime.now(UTC).isoformat()
OPENING, RULE, REPLY = "Add a CSV export of the orders", "semicolons between the export's columns", "Semicolons it is."


def codex(folder, source="cli"):
    def item(**fields):
        return {"type": "event_msg", "payload": {"type": "item_completed", "item": fields}}

    return ".codex/sessions/2026/01/02/rollout-1.jsonl", [
        {"type": "session_meta", "payload": {"id": "one", "cwd": folder, "source": source}},
        {"type": "response_item", "payload": {"type": "message", "role": "user", "content": "Never, ever guess"}},
        item(type="UserMessage", content=[{"type": "text", "text": OPENING}]),
        {"type": "event_msg", "payload": {"type": "turn_aborted"}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": RULE}},
        item(type="FileChange", changes={f"{folder}/export.py": {}}),
        item(type="AgentMessage", content=[{"type": "Text", "text": REPLY}]),
    ]


def gemini(folder):
    call = {"name": "replace", "args": {"file_path": "export.py"}}
    return ".gemini/tmp/shop/chats/session-1.jsonl", [
        {"sessionId": "two", "kind": "main"},
        {"type": "user", "content": [{"text": "<session_context>Never guess</session_context>"}]},
        {"type": "user", "content": [{"text": OPENING}]},
        {"$set": {"lastUpdated": NOW}},
        {"type": "gemini", "content": "", "toolCalls": [call | {"status": "cancelled"}]},
        {"type": "user", "content": [{"text": f"{RULE} and a file's text"}], "displayContent": [{"text": RULE}]},
        {"type": "gemini", "content": REPLY, "toolCalls": [call | {"status": "success"}]},
    ]


def copilot(folder):
    return ".copilot/session-state/three/events.jsonl", [
        {"type": "session.start", "data": {"sessionId": "three", "context": {"cwd": folder}}},
        {"type": "user.message", "data": {"content": OPENING, "transformedContent": "Never guess"}},
        {"type": "abort", "data": {}},
        {"type": "user.message", "data": {"content": RULE}},
        {"type": "user.message", "data": {"content": "Never guess, always report"}, "agentId": "helper"},
        {"type": "tool.execution_complete", "data": {"fileEdits": [{"path": f"{folder}/export.py"}]}},
        {"type": "assistant.message", "data": {"content": REPLY}},
    ]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return Repo(tmp_path / "home")


def write(home, path, records, start="", end="\n"):
    home.write(path, start + "".join(json.dumps(record | {"timestamp": NOW}) + end for record in records))


@pytest.mark.parametrize("saved", [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("host", [codex, gemini, copilot])
def test_each_hosts_transcript_is_found_and_read(repo, home, host, saved):
    write(home, *host(str(repo.root)), *saved)
    home.write(".gemini/tmp/shop/.project_root", str(repo.root))
    [added] = repo.kb.learn_conversations().added
    assert added.text.splitlines()[1:] == [f"User: {OPENING}", f"User: {RULE}", f"Agent: {REPLY}", "Edited: export.py"]


def test_only_this_repositorys_and_its_worktrees_are_read_and_only_once(repo, home, tmp_path):
    repo.commit_all()
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    folder = home.root / ".claude/projects/any"
    ours = rounding(Repo(tmp_path / "tree"), folder=folder)
    for root in (tmp_path / "project-two", repo.root / "vendored"):
        Talk(Repo.create(root), folder=folder).user("always sign release tags with gpg").agent("Noted.")
    write(home, *codex(str(repo.root), source={"subagent": {}}))
    first = repo.json("learn", "--conversations")
    assert (first["transcripts"], first["read"]) == (1, 1)
    assert [each["anchors"] for each in first["added"]] == [["billing/refunds.py"]]
    assert "1 transcript, 0 new or changed" in repo.run("learn", "--conversations").stdout
    ours.user("never squash merge commits").agent("Noted.")
    assert [each.summary for each in repo.kb.learn_conversations().added] == ["never squash merge commits"]


def test_it_reports_what_was_repeated_and_says_what_is_kept(repo):
    talks = [Talk(repo, days_ago=days).user("never squash merge commits").agent("Noted.") for days in (1, 2, 400)]
    said = repo.run("learn", "--conversations", str(talks[0].path.parent)).stdout
    assert "Kept 2 new exchanges" in said and "2 times  never squash merge commits" in said
    assert "another host's model" in said


def test_records_that_surprise_are_passed_over(repo):
    talk = rounding(repo)
    odd = [
        '{"type": "user", "message": 7}',
        "[1]",
        "{broken",
        '{"type": "event_msg"}',
        '{"data": null, "type": "abort"}',
    ]
    talk.path.write_bytes("\n".join([*odd, ""]).encode() + b"\xff\xfe\n" + talk.path.read_bytes())
    assert len(repo.kb.learn_conversations([talk.path]).added) == 1


def test_a_conversation_that_ended_before_its_first_turn_is_no_bad_input(repo):
    empty = Talk(repo).record("queue-operation", "")
    assert len(repo.kb.learn_conversations([empty.path, rounding(repo).path]).added) == 1


def test_bad_input_is_named(repo):
    assert "missing.jsonl is neither" in repo.run("learn", "--conversations", "missing.jsonl", code=1).stderr
    assert (
        "notes.txt is no transcript"
        in repo.run("learn", "--conversations", repo.write("notes.txt", "hi"), code=1).stderr
    )
    assert "needs --conversations" in repo.run("learn", "notes.txt", code=2).stderr


def test_init_says_what_is_kept_and_reads_nothing_unasked(tmp_path, home):
    repo = Repo.create(tmp_path / "new", init=False)
    rounding(repo, folder=home.root / ".claude/projects/any")
    assert "another host's model" in repo.run("init").stdout
    assert len(repo.kb.transcripts()) == 1 and not repo.kb.inbox.list()
