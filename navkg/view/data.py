"""All that the view shows, gathered from one snapshot of the notes."""

from collections.abc import Mapping

from navkg.anchors.check import MOVED, Checker, tree_of
from navkg.anchors.doubt import source_doubt
from navkg.anchors.verify import CheckedAnchor, Verified, explained, with_doubts
from navkg.errors import GitError
from navkg.git import commits
from navkg.git.run import line
from navkg.git.worktree import ignored_files, in_repository
from navkg.history.timelines import Moment, timelines
from navkg.identity import project_id
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import NOTE_KINDS, Entry
from navkg.project import Project
from navkg.record import Record, recast
from navkg.secrets import find_secrets
from navkg.upkeep.health import Health, health
from navkg.view.blind_spots import Activity, blind_spots
from navkg.view.plot_graph import PlotGraph, plot_graph

_MAX_DIFFS = 50  # each costs several runs of git


class GitData(Record):
    """What git adds. Without git or a commit it is empty, and `activity` says why."""

    activity: Activity
    timelines: Mapping[str, list[Moment]]
    branch: str | None = None
    commit: str | None = None
    shallow: bool = False


class ViewData(Record):
    """`bodies` are by path, `verified` by id; `live` has the ids of the notes that are neither resolved nor
    closed, and `hidden` those of other agents' notes."""

    name: str
    chart: PlotGraph
    bodies: Mapping[str, str]
    live: frozenset[str]
    hidden: frozenset[str]
    verified: Mapping[str, Verified]
    health: Health
    past: GitData


def view_data(cache: Cache, scope: Scope) -> ViewData:
    project, whole = cache.project, plot_graph(cache, scope)
    bodies = cache.bodies()
    live = frozenset(cache.ids(Scope(kinds=NOTE_KINDS, live=True)))
    return ViewData(
        name=project_id(project),
        chart=whole,
        bodies=bodies,
        live=live,
        hidden=frozenset(id for id in cache.ids() if id not in whole.positions),
        verified=_verified(project, [note for note in whole.nodes if not note.resolved]),
        health=health(cache),
        past=_git_data(project.root, whole.nodes, [note for note in whole.nodes if note.id in live], bodies),
    )


def _verified(project: Project, notes: list[Entry]) -> dict[str, Verified]:
    checker, found, diffs = Checker(tree_of(project)), {}, 0
    for note in notes:
        if not (note.anchors or source_doubt(checker.tree, note)):
            continue
        plain = [recast(CheckedAnchor, anchor, freshness=checker.check(anchor)[0]) for anchor in note.anchors]
        found[note.id] = checked = with_doubts(checker, note, plain)
        diffs += checked.doubted
        if checked.freshness == MOVED or (checked.doubted and diffs <= _MAX_DIFFS):
            checked = with_doubts(checker, note, [explained(checker, anchor) for anchor in note.anchors])
            found[note.id] = checked.replace(anchors=tuple(_fit_to_share(project, one) for one in checked.anchors))
    return found


def _fit_to_share(project: Project, checked: CheckedAnchor) -> CheckedAnchor:
    """A page gets passed around, so it has no diff of a file that git ignores, nor one with a credential."""
    if checked.diff and (
        find_secrets(checked.diff) or ignored_files(project.root, [(checked.moved_to or checked).path])
    ):
        return checked.replace(diff=None, lost=())
    return checked


def _git_data(root: str, notes: list[Entry], live: list[Entry], bodies: Mapping[str, str]) -> GitData:
    try:
        if not in_repository(root):
            raise GitError("the project is not in a git repository")
        if (head := commits.head(root)) is None:
            raise GitError("the repository has no commit yet")
        # A task says what was to be done to a folder, not what is known about it.
        lasting = [note for note in live if note.kind in ("memory", "sop", "system")]
        texts = (f"{note.summary}\n{bodies.get(note.path or '', '')}" for note in lasting)
        return GitData(
            activity=blind_spots(root, (anchor.path for note in live for anchor in note.anchors), texts),
            timelines=timelines(root, (note.path for note in notes if note.path)),
            branch=line(root, "branch", "--show-current") or None,
            commit=head[:7],
            shallow=commits.is_shallow(root),
        )
    except GitError as error:
        # Only the first line: the rest is advice that names this machine's folders.
        return GitData(activity=Activity(unavailable=str(error).partition("\n")[0].replace(root, ".")), timelines={})
