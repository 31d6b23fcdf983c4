"""A small project with something for every list and every optional field of a result."""

import json

from tests.support import GRAPH, MEMORIES, Repo

AUTH = """\
def rotate(token):
    return token[::-1]


def refresh(token):
    return rotate(token)


def login(user):
    return refresh(user)
"""
CLOCK = "def tick(seconds):\n    later = seconds + 1\n    return later * 1000\n"
TASK = """\
# TASK-1: Keep the session cookie

**Status**: In Progress

Fix the token refresh. See mem-cookie.

## Technical Decisions

| Decision | Options Considered | Chosen | Reasoning |
|---|---|---|---|
| Session store | Redis, Postgres | Postgres | It survives a restart |
"""
FINDINGS = {
    "patterns": {
        "architectural": [{"id": "p1", "name": "Outbox", "convention": "Events wait", "files": ["src/*.py"]}],
        "conventions": [{"id": "n1", "category": "naming", "rule": "Stores end in Store"}],
    },
    "components": {"services": [{"id": "s1", "name": "login", "location": "src/auth.py", "type": "service"}]},
}
NEEDS = {"task_id": "TASK-2", "components": ["login"], "expects": [{"file": "src/auth.py", "symbols": ["login"]}]}
UNMET = {"task_id": "TASK-2", "components": ["logon"], "expects": ["logon"]}
RULES = "# Rules\n\n- Always run the linter before a commit\n- Never edit generated protobuf files by hand\n"
_OLD = "created: 2020-01-01\nlast_validated: 2020-01-02"
_MEMORIES = (
    ("pitfalls", "cookie", "Refreshing a token drops the session cookie", f"concepts: [auth]\n{_OLD}"),
    ("pitfalls", "twin", "Refreshing a token drops the session cookies", "concepts: [auth]"),
    ("constraints", "rule", "Never log a session token", "concepts: [auth]\nentity: Gateway\naspect: security"),
    ("facts", "port", "The gateway listens on port 8443", "entity: Gateway\naspect: network\nimportance: 0.7"),
    ("facts", "was", "The gateway listens on port 80", "entity: Gateway\naspect: network"),
    ("decisions", "store", "Sessions live in Postgres", "status: accepted\nagent: reviewer\naliases: [pg]"),
    ("learnings", "weak", "Mondays are slow", f"confidence: 0.1\n{_OLD}"),
    ("learnings", "tick", "The clock counts in milliseconds", ""),
    ("learnings", "hint", "`login` in src/auth.py needs a user", "concepts: [signin, gateway]"),
    ("learnings", "edited", "Builds take a minute", ""),
    ("learnings", "retired", "Deploys are manual", ""),
    ("learnings", "deleted", "The office has a fax", ""),
)


def small(root):
    """Committed, with anchors that are fresh."""
    repo = Repo.create(root, track_graph=True)
    kb = repo.kb
    repo.write("src/auth.py", AUTH)
    repo.write("src/clock.py", CLOCK)
    repo.write(".agent/tasks/TASK-1.md", TASK)
    for folder, name, summary, more in _MEMORIES:
        repo.memory(name, f"id: mem-{name}\nsummary: {summary}\n{more}".strip(), "Seen in staging.\n", folder)
    kb.entities.add("Gateway", "system", aliases=["gw"], aspects=["network", "security"], description="The front door")
    kb.entities.add("Billing", "system")
    kb.link("Gateway", "Billing", "uses", aspect="network")
    kb.link("Billing", "Gateway", "requires")
    kb.link("mem-cookie", "mem-port")
    kb.resolve("mem-was", superseded_by="mem-port", reason="TLS only")
    kb.anchors.add("mem-cookie", ["src/auth.py::refresh"])
    kb.anchors.add("mem-rule", ["src/auth.py"])
    kb.anchors.add("mem-tick", ["src/clock.py::tick"])
    repo.commit_all()
    return repo


def full(root):
    """On a branch that has changed notes and code, with some defects and some work not yet committed."""
    repo = small(root)
    kb = repo.kb
    kb.specs.update("007-login", FINDINGS)
    kb.specs.provides("007-login", ["src/auth.py"], task="TASK-1")
    kb.tasks.outcome("TASK-1", "failure", "A retry hid the fault", tried="Retrying", learned="Read the log")
    kb.tasks.turn("TASK-1", action="Reset the jar", verdict="feedback", feedback="Add a test", files=["src/auth.py"])
    repo.write("CLAUDE.md", RULES + "- Prefer small pull requests to large ones\n- Always squash before merging\n")
    imported = kb.imports.path(repo.root / "CLAUDE.md").added
    kb.edit(next(note.id for note in imported if "protobuf" in note.summary), summary="Protobuf files are generated")
    reworded = RULES.replace("a commit", "each commit").replace("by hand", "by hand, ever")
    repo.write("CLAUDE.md", reworded + "- Use UTC for every stored timestamp\n")
    cases = [{"question": "session cookie", "expect": ["mem-cookie"]}, {"question": "fax", "expect": ["mem-none"]}]
    for name, content in {"findings": FINDINGS, "needs": NEEDS, "unmet": UNMET, "cases": cases}.items():
        repo.write(f"input/{name}.json", json.dumps(content))
    repo.write("input/graph.jsonl", '{"type": "entity", "name": "Mail", "observations": ["Sends at noon"]}\nnot json\n')
    repo.commit_all()

    repo.git("switch", "-qc", "work")
    repo.write("src/auth.py", AUTH.replace("return rotate(token)", "return rotate(rotate(token))"))
    repo.git("mv", "src/clock.py", "src/timer.py")
    kb.edit("mem-edited", summary="Builds take two minutes")
    kb.resolve("mem-retired", reason="They are automatic now")
    kb.remove("mem-deleted")
    repo.memory("added", "id: mem-added\nsummary: Releases are on Tuesdays")
    graph = repo.graph()
    lost = {"type": "pitfall", "summary": "A lost token note", "confidence": 0.8, "path": f"{MEMORIES}/pitfalls/no.md"}
    graph["nodes"]["memories"]["mem-lost"] = lost
    repo.write(GRAPH, json.dumps(graph))
    repo.commit_all()

    repo.write("src/auth.py", AUTH.replace("return rotate(token)", "return rotate(token.strip())"))
    repo.memory("broken", "id: mem-broken\nsummary: Half merged", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    repo.memory("loose", "id: mem-loose\nsummary: Points nowhere\nconcepts: [unheard]\nlinks:\n  - to: mem-nowhere")
    repo.git("add", "-A")
    return repo
