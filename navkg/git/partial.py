"""A partial clone lacks old objects. A command that needs them fetches them together; a hook never does."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from navkg.base.errors import GitError
from navkg.git.run import ONLINE, fields, git, line, locate
from navkg.project import common_git_folder

_FETCH_SECONDS = 600
# The settings that give a fetch a command to run.
_COMMANDS = (
    r"^(core\.(sshcommand|gitproxy|askpass|alternaterefscommand)|credential\.(.*\.)?helper"
    r"|remote\..*\.(uploadpack|vcs)|gc\.recentobjectshook|hook\..*\.command)$"
)
_NO_EXTRAS = {"core.hooksPath": os.devnull, "gc.auto": "0", "maintenance.auto": "false"}
_LACKING = "this is a partial clone that lacks the history needed"
_ADVICE = "`git fetch --refetch --no-filter` brings all of it"
_IDS_A_COMMAND = 400
_is_offline = ContextVar("is_offline", default=False)


@contextmanager
def offline() -> Iterator[None]:
    """Meanwhile, what would need a fetch fails."""
    token = _is_offline.set(True)
    try:
        yield
    finally:
        _is_offline.reset(token)


def is_partial(root: str) -> bool:
    """Without the cost of running git."""
    packs = os.path.join(common_git_folder(locate(root)[1]), "objects", "pack")
    return os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))


def git_fetching(root: str, *arguments: str, stdin: bytes = b"", timeout: float | None = None) -> bytes:
    """For a command that reads old trees, or compares old files. With a `timeout`, there is no time to fetch."""
    try:
        return git(root, *arguments, stdin=stdin, timeout=timeout)
    except GitError:
        if timeout or not is_partial(root):
            raise
    return _online(root, *arguments, stdin=stdin)


def missing(root: str, ids: Iterable[str]) -> set[str]:
    wanted = set(ids)
    options = ("--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any", "--stdin")
    return wanted.difference(git(root, "rev-list", *options, stdin=_lines(wanted)).decode().split())


def fetch(root: str, ids: Iterable[str]) -> None:
    """As git does it for one object."""
    promisors = line(root, "config", "--name-only", "--get-regexp", r"^remote\..*\.promisor$", ok=(0, 1)).split()
    remote = promisors[0].removeprefix("remote.").removesuffix(".promisor") if promisors else "origin"
    options = ("--quiet", "--no-tags", "--recurse-submodules=no", "--filter=blob:none")
    if tuple(map(int, re.findall(r"\d+", line(root, "version"))[:2])) >= (2, 29):
        _online(root, "fetch", *options, "--no-write-fetch-head", "--stdin", "--", remote, stdin=_lines(ids))
        return
    wanted = sorted(ids)
    for start in range(0, len(wanted), _IDS_A_COMMAND):
        _online(root, "fetch", *options, "--", remote, *wanted[start : start + _IDS_A_COMMAND])


def _online(root: str, *arguments: str, stdin: bytes = b"") -> bytes:
    if _is_offline.get():
        raise GitError(f"{_LACKING}; `navkg learn` fetches it")
    # Git refuses `--worktree` where worktrees have no settings of their own.
    for scope, ok in (("--local", (0, 1)), ("--worktree", (0, 1, 128))):
        if keys := fields(
            git(root, "config", scope, "--includes", "-z", "--name-only", "--get-regexp", _COMMANDS, ok=ok)
        ):
            raise GitError(f"{_LACKING}, and navkg doesn't run the command in the repository's {keys[0]}; {_ADVICE}")
    settings = {**_NO_EXTRAS, "fetch.negotiationAlgorithm": "noop"}
    try:
        return git(root, *arguments, stdin=stdin, env=ONLINE, settings=settings, timeout=_FETCH_SECONDS)
    except GitError as error:
        cause = str(error).splitlines()[0]
        raise GitError(f"{_LACKING}, and its remote didn't supply it ({cause}); once online, {_ADVICE}") from None


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{one}\n" for one in sorted(ids)).encode()
