"""Turn each reference into edges."""

import re
from collections.abc import Mapping

from navkg.codegraph import facts
from navkg.codegraph.facts import Facts
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, TYPES, Bound, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.graph import GraphRows
from navkg.codegraph.link.modules import Modules
from navkg.codegraph.link.namespaces import Namespaces
from navkg.codegraph.link.non_code import NonCodeLinker
from navkg.codegraph.link.resolver import Resolver
from navkg.symbols.grammars import language_module

MAX_CANDIDATES = 3  # with more methods of that name, a guess says nothing
_CALLABLE = FUNCTIONS | TYPES
_REEXPORTING_FILES = ("__init__.py", "lib.rs", "mod.rs")  # what they import, they offer
# On an unknown value these are far more often the language's own methods than the project's.
_BUILT_IN_METHODS = frozenset(
    re.findall(
        r"\w+",
        """add append apply as_ref as_str bind call catch clear clone close cmp collect concat contains copy count
        decode encode endswith equals Error extend filter find fmt forEach format get has hashCode includes index
        indexOf insert into is_empty isEmpty items iter join keys len length lower map match next on pop push put read
        remove replace reverse set size slice sort split startswith String strip then to_string toString trim unwrap
        update upper values write __init__""".lower(),
    )
)


def link(files: Mapping[str, Facts], root_name: str, concepts: Mapping[str, str]) -> GraphRows:
    """The graph of these files. `concepts` gives the concept that each name or alias in the vocabulary means."""
    return _Linker({path: SourceUnit(path, files[path]) for path in sorted(files)}, root_name, concepts).run()


