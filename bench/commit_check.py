"""The commit check after 60 of 3,000 real source files are renamed, with 1,000 anchored memories.

python -m bench.commit_check [--rounds 5] [--baseline NAVKG] [--keep FOLDER]
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain, cycle, islice
from pathlib import Path

from bench.projects import table
from bench.timing import NAVKG, Case, interleave
from navkg.anchors.evidence.attach import with_evidence
from navkg.anchors.evidence.search import Search
from navkg.anchors.tree import WorkingTree
from navkg.model import Anchor, last_name
from navkg.notes.frontmatter.write import render_note
from navkg.notes.values import anchor_values
from navkg.project import Project

FILES, MEMORIES, RENAMED = 3000, 1000, 60
SMALLEST, LARGEST = 1_000, 100_000  # bytes


class InOwnFile(Search):
    """As `capture` picks evidence, but without its search of all the code for copies, 1,000 times over."""

    def files_with(self, text: str, near: str) -> Iterator[str]:
        return iter(())


def git(root: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.invalid")
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def commit(root: Path) -> None:
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Work")


def write_code(root: Path) -> list[str]:
    """Python's standard library and then the installed packages, shuffled into folders of 60."""
    found = chain.from_iterable(sorted(Path(folder).rglob("*.py")) for folder in sys.path if "python3" in folder)
    texts: dict[bytes, str] = {}
    for file in found:
        if SMALLEST < file.stat().st_size < LARGEST and b"\ndef " in (data := file.read_bytes()).replace(b"  ", b""):
            texts.setdefault(data, file.stem)
        if len(texts) == FILES:
            break
    else:
        raise RuntimeError(f"only {len(texts)} source files were found; install the test dependencies")
    paths = []
    for number, (data, stem) in enumerate(random.Random(0).sample(list(texts.items()), FILES)):
        paths.append(f"src/p{number // RENAMED}/{stem}_{number}.py")
        (root / paths[-1]).parent.mkdir(parents=True, exist_ok=True)
        (root / paths[-1]).write_bytes(data)
    return paths


def write_memories(root: Path, paths: list[str], *, evidence: bool) -> None:
    """One for each path, in turns. A fifth are anchored to the file, and the others to a symbol."""
    tree, choose = WorkingTree(Project(str(root))), random.Random(0)
    folder = root / ".agent/knowledge/memories/pitfalls"
    folder.mkdir(parents=True, exist_ok=True)
    search = InOwnFile(tree)
    for number, path in enumerate(islice(cycle(paths), MEMORIES)):
        symbol = choose.choice(list(tree.fingerprints(path)) or [None]) if choose.random() < 0.8 else None
        anchor = Anchor(path=path, symbol=symbol, fingerprint=tree.fingerprint(path, symbol))
        lines = [search.text(path).lines[at - 1].code for at in sorted(search.region(anchor))]
        words = [
            word for word in choose.choice([line for line in lines if line] or [""]).split() if word.isidentifier()
        ]
        summary = f"`{last_name(symbol or Path(path).stem)}` depends on {' '.join(words[:8]) or 'its callers'}"
        if evidence:
            anchor = with_evidence(search, [anchor], summary, "")[0]
        values = {"id": f"mem-{number:08x}", "type": "pitfall", "summary": summary, "anchors": [anchor_values(anchor)]}
        (folder / f"{values['id']}.md").write_text(render_note(values), encoding="utf-8")


def build(root: Path) -> None:
    """A branch for each way of anchoring. The files that get renamed are those in src/p0."""
    root.mkdir(parents=True)
    git(root, "init", "-q", "-b", "code")
    paths = write_code(root)
    commit(root)
    for branch, anchored, evidence in (
        ("spread", paths[::3], True),
        ("concentrated", paths[:RENAMED], True),
        ("bare", paths[::3], False),
    ):
        git(root, "checkout", "-q", "-b", branch, "code")
        write_memories(root, anchored, evidence=evidence)
        commit(root)


