"""Looking at each of 10,000 files takes as long as the rest of a hook, so a child process does it meanwhile."""

import os
from contextlib import suppress

from navkg.notes.scan import scan, scan_mark
from navkg.project import Project

_LEAST_BYTES = 6_000_000  # the index of some 3,000 memories; fewer are scanned in little more time than a fork takes


def start_scan(project: Project) -> None:
    """For a hook's own process. It sets `project.scanning`, unless the project is small or the system can't fork."""
    with suppress(OSError):  # as under a limit on processes
        if project.has_forked or not (hasattr(os, "fork") and _is_large(project)):
            return
        project.has_forked = True
        reading, writing = os.pipe()
        with open(writing, "wb", buffering=0) as pipe:
            if not (child := os.fork()):
                try:  # its warnings go to the hook's stderr
                    pipe.write(scan_mark(project.root, scan(project)).encode())
                finally:
                    os._exit(0)

        def mark() -> str:
            with open(reading, "rb") as pipe:
                written = pipe.read().decode()
            with suppress(ChildProcessError):  # the host ignores SIGCHLD
                os.waitpid(child, 0)
            return written

        project.scanning = mark


def _is_large(project: Project) -> bool:
    with os.scandir(project.state_folder() or os.devnull) as files:
        return any(file.name.startswith("index-") and file.stat().st_size >= _LEAST_BYTES for file in files)
