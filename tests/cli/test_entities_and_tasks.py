import os
import pty
import shlex
import subprocess
import sys

TASK = "# TASK-1: Add refunds to billing\n\n## Decisions\n\n| Decision | Chosen |\n|-|-|\n| Queue | SQS |\n"


def run(repo, line, **options):
    return repo.run(*shlex.split(line), **options).stdout


def test_an_entity_from_the_command_line(repo):
    run(repo, "entity add 'Payment Service' --type system --alias billing --aspect security=0.9,ops")
    run(repo, "entity add stripe --type tool")
    run(repo, "capture 'Never log cards' --type constraint --entity billing --aspect security --importance 1")
    run(repo, "link billing stripe --type uses --strength 0.8 --aspect ops")
    shown = run(repo, "entity show billing")
    assert "0.90  security\n  0.50  ops" in shown
    assert "0.80  Payment Service uses stripe (ops)" in shown
    assert shown.endswith("Density: 2 aspects, 0 facts, 1 constraint, 1 link\n")
    assert "Never log cards" in run(repo, "entity remove billing")
    assert [entity["name"] for entity in repo.json("entity", "list", "--type", "system")] == ["payment-service"]
    run(repo, "entity add x --aspect a=heavy", code=2)


def test_a_task_from_the_command_line(repo):
    repo.write(".agent/tasks/TASK-1.md", TASK)
    assert "from open to in_progress" in run(repo, "task start TASK-1")
    turn = repo.json(
        *shlex.split("task turn TASK-1 --verdict rejected --criterion 'cover >= 80' --criterion fast=verified")
    )
    assert turn["criteria"] == {"cover >= 80": "pending", "fast": "verified"}
    run(repo, "task outcome TASK-1 --result failure --summary 'Floats lost a cent'")
    assert "Floats lost a cent" in run(repo, "task attempts TASK-1")
    assert "+20%: a refinement" in run(repo, "context --task TASK-1 --explain")
    assert repo.json("context", "--task", "TASK-1", "--no-refinement")["budget"] == 4600
    assert "--capture-decisions" in run(repo, "task done TASK-1")
    assert run(repo, "task list").split()[:2] == ["TASK-1", "done"]


def test_at_a_terminal_finishing_asks_about_the_decisions(repo):
    repo.write(".agent/tasks/TASK-1.md", TASK)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    command = [sys.executable, "-m", "navkg", "task", "done", "TASK-1"]
    subprocess.run(
        command, cwd=repo.root, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, check=True, timeout=60
    )
    os.close(keyboard)
    os.close(terminal)
    assert [note.summary for note in repo.kb.list(type="decision")] == ["Queue: SQS"]
