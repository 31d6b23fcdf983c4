"""What the tests of several languages ask."""

import random
from textwrap import dedent

from navkg.symbols.read import file_fingerprint, symbols
from tests.codegraph.projects import graph_of


def kinds(path, source):
    return {each.name: each.kind for each in symbols(path, dedent(source).encode())}


def count_prints(path, sources):
    return len({file_fingerprint(path, source.encode()) for source in sources})


def changed(path, before, after):
    was, now = ({each.name: each.fingerprint for each in symbols(path, text.encode())} for text in (before, after))
    return {name for name in was if was[name] != now.get(name)}


def half_written(files, rounds):
    """Reads and links files from which a piece is missing, and gives how many symbols were still found."""
    chance, found = random.Random(1), 0
    for _ in range(rounds):
        cut = {}
        for path, text in files.items():
            start = chance.randrange(len(text))
            cut[path] = text[:start] + text[start + chance.choice((1, 3, 9, 40, 9999)) :]
            found += len(symbols(path, cut[path].encode()))
            file_fingerprint(path, cut[path].encode())
        graph_of(cut)
    return found
