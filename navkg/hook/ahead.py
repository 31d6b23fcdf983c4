"""Child processes for a hook's longest waits: the scan of the notes, git at start-up, and the parsing of an edit.

Where the system can't fork, or a guess here is wrong, the hook does that work itself when it needs the answer.
"""

import os
from collections.abc import Callable
from contextlib import suppress

from navkg.project import Project

_LARGE_BYTES = 6_000_000  # the index of some 3,000 memories; fewer are scanned in little more time than a fork takes


def start_ahead(project: Project, edited: list[str], *, is_start_up: bool) -> None:
    """In a large project the scan is the longest wait, and the hook does the rest meanwhile."""
    if project.has_forked:
        return
    project.has_forked, sizes = True, {}
    with suppress(OSError), os.scandir(project.state_folder() or os.devnull) as files:
        sizes = {file.name.partition("-")[0]: file.stat().st_size for file in files if "sqlite-" not in file.name}
    will_parse = edited and _was_parsed(project, edited[0])
    if sizes.get("index", 0) >= _LARGE_BYTES:
        from navkg.notes.scan import scan, scan_mark  # only here, so that git's child starts sooner

        project.scanning = in_a_child(lambda: scan_mark(project.root, scan(project)))
        if will_parse and project.scanning:
            _parse(project, edited[0])
    elif will_parse:
        project.parsing = in_a_child(lambda: _parse(project, edited[0]))
    elif is_start_up and "anchors" in sizes:  # git is asked only where notes have some
        project.asking_git = in_a_child(lambda: _branch_files(project))


def _was_parsed(project: Project, path: str) -> bool:
    """Such a file has anchors, so an edit of it has to be parsed too."""
    from navkg.anchors.tree import WorkingTree

    return WorkingTree(project).was_parsed(path)


def _branch_files(project: Project) -> str:
    from navkg.anchors.state import branch_files

    return "\0".join(branch_files(project))


def _parse(project: Project, path: str) -> str:
    """What it finds is left in the memo."""
    from navkg.anchors.tree import WorkingTree

    tree = WorkingTree(project)
    tree.fingerprints(path)
    tree.spans(path)
    return ""


def in_a_child(ask: Callable[[], str]) -> Callable[[], str] | None:
    """What it returns waits for the answer, which is "" if the child failed. None where there can be no child."""
    if not hasattr(os, "fork"):
        return None
    try:
        reading, writing = os.pipe()
        with open(writing, "wb") as pipe:
            if not (child := os.fork()):
                try:
                    os.close(reading)
                    pipe.write(os.fsencode(ask()))
                    pipe.close()
                finally:
                    os._exit(0)
    except OSError:  # as under a limit on processes
        return None

    def answer() -> str:
        with open(reading, "rb") as pipe:
            written = pipe.read()
        with suppress(ChildProcessError):  # the host ignores SIGCHLD
            os.waitpid(child, 0)
        return os.fsdecode(written)

    return answer
