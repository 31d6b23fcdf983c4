"""Anchored memories against the code, or against a change to it, with the evidence for a person to judge."""

import difflib
import os
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from navkg.anchors.check import BEST_TO_WORST, CHANGED, FRESH, Checker, overall, worst
from navkg.anchors.doubt import doubts, judged, name_doubt, source_doubt
from navkg.anchors.evidence.removed import Removed
from navkg.anchors.following.whereabouts import known_moves, last_known_moves, placed
from navkg.anchors.lookup import anchored_to
from navkg.anchors.tree import PARSED_BYTES, Tree, WorkingTree
from navkg.base.record import Record, as_json, recast
from navkg.base.text import composed, decode, with_lf
from navkg.git.commits import Commit
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import ANCHORED_KINDS, USES, Anchor, Note, anchor_text, texts_of

_MAX_DIFF_LINES = 400
_MANY_FILES = 8  # fewer are parsed in little more time than a fork takes
_MAX_HISTORIES = 50  # of the memories that one change affects: each costs several runs of git


class LostLine(Record):
    """A line of evidence that is no more, and the one that took its place, if any did."""

    before: str
    after: str | None = None


class CheckedAnchor(Anchor):
    """`moved_to` is where its code is now, if elsewhere, and `line` where a symbol starts there.

    For changed code, `diff` and `commits` say how, where git still has the version that was pinned.
    `reason` says why it puts its memory in doubt, and `lost` which evidence that cost.
    """

    freshness: str
    moved_to: Anchor | None = None
    line: int | None = None
    diff: str | None = None
    commits: tuple[Commit, ...] = ()
    reason: str | None = None
    lost: tuple[LostLine, ...] = ()

    def to_json(self) -> dict[str, Any]:
        stored = super().to_json()
        found = {name: getattr(self, name) for name in ("moved_to", "line", "diff", "commits", "reason", "lost")}
        return {**stored, "freshness": self.freshness, **{key: as_json(value) for key, value in found.items() if value}}


class Verified(Note):
    """A memory with each anchor checked. Its own `freshness` is the worst of theirs."""

    anchors: tuple[CheckedAnchor, ...] = ()


class _Code(NamedTuple):
    """Where a symbol starts, and the anchored lines unless they are binary or too many to compare."""

    anchor: Anchor
    line: int | None
    lines: list[str] | None


def verify(tree: Tree, notes: Sequence[Note], *, doubted: bool = False, history: bool = True) -> list[Verified]:
    """The worst first. With `doubted`, only those that are. Without `history`, only those have theirs."""
    checker, found = Checker(tree), []
    for done, note in enumerate(notes):
        tree.project.progress("Checking anchors", done, len(notes))
        in_full = (history and not doubted) or bool(judged(checker, note).doubted)
        if in_full or not doubted:
            found.append(with_doubts(checker, note, [explained(checker, anchor, in_full) for anchor in note.anchors]))
    if notes:
        tree.project.progress("Checking anchors", len(notes), len(notes))
    return sorted(found, key=lambda note: -BEST_TO_WORST.index(note.freshness or FRESH))


def with_doubts(checker: Checker, note: Note, anchors: Sequence[CheckedAnchor]) -> Verified:
    """The note with these anchors, each saying why it gives cause for doubt."""
    marked = []
    plain = tuple(recast(Anchor, anchor) for anchor in anchors)  # as the checker knows them
    for anchor, doubt in zip(anchors, doubts(checker, note.replace(anchors=plain)), strict=True):
        lost = tuple(LostLine(before=before, after=after or None) for before, after in doubt.lost) if doubt else ()
        marked.append(anchor.replace(reason=doubt.reason, lost=lost) if doubt else anchor)
    verified = with_anchors(note, marked)
    if reason := source_doubt(checker.tree, note) or (not verified.doubted and name_doubt(checker, note)):
        return verified.replace(freshness=worst([verified.freshness or FRESH, CHANGED]), doubted=True, reason=reason)
    return verified