class _Linker:
    def __init__(self, files: dict[str, SourceUnit], root_name: str, concepts: Mapping[str, str]) -> None:
        self.files = files
        self.graph = GraphRows()
        self.modules = Modules(files, root_name)
        self.resolver = Resolver(self.modules)
        self.non_code = NonCodeLinker(self.graph, self.modules, concepts)
        self._methods: dict[tuple[str, str], list[Declaration]] = {}

    def run(self) -> GraphRows:
        sources = [file for file in self.files.values() if file.module.kind == "module"]
        for file in self.files.values():
            self.graph.add_file(file)
        by_linking: dict[type | None, list[SourceUnit]] = {}
        for file in sources:
            by_linking.setdefault(language_module(file.language).LINKING, []).append(file)
        for linking, files in by_linking.items():
            if linking:
                self._declare_in(linking(files, self.resolver, self.graph))
        detached = [part for file in by_linking.get(None, ()) for part in self._declare(file)]
        for part in detached:
            self._attach(part)
        for file in sources:
            self._note_bases(file)
        for file in self.files.values():
            self.non_code.link_manifest(file)
        for file in sources:
            self._link_references(file)
            self._note_exports(file)
        _link_inheritance(sources, self.resolver, self.graph)
        self.non_code.link_documents()
        return self.graph

    def _declare_in(self, linking: Namespaces) -> None:
        for file in linking.files:
            file.linking = linking
            for each in file.scopes:
                if (each.kind == "method" or facts.RECEIVER in each.names) and "declared" not in each.flags:
                    self._methods.setdefault((file.language, each.short_name), []).append(each)
        linking.declare()

    def _declare(self, file: SourceUnit) -> list[Declaration]:
        """Binds each definition's name, and returns those that are written outside the type that they belong to."""
        detached = []
        stubs = file.overload_stubs()
        for declaration in file.scopes[1:]:
            if declaration.kind == facts.ANONYMOUS or declaration in stubs:
                continue
            assert declaration.parent
            name, parent = declaration.short_name, declaration.parent
            is_assigned_method = declaration.kind == "function" and "." in declaration.name and not parent.name
            if declaration.kind == "method" or is_assigned_method:
                self._methods.setdefault((file.language, name), []).append(declaration)
            if declaration.kind == "impl" or (parent.parent is None and "." in declaration.name):
                detached.append(declaration)
            elif not (file.language == "java" and name == parent.short_name):  # a constructor is called as its class
                parent.names.setdefault(name, []).append(declaration)
                if file.package and parent.parent is None:
                    file.package.names.setdefault(name, []).append(declaration)
        return detached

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

    def _note_bases(self, file: SourceUnit) -> None:
        for scope, relation, expression, _, _ in file.facts.references:
            declaration = file.scopes[scope]
            if relation == facts.MIXIN:
                declaration.whole.bases = (Bound(expression, declaration), *declaration.whole.bases)
                declaration.whole.lineage = None
            elif relation in ("extends", "implements") and file.linking:
                declaration.whole.bases += (Bound(expression, declaration.parent or declaration),)
                declaration.whole.lineage = None
            elif relation in ("extends", "implements"):
                for owner in self.resolver.held((declaration,)) if declaration.kind == "impl" else (declaration,):
                    if isinstance(owner, Declaration):
                        owner.bases += (Bound(expression, declaration.parent or declaration),)
                        owner.lineage = None

    def _note_exports(self, file: SourceUnit) -> None:
        """The definitions of other files that this one offers as its own."""
        is_facade = file.path.rpartition("/")[2] in _REEXPORTING_FILES
        for name, (entry, *_) in file.module.names.items():
            is_alias = isinstance(entry, Declaration) and entry.kind == "variable"
            if is_alias or name.startswith(facts.EXPORTED) or (is_facade and name.isidentifier()):
                values = self.resolver.held(self.resolver.evaluate(name, file.module))
                target, name = values[0] if len(values) == 1 else None, name.removeprefix(facts.EXPORTED)
                if isinstance(target, Declaration) and target.kind in _CALLABLE and target.file is not file:
                    self.graph.exports.append((target.node, name, file.path))

    def _link_references(self, file: SourceUnit) -> None:
        connect = self.graph.connect
        known: dict[tuple[int, str, str, int], tuple[list[int], int]] = {}
        used: set[tuple[int, int]] = set()
        for index, relation, expression, line, arguments in file.facts.references:
            scope, key = file.scopes[index], (index, relation, expression, arguments)
            if (found := known.get(key)) is None:
                found = known[key] = self._targets(scope, relation, expression, arguments)
            targets, candidates = found
            for target in targets:
                if relation == "uses":  # only where a definition first names the type
                    if (scope.node, target) in used:
                        continue
                    used.add((scope.node, target))
                connect(scope, target, "extends" if relation == facts.MIXIN else relation, line, candidates)

    def _targets(self, scope: Declaration, relation: str, expression: str, arguments: int) -> tuple[list[int], int]:
        """The nodes that a reference leads to, and how many they are if they are guesses."""
        if relation == "calls":
            return self._callees(scope, expression, arguments)
        if relation == "imports":
            return self._imported(scope, expression), 0
        if relation == "reads":
            return [self.graph.shared("env", expression, "config")], 0
        if relation == "depends-on":
            return [], 0  # setup.py is a manifest too
        values = self.resolver.evaluate(
            expression, scope if relation in ("uses", facts.MIXIN) else scope.parent or scope
        )
        if relation != "uses":
            values = self.resolver.held(values)
        linking = scope.file.linking
        values, kinds = (linking.closest(values, scope.file), linking.USED) if linking else (values, _CALLABLE)
        types = [value.node for value in values if isinstance(value, Declaration) and value.kind in kinds]
        return types, 0 if len(values) == 1 else len(types)

    def _callees(self, scope: Declaration, expression: str, arguments: int) -> tuple[list[int], int]:
        constructs = expression.endswith(facts.INSTANCE)
        written = self.resolver.evaluate(expression[:-2] if constructs else expression, scope, called=not constructs)
        first = written[0]
        if len(written) == 1 and first.kind in ("function", "method", "class") and isinstance(first, Declaration):
            return [first.node], 0
        values = written if first is ANYTHING and len(written) == 1 else self._invoked(written, scope)
        callees = _overloads([v for v in values if isinstance(v, Declaration) and v.kind in _CALLABLE], arguments)
        if callees:
            is_sure = len(callees) == 1 and all(value.kind in _CALLABLE for value in values)
            return [callee.node for callee in callees], 0 if is_sure else len(callees)
        if len(written) == 1 and isinstance(first, Declaration) and first.kind == "variable":
            return [first.node], 0  # made by a call, as a decorator or a factory makes it
        owner, _, name = expression.rpartition(".")
        common = scope.file.linking.COMMON if scope.file.linking else ()
        if owner and ANYTHING in written and name.lower() not in _BUILT_IN_METHODS and name.lower() not in common:
            guesses = _overloads(self._methods.get((scope.file.language, name), []), arguments)
            if len(guesses) <= MAX_CANDIDATES:
                return [guess.node for guess in guesses], len(guesses)
        return [], 0

    def _invoked(self, written: Values, scope: Declaration) -> Values:
        """What runs when these are called: a variable's function, an instance's __call__, a base's constructor."""
        found: list[Declaration | View] = []
        for value in self.resolver.held(written):
            if value.kind == "instance" and scope.file.language == "python":
                found += self.resolver.member(value, "__call__", True) or (value,)
            elif isinstance(value, View) and value.kind == "super" and value.of:
                found += self.resolver.lineage(value.of)[1:2]
            else:
                found.append(value)
        return tuple(found)

    def _imported(self, scope: Declaration, expression: str) -> list[int]:
        """The module that an import names, and the definition that it takes from there."""
        values = self.resolver.evaluate(expression, scope)
        if linking := scope.file.linking:
            nodes = [node for node in linking.imported(values, scope.file) if node != scope.file.module.node]
            return nodes or self.non_code.packages(scope.file, expression)
        owner, _, name = expression.rpartition(".")
        holders = self.resolver.evaluate(owner, scope) if owner else ()
        if scope.file.language == "python" and holders and isinstance(holders[0], Declaration):
            inner = self.modules.submodule(holders[0], name)
            values, holders = ((inner,), ()) if inner else (values, holders)
        declarations = [value for value in values if isinstance(value, Declaration)]
        targets = [declaration.node for declaration in declarations if declaration.node]
        packaged = (file for declaration in declarations for file in self.modules.members.get(declaration, ()))
        targets += (file.module.node for file in packaged if not file.path.endswith("_test.go"))
        if scope.file.language == "java":
            targets += (declaration.file.module.node for declaration in declarations if declaration.node)
        elif scope.file.language == "python" or (scope.file.language == "rust" and not _all_modules(declarations)):
            targets += (
                holder.file.module.node for holder in holders if isinstance(holder, Declaration) and holder.node
            )
        own = scope.file.module.node
        return [node for node in targets if node != own] if targets else self.non_code.packages(scope.file, expression)


