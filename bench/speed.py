"""The speed of whole cold `navkg` processes, in milliseconds and in bare Python starts. Prints markdown tables.

    python bench/speed.py [DATA] [--projects 1000,10000,tasks] [--rows TEXT]... [--peers] [--fresh] [--rounds 15]

DATA is the folder with tasks.tar.xz and lessons/; without it, only generated memories are timed.
A project may also be `alike`, for 10,000 memories that share a sentence, or a git repository's path, for `verify`.
"""

import argparse
import compileall
import itertools
import json
import os
import platform
import random
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
import uuid
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from projects import busy_project, generated_project, long_notes_project, sentences, table, tasks_project
from replay import replay
from timing import NAVKG, Case, interleave

import navkg
from navkg.anchors.memo import Memo
from navkg.project import Project
from navkg.upkeep import duplicates

TASKS, ALIKE = "tasks", "alike"
SHARED_SENTENCE = "The deploy job retries a failed upload three times before it gives up and pages the team. "
MOST_FOR_QMD = 10_000
FIRST_BUILDS = 5
WEIGHED = ("`recall TEXT`", "`query TEXT`", "`health`", "first `build`")
TASK_QUERY = "retry the test run after a timeout"
FRESH_PITFALL = "The otter queue drops a shipment when its broker restarts"
SYMPTOM = "OtterError: the holt is flooded above the second chamber"
FAILURE = f"Exit code 1\nTraceback (most recent call last):\n{SYMPTOM}"
LEDGER = """\
import time


def post(entry):
    for attempt in range(3):
        if entry.save(timeout={}):
            return
        time.sleep(2**attempt)
"""
LOG = "".join(
    f"2026-01-05 10:{line % 60:02}:07 INFO worker[{line}] request served in {line % 97} ms\n" for line in range(1700)
)


def forget(root: Path) -> None:
    shutil.rmtree(root / ".git/navkg", ignore_errors=True)
    (root / ".agent/knowledge/graph.json").unlink(missing_ok=True)
    flush_disk()


def flush_disk() -> None:
    """Or a run that waits for the disk would pay for what the one before it wrote."""
    getattr(os, "sync", tuple)()


def payload(root: Path, prompt: str, **more: object) -> str:
    """A new session each time, since a hook may leave out what a session has seen."""
    read = {"file_path": str(root / "pool.py")}
    return json.dumps({"prompt": prompt, "tool_input": read, "cwd": str(root), "session_id": uuid.uuid4().hex} | more)


def issue(title: str) -> str:
    """A title and 4 KB of prose, with as many different words as a real one."""
    lines = random.Random(0).sample(sentences(), 200)
    return f"{title}\n\n" + "\n".join(lines)[:4_000]


def append_line(path: Path) -> None:
    with path.open("a") as file:
        file.write("Seen again.\n")


