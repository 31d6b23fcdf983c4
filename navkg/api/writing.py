"""The methods of `KnowledgeBase` that write notes. Each imports its own machinery, which a read must not wait for."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from navkg.api.session import ApiSection
from navkg.base.checks import as_sequence, checked_choice, checked_line, name_list
from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.index.lookup import find, find_kind
from navkg.model import PERSONAL, Entry, Link, Note

if TYPE_CHECKING:
    from navkg.tasks.create import Created
    from navkg.write.capture import Captured
    from navkg.write.retire import Removed
    from navkg.write.writer import Writer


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
        supersedes: str | Sequence[str] | None = None,
        anchors: Sequence[str] = (),
        entity: str | None = None,
        aspect: str | None = None,
        importance: float | None = None,
        agent: str | None = None,
        status: str | None = None,
        rationale: str | None = None,
        rejected: Sequence[str] = (),
        symptoms: Sequence[str] = (),
        forbid: Sequence[str] = (),
        forbid_command: Sequence[str] = (),
        before_command: Sequence[str] = (),
        evidence: Sequence[str] = (),
        fixes: Sequence[str] = (),
        watch: bool = True,
        origin: str | None = None,
        personal: str | None = None,
        allow_new_concept: bool = False,
        dry_run: bool = False,
    ) -> "Captured":
        """Write a memory, or return the live one that it repeats exactly. A secret or an unknown concept refuses it.

        `anchors` tie it to code: `PATH::Symbol`, a file, a folder or a glob. `entity`, `aspect` and `importance` hang
        it on an entity. `agent` keeps it to one agent or role; the agent that reads is never assumed. A decision has a
        `status` (default: accepted), a `rationale` and `rejected` alternatives. `symptoms` are the errors that a
        pitfall shows itself by: when a command fails with one, the agent gets the pitfall. A constraint may
        `forbid` texts, with `*` for anything, in the lines that are added where it applies. A shell command that
        matches a constraint's `forbid_command` is refused; one that matches `before_command`, once in a conversation.

        `evidence` is text from the anchored code, or `PATH:FIRST-LAST`, that shows the memory; by default it is picked.
        `fixes` are commits: the memory rests on the lines that they added, and knows those that they removed.
        Without `watch`, the anchors only say where the memory applies. `origin` names what it was learned from, such
        as `commit:` and twelve digits, which is then proposed to nobody.

        `personal` keeps it to this user: `private` in this repository, `global` in every project.
        """
        from navkg.api.personal import check_superseded, learned_from
        from navkg.write.capture import Draft, capture, decision_fields
        from navkg.write.personal import pinned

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
            symptoms=tuple(as_sequence(symptoms)),
            forbid=tuple(as_sequence(forbid)),
            forbid_command=tuple(as_sequence(forbid_command)),
            before_command=tuple(as_sequence(before_command)),
            origin=origin,
            fields=decision_fields(type, status, rationale, rejected),
        )
        personal = None if personal is None else checked_choice("personal", personal, PERSONAL)
        check_superseded(self._session, as_sequence(supersedes or ()), personal)
        if personal and task:
            draft, task = draft.replace(links=(learned_from(self._session, task),)), None
        with self._session.write(dry_run=dry_run, personal=personal) as writer:
            targets, given = as_sequence(anchors or ()), as_sequence(evidence)
            pins = pinned(writer.project, targets, summary, body, given, watch=watch, fixes=as_sequence(fixes))
            learned = next((f"commit:{commit}" for anchor in pins for commit in anchor.fix), None)
            draft = draft.replace(anchors=pins, origin=origin or learned)
            scope = self._session.visible()
            note = capture(writer, draft, scope, task=task, supersedes=supersedes, allow_new_concept=allow_new_concept)
            if patterns := (*draft.forbid_command, *draft.before_command):
                from navkg.inbox.journal import remembered_commands
                from navkg.rules.commands import matches

                lines = remembered_commands(writer.project.code)
                count = sum(any(matches(pattern, line) for pattern in patterns) for line in lines)
                note = note.replace(matching_commands=count, remembered_commands=len(lines))
            return writer.shown(note.replace(similar=tuple(map(writer.shown, note.similar))) if personal else note)

    def share(self, id: str, *, allow_new_concept: bool = False, dry_run: bool = False) -> "Captured":
        """Move a personal memory into the repository, under the same id, if it passes all that a capture must."""
        from navkg.api.personal import share

        return share(self._session, id, allow_new_concept=allow_new_concept, dry_run=dry_run)

    def new(
        self,
        kind: str,
        title: str,
        *,
        body: str = "",
        concepts: Sequence[str] = (),
        anchors: Sequence[str] = (),
        criteria: Sequence[str] = (),
        agent: str | None = None,
        reuse: bool = False,
        allow_new_concept: bool = False,
        dry_run: bool = False,
    ) -> "Created":
        """Start a `task`, `sop`, `system` document or `marker` from its template, for every agent or for one.

        A `body` replaces the template's sections, and `criteria` become a checklist. With `reuse`, a call that is
        repeated returns the live document that it made before.
        """
        from navkg.tasks.create import document_body, same_document, write_document
        from navkg.write.concepts import checked_concepts

        title = checked_line("the title", title)
        with self._session.write(dry_run=dry_run) as writer:
            text = document_body(writer, title, body, as_sequence(criteria))
            if reuse and (same := same_document(writer.cache, self._session.visible(), kind, title, text, agent)):
                return same
            tags = checked_concepts(writer, name_list(concepts), allow_new=allow_new_concept)
            return write_document(writer, kind, title, text, tags, as_sequence(anchors), agent)

    def edit(
        self,
        id: str,
        *,
        summary: str | None = None,
        body: str | None = None,
        append: str | None = None,
        expected_body: str | None = None,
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
        """Change what is given, and no other line of the file. An empty `agent` gives the note to every agent.

        `append` adds a paragraph to the body. With `expected_body`, as `show` gave it, the edit is refused if someone
        has changed the body since.
        """
        from navkg.write.capture import decision_fields
        from navkg.write.edit import edit, header_changes, retagged

        with self._session.write_to(id, dry_run=dry_run) as writer:
            note = find(writer.cache, id, self._session.visible())
            if expected_body is not None and expected_body != writer.cache.body(note):
                raise InvalidInputError(
                    f"the body of {note.id} has been changed since you read it, and stays as it is now"
                )
            decision = decision_fields(note.type or note.kind, status, rationale, rejected)
            values = header_changes(note, agent, importance, confidence, decision)
            if concepts is not None or add_concepts or remove_concepts:
                wanted = note.concepts if concepts is None else name_list(concepts)
                values["concepts"] = retagged(writer, note, wanted, add_concepts, remove_concepts, allow_new_concept)
            return writer.result(edit(writer, note, values, summary=summary, body=body, append=append))

    def confirm(self, id: str, *, dry_run: bool = False) -> Note:
        """Say that a memory still holds: 0.05 more confidence, and validated today."""
        return self.confirm_all([id], dry_run=dry_run)[0]

    def confirm_all(self, ids: Sequence[str], *, dry_run: bool = False) -> list[Note]:
        """`confirm` in one write: all of them, or none."""
        from navkg.write.confidence import confirm

        with self._memories(ids, dry_run) as notes:
            return [writer.result(path) for (writer, _), path in zip(notes, confirm(notes), strict=True)]

    def resolve(
        self, id: str, *, superseded_by: str | None = None, reason: str | None = None, dry_run: bool = False
    ) -> Note:
        """Retire a memory that no longer holds. It leaves recall, and stays readable."""
        return self.resolve_all([id], superseded_by=superseded_by, reason=reason, dry_run=dry_run)[0]

    def resolve_all(
        self, ids: Sequence[str], *, superseded_by: str | None = None, reason: str | None = None, dry_run: bool = False
    ) -> list[Note]:
        """`resolve` in one write: all of them, or none."""
        from navkg.write.retire import resolve

        with self._memories(ids, dry_run) as notes:
            successors = {writer: self._successor(writer, superseded_by) for writer in {writer for writer, _ in notes}}
            paths = [
                (writer, resolve(writer, note, superseded_by=successors[writer], reason=reason))
                for writer, note in notes
            ]
            return [writer.result(path) for writer, path in paths]

    def reopen(self, id: str, *, dry_run: bool = False) -> Note:
        """Bring a resolved memory back."""
        from navkg.write.retire import reopen

        with self._session.write_to(id, dry_run=dry_run) as writer:
            return writer.result(reopen(writer, self._memory(writer, id)))

    def remove(self, id: str, *, dry_run: bool = False) -> "Removed":
        """Delete a note that was a mistake. One that has merely stopped being true is for `resolve`."""
        from navkg.write.retire import remove

        with self._session.write_to(id, dry_run=dry_run) as writer:
            removed = remove(writer, find(writer.cache, id, self._session.visible()))
            return writer.shown(removed) if writer.project.personal else removed

    def link(
        self,
        source: str,
        target: str,
        type: str = "relates-to",
        *,
        weight: float | None = None,
        aspect: str | None = None,
        agent: str | None = None,
        dry_run: bool = False,
    ) -> Link:
        """Link two notes or entities, in `source`'s file. Repeating it updates what is given of the link.

        `weight` is its strength: by default 1, or 0.5 between entities. `aspect` is one of the source entity's.
        `agent` keeps the link to one agent or role.
        """
        from navkg.api.personal import kept_elsewhere
        from navkg.write.edit import link, link_ends, next_link

        whose, scope = self._session.whose(source), self._session.visible(agent)
        other = kept_elsewhere(self._session, target, whose)
        with self._session.write(dry_run=dry_run, personal=whose) as writer:
            cache = writer.cache
            start, end = (find(cache, source, scope), other) if other else link_ends(cache, source, target, type, scope)
            return link(writer, start, next_link(cache, start, end, type, weight, aspect, agent))

    def unlink(
        self, source: str, target: str, type: str | None = None, *, agent: str | None = None, dry_run: bool = False
    ) -> int:
        """Remove the links from `source` to `target`, of one type or of all, or only `agent`'s. Returns how many."""
        from navkg.api.personal import kept_elsewhere
        from navkg.write.edit import link_ends, unlink

        scope = self._session.visible(agent)
        if whose := self._session.whose(source):
            with suppress(NotFoundError):
                other = kept_elsewhere(self._session, target, whose)
                target = other.id if other else target
        with self._session.write(dry_run=dry_run, personal=whose) as writer:
            try:
                start, end = link_ends(writer.cache, source, target, type, scope)
            except NotFoundError:  # a link to a note that is gone
                return unlink(writer, find(writer.cache, source, scope), target, type, agent)
            return unlink(writer, start, end.id, type, agent)

    def _memory(self, writer: "Writer", id: str) -> Entry:
        return find_kind(writer.cache, id, "memory", self._session.visible())

    @contextmanager
    def _memories(self, ids: Sequence[str], dry_run: bool) -> Iterator[list[tuple["Writer", Entry]]]:
        """Each once, however it is named, with the writer of the place where it is kept."""
        places = {id: self._session.whose(id) for id in as_sequence(ids)}
        with ExitStack() as stack:
            writers = {
                whose: stack.enter_context(self._session.write(dry_run=dry_run, personal=whose))
                for whose in (*PERSONAL, None)  # always locked in this order
                if whose in places.values()
            }
            yield [*dict.fromkeys((writers[at], self._memory(writers[at], id)) for id, at in places.items())]

    def _successor(self, writer: "Writer", reference: str | None) -> str | None:
        from navkg.api.personal import kept_elsewhere

        if not reference:
            return None
        other = kept_elsewhere(self._session, reference, writer.project.personal)
        return (other or find(writer.cache, reference, self._session.visible())).id
