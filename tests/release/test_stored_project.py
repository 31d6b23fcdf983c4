"""A project that release 4705d45 wrote still opens, and answers as it did then. See record_project.py."""

import asyncio
import json
import os
import re

import pytest
from mcp import Client, StdioServerParameters

from navkg import install
from tests.release.stored import ask, assert_same, differences, recorded, restore
from tests.support import GRAPH, MEMORIES, ids

ANSWERS = recorded("answers")
# The note in Windows-1252 is no finding once `upgraded` has converted it.
ANSWERS["health"]["output"]["findings"] = [
    finding for finding in ANSWERS["health"]["output"]["findings"] if finding["code"] != "encoding"
]
NOTES = ANSWERS["list"]["output"] + ANSWERS["list --resolved"]["output"]
# Git ignores markers, so an export no longer has them.
MARKERS = {note["id"] for note in NOTES if note["kind"] == "marker"}
EXPORTED = ANSWERS["export --format jsonl"]["output"]
EXPORTED["text"] = "\n".join(
    line
    for line in EXPORTED["text"].splitlines()
    if MARKERS.isdisjoint(map(json.loads(line).get, ("id", "from", "to")))
)
SHOWS = [line for line in ANSWERS if line.startswith("show ")]
HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".github/hooks/navkg.json",
}


def id_of(words):
    (found,) = [note["id"] for note in NOTES if words in note["summary"]]
    return found


def changed(before, after):
    return {path for path in before | after if before.get(path) != after.get(path)}


def upgraded(root):
    """After the one upgrade step, which converts the note in Windows-1252."""
    repo = restore(root)
    repo.kb.upkeep.repair()
    return repo


@pytest.fixture
def project(tmp_path):
    return upgraded(tmp_path / "greenhouse")


@pytest.fixture(scope="module")
def checkouts():
    return []


@pytest.fixture
def shared(checkouts, tmp_path_factory):
    """One checkout for the tests that only read. Each fails if it changes a file."""
    if not checkouts:  # not in the module's fixture, where git would see the developer's own settings
        checkouts.append(upgraded(tmp_path_factory.mktemp("stored") / "greenhouse"))
    (repo,) = checkouts
    before = repo.files()
    yield repo
    assert changed(before, repo.files()) == set()


def test_a_note_in_windows_1252_opens_and_repair_changes_only_its_stray_bytes(tmp_path):
    repo = restore(tmp_path / "greenhouse")
    before, note = repo.files(), repo.kb.show("mem-cp1252")
    assert note.summary == "M\ufffdche bolts above 24 \ufffdC"
    assert repo.kb.upkeep.repair().converted == (note.path,)
    assert changed(before, repo.files()) == {note.path}
    assert repo.files()[note.path] == before[note.path].decode("cp1252").encode()


def test_every_note_opens_with_all_its_fields(shared):
    assert len(SHOWS) > len(NOTES) > 50
    for line in SHOWS:
        assert_same(line, ANSWERS[line], ask(shared, line))


@pytest.mark.parametrize("line", [line for line in ANSWERS if line not in SHOWS])
def test_it_answers_as_the_release_did(shared, line):
    assert_same(line, ANSWERS[line], ask(shared, line))


def test_the_python_api_gives_the_recorded_fields_as_attributes(shared):
    for note in NOTES:
        shown = shared.kb.show(note["id"])
        assert list(differences(note, shown.to_json())) == []
        assert (shown.id, shown.summary, shown.path) == (note["id"], note["summary"], note["path"])


def test_a_tasks_context_has_its_turns_and_its_outcome(shared):
    task = id_of("Water each bed")
    attempts = ANSWERS[f"task attempts {task}"]["output"]
    given = ids(ask(shared, f"context --task {task}")["output"]["notes"])
    assert set(given) >= {task, *ids(attempts["turns"]), *ids(attempts["outcomes"])}


@pytest.mark.parametrize("line", ["build", "repair", "reconcile --execute", "import", "spec aggregate"])
def test_doing_again_what_the_release_did_changes_no_byte(project, line):
    before = project.files()
    assert ask(project, line)["exit"] == 0
    assert changed(before, project.files()) == set()


def test_a_graph_built_afresh_lacks_only_what_no_file_holds(project):
    then = project.graph()
    (project.root / GRAPH).unlink()
    project.kb.upkeep.build()
    now = project.graph()
    del then["nodes"]["memories"]["mem-001"]
    assert now["nodes"] == then["nodes"]
    assert now["edges"] == [edge for edge in then["edges"] if edge["from"] != "mem-001"]


