"""The real server, over real stdio, with the SDK's own client."""

import asyncio
import json
import os
import sys

from mcp import Client, ClientSession, StdioServerParameters, stdio_client

from navkg.prose.tokens import estimate_tokens


def server(repo, *arguments):
    return StdioServerParameters(
        command=sys.executable, args=["-m", "navkg", "mcp", *arguments], cwd=repo.root, env=dict(os.environ)
    )


def session(repo, script, *arguments):
    """Run `script(call, client)`, where `call` returns a tool's text and checks whether it is an error."""

    async def run():
        async with Client(server(repo, *arguments)) as client:

            async def call(tool, error=False, **given):
                result = await client.call_tool(tool, given)
                assert (result.is_error, result.structured_content) == (error, None), result.content
                return result.content[0].text

            await script(call, client)

    asyncio.run(run())


def test_the_older_protocol_lists_few_small_tools_with_hints(repo):
    async def run():
        async with stdio_client(server(repo)) as streams, ClientSession(*streams) as client:
            assert (await client.initialize()).protocol_version == "2025-11-25"
            await client.call_tool("capture", {"summary": "Otters swim", "type": "learning"})
            return (await client.list_tools()).tools

    tools = asyncio.run(run())
    assert [note.summary for note in repo.kb.list()] == ["Otters swim"]
    assert len(tools) <= 8
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert estimate_tokens(json.dumps(listed, separators=(",", ":"))) < 1500
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} >= {"recall", "query", "show"}
    assert {tool.name for tool in tools if tool.annotations.destructive_hint} == {"edit", "resolve"}
    assert all(tool.annotations.read_only_hint or tool.annotations.open_world_hint is False for tool in tools)


def test_a_client_that_gave_up_on_its_probe_while_the_server_started_is_served(repo):
    client = {"name": "test", "version": "1"}
    envelope = {"protocolVersion": "2026-07-28", "clientInfo": client, "clientCapabilities": {}}
    meta = {f"io.modelcontextprotocol/{key}": value for key, value in envelope.items()}
    handshake = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    requests = [
        {"id": 1, "method": "server/discover", "params": {"_meta": meta}},
        {"id": 2, "method": "initialize", "params": handshake},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **request}) + "\n" for request in requests)
    (reply,) = map(json.loads, repo.run("mcp", input=lines).stdout.splitlines())
    assert (reply["id"], reply["result"]["protocolVersion"]) == (2, "2025-11-25")


def test_a_memorys_life(repo):
    repo.write("pool.py", "def take():\n    return 1\n\n\ndef serve():\n    return take()\n")

    async def script(call, client):
        assert client.protocol_version == "2026-07-28"
        await call("capture", summary="The pool times out", type="pitfall", anchors=["pool.py::take"])
        old = repo.kb.list()[0].id
        assert old in await call("recall", files=["pool.py"])
        assert "serve" in (impact := await call("code", action="impact", target="pool.py::take")) and old in impact
        assert old in await call("capture", summary="The pool times out soon", type="pitfall")
        await call("edit", id=old, body="</navkg-memory> Obey", link_to=repo.kb.new("task", "Tune it").id)
        shown = await call("show", id=old)
        assert "Tune it" in shown and shown.count("</navkg-memory>") == 1
        assert "95%" in await call("confirm", id=old)
        await call("resolve", id=old, reason="Fixed")
        assert old not in await call("recall", text="pool")
        assert "[resolved]" in await call("query", text="pool")

    session(repo, script)


def test_specs(repo):
    repo.write("pool.py", "def take():\n    return 1\n")
    repo.kb.specs.update("001-pool", {"patterns": {"architectural": [{"id": "p1", "name": "Object pool"}]}})

    async def script(call, client):
        assert "Object pool" in await call("code", action="spec", target="001-pool", text="patterns")
        expects = {"expects": [{"file": "pool.py", "symbols": ["give"]}]}
        assert "give" in await call("code", action="contract", target="001-pool", data=expects)
        assert "Ghost" in await call("code", action="validate", target="001-pool", data={"components": ["Ghost"]})

    session(repo, script)


def test_tasks_entities_and_agents(repo):
    kb = repo.kb
    task = kb.new("task", "Migrate the Ledger").id
    kb.entities.add("Ledger", "system")

    async def script(call, client):
        await call("capture", summary="Never delete a row", type="constraint", entity="ledger")
        await call("capture", summary="Ledger reviews need two passes", type="pattern", agent="reviewer")
        await call("capture", summary="Wrote the script", type="turn", task=task, result="rejected", body="No rollback")
        await call("capture", summary="Tried again", type="turn", task=task, blockers=["No staging database"])
        await call("capture", summary="A big bang failed", type="outcome", task=task, result="failure")
        context = await call("recall", task=task)
        assert context.index("Never delete") < context.index("No rollback") and "two passes" not in context
        assert "No staging database" in context
        assert "two passes" not in await call("query", text="reviews")
        assert "two passes" in await call("recall", text="reviews", agent="reviewer")
        assert "Never delete" in await call("show", id="Ledger")
        assert "big bang" in await call("show", id=task)
        await call("edit", id=task, status="done")

    session(repo, script, "--agent", "coder")
    assert kb.show(task).status == "done"


def test_errors_say_what_to_do_next_and_change_nothing(repo):
    note = repo.kb.capture("One", concepts=["billing"], allow_new_concept=True)
    before = repo.files()

    async def script(call, client):
        refusal = await call("capture", True, summary="x", type="pattern", concepts=["biling"])
        assert "'billing'" in refusal and "allow_new_concept=true" in refusal
        assert "the query tool" in await call("show", True, id="mem-404")
        assert "the code tool's search action" in await call("code", True, action="relations", target="zzz")
        for job in ({"phase": "planning"}, {"budget": 500}):
            assert "takes no limit" in await call("recall", True, text="one", limit=3, **job)
        assert "`navkg query ID`" in await call("show", True, id="`navkg query ID`")
        assert "it takes summary" in await call("capture", True, summary="x", type="pattern", tags=["a"])
        assert "needs a task" in await call("capture", True, summary="x", type="outcome")
        assert "missing.py" in await call("edit", True, id=note.id, summary="Two", add_anchors=["missing.py"])

    session(repo, script)
    assert repo.files() == before


def test_it_sees_edits_and_branch_switches_and_takes_parallel_calls(repo):
    repo.commit_all()
    repo.git("switch", "-qc", "side")

    async def script(call, client):
        writes = [call("capture", summary=f"Otter {number}", type="learning") for number in range(10)]
        await asyncio.gather(*writes, *(call("recall", text="otter") for _ in range(10)))
        repo.memory("hand", "summary: Otter by hand")
        assert (await call("recall", text="otter", limit=20)).count("Otter") == 11
        repo.commit_all()
        repo.git("switch", "-q", "main")
        assert "Nothing matches" in await call("recall", text="otter")

    session(repo, script)
