"""An open code graph that matches the source files."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from navkg.codegraph.link.graph import weight
from navkg.codegraph.refresh import FACTS_VERSION, refresh
from navkg.codegraph.results import CodeNode, Extraction, Relation
from navkg.index.cache import Cache
from navkg.index.code import CodeIndex


@contextmanager
def open_code_graph(notes: Cache, under: str = "") -> Iterator["CodeGraph"]:
    """A graph that is up to date at and below `under`."""
    graph, concepts = CodeGraph(notes.project, FACTS_VERSION, CodeNode), notes.vocabulary().terms()
    with closing(graph.database):
        graph.parsed = graph.database.write(lambda _: refresh(notes.project, graph, concepts, under))
        with graph.database.watched():
            yield graph


class CodeGraph(CodeIndex[CodeNode]):
    parsed = 0  # the files that opening it had to parse

    def edges(self, identifier: str, direction: str) -> list[Relation]:
        """A node's edges `out` or `in`, once for each line that they are written on."""
        return [
            Relation(
                relation=relation,
                direction=direction,
                node=node,
                weight=weight(relation, candidates),
                guess=bool(candidates),
                path=path,
                line=line,
            )
            for node, relation, candidates, path, line in self.edge_rows(identifier, direction)
        ]

    def nesting(self, node: CodeNode, direction: str) -> list[Relation]:
        """What a node contains (`out`), or what contains it (`in`)."""
        found = []
        for other in self.children(node.id) if direction == "out" else self.parents(node.id):
            inner = other if direction == "out" else node
            edge = Relation(relation="contains", direction=direction, node=other, weight=weight("contains", 0))
            found.append(edge.replace(path=inner.path, line=inner.line))
        return found

    def summary(self, under: str) -> Extraction:
        files, edges = self.file_states(under), self.edge_counts(under)
        skipped = {path: reason for path, reason, _ in files if reason is not None}
        return Extraction(
            path=under or ".",
            files=len(files) - len(skipped),
            parsed=self.parsed,
            nodes=self.node_counts(under),
            edges={relation: count for relation, count, _ in edges},
            guesses=sum(guesses for _, _, guesses in edges),
            skipped=skipped,
            syntax_errors=tuple(path for path, _, has_errors in files if has_errors),
        )
