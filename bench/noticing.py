"""What the hooks notice in real conversations: `python -m bench.noticing [--labels FILE] FOLDER…`.

Each folder's Claude Code transcripts, as `bench.transcripts.write_out` saves them, are replayed in order into a project
of its own, which has the files that they edited. FILE names the mistakes that repeat, as JSON:
`{FOLDER'S NAME: {MISTAKE: [PATTERN IN THE COMMAND, PATTERN IN THE OUTPUT]}}`.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bench.transcripts import Event, events_in
from navkg import KnowledgeBase
from navkg.conversations.transcripts import head
from navkg.hook.failures import ran_command
from navkg.hook.hosts import Call
from navkg.hook.noticing import Noticing
from navkg.inbox.watch import listed
from navkg.project import Project

_LINES = 5


def calls(path: Path, root: Path) -> Iterator[Call]:
    """As if the conversation had been held in `root`."""
    there = head(str(path)).folder
    found: list[Event] = json.loads(json.dumps(events_in(path)).replace(there or str(root), str(root)))
    return (Call(hook, "claude", payload) for hook, payload in found if hook != "prompt")


def replay(folder: Path, labels: dict[str, list[str]], root: Path) -> None:
    subprocess.run(["git", "init", "-q", root], check=True)
    (kb := KnowledgeBase(root)).init()
    project, paths = Project(str(root)), sorted(folder.glob("*.jsonl"))
    lines: dict[str, Counter[str]] = {}
    earlier, due, foretold, invited = Counter[str](), Counter[str](), Counter[str](), 0
    for path in paths:
        told = [lesson for lesson in listed(project) if lesson.works][:_LINES]
        for lesson in told:
            lines.setdefault(lesson.key, Counter())[lesson.sentence] += 1
        made = set()
        for call in calls(path, root):
            noticing = Noticing(project, call)
            if call.hook == "file":
                _touch(root, edited := call.arguments["file_path"])
                noticing.edit([edited])
                continue
            command, output, failed = ran_command(call)
            invited += bool(noticing.failure(command, output) if failed else noticing.success(command))
            made |= {
                name
                for name, (ran, said) in labels.items()
                if failed and re.search(ran, command) and re.search(said, output)
            }
        for name in (name for name in made if earlier[name] >= 2):
            due[name] += 1
            foretold[name] += any(re.search(labels[name][1], lesson.symptom) for lesson in told)
        earlier.update(made)
    print(f"{folder.name}: {len(paths)} conversations, {invited} invited, {foretold.total()} of {due.total()} foretold")
    print(*(f"  mistake {name}: {foretold[name]} of {count}" for name, count in due.most_common()), sep="\n")
    print(*(f"  line at {each.total()} start-ups: {each.most_common(1)[0][0]}" for each in lines.values()), sep="\n")
    print(*(f"  proposal: {proposal.summary}" for proposal in kb.inbox.list()), sep="\n")


def _touch(root: Path, edited: str) -> None:
    if (path := (root / edited).resolve()).is_relative_to(root) and not {".agent", ".git"} & set(path.parts):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--labels", type=Path)
    given = parser.parse_args()
    for each in given.folders:
        with tempfile.TemporaryDirectory() as scratch:
            labelled = json.loads(given.labels.read_text()) if given.labels else {}
            replay(each, labelled.get(each.name, {}), Path(scratch).resolve())