def rename(root: Path) -> None:
    for number, file in enumerate(sorted((root / "src/p0").iterdir()), 1):
        file.rename(root / f"src/p{number % 49 + 1}/new_{file.name}")


def move_folder(root: Path) -> None:
    git(root, "mv", "src/p0", "src/moved")


def rename_and_edit(root: Path) -> None:
    """Each gains an import, and its first `return` changes."""
    for file in (root / "src/p0").iterdir():
        file.write_bytes(b"import moved\n" + file.read_bytes().replace(b" return ", b" return None or ", 1))
    rename(root)


def rename_and_capture(root: Path) -> None:
    """The commit has a new memory too, and so the tracked graph.json."""
    note = root / ".agent/knowledge/memories/pitfalls/mem-new.md"
    note.write_text(render_note({"type": "pitfall", "summary": "The modules have moved"}))
    subprocess.run([NAVKG, "build"], cwd=root, check=True, capture_output=True)
    rename(root)


def rename_once_seen(root: Path) -> None:
    """Every run starts from what `verify` knew before the renames."""
    subprocess.run([NAVKG, "verify"], cwd=root, check=True, capture_output=True)
    shutil.copytree(root / ".git/navkg/anchors", root / ".git/seen")
    rename(root)


CHANGES: dict[str, tuple[str, Callable[[Path], None]]] = {
    "Renamed": ("spread", rename),
    "Their folder moved": ("spread", move_folder),
    "Renamed and edited": ("spread", rename_and_edit),
    "Renamed, with a new memory and a tracked graph.json": ("spread", rename_and_capture),
    "Renamed and edited, and the anchors have no evidence": ("bare", rename_and_edit),
    "Renamed, and all 1,000 memories are in those files": ("concentrated", rename),
    "The same, where navkg has seen the files before": ("concentrated", rename_once_seen),
}


def staged(origin: Path, root: Path, navkg: str, branch: str, change: Callable[[Path], None]) -> Path:
    if not root.exists():
        git(origin, "clone", "-q", "-b", branch, ".", str(root))
        subprocess.run([navkg, "build"], cwd=root, check=True, capture_output=True)
        if change is rename_and_capture:
            git(root, "add", "-f", ".agent/knowledge/graph.json")
        git(root, "add", "-A")
        git(root, "commit", "-qm", "Build", "--allow-empty")
        subprocess.run([navkg, "hook", "pre-commit"], cwd=root, check=True, capture_output=True)
        change(root)
        git(root, "add", "-A")
    return root


def case(root: Path, navkg: str, rounds: int) -> Case:
    """Every run is the first: nothing is known yet of the code, or of the staged notes."""

    def forget() -> None:
        for name in ("anchors", "staged"):
            shutil.rmtree(root / ".git/navkg" / name, ignore_errors=True)
        if (root / ".git/seen").exists():
            shutil.copytree(root / ".git/seen", root / ".git/navkg/anchors")

    check = Case([navkg, "hook", "pre-commit"], root, rounds, before=forget)
    if navkg == NAVKG and "moved" not in (said := check.run()[1]):
        raise RuntimeError(f"the check in {root} named no moved code:\n{said[:2000]}")
    return check


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--baseline", help="another navkg program, which is timed once")
    parser.add_argument("--keep", type=Path, help="build the repositories here, or use those that are here")
    options = parser.parse_args()
    programs = {"navkg": (NAVKG, options.rounds)} | ({"Baseline": (options.baseline, 1)} if options.baseline else {})
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        if not (origin := folder / "origin").exists():
            build(origin)
        rows = {
            label: [
                case(staged(origin, folder / f"{name}-{number}", navkg, *change), navkg, rounds)
                for name, (navkg, rounds) in programs.items()
            ]
            for number, (label, change) in enumerate(CHANGES.items())
        }
        interleave([one for cases in rows.values() for one in cases])
    cells = (
        [label, *(f"{one.milliseconds:,.0f} ms ({one.ratio:.1f} Y)" for one in cases)] for label, cases in rows.items()
    )
    print(table(["The 60 files", *programs], cells))


if __name__ == "__main__":
    main()
