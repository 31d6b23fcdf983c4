"""What personal notes add to the CPU time of each hook and of `recall`. Prints a markdown table.

    python bench/personal.py [--memories 1000] [--sizes 10,200] [--rounds 31]

The project has --memories of its own. The user has one of the --sizes of private notes, and as many global ones.
"""

import argparse
import os
import resource
import statistics
import tempfile
from functools import partial
from pathlib import Path

from projects import generated_project, table
from sources import HOOKS, NAVKG, payload, project
from timing import Case, added

from navkg import KnowledgeBase

_NONE, _ELSEWHERE = "None", "Only in another repository"


def fill(root: Path, whose: str, size: int) -> None:
    """With a constraint of each sort, so that no hook takes a short cut."""
    kb = KnowledgeBase(root)
    first = kb.capture(f"Keep app.py importable, {whose}", "constraint", anchors=["app.py"], personal=whose)
    kb.capture(f"Ask before you push, {whose}", "constraint", personal=whose)
    kb.capture(f"Never print a token, {whose}", "constraint", concepts=["auth"], personal=whose)
    with tempfile.TemporaryDirectory() as folder:
        generated_project(Path(folder, "made"), size - 3)
        for number, made in enumerate(Path(folder).glob("made/.agent/knowledge/memories/*/*.md")):
            text = made.read_text().replace("id: mem-", f"id: mem-{whose}")
            (target := Path(str(first.path)).parents[1] / made.parent.name).mkdir(exist_ok=True)
            (target / f"{number}.md").write_text(text)


def cpu_seconds(case: Case) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    case.run()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run(scratch: Path, options: argparse.Namespace) -> str:
    root, other = scratch / "project", scratch / "other"
    prompt = "Why does auth do this? " + project(root, options.memories)[0]
    project(other, 10)
    sizes = {f"{int(size):,} private and as many global": int(size) for size in options.sizes.split(",")}
    labels, cases = [_NONE, _ELSEWHERE, *sizes], {}
    for number, label in enumerate(labels):
        os.environ["XDG_DATA_HOME"] = str(scratch / f"data-{number}")
        if label == _ELSEWHERE:
            fill(other, "private", 10)
        for whose in ("private", "global") if label in sizes else ():
            fill(root, whose, sizes[label])
        KnowledgeBase(root).upkeep.build()
        timed = partial(Case, folder=root, rounds=0, environment=dict(os.environ))
        expect = "[global]" if label in sizes else "mem-"
        for hook in HOOKS:
            cases[label, f"hook {hook}"] = timed(
                (NAVKG, "hook", hook), expect=expect, stdin=partial(payload, root, prompt)
            )
        cases[label, "recall"] = timed((NAVKG, "recall", prompt), expect=expect)
    commands = list(dict.fromkeys(command for _, command in cases))
    for _ in range(options.rounds + 1):
        for command in commands:
            for label in labels:
                cases[label, command].seconds.append(cpu_seconds(cases[label, command]))

    def cell(label: str, command: str) -> str:
        ours, alone = (cases[each, command].seconds[1:] for each in (label, _NONE))  # the first run warms
        return f"{1000 * statistics.median(alone):.0f} ms" if label == _NONE else added(ours, alone)

    header = ("Personal notes", *(f"`{command}`" for command in commands))
    return table(header, ([label, *(cell(label, command) for command in commands)] for label in labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--memories", type=int, default=1000)
    parser.add_argument("--sizes", default="10,200")
    parser.add_argument("--rounds", type=int, default=31)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=f"{scratch}/config", XDG_CACHE_HOME=f"{scratch}/cache")
        print(run(Path(scratch), options))


if __name__ == "__main__":
    main()
