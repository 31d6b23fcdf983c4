"""Publish the notes of the commit that is checked out."""

from navkg.anchors.evidence.private import without_private_evidence
from navkg.base.errors import GitError, InvalidInputError
from navkg.base.record import recast
from navkg.base.secrets import WITHHELD, withheld
from navkg.git import commits, worktree
from navkg.git.publishing import kept_private
from navkg.hub import schema, store
from navkg.hub.connection import Connection
from navkg.hub.results import PushCounts, Pushed, PushedCommit
from navkg.hub.rows import Neighbourhood, Row, row_of
from navkg.index.cache import Cache
from navkg.index.links import Network
from navkg.index.snapshot import open_commit
from navkg.model import Entry
from navkg.notes.layout import SPEC_GRAPH, SPECS
from navkg.project import Project

# Enough for the hub to recognise a late job, even from a clone too shallow to know the newer commit.
_ANCESTORS_KEPT = 200


def push(connection: Connection, project: Project, name: str, *, dry_run: bool) -> Pushed:
    ours = _checked_out(project)
    with open_commit(project, ours.commit) as cache:
        rows = _rows(cache, project)
    with schema.reading(connection) if dry_run else schema.writing(connection, name) as exists:
        stored = store.pushed_commit(connection, name) if exists else None
        stale = stored is not None and not _may_replace(project, ours, stored)
        if stale:
            changes = PushCounts(), PushCounts()
        elif dry_run:
            changes = store.compare(store.digests(connection, name) if stored else {}, rows)[0]
        else:
            changes = store.publish(connection, name, ours, rows)
    newer = stored.commit if stored and stale else None
    entries = sum(row.kind == "spec" for row in rows)
    return recast(
        Pushed,
        changes[0],
        project=name,
        commit=ours.commit,
        notes=len(rows) - entries,
        newer_commit=newer,
        spec_entries=entries,
        spec_changes=changes[1],
    )


def _checked_out(project: Project) -> PushedCommit:
    project.require()
    root = project.root
    if not (commit := commits.head(root)):
        raise GitError("there is nothing to push: the hub takes committed notes, and this repository has no commit")
    if worktree.uncommitted(root, ".agent"):
        project.warn("changes in .agent that aren't committed are left out")
    if any(path.endswith(f"/{SPEC_GRAPH}") for path in worktree.uncommitted(root, SPECS)):
        project.warn("changes to spec graphs that aren't committed are left out")
    lineage = tuple(commits.lineage(root, commit, _ANCESTORS_KEPT))
    return PushedCommit(commit=commit, time=commits.commit_time(root, commit), lineage=lineage)


def _may_replace(project: Project, ours: PushedCommit, stored: PushedCommit) -> bool:
    """Ancestry decides, since clocks can be wrong. Only where it is unknown, or history was rewritten, do the times."""
    root = project.root
    if stored.commit in ours.lineage or commits.is_ancestor(root, stored.commit, ours.commit):
        return True
    if ours.commit in stored.lineage or commits.is_ancestor(root, ours.commit, stored.commit):
        return False
    whole_history = not commits.is_shallow(root)
    knows_it = commits.find_commit(root, stored.commit) is not None
    if whole_history and not knows_it and set(ours.lineage).isdisjoint(stored.lineage):
        doubt = (
            f"the hub's commit {stored.commit[:12]} is unknown here; if another repository has the same project id, "
            "set `project_id` in one of them"
        )
        if ours.time >= stored.time:
            raise InvalidInputError(f"{doubt}. If all history was rewritten, `navkg hub remove` the project first")
        project.warn(doubt)
    return ours.time > stored.time or (ours.time == stored.time and whole_history and knows_it)


def _rows(cache: Cache, project: Project) -> list[Row]:
    network, notes = Network(cache), cache.notes(order="id")
    private = kept_private(project.root, {note.path for note in notes})
    hidden = {note.id for note in notes if note.path in private}
    if private:
        project.warn(f"private notes are left out ({len(hidden):,}), such as {min(private)}: {private[min(private)]}")

    def neighbours(note: Entry) -> Neighbourhood:
        edges = [edge for edge in network.touching(note.id) if hidden.isdisjoint((edge.source, edge.target))]
        return [(e.target, e.type, "out") if e.source == note.id else (e.source, e.type, "in") for e in edges]

    rows = []
    for note in without_private_evidence(project.root, [note for note in notes if note.path not in private]):
        parts = withheld((note, cache.body(note), neighbours(note)))
        if WITHHELD in repr(parts):
            project.warn(f"{withheld(note.path or note.id)} holds what looks like a secret; that value is withheld")
        if parts[0].id == note.id:  # with no id left, it can't be a row
            rows.append(row_of(*parts))
    return rows
