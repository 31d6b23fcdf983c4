"""Refuse a command that a guard matches, as the notes are now."""

import os
import time
from contextlib import closing
from itertools import islice

from navkg.base.errors import BusyError, retried
from navkg.base.escaping import escape_tags
from navkg.base.text import one_line, shortened
from navkg.hook import guard_list
from navkg.hook.continuity import conversation_of
from navkg.hook.hosts import Call
from navkg.index.cache import Cache, open_cache
from navkg.index.scope import is_visible, recallable
from navkg.index.shown import TWIN_SECONDS, Account, open_shown
from navkg.project import Project
from navkg.prose.tokens import estimate_tokens
from navkg.rules.commands import matches, spelled_out
from navkg.rules.guards import Guard, guards_in_force, watched_paths

_SUMMARY_CHARACTERS = 500
_MOST_NOTES = 10
_NAMELESS_SECONDS = 3600  # how long a conversation is taken to last, where the host names none
_FORBIDDEN = (
    "navkg: this command was not run, nor any part of it, because a constraint forbids it:",
    "Don't reword it to get past this. Do the work in a way that keeps the constraint, or ask the user.",
)
_HELD = (
    "navkg: this command was not run, nor any part of it, so that you read this first:",
    "If it is still right, run the same command again, and it will go through. `navkg show ID` has the details.",
)


@retried
def reason(project: Project, call: Call, line: str) -> str:
    """For the agent; "" lets the command through."""
    scope = recallable(os.environ.get("NAVKG_AGENT"))
    guards = [guard for guard in _guards(project) if is_visible(guard.note, scope)]
    if not (found := [guard for guard in guards if matches(guard.pattern, line, powershell=call.is_powershell)]):
        return ""
    forbidding = [guard for guard in found if guard.forbids]
    lines = {guard.note.id: _line(guard) for guard in forbidding or found}
    # Twin hooks get one id. Where a host gives none, the second says nothing, and the first one's refusal stands.
    attempt, now = call.text("tool_use_id")[:200], time.time()
    with open_shown(project, conversation_of(call) or "nameless") as shown:
        last = {id: shown.last_refusal(id) for id in lines}
        twins = [id for id, (by, at) in last.items() if attempt and by == attempt and now - at < TWIN_SECONDS]
        if not forbidding:  # without a record that lasts, the second try would be refused too
            since = 0 if call.session else now - _NAMELESS_SECONDS
            lines = {id: lines[id] for id in twins or lines if shown.is_kept and (twins or last[id][1] <= since)}
        if not lines:
            held = dict.fromkeys(last, "shown already: its guard holds a command once in a conversation")
            shown.account(Account(moment="guard", given={}, left_out=held))
            return ""
        opening, advice = _FORBIDDEN if forbidding else _HELD
        said = "\n".join([opening, *islice(lines.values(), _MOST_NOTES), advice])
        if not twins:
            shown.record_refusal(attempt, estimate_tokens(said), {id: estimate_tokens(lines[id]) for id in lines})
    return said


def _line(guard: Guard) -> str:
    summary = shortened(guard.note.summary, _SUMMARY_CHARACTERS)
    return escape_tags(one_line(f"- {guard.note.id} (`{shortened(guard.pattern, 100)}`): {summary}"))


def _guards(project: Project) -> list[Guard]:
    """Until the index is ready, only those of constraints."""
    started = time.time_ns()
    try:
        with open_cache(project, warn_of_graph=False, personal=True) as cache:
            guards, listed = guards_in_force(cache), guard_list.stored(project)
            if listed is not None and listed.keys() == {guard.pattern for guard in guards}:
                return guards
            watched = watched_paths(cache)
    except BusyError as error:
        from navkg.index.constraints_only import constraint_files, fill_with_constraints

        project.warn(str(error))
        with closing(Cache(project, personal=True)) as cache:
            fill_with_constraints(cache, constraint_files(project))
            return guards_in_force(cache)
    guard_list.save(project, {guard.pattern: spelled_out(guard.pattern) for guard in guards}, watched, started)
    return guards
