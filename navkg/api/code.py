"""`kb.code`: the code graph, and the notes that are anchored to it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from navkg.api.session import ApiSection
from navkg.base.checks import as_sequence, checked_choice, checked_count, checked_query
from navkg.base.errors import InvalidInputError, NavkgError, NotFoundError
from navkg.codegraph import drawing, lookup, semantic
from navkg.codegraph.impact import Impact, impact_of
from navkg.codegraph.results import CodeMatch, CodePath, Drawing, Extraction, Relations
from navkg.codegraph.search import search
from navkg.codegraph.semantic import similarity_to
from navkg.codegraph.store import CodeGraph, open_code_graph
from navkg.codegraph.unread import sentences
from navkg.codegraph.with_notes import CodeAndNotes, best_paths
from navkg.index.cache import Cache, open_cache
from navkg.index.scope import Scope

DIRECTIONS = ("out", "in", "both")


class Code(ApiSection):
    """Each call first catches up with the source files, which it only ever reads.

    A `symbol` is a name (`refresh`, `Session.refresh`), `PATH::Symbol`, a file, a module's dotted name, or a node's
    `id`. If it fits several nodes, `NotFoundError` lists them.
    """

    def extract(self, path: str | None = None) -> Extraction:
        """Parse what changed at or below `path` (default: the whole project), and count what the graph holds there."""
        project = self._session.project()
        under = project.relative(os.fspath(path)) if path else "."
        if not os.path.exists(project.path(under)):
            raise NotFoundError(f"{path} doesn't exist")
        under = "" if under == "." else under
        with self._open(under) as (_, graph):
            try:
                semantic.embed(project, graph)
            except NavkgError as error:
                project.warn(f"the code is not embedded: {error}")
            return graph.summary(under)

    def relations(self, symbol: str) -> Relations:
        """A symbol's direct relations both ways, each with the file and line that it is written on, and its notes."""
        with self._open() as (notes, graph):
            node, joined = lookup.find(notes.project, graph, symbol), CodeAndNotes(notes, graph, self._scope())
            incoming = (*graph.edges(node.id, "in"), *graph.nesting(node, "in"))
            outgoing = tuple(joined.edges(node, "out"))
            return Relations(node=node, outgoing=outgoing, incoming=incoming, unread=graph.unread())

    def traverse(
        self,
        symbol: str,
        *,
        query: str | None = None,
        depth: int = 3,
        threshold: float = 0.3,
        top: int = 10,
        direction: str = "out",
    ) -> list[CodePath]:
        """The best paths from a symbol through code and notes: `out` to what it uses, `in` to its users, or `both`."""
        if not 0 <= threshold <= 1:
            raise InvalidInputError(f"the threshold must be from 0 to 1, not {threshold}")
        way = checked_choice("the direction", direction or "out", DIRECTIONS)
        text = checked_query("the text", query or "")
        steps, most = checked_count("the depth", depth), checked_count("the number of paths", top)
        with self._open() as (notes, graph):
            start, joined = lookup.find(notes.project, graph, symbol), CodeAndNotes(notes, graph, self._scope())
            similarity = similarity_to(notes.project, text) if text else None
            return best_paths(joined, start, similarity, depth=steps, threshold=threshold, direction=way)[:most]

    def search(self, text: str, *, limit: int = 10) -> list[CodeMatch]:
        """The symbols, files, settings and concepts that best match some words, each once however often re-exported.

        A warning names the languages that were not searched.
        """
        checked, most = checked_query("the text", text), checked_count("the limit", limit)
        with self._open() as (notes, graph):
            for sentence in sentences(graph.unread(edges=False)):
                notes.project.warn(sentence)
            return search(graph, checked, most, semantic.nearest(notes.project, graph, checked) if checked else {})

    def visualize(self, symbol: str | None = None, *, depth: int = 2, limit: int = 50) -> Drawing:
        """The nodes and edges around a symbol or, without one, between the best connected files."""
        steps, most = checked_count("the depth", depth), max(1, checked_count("the limit", limit))
        with self._open() as (notes, graph):
            if symbol is None:
                return drawing.overview(graph, most)
            centre = lookup.find(notes.project, graph, symbol)
            return drawing.around(CodeAndNotes(notes, graph, self._scope()), centre, steps, most)

    def impact(self, targets: str | Sequence[str], *, depth: int = 3) -> Impact:
        """What depends on some symbols, files or folders, and the constraints, pitfalls and decisions on any of it."""
        references, steps = as_sequence(targets), checked_count("the depth", depth)
        checked = [checked_query("the text", reference) for reference in references]
        with self._open(personal=True) as (notes, graph):
            return impact_of(notes, graph, self._scope(), checked, steps, by_text=True)

    @contextmanager
    def _open(self, under: str = "", *, personal: bool = False) -> Iterator[tuple[Cache, CodeGraph]]:
        # Not `Session.read`, which warns of a missing .agent: the code graph needs none.
        with open_cache(self._session.project(), personal=personal) as notes, open_code_graph(notes, under) as graph:
            yield notes, graph

    def _scope(self) -> Scope:
        return self._session.recallable().replace(kinds=())
