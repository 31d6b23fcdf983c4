"""How often an undone fix is reported, and how often real commits fail the check that a pull request gets.

    python -m bench.undone REPOSITORY...

In a clone, 200 commits back, the last 25 fixes that git can revert there become memories, with their subjects as the
lessons. Each is reverted, but for its tests and documents. Then the 200 commits are replayed, one to a branch.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter

from navkg import KnowledgeBase
from navkg.base.errors import NavkgError
from navkg.base.paths import is_prose, is_test
from navkg.render.history import as_markdown

FIXES, REPLAYED = 25, 200
BUG = r"(?i)\b(?:fix|bug|crash|regress|leak|avoid|prevent|handle)"
NO_BUG = r"(?i)typo|doc|lint|test|spell|comment|readme|link|format|style|flake|mypy|typing|\bci\b"
IDENTITY = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "core.hooksPath=/dev/null")


def git(root: str, *arguments: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(
        ["git", "-C", root, *IDENTITY, *arguments], input=stdin, capture_output=True, check=True
    ).stdout


def words(root: str, *arguments: str) -> list[str]:
    return git(root, *arguments).decode().split()


def undo(root: str, commit: str) -> bool:
    paths = words(root, "diff", "--name-only", f"{commit}^", commit)
    code = [path for path in paths if not (is_test(path) or is_prose(path))]
    try:
        git(root, "apply", "-R", "--3way", stdin=git(root, "diff", f"{commit}^", commit, "--", *code) if code else b"")
    except subprocess.CalledProcessError:
        return False
    return bool(words(root, "diff", "--name-only", "HEAD"))


def accept(root: str, kb: KnowledgeBase) -> dict[str, str]:
    """The commit of each memory."""
    accepted: dict[str, str] = {}
    for row in git(root, "log", "--no-merges", "--format=%H %s").decode(errors="replace").splitlines():
        commit, _, subject = row.partition(" ")
        if len(accepted) < FIXES and re.search(BUG, subject) and not re.search(NO_BUG, subject):
            can_be_undone = undo(root, commit)
            git(root, "reset", "-q", "--hard")
            try:
                accepted |= {kb.capture(subject, "pitfall", fixes=[commit]).id: commit} if can_be_undone else {}
            except NavkgError as error:
                print(f"  refused {subject}: {error}")
    return accepted


def replay(root: str, kb: KnowledgeBase, commits: list[str], counts: Counter[str]) -> None:
    for commit in commits:
        git(root, "read-tree", commit)
        git(root, "read-tree", "--prefix=.agent/", "HEAD:.agent")
        [copy] = words(root, "commit-tree", "-p", "HEAD", "-m", "Replayed", *words(root, "write-tree"))
        git(root, "read-tree", "HEAD")
        git(root, "reset", "-q", "--hard", copy)
        changes = kb.history.diff("HEAD^", strict=True)
        counts["replayed"] += 1
        counts["fail"] += bool(changes.undone or changes.breaches)
        counts["fail with --doubted"] += bool(changes.undone or changes.breaches or changes.doubted)
        for fix in changes.undone:
            print(f"  {commit[:8]} undoes {fix.commits} in {fix.path}: out {fix.taken_out}, back {fix.put_back}")


def measure(source: str, root: str) -> Counter[str]:
    git(root, "clone", "-q", source, ".")
    start, *later = reversed(words(root, "rev-list", "--first-parent", f"--max-count={REPLAYED + 1}", "HEAD"))
    git(root, "checkout", "-q", "-B", "main", start)
    kb, counts = KnowledgeBase(root), Counter[str]()
    kb.init()
    accepted = accept(root, kb)
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", "Accept the fixes")
    for id, commit in accepted.items():
        undo(root, commit)
        changes = kb.history.diff("HEAD")
        is_undone = any(fix.id == id for fix in changes.undone)
        counts.update({"fixes": 1, "in the report": int(id in as_markdown(changes)), "as undone": int(is_undone)})
        if not is_undone:
            print(f"  missed {commit[:8]}: {kb.show(id).anchors}")
        git(root, "reset", "-q", "--hard")
    replay(root, kb, later, counts)
    return counts


if __name__ == "__main__":
    for repository in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            print(repository, dict(measure(repository, folder)), flush=True)
