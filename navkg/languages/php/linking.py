"""How PHP finds a variable, a function, and the class that Composer would load."""

import re

from navkg.codegraph.facts import OWNER
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, TYPES, Declaration, SourceUnit, Values
from navkg.codegraph.link.modules import join, upwards
from navkg.codegraph.link.namespaces import Namespaces, outwards
from navkg.symbols.definitions import NAMESPACE


class PhpLinking(Namespaces):
    OVERLOADS = False
    COMMON = frozenset(
        re.findall(
            r"\w+",
            """__construct all create delete each exists first getcode getid getmessage getname input orderby query
            render save select send toarray validate value where with""",
        )
    )

    def methods(self, file: SourceUnit) -> list[Declaration]:
        """A value of unknown type is rarely a controller or a test."""
        return [] if file.path.endswith(("Controller.php", "Test.php")) else super().methods(file)

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        """Classes' names are full by now, so this is a variable or a function."""
        if name.startswith("$"):
            for scope in outwards(start):
                if name in scope.names or scope.kind in FUNCTIONS:  # only a closure sees the variables around it
                    return self.resolver.values(scope.names.get(name, [])) or (ANYTHING,)
            return (ANYTHING,)
        holders = [scope.whole for scope in outwards(start) if scope.kind in ("function", NAMESPACE)]
        for holder in (*holders, self.root):
            found = [each for each in holder.names.get(name, ()) if isinstance(each, Declaration)]
            if functions := [each for each in found if each.kind == "function"]:
                return tuple([each for each in functions if each.file is start.file] or functions)
        return ()

    def type_around(self, scope: Declaration) -> Declaration | None:
        return None if any(OWNER in each.names for each in outwards(scope)) else super().type_around(scope)

    def closest(self, values: Values, origin: SourceUnit) -> Values:
        """Of several classes with one name: the file's own, or else those that PSR-4 leads to."""
        types = [each for each in values if isinstance(each, Declaration) and each.kind in TYPES]
        own = tuple(each for each in types if each.file is origin)
        loaded = tuple(filter(self._is_autoloaded, types)) if len(types) > 1 else ()
        return super().closest((own or loaded or values) if len(types) > 1 else values, origin)

    def _is_autoloaded(self, declared: Declaration) -> bool:
        namespace = declared.parent.whole.name if declared.parent else ""
        name = f"{namespace}.{declared.name}".lstrip(".")
        for folder in upwards(declared.file.folder):
            manifest = self.modules.files.get(join(folder, "composer.json"))
            for prefix, roots in manifest.facts.aliases.items() if manifest else ():
                rest = name.removeprefix(prefix).replace(".", "/")
                if name.startswith(prefix) and any(
                    join(folder, root, f"{rest}.php") == declared.file.path for root in roots
                ):
                    return True
        return False


LINKING = PhpLinking
