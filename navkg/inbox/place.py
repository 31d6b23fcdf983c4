"""Where the inbox is kept: in git's own folder, which a repository's worktrees share and no clone brings along.

It is beside the cache's folder and not in it, since that may be deleted at any time.
"""

import os

from navkg.project import Project, common_git_folder, find_git_folder, state_name

KEPT_SECONDS = 30 * 24 * 3600
LOGS = "logs"


def inbox_path(project: Project, *parts: str) -> str:
    """Nothing is made: a project that has noticed nothing has no inbox folder."""
    if found := find_git_folder(project.root):
        top, own = found
        folder = os.path.join(common_git_folder(own), f"{state_name(project.root, top)}.inbox")
        if os.access(folder, os.R_OK) or not os.path.exists(folder):  # or else it is another user's
            return os.path.join(folder, *parts)
    return os.path.join(next(project.user_state_folders(), os.devnull), "inbox", *parts)


def make_private(folder: str) -> None:
    """Like `os.makedirs`, which gives its mode to the last folder only."""
    if not os.path.isdir(folder):
        make_private(os.path.dirname(folder))
        os.makedirs(folder, mode=0o700, exist_ok=True)
