"""The daily verbs that write. Each takes the lock, and ends by bringing graph.json up to date."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from navkg.api.session import ApiSection
from navkg.checks import name_list
from navkg.errors import NotFoundError
from navkg.model import Entry, Link, Note

if TYPE_CHECKING:
    from navkg.write.capture import Captured
    from navkg.write.retire import Removed
    from navkg.write.writer import Writer

N = TypeVar("N", bound=Note)


class Writing(ApiSection):
    def capture(
        self,
        summary: str,
        type: str = "learning",
        *,
        concepts: Sequence[str] = (),
        confidence: float = 0.9,
        body: str = "",
        task: str | None = None,
        supersedes: str | None = None,
        anchors: Sequence[str] = (),
        entity: str | None = None,
        aspect: str | None = None,
        importance: float | None = None,
        agent: str | None = None,
        status: str | None = None,
        rationale: str | None = None,
        rejected: Sequence[str] = (),
        allow_new_concept: bool = False,
        dry_run: bool = False,
    ) -> "Captured":
        """Write a memory, or return the live one that it repeats exactly. A secret or an unknown concept refuses it.

        `anchors` tie it to code: `PATH::Symbol`, a file, a folder or a glob. `entity`, `aspect` and `importance` hang
        it on an entity. `agent` keeps it to one agent or role; the agent that reads is never assumed. A decision has a
        `status` (default: accepted), a `rationale` and `rejected` alternatives.
        """
        from navkg.write.capture import Draft, capture, decision_fields

        draft = Draft(
            summary=summary,
            type=type,
            concepts=name_list(concepts),
            confidence=confidence,
            body=body,
            entity=entity,
            aspect=aspect,
            importance=importance,
            agent=agent,
            fields=decision_fields(type, status, rationale, rejected),
        )

        def write(writer: "Writer") -> "Captured":
            pinned = draft
            if anchors:
                from navkg.anchors.pin import pin_all

                pinned = draft.replace(
                    anchors=pin_all(writer.project, [anchors] if isinstance(anchors, str) else anchors)
                )
            scope = self._session.visible()
            return capture(writer, pinned, scope, task=task, supersedes=supersedes, allow_new_concept=allow_new_concept)

        return self._written(write, dry_run)

    def new(self, kind: str, title: str, *, agent: str | None = None, dry_run: bool = False) -> Note:
        """Start a `task`, `sop`, `system` document or `marker` from its template, for every agent or for one."""
        from navkg.checks import checked_name
        from navkg.write.documents import new_document

        def write(writer: "Writer") -> Note:
            path = new_document(writer, kind, title)
            if agent:
                writer.set_values(path, {"agent": checked_name("the agent", agent)})
            return writer.note_at(path)

        return self._session.write(write, dry_run=dry_run)

    def edit(
        self,
        id: str,
        *,
        summary: str | None = None,
        body: str | None = None,
        concepts: Sequence[str] | None = None,
        add_concepts: Sequence[str] = (),
        remove_concepts: Sequence[str] = (),
        confidence: float | None = None,
        importance: float | None = None,
        agent: str | None = None,
        status: str | None = None,
        rationale: str | None = None,
        rejected: Sequence[str] = (),
        allow_new_concept: bool = False,
        dry_run: bool = False,
    ) -> Note:
        """Change what is given, and no other line of the file. An empty `agent` gives the note to every agent."""
        from navkg.index.lookup import find
        from navkg.write.capture import decision_fields
        from navkg.write.edit import edit, header_changes

        def change(writer: "Writer") -> Note:
            note = find(writer.cache, id, self._session.visible())
            decision = decision_fields(note.type or note.kind, status, rationale, rejected)
            path = edit(
                writer,
                note,
                values=header_changes(note, agent, importance, decision),
                summary=summary,
                body=body,
                concepts=None if concepts is None else name_list(concepts),
                add_concepts=name_list(add_concepts),
                remove_concepts=name_list(remove_concepts),
                confidence=confidence,
                allow_new_concept=allow_new_concept,
            )
            return writer.note_at(path)

        return self._written(change, dry_run)

    def confirm(self, id: str, *, dry_run: bool = False) -> Note:
        """Say that a memory still holds: 0.05 more confidence, and validated today."""
        from navkg.write.confidence import confirm

        return self._written(lambda writer: writer.note_at(confirm(writer, self._memory(writer, id))), dry_run)

    def resolve(
        self, id: str, *, superseded_by: str | None = None, reason: str | None = None, dry_run: bool = False
    ) -> Note:
        """Retire a memory that no longer holds. It leaves recall, and stays readable."""
        from navkg.index.lookup import find
        from navkg.write.retire import resolve

        def retire(writer: "Writer") -> Note:
            successor = find(writer.cache, superseded_by, self._session.visible()).id if superseded_by else None
            return writer.note_at(resolve(writer, self._memory(writer, id), superseded_by=successor, reason=reason))

        return self._written(retire, dry_run)

    def reopen(self, id: str, *, dry_run: bool = False) -> Note:
        """Bring a resolved memory back."""
        from navkg.write.retire import reopen

        return self._written(lambda writer: writer.note_at(reopen(writer, self._memory(writer, id))), dry_run)

    def remove(self, id: str, *, dry_run: bool = False) -> "Removed":
        """Delete a note that was a mistake. One that has merely stopped being true is for `resolve`."""
        from navkg.index.lookup import find
        from navkg.write.retire import remove

        return self._session.write(
            lambda writer: remove(writer, find(writer.cache, id, self._session.visible())), dry_run=dry_run
        )

    def link(
        self,
        source: str,
        target: str,
        type: str = "relates-to",
        *,
        weight: float | None = None,
        aspect: str | None = None,
        dry_run: bool = False,
    ) -> Link:
        """Link two notes or entities, in `source`'s file. Repeating it updates what is given of the link.

        `weight` is its strength: by default 1, or 0.5 between entities. `aspect` is one of the source entity's.
        """
        from navkg.write.edit import link, link_ends, next_link

        def add(writer: "Writer") -> Link:
            start, end = link_ends(writer.cache, source, target, type, self._session.visible())
            new = next_link(writer.cache, start, end, type, weight, aspect)
            link(writer, start, new)
            return new

        return self._session.write(add, dry_run=dry_run)

    def unlink(self, source: str, target: str, type: str | None = None, *, dry_run: bool = False) -> int:
        """Remove the links from `source` to `target`, of one type or of all. Returns how many."""
        from navkg.index.lookup import find
        from navkg.write.edit import link_ends, unlink

        def drop(writer: "Writer") -> int:
            try:
                start, end = link_ends(writer.cache, source, target, type, self._session.visible())
            except NotFoundError:  # a link to a note that is gone
                return unlink(writer, find(writer.cache, source, self._session.visible()), target, type)
            return unlink(writer, start, end.id, type)

        return self._session.write(drop, dry_run=dry_run)

    def _written(self, action: Callable[["Writer"], N], dry_run: bool) -> N:
        from navkg.anchors.freshness import with_freshness

        return self._session.write(lambda writer: with_freshness(writer.cache, [action(writer)])[0], dry_run=dry_run)

    def _memory(self, writer: "Writer", id: str) -> Entry:
        from navkg.index.lookup import find_kind

        return find_kind(writer.cache, id, "memory", self._session.visible())
