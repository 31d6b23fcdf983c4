"""Whether a memory may have become false, and why. The one owner of that rule."""

from typing import TypeVar

from navkg.anchors.check import GONE, OUTDATED, Checker, overall
from navkg.model import Note, anchor_text

N = TypeVar("N", bound=Note)


def judged(checker: Checker, note: N) -> N:
    """A note that has anchors, with its `freshness`, `doubted` and `reason`."""
    states = [checker.check(anchor)[0] for anchor in note.anchors]
    freshness = overall(note.anchors, states)
    reasons = (
        f"{anchor_text(anchor)} {'is gone' if state == GONE else 'changed'}"
        for anchor, state in zip(note.anchors, states, strict=True)
        if anchor.watch and state == freshness and state in OUTDATED
    )
    reason = next(reasons, None)
    return note.replace(freshness=freshness, doubted=reason is not None, reason=reason)
