"""The notes that bear on some files: anchored there or naming them, those on the lines in hand first."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from navkg.base import globs
from navkg.base.record import Record
from navkg.base.text import composed, decode, with_lf
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import DEFAULT_WEIGHT, Anchor, Hit, Note, hit
from navkg.project import Project

# Beside `anchored_to`'s 4 for a symbol, 3 for a file, and 1 to 2 for a folder or a glob.
_TOUCHED_SYMBOL, _OTHER_SYMBOL, NAMED_SCORE = 5.0, 2.5, 2.0
_MAX_NAMING = 3
_CHARACTERS_COMPARED = 20_000
_MIN_WORD_LENGTH = 4


class Touch(Record):
    """A file that a tool read or edited. `lines` are those read, and `text` is what an edit put in, where known."""

    path: str
    lines: tuple[int, int] | None = None
    text: str = ""
    edited: bool = False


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


def on_touches(cache: Cache, scope: Scope, touches: Sequence[Touch], host_project: Project) -> list[Hit]:
    """The same, with the symbols that were touched first. Of equally specific notes, that with more of their words."""
    notes = on_files(cache, scope, [touch.path for touch in touches])
    if len(notes) < 2:
        return notes
    touched = {touch.path: _touched(host_project, touch) for touch in touches}
    text = " ".join(text for _, text in touched.values())[:_CHARACTERS_COMPARED].lower()
    spans = {composed(path): lines for path, (lines, _) in touched.items() if lines}
    if (cache.project is host_project or cache.project.personal) and spans:
        from navkg.anchors.following.whereabouts import known_moves, placed

        moves = known_moves(cache, [touch.path for touch in touches])
        notes = [
            note.replace(score=_by_lines(host_project, placed(note, moves), spans) or note.score) for note in notes
        ]

    def shared_words(note: Note) -> int:
        return sum(
            len(word) >= _MIN_WORD_LENGTH and word in text for word in set(re.findall(r"\w+", note.summary.lower()))
        )

    return sorted(
        notes, key=lambda note: (-note.score, -shared_words(note), -_priority(cache, note), note.type != "pitfall")
    )


def _priority(cache: Cache, note: Note) -> float:
    """Most files have no fact of an entity, and then the vocabulary stays unread."""
    return cache.vocabulary().priority(note) if note.entity else DEFAULT_WEIGHT


def _naming(cache: Cache, scope: Scope, paths: Sequence[str]) -> Iterator[Note]:
    rowids = (
        rowid
        for named, rowid in cache.naming_paths(scope, {key for path in paths for key in _keys(path)})
        if "*" not in named or any(globs.matches(named, path) for path in paths)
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


def _touched(project: Project, touch: Touch) -> tuple[tuple[int, int] | None, str]:
    """The first and last line, unless it was the whole file, and their text."""
    try:
        with open(project.path(touch.path), "rb") as file:
            source = with_lf(decode(file.read(1024 * 1024)).text)
    except OSError:
        return None, touch.text
    if written := with_lf(touch.text).strip():
        first = source.count("\n", 0, at) + 1 if (at := source.find(written)) >= 0 else 0
        return (first, first + written.count("\n")) if first else None, written
    if touch.lines:
        return touch.lines, "\n".join(source.split("\n")[touch.lines[0] - 1 : touch.lines[1]])
    return None, source


def _by_lines(project: Project, anchors: Sequence[Anchor], touched: dict[str, tuple[int, int]]) -> float | None:
    """For a note whose anchors in the touched files are all symbols."""
    anchors = [anchor for anchor in anchors if composed(anchor.path) in touched]
    if not any(anchor.symbol for anchor in anchors):
        return None
    from navkg.anchors.tree import WorkingTree

    tree = WorkingTree(project)
    for anchor in anchors:
        first, last = touched[composed(anchor.path)]
        if any(start <= last and first <= end for start, end in tree.spans(anchor.path).get(anchor.symbol or "", ())):
            return _TOUCHED_SYMBOL
    return _OTHER_SYMBOL if all(anchor.symbol for anchor in anchors) else None