def memory_cases(root: Path, count: int, rounds: int) -> dict[str, Case]:
    summaries = generated_project(root, count)
    # The longest of a few has enough telling words to clear the floor in a project of any size.
    summary = max(summaries[:20], key=len)
    text = f"Can you check the session handler? {summary}"
    settle = Case((NAVKG, "recall", text), root, 1).run
    edited = next(root.glob(".agent/knowledge/memories/pitfalls/*.md"))
    (root / "pool.py").write_text("def connect():\n    return 1\n")
    Case(
        (NAVKG, "capture", "connect never retries", "--type", "pitfall", "--anchor", "pool.py::connect"), root, 1
    ).run()
    Case((NAVKG, "capture", "Drain the holt first", "--type", "pitfall", "--symptom", SYMPTOM), root, 1).run()
    (ledger := root / "ledger.py").write_text(LEDGER.format(0))
    pitfall = ("capture", "The bank locks us out unless post sleeps between attempts", "--type", "pitfall")
    Case((NAVKG, *pitfall, "--anchor", "ledger.py::post"), root, 1).run()
    guard = ("capture", "Others build on pushed commits", "--type", "constraint", "--anchor", "guarded.txt")
    (root / "guarded.txt").touch()
    Case((NAVKG, *guard, "--forbid-command", "git push --force"), root, 1).run()
    failed = partial(
        payload,
        root,
        "",
        hook_event_name="PostToolUseFailure",
        tool_name="Bash",
        tool_input={"command": "make"},
        error=FAILURE,
    )

    def ran(command: str, output: str) -> partial[str]:
        report = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}}
        return partial(payload, root, "", **report)

    few, hook, shell = max(3, rounds // 3), (NAVKG, "hook", "prompt"), (NAVKG, "hook", "shell")

    def recovered() -> str:
        session = uuid.uuid4().hex
        broken = {
            "tool_input": {"command": "make docs"},
            "error": f"Exit code 1\nOSError: no inkwell called {''.join(filter(str.isalpha, session))}",
        }
        Case(shell, root, 1, stdin=partial(failed, session_id=session, **broken)).run()
        return ran("make docs", "Built")(session_id=session)

    def edit() -> str:
        """To a text that the file has never had, so that nothing is remembered of it."""
        ledger.write_text(LEDGER.format(timeout := time.time_ns()))
        change = {"file_path": str(ledger), "old_string": "timeout=0", "new_string": f"timeout={timeout}"}
        return payload(root, "", tool_name="Edit", tool_input=change)

    def before(command: str, expect: str | None) -> Case:
        """The other rows change the notes, so the list of guards is brought up to date first."""
        case = Case((NAVKG, "hook", "command"), root, rounds, expect, stdin=ran(command, ""))
        return Case(case.command, root, rounds, expect, stdin=case.stdin, before=lambda: (case.run(), case.run()))

    builds, cold = few if count < 10_000 else 3 if count < 100_000 else 1, partial(forget, root)
    return {
        "`hook prompt`, cold cache": Case(
            hook, root, builds, stdin=partial(payload, root, text), before=cold, after=settle
        ),
        "first `build`": Case((NAVKG, "build"), root, builds, before=cold, after=settle),
        "`hook session-start`": Case(
            (NAVKG, "hook", "session-start"), root, rounds, "Topics", stdin=partial(payload, root, "", source="startup")
        ),
        "`hook prompt`": Case(hook, root, rounds, summary, stdin=partial(payload, root, text)),
        "`hook prompt`, a 4 KB issue": Case(
            hook, root, rounds, "Drain the", stdin=partial(payload, root, issue(SYMPTOM))
        ),
        "`hook prompt`, a 100 KB log": Case(hook, root, few, None, stdin=partial(payload, root, LOG)),
        "`hook file`": Case((NAVKG, "hook", "file"), root, rounds, "never retries", stdin=partial(payload, root, "")),
        "`hook file`, an edit of anchored code": Case((NAVKG, "hook", "file"), root, rounds, "locks us", stdin=edit),
        "`hook command`, no match": before("git status && make 2>&1 | tail -20", None),
        "`hook command`, a guard's words in quotes": before("git commit -m 'Never push --force'", None),
        "`hook command`, a refusal": before("git push --force", "Others build"),
        "`hook shell`, a success": Case(shell, root, rounds, None, stdin=ran("npm test 2>&1 | tail -20", "12 passed")),
        "`hook shell`, a success that mentions errors": Case(
            shell, root, rounds, None, stdin=ran("npm test 2>&1 | tail -20", f"{SYMPTOM}\n12 passed")
        ),
        "`hook shell`, a read": Case(shell, root, rounds, "never retries", stdin=ran("sed -n 1,9p pool.py", "def")),
        "`hook shell`, a hidden failure": Case(shell, root, rounds, "Drain the", stdin=ran("make | tail", SYMPTOM)),
        "`hook shell`, a failure": Case((NAVKG, "hook", "shell"), root, rounds, "Drain the holt", stdin=failed),
        "`hook shell`, a success after a failure": Case(shell, root, rounds, None, stdin=recovered),
        "`recall TEXT`": Case((NAVKG, "recall", text), root, rounds, summary),
        "`recall TEXT` after an edit": Case(
            (NAVKG, "recall", text), root, rounds, summary, before=partial(append_line, edited), after=settle
        ),
        "`capture`": Case(
            (NAVKG, "capture", "--type", "pitfall", "--concepts", "queue"),
            root,
            few,
            "mem-",
            arguments=lambda: [f"Job {uuid.uuid4().hex[:6]} is run twice when its worker restarts"],
            after=settle,
        ),
        **health_cases(root),
    }


def fresh_cases(root: Path, count: int, data: Path | None) -> dict[str, Case]:
    """The first call in a worktree whose sibling is indexed, on another branch, and in a clone that has no index."""
    long_notes_project(root, count, data)
    (root / "pool.py").write_text("def connect():\n    return 1\n")
    worktree, clone = root.with_name(f"{root.name}-worktree"), root.with_name(f"{root.name}-clone")
    for arguments in (
        ("concept", "add", "billing"),
        ("capture", "Never push to main", "--type", "constraint"),
        ("capture", "Count in cents", "--type", "constraint", "--concepts", "billing"),
        ("capture", "Keep ten connections", "--type", "constraint", "--anchor", "pool.py"),
        ("capture", FRESH_PITFALL, "--type", "pitfall"),
    ):
        Case((NAVKG, *arguments), root, 1).run()
    git = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    for arguments in (("add", "-A"), ("commit", "-m", "Notes"), ("worktree", "add", worktree), ("clone", ".", clone)):
        subprocess.run([*git, *arguments], cwd=root, check=True, capture_output=True)
    for note in sorted(root.glob(".agent/knowledge/memories/pitfalls/mem-*.md"))[:20]:
        append_line(note)
    Case((NAVKG, "recall", FRESH_PITFALL), root, 1).run()

    def first(hook: str, folder: Path, state: Path, prompt: str, expect: str) -> Case:
        stdin, cold = partial(payload, folder, prompt), partial(shutil.rmtree, state / "navkg", ignore_errors=True)
        return Case((NAVKG, "hook", hook), folder, 3, expect, stdin=stdin, before=cold)

    linked, own = root / ".git/worktrees" / worktree.name, clone / ".git"
    return {
        "New worktree: `hook prompt` gives a pitfall": first("prompt", worktree, linked, FRESH_PITFALL, FRESH_PITFALL),
        "New clone: `hook session-start` gives a constraint": first("session-start", clone, own, "", "Never push"),
        "New clone: `hook prompt` gives a constraint": first("prompt", clone, own, "Fix billing", "Count in cents"),
        "New clone: `hook file` gives a constraint": first("file", clone, own, "", "Keep ten connections"),
    }


def conversation_cases(root: Path, count: int, rounds: int) -> dict[str, Case]:
    """Stores `count` conversations, each with one ruling."""
    prose, folder = random.Random(1), root.with_name(f"{root.name}-talk")
    folder.mkdir()
    start, begun = datetime.now(UTC) - timedelta(minutes=1), itertools.count()

    def turn(session: str) -> str:
        asked, proposed, ruled, closing = (" ".join(prose.sample(sentences(), 2)) for _ in range(4))
        said = (asked, f"{proposed} Shall I?", f"No, never. {ruled}", f"Understood. {closing}")
        # Conversations that begin in the same millisecond count as forks of one.
        about = {"sessionId": session, "timestamp": (start + timedelta(milliseconds=next(begun))).isoformat()}
        with (folder / f"{session}.jsonl").open("a") as file:
            for role, text in zip(("user", "assistant") * 2, said, strict=True):
                print(json.dumps({"type": role, "message": {"content": text}} | about), file=file)
        return f"{asked} {closing}"

    prompts = [turn(f"s{number}") for number in range(count)]
    Case((NAVKG, "learn", "--conversations", str(folder)), root, 1).run()

    def gets_one(prompt: str) -> bool:
        hook = subprocess.run((NAVKG, "hook", "prompt"), input=payload(root, prompt), capture_output=True, text=True)
        return "earlier conversation" in hook.stdout

    settled = next(filter(gets_one, sorted(prompts, reverse=True)))

    def live(prompt: str = "", *, has_ruled: bool = False) -> str:
        session = uuid.uuid4().hex
        (folder / f"{session}.jsonl").touch()
        if has_ruled:
            turn(session)
        return payload(root, prompt, session_id=session, transcript_path=str(folder / f"{session}.jsonl"))

    return {
        "`hook prompt`, which gets an exchange": Case(
            (NAVKG, "hook", "prompt"), root, rounds, "earlier conversation", stdin=partial(live, settled)
        ),
        "`hook stop`, after a ruling": Case(
            (NAVKG, "hook", "stop"), root, rounds, None, stdin=partial(live, has_ruled=True)
        ),
    }


def task_cases(root: Path, data: Path, rounds: int) -> dict[str, Case]:
    tasks_project(root, data)
    query = Case((NAVKG, "query", TASK_QUERY), root, rounds, "TASK-")
    query.run()
    return {
        "first `build`": Case((NAVKG, "build"), root, FIRST_BUILDS, before=partial(forget, root), after=query.run),
        "`query TEXT`": query,
        "`query TEXT --json`": Case((*query.command, "--json"), root, rounds, "TASK-"),
    }


def alike_cases(root: Path) -> dict[str, Case]:
    generated_project(root, 10_000, SHARED_SENTENCE)
    Case((NAVKG, "build"), root, 1).run()
    return health_cases(root)


def health_cases(root: Path) -> dict[str, Case]:
    """It remembers which memories are alike, so its first run is another matter."""
    forget_pairs = partial(Memo(Project(str(root))).put, duplicates._REMEMBERED, "", None)
    return {
        "`health`": Case((NAVKG, "health"), root, 3),
        "`health`, its first run": Case((NAVKG, "health"), root, 3, before=forget_pairs),
    }


def history_cases(root: Path, repository: Path, rounds: int) -> dict[str, Case]:
    busy_project(root, repository)
    cases = {f"`{name}`": Case((NAVKG, name), root, rounds, "depends on") for name in ("list", "verify")}
    for case in cases.values():
        case.run()
    return cases


def ripgrep_case(root: Path, rounds: int) -> Case:
    return Case(("rg", "-il", "timeout", ".agent"), root, rounds, ".md")


def qmd_cases(qmd: str, root: Path, rounds: int) -> dict[str, Case]:
    home = root.with_name(f"{root.name}-qmd")
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}

    def start_afresh() -> None:
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        flush_disk()

    index = (qmd, "collection", "add", str(root / ".agent"), "--name", "notes")
    first = Case(index, home, FIRST_BUILDS, before=start_afresh, environment=environment)
    first.run()
    return {
        "qmd, first index": first,
        "`qmd search`": Case((qmd, "search", "timeout"), home, rounds, ".md", environment=environment),
    }


