"""Where a project is, which paths belong to it, and where its private state goes."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence

from navkg.base import limits
from navkg.base.errors import BusyError, InvalidInputError, NavkgError
from navkg.base.hints import Any, Final, TypeVar
from navkg.base.paths import below, is_inside
from navkg.base.text import decode, short_digest, with_slashes
from navkg.config import CONFIG_PATH, Config, parse_config
from navkg.project.bases import has_base, is_marked_base
from navkg.project.budget import UNLIMITED, Budget

T = TypeVar("T")
Progress = Callable[[str, int, int], None]
Waiting = Callable[[], Any]


class Project:
    """One project for the length of one call: settings are read once and kept.

    `warn` receives messages for the user; `progress` a label, the steps done and their total; `state` replaces
    the usual state folder. Typed paths are from the root or, with `from_current_folder`, as a shell has them.
    """

    personal: str | None = None  # set where it serves personal notes, whose state stays out of the repository
    edition: str | None = None  # where set, the notes change only when it does, so the cache needn't check each file
    inbox: str | None = None  # its folder in git's, once `inbox/place.py` has found it: a hook asks dozens of times
    # Each waits for a child: for the notes' `scan_mark`, the branch's files, an edit's symbols or a prompt's exchange.
    scanning: Waiting | None = None
    asking_git: Waiting | None = None
    parsing: Waiting | None = None
    hearing: Waiting | None = None
    in_a_child: Callable[..., list[Waiting | None]] | None = None  # set by a door that may fork
    has_forked = False  # a call that starts again does that work itself
    is_elsewhere = False  # the agent works in another, so its host has loaded none of this one's instruction files

    def __init__(
        self,
        root: str,
        *,
        warn: Callable[[str], None] | None = None,
        progress: Progress | None = None,
        budget: Budget = UNLIMITED,
        state: str | None = None,
        from_current_folder: bool = False,
    ) -> None:
        self.root = root
        self.warn = warn or (lambda message: None)
        self.progress = progress or (lambda label, done, total: None)
        self.budget: Final = budget
        self._state = state
        self._from_current_folder = from_current_folder
        self._config: Config | None = None
        self.passed_over: dict[str, str] = {}  # what the last `scan` left unread, each with the reason
        self.may_have_links = True  # until a `scan` finds no link among the notes

    @property
    def config(self) -> Config:
        if self._config is None:
            self._config = parse_config(self.read(CONFIG_PATH) or b"")
        return self._config

    @property
    def code(self) -> "Project":
        """The project whose code these notes are anchored to."""
        return self

    def for_personal_notes(self, whose: str) -> "Project":
        """The same code. What is remembered of it quotes the notes, and so is kept with their cache."""
        twin = Project(
            self.root,
            warn=self.warn,
            progress=self.progress,
            budget=self.budget,
            from_current_folder=self._from_current_folder,
        )
        twin.personal, twin._config = whose, self._config
        return twin

    def searching_at_most(self, seconds: float) -> "Project":
        """The same project, with no more than that time for searches of the code."""
        budget = self.budget.replace(code=self.budget.code.at_most(seconds))
        hurried = Project(self.root, warn=self.warn, budget=budget, state=self._state)
        hurried.personal, hurried._config = self.personal, self._config
        return hurried

    def forget_config(self) -> None:
        self._config = None

    def exists(self) -> bool:
        return has_base(self.root)

    def require(self) -> None:
        if self.exists():
            return
        advice = "run `navkg init` first"
        if may_be_sparse(self.root):
            advice = f"if this sparse checkout leaves it out, run `git sparse-checkout add .agent`, or else {advice}"
        raise NavkgError(f"{self.lack()}; {advice}")

    def lack(self) -> str:
        """What to tell someone who expected a knowledge base here."""
        from navkg.project.children import roots_below

        is_taken = os.path.isdir(os.path.join(self.root, ".agent"))
        lack = f"{self.root} has only another tool's .agent" if is_taken else f"{self.root} has no .agent folder"
        below = ", ".join(os.path.relpath(root, self.root) for root in roots_below(self.root))
        return f"{lack} (`--root` picks a project below it: {below})" if below else lack

    def contains(self, absolute: str) -> bool:
        return is_inside(self.root, absolute)

    def path(self, relative: str) -> str:
        return below(self.root, relative)

    def relative(self, typed: str) -> str:
        """A typed path as it is stored. Of the root and the current folder, the second counts where only it has the
        file, as with a path that is copied from a report."""
        readings = [os.path.join(start, with_slashes(typed)) for start in (self.root, os.getcwd())]
        if self._from_current_folder and self.contains(os.getcwd()):
            readings.reverse()
        existing = (path for path in readings if os.path.lexists(path) and self.contains(path))
        return self.stored(self.path(next(existing, readings[0])))

    def stored(self, absolute: str) -> str:
        """The path from the root, with symlinks followed, of a place in the project."""
        return with_slashes(os.path.relpath(os.path.realpath(absolute), self.root))

    def read(self, relative: str, limit: int = limits.NOTE_BYTES) -> bytes | None:
        """A project file's bytes, or None if there is no such file."""
        absolute = self.path(relative)
        if not os.path.isfile(absolute):
            return None
        with open(absolute, "rb") as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise InvalidInputError(f"{relative} is too large: the limit is {limit:,} bytes")
            return file.read()

    def text(self, relative: str, limit: int = limits.NOTE_BYTES) -> str:
        """A project file's text, for reading only: "" if there is no such file."""
        return decode(data).text if (data := self.read(relative, limit)) else ""

    def state_folders(self) -> Iterator[str]:
        """Private, writable folders for the cache and locks, best first. A clone never brings one along."""
        if self._state is not None:
            os.makedirs(self._state, exist_ok=True)
            yield self._state
            return
        found = None if self.personal else find_git_folder(self.root)
        if found:
            top, git_folder = found
            if _make_writable(folder := os.path.join(git_folder, state_name(self.root, top))):
                yield folder
        yield from self.user_state_folders()

    def user_state_folders(self) -> Iterator[str]:
        """Those outside the repository."""
        for base in _user_folders():
            folder = os.path.join(base, ("personal." if self.personal else "") + folder_name(self.root))
            if _make_writable(base) and _is_private(base) and _make_writable(folder):
                yield folder

    def state_folder(self) -> str | None:
        return next(self.state_folders(), None)


