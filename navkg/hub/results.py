"""What the hub's commands return. Importing this needs no database driver."""

from navkg.base.record import Record


class PushedCommit(Record):
    """A commit, its time in seconds since 1970, and its nearest ancestors."""

    commit: str
    time: int
    lineage: tuple[str, ...] = ()


class PushCounts(Record):
    """Counts of notes."""

    added: int = 0
    changed: int = 0
    removed: int = 0


class Pushed(PushCounts):
    """With `newer_commit`, the hub has that commit already, and kept it. Spec entries are counted apart from notes."""

    project: str
    commit: str
    notes: int
    newer_commit: str | None = None
    spec_entries: int = 0
    spec_changes: PushCounts = PushCounts()


class HubProject(Record):
    """A project as the hub holds it. Times are ISO 8601, in UTC."""

    project: str
    commit: str
    committed_at: str
    pushed_at: str
    notes: int
    spec_entries: int = 0


class HubStatus(Record):
    """`address` has no password. `project` is this project's id, whether or not it is among `projects`."""

    address: str
    project: str
    projects: tuple[HubProject, ...]
