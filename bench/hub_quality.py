"""MRR@10 of `query --hub` beside a local search by words, on the same notes. Prints a markdown table.

    python bench/hub_quality.py DATA

docs/reference/benchmarks.md describes the files in the folder DATA. It starts a PostgreSQL of its own.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from postgres import server
from projects import memories_project, read_rows, table, tasks_project
from quality import DEPTH, Row, first_relevant, mrr

from navkg import KnowledgeBase
from navkg.hub import search


def projects(data: Path, scratch: Path) -> Iterator[tuple[str, Path, list[Row]]]:
    rows, queries = read_rows(data / "facts.jsonl"), read_rows(data / "facts-queries.jsonl")
    for number, collection in enumerate(dict.fromkeys(query["collection"] for query in queries)):
        root = memories_project(scratch / f"facts-{number}", [row for row in rows if row["collection"] == collection])
        yield "facts", root, [query for query in queries if query["collection"] == collection]
    yield "tasks", tasks_project(scratch / "tasks", data), read_rows(data / "tasks-queries.jsonl")


def commit_all(root: Path) -> None:
    author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0")
    for arguments in (("add", "-A"), (*author, "commit", "-qm", "Notes")):
        subprocess.run(["git", *arguments], cwd=root, check=True)


def ranks(name: str, root: Path, queries: list[Row]) -> Iterator[list[int | None]]:
    """For each query, where its first relevant hit came: locally, on the hub, and on the hub by narrowing steps."""
    kb = KnowledgeBase(root)
    commit_all(root)
    kb.hub.push()
    for query in queries:
        text = query["query"]
        found = [kb.query(text, limit=DEPTH, semantic=False), kb.hub.query(text, limit=DEPTH, projects=[root.name])]
        with patch.object(search, "_SMALL_HUB", 0):  # the sets are too small to need the steps
            found.append(kb.hub.query(text, limit=DEPTH, projects=[root.name]))
        names = [[hit.path if name == "tasks" else hit.id.rpartition(":")[2] for hit in hits] for hits in found]
        yield [first_relevant(each, query) for each in names]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    by_set: dict[str, list[list[int | None]]] = {}
    with tempfile.TemporaryDirectory() as scratch, server() as url:
        os.environ["NAVKG_HUB_URL"] = f"{url}/postgres"
        for name, root, queries in projects(data, Path(scratch)):
            by_set.setdefault(name, []).extend(ranks(name, root, queries))
    rows = ([name, *(f"{mrr(column):.3f}" for column in zip(*found, strict=True))] for name, found in by_set.items())
    print(table(("Set", "Local, words only", "Hub", "Hub, narrowing forced"), rows))


if __name__ == "__main__":
    main()
