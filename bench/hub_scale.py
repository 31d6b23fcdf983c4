"""`query --hub` on a large hub beside a local recall, at rest and while pushes run. Prints a markdown table.

    python bench/hub_scale.py [--projects 1000] [--notes 1000] [--queries 100] [--keep FOLDER]

It starts a PostgreSQL of its own, with default settings. Eight projects are real repositories, pushed by the command;
the others go straight to the code that a push ends in. With --keep, a later run reuses the loaded hub.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from postgres import server
from projects import CONCEPTS, empty_project, generated_project, sentences, table, write_memory

from navkg import KnowledgeBase, Note
from navkg.hub import schema, store
from navkg.hub.connection import connected
from navkg.hub.results import PushedCommit
from navkg.hub.rows import row_of

PUSHERS = 8
NAVKG = (sys.executable, "-m", "navkg")
_DRIFTED_COUNTS = """
SELECT count(*) FROM (SELECT term, memories FROM navkg.terms WHERE project = '') AS total
FULL JOIN (SELECT term, sum(memories) AS memories FROM navkg.terms WHERE project != '' GROUP BY 1) AS summed
USING (term) WHERE total.memories IS DISTINCT FROM summed.memories
"""


def memory(project: int, number: int, edition: int = 0) -> tuple[Note, str]:
    """The halves of two sentences make a summary, so that few of a million are the same."""
    choose = random.Random(f"{project} {number} {edition}")
    first, second, *body = choose.sample(sentences(), 4)
    start, end = first.split(), second.split()
    summary = " ".join(start[: len(start) // 2] + end[len(end) // 2 :])
    id = f"mem-{project:04x}{number:04x}"
    return Note(id=id, type="learning", summary=summary, concepts=tuple(choose.sample(CONCEPTS, 2))), " ".join(body)


def load(projects: int, notes: int) -> None:
    """As for any bulk load, the text index is made afterwards."""
    with connected() as connection:
        with schema.writing(connection, "loading"):
            held = {found.project for found in store.projects(connection, exists=True)}
        if missing := [number for number in range(PUSHERS, projects) if f"project-{number}" not in held]:
            connection.execute("DROP INDEX IF EXISTS navkg.notes_by_word")
        connection.execute("SET synchronous_commit = off; SET maintenance_work_mem = '1GB'")
        for project in missing:
            print(f"loading project {project + 1} of {projects}", file=sys.stderr)
            rows = [row_of(*memory(project, number)) for number in range(notes)]
            with schema.writing(connection, f"project-{project}"):
                store.publish(connection, f"project-{project}", PushedCommit(commit="0" * 40, time=0), rows)
        connection.execute(schema.WORDS_INDEX.replace("INDEX", "INDEX IF NOT EXISTS"))
        if missing:
            connection.execute("VACUUM ANALYZE")


class Pusher:
    """A repository that adds, changes and removes a twentieth of its notes in each commit."""

    def __init__(self, scratch: Path, project: int, notes: int) -> None:
        self.root, self.project, self.step = empty_project(scratch / f"project-{project}"), project, notes // 20
        self.live: dict[int, tuple[Path, Note]] = {}
        self.seconds: list[float] = []
        self.write(range(notes))

    def write(self, numbers: range) -> None:
        for number in numbers:
            note, body = memory(self.project, number, len(self.seconds))
            self.live[number] = write_memory(self.root, note.id, note.summary, concepts=note.concepts, body=body), note

    def push(self) -> None:
        commit_all(self.root)
        self.seconds.append(timed(self.root, "hub", "push")[0])

    def keep_pushing(self, stop: threading.Event) -> None:
        while not stop.is_set():
            first, last = min(self.live), max(self.live)
            for number in range(first, first + self.step):
                self.live.pop(number)[0].unlink()
            self.write(range(last + 1 - self.step, last + 1 + self.step))
            self.push()


def commit_all(root: Path) -> None:
    author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0")
    for arguments in (("add", "-A"), (*author, "commit", "-qm", "Notes")):
        subprocess.run(["git", *arguments], cwd=root, check=True)


def timed(folder: Path, *arguments: str) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run([*NAVKG, *arguments], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return time.perf_counter() - start, done.stdout


def question(summary: str, choose: random.Random) -> str:
    """One to ten neighbouring words of a summary."""
    words = summary.split()
    length = min(len(words), choose.randint(1, 10))
    start = choose.randint(0, len(words) - length)
    return " ".join(words[start : start + length])


def measure(label: str, local: Path, summaries: list[str], options: argparse.Namespace) -> list[str]:
    """Whole processes, in turns, so that a busy machine slows both alike."""
    choose = random.Random(label)
    hub, recall = [], []
    for _ in range(options.queries):
        note = memory(choose.randrange(PUSHERS, options.projects), choose.randrange(options.notes))[0]
        seconds, found = timed(local, "query", "--hub", "--json", "--", question(note.summary, choose))
        if not json.loads(found):
            raise RuntimeError(f"nothing was found for a part of {note.summary!r}")
        hub.append(seconds)
        recall.append(timed(local, "recall", "--", question(choose.choice(summaries), choose))[0])
    p95 = statistics.quantiles(hub, n=20)[-1]
    figures = (statistics.median(recall), statistics.median(hub), p95)
    return [label, *(f"{1000 * seconds:,.0f} ms" for seconds in figures), f"{p95 / statistics.median(recall):.1f}"]


def check_nothing_lost(pushers: list[Pusher], expected: int) -> None:
    with connected() as connection:
        for pusher in pushers:
            held = connection.execute(
                "SELECT id, note::json ->> 'summary' FROM navkg.notes WHERE project = %s", [pusher.root.name]
            )
            if dict(held.fetchall()) != {note.id: note.summary for _, note in pusher.live.values()}:
                raise RuntimeError(f"the hub's copy of {pusher.root.name} differs from its files")
        counted = connection.execute(f"SELECT count(*), ({_DRIFTED_COUNTS}) FROM navkg.notes").fetchone()
        if counted != (expected, 0):
            raise RuntimeError(f"expected {expected} notes and no wrong count of a term, not {counted}")
        size = connection.execute("SELECT pg_size_pretty(pg_database_size(current_database()))").fetchall()[0][0]
    print(f"Nothing was lost: {expected:,} notes, in {size}.")


def run(scratch: Path, options: argparse.Namespace) -> None:
    load(options.projects, options.notes)
    local = scratch / "local"
    summaries = generated_project(local, 10_000)
    kb = KnowledgeBase(local)
    kb.recall("warm")
    pushers = [Pusher(scratch, project, options.notes) for project in range(PUSHERS)]
    for left_over in {pusher.root.name for pusher in pushers} & {held.project for held in kb.hub.status().projects}:
        kb.hub.remove(left_over, execute=True)
    with ThreadPoolExecutor(PUSHERS) as pool:
        list(pool.map(Pusher.push, pushers))
        rows = [measure("At rest", local, summaries, options)]
        stop = threading.Event()
        running = [pool.submit(pusher.keep_pushing, stop) for pusher in pushers]
        try:
            rows.append(measure(f"{PUSHERS} pushes at once", local, summaries, options))
        finally:
            stop.set()
        for future in running:
            future.result()
    print(table(("Hub", "Local recall, median", "`query --hub`, median", "p95", "p95 / local"), rows), end="\n\n")
    later = [seconds for pusher in pushers for seconds in pusher.seconds[1:]]
    print(f"{len(later)} pushes ran meanwhile, taking a median of {statistics.median(later):.1f} s.")
    check_nothing_lost(pushers, options.projects * options.notes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--projects", type=int, default=1000)
    parser.add_argument("--notes", type=int, default=1000)
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where PostgreSQL's files stay between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, server(keep_in=options.keep) as url:
        os.environ["NAVKG_HUB_URL"] = f"{url}/postgres"
        run(Path(scratch), options)


if __name__ == "__main__":
    main()
