"""Ranking and the prompt hook on real coding lessons, beside stemmed BM25. Prints markdown tables.

    python bench/lessons.py DATA [--semantic] [--only ranking,hook,curve]

docs/reference/benchmarks.md describes the files in DATA/lessons. `curve` is for choosing the floor's bar.
"""

import argparse
import json
import lzma
import re
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from unittest.mock import patch

from projects import empty_project, table, write_memory
from quality import DEPTH, Row, Search, first_relevant, mrr, prompt_hook

from navkg import KnowledgeBase
from navkg.search import floor

Answers = list[tuple[str, bool]]  # for each query, its kind and whether the hook's reply counts
KINDS = ("right", "unanswerable", "other")
SHIFTS = (-0.4, -0.2, 0.0, 0.2, 0.5, 1.0)
POOLED = "plans, pooled"


class Lessons(NamedTuple):
    name: str
    notes: list[Row]
    queries: list[Row]

    @property
    def kept(self) -> list[Row]:
        return [note for note in self.notes if not note["withheld"]]


def read_sets(data: Path) -> Iterator[Lessons]:
    for path in sorted(data.glob("lessons/*.jsonl.xz")):
        rows = [json.loads(line) for line in lzma.decompress(path.read_bytes()).splitlines()]
        name = path.name.partition(".")[0]
        yield Lessons(name, [row for row in rows if "id" in row], [row for row in rows if "query" in row])


def project_of(root: Path, notes: Iterable[Row]) -> Path:
    """A project with these pitfalls, indexed."""
    empty_project(root)
    for note in notes:
        tags = map(json.dumps, note["concepts"])
        write_memory(root, note["id"], note["summary"], type="pitfall", concepts=tags, body=note["body"])
    KnowledgeBase(root).recall("warm")
    return root


def stemmed_bm25(notes: Sequence[Row]) -> Search:
    """FTS5's `porter`, with the summary counted three times."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE notes USING fts5(id UNINDEXED, summary, body, tokenize = porter)")
    db.executemany("INSERT INTO notes VALUES (:id, :summary, :body)", notes)

    def search(query: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in dict.fromkeys(re.findall(r"[^\W_]+", query.lower())))
        best = "SELECT id FROM notes WHERE notes MATCH ? ORDER BY bm25(notes, 0, 3, 1) LIMIT ?"
        return [id for (id,) in db.execute(best, (words, DEPTH))]

    return search


def ranking(lessons: Lessons, scratch: Path, semantic: bool) -> list[float]:
    """MRR@10 of stemmed BM25, of `recall` by words and, if asked, with meaning."""
    kb = KnowledgeBase(project_of(scratch / f"all-{lessons.name}", lessons.notes))

    def recall(meaning: bool) -> Search:
        return lambda text: [found.id for found in kb.recall(text, limit=DEPTH, semantic=meaning)]

    methods = [stemmed_bm25(lessons.notes), recall(False)]
    if semantic:
        kb.semantic.enable()
        methods.append(recall(True))
    asked = [query for query in lessons.queries if query["relevant"]]
    return [mrr([first_relevant(search(query["query"]), query) for query in asked]) for search in methods]


def answer(root: Path, lessons: Lessons, query: Row) -> tuple[str, bool]:
    given = prompt_hook(root, query["query"])
    if any(note["id"] in query["relevant"] for note in lessons.kept):
        return "right", first_relevant(given, query) is not None
    return "unanswerable" if query["relevant"] else "other", bool(given)


def alone(lessons: Lessons, scratch: Path) -> Answers:
    root = scratch / f"kept-{lessons.name}"
    if not root.exists():
        project_of(root, lessons.kept)
    return [answer(root, lessons, query) for query in lessons.queries]


def rates(answers: Answers) -> dict[str, float]:
    by_kind = {kind: [counts for its_kind, counts in answers if its_kind == kind] for kind in KINDS}
    return {kind: mean(each) for kind, each in by_kind.items() if each}


def cell(answers: Answers) -> str:
    return " / ".join(f"{rate:.2f}" for rate in rates(answers).values())


def shares(sets: Sequence[Lessons], answers: Sequence[Answers]) -> dict[str, str]:
    """For each set, and for the small plan sets together: right / unanswerable / other."""
    by_name = {lessons.name: own for lessons, own in zip(sets, answers, strict=True)}
    by_name[POOLED] = [one for name, own in by_name.items() if name.endswith("-plans") for one in own]
    return {name: cell(own) for name, own in by_name.items() if own}


def at_each_bar(sets: Sequence[Lessons], scratch: Path) -> dict[float, list[Answers]]:
    by_bar = {}
    for shift in SHIFTS:
        with patch.object(floor, "_BAR", floor._BAR + shift):
            by_bar[floor._BAR] = [alone(lessons, scratch) for lessons in sets]
    return by_bar


def curve(sets: Sequence[Lessons], by_bar: dict[float, list[Answers]]) -> str:
    found = {bar: shares(sets, answers) for bar, answers in by_bar.items()}
    names = [name for name in found[floor._BAR] if not name.endswith("-plans")]
    return table(("Bar", *names), ((f"{bar:.2f}", *(cells[name] for name in names)) for bar, cells in found.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--semantic", action="store_true", help="also with the semantic extra, downloading its model")
    parser.add_argument("--only", default="ranking,hook", help="the tables to print")
    options = parser.parse_args()
    sets, wanted = list(read_sets(options.data)), options.only.split(",")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if "ranking" in wanted:
            figures = {lessons.name: ranking(lessons, scratch, options.semantic) for lessons in sets}
            figures["Mean"] = list(map(mean, zip(*figures.values(), strict=True)))
            header = ("MRR@10", "Stemmed BM25", "navkg", *(["navkg, semantic"] if options.semantic else []))
            rows = ((name, *(f"{value:.3f}" for value in values)) for name, values in figures.items())
            print(table(header, rows), end="\n\n", flush=True)
        if "hook" in wanted:
            cells = shares(sets, [alone(lessons, scratch) for lessons in sets])
            print(table(("Prompt hook", " / ".join(KINDS)), cells.items()), end="\n\n", flush=True)
        if "curve" in wanted:
            print(curve(sets, at_each_bar(sets, scratch)))


if __name__ == "__main__":
    main()
