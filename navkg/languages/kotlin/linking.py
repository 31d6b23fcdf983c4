"""How Kotlin finds a name: in locals, implicit receivers, imports and packages, which it shares with Java."""

import re
from collections.abc import Iterator
from functools import cached_property

from navkg.codegraph.facts import RECEIVER, RESULT, STAR, VALUE
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, TYPES, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.extensions import Extensions
from navkg.codegraph.link.namespaces import outwards
from navkg.languages.java.linking import JavaLinking
from navkg.languages.kotlin.reader import CALLED, JVM_NAME, MAYBE_THIS, PARAMETER, THIS

_ACCESSOR = re.compile(r"[gs]et([A-Z])(\w*)")
_COMMON = "addall all also any build cancel first flush invoke last launch let run start stop tolist use"


class KotlinLinking(Extensions):
    USED = TYPES | {"variable"}
    COMMON = frozenset(_COMMON.split())

    def declare(self) -> None:
        for file in self.files:
            for each in file.scopes[1:] if file.path.endswith(".kts") else ():
                each.flags = (*each.flags, "local")  # no other file sees what a script defines
        super().declare()

    def join(self) -> None:
        """Each language's packages get the other's types. Java finds the functions of File.kt in the class FileKt."""
        files = self.modules.files.values()
        java = next((file.linking for file in files if file.language == "java" and file.module.kind == "module"), None)
        if not isinstance(java, JavaLinking):
            return
        for file in java.files:
            for each in _top_level(file):
                self.add(self._whole(tuple(filter(None, file.facts.package.split(".")))), each)
        for file in self.files:
            stem = file.path.rpartition("/")[2].partition(".")[0]
            renamed = (name.removeprefix(JVM_NAME) for name in file.module.names if name.startswith(JVM_NAME))
            facade = Declaration(next(renamed, f"{stem[:1].upper()}{stem[1:]}Kt"), "package", file, None)
            for each in _top_level(file):
                self.add(java.package(file) if each.kind in TYPES else facade, each)
            if facade.names:
                self.add(java.package(file), facade)

    def find(self, specifier: str, origin: SourceUnit) -> Values:
        """A function and a class or a property of one name are imported together."""
        owner, _, name = f"/.{specifier}".rpartition(".")
        holders = self.closest(self.resolver.held(self.resolver.evaluate(owner, origin.module)), origin)
        found = (each for holder in holders for called in (False, True) for each in self.member(holder, name, called))
        return tuple(dict.fromkeys(found))

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        if name == "this":
            return next(self._receivers(start), ())
        name, called = _unmarked(name, called)
        hidden: Values = ()
        for found in self._levels(name, start, called):
            if not called and not any(each.kind in FUNCTIONS for each in found):
                return self.closest(found, start.file)
            suited = [e for e in found if (e.kind in FUNCTIONS) == called] or [e for e in found if e.kind in TYPES]
            if suited:
                return self.closest(self._on_receivers(tuple(suited), start), start.file)
            hidden = hidden or found  # `val size = size()` calls a function that is further out
        return hidden if called else ()

    def _levels(self, name: str, start: Declaration, called: bool) -> Iterator[Values]:
        return filter(None, (found for scope in outwards(start) for found in self._in_scope(scope, name, called)))

    def _in_scope(self, scope: Declaration, name: str, called: bool) -> Iterator[Values]:
        names, values = scope.names, self.resolver.values
        if scope.kind in TYPES:
            yield self.member(scope, name, called)
            yield values(names.get(PARAMETER + name, []))
            return
        yield values(names.get(name, []))
        for receiver in values(names.get(THIS) or names.get(MAYBE_THIS, []), look_inside=True):
            yield self.member(receiver, name, called)
        if scope.parent is None:
            yield self.member(scope.whole, name, called)
            yield tuple(each for star in values(names.get(STAR, [])) for each in self.member(star, name, called))
            yield tuple(each for each in self.member(self.root, name, called) if each.kind == "package")

    def _receivers(self, start: Declaration) -> Iterator[Values]:
        for scope in outwards(start):
            if scope.kind in TYPES:
                yield (View("instance", scope),)
            elif THIS in scope.names:
                yield self.resolver.values(scope.names[THIS], look_inside=True)
            elif given := self.resolver.values(scope.names.get(MAYBE_THIS, []), look_inside=True):
                yield from [given] if any(each.kind == "instance" for each in given) else ()

    def _on_receivers(self, found: Values, start: Declaration) -> Values:
        """Of several extensions that are called with no receiver, those on the nearest implicit one."""
        extensions = [each for each in found if isinstance(each, Declaration) and RECEIVER in each.names]
        for receivers in self._receivers(start) if len(extensions) == len(found) > 1 else ():
            if suited := self.nearest_extensions(extensions, receivers):
                return tuple(suited)
        return found

    def member(self, owner: Declaration | View, name: str, called: bool) -> Values:
        """A class has its companion's members, and a property has the accessors by which Java calls it."""
        name, called = _unmarked(name, called)
        found = super().member(owner, name, called)
        if isinstance(owner, Declaration) and owner.kind in TYPES and (called or not found):
            for companion in filter(None, map(self._companion_of.get, self.resolver.lineage(owner))):
                found += super().member(companion, name, called)
        if not found and called and (accessor := _ACCESSOR.fullmatch(name)):
            found = super().member(owner, accessor[1].lower() + accessor[2], False)
            return tuple(each for each in found if each.kind == "variable")
        return tuple(each for each in found if each.kind in FUNCTIONS) or found if called else found

    @cached_property
    def _companion_of(self) -> dict[Declaration | None, Declaration]:
        return {each.parent: each for file in self.files for each in file.scopes if "companion" in each.flags}

    def extended(self, receivers: Values, name: str, called: bool, members: Values, scope: Declaration) -> Values:
        """A Java getter is read as a property."""
        name, called = _unmarked(name, called)
        if members == (ANYTHING,) and not called and name.isidentifier():
            getter = f"get{name[0].upper()}{name[1:]}"
            found = [each for value in receivers for each in self.member(value, getter, True) if each.kind == "method"]
            if java := [each for each in found if isinstance(each, Declaration) and each.file.language == "java"]:
                read = Declaration(name, "variable", java[0].file, None)
                read.node, read.names[VALUE] = java[0].node, java[0].names.get(RESULT, [])
                return (read,)
        return self.closest(super().extended(receivers, name, called, members, scope), scope.file)

    def is_visible(self, extension: Declaration, scope: Declaration) -> bool:
        return any(
            extension in found for found in self._levels(extension.short_name, scope, extension.kind in FUNCTIONS)
        )

    def closest(self, values: Values, origin: SourceUnit) -> Values:
        """Of an `expect` and its `actual`s, a platform's code means its own, and other code the `expect`."""
        if len(values) < 2:
            return values
        if any(isinstance(each, Declaration) and "expect" in each.flags for each in values):
            actual = [each for each in values if isinstance(each, Declaration) and "actual" in each.flags]
            own = [each for each in actual if _source_set(each.file) == _source_set(origin)]
            kept = (each for each in values if each in own or each not in actual)
            values = tuple(e for e in kept if not (own and isinstance(e, Declaration) and "expect" in e.flags))
        return super().closest(values, origin)

    def finish(self) -> None:
        expected: dict[tuple[str, str], list[Declaration]] = {}
        for each in (each for file in self.files for each in file.scopes if "expect" in each.flags):
            expected.setdefault((each.file.facts.package, each.name), []).append(each)
        for each in (each for file in self.files for each in file.scopes if "actual" in each.flags):
            found = expected.get((each.file.facts.package, each.name), [])
            same = [one for one in found if one.most == each.signature]
            for one in same:
                self.graph.connect(each, one.node, "implements", each.line, len(same) if len(same) > 1 else 0)


def _unmarked(name: str, called: bool) -> tuple[str, bool]:
    return name.removesuffix(CALLED), called or name.endswith(CALLED)


def _top_level(file: SourceUnit) -> list[Declaration]:
    return [each for each in file.scopes if each.parent is file.module and each.name and "local" not in each.flags]


def _source_set(file: SourceUnit) -> str:
    """`core/src/jvmMain`."""
    module, _, rest = f"/{file.path}".partition("/src/")
    return f"{module}/{rest.partition('/')[0]}"


LINKING = KotlinLinking
