"""Which anchors' code is now in another place, so that a question about that place finds their notes.

The answer is kept beside the cache with a stamp of each file that it rests on. The state of the whole code would cost
every file hook a run of git, so it is asked for only where lost code may be in the files in question.
"""

import marshal
import os
import time
from binascii import crc32
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial

from navkg.anchors.memo import Memo
from navkg.anchors.state import file_stamp, history_stamp
from navkg.base import globs
from navkg.base.errors import InvalidInputError
from navkg.base.hints import TYPE_CHECKING, cast
from navkg.index.cache import Cache
from navkg.index.scope import EVERYTHING
from navkg.model import GLOBAL, Anchor, Note, last_name
from navkg.project import Project
from navkg.project.budget import OutOfTimeError

if TYPE_CHECKING:
    from navkg.anchors.check import Checker
    from navkg.anchors.tree import WorkingTree

Moves = dict[tuple[str, str | None, str | None], tuple[str, str | None]]  # by path, symbol and fingerprint

_SUBJECT = "moves of anchors"
_FEW_FILES = 100  # of more than these, only those that may matter to a read are parsed
_CLOCK_TICK = 0.01  # by which a file's time may lag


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
    return [anchor.at(place[0]).replace(symbol=place[1]) if place else anchor for anchor, place in pairs]


class _Known:
    """What is kept between calls. A `path` is one that notes are anchored to."""

    def __init__(self) -> None:
        self.moves: Moves = {}
        self.notes_mark: str | None = None
        self.history = ""
        self.named: dict[str, str] = {}  # paths by the names of their code; joined by NUL, which loads fastest
        self.stamps: dict[str, int] = {}  # of the files that all this rests on
        # By path, its anchors as a number and the files that they rest on. Packed, since a warm read needs none.
        self.looked_at = marshal.dumps({})
        self.unfinished: set[str] = set()  # paths that there was no time for
        self.unparsed: set[str] = set()  # paths that still hold their symbols' names, if only in an import
        self.lost: dict[str, tuple[float, bool]] = {}  # by path, when it was searched, and if the loss is committed


