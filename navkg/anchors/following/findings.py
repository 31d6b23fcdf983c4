"""What is known of the anchors' whereabouts, as it is kept beside the cache, and when it needs another look."""

import os
import time
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from navkg.anchors.memo import file_stamp, history_stamp
from navkg.base.errors import InvalidInputError
from navkg.project import Project

Moves = dict[tuple[str, str | None, str | None], tuple[str, str | None]]  # by path, symbol and fingerprint

_FEW_FILES = 100
_CLOCK_TICK = 0.01  # by which a file's time may lag


class Question:
    """The files that a read asks about; None for all."""

    def __init__(self, project: Project, paths: list[str] | None) -> None:
        self.project, self.paths = project, paths

    @cached_property
    def changed_at(self) -> float:
        """When code can last have come to them. Moving a folder leaves no mark on the files in it."""
        if self._is_wide:
            return float("inf")
        times = [0.0]
        for place in {path[:end] for path in self.paths or () for end, mark in enumerate(f"{path}/") if mark == "/"}:
            try:
                info = os.stat(os.path.join(self.project.root, place))
            except (OSError, ValueError):
                continue
            times.append(max(info.st_ctime, info.st_mtime) if os.name == "nt" else info.st_ctime)
        return max(times) + _CLOCK_TICK

    @cached_property
    def history(self) -> str:
        return history_stamp(self.project.root)

    def among(self, names: Collection[str]) -> Collection[str]:
        """The names that one of the files has, as its own or as a word in it."""
        return names if self._is_wide else [name for name in names if name in self._words]

    @cached_property
    def _is_wide(self) -> bool:
        return self.paths is None or any(os.path.isdir(os.path.join(self.project.root, path)) for path in self.paths)

    @cached_property
    def _words(self) -> set[str]:
        only_words = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_$#" else 32 for byte in range(256))
        words = set()
        for path in self.paths or ():
            words.add(path.rpartition("/")[2])
            with suppress(InvalidInputError, OSError):
                words.update((self.project.read(path) or b"").translate(only_words).decode(errors="replace").split())
        return words


class Findings:
    """`mark` stands for the notes, and `stamps` for the files, that the rest was read from.

    `named` has the anchored paths by the names of their code. `lost` has each with code that wasn't found: when it was
    looked for, the history of that time if the loss was committed, and the code's names. `unparsed` has those that
    still hold their symbols' names, if only in an import, and that nobody has needed to parse. `details` are the
    survey's own, packed since a warm read needs none.
    """

    def __init__(self) -> None:
        self.mark = ""
        self.stamps: dict[str, int] = {}
        self.moves: Moves = {}
        self.named: dict[str, str] = {}  # the paths are joined by NUL, which loads faster than lists
        self.lost: dict[str, tuple[float, str, tuple[str, ...]]] = {}
        self.unparsed: set[str] = set()
        self.details = b""
        self.all_seen_at = 0.0
        self.folders: dict[str, int] = {}  # their stamps at that time

    def written(self, question: Question) -> set[str]:
        """The files that have changed. Of many, those that could matter are enough while no file comes or goes."""
        start, files = os.path.join(question.project.root, ""), set(self.stamps)
        if len(files) > _FEW_FILES:
            is_old = question.changed_at < self.all_seen_at <= time.time()
            if is_old and all(file_stamp(start + path) == stamp for path, stamp in self.folders.items()):
                files &= self._related(question).union(*((old[0], new[0]) for old, new in self.moves.items()))
            else:
                self.all_seen_at = time.time()
                self.folders = {path: file_stamp(start + path) for path in {file.rpartition("/")[0] for file in files}}
        return {path for path in files if file_stamp(start + path) != self.stamps[path]}

    def due(self, question: Question) -> set[str]:
        """The anchored paths whose code may be in the files asked about, for all that is known."""
        return self.unparsed_for(question) | {
            path
            for path, (searched_at, history, names) in self.lost.items()
            if question.changed_at > searched_at
            and (not history or history != question.history or question.among(names))
        }

    def unparsed_for(self, question: Question) -> set[str]:
        return self.unparsed & self._related(question) if self.unparsed else set()

    def _related(self, question: Question) -> set[str]:
        named = (path for name in question.among(self.named) for path in self.named[name].split("\0"))
        return {*(question.paths or ()), *named}
