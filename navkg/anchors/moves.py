"""Where anchored code went, when it is no longer in its place."""

import os
import re
from collections.abc import Iterator, Sequence

from navkg.anchors.past import Past
from navkg.anchors.tree import Tree
from navkg.errors import GitError
from navkg.model import Anchor
from navkg.symbols.grammars import clean, family_of, grammar_of

Place = tuple[str, str | None]  # a path, and a symbol in it


def new_place(past: Past, anchor: Anchor) -> Place | None:
    """The same code somewhere new or, failing that, the one newcomer of the same name: it moved and changed.

    Code that was there already when the original last stood is a twin, and no sign of a move.
    """
    tree, before = past.tree, past.as_pinned(anchor)
    try:
        paths = past.differing_from(before) if before else tree.paths()
    except GitError:
        paths = tree.paths()
    same, namesakes = [], []
    for place in _places(past, anchor, paths):
        if _likeness(anchor, place)[0] and before and before.fingerprint(*place) is None:
            namesakes.append(place)
        if tree.fingerprint(*place) == anchor.fingerprint and not (
            before and before.fingerprint(*place) == anchor.fingerprint
        ):
            same.append(place)
    if not same:
        return namesakes[0] if len(namesakes) == 1 else None
    best, *others = sorted(same, key=lambda place: _likeness(anchor, place), reverse=True)
    is_a_guess = not before and others and _likeness(anchor, others[0]) == _likeness(anchor, best)
    return None if is_a_guess else best


def _places(past: Past, anchor: Anchor, paths: Sequence[str]) -> Iterator[Place]:
    """Those that could hold the code, the likeliest files first."""
    language = _language(anchor.path)
    paths = [path for path in paths if _language(path) == language and not path.startswith(".agent/")]
    paths.sort(key=lambda path: _likeness(anchor, (path, anchor.symbol)), reverse=True)
    places = _namesakes(past.tree, anchor.symbol, paths) if anchor.symbol else ([(path, None)] for path in paths)
    for found in places:
        yield from found
        if past.out_of_time():
            return


def _namesakes(tree: Tree, symbol: str, paths: list[str]) -> Iterator[list[Place]]:
    """For each file. A fingerprint covers a symbol's own name, so a file without that word need not be parsed."""
    name = symbol.rpartition(".")[2]
    word = name.encode()
    whole_word = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(word))
    for path, data in zip(paths, tree.read_many(paths), strict=True):
        text = clean(data or b"")
        names = tree.fingerprints(path) if word in text and whole_word.search(text) else ()
        yield [(path, other) for other in names if other.rpartition(".")[2] == name]


def _likeness(anchor: Anchor, place: Place) -> tuple[bool, bool, bool, int]:
    """First of all, whether it has the same name."""
    path, symbol = place
    same_file_name = os.path.basename(path) == os.path.basename(anchor.path)
    shared_folders = len(set(path.split("/")[:-1]) & set(anchor.path.split("/")[:-1]))
    return symbol == anchor.symbol if symbol else same_file_name, path == anchor.path, same_file_name, shared_folders


def _language(path: str) -> str | None:
    grammar = grammar_of(path)
    return family_of(grammar) if grammar else None
