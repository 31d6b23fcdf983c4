"""Anchored memories, and how their code stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from navkg.anchors.check import BEST_TO_WORST, CHANGED, FRESH, GONE, MOVED, OUTDATED
from navkg.base.secrets import withheld
from navkg.base.text import shortened
from navkg.context.formats import label, percent
from navkg.model import Note, anchor_text, excluded_text
from navkg.render.notes import plural

if TYPE_CHECKING:  # a capture prints its evidence, and has no use for these
    from navkg.anchors.evidence.suggest import Suggested
    from navkg.anchors.undone import Undone
    from navkg.anchors.verify import CheckedAnchor, Verified
    from navkg.upkeep.review import ReviewItem

_MAX_COMMITS = 3
_MAX_CHANGED_LINES = 6
_LINE_CHARACTERS = 160
_MAX_IN_COMMIT = 10
_REASONS = {
    "gone": "its code is gone",
    "changed": "its code or source has changed",
    "conflict": "another memory may contradict it",
    "duplicate": "another memory may repeat it",
    "ineffective": "it is shown often, and may not work",
    "stale": "nobody has validated it lately",
}


def anchor_state(anchor: CheckedAnchor) -> str:
    """One line on what happened to an anchor's code."""
    place = f" to {anchor_text(anchor.moved_to)}" if anchor.moved_to else ""
    wording = {
        FRESH: "",
        MOVED: f" moved{place}",
        CHANGED: f" changed{place and ', and moved' + place}",
        GONE: " is gone",
    }
    return anchor_text(anchor) + excluded_text(anchor) + wording[anchor.freshness]


def doubted_first(notes: Sequence[Verified]) -> list[Verified]:
    return sorted(notes, key=lambda note: not note.doubted)


def why_doubted(anchor: CheckedAnchor) -> list[str]:
    """The evidence before and after; or the name that is gone; or, with nothing to go by, the start of the change."""
    if anchor.lost:
        pairs = ((("-", lost.before), ("+", lost.after)) for lost in anchor.lost)
        return [f"{sign} {line}" for pair in pairs for sign, line in pair if line]
    if not anchor.reason or not anchor.reason.startswith(anchor_text(anchor)):
        return [anchor.reason] if anchor.reason else []
    from navkg.anchors.evidence.picking import is_secret

    changes = [line for line in (anchor.diff or "").split("\n")[2:] if line.startswith(("-", "+"))]
    shown = [line for line in changes if line[1:].strip() and not is_secret(line)]
    lines = [f"{line[0]} {shortened(line[1:].strip(), _LINE_CHARACTERS)}" for line in shown]
    more = len(lines[_MAX_CHANGED_LINES:])
    return lines[:_MAX_CHANGED_LINES] + [f"… and {plural(more, 'more changed line')}"] * (more > 0)


def verified(notes: Sequence[Verified], executed: bool, only_doubted: bool = False) -> str:
    if not notes:
        return (
            "No memory is doubted." if only_doubted else "No memory has an anchor; `navkg anchor suggest` offers some."
        )
    lines = []
    for note in doubted_first(notes):
        lines.append(f"{note.freshness:<8} {note.id}  {shortened(note.summary, 90)}{' [doubted]' * note.doubted}")
        lines += [f"{'':<9}{line}" for line in _all_evidence(note)]
    counts = Counter(note.freshness for note in notes)
    lines += ["", ", ".join(f"{counts[state]:,} {state}" for state in BEST_TO_WORST if counts[state])]
    doubted = sum(note.doubted for note in notes)
    if doubted or any(counts[state] for state in OUTDATED):
        lines[-1] += f"; {doubted:,} doubted" if doubted else "; none doubted"
    if moved := sum(anchor.moved_to is not None for note in notes for anchor in note.anchors):
        anchors = plural(moved, "moved anchor")
        lines.append(f"Updated {anchors}." if executed else f"`navkg verify --execute` updates {anchors}.")
    if doubted:
        lines.append("`navkg review` goes through those that may no longer hold; `navkg confirm ID` pins one again.")
    return "\n".join(lines)


def in_commit(notes: Sequence[Verified]) -> list[str]:
    """For the pre-commit check. A memory whose evidence holds is not worth a word, unless its anchor has moved."""
    notes = [note for note in doubted_first(notes) if note.doubted or note.freshness == MOVED]
    if not notes:
        return []
    lines = [f"navkg: this commit changes code that {plural(len(notes), 'memory is', 'memories are')} about:"]
    for note in notes[:_MAX_IN_COMMIT]:
        lines.append(f"- {note.id}: {shortened(note.summary, 100)}")
        lines += [f"    {note.reason}"] if note.reason and not note.anchors else []
        for anchor in note.anchors:
            lines += [f"    {anchor_state(anchor)}", *(f"      {line}" for line in withheld(why_doubted(anchor)))]
    if len(notes) > _MAX_IN_COMMIT:
        lines.append(f"- and {len(notes) - _MAX_IN_COMMIT:,} more")
    if any(note.doubted for note in notes):
        return [*lines, "Check them with `navkg review`. They don't block the commit."]
    return [*lines, "`navkg verify --execute` updates their anchors. They don't block the commit."]


