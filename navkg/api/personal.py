"""What passes between personal notes and the team's. The team's never name a personal one."""

from collections.abc import Sequence

from navkg.api.session import Session
from navkg.base.errors import InvalidInputError, Remedy
from navkg.index.cache import Cache
from navkg.index.lookup import candidates, find, find_kind
from navkg.index.scope import EVERYTHING
from navkg.model import Entry, Link
from navkg.sources.personal import open_personal
from navkg.sources.projects import NO_SOURCES, ask_each
from navkg.write.capture import Captured


def kept_elsewhere(session: Session, reference: str, whose: str | None) -> Entry | None:
    """The note that one of `whose` notes is about to name, if it isn't kept with them."""
    if (theirs := session.whose(reference)) == whose:
        return None
    if whose is None:
        raise InvalidInputError(
            f"{reference} is a {theirs} note, which the team's can't name; `navkg share {reference}` gives it to them"
        )
    with session.read(personal=True) as cache:
        if theirs is None:
            return find(cache, reference, session.visible())
        with open_personal(cache, theirs) as other:
            return find(other, reference, session.visible())


def check_superseded(session: Session, references: Sequence[str], whose: str | None) -> None:
    """A capture writes in one place, so it retires only what is kept there."""
    for reference in filter(None, references):
        if (theirs := session.whose(reference)) == whose:
            continue
        if theirs is None:
            kept_elsewhere(session, reference, whose)  # there may be no such note
            raise InvalidInputError(f"{reference} is the team's, and a {whose} note can't supersede it")
        raise InvalidInputError(f"{reference} is a {theirs} note", Remedy.RESOLVE_AFTER)


def learned_from(session: Session, task: str) -> Link:
    with session.read() as cache:
        return Link(to=find_kind(cache, task, "task", session.visible()).id, type="learned-from")


def share(session: Session, reference: str, *, allow_new_concept: bool, dry_run: bool) -> Captured:
    from navkg.write import share as sharing

    session.project().require()
    with session.read(personal=True) as cache:
        whose = session.whose(reference) or _has_a_copy(cache, find(cache, reference, session.visible()))
        with open_personal(cache, whose) as own:
            _refuse_personal_links(cache, find_kind(own, reference, "memory", session.visible()))
    # Personal notes are locked first, here as in `Writing._memories`.
    with session.write(dry_run=dry_run, personal=whose) as mine, session.write(dry_run=dry_run) as team:
        note = find_kind(mine.cache, reference, "memory", session.visible())
        return team.shown(sharing.share(mine, team, note, session.visible(), allow_new_concept=allow_new_concept))


def _has_a_copy(cache: Cache, note: Entry) -> str:
    """Where a note of the team's is a personal one too, as after a `share` that was cut short."""
    for whose in cache.personal_folders:
        with open_personal(cache, whose) as own:
            if own.with_ids(EVERYTHING, [note.id]):
                return whose
    raise InvalidInputError(f"{note.id} is the team's already")


def _refuse_personal_links(cache: Cache, note: Entry) -> None:
    for name in (*(link.to for link in note.links), *note.supersedes):
        answers = ask_each(cache, lambda one: candidates(one, name, EVERYTHING)[1], NO_SOURCES)  # noqa: B023
        if not answers[0][1] and any(found for _, found in answers):
            raise InvalidInputError(
                f"{note.id} links to the personal note {name}; share that first, or `navkg unlink {note.id} {name}`"
            )
