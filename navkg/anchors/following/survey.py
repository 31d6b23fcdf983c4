"""Look for the code of the anchors that are due, and write down where it is."""

import marshal
import os
import time
from binascii import crc32
from collections.abc import Iterable

from navkg.anchors.check import FRESH, Checker
from navkg.anchors.following.findings import Findings, Question
from navkg.anchors.memo import file_stamp, history_stamp
from navkg.anchors.tree import WorkingTree
from navkg.base import globs
from navkg.index.cache import Cache
from navkg.index.scope import EVERYTHING
from navkg.model import Anchor, last_name

_HOOK_SECONDS, _COMMAND_SECONDS = 3.0, 20.0
_SPARE_SECONDS = 0.25  # for parsing files that nothing asks about yet
_LIVE = EVERYTHING.replace(live=True)


class Survey:
    """What it has no time for stays due for the next call."""

    def __init__(self, cache: Cache, findings: Findings) -> None:
        project = cache.project.code
        self._cache, self._found, self._tree = cache, findings, WorkingTree(project)
        patience = _HOOK_SECONDS if project.deadline else _COMMAND_SECONDS
        self._started = time.time()
        self._checker = Checker(self._tree, patience, changed_at=self._started)
        self._give_up = time.monotonic() + patience
        if project.deadline:  # which is for the index; a moved constraint must bind even where that is not ready
            project.deadline = max(project.deadline + patience, self._give_up)
        self._spare_until = time.monotonic() + _SPARE_SECONDS
        # For each anchored path, its anchors as a number, and the files that they rest on.
        self._paths: dict[str, tuple[int, set[str]]] = marshal.loads(findings.details) if findings.details else {}

    def catch_up(self, mark: str, written: set[str], question: Question) -> None:
        found = self._found
        due = {path for path, (_, files) in self._paths.items() if not written.isdisjoint(files)} | found.due(question)
        anchors = self._anchors(due if mark == found.mark else None)
        if mark != found.mark:
            found.named = _by_name(anchors)
            for path in self._paths.keys() - anchors.keys():
                self._forget(path)
            due |= {path for path, own in anchors.items() if self._paths.get(path, (None,))[0] != _signature(own)}
        found.mark = mark
        asked = set(question.paths or ())
        displaced = {key[0] for key in found.moves} | {path for path, (when, _, _) in found.lost.items() if when}

        def likeliest_first(path: str) -> tuple[bool, bool, bool, str]:
            return path not in asked, not question.among(_names(anchors[path])), bool(self._stamp(path)), path

        for path in sorted(due & anchors.keys(), key=likeliest_first):
            self._look_at(path, anchors[path], parse=path in displaced or time.monotonic() < self._spare_until)
        for path in sorted(found.unparsed_for(question) & anchors.keys()):
            self._look_at(path, anchors[path], parse=True)
        found.stamps = {file: found.stamps[file] for _, files in self._paths.values() for file in files}
        found.details = marshal.dumps(self._paths)

    def _anchors(self, paths: set[str] | None) -> dict[str, list[Anchor]]:
        notes = self._cache.anchored(_LIVE) if paths is None else self._cache.anchored_at(_LIVE, paths)
        by_path: dict[str, list[Anchor]] = {}
        for anchor in (anchor for note in notes for anchor in note.anchors):
            if paths is None or anchor.path in paths:
                by_path.setdefault(anchor.path, []).append(anchor)
        return by_path

    def _look_at(self, path: str, anchors: list[Anchor], *, parse: bool) -> None:
        found = self._found
        if time.monotonic() > self._give_up:
            self._paths[path] = _signature(anchors), self._paths.get(path, (0, set()))[1]
            found.lost[path] = 0.0, "", ()
            found.unparsed.discard(path)
            return
        self._forget(path)
        self._paths[path] = _signature(anchors), set()
        self._watch(path, path)
        data = self._tree.read(path)
        if data is not None:
            anchors = [anchor for anchor in anchors if anchor.symbol]
            if anchors and not parse and all(name.encode() in data for name in _names(anchors)):
                found.unparsed.add(path)
                return
        lost = []
        for anchor in anchors:
            freshness, now = self._checker.check(anchor)
            if now is None:
                lost.append(anchor)
                continue
            self._watch(path, now.path if now.fingerprint else self._tree.witness(now.path) or now.path)
            if freshness != FRESH and (now.path, now.symbol) != (anchor.path, anchor.symbol):
                found.moves[path, anchor.symbol, anchor.fingerprint] = now.path, now.symbol
        if not self._checker.unsettled.isdisjoint(lost):
            found.lost[path] = 0.0, "", ()
        elif lost:
            found.lost[path] = self._started, self._history_if_committed(path), _names(lost)

    def _history_if_committed(self, path: str) -> str:
        changed = self._checker.uncommitted()
        is_committed = changed is not None and not any(globs.matches(path, other) for other in changed)
        return history_stamp(self._tree.project.root) if is_committed else ""

    def _watch(self, path: str, file: str) -> None:
        file = self._tree.spelled(file)
        if file not in self._paths[path][1]:
            self._paths[path][1].add(file)
            self._found.stamps[file] = self._stamp(file)

    def _stamp(self, file: str) -> int:
        return file_stamp(os.path.join(self._tree.project.root, "") + file)

    def _forget(self, path: str) -> None:
        found = self._found
        self._paths.pop(path, None)
        found.lost.pop(path, None)
        found.unparsed.discard(path)
        for key in [key for key in found.moves if key[0] == path]:
            del found.moves[key]


def _names(anchors: Iterable[Anchor]) -> tuple[str, ...]:
    """Of each symbol without its class, or else of the file."""
    return tuple({last_name(one.symbol) if one.symbol else one.path.rpartition("/")[2] for one in anchors})


def _by_name(anchors: dict[str, list[Anchor]]) -> dict[str, str]:
    paths: dict[str, list[str]] = {}
    for path, own in anchors.items():
        for name in _names(own):
            paths.setdefault(name, []).append(path)
    return {name: "\0".join(each) for name, each in paths.items()}


def _signature(anchors: list[Anchor]) -> int:
    return crc32(ascii(sorted({f"{anchor.symbol} {anchor.fingerprint}" for anchor in anchors})).encode())
