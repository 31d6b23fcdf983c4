"""The memories that guard a shell command, and the files whose change could bring another."""

import os
from contextlib import suppress

from navkg.base.errors import NavkgError
from navkg.base.record import Record
from navkg.config import CONFIG_PATH
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import GLOBAL, PRIVATE, Note
from navkg.notes import layout
from navkg.notes.forbidding import command_flaw
from navkg.notes.frontmatter import COMMAND_KEYS, FORBID_COMMAND
from navkg.project.identity import ACCEPTED_FILE, personal_home, user_settings_path
from navkg.rules.in_force import stated
from navkg.sources import projects

_MEMORIES = Scope(kinds=("memory",))
_MOST_OTHER_NOTES = 50


class Guard(Record):
    """It `forbids` the commands that match, or else refuses the first in a conversation."""

    note: Note
    pattern: str
    forbids: bool


def guards_in_force(cache: Cache) -> list[Guard]:
    """Every agent's: here, in the shared sources and in personal notes. Anchors don't narrow one."""
    live = _MEMORIES.replace(live=True)
    return [
        Guard(note=note, pattern=pattern, forbids=key == FORBID_COMMAND)
        for key in COMMAND_KEYS
        for note in projects.gather(cache, lambda one: one.with_field(live, key))  # noqa: B023 - called at once
        for pattern in stated(note, key)
        if not command_flaw(pattern) and (key != FORBID_COMMAND or note.type == "constraint")
    ]


def watched_paths(cache: Cache) -> list[str]:
    """Few at any size of base. Call it after `guards_in_force`, which opens the sources.

    Git and most editors replace a file, which changes its folder. Any other edit changes the index at the next read.
    """
    paths = [os.path.join(cache.project.root, CONFIG_PATH), user_settings_path(ACCEPTED_FILE)]
    paths += [os.path.join(personal_home(), PRIVATE), os.path.join(personal_home(), GLOBAL, layout.MEMORIES)]
    for one in filter(None, (cache, *cache.source_caches.values())):
        memories = os.path.join(one.project.root, layout.MEMORIES)
        paths += [memories, *(folder for folder, _, _ in os.walk(memories)), *filter(None, [one.database.path])]
        notes = [note for key in COMMAND_KEYS for note in one.with_field(_MEMORIES, key)]
        notes += one.notes(_MEMORIES.replace(live=True), "newest", _MOST_OTHER_NOTES)
        paths += [os.path.join(one.project.root, note.path) for note in notes if note.path]
    if None in cache.source_caches.values():  # it may come back
        from navkg.sources.entries import known_sources

        with suppress(NavkgError):
            folders = (source.folder for source in known_sources(cache.project).values())
            paths += [path for folder in folders if folder for path in (folder, os.path.join(folder, layout.AGENT))]
    return list(dict.fromkeys(paths))
