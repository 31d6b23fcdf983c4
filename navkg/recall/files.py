"""The notes that bear on some files: anchored there or naming them, and of those, on the lines in play."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from navkg.anchors.following.whereabouts import known_moves, placed
from navkg.anchors.lookup import anchored_to, covered_targets
from navkg.base import globs
from navkg.base.paths import reaches
from navkg.base.text import composed
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.shown import TIDYING, word_marks
from navkg.model import DEFAULT_WEIGHT, Anchor, Hit, Note, hit, last_name
from navkg.project import Project
from navkg.recall.in_play import InPlay, around, worded
from navkg.recall.in_play import Touch as Touch

# Beside `anchored_to`'s 4 for a symbol, 3 for a file, and 1 to 2 for a folder or a glob.
_EVIDENCE_IN_PLAY, _SYMBOL_IN_PLAY, _POINTED, NAMED_SCORE = 7.0, 6.0, 5.0, 2.0
_MAX_NAMING = 3
_MAX_ON_A_LONG_FILE = 3
_FEW_USES = 3
_SUBJECT_WORDS = 4  # with which a summary begins
_MIN_WORD_LENGTH = 4
_LISTS = (".json", ".toml", ".xml")  # such as package.json, which work of any kind reads
_PASSING = "that read is mostly of other code"

# By a note's id, marks for its words that the conversation's prompts had. None where there has been no prompt.
Pointed = Callable[[], Mapping[str, str] | None]
_Claim = tuple[float, str, str]  # what the lines alone say: a score, its reason, and any doubt about that


def on_files(cache: Cache, scope: Scope, targets: Sequence[str]) -> list[Hit]:
    """Most specific first. A note that only names a file by its path is a weaker match than one anchored to it."""
    anchored = anchored_to(cache, scope, targets)
    paths = [target.partition("::")[0] for target in targets]
    ids = {note.id for note in anchored}
    naming = (hit(note, NAMED_SCORE) for note in _naming(cache, scope, paths) if note.id not in ids)
    return sorted([*anchored, *islice(naming, _MAX_NAMING)], key=lambda note: (-note.score, -_priority(cache, note)))


def on_touches(
    cache: Cache, scope: Scope, touches: Sequence[Touch], host_project: Project, pointed: Pointed
) -> list[Hit]:
    """All the notes on the files, the best first, each with its reason in `why`. One that isn't called for scores 0."""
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
            claim = _claim(note, anchors, plays[path])
            if claim[0] and (pointed() or {}).get(TIDYING) and _is_only_passed(note, anchors, plays[path]):
                claim = (*claim[:2], "the work is only tidying")
            verdicts.append((*_verdict(note, claim, plays[path], pointed), plays[path].is_long))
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


def _claim(note: Hit, anchors: Sequence[Anchor], play: InPlay) -> _Claim:
    """`anchors` are the note's in this file."""
    if any(map(play.has_changed_evidence, anchors)):
        return _EVIDENCE_IN_PLAY, f"its evidence was changed, and the edit is in {play}", ""
    if not (play.spans or play.is_long):
        return _claim_on_a_short_file(note, anchors, play)
    lines = [line for anchor in anchors for line in play.evidence(anchor)]
    evidence = list(map(around, lines))
    if here := [around(line) for line in lines if play.has_evidence_at(line)]:
        # The evidence of a note on a whole file may be scattered, and one line of it is often an import.
        is_meant = here == evidence or any(anchor.symbol for anchor in anchors) or any(map(play.is_aimed_at, here))
        return _EVIDENCE_IN_PLAY, f"its evidence is in {play}", "" if is_meant else _PASSING
    if anchor := next(filter(play.has_symbol, anchors), None):
        return _SYMBOL_IN_PLAY, f"its symbol {anchor.symbol} is in {play}", ""
    places = evidence or [place for anchor in anchors for place in play.symbol(anchor)]
    where = f"it is about {worded(places)}" if places else "it is on no lines in particular"
    if play.spans and anchors and all((own := play.symbol(anchor)) and not play.has(own) for anchor in anchors):
        return 0, f"{where}, outside {play}", ""
    # A note with evidence is about those lines. To read past one of its names elsewhere is not to use it.
    has_evidence = any(anchor.evidence for anchor in anchors)
    if play.spans and (play.touch.edited or not has_evidence) and (shared := play.shared_words(note)):
        is_aimed = play.touch.edited or (len(shared) > 1 and any(map(play.is_aimed_at, play.places_of(shared))))
        return note.score, f"it shares words ({', '.join(shared)}) with {play}", "" if is_aimed else _PASSING
    if play.spans and evidence and not any(anchor.symbol for anchor in anchors):
        return 0, f"{where}, outside {play}", ""
    if not (play.spans or places or has_evidence) and (anchors or not all(anchor.watch for anchor in note.anchors)):
        # It is anchored to the very file, or is a rule that its author set on it.
        is_stray = anchors and note.type == "pitfall"
        return note.score, f"it is on {play}", "a pitfall is seldom about all of a long file" if is_stray else ""
    return 0, where, f"neither a prompt nor {play} bears on it"


