"""A server that its host starts outside any project."""

import asyncio

import pytest
from mcp import Client, ClientSession, stdio_client
from mcp.types import ListRootsResult, Root

from tests.mcp.test_server import server, session
from tests.support import Repo


def project(root):
    repo = Repo.create(root)
    repo.write("pay.py", "x = 1\n")
    repo.kb.capture(f"Refunds of {root.name} need a key", type="pitfall", anchors=["pay.py"])
    return repo


@pytest.mark.parametrize("older", [False, True])
def test_it_serves_the_clients_roots_as_they_change(tmp_path, older):
    first, second = project(tmp_path / "work/café shop"), project(tmp_path / "work/bank")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    opened = [first]

    async def roots(context):
        return ListRootsResult(roots=[Root(uri=repo.root.as_uri()) for repo in opened])

    async def talk(client):
        found = await client.call_tool("recall", {"files": ["pay.py"]})
        assert "Refunds of café shop" in found.content[0].text
        opened[:] = [second]
        assert not (await client.call_tool("capture", {"summary": "Otters swim", "type": "learning"})).is_error

    async def run():
        if not older:
            async with Client(server(Repo(elsewhere)), list_roots_callback=roots) as client:
                await talk(client)
            return
        async with stdio_client(server(Repo(elsewhere))) as io, ClientSession(*io, list_roots_callback=roots) as client:
            await client.initialize()
            await talk(client)

    asyncio.run(run())
    assert (len(first.kb.list()), len(second.kb.list()), list(elsewhere.iterdir())) == (1, 2, [])


def test_above_several_projects_a_path_or_an_id_picks_one(tmp_path):
    shop, bank = project(tmp_path / "shop"), project(tmp_path / "bank")

    async def script(call, client):
        both = await call("recall", text="refunds key")
        assert "Refunds of shop" in both and "Refunds of bank" in both
        one = await call("recall", files=["shop/pay.py"])
        assert "Refunds of shop" in one and "bank" not in one
        assert "Refunds of shop" in await call("show", id=shop.kb.list()[0].id)
        assert "in anchors" in await call("capture", error=True, summary="Otters swim", type="learning")
        await call("capture", summary="Otters swim", type="learning", anchors=["shop"])
        await call("capture", summary="Beavers build", type="learning", anchors=["bank/pay.py"])

    session(Repo(tmp_path), script)
    assert [note.anchors for note in shop.kb.list() if note.summary == "Otters swim"] == [()]
    assert [note.anchors[0].path for note in bank.kb.list()] == ["pay.py", "pay.py"]


def test_a_file_of_a_nested_project_brings_its_notes(repo):
    repo.write("shop/pay.py", "x = 1\n")
    inner = Repo(repo.root / "shop").kb
    inner.init(here=True)
    note = inner.capture("Refunds need a key", type="pitfall", anchors=["pay.py"])

    async def script(call, client):
        assert note.id in await call("recall", files=["shop/pay.py"])
        assert "Refunds" in await call("show", id=note.id)

    session(repo, script)
