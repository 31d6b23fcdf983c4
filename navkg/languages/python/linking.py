"""Which module a Python import means, and what a starred one brings."""

import sys
from collections.abc import Iterable
from functools import cached_property

from navkg.codegraph import facts
from navkg.codegraph.link.declarations import Bound, Declaration, SourceUnit, Values
from navkg.codegraph.link.file_scopes import FileScopes, as_values
from navkg.codegraph.link.modules import join, upwards


class PythonLinking(FileScopes):
    FUNCTIONS_APART = False
    CLASS_BODY_IS_SCOPE = True
    FACADES = ("__init__.py",)
    CALLED_METHOD = "__call__"

    def stars(self, scope: Declaration) -> Iterable[Declaration | Bound]:
        return reversed(scope.names.get(facts.STAR, []))

    def offered(self, source: Declaration, name: str, called: bool, seen: set[Declaration]) -> Values:
        listed = source.file.facts.offered if source is source.file.module else None
        is_hidden = name.startswith("_") if listed is None else name not in listed
        return () if is_hidden else self.member(source, name, called, seen)

    def beside(self, module: Declaration, name: str) -> Values:
        """The module `name` in a package, which is there whether or not the package imports it."""
        if module.kind == "folder":
            return as_values(self._at(join(module.name, name)))
        is_package = module.parent is None and module.file.path.endswith(("__init__.py", "__init__.pyi"))
        return as_values(self._at(join(module.file.folder, name))) if is_package else ()

    def import_targets(self, scope: Declaration, expression: str) -> list[int]:
        """The module that an import names, and the definition that it takes from there."""
        owner, _, name = expression.rpartition(".")
        holders = self.declarations(owner, scope)
        if holders and (inner := self.beside(holders[0], name)):
            return [each.node for each in inner if isinstance(each, Declaration) and each.node]
        return super().import_targets(scope, expression) + [each.file.module.node for each in holders if each.node]

    @cached_property
    def _folders(self) -> dict[str, Declaration]:
        """Those that hold Python files."""
        holders = {folder: file for file in self.files for folder in upwards(file.folder)}
        return {folder: Declaration(folder, "folder", file, None) for folder, file in holders.items()}

    def _is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self.modules.files

    @cached_property
    def _roots(self) -> list[str]:
        """The folders that are likely to be on sys.path wherever the import is."""
        listed = self.modules.manifests.items()
        roots = {"", *(file.folder for (language, _), each in listed if language == "python" for file in each)}
        for folder in self._folders:
            parent, _, name = folder.rpartition("/")
            if self._is_package(folder):
                roots.add(parent)
            elif name in ("src", "lib"):
                roots.add(folder)
        return sorted(root for root in roots if not root or not any(map(self._is_package, upwards(root)[:-1])))

    def _at(self, path: str) -> Declaration | None:
        inside = join(path, "__init__")
        return self.modules.first(f"{inside}.py", f"{path}.py", f"{inside}.pyi", f"{path}.pyi") or self._folders.get(
            path
        )

    def module(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        name = specifier.lstrip(".")
        path, top = name.replace(".", "/"), name.partition(".")[0]
        if dots := len(specifier) - len(name):
            return self._at(join(origin.folder, *[".."] * (dots - 1), path))
        if top == self.modules.root_name and self._is_package(""):
            return self._at(path.partition("/")[2])
        roots = [folder for folder in upwards(origin.folder) if not self._is_package(folder)]
        if top in sys.stdlib_module_names:  # only a script's neighbour can hide the standard library
            return self.modules.first(join(origin.folder, f"{path}.py")) if origin.folder in roots else None
        found = [module for root in (*roots, *self._roots) if (module := self._at(join(root, path)))]
        return min(found, key=lambda module: module.kind == "folder", default=None)


LINKING = PythonLinking