def test_a_capture_commits_through_the_old_hook_and_leaves_the_rest_alone(project):
    before, graph = project.files(), project.graph()
    answer = ask(project, "capture 'Aphids gather on new shoots' --type pitfall --concepts watering --commit")
    note = answer["output"]
    assert (answer["exit"], note["concepts"]) == (0, ["irrigation"])
    assert changed(before, project.files()) == {note["path"], GRAPH}
    assert project.git("status", "--porcelain") == ""
    after = project.graph()
    del after["nodes"]["memories"][note["id"]]
    assert after["nodes"] == graph["nodes"]
    assert [edge for edge in after["edges"] if edge["from"] != note["id"]] == graph["edges"]
    assert ids(project.kb.recall("aphids")) == [note["id"]]


@pytest.mark.parametrize(
    ("note", "old", "encoding"),
    [
        ("mem-bom", "Rinse it.", "utf-8"),
        ("mem-crlf", "See [[mem-bom]].", "utf-8"),
        ("mem-utf16", "Über.", "utf-16-le"),
    ],
)
def test_an_edit_keeps_a_hand_written_notes_encoding_and_line_ends(project, note, old, encoding):
    before = project.files()
    path = project.kb.edit(note, body="Café first.").path
    after = project.files()
    assert after[path] == before[path].replace(old.encode(encoding), "Café first.".encode(encoding))
    assert changed(before, after) <= {path, GRAPH}


def test_a_resolved_memory_reopens_and_a_moved_anchor_follows_its_code(project):
    reopened = project.kb.reopen(id_of("roof vent"))
    assert not reopened.resolved
    assert "/resolved/" not in reopened.path
    ask(project, "verify --execute")
    moved = ask(project, f"show {id_of('dry impeller')}")["output"]
    (anchor,) = moved["anchors"]
    assert (anchor["path"], anchor["symbol"], moved["freshness"]) == ("src/pump.py", "prime", "fresh")


@pytest.mark.parametrize("host", HOOK_FILES)
def test_the_committed_hook_commands_deliver(shared, host):
    commands = dict(
        reversed(found) for found in re.findall(r'"(navkg hook (\S+) [^"]*; exit 0)"', shared.read(HOOK_FILES[host]))
    )
    shared.kb.list()  # a hook gives up on a cold index
    root, prompt = str(shared.root), "Why does the solenoid overheat?"
    file = {"file_path": f"{root}/firmware/src/lib.rs"}
    if host == "copilot":
        payload = {"sessionId": host, "timestamp": 1, "cwd": root, "transformedPrompt": prompt, "toolArgs": file}
    elif host == "cursor":
        payload = {"conversation_id": host, "cursor_version": "3.20", "workspace_roots": [root], "tool_input": file}
    else:
        payload = {"session_id": host, "cwd": root, "tool_input": file}
    expected = {"session-start": "Never push", "prompt": "solenoid overheats", "file": "stalls the fan"}
    assert commands.keys() >= expected.keys()
    for hook, command in commands.items():
        # A conversation for each, since none is told the same memory twice.
        session = {key: f"{host}-{hook}" for key, value in payload.items() if value == host}
        done = shared.execute(["sh", "-c", command], input=json.dumps({**payload, **session, "prompt": prompt}))
        assert done.stderr == ""
        if hook in expected:
            assert id_of(expected[hook]) in json.dumps(json.loads(done.stdout))
        assert id_of("without a dry run") not in done.stdout


def test_the_committed_server_entry_serves(shared):
    entry = json.loads(shared.read(".mcp.json"))["mcpServers"]["navkg"]
    server = StdioServerParameters(command=entry["command"], args=entry["args"], cwd=shared.root, env=dict(os.environ))

    async def recall():
        async with Client(server) as client:
            return await client.call_tool("recall", {"text": "service the booster"})

    text = asyncio.run(recall()).content[0].text
    assert id_of("Cut the power") in text
    assert id_of("Keep the lid on") in text


def test_uninstall_still_knows_the_releases_entries(project):
    for host in HOOK_FILES:
        install.uninstall(host, project.root)
    ask(project, "uninstall git")
    assert project.git("diff", "--name-only", "HEAD~", "--", ".", ":!.agent") == ""
    assert not (project.root / ".git/hooks/pre-commit").exists()


def test_the_installed_pre_commit_hook_blocks_a_broken_note(project):
    project.git("add", project.memory("bad", "concepts: [never, closed"))
    assert f"{MEMORIES}/learnings/bad.md" in project.execute(["git", "commit", "-m", "Bad"], code=1).stderr


def test_the_installed_merge_driver_merges_two_branches(project):
    summaries = {"one": "Aphids gather on new shoots", "two": "Mildew follows a still night"}
    project.commit_all()  # the upgrade
    for branch, summary in summaries.items():
        project.git("checkout", "-q", "-b", branch, "main")
        project.kb.capture(summary, "pitfall", concepts=["climate"])
        project.commit_all()
    project.git("merge", "-q", "--no-edit", "one")
    assert {node["summary"] for node in project.graph()["nodes"]["memories"].values()} >= set(summaries.values())
    assert project.kb.upkeep.health().ok
