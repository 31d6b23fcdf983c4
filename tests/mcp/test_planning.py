"""What an agent records while it plans: decisions, tasks, SOPs and a spec's findings."""

from tests.mcp.test_server import session
from tests.support import ids


def test_a_decision_a_task_and_an_sop(repo, kb):
    repo.write("deploy.sh", "echo\n")
    kb.entities.add("Ana", "person")
    kb.entities.add("Migrate DB", "task")
    kb.link("migrate db", "ana", "owned_by")

    async def script(call, client):
        await call("capture", summary="Use SQS", type="decision", rationale="No broker to run", rejected=["Kafka"])
        assert "only a decision" in await call("capture", True, summary="x", type="fact", rationale="y")
        task = {"summary": "Add refunds", "type": "task", "body": "## Goal\n\nPartial ones too."}
        assert "Created TASK-" in await call("capture", **task, criteria={"Is idempotent": "pending"})
        assert "Already there" in await call("capture", **task)
        await call("capture", summary="Deploy", type="sop", body="1. Run it", anchors=["deploy.sh"], concepts=["ana"])
        await call("capture", summary="Audit logs", type="task", agent="reviewer")
        before = repo.files()
        for wrong in ({"concepts": ["unheard"]}, {"anchors": ["gone.sh"]}, {"rationale": "x"}, {"summary": " "}):
            await call("capture", True, **{"summary": "Roll back", "type": "sop", **wrong})
        assert repo.files() == before
        assert "Now in_progress" in await call("edit", id="Migrate DB", status="in_progress")
        assert "Migrate DB owned_by Ana" in await call("recall", text="what does Ana own?")
        assert "Rationale: No broker" in await call("recall", text="use SQS", phase="planning")

    session(repo, script)
    (decision,), (sop,) = kb.list(type="decision"), kb.list(kind="sop")
    assert (decision.fields["rationale"], decision.fields["rejected"]) == ("No broker to run", ["Kafka"])
    assert (kb.show(sop.id).body, sop.concepts, sop.anchors[0].path) == ("# Deploy\n\n1. Run it", ("ana",), "deploy.sh")
    tasks = {task.summary: kb.show(task.id) for task in kb.tasks.list(status="open")}
    assert tasks["Add refunds"].body.endswith("Partial ones too.\n\n## Acceptance criteria\n\n- [ ] Is idempotent")
    assert (tasks["Audit logs"].agent, "## Goal" in tasks["Audit logs"].body) == ("reviewer", True)


def test_findings_merge_into_a_spec_graph(repo, kb):
    repo.write("docs/specs/007-loans/spec.md", "# Loans\n")
    memory = kb.capture("Otters swim")

    def service(**values):
        return {"components": {"services": [{"id": "s1", "name": "LoanService", **values}]}}

    async def script(call, client):
        assert "integration_points: [{id, name" in await call("edit", id="007", findings={})
        assert "`type` is missing" in await call("edit", id="007", findings=service(location="a.py"))
        assert "overwrite=true" in await call("edit", id="007", findings=service(location="b.py"))
        assert "1 changed" in await call("edit", id="007-loans#s1", findings=service(location="b.py"), overwrite=True)
        assert "b.py" in await call("code", action="spec", target="007")
        before = repo.files()
        assert "edit tool's findings" in await call("edit", True, id="007-loans#s1", summary="x")
        for misplaced in ({"services": []}, {"components": {"Loans": {"location": "a.py"}}}, {"patterns": [{}]}):
            assert "components: {controllers|" in await call("edit", True, id="007", findings=misplaced)
        assert "`id` is missing" in await call("edit", True, id="007", findings={"integration_points": [{}]})
        await call("edit", True, id="007", findings=service(), body="x")
        for id in (memory.id, "../elsewhere"):
            await call("edit", True, id=id, findings=service())
        assert repo.files() == before

    session(repo, script, "--agent", "explorer")
    assert ids(kb.query("LoanService")) == ["007-loans#s1"]
    assert kb.specs.read("007").graph["metadata"]["analysis_sources"][0]["agent"] == "explorer"
