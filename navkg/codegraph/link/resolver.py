"""Evaluate an expression to the definitions that it may mean."""

from navkg.codegraph import facts
from navkg.codegraph.link.declarations import ANYTHING, OUTSIDE, TYPES, Bound, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.modules import Modules

_MAX_DEPTH = 40  # aliases of aliases, or bases of bases
_MAX_VALUES = 8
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
        if values == _FOREIGN and head[:1] not in ("@", facts.FOREIGN):
            values, steps = scope.file.linking.qualified([head, *steps])
        for step, after in zip(steps, [*steps[1:], facts.CALL if called else ""], strict=False):
            values = self.held(values)
            if len(values) > 1:
                values = scope.file.linking.closest(values, scope.file)
            receivers = values
            if step == facts.WRAP:
                values = (View("container", held=values),)
            elif len(values) == 1:
                values = self._step(values[0], step, after == facts.CALL)
            else:
                values = _unique([found for value in values for found in self._step(value, step, after == facts.CALL)])
            values = scope.file.linking.extended(receivers, step, after == facts.CALL, values, scope)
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
                found += self.bound_in(value, facts.RESULT) or _UNKNOWN
            elif value.kind in ("variable", "type", "impl"):
                inside = self.bound_in(value, facts.VALUE)
                is_itself = value.kind != "variable" or any(
                    isinstance(each[0], Declaration) for each in value.names.values()
                )
                found += (value,) if is_itself and inside in ((), _UNKNOWN, _FOREIGN) else inside or _UNKNOWN
            else:
                found.append(value)
        return _unique(found)

    def bound_in(self, scope: Declaration, name: str) -> Values:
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
        if mark == "@" and name[1:].isdecimal():
            return self.imported(name, scope.file)
        if mark == "#" and name[1:].isdecimal():
            return (scope.file.scopes[int(name[1:])],)
        if mark in (facts.UNKNOWN, facts.FOREIGN):
            return _FOREIGN if mark == facts.FOREIGN else _UNKNOWN
        return scope.file.linking.meaning(name, scope, called)

    def imported(self, head: str, file: SourceUnit) -> Values:
        if head not in file.modules:
            file.modules[head] = file.linking.find(file.facts.specifiers[int(head[1:])], file) or _FOREIGN
        return file.modules[head]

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
        of = value.of if isinstance(value, View) else value
        if of is None:
            return _FOREIGN if value.kind == "container" else _UNKNOWN
        rules = of.file.linking
        return rules.member(value, step, called) or (_FOREIGN if value.kind in rules.CLOSED else _UNKNOWN)

    def _operate(self, declaration: Declaration, operation: str) -> Values:
        if operation == facts.REQUIRED:
            return self.bound_in(declaration, facts.EXPORTS) or (declaration,)
        if operation == facts.SUPER:
            return (View("super", declaration),)
        if operation == facts.CALL and declaration.kind not in TYPES:
            return self.bound_in(declaration, facts.RESULT) or _UNKNOWN
        declaration.instance = declaration.instance or View("instance", declaration)
        return (declaration.instance,)


def _unique(values: list[Declaration | View]) -> Values:
    if len(values) < 2:
        return tuple(values)
    unique = tuple(dict.fromkeys(values))
    return unique if len(unique) <= _MAX_VALUES or all(v.kind == "method" for v in unique) else _UNKNOWN
