"""The memories that want a person's eye."""

from navkg.anchors.check import OUTDATED
from navkg.anchors.tree import WorkingTree
from navkg.anchors.verify import Verified, verify
from navkg.index.browse import is_stale
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Note
from navkg.record import recast
from navkg.upkeep.duplicates import alike

_MOST_PRESSING_FIRST = ("gone", "changed", "conflict", "duplicate", "stale")


class ReviewItem(Verified):
    """`reasons` has any of gone, changed, conflict, duplicate and stale; `others` the later memories like it."""

    reasons: tuple[str, ...] = ()
    others: tuple[Note, ...] = ()


def review_items(cache: Cache, scope: Scope) -> list[ReviewItem]:
    memories = cache.notes(scope.replace(kinds=("memory",), live=True), order="least trusted")
    checked = {
        note.id: note for note in verify(WorkingTree(cache.project), [note for note in memories if note.anchors])
    }
    pairs: dict[str, list[tuple[Note, str]]] = {}
    for first, second, conflicting in alike(memories):
        pairs.setdefault(first.id, []).append((second, "conflict" if conflicting else "duplicate"))
    found = []
    for memory in memories:
        note, others = checked.get(memory.id, memory), pairs.get(memory.id, [])
        holds = {reason for _, reason in others} | {note.freshness}.intersection(OUTDATED)
        if is_stale(note, cache.project.config.staleness_threshold_days):
            holds.add("stale")
        if reasons := tuple(reason for reason in _MOST_PRESSING_FIRST if reason in holds):
            found.append(recast(ReviewItem, note, reasons=reasons, others=tuple(other for other, _ in others)))
    return sorted(found, key=lambda note: _MOST_PRESSING_FIRST.index(note.reasons[0]))