def _claim_on_a_short_file(note: Hit, anchors: Sequence[Anchor], play: InPlay) -> _Claim:
    if anchors:
        is_one_entry = play.touch.path.endswith(_LISTS) and all(anchor.evidence for anchor in anchors)
        doubt = "it is about one of many entries" if is_one_entry and not play.touch.edited else ""
        return note.score, f"it is on {play}, which is short", doubt
    # Unlike a rule, a mistake is seldom about all of a folder.
    is_broad = note.type == "pitfall" and any(one.watch and one.covers(play.touch.path) for one in note.anchors)
    is_stray = is_broad and len(play.shared_words(note)) < (1 if play.touch.edited else 2)
    return note.score, f"it applies to {play}, which is short", "few of its words are there" if is_stray else ""


def _is_only_passed(note: Hit, anchors: Sequence[Anchor], play: InPlay) -> bool:
    """Tidying bears on a lesson about code where it edits that lesson's very lines. A rule may be about style."""
    is_a_lesson = note.type not in ("constraint", "pattern") and any(anchor.watch for anchor in note.anchors)
    return is_a_lesson and play.is_code and not any(map(play.edits, anchors))


def _verdict(note: Hit, claim: _Claim, play: InPlay, pointed: Pointed) -> tuple[float, str]:
    """A note's score for one file, and the reason. The prompts settle what the lines leave in doubt."""
    score, reason, doubt = claim
    if not doubt or (score and pointed() is None):
        return score, reason
    if not (words := (pointed() or {}).get(note.id)):
        return 0, f"{reason}, but {doubt}, and no prompt points to it" if score else f"{reason}, and {doubt}"
    if _singles_out(words, note, play):
        return max(score, _POINTED + note.score / 10), f"a prompt had its words {words}, and then came {play}"
    return 0, f"{reason}, and what a prompt had of it ({words}) is too common"


def _singles_out(marks: str, note: Note, play: InPlay) -> bool:
    """One word must name the note's symbol, or be rare in the file."""
    from navkg.prose.words import split, terms

    names = [last_name(anchor.symbol or "") for anchor in note.anchors]
    if any(word_marks(terms(name)[:1]) == marks for name in names):
        return True
    # The words of the path show why the file was opened, and not that the note matters.
    had = set(marks.split()) - {word_marks([term]).strip() for term in terms(play.touch.path)}
    words = [word for word in split(note.summary) if set(word_marks(terms(word)).split()) & had]
    is_one = len(had) == 1
    is_broad = all(anchor.path != play.touch.path for anchor in note.anchors)
    if not had or (words and is_broad and not _is_its_subject(words, note, is_one)):
        return False
    return not (is_one and words) or play.uses(words[0]) <= _FEW_USES


def _is_its_subject(words: Sequence[str], note: Note, is_one: bool) -> bool:
    """A note on a folder meets every prompt, so stock words won't do, nor will one stray word."""
    from navkg.prose.shop_talk import SHOP_TALK
    from navkg.prose.words import split, terms
    from navkg.search.cues import is_identifier

    own = [word for word in words if not SHOP_TALK.issuperset(terms(word))]
    return any(not is_one or is_identifier(word) or word in split(note.summary)[:_SUBJECT_WORDS] for word in own)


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
