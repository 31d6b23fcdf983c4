"""What a project is called among others, and where this user's own settings and notes are."""

import os
import sys

from navkg.base.errors import InvalidInputError
from navkg.base.text import without_accents
from navkg.model import GLOBAL, PRIVATE
from navkg.project import Project, common_git_folder, find_git_folder, folder_name, state_name

ACCEPTED_FILE = "sources.json"  # among this user's settings
PERSONAL_MARK = ":"  # before `private` or `global`, it makes a name that no project can have
_MAX_ID_LENGTH = 64
_MAX_KEY_BYTES = 255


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


def personal_folders(project: Project) -> dict[str, str]:
    """The folders that have personal notes for a project, by `private` or `global`. With none at all, one stat."""
    if not os.path.isdir(base := personal_home()):
        return {}
    folders = {}
    try:
        folders[PRIVATE] = os.path.join(base, PRIVATE, private_key(project.root))
    except InvalidInputError as error:
        project.warn(f"private notes are left out: {error}")
    folders[GLOBAL] = os.path.join(base, GLOBAL)
    return {whose: path for whose, path in folders.items() if os.path.isdir(os.path.join(path, ".agent", "knowledge"))}


def private_key_path(root: str) -> str | None:
    """The file that names a project's private folder. In git's own folder, it moves with the repository, serves all
    its worktrees, and comes with no clone. It is not in the state folder, which may be deleted."""
    found = find_git_folder(root)
    return found and os.path.join(common_git_folder(found[1]), f"{state_name(root, found[0])}.private")


def private_key(root: str) -> str:
    """The name of a project's private folder. Without git, or until the first private note, its path decides."""
    if (path := private_key_path(root)) is None or not os.path.lexists(path):
        return folder_name(home(root))
    try:
        with open(path, "rb") as file:
            key = os.fsdecode(file.read(_MAX_KEY_BYTES)).strip("\r\n")
    except OSError as error:
        raise InvalidInputError(f"{path} can't be read: {error.strerror}") from None
    if not key.strip(". ") or not key.isprintable() or os.path.basename(key) != key:
        raise InvalidInputError(f"{path} must hold the name of a folder in {os.path.join(personal_home(), PRIVATE)}")
    return key
