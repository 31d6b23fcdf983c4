"""What following the code costs: `verify` against `list`, the file hook, and the commit check after many renames.

python -m bench.following [ROUNDS]
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from navkg import KnowledgeBase
from navkg.symbols.read import symbols

NAVKG = str(Path(sys.executable).with_name("navkg"))


def git(root: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.invalid")
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def commit(root: Path) -> None:
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Work")


def function(name: str, value: int) -> str:
    steps = "".join(f"    total += weigh(order, {step}, '{name}')\n" for step in range(7))
    return f"def {name}(order):\n    total = {value}\n{steps}    return total\n\n\n"


def remember(root: Path, path: str, names: list[str]) -> None:
    prints = {symbol.name: symbol.fingerprint for symbol in symbols(path, (root / path).read_bytes())}
    folder = root / ".agent/knowledge/memories/pitfalls"
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        anchor = f"anchors:\n  - path: {path}\n    symbol: {name}\n    fingerprint: '{prints[name]}'"
        (folder / f"{name}.md").write_text(f"---\nsummary: Weighing an order in {name} rounds down\n{anchor}\n---\n")


def start(root: Path) -> Path:
    root.mkdir()
    git(root, "init", "-q")
    KnowledgeBase(root).init()
    return root


def busy_file(root: Path) -> Path:
    """Six anchors in a file of 2,400 lines that 40 commits changed."""
    values = [0] * 200
    for number in range(41):
        values[number % 8] = number
        (root / "big.py").write_text("".join(function(f"f{at}", value) for at, value in enumerate(values)))
        if not number:
            remember(root, "big.py", [f"f{at}" for at in range(6)])
        commit(root)
    return root


def many_files(root: Path) -> Path:
    """3,000 files in folders of 60. Every third has a memory."""
    for number in range(3000):
        path = f"p{number // 60}/m{number}.py"
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text("".join(function(f"f{number}_{at}", at) for at in range(4)))
        if number % 3 == 0:
            remember(root, path, [f"f{number}_0"])
    commit(root)
    return root


def seconds(root: Path, *arguments: str, expect: str, stdin: str = "") -> float:
    """Of CPU, git's included."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([NAVKG, *arguments], cwd=root, input=stdin, capture_output=True, text=True)
    if expect not in done.stdout + done.stderr:
        raise RuntimeError(f"{arguments} didn't say {expect!r}:\n{done.stdout[:1000]}{done.stderr[-1000:]}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def verify_against_list(label: str, root: Path, expect: str, rounds: int) -> None:
    pairs = [
        (seconds(root, "verify", expect=expect), seconds(root, "list", expect="Weighing")) for _ in range(rounds + 1)
    ]
    verify, listing = (statistics.median(times) for times in zip(*pairs[1:], strict=True))
    print(f"{label}: verify {verify:.2f} s, {verify / listing:.1f} times list; the first took {pairs[0][0]:.2f} s")


def file_hook(label: str, root: Path, path: str, rounds: int) -> None:
    payload = json.dumps({"tool_name": "Read", "tool_input": {"file_path": str(root / path)}})
    times = [seconds(root, "hook", "file", expect="f0_0", stdin=payload) for _ in range(rounds + 1)]
    print(f"{label}: file hook {statistics.median(times[1:]):.3f} s; the first took {times[0]:.2f} s")


def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        verify_against_list("One busy file", busy_file(start(Path(folder, "busy"))), "6 changed", rounds)
        root = many_files(start(Path(folder, "many")))
        seconds(root, "list", expect="Weighing")
        file_hook("1,000 memories", root, "p0/m0.py", rounds)
        git(root, "mv", "p0", "moved")
        print(f"60 files renamed: commit check {seconds(root, 'hook', 'pre-commit', expect=''):.2f} s")
        file_hook("60 files renamed", root, "moved/m0.py", rounds)
        verify_against_list("60 files renamed", root, "20 moved", rounds)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
