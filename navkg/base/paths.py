"""What a path is, as far as its name shows: inside the project, a test, vendored, generated or a document.

Every hook imports this, so its patterns are left as text until they are used.
"""

import os
import re
from functools import lru_cache

from navkg.base.errors import InvalidInputError

# What tools put in a project. No walk enters them.
TOOL_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__"})
NOT_SOURCE_FOLDERS = TOOL_FOLDERS | {".git", ".agent", ".venv", "vendor"}
# The whole name of a folder, by what it holds.
VENDORED = r"(?i:(?:.*[-_.])?(?:third|3rd)[-_ ]?party|_?vendor(?:ed)?|venv|\.yarn)|Pods"
GENERATED = r"(?i:_*generated_*|dist|_site)"
TEST_DATA = r"(?i:(?:.*[-_.])?(?:fixtures?|test[-_ ]?data)_*|__(?:snapshots|mocks)__|cassettes)"
TESTS = r"(?i:(?:.*[-_.])?(?:tests?|e2e)_*|test_.*|tests?[-_](?:projects?|repos?|cases|utils?|helpers?))|\w*[a-z]Tests?"
SAMPLES = r"(?i:(?:.*[-_.])?(?:examples?|samples?|demos?)_*)"
DOCS = r"(?i:docs?|documentation)"

_TESTING_CODE = r"spec|testing"  # a document in one of these is a specification or a guide
_TEST_FILE = r"(?i:^(?:tests?|e2e)[-_.]|[-_.](?:tests?|spec|e2e)\.)|[A-Za-z\d]Tests?\.\w+$"
_GENERATED_FILE = (
    r"(?:\.min\.\w+|-min\.js|\.bundle\.js|_pb2(?:_grpc)?\.pyi?|\.pb\.go|\.(?:snap|map|lockb?)|[.-]lock\.(?:json|yaml)"
    r"|shrinkwrap\.json|knowledge-graph\.json|(?:^|/)go\.sum)$"
)
_DOCUMENT_SUFFIXES = ("md", "mdx", "markdown", "rst", "adoc")
PROSE_SUFFIXES = (*_DOCUMENT_SUFFIXES, "txt", "html", "htm")


def is_inside(root: str, absolute: str) -> bool:
    """Whether a path, with its symlinks followed, is below `root` and out of git's own folder."""
    real = os.path.realpath(absolute)
    inside = (real + os.sep).startswith(os.path.join(root, ""))
    return inside and ".git" not in real[len(root) :].lower().split(os.sep)


def below(root: str, relative: str) -> str:
    """The absolute form of a path from `root`. Refuses one that leads out of it."""
    absolute = os.path.normpath(os.path.join(root, relative))
    if "\0" in relative or not is_inside(root, absolute):
        raise InvalidInputError(f"{relative} leads outside the project")
    return absolute


def suffix(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[2].lower()


@lru_cache(maxsize=4096)
def is_folder_of(name: str, *kinds: str) -> bool:
    """Whether one folder's name is of one of the kinds above."""
    return re.fullmatch("|".join(kinds), name) is not None


def lies_in(path: str, *kinds: str) -> bool:
    return any(is_folder_of(name, *kinds) for name in path.split("/")[:-1])


def is_test(path: str) -> bool:
    """A test, or what only tests use."""
    is_named = re.search(_TEST_FILE, path.rpartition("/")[2]) or lies_in(path, _TESTING_CODE)
    return lies_in(path, TESTS, TEST_DATA) or (bool(is_named) and not is_document(path))


def is_vendored(path: str) -> bool:
    return not NOT_SOURCE_FOLDERS.isdisjoint(path.split("/")[:-1]) or lies_in(path, VENDORED)


def reaches(pattern: str, path: str) -> bool:
    """Whether a folder or glob that covers a path is about it. It is about a dependency only if it names one.

    A plain `vendor` deep in the tree is as likely to be the project's own code, about its sellers.
    """
    named = pattern.split("/")
    return all(
        name in named or not (name in TOOL_FOLDERS or is_folder_of(name.removeprefix("."), VENDORED, "yarn"))
        for depth, name in enumerate(path.split("/")[:-1])
        if not (depth and name.lower() == "vendor")
    ) or any(name in TOOL_FOLDERS for name in named)


def has_generated_name(path: str) -> bool:
    return re.search(_GENERATED_FILE, path) is not None


def is_generated(path: str) -> bool:
    return has_generated_name(path) or lies_in(path, GENERATED)


def is_document(path: str) -> bool:
    return suffix(path) in _DOCUMENT_SUFFIXES


def is_prose(path: str) -> bool:
    """A document, or another file of running text."""
    return suffix(path) in PROSE_SUFFIXES
