"""The inbox: a small JSON file for each proposal, and an empty one for each that is closed.

What was dismissed of git's history has its empty file in the project as well, where the team gets it.
"""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from navkg.base import files
from navkg.base.errors import NavkgError, NotFoundError, Remedy
from navkg.base.hints import Any
from navkg.base.text import one_line, shortened, storable, without_debris
from navkg.inbox.place import KEPT_SECONDS, RAW_LOGS, inbox_folders, inbox_path, make_private, writable_folder
from navkg.inbox.proposal import ID_PREFIX, Proposal
from navkg.inbox.redact import WITHHELD, redacted
from navkg.index.cache import Cache
from navkg.index.database import exclusively
from navkg.index.scope import Scope
from navkg.model import OFFERED_KINDS
from navkg.notes.layout import DISMISSED
from navkg.project import Project
from navkg.sources import projects

MOST_PROPOSALS = 300
_SUMMARY_CHARACTERS = 300
_TEXT_CHARACTERS = 3_000
_LIVE = Scope(kinds=OFFERED_KINDS, live=True)
_MOSTLY = 0.7
# They make a sentence a correction, and are not what it is about.
_TONE = "no nope always never please remember actually told going forward future rule use must instead"


def offer(
    cache: Cache, proposals: Iterable[Proposal], *, replacing: Iterable[Proposal] = (), dry_run: bool = False
) -> list[Proposal]:
    """Add those that are new to this user and to the team, and return them, best first. The worst make room.

    Each of `replacing` is brought up to date if it is among them, and is withdrawn if not.
    """
    project, there = cache.project, {proposal.id: proposal for proposal in waiting(cache)}
    settled, replaced = cache.field_values("origin"), {proposal.id for proposal in replacing}
    staying = {id: proposal for id, proposal in there.items() if id not in replaced}
    new: dict[str, Proposal] = {}
    for proposal in best_first(proposals):
        is_known = proposal.id in staying or proposal.id in new or proposal.key in settled
        if not is_known and not is_closed(project, proposal.id) and (safe := _storable(project, proposal)):
            new[safe.id] = safe
            if len(new) == MOST_PROPOSALS:
                break
    kept = {proposal.id for proposal in best_first([*staying.values(), *new.values()])[:MOST_PROPOSALS]}
    changed = [proposal for id, proposal in new.items() if id in kept and proposal != there.get(id)]
    if not dry_run:
        for proposal in changed:
            _save(project, proposal)
        for id in there.keys() - kept:
            discard(project, id)
    return [proposal for proposal in changed if proposal.id not in there]


def put(cache: Cache, proposal: Proposal) -> bool:
    """For a hook: add one or bring it up to date, without a look at the others. Whether it is new."""
    project, safe = cache.project, _storable(cache.project, proposal)
    if not safe or is_closed(project, safe.id) or safe.key in cache.field_values("origin") or _is_said(cache, safe):
        return False
    is_new = not any(map(os.path.exists, _paths(project, "proposals", f"{safe.id}.json")))
    _save(project, safe)
    return is_new


def waiting(cache: Cache) -> list[Proposal]:
    """Best first, without those that a memory was made of, or says. Those past their time are deleted."""
    erase_raw_text(cache.project)
    paths, settled = _files(cache.project, "proposals"), cache.field_values("origin")
    for id in closed_ids(cache.project):
        if path := paths.pop(f"{id}.json", None):  # it was closed in a sandbox, or by a teammate
            _delete(path)
    stored = (_read(path) for name, path in paths.items() if name.startswith(ID_PREFIX))
    found = (_storable(cache.project, each) for each in stored if each)  # an older navkg took out less
    return best_first(each for each in found if each and each.key not in settled and not _is_said(cache, each))


def erase_raw_text(project: Project) -> None:
    """What an older navkg kept may hold passwords: its proposals and logs are masked."""
    if not os.path.isdir(logs := inbox_path(project, RAW_LOGS)):
        return
    from navkg.inbox.journal import Journal
    from navkg.inbox.struggles import remasked_entry

    with suppress(OSError):  # as in a sandbox; the next call outside does it
        for path in _files(project, "proposals").values():
            if (old := _read(path)) and (safe := _storable(project, old)):
                files.replace_file(path, json.dumps({**(_json(path) or {}), **vars(safe)}).encode(), mode=0o600)
            else:
                _delete(path)
        for name in os.listdir(logs):
            Journal(project, name).take_in(os.path.join(logs, name), partial(remasked_entry, project.root))
        os.rmdir(logs)


def named(proposals: list[Proposal], typed: str) -> Proposal:
    """By its id or a unique start of it, with or without the prefix."""
    start = ID_PREFIX + typed.strip().lower().removeprefix(ID_PREFIX)
    found = [proposal for proposal in proposals if proposal.id.startswith(start)] if start != ID_PREFIX else []
    if len(found) > 1:
        raise NotFoundError(f"{typed} could mean {', '.join(proposal.id for proposal in found[:5])}")
    if not found:
        raise NotFoundError(f"no proposal {shortened(typed, 40)!r} is waiting", Remedy.LIST_INBOX)
    return found[0]


def close(project: Project, id: str) -> None:
    """Its text goes, and it is never offered to this user again."""
    with _writing(project, "closed", id) as path, open(path, "wb"):
        discard(project, id)


