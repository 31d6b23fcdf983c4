"""An open code graph that matches the source files."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property

from navkg.codegraph.extract import first_line, is_candidate, is_own
from navkg.codegraph.link.graph import weight
from navkg.codegraph.refresh import FACTS_VERSION, list_files, refresh, stamps_of
from navkg.codegraph.results import CodeNode, Extraction, Relation, Unread
from navkg.codegraph.unread import DEFINITIONS_ONLY, SYNTAX_ERRORS, UNSUPPORTED, by_language, language_name
from navkg.index.cache import Cache
from navkg.index.code import CodeIndex
from navkg.project import Project
from navkg.symbols.grammars import WITHOUT_EDGES, grammar_of


@contextmanager
def open_code_graph(notes: Cache, under: str = "") -> Iterator["CodeGraph"]:
    """A graph that is up to date at and below `under`."""
    graph, concepts = CodeGraph(notes.project, under), notes.vocabulary().terms()
    with closing(graph.database):
        paths = [path for path in graph.listed if is_candidate(path) or graph.scripts.get(path)]
        graph.parsed = graph.database.write(lambda _: refresh(notes.project, graph, concepts, under, paths))
        with graph.database.watched():
            yield graph


class CodeGraph(CodeIndex[CodeNode]):
    def __init__(self, project: Project, under: str) -> None:
        super().__init__(project, FACTS_VERSION, CodeNode)
        self._project, self._under = project, under
        self.listed = list_files(project.root, under)
        self.parsed = 0  # the files that opening it had to parse

    def own_files(self, paths: Iterable[str] | None = None) -> list[str]:
        """The project's regular files, in the graph or not."""
        return sorted(stamps_of(self._project, filter(is_own, self.listed if paths is None else paths)))

    @cached_property
    def scripts(self) -> dict[str, str | None]:
        """The programs that have no suffix, each with its grammar if it has one."""
        bare = self.own_files(path for path in self.listed if "." not in path.rpartition("/")[2])
        lines = ((path, first_line(self._project.root, path)) for path in bare)
        return {path: grammar_of(path, line) for path, line in lines if line.startswith(b"#!")}

    @cached_property
    def gaps(self) -> dict[str, str]:
        """The files of code that the graph lacks, or has in part, each with the reason."""
        code = {path for path in self.listed if language_name(path) or grammar_of(path) or path in self.scripts}
        found = {}
        for path, skipped, is_broken in self.file_states(self._under):
            has_no_edges = (self.scripts.get(path) or grammar_of(path)) in WITHOUT_EDGES
            if path in code and (reason := skipped or DEFINITIONS_ONLY * has_no_edges or SYNTAX_ERRORS * is_broken):
                found[path] = reason
            code.discard(path)
        return found | dict.fromkeys(self.own_files(code), UNSUPPORTED)

    def unread(self, *, edges: bool = True) -> tuple[Unread, ...]:
        """Without `edges`, for an answer that needs only definitions."""
        return by_language({path: reason for path, reason in self.gaps.items() if edges or reason != DEFINITIONS_ONLY})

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
            unread=self.unread(),
        )
