"""What the hooks propose from real conversations: `python -m bench.noticing REPOSITORY…`.

Each repository's published conversations are replayed, in order, into an empty project of its own.
"""

import subprocess
import sys
import tempfile

from bench.transcripts import conversations
from navkg import KnowledgeBase
from navkg.hook.failures import ran_command
from navkg.hook.hosts import Call
from navkg.hook.noticing import Noticing
from navkg.project import Project
from navkg.render.inbox import full


def noticed(project: Project, call: Call) -> str:
    noticing = Noticing(project, call)
    if call.hook == "file":
        return noticing.edit([call.arguments["file_path"]])
    command, output, failed = ran_command(call)
    return noticing.failure(command, output) if failed else noticing.success(command)


def replay(repository: str) -> None:
    held = conversations(repository)
    calls = [Call(hook, "claude", payload) for events in held for hook, payload in events if hook != "prompt"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", folder], check=True)
        kb = KnowledgeBase(folder)
        kb.init()
        invited = [call.hook for call in calls if noticed(Project(str(kb.root)), call)]
        print("\n\n".join(map(full, kb.inbox.list())), file=sys.stderr)
    failures = sum("error" in call.payload for call in calls)
    print(f"{repository}: {len(held)} conversations; invited {len(invited)} times for {failures:,} failed commands")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        replay(argument)
