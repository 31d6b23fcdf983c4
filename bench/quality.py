"""Ranking quality through the Python API and the prompt hook, beside plain BM25. Prints markdown tables.

    python bench/quality.py DATA [--semantic] [--only facts,tasks,titles]

docs/reference/benchmarks.md describes the files in the folder DATA.
"""

import argparse
import io
import random
import re
import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch
from uuid import uuid4

from projects import memories_project, read_rows, sentences, table, tasks_project, write_memory

from navkg import KnowledgeBase
from navkg.hook import events

Row = dict[str, Any]
Search = Callable[[str], list[str]]
Ranks = dict[str, list[int | None]]  # for each method, where each query's first relevant hit came
DEPTH = 10


def plain_bm25(texts: Mapping[str, str]) -> Search:
    """FTS5 as it comes: `unicode61`, and the query's words joined by OR."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE plain USING fts5(name UNINDEXED, text)")
    db.executemany("INSERT INTO plain VALUES (?, ?)", texts.items())

    def search(query: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in dict.fromkeys(re.findall(r"[^\W_]+", query.lower()))) or '""'
        found = db.execute("SELECT name FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT ?", (words, DEPTH))
        return [name for (name,) in found]

    return search


def first_relevant(found: Sequence[str], query: Row) -> int | None:
    return next((place for place, name in enumerate(found, 1) if name in query["relevant"]), None)


def mrr(ranks: Sequence[int | None]) -> float:
    return sum(1 / place for place in ranks if place) / len(ranks)


def hit_rate(ranks: Sequence[int | None], within: int) -> float:
    return sum(place is not None and place <= within for place in ranks) / len(ranks)


def measure(
    kb: KnowledgeBase, verb: str, key: str, texts: Mapping[str, str], queries: list[Row], semantic: bool
) -> Ranks:
    """Ask `queries` through the method `verb`, naming each hit by its attribute `key`."""

    def through_navkg(meaning: bool) -> Search:
        return lambda text: [getattr(hit, key) for hit in getattr(kb, verb)(text, limit=DEPTH, semantic=meaning)]

    methods = {"plain BM25": plain_bm25(texts), "navkg": through_navkg(False)}
    if semantic:
        kb.semantic.enable()
        methods["navkg, semantic"] = through_navkg(True)
    return {
        name: [first_relevant(search(query["query"]), query) for query in queries] for name, search in methods.items()
    }


def facts(data: Path, scratch: Path, semantic: bool) -> Ranks:
    rows, queries = read_rows(data / "facts.jsonl"), read_rows(data / "facts-queries.jsonl")
    ranks: Ranks = {}
    for number, collection in enumerate(dict.fromkeys(query["collection"] for query in queries)):
        own = [row for row in rows if row["collection"] == collection]
        kb = KnowledgeBase(memories_project(scratch / f"facts-{number}", own))
        asked = [query for query in queries if query["collection"] == collection]
        for name, found in measure(
            kb, "recall", "id", {row["id"]: row["text"] for row in own}, asked, semantic
        ).items():
            ranks.setdefault(name, []).extend(found)
    return ranks


def tasks(data: Path, scratch: Path, semantic: bool) -> Ranks:
    root = tasks_project(scratch / "tasks", data)
    texts = {
        path.relative_to(root).as_posix(): path.read_text("utf-8", "replace") for path in sorted(root.rglob("*.md"))
    }
    return measure(KnowledgeBase(root), "query", "path", texts, read_rows(data / "tasks-queries.jsonl"), semantic)


def prompt_hook(root: Path, prompt: str) -> list[str]:
    """The ids that the hook hands to the agent in a new conversation. It runs in this process."""
    payload = {"prompt": prompt, "cwd": str(root), "session_id": uuid4().hex}
    reply, said = io.StringIO(), io.StringIO()
    with patch.object(events, "read_payload", lambda: payload), redirect_stdout(reply), redirect_stderr(said):
        events.run(["prompt"])
    if said.getvalue():
        raise RuntimeError(said.getvalue())
    return list(dict.fromkeys(re.findall(r"mem-\w+", reply.getvalue())))


def prompt_projects(data: Path, scratch: Path, queries: list[Row]) -> Iterator[tuple[int, Path, Row]]:
    """Each prompt with a project to ask it in: of 5 of the titles, of all, and of all among 10,000 memories."""
    rows = read_rows(data / "titles.jsonl")
    choose = random.Random(0)
    for number, query in enumerate(queries):
        right = [row for row in rows if row["id"] in query["relevant"][:1]]
        others = choose.sample([row for row in rows if row not in right], 5 - len(right))
        yield 5, memories_project(scratch / f"few-{number}", right + others), query
    root = memories_project(scratch / "titles", rows)
    KnowledgeBase(root).recall("warm")
    yield from ((len(rows), root, query) for query in queries)
    for number, text in enumerate(choose.choices(sentences(), k=10_000 - len(rows))):
        write_memory(root, f"mem-padding{number}", text)
    KnowledgeBase(root).recall("warm")
    yield from ((10_000, root, query) for query in queries)


def titles(data: Path, scratch: Path) -> str:
    right: dict[int, list[bool]] = {}
    noisy: dict[int, list[bool]] = {}
    for size, root, query in prompt_projects(data, scratch, read_rows(data / "titles-queries.jsonl")):
        given = prompt_hook(root, query["query"])
        if query["relevant"]:
            right.setdefault(size, []).append(first_relevant(given, query) is not None)
        else:
            noisy.setdefault(size, []).append(bool(given))
    return table(
        ("Memories", "On-topic prompts given the right one", "Off-topic prompts given any"),
        ((f"{size:,}", _share(right[size]), _share(noisy[size])) for size in right),
    )


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} ({sum(outcomes)} of {len(outcomes)})"


def _figures(ranks: list[int | None]) -> list[str]:
    return [f"{value:.3f}" for value in (hit_rate(ranks, 1), hit_rate(ranks, 5), mrr(ranks))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--semantic", action="store_true", help="also with the semantic extra, downloading its model")
    parser.add_argument("--only", default="facts,tasks,titles", help="the sets to run")
    options = parser.parse_args()
    wanted = options.only.split(",")
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            (run.__name__, method, *_figures(ranks))
            for run in (facts, tasks)
            if run.__name__ in wanted
            for method, ranks in run(options.data, Path(folder), options.semantic).items()
        ]
        header = ("Set", "Method", "hit@1", "hit@5", "MRR@10")
        if rows:
            print(table(header, rows), end="\n\n", flush=True)
        if "titles" in wanted:
            print(titles(options.data, Path(folder)))


if __name__ == "__main__":
    main()
