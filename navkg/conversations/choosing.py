"""The way in to `giving.py`, which a project with no exchanges never imports."""

from collections.abc import Sequence

from navkg.conversations.store import Choice, Listener, exists, harmless, is_on, live
from navkg.project import Project


def choose(project: Project, listener: Listener, words: str = "", paths: Sequence[str] = ()) -> Choice:
    """For a user's words or some files."""
    if not ((words or (paths and listener.near != [])) and is_on(project) and exists(project)):
        return Choice(reasons={})
    from navkg.conversations.giving import called_for

    with harmless(project), live(project) as (kept, is_live):
        return called_for(kept, is_live, listener, words, paths)
    return Choice(reasons={})
