"""What says whether something that was worked out about the code still holds. No answer is trusted for its age."""

import os
from binascii import crc32
from contextlib import suppress

from navkg.base.errors import GitError
from navkg.base.hints import TYPE_CHECKING
from navkg.notes.layout import KNOWLEDGE_FOLDERS
from navkg.project import Project, common_git_folder, find_git_folder

if TYPE_CHECKING:
    from navkg.anchors.tree import WorkingTree

_GIT_SECONDS = 0.5


def code_state(tree: "WorkingTree") -> str:
    """Differs whenever a search of the code might: the history, and a stamp of each file that is not as committed."""
    root, paths = tree.project.root, tree.paths() if tree.uncommitted is None else tree.uncommitted
    stamps = [(path, file_stamp(os.path.join(root, path))) for path in paths]
    return f"{history_stamp(root)} {crc32(ascii(stamps).encode())}"


def file_stamp(path: str) -> int:
    """Changes whenever a file is written, and is 0 while there is none."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return 0
    return info.st_mtime_ns + info.st_ctime_ns + info.st_size


def history_stamp(root: str) -> str:
    """Changes with every commit, pull, switch and deepening of a clone. It costs no run of git."""
    found = find_git_folder(root)
    if found is None:
        return ""
    own = found[1]
    shared = common_git_folder(own)
    head = _first_line(own, "HEAD")
    if head.startswith("ref: refs/"):
        head = _first_line(shared, head[5:]) or f"{head} {file_stamp(os.path.join(shared, 'packed-refs'))}"
    others = ((shared, "shallow"), (shared, "reftable/tables.list"), (own, "reftable/tables.list"))
    return f"{head} {[file_stamp(os.path.join(*other)) for other in others]}"


def _first_line(folder: str, name: str) -> str:
    with suppress(OSError, ValueError), open(os.path.join(folder, name), "rb") as file:
        return os.fsdecode(file.readline(4096)).strip()
    return ""


def branch_files(project: Project) -> list[str]:
    """The files changed on this branch, committed or not. Empty where git can't say."""
    if type(project) is not Project:
        return []
    if asking := project.asking_git:
        project.asking_git = None
        return asking() or []
    from navkg.git import commits

    try:  # thousands of memories are no code that anyone works on, and would be most of git's work
        return commits.changed_files(project.root, KNOWLEDGE_FOLDERS, project.budget.code.timeout(_GIT_SECONDS))
    except GitError:
        return []