def project_cases(name: str, scratch: Path, options: argparse.Namespace) -> dict[str, Case]:
    """`name` is TASKS, ALIKE, a repository's path or a number of memories."""
    if name == ALIKE:
        return alike_cases(scratch / name)
    if os.sep in name:
        return history_cases(scratch / uuid.uuid4().hex, Path(name), options.rounds)
    root, count = scratch / name, 0 if name == TASKS else int(name)
    if options.fresh:
        return fresh_cases(root, count, options.data)
    cases = memory_cases(root, count, options.rounds) if count else task_cases(root, options.data, options.rounds)
    if count and options.conversations:
        cases |= conversation_cases(root, options.conversations, options.rounds)
    if options.peers and shutil.which("rg"):
        cases["`rg -il WORD`, unranked"] = ripgrep_case(root, options.rounds)
    if options.peers and count <= MOST_FOR_QMD and (qmd := shutil.which("qmd")):
        cases |= qmd_cases(qmd, root, options.rounds)
    return cases


def cell(case: Case | None) -> str:
    return f"{case.milliseconds:,.0f} ms ({case.ratio:.{2 if case.ratio < 10 else 0}f} Y)" if case else ""


def report(projects: dict[str, dict[str, Case]]) -> None:
    yardsticks = [seconds for cases in projects.values() for case in cases.values() for seconds in case.yardsticks]
    print(
        f"Y is {1000 * statistics.median(yardsticks):.0f} ms: {platform.system()} {platform.machine()}, "
        f"{os.cpu_count()} cores, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}.\n"
    )
    names = dict.fromkeys(name for cases in projects.values() for name in cases)
    times = [(name, *(cell(cases.get(name)) for cases in projects.values())) for name in names]
    print(table(("Command", *projects), times), end="\n\n", flush=True)
    for title, cases in projects.items():
        if (ours := cases.get("first `build`")) and (peer := cases.get("qmd, first index")):
            print(f"With {title}, the first `build` takes {ours.milliseconds / peer.milliseconds:.2f} of qmd's time.\n")
    rows = [
        (name, *(f"{cases[name].peak_megabytes():,.0f} MB" if name in cases else "" for cases in projects.values()))
        for name in WEIGHED
    ]
    if weighed := [row for row in rows if any(row[1:])]:
        print(table(("Peak memory", *projects), weighed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--projects", metavar="A,B", help=f"numbers of memories, and `{TASKS}` for DATA's task files")
    parser.add_argument("--rows", metavar="TEXT", action="append", help="only the rows with this in their name")
    parser.add_argument("--peers", action="store_true", help="add ripgrep and qmd, if they are on the PATH")
    parser.add_argument("--fresh", action="store_true", help="time only the first call in a new worktree or clone")
    parser.add_argument("--conversations", type=int, metavar="N", help="with so many conversations stored")
    parser.add_argument("--rounds", type=int, default=15, help="runs of each quick command")
    parser.add_argument(
        "--replay", type=Path, nargs="+", metavar="FILE", help="then all hooks of these Claude Code transcripts"
    )
    options = parser.parse_args()
    usual = "2000,10000" if options.fresh else f"1000,10000,{TASKS}" if options.data else "1000,10000"
    names = (options.projects or usual).split(",")
    for name in names:
        if name == ALIKE or os.sep in name:
            continue
        if not (int(name) if name.isdecimal() else name == TASKS and options.data and not options.fresh):
            parser.error(
                f"--projects takes numbers of memories and, with DATA and without --fresh, {TASKS}: not {name}"
            )
    compileall.compile_dir(Path(navkg.__file__).parent, quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as folder:
        projects = {}
        for name in names:
            cases = project_cases(name, Path(folder), options)
            title = {TASKS: "task files", ALIKE: "10,000 that share a sentence"}.get(name, name)
            title = f"{int(name):,} {'long notes' if options.fresh else 'memories'}" if name.isdecimal() else title
            projects[title] = {row: cases[row] for row in cases if any(part in row for part in options.rows or [""])}
        if not any(projects.values()):
            parser.error("no row has that in its name")
        interleave([case for cases in projects.values() for case in cases.values()])
        report(projects)
        for name in filter(str.isdecimal, names) if options.replay else ():
            rows = replay(Path(folder, name).resolve(), options.replay)
            print(f"\n{table((f'Replayed at {int(name):,} memories', 'Mean'), rows)}")


if __name__ == "__main__":
    main()
