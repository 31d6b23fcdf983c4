"""Which files a lesson can be about: the project's own, not what is vendored, generated or only describes it."""

import re

from navkg.anchors.tree import WorkingTree
from navkg.codegraph.extract import LARGEST_FILE, is_generated
from navkg.git import worktree
from navkg.notes.layout import NOT_SOURCE_FOLDERS
from navkg.symbols.grammars import clean

_FOREIGN_FOLDERS = NOT_SOURCE_FOLDERS | {
    "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty", "dist", "generated",
    "__generated__", "__snapshots__", "testdata", "cassettes", ".yarn", "pods", ".changeset",
}  # fmt: skip
_BOOKKEEPING = re.compile(
    r"(?:^|/)(?:(?:change(?:log|s)|history|news|authors|release[-_]?notes)(?:\.(?:md|rst|txt))?|go\.sum)$"
    r"|[.-]lock(?:b|\.json|\.yaml)?$|\.(?:snap|map|min\.\w+|svg|png|jpe?g|gif|ico|pdf|po|jsonl|csv|log)$"
)
_MANUAL = re.compile(r"(?:^|/)(?:(?:docs?|changelog(?:\.d)?)/.{0,300}\.(?:mdx?|rst|adoc|txt)|readme[^/]{0,20})$")
_TEST = re.compile(
    r"(?i:(?:^|[/_.-])(?:tests?|testing|specs?|e2e)[/_.-]"
    r"|(?:^|/)(?:\.github|playground|samples?|examples?|bench(?:es|marks?)?|fixtures)/)|[a-z]Tests?[/.]"
)
# What is learnt of a dependency's version or a translation soon goes out of date.
_PASSING = re.compile(
    r"(?:^|/)(?:gemfile|package\.json|cargo\.toml|go\.mod|requirements[\w-]{0,20}\.txt)$|(?:^|/)(?:locales?|i18n)/"
)


def own_files(tree: WorkingTree) -> set[str]:
    root = tree.project.root
    paths = {path for path in tree.paths() if is_own(path)}
    if worktree.in_repository(root):
        paths -= worktree.marked_as(root, paths, "linguist-vendored", "linguist-generated")
    return paths


def is_own(path: str) -> bool:
    """By its name alone. A name that an anchor can't hold is left out too."""
    lower = path.lower()
    is_anchorable = path.isprintable() and "::" not in path and path == " ".join(path.split())
    return is_anchorable and _FOREIGN_FOLDERS.isdisjoint(lower.split("/")[:-1]) and not _BOOKKEEPING.search(lower)


def importance(path: str) -> float:
    """Of a lesson about this file."""
    lower = path.lower()
    if _MANUAL.search(lower):
        return 0.1
    if lower.endswith((".md", ".mdx", ".rst", ".adoc")):  # which may be the product, as prompts are
        return 0.4
    return 0.6 if _TEST.search(path) or _PASSING.search(lower) else 1


def main_files(paths: list[str]) -> list[str]:
    """A fix is about the code that it changed, and about tests or documents only if it changed nothing else."""
    most = max(map(importance, paths), default=0)
    return [path for path in paths if importance(path) == most]


def is_handwritten(path: str, data: bytes) -> bool:
    source = clean(data[:LARGEST_FILE])
    return b"\0" not in source[:8000] and not is_generated(path, source)
