"""Which file or package an import means, by each language's rules."""

import re
import sys

from navkg.codegraph import manifests
from navkg.codegraph.link.declarations import Declaration, SourceUnit
from navkg.codegraph.link.paths import join, nearest, upwards

_SCRIPT_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json")
_CRATE_ROOTS = ("lib.rs", "main.rs")
_RUST_TARGET_FOLDERS = ("tests", "examples", "benches", "bin")


class Modules:
    def __init__(self, files: dict[str, SourceUnit], root_name: str) -> None:
        self.files = files
        self.root_name = root_name
        self.members: dict[Declaration, list[SourceUnit]] = {}  # the files of each Java or Go package
        self._packages: dict[tuple[str, str], Declaration] = {}
        self._folders: dict[str, Declaration] = {}  # that hold Python files
        self._manifests: dict[tuple[str, str], list[SourceUnit]] = {}
        for file in files.values():
            if file.module.kind == "config" and file.facts.package:
                self._manifests.setdefault((file.language, file.facts.package), []).append(file)
            elif file.module.kind == "module" and file.language in ("java", "go"):
                self._join_package(file)
            elif file.module.kind == "module" and file.language == "python" and file.folder not in self._folders:
                self._folders.update((name, Declaration(name, "folder", file, None)) for name in upwards(file.folder))
        self._python_roots = self._find_python_roots()
        self._found: dict[tuple[str, str, str], Declaration | None] = {}

    def find(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        key = (origin.language, origin.path if origin.language == "rust" else origin.folder, specifier)
        if key not in self._found:
            finders = {"python": self._python, "javascript": self._script, "go": self._go, "rust": self._rust}
            self._found[key] = finders[origin.language](specifier, origin)
        return self._found[key]

    def manifest(self, language: str, name: str, origin: SourceUnit) -> SourceUnit | None:
        """The manifest of one of the project's own packages."""
        found = self._manifests.get((language, name))
        return nearest(found, origin) if found else None

    def java_package(self, name: str) -> Declaration | None:
        return self._packages.get(("java", name))

    def submodule(self, module: Declaration, name: str) -> Declaration | None:
        """The Python module `name` in a package, which is there whether or not the package imports it."""
        if module.kind == "folder":
            return self._python_at(join(module.name, name))
        is_package = module.parent is None and module.file.path.endswith(("__init__.py", "__init__.pyi"))
        return self._python_at(join(module.file.folder, name)) if is_package else None

    def _module(self, *paths: str) -> Declaration | None:
        return next((self.files[path].module for path in paths if path in self.files), None)

    def _join_package(self, file: SourceUnit) -> None:
        name = file.facts.package
        if file.language == "go":
            name = file.folder + "/_test" * name.endswith("_test")
        file.package = self._packages.setdefault((file.language, name), Declaration(name, "package", file, None))
        self.members.setdefault(file.package, []).append(file)

    def _is_python_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self.files

    def _find_python_roots(self) -> list[str]:
        """The folders that are likely to be on sys.path wherever the import is."""
        roots = {
            "",
            *(file.folder for (language, _), each in self._manifests.items() if language == "python" for file in each),
        }
        for folder in self._folders:
            parent, _, name = folder.rpartition("/")
            if self._is_python_package(folder):
                roots.add(parent)
            elif name in ("src", "lib"):
                roots.add(folder)
        return sorted(root for root in roots if not root or not any(map(self._is_python_package, upwards(root)[:-1])))

    def _python_at(self, path: str) -> Declaration | None:
        inside = join(path, "__init__")
        return self._module(f"{inside}.py", f"{path}.py", f"{inside}.pyi", f"{path}.pyi") or self._folders.get(path)

    def _python(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        name = specifier.lstrip(".")
        path, top = name.replace(".", "/"), name.partition(".")[0]
        if dots := len(specifier) - len(name):
            return self._python_at(join(origin.folder, *[".."] * (dots - 1), path))
        if top == self.root_name and self._is_python_package(""):
            return self._python_at(path.partition("/")[2])
        roots = [folder for folder in upwards(origin.folder) if not self._is_python_package(folder)]
        if top in sys.stdlib_module_names:  # only a script's neighbour can hide the standard library
            return self._module(join(origin.folder, f"{path}.py")) if origin.folder in roots else None
        found = [module for root in (*roots, *self._python_roots) if (module := self._python_at(join(root, path)))]
        return min(found, key=lambda module: module.kind == "folder", default=None)

    def _script_at(self, path: str) -> Declaration | None:
        stem = re.sub(r"\.[cm]?jsx?$", "", path)  # TypeScript imports a.ts as a.js
        bases = (path, stem, join(path, "index"))
        return self._module(*(base + ending for base in bases for ending in _SCRIPT_ENDINGS))

    def _script(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        if specifier.startswith("."):
            paths = [join(origin.folder, specifier)]
        else:
            paths = self._aliased(specifier, origin) + self._in_workspace(specifier, origin)
        return next(filter(None, map(self._script_at, paths)), None)

    def _aliased(self, specifier: str, origin: SourceUnit) -> list[str]:
        """Where the `paths` and `baseUrl` of the tsconfig files above `origin` lead."""
        names = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json")
        configs = [join(folder, name) for folder in upwards(origin.folder) for name in names]
        paths = []
        for config in filter(None, map(self.files.get, configs)):  # grows by the files that these extend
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
        manifest = self.manifest("javascript", "/".join(steps[:length]), origin)
        if manifest is None:
            return []
        rest = "/".join(steps[length:])
        entries = [rest, f"src/{rest}"] if rest else manifest.facts.aliases[manifests.ENTRY]
        return [join(manifest.folder, entry) for entry in entries]

    def _go(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        for prefix in upwards(specifier)[:-1]:
            if manifest := self.manifest("go", prefix, origin):
                return self._packages.get(("go", join(manifest.folder, specifier[len(prefix) + 1 :])))
        if any(join(folder, "go.mod") in self.files for folder in upwards(origin.folder)):
            return None
        steps = specifier.split("/")  # with no go.mod, by the end of a path that isn't the standard library's
        endings = ["/".join(steps[start:]) for start in range(len(steps))] + [""] * (steps[-1] == self.root_name)
        is_standard = "." not in steps[0] and steps[0] != self.root_name
        return None if is_standard else next(filter(None, (self._packages.get(("go", end)) for end in endings)), None)

    def _rust(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        """`./name` from a `mod name;`, or the first step of a path: `crate`, `super` or a crate's name."""
        name = origin.path.rpartition("/")[2]
        is_root = name in (*_CRATE_ROOTS, "build.rs") or origin.folder.rpartition("/")[2] in _RUST_TARGET_FOLDERS
        own = origin.folder if is_root or name == "mod.rs" else origin.path.removesuffix(".rs")
        if specifier.startswith("."):
            return self._module(join(own, f"{specifier}.rs"), join(own, specifier, "mod.rs"))
        if specifier == "super":
            above = own.rpartition("/")[0]
            return self._module(f"{above}.rs", *(join(above, each) for each in ("mod.rs", *_CRATE_ROOTS)))
        if specifier == "crate":
            roots = (join(folder, root) for folder in upwards(origin.folder) for root in _CRATE_ROOTS)
            return origin.module if is_root else self._module(*roots)
        manifest = self.manifest("rust", specifier, origin) or self.manifest(
            "rust", specifier.replace("_", "-"), origin
        )
        return self._module(join(manifest.folder, manifest.facts.aliases[manifests.ENTRY][0])) if manifest else None
