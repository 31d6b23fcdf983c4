"""The nodes and edges that linking makes, as the rows that are stored."""

from navkg.codegraph.facts import ANONYMOUS
from navkg.codegraph.link.declarations import Declaration, SourceUnit

# How closely a relation ties two things. A guess has half of it, shared among its candidates.
WEIGHTS = {
    "calls": 1.0,
    "extends": 1.0,
    "implements": 1.0,
    "overrides": 0.9,
    "imports": 0.9,
    "reads": 0.9,
    "contains": 0.8,
    "uses": 0.8,
    "depends-on": 0.8,
    "mentions": 0.7,
}
GUESS = 0.5

NodeRow = tuple[int, str, str, str, str | None, int | None, int | None, str, int | None]
EdgeRow = tuple[int, int, str, int, int, int]


class GraphRows:
    """A node is (number, id, name, kind, path, line, end line, summary, the node that contains it).

    An edge is (source, target, relation, the node of its file, line, candidates), with 0 candidates if it is no guess.
    """

    def __init__(self) -> None:
        self.nodes: list[NodeRow] = []
        self.edges: list[EdgeRow] = []
        self.exports: list[tuple[int, str, str]] = []  # a node, and a name and file that it is re-exported under
        self._shared: dict[str, int] = {}

    def add_file(self, file: SourceUnit) -> None:
        nodes, path = self.nodes, file.path
        seen: dict[str, int] = {}
        stubs = file.overload_stubs()
        for declaration, (name, kind, line, end_line, _, _, summary) in zip(
            file.scopes, file.facts.scopes, strict=True
        ):
            above = declaration.parent.node if declaration.parent else None
            if kind in (ANONYMOUS, "impl", "namespace"):
                declaration.node = above or 0
            elif declaration in stubs:
                continue
            elif kind == "concept":
                declaration.node = self.shared("concept", name, kind)
                self.connect(file.module, declaration.node, "mentions", line)
            else:
                seen[name] = count = seen.get(name, 0) + 1
                identifier = (f"{path}::{name}" if count == 1 else f"{path}::{name}#{count}") if name else path
                declaration.node = len(nodes) + 1
                nodes.append((declaration.node, identifier, name or path, kind, path, line, end_line, summary, above))
        for stub, implementation in stubs.items():
            stub.node = implementation.node

    def shared(self, prefix: str, name: str, kind: str) -> int:
        """The node of something that no one file defines: a package, a concept or an environment variable."""
        identifier = f"{prefix}:{name}"
        if identifier not in self._shared:
            self._shared[identifier] = number = len(self.nodes) + 1
            self.nodes.append((number, identifier, name, kind, None, None, None, "", None))
        return self._shared[identifier]

    def set_parent(self, owner: Declaration, member: Declaration) -> None:
        """Files a method that is written outside its type under that type."""
        self.nodes[member.node - 1] = (*self.nodes[member.node - 1][:8], owner.node)

    def connect(self, source: Declaration, target: int, relation: str, line: int, candidates: int = 0) -> None:
        if target and source.node and (source.node != target or relation == "calls"):
            self.edges.append((source.node, target, relation, source.file.module.node, line, candidates))


def weight(relation: str, candidates: int) -> float:
    return round(WEIGHTS[relation] * (GUESS / candidates if candidates else 1), 3)
