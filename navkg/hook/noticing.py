"""What the hooks put in the inbox, and the one line that tells the agent so."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec

from navkg.base.errors import NavkgError
from navkg.hook.hosts import Call
from navkg.inbox.place import LOGS, RAW_LOGS, inbox_path
from navkg.inbox.proposal import Proposal, digest
from navkg.project import Project

# Imported on use: nearly every call has nothing to notice.
if TYPE_CHECKING:
    from navkg.inbox.struggles import Struggles

P = ParamSpec("P")
_MOST_INVITATIONS = 2
_MENTION_SECONDS = 3 * 24 * 3600


def _harmless(method: Callable[P, str]) -> Callable[P, str]:
    @wraps(method)
    def attempt(*arguments: P.args, **options: P.kwargs) -> str:
        try:
            return method(*arguments, **options)
        except (NavkgError, OSError):  # an inbox that can't be written must not cost the agent its notes
            return ""

    return attempt


class Noticing:
    """Each method returns a line for the agent, or ""."""

    def __init__(self, project: Project, call: Call) -> None:
        self._project, self._call = project, call
        self._conversation = digest(call.session)
        with suppress(NavkgError, OSError):
            if os.path.isdir(inbox_path(project, RAW_LOGS)):
                from navkg.inbox.store import erase_raw_text

                erase_raw_text(project)

    @_harmless
    def failure(self, command: str, output: str) -> str:
        return self._propose(self._struggles().failed(command, output)) if self._follows_errors() else ""

    @_harmless
    def success(self, command: str) -> str:
        return self._propose(self._struggles().succeeded(command)) if self._has_had_failure() else ""

    @_harmless
    def edit(self, paths: Sequence[str]) -> str:
        if paths and self._has_had_failure():
            self._struggles().edited(paths)
        return ""

    @_harmless
    def start_up(self) -> str:
        """Every few days: what has expired goes, and what waits is mentioned."""
        folder = inbox_path(self._project)
        stamp = os.path.join(folder, "mentioned")
        is_recent = os.path.exists(stamp) and 0 <= time.time() - os.path.getmtime(stamp) < _MENTION_SECONDS
        if is_recent or not os.path.isdir(folder):
            return ""
        from navkg.inbox.journal import delete_old_journals
        from navkg.inbox.store import waiting
        from navkg.index.cache import open_cache

        delete_old_journals(self._project)
        with open_cache(self._project, personal=True) as cache:
            if not (count := len(waiting(cache))):
                return ""
        with open(stamp, "wb"):
            lessons = "1 proposed lesson waits" if count == 1 else f"{count:,} proposed lessons wait"
        return f"navkg: {lessons} in `navkg inbox`. Tell the user in passing; go through it only if they ask."

    def is_repeat(self) -> bool:
        """Whether another hook has asked this for the same tool call, as where two are wired to one event."""
        from navkg.inbox.journal import Journal

        with suppress(NavkgError, OSError):
            call = self._call.text("tool_use_id")
            return bool(call) and not Journal(self._project, self._conversation).claim(digest(call))
        return False

    def _follows_errors(self) -> bool:
        return bool(self._call.session) and self._project.config.auto_capture_errors

    def _has_had_failure(self) -> bool:
        return os.path.exists(inbox_path(self._project, LOGS, self._conversation)) and self._follows_errors()

    def _struggles(self) -> "Struggles":
        from navkg.inbox.struggles import Struggles

        return Struggles(self._project, self._conversation, self._call.text("tool_use_id")[:200])

    def _propose(self, proposal: Proposal | None) -> str:
        if proposal is None:
            return ""
        from navkg.inbox.journal import Journal
        from navkg.inbox.store import put
        from navkg.index.cache import open_cache

        with open_cache(self._project, personal=True) as cache:
            if not put(cache, proposal):
                return ""
        journal = Journal(self._project, self._conversation)
        if not (journal.claim(proposal.id) and any(journal.claim(str(turn)) for turn in range(_MOST_INVITATIONS))):
            return ""
        return (
            "navkg: That error has cost time. When you know its cause and cure, capture them "
            f'with `navkg inbox accept {proposal.id} --summary "ONE SENTENCE"` '
            "(or the capture tool's `proposal`), in passing. Otherwise ignore this."
        )
