"""Which file a Rust module or crate is in."""

from navkg.codegraph import manifests
from navkg.codegraph.link.declarations import OUTSIDE, Declaration, SourceUnit, Values
from navkg.codegraph.link.file_scopes import FileScopes
from navkg.codegraph.link.modules import join, upwards

_CRATE_ROOTS = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("tests", "examples", "benches", "bin")


class RustLinking(FileScopes):
    FACADES = ("lib.rs", "mod.rs")

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        return super().lookup(name, start, called) or self.find(name, start.file)

    def beside(self, module: Declaration, name: str) -> Values:
        return (self.find(name, module.file) or (OUTSIDE,)) if name == "super" else ()

    def import_targets(self, scope: Declaration, expression: str) -> list[int]:
        """An item that isn't a module brings the file that it is taken from too."""
        found = self.declarations(expression, scope)
        is_module = found and all(each.kind == "module" for each in found)
        holders = [] if is_module else self.declarations(expression.rpartition(".")[0], scope)
        return [each.node for each in found if each.node] + [each.file.module.node for each in holders if each.node]

    def find(self, specifier: str, origin: SourceUnit) -> Values:
        if specifier not in origin.modules:  # every name that the file doesn't declare is asked for
            origin.modules[specifier] = super().find(specifier, origin)
        return origin.modules[specifier]

    def module(self, specifier: str, origin: SourceUnit) -> Declaration | None:
        """`./name` from a `mod name;`, or the first step of a path: `crate`, `super` or a crate's name."""
        name = origin.path.rpartition("/")[2]
        is_root = name in (*_CRATE_ROOTS, "build.rs") or origin.folder.rpartition("/")[2] in _TARGET_FOLDERS
        own = origin.folder if is_root or name == "mod.rs" else origin.path.removesuffix(".rs")
        if specifier.startswith("."):
            return self.modules.first(join(own, f"{specifier}.rs"), join(own, specifier, "mod.rs"))
        if specifier == "super":
            above = own.rpartition("/")[0]
            return self.modules.first(f"{above}.rs", *(join(above, each) for each in ("mod.rs", *_CRATE_ROOTS)))
        if specifier == "crate":
            roots = (join(folder, root) for folder in upwards(origin.folder) for root in _CRATE_ROOTS)
            return origin.module if is_root else self.modules.first(*roots)
        manifest = self.modules.manifest("rust", specifier, origin)
        manifest = manifest or self.modules.manifest("rust", specifier.replace("_", "-"), origin)
        if manifest is None:
            return None
        return self.modules.first(join(manifest.folder, manifest.facts.aliases[manifests.ENTRY][0]))


LINKING = RustLinking
