"""Anchors for existing memories, from the paths and symbols that their text names. An ambiguous name offers none."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from navkg.anchors.pin import Pinner
from navkg.index.cache import Cache
from navkg.model import Anchor, Note, anchor_text
from navkg.record import recast
from navkg.symbols.read import supports
from navkg.text import with_slashes

_CHARACTERS_READ = 20_000
_MAX_PER_MEMORY = 5
_URL = re.compile(r"\b\w++://\S+")
_PATH = re.compile(r"(?<![\w@./\\-])(?=[\w@.\\/-]*[./\\][\w@]|[\w@.-]+/)([\w@.\\/-]*[\w/])(::[\w.:]*\w|:\d+|#L\d+)?")
_NAME = re.compile(r"(`?)(?<![\w/.-])([^\W\d]\w*(?:(?:\.|::|#)[^\W\d]\w*)*)(\(|`)?")
_CODE_SPELLING = re.compile(r"[_.]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")


class Suggested(Note):
    """A memory, and the anchors that it could have besides its own."""

    suggested: tuple[Anchor, ...] = ()


def suggest(cache: Cache, notes: Sequence[Note]) -> list[Suggested]:
    texts = [_URL.sub(" ", f"{note.summary}\n{cache.body(note)}"[:_CHARACTERS_READ]) for note in notes]
    names = [list(dict.fromkeys(_names(text))) for text in texts]
    code = _Code(Pinner(cache.project), {name for found in names for name in found})
    suggestions = []
    for note, text, named in zip(notes, texts, names, strict=True):
        paths = [anchor for match in _PATH.finditer(text) if (anchor := code.path(match[1], match[2] or ""))]
        near = {anchor.path for anchor in (*paths, *note.anchors)}
        symbols = [anchor for name in named if (anchor := code.symbol(name, near))]
        if new := _narrowest([*symbols, *paths], note.anchors)[:_MAX_PER_MEMORY]:
            suggestions.append(recast(Suggested, note, suggested=tuple(new)))
    return suggestions


def _names(text: str) -> Iterator[str]:
    """Only words that are written as code: any plain one is also some function's name."""
    for opening, name, closing in _NAME.findall(text):
        name = re.sub("::|#", ".", name)
        if closing == "(" or (opening and closing) or _CODE_SPELLING.search(name):
            yield name


def _narrowest(offered: list[Anchor], present: Sequence[Anchor]) -> list[Anchor]:
    """Without a file or class of which a part is anchored: that would flag every change near it."""
    taken = {anchor_text(anchor) for anchor in present}
    every = taken | set(map(anchor_text, offered))
    new = {anchor_text(anchor): anchor for anchor in offered if anchor_text(anchor) not in taken}
    return [
        anchor
        for name, anchor in new.items()
        if not any(other.startswith(name + ("." if anchor.symbol else "::")) for other in every)
    ]


class _Code:
    """The project's files by name, and the definitions of the wanted symbols."""

    def __init__(self, pinner: Pinner, wanted: set[str]) -> None:
        self._pinner = pinner
        paths = [path for path in pinner.tree.paths() if not path.startswith(".agent/")]
        self._folders = {path[: slash.start()] for path in paths for slash in re.finditer("/", path)}
        self._files: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._files[path.rpartition("/")[2]].append(path)
        self._defined: dict[str, list[tuple[str, str]]] = defaultdict(list)
        if wanted:
            self._find_definitions(filter(supports, paths), {name.rpartition(".")[2].encode() for name in wanted})

    def path(self, cited: str, suffix: str) -> Anchor | None:
        """A path from the root, or the end of only one."""
        cited = with_slashes(cited).removeprefix("./").rstrip("/")
        if cited in self._folders:
            return Anchor(path=cited)
        files = [path for path in self._files.get(cited.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{cited}")]
        files = [cited] if cited in files else files
        if len(files) != 1:
            return None
        return self._pinner.pin_if_there(files[0] + suffix) or self._pinner.pin_if_there(files[0])

    def symbol(self, name: str, near: set[str]) -> Anchor | None:
        """The only definition of a name, in the files `near` or else anywhere. Its module may qualify it."""
        if name in self._files:
            return None
        places = [
            (path, symbol)
            for path, symbol in self._defined.get(name.rpartition(".")[2], ())
            if f".{path.rpartition('.')[0].replace('/', '.')}.{symbol}".endswith(f".{name}")
        ]
        places = [place for place in places if place[0] in near] or places
        return self._pinner.pin_if_there("::".join(places[0])) if len(places) == 1 else None

    def _find_definitions(self, paths: Iterable[str], words: set[bytes]) -> None:
        tree, sources = self._pinner.tree, list(paths)
        for done, path in enumerate(sources, 1):
            if not words.isdisjoint(re.findall(rb"[\w\x80-\xff]+", tree.read(path) or b"")):
                for symbol in tree.fingerprints(path):
                    self._defined[symbol.rpartition(".")[2]].append((path, symbol))
            tree.project.progress("Reading code", done, len(sources))