def with_anchors(note: Note, anchors: Sequence[CheckedAnchor]) -> Verified:
    freshness = overall(anchors, [anchor.freshness for anchor in anchors]) if anchors else None
    reason = next((anchor.reason for anchor in anchors if anchor.reason), None)
    return recast(Verified, note, anchors=tuple(anchors), freshness=freshness, doubted=bool(reason), reason=reason)


def explained(checker: Checker, anchor: Anchor, history: bool = True) -> CheckedAnchor:
    freshness, now = checker.check(anchor)
    checked = recast(CheckedAnchor, anchor, freshness=freshness)
    if freshness == FRESH or now is None:
        return checked
    moved_to = now if anchor_text(now) != anchor_text(anchor) else None
    checked = checked.replace(moved_to=moved_to, line=_first_line(checker.tree, now))
    pinned = checker.past.as_pinned(anchor) if history and freshness == CHANGED else None
    if pinned is None:
        return checked
    diff = _diff(_code(pinned, anchor), _code(checker.tree, now))
    return checked.replace(diff=diff, commits=tuple(checker.past.changes_since(pinned, anchor)))


def _first_line(tree: Tree, anchor: Anchor) -> int | None:
    spans = tree.spans(anchor.path).get(anchor.symbol) if anchor.symbol else None
    return spans[0][0] if spans else None


def _code(tree: Tree, anchor: Anchor) -> _Code:
    data = tree.read(anchor.path) or b""
    text = with_lf(decode(data).text) if len(data) <= PARSED_BYTES else "\0"
    lines = text.removesuffix("\n").split("\n")
    if not anchor.symbol:
        return _Code(anchor, None, None if "\0" in text else lines)
    spans = tree.spans(anchor.path).get(anchor.symbol, ())
    own = [line for first, last in spans for line in lines[first - 1 : last]]
    return _Code(anchor, _first_line(tree, anchor), own)


def _diff(before: _Code, after: _Code) -> str | None:
    if before.lines is None or after.lines is None:
        return None
    starts = {"-": before.line or 1, "+": after.line or 1}

    def numbered_as_in_the_file(hunk: str) -> str:
        return re.sub(r"([-+])(\d+)", lambda match: f"{match[1]}{int(match[2]) + starts[match[1]] - 1}", hunk)

    names = f"a/{anchor_text(before.anchor)}", f"b/{anchor_text(after.anchor)}"
    diff = difflib.unified_diff(before.lines, after.lines, *names, lineterm="")
    lines = [numbered_as_in_the_file(line) if line.startswith("@@") else line for line in diff]
    more = [f"… and {len(lines) - _MAX_DIFF_LINES:,} more lines"] if len(lines) > _MAX_DIFF_LINES else []
    return "\n".join(lines[:_MAX_DIFF_LINES] + more)


