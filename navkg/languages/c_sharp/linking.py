"""How C# finds a name: through its namespaces and usings, with types told apart by their number of parameters."""

from collections.abc import Iterator

from navkg.codegraph.facts import STAR
from navkg.codegraph.link.declarations import FUNCTIONS, TYPES, Declaration, Values, View
from navkg.codegraph.link.extensions import Extensions
from navkg.codegraph.link.namespaces import outwards, own_name
from navkg.languages.c_sharp import TYPE_PARAMETERS
from navkg.languages.c_sharp.reader import GLOBAL
from navkg.symbols.definitions import NAMESPACE

_COMMON = """addrange any append cancel contains containskey copyto dispose disposeasync equals first flush flushasync
getenumerator gethashcode gettype getvalue invoke max min parse readasync select start stop sum toarray tolist tryadd
trygetvalue tryparse where writeasync writeline"""


class CSharpLinking(Extensions):
    USED = TYPES | FUNCTIONS | {"variable"}
    COMMON = frozenset(_COMMON.split())

    def declare(self) -> None:
        """While the tree of names is made, Cache<T> is called Cache`1."""
        written = {each: (each.name, own_name(each)) for file in self.files for each in file.scopes[1:] if each.name}
        for each, (_, own) in written.items():
            count = next((flag for flag in each.flags if flag.startswith(TYPE_PARAMETERS)), "")
            outer = each.parent.name if each.parent and each.parent.kind != NAMESPACE else ""
            each.name = f"{outer}." * bool(outer) + own + count
        super().declare()
        for each, (name, _) in written.items():
            each.name = name
        self._share_global_usings()

    def add(self, holder: Declaration, member: Declaration) -> None:
        name = member.short_name
        if member.kind not in FUNCTIONS or name != holder.short_name.partition(TYPE_PARAMETERS)[0]:
            super().add(holder, member)
        if member.kind in TYPES and TYPE_PARAMETERS not in name:
            holder.names.setdefault(f"{name}{TYPE_PARAMETERS}0", []).append(member)

    def _share_global_usings(self) -> None:
        """They hold for a project, which is taken to be their file's folder, or the one above `Properties`."""
        for origin in self.files:
            shared = {name: entries for name, entries in origin.module.names.items() if name.startswith(GLOBAL)}
            folder = f"/{origin.folder}".removesuffix("/Properties").rstrip("/") + "/"
            for file in (file for file in self.files if f"/{file.path}".startswith(folder)) if shared else ():
                for name, entries in shared.items():
                    file.module.names.setdefault(name.removeprefix(GLOBAL), []).extend(entries)

    def member(self, owner: Declaration | View, name: str, called: bool) -> Values:
        found = super().member(owner, name, called)
        if owner.kind == "super":  # where the base class is not the project's, only interfaces are left
            return tuple(each for each in found if not _is_in_interface(each))
        return found

    def is_visible(self, extension: Declaration, scope: Declaration) -> bool:
        holder = extension.parent
        if holder is None or holder.parent is None:
            return False
        in_scope = set(self._in_scope(scope))
        return holder.whole in in_scope or holder.parent.whole in in_scope

    def _in_scope(self, scope: Declaration) -> Iterator[Declaration | View]:
        for each in outwards(scope):
            yield from outwards(each.whole) if each.kind in (NAMESPACE, "module") else ()
            yield from self.resolver.values(each.names.get(STAR, []))


def _is_in_interface(member: Declaration | View) -> bool:
    return isinstance(member, Declaration) and member.parent is not None and member.parent.kind == "interface"


LINKING = CSharpLinking
