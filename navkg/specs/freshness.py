"""How old a graph is, and which of the files that it names have changed since."""

import os
import time
from datetime import UTC, datetime

from navkg.base import globs
from navkg.base.dates import date_or_none
from navkg.base.errors import GitError
from navkg.base.record import Record
from navkg.git import commits
from navkg.notes import specgraph
from navkg.notes.specgraph import Item
from navkg.specs.codebase import Codebase
from navkg.specs.files import Spec

_FRESH_BELOW_DAYS, _STALE_ABOVE_DAYS = 7, 30
_DAY = 24 * 3600
_WRITING_SECONDS = 3


class Freshness(Record):
    """`status` is fresh (under 7 days), aging (7 to 30), stale (over 30), or unknown where there is no date."""

    status: str
    updated_at: str | None = None
    age_days: int | None = None
    changed_files: tuple[str, ...] = ()
    missing_files: tuple[str, ...] = ()


def freshness(code: Codebase, spec: Spec) -> Freshness:
    named = {pattern: code.files(pattern) for pattern in sorted(_named_paths(spec))}
    missing = tuple(pattern for pattern, files in named.items() if not files)
    stated = spec.graph.get("metadata", {}).get("updated_at")
    updated = timestamp(stated)
    if updated is None:
        return Freshness(status="unknown", updated_at=stated, missing_files=missing)
    age = max(0, int((time.time() - updated) // _DAY))
    return Freshness(
        status="fresh" if age < _FRESH_BELOW_DAYS else "aging" if age <= _STALE_ABOVE_DAYS else "stale",
        updated_at=stated,
        age_days=age,
        changed_files=_changed(code, spec, updated, named) if named else (),
        missing_files=missing,
    )


def timestamp(stated: object) -> float | None:
    """A time with no zone is UTC."""
    for text in (str(stated).strip().upper(), date_or_none(stated) or ""):
        try:
            moment = datetime.fromisoformat(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        except ValueError:
            continue
    return None


def _named_paths(spec: Spec) -> set[str]:
    items = list(specgraph.items(spec.graph))
    listed = (examples for item in items if isinstance(examples := item.values.get("examples"), list))
    examples = [Item(section="", group="", values=each) for some in listed for each in some if isinstance(each, dict)]
    return {path for item in (*items, *examples) for path in item.paths() if path}


def _changed(code: Codebase, spec: Spec, updated: float, named: dict[str, list[str]]) -> tuple[str, ...]:
    """By modification time, which a clone or a checkout resets, and so only where git sees a difference too."""
    root = code.project.root
    saved = os.path.getmtime(os.path.join(root, spec.path))
    written_here = abs(saved - updated) < _WRITING_SECONDS
    since = saved if written_here else updated
    present = {path for files in named.values() for path in files}
    changed = {path for path in present if os.path.getmtime(os.path.join(root, path)) > since}
    try:
        differing = set(commits.changed_since(root, _base(root, spec.path, updated, written_here)))
    except GitError:
        return tuple(sorted(changed))
    deleted = (path for path in differing - present if any(globs.matches(pattern, path) for pattern in named))
    return tuple(sorted((changed & differing).union(path for path in deleted if not code.is_file(path))))


def _base(root: str, path: str, updated: float, written_here: bool) -> str | None:
    """The commit whose code the graph describes: for one that came through git, the commit that brought it."""
    head = commits.head(root)
    if head is None:
        return None
    if not written_here and path not in commits.changed_since(root, head):
        for commit in commits.touching(root, "HEAD", path, 1):
            return commit.id
    return commits.commit_as_of(root, datetime.fromtimestamp(max(0, updated - 1), UTC).isoformat())


class SpecGraph(Spec):
    freshness: Freshness
