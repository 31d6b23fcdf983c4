"""The things that a name can mean while files are linked."""

from __future__ import annotations

from typing import ClassVar

from navkg.codegraph.facts import Facts

TYPES = frozenset({"class", "interface", "enum", "type"})
FUNCTIONS = frozenset({"function", "method", "macro"})


class SourceUnit:
    __slots__ = ("facts", "folder", "language", "linking", "module", "modules", "package", "path", "scopes")

    def __init__(self, path: str, facts: Facts) -> None:
        self.path = path
        self.folder = path.rpartition("/")[0]
        self.facts = facts
        self.language = facts.language
        self.linking = NameRules()  # a source file is given its language's
        self.package: Declaration | None = None  # in Java and Go, the files of a package see each other's names
        self.modules: dict[str, Values] = {}  # what each `@n` has been found to mean
        self.scopes: list[Declaration] = []
        for name, kind, line, _, parent, signature, _ in facts.scopes:
            self.scopes.append(
                Declaration(name, kind, self, self.scopes[parent] if parent >= 0 else None, line, signature)
            )
        self.module = self.scopes[0]
        scopes = self.scopes
        for scope, flags in facts.flags.items():
            scopes[scope].flags = flags
        for scope, name, expression, origin in facts.bindings:
            scopes[scope].names.setdefault(name, []).append(Bound(expression, scopes[origin]))

    def overload_stubs(self) -> dict[Declaration, Declaration]:
        """The signatures in Python and TypeScript that only describe another definition, each with that one."""
        stubs = [each for each in self.scopes if each.signature == "overload"]
        real = {each.name: each for each in self.scopes if each.signature != "overload"} if stubs else {}
        return {stub: real[stub.name] for stub in stubs if stub.name in real}


class Declaration:
    """A scope: a file, a definition in one, a lambda, or a package or folder of files."""

    __slots__ = (
        "bases",
        "file",
        "flags",
        "instance",
        "kind",
        "line",
        "lineage",
        "name",
        "names",
        "node",
        "owner",
        "parent",
        "signature",
        "whole",
    )

    def __init__(
        self, name: str, kind: str, file: SourceUnit, parent: Declaration | None, line: int = 0, signature: str = ""
    ) -> None:
        self.name = name
        self.kind = kind
        self.file = file
        self.parent = parent
        self.line = line
        self.signature = signature
        self.flags: tuple[str, ...] = ()
        self.whole = self  # or the namespace or the partial type that it is one part of
        self.owner: Declaration | None = None  # its type, if it is defined outside that
        self.names: dict[str, list[Declaration | Bound]] = {}
        self.bases: tuple[Bound, ...] = ()
        self.lineage: list[Declaration] | None = None
        self.instance: View | None = None
        self.node = 0  # in the graph: its own, or for a lambda that of the definition around it

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def most(self) -> str:
        """How many arguments it takes, those with defaults included."""
        return self.signature.rpartition("-")[2]


class Bound:
    """An expression in a scope, evaluated once."""

    __slots__ = ("expression", "scope", "values")

    def __init__(self, expression: str, scope: Declaration) -> None:
        self.expression = expression
        self.scope = scope
        self.values: Values | None = None


class View:
    """A value that is no definition: an instance of a type, the bases of one, or a container of values."""

    __slots__ = ("held", "kind", "of")

    def __init__(self, kind: str, of: Declaration | None = None, held: Values = ()) -> None:
        self.kind = kind
        self.of = of
        self.held = held


Values = tuple[Declaration | View, ...]  # all that an expression may be
ANYTHING = View("unknown")
OUTSIDE = View("foreign")


class NameRules:
    """What evaluating an expression asks of a language. These answers are those for a file with no code in it."""

    CLOSED: ClassVar[frozenset[str]] = frozenset()  # the kinds whose missing members are surely not the project's

    def meaning(self, name: str, scope: Declaration, called: bool) -> Values:
        """What the first step of an expression may be."""
        return (ANYTHING,)

    def find(self, specifier: str, origin: SourceUnit) -> Values:
        """The file or package that an import names."""
        return ()

    def member(self, owner: Declaration | View, name: str, called: bool) -> Values:
        """What `owner.name` may be: nothing, if the project doesn't define it."""
        return ()

    def extended(self, receivers: Values, name: str, called: bool, members: Values, scope: Declaration) -> Values:
        """What `receiver.name` means in a scope, which may add to the `members` that the receivers have."""
        return members

    def closest(self, values: Values, origin: SourceUnit) -> Values:
        """Of several definitions with one full name, those that `origin` means."""
        return values

    def qualified(self, steps: list[str]) -> tuple[Values, list[str]]:
        """What an expression starts with if its first step alone means nothing, and the steps after that."""
        return (OUTSIDE,), steps[1:]
