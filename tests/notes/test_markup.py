"""Documents in MDX, reStructuredText and AsciiDoc."""

import subprocess
import sys

import pytest

from navkg.base.errors import InvalidInputError
from navkg.context import moments
from navkg.notes.markup import as_markdown
from tests.context.test_moments import on_prompt, said
from tests.support import Repo

ERROR = "SpoolerError: queue 'labels' is not accepting jobs"
RECORDS = {
    "mdx": "import Note from './note'\n\n# Ship by {way}\n\n## Status\n\n{status}\n\n"
    "## Context\n\n<Note>\nRoads flood.\n</Note>\n\n## Decision\n\nShip grain by {way}.\n",
    "rst": "Ship by {way}\n#############\n\nStatus\n******\n\n{status}\n\n"
    "Context\n*******\n\n.. note:: Roads flood.\n\nDecision\n********\n\nShip grain by {way}.\n",
    "adoc": "= Ship by {way}\n:toc:\n\n== Status\n\n{status}\n\n== Context\n\n[NOTE]\n====\nRoads flood.\n====\n\n"
    "== Decision\n\nShip grain by {way}.\n",
}
TROUBLES = {
    "mdx": '# Troubleshooting\n\n<Accordion title="Labels are lost">\n  ```\n  {error}\n  ```\n  Fix: wake it.\n'
    '</Accordion>\n<Accordion\n  title="Weights drift"\n  onOpen={{() => 1}}>\n  Fix: weigh twice.\n</Accordion>\n',
    "rst": "Troubleshooting\n===============\n\nLabels are lost\n---------------\n\n.. code-block:: console\n"
    "   :caption: x\n\n   {error}\n\nFix: wake it.\n\nWeights drift\n-------------\n\nFix: weigh twice.\n",
    "adoc": '= Depot\n\n[cols="1,1"]\n|===\n|Problem\n|Solution\n\n|`{error}`\n|wake it.\n\n'
    "|Weights drift\n|weigh twice.\n|===\n",
}


@pytest.fixture
def docs(repo):
    repo.configure(include=["docs"])
    return repo


def record(repo, suffix, way, status="Accepted", number=1):
    return repo.write(f"docs/decisions/000{number}-{way}.{suffix}", RECORDS[suffix].format(way=way, status=status))


@pytest.mark.parametrize(
    ("suffix", "status"),
    [
        ("mdx", "Accepted. Supersedes [the first](0001-cart.mdx)"),
        ("rst", "Accepted\n\nSupersedes :doc:`the first <0001-cart>`"),
        ("rst", "Accepted\n\nSupersedes `the first <0001-cart.rst>`_"),
        ("adoc", "Accepted\n\nSupersedes xref:0001-cart.adoc[the first]"),
    ],
)
def test_a_record_has_its_title_sections_and_status(docs, suffix, status):
    record(docs, suffix, "cart")
    record(docs, suffix, "barge", status, 2)
    record(docs, suffix, "air", "Rejected", 3)
    assert {note.summary: note.status for note in docs.kb.list(resolved=True)} == {
        "Ship by cart": "superseded",
        "Ship by air": "rejected",
    }
    told = on_prompt(docs, "should we ship grain by cart or by barge?")
    assert "Ship grain by barge" in told and "Ship grain by cart" not in told


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", "=====\nCarts\n=====\n\n:Date: 2026-03-01\n:Status: Deprecated\n"),
        ("a.RST", "\ufeffCarts\r\n=====\r\n\r\n:Status: Deprecated\r\n"),
        ("a.adoc", "// Licence\n= Carts\n:status: deprecated\n"),
        ("a.adoc", "= Carts\n\nStatus:: Deprecated\n"),
        ("a.adoc", "= Carts\n:state: Deprecated\n\n*Status:* {state}\n"),
        ("a.mdx", "---\ntitle: Carts\nstatus: deprecated\n---\n"),
    ],
)
def test_a_status_in_a_field_or_an_attribute(docs, name, text):
    note = docs.kb.show(docs.write(f"docs/{name}", text))
    assert (note.summary, note.status) == ("Carts", "deprecated")


@pytest.mark.parametrize("suffix", TROUBLES)
def test_an_error_brings_its_entry(docs, suffix):
    docs.write(f"docs/depot.{suffix}", TROUBLES[suffix].format(error=ERROR))
    told = said(docs, moments.on_failure, "make", ERROR)
    assert "wake it" in told and "weigh twice" not in told


