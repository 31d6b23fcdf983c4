"""A child process for a hook's longest waits: the scan of the notes, git, the parsing of an edit, and the exchanges.

Where the system can't fork, or a guess here is wrong, the hook does that work itself when it needs the answer.
"""

import marshal
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from navkg.base.hints import Any
from navkg.conversations import store
from navkg.hook.hosts import Call
from navkg.project import Project, Waiting

_LARGE_BYTES = 6_000_000  # the index of some 3,000 memories; fewer are scanned in little more time than a fork takes


def start_ahead(project: Project, call: Call, edited: list[str]) -> None:
    """In a large project the scan is the longest wait. In a small one, it only goes with other work."""
    if project.has_forked:
        return
    project.has_forked, sizes = True, {}
    with suppress(OSError), os.scandir(project.state_folder() or os.devnull) as files:
        sizes = {file.name.partition("-")[0]: file.stat().st_size for file in files if "sqlite-" not in file.name}
    will_parse, scan = edited and _was_parsed(project, edited[0]), partial(_scan_mark, project)
    if sizes.get("index", 0) >= _LARGE_BYTES:
        [project.scanning] = in_a_child(scan)
        if will_parse and project.scanning:
            _parse(project, edited[0])
    elif will_parse:
        [project.parsing] = in_a_child(partial(_parse, project, edited[0]))
    elif call.hook == "session-start" and not project.is_elsewhere and "anchors" in sizes:  # else git isn't asked
        [project.asking_git] = in_a_child(partial(_branch_files, project))
    elif call.hook == "prompt" and "index" in sizes and store.exists(project):
        project.scanning, project.hearing = in_a_child(scan, partial(_hear, project, call))


def heard(project: Project, call: Call) -> store.Choice:
    """The exchange that a prompt calls for. This records the prompt too, so a call that starts again gets the same."""
    warnings, choice = (project.hearing and project.hearing()) or _hear(project, call)
    project.hearing = lambda: ([], choice)
    for warning in warnings:
        project.warn(warning)
    return store.Choice(**choice)


def _hear(project: Project, call: Call) -> tuple[list[str], dict[str, Any]]:
    from navkg.hook.remembering import Remembering

    warnings: list[str] = []
    warn, project.warn = project.warn, warnings.append
    try:
        return warnings, vars(Remembering(project, call).prompt())
    finally:
        project.warn = warn


def _scan_mark(project: Project) -> str:
    from navkg.notes.scan import scan, scan_mark

    return scan_mark(project.root, scan(project))


def _was_parsed(project: Project, path: str) -> bool:
    """Such a file has anchors, so an edit of it has to be parsed too."""
    from navkg.anchors.tree import WorkingTree

    return WorkingTree(project).was_parsed(path)


def _branch_files(project: Project) -> list[str]:
    from navkg.anchors.state import branch_files

    return branch_files(project)


def _parse(project: Project, path: str) -> None:
    """What it finds is left in the memo."""
    from navkg.anchors.tree import WorkingTree

    tree = WorkingTree(project)
    tree.fingerprints(path)
    tree.spans(path)


def in_a_child(*asks: Callable[[], Any]) -> list[Waiting | None]:
    """One child answers them in turn, with plain data. What is returned for each waits for its answer.

    That is None if the child failed. Where there can be no child, there is nothing to wait with.
    """
    if not hasattr(os, "fork"):
        return [None] * len(asks)
    try:
        reading, writing = os.pipe()
        with open(writing, "wb") as pipe:
            if not (child := os.fork()):
                try:
                    os.close(reading)
                    for ask in asks:
                        marshal.dump(marshal.dumps(ask()), pipe)  # as bytes, which are read in one go
                        pipe.flush()
                finally:
                    os._exit(0)
    except OSError:  # as under a limit on processes
        return [None] * len(asks)
    answers: list[Any] = []
    sent = open(reading, "rb")  # noqa: SIM115 - until the last answer

    def answer(number: int) -> Any:
        while len(answers) <= number:
            try:
                answers.append(marshal.loads(marshal.load(sent)))
            except EOFError:
                answers.append(None)
            if len(answers) == len(asks):
                sent.close()
                with suppress(ChildProcessError):  # the host ignores SIGCHLD
                    os.waitpid(child, 0)
        return answers[number]

    return [partial(answer, number) for number in range(len(asks))]