def affected(cache: Cache, scope: Scope, changed: Collection[str], before: Tree, after: Tree) -> list[Verified]:
    """Each with only the anchors that the change disturbs. One that was pinned again along with it isn't.

    A change elsewhere disturbs an anchor too, if it takes away the last of something that the memory rests on.
    An imported memory is affected by a change to the passage that it came from.
    """
    checker, targets, touched = Checker(after), sorted(changed), set(map(composed, changed))
    moves = known_moves(cache, targets) if isinstance(after, WorkingTree) else last_known_moves(after.project)

    def differs(place: Anchor) -> bool:
        code = place.path, place.symbol
        return composed(place.path) in touched and before.fingerprint(*code) != after.fingerprint(*code)

    def disturbed(anchor: Anchor, now: Anchor) -> CheckedAnchor | None:
        if anchor.symbol or anchor.fingerprint:
            if not (place := next(filter(differs, (anchor, now)), None)):
                return None
            was = before.fingerprint(place.path, place.symbol)
            # An anchor written by hand has no fingerprint: what it was about is the code before the change.
            anchor = anchor.replace(fingerprint=anchor.fingerprint or was)
        elif not any(map(anchor.covers, changed)):
            return None
        checked = explained(checker, anchor, len(found) < _MAX_HISTORIES)
        return None if checked.freshness == FRESH else checked

    scope = scope.replace(kinds=ANCHORED_KINDS, live=True)
    found: dict[str, Verified] = {}
    readings = ({}, moves) if moves else (moves,)
    notes = {note.id: note for known in readings for note in anchored_to(cache, scope, targets, known)}
    _prepare([anchor for note in notes.values() for anchor in note.anchors], touched, before, after)
    # Where an anchor has no evidence, it is recovered with the help of the note's file.
    after.load(note.path for note in notes.values() if note.path and not all(one.evidence for one in note.anchors))
    for note in notes.values():
        places = zip(note.anchors, placed(note, moves), strict=True)
        if anchors := list(filter(None, (disturbed(anchor, now) for anchor, now in places if anchor.watch))):
            found[note.id] = with_doubts(checker, note, anchors)
    others = [other for other in cache.anchored(scope) if other.id not in found]
    others = [other for other in others if any(anchor.evidence or anchor.names for anchor in other.anchors)]
    if others:
        others = Removed(changed, before, after).disturbing(others)
    earlier = Checker(before)
    for other in others:
        if judged(checker, other).doubted and not judged(earlier, other).doubted:
            now = with_doubts(
                checker, other, [explained(checker, anchor, len(found) < _MAX_HISTORIES) for anchor in other.anchors]
            )
            found[other.id] = with_anchors(other, [anchor for anchor in now.anchors if anchor.reason])
    return list(({rule.id: rule for rule in _withdrawn(cache, scope, changed, before, after)} | found).values())


def _prepare(anchors: list[Anchor], touched: set[str], *trees: Tree) -> None:
    """Parse the touched files that are pinned. Of many, a child takes the last first, and leaves them in the memo."""
    pinned = {(anchor.path, not anchor.symbol) for anchor in anchors if anchor.fingerprint and anchor.watch}
    paths = sorted(touched.intersection(path for path, _ in pinned))
    for tree in trees:
        tree.expected.update(anchor.path for anchor in anchors if anchor.evidence or anchor.fingerprint)
        tree.load({anchor.path for anchor in anchors if anchor.path in touched})

    def parse(in_order: list[str]) -> None:
        for path, tree in product(in_order, trees):
            stored = tree.memo.stored
            if (path, False) in pinned and tree.fingerprints(path) and tree.memo.stored > stored:
                tree.spans(path)  # like the whole file's fingerprint, cheap while its symbols are at hand
            if (path, True) in pinned:
                tree.fingerprint(path, None)

    in_a_child = trees[0].project.in_a_child
    wait = in_a_child(lambda: parse(paths[::-1]))[0] if in_a_child and len(paths) >= _MANY_FILES else None
    parse(paths)
    if wait:
        wait()


def _withdrawn(cache: Cache, scope: Scope, changed: Collection[str], before: Tree, after: Tree) -> Iterator[Verified]:
    """The imported memories whose passage the change takes from their source, or from the file beside it; and
    those whose code it takes away."""
    folders = {posixpath.dirname(path) for path in changed}
    for source in sorted(source for source in cache.field_values("source") if posixpath.dirname(source) in folders):
        for rule in cache.with_field(scope, "source", source):
            if (reason := source_doubt(after, rule)) and not source_doubt(before, rule):
                yield with_anchors(rule, ()).replace(freshness=CHANGED, doubted=True, reason=reason)
    rules, earlier, later = cache.with_field(scope, USES), Checker(before), Checker(after)
    paths = sorted(changed) if rules else []
    old = b"\n".join([*map(os.fsencode, paths), *filter(None, before.read_many(paths))]).lower()
    for rule in (rule for rule in rules if any(name.lower().encode() in old for name in texts_of(rule, USES))):
        if (reason := name_doubt(later, rule)) and not name_doubt(earlier, rule):
            yield with_anchors(rule, ()).replace(freshness=CHANGED, doubted=True, reason=reason)
