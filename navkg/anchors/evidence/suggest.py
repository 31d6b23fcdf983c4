"""Anchors for existing memories, from the paths and symbols that their text names. An ambiguous name offers none."""

import re
from collections import defaultdict
from collections.abc import Sequence

from navkg.anchors.evidence.attach import named, with_evidence
from navkg.anchors.evidence.losses import name_reason
from navkg.anchors.evidence.search import Search
from navkg.anchors.evidence.wording import code_names, is_warned_off, without_urls
from navkg.anchors.pin import Pinner
from navkg.base.record import recast
from navkg.base.text import with_slashes
from navkg.index.cache import Cache
from navkg.model import Anchor, Note, anchor_text, last_name
from navkg.notes.values import names_of
from navkg.symbols.read import supports

_CHARACTERS_READ = 20_000
_MAX_PER_MEMORY = 5
_MAX_NAMES = 10
_PATH = re.compile(r"(?<![\w@./\\-])(?=[\w@.\\/-]*[./\\][\w@]|[\w@.-]+/)([\w@.\\/-]*[\w/])(::[\w.:]*\w|:\d+|#L\d+)?")


class Suggested(Note):
    """A memory, and the anchors that it could have besides its own."""

    suggested: tuple[Anchor, ...] = ()


def suggest(cache: Cache, notes: Sequence[Note]) -> list[Suggested]:
    """A memory that names code or a string which is nowhere comes back doubted: it would be pinned to other code."""
    bodies = [cache.body(note)[:_CHARACTERS_READ] for note in notes]
    texts = [without_urls(f"{note.summary}\n{body}") for note, body in zip(notes, bodies, strict=True)]
    names = list(map(code_names, texts))
    pinner = Pinner(cache.project)
    code, search = _Code(pinner, {name for found in names for name in found}), Search(pinner.tree)
    suggestions = []
    for note, body, text, used in zip(notes, bodies, texts, names, strict=True):
        paths = [anchor for path in names_of(note.fields.get("files")) if (anchor := code.path(path, ""))]
        paths += [anchor for match in _PATH.finditer(text) if (anchor := code.path(match[1], match[2] or ""))]
        near = {anchor.path for anchor in (*paths, *note.anchors)}
        symbols = [anchor for name in used if (anchor := code.symbol(name, near))]
        if new := _narrowest([*symbols, *paths], note.anchors)[:_MAX_PER_MEMORY]:
            first, *others = with_evidence(search, new, note.summary, body)
            missing = _missing(search, note.summary, body, new)
            anchors = (first.replace(names=(*first.names, *missing)), *others)
            doubt = {"doubted": True, "reason": name_reason(missing[0])} if missing else {}
            suggestions.append(recast(Suggested, note, suggested=anchors, **doubt))
    return suggestions


def _missing(search: Search, summary: str, body: str, anchors: Sequence[Anchor]) -> list[str]:
    """What the summary names, and the functions that the body does, where no code has it."""
    called = [name for name in named(body) if f"{name}()" in body]
    wanted = [name for name in dict.fromkeys([*named(summary), *called]) if not is_warned_off(name, summary + body)]
    paths = list(dict.fromkeys(anchor.path for anchor in anchors))
    return [name for name in wanted[:_MAX_NAMES] if not any(search.home_of(name, path) for path in paths)]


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
        tree, words = pinner.tree, {last_name(name).encode() for name in wanted}
        sources = list(filter(supports, paths)) if wanted else []
        for done, path in enumerate(sources, 1):
            if not words.isdisjoint(re.findall(rb"[\w\x80-\xff]+", tree.read(path) or b"")):
                for symbol in tree.fingerprints(path):
                    self._defined[last_name(symbol)].append((path, symbol))
            tree.project.progress("Reading code", done, len(sources))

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
            for path, symbol in self._defined.get(last_name(name), ())
            if f".{path.rpartition('.')[0].replace('/', '.')}.{symbol}".endswith(f".{name}")
        ]
        places = [place for place in places if place[0] in near] or places
        return self._pinner.pin_if_there("::".join(places[0])) if len(places) == 1 else None
