"""What is known of the anchors' whereabouts, as it is kept beside the cache, and when it needs another look."""

import os
from functools import cached_property

from navkg.anchors.memo import file_stamp, history_stamp
from navkg.project import Project

Moves = dict[tuple[str, str | None, str | None], tuple[str, str | None]]  # by path, symbol and fingerprint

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

    def has_any(self, names: tuple[str, ...]) -> bool:
        """Whether one of the files has such a name, or such a word in it."""
        return self._is_wide or not self._words.isdisjoint(names)

    @cached_property
    def _is_wide(self) -> bool:
        return self.paths is None or any(os.path.isdir(os.path.join(self.project.root, path)) for path in self.paths)

    @cached_property
    def _words(self) -> set[str]:
        from navkg.anchors.tree import PARSED_BYTES, WorkingTree

        paths = self.paths or []
        only_words = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_$#" else 32 for byte in range(256))
        words = {path.rpartition("/")[2] for path in paths}
        for data in filter(None, WorkingTree(self.project).read_many(paths)):
            words.update(data[:PARSED_BYTES].translate(only_words).decode(errors="replace").split())
        return words


class Findings:
    """`mark` stands for the notes, and `stamps` for the files, that the rest was read from.

    `lost` has each anchored path with code that wasn't found: when it was looked for, the history of that time if the
    loss was committed, and the code's names. `unparsed` has those that still hold their symbols' names, if only in an
    import, and that nobody has needed to parse. `details` are the survey's own, packed since a warm read needs none.
    """

    def __init__(self) -> None:
        self.mark = ""
        self.stamps: dict[str, int] = {}
        self.moves: Moves = {}
        self.lost: dict[str, tuple[float, str, tuple[str, ...]]] = {}
        self.unparsed: dict[str, tuple[str, ...]] = {}
        self.details = b""

    def written(self, root: str) -> set[str]:
        start = os.path.join(root, "")
        return {path for path, stamp in self.stamps.items() if file_stamp(start + path) != stamp}

    def due(self, question: Question) -> set[str]:
        """The anchored paths whose code may be in the files asked about, for all that is known."""
        return self.unparsed_for(question) | {
            path
            for path, (searched_at, history, names) in self.lost.items()
            if question.changed_at > searched_at
            and (not history or history != question.history or question.has_any(names))
        }

    def unparsed_for(self, question: Question) -> set[str]:
        asked = set(question.paths or ())
        return {path for path, names in self.unparsed.items() if path in asked or question.has_any(names)}
