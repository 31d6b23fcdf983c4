"""The JSON fields and exit codes that the manual of release bc4e1cf shows. Python's results have them as attributes."""

import json
from unittest import mock

import pytest

from navkg import KnowledgeBase, cli
from tests.release.record_additions import VALVE
from tests.release.stored import ask, restore_additions
from tests.support import Repo

NOTE = "id kind type summary path concepts confidence resolved"
NODE = "id kind name path line end_line summary"
COMMIT = "author email date subject"
SOURCE = "name location shared private accepted notes problem"
# A command, the same call on `kb`, and the fields at each path. A path leads through arrays, and some item has each.
DOCUMENTED = [
    ("list", "list()", {"": f"{NOTE} status created anchors doubted personal"}),
    ("recall valve", "recall('valve')", {"": f"{NOTE} score"}),
    ("query valve --all-projects", "query('valve', all_projects=True)", {"": f"{NOTE} score project"}),
    ("show TASK-1", "show('TASK-1')", {"": f"{NOTE} body fields neighbours"}),
    ("context valve", "context('valve')", {"": "text notes entities tokens budget left_out"}),
    ("capture Warm --type fact --dry-run", "capture('Warm', 'fact', dry_run=True)", {"": NOTE}),
    ("confirm old-pump old-pump --dry-run", None, {"": NOTE}),
    (
        "verify",
        "anchors.verify()",
        {
            "": "freshness doubted reason",
            "anchors": "freshness reason moved_to line diff",
            "anchors.lost": "before after",
            "anchors.commits": f"id {COMMIT}",
        },
    ),
    ("review", "anchors.review()", {"": "reasons others"}),
    (
        "history old-pump",
        "history.of('old-pump')",
        {"": f"action commit {COMMIT} path summary fields reason superseded_by"},
    ),
    (
        "diff main",
        "history.diff('main')",
        {
            "": "base files prefix affected added resolved removed",
            "breaches": "id summary forbidden path line text",
            "constraints": "files",
            "changed": "changed_fields",
        },
    ),
    (
        "impact clamp",
        "code.impact('clamp')",
        {"": "targets notes unread uncertain", "dependents": f"{NODE} depth relation via guess"},
    ),
    (
        "code relations clamp",
        "code.relations('clamp')",
        {"node": NODE, "incoming": "relation direction weight guess path line", "unread": "language reason files"},
    ),
    ("code extract", "code.extract()", {"": "unread"}),
    ("entity show pump", "entities.show('pump')", {"": "name label", "facts": "entity entity_label"}),
    (
        "import broken.jsonl --from mcp-memory --dry-run",
        "imports.path('broken.jsonl', format='mcp-memory', dry_run=True)",
        {"": "added updated existing kept gone unknown_concepts dry_run", "skipped": "where reason invalid"},
    ),
    ("init --dry-run", "init(dry_run=True)", {"": "included", "offered": "kind glob files excluded"}),
    ("init", None, {"": "proposals"}),
    ("inbox", None, {"": "id origin summary text anchors commit type symptoms"}),
    ("learn --dry-run", "learn(dry_run=True)", {"": "added waiting commits_read dry_run"}),
    ("source list", "sources.list()", {"": SOURCE}),
    ("spec read 001", "specs.read('001')", {"": "graph"}),
    ("spec validate 001 needs.json", "specs.validate('001', {'components': ['clamp']})", {"": "unread"}),
    ("semantic status", "semantic.status()", {"": "enabled model model_path notes embedded"}),
    ("view --output -", None, {"": "text"}),
    ("view --output ../view.html", None, {"": "path url opened"}),
    ("export", None, {"": "format text"}),
    ("export --output ../graph.dot", None, {"": "format path"}),
    ("show no-such-note", None, {"": "error"}),
]


@pytest.fixture
def project(tmp_path):
    """On a branch that has changed notes and code, and so has something for each field."""
    repo, other = restore_additions(tmp_path / "greenhouse"), Repo.create(tmp_path / "other")
    other.memory("valve", "summary: A valve sticks in frost")
    repo.kb.sources.add("other", str(other.root))
    repo.kb.entities.add("Pump")
    repo.memory("old-pump", "id: old-pump\nsummary: The pump is old\nentity: pump", folder="facts")
    repo.write("src/limits.py", "def clamp(value):\n    return min(value, 9)\n\n\ndef cap():\n    return clamp(1)\n")
    repo.write("src/legacy.pl", "sub clamp { 1 }\n")
    repo.write("docs/solutions/frost.md", "---\nsymptoms: [The valve sticks]\n---\n# Drain it before frost\n")
    repo.write("broken.jsonl", '{"type": "entity", "name": "Mail", "observations": ["Sends at noon"]}\nnot json\n')
    repo.write("needs.json", json.dumps({"components": ["clamp"]}))
    repo.kb.anchors.add("old-pump", ["src/vent.py::angle"])
    repo.commit_all()
    repo.git("switch", "-qc", "work")
    repo.git("mv", "src/vent.py", "src/roof.py")
    repo.write("src/valve.py", VALVE.replace("min(", "max(") + "print('done')\n")
    repo.kb.edit("old-pump", summary="The pump is very old")
    repo.kb.resolve("old-pump", superseded_by="TASK-1", reason="Replaced")
    repo.commit_all()
    repo.kb.reopen("old-pump")
    return repo


def at(value, path):
    items = value if isinstance(value, list | tuple) else [value]
    if not path:
        return items
    name, _, rest = path.partition(".")
    found = (item.get(name) if isinstance(item, dict) else getattr(item, name, None) for item in items)
    return [each for item in found if item is not None for each in at(item, rest)]


def lacking(result, fields, has):
    wanted = ((path, name) for path, names in fields.items() for name in names.split())
    return [f"{path}.{name}" for path, name in wanted if not any(has(item, name) for item in at(result, path))]


def test_commands_and_methods_give_the_documented_fields(project, monkeypatch):
    monkeypatch.chdir(project.root)
    missing = {}
    for line, call, fields in DOCUMENTED:
        missing[line] = lacking(ask(project, line)["output"], fields, dict.__contains__)
        if call:
            result = eval(f"kb.{call}", {"kb": project.kb})
            missing[call] = lacking(result, fields, hasattr)
            missing[f"{call}.to_json()"] = lacking(
                [each.to_json() for each in at(result, "")], fields, dict.__contains__
            )
    assert {run: names for run, names in missing.items() if names} == {}


def test_a_push_gives_the_documented_fields(hub, repo):
    repo.commit_all()
    fields = {"": "project commit notes added changed removed newer_commit"}
    assert lacking(ask(repo, "hub push")["output"], fields, dict.__contains__) == []
    assert lacking(repo.kb.hub.push(), fields, hasattr) == []


def test_the_exit_codes(repo, monkeypatch):
    monkeypatch.chdir(repo.root)
    monkeypatch.delenv("NAVKG_DEBUG")
    codes = {"recall zebras": 0, "--version": 0, "show no-such-note": 1, "no-such-command": 2, "list --none": 2}
    assert {line: cli.run(line.split()) for line in codes} == codes
    with mock.patch.object(KnowledgeBase, "__init__", side_effect=ZeroDivisionError):
        assert cli.run(["list"]) == 3
