"""The memories that are shown often and don't work, each with what would make it work."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from navkg.base.errors import NavkgError
from navkg.base.escaping import quoted
from navkg.inbox.watch import listed
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.shown import CAME_BACK, LOOSE, MET, SHOWN, open_shown
from navkg.model import Note, symptoms_of
from navkg.notes.frontmatter import BEFORE_COMMAND, COMMAND_KEYS
from navkg.recall.symptoms import matching
from navkg.search.rank import relevant

_OFTEN, _OFTEN_AND_LOOSELY, _OFTEN_BACK = 3, 10, 2


def step_ups(cache: Cache, scope: Scope, memories: Sequence[Note]) -> dict[str, str]:
    """By id. Only what happened since a memory was last saved counts, so that any answer settles it."""
    with open_shown(cache.project) as shown:
        events = shown.events()
    ids = {id for _, _, id, _ in events}
    notes = {note.id: note for note in memories if note.id in ids}
    saved = {id: _saved(cache, note) for id, note in notes.items()}
    counts = Counter((id, what) for at, what, id, _ in events if id in notes and at > saved[id])
    steps = {}
    for id, note in notes.items():
        met, back, loose = counts[id, MET], counts[id, CAME_BACK], counts[id, LOOSE]
        if (met >= _OFTEN or back >= _OFTEN_BACK) and not note.fields.keys() & set(COMMAND_KEYS):
            fix = f'add `{BEFORE_COMMAND}: "COMMAND"` to the header of {note.path}'
            steps[id] = f"its error came in {met} conversations, and came back in {back}. Give it a guard: {fix}"
        elif loose >= _OFTEN_AND_LOOSELY:
            fix = f"`navkg anchor add {quoted(id)} PATH::Symbol`, and `anchor remove` the broad one"
            steps[id] = f"files brought it {loose} times, for no lines in particular. Give it a narrower anchor: {fix}"
    shown_often = tuple(id for id, note in notes.items() if counts[id, SHOWN] >= _OFTEN and not symptoms_of(note))
    for lesson in listed(cache.project) if shown_often else ():
        if not matching(cache, scope, "", lesson.symptom, 1):
            for note in relevant(cache, f"{lesson.fails} {lesson.symptom}", scope, 1):
                if note.id in shown_often and lesson.last > saved[note.id]:
                    fix = f"add that error under `symptoms` in the header of {note.path}"
                    steps[note.id] = f"`{lesson.symptom}` keeps coming, and doesn't bring it. Give it a symptom: {fix}"
    return steps


def _saved(cache: Cache, note: Note) -> float:
    with suppress(NavkgError, OSError):
        return os.path.getmtime(cache.project.path(note.path)) if note.path else 0.0
    return 0.0
