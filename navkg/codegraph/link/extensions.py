"""Linking for the languages in which a function that is in scope can be called on a value of another's type."""

import re
from functools import cached_property

from navkg.codegraph.facts import RECEIVER
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.linking import methods_of
from navkg.codegraph.link.namespaces import Namespaces
from navkg.symbols.definitions import PARAMETER_TYPES

_TYPE_PARAMETER = re.compile(r"[A-Z]\d?|T[A-Z]\w*")  # as they are named by custom


class Extensions(Namespaces):
    def is_visible(self, extension: Declaration, scope: Declaration) -> bool:
        raise NotImplementedError

    @cached_property
    def extensions(self) -> dict[str, list[Declaration]]:
        by_name: dict[str, list[Declaration]] = {}
        for each in (each for file in self.files for each in file.scopes if each.name and RECEIVER in each.names):
            by_name.setdefault(each.short_name, []).append(each)
        return by_name

    def methods(self, file: SourceUnit) -> list[Declaration]:
        return [each for each in super().methods(file) if RECEIVER not in each.names]

    def extended(self, receivers: Values, name: str, called: bool, members: Values, scope: Declaration) -> Values:
        """An extension is a guess unless the receiver is known to be of its type. A member goes before it."""
        if name not in self.extensions or all(isinstance(each, Declaration) for each in receivers):
            return members
        own = [each for each in members if isinstance(each, Declaration) and (each.kind in FUNCTIONS) == called]
        taken = {each.signature for each in own}
        named = (each for each in self.extensions[name] if (each.kind in FUNCTIONS) == called)
        visible = [each for each in named if each.signature not in taken and self.is_visible(each, scope)]
        if sure := self.nearest_extensions(visible, receivers):
            return (*own, *sure)
        if ANYTHING not in receivers:
            visible = [each for each in visible if not isinstance(self.receiver_of(each), Declaration)]
        return (*visible, ANYTHING) if visible and not own else members

    def nearest_extensions(self, candidates: list[Declaration], receivers: Values) -> list[Declaration]:
        """Those on a receiver's type or its bases. Of two that take as many arguments, the nearer type's."""
        found: list[Declaration] = []
        types = (each.of.whole for each in receivers if isinstance(each, View) and each.of)
        for base in (base for each in types for base in self.resolver.lineage(each)):
            taken = {each.signature for each in found}
            found += [each for each in candidates if self.receiver_of(each) is base and each.signature not in taken]
        return found

    def link_overrides(self, owner: Declaration, bases: list[Declaration]) -> None:
        """By the types of the parameters. Where a generic base spells them otherwise, by their number."""
        for method in methods_of(owner):
            own = parameter_types(method)
            named = [each for base in bases for each in methods_of(base, method.short_name)]
            same = [each for each in named if parameter_types(each) == own][:1]
            alike = [each for each in named if _may_override(method, each)]
            found = same or [each for each in alike if each.parent is alike[0].parent]
            for each in found:
                self.graph.connect(method, each.node, "overrides", method.line, len(found) if len(found) > 1 else 0)

    def receiver_of(self, extension: Declaration) -> Declaration | View:
        values = self.resolver.held(self.resolver.values(extension.names[RECEIVER], look_inside=True))
        return next(iter(self.closest(values, extension.file)), ANYTHING)


def parameter_types(function: Declaration) -> list[str] | None:
    """None in Java, whose reader doesn't note them."""
    flag = next((each for each in function.flags if each.startswith(PARAMETER_TYPES)), None)
    return flag.removeprefix(PARAMETER_TYPES).split() if flag else None


def _may_override(method: Declaration, base: Declaration) -> bool:
    own, theirs = parameter_types(method) or [], parameter_types(base)
    if theirs is None:
        return base.signature == method.signature
    return len(own) == len(theirs) and all(
        b == a or _TYPE_PARAMETER.fullmatch(b) for a, b in zip(own, theirs, strict=True)
    )
