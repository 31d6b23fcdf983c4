"""All that the view shows, gathered from one snapshot of the notes."""

from collections.abc import Mapping, Sequence

from navkg.base.errors import GitError
from navkg.base.record import Record
from navkg.git import commits
from navkg.git.run import line
from navkg.git.worktree import in_repository
from navkg.history.events import Moment, timelines
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import NOTE_KINDS, Entry
from navkg.project.identity import project_id
from navkg.upkeep.health import health
from navkg.view.attention import Activity, blind_spots, breaches, verified
from navkg.view.plot_graph import plot_graph
from navkg.view.terms import searched, short_forms


class GitData(Record):
    """What git adds. Without git or a commit it is empty, and `activity` says why."""

    activity: Activity
    timelines: Mapping[str, list[Moment]]
    branch: str | None = None
    commit: str | None = None
    shallow: bool = False


class ViewData:
    """`bodies` are by path, `verified` by id; `live` has the ids of the notes that are neither resolved nor
    closed, and `hidden` those of other agents' notes. `searched` has one item for each node.
    `happened` is about this user's own work, and so is only for a page that stays here."""

    def __init__(self, cache: Cache, scope: Scope, happened: Sequence[str] = ()) -> None:
        project, chart = cache.project, plot_graph(cache, scope)
        self.name = project_id(project)
        self.chart = chart
        self.bodies = cache.bodies()
        self.live = frozenset(cache.ids(Scope(kinds=NOTE_KINDS, live=True)))
        self.hidden = frozenset(id for id in cache.ids() if id not in chart.positions)
        live = [note for note in chart.nodes if note.id in self.live]
        self.past = past = _git_data(project.root, chart.nodes, live, self.bodies)
        unresolved = [note for note in chart.nodes if not note.resolved]
        self.verified = verified(project, unresolved, has_history=bool(past.commit), shallow=past.shallow)
        self.breaches = breaches(cache, scope, past.timelines, past.commit) if past.commit else []
        self.searched = searched(cache, chart.nodes)
        self.short_forms = short_forms(cache)
        self.health = health(cache)
        self.happened = happened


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
            activity=blind_spots(root, (anchor for note in live for anchor in note.anchors), texts),
            timelines=timelines(root, (note.path for note in notes if note.path)),
            branch=line(root, "branch", "--show-current") or None,
            commit=head,
            shallow=commits.is_shallow(root),
        )
    except GitError as error:
        # Only the first line: the rest is advice that names this machine's folders.
        return GitData(activity=Activity(unavailable=str(error).partition("\n")[0].replace(root, ".")), timelines={})
