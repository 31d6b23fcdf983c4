"""What a name means in C and C++: what the file includes decides, and a definition stands for its declarations."""

import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import commonprefix

from navkg.codegraph.facts import STAR
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, TYPES, Bound, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.modules import join
from navkg.codegraph.link.namespaces import Namespaces, outwards
from navkg.languages.c.reader import FORWARD, TAKES, TYPE

_INCLUDE_FOLDER = re.compile(r"(?:^|/)(?:includes?|inc)/$")
_NAME_TYPES = TYPES | {"package", "macro"}


class CLinking(Namespaces):
    OVERLOADS = False
    USED = TYPES | FUNCTIONS | {"variable"}
    COMMON = frozenset(
        re.findall(
            r"\w+",
            """assign at back begin c_str compare data emplace emplace_back empty end erase flush front load lock
            pop_back push_back release reserve reset resize store str substr swap top unlock value wait what""",
        )
    )

    def find(self, specifier: str, origin: SourceUnit) -> Values:
        """It starts with its quote or bracket. `<time.h>` is the system's unless it lies in an include folder."""
        path = specifier[1:]
        if specifier[:1] == '"' and (beside := self.modules.files.get(join(origin.folder, path))):
            return (beside.module,)
        files = [file for file in self.ending_in(join(path)) if file is not origin]
        if specifier[:1] == "<" and "/" not in path:
            files = [file for file in files if file.path == path or _INCLUDE_FOLDER.search(file.path[: -len(path)])]
        return tuple(_nearest([file.module for file in files], origin))

    def is_guessed(self, scope: Declaration, expression: str) -> bool:
        return len(self.resolver.evaluate(expression, scope)) > 1

    def add(self, holder: Declaration, member: Declaration) -> None:
        if member.signature == "overload":
            return
        super().add(self.root if member.kind == "macro" else holder, member)
        if holder.kind == "enum" and holder.parent and holder.parent.whole.kind != "enum":
            self._enumerators.setdefault((holder.parent.whole, member.short_name), []).append(member)

    def declare(self) -> None:
        self._enumerators: dict[tuple[Declaration, str], list[Declaration]] = {}
        self._declarations: dict[Declaration, list[Declaration]] = {}  # of each definition
        self._closures: dict[SourceUnit, set[SourceUnit]] = {}
        super().declare()

    def _join_declared(self, holder: Declaration) -> None:
        for entries in [*holder.names.values(), self._constructors.get(holder, [])]:
            found = [each for each in entries if isinstance(each, Declaration)] if len(entries) > 1 else []
            prototypes = [each for each in found if "declared" in each.flags]
            definitions = [each for each in found if "declared" not in each.flags]
            overloads = set(map(_takes, prototypes))
            for declared in prototypes:
                same = [each for each in definitions if _defines(each, declared)]
                fitting = [each for each in same if _takes(each) == _takes(declared) or _takes(each) not in overloads]
                if same := fitting or same:
                    self._implement(declared, same)
                    entries.remove(declared)

    def _implement(self, declared: Declaration, definitions: list[Declaration]) -> None:
        """It is a guess for a file that doesn't include the declaration, or that has several which fit."""
        seeing = [each for each in definitions if declared.file in self._included(each.file)]
        for definition in seeing or definitions:
            is_sure = sum(each.file is definition.file for each in seeing) == 1
            candidates = 0 if is_sure else len(definitions)
            self.graph.connect(definition, declared.node, "implements", definition.line, candidates)
            self._declarations.setdefault(definition, []).append(declared)
            definition.signature = declared.signature  # only the declaration has the defaults

    @cached_property
    def _constructors(self) -> dict[Declaration, list[Declaration | Bound]]:
        found: dict[Declaration, list[Declaration | Bound]] = {}
        for each in (each for file in self.files for each in file.scopes if each.kind == "method"):
            owner = self.type_around(each)
            if owner and owner.short_name == each.short_name and each.signature != "overload":
                found.setdefault(owner, []).append(each)
        return found

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        is_type, (first, *steps) = name.startswith(TYPE), name.removeprefix(TYPE).split("::")
        found = self._unqualified(first, start, called, is_type or bool(steps)) if first else (self.root,)
        for left, step in enumerate(steps, 1 - len(steps)):
            owners = [each for each in self.resolver.held(found) if isinstance(each, Declaration)]
            doubt = (ANYTHING,) * (ANYTHING in found)
            found = tuple(
                each for owner in owners for each in self._seen_in(owner, step, called, is_type or left < 0, start.file)
            )
            found += doubt if found else ()
        return found

    def _unqualified(self, name: str, start: Declaration, called: bool, is_type: bool) -> Values:
        for scope in outwards(start):
            for holder in self._holders(scope):
                if found := self._seen_in(holder, name, called, is_type, start.file):
                    return found
            for star in self.resolver.values(scope.names[STAR]) if STAR in scope.names else ():
                if isinstance(star, Declaration) and (found := self._seen_in(star, name, called, is_type, start.file)):
                    return found
        return ()

    def _seen_in(self, holder: Declaration, name: str, called: bool, is_type: bool, origin: SourceUnit) -> Values:
        entries = holder.names.get(name) or self._enumerators.get((holder, name)) or []
        if not (entries or holder.bases):
            return ()
        if holder.kind == "package":
            declarations = [each for each in entries if isinstance(each, Declaration)]
            return self._visible(
                [each for each in declarations if not is_type or each.kind in _NAME_TYPES], origin, called
            )
        if is_type and holder.kind in ("", *FUNCTIONS):  # a local variable hides no type, and may be of that type
            return tuple(each for each in entries if isinstance(each, Declaration) and each.kind in TYPES)
        found = self.member(holder, name, called) or self.resolver.values(list(entries))
        return tuple(each for each in found if not is_type or each.kind in _NAME_TYPES)

    def _visible(self, found: list[Declaration], origin: SourceUnit, called: bool) -> Values:
        """The file's own, else those that it includes or has a declaration of, else a guess at those that it could."""
        found = [each for each in found if (each.kind in FUNCTIONS) == called] if _is_mixed(found) else found
        if namespaces := [each for each in found if each.kind == "package"]:
            return tuple(namespaces)
        included = self._included(origin)
        seen = [
            each for each in found if any(one.file in included for one in (each, *self._declarations.get(each, ())))
        ]
        own = [each for each in seen if each.file is origin]
        overloads = [each for each in seen if own and all(each.most != other.most for other in own)]
        if seen:
            if all(each.kind == "macro" and each.file is seen[0].file for each in seen):
                return (seen[0],)  # one for each branch of an `#if`
            return tuple(own + overloads if own else self._nearest_of_each(seen, origin))
        possible = _nearest([each for each in found if _is_header(each.file) or not _is_private(each)], origin)
        if len(possible) == 1 and any(FORWARD + possible[0].short_name in file.module.names for file in included):
            return tuple(possible)
        return (*possible, ANYTHING) if 0 < len(possible) <= 3 else ()

    def _nearest_of_each(self, found: list[Declaration], origin: SourceUnit) -> list[Declaration]:
        overloads: dict[str, list[Declaration]] = {}
        for each in found:
            overloads.setdefault(_takes(self._declarations.get(each, [each])[0]), []).append(each)
        return [each for group in overloads.values() for each in _nearest(group, origin)]

    def member(self, owner: Declaration | View, name: str, called: bool) -> Values:
        name = name if name.startswith("operator") else name.removeprefix("template ").partition("<")[0]
        enumerators = self._enumerators.get((owner, name), ()) if isinstance(owner, Declaration) else ()
        return super().member(owner, name, called) or tuple(enumerators)

    def closest(self, values: Values, origin: SourceUnit) -> Values:
        return values

    def _included(self, origin: SourceUnit) -> set[SourceUnit]:
        """The file itself, and all that it includes at any remove."""
        if origin not in self._closures:
            self._closures[origin] = found = {origin}
            pending = [origin]
            while pending:
                file = pending.pop()
                headers = (
                    each for at in range(len(file.facts.specifiers)) for each in self.resolver.imported(f"@{at}", file)
                )
                new = {each.file for each in headers if isinstance(each, Declaration)} - found
                found |= new
                pending += new
        return self._closures[origin]


