"""What the hooks notice in real conversations: `python -m bench.noticing NAME REPOSITORY`.

The Claude Code conversations that the repository publishes are replayed in order, into a project that has only the
files that they edited. bench/data/noticing.json has the model-labelled mistakes that repeat:
`{NAME: {MISTAKE: [PATTERN IN THE COMMAND, PATTERN IN THE OUTPUT]}}`.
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

from bench.transcripts import Event, events_in, write_out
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


def replay(paths: list[Path], labels: dict[str, list[str]], root: Path) -> None:
    subprocess.run(["git", "init", "-q", root], check=True)
    (kb := KnowledgeBase(root)).init()
    project = Project(str(root))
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
    print(f"{len(paths)} conversations, {invited} invited, {foretold.total()} of {due.total()} foretold")
    print(*(f"  mistake {name}: {foretold[name]} of {count}" for name, count in due.most_common()), sep="\n")
    print(*(f"  line at {each.total()} start-ups: {each.most_common(1)[0][0]}" for each in lines.values()), sep="\n")
    print(*(f"  proposal: {proposal.summary}" for proposal in kb.inbox.list()), sep="\n")


def _touch(root: Path, edited: str) -> None:
    if (path := (root / edited).resolve()).is_relative_to(root) and not {".agent", ".git"} & set(path.parts):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()


if __name__ == "__main__":
    labelled = json.loads(Path(__file__).with_name("data").joinpath("noticing.json").read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=labelled)
    parser.add_argument("repository")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        transcripts = write_out(given.repository, Path(scratch, "transcripts"))
        replay(transcripts, labelled[given.name], Path(scratch, "project").resolve())
