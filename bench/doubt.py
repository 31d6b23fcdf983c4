"""How many false memories navkg flags, and how many true ones, as real repositories move on.

    python bench/doubt.py CLONES [--half tuning|held-out] [--list] [--squash]

CLONES holds a full clone for each file of bench/data/doubt, under that file's name. The clones are only read.

A file's first line names the repository, its half, the start commit, and the last commits within 30 and 180 days of it.
Each other line is a memory, written from a fix commit and the code at the start, before anything later was read. Its
model-labelled `labels` say whether it `holds` at each later commit. It doesn't if an agent who acted on it would be
misled, also by a name that is gone; it does if the code was only moved or reworked.

Most of a run is `verify` reading months of history. `--squash` hides the commits between the three, for a quick look
while tuning; a figure to publish comes from a run without it.

Tune on the tuning half only: reading the held-out half's list spends it.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from navkg import KnowledgeBase

DATA = Path(__file__).parent / "data" / "doubt"
HALVES = ("tuning", "held-out")


class Verdict(NamedTuple):
    """One memory at one later commit: its label, and what `verify` said."""

    repository: str
    half: str
    days: str
    memory: dict[str, Any]
    holds: bool
    outdated: bool
    doubted: bool | None  # None from a navkg that has no such field
    reason: str


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", "-C", folder, *arguments], check=True)


def replay(clone: Path, header: dict[str, Any], memories: Sequence[dict[str, Any]], squash: bool) -> Iterator[Verdict]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        git(root, "clone", "--quiet", "--shared", "--no-checkout", str(clone.resolve()), ".")
        # Recorded HTTP traffic is most of one repository's bytes, and no memory is about it.
        git(root, "sparse-checkout", "set", "--no-cone", "/*", "!cassettes/")
        git(root, "checkout", "--quiet", "--detach", header["start"])
        if squash:
            for parent, child in pairwise([header["start"], *header["later"].values()]):
                git(root, "replace", "--graft", child, parent)
        kb = KnowledgeBase(root)
        kb.init()
        ids = [kb.capture(m["summary"], m["type"], body=m["body"], anchors=m["anchors"]).id for m in memories]
        for days, commit in header["later"].items():
            # The notes are untracked, so they stay. Forced, since `init` may have added to a tracked file.
            git(root, "checkout", "--quiet", "--force", "--detach", commit)
            notes = {note.id: note.to_json() for note in KnowledgeBase(root).anchors.verify()}
            for id, memory in zip(ids, memories, strict=True):
                note = notes[id]
                yield Verdict(
                    repository=clone.name,
                    half=header["half"],
                    days=days,
                    memory=memory,
                    holds=memory["labels"][days]["holds"],
                    outdated=note["freshness"] in ("changed", "gone"),
                    doubted=note.get("doubted"),
                    reason=note.get("reason") or note["freshness"],
                )


def share(flags: Sequence[bool | None]) -> str:
    if not flags or None in flags:
        return "-"
    flagged = flags.count(True)
    return f"{flagged}/{len(flags)} {flagged / len(flags):4.0%}"


def print_row(name: str, days: str, cells: Sequence[str]) -> None:
    print(f"{name:<12}{days:>5}" + "".join(f"{cell:>17}" for cell in cells))


def print_shares(name: str, verdicts: Sequence[Verdict]) -> None:
    for days in (*dict.fromkeys(verdict.days for verdict in verdicts), "both"):
        chosen = [verdict for verdict in verdicts if days in (verdict.days, "both")]
        false, true = [v for v in chosen if not v.holds], [v for v in chosen if v.holds]
        outdated = [share([verdict.outdated for verdict in group]) for group in (false, true)]
        doubted = [share([verdict.doubted for verdict in group]) for group in (false, true)]
        print_row(name, days, outdated + doubted)


def print_table(verdicts: Sequence[Verdict]) -> None:
    print_row("", "days", ["false, outdated", "true, outdated", "false, doubted", "true, doubted"])
    groupings: list[Callable[[Verdict], str]] = [lambda v: v.repository, lambda v: v.half]
    if len({verdict.half for verdict in verdicts}) > 1:
        groupings.append(lambda _: "all")
    for group_of in groupings:
        for name in dict.fromkeys(map(group_of, verdicts)):
            print_shares(name, [verdict for verdict in verdicts if group_of(verdict) == name])
        print()
    print("Outdated: `freshness` is changed or gone. Under both, a memory counts once for each later commit.")


def print_mistakes(verdicts: Sequence[Verdict]) -> None:
    for verdict in sorted(verdicts, key=lambda verdict: verdict.holds):
        flagged = verdict.outdated if verdict.doubted is None else verdict.doubted
        if flagged == verdict.holds:
            memory = verdict.memory
            print(f"{'False alarm' if flagged else 'Miss'}: {memory['id']} after {verdict.days} days")
            print(f"  {memory['summary']}\n  anchors: {', '.join(memory['anchors'])}")
            print(f"  label: {memory['labels'][verdict.days]['why']}\n  reason: {verdict.reason}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, help="the folder that holds the clones")
    parser.add_argument("--half", choices=HALVES, help="replay only this half")
    parser.add_argument("--list", action="store_true", help="print each miss and false alarm")
    parser.add_argument("--squash", action="store_true", help="hide the history between the three commits")
    options = parser.parse_args()
    verdicts: list[Verdict] = []
    for file in sorted(DATA.glob("*.jsonl")):
        header, *memories = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        if options.half not in (None, header["half"]):
            continue
        clone = options.clones / file.stem
        if not clone.is_dir():
            parser.error(f"{clone} is missing: git clone {header['repository']} {clone}")
        verdicts += replay(clone, header, memories, options.squash)
    if options.list:
        print_mistakes(verdicts)
    print_table(verdicts)


if __name__ == "__main__":
    main()