def share_dismissal(project: Project, proposal: Proposal) -> None:
    """Of one from history, which every clone has. An empty file is the same on every branch, so it never conflicts."""
    if not proposal.commits or not project.exists():
        return
    for path in (project.path(f"{DISMISSED}/{id}") for id in proposal.ids):
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            open(path, "ab").close()
        except OSError as error:
            raise NavkgError(f"the dismissal can't be written at {error.filename}: {error.strerror}") from None


def closed_ids(project: Project) -> set[str]:
    shared = os.path.join(project.root, DISMISSED)
    return {*_files(project, "closed"), *(os.listdir(shared) if os.path.isdir(shared) else ())}


def is_closed(project: Project, id: str) -> bool:
    return any(map(os.path.exists, [*_paths(project, "closed", id), os.path.join(project.root, DISMISSED, id)]))


@contextmanager
def deciding(project: Project) -> Iterator[None]:
    """Held from finding a proposal to closing it, so that it becomes one memory."""
    try:
        folder = writable_folder(project)
    except OSError:
        folder = project.state_folder() or project.path(".agent")
    with exclusively(os.path.join(folder, ".deciding")):
        yield


def read_mark(project: Project, name: str) -> Any:
    """What `write_mark` was given, or None."""
    return next((mark for mark in map(_json, _paths(project, f"{name}.json")) if mark is not None), None)


def write_mark(project: Project, name: str, value: object) -> None:
    """Keep how far something has got. Erasing the inbox erases this too, so that it starts again."""
    with _writing(project, f"{name}.json") as path:
        files.replace_file(path, json.dumps(value).encode(), mode=0o600)


def best_first(proposals: Iterable[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda proposal: (-proposal.score, proposal.key))


def _storable(project: Project, proposal: Proposal) -> Proposal | None:
    """None if its very summary is a secret. Cutting comes last, or half a secret would pass."""
    if proposal.origin == "error":
        from navkg.inbox.struggles import remasked

        proposal = remasked(project.root, proposal)
    summary, text, *symptoms = (
        redacted(storable(without_debris(each))) for each in (proposal.summary, proposal.text, *proposal.symptoms)
    )
    if summary == WITHHELD or not summary.strip():
        return None
    return proposal.replace(
        summary=shortened(one_line(summary), _SUMMARY_CHARACTERS),
        text=shortened(text.strip(), _TEXT_CHARACTERS),
        symptoms=tuple(symptom for symptom in symptoms if WITHHELD not in symptom),
    )


def _paths(project: Project, *parts: str) -> list[str]:
    return [os.path.join(folder, *parts) for folder in inbox_folders(project)]


def _files(project: Project, part: str) -> dict[str, str]:
    """The newest path of each name."""
    folders = filter(os.path.isdir, reversed(_paths(project, part)))
    return {name: os.path.join(folder, name) for folder in folders for name in os.listdir(folder)}


def discard(project: Project, id: str) -> None:
    for path in _paths(project, "proposals", f"{id}.json"):
        _delete(path)


def _save(project: Project, proposal: Proposal) -> None:
    with _writing(project, "proposals", f"{proposal.id}.json") as path:
        files.replace_file(path, json.dumps({**vars(proposal), "offered": time.time()}).encode(), mode=0o600)


def _read(path: str) -> Proposal | None:
    """A file that is damaged goes, like one that has expired: it held nothing that anyone had written."""
    stored = _json(path)
    with suppress(AttributeError, KeyError, TypeError):
        if time.time() - stored["offered"] < KEPT_SECONDS:
            fields = {name: value for name, value in stored.items() if name in Proposal.__annotations__}
            fields.setdefault("commits", [stored["commit"]] if stored.get("commit") else [])
            fields.update({name: tuple(value) for name, value in fields.items() if isinstance(value, list)})
            return Proposal(**fields)
    _delete(path)
    return None


def _json(path: str) -> Any:
    try:
        with open(path, "rb") as file:
            return json.load(file)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def _delete(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


@contextmanager
def _writing(project: Project, *parts: str) -> Iterator[str]:
    try:
        path = os.path.join(writable_folder(project), *parts)
        make_private(os.path.dirname(path))
        yield path
    except OSError as error:
        raise NavkgError(f"the inbox can't be written at {error.filename}: {error.strerror}") from None


def _is_said(cache: Cache, proposal: Proposal) -> bool:
    """Whether a note already says what a hook has noticed, however that note came to be written."""
    if proposal.origin == "error":
        from navkg.recall.symptoms import matching

        return bool(projects.ranked(cache, lambda one: matching(one, _LIVE, "", "\n".join(proposal.symptoms), 1)))
    if proposal.origin != "correction":  # `learn` has compared its own
        return False
    from navkg.recall.select import RecallRequest, select

    stated = _terms(proposal.summary) - _terms(_TONE)
    nearest = select(cache, RecallRequest(scope=_LIVE.of_kinds("memory"), text=proposal.summary, limit=3))
    return any(len(stated & _terms(note.summary)) >= max(1, _MOSTLY * len(stated)) for note in nearest)


def _terms(text: str) -> set[str]:
    from navkg.prose.words import analyse, split

    return {term for word in split(text) for term in analyse(word)[0].split()}
