import json

import pytest

from navkg.index.shown import open_shown
from navkg.project import Project


class Agent:
    """Claude Code's side of a conversation. Each method gives the context that came back, or ""."""

    def __init__(self, repo, session="one"):
        self.repo, self.session = repo, session

    def skip_start_up(self):
        """So that its first hook gives only what that hook is about."""
        with open_shown(Project(str(self.repo.root)), ascii((self.session, ""))) as shown:
            shown.mark_bound()
        return self

    def reply(self, hook, payload, *options):
        done = self.repo.run("hook", hook, *options, input=json.dumps(payload), cwd=self.repo.root.parent)
        assert done.stderr == ""
        return json.loads(done.stdout) if done.stdout else None

    def context(self, hook, *options, **fields):
        reply = self.reply(hook, {"session_id": self.session, "cwd": str(self.repo.root), **fields}, *options)
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

    def start(self, source="startup"):
        return self.context("session-start", source=source)

    def ask(self, prompt="Why does the connection pool time out under load?", **fields):
        return self.context("prompt", prompt=prompt, **fields)

    def read(self, path="src/pool.py", **fields):
        return self.context("file", tool_name="Read", tool_input={"file_path": str(self.repo.root / path)}, **fields)


@pytest.fixture
def agent(repo):
    """A project with a rule for start-up, and a pitfall that both a prompt and a file bring up."""
    repo.configure(max_session_memories=0)
    repo.write("src/pool.py", "def connect():\n    return 1\n")
    repo.memory("rule", "id: mem-rule\nsummary: Never push to main", folder="constraints")
    header = "id: mem-pool\nsummary: The connection pool times out under load\nanchors:\n  - path: src/pool.py"
    repo.memory("pool", header, folder="pitfalls")
    repo.kb.list()
    return Agent(repo).skip_start_up()
