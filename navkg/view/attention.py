"""What needs a person: memories whose code has changed, rules that the code breaks, and busy folders with no note."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby

from navkg.anchors.check import CHANGED, GONE, Checker, tree_of
from navkg.anchors.doubt import judged
from navkg.anchors.verify import CheckedAnchor, Verified, explained, with_doubts
from navkg.base import globs
from navkg.base.errors import GitError
from navkg.base.record import Record, recast
from navkg.base.secrets import holds_secret
from navkg.git import commits
from navkg.git.publishing import kept_private
from navkg.history.events import Moment
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Anchor, Entry, anchor_text
from navkg.project import Project
from navkg.rules.check import Breach, on_branch
from navkg.rules.in_force import Rule, rules_in_force

_MAX_DIFFS = 50  # each costs several runs of git
_RECENT_COMMITS = 500
_OFTEN = 3
_MAX_FOLDERS = 6
_PATH = re.compile(r"(?<![\w./@-])(?:[\w.@-]++/)++")


class ShownAnchor(CheckedAnchor):
    """`no_diff` says why a doubted anchor has no lines to compare, or another no commits."""

    no_diff: str | None = None


def verified(project: Project, notes: Iterable[Entry], *, has_history: bool, shallow: bool) -> dict[str, Verified]:
    """By id, the notes that rest on code or on a source."""
    checker, found = Checker(tree_of(project)), {}
    changed: Counter[bool] = Counter()  # by whether they are doubted
    # Those that the page lists first get the diffs.
    for note in sorted(notes, key=lambda note: (note.type != "constraint", note.type != "pitfall")):
        doubted = bool(judged(checker, note).doubted)
        if not (note.anchors or doubted):
            continue
        changed[doubted] += doubted or any(checker.check(anchor)[0] == CHANGED for anchor in note.anchors)
        in_full = changed[doubted] <= _MAX_DIFFS
        checked = with_doubts(checker, note, [explained(checker, anchor, in_full) for anchor in note.anchors])
        found[note.id] = (checked, _why_no_diff(doubted, in_full, has_history=has_history, shallow=shallow))
    anchors = [anchor for note, _ in found.values() for anchor in note.anchors]
    private = kept_private(project.root, {path for anchor in anchors for path in (anchor.path, _path_now(anchor))})
    return {id: _note_to_share(note, private, cause) for id, (note, cause) in found.items()}


def breaches(cache: Cache, scope: Scope, timelines: Mapping[str, list[Moment]], head: str) -> list[Breach]:
    """The forbidden lines that came after their rule was first committed. As for a commit, older ones don't count."""

    def start(rule: Rule) -> str:
        moments = timelines.get(rule.note.path or "")
        return moments[0].commit.id if moments else head

    project, found = cache.project, []
    own = [rule for rule in rules_in_force(cache, scope) if not (rule.note.project or rule.note.personal)]
    for commit, rules in groupby(sorted(own, key=start), start):
        try:
            found += on_branch(project, list(rules), commit, commits.changed_since(project.root, commit))
        except GitError as error:  # a partial clone may be unable to fetch that commit's files
            project.warn(f"the page may lack some broken rules: {error}")
    private = kept_private(project.root, {breach.path for breach in found})
    return [breach.replace(text="") if breach.path in private else breach for breach in found]


def _why_no_diff(doubted: bool, in_full: bool, *, has_history: bool, shallow: bool) -> str | None:
    if not in_full:
        return f"the page compares only the first {_MAX_DIFFS} {'doubted' if doubted else 'changed'} notes"
    if not doubted:
        return None
    if not has_history:
        return "git has no history of this project"
    if shallow:
        return "this clone is shallow, and lacks the version that was pinned"
    return "no commit has the version that was pinned, or the file is binary or too large"


def _note_to_share(note: Verified, private: Mapping[str, str], cause: str | None) -> Verified:
    anchors = tuple(_anchor_to_share(anchor, private, cause) for anchor in note.anchors)
    reasons = {old.reason: new.reason for old, new in zip(note.anchors, anchors, strict=True)}
    return note.replace(anchors=anchors, reason=reasons.get(note.reason, note.reason))


def _anchor_to_share(checked: CheckedAnchor, private: Mapping[str, str], cause: str | None) -> ShownAnchor:
    """A page gets passed around, so it has no line of a private file, nor of a change with a credential."""
    shown = recast(ShownAnchor, checked)
    # The reason may quote those lines too.
    bare = shown.replace(diff=None, lost=(), reason=checked.reason and f"{anchor_text(checked)} changed")
    if why := private.get(_path_now(checked)) or private.get(checked.path):
        return bare.replace(
            evidence=(), removed=(), no_diff=checked.reason and f"{why}, so its lines stay off the page"
        )
    if not checked.reason:
        return bare.replace(no_diff=cause if checked.freshness == CHANGED and not checked.commits else None)
    if holds_secret((checked.diff, checked.lost)):
        return bare.replace(no_diff="the change seems to hold a secret")
    if checked.diff or checked.lost:
        return shown
    return shown.replace(no_diff={CHANGED: cause, GONE: "the code is gone"}.get(checked.freshness))


def _path_now(checked: CheckedAnchor) -> str:
    return (checked.moved_to or checked).path


class BlindSpot(Record):
    """`commits` changed `files` files that lie directly in the folder, the latest on `last`."""

    path: str
    commits: int
    files: int
    last: str


class Activity(Record):
    """The busiest blind spots in the last `commits` commits. `unavailable` says why git couldn't tell."""

    folders: tuple[BlindSpot, ...] = ()
    commits: int = 0
    since: str | None = None
    unavailable: str | None = None


def blind_spots(root: str, anchored: Iterable[Anchor], texts: Iterable[str]) -> Activity:
    """A folder is known if one of the paths that are `anchored`, or a path in one of the `texts`, lies in it, or if
    a folder or glob that is anchored covers a file that changed in it."""
    log = commits.changes_to(root, ["."], f"--max-count={_RECENT_COMMITS}")
    dates: dict[str, list[str]] = {}
    files: dict[str, set[str]] = {}
    for commit, changes in log:
        # A first commit, or the oldest of a shallow clone, only seems to change everything.
        paths = [change.path for change in changes if commit.parents and not change.path.startswith(".agent/")]
        for path in paths:
            files.setdefault(_folder(path), set()).add(path)
        for folder in set(map(_folder, paths)) - {""}:
            dates.setdefault(folder, []).append(commit.date[:10])
    anchors = set(anchored)
    areas = [one for one in anchors if globs.is_glob(one.path) or os.path.isdir(os.path.join(root, one.path))]
    known = {_folder(one.path) for one in anchors.difference(areas)}
    known.update(found[:-1].removeprefix("./") for text in texts if "/" in text for found in _PATH.findall(text))
    spots: list[BlindSpot] = []
    for folder in sorted(dates.keys() - known, key=lambda folder: (-len(dates[folder]), folder)):
        if len(dates[folder]) < _OFTEN or len(spots) == _MAX_FOLDERS:
            break
        covered = any(area.covers(path) for area in areas for path in files[folder])
        if not covered and os.path.isdir(os.path.join(root, folder)):
            count, last = len(dates[folder]), max(dates[folder])
            spots.append(BlindSpot(path=folder, commits=count, files=len(files[folder]), last=last))
    return Activity(folders=tuple(spots), commits=len(log), since=min((c.date[:10] for c, _ in log), default=None))


def _folder(path: str) -> str:
    return path.rpartition("/")[0]
