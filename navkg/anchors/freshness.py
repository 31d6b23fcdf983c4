"""Mark the notes that a read is about to show. While their files are unchanged, this parses nothing."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from navkg.base.hints import Any, TypeVar
from navkg.index.cache import Cache
from navkg.model import PRIVATE, USES, Hit, Note, follows_this_code, watched_source
from navkg.project import Project
from navkg.project.budget import OutOfTimeError

N = TypeVar("N", bound=Note)

_DOUBTED_WEIGHT = 0.5


def with_freshness(cache: Cache, notes: Iterable[N]) -> list[N]:
    """`notes` in the same order, those with anchors or a source having their `freshness`, `doubted` and `reason`."""
    return list(_checked(cache, notes))


def reranked_by_freshness(cache: Cache, hits: Sequence[Hit], limit: int, *, explain: bool = False) -> list[Hit]:
    """The first `limit` of `hits`, marked, once doubted ones have sunk to where half their score belongs.

    Pass more than `limit`, so that others can move up. Only the hits that could be shown are checked.
    """
    checked = _checked(cache, hits)
    shown: list[Hit] = []
    sinking: list[Hit] = []
    for found in hits:
        while sinking and sinking[0].score > found.score:
            shown.append(sinking.pop(0))
        if len(shown) >= limit:
            break
        found = next(checked)
        if found.doubted:
            reasons = (f"doubted: score × {_DOUBTED_WEIGHT}",) if explain else ()
            sinking.append(found.replace(score=found.score * _DOUBTED_WEIGHT, why=(*found.why, *reasons)))
        else:
            shown.append(found)
    return (shown + sinking)[:limit]


def may_have_left_source(project: Project, note: Note) -> bool:
    """False for nearly every note, at almost no cost. For the others, `doubt.source_doubt` says."""
    if not watched_source(note):
        return False
    from navkg.anchors.evidence.origin import is_known_to_hold

    return not is_known_to_hold(project, note)


def _checked(cache: Cache, notes: Iterable[N]) -> Iterator[N]:
    """One that there is no time to check stays unmarked, and `cache.unchecked` gets its id."""
    project = cache.project.code
    checkers: dict[str | None, Any] = {}
    for note in notes:
        if (note.anchors or USES in note.fields or may_have_left_source(project, note)) and follows_this_code(note):
            from navkg.anchors.check import Checker, tree_of
            from navkg.anchors.doubt import judged
            from navkg.anchors.stalls import Stalls

            cache.confirm()
            if note.personal not in checkers:
                code = project.for_personal_notes(PRIVATE) if note.personal else project
                warm = None if note.personal else cache.checker
                checkers[note.personal] = Stalls(warm or Checker(tree_of(code), quick=True))
            try:
                note = checkers[note.personal].attempt(note.id, partial(judged, note=note))
            except OutOfTimeError:
                cache.unchecked.add(note.id)
        yield note
