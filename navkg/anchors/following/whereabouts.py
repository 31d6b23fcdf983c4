"""Which anchors' code is now in another place, so that a question about that place finds their notes.

The answer is kept beside the cache with a stamp of each file that it rests on. The state of the whole code would cost
every file hook a run of git, so it is asked for only where lost code may be in the files in question.
"""

import marshal
import os
from binascii import crc32
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from navkg.anchors.memo import Memo
from navkg.anchors.state import file_stamp, history_stamp
from navkg.base import globs
from navkg.base.errors import InvalidInputError
from navkg.index.cache import Cache
from navkg.index.scope import EVERYTHING
from navkg.model import GLOBAL, Anchor, Note, last_name
from navkg.project import Project
from navkg.project.budget import OutOfTimeError

if TYPE_CHECKING:
    from navkg.anchors.tree import WorkingTree

Moves = dict[tuple[str, str | None, str | None], tuple[str, str | None]]  # by path, symbol and fingerprint

_SUBJECT = "moves of anchors"
_PARSED_UNASKED = 100  # of more files than this, those that still hold their symbols' names wait until they matter


def known_moves(cache: Cache, targets: Sequence[str] | None = None) -> Moves:
    """At least those that bear on `targets`, each `PATH[::Symbol]` from the root; without any, all of them."""
    # Anchors of a source or a global note are about whatever project reads them, and a snapshot has no working tree.
    if type(cache.project.code) is not Project or cache.project.personal == GLOBAL:
        return {}
    asked = None if targets is None else tuple(targets)
    if asked not in cache.moves:
        paths = None if asked is None else {target.partition("::")[0] for target in asked}
        cache.moves[asked] = _Survey(cache, paths).moves() if cache.has_anchors() else {}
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


class _Known:
    """What is kept between calls. A `path` is one that notes are anchored to."""

    def __init__(self) -> None:
        self.moves: Moves = {}
        self.notes_mark: str | None = None
        self.history = ""
        self.stamps: dict[str, int] = {}  # of the files that all this rests on
        # By path, its anchors as a number and the files that they rest on. Packed, since a warm read needs none.
        self.looked_at = marshal.dumps({})
        self.unfinished: set[str] = set()  # paths that there was no time for
        self.lost: set[str] = set()  # paths with code that wasn't found
        # Paths that are lost or unparsed, with the names that a file must have to matter to them; "" if any file may.
        self.waiting: dict[str, str] = {}
        self.ruled_out: dict[str, int] = {}  # the stamps of files in which no waiting code is


