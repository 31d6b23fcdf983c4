"""`confirm` and `resolve` on several memories in one write: all of them, or none. For the command line."""

from collections.abc import Sequence

from navkg.api.session import ApiSection
from navkg.index.lookup import find, find_kind
from navkg.model import Entry, Note
from navkg.write.confidence import confirm
from navkg.write.retire import resolve
from navkg.write.writer import Writer


class Several(ApiSection):
    def confirm(self, ids: Sequence[str], *, dry_run: bool) -> list[Note]:
        with self._session.write(dry_run=dry_run) as writer:
            paths = [confirm(writer, note) for note in self._memories(writer, ids)]
            return [writer.result(path) for path in paths]

    def resolve(
        self, ids: Sequence[str], *, superseded_by: str | None, reason: str | None, dry_run: bool
    ) -> list[Note]:
        with self._session.write(dry_run=dry_run) as writer:
            successor = find(writer.cache, superseded_by, self._session.visible()).id if superseded_by else None
            notes = self._memories(writer, ids)
            paths = [resolve(writer, note, superseded_by=successor, reason=reason) for note in notes]
            return [writer.result(path) for path in paths]

    def _memories(self, writer: Writer, ids: Sequence[str]) -> list[Entry]:
        """Each once, however it is named."""
        return [*dict.fromkeys(find_kind(writer.cache, id, "memory", self._session.visible()) for id in ids)]
