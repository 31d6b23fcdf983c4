"""Linking for the languages in which a project's files add to one tree of names."""

from collections.abc import Iterator
from typing import ClassVar

from navkg.codegraph import facts
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, TYPES, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.graph import GraphRows
from navkg.codegraph.link.linking import Linking
from navkg.codegraph.link.modules import join, nearest, nearest_type
from navkg.codegraph.link.resolver import Resolver
from navkg.symbols.definitions import NAMESPACE, SCOPE_ONLY

Path = tuple[str, ...]
CONTAINERS = TYPES | {"module", NAMESPACE}


class Namespaces(Linking):
    CLOSED = frozenset({"package"})
    OVERLOADS: ClassVar = True  # whether a base's methods add to those of their name, or are hidden by them

    def __init__(self, files: list[SourceUnit], resolver: Resolver, graph: GraphRows) -> None:
        super().__init__(files, resolver, graph)
        self.root = Declaration("", "package", files[0], None)
        self.wholes: dict[Path, Declaration] = {(): self.root}  # the namespace or type that has each full name
        self._by_file_name: dict[str, list[SourceUnit]] = {}
        for file in files:
            self._by_file_name.setdefault(file.path.rpartition("/")[2], []).append(file)

    def is_partial(self, declaration: Declaration) -> bool:
        """Whether it is one type with the others of its name."""
        return "partial" in declaration.flags

    def main_part(self, parts: list[Declaration], path: Path) -> Declaration:
        """The part of a partial type that references lead to: at best the one in the file of its name."""
        return max(parts, key=lambda part: part.file.path.rpartition("/")[2].rpartition(".")[0] == path[-1])

    def find(self, specifier: str, origin: SourceUnit) -> Values:
        """The file that a path means: beside `origin`, or else the nearest whose path ends so."""
        files = self.ending_in(join(specifier))
        beside = self.modules.files.get(join(origin.folder, specifier))
        return (beside.module,) if beside else (nearest(files, origin).module,) if files else ()

    def ending_in(self, path: str) -> list[SourceUnit]:
        named = self._by_file_name.get(path.rpartition("/")[2], ())
        return [file for file in named if f"/{file.path}".endswith(f"/{path}")]

    def declare(self) -> None:
        """Puts every definition into the tree of names."""
        paths = self._paths()
        parts: dict[Path, list[Declaration]] = {}
        for declaration, path in paths.items():
            parts.setdefault(path, []).append(declaration)
        for path in sorted(parts, key=len):
            self._merge(path, parts[path], paths)
        members = [each for file in self.files for each in file.scopes[1:] if each.name and each not in paths]
        detached = [each for each in members if each.kind == SCOPE_ONLY or "." in own_name(each)]
        for declaration in members:
            if declaration.kind != SCOPE_ONLY and "." not in own_name(declaration) and declaration.parent:
                self.add(declaration.parent if "local" in declaration.flags else declaration.parent.whole, declaration)
        for declaration in detached:
            self._attach(declaration)
        for holder in dict.fromkeys(each.whole for file in self.files for each in file.scopes):
            self._join_declared(holder)

    def add(self, holder: Declaration, member: Declaration) -> None:
        if not (member.kind in FUNCTIONS and holder.kind in TYPES and member.short_name == holder.short_name):
            holder.names.setdefault(member.short_name, []).append(member)  # a constructor is called as its class

    def _paths(self) -> dict[Declaration, Path]:
        """The full name of each file's package, and of each namespace and type that other files can name."""
        paths: dict[Declaration, Path] = {}
        known: set[Path] = set()
        for _ in range(2):  # the A of a nested `class A::B` is looked up among the names of the first round
            for file in self.files:
                paths[file.module] = tuple(filter(None, file.facts.package.split(".")))
                for each in file.scopes[1:]:
                    if each.kind in CONTAINERS and each.parent in paths and "local" not in each.flags:
                        steps, base = tuple(own_name(each).split(".")), paths[each.parent]
                        if "rooted" in each.flags:
                            base = ()
                        elif len(steps) > 1 and each.kind != NAMESPACE:
                            outwards = (base[:length] for length in range(len(base), -1, -1))
                            base = next((outer for outer in outwards if (*outer, steps[0]) in known), base)
                        paths[each] = base + steps
            known = {
                path[:length]
                for each, path in paths.items()
                if each.parent and (not paths[each.parent] or "." not in own_name(each))
                for length in range(1, len(path) + 1)
            }
        return paths

    def _whole(self, path: Path) -> Declaration:
        """What has this full name. A namespace need not be declared anywhere."""
        whole = self.root
        for length in range(1, len(path) + 1):
            if path[:length] not in self.wholes:
                self.wholes[path[:length]] = made = Declaration(".".join(path[:length]), "package", whole.file, whole)
                self.add(whole, made)
            whole = self.wholes[path[:length]]
        return whole

    def _merge(self, path: Path, parts: list[Declaration], paths: dict[Declaration, Path]) -> None:
        types = []
        for part in parts:
            if part.parent is None or part.kind == NAMESPACE:
                part.whole = self._whole(path)
            else:
                types.append(part)
        types = [each for each in types if "declared" not in each.flags] or types
        if partial := [each for each in types if self.is_partial(each)]:
            main = self.main_part(partial, path)
            for part in partial:
                _absorb(main, part)
        for each in types:
            if each.whole is each and each.parent:
                self.wholes.setdefault(path, each)
                self.add(each.parent.whole if paths[each.parent] == path[:-1] else self._whole(path[:-1]), each)

    def _owner(self, expression: str, scope: Declaration) -> Declaration | None:
        owners = self.resolver.held(self.resolver.evaluate(expression, scope))
        owner = owners[0] if len(owners) == 1 else None
        return owner if isinstance(owner, Declaration) and owner.kind in CONTAINERS | {"package"} else None

    def _attach(self, part: Declaration) -> None:
        """An extension of a type, or a member that is defined outside its type."""
        name = own_name(part)
        owner = self._owner(name if part.kind == SCOPE_ONLY else name.rpartition(".")[0], part.parent or part)
        if owner is None:
            return
        members = [part]
        if part.kind == SCOPE_ONLY:
            members = [each for entries in part.names.values() for each in entries if isinstance(each, Declaration)]
            _absorb(owner, part)
            part.node = owner.node or part.node
        else:
            part.owner = owner
            self.add(owner, part)
        for member in members if owner.node else ():
            self.graph.set_parent(owner, member)

    def _join_declared(self, holder: Declaration) -> None:
        """A definition implements its declaration in a header, and from then on stands for it."""
        for entries in holder.names.values():
            found = [each for each in entries if isinstance(each, Declaration)] if len(entries) > 1 else []
            for declared in (each for each in found if "declared" in each.flags):
                same = [each for each in found if "declared" not in each.flags and each.most == declared.most]
                for definition in same:
                    self.graph.connect(definition, declared.node, "implements", definition.line, len(same) - 1)
                    definition.signature = declared.signature  # only the declaration has the defaults
                if same:
                    entries.remove(declared)

    def type_around(self, scope: Declaration) -> Declaration | None:
        for each in outwards(scope):
            whole = each.owner or each.whole
            if whole.kind in TYPES or (whole.kind == "module" and whole.parent):
                return whole
        return None

    def methods(self, file: SourceUnit) -> list[Declaration]:
        found = (each for each in file.scopes if each.kind == "method" or facts.RECEIVER in each.names)
        return [each for each in found if "declared" not in each.flags]

    def meaning(self, name: str, scope: Declaration, called: bool) -> Values:
        if name in (facts.ROOT, facts.OWNER):
            return (self.root if name == facts.ROOT else self.type_around(scope) or ANYTHING,)
        return super().meaning(name, scope, called)

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        for scope in outwards(start):
            for holder in self._holders(scope):
                if found := self.member(holder, name, called):
                    return self.closest(found, start.file)
            stars = self.resolver.values(scope.names.get(facts.STAR, []))
            if found := tuple(dict.fromkeys(each for star in stars for each in self.member(star, name, called))):
                return self.closest(found, start.file)
        return ()

    def _holders(self, scope: Declaration) -> Iterator[Declaration]:
        """Where a scope's names are: in itself, in what it is a part of, and in the namespaces that its name skips."""
        yield scope
        whole: Declaration | None = scope.owner or scope.whole
        stop = scope.parent.whole if scope.parent else None
        while whole and whole is not scope and whole is not stop:
            yield whole
            whole = whole.parent.whole if whole.parent else None

    def member(self, owner: Declaration | View, name: str, called: bool) -> Values:
        of = owner.of if isinstance(owner, View) else owner
        if of is None:
            return ()
        found: Values = ()
        for holder in self.resolver.lineage(of.whole if of.kind in TYPES else of)[owner.kind == "super" :]:
            if entries := holder.names.get(name):
                taken = {each.signature for each in found if isinstance(each, Declaration) and each.kind in FUNCTIONS}
                values = self.resolver.values(entries)
                found += tuple(
                    v for v in values if not found or (isinstance(v, Declaration) and v.signature not in taken)
                )
                is_suited = any((each.kind in FUNCTIONS) == called for each in found)  # a field hides no method
                if is_suited and not (called and self.OVERLOADS):
                    break
        return tuple(each for each in found if (each.kind in FUNCTIONS) == called) or found

    def closest(self, values: Values, origin: SourceUnit) -> Values:
        names = {each.name for each in values if isinstance(each, Declaration) and each.kind in TYPES}
        return nearest_type(values, origin) if len(names) == 1 else values

    def import_targets(self, scope: Declaration, expression: str) -> list[int]:
        """The nodes that an import leads to. A namespace has none: what is used from it has its own edges."""
        values = self.closest(self.resolver.evaluate(expression, scope), scope.file)
        found = [each for each in values if isinstance(each, Declaration) and each.node]
        return [node for each in found for node in dict.fromkeys((each.node, each.file.module.node))]


def outwards(scope: Declaration | None) -> Iterator[Declaration]:
    while scope:
        yield scope
        scope = scope.parent


def own_name(declaration: Declaration) -> str:
    """Its name as it is written, which may be qualified."""
    parent = declaration.parent
    is_nested = parent is not None and parent.name and parent.kind != NAMESPACE and "rooted" not in declaration.flags
    return declaration.name.removeprefix(f"{parent.name}.") if parent and is_nested else declaration.name


def _absorb(whole: Declaration, part: Declaration) -> None:
    if part is not whole:
        for name, entries in part.names.items():
            whole.names.setdefault(name, []).extend(entries)
        part.whole, part.names = whole, whole.names
