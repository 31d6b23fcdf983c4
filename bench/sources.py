"""What three shared sources add to each hook's time. Prints a markdown table.

    python bench/sources.py [--memories 1000] [--sizes 100,1000] [--rounds 31]

The project has --memories of its own, and each source one of the --sizes. Whole processes are timed in turns.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import uuid
from functools import partial
from pathlib import Path

from hub_scale import commit_all
from projects import generated_project, table, write_memory
from timing import Case, added

from navkg import KnowledgeBase

NAVKG = str(Path(sys.executable).with_name("navkg"))
HOOKS = ("prompt", "file", "session-start")
_ANCHORED = "---\nid: mem-anchored\nsummary: Keep {} importable\nanchors:\n  - path: app.py\n---\n"


def project(root: Path, memories: int) -> list[str]:
    """With a constraint of each sort, so that no hook takes a short cut."""
    summaries = generated_project(root, memories)
    write_memory(root, "mem-wide", f"Every change to {root.name} needs a review", type="constraint")
    write_memory(root, "mem-scoped", f"Never log a token in {root.name}", type="constraint", concepts=["auth"])
    (root / ".agent/knowledge/memories/constraints/anchored.md").write_text(_ANCHORED.format(root.name))
    (root / "app.py").write_text("")
    commit_all(root)
    return summaries


def payload(root: Path, prompt: str) -> str:
    call = {"tool_name": "Read", "tool_input": {"file_path": str(root / "app.py")}}
    return json.dumps({"cwd": str(root), "session_id": uuid.uuid4().hex, "prompt": prompt, **call})


def run(scratch: Path, options: argparse.Namespace) -> str:
    prompt = "Why does auth do this? " + project(scratch / "alone", options.memories)[0]
    roots = {"none": scratch / "alone"}
    for size in map(int, options.sizes.split(",")):
        sources = [scratch / f"source-{size}-{number}" for number in range(3)]
        for number, source in enumerate(sources):
            project(source, size + number)
        for label, location in (("git URLs", Path.as_uri), ("folders", str)):
            root = roots[f"{label}, {size:,} memories each"] = scratch / f"project-{len(roots)}"
            shutil.copytree(roots["none"], root)
            for source in sources:
                KnowledgeBase(root).sources.add(source.name, location(source), shared=True)
    cases = {}
    for label, root in roots.items():
        KnowledgeBase(root).recall("warm")
        # With no sources, the user has no list of them either.
        environment = {**os.environ, "XDG_CONFIG_HOME": str(scratch / "nothing")} if label == "none" else None
        expect, stdin = "mem-" if label == "none" else "-2:mem-", partial(payload, root, prompt)
        for hook in HOOKS:
            cases[label, hook] = Case((NAVKG, "hook", hook), root, 0, expect, stdin=stdin, environment=environment)
    for _ in range(options.rounds):
        for hook in HOOKS:
            for label in roots:
                cases[label, hook].seconds.append(cases[label, hook].run()[0])

    def cell(label: str, hook: str) -> str:
        case, alone = cases[label, hook], cases["none", hook]
        return f"{case.milliseconds:.0f} ms" if case is alone else added(case.seconds, alone.seconds)

    header = ("Three shared sources", *(f"`hook {hook}`" for hook in HOOKS))
    return table(header, ([label, *(cell(label, hook) for hook in HOOKS)] for label in roots))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--memories", type=int, default=1000)
    parser.add_argument("--sizes", default="100,1000")
    parser.add_argument("--rounds", type=int, default=31)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=f"{scratch}/config", XDG_CACHE_HOME=f"{scratch}/cache")
        print(run(Path(scratch), options))


if __name__ == "__main__":
    main()
