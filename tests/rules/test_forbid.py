import json
from binascii import crc32

import pytest

from navkg import KnowledgeBase, NavkgError
from navkg.hook.access import Access
from navkg.hook.handlers import HookHandlers
from navkg.hook.hosts import Call
from navkg.model import Note
from navkg.project import Project
from navkg.render import history
from navkg.rules.in_force import Rule
from navkg.rules.lines import matches
from tests.support import Repo

APP = "src/app.py"
OLD = "def start():\n    print('old')\n    return 1\n\n\ndef stop():\n    return 2\n"
NEW = OLD.replace("    return 2", "    print('new')\n    return 2")
REASON = "Log through the logger"


@pytest.fixture
def code(repo):
    repo.write(APP, OLD)
    repo.write("tools/run.py", "print('tool')\n")
    repo.commit_all()
    return repo


def ban(repo, *anchors, forbid="print(", **options):
    return repo.kb.capture(REASON, "constraint", forbid=forbid, anchors=anchors, **options)


def blocked(repo, **options):
    repo.git("add", "-A")
    return [(found.path, found.line) for found in KnowledgeBase(repo.root, **options).upkeep.check_staged().blocking]


def told(repo, path, text, edited=True):
    handlers = HookHandlers(Project(str(repo.root)), Call("file", None, {"session_id": "one"}))
    return handlers.file([Access(path=path, text=text, edited=edited)])


