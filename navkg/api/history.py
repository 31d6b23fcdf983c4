"""`kb.history`: what git knows about the knowledge."""

from navkg.api.session import ApiSection
from navkg.history.diff import BranchDiff, branch_diff
from navkg.history.events import Event, history


class History(ApiSection):
    def of(self, id: str) -> list[Event]:
        """Who captured, changed and resolved a note, when and in which commit; oldest first, across moves."""
        with self._session.read() as cache:
            return history(cache, id, self._session.visible())

    def diff(self, base: str | None = None) -> BranchDiff:
        """What this branch, with its uncommitted work, changes since it left `base` (default: the main branch)."""
        with self._session.read() as cache:
            return branch_diff(cache, base, self._session.visible())
