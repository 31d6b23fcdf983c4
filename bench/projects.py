"""Scratch projects for the benchmarks, written as plain files as a clone would bring them."""

import json
import lzma
import random
import re
import subprocess
import sysconfig
import tarfile
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from navkg import KnowledgeBase
from navkg.symbols.read import supports, symbols

CONCEPTS = (
    "api", "auth", "billing", "build", "caching", "cli", "config", "database", "deploy", "docs", "email", "frontend",
    "logging", "network", "parsing", "performance", "queue", "search", "security", "testing",
)  # fmt: skip
_TYPES = ("pattern", "pitfall", "decision", "learning")


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def empty_project(root: Path) -> Path:
    (root / ".agent").mkdir(parents=True)
    subprocess.run(["git", "init", "-q", str(root)], check=True)
    return root


def write_memory(
    root: Path, id: str, summary: str, *, type: str = "learning", concepts: Iterable[str] = (), body: str = ""
) -> Path:
    path = root / f".agent/knowledge/memories/{type}s/{id}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    header = (
        f"id: {id}\ntype: {type}\nsummary: {json.dumps(summary, ensure_ascii=False)}\nconcepts: [{', '.join(concepts)}]"
    )
    path.write_text(f"---\n{header}\nconfidence: 0.9\ncreated: 2026-01-05\n---\n{body}\n", encoding="utf-8")
    return path


def memories_project(root: Path, rows: Iterable[dict[str, Any]]) -> Path:
    """One memory for each row of `id` and `text`."""
    empty_project(root)
    for row in rows:
        write_memory(root, row["id"], row["text"])
    return root


def tasks_project(root: Path, data: Path) -> Path:
    empty_project(root)
    with tarfile.open(data / "tasks.tar.xz") as archive:
        archive.extractall(root, filter="data")
    return root


def long_notes_project(root: Path, count: int, data: Path | None) -> None:
    """`count` pitfalls of a few KB: DATA's lessons, repeated, or else generated."""
    empty_project(root)
    if data:
        files = [path for path in sorted(data.glob("lessons/*.jsonl.xz")) if "issues" not in path.name]
        rows = [json.loads(line) for path in files for line in lzma.decompress(path.read_bytes()).splitlines()]
        notes = [(row["summary"], row["body"]) for row in rows if "body" in row]
    else:
        choose = random.Random(count)
        notes = [(choose.choice(sentences()), "\n".join(choose.sample(sentences(), 50))) for _ in range(count)]
    for number, (summary, body) in zip(range(count), cycle(notes)):
        write_memory(root, f"mem-{number:08x}", summary, type="pitfall", body=body)


def generated_project(root: Path, count: int, opening: str = "") -> list[str]:
    """`count` memories of real technical prose, each with a body and two concepts. Returns their summaries."""
    empty_project(root)
    concepts = root / ".agent/knowledge/concepts"
    concepts.mkdir(parents=True)
    for name in CONCEPTS:
        (concepts / f"{name}.md").write_text(f"# {name}\n")
    choose = random.Random(count)
    summaries = [opening + line for line in choose.choices(sentences(), k=count)]
    for number, summary in enumerate(summaries):
        body = " ".join(choose.sample(sentences(), 2))
        tags = choose.sample(CONCEPTS, 2)
        write_memory(root, f"mem-{number:08x}", summary, type=choose.choice(_TYPES), concepts=tags, body=body)
    return summaries


def busy_project(root: Path, repository: Path, commits: int = 400, files: int = 20, each: int = 5) -> None:
    """A clone whose memories were captured `commits` ago, on symbols of the files that have changed most since."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", "-C", root, *arguments], check=True, capture_output=True, text=True).stdout

    root.mkdir(parents=True)
    git("clone", "--shared", str(repository.resolve()), ".")
    line = git("rev-list", "--first-parent", f"--max-count={commits + 1}", "HEAD").split()
    changes = Counter(git("log", "--format=", "--name-only", f"{line[-1]}..HEAD").splitlines())
    git("checkout", "--detach", line[-1])
    kb, choose = KnowledgeBase(root), random.Random(0)
    kb.init()
    sources = (path for path, _ in changes.most_common() if supports(path) and (root / path).is_file())
    for path in islice(sources, files):
        data = (root / path).read_bytes()
        found, lines = symbols(path, data), data.decode(errors="replace").split("\n")
        for symbol in choose.sample(found, min(each, len(found))):
            first, last = symbol.spans[0]
            words = re.findall(r"[A-Za-z_]{3,}", choose.choice(lines[first - 1 : last]))
            summary = f"`{symbol.name}` in {path} depends on {' '.join(words[:8]) or 'its callers'}"
            kb.capture(summary, "pitfall", anchors=[f"{path}::{symbol.name}"])
    git("checkout", "--force", "--detach", line[0])  # the notes are untracked, so they stay


@cache
def sentences() -> list[str]:
    """Lines of prose from the comments and docstrings of Python's standard library, so words have real frequencies."""
    library = Path(sysconfig.get_path("stdlib"))
    files = [
        path for pattern in ("*.py", "*/*.py") for path in library.glob(pattern) if path.parent.name != "site-packages"
    ]
    prose = re.compile(r"^[ #]+([A-Za-z][a-z]*(?:,? [A-Za-z][\w'-]*){7,}\.?)$", re.MULTILINE)
    return sorted(
        {line for path in files for line in prose.findall(path.read_text(encoding="utf-8", errors="replace"))}
    )


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A markdown table."""
    names = list(header)
    return "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *rows))
