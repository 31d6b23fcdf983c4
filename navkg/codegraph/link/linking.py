"""What a language's LINKING is. `FileScopes` and `Namespaces` are the two kinds to build on."""

from typing import ClassVar

from navkg.codegraph.link.declarations import (
    ANYTHING,
    FUNCTIONS,
    OUTSIDE,
    TYPES,
    Declaration,
    NameRules,
    SourceUnit,
    Values,
)
from navkg.codegraph.link.graph import GraphRows
from navkg.codegraph.link.resolver import Resolver


class Linking(NameRules):
    """One is made for each such class, so languages that name the same class see each other's names."""

    USED: ClassVar = TYPES | FUNCTIONS  # the kinds that `uses` and `extends` edges lead to
    COMMON: ClassVar[frozenset[str]] = frozenset()  # the standard library's methods, in lower case: never guessed
    FACADES: ClassVar[tuple[str, ...]] = ()  # the names of files that offer what they import
    CALLED_METHOD: ClassVar = ""  # what runs when an instance is called
    SEPARATOR: ClassVar = "."  # in an import, after the name of a package that a manifest lists

    def __init__(self, files: list[SourceUnit], resolver: Resolver, graph: GraphRows) -> None:
        self.files = files
        self.resolver = resolver
        self.modules = resolver.modules
        self.graph = graph

    def declare(self) -> None:
        """Binds each definition's name."""
        raise NotImplementedError

    def join(self) -> None:
        """Shares names with another language, once all have declared theirs."""

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        """What a bare name means in a scope."""
        raise NotImplementedError

    def import_targets(self, scope: Declaration, expression: str) -> list[int]:
        """The nodes that an import leads to."""
        raise NotImplementedError

    def is_guessed(self, scope: Declaration, expression: str) -> bool:
        """Whether an import leads to only one of its targets."""
        return False

    def meaning(self, name: str, scope: Declaration, called: bool) -> Values:
        undeclared = ANYTHING if len(name) == 1 else OUTSIDE  # a type parameter, or else a builtin
        return self.lookup(name, scope, called) or (undeclared,)

    def methods(self, file: SourceUnit) -> list[Declaration]:
        """What a call on a value of unknown type may be guessed to mean."""
        return [each for each in file.scopes if each.kind == "method"]

    def subjects(self, declaration: Declaration) -> Values:
        """The type whose bases this definition names."""
        return (declaration.whole,)

    def finish(self) -> None:
        """Adds the edges that no line states."""

    def link_overrides(self, owner: Declaration, bases: list[Declaration]) -> None:
        for method in methods_of(owner) if bases else ():
            name = method.short_name
            for base in (base for base in bases if name in base.names):
                if same := [each for each in methods_of(base, name) if each.signature == method.signature]:
                    candidates = len(same) if len(same) > 1 else 0
                    for overridden in same:
                        self.graph.connect(method, overridden.node, "overrides", method.line, candidates)
                    break


def methods_of(owner: Declaration, name: str | None = None) -> list[Declaration]:
    entries = owner.names.values() if name is None else [owner.names.get(name, [])]
    return [entry for each in entries for entry in each if isinstance(entry, Declaration) and entry.kind == "method"]
