"""Where a personal note is written, and what it may be anchored to."""

import os
from collections.abc import Sequence
from contextlib import suppress

from navkg.anchors.evidence.attach import pin_with_evidence
from navkg.base import files, globs, renames
from navkg.base.errors import InvalidInputError, NavkgError
from navkg.model import GLOBAL, PRIVATE, Anchor
from navkg.notes import layout
from navkg.project import Project
from navkg.project.identity import home, personal_home, private_key, private_key_path
from navkg.sources.personal import PersonalProject

# A home folder may itself be a repository, as one of dotfiles is.
_IGNORE = b"# Personal notes stay out of any repository around this folder.\n*\n"


def personal_store(project: Project, whose: str, *, make: bool) -> PersonalProject:
    """With `make`, it is ready to be written to. Only its user can enter it."""
    base = personal_home()
    if whose == PRIVATE and not (project.exists() or private_key_path(project.root)):
        raise InvalidInputError(f"{project.root} is in no project or repository; a global note needs none")
    try:
        if make and whose == PRIVATE:
            _name_private_folder(project.root)
        folder = os.path.join(base, PRIVATE, private_key(project.root)) if whose == PRIVATE else f"{base}/{GLOBAL}"
        if make:
            os.makedirs(base, mode=0o700, exist_ok=True)
            os.makedirs(os.path.join(folder, layout.AGENT), exist_ok=True)
            if not os.path.lexists(ignore := os.path.join(base, ".gitignore")):
                files.replace_file(ignore, _IGNORE)
    except OSError as error:
        raise NavkgError(f"a {whose} note can't be written: {error.filename}: {error.strerror}") from None
    return PersonalProject(folder, whose, project)


def _name_private_folder(root: str) -> None:
    """At random, so that another repository in the same place gets none of it. Notes from before `git init` stay."""
    if (path := private_key_path(root)) is None or os.path.lexists(path):
        return
    key = private_key(root)
    if not os.path.isdir(os.path.join(personal_home(), PRIVATE, key)):
        key = f"{layout.slug(os.path.basename(home(root)), 40)}-{layout.random_suffix(12)}"
    temporary = files.temporary_path(os.path.dirname(path))
    try:
        files.write_new(temporary, os.fsencode(f"{key}\n"), like=path)
        with suppress(FileExistsError):  # another process has just named it
            renames.rename_new(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def pinned(
    store: Project, targets: Sequence[str], summary: str, body: str, evidence: Sequence[str], *, watch: bool
) -> tuple[Anchor, ...]:
    """Anchors for a note in `store`. Those of a global note only say where it applies, in any project."""
    if store.personal != GLOBAL:
        return pin_with_evidence(store.code, targets, summary, body, evidence, watch=watch)
    # A glob need match nothing here.
    patterns = [typed for typed in targets if globs.is_glob(typed) and "::" not in typed]
    for pattern in patterns:
        globs.check(pattern)
    places = [typed for typed in targets if typed not in patterns]
    anywhere = (Anchor(path=store.code.relative(pattern), watch=False) for pattern in dict.fromkeys(patterns))
    return (*pin_with_evidence(store.code, places, summary, body, evidence, watch=False), *anywhere)
