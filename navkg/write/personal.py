"""Where a personal note is written, and what it may be anchored to."""

import os
import posixpath
from collections.abc import Sequence
from contextlib import nullcontext

from navkg.anchors.excluding import split_excluded, with_excluded
from navkg.base import files, globs
from navkg.base.errors import InvalidInputError, NavkgError
from navkg.base.text import with_slashes
from navkg.git.worktree import in_repository
from navkg.index.private import give_key, private_key
from navkg.model import GLOBAL, PRIVATE, Anchor, anchor_text
from navkg.notes import layout
from navkg.project import Project
from navkg.project.identity import home, personal_home
from navkg.project.lock import locked_at
from navkg.sources.personal import PersonalProject

# A home folder may itself be a repository, as one of dotfiles is.
_IGNORE = b"# Personal notes stay out of any repository around this folder.\n*\n"


def personal_store(project: Project, whose: str, *, make: bool) -> PersonalProject:
    """With `make`, it is ready to be written to. Only its user can enter it."""
    base = personal_home()
    if whose == PRIVATE and not (project.exists() or in_repository(project.root)):
        raise InvalidInputError(f"{project.root} is in no project or repository; a global note needs none")
    try:
        if make:
            os.makedirs(base, mode=0o700, exist_ok=True)
            if not os.path.lexists(ignore := os.path.join(base, ".gitignore")):
                files.replace_file(ignore, _IGNORE)
        folder = _private_folder(project, make=make) if whose == PRIVATE else f"{base}/{GLOBAL}"
        if make:
            os.makedirs(os.path.join(folder, layout.AGENT), exist_ok=True)
    except OSError as error:
        raise NavkgError(f"a {whose} note can't be written: {error.filename}: {error.strerror}") from None
    return PersonalProject(folder, whose, project)


def _private_folder(project: Project, *, make: bool) -> str:
    """A new one is named at random, so that nothing else can claim it."""
    base, root = personal_home(), project.root
    with locked_at(os.path.join(base, ".naming.lock")) if make else nullcontext():
        known = private_key(root)
        key = known or f"{layout.slug(os.path.basename(home(root)), 40)}-{layout.random_suffix(12)}"
        folder = os.path.join(base, PRIVATE, key)
        if make and not known:
            os.makedirs(folder)
            give_key(root, key)
    return folder


def pinned(
    store: Project,
    targets: Sequence[str],
    summary: str,
    body: str,
    evidence: Sequence[str],
    *,
    watch: bool,
    fixes: Sequence[str] = (),
    present: Sequence[Anchor] = (),
) -> tuple[Anchor, ...]:
    """Anchors for a note in `store`, and those of its `present` ones that a `!PATH` among the targets narrows."""
    targets, typed = split_excluded(store.code, targets)
    excluded = [
        _from_any_root(store.code, one) if store.personal == GLOBAL else store.code.relative(one) for one in typed
    ]
    before = {anchor_text(anchor): anchor for anchor in present}
    after = dict(before) if excluded else {}
    for anchor in _pinned(store, targets, summary, body, evidence, watch=watch, fixes=fixes):
        name = anchor_text(anchor)
        after[name] = anchor.replace(excluded=before.get(name, anchor).excluded)
    return with_excluded(list(after.values()), excluded)


def _pinned(
    store: Project,
    targets: Sequence[str],
    summary: str,
    body: str,
    evidence: Sequence[str],
    *,
    watch: bool,
    fixes: Sequence[str],
) -> tuple[Anchor, ...]:
    """Those of a global note only say where it applies, in any project."""
    if not (targets or evidence or fixes):
        return ()
    from navkg.anchors.evidence.attach import pin_with_evidence  # all that reads code

    if store.personal != GLOBAL:
        return pin_with_evidence(store.code, targets, summary, body, evidence, watch=watch, fixes=fixes)
    # A glob need match nothing here.
    patterns = [typed for typed in targets if globs.is_glob(typed) and "::" not in typed]
    for pattern in patterns:
        globs.check(pattern)
    places = [typed for typed in targets if typed not in patterns]
    anywhere = (Anchor(path=_from_any_root(store.code, pattern), watch=False) for pattern in dict.fromkeys(patterns))
    return (*pin_with_evidence(store.code, places, summary, body, evidence, watch=False, fixes=fixes), *anywhere)


def _from_any_root(project: Project, pattern: str) -> str:
    """The current folder means nothing in another project, so it counts only where the glob names it."""
    typed = with_slashes(pattern)
    is_placed = os.path.isabs(typed) or typed.startswith("./") or ".." in typed.split("/")
    return project.relative(pattern) if is_placed else posixpath.normpath(typed)
