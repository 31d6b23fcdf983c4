"""A definition in a syntax tree, and the helpers that the languages' tables share."""

from collections.abc import Callable, Iterable, Sequence

from tree_sitter import Node

from navkg.symbols.grammars import Captures, field, is_trivia

TYPE_KINDS = frozenset({"class", "interface", "enum", "type"})
SCOPE_ONLY = "impl"  # a kind that qualifies the names inside it and is no symbol itself
NAMESPACE = "namespace"  # no symbol either, and part of a name only while files are linked
PARAMETER_TYPES = "takes "  # a flag, before the names of the types of a function's parameters


class Definition:
    """One definition in a syntax tree. `name` is qualified once it has been nested.

    The flags that linking knows are `partial` (one type with the others of its name), `declared` (a prototype, which is
    defined elsewhere), `local` (other files can't see it) and `rooted` (its name starts at the top, as in `::A`).
    One that is `secondary` adds nothing to a symbol that is there without it, whose stored fingerprint so holds.
    """

    __slots__ = ("captures", "end", "flags", "kind", "name", "node", "parts")

    def __init__(self, name: str, kind: str, node: Node, parts: Sequence[Node | str] = ()) -> None:
        self.name = name
        self.kind = kind
        self.node = node  # whatever lies inside it belongs to this definition
        self.parts = parts or (node,)  # what its fingerprint covers: decorators and keywords too
        self.end = node.end_byte
        self.flags: frozenset[str] = frozenset()
        self.captures: Captures = {}  # of the query's match, if one made it

    def span(self) -> tuple[int, int]:
        """Its first and last line. A comment after the last statement is outside."""
        nodes = [part for part in self.parts if not isinstance(part, str)]
        last = nodes[-1]
        while last.child_count:
            last = next((child for child in reversed(last.children) if not is_trivia(child)), last.children[-1])
        return nodes[0].start_point[0] + 1, last.end_point[0] + 1


Definer = Callable[[Node, Definition | None], Iterable[Definition]]  # given a node and the definition around it


def dotted(name: str) -> str:
    """A qualified name as navkg writes it in every language."""
    return "".join(name.split()).replace("::", ".").replace("\\", ".")


def taking(types: Iterable[str]) -> str:
    """The flag of a function whose parameters have these types, without their namespaces and type arguments."""
    names = (dotted(each).partition("<")[0].rpartition(".")[2].rstrip("?") for each in types)
    return PARAMETER_TYPES + " ".join(name or "?" for name in names)


def simple(kind: str) -> Definer:
    """The reader of a node that is a whole definition and has its name in the field `name`."""

    def define(node: Node, outer: Definition | None) -> Iterable[Definition]:
        return [Definition(field(node, "name"), kind, node)]

    return define


def with_leading(node: Node, sibling_type: str) -> list[Node]:
    """A node after its decorators or attributes, where the grammar makes those its siblings."""
    parts = [node]
    before = node.prev_named_sibling
    while before and (before.type == sibling_type or is_trivia(before)):
        if not is_trivia(before):
            parts.insert(0, before)
        before = before.prev_named_sibling
    return parts
