"""Go's packages, and the interfaces that a type implements by having their methods."""

from navkg.codegraph.link.declarations import TYPES, Declaration, SourceUnit
from navkg.codegraph.link.file_scopes import FileScopes
from navkg.codegraph.link.linking import methods_of
from navkg.codegraph.link.modules import join, upwards


class GoLinking(FileScopes):
    SEPARATOR = "/"

    def declare(self) -> None:
        self._packages: dict[str, Declaration] = {}  # by folder
        self._members: dict[Declaration, list[SourceUnit]] = {}
        for file in self.files:
            name = file.folder + "/_test" * file.facts.package.endswith("_test")
            file.package = self._packages.setdefault(name, Declaration(name, "package", file, None))
            self._members.setdefault(file.package, []).append(file)
        super().declare()

    def import_targets(self, scope: Declaration, expression: str) -> list[int]:
        files = (file for package in self.declarations(expression, scope) for file in self._members.get(package, ()))
        return [file.module.node for file in files if not file.path.endswith("_test.go")]

    def module(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        for prefix in upwards(specifier)[:-1]:
            if manifest := self.modules.manifest("go", prefix, origin):
                return self._packages.get(join(manifest.folder, specifier[len(prefix) + 1 :]))
        if any(join(folder, "go.mod") in self.modules.files for folder in upwards(origin.folder)):
            return None
        steps = specifier.split("/")  # with no go.mod, by the end of a path that isn't the standard library's
        endings = ["/".join(steps[start:]) for start in range(len(steps))] + [""] * (
            steps[-1] == self.modules.root_name
        )
        is_standard = "." not in steps[0] and steps[0] != self.modules.root_name
        return None if is_standard else next(filter(None, map(self._packages.get, endings)), None)

    def finish(self) -> None:
        types = [each for file in self.files for each in file.scopes if each.kind in TYPES]
        offers = {
            each: {
                (method.short_name, method.signature)
                for base in self.resolver.lineage(each)
                for method in methods_of(base)
            }
            for each in types
        }
        offered_by: dict[tuple[str, str], list[Declaration]] = {}
        for declaration in types:
            for method in offers[declaration] if declaration.kind != "interface" else ():
                offered_by.setdefault(method, []).append(declaration)
        for interface in types:
            if interface.kind != "interface" or not offers[interface]:
                continue
            # An embedded interface from outside the project asks for methods that can't be seen.
            lineage = self.resolver.lineage(interface)
            is_partial = sum(len(each.bases) for each in lineage) >= len(lineage)
            for declaration in offered_by.get(min(offers[interface]), ()):
                if offers[interface] <= offers[declaration]:
                    self.graph.connect(declaration, interface.node, "implements", declaration.line, int(is_partial))
                    self.link_overrides(declaration, lineage)


LINKING = GoLinking
