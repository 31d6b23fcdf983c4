"""The time of `diff`, the commit check and `confirm` when 1,000 of 50,000 files change, each under a memory.

python -m bench.many_changed [FOLDER]
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.following import NAVKG, commit, git
from bench.timing import Case, interleave

FILES, MEMORIES, FUNCTIONS = 50_000, 1_000, 8
WORDS = [f"{verb}_{noun}{number}" for verb in ("get", "put") for noun in ("row", "key") for number in range(5_000)]


def path_of(number: int) -> str:
    return f"src/p{number // 100}/m{number}.py"


def code(number: int, limit: int) -> str:
    choose = random.Random(number).choice
    others = (
        f"def {choose(WORDS)}(value):\n    return {choose(WORDS)}(value, {choose(WORDS)})\n\n\n"
        for _ in range(FUNCTIONS)
    )
    return "".join(others) + f"def run_{number}(value):\n    limit_{number} = {limit}\n    return value\n"


def write(root: Path, path: str, text: str) -> None:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text)


def measure(root: Path, name: str, *arguments: str) -> None:
    (trace := root / ".git/trace").unlink(missing_ok=True)
    interleave([case := Case([NAVKG, *arguments], root, 1, environment=os.environ | {"GIT_TRACE": str(trace)})])
    searches, runs = (trace.read_text().count(f"built-in: git {name}") for name in ("grep", ""))
    print(f"{name}: {case.milliseconds:,.0f} ms ({case.ratio:.0f} Y), {searches} searches, {runs} runs of git")


def main(root: Path) -> None:
    git(root, "init", "-q")
    subprocess.run([NAVKG, "init"], cwd=root, capture_output=True, check=True)
    chosen = range(0, FILES, FILES // MEMORIES)
    ids = [f"mem-n{number}" for number in chosen]
    for number in range(FILES):
        write(root, path_of(number), code(number, 30))
    for id, number in zip(ids, chosen, strict=True):
        header = f'id: {id}\nsummary: The limit_{number} is 30\nanchors: ["{path_of(number)}::run_{number}"]'
        write(root, f".agent/knowledge/memories/pitfalls/{id}.md", f"---\n{header}\n---\n")
    commit(root)
    measure(root, "confirm, to pin them", "confirm", *ids)
    commit(root)
    for name, limit, *arguments in (("diff", 60, "diff"), ("commit check", 70, "hook", "pre-commit")):
        for number in chosen:  # anew, so that no verdict is remembered
            write(root, path_of(number), code(number, limit))
        git(root, "add", "-A")
        measure(root, name, *arguments)
    measure(root, "confirm", "confirm", *ids)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1] if sys.argv[1:] else folder))