class _Survey:
    """Brings what is known up to date for a read that asks about some files, or with None about all."""

    def __init__(self, cache: Cache, asked: set[str] | None) -> None:
        self._cache, self._project, self._started = cache, cache.project.code, time.time()
        self._root, self._asked = os.path.join(self._project.root, ""), asked or set()
        self._is_wide = asked is None or any(os.path.isdir(self._root + path) for path in asked)
        self._memo, self._known = Memo(self._project), _Known()
        vars(self._known).update(self._memo.get(_SUBJECT) or {})
        self._looked_at: dict[str, tuple[int, set[str]]] = {}

    def moves(self) -> Moves:
        known, mark, history = self._known, self._cache.notes_mark(), history_stamp(self._project.root)
        same_notes, written = mark is not None and mark == known.notes_mark, self._written()
        due = known.unfinished | self._related(known.unparsed)
        due.update(path for path in known.lost if history != known.history or self._may_be_found(path))
        if due or written or not same_notes:
            self._cache.confirm()
            self._catch_up(due, written, same_notes=same_notes)
            known.notes_mark, known.history = mark, history
            self._memo.put(_SUBJECT, "", vars(known))
        return known.moves

    def _written(self) -> set[str]:
        """Every file is compared: code that was cut from one may be in any other, however old, under any name."""
        return {path for path, stamp in self._known.stamps.items() if file_stamp(self._root + path) != stamp}

    def _may_be_found(self, path: str) -> bool:
        """Until its loss is committed, code may yet arrive under any name."""
        searched_at, is_committed = self._known.lost[path]
        may_have_come = self._changed_at > searched_at and (not is_committed or bool(self._related({path})))
        return may_have_come or path in self._asked

    def _related(self, paths: set[str]) -> set[str]:
        """Those that are asked about, or whose code has a name that a file in question has."""
        if self._is_wide or not paths:
            return paths
        named = self._known.named
        return paths & self._asked.union(*(named[name].split("\0") for name in self._words & named.keys()))

    @cached_property
    def _words(self) -> set[str]:
        """The names of the files in question, and the words in them."""
        only_words = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_$#" else 32 for byte in range(256))
        words = set(map(os.path.basename, self._asked))
        for path in self._asked:
            with suppress(InvalidInputError, OSError):
                words.update((self._project.read(path) or b"").translate(only_words).decode(errors="replace").split())
        return words

    @cached_property
    def _changed_at(self) -> float:
        """When code can last have come to the files in question. Moving a folder leaves no mark on the files in it."""
        times = [float("inf") if self._is_wide else 0.0]
        for place in {path[:end] for path in self._asked for end, mark in enumerate(f"{path}/") if mark == "/"}:
            with suppress(OSError, ValueError):
                info = os.stat(self._root + place)
                times.append(max(info.st_ctime, info.st_mtime) if os.name == "nt" else info.st_ctime)
        return max(times) + _CLOCK_TICK

    def _catch_up(self, due: set[str], written: set[str], *, same_notes: bool) -> None:
        from navkg.anchors.check import Checker
        from navkg.anchors.stalls import Stalls
        from navkg.anchors.tree import WorkingTree

        known = self._known
        looked_at = self._looked_at = marshal.loads(known.looked_at)
        due = due | {path for path, (_, files) in looked_at.items() if files & written}
        anchors = self._anchors(due if same_notes else None)
        if not same_notes:
            known.named = _by_name(anchors)
            for path in looked_at.keys() - anchors.keys():
                self._forget(path)
            due |= {path for path, own in anchors.items() if looked_at.get(path, (None,))[0] != _signature(own)}
        due &= anchors.keys()
        likely = self._related(due)
        to_parse = due if len(due) <= _FEW_FILES else likely.union(known.lost, (path for path, _, _ in known.moves))
        self._cache.checker = Checker(tree := WorkingTree(self._project), quick=True)
        known.unfinished = set(due)
        stalls = Stalls(self._cache.checker)
        for path in sorted(due, key=lambda path: (path not in likely, os.path.lexists(self._root + path), path)):
            if tree.share.is_spent():
                break
            with suppress(OutOfTimeError):
                stalls.attempt(path, partial(self._look_at, path=path, anchors=anchors[path], parse=path in to_parse))
                known.unfinished.remove(path)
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

    def _look_at(self, checker: "Checker", path: str, anchors: list[Anchor], *, parse: bool) -> None:
        from navkg.anchors.check import FRESH

        known, tree = self._known, cast("WorkingTree", checker.tree)
        self._forget(path)
        self._looked_at[path] = _signature(anchors), set()
        self._watch(path, tree.spelled(path))
        if (data := tree.read(path)) is not None:
            anchors = [anchor for anchor in anchors if anchor.symbol]
            if anchors and not parse and all(name.encode() in data for name in _names(anchors)):
                known.unparsed.add(path)
                return
        for anchor in anchors:
            freshness, now = checker.check(anchor)
            if now is None:
                changed = tree.uncommitted
                is_committed = changed is not None and not any(globs.matches(path, other) for other in changed)
                known.lost[path] = self._started, is_committed
                continue
            self._watch(path, tree.spelled(now.path if now.fingerprint else tree.witness(now.path) or now.path))
            if freshness != FRESH and (now.path, now.symbol) != (anchor.path, anchor.symbol):
                known.moves[path, anchor.symbol, anchor.fingerprint] = now.path, now.symbol

    def _watch(self, path: str, file: str) -> None:
        if file not in self._looked_at[path][1]:
            self._looked_at[path][1].add(file)
            self._known.stamps[file] = file_stamp(self._root + file)

    def _forget(self, path: str) -> None:
        known = self._known
        self._looked_at.pop(path, None)
        known.lost.pop(path, None)
        known.unparsed.discard(path)
        for key in [key for key in known.moves if key[0] == path]:
            del known.moves[key]


def _names(anchors: Iterable[Anchor]) -> set[str]:
    """Of each symbol without its class, or else of the file."""
    return {last_name(one.symbol) if one.symbol else one.path.rpartition("/")[2] for one in anchors}


def _by_name(anchors: dict[str, list[Anchor]]) -> dict[str, str]:
    paths: dict[str, list[str]] = {}
    for path, own in anchors.items():
        for name in _names(own):
            paths.setdefault(name, []).append(path)
    return {name: "\0".join(each) for name, each in paths.items()}


def _signature(anchors: list[Anchor]) -> int:
    return crc32(ascii(sorted({f"{anchor.symbol} {anchor.fingerprint}" for anchor in anchors})).encode())
