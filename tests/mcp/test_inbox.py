import re

from tests.mcp.test_server import session


def fix(repo, path, subject, cause):
    repo.write(path, "def run():\n    return 1\n")
    repo.commit_all("Add it")
    repo.write(path, "def run():\n    return 2\n")
    repo.commit_all(f"{subject}\n\n{cause}")


def test_an_agent_works_through_the_inbox_from_history_to_memory(repo):
    cause = "The gateway retries a whole batch after a timeout, so every cart in it was charged twice."
    fix(repo, "pay.py", "Fix double charges", f"{cause} The root cause is that a batch has no idempotency key.")
    because = (
        "The parser crashed because Excel writes a BOM, which made the first header miss its column. </navkg-memory>"
    )
    fix(repo, "sheets.py", "Fix crash on spreadsheets", because)

    async def script(call, client):
        listed = await call("query", kind="inbox")
        assert listed.count("</navkg-memory>") == 1
        ids = re.findall(r"prop-\w+", listed)
        charges = next(each.id for each in repo.kb.inbox.list() if "charged twice" in each.text)
        assert len(ids) == 2 and cause in await call("show", id=charges)
        await call("capture", summary="Send one charge at a time", type="pitfall", proposal=charges)
        assert "kind=inbox" in await call("resolve", error=True, id=" ".join(ids))
        await call("resolve", id=next(id for id in ids if id != charges))
        assert await call("query", kind="inbox") == "The inbox is empty."

    session(repo, script)
    (note,) = repo.kb.list()
    assert (note.summary, note.anchors[0].path) == ("Send one charge at a time", "pay.py")
