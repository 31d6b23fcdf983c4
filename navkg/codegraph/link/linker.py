"""Turn each reference into edges."""

import re
from collections.abc import Mapping

from navkg.codegraph import facts
from navkg.codegraph.facts import Facts
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, TYPES, Bound, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.graph import GraphRows
from navkg.codegraph.link.linking import Linking
from navkg.codegraph.link.modules import Modules
from navkg.codegraph.link.non_code import NonCodeLinker
from navkg.codegraph.link.resolver import Resolver
from navkg.symbols.grammars import language_part

MAX_CANDIDATES = 3  # with more methods of that name, a guess says nothing
_CALLABLE = FUNCTIONS | TYPES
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
        self._linkings: dict[SourceUnit, Linking] = {}
        self._methods: dict[tuple[Linking, str], list[Declaration]] = {}

    def run(self) -> GraphRows:
        sources = [file for file in self.files.values() if file.module.kind == "module"]
        for file in self.files.values():
            self.graph.add_file(file)
        by_class: dict[type[Linking], list[SourceUnit]] = {}
        for file in sources:
            by_class.setdefault(language_part(file.language, "LINKING"), []).append(file)
        linkings = [self._declare(made(files, self.resolver, self.graph)) for made, files in by_class.items()]
        for linking in linkings:
            linking.join()
        for file in sources:
            self._note_bases(file)
        for file in self.files.values():
            self.non_code.link_manifest(file)
        for file in sources:
            self._link_references(file)
            self._note_exports(file)
        for linking in linkings:
            self._link_inheritance(linking)
        self.non_code.link_documents()
        return self.graph

    def _declare(self, linking: Linking) -> Linking:
        for file in linking.files:
            file.linking = self._linkings[file] = linking
            for method in linking.methods(file):
                self._methods.setdefault((linking, method.short_name), []).append(method)
        linking.declare()
        return linking

    def _note_bases(self, file: SourceUnit) -> None:
        for scope, relation, expression, _, _ in file.facts.references:
            if relation not in ("extends", "implements", facts.MIXIN):
                continue
            declaration = file.scopes[scope]
            for owner in self._linkings[file].subjects(declaration):
                if isinstance(owner, Declaration):
                    base = Bound(expression, _scope_of(relation, declaration))
                    owner.bases = (base, *owner.bases) if relation == facts.MIXIN else (*owner.bases, base)
                    owner.lineage = None

    def _link_inheritance(self, linking: Linking) -> None:
        for declaration in (each for file in linking.files for each in file.scopes):
            if declaration.bases and declaration.kind in TYPES:
                linking.link_overrides(declaration, self.resolver.lineage(declaration)[1:])
        linking.finish()

    def _note_exports(self, file: SourceUnit) -> None:
        """The definitions of other files that this one offers as its own."""
        is_facade = file.path.rpartition("/")[2] in self._linkings[file].FACADES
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
            files = self._imported(scope, expression)
            return files, len(files) * self._linkings[scope.file].is_guessed(scope, expression)
        if relation == "reads":
            return [self.graph.shared("env", expression, "config")], 0
        if relation == "depends-on":
            return [], 0  # setup.py is a manifest too
        values = self.resolver.evaluate(expression, _scope_of(relation, scope))
        if relation != "uses":
            values = self.resolver.held(values)
        linking = self._linkings[scope.file]
        values = linking.closest(values, scope.file)
        types = [value.node for value in values if isinstance(value, Declaration) and value.kind in linking.USED]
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
        linking = self._linkings[scope.file]
        is_common = name.lower() in _BUILT_IN_METHODS or name.lower() in linking.COMMON
        if owner and ANYTHING in written and not is_common:
            guesses = _overloads(self._methods.get((linking, name), []), arguments)
            if len(guesses) <= MAX_CANDIDATES:
                return [guess.node for guess in guesses], len(guesses)
        return [], 0

    def _invoked(self, written: Values, scope: Declaration) -> Values:
        """What runs when these are called: a variable's function, an instance's __call__, a base's constructor."""
        found: list[Declaration | View] = []
        linking = self._linkings[scope.file]
        for value in self.resolver.held(written):
            if value.kind == "instance" and linking.CALLED_METHOD:
                found += linking.member(value, linking.CALLED_METHOD, True) or (value,)
            elif isinstance(value, View) and value.kind == "super" and value.of:
                found += self.resolver.lineage(value.of)[1:2]
            else:
                found.append(value)
        return tuple(found)

    def _imported(self, scope: Declaration, expression: str) -> list[int]:
        linking, own = self._linkings[scope.file], scope.file.module.node
        if targets := linking.import_targets(scope, expression):
            return [node for node in targets if node != own]
        return self.non_code.packages(scope.file, expression, linking.SEPARATOR)


def _scope_of(relation: str, declaration: Declaration) -> Declaration:
    """Where a type's name is looked up: that of a base, outside the class that names it."""
    return declaration if relation in ("uses", facts.MIXIN) else declaration.parent or declaration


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
