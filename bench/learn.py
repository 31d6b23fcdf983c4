"""`navkg learn` on real repositories: `python -m bench.learn REPOSITORY... [--commits N] [--show N]`.

Each is cloned into a temporary folder. Prints a markdown table of times, and with --show the best proposals, to label.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from navkg import KnowledgeBase
from navkg.inbox.proposal import Proposal


def git(folder: str, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def timed_run(folder: str, since: str | None) -> str:
    """Seconds on the clock, and of CPU with git's."""
    command = [sys.executable, "-m", "navkg", "learn", *(("--since", since) if since else ())]
    started, before = time.monotonic(), os.times()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return f"{time.monotonic() - started:.1f} s ({cpu:.1f} s)"


def show(rank: int, proposal: Proposal) -> None:
    print(f"\n{rank}. {proposal.origin} {proposal.key} {proposal.summary}\n   at {', '.join(proposal.anchors)}")
    print("   " + " ".join(proposal.text.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--commits", type=int, help="read about this many, the newest")
    parser.add_argument("--show", type=int, default=0)
    options = parser.parse_args()
    rows = ["| Repository | Commits | Files | First run (CPU) | Second run (CPU) |", "|---|---|---|---|---|"]
    for source in options.repositories:
        with tempfile.TemporaryDirectory() as folder:
            git(folder, "clone", "--quiet", "--shared", str(Path(source).resolve()), ".")
            ids = git(folder, "rev-list", "--no-merges", "--date-order", "HEAD").split()
            since = ids[options.commits] if options.commits and options.commits < len(ids) else None
            count = git(folder, "rev-list", "--no-merges", "--count", f"{since}..HEAD" if since else "HEAD").strip()
            files = len(git(folder, "ls-files").splitlines())
            if options.show:
                print(f"\n# {source} at {git(folder, 'rev-parse', '--short', 'HEAD')}")
                for rank, one in enumerate(KnowledgeBase(folder).learn(since, dry_run=True).added[: options.show], 1):
                    show(rank, one)
            else:
                times = " | ".join(timed_run(folder, since) for _ in range(2))
                rows.append(f"| {source} | {int(count):,} | {files:,} | {times} |")
    if not options.show:
        print("\n".join(rows))


if __name__ == "__main__":
    main()
