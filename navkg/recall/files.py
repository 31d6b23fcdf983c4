"""The notes that bear on some files: anchored there or naming them, and of those, on the lines in play."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from navkg.base import globs
from navkg.base.paths import reaches
from navkg.base.text import composed
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import DEFAULT_WEIGHT, Anchor, Hit, Note, hit
from navkg.project import Project
from navkg.recall.in_play import InPlay, Span, worded
from navkg.recall.in_play import Touch as Touch

# Beside `anchored_to`'s 4 for a symbol, 3 for a file, and 1 to 2 for a folder or a glob.
_EVIDENCE_IN_PLAY, _SYMBOL_IN_PLAY, _POINTED, NAMED_SCORE = 7.0, 6.0, 5.0, 2.0
_MAX_NAMING = 3
_MAX_ON_A_LONG_FILE = 3
_MIN_WORD_LENGTH = 4

Pointed = Callable[[], Mapping[str, str]]  # by a note's id, marks for its words that the conversation's prompts had


def on_files(cache: Cache, scope: Scope, targets: Sequence[str], *, named_too: bool = True) -> list[Hit]:
    """Most specific first. A note that only names a file by its path is a weaker match than one anchored to it."""
    from navkg.anchors.lookup import anchored_to  # a prompt names no file, and is spared it

    anchored = anchored_to(cache, scope, targets)
    if not named_too:
        return anchored
    paths = [target.partition("::")[0] for target in targets]
    ids = {note.id for note in anchored}
    naming = (hit(note, NAMED_SCORE) for note in _naming(cache, scope, paths) if note.id not in ids)
    return sorted([*anchored, *islice(naming, _MAX_NAMING)], key=lambda note: (-note.score, -_priority(cache, note)))


def on_touches(
    cache: Cache, scope: Scope, touches: Sequence[Touch], host_project: Project, pointed: Pointed = dict
) -> list[Hit]:
    """All the notes on the files, the best first, each with its reason in `why`. One that isn't called for scores 0."""
    from navkg.anchors.following.whereabouts import known_moves, placed
    from navkg.anchors.lookup import covered_targets

    paths = [touch.path for touch in touches]
    if not (notes := on_files(cache, scope, paths)):
        return []
    plays = {touch.path: InPlay(host_project, touch) for touch in touches}
    moves = known_moves(cache, paths)
    judged = []
    for note in notes:
        verdicts = []
        for path in (covered_targets(cache, note, paths) if paths[1:] else ()) or paths:
            anchors = [anchor for anchor in placed(note, moves) if composed(anchor.path) == composed(path)]
            verdicts.append((*_verdict(note, anchors, plays[path], pointed), plays[path].is_long))
        judged.append((note, *max(verdicts)))
    text = " ".join(play.words for play in plays.values()).lower() if notes[1:] else ""

    def shared_words(note: Note) -> int:
        words = set(re.findall(r"\w+", note.summary.lower()))
        return sum(len(word) >= _MIN_WORD_LENGTH and word in text for word in words)

    judged.sort(key=lambda one: (-one[1], -shared_words(one[0]), -_priority(cache, one[0]), one[0].type != "pitfall"))
    hits, loose = [], 0
    for note, score, reason, is_long in judged:
        is_loose = is_long and 0 < score < _SYMBOL_IN_PLAY and note.type != "constraint"
        if is_loose and (loose := loose + 1) > _MAX_ON_A_LONG_FILE:
            score, reason = 0, f"a long file brings {_MAX_ON_A_LONG_FILE} notes at most, beyond those on its lines"
        hits.append(note.replace(score=score, why=(reason,)))
    return sorted(hits, key=lambda note: not note.score)


def is_loose(note: Note) -> bool:
    """Whether a file brought it for none of its lines, and unasked."""
    is_broad = not any(anchor.symbol for anchor in note.anchors)
    return is_broad and note.type != "constraint" and isinstance(note, Hit) and note.score < _POINTED


def _verdict(note: Hit, anchors: Sequence[Anchor], play: InPlay, pointed: Pointed) -> tuple[float, str]:
    """A note's score for one file, in which it has these anchors, and the reason."""
    is_all_short = not (play.spans or play.is_long)
    if is_all_short and (anchors or not _is_pitfall_from_above(note, play.touch.path)):
        return note.score, f"it is on {play}, which is short" if anchors else f"it applies to {play}, which is short"
    places, is_elsewhere = list[Span](), bool(anchors)
    for anchor in anchors:
        symbol, evidence = play.symbol(anchor), play.evidence(anchor)
        if play.has(evidence):
            return _EVIDENCE_IN_PLAY, f"its evidence is in {play}"
        if play.has_changed_evidence(anchor):
            return _EVIDENCE_IN_PLAY, f"its evidence was changed, and the edit is in {play}"
        if play.has_symbol(anchor):
            return _SYMBOL_IN_PLAY, f"its symbol {anchor.symbol} is in {play}"
        places += evidence or symbol
        is_elsewhere &= bool(play.spans and symbol) and not play.has(symbol)
    where = f"it is about {worded(places)}" if places else "it is on no lines in particular"
    if is_elsewhere:
        return 0, f"{where}, outside {play}"
    if words := pointed().get(note.id):
        return _POINTED + note.score / 10, f"a prompt had its words {words}, and then came {play}"
    # A note with evidence is about those lines. To read past one of its names elsewhere is not to use it.
    has_evidence = any(anchor.evidence for anchor in anchors)
    if (is_all_short or play.spans) and (play.touch.edited or not has_evidence) and (shared := play.shared_words(note)):
        return note.score, f"it shares words ({', '.join(shared)}) with {play}"
    if not (play.spans or places or has_evidence) and (anchors or not all(anchor.watch for anchor in note.anchors)):
        return note.score, f"it is about {play}"  # anchored to the very file, or a rule that its author set on it
    return 0, f"{where}, and neither a prompt nor {play} bears on it"


def _is_pitfall_from_above(note: Note, path: str) -> bool:
    """Whether only a folder above the file's own brings it. Unlike a rule, a mistake is seldom about a whole tree."""
    if note.type != "pitfall":
        return False
    covering = [anchor for anchor in note.anchors if anchor.covers(path)]
    own = composed(path).rpartition("/")[0]
    return bool(covering) and all(
        anchor.watch and own.startswith(composed(anchor.path).rstrip("/") + "/") for anchor in covering
    )


def _priority(cache: Cache, note: Note) -> float:
    """Most files have no fact of an entity, and then the vocabulary stays unread."""
    return cache.vocabulary().priority(note) if note.entity else DEFAULT_WEIGHT


def _naming(cache: Cache, scope: Scope, paths: Sequence[str]) -> Iterator[Note]:
    rowids = (
        rowid
        for named, rowid in cache.naming_paths(scope, {key for path in paths for key in _keys(path)})
        if any(reaches(named, path) and ("*" not in named or globs.matches(named, path)) for path in paths)
    )
    return map(cache.by_rowid, dict.fromkeys(rowids))


def _keys(path: str) -> list[str]:
    """The file, the module that it is, and the folders above it.

    A lesson may leave out the first folders, but a bare name means a file only in the root.
    """
    parts = path.split("/")
    endings = [path, *("/".join(parts[start:]) for start in range(1, len(parts) - 1))]
    modules = [f"{ending.rpartition('.')[0]}." for ending in endings if "/" in ending]
    return [*endings, *modules, *("/".join(parts[:end]) + "/" for end in range(len(parts)))]
