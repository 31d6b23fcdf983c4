"""Read a source file with its language's reader, which is loaded on first use."""

from importlib import import_module

from navkg.codegraph.facts import Facts
from navkg.codegraph.readers.reader import Reader
from navkg.symbols.grammars import family_of


def read_source(grammar: str, source: bytes) -> Facts:
    reader: Reader = import_module(f"navkg.codegraph.readers.{family_of(grammar)}").READER(grammar, source)
    return reader.read()
