"""What one file says, before any name in it is resolved. Facts are cached by file, so an edit costs one parse.

An *expression* is a string of steps joined by dots, such as `self.pool.().get`. Its first step is a name, `@3` (the
file's module specifier 3), `#3` (its scope 3), or one of the four marks below. Each later step is a member's name
or one of the operations after them. Every language is read into this one form, so one resolver serves them all.
"""

import marshal
from typing import Any

UNKNOWN = "?"  # may be anything, so a method called on it can be guessed
FOREIGN = "-"  # a literal, or else known not to be the project's
ROOT = "/"  # the outermost namespace
OWNER = "%"  # the type that the code is in

CALL = "()"  # the result of calling it
INSTANCE = "!"  # a value of that type
SUPER = "^"  # the bases of that class
WRAP = "<"  # a list, Option or the like of it
UNWRAP = ">"  # an element of it
REQUIRED = "~"  # what require() gives for that module

# Names that no code can bind.
VALUE = "="  # in a variable's or an alias's own scope: what it holds
RESULT = "->"  # in a function's scope: what it returns
RECEIVER = "extension of"  # in a function's scope: the type that it can be called on
STAR = "*"  # a module all of whose names are imported
EXPORTS = "module exports"  # the whole of a CommonJS module
EXPORTED = "export "  # before a name that other files see and this one doesn't

MIXIN = "mixes in"  # a relation: `extends`, of a base that is named inside the class and goes before the others
ANONYMOUS = ""  # the kind of a lambda's or a comprehension's scope

CodeScope = tuple[str, str, int, int, int, str, str]  # name, kind, line, end line, parent, signature, summary
Binding = tuple[int, str, str, int]  # scope, name, expression, the scope that the expression is in
Reference = tuple[int, str, str, int, int]  # scope, relation, expression or name, line, arguments (-1: uncounted)


class Facts:
    """Scope 0 is the file itself."""

    def __init__(self, language: str, kind: str, lines: int, summary: str = "") -> None:
        self.language = language
        self.scopes: list[CodeScope] = [("", kind, 1, lines, -1, "", summary)]
        self.flags: dict[int, tuple[str, ...]] = {}  # of the scopes whose definitions have any
        self.bindings: list[Binding] = []
        self.references: list[Reference] = []
        self.specifiers: list[str] = []
        self.package = ""  # what a Java or Go file is in, or what a manifest is of
        self.aliases: dict[str, list[str]] = {}  # where a manifest or tsconfig says that imports lead
        self.offered: list[str] | None = None  # Python's `__all__`, or the declarations that an ES module exports
        self.words = ""  # a document's prose, in which the project's concepts are looked for
        self.has_errors = False

    def dumps(self) -> bytes:
        return marshal.dumps(vars(self), 2)  # with no back-references, equal facts give equal bytes

    @classmethod
    def restore(cls, fields: dict[str, Any]) -> "Facts":
        facts = cls.__new__(cls)
        facts.__dict__ = fields
        return facts