def find_root(start: str, *, leave_submodule: bool = True) -> str:
    """The project that `start` belongs to, else the top of its repository, else `start`."""
    start = os.path.realpath(start)
    tops = (folder for folder in _upwards(start) if os.path.exists(os.path.join(folder, ".git")))
    roots = roots_above(start, leave_submodule=leave_submodule)
    return roots[0] if roots else next(tops, start)


def roots_above(start: str, *, leave_submodule: bool = True) -> list[str]:
    """The project that a path belongs to, and then those around it, up to the top of the outermost superproject.

    An .agent folder that nothing marks as a knowledge base counts only where there is no other.
    """
    folders: list[str] = []
    in_repository = False
    for folder in _upwards(os.path.realpath(start)):
        folders.append(folder)
        if os.path.exists(os.path.join(folder, ".git")):
            in_repository = True
            if not (leave_submodule and _is_submodule(folder)):
                break
    with_agent = [folder for folder in folders if os.path.isdir(os.path.join(folder, ".agent"))]
    roots = [*filter(is_marked_base, with_agent)] or [*filter(has_base, with_agent)][:1]
    return roots if in_repository else roots[:1]


def _is_submodule(top: str) -> bool:
    outer = find_git_folder(os.path.dirname(top))
    return outer is not None and top in submodules(outer[0])


def submodules(top: str) -> list[str]:
    """The folders that a working tree's .gitmodules names, read without the cost of running git."""
    if not os.path.isfile(listing := os.path.join(top, ".gitmodules")):
        return []
    try:
        with open(listing, "rb") as file:
            settings = [line.partition("=") for line in decode(file.read(limits.NOTE_BYTES)).text.splitlines()]
    except OSError:
        return []
    paths = (value.strip().strip('"') for key, _, value in settings if key.strip().lower() == "path")
    return [os.path.normpath(os.path.join(top, path)) for path in paths]


def find_git_folder(start: str) -> tuple[str, str] | None:
    """The top of the working tree and that worktree's own git folder, found without the cost of running git."""
    for top in _upwards(start):
        folder = os.path.join(top, ".git")
        if os.path.isfile(folder):
            with open(folder, "rb") as file:
                folder = os.path.join(top, os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip())
        if os.path.isfile(os.path.join(folder, "HEAD")):
            return top, os.path.normpath(folder)
    return None


def may_be_sparse(root: str) -> bool:
    """Whether the worktree is, or once was, a sparse checkout."""
    found = find_git_folder(root)
    return found is not None and os.path.isfile(os.path.join(found[1], "info", "sparse-checkout"))


def state_name(root: str, top: str) -> str:
    """What a project's state folder is called in the git folder of each worktree. `top` is that of the working tree."""
    return "navkg" if top == root else f"navkg-{_digest(os.path.relpath(root, top))}"


def folder_name(root: str) -> str:
    """For a folder of the user's that belongs to the project at `root`."""
    return f"{os.path.basename(root)[:40]}-{_digest(root)}"


def common_git_folder(own: str) -> str:
    """The git folder that a repository's worktrees share, given that of one of them."""
    try:
        with open(os.path.join(own, "commondir"), "rb") as file:
            return os.path.normpath(os.path.join(own, os.fsdecode(file.readline(4096)).strip()))
    except OSError:  # the main worktree
        return own


def user_cache_folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return os.path.join(home, "navkg")


def _user_folders() -> Iterator[str]:
    yield user_cache_folder()
    temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    yield os.path.join(temporary, f"navkg-{os.getuid() if hasattr(os, 'getuid') else 'user'}")


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _digest(path: str) -> str:
    return short_digest(os.fsencode(path))


def _make_writable(folder: str) -> bool:
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _is_private(folder: str) -> bool:
    """A shared temp folder may hold one that another user made in advance."""
    if not hasattr(os, "getuid"):
        return True
    info = os.lstat(folder)
    return stat.S_ISDIR(info.st_mode) and info.st_uid == os.getuid() and not info.st_mode & stat.S_IWOTH


def with_progress(project: Project, label: str, items: Sequence[T]) -> Iterator[T]:
    """`items`, with progress, while there is time to index. One always gets through, so that every call gains."""
    for done, item in enumerate(items):
        if done and project.budget.indexing.is_spent():
            raise BusyError("the index is still being built; the next call continues it, and `navkg build` finishes it")
        project.progress(label, done, len(items))
        yield item
    if items:
        project.progress(label, len(items), len(items))
