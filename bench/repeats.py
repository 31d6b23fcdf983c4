"""Whether `learn` had a mistake's lesson before the mistake was fixed again: `python -m bench.repeats NAME REPOSITORY`.

Each line of bench/data/repeats/NAME.txt has the fixes of one mistake, newest first. All but the last are repeats.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from navkg import KnowledgeBase
from navkg.learn import run

TOP = 30


def git(folder: str, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("repository")
    options = parser.parse_args()
    kinds = [
        line.split() for line in Path(__file__).with_name("data").joinpath("repeats", f"{options.name}.txt").open()
    ]
    repeats = {id: set(kind[at + 1 :]) for kind in kinds for at, id in enumerate(kind[:-1])}
    found = listed = 0
    run.BEST = TOP + 15  # reading the rest would only cost time
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "clone", "--quiet", "--shared", str(Path(options.repository).resolve()), ".")
        for id in git(folder, "rev-list", "--no-walk", "--reverse", *repeats).split():
            git(folder, "checkout", "--quiet", "--force", f"{id}^")
            shutil.rmtree(Path(folder, ".git/navkg.inbox/proposals"), ignore_errors=True)
            commits = [{commit[:12] for commit in one.commits} for one in KnowledgeBase(folder).learn().added]
            rank = next((rank for rank, some in enumerate(commits, 1) if some & repeats[id[:12]]), None)
            found += rank is not None and rank <= TOP
            listed += sum(map(len, commits[:TOP]))
            print(id[:12], rank, flush=True)
    print(f"{found} of {len(repeats)} in the top {TOP}, which hold {listed / len(repeats):.0f} commits on average")


if __name__ == "__main__":
    main()
