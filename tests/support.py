"""A real repository to test on."""

import json
import subprocess
import sys
from pathlib import Path

from navkg import KnowledgeBase
from navkg.project.budget import Budget, Share

NO_TIME_TO_INDEX = Budget(indexing=Share(ends=0))
NO_TIME = Budget(indexing=Share(ends=0), code=Share(ends=0))
MEMORIES = ".agent/knowledge/memories"
GRAPH = ".agent/knowledge/graph.json"


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root, *, init=True, track_graph=False):
        repo = cls(root)
        repo.root.mkdir(parents=True, exist_ok=True)
        repo.git("init", "-q")
        if init:
            repo.kb.init(track_graph=track_graph)
        return repo

    @property
    def kb(self):
        return KnowledgeBase(self.root)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def memory(self, name, header, body="", folder="learnings"):
        """A hand-written memory. Returns its path."""
        return self.write(f"{MEMORIES}/{folder}/{name}.md", f"---\n{header}\n---\n{body}")

    def configure(self, **settings):
        self.write(".agent/.nav-config.json", json.dumps({"knowledge_graph": settings}))

    def graph(self):
        return json.loads(self.read(GRAPH))

    def files(self):
        """Every file outside .git, to compare before and after."""
        found = (path for path in self.root.rglob("*") if path.is_file())
        named = {path.relative_to(self.root).as_posix(): path for path in found}
        return {name: path.read_bytes() for name, path in named.items() if name.split("/")[0] != ".git"}

    def git(self, *arguments, code=0):
        return self.execute(["git", *arguments], code).stdout.strip()

    def commit_all(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def run(self, *arguments, code=0, **options):
        """Run the command in a process of its own. `code=None` accepts any exit code."""
        return self.execute([sys.executable, "-m", "navkg", *arguments], code, **options)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def execute(self, command, code=0, input="", cwd=None, timeout=120, **options):
        done = subprocess.run(
            command,
            cwd=cwd or self.root,
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
            **options,
        )
        assert code in (None, done.returncode), f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}"
        return done


def ids(notes):
    return [note["id"] if isinstance(note, dict) else note.id for note in notes]