@pytest.mark.parametrize(
    ("suffix", "text", "markdown"),
    [
        (
            "mdx",
            "export const a = {\n  b: 1}\n\nimport duties apply\n{/* gone\n*/}`{/* kept */}`",
            "import duties apply\n`{/* kept */}`",
        ),
        ("mdx", "```jsx\nimport A from 'a'\n<A />\n```", "```jsx\nimport A from 'a'\n<A />\n```"),
        (
            "rst",
            ".. gone\n\nRun ``make`` in :file:`src/a.py`::\n\n   # x",
            "Run `make` in `src/a.py`:\n\n```\n# x\n```",
        ),
        ("rst", ".. versionadded:: 2\n\n   *New*", "versionadded 2\n\n*New*"),
        ("rst", "=== ===\na   b\n=== ===\n1   2\n=== ===", "| a | b |\n|---|---|\n| 1 | 2 |"),
        (
            "adoc",
            "////\ngone\n////\n* a\n** b\n\n[source]\n----\n== x\n// y\n----",
            "- a\n   - b\n\n```\n== x\n// y\n```",
        ),
        (
            "adoc",
            "Use [.line-through]#carts# *barges*\n----\nnever closed",
            "Use ~~carts~~ **barges**\n```\nnever closed\n```",
        ),
    ],
)
def test_what_each_reads_as(suffix, text, markdown):
    assert as_markdown(f"a.{suffix}", text) == markdown


# Prints the text, and then each attempt to open the other file, reach an address or start a program.
WATCHED = """
import sys
from navkg.notes.markup import as_markdown
seen = []
def watch(event, arguments):
    opens_it = event == "open" and "other.txt" in str(arguments[0])
    if opens_it or event.startswith(("socket.", "urllib.", "subprocess.", "os.system")):
        seen.append(event)
        raise RuntimeError(event)
sys.addaudithook(watch)
print(as_markdown(sys.argv[1], sys.stdin.read()), seen)
"""


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (
            "rst",
            ".. include:: other.txt\n\n.. literalinclude:: other.txt\n\n.. raw:: html\n   :file: other.txt\n\n"
            ".. raw:: html\n\n   hidden\n\n.. csv-table::\n   :file: other.txt\n\n.. csv-table::\n   :url: {url}\n\n"
            ".. figure:: other.txt\n   :figwidth: image\n\n.. note::\n\n   .. include:: other.txt\n\n"
            ".. unknown::\n\n   .. include:: other.txt",
        ),
        ("adoc", "include::other.txt[]\ninclude::{url}[]\nsys::[cat other.txt]\n{{eval:1}}\n++++\nhidden\n++++"),
        ("mdx", "import Other from './other.txt'\n\n<Other />\n{{require('./other.txt')}}"),
    ],
)
def test_nothing_is_followed_or_run(tmp_path, suffix, text):
    (other := tmp_path / "other.txt").write_text("hidden\n")
    (tmp_path / "docutils.conf").write_text("[general]\nfile_insertion_enabled: yes\nraw_enabled: yes\n")
    text = text.format(url=other.as_uri()) + "\n\n**The end**\n"
    command = [sys.executable, "-c", WATCHED, f"a.{suffix}"]
    run = subprocess.run(command, input=text, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stdout.endswith("**The end** []\n") and "hidden" not in run.stdout and not run.stderr


def test_markdown_needs_no_other_parser(docs):
    docs.write("docs/a.md", "# Carts\n")
    script = "import sys, navkg; assert navkg.KnowledgeBase('.').list(); sys.exit('docutils' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=docs.root, check=True)


@pytest.mark.parametrize("suffix", RECORDS)
def test_a_write_is_right_or_refused(docs, suffix):
    path, target = record(docs, suffix, "barge"), docs.kb.capture("Barges draw a metre of water").id
    docs.write("src/ship.py", "BY = 'barge'\n")
    before = (docs.root / path).read_text()
    with pytest.raises(InvalidInputError, match="by hand"):
        docs.kb.edit(path, body="a < b")
    for write in (lambda: docs.kb.link(path, target), lambda: docs.kb.anchors.add(path, ["src/ship.py"])):
        if suffix == "mdx":
            write()
        else:
            with pytest.raises(InvalidInputError, match="is not markdown"):
                write()
    note, after = docs.kb.show(path), (docs.root / path).read_text()
    assert (after.endswith(f"---\n{before}") and note.links and note.anchors) if suffix == "mdx" else after == before


def test_a_link_leads_to_it_and_a_memory_is_markdown(docs):
    path = record(docs, "rst", "barge")
    docs.write(".agent/knowledge/memories/pitfalls/stray.rst", "Stray\n=====\n")
    docs.write("docs/guide.md", "# Guide\n\nSee [why](decisions/0001-barge.rst).\n")
    assert [note.path for note in docs.kb.show("docs/guide").neighbours] == [path]
    assert docs.kb.list(kind="memory") == []


@pytest.mark.parametrize("suffix", RECORDS)
def test_init_finds_them(tmp_path, suffix):
    repo = Repo.create(tmp_path / "project", init=False)
    paths = [
        repo.write(f"why/{way}.{suffix}", RECORDS[suffix].format(way=way, status="Accepted")) for way in ("cart", "air")
    ]
    paths += [repo.write(name, "Words.\n") for name in (f"README.{suffix}", f"docs/a.{suffix}", "docs/b.md")]
    repo.kb.init()
    assert {note.path for note in repo.kb.list(kind="system")} == set(paths)
