"""What `view` and `export` need of a knowledge base. Internal: `view_html` and `export_graph` are public."""

import os
from typing import TYPE_CHECKING, Self

from navkg.api.session import ApiSection, session_of
from navkg.checks import checked_choices, checked_count
from navkg.errors import InvalidInputError, NavkgError, NotFoundError
from navkg.files import replace_file
from navkg.git.worktree import ignored_files
from navkg.index.cache import Cache
from navkg.index.lookup import find
from navkg.model import KINDS, Entry, name_key
from navkg.record import Record
from navkg.view.plot_graph import PlotEdge, PlotGraph, plot_graph

if TYPE_CHECKING:
    from navkg.view.data import ViewData


class ExportData(Record):
    """`bodies` match `nodes` one for one, where they were asked for."""

    nodes: list[Entry]
    edges: list[PlotEdge]
    bodies: list[str]


class ViewApi(ApiSection):
    @classmethod
    def of(cls, kb: ApiSection) -> Self:
        return cls(session_of(kb))

    def survey(self) -> "ViewData":
        from navkg.view.data import view_data

        self._session.project().require()
        with self._session.read() as cache:
            return view_data(cache, self._session.visible())

    def extract(self, around: str | None, depth: int, kind: str | None, *, with_bodies: bool) -> ExportData:
        kinds, steps = checked_choices("the kind", kind, KINDS), checked_count("the depth", depth)
        self._session.project().require()
        with self._session.read() as cache:
            whole = plot_graph(cache, self._session.visible())
            wanted = {at for at, node in enumerate(whole.nodes) if not kinds or node.kind in kinds}
            if around is not None:
                centre = self._position(cache, whole, around)
                wanted = (wanted & whole.around(centre, steps)) | {centre}
            part = whole.part(wanted)
            bodies = list(map(cache.body, part.nodes)) if with_bodies else []
            return ExportData(nodes=part.nodes, edges=[*part.links, *part.tags], bodies=bodies)

    def find(self, reference: str) -> Entry:
        """As `show` finds a note; a tag in use is found too."""
        self._session.project().require()
        with self._session.read() as cache:
            whole = plot_graph(cache, self._session.visible())
            return whole.nodes[self._position(cache, whole, reference)]

    def _position(self, cache: Cache, whole: PlotGraph, reference: str) -> int:
        concepts = {name_key(node.id): at for at, node in enumerate(whole.nodes) if node.kind == "concept"}
        as_concept = concepts.get(name_key(reference.removeprefix("concept:")))
        if reference in whole.positions:
            return whole.positions[reference]
        if as_concept is not None:
            return as_concept
        note = find(cache, reference, self._session.visible())
        if (
            found := concepts.get(name_key(note.id)) if note.kind == "concept" else whole.positions.get(note.id)
        ) is None:
            raise NotFoundError(f"{reference!r} is not in this project's graph")
        return found

    def save(self, path: str, text: str) -> str:
        """Write a file that the user named, whole or not at all. Returns its absolute path."""
        project, absolute = self._session.project(), os.path.abspath(path)
        if absolute.startswith(os.path.join(project.root, "")):
            project.path(os.path.relpath(absolute, project.root))  # a repository's symlink must not redirect it
        if os.path.exists(absolute) and not os.path.isfile(absolute):
            raise InvalidInputError(f"{path} is not a regular file; `--output -` writes to standard output")
        try:
            replace_file(absolute, text.encode(errors="replace"))
        except OSError as error:
            raise NavkgError(f"{path} can't be written: {error.strerror}") from None
        return absolute

    def save_privately(self, name: str, text: str) -> str:
        """Write beside the cache, where git never sees it."""
        folder = self._session.project().state_folder()
        if folder is None:
            raise NavkgError("there is no folder that navkg may write to; pass --output FILE")
        replace_file(path := os.path.join(folder, name), text.encode(errors="replace"))
        return path

    def warn_of_ignored_notes(self) -> None:
        """For output that may be published."""
        project = self._session.project()
        with self._session.read() as cache:
            paths = {note.path for note in cache.notes(self._session.visible())}
        if ignored := sorted(ignored_files(project.root, [".agent"]) & paths):
            project.warn(f"the output includes notes that git ignores ({len(ignored):,}), such as {ignored[0]}")

    def warn(self, message: str) -> None:
        self._session.project().warn(message)
