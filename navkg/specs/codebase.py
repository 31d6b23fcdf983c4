"""The real code, as a spec's claims are checked against it. Only what a parser finds is a symbol."""

import os
import re
from functools import cached_property

from navkg.anchors.naming import is_in_namespace
from navkg.anchors.tree import PARSED_BYTES, WorkingTree
from navkg.base import globs
from navkg.base.record import Record
from navkg.codegraph.extract import is_own
from navkg.codegraph.mentions import Name, mentions
from navkg.codegraph.unread import SYNTAX_ERRORS, UNSUPPORTED, explained, language_name, may_define
from navkg.notes.layout import stem_of
from navkg.project import Project
from navkg.symbols.grammars import clean, grammar_of, parse
from navkg.symbols.read import Symbol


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
            self._symbols[path] = self.tree.symbols(path) if self.tree.has_symbols(path) else []
        return self._symbols[path]

    def definitions(self, name: str, paths: list[str] | None = None) -> list[FoundSymbol]:
        """Where `name` is defined, in `paths` or anywhere. `save` also finds `Store.save`."""
        wanted = symbol_name(name)
        word = wanted.rpartition(".")[2].encode()
        found = [
            FoundSymbol(path=path, symbol=symbol)
            for path in (self.tree.paths() if paths is None else paths)
            if self.tree.has_symbols(path) and word in clean(self.tree.read(path) or b"")
            for symbol in self.symbols(path)
            if f".{symbol.name}".endswith(f".{wanted}")
            or is_in_namespace(wanted, symbol.name, self.tree.read(path) or b"")
        ]
        return sorted(found, key=lambda definition: definition.symbol.name != wanted)

    @cached_property
    def unread(self) -> dict[str, str]:
        """The files of code that give no symbols, each with the reason."""
        paths = (path for path in self.tree.paths() if language_name(path) and is_own(path) and self.is_file(path))
        return {path: reason for path in paths if (reason := self._why_unread(path))}

    def may_hide(self, name: str, paths: list[str] | None = None) -> str | None:
        """Where `name` may be defined for all that the parser can say, and why, as a clause."""
        *owners, word = symbol_name(name).split(".")
        files = [path for path in (self.tree.paths() if paths is None else paths) if may_define(path) and is_own(path)]
        for path in files:
            if path in self.unread and _letters(stem_of(path)) == _letters(word):
                return f"it may be in {path}, but {explained(path, self.unread[path])}"
        for owner in owners[-1:]:
            files = [found.path for found in mentions(self.project, files, {Name(owner): owner})]
        for path, _, _ in mentions(self.project, files, {Name(word): word}):
            if reason := self.unread.get(path) or self._if_broken(path):
                return f"it may be in {path}, but {explained(path, reason)}"
        return None

    def _why_unread(self, path: str) -> str | None:
        if not self.tree.has_symbols(path):
            return UNSUPPORTED
        return "huge" if os.path.getsize(self.project.path(path)) > PARSED_BYTES else None

    def _if_broken(self, path: str) -> str | None:
        source = clean(self.tree.read(path) or b"")
        grammar = grammar_of(path, source)
        return SYNTAX_ERRORS if grammar and parse(grammar, source).has_error else None


def _letters(name: str) -> str:
    return re.sub(r"[-_]", "", name.casefold())


def symbol_name(typed: str) -> str:
    """`Store::save(item)` and `Store#save` as `Store.save`."""
    return re.sub(r"::|\\|(?<=\w)#", ".", re.split(r"[(<]", typed)[0].strip())


def near(name: str, known: list[str], most: int = 3) -> list[str]:
    from rapidfuzz import fuzz, process

    unique = list(dict.fromkeys(known))
    found = process.extract(name, unique, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=70, limit=most)
    return [match for match, _, _ in found]
