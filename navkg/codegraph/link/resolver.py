"""Evaluate an expression to the definitions that it may mean."""

from navkg.codegraph import facts
from navkg.codegraph.link.declarations import (
    ANYTHING,
    FUNCTIONS,
    OUTSIDE,
    TYPES,
    Bound,
    Declaration,
    SourceUnit,
    Values,
    View,
)
from navkg.codegraph.link.modules import Modules
from navkg.codegraph.link.paths import nearest

_MAX_DEPTH = 40  # aliases of aliases, or bases of bases
_MAX_VALUES = 8
_CLASS_SCOPES = TYPES | {"impl"}
_NAMESPACES = frozenset({"module", "package", "folder"})
_THEMSELVES = frozenset({"unknown", "foreign", "instance", "class", "module"})
_UNKNOWN: Values = (ANYTHING,)
_FOREIGN: Values = (OUTSIDE,)


class Resolver:
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._depth = 0

    def evaluate(self, expression: str, scope: Declaration, *, called: bool = False) -> Values:
        """What an expression may be. A variable at its end is left as it is: `held` looks inside."""
        if "." not in expression:
            return self._head(expression, scope, called)
        head, *steps = expression.split(".")
        values = self._head(head, scope, steps[0] == facts.CALL)
        if values is _FOREIGN and scope.file.language == "java":
            values, steps = self._java_package([head, *steps])
        for step, after in zip(steps, [*steps[1:], facts.CALL if called else ""], strict=False):
            values = self.held(values)
            if len(values) > 1 and scope.file.linking:
                values = scope.file.linking.closest(values, scope.file)
            if step == facts.WRAP:
                values = (View("container", held=values),)
            elif len(values) == 1:
                values = self._step(values[0], step, after == facts.CALL)
            else:
                values = _unique([found for value in values for found in self._step(value, step, after == facts.CALL)])
        return values or _UNKNOWN

    def held(self, values: Values) -> Values:
        """`values` with each variable, property and alias replaced by what it holds."""
        if len(values) == 1 and values[0].kind in _THEMSELVES:  # nearly always
            return values
        found: list[Declaration | View] = []
        for value in values:
            if not isinstance(value, Declaration):
                found.append(value)
            elif value.signature == "property":
                found += self._bound_in(value, facts.RESULT) or _UNKNOWN
            elif value.kind in ("variable", "type", "impl"):
                inside = self._bound_in(value, facts.VALUE)
                is_itself = value.kind != "variable" or any(
                    isinstance(each[0], Declaration) for each in value.names.values()
                )
                found += (value,) if is_itself and inside in ((), _UNKNOWN, _FOREIGN) else inside or _UNKNOWN
            else:
                found.append(value)
        return _unique(found)

    def _bound_in(self, scope: Declaration, name: str) -> Values:
        return self.values(scope.names.get(name, []), look_inside=True)

    def values(self, entries: list[Declaration | Bound], *, look_inside: bool = False) -> Values:
        if len(entries) == 1:  # nearly always
            if isinstance(only := entries[0], Declaration):
                return (only,)
            if only.values is not None and len(only.values) < 2:
                return only.values
        found: list[Declaration | View] = []
        for entry in entries:
            if isinstance(entry, Declaration):
                found.append(entry)
                continue
            if entry.values is None and self._depth < _MAX_DEPTH:
                entry.values = ()  # what `x = x.next()` finds for its own x
                self._depth += 1
                values = self.evaluate(entry.expression, entry.scope)
                entry.values = self.held(values) if look_inside else values
                self._depth -= 1
            found += _UNKNOWN if entry.values is None else entry.values
        return _unique(found)

    def _head(self, name: str, scope: Declaration, called: bool) -> Values:
        mark = name[:1]
        if mark == "@":
            return self.imported(name, scope.file)
        if mark == "#" and name[1:].isdecimal():
            return (scope.file.scopes[int(name[1:])],)
        if mark in (facts.UNKNOWN, facts.FOREIGN):
            return _FOREIGN if mark == facts.FOREIGN else _UNKNOWN
        if linking := scope.file.linking:
            if name in (facts.ROOT, facts.OWNER):
                found = linking.root if name == facts.ROOT else linking.type_around(scope)
                return (found,) if found else _UNKNOWN
            return linking.lookup(name, scope, called) or self._undeclared(name, scope.file)
        return self._lookup(name, scope, called) or self._undeclared(name, scope.file)

    def imported(self, head: str, file: SourceUnit) -> Values:
        if head not in file.modules:
            specifier = file.facts.specifiers[int(head[1:])]
            if file.linking:
                file.modules[head] = file.linking.find(specifier, file) or _FOREIGN
            elif file.language == "java":
                file.modules[head] = self._java_name(specifier, file)
            else:
                module = self.modules.find(specifier, file)
                file.modules[head] = (module,) if module else _FOREIGN
        return file.modules[head]

    def _java_package(self, steps: list[str]) -> tuple[Values, list[str]]:
        """The package that a name starts with, and the steps after it."""
        for length in range(len(steps), 0, -1):
            if package := self.modules.java_package(".".join(steps[:length])):
                return (package,), steps[length:]
        return _FOREIGN, steps[1:]

    def _java_name(self, name: str, origin: SourceUnit) -> Values:
        values, steps = self._java_package(name.split("."))
        for step in steps:
            values = _closest(self.member(values[0], step, True), origin) or _FOREIGN
        return values

    def _lookup(self, name: str, start: Declaration, called: bool) -> Values:
        file = start.file
        scope: Declaration | None = start
        in_class_body = file.language == "python"  # where, unlike in its methods, the class's names are visible
        while scope:
            found: Values = ()
            if file.language == "java":
                found = self._in_java_scope(scope, name, called)
            elif name in scope.names and (in_class_body or scope.kind not in _CLASS_SCOPES):
                found = self.values(scope.names[name])
            if not found and file.language == "java" and scope.parent is None and file.package and not called:
                found = _closest(self.member(file.package, name, called), file)  # it hides a starred import's class
            if not found and facts.STAR in scope.names and file.language != "javascript":
                found = self._starred(scope, name, called, set())
            if found:
                return _suited(found, called)
            in_class_body = in_class_body and scope.kind == "variable"
            scope = scope.parent
        return _closest(self.member(file.package, name, called), file) if file.package else ()

    def _in_java_scope(self, scope: Declaration, name: str, called: bool) -> Values:
        """Methods are inherited, and a variable never hides one."""
        if scope.kind in TYPES and name not in ("this", "super"):
            found = self._inherited(self.lineage(scope), name)
        else:
            found = self.values(scope.names.get(name, []))
        return tuple(value for value in found if (value.kind == "method") == called or scope.parent is None)

    def _undeclared(self, name: str, file: SourceUnit) -> Values:
        if file.language == "rust" and (module := self.modules.find(name, file)):
            return (module,)
        return _UNKNOWN if len(name) == 1 else _FOREIGN  # a type parameter, or else a builtin

    def _starred(self, scope: Declaration, name: str, called: bool, seen: set[Declaration]) -> Values:
        seen.add(scope)
        stars = scope.names.get(facts.STAR, [])
        for star in reversed(stars) if scope.file.language == "python" else stars:  # there, the last one wins
            for source in self.values([star], look_inside=True):
                if not isinstance(source, Declaration) or source in seen:
                    continue
                if found := self._offered(source, name, called, seen):
                    return found
        return ()

    def _offered(self, source: Declaration, name: str, called: bool, seen: set[Declaration]) -> Values:
        """What a starred import takes from `source`, which is not all that is defined there."""
        listed = source.file.facts.offered if source is source.file.module else None
        if source.file.language == "python":
            if name.startswith("_") if listed is None else name not in listed:
                return ()
        elif listed is not None and name not in listed and facts.EXPORTED + name not in source.names:
            return self._starred(source, name, called, seen)
        return self.member(source, name, called, seen)

    def member(
        self, owner: Declaration | View, name: str, called: bool, seen: set[Declaration] | None = None
    ) -> Values:
        """What `owner.name` may be: nothing, if the project doesn't define it."""
        of = owner.of if isinstance(owner, View) else owner
        if of and of.file.linking:
            members: Values = of.file.linking.member(owner, name, called)
            return members
        if isinstance(owner, View):
            lineage = self.lineage(owner.of) if owner.of else []
            return _suited(self._inherited(lineage[1:] if owner.kind == "super" else lineage, name), called)
        if owner.kind not in _NAMESPACES:
            return _suited(self._inherited(self.lineage(owner), name), called)
        found = self.values(owner.names.get(facts.EXPORTED + name) or owner.names.get(name, []))
        if not found or found == _UNKNOWN:
            found = self._beside(owner, name, called, seen or set()) or found
        return _suited(found, called)

    def _beside(self, module: Declaration, name: str, called: bool, seen: set[Declaration]) -> Values:
        """What a module offers without binding it."""
        language = module.file.language
        if language == "python" and (inner := self.modules.submodule(module, name)):
            return (inner,)
        if language == "rust" and name == "super":
            return self._undeclared(name, module.file)
        if language == "javascript" and name == "default":
            return self._bound_in(module, facts.EXPORTS) or (module,)
        return self._starred(module, name, called, seen) if len(seen) < _MAX_DEPTH * 5 else ()

    def _inherited(self, lineage: list[Declaration], name: str) -> Values:
        found: Values = ()
        for owner in lineage:
            if name in owner.names:
                values = self.values(owner.names[name])
                if owner.file.language != "java":
                    return values
                known = {value.signature for value in found if isinstance(value, Declaration)}  # overloads add up
                found += tuple(v for v in values if not isinstance(v, Declaration) or v.signature not in known)
        return found

    def lineage(self, declaration: Declaration) -> list[Declaration]:
        """A type and its bases in the project, in the order that members are looked up: a shared base comes last."""
        if declaration.lineage is None:
            declaration.lineage = [declaration]
            if declaration.bases and self._depth < _MAX_DEPTH:
                bases = self.values(list(declaration.bases), look_inside=True)
                self._depth += 1
                above = [each for base in bases if isinstance(base, Declaration) for each in self.lineage(base)]
                self._depth -= 1
                declaration.lineage = [
                    declaration,
                    *(each for each in reversed(dict.fromkeys(reversed(above))) if each is not declaration),
                ]
        return declaration.lineage

    def _step(self, value: Declaration | View, step: str, called: bool) -> Values:
        if value is ANYTHING or value is OUTSIDE:
            return _UNKNOWN if step in (facts.CALL, facts.UNWRAP) and value is OUTSIDE else (value,)
        if step == facts.UNWRAP:
            return value.held if isinstance(value, View) and value.held else _UNKNOWN
        if isinstance(value, Declaration) and step in (facts.CALL, facts.INSTANCE, facts.SUPER, facts.REQUIRED):
            return self._operate(value, step)
        if step == facts.INSTANCE:
            return (value,)
        return self.member(value, step, called) or (_FOREIGN if _is_complete(value) else _UNKNOWN)

    def _operate(self, declaration: Declaration, operation: str) -> Values:
        if operation == facts.REQUIRED:
            return self._bound_in(declaration, facts.EXPORTS) or (declaration,)
        if operation == facts.SUPER:
            return (View("super", declaration),)
        if operation == facts.CALL and declaration.kind not in TYPES:
            return self._bound_in(declaration, facts.RESULT) or _UNKNOWN
        declaration.instance = declaration.instance or View("instance", declaration)
        return (declaration.instance,)