def _all_modules(declarations: list[Declaration]) -> bool:
    return bool(declarations) and all(declaration.kind == "module" for declaration in declarations)


def _overloads(callees: list[Declaration], arguments: int) -> list[Declaration]:
    """The overloads that take this many arguments."""
    if arguments < 0:
        return callees
    exact = [callee for callee in callees if callee.signature == str(arguments)]
    return exact or [each for each in callees if _takes(each.signature, arguments)]


def _takes(signature: str, arguments: int) -> bool:
    if signature.endswith("+"):
        return int(signature[:-1]) <= arguments
    least, _, most = signature.partition("-")
    return not least.isdecimal() or int(least) <= arguments <= int(most or least)


def _link_inheritance(files: list[SourceUnit], resolver: Resolver, graph: GraphRows) -> None:
    """The edges that no line states: a method overrides another, and a Go type implements an interface."""
    types = [declaration for file in files for declaration in file.scopes if declaration.kind in TYPES]
    for declaration in types:
        if declaration.bases:
            _link_overrides(declaration, resolver.lineage(declaration)[1:], graph)
    _link_go_interfaces([declaration for declaration in types if declaration.file.language == "go"], resolver, graph)


def _methods(owner: Declaration, name: str | None = None) -> list[Declaration]:
    entries = owner.names.values() if name is None else [owner.names.get(name, [])]
    return [entry for each in entries for entry in each if isinstance(entry, Declaration) and entry.kind == "method"]


def _link_overrides(owner: Declaration, bases: list[Declaration], graph: GraphRows) -> None:
    for method in _methods(owner) if bases else ():
        name = method.short_name
        for base in (base for base in bases if name in base.names):
            if same := [each for each in _methods(base, name) if each.signature == method.signature]:
                for overridden in same:
                    graph.connect(method, overridden.node, "overrides", method.line, len(same) if len(same) > 1 else 0)
                break


def _link_go_interfaces(types: list[Declaration], resolver: Resolver, graph: GraphRows) -> None:
    offers = {
        each: {(method.short_name, method.signature) for base in resolver.lineage(each) for method in _methods(base)}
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
        lineage = resolver.lineage(interface)
        is_partial = sum(len(each.bases) for each in lineage) >= len(lineage)
        for declaration in offered_by.get(min(offers[interface]), ()):
            if offers[interface] <= offers[declaration]:
                graph.connect(declaration, interface.node, "implements", declaration.line, int(is_partial))
                _link_overrides(declaration, lineage, graph)
