"""How far a memory is trusted, over time: confirming, decaying and pruning."""

from collections.abc import Sequence

from navkg.anchors.check import Checker
from navkg.anchors.doubt import missing_names, source_doubt
from navkg.anchors.tree import WorkingTree
from navkg.base import checks
from navkg.base.dates import day_number, today
from navkg.base.errors import InvalidInputError
from navkg.base.record import recast
from navkg.index.scope import Scope
from navkg.model import GLOBAL, SOURCE_LINES, UNWATCHED, USES, Entry, Note, texts_of
from navkg.write.graph_only import move_into_file
from navkg.write.retire import resolve
from navkg.write.writer import Writer

LOW_CONFIDENCE = 0.3
HIGH_CONFIDENCE = 0.7
_BOOST = 0.05


class Decayed(Note):
    """A memory with its confidence after decay, and the one before."""

    previous_confidence: float


def confirm(notes: Sequence[tuple[Writer, Entry]]) -> list[str]:
    """Their paths. They share what is read of the code."""
    checkers = {writer: Checker(WorkingTree(writer.project.code)) for writer in {writer for writer, _ in notes}}
    for writer, note in notes:
        checkers[writer].tree.expected.update(
            anchor.path for anchor in note.anchors if anchor.fingerprint or anchor.symbol
        )
    return [_confirm(writer, note, checkers[writer]) for writer, note in notes]


def _confirm(writer: Writer, note: Entry, checker: Checker) -> str:
    if note.resolved:
        raise InvalidInputError(f"{note.id} is resolved; `navkg reopen {note.id}` brings it back")
    path = move_into_file(writer, note)
    writer.set_values(
        path, {"confidence": round(min(1.0, (note.confidence or 0) + _BOOST), 4), "last_validated": today()}
    )
    if source_doubt(checker.tree, note):  # from now on it stands without its source
        writer.set_values(path, {SOURCE_LINES: UNWATCHED})
    if missing := missing_names(checker, note):
        writer.set_values(path, {USES: [name for name in texts_of(note, USES) if name not in missing] or None})
    if note.anchors and writer.project.personal != GLOBAL:
        from navkg.write.anchoring import pin_again  # all that picks evidence, which `health` can skip

        pin_again(writer, note, path, checker)
    return path


def decay(writer: Writer, rate: float) -> list[Decayed]:
    checks.checked_fraction("the rate", rate)

    def worn(date: str) -> float:
        # Rounded on one fixed scale, so the steps of daily runs add up to exactly one weekly step.
        return round(rate * day_number(date) / 7, 4)

    decayed = []
    for note in _unprotected(writer):
        since = max(note.last_decayed or "", note.last_validated or "")
        before = note.confidence or 0.0
        after = round(max(0.0, before - worn(today()) + worn(since)), 4) if since else before
        if after < before and _lower(writer, note, after):
            decayed.append(recast(Decayed, note, confidence=after, previous_confidence=before))
    return decayed


def prune(writer: Writer, threshold: float) -> list[Note]:
    threshold = checks.checked_fraction("the threshold", threshold)
    weak = [note for note in _unprotected(writer) if (note.confidence or 0) < threshold]
    paths = [resolve(writer, note, reason=f"Pruned at confidence {note.confidence:g}") for note in weak]
    return [*weak] if writer.dry_run else [writer.note_at(path) for path in paths]


def _unprotected(writer: Writer) -> list[Entry]:
    """A constraint holds until someone resolves it, however old it is."""
    live = writer.cache.notes(Scope(kinds=("memory",), live=True), order="id")
    return [note for note in live if note.type != "constraint"]


def _lower(writer: Writer, note: Entry, confidence: float) -> bool:
    """Whether it was done. A note that can't be edited costs that note only."""
    if broken := next((problem for problem in note.problems if problem.fatal), None):
        writer.project.warn(f"{note.path}:{broken.line}: skipped, because {broken.message}")
        return False
    try:
        writer.set_values(move_into_file(writer, note), {"confidence": confidence, "last_decayed": today()})
    except InvalidInputError as error:
        writer.project.warn(f"{note.id} is skipped: {error}")
        return False
    return True
