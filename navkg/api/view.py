"""The HTML page and the exports. Each function takes the `KnowledgeBase` to show."""

import os
from contextlib import AbstractContextManager

from navkg.api.session import ApiSection
from navkg.base.checks import checked_choice, checked_choices, checked_count
from navkg.base.errors import InvalidInputError, NavkgError, retried
from navkg.base.files import replace_file
from navkg.context.usage import observed
from navkg.git.publishing import kept_private
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import KINDS, Note
from navkg.render.context import happened
from navkg.view.data import ViewData
from navkg.view.export import FORMATS, export
from navkg.view.page import page
from navkg.view.plot_graph import plot_graph, position_of


@retried
def view_html(kb: ApiSection) -> str:
    """The project's knowledge as one HTML document, which needs no server and makes no request. Save it as UTF-8."""
    with _read(kb) as cache:
        return page(ViewData(cache, _publishable(cache, kb._session.visible())))


@retried
def own_view_html(kb: ApiSection) -> str:
    """For `save_privately` alone: with the notes that git keeps private, and what the hooks saw happen."""
    with _read(kb) as cache:
        seen = observed(cache)
        return page(ViewData(cache, kb._session.visible(), happened(seen) if seen.tokens else ()))


@retried
def export_graph(
    kb: ApiSection, format: str = "jsonl", *, around: str | None = None, depth: int = 1, kind: str | None = None
) -> str:
    """The notes, concepts and links as `mermaid`, `dot`, `graphml` or `jsonl`.

    `around` keeps what is at most `depth` links from one note or concept; `kind` keeps notes of some kinds,
    separated by commas. The concepts of the notes that are kept come along.
    """
    chosen = checked_choice("the format", format, FORMATS)
    kinds, steps = checked_choices("the kind", kind, KINDS), checked_count("the depth", depth)
    with _read(kb) as cache:
        return export(cache, _publishable(cache, kb._session.visible()), chosen, around, steps, kinds)


@retried
def find_node(kb: ApiSection, reference: str) -> Note:
    """The note or concept that the page is to open at."""
    with _read(kb) as cache:
        graph = plot_graph(cache, scope := kb._session.visible())
        return graph.nodes[position_of(cache, scope, graph, reference)]


def save(kb: ApiSection, path: str, text: str) -> str:
    """Write a file that the user named, whole or not at all. Returns its absolute path."""
    project, absolute = kb._session.project(), os.path.abspath(path)
    if absolute.startswith(os.path.join(project.root, "")):
        project.path(os.path.relpath(absolute, project.root))  # a repository's symlink must not redirect it
    if os.path.exists(absolute) and not os.path.isfile(absolute):
        raise InvalidInputError(f"{path} is not a regular file; `--output -` writes to standard output")
    try:
        replace_file(absolute, text.encode(errors="replace"))
    except OSError as error:
        raise NavkgError(f"{path} can't be written: {error.strerror}") from None
    return absolute


def save_privately(kb: ApiSection, name: str, text: str) -> str:
    """Write beside the cache, where git never sees it."""
    folder = kb._session.project().state_folder()
    if folder is None:
        raise NavkgError("there is no folder that navkg may write to; pass --output FILE")
    replace_file(path := os.path.join(folder, name), text.encode(errors="replace"))
    return path


def _publishable(cache: Cache, scope: Scope) -> Scope:
    notes = cache.notes(scope, order="path")
    if not (private := kept_private(cache.project.root, {note.path for note in notes})):
        return scope
    if unexpected := [note.path for note in notes if note.path and note.path in private and note.kind != "marker"]:
        first = unexpected[0]
        cache.project.warn(f"private notes are left out ({len(unexpected):,}), such as {first}: {private[first]}")
    hidden = {note.id for note in notes if note.path in private}
    return scope.replace(ids=tuple(note.id for note in notes if note.id not in hidden))


def _read(kb: ApiSection) -> AbstractContextManager[Cache]:
    kb._session.project().require()
    return kb._session.read()
