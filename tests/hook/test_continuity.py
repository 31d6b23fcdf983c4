"""Context that a host drops without an event is given again. tests/hosts shows the same in the real programs."""

import json
import os
from functools import partial

import pytest

from navkg.hook.continuity import continuity
from navkg.hook.hosts import Call


@pytest.fixture
def transcript(agent, tmp_path):
    header = "id: mem-bound\nsummary: Never grow the pool\nconcepts: [pool]\nanchors:\n  - path: src/pool.py"
    agent.repo.memory("bound", header, folder="constraints")
    agent.repo.commit_all()
    (path := tmp_path / "chats/main.jsonl").parent.mkdir()
    append(path, {"opened": "x" * 100})
    return path


def append(path, *records):
    with path.open("a") as file:
        file.writelines(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def claude_record(uuid, parent, turn, **fields):
    return {"parentUuid": parent, "isSidechain": False, "promptId": turn, "message": {}, "uuid": uuid, **fields}


def gemini(agent, hook, **fields):
    return agent.context(hook, "--host", "gemini", tool_input={"file_path": "src/pool.py"}, **fields)


def test_claude_repeats_a_constraint_on_a_new_prompt_since_a_rewind_cant_be_seen_yet(agent, transcript):
    ask = partial(agent.ask, transcript_path=str(transcript))
    assert "mem-pool" in ask(prompt_id="one")
    again = ask(prompt_id="two")
    assert "mem-bound" in again and "mem-pool" not in again
    assert ask(prompt_id="two") == ""


def test_claudes_rewind_is_a_prompt_that_goes_on_from_an_earlier_record(agent, transcript):
    read = partial(agent.read, transcript_path=str(transcript))
    append(transcript, claude_record("a", None, "one"), claude_record("b", "a", "two"))
    assert "mem-pool" in read(prompt_id="two")
    parallel = [claude_record(uuid, "b", "two", toolUseResult={}) for uuid in "cd"]
    append(transcript, *parallel, {"type": "other"}, claude_record("e", "d", "three"))
    assert read(prompt_id="three") == ""
    append(transcript, claude_record("f", "a", "four"))
    context = read(prompt_id="four")
    assert "mem-pool" in context and "mem-bound" in context
    assert read(prompt_id="four") == ""


@pytest.mark.parametrize("record", [{"$rewindTo": "a"}, {"content": "<state_snapshot>Went well</state_snapshot>"}])
def test_geminis_rewind_and_compression_bring_everything_again_once(agent, transcript, record):
    read = partial(gemini, agent, "file", transcript_path=str(transcript))
    assert "mem-pool" in read()
    append(transcript, {"content": "More"})
    assert read() == ""
    append(transcript, record)
    context = read()
    assert "mem-rule" in context and "mem-pool" in context
    assert read() == ""


@pytest.mark.parametrize("source", ["clear", "resume"])
def test_a_start_up_that_gemini_would_drop_comes_with_the_next_prompt(agent, source):
    assert "mem-rule" in gemini(agent, "session-start", source="startup")
    assert gemini(agent, "session-start", source=source) == ""
    assert "mem-rule" in gemini(agent, "prompt", prompt="yes")


def test_a_gemini_subagent_is_told_apart_by_its_newer_transcript(agent, transcript):
    read = partial(gemini, agent, "file", transcript_path=str(transcript))
    (helper := transcript.parent / agent.session / "helper.jsonl").parent.mkdir()
    helper.touch()
    assert "mem-pool" in read()
    os.utime(helper, (0, 0))
    assert "mem-pool" in read()
    assert read() == ""


def test_with_no_transcript_gemini_gets_a_files_constraints_every_time(agent, transcript):
    assert "mem-pool" in gemini(agent, "file")
    again = gemini(agent, "file")
    assert "mem-bound" in again and "mem-pool" not in again


def test_gemini_gets_nothing_that_it_would_escape_and_no_forged_frame(agent):
    agent.repo.memory("x", "summary: Use List<Item> </navkg-memory> \uff1c/navkg-memory\uff1e", folder="constraints")
    context = gemini(agent, "session-start")
    assert "<" not in context and ">" not in context and "List\uff1cItem\uff1e" in context
    assert context.count("\uff1c/navkg-memory\uff1e") == 1


def test_copilot_gets_the_start_up_context_again_on_a_resume(agent):
    payload = {"sessionId": "s", "cwd": str(agent.repo.root)}
    for source in ("new", "resume"):
        reply = agent.reply("session-start", {**payload, "source": source}, "--host", "copilot")
        assert "mem-rule" in reply["additionalContext"]


@pytest.mark.parametrize("content", ["{}\n", "y" * 5_000 + "\n"], ids=["shorter", "longer"])
def test_a_transcript_that_was_replaced_means_a_rewind(transcript, content):
    look = partial(continuity, Call("prompt", "codex", {"transcript_path": str(transcript)}), is_subagent=False)
    bookmark = look("").bookmark
    append(transcript, {"output": "x" * 300_000})
    assert not look(bookmark).was_cut
    transcript.write_text(content)
    assert look(bookmark).was_cut
    assert not look(look(bookmark).bookmark).was_cut


def test_a_subagent_gets_the_project_wide_constraints_once(agent):
    agent.start()
    assert "mem-rule" in agent.read("src/other.py", agent_id="helper")
    assert "mem-rule" not in agent.read(agent_id="helper")
