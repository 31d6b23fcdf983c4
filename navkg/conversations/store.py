"""Where a user's exchanges are kept, whether they are kept at all, and when they go."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from navkg.base.errors import NavkgError
from navkg.base.hints import TYPE_CHECKING, Any
from navkg.base.record import Record
from navkg.inbox.place import inbox_path, names_in
from navkg.project import Project

if TYPE_CHECKING:
    from navkg.index.cache import Cache
    from navkg.index.exchanges import Exchanges

DAY_SECONDS = 24 * 3600
KEPT_SECONDS = 365 * DAY_SECONDS  # since it was said, or last given
LIVE = "conversations"  # the inbox's folder for those that are under way
PROMPTS_SUFFIX = ".jsonl"
_FILE = "conversations.sqlite"
_HOOK_WAIT_SECONDS, _WAIT_SECONDS = 0.3, 60


class Listener(Record):
    """Who is given an exchange: the conversation with this digest, which may be at its first prompt.

    `near` has the ids of those that its last prompt came near to calling for, and is None while it has had no prompt.
    """

    conversation: str = ""
    is_at_start: bool = True
    near: Sequence[str] | None = None


class Choice(Record):
    """The fields of the exchange that is called for, if any, and by id why the nearest was or wasn't.

    `near` is for the next `Listener`, and None after a prompt such as "go on". All is plain data, for a hook's child.
    """

    exchange: dict[str, Any] | None = None
    reasons: dict[str, str]
    near: list[str] | None = None


def is_on(project: Project) -> bool:
    return project.config.remember_conversations and project.config.auto_capture_corrections


def exists(project: Project) -> bool:
    return os.path.isfile(inbox_path(project, _FILE))


def has_any_to_give(cache: "Cache") -> bool:
    """Only in an answer that goes to this user alone."""
    return cache.is_personal and is_on(cache.project) and exists(cache.project)


@contextmanager
def live(project: Project) -> Iterator[tuple["Exchanges", Callable[[str], bool]]]:
    """With the test for those that were not closed in a sandbox, and have not expired since the last start-up."""
    with opened(project) as kept:
        over = closed_ids(project).union(kept.unused_since(time.time() - KEPT_SECONDS))
        yield kept, lambda id: id not in over


@contextmanager
def opened(project: Project, *, copy: bool = False) -> Iterator["Exchanges"]:
    from navkg.index.exchanges import open_exchanges

    path = inbox_path(project, _FILE)
    wait = _HOOK_WAIT_SECONDS if project.budget.indexing.is_limited else _WAIT_SECONDS
    try:
        with open_exchanges(path, wait, copy=copy) as kept:
            yield kept
    except OSError as error:
        raise NavkgError(f"{error.filename or path} can't be used: {error.strerror}") from None


@contextmanager
def harmless(project: Project) -> Iterator[None]:
    """Trouble with the exchanges must cost nobody their notes."""
    try:
        yield
    except (NavkgError, OSError) as error:
        project.warn(f"earlier conversations are left out: {error}")


def closed_ids(project: Project) -> set[str]:
    """Those that were accepted or dismissed, in a sandbox too."""
    return names_in(project, "closed")


def mark_given(project: Project, kept: "Exchanges", ids: Iterable[str]) -> None:
    """At most once a day, since a write waits for the disk."""
    if (due := [id for id in ids if time.time() - kept.last_used(id) > DAY_SECONDS]) and _is_writable(project):
        with kept.writing():
            for id in due:
                kept.mark_used(id, time.time())


def _is_writable(project: Project) -> bool:
    """A sandbox may only read them, and leaves the rest to the next hook."""
    return os.access(inbox_path(project), os.W_OK)


def erase_what_is_over(project: Project) -> None:
    """Those that were accepted, dismissed or not given for a year, with every trace of their text, and old talk."""
    if not (exists(project) and _is_writable(project)):
        return
    with opened(project) as kept:
        closed = [exchange.id for exchange in kept.with_ids(closed_ids(project))]
        over = [*closed, *kept.unused_since(long_ago := time.time() - KEPT_SECONDS)]
        if over or kept.has_talk_before(long_ago):
            from navkg.conversations.repeats import list_repeated

            with kept.writing():
                kept.remove(over)
                kept.remove_talk_before(long_ago)
                kept.compact_terms()
                list_repeated(kept)
    folder = inbox_path(project, LIVE)
    for name in os.listdir(folder) if closed and os.path.isdir(folder) else ():
        if name.endswith(PROMPTS_SUFFIX):  # any of them may hold the same words
            os.unlink(os.path.join(folder, name))
