"""Real hosts, wired by `navkg install`: what the hooks say reaches the model, whatever became of the conversation."""

import itertools
import re
import shutil
import subprocess
import unicodedata
import uuid

import pytest

from tests.conftest import unavailable
from tests.hosts.model import ERRAND, SUMMARY, USER, Step
from tests.hosts.programs import HOSTS
from tests.hosts.terminal import UNSHARE

RULE = "mem-rule"
TURNS = itertools.count(1)  # a rewind puts the old prompt back on the screen, so no two are alike
# Each topic has a question that a note answers, a file with notes, and an error that a note explains.
TOPICS = {
    "pool": ("the connection pool times out under load", "PoolError: every socket is leased already"),
    "tax": ("invoice rounding loses a cent on refunds", "LedgerError: debit and credit totals differ"),
}


@pytest.fixture(scope="session")
def installed():
    if not (shutil.which("node") and all(host.program() for host in HOSTS)):
        unavailable("the hosts' tests need Linux, Node.js 20 and `npm ci` in tests/hosts")
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        unavailable("the hosts' tests need `unshare` and user namespaces, to cut each host off from the network")


@pytest.fixture(params=HOSTS, ids=lambda host: host.name)
def host(installed, request, repo, tmp_path):
    repo.configure(max_session_memories=0)
    repo.memory("rule", f"id: {RULE}\nsummary: Never return a bare List<Item>", folder="constraints")
    for topic, (trouble, error) in TOPICS.items():
        anchor = f"anchors:\n  - path: {repo.write(f'src/{topic}.py', 'size = 1')}"
        repo.memory(f"a{topic}", f"id: mem-{topic}-asked\nsummary: Beware, {trouble}", folder="pitfalls")
        repo.memory(
            f"b{topic}", f"id: mem-{topic}-bound\nsummary: Keep {topic}.py pure\n{anchor}", folder="constraints"
        )
        repo.memory(
            f"c{topic}", f"id: mem-{topic}-read\nsummary: Caches hide in {topic}.py\n{anchor}", folder="pitfalls"
        )
        symptom = f"symptoms: ['{error}']"
        repo.memory(f"d{topic}", f"id: mem-{topic}-failed\nsummary: Reset {topic}d\n{symptom}", folder="pitfalls")
        repo.write(f"check-{topic}", f"echo '{error}' >&2; exit $1")
    repo.memory("new", "id: mem-written\nsummary: Sort imports\nanchors:\n  - path: lib/*.py", folder="constraints")
    repo.write("lib/.gitkeep", "")
    repo.run("install", request.param.name)
    repo.commit_all()
    repo.kb.list()
    yield request.param(repo, tmp_path / "home")
    shutil.rmtree(tmp_path / "home/.cache", ignore_errors=True)  # Copilot unpacks 200 MB there


class Work:
    """A turn on one topic: ask, read its file, pass and fail its check, and capture a fact."""

    def __init__(self, host, topic, *first):
        self._host, self._topic, self._fact = host, topic, f"Fact {uuid.uuid4().hex[:8]}"
        self.prompt = f"{USER} tell why {TOPICS[topic][0]} ({next(TURNS)})"
        self.read, self.last = host.read(f"src/{topic}.py"), Step()
        self.passing, self.failing = (host.shell(f"sh check-{topic} {code}") for code in (0, 3))
        self.capture = host.capture(self._fact)
        self.steps = [*first, self.read, self.passing, self.failing, self.capture, self.last]

    def check_tools(self):
        """The request after each tool call has its notes. Only ids are compared, to keep a failure readable."""
        assert {"bound", "read"} <= self._notes(self.passing)
        assert "failed" in self._notes(self.capture)
        assert RULE in ids(self.passing)
        assert self._fact in [note.summary for note in self._host.repo.kb.list()]

    def check(self):
        assert RULE in ids(self.steps[0])
        assert "asked" in self._notes(self.steps[0])
        self.check_tools()

    def check_nothing_came_early(self):
        assert self._notes(self.read).isdisjoint({"bound", "read", "failed"})
        assert "failed" not in self._notes(self.failing)

    def _notes(self, step):
        return {id.removeprefix(f"mem-{self._topic}-") for id in ids(step)}


def ids(step):
    return re.findall(r"\bmem-[a-z]+(?:-[a-z]+)?", step.heard)


