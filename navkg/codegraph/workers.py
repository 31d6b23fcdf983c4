"""Extract many files on several cores.

The workers are plain child processes, because `multiprocessing` would either fork a host's threads or run its main
module again.
"""

import gc
import marshal
import os
import subprocess
import sys
from collections.abc import Callable

from navkg.codegraph.extract import extract_file

_FILES_PER_PROCESS = 150  # fewer don't repay its start-up
_MAX_PROCESSES = 8


def extract_files(root: str, paths: list[str], progress: Callable[[int], None]) -> dict[str, bytes | str]:
    """What `extract_file` gives for each path. `progress` is told about how many are done."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = max(1, min(cores, _MAX_PROCESSES, len(paths) // _FILES_PER_PROCESS))
    workers: list[subprocess.Popen[bytes]] = []
    results: dict[str, bytes | str] = {}
    try:
        workers += filter(None, (_start(root, paths[share::count]) for share in range(1, count)))
        for done, path in enumerate(paths[::count]):
            progress(done * count)
            results[path] = extract_file(root, path)
        for worker in workers:
            assert worker.stdout
            output = worker.stdout.read()
            if worker.wait() == 0:
                results.update(marshal.loads(output))
    finally:
        for worker in workers:
            with worker:
                worker.kill()
    results.update({path: extract_file(root, path) for path in paths if path not in results})  # a worker failed
    progress(len(paths))
    return results


def _start(root: str, paths: list[str]) -> "subprocess.Popen[bytes] | None":
    # -I: nothing is imported from the current folder, which is the repository's.
    command = [sys.executable, "-I", "-m", __name__]
    try:
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    except OSError:
        return None
    assert worker.stdin
    try:
        with worker.stdin:
            worker.stdin.write(marshal.dumps((root, paths)))
    except OSError:
        worker.kill()
    return worker


def _work() -> None:
    gc.disable()  # reading makes no cycles to speak of
    root, paths = marshal.loads(sys.stdin.buffer.read())
    sys.stdout.buffer.write(marshal.dumps({path: extract_file(root, path) for path in paths}))


if __name__ == "__main__":
    _work()
