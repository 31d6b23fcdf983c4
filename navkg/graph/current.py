"""graph.json as it is on disk, whether git tracks it, and what the next build would write."""

import os
from collections.abc import Iterable

from navkg.base import globs
from navkg.base.record import Record
from navkg.git import worktree
from navkg.git.publishing import kept_private
from navkg.graph.build import build_graph
from navkg.model import Entry
from navkg.notes import graphfile, layout
from navkg.notes.graphfile import Graph
from navkg.project import Project


class Drift(Record):
    """How graph.json differs from the files. The first three hold the paths of files, the others node ids."""

    unindexed_memories: tuple[str, ...] = ()
    unindexed_resolved: tuple[str, ...] = ()
    unindexed_documents: tuple[str, ...] = ()
    outdated: tuple[str, ...] = ()
    gone: tuple[str, ...] = ()
    gone_memories: tuple[str, ...] = ()
    broken_links: tuple[str, ...] = ()
    graph_only: tuple[str, ...] = ()
    edges_differ: bool = False


def stored_graph(project: Project) -> Graph:
    return graphfile.load_graph(graphfile.read_graph_bytes(project))


def next_graph(
    project: Project, old: Graph, notes: list[Entry], *, tracked: bool, private: frozenset[str] | None = None
) -> Graph:
    """It describes no `private` note, and one that is `tracked` no included document."""
    if private is None:
        private = private_notes(project, (note.path for note in notes), tracked=tracked)
    return build_graph(old, notes, private | included_documents(project, notes) if tracked else private)


def private_notes(project: Project, paths: Iterable[str | None], *, tracked: bool) -> frozenset[str]:
    """Where git keeps out the very folder of the graph and the notes, it is as private as they are, and has them."""
    origin: Project = getattr(project, "origin", project)  # git knows nothing of a snapshot's own folder
    asked = [layout.KNOWLEDGE, *(path for path in paths if path != layout.GRAPH_PATH)]
    private = kept_private(origin.root, asked, may_be_links=origin is not project or project.may_have_links)
    has_own = private.pop(layout.KNOWLEDGE, None) and not tracked
    return frozenset(path for path in private if not (has_own and path.startswith(".agent/")))


def drift(old: Graph, new: Graph, notes: list[Entry]) -> Drift:
    """By content, so that formatting, order and statistics don't count."""
    before, after = old["nodes"], new["nodes"]
    keyed = ((graphfile.BUCKETS[note.kind], note) for note in notes if note.kind != "spec")
    added = [note for key, note in keyed if note.id in after.get(key, ()) and note.id not in before.get(key, ())]
    gone = sorted((key, node_id) for key, node_id, _ in graphfile.all_nodes(old) if node_id not in after.get(key, ()))
    taken_over = graphfile.FORMAT_KEY in old  # until then, its nodes are in Navigator's spelling, not behind
    compared = graphfile.all_nodes(old) if taken_over else ()
    outdated = (node_id for key, node_id, node in compared if after.get(key, {}).get(node_id, node) != node)
    memories = [note for note in notes if note.kind == "memory" and note.path is None]
    return Drift(
        unindexed_memories=_paths(note for note in added if note.kind == "memory" and not note.resolved),
        unindexed_resolved=_paths(note for note in added if note.kind == "memory" and note.resolved),
        unindexed_documents=_paths(note for note in added if note.kind != "memory"),
        outdated=tuple(sorted(outdated)),
        gone=tuple(node_id for bucket, node_id in gone if bucket != "memories"),
        gone_memories=tuple(node_id for bucket, node_id in gone if bucket == "memories"),
        broken_links=tuple(sorted(note.id for note in memories if note.broken_link)),
        graph_only=tuple(sorted(note.id for note in memories if not note.broken_link)),
        edges_differ=taken_over and old["edges"] != new["edges"] and _edges(old) != _edges(new),
    )


def _paths(notes: Iterable[Entry]) -> tuple[str, ...]:
    return tuple(sorted(note.path for note in notes if note.path))


def _edges(graph: Graph) -> set[tuple[object, ...]]:
    return {(*graphfile.edge_key(edge), str(edge.get("weight", 1.0))) for edge in graph["edges"]}


def is_graph_tracked(project: Project, graph: Graph | None) -> bool:
    """Tracked by git now, or meant to be: by the settings, or because it is still as Navigator wrote it.

    Give None for a graph that navkg is known to have written.
    """
    is_unmarked = graph is not None and graphfile.FORMAT_KEY not in graph
    from_navigator = is_unmarked and os.path.exists(project.path(layout.GRAPH_PATH))
    if worktree.is_tracked(project.root, layout.GRAPH_PATH):
        return True
    return (project.config.git_tracked or from_navigator) and not worktree.is_ignored(project.root, layout.GRAPH_PATH)


def included_documents(project: Project, notes: list[Entry]) -> frozenset[str]:
    """A README is edited and committed without navkg, which would put a graph that described it out of step.

    The same goes for a loose document under .agent, unless `include` names it: graphs have always described those.
    """

    def is_described(path: str) -> bool:
        is_own = path.startswith(".agent/")
        return is_own and (layout.folder_of(path) is not None or globs.selects(project.config.include, path))

    return frozenset(note.path for note in notes if note.path and not is_described(note.path))
