"""Linking for the languages in which a file has its own names, and imports those of others."""

from collections.abc import Iterable
from typing import ClassVar

from navkg.codegraph import facts
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, TYPES, Bound, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.linking import Linking

_CLASS_SCOPES = TYPES | {"impl"}
_NAMESPACES = frozenset({"module", "package", "folder"})
_MAX_STARRED = 200  # modules, in one search through starred imports


class FileScopes(Linking):
    FUNCTIONS_APART: ClassVar = True  # whether a function and a field or a module can share a name
    CLASS_BODY_IS_SCOPE: ClassVar = False  # whether its code, unlike that of its methods, sees the class's names
    STARS_IN_SCOPE: ClassVar = True  # whether a file sees the names under its STAR, or only passes them on

    def declare(self) -> None:
        for part in [part for file in self.files for part in self._declare(file)]:
            self._attach(part)

    def _declare(self, file: SourceUnit) -> list[Declaration]:
        """Returns the definitions that are written outside the type that they belong to."""
        detached = []
        stubs = file.overload_stubs()
        for declaration in file.scopes[1:]:
            parent = declaration.parent
            if declaration.kind == facts.ANONYMOUS or declaration in stubs or parent is None:
                continue
            if declaration.kind == "impl" or (parent.parent is None and "." in declaration.name):
                detached.append(declaration)
            else:
                self.add(parent, declaration)
                if file.package and parent.parent is None:
                    self.add(file.package, declaration)
        return detached

    def add(self, holder: Declaration, member: Declaration) -> None:
        holder.names.setdefault(member.short_name, []).append(member)

    def _attach(self, part: Declaration) -> None:
        """A Rust `impl` block, a Go method, or JavaScript's `A.prototype.f = …`."""
        if part.kind == "impl":
            owners = self.resolver.held((part,))
            members = [each for entries in part.names.values() for each in entries if isinstance(each, Declaration)]
        else:
            owners, members = self.resolver.evaluate(part.name.rpartition(".")[0], part.file.module), [part]
        owner = owners[0] if len(owners) == 1 else None
        if isinstance(owner, Declaration) and owner is not part and owner.node:
            if part.kind == "impl":
                part.node = owner.node
            for member in members:
                owner.names.setdefault(member.short_name, []).append(member)
                self.graph.set_parent(owner, member)

    def find(self, specifier: str, origin: SourceUnit) -> Values:
        return as_values(self.module(specifier, origin))

    def module(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        raise NotImplementedError

    def methods(self, file: SourceUnit) -> list[Declaration]:
        stubs = file.overload_stubs()
        return [each for each in file.scopes if _is_method(each) and each not in stubs]

    def subjects(self, declaration: Declaration) -> Values:
        return self.resolver.held((declaration,)) if declaration.kind == "impl" else (declaration,)

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        scope: Declaration | None = start
        in_class_body = self.CLASS_BODY_IS_SCOPE
        while scope:
            found: Values = ()
            if name in scope.names and (in_class_body or scope.kind not in _CLASS_SCOPES):
                found = self.resolver.values(scope.names[name])
            if not found and facts.STAR in scope.names and self.STARS_IN_SCOPE:
                found = self.starred(scope, name, called, set())
            if found:
                return self.suited(found, called)
            in_class_body = in_class_body and scope.kind == "variable"
            scope = scope.parent
        return self.member(start.file.package, name, called) if start.file.package else ()

    def stars(self, scope: Declaration) -> Iterable[Declaration | Bound]:
        """A scope's starred imports, the one that wins first."""
        return scope.names.get(facts.STAR, [])

    def starred(self, scope: Declaration, name: str, called: bool, seen: set[Declaration]) -> Values:
        seen.add(scope)
        for star in self.stars(scope):
            for source in self.resolver.values([star], look_inside=True):
                if not isinstance(source, Declaration) or source in seen:
                    continue
                if found := self.offered(source, name, called, seen):
                    return found
        return ()

    def offered(self, source: Declaration, name: str, called: bool, seen: set[Declaration]) -> Values:
        """What a starred import takes from `source`."""
        return self.member(source, name, called, seen)

    def member(
        self, owner: Declaration | View, name: str, called: bool, seen: set[Declaration] | None = None
    ) -> Values:
        if isinstance(owner, View):
            lineage = self.resolver.lineage(owner.of) if owner.of else []
            return self.suited(self.inherited(lineage[1:] if owner.kind == "super" else lineage, name), called)
        if owner.kind not in _NAMESPACES:
            return self.suited(self.inherited(self.resolver.lineage(owner), name), called)
        found = self.resolver.values(owner.names.get(facts.EXPORTED + name) or owner.names.get(name, []))
        if not found or found == (ANYTHING,):
            seen = seen or set()
            is_endless = len(seen) >= _MAX_STARRED
            found = self.beside(owner, name) or (() if is_endless else self.starred(owner, name, called, seen)) or found
        return self.suited(found, called)

    def beside(self, module: Declaration, name: str) -> Values:
        """What a module offers without binding it."""
        return ()

    def inherited(self, lineage: list[Declaration], name: str) -> Values:
        for owner in lineage:
            if name in owner.names:
                return self.resolver.values(owner.names[name])
        return ()

    def suited(self, values: Values, called: bool) -> Values:
        """Where a function shares its name with something else, a call means the function and nothing else does."""
        if len(values) < 2 or not self.FUNCTIONS_APART or not any(value.kind in FUNCTIONS for value in values):
            return values
        return tuple(value for value in values if (value.kind in FUNCTIONS) == called) or values

    def import_targets(self, scope: Declaration, expression: str) -> list[int]:
        return [each.node for each in self.declarations(expression, scope) if each.node]

    def declarations(self, expression: str, scope: Declaration) -> list[Declaration]:
        values = self.resolver.evaluate(expression, scope) if expression else ()
        return [value for value in values if isinstance(value, Declaration)]


def _is_method(declaration: Declaration) -> bool:
    """Or a function that is assigned to an object's member."""
    is_top_level = declaration.parent is not None and not declaration.parent.name
    return declaration.kind == "method" or (declaration.kind == "function" and "." in declaration.name and is_top_level)


def as_values(found: Declaration | None) -> Values:
    return (found,) if found else ()