def _defines(definition: Declaration, declared: Declaration) -> bool:
    kinds = ("variable",) if declared.kind == "variable" else ("function", "method")
    can_be_seen = "static" not in definition.flags or "static" in declared.flags
    return declared.kind not in TYPES and definition.kind in kinds and can_be_seen and definition.most == declared.most


def _takes(function: Declaration) -> str:
    return next((flag for flag in function.flags if flag.startswith(TAKES)), "")


def _is_mixed(found: Iterable[Declaration]) -> bool:
    """As `struct stat` and `stat()` are."""
    kinds = {each.kind for each in found}
    return "function" in kinds and not kinds.isdisjoint(TYPES)


def _is_header(file: SourceUnit) -> bool:
    return not file.path.rpartition(".")[2].lower().startswith("c")


def _is_private(declaration: Declaration) -> bool:
    return declaration.kind not in ("function", "variable") or not {"static", "declared"}.isdisjoint(declaration.flags)


def _nearest(found: list[Declaration], origin: SourceUnit) -> list[Declaration]:
    """Of one definition for each platform, those whose folder has the most in common with the file's."""
    if len(found) < 2:
        return found
    folders = origin.folder.split("/")
    shared = [len(commonprefix([each.file.folder.split("/"), folders])) for each in found]
    return [each for each, length in zip(found, shared, strict=True) if length == max(shared)]


LINKING = CLinking
