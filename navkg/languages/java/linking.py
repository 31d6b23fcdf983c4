"""Java's packages, inherited members and overloads."""

from navkg.codegraph import facts
from navkg.codegraph.link.declarations import OUTSIDE, TYPES, Declaration, SourceUnit, Values
from navkg.codegraph.link.file_scopes import FileScopes
from navkg.codegraph.link.modules import nearest_type


class JavaLinking(FileScopes):
    def declare(self) -> None:
        self._packages: dict[str, Declaration] = {}
        for file in self.files:
            file.package = self.package(file)
        super().declare()

    def package(self, file: SourceUnit) -> Declaration:
        """The package that a file is in, which may be Kotlin's."""
        name = file.facts.package
        return self._packages.setdefault(name, Declaration(name, "package", file, None))

    def add(self, holder: Declaration, member: Declaration) -> None:
        if holder.kind == "package" or member.short_name != holder.short_name:  # a constructor is called as its class
            super().add(holder, member)

    def qualified(self, steps: list[str]) -> tuple[Values, list[str]]:
        for length in range(len(steps), 0, -1):
            if package := self._packages.get(".".join(steps[:length])):
                return (package,), steps[length:]
        return super().qualified(steps)

    def find(self, specifier: str, origin: SourceUnit) -> Values:
        values, steps = self.qualified(specifier.split("."))
        for step in steps:
            values = nearest_type(self.member(values[0], step, True), origin) or (OUTSIDE,)
        return values

    def import_targets(self, scope: Declaration, expression: str) -> list[int]:
        """Classes and their files, or all the files of a package."""
        found = self.declarations(expression, scope)
        files = [file for each in found if each.kind == "package" for file in self.files if file.package is each]
        files += (each.file for each in found if each.node)
        return [each.node for each in found if each.node] + [file.module.node for file in files]

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        scope: Declaration | None = start
        while scope:
            found = self._in_scope(scope, name, called)
            if not found and scope.parent is None and not called:
                found = self._in_package(name, start.file, called)  # it hides a starred import's class
            if not found and facts.STAR in scope.names:
                found = self.starred(scope, name, called, set())
            if found:
                return self.suited(found, called)
            scope = scope.parent
        return self._in_package(name, start.file, called)

    def _in_package(self, name: str, file: SourceUnit, called: bool) -> Values:
        return nearest_type(self.member(file.package, name, called), file) if file.package else ()

    def _in_scope(self, scope: Declaration, name: str, called: bool) -> Values:
        """Methods are inherited, and a variable never hides one."""
        if scope.kind in TYPES and name not in ("this", "super"):
            found = self.inherited(self.resolver.lineage(scope), name)
        else:
            found = self.resolver.values(scope.names.get(name, []))
        return tuple(value for value in found if (value.kind == "method") == called or scope.parent is None)

    def inherited(self, lineage: list[Declaration], name: str) -> Values:
        """Overloads add up."""
        found: Values = ()
        for owner in lineage:
            if name in owner.names:
                known = {value.signature for value in found if isinstance(value, Declaration)}
                values = self.resolver.values(owner.names[name])
                found += tuple(v for v in values if not isinstance(v, Declaration) or v.signature not in known)
        return found


LINKING = JavaLinking
