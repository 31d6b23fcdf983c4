"""PHP's `use`, traits, declared and documented types, and calls. A class's full name follows from its file alone."""

import re

from tree_sitter import Node

from navkg.codegraph.facts import FOREIGN, INSTANCE, OWNER, RESULT, ROOT, SUPER, UNKNOWN, VALUE, WRAP
from navkg.codegraph.readers.queries import Parts, QueryReader
from navkg.symbols.definitions import Definition, dotted
from navkg.symbols.grammars import named

_CLASS = "[(name) (qualified_name) (relative_name)]"
_BUILT_IN = frozenset({"array", "bool", "boolean", "false", "float", "int", "integer", "iterable", "string", "void"})
_ANY = frozenset({"mixed", "object", "callable", "never", "true"})
_LISTS = re.compile(r"(?:array|list|iterable)<(?:\w+,\s*)?([\w\\]+)>|([\w\\]+)\[\]")
_TAG = re.compile(r"@(?:phpstan-|psalm-)?(var|param|return)[ \t]+((?:[^\s,]|, ?){1,200})(?:[ \t]+(\$\w+))?")


class PhpReader(QueryReader):
    QUERY = f"""
    (namespace_definition) @namespace
    (namespace_use_clause) @use
    [(require_expression (_) @path) (require_once_expression (_) @path)
     (include_expression (_) @path) (include_once_expression (_) @path)]
    (class_declaration (base_clause (_) @extends)) (interface_declaration (base_clause (_) @extends))
    (class_declaration (class_interface_clause (_) @implements))
    (enum_declaration (class_interface_clause (_) @implements))
    (use_declaration {_CLASS} @mixin)
    (anonymous_class [(base_clause (_) @uses) (class_interface_clause (_) @uses)])
    (function_call_expression function: {_CLASS} @name) @call
    (member_call_expression object: (_) @receiver name: (name) @name) @call
    (nullsafe_member_call_expression object: (_) @receiver name: (name) @name) @call
    (scoped_call_expression scope: (_) @receiver name: (name) @name) @call
    (object_creation_expression . {_CLASS} @type) @new
    (attribute . {_CLASS} @uses)
    (scoped_call_expression scope: {_CLASS} @uses)
    (scoped_property_access_expression scope: {_CLASS} @uses)
    (class_constant_access_expression . {_CLASS} @uses)
    (binary_expression operator: "instanceof" right: {_CLASS} @uses)
    (array_creation_expression . (array_element_initializer . (_) @target .)
      . (array_element_initializer . (_ . (string_content) @name .) .) .) @callable
    (member_access_expression object: (_) @receiver name: (name) @name) @member
    (nullsafe_member_access_expression object: (_) @receiver name: (name) @name) @member
    (scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @name)) @member
    (class_constant_access_expression . (_) @receiver (name) @name .) @member
    (parenthesized_expression (_) @value) @same (clone_expression (_) @value) @same
    (subscript_expression . (_) @value) @element
    [(anonymous_function) (arrow_function) (anonymous_class)] @block
    [(function_definition) (method_declaration) (anonymous_function) (arrow_function)] @function
    (property_declaration) @property
    (enum_case) @enum_member
    (catch_clause type: (_) @type name: (_) @local)
    (catch_clause type: (_) @uses !name)
    (foreach_statement . (_) @each . [(variable_name) @local (pair (variable_name) @local .)])
    (assignment_expression left: (_) @target right: (_) @value) @assignment
    """
    LITERALS = frozenset({"string", "encapsed_string", "array_creation_expression", "integer", "boolean"})
    ENVIRONMENT = re.compile(rb"""(?:\b(?:get)?env\(|\$_ENV\[)\s*["'](\w+)["']""")

    def __init__(self, grammar: str, source: bytes) -> None:
        super().__init__(grammar, source)
        self._namespace: list[str] = []
        self._imported: dict[str, str] = {}  # by the alias in lower case, with `()` after that of a function
        self._untyped: dict[tuple[int, str], int] = {}  # the properties whose type only an assignment shows

    def name(self, written: str) -> str:
        """A function's. Unqualified, it may be the namespace's or a global one, which only linking can tell."""
        if "\\" in written:
            return self._class_name(written)
        return self._imported.get(f"{written.lower()}()") or written

    def _class_name(self, written: str) -> str:
        first, *rest = dotted(written).split(".")
        key = first.lower()
        if key in ("self", "static", "parent"):
            return f"{OWNER}.{SUPER}" if key == "parent" else OWNER
        start = [ROOT] if not first else [ROOT, *self._namespace] + [first] * (key != "namespace")
        return ".".join([self._imported.get(key) or ".".join(start), *rest])

    def type_name(self, node: Node | None) -> str:
        return self._class_name(self.text(node))

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type == "variable_name":
            return f"{OWNER}.{INSTANCE}" if self.text(node) == "$this" else self.text(node)
        if node_type in ("name", "qualified_name", "relative_name", "relative_scope"):
            return self.type_name(node)
        return None

    def value(self, parts: Parts) -> str:
        value = parts.get("value")
        made = self._named_class(value.child_by_field_name("arguments")) if value else None
        name = (self.field(value, "name") or self.field(value, "function")) if value else ""
        return f"{made}.{INSTANCE}" if made and name in ("app", "make", "resolve", "get") else super().value(parts)

    def _named_class(self, node: Node | None) -> str | None:
        """The class in `A::class`, or in a list of arguments that is only that."""
        match = (
            node and node.end_byte - node.start_byte < 200 and re.fullmatch(r"\(?([\w\\]+)::class\)?", self.text(node))
        )
        return self._class_name(match[1]) if match else None

    def typed(self, annotation: Node | None) -> str:
        written = self.text(annotation)
        for name in dict.fromkeys(re.findall(r"[\w\\]+", written)):
            if annotation and name.lower() not in _BUILT_IN | _ANY | {"null", "self", "static", "parent"}:
                self.refer("uses", self._class_name(name), annotation)
        return self.instance(written)

    def instance(self, written: str) -> str:
        choices = [each for each in written.lstrip("?").split("|") if each.lower() not in ("null", "false")]
        written = choices[0] if len(choices) == 1 else ""
        if listed := _LISTS.fullmatch(written):
            return f"{self.instance(listed[1] or listed[2])}.{WRAP}"
        name = "static" if written == "$this" else written.partition("<")[0]
        if name.lower() in _ANY or not re.fullmatch(r"[\w\\]+", name):
            return UNKNOWN
        return FOREIGN if name.lower() in _BUILT_IN else f"{self._class_name(name)}.{INSTANCE}"

    def _described(self, annotation: Node | None, documented: str | None) -> str:
        """A docblock's type counts where the declared one says less."""
        declared = self.typed(annotation)
        if documented and declared in (UNKNOWN, FOREIGN):
            return self.instance(documented)
        return UNKNOWN if self.text(annotation).lstrip("?") in ("array", "iterable") else declared

    def _tags(self, node: Node) -> dict[str, str]:
        """The types in the docblock above: by a variable's name, or under `return` or `var`."""
        above = node.prev_sibling
        found = _TAG.findall(self.text(above)) if above and above.type == "comment" else []
        return {name if tag == "param" else tag: written for tag, written, name in found}

    def summary(self, definition: Definition) -> str:
        whole = Definition(definition.name, definition.kind, definition.node)
        return super().summary(whole)

    def at_namespace(self, node: Node, parts: Parts) -> None:
        self._namespace, self._imported = list(filter(None, dotted(self.field(node, "name")).split("."))), {}

    def at_use(self, node: Node, parts: Parts) -> None:
        group = node.parent if node.parent and node.parent.type == "namespace_use_group" else None
        statement = (group or node).parent or node
        prefix = [self.text(each) for each in named(statement) if each.type == "namespace_name"]
        name = self.full_name("\\".join([*prefix, self.text(next(iter(named(node)), None))]))
        self.refer("imports", name, node)
        kind = self.field(node, "type") or self.field(statement, "type") or self.field(named(statement)[0], "type")
        alias = (self.field(node, "alias") or name.rpartition(".")[2]).lower()
        if kind != "const":
            self._imported[alias + "()" * (kind == "function")] = name

    def at_path(self, node: Node, parts: Parts) -> None:
        """A literal path, or one after `__DIR__`, `dirname(__DIR__)` or a constant for some folder."""
        written = "".join(self.text(node).split())
        if match := re.fullmatch(r"""\(?(?:([\w(),]+)\.)?["']([\w./-]+)["']\)?""", written):
            start = match[1] or ""
            levels = int(deep[1]) if (deep := re.search(r",(\d)\)", start)) else start.count("dirname(")
            up = "./" + "../" * (levels - ("__FILE__" in start)) if "__DIR__" in start or "__FILE__" in start else ""
            self.refer("imports", self.module(up + match[2].lstrip("/")), node)

    def at_mixin(self, node: Node, parts: Parts) -> None:
        if self.kind_of(self.scope):
            super().at_mixin(node, parts)
        else:  # of an anonymous class
            self.typed(node)

    def at_block(self, node: Node, parts: Parts) -> None:
        super().at_block(node, parts)
        if node.type == "anonymous_class":
            self.bind(OWNER, UNKNOWN)

    def home(self) -> int:
        return self.scope  # an anonymous class's members stay in it

    def at_callable(self, node: Node, parts: Parts) -> None:
        """`[$this, 'run']` and `[Controller::class, 'show']`, which is how routes name their actions."""
        target = f"{OWNER}.{INSTANCE}" if self.text(parts["target"]) == "$this" else self._named_class(parts["target"])
        if target and self.text(parts["name"]).isidentifier():
            self.refer("calls", f"{target}.{self.text(parts['name'])}", node)

    def at_function(self, node: Node, parts: Parts) -> None:
        tags = self._tags(node)
        self.bind(RESULT, self._described(node.child_by_field_name("return_type"), tags.get("return")))
        for parameter in named(node.child_by_field_name("parameters")):
            name = self.field(parameter, "name").lstrip("&")
            value = self._described(parameter.child_by_field_name("type"), tags.get(name))
            self.bind(name, f"{value}.{WRAP}" if parameter.type == "variadic_parameter" else value)
            if parameter.type == "property_promotion_parameter":
                self.bind(name[1:], value, self.parent_of(self.scope))

    def at_property(self, node: Node, parts: Parts) -> None:
        value = self._described(node.child_by_field_name("type"), self._tags(node).get("var"))
        for scope in self.made:
            if value != UNKNOWN:
                self.bind(VALUE, value, scope)
            else:
                self._untyped[self.parent_of(scope), self.facts.scopes[scope][0].rpartition(".")[2]] = scope

    def at_assignment(self, node: Node, parts: Parts) -> None:
        target = self.text(parts["target"])
        if parts["value"].type == "null":
            return
        if parts["target"].type == "variable_name":
            documented = self._tags(node.parent or node).get("var")
            self.bind(target, self.instance(documented) if documented else self.value(parts))
        elif scope := self._untyped.get((self.parent_of(self.named_scope()), target.removeprefix("$this->"))):
            self.bind(VALUE, self.value(parts), scope)


READER = PhpReader
