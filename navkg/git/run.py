"""Run the git program, so that nothing in a repository makes it run another."""

import os
import subprocess
from collections.abc import Mapping

from navkg.base.errors import GitError
from navkg.project import find_git_folder

PROTOCOLS = ("https", "http", "ssh", "git", "file")

# Inside a git hook these point at the repository that is committing.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
# A partial clone fetches what it lacks as it reads. A git that doesn't know the first variable knows the second.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
ONLINE = {"GIT_NO_LAZY_FETCH": "0", "GIT_ALLOW_PROTOCOL": ":".join(PROTOCOLS)}


def git(
    folder: str,
    *arguments: str,
    stdin: bytes = b"",
    ok: tuple[int, ...] = (0,),
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    settings: Mapping[str, str] | None = None,
    literal: bool = True,
) -> bytes:
    """git's output, for the repository that `folder` is in. Paths are `literal`, and never patterns."""
    name = arguments[0]
    environment = {key: value for key, value in os.environ.items() if key not in _REPOSITORY_VARIABLES}
    program = find_program("git")
    if program is None:
        raise GitError("git is not installed, or not on PATH")
    # No optional locks: a read must not rewrite the index.
    command = [program, "--no-optional-locks", *(() if name == "init" else _repository(folder))]
    for key, value in {"core.fsmonitor": "", **(settings or {})}.items():
        command += ["-c", f"{key}={value}"]
    # These would leak from a commit into the user's own hooks. check-ignore takes no patterns, and refuses the option.
    if name != "commit":
        environment |= {**_OFFLINE, "GIT_FLUSH": "0"}  # or git writes to a pipe once for each path or commit
    if name not in ("commit", "check-ignore"):
        command.append("--literal-pathspecs" if literal else "--no-literal-pathspecs")
    try:
        done = subprocess.run(
            [*command, *arguments],
            cwd=folder,
            input=stdin,
            capture_output=True,
            env={**environment, **(env or {})},
            timeout=timeout,
        )
    except OSError as error:
        raise GitError(f"git can't be run in {folder}: {error.strerror}") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {name} took longer than {timeout:g} seconds") from None
    if done.returncode not in ok:
        said = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise GitError(f"git {name} failed: {said.removeprefix('fatal: ')}")
    return done.stdout


def line(folder: str, *arguments: str, ok: tuple[int, ...] = (0,)) -> str:
    return os.fsdecode(git(folder, *arguments, ok=ok)).rstrip("\r\n")


def fields(output: bytes) -> list[str]:
    """A `-z` listing. Without -z, git quotes names such as café.md."""
    return os.fsdecode(output).split("\0")[:-1]


def find_program(name: str, *first: str) -> str | None:
    """In `first`, then PATH's absolute folders. On Windows, `shutil.which` starts with the current folder."""
    file = f"{name}.exe" if os.name == "nt" else name
    paths = (os.path.join(folder, file) for folder in (*first, *os.get_exec_path()) if os.path.isabs(folder))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def is_under_jj(folder: str) -> bool:
    folder = os.path.realpath(folder)
    if os.path.isdir(os.path.join(folder, ".jj")):
        return True
    above = os.path.dirname(folder)
    return above != folder and not os.path.exists(os.path.join(folder, ".git")) and is_under_jj(above)


def locate(folder: str) -> tuple[str, str]:
    """The top of the working tree, and its git folder."""
    found = find_git_folder(os.path.realpath(folder))
    if found is None and is_under_jj(folder):
        raise GitError(f"{folder} is a jj workspace that git can't read; run this in the one that has .git, or in CI")
    if found is None:
        raise GitError(f"{folder} is not in a git repository; run `git init` first")
    return found


def _repository(folder: str) -> list[str]:
    """Left to search, git takes any committed folder with HEAD, objects and refs for a repository, config and all."""
    top, git_folder = locate(folder)
    if top == os.path.realpath(folder):  # `.git` is the first place that it looks, and no commit can hold one
        return ["-c", "safe.bareRepository=explicit"]
    if not all(map(_is_own, (top, os.path.join(top, ".git"), git_folder))):
        git(top, "rev-parse", "--git-dir")  # git applies safe.directory only to a repository that it finds itself
    return [f"--git-dir={git_folder}", f"--work-tree={top}"]


def _is_own(path: str) -> bool:
    return hasattr(os, "geteuid") and os.stat(path).st_uid == os.geteuid()