class _Survey:
    """Brings what is known up to date for a read that asks about some files, or with None about all."""

    def __init__(self, cache: Cache, asked: set[str] | None) -> None:
        self._cache, self._project = cache, cache.project.code
        self._root = os.path.join(self._project.root, "")
        self._is_wide = asked is None or any(os.path.isdir(self._root + path) for path in asked)
        self._asked = {path: file_stamp(self._root + path) for path in asked or ()}
        self._memo, self._known = Memo(self._project), _Known()
        vars(self._known).update(self._memo.get(_SUBJECT) or {})
        self._looked_at: dict[str, tuple[int, set[str]]] = {}

    def moves(self) -> Moves:
        known, root = self._known, self._root
        mark, history = self._cache.notes_mark(), history_stamp(self._project.root)
        written = {file for file, stamp in known.stamps.items() if file_stamp(root + file) != stamp}
        due = known.unfinished | (known.lost if history != known.history else set())
        if written or due or mark is None or mark != known.notes_mark:
            known.ruled_out = {}
        elif not self._in_question():
            return known.moves
        self._catch_up(due, written, same_notes=mark is not None and mark == known.notes_mark)
        known.notes_mark, known.history = mark, history
        self._memo.put(_SUBJECT, "", vars(known))
        return known.moves

    def _in_question(self, waiting: dict[str, str] | None = None) -> set[str]:
        """The waiting paths that are asked about, or whose code may be in a file that is."""
        waiting = self._known.waiting if waiting is None else waiting
        if self._is_wide or not waiting:
            return set(waiting)
        files = [path for path, stamp in self._asked.items() if self._known.ruled_out.get(path) != stamp]
        words = _words(self._project, files)
        named = (path for path, names in waiting.items() if not (names and words.isdisjoint(names.split("\0"))))
        return {*(waiting.keys() & self._asked), *(named if files else ())}

    def _catch_up(self, due: set[str], written: set[str], *, same_notes: bool) -> None:
        from navkg.anchors.check import Checker
        from navkg.anchors.tree import WorkingTree

        known, looked_at = self._known, marshal.loads(self._known.looked_at)
        self._looked_at = looked_at
        due = due | self._in_question() | {path for path, (_, files) in looked_at.items() if files & written}
        anchors = self._anchors(due if same_notes else None)
        for path in (due if same_notes else set(looked_at)) - anchors.keys():
            self._forget(path)
        due |= {path for path, own in anchors.items() if looked_at.get(path, (None,))[0] != _signature(own)}
        due &= anchors.keys()
        likely = self._in_question({path: _names(anchors[path]) for path in due})
        to_parse = due if len(due) <= _PARSED_UNASKED else likely | known.lost | {path for path, _, _ in known.moves}
        self._cache.checker = Checker(tree := WorkingTree(self._project), quick=True)
        known.unfinished = set(due)
        with suppress(OutOfTimeError):
            for path in sorted(due, key=lambda path: (path not in likely, os.path.lexists(self._root + path), path)):
                tree.share.require()
                self._look_at(tree, path, anchors[path], parse=path in to_parse)
                known.unfinished.remove(path)
            known.ruled_out |= self._asked
        known.stamps = {file: known.stamps[file] for _, files in looked_at.values() for file in files}
        known.looked_at = marshal.dumps(looked_at)

    def _anchors(self, paths: set[str] | None) -> dict[str, list[Anchor]]:
        live = EVERYTHING.replace(live=True)
        notes = self._cache.anchored(live) if paths is None else self._cache.anchored_at(live, paths)
        by_path: dict[str, list[Anchor]] = {}
        for anchor in (anchor for note in notes for anchor in note.anchors):
            if paths is None or anchor.path in paths:
                by_path.setdefault(anchor.path, []).append(anchor)
        return by_path

    def _look_at(self, tree: "WorkingTree", path: str, anchors: list[Anchor], *, parse: bool) -> None:
        from navkg.anchors.check import FRESH

        known, checker = self._known, self._cache.checker
        self._forget(path)
        self._looked_at[path] = _signature(anchors), set()
        self._watch(path, tree.spelled(path))
        if (data := tree.read(path)) is not None:
            anchors = [anchor for anchor in anchors if anchor.symbol]
            if anchors and not parse and all(name.encode() in data for name in _names(anchors).split("\0")):
                known.waiting[path] = _names(anchors)
                return
        lost = []
        for anchor in anchors:
            freshness, now = checker.check(anchor)
            if now is None:
                lost.append(anchor)
                continue
            self._watch(path, tree.spelled(now.path if now.fingerprint else tree.witness(now.path) or now.path))
            if freshness != FRESH and (now.path, now.symbol) != (anchor.path, anchor.symbol):
                known.moves[path, anchor.symbol, anchor.fingerprint] = now.path, now.symbol
        if lost:
            # Until the loss is committed, the code may yet arrive under any name.
            changed = tree.uncommitted
            is_committed = changed is not None and not any(globs.matches(path, other) for other in changed)
            known.waiting[path] = _names(lost) if is_committed else ""
            known.lost.add(path)

    def _watch(self, path: str, file: str) -> None:
        if file not in self._looked_at[path][1]:
            self._looked_at[path][1].add(file)
            self._known.stamps[file] = file_stamp(self._root + file)

    def _forget(self, path: str) -> None:
        known = self._known
        self._looked_at.pop(path, None)
        known.waiting.pop(path, None)
        known.lost.discard(path)
        for key in [key for key in known.moves if key[0] == path]:
            del known.moves[key]


def _words(project: Project, files: Iterable[str]) -> set[str]:
    """Their names, and the words in them."""
    only_words = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_$#" else 32 for byte in range(256))
    words = set()
    for path in files:
        words.add(path.rpartition("/")[2])
        with suppress(InvalidInputError, OSError):
            words.update((project.read(path) or b"").translate(only_words).decode(errors="replace").split())
    return words


def _names(anchors: Iterable[Anchor]) -> str:
    """Of each symbol without its class, or else of the file. Joined by NUL, which loads faster than a list."""
    return "\0".join({last_name(one.symbol) if one.symbol else one.path.rpartition("/")[2] for one in anchors})


def _signature(anchors: list[Anchor]) -> int:
    return crc32(ascii(sorted({f"{anchor.symbol} {anchor.fingerprint}" for anchor in anchors})).encode())
