"""Every door gives the same constraints, and asks the same query."""

import json
import re

import pytest

from tests.mcp.test_server import session
from tests.support import Repo, ids

CONCEPTS = ".agent/knowledge/concepts"
CHARGE = "src/pay/charge.py"
ON_CHARGE = {"mem-symbol", "mem-folder", "mem-entity", "mem-linked", "org:mem-glob", "org:mem-cards", "org:mem-audit"}
ON_PAYMENTS = {"mem-entity", "mem-linked", "org:mem-cards"}
QUESTION = "How do we rotate the signing keys?"


def constraint(repo, name, header):
    repo.memory(name, f"id: mem-{name}\nsummary: Obey rule {name}\n{header}", folder="constraints")


@pytest.fixture
def project(repo, tmp_path):
    org = Repo.create(tmp_path / "org")
    constraint(org, "glob", "anchors: [{path: 'src/**/*.py'}]")
    constraint(org, "cards", "concepts: [payments]")
    constraint(org, "audit", "entity: money")
    org.write(f"{CONCEPTS}/money.md", "---\nentity_type: system\nanchors: [{path: src/pay}]\n---\n")
    org.write(".agent/sops/keys.md", "---\nid: SOP-keys\n---\n# Rotate the signing keys\n")
    repo.write(CHARGE, "def charge():\n    return 1\n")
    repo.write("tools/mail.py", "def send():\n    return 1\n")
    links = "links: [{to: ledger, type: uses}]"
    repo.write(f"{CONCEPTS}/payments.md", f"---\nentity_type: system\nanchors: [{{path: src/pay}}]\n{links}\n---\n")
    repo.write(f"{CONCEPTS}/ledger.md", "---\nentity_type: system\n---\n")
    constraint(repo, "symbol", f"anchors: [{{path: {CHARGE}, symbol: charge}}]")
    constraint(repo, "folder", "anchors: [{path: src}]")
    constraint(repo, "entity", "entity: payments")
    constraint(repo, "linked", "entity: ledger")
    constraint(repo, "elsewhere", "anchors: [{path: tools/mail.py}]")
    constraint(repo, "role", "entity: payments\nagent: reviewer")
    repo.kb.sources.add("org", str(org.root), shared=True)
    repo.commit_all()
    return repo


def named_in(text):
    return set(re.findall(r"(?:org:)?mem-[a-z]+", text))


def hook(repo, name, **payload):
    return named_in(repo.run("hook", name, input=json.dumps(payload)).stdout)


def over_mcp(repo, *calls):
    replies = []

    async def script(call, client):
        replies.extend([await call(tool, **arguments) for tool, arguments in calls])

    session(repo, script)
    return replies


def test_the_constraints_on_a_file(project):
    project.write(CHARGE, "def charge():\n    return 2\n")
    recalled, with_budget, impact = over_mcp(
        project,
        ("recall", {"files": [CHARGE]}),
        ("recall", {"files": [CHARGE], "budget": 2000}),
        ("code", {"action": "impact", "target": CHARGE}),
    )
    diff = project.json("diff", "--agent", "builder")["constraints"]
    doors = {
        "recall": ids(project.json("recall", "--files", CHARGE)),
        "kb.recall": ids(project.kb.recall(files=[CHARGE])),
        "context": ids(project.json("context", "--files", CHARGE)["notes"]),
        "impact": ids(project.json("impact", CHARGE)["notes"]),
        "impact of a symbol": ids(project.kb.code.impact(f"{CHARGE}::charge").notes),
        "diff": ids(diff),
        "hook file": hook(project, "file", tool_input={"file_path": CHARGE}),
        "MCP recall": named_in(recalled),
        "MCP context": named_in(with_budget),
        "MCP impact": named_in(impact),
    }
    assert {door: set(found) for door, found in doors.items()} == dict.fromkeys(doors, ON_CHARGE)
    assert {tuple(note["files"]) for note in diff} == {(CHARGE,)}


def test_the_constraints_on_a_text_or_a_concept(project):
    text = "Add refunds to payments"
    project.write(".agent/eval.yaml", f"- question: {text}\n  expect: [mem-entity]\n")
    doors = {
        "recall": ids(project.json("recall", text)),
        "recall --concepts": ids(project.json("recall", "--concepts", "payments")),
        "kb.recall": ids(project.kb.recall(text)),
        "context": ids(project.json("context", text)["notes"]),
        "eval": project.json("eval")["answers"][0]["found"],
        "hook prompt": hook(project, "prompt", prompt=text),
        "MCP recall": named_in(over_mcp(project, ("recall", {"text": text}))[0]),
    }
    assert {door: set(found) for door, found in doors.items()} == dict.fromkeys(doors, ON_PAYMENTS)


def test_eval_asks_what_query_asks(project):
    project.write("keys.py", "def rotate():\n    return 1\n")
    outdated = project.kb.capture("We rotate the signing keys by hand", anchors=["keys.py::rotate"])
    project.write("keys.py", "def rotate():\n    return 2\n")
    project.write(".agent/eval.yaml", f"- question: {QUESTION}\n  expect: ['org:SOP-keys']\n")
    expected = ["org:SOP-keys", outdated.id]
    assert ids(project.json("query", QUESTION)) == ids(project.kb.query(QUESTION)) == expected
    assert project.json("eval")["answers"][0]["found"] == expected
    assert re.findall(r"org:SOP-keys|mem-\w+", over_mcp(project, ("query", {"text": QUESTION}))[0]) == expected
