"""Conversations as Claude Code writes them, and the hooks that it runs, in this process."""

import io
import json
import uuid
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from navkg.hook import events

REJECTED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
ASKED = "The refund total is off by a cent. Fix the rounding of refunds in refund_total."


class Talk:
    """Each method adds to the transcript, and only `hook` and `ask` call navkg."""

    def __init__(self, repo, *, days_ago=1, folder=None):
        self.repo, self.session = repo, uuid.uuid4().hex
        self.path = (folder or repo.root.parent / "transcripts") / f"{self.session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        self._time = datetime.now(UTC) - timedelta(days=days_ago)
        self.warnings = ""

    def record(self, kind, content, **more):
        self._time += timedelta(seconds=1)
        record = {"type": kind, "message": {"role": kind, "content": content}, "timestamp": self._time.isoformat()}
        with self.path.open("a") as file:
            print(json.dumps(record | {"sessionId": self.session, "cwd": str(self.repo.root), **more}), file=file)
        return self

    def user(self, text, **more):
        return self.record("user", text, **more)

    def agent(self, text):
        return self.record("assistant", [{"type": "text", "text": text}])

    def edit(self, path):
        call = {"type": "tool_use", "id": "1", "name": "Edit", "input": {"file_path": str(self.repo.root / path)}}
        return self.record("assistant", [call])

    def ran(self, command, error=None, *, output="done", folder="."):
        """As the transcript has it. `run` also tells the hook."""
        self._call = {"type": "tool_use", "id": uuid.uuid4().hex, "name": "Bash", "input": {"command": command}}
        content = output if error is None else f"Exit code 1\n{error}"
        result = {"type": "tool_result", "tool_use_id": self._call["id"], "content": content}
        self.record("assistant", [self._call], cwd=str(self.repo.root / folder))
        return self.user([result | {"is_error": error is not None}])

    def run(self, command, error=None, *, output="done", folder="."):
        self.ran(command, error, output=output, folder=folder)
        result = {"tool_response": {"stdout": output}} if error is None else {"error": f"Exit code 1\n{error}"}
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": self._call["id"]}
        self.hook("shell", cwd=str(self.repo.root / folder), **call, **result)
        return self

    def interrupt(self):
        return self.user([{"type": "text", "text": "[Request interrupted by user]"}])

    def reject(self, words):
        return self.user([{"type": "tool_result", "tool_use_id": "1", "is_error": True, "content": REJECTED + words}])

    def learned(self):
        self.repo.kb.learn_conversations([self.path])
        return self

    def hook(self, name, *options, **fields):
        payload = {"session_id": self.session, "cwd": str(self.repo.root), "transcript_path": str(self.path), **fields}
        said, warned = io.StringIO(), io.StringIO()
        with patch.object(events, "read_payload", lambda: payload), redirect_stdout(said), redirect_stderr(warned):
            events.run([name, *options])
        self.warnings += warned.getvalue()
        reply = json.loads(said.getvalue() or "{}")
        return reply.get("hookSpecificOutput", {}).get("additionalContext") or reply.get("additional_context", "")

    def ask(self, prompt=ASKED, *options, **fields):
        return self.hook("prompt", *options, prompt=prompt, **fields)

    def read(self, path):
        return self.hook("file", tool_name="Read", tool_input={"file_path": str(self.repo.root / path)})


def rounding(repo, **options):
    """A rule that takes two turns, the second of them one word."""
    return (
        Talk(repo, **options)
        .user("Refunds are off by a cent against the ledger. Can you look at refund_total?")
        .edit("billing/refunds.py")
        .agent("refund_total now rounds half-cents to the even cent.")
        .user("we dont use bankers rounding for refunds, the ledger has its own way")
        .agent("Understood. Does the ledger round half-cents up or down?")
        .user("Down.")
        .edit("billing/refunds.py")
        .agent("Settled: refund_total rounds half-cents down, with ROUND_HALF_DOWN.")
        .user("commit")
        .agent("Committed.")
    )


def stored_bytes(repo):
    return b"".join(path.read_bytes() for path in (repo.root / ".git/navkg.inbox").rglob("*") if path.is_file())
