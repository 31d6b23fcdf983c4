"""What the hooks put in the inbox, and the one line that tells the agent so."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps

from navkg.base.errors import NavkgError
from navkg.base.hints import TYPE_CHECKING, ParamSpec
from navkg.hook.hosts import Call
from navkg.inbox.place import LOGS, RAW_LOGS, inbox_path, names_in
from navkg.inbox.proposal import Proposal, digest
from navkg.inbox.watch import listed, watch
from navkg.project import Project
from navkg.shell import FOLDER_KEYS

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
    def failure(self, command: str, output: str, *, is_known: bool = False) -> str:
        """One that `is_known` has a note already, so it is only counted."""
        if not self._follows_errors():
            return ""
        proposal = None if is_known else self._struggles().failed(command, output)
        return self._propose([*self._tallied(command, output), proposal], invite=not is_known)

    @_harmless
    def success(self, command: str) -> str:
        proposal = self._struggles().succeeded(command) if self._has_open_failure() else None
        return self._propose([*(self._tallied(command, None) if self._is_awaited(command) else ()), proposal])

    @_harmless
    def edit(self, paths: Sequence[str]) -> str:
        if paths and self._has_open_failure():
            self._struggles().edited(paths)
        if paths and self._conversation in watch(self._project).trying:
            from navkg.inbox.recurring import changing

            with changing(self._project) as tally:
                tally.edited(self._conversation)
        return ""

    @_harmless
    def start_up(self) -> str:
        """Every few days: what has expired goes, and what waits is mentioned."""
        folder = inbox_path(self._project)
        stamp = os.path.join(folder, "mentioned")
        is_recent = os.path.exists(stamp) and 0 <= time.time() - os.path.getmtime(stamp) < _MENTION_SECONDS
        if is_recent or not any(os.path.isdir(os.path.join(folder, part)) for part in (LOGS, "proposals")):
            return ""
        from navkg.inbox.journal import delete_old_journals

        delete_old_journals(self._project)
        cured = {lesson.id for lesson in listed(self._project) if lesson.works}
        if not (cured - names_in(self._project, "closed") or names_in(self._project, "proposals")):
            return ""  # which spares a second look at every note
        from navkg.inbox.recurring import propose
        from navkg.inbox.store import waiting
        from navkg.index.cache import open_cache

        with open_cache(self._project, personal=True) as cache:
            if self._project.config.auto_capture_errors:  # a line at start-up outlives the 30 days of its proposal
                propose(cache, listed(self._project))
            if not (count := len(waiting(cache))):
                return ""
        with open(stamp, "wb"):
            lessons = "1 proposed lesson waits" if count == 1 else f"{count:,} proposed lessons wait"
        return f"navkg: {lessons} in `navkg inbox`. Tell the user in passing; go through it only if they ask."

    def lapsed_check(self) -> str:
        from navkg.upkeep.lapse import FIX, lapse

        if not lapse(self._project.root, quick=True):
            return ""
        return f"navkg: commits here no longer get its check of rules and secrets. Tell the user: `{FIX}` puts it back."

    def is_repeat(self) -> bool:
        """Whether another hook has asked this for the same tool call, as where two are wired to one event."""
        from navkg.inbox.journal import Journal

        with suppress(NavkgError, OSError):
            call = self._call.text("tool_use_id")
            return bool(call) and not Journal(self._project, self._conversation).claim(digest(call))
        return False

    def _follows_errors(self) -> bool:
        return bool(self._call.session) and self._project.config.auto_capture_errors

    def _has_open_failure(self) -> bool:
        if not (os.path.exists(inbox_path(self._project, LOGS, self._conversation)) and self._follows_errors()):
            return False
        from navkg.inbox.journal import Journal, open_struggles

        return bool(open_struggles(Journal(self._project, self._conversation).entries()))

    def _struggles(self) -> "Struggles":
        from navkg.inbox.struggles import Struggles

        return Struggles(self._project, self._conversation, self._call.text("tool_use_id")[:200])

    def _is_awaited(self, command: str) -> bool:
        """Whether its success could be a cure, or the end of a lesson."""
        watched = watch(self._project)
        is_trying = self._conversation in watched.trying
        if not ((is_trying or watched.may_be_in(command)) and self._follows_errors()):
            return False
        if self._call.arguments.get("run_in_background") or self._call.arguments.get("is_background"):
            return False
        from navkg.inbox.forms import forms_of

        forms = forms_of(self._project.root, command, self._folder())
        return is_trying or any(shape in watched.shapes for form in forms if form.is_sure for shape in form.shapes)

    def _tallied(self, command: str, output: str | None) -> list[Proposal]:
        """The proposals that are new or changed once it is counted. A success has no `output`."""
        from navkg.inbox.recurring import Run, changing, mistake_in

        run = Run(self._conversation, self._call.text("tool_use_id")[:200], time.time(), command, self._folder())
        mistake = None if output is None else mistake_in(self._project.root, run, output)
        if output is not None and not mistake and self._conversation not in watch(self._project).trying:
            return []
        before = listed(self._project)
        with changing(self._project) as tally:
            tally.succeeded(run) if output is None else tally.failed(run, mistake)
        return [lesson.proposal() for lesson in listed(self._project) if lesson.works and lesson not in before]

    def _folder(self) -> str:
        given = (self._call.arguments.get(key) for key in FOLDER_KEYS)
        folder = os.path.join(self._call.text("cwd"), next((each for each in given if isinstance(each, str)), ""))
        return os.path.realpath(os.path.join(self._project.root, folder))

    def _propose(self, found: Sequence[Proposal | None], *, invite: bool = True) -> str:
        """Of two on one error, the one that names its cure."""
        if not any(found):
            return ""
        from navkg.inbox.journal import Journal
        from navkg.inbox.store import put
        from navkg.index.cache import open_cache

        cured = {lesson.key: lesson.proposal() for lesson in listed(self._project) if lesson.works}
        with open_cache(self._project, personal=True) as cache:
            new = [each for each in found if each and put(cache, cured.get(each.key, each))]
        if not (new and invite):
            return ""
        proposal = new[0]
        journal = Journal(self._project, self._conversation)
        if not (journal.claim(proposal.id) and any(journal.claim(str(turn)) for turn in range(_MOST_INVITATIONS))):
            return ""
        return (
            "navkg: That error has cost time. When you know its cause and cure, capture them "
            f'with `navkg inbox accept {proposal.id} --summary "ONE SENTENCE"` '
            "(or the capture tool's `proposal`), in passing. Otherwise ignore this."
        )
