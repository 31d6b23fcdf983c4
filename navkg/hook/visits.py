"""The projects that a conversation has strayed into. The host tells none of them when it drops their notes."""

import os
from contextlib import AbstractContextManager, suppress

from navkg.index.shown import Shown, open_shown
from navkg.project import Project, user_cache_folder


def record(conversation: str, root: str) -> None:
    with suppress(OSError), _open(conversation) as shown:
        shown.visit(root)


def roots(conversation: str) -> list[str]:
    if os.path.isdir(_folder()):
        with suppress(OSError), _open(conversation) as shown:
            return shown.visited()
    return []


def _open(conversation: str) -> AbstractContextManager[Shown]:
    return open_shown(Project(_folder(), state=_folder()), conversation)


def _folder() -> str:
    return os.path.join(user_cache_folder(), "conversations")
