"""Anchored memories against the code, or against a change to it, with the evidence for a person to judge."""

import difflib
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from navkg import globs
from navkg.anchors.check import BEST_TO_WORST, CHANGED, FRESH, Checker, overall
from navkg.anchors.doubt import judged
from navkg.anchors.lookup import anchored_to
from navkg.anchors.tree import PARSED_BYTES, Tree
from navkg.git.commits import Commit
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import ANCHORED_KINDS, Anchor, Note, anchor_text
from navkg.record import as_json, recast
from navkg.text import decode, with_lf

_MAX_DIFF_LINES = 400


class CheckedAnchor(Anchor):
    """`moved_to` is where its code is now, if elsewhere, and `line` where a symbol starts there.

    For changed code, `diff` and `commits` say how, where git still has the version that was pinned.
    """

    freshness: str
    moved_to: Anchor | None = None
    line: int | None = None
    diff: str | None = None
    commits: tuple[Commit, ...] = ()

    def to_json(self) -> dict[str, Any]:
        stored = super().to_json()
        found = {"moved_to": self.moved_to, "line": self.line, "diff": self.diff, "commits": self.commits}
        return {**stored, "freshness": self.freshness, **{key: as_json(value) for key, value in found.items() if value}}


class Verified(Note):
    """A memory with each anchor checked. Its own `freshness` is the worst of theirs."""

    anchors: tuple[CheckedAnchor, ...] = ()


class _Code(NamedTuple):
    """Where a symbol starts, and the anchored lines unless they are binary or too many to compare."""

    anchor: Anchor
    line: int | None
    lines: list[str] | None


def verify(tree: Tree, notes: Sequence[Note]) -> list[Verified]:
    """The worst first."""
    checker, found = Checker(tree), []
    for done, note in enumerate(notes):
        tree.project.progress("Checking anchors", done, len(notes))
        found.append(with_anchors(judged(checker, note), [explained(checker, anchor) for anchor in note.anchors]))
    if notes:
        tree.project.progress("Checking anchors", len(notes), len(notes))
    return sorted(found, key=lambda note: -BEST_TO_WORST.index(note.freshness or FRESH))


def with_anchors(note: Note, anchors: Sequence[CheckedAnchor]) -> Verified:
    freshness = overall(anchors, [anchor.freshness for anchor in anchors]) if anchors else None
    return recast(Verified, note, anchors=tuple(anchors), freshness=freshness)


def explained(checker: Checker, anchor: Anchor) -> CheckedAnchor:
    freshness, now = checker.check(anchor)
    checked = recast(CheckedAnchor, anchor, freshness=freshness)
    if freshness == FRESH or now is None:
        return checked
    code = _code(checker.tree, now)
    checked = checked.replace(moved_to=now if anchor_text(now) != anchor_text(anchor) else None, line=code.line)
    pinned = checker.past.as_pinned(anchor) if freshness == CHANGED else None
    if pinned is None:
        return checked
    return checked.replace(
        diff=_diff(_code(pinned, anchor), code), commits=tuple(checker.past.changes_since(pinned, anchor))
    )


def _code(tree: Tree, anchor: Anchor) -> _Code:
    data = tree.read(anchor.path) or b""
    text = with_lf(decode(data).text) if len(data) <= PARSED_BYTES else "\0"
    lines = text.removesuffix("\n").split("\n")
    if not anchor.symbol:
        return _Code(anchor, None, None if "\0" in text else lines)
    spans = [span for symbol in tree.symbols(anchor.path) if symbol.name == anchor.symbol for span in symbol.spans]
    own = [line for first, last in spans for line in lines[first - 1 : last]]
    return _Code(anchor, spans[0][0] if spans else None, own)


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
    """Each with only the anchors that the change disturbs. One that was pinned again along with it isn't."""
    checker = Checker(after)

    def disturbed(anchor: Anchor) -> CheckedAnchor | None:
        if anchor.symbol or anchor.fingerprint:
            if anchor.path not in changed:
                return None
            was = before.fingerprint(anchor.path, anchor.symbol)
            if was == after.fingerprint(anchor.path, anchor.symbol):
                return None
            # An anchor written by hand has no fingerprint: what it was about is the code before the change.
            anchor = anchor.replace(fingerprint=anchor.fingerprint or was)
        elif not any(globs.matches(anchor.path, path) for path in changed):
            return None
        checked = explained(checker, anchor)
        return None if checked.freshness == FRESH else checked

    notes = anchored_to(cache, scope.replace(kinds=ANCHORED_KINDS, live=True), sorted(changed))
    found = (with_anchors(note, list(filter(None, map(disturbed, note.anchors)))) for note in notes)
    return [judged(checker, note) for note in found if note.anchors]
