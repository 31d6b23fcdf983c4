"""C#'s usings, bases, declared types and calls.

A type is named with the number of its parameters, as in .NET: Cache`0 is not Cache`1, nor a property called Cache.
"""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import CALL, FOREIGN, INSTANCE, OWNER, RECEIVER, ROOT, STAR, SUPER, UNKNOWN, UNWRAP, WRAP
from navkg.codegraph.readers.queries import Parts, QueryReader
from navkg.languages.c_sharp import TYPE_PARAMETERS
from navkg.symbols.definitions import Definition
from navkg.symbols.grammars import named

GLOBAL = "global "  # before a name that a `global using` binds
_INTERFACE = re.compile(r"I[A-Z]")
# LINQ: what gives the same elements, what gives one of them, and what else hands each to a lambda.
_FILTERS = "Where|OrderBy|OrderByDescending|ThenBy|Distinct|DistinctBy|Take|Skip|ToList|ToArray|AsEnumerable|Concat"
_PICKS = "First|FirstOrDefault|Last|LastOrDefault|Single|SingleOrDefault|ElementAt|Find|MinBy|MaxBy"
_SAME = re.compile(f"{_FILTERS}|ConfigureAwait")
_ONE = re.compile(_PICKS)
_EACH = re.compile(f"{_FILTERS}|{_PICKS}|Select|SelectMany|Any|All|Count|Sum|Min|Max|GroupBy|ForEach|ToDictionary")
_COLLECTIONS = """List IList IReadOnlyList IEnumerable IAsyncEnumerable ICollection IReadOnlyCollection Collection
HashSet ISet IQueryable DbSet Queue Stack Span ReadOnlySpan ImmutableArray ImmutableList ConcurrentBag"""
_TYPE_FIELDS = ("name", "type", "returns", "function")
_HOLD_NO_VALUE = frozenset(
    {"qualified_name", "generic_name", "using_directive", "base_list", "type_argument_list", "preproc_if"}
)