@pytest.mark.parametrize(
    ("pattern", "line", "breaks"),
    [
        ("requests.*(*verify=False", "requests.get(url, verify=False)", True),
        ("requests.*verify=False", "verify=False; requests.get(url)", False),
        ("a*b", "a\nb", False),
        ("a.c", "abc", False),
        (r"import \*", "from os import *", True),
        (r"import \*", "import os", False),
        ("var ", "variable = 1", False),
        ("*", "anything", False),
        ("a*" * 50 + "b", "a" * 5_000, False),
        ("print(", "print(1)  # mem-1: the banner", False),
        ("print(", "print('#', x) /* it's fine, see team:mem-1. */", False),
        ("print(", "print(f::<'a>()) // that's mem-1", False),
        ("print(", "print(1) <!--mem-1-->", False),
        ("print(", "print(1)  # mem-12", True),
        ("print(", "print('# mem-1')", True),
        ("print(", 'print("\\" // mem-1")', True),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_a_line_must_hold(pattern, line, breaks):
    assert bool(matches(Rule(note=Note(id="mem-1"), patterns=(pattern,), anchors=()), "a", line)) == breaks


def test_capture_counts_and_stores_the_text_as_typed(code):
    texts = ["print(", " == None", "var ", "a: #b", r"\*x", "[x]", 'it\'s "so"']
    note = ban(code, "src", forbid=texts)
    assert (note.matching_lines, code.kb.show(note.id).fields) == (1, {"forbid": texts})
    again = ban(code, "src", forbid="return", dry_run=True)
    assert (again.id, again.matching_lines) == (note.id, 2)
    for bad in ("", " * ", "a\nb"):
        with pytest.raises(NavkgError, match="forbidden text"):
            ban(code, forbid=[bad])
    with pytest.raises(NavkgError, match="only a constraint"):
        code.kb.capture("No prints", "pitfall", forbid=["print("])


@pytest.mark.parametrize(
    ("anchor", "breaks"),
    [
        ("src", True),
        ("src/**/*.py", True),
        (APP, True),
        (f"{APP}::stop", True),
        (f"{APP}::start", False),
        ("tools", False),
    ],
)
def test_a_rule_binds_within_its_anchors(code, anchor, breaks):
    ban(code, anchor)
    code.write(APP, NEW)
    assert blocked(code) == [(APP, 7)] * breaks


def test_an_entitys_rule_binds_in_its_code(code):
    code.write(".agent/knowledge/concepts/app.md", "---\nentity_type: system\nanchors:\n  - path: src\n---\n")
    assert ban(code, entity="app").matching_lines == 1
    code.write(APP, NEW)
    code.write("tools/more.py", "print(2)\n")
    assert blocked(code) == [(APP, 7)]


def test_old_lines_may_move_but_not_multiply(code):
    ban(code, "src")
    code.git("mv", APP, "src/main.py")
    code.write("src/main.py", OLD.replace("    ", "\t").replace("\n", "\r\n"))
    assert blocked(code) == []
    code.write("src/main.py", "print('old')\n" + OLD)
    assert len(blocked(code)) == 1
    code.git("mv", "src/main.py", APP)
    assert blocked(code) == [(APP, 1)]
    code.write(APP, "")
    code.write("src/other.py", "if True:\n        print('old')\n")
    code.git("mv", "tools/run.py", "src/run.py")
    assert blocked(code) == [("src/run.py", 1)]


def test_old_lines_move_with_their_anchor(code):
    rule = ban(code, "src")
    code.commit_all()
    code.git("mv", "src", "lib")
    code.write(rule.path, code.read(rule.path).replace("path: src", "path: lib"))
    code.write("lib/app.py", NEW)
    assert blocked(code) == [("lib/app.py", 7)]


def test_a_rule_follows_a_moved_folder_and_a_renamed_symbol(code):
    ban(code, "tools")
    ban(code, f"{APP}::start", forbid="return", body="On one function")
    code.commit_all()
    code.git("mv", "tools", "scripts")
    code.write(APP, OLD.replace("start", "begin"))
    assert blocked(code) == []
    code.write("scripts/more.py", "print(2)\n")
    assert blocked(code) == [("scripts/more.py", 1)]


def test_lines_that_were_there_at_capture_pass_though_uncommitted(repo):
    repo.write(APP, OLD)
    assert ban(repo).matching_lines == 1
    assert blocked(repo) == []
    repo.write(APP, NEW)
    ban(repo)
    assert blocked(repo) == [(APP, 7)]


def test_the_check_reads_staged_bytes(code):
    ban(code)
    code.write(APP, NEW)
    code.write("logo.png", b"\0print(")
    code.git("add", "-A")
    code.write(APP, OLD)
    assert REASON in code.run("hook", "pre-commit", code=1).stderr
    code.git("add", "-A")
    code.write(APP, NEW)
    assert code.kb.upkeep.check_staged().blocking == ()


def test_a_merge_brings_in_no_breach(code):
    code.git("switch", "-qc", "side")
    code.write(APP, NEW)
    code.commit_all()
    code.git("switch", "-q", "main")
    code.git("mv", APP, "src/main.py")
    ban(code)
    code.commit_all()
    code.git("merge", "--no-commit", "side")
    assert blocked(code) == []
    code.write("src/main.py", NEW + "print('mine')\n")
    assert blocked(code) == [("src/main.py", 9)]


def test_an_agents_rule_binds_that_agent_until_it_is_resolved(code):
    rule = ban(code, agent="coder")
    code.write(APP, NEW)
    assert blocked(code) == blocked(code, agent="reviewer") == list(code.kb.history.diff().breaches) == []
    assert blocked(code, agent="coder") == [(APP, 7)]
    code.kb.resolve(rule.id)
    assert blocked(code, agent="coder") == []


def test_a_shared_sources_rule_counts(code, tmp_path):
    team = Repo.create(tmp_path / "team")
    team.memory("log", "id: mem-log\nsummary: No prints\nforbid: print(\nanchors:\n  - path: src", folder="constraints")
    team.commit_all()
    code.kb.sources.add("team", str(team.root), shared=True)
    code.write(APP, NEW + "print(1)  # mem-log\n")
    code.write("tools/more.py", "print(2)\n")
    assert blocked(code) == [(APP, 7)]
    assert "team:mem-log" in told(code, APP, NEW)


def test_the_hook_tells_each_time_and_blames_only_new_lines(code):
    rule = ban(code, "src")
    assert REASON in told(code, APP, "", edited=False)
    assert told(code, APP, OLD) == ""
    code.write(APP, NEW)
    for written in (NEW, "('new')"):
        reply = told(code, APP, written)
        assert f"{APP}:7: print('new')\n  {rule.id} forbids `print(`: {REASON}" in reply
        assert "'old'" not in reply
    assert told(code, APP, "return 1") == ""
    code.write(APP, many := "".join(f"print('{'字' * 300}{n}')\n" for n in range(100)))
    assert 0 < len(told(code, APP, many).encode()) < 4_000


def test_diff_reports_in_every_format(code):
    code.git("switch", "-qc", "work")
    code.write("src/early.py", "print('before the rule')\n")
    code.commit_all()
    rule = ban(code)
    code.write(APP, NEW)
    changes = code.kb.history.diff()
    assert f"{APP}:7" in history.as_text(changes)
    assert "break a constraint (1)" in history.as_markdown(changes)
    assert history.as_annotations(changes).startswith(f"::error file={APP},line=7,")
    assert json.loads(code.run("diff", "--check", "--json", code=1).stdout)["breaches"] == [
        {"id": rule.id, "summary": REASON, "forbidden": "print(", "path": APP, "line": 7, "text": "print('new')"}
    ]


def test_a_pardon_that_was_stored_for_a_latin_1_line_holds(code):
    stored = format(crc32("src/old.py print('café')".encode()), "08x")
    header = f"id: mem-old\ntype: constraint\nsummary: {REASON}\nforbid: ['print(']\nforbid_existing: ['{stored}']"
    code.write(".agent/knowledge/memories/constraints/old.md", f"---\n{header}\n---\n")
    (code.root / "src/old.py").write_bytes("print('café')\nprint('cafè')\n".encode("latin-1"))
    assert blocked(code) == [("src/old.py", 2)]
