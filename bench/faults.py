"""A small project, every command that writes to it, and a way to disturb one at a file step. Needs `fork`.

Each piece of text holds a word of its own, such as `wordq07`, so that a loss shows wherever the text has moved to.
"""

import json
import os
import re
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from shlex import split

from navkg import KnowledgeBase, cli
from navkg.base.files import TEMPORARY_PREFIX

Files = dict[str, bytes]
Disturbance = Callable[[int, str, str], None]  # the step's number, its kind and its file
NEW = "wordq99"
_KNOWLEDGE = ".agent/knowledge"
_OLD = "type: pitfall\ncreated: 2020-01-01\nlast_validated: 2020-01-01"
_SPEC = {"patterns": {"architectural": [{"id": "pat-1", "name": "wordq15"}]}}
_GRAPH = {
    "version": "1.0.0",
    "nodes": {"memories": {"mem-node": {"type": "fact", "summary": "Held by the graph wordq14", "confidence": 0.9}}},
    "edges": [{"from": "mem-node", "to": "mem-nowhere", "type": "relates-to"}],
    "concept_index": {},
}
FILES = {
    ".agent/.nav-config.json": '{"theirs": "wordq01", "knowledge_graph": {}}\n',
    f"{_KNOWLEDGE}/graph.json": json.dumps(_GRAPH),
    f"{_KNOWLEDGE}/memories/pitfalls/a.md": (
        f"---\nid: mem-a\nsummary: Kilns crack wordq02\n{_OLD}\nconfidence: 0.9\nconcepts: [login]\n"
        "links:\n  - to: mem-b\nanchors:\n  - path: kiln.py\n---\nwordq03\n"
    ),
    f"{_KNOWLEDGE}/memories/pitfalls/b.md": (
        f"---\nid: mem-b\nsummary: Glaze runs wordq04\n{_OLD}\nconfidence: 0.2\nentity: shed\n---\nwordq05\n"
    ),
    f"{_KNOWLEDGE}/memories/pitfalls/resolved/c.md": "---\nid: mem-c\nsummary: Clay dries wordq06\n---\n",
    f"{_KNOWLEDGE}/concepts/login.md": "---\naliases: [wordq07]\ndescription: wordq08\n---\nwordq09\n",
    f"{_KNOWLEDGE}/concepts/auth.md": "---\ndescription: wordq10\n---\n",
    f"{_KNOWLEDGE}/concepts/shed.md": "---\nentity_type: tool\n---\nwordq11\n",
    ".agent/tasks/TASK-1-fire.md": "---\nstatus: open\nretention_until: 2020-01-01\n---\n# TASK-1: Fire wordq12\n",
    "CLAUDE.md": "wordq13\n",
    "docs/specs/001-kiln/knowledge-graph.json": json.dumps(_SPEC),
    "findings.json": json.dumps({"patterns": {"architectural": [{"id": "pat-2", "name": "NEW"}]}}),
    "rules.md": "# Rules\n\n- Never open the kiln while it is hot, NEW\n",
    "kiln.py": "def fire():\n    pass\n",
}
# A command, and the words that it is meant to remove. NEW is what it is meant to add.
COMMANDS = {
    "capture NEW --type fact --supersedes mem-a --supersedes mem-b": "",
    "capture NEW --type fact --concepts moss --allow-new-concept": "",
    "new marker NEW": "",
    "edit mem-a --body NEW": "wordq03",
    "edit mem-a --append NEW": "",
    "edit mem-node --body NEW": "",
    "confirm mem-a": "",
    "resolve mem-a --reason NEW": "",
    "reopen mem-c": "",
    "remove mem-b": "wordq04 wordq05",
    "link mem-b mem-a": "",
    "unlink mem-a mem-b": "",
    "anchor add mem-b kiln.py": "",
    "anchor remove mem-a kiln.py": "",
    "concept add auth --alias NEW": "",
    "concept merge login auth --execute": "",
    "entity add shed --aspect NEW": "",
    "entity remove shed --execute": "wordq11",
    "task done TASK-1": "",
    "task set TASK-1 --complexity 3": "",
    "task turn TASK-1 --action NEW": "",
    "task outcome TASK-1 --result success --summary NEW": "",
    "decay --execute": "",
    "prune --execute": "",
    "build": "",
    "repair": "",
    "reconcile --write-files --execute": "",
    "init --track-graph": "",
    "import rules.md --from rules": "",
    "spec update 001 findings.json": "",
    "spec aggregate": "",
    "source add other ../other": "",
    "install claude": "",
    "uninstall codex": "",
}


