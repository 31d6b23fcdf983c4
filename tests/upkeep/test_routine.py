from tests.support import ids


def test_several_ids_change_together_or_not_at_all(repo, kb):
    one, two, three = (kb.capture(text, confidence=0.5).id for text in ("Alpha", "Beta", "Gamma"))
    before = repo.files()
    assert "mem-none" in repo.run("confirm", one, "mem-none", code=1).stderr
    assert "supersede itself" in repo.run("resolve", one, two, "--superseded-by", two, code=1).stderr
    assert repo.files() == before
    assert [note["confidence"] for note in repo.json("confirm", one, two, one[:-1])] == [0.55, 0.55]
    assert ids(repo.json("resolve", one, two, "--superseded-by", three)) == [one, two]
    assert ids(kb.list()) == [three]


def test_review_offers_the_tasks_that_nobody_has_touched(repo, kb, monkeypatch):
    for number, status in enumerate(("in_progress", "in_progress", "in_progress", "open"), 1):
        repo.write(f".agent/tasks/TASK-{number}.md", f"---\nstatus: {status}\ncreated: 2020-01-01\n---\n# Job\n")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2020-02-02T12:00:00Z")
    repo.commit_all()
    kb.tasks.turn("TASK-2", action="Tried again")
    kb.tasks.start("TASK-4")
    found = [(note.id, note.reasons, note.idle_since) for note in kb.anchors.review()]
    assert found == [(task, ("idle",), "2020-02-02") for task in ("TASK-1", "TASK-3")]
    assert "2020-02-02" in repo.run("review", input="d\np\n").stdout
    assert [kb.show(task).status for task in ("TASK-1", "TASK-3")] == ["done", "open"]


def test_review_puts_the_likeliest_false_first_and_leaves_out_what_holds(repo, kb):
    path = repo.write("settings.yaml", "retries: 3\nregion: north\n")
    repeated = kb.capture("Run the linter before a commit", confidence=0.4).id
    kb.capture("Before a commit, run the linter")
    contradicted = kb.capture("The lease lasts 30 seconds", confidence=0.5).id
    kb.capture("The lease lasts 60 seconds")
    lost, holds = kb.capture("A job gets three tries").id, kb.capture("Data stays in the north").id
    kb.anchors.add(lost, [path], evidence=["retries: 3"])
    kb.anchors.add(holds, [path], evidence=["region: north"])
    repo.write(path, "retries: 9\nregion: north\n")
    assert ids(kb.anchors.review()) == [lost, contradicted, repeated]


def test_health_opens_with_what_is_wrong_and_ends_with_the_counts(repo):
    repo.kb.capture("The pool is shared")
    assert repo.run("health").stdout.startswith("Health Score: 100/100. No integrity")
    repo.memory("torn", "summary: Torn", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    lines = repo.run("health", code=1).stdout.splitlines()
    assert lines[0] == "Defects:" and "torn.md" in lines[1] and "fix: " in lines[2] and lines[-1].startswith("Graph: 2")
