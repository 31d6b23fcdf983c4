"""Turn what someone typed into an anchor on the code as it is now."""

import os
import re
import unicodedata

from navkg.anchors.naming import dotted_name, meant_by
from navkg.anchors.tree import FILE_BYTES, WorkingTree
from navkg.base import globs, limits
from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.base.text import with_slashes
from navkg.model import Anchor
from navkg.project import Project
from navkg.symbols.grammars import clean
from navkg.symbols.read import enclosing

_TARGET_CHARACTERS = 1_000
# a.py:12, a.py:12:5, a.py:12-20 and a.py#L12-L20
_LINE = re.compile(r"(.+?)(?::L?|#L)(\d{1,9})(?::\d+|[-–]L?(\d{1,9})\d*)?")
_MAX_NEAR = 5


def line_range(typed: str, *, single: bool = False) -> range | None:
    """The lines of `PATH:12-20`; with `single`, of `PATH:12` too."""
    match = _LINE.fullmatch(typed.strip())
    return range(int(match[2]), int(match[3] or match[2]) + 1) if match and (match[3] or single) else None


class Pinner:
    """Keeps what it has parsed, so use one for a whole import."""

    def __init__(self, project: Project) -> None:
        self.project, self.tree = project, WorkingTree(project)

    def pin(self, typed: str) -> Anchor:
        """A `PATH`, `PATH::Symbol`, `PATH:LINE`, folder or glob. A missing one is refused, with the nearest."""
        path, symbol, line = _split(typed)
        globs.check(path)
        path = self.project.relative(path)
        if not self._exists(path, must_be_file=bool(symbol or line)):
            lacking = "there is no file" if symbol or line else "nothing is at"
            what = "nothing matches" if globs.is_glob(path) else lacking
            raise NotFoundError(f"can't anchor to {typed}: {what} {path}{self._nearest_paths(path)}")
        if symbol and not self.tree.has_symbols(path):
            self.project.warn(f"navkg reads no symbols in {path}, so it is anchored whole")
        return self._anchor(path, symbol, line)

    def pin_if_there(self, text: str) -> Anchor | None:
        """For a path from the root that some text cites: None unless it names something in the project."""
        try:
            path, symbol, line = _split(text)
            path = self.project.stored(self.project.path(with_slashes(path)))
            there = path != "." and self._exists(path, must_be_file=bool(symbol or line))
            return self._anchor(path, symbol, line) if there else None
        except (InvalidInputError, NotFoundError):
            return None

    def _exists(self, path: str, *, must_be_file: bool) -> bool:
        return os.path.isfile(self.project.path(path)) or (not must_be_file and self.tree.has_match(path))

    def _anchor(self, path: str, symbol: str | None, line: int | None) -> Anchor:
        if path != " ".join(path.split()) or not path.isprintable():
            raise InvalidInputError(f"{path!a} can't be anchored: a note can't hold that name")
        path = spelled_as_on_disk(self.project.root, path)
        if not os.path.isfile(self.project.path(path)):
            return Anchor(path=path)
        data = self.project.read(path, FILE_BYTES) or b""
        if line is not None:
            symbol = self._symbol_at(path, line, len(clean(data).splitlines()))
        elif symbol:
            symbol = self._symbol_named(path, symbol) if self.tree.has_symbols(path) else None
        return Anchor(path=path, symbol=symbol, fingerprint=self.tree.fingerprint(path, symbol))

    def _symbol_at(self, path: str, line: int, lines: int) -> str | None:
        if not 1 <= line <= lines:
            raise NotFoundError(f"can't anchor to {path}:{line}: the file has {lines} line{'s' * (lines != 1)}")
        found = enclosing(self.tree.symbols(path), line)
        return found.name if found else None

    def _symbol_named(self, path: str, typed: str) -> str:
        names = list(self.tree.fingerprints(path))
        name, meant = dotted_name(typed), meant_by(typed, names)
        if len(meant) == 1:
            return meant[0]
        if meant:
            raise NotFoundError(f"{path}::{typed} could mean {', '.join(meant[: _MAX_NEAR * 2])}")
        near = _suggestion([f"{path}::{known}" for known in _nearest(name, names, ".", cutoff=0)])
        raise NotFoundError(f"can't anchor to {path}::{typed}: the file has no such symbol{near}")

    def _nearest_paths(self, path: str) -> str:
        files = [known for known in self.tree.paths() if not known.startswith(".agent/")]
        folders = {known.rpartition("/")[0] for known in files} - {""}
        return _suggestion(_nearest(path, [*files, *sorted(folders)], "/", cutoff=55))


def spelled_as_on_disk(root: str, path: str) -> str:
    """Windows and macOS find a path in any letter case, and a teammate's Linux would then find nothing."""
    parts = path.split("/")
    for depth, typed in enumerate(parts):
        try:
            names = [unicodedata.normalize("NFC", name) for name in os.listdir(os.path.join(root, *parts[:depth]))]
        except OSError:  # below a wildcard
            break
        if (wanted := unicodedata.normalize("NFC", typed)) not in names:
            parts[depth] = next((name for name in names if name.casefold() == wanted.casefold()), typed)
    return "/".join(parts)


def _split(typed: str) -> tuple[str, str | None, int | None]:
    limits.check_length("the anchor", typed, _TARGET_CHARACTERS)
    path, colons, symbol = typed.strip().partition("::")
    if not path or (colons and not symbol):
        raise InvalidInputError(f"{typed!r} is not an anchor; give PATH, PATH::Symbol or PATH:LINE")
    if not colons and (match := _LINE.fullmatch(path)):
        return match[1], None, int(match[2])
    return path, symbol or None, None


def _nearest(wanted: str, names: list[str], separator: str, cutoff: int) -> list[str]:
    """By the whole name or by its last part, so that the right name in the wrong place is found too."""
    from rapidfuzz.fuzz import ratio

    def likeness(name: str) -> float:
        ends = (text.rpartition(separator)[2].casefold() for text in (wanted, name))
        return max(ratio(wanted.casefold(), name.casefold()), ratio(*ends) - 5)

    scored = sorted(((likeness(name), name) for name in names), key=lambda pair: -pair[0])
    return [name for score, name in scored[:_MAX_NEAR] if score >= max(cutoff, scored[0][0] - 20)]


def _suggestion(near: list[str]) -> str:
    return "; the nearest:" + "".join(f"\n  {name}" for name in near) if near else ""
