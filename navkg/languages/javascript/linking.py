"""Which file an import means in JavaScript and TypeScript: by path, by tsconfig or by workspace."""

import re

from navkg.codegraph import facts, manifests
from navkg.codegraph.link.declarations import Declaration, SourceUnit, Values
from navkg.codegraph.link.file_scopes import FileScopes
from navkg.codegraph.link.modules import join, upwards

_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json")


class JavaScriptLinking(FileScopes):
    FUNCTIONS_APART = False
    STARS_IN_SCOPE = False
    SEPARATOR = "/"

    def offered(self, source: Declaration, name: str, called: bool, seen: set[Declaration]) -> Values:
        listed = source.file.facts.offered if source is source.file.module else None
        if listed is not None and name not in listed and facts.EXPORTED + name not in source.names:
            return self.starred(source, name, called, seen)
        return self.member(source, name, called, seen)

    def beside(self, module: Declaration, name: str) -> Values:
        return (self.resolver.bound_in(module, facts.EXPORTS) or (module,)) if name == "default" else ()

    def _at(self, path: str) -> Declaration | None:
        stem = re.sub(r"\.[cm]?jsx?$", "", path)  # TypeScript imports a.ts as a.js
        bases = (path, stem, join(path, "index"))
        return self.modules.first(*(base + ending for base in bases for ending in _ENDINGS))

    def module(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        if specifier.startswith("."):
            paths = [join(origin.folder, specifier)]
        else:
            paths = self._aliased(specifier, origin) + self._in_workspace(specifier, origin)
        return next(filter(None, map(self._at, paths)), None)

    def _aliased(self, specifier: str, origin: SourceUnit) -> list[str]:
        """Where the `paths` and `baseUrl` of the tsconfig files above `origin` lead."""
        names = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json")
        configs = [join(folder, name) for folder in upwards(origin.folder) for name in names]
        paths = []
        for config in filter(None, map(self.modules.files.get, configs)):  # grows by the files that these extend
            for pattern, targets in sorted(config.facts.aliases.items(), key=lambda alias: -len(alias[0])):
                before, star, after = pattern.partition("*")
                if pattern == manifests.EXTENDS:
                    parent = join(config.folder, targets[0].removesuffix(".json") + ".json")
                    configs += [] if parent in configs else [parent]
                elif specifier == pattern or (star and specifier.startswith(before) and specifier.endswith(after)):
                    middle = specifier[len(before) : len(specifier) - len(after)]
                    paths += [join(config.folder, target.replace("*", middle)) for target in targets]
        return paths

    def _in_workspace(self, specifier: str, origin: SourceUnit) -> list[str]:
        steps = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        manifest = self.modules.manifest("javascript", "/".join(steps[:length]), origin)
        if manifest is None:
            return []
        rest = "/".join(steps[length:])
        entries = [rest, f"src/{rest}"] if rest else manifest.facts.aliases[manifests.ENTRY]
        return [join(manifest.folder, entry) for entry in entries]


LINKING = JavaScriptLinking