def test_one_run_with_a_subagent_then_a_resume_that_fills_the_context(host):
    work, errand = Work(host, "pool", host.write("lib/new.py", "x = 1")), Work(host, "pool")
    host.model.errand[:] = [*errand.steps[:-1], host.report()]
    work.steps.insert(1, host.delegate(f"{ERRAND} look around"))
    work.steps.insert(-1, host.read("src/pool.py"))
    host.run(work.prompt, work.steps)
    errand.check_nothing_came_early()
    errand.check_tools()
    work.check_nothing_came_early()
    work.check()
    assert "mem-written" not in ids(work.steps[0]) and "mem-written" in ids(work.steps[1])
    assert len(ids(work.last)) == len(set(ids(work.last)))
    assert "List<Item>" in unicodedata.normalize("NFKC", work.last.heard)

    resumed, compacted = Work(host, "tax"), Work(host, "tax")
    resumed.capture.tokens = 990_000  # which makes the host compact by itself, in the middle of the turn
    compacted.read.awaits = SUMMARY
    host.run(resumed.prompt, [*resumed.steps[:-1], *compacted.steps], resume=True)
    assert work.last.text in resumed.read.heard
    resumed.check_nothing_came_early()
    resumed.check()
    compacted.check_tools()


def test_a_conversation_through_rewind_compaction_and_clear(host):
    def turn(topic, *first):
        work = Work(host, topic, *first)
        host.repo.write("await-record", f"until grep -qrF '{work.prompt}' ~/.claude/projects; do sleep 0.1; done")
        host.say(terminal, work.prompt, work.steps)
        return work

    with host.started() as terminal:
        terminal.see(host.ready)
        turn("tax").check()
        undone = turn("pool")
        undone.check()
        assert len(ids(undone.last)) == len(set(ids(undone.last)))

        host.rewind(terminal)
        # On a busy machine Claude Code records the prompt, which alone shows the rewind, after the first tools.
        again = turn("pool", *[host.shell("sh await-record")] * (host.name == "claude"))
        assert undone.last.text not in again.read.heard
        again.check_nothing_came_early()
        again.check_tools() if host.name == "claude" else again.check()  # its rewind shows after the prompt's hook

        host.compact(terminal)
        compacted = turn("tax")
        assert SUMMARY in compacted.read.heard
        compacted.check()

        host.clear(terminal)
        cleared = turn("tax")
        assert compacted.last.text not in cleared.read.heard
        cleared.check_nothing_came_early()
        cleared.check()


def test_a_refused_command_has_not_run_and_the_model_has_the_reason(host):
    repo = host.repo
    repo.memory("no", "id: mem-never\nsummary: Leave it be\nforbid_command: touch never", folder="constraints")
    repo.memory("wait", "id: mem-once\nsummary: Look first\nbefore_command: mkdir once", folder="pitfalls")
    if host.name == "copilot":  # which runs Claude Code's hooks too
        repo.run("install", "claude")
    forbidden, held = host.shell("sh -c 'touch never'"), host.shell("mkdir once")
    look, again, last = host.shell("test -d once || touch held"), host.shell("mkdir once"), Step()
    host.run(f"{USER} go on", [forbidden, held, look, again, last])
    assert "mem-never (`touch never`): Leave it be" in held.heard
    assert "mem-once" not in held.heard and "mem-once (`mkdir once`): Look first" in look.heard
    assert [(repo.root / name).exists() for name in ("never", "held", "once")] == [False, True, True]


@pytest.mark.parametrize(
    "host",
    [host for host in HOSTS if host.name in ("claude", "copilot", "opencode")],
    indirect=True,
    ids=lambda host: host.name,
)
def test_a_local_install_is_heard_though_git_ignores_it(host):
    host.repo.run("uninstall", host.name)
    host.repo.commit_all()
    host.repo.run("install", host.name, "--local")
    asked = host.capture("A fact") if host.name == "opencode" else host.shell("true")
    host.run(f"{USER} tell why {TOPICS['pool'][0]}", [asked, Step()])
    assert {RULE, "mem-pool-asked"} <= set(ids(asked)) and "Project memory (navkg)" in asked.heard
    assert not host.repo.git("status", "--porcelain", "--", ":!.agent")