def _is_complete(value: Declaration | View) -> bool:
    """Whether what it lacks is surely not the project's."""
    is_namespace = isinstance(value, Declaration) and value.kind == "package" and value.file.linking is not None
    return is_namespace or value.kind == "container"


def _unique(values: list[Declaration | View]) -> Values:
    if len(values) < 2:
        return tuple(values)
    unique = tuple(dict.fromkeys(values))
    return unique if len(unique) <= _MAX_VALUES or all(v.kind == "method" for v in unique) else _UNKNOWN


def _suited(values: Values, called: bool) -> Values:
    """Where a function shares its name with a field or a module, a call means the function and nothing else does."""
    first = values[0] if len(values) > 1 else None
    function = next((v for v in values if isinstance(v, Declaration) and v.kind in FUNCTIONS), None) if first else None
    if function is None or function.file.language in ("python", "javascript"):
        return values
    return tuple(value for value in values if (value.kind in FUNCTIONS) == called) or values


def _closest(values: Values, origin: SourceUnit) -> Values:
    """Two parts of a repository may each have a Java class of one full name."""
    classes = [value for value in values if isinstance(value, Declaration) and value.kind in TYPES]
    if len(classes) < 2 or origin.language != "java":
        return values
    file = nearest([each.file for each in classes], origin)
    return tuple(each for each in classes if each.file is file)