def undone_in_commit(fixes: Sequence[Undone]) -> list[str]:
    from navkg.anchors.undone import wording

    lines = [f"navkg: this commit undoes {plural(len(fixes), 'fix', 'fixes')}, so `navkg diff --check` will fail:"]
    for fix in fixes[:_MAX_IN_COMMIT]:
        lines += [f"- {fix.id}: {shortened(fix.summary, 200)}", *(f"    {line}" for line in wording(fix))]
    return [*lines, "If that is meant, run `navkg confirm ID` or `navkg resolve ID`."] if fixes else []


def anchor_lines(note: Note) -> list[str]:
    """Each anchor, with what the memory rests on there."""
    lines = []
    for anchor in note.anchors:
        remark = " (no evidence, so any change doubts it)" if anchor.fingerprint and not anchor.evidence else ""
        remark = f" (fixed in {', '.join(anchor.fix)})" if anchor.fix else remark
        lines.append(f"  {anchor_text(anchor)}{excluded_text(anchor)}{remark if anchor.watch else ' (not watched)'}")
        lines += [f"    | {line}" for line in anchor.evidence] + [f"    - {line}" for line in anchor.removed]
    return lines or ["  (no anchors)"]


def evidence_below(note: Note) -> str:
    """For the end of a report on a note that was just pinned."""
    return "".join(f"\n{line}" for line in anchor_lines(note)) if note.anchors else ""


def suggested(notes: Sequence[Suggested], executed: bool) -> str:
    if not notes:
        return "No memory names code that it isn't anchored to."
    lines = []
    for note in notes:
        lines += [
            f"{note.id}  {shortened(note.summary, 90)}",
            *(f"  + {anchor_text(anchor)}" for anchor in note.suggested),
            *([f"  doubted: {note.reason}"] if note.doubted else []),
        ]
    added = f"Added {plural(sum(len(note.suggested) for note in notes), 'anchor')}."
    return "\n".join([*lines, added if executed else "Nothing was changed; pass --execute, or use `navkg anchor add`."])


def review_item(note: ReviewItem, body: str) -> str:
    if note.idle_since:
        return f"{label(note)} {note.id}: in progress, and untouched since {note.idle_since}\n  {note.summary}"
    facts = f"{percent(note)}, validated {note.last_validated or 'never'}"
    return "\n".join(
        [
            f"{label(note)} {note.id} ({facts}): {'; '.join(_REASONS[reason] for reason in note.reasons)}",
            f"  {note.summary}",
            *(f"  | {line}" for line in shortened(body, 1_000).splitlines()),
            *(f"  {line}" for line in _all_evidence(note)),
            *([f"  step up: {note.step_up}"] if note.step_up else []),
            *(f"  other: {other.id} ({other.created or 'undated'})  {other.summary}" for other in note.others),
        ]
    )


def _all_evidence(note: Verified) -> list[str]:
    """A reason that no anchor gives is about the source of an imported memory."""
    lines = [line for anchor in note.anchors for line in _evidence(anchor)]
    if note.doubted and all(anchor.reason != note.reason for anchor in note.anchors):
        is_about_source = str(note.fields.get("source")) in str(note.reason)
        return [f"{note.reason}{'; `navkg import` updates a memory whose line was edited' * is_about_source}", *lines]
    return lines


def _evidence(anchor: CheckedAnchor) -> list[str]:
    if not anchor.reason:
        holds = ", but its evidence holds" if anchor.watch else ", and is not watched"
        return [
            anchor_state(anchor) + holds * (anchor.freshness in OUTDATED and bool(anchor.symbol or anchor.fingerprint))
        ]
    commits = [
        f"  {commit.id[:8]} {commit.date[:10]} {commit.author}: {shortened(commit.subject, 72)}"
        for commit in anchor.commits[:_MAX_COMMITS]
    ]
    if len(anchor.commits) > _MAX_COMMITS:
        commits.append(f"  and {plural(len(anchor.commits) - _MAX_COMMITS, 'earlier commit')}")
    remedy = ["  `navkg anchor add ID PATH` and then `anchor remove` move it"] * (anchor.freshness == GONE)
    return [anchor_state(anchor), *commits, *(f"  {line}" for line in why_doubted(anchor)), *remedy]
