"""`confirm` and `resolve` on several memories in one write: all of them, or none."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from navkg.api.personal import kept_elsewhere
from navkg.api.session import ApiSection
from navkg.index.lookup import find, find_kind
from navkg.model import PERSONAL, Entry, Note
from navkg.write.confidence import confirm
from navkg.write.retire import resolve
from navkg.write.writer import Writer


class Several(ApiSection):
    def confirm(self, ids: Sequence[str], *, dry_run: bool) -> list[Note]:
        with self._memories(ids, dry_run) as notes:
            paths = [(writer, confirm(writer, note)) for writer, note in notes]
            return [writer.result(path) for writer, path in paths]

    def resolve(
        self, ids: Sequence[str], *, superseded_by: str | None, reason: str | None, dry_run: bool
    ) -> list[Note]:
        with self._memories(ids, dry_run) as notes:
            successors = {writer: self._successor(writer, superseded_by) for writer in {writer for writer, _ in notes}}
            paths = [
                (writer, resolve(writer, note, superseded_by=successors[writer], reason=reason))
                for writer, note in notes
            ]
            return [writer.result(path) for writer, path in paths]

    def _successor(self, writer: Writer, reference: str | None) -> str | None:
        if not reference:
            return None
        other = kept_elsewhere(self._session, reference, writer.project.personal)
        return (other or find(writer.cache, reference, self._session.visible())).id

    @contextmanager
    def _memories(self, ids: Sequence[str], dry_run: bool) -> Iterator[list[tuple[Writer, Entry]]]:
        """Each once, however it is named, with the writer of the place where it is kept."""
        places, scope = {id: self._session.whose(id) for id in ids}, self._session.visible()
        with ExitStack() as stack:
            writers = {
                whose: stack.enter_context(self._session.write(dry_run=dry_run, personal=whose))
                for whose in (*PERSONAL, None)  # always locked in this order
                if whose in places.values()
            }
            found = ((writers[at], find_kind(writers[at].cache, id, "memory", scope)) for id, at in places.items())
            yield [*dict.fromkeys(found)]
