"""Why the hooks gave the notes that they did, and left out the others."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from navkg.base.errors import NavkgError, NotFoundError
from navkg.base.record import Record
from navkg.context import formats
from navkg.context.host_instructions import HostInstructions
from navkg.conversations.store import has_any_to_give
from navkg.inbox.proposal import ID_PREFIX
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.shown import Account, open_shown, spelled
from navkg.model import OFFERED_KINDS, Note, anchor_text, symptoms_of
from navkg.prose.words import split, terms
from navkg.sources.lookup import show

_MOST_LEFT_OUT = 4
_UNRELATED = {
    "start-up": "it bears on no open task, and on no file of this branch",
    "prompt": "it shares no word with the prompt, or fewer than the nearest notes do",
    "file": "it is not anchored there, and doesn't name that path",
    "edit": "the edit added nothing that it forbids, and undid no fix of its",
    "failure": "the output has no error that it records or quotes",
    "guard": "it has no guard that matches the command",
}


class Verdict(Record):
    """`summary` is None for what is no note here, such as another branch's."""

    id: str
    summary: str | None
    given: bool
    reason: str


class Reply(Record):
    """What a hook said, or that it kept quiet. `moment` is start-up, prompt, file, edit, failure or guard."""

    at: str
    moment: str
    files: tuple[str, ...]
    notes: tuple[Verdict, ...]


def why(cache: Cache, scope: Scope, reference: str | None, limit: int) -> list[Reply]:
    """The latest first. The very last is always there, and the others only if they weighed a note, or that one."""
    with open_shown(cache.project) as shown:
        accounts = shown.accounts()
    named = _named(cache, scope, reference, accounts) if reference else None
    replies: list[Reply] = []
    for account in accounts:
        reasons = {**account.left_out, **account.given}
        ids = [named.id] if named else [*account.given, *list(account.left_out)[:_MOST_LEFT_OUT]]
        # A named note is also explained for the last moment of each kind.
        is_last = not any(reply.moment == account.moment for reply in replies) if named else not replies
        if len(replies) < limit and (is_last or any(id in reasons for id in ids)):
            verdicts = tuple(_verdicts(cache, scope, account, ids))
            at = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(account.at))
            replies.append(Reply(at=at, moment=account.moment, files=tuple(account.files), notes=verdicts))
    return replies


def _verdicts(cache: Cache, scope: Scope, account: Account, ids: list[str]) -> Iterator[Verdict]:
    for id in ids:
        note, body = _opened(cache, scope, id)
        if reason := account.given.get(id) or account.left_out.get(id):
            texts = [note.summary, *symptoms_of(note), *note.concepts, *map(anchor_text, note.anchors)] if note else []
            words = split(" ".join([*texts, body]))
            reason = spelled(reason, {term: word for word in reversed(words) for term in terms(word)})
        else:
            reason = _unweighed(cache, note, account)
        yield Verdict(id=id, summary=formats.title(note) if note else None, given=id in account.given, reason=reason)


def _named(cache: Cache, scope: Scope, reference: str, accounts: list[Account]) -> Note:
    if note := _opened(cache, scope, reference)[0]:
        return note
    is_known = any(reference in account.given or reference in account.left_out for account in accounts)
    if is_known or os.path.isfile(cache.project.path(cache.project.relative(reference))):
        return Note(id=reference)
    return show(cache, reference, scope)  # which says what is wrong with the reference


def _opened(cache: Cache, scope: Scope, id: str) -> tuple[Note | None, str]:
    if id.startswith(ID_PREFIX) and has_any_to_give(cache):
        from navkg.conversations.offers import note_with_id

        if exchange := note_with_id(cache.project, id):
            return exchange, exchange.fields["text"]
    with suppress(NotFoundError):
        return (note := show(cache, id, scope)), note.body
    return None, ""


def _unweighed(cache: Cache, note: Note | None, account: Account) -> str:
    """For a note that the hook never got to."""
    if note is None:
        return "not indexed: it is outside `.agent/` and the `include` globs, or `navkg health` says why"
    if note.resolved:
        return "it is resolved or retired"
    with suppress(NavkgError, OSError):
        if note.path and not note.project and os.path.getmtime(cache.project.path(note.path)) > account.at:
            return "not indexed then: it was written or changed afterwards"
    if note.type != "constraint" and account.hindrance:
        return account.hindrance
    if note.kind not in OFFERED_KINDS and account.moment != "start-up":
        return f"a {note.kind} comes only when it is named or called for"
    if not HostInstructions(cache.project, account.host, with_file=account.moment == "file").unknown([note]):
        return "the host loads it by itself, or it has left its source"
    if note.type == "constraint" and not (note.anchors or note.concepts or note.entity) and account.moment != "guard":
        return "a constraint of the whole project is given once, at the start"
    return _UNRELATED[account.moment]
