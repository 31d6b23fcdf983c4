"""Save a page or an export."""

import os

from navkg.api.session import session_of
from navkg.base.errors import InvalidInputError, NavkgError
from navkg.base.files import replace_file
from navkg.git.worktree import ignored_files
from navkg.kb import KnowledgeBase


def save(kb: KnowledgeBase, path: str, text: str) -> str:
    """Write a file that the user named, whole or not at all. Returns its absolute path."""
    project, absolute = session_of(kb).project(), os.path.abspath(path)
    if absolute.startswith(os.path.join(project.root, "")):
        project.path(os.path.relpath(absolute, project.root))  # a repository's symlink must not redirect it
    if os.path.exists(absolute) and not os.path.isfile(absolute):
        raise InvalidInputError(f"{path} is not a regular file; `--output -` writes to standard output")
    try:
        replace_file(absolute, text.encode(errors="replace"))
    except OSError as error:
        raise NavkgError(f"{path} can't be written: {error.strerror}") from None
    return absolute


def save_privately(kb: KnowledgeBase, name: str, text: str) -> str:
    """Write beside the cache, where git never sees it."""
    folder = session_of(kb).project().state_folder()
    if folder is None:
        raise NavkgError("there is no folder that navkg may write to; pass --output FILE")
    replace_file(path := os.path.join(folder, name), text.encode(errors="replace"))
    return path


def warn_of_ignored_notes(kb: KnowledgeBase) -> None:
    """For output that may be published."""
    session = session_of(kb)
    with session.read() as cache:
        project, paths = cache.project, {note.path for note in cache.notes(session.visible())}
    if ignored := sorted(ignored_files(project.root, [".agent"]) & paths):
        project.warn(f"the output includes notes that git ignores ({len(ignored):,}), such as {ignored[0]}")
