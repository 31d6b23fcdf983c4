"""Which anchors' code is now in another place, so that a question about that place finds their notes.

The answer is kept beside the cache with a stamp of each file that it rests on. While those hold, nothing is searched.
"""

from collections.abc import Sequence

from navkg.anchors.following.findings import Findings, Moves, Question
from navkg.anchors.memo import Memo
from navkg.index.cache import Cache
from navkg.model import GLOBAL, Anchor, Note
from navkg.project import Project

_SUBJECT = "whereabouts of anchors"


def known_moves(cache: Cache, targets: Sequence[str] | None = None) -> Moves:
    """At least those that bear on `targets`, each `PATH[::Symbol]` from the root; without any, all of them."""
    # Anchors of a source or a global note are about whatever project reads them, and a snapshot has no working tree.
    if type(cache.project.code) is not Project or cache.project.personal == GLOBAL:
        return {}
    asked = None if targets is None else tuple(targets)
    if asked not in cache.moves:
        mark = cache.anchors_mark()
        cache.moves[asked] = _current(cache, mark, asked) if mark else {}
    moves: Moves = cache.moves[asked]
    return moves


def last_known_moves(project: Project) -> Moves:
    """As the latest read left them, for a caller that checks each one itself."""
    moves: Moves = (Memo(project).get(_SUBJECT) or {}).get("moves", {})
    return moves


def placed(note: Note, moves: Moves) -> Sequence[Anchor]:
    """A note's anchors, each where its code is now."""
    if not moves:
        return note.anchors
    places = (moves.get((anchor.path, anchor.symbol, anchor.fingerprint)) for anchor in note.anchors)
    pairs = zip(note.anchors, places, strict=True)
    return [anchor.replace(path=place[0], symbol=place[1]) if place else anchor for anchor, place in pairs]


def _current(cache: Cache, mark: str, targets: Sequence[str] | None) -> Moves:
    memo, findings = Memo(cache.project.code), Findings()
    vars(findings).update(memo.get(_SUBJECT) or {})
    paths = None if targets is None else sorted({target.partition("::")[0] for target in targets})
    question, all_seen_at = Question(cache.project.code, paths), findings.all_seen_at
    written = findings.written(question)
    if mark != findings.mark or written or findings.due(question):
        from navkg.anchors.following.survey import Survey

        Survey(cache, findings).catch_up(mark, written, question)
    elif findings.all_seen_at == all_seen_at:
        return findings.moves
    memo.put(_SUBJECT, "", vars(findings))
    return findings.moves