class CSharpReader(QueryReader):
    QUERY = """
    (using_directive) @using
    (base_list [(identifier) (generic_name) (qualified_name)] @base)
    (primary_constructor_base_type type: (_) @base)
    (attribute name: (_) @attribute)

    (invocation_expression function: (_) @callee arguments: (_) @arguments) @call
    [(member_access_expression) (member_binding_expression)] @access
    ((identifier) @bare (#match? @bare "^[A-Z]"))
    (conditional_access_expression (_) @value .) @same
    (parenthesized_expression (_) @value) @same
    (await_expression (_) @value) @same
    (postfix_unary_expression (_) @value) @same
    (with_expression . (_) @value) @same
    (element_access_expression expression: (_) @value) @element
    (object_creation_expression type: (_) @type) @new
    (implicit_object_creation_expression) @implicit_new
    (constructor_initializer) @initializer
    (cast_expression type: (_) @uses)
    (as_expression right: (_) @uses)

    (method_declaration returns: (_) @returns)
    (local_function_statement type: (_) @returns)
    (parameter (modifier) @_this type: (_) @extension (#eq? @_this "this"))
    (extension_declaration) @block
    (receiver_parameter type: (_) @type name: (_) @local)
    (extension_body (_) @extension_member)
    (property_declaration type: (_) @type name: (_) @field)
    (event_declaration type: (_) @type name: (_) @field)
    (enum_member_declaration) @enum_member
    (record_declaration (parameter_list (parameter type: (_) @type name: (_) @field)))
    (variable_declaration type: (_) @type (variable_declarator) @declarator)
    (parameter type: (_) @type name: (_) @local)
    (parameter !type name: (_) @item)
    (parameter_list type: (_) @type . name: (_) @local)
    (implicit_parameter) @item
    (foreach_statement type: (_) @type left: (identifier) @local right: (_) @each)
    (from_clause name: (_) @local (_) @each .)
    (declaration_expression type: (_) @type name: (_) @local)
    (declaration_pattern type: (_) @type name: (_) @local)
    (recursive_pattern type: (_) @type name: (_) @local)
    (parenthesized_variable_designation name: (_) @local)
    (catch_declaration type: (_) @type name: (_) @local)
    (type_parameter name: (_) @type_parameter)
    [(lambda_expression) (anonymous_method_expression) (foreach_statement) (for_statement) (catch_clause)
      (switch_expression_arm) (using_statement) (query_expression)] @block
    (if_statement (block) @block)
    (while_statement (block) @block)
    (try_statement (block) @block)

    (typeof_expression type: (_) @uses)
    (default_expression type: (_) @uses)
    (is_expression right: (_) @uses)
    (type_pattern type: (_) @uses)
    (recursive_pattern type: (_) @uses)
    (catch_declaration type: (_) @uses)
    (array_creation_expression type: (_) @uses)
    (type_parameter_constraint type: (_) @uses)
    (tuple_element type: (_) @uses)
    (type_argument_list (_) @uses)
    (delegate_declaration type: (_) @uses)
    (indexer_declaration type: (_) @uses)
    """
    NAMES = frozenset({"identifier", "this", "base"})
    KEYWORDS: ClassVar = {"this": f"{OWNER}.{INSTANCE}", "base": f"{OWNER}.{SUPER}"}
    LITERALS = frozenset({"predefined_type", "string_literal", "interpolated_string_expression", "typeof_expression"})
    CONTAINERS = frozenset(_COLLECTIONS.split())
    POINTERS = frozenset({"Task", "ValueTask", "Nullable"})
    ENVIRONMENT = re.compile(rb'\bEnvironment\.GetEnvironmentVariable\(\s*"(\w+)"')

    def __init__(self, grammar: str, source: bytes) -> None:
        super().__init__(grammar, source)
        self._base_classes: dict[int, str] = {}

    def arity(self, listed: Node) -> tuple[int, int | None]:
        """An extension method is counted as it is called on its receiver."""
        given = [each for each in named(listed) if each.type == "parameter" and not self._is_receiver(each)]
        needed = sum(all(child.type != "=" for child in each.children) for each in given)
        return needed, None if any(each.type == "params" for each in listed.children) else len(given)

    def _is_receiver(self, parameter: Node) -> bool:
        return any(each.type == "modifier" and self.text(each) == "this" for each in parameter.children)

    def summary(self, definition: Definition) -> str:
        """The first line of text in the XML comment above it."""
        comments, above = [], definition.node.prev_sibling
        while above and self.text(above).startswith("///"):
            comments.append(self.text(above)[3:])
            above = above.prev_sibling
        linked = re.sub(r'<\w+ (?:cref|name|langword)="([^"<>]*)" ?/>', r"\1", "\n".join(reversed(comments)))
        text = re.sub(r"<[^<>]*>", "", linked).strip()
        return text.partition("\n")[0] if comments else super().summary(definition)

    def bind(self, name: str, expression: str, scope: int | None = None) -> None:
        super().bind(name.removeprefix("@"), expression, scope)

    def name(self, written: str) -> str:
        return self.KEYWORDS.get(written) or written.removeprefix("@") or UNKNOWN

    def type_name(self, node: Node | None) -> str:
        path = self._path(node)
        is_plain = path not in (UNKNOWN, FOREIGN) and TYPE_PARAMETERS not in path.rpartition(".")[2]
        return f"{path}{TYPE_PARAMETERS}0" if is_plain else path

    def _path(self, node: Node | None) -> str:
        if node is None:
            return UNKNOWN
        if node.type == "generic_name":
            return f"{self._word(node)}{TYPE_PARAMETERS}{self._count(node.children[-1])}"
        if node.type in ("qualified_name", "alias_qualified_name"):
            start = ROOT if self.field(node, "alias") == "global" else self._path(node.children[0])
            return f"{start}.{self._path(node.child_by_field_name('name'))}"
        if node.type in ("nullable_type", "ref_type", "scoped_type"):
            return self._path(node.child_by_field_name("type"))
        return self._word(node) if node.type == "identifier" else UNKNOWN if node.type == "implicit_type" else FOREIGN

    def _word(self, name: Node | None) -> str:
        """A name without its type arguments."""
        return self.text(name.children[0] if name and name.type == "generic_name" else name).removeprefix("@")

    def _count(self, listed: Node) -> int:
        return 1 + sum(each.type == "," for each in listed.children)

    def typed(self, annotation: Node | None) -> str:
        inner = annotation
        while inner and inner.type in ("array_type", "nullable_type"):
            inner = inner.child_by_field_name("type")
        if inner and TYPE_PARAMETERS in (name := self.type_name(inner)):
            self.refer("uses", name, inner)
        return self._instance(annotation)

    def _instance(self, written: Node | None) -> str:
        if written and written.type in ("array_type", "nullable_type"):
            return self._instance(written.child_by_field_name("type")) + f".{WRAP}" * (written.type == "array_type")
        if written and written.type == "generic_name" and len(arguments := named(written.children[-1])) == 1:
            if self._word(written) in self.CONTAINERS:
                return f"{self._instance(arguments[0])}.{WRAP}"
            if self._word(written) in self.POINTERS:
                return self._instance(arguments[0])
        name = self.type_name(written)
        return UNKNOWN if name == "dynamic`0" else f"{name}.{INSTANCE}" if TYPE_PARAMETERS in name else name

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type in ("member_access_expression", "member_binding_expression"):
            return f"{self.expression(_receiver(node))}.{self._path(node.child_by_field_name('name'))}"
        if node_type in ("generic_name", "alias_qualified_name"):
            return self._path(node)
        if node_type in ("cast_expression", "object_creation_expression", "as_expression"):
            return self._instance(node.child_by_field_name("right" if node_type == "as_expression" else "type"))
        if node_type == "binary_expression" and self.field(node, "operator") == "??":
            return self.expression(node.child_by_field_name("left"))
        if node_type == "invocation_expression":
            callee = self._callee(node)
            owner, _, name = callee.rpartition(".")
            if owner and _ONE.fullmatch(name):
                return f"{owner}.{UNWRAP}"
            return owner if owner and _SAME.fullmatch(name) else f"{callee}.{CALL}"
        return None

    def _callee(self, call: Node) -> str:
        owner, dot, name = self.expression(call.child_by_field_name("function")).rpartition(".")
        return owner + dot + name.partition(TYPE_PARAMETERS)[0]

    def at_call(self, node: Node, parts: Parts) -> None:
        name = parts["callee"].child_by_field_name("name") or parts["callee"]
        self.refer(
            "calls", self._callee(node), name, sum(each.type == "argument" for each in parts["arguments"].children)
        )

    def at_access(self, node: Node, parts: Parts) -> None:
        """A property, a field, a nested type, or a method that is passed on."""
        receiver = node.child_by_field_name("expression")
        if receiver and receiver.type == "generic_name":
            self.typed(receiver)
        if node.parent and node.parent.child_by_field_name("function") != node:
            self.refer("uses", self.expression(node), node.child_by_field_name("name") or node)

    def at_bare(self, node: Node, parts: Parts) -> None:
        holder = node.parent
        if holder is None or holder.type in _HOLD_NO_VALUE or "uses" in self._matched[node.id]:
            return
        if any(holder.child_by_field_name(each) == node for each in _TYPE_FIELDS):
            return
        is_key, listed = self.text(node.next_sibling) in (":", "="), holder.parent
        if is_key and listed and listed.type == "initializer_expression":
            self.refer("uses", f"{self.expression(listed.parent)}.{self.text(node)}", node)
        elif not is_key or holder.type in ("assignment_expression", "conditional_expression", "interpolation"):
            self.refer("uses", self.text(node), node)

    def at_using(self, node: Node, parts: Parts) -> None:
        keywords, target = {each.type for each in node.children}, named(node)[-1]
        name = self._path(target)
        if self.scope == 0 and name != FOREIGN and not name.startswith(ROOT):
            name = f"{ROOT}.{name}"  # other usings don't apply to it
        self.refer("imports", name, node)
        alias = self.field(node, "name") if "=" in keywords else ""
        for known_as in (alias, f"{alias}{TYPE_PARAMETERS}0") if alias else (STAR,):
            self.bind(GLOBAL * ("global" in keywords) + known_as, name)

    def at_base(self, node: Node, parts: Parts) -> None:
        """Only a class's first base can be a class, and an interface's name starts with I."""
        name, holder = self.type_name(node), node.parent
        is_first = holder and (holder.type != "base_list" or named(holder)[0] == node)
        is_class = is_first and not _INTERFACE.match(name.rpartition(".")[2])
        if is_class:
            self._base_classes[self.scope] = name
        self.refer("extends" if is_class or self.kind_of(self.scope) == "interface" else "implements", name, node)

    def at_attribute(self, node: Node, parts: Parts) -> None:
        name, _, count = self.type_name(node).rpartition(TYPE_PARAMETERS)
        self.refer("uses", f"{name.removesuffix('Attribute')}Attribute{TYPE_PARAMETERS}{count}", node)

    def at_initializer(self, node: Node, parts: Parts) -> None:
        base = self._base_classes.get(self.parent_of(self.scope))
        if base and any(each.type == "base" for each in node.children):
            self.refer("calls", f"{base}.{INSTANCE}", node)

    def at_implicit_new(self, node: Node, parts: Parts) -> None:
        """`Cache cache = new()`."""
        holder = node.parent.parent if node.parent and node.parent.type == "variable_declarator" else node.parent
        if holder and holder.type in ("variable_declaration", "property_declaration"):
            self.refer("calls", f"{self.type_name(holder.child_by_field_name('type'))}.{INSTANCE}", node)

    def at_extension_member(self, node: Node, parts: Parts) -> None:
        block = node.parent.parent if node.parent else None
        receiver = next((each for each in named(block) if each.type == "receiver_parameter"), None)
        if self.made and receiver:
            self.bind(RECEIVER, self.type_name(receiver.child_by_field_name("type")))

    def at_declarator(self, node: Node, parts: Parts) -> None:
        name = node.child_by_field_name("name")
        statement = node.parent.parent if node.parent else None
        if name and statement and statement.type.endswith("field_declaration"):
            self.at_field(name, parts)
        elif name:
            self.at_local(name, {**parts, "value": named(node)[-1]})

    def at_item(self, node: Node, parts: Parts) -> None:
        """A lambda's parameter with no type. LINQ gives it an element."""
        holder = node.parent.parent if node.parent and node.parent.type == "lambda_expression" else None
        call = holder.parent.parent if holder and holder.type == "argument" and holder.parent else None
        owner, _, name = self._callee(call).rpartition(".") if call else ("", "", "")
        self.bind(self.text(node), f"{owner}.{UNWRAP}" if owner and _EACH.fullmatch(name) else UNKNOWN)

    def at_type_parameter(self, node: Node, parts: Parts) -> None:
        self.bind(f"{self.text(node)}{TYPE_PARAMETERS}0", UNKNOWN)


def _receiver(access: Node) -> Node | None:
    """In `a?.b.c`, what is before the `?` is that of `.b`."""
    if access.type == "member_access_expression":
        return access.child_by_field_name("expression")
    node = access
    while holder := node.parent:
        if holder.type == "conditional_access_expression" and holder.children[0] != node:
            return holder.children[0]
        node = holder
    return None


READER = CSharpReader
