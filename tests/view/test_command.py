"""`navkg view`, without a browser."""

import json
import os
import re
import sys
import zlib
from base64 import b64decode
from pathlib import Path

import pytest

from navkg import KnowledgeBase, view_html
from tests.support import GRAPH

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="uses a shell script, symlinks and DISPLAY")


def index_of(page):
    return json.loads(re.search(r'id="index">(.*?)</script>', page)[1])


def unpacked(page):
    """The page with all that it holds compressed, in lower case."""
    blocks = re.findall(r'<script type="text/plain" id="[\w-]+">(.*?)</script>', page)
    return " ".join([page, *(zlib.decompress(b64decode(block)).decode(errors="replace") for block in blocks)]).lower()


def with_browser(command):
    kept = {name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "BROWSER"))}
    return kept | ({"BROWSER": str(command)} if command else {})


@posix_only
def test_it_opens_a_private_file_and_leaves_the_project_alone(repo, tmp_path):
    repo.memory("a", "id: mem-abc\nsummary: One")
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho chatter\nprintf %s "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    before = repo.files()
    result = repo.json("view", "mem-a", env=with_browser(browser))
    assert result["opened"]
    assert (tmp_path / "opened").read_text() == result["url"] == Path(result["path"]).as_uri() + "#/note/mem-abc"
    assert repo.files() == before

    (tmp_path / "opened").unlink()
    result = repo.json("view", "--output", "site/deep/index.html", env=with_browser(browser))
    assert not result["opened"] and not (tmp_path / "opened").exists()
    assert repo.read("site/deep/index.html") == view_html(repo.kb) == repo.run("view", "-o", "-").stdout


@posix_only
def test_with_no_screen_it_says_where_the_page_is(repo):
    done = repo.run("view", env=with_browser(None))
    assert done.stdout.startswith("Wrote file://") and "No browser" in done.stderr


@posix_only
def test_refusals_name_the_cause_and_write_nothing(repo, tmp_path):
    (tmp_path / "mine").write_text("kept")
    (repo.root / "page.html").symlink_to(tmp_path / "mine")
    os.mkfifo(tmp_path / "pipe")
    assert "outside the project" in repo.run("view", "-o", "page.html", code=1).stderr
    assert "not a regular file" in repo.run("view", "-o", str(tmp_path / "pipe"), code=1).stderr
    assert "can't be written" in repo.run("view", "-o", str(tmp_path / "mine/x.html"), code=1).stderr
    assert "no note has" in repo.run("view", "nothing", "-o", "x.html", code=1).stderr
    assert "navkg init" in repo.run("view", "-o", "x.html", cwd=tmp_path, code=1).stderr
    assert (tmp_path / "mine").read_text() == "kept" and not list(tmp_path.rglob("x.html"))


def test_an_agents_page_has_no_trace_of_another_agents_notes(repo):
    repo.memory("all", "id: mem-all\nsummary: Rotate the signing keys monthly\ncreated: 2020-01-01", "mem-theirs")
    repo.memory("theirs", "id: mem-theirs\nsummary: Private\nagent: coach\nconcepts: [hidden]\nconfidence: 0.1")
    assert "mem-theirs" in view_html(repo.kb)
    index = index_of(view_html(KnowledgeBase(repo.root, agent="player")))
    assert [node["id"] for node in index["nodes"]] == ["mem-all"]
    assert "theirs" not in json.dumps(index)


def test_a_secret_that_only_the_graph_holds_is_withheld(repo):
    token = "ghp_" + "a1B2" * 9
    repo.write(GRAPH, json.dumps({"nodes": {"memories": {"mem-001": {"summary": f"Use {token}"}}}}))
    page = view_html(repo.kb)
    assert token not in page and index_of(page)["nodes"][0]["summary"] == "Use [secret withheld]"


def test_no_search_term_spells_out_a_secret(repo):
    tokens = [f"ghp_{f'{number}x7q' * 9}" for number in range(4)]
    repo.memory("summary", f"summary: Use {tokens[0]}")
    repo.memory("body", "summary: Visible quince", f"Use {tokens[1]}")
    repo.memory("field", f"summary: Two\nhow: {tokens[2]}")
    repo.write(GRAPH, json.dumps({"nodes": {"memories": {"mem-001": {"summary": "Old", "how": tokens[3]}}}}))
    page = unpacked(view_html(repo.kb))
    assert '"quinc"' in page and "x7q0x7q" not in page and not any(token[4:] in page for token in tokens)


def test_the_reason_for_a_doubt_quotes_no_change_that_is_withheld(repo):
    repo.write("local.py", "retry_limit = connect(5, jitter=True)\n")
    repo.commit_all()
    repo.run("capture", "--type", "fact", "`retry_limit` is connect(5)", "--anchor", "local.py")
    repo.write("local.py", f"retry_limit = connect(8675309, jitter=True)\nKEY = 'ghp_{'a1B2' * 9}'\n")
    assert "8675309" in repo.json("verify")[0]["reason"]
    page = unpacked(view_html(repo.kb))
    assert "seems to hold a secret" in page and "8675309" not in page


def test_personal_notes_and_proposals_stay_off_the_page(repo):
    repo.run("capture", "--type", "fact", "Shared quince")
    repo.run("capture", "--type", "fact", "--private", "Private zucchini")
    repo.run("capture", "--type", "fact", "--global", "Global zucchini")
    repo.write("a.py", "a = 1\n")
    repo.commit_all()
    repo.write("a.py", "a = 2\n")
    repo.commit_all("Use kohlrabi for the cache")
    repo.git("revert", "--no-commit", "HEAD")
    repo.commit_all('Revert "Use kohlrabi for the cache"\n\nIt breaks the build because the cache is shared.')
    repo.run("learn")
    assert "kohlrabi" in repo.run("inbox").stdout and "zucchini" in repo.run("query", "zucchini").stdout
    page = unpacked(repo.run("view", "-o", "-").stdout)
    assert "quince" in page and "zucchini" not in page and "kohlrabi" not in page


def test_the_page_has_the_licences_and_nothing_of_this_machine(repo):
    repo.memory("a", "summary: One")
    repo.commit_all()
    page = view_html(repo.kb)
    assert "The Cytoscape Consortium" in page and "Vitaly Puzrin" in page and "Martin Porter" in page
    assert str(repo.root) not in page and "sourceMappingURL" not in page
