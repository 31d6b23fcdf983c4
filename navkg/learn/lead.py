"""Where a lesson may be: in the project's own files, not what is vendored, generated or only describes it."""

import re
from typing import NamedTuple

from navkg.anchors.tree import WorkingTree
from navkg.base import paths
from navkg.codegraph.extract import LARGEST_FILE, is_generated
from navkg.git import worktree
from navkg.inbox.proposal import Proposal
from navkg.symbols.grammars import clean

_BOOKKEEPING = re.compile(
    r"(?:^|/)(?:\.changeset/|(?:change(?:log|s)|history|news|authors|release[-_]?notes)(?:\.(?:md|rst|txt))?$)"
    r"|\.(?:svg|png|jpe?g|gif|ico|pdf|po|jsonl|csv|log)$"
)
_NEWS = r"changelog(?:\.d)?"
_TOOLING = r"\.github|playground|bench(?:es|marks?)?"
# What is learnt of a dependency's version or a translation soon goes out of date.
# A build file changes with a fix only to list its new test.
_PASSING = re.compile(
    r"(?:^|/)(?:gemfile|package\.json|cargo\.toml|go\.mod|requirements[\w-]{0,20}\.txt)$|(?:^|/)(?:locales?|i18n)/"
    r"|(?:^|/)(?:cmakelists\.txt|makefile(?:\.\w+)?|meson\.build)$"
)


class Lead(NamedTuple):
    """Commits of one kind, newest first, that are not yet read closely. `ceiling` is the most that they can score."""

    ids: tuple[str, ...]
    likeness: float
    ceiling: float


class ReadLead(NamedTuple):
    """A lead, read closely. `statements` are what a repeat would say again.

    `lines` has, for each commit, where each file has its lines today. Parsing is slow, so they are turned into symbols
    only for what is offered.
    """

    proposal: Proposal
    statements: tuple[str, ...]
    lines: list[dict[str, list[int]]]


def own_files(tree: WorkingTree) -> set[str]:
    root = tree.project.root
    own = {path for path in tree.paths() if is_own(path)}
    if worktree.in_repository(root):
        own -= worktree.marked_as(root, own, "linguist-vendored", "linguist-generated")
    return own


def is_own(path: str) -> bool:
    """By its name alone. A name that an anchor can't hold is left out too."""
    is_anchorable = path.isprintable() and "::" not in path and path == " ".join(path.split())
    is_foreign = paths.is_vendored(path) or paths.is_generated(path) or paths.lies_in(path, paths.TEST_DATA)
    return is_anchorable and not is_foreign and not _BOOKKEEPING.search(path.lower())


def importance(path: str) -> float:
    """Of a lesson about this file."""
    lower = path.lower()
    is_manual = paths.is_prose(path) and paths.lies_in(lower, paths.DOCS, _NEWS)
    if is_manual or lower.rpartition("/")[2].startswith("readme"):
        return 0.1
    if paths.is_document(path):  # which may be the product, as prompts are
        return 0.4
    return 0.6 if paths.is_test(path) or paths.lies_in(lower, paths.SAMPLES, _TOOLING) or _PASSING.search(lower) else 1


def main_files(changed: list[str]) -> list[str]:
    """A fix is about the code that it changed, and about tests or documents only if it changed nothing else."""
    most = max(map(importance, changed), default=0)
    return [path for path in changed if importance(path) == most]


def is_handwritten(path: str, data: bytes) -> bool:
    source = clean(data[:LARGEST_FILE])
    return b"\0" not in source[:8000] and not is_generated(path, source)
