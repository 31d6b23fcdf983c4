"""What a project is called among others, and where this user's own settings and notes are."""

import os
import sys

from navkg.base.errors import InvalidInputError
from navkg.base.text import without_accents
from navkg.project import Project, find_git_folder

ACCEPTED_FILE = "sources.json"  # among this user's settings
PERSONAL_MARK = ":"  # before `private` or `global`, it makes a name that no project can have
_MAX_ID_LENGTH = 64


def project_id(project: Project, given: str | None = None) -> str:
    """`given`, else NAVKG_PROJECT, else the config's `project_id`, else the name of the project's folder."""
    chosen = given or os.environ.get("NAVKG_PROJECT") or project.config.project_id
    if chosen:
        return checked_project_name("the project id", chosen)
    return normalise_project_name(os.path.basename(home(project.root))) or "project"


def normalise_project_name(name: str) -> str:
    """Lower case, no accents, and one hyphen for each run of anything but letters and digits."""
    words = "".join(char if char.isalnum() else " " for char in without_accents(name).lower()).split()
    return "-".join(words)


def checked_project_name(what: str, name: str) -> str:
    normal = normalise_project_name(name[: 4 * _MAX_ID_LENGTH])
    if not 0 < len(normal) <= _MAX_ID_LENGTH:
        raise InvalidInputError(f"{what} needs 1 to {_MAX_ID_LENGTH} letters, digits and hyphens, not {name[:80]!r}")
    return normal


def home(root: str) -> str:
    """Where the project is in its repository's main worktree, so that every worktree gives the same answer."""
    top, git_folder = find_git_folder(root) or (root, "")
    if os.path.basename(os.path.dirname(git_folder)) != "worktrees":
        return root
    common = os.path.dirname(os.path.dirname(os.path.realpath(git_folder)))
    # `app/.git` and `app/.bare` are both `app`'s, and so is the bare `app.git`.
    main = os.path.dirname(common) if os.path.basename(common).startswith(".") else common.removesuffix(".git")
    return main + root[len(top) :]


def user_settings_path(name: str) -> str:
    """A file of this user's, which no repository can bring along."""
    folder = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or ""
    return os.path.join(folder if os.path.isabs(folder) else os.path.expanduser("~/.config"), "navkg", name)


def personal_home() -> str:
    """The folder of all this user's personal notes."""
    folder = os.environ.get("XDG_DATA_HOME") or ""
    if not os.path.isabs(folder) and sys.platform == "win32":
        folder = os.environ.get("APPDATA") or ""  # LOCALAPPDATA has the cache, which may be deleted
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return os.path.join(folder if os.path.isabs(folder) else os.path.expanduser(usual), "navkg", "personal")
