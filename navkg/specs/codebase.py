"""The real code, as a spec's claims are checked against it. Only what a parser finds is a symbol."""

import os
import re

from navkg import globs
from navkg.anchors.tree import WorkingTree
from navkg.project import Project
from navkg.record import Record
from navkg.symbols.grammars import clean
from navkg.symbols.read import Symbol, supports


class FoundSymbol(Record):
    path: str
    symbol: Symbol


class Codebase:
    def __init__(self, project: Project) -> None:
        self.project, self.tree = project, WorkingTree(project)
        self._symbols: dict[str, list[Symbol]] = {}

    def is_file(self, path: str) -> bool:
        absolute = os.path.join(self.project.root, path)
        return os.path.isfile(absolute) and self.project.contains(absolute)

    def files(self, pattern: str) -> list[str]:
        """The file of that name, else those that the glob or folder covers."""
        if self.is_file(pattern):
            return [pattern]
        start = globs.fixed_folder(pattern)
        below = (path for path in self.tree.paths() if path.startswith(start))
        return [path for path in below if pattern and globs.matches(pattern, path) and self.is_file(path)]

    def symbols(self, path: str) -> list[Symbol]:
        if path not in self._symbols:
            self._symbols[path] = self.tree.symbols(path) if supports(path) else []
        return self._symbols[path]

    def definitions(self, name: str, paths: list[str] | None = None) -> list[FoundSymbol]:
        """Where `name` is defined, in `paths` or anywhere. `save` also finds `Store.save`."""
        wanted = symbol_name(name)
        word = wanted.rpartition(".")[2].encode()
        found = [
            FoundSymbol(path=path, symbol=symbol)
            for path in (self.tree.paths() if paths is None else paths)
            if supports(path) and word in clean(self.tree.read(path) or b"")
            for symbol in self.symbols(path)
            if f".{symbol.name}".endswith(f".{wanted}")
        ]
        return sorted(found, key=lambda definition: definition.symbol.name != wanted)


def symbol_name(typed: str) -> str:
    """`Store::save(item)` and `Store#save` as `Store.save`."""
    return re.sub(r"::|(?<=\w)#", ".", re.split(r"[(<]", typed)[0].strip())


def near(name: str, known: list[str], most: int = 3) -> list[str]:
    from rapidfuzz import fuzz, process

    unique = list(dict.fromkeys(known))
    found = process.extract(name, unique, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=70, limit=most)
    return [match for match, _, _ in found]
