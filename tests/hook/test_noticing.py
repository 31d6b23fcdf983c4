import json
import os

import pytest

from tests.hook.conftest import Agent

RULE = "no, we always go through the repository layer"
REFUSED = "psycopg.OperationalError: connection to server on socket failed: Connection refused"
KEY = "ghp_" + "k3Jd9sLq0Zx7Vb2Nm4Rt6Yw8Pc1Fg5Hh0Aa2"


def fail(agent, command="make migrate", output=REFUSED, **fields):
    error = f"Exit code 1\n{output}"
    return agent.context("shell", tool_name="Bash", tool_input={"command": command}, error=error, **fields)


def succeed(agent, command="make migrate", output="done"):
    return agent.context("shell", tool_name="Bash", tool_input={"command": command}, tool_response={"stdout": output})


def edit(agent, path="src/pool.py"):
    written = {"file_path": str(agent.repo.root / path), "new_string": "x"}
    return agent.context("file", tool_name="Edit", tool_input=written)


def kept(repo):
    return b"".join(path.read_bytes() for path in (repo.root / ".git/navkg.inbox").rglob("*") if path.is_file())


def recur(agent, output=REFUSED):
    """The line for an error that comes a second time."""
    fail(Agent(agent.repo, "earlier").skip_start_up(), output=output)
    return fail(agent, output=output)


def test_a_conversation_is_invited_twice_at_most(agent):
    lines = [recur(agent, f"ModuleNotFoundError: No module named '{name}'") for name in ("zebra", "otter", "llama")]
    assert list(map(bool, lines)) == [True, True, False]
    assert len(agent.repo.kb.inbox.list()) == 3


def test_what_a_memory_says_leaves_the_inbox(agent):
    assert "inbox accept" in recur(agent)
    agent.repo.kb.capture("Start the database first", "pitfall", symptoms=[REFUSED])
    assert agent.repo.kb.inbox.list() == []


def test_an_error_that_took_many_tries_is_proposed_with_what_was_done(agent):
    assert [fail(agent), edit(agent, "src/settings.py"), fail(agent), succeed(agent, "ls -l")] == [""] * 4
    assert succeed(agent, "make migrate | tail", REFUSED) == succeed(agent, "docker compose up -d db") == ""
    assert agent.repo.kb.inbox.list() == []
    assert "inbox accept" in succeed(agent, "PGHOST=db make migrate")
    (proposal,) = agent.repo.kb.inbox.list()
    assert (proposal.origin, proposal.symptoms, proposal.anchors) == ("error", (REFUSED,), ("src/settings.py",))
    for step in ("3 tries", "edited: src/settings.py", "ran: docker compose up -d db", "succeeded: PGHOST=db make"):
        assert step in proposal.text
    assert "ls -l" not in proposal.text
    note = agent.repo.kb.inbox.accept(proposal.id, "Migrations need the db container")
    assert note.id in fail(Agent(agent.repo, "two"))


def test_an_error_that_comes_back_in_another_conversation_is_proposed_with_its_cure(agent):
    assert [fail(agent), succeed(agent, "docker compose up -d db"), succeed(agent)] == [""] * 3
    assert "inbox accept" in fail(Agent(agent.repo, "two"), "make seed")
    assert "ran: docker compose up -d db" in agent.repo.kb.inbox.list()[0].text


def test_twin_hooks_count_one_try(agent):
    for call in ("a", "a", "b", "b"):
        fail(agent, tool_use_id=call)
    assert succeed(agent) == ""


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest -q", "E   AssertionError: assert total(cart) == 5\nFAILED tests/test_cart.py::test_total"),
        ("npm test", "TypeError: cart.total is not a function"),
        ("go build ./...", "cart/total.go:14:2: undefined: sumLines"),
        ("git rebase main", "CONFLICT (content): Merge conflict in cart.py"),
        ("cat notes.txt", "cat: notes.txt: No such file or directory"),
    ],
)
def test_ordinary_work_is_not(agent, command, output):
    for _ in range(3):
        fail(agent, command, output)
    succeed(agent, command)
    fail(Agent(agent.repo, "two"), command, output)
    assert agent.repo.kb.inbox.list() == []


def test_no_secret_is_kept(agent):
    agent.ask(f"Never deploy on Fridays. The token is {KEY}")
    agent.ask(f"From now on use {KEY} for releases")
    for each in (agent, Agent(agent.repo, "two")):
        fail(each, "PGPASSWORD=hunter2 make migrate")
        succeed(each, f"gh auth login --with-token {KEY}")
        succeed(each)
    assert {proposal.origin for proposal in agent.repo.kb.inbox.list()} == {"correction", "error"}
    assert KEY.encode() not in kept(agent.repo) and b"hunter2" not in kept(agent.repo)


def test_each_kind_can_be_turned_off(agent):
    agent.repo.configure(auto_capture_corrections=False, auto_capture_errors=False)
    assert [agent.ask(RULE), fail(agent), fail(Agent(agent.repo, "two").skip_start_up())] == [""] * 3
    assert kept(agent.repo) == b""


def test_an_inbox_that_cannot_be_written_costs_the_agent_nothing(agent):
    agent.repo.write(".git/navkg.inbox", "in the way")
    payload = json.dumps({"session_id": "one", "prompt": "Never let the connection pool time out under load"})
    done = agent.repo.run("hook", "prompt", input=payload)
    assert "mem-pool" in done.stdout and "navkg.inbox" in done.stderr
    assert fail(agent) == ""


def test_start_up_mentions_a_waiting_inbox_now_and_then(agent):
    assert "inbox" not in agent.start()
    agent.ask(RULE)  # an exchange needs no review, and is not counted
    recur(agent)
    assert "1 proposed lesson waits" in Agent(agent.repo, "two").start()
    assert "inbox" not in Agent(agent.repo, "three").start()
    os.utime(agent.repo.root / ".git/navkg.inbox/mentioned", (0, 0))
    assert "inbox" in Agent(agent.repo, "four").start()


def test_what_a_red_test_run_logs_is_not_proposed_for_coming_back(agent):
    assert recur(agent, "error: Job 3 is stuck in the kiln\n(fail) retries a job\n 1 fail") == ""
    assert agent.repo.kb.inbox.list() == []