class Site:
    """The project, in `folder`. Making it runs each command once, so that a fork has nothing left to import."""

    def __init__(self, folder: Path) -> None:
        self.root = folder.resolve() / "project"
        (folder / "other/.agent").mkdir(parents=True)
        subprocess.run(["git", "init", "-q", str(self.root)], check=True)
        self.start = {path: text.replace("NEW", "wordq98").encode() for path, text in FILES.items()}
        self.reset()
        self._run("install codex")
        self.start = self.files()
        for command in COMMANDS:
            if code := self._run(command):
                raise RuntimeError(f"`navkg {command}` exited {code}")
            self.reset()

    def files(self) -> Files:
        found = {}
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if name != ".git"]
            for name in names:
                with open(path := os.path.join(folder, name), "rb") as file:
                    found[path[len(str(self.root)) + 1 :]] = file.read()
        return found

    def reset(self) -> None:
        """The cache stays as the last command left it."""
        now = self.files()
        for path in now.keys() - self.start.keys():
            (self.root / path).unlink()
        for path, data in self.start.items():
            if now.get(path) != data:
                (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                (self.root / path).write_bytes(data)

    def fork(self, command: str, disturb: Disturbance) -> int:
        """Start the command, calling `disturb` just before each of its file steps. Returns the process id."""
        if pid := os.fork():
            return pid
        code = 70
        try:
            sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
            sys.addaudithook(self._watcher(disturb))
            code = self._run(command)
        except Exception:  # noqa: BLE001
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(code)

    def losses(self, command: str, *, acknowledged: bool, saved: str = "") -> list[str]:
        """The words that no file holds, though one should. A temporary file doesn't count."""
        wanted = _words(self.start) - set(COMMANDS[command].split()) | set(saved.split())
        return sorted((wanted | {NEW} if acknowledged and "NEW" in command else wanted) - _words(self.files()))

    def recover(self, command: str) -> list[str]:
        """Write again after a kill. Returns what is then wrong: a temporary file, or a note that doesn't read."""
        if command.startswith(("install", "uninstall", "spec")):
            wrong = [f"exit {code}"] if (code := self._run(command)) else []
        else:
            wrong = [*KnowledgeBase(self.root).upkeep.build().unreadable]
        return wrong + [path for path in self.files() if TEMPORARY_PREFIX in path]

    def _run(self, command: str) -> int:
        before = os.getcwd()
        os.chdir(self.root)
        try:
            return cli.run(split(command.replace("NEW", NEW)))
        finally:
            os.chdir(before)

    def _watcher(self, disturb: Disturbance) -> Callable[[str, tuple[object, ...]], None]:
        steps, busy, inside = 0, False, f"{self.root}/"

        def watch(event: str, arguments: tuple[object, ...]) -> None:
            nonlocal steps, busy
            if busy or event not in ("open", "os.rename", "os.link", "os.remove"):
                return
            if event == "open" and not set(str(arguments[1])) & set("wxa+"):
                return
            named = arguments[:2] if event in ("os.rename", "os.link") else arguments[:1]
            paths = [str(path) for path in named if str(path).startswith(inside) and "/.git/" not in str(path)]
            if paths:
                steps, busy = steps + 1, True
                try:
                    disturb(steps - 1, event, next((path for path in paths if TEMPORARY_PREFIX not in path), paths[0]))
                finally:
                    busy = False

        return watch


def exit_code(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def steps_of(site: Site, command: str) -> list[tuple[str, str]]:
    """The kind and file of each step of an undisturbed run."""
    reader, writer = os.pipe()

    def report(number: int, kind: str, path: str) -> None:
        os.write(writer, f"{kind}\t{path}\n".encode())

    pid = site.fork(command, report)
    os.close(writer)
    with open(reader, encoding="utf-8") as lines:
        steps = [(kind, path) for kind, _, path in (line.rstrip("\n").partition("\t") for line in lines)]
    exit_code(pid)
    site.reset()
    return steps


def _words(files: Files) -> set[str]:
    """What graph.json derives from a file is no copy of it: the next build would drop it."""
    texts = [data for path, data in files.items() if TEMPORARY_PREFIX not in path and not path.endswith("/graph.json")]
    buckets = json.loads(files[f"{_KNOWLEDGE}/graph.json"])["nodes"].values()
    held = [node for bucket in buckets for node in bucket.values() if not node.get("derived")]
    return set(re.findall(r"wordq\d\d", b"\n".join(texts).decode() + json.dumps(held)))
