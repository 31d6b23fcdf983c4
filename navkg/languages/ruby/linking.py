"""How Ruby finds a constant, a method and a required file. Rails' autoloading gives a constant no `require`."""

import re
from functools import cached_property

from navkg.codegraph.facts import CALL
from navkg.codegraph.link.declarations import ANYTHING, FUNCTIONS, TYPES, Declaration, SourceUnit, Values, View
from navkg.codegraph.link.modules import join, nearest
from navkg.codegraph.link.namespaces import Namespaces, Path, outwards
from navkg.languages.ruby.reader import CLASS_OF, EXTENDED

_LOAD_PATH = re.compile(r"(?:.*/)?(?:lib|spec|test|app/\w+)/")
_FINDERS = frozenset({"find", "find_by", "find_by!", "find_or_create_by", "find_or_create_by!", "create", "create!"})
_QUERIES = frozenset({"where", "all", "order", "includes", "joins", "unscoped", "limit"})
_JOBS = frozenset({"perform_async", "perform_in", "perform_at", "perform_later", "perform_now"})
_PLURALS = (("ies", "y"), ("es", ""), ("s", ""), ("people", "person"), ("children", "child"))


class RubyLinking(Namespaces):
    OVERLOADS = False
    SEPARATOR = "/"
    USED = TYPES | {"module", "variable"}
    COMMON = frozenset(
        re.findall(
            r"\S+",
            """all any? as_json blank? body build class create create! debug delete destroy destroy! dig dup each empty?
            error errors exists? fetch find_by first flatten freeze gsub id include? info inspect key key? last merge
            merge! message name new nil? parse path presence present? reject reload save save! select send status sum
            tap to_a to_h to_i to_json to_s to_sym try type uniq update! valid? value warn where""",
        )
    )

    def methods(self, file: SourceUnit) -> list[Declaration]:
        """A value of unknown type is rarely a class, a controller or a test, and any object may have a `code`."""
        is_guessed = not file.path.endswith(("_controller.rb", "_test.rb", "_spec.rb", "test_helper.rb"))
        found = (each for each in super().methods(file) if is_guessed and "static" not in each.flags)
        return [each for each in found if "attribute" not in each.flags or "_" in each.short_name]

    def is_partial(self, declaration: Declaration) -> bool:
        return True  # any class or module can be opened again

    def main_part(self, parts: list[Declaration], path: Path) -> Declaration:
        """The one in the file that Rails would autoload it from, or else the one that defines the most."""
        wanted = "/" + "/".join(path).replace("_", "").lower()

        def rank(part: Declaration) -> tuple[bool, int]:
            stem = "/" + part.file.path.removesuffix(".rb").replace("_", "").lower()
            return stem.endswith(wanted), sum(each.parent is part for each in part.file.scopes)

        return max(parts, key=rank)

    def find(self, specifier: str, origin: SourceUnit) -> Values:
        path = specifier if specifier.endswith((".rb", ".rake")) else f"{specifier}.rb"
        if path.startswith("."):
            files = self.modules.files
            found = files.get(join(origin.folder, path)) or files.get(join(path))
            return (found.module,) if found else ()
        loadable = [file for file in self.ending_in(path) if _LOAD_PATH.fullmatch(file.path[: -len(path)] or "lib/")]
        return (nearest(loadable, origin).module,) if loadable else ()

    def lookup(self, name: str, start: Declaration, called: bool) -> Values:
        if name.startswith(CLASS_OF):
            return self._model(name.removeprefix(CLASS_OF), start)
        if name[:1].isupper() and not called:
            return self._constant(name, start)
        around = list(outwards(start))
        method = next((scope for scope in around if scope.kind), start)
        if not called and name != "self":
            held = next((self.resolver.values(scope.names[name]) for scope in around if name in scope.names), ())
            return self._or_by_name(held, name)
        owner = self.type_around(start)
        if owner is None:
            return self._top_level(name, start.file)
        is_static = method.kind not in FUNCTIONS or "static" in method.flags or owner.short_name == "ClassMethods"
        if name == "self":
            return (owner if is_static else View("instance", owner),)
        if name == "super":
            return self._method(self.resolver.lineage(owner)[1:], method.short_name, is_static)
        found = self.member(owner if is_static else View("instance", owner), name, called)
        if method.kind not in FUNCTIONS and start is not method:  # a block in a class's body mostly runs in an instance
            found = self.member(View("instance", owner), name, called) or found
        return found or self._below(owner, name, is_static) or self._top_level(name, start.file)

    def _constant(self, name: str, start: Declaration) -> Values:
        """In the modules around it as they are written, then in the innermost one's ancestors, then at the top."""
        around = [scope.whole for scope in outwards(start) if scope.kind in ("class", "module") and scope.parent]
        for holder in (*around, *(self.resolver.lineage(around[0]) if around else ()), self.root):
            if found := [each for each in holder.names.get(name, ()) if isinstance(each, Declaration)]:
                return tuple([each for each in found if each.file is start.file] or found)
        return ()

    def _model(self, association: str, start: Declaration) -> Values:
        """`has_many :line_items` is of LineItem, in the model's own namespaces or at the top."""
        word = association.removesuffix("*")
        singulars = [word.removesuffix(many) + one for many, one in _PLURALS if word.endswith(many)]
        owner = self.type_around(start)
        steps = self._path_of.get(owner, ()) if owner else ()
        for singular in [*singulars, word] if word != association else [word]:
            for length in range(len(steps), -1, -1):
                if found := self._by_lower_case.get("::".join((*steps[:length], singular.replace("_", ""))).lower()):
                    return (found,)
        return ()

    def _or_by_name(self, held: Values, variable: str) -> Values:
        """A `line_item` of unknown type may well be a LineItem: a guess."""
        model = self._by_lower_case.get(variable.replace("_", "")) if held in ((), (ANYTHING,)) else None
        return (View("instance", model), ANYTHING) if model else held

    @cached_property
    def _by_lower_case(self) -> dict[str, Declaration]:
        return {"::".join(path).lower(): whole for path, whole in self.wholes.items() if whole.kind == "class"}

    @cached_property
    def _path_of(self) -> dict[Declaration, Path]:
        return {whole: path for path, whole in self.wholes.items()}

    def _top_level(self, name: str, origin: SourceUnit) -> Values:
        """Another file's top-level method is only there if that file was loaded."""
        found = self._method([self.root], name, False)
        own = tuple(each for each in found if isinstance(each, Declaration) and each.file is origin)
        return own or ((*found, ANYTHING) if len(found) == 1 else ())

    def _below(self, owner: Declaration, name: str, is_static: bool) -> Values:
        """A module or a base may call what only the classes that build on it have: a guess."""
        found = {
            each: None
            for heir in self._heirs.get(owner, ())
            for each in self._method(self.resolver.lineage(heir), name, is_static)
        }
        return (*found, ANYTHING) if 0 < len(found) <= 3 else ()

    @cached_property
    def _heirs(self) -> dict[Declaration, list[Declaration]]:
        heirs: dict[Declaration, list[Declaration]] = {}
        for whole in self.wholes.values():
            for base in self.resolver.lineage(whole)[1:]:
                heirs.setdefault(base, []).append(whole)
        return heirs

    def member(self, owner: Declaration | View, name: str, called: bool) -> Values:
        if isinstance(owner, Declaration):
            return self._of_class(owner, name, called)
        if owner.of is None:
            return ()
        if owner.kind == "result":
            return owner.held if name == CALL else ()
        if name == "class":
            return (View("result", owner.of, (owner.of,)),)
        lineage = self.resolver.lineage(owner.of)
        if name.startswith("@"):
            held = next((self.resolver.values(each.names[name]) for each in lineage if name in each.names), ())
            return self._or_by_name(held, name.lstrip("@"))
        return self._method(lineage, name, False)

    def _of_class(self, owner: Declaration, name: str, called: bool) -> Values:
        lineage = self.resolver.lineage(owner)
        if name[:1].isupper() and not called:
            return next((self.resolver.values(each.names[name]) for each in lineage if name in each.names), ())
        if owner.kind == "class" and name == "new":
            return (owner,)
        added = [module for each in lineage for module in self._extending(each)]
        if found := self._method(lineage, name, True) or self._method(added, name, False):
            return found
        # `module_function`, `extend self`, a job's `perform` and a mailer's actions are written for an instance.
        if owner.kind == "module" or name in _JOBS or owner.short_name.endswith("Mailer"):
            return self._method(lineage, "perform" if name in _JOBS else name, False)
        if name in _FINDERS or name in _QUERIES:
            return (View("result", owner, (View("instance", owner) if name in _FINDERS else owner,)),)
        return ()

    def _extending(self, owner: Declaration) -> list[Declaration]:
        """The modules whose methods a class has itself: those that it extends, and a concern's ClassMethods."""
        modules = self.resolver.values([*owner.names.get(EXTENDED, ()), *owner.names.get("ClassMethods", ())])
        return [each for module in modules if isinstance(module, Declaration) for each in self.resolver.lineage(module)]

    def _method(self, lineage: list[Declaration], name: str, is_static: bool) -> Values:
        for holder in lineage:
            entries = (each for each in holder.names.get(name, ()) if isinstance(each, Declaration))
            found = tuple(
                each
                for each in entries
                if each.kind in FUNCTIONS and (("static" in each.flags) == is_static or "shared" in each.flags)
            )
            if found:
                return found
        return ()


LINKING = RubyLinking
