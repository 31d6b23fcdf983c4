"""What happened to notes, from git. One note is followed by its id: git alone takes similar notes for one another."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.base.record import Record
from navkg.git import commits, staged, worktree
from navkg.git.commits import Commit, FileChange
from navkg.index.cache import Cache
from navkg.index.lookup import find
from navkg.index.scope import Scope
from navkg.model import Entry
from navkg.notes import graphfile, layout
from navkg.notes.merge import merge
from navkg.notes.parse import parse_note, parse_resolution
from navkg.project import Project

_COMPARED = (
    "summary", "type", "concepts", "confidence", "last_validated", "status", "aliases", "links", "anchors", "entity",
    "aspect", "importance", "agent", "superseded_by", "resolved_reason",
)  # fmt: skip
_SET_BY_CONFIRM = {"confidence", "last_validated", "anchors"}
_SET_BY_RESOLVE = ("status", "superseded_by", "resolved_reason")
_MAX_GRAPH_VERSIONS = 300


class Event(Record):
    """`action` is captured, changed, confirmed, moved, resolved, reopened or removed; `fields` what it changed.

    A shallow clone's history starts with `present`. What isn't committed yet has no `commit`, author or date.
    """

    action: str
    commit: str | None = None
    author: str | None = None
    email: str | None = None
    date: str | None = None
    subject: str | None = None
    path: str | None = None
    summary: str = ""
    fields: tuple[str, ...] = ()
    reason: str | None = None
    superseded_by: str | None = None


class Version(NamedTuple):
    note: Entry
    body: str


class Moment(NamedTuple):
    action: str
    commit: Commit


def differences(before: Version, after: Version) -> tuple[str, ...]:
    """The names of what reads differently, so layout and line ends don't count. Nor does resolving or reopening."""
    old, new = before.note, after.note
    own = sorted(key for key in {*old.fields, *new.fields} if old.fields.get(key) != new.fields.get(key))
    implied = _SET_BY_RESOLVE if old.resolved != new.resolved else ()
    modelled = (name for name in _COMPARED if name not in implied and getattr(old, name) != getattr(new, name))
    return (*modelled, *own, *(("body",) if before.body != after.body else ()))


def history(cache: Cache, reference: str, scope: Scope) -> list[Event]:
    """Oldest first. A removed note is found by its whole id."""
    project = cache.project
    head = commits.head(project.root)
    try:
        note = find(cache, reference, scope)
    except NotFoundError:
        if not (removed := head and _removed(project.root, reference.strip())):
            raise
        note = removed
    if head is None:
        project.warn("the repository has no commit yet")
        return [Event(action="captured", path=note.path, summary=note.summary)]
    events = list(_in_files(project, note) if note.path else _in_graph(project, note))
    if note.resolved and not layout.in_resolved(note.path or "") and all(e.action != "resolved" for e in events):
        events += _by_successor(cache, note, scope)
    if commits.is_shallow(project.root):
        project.warn(f"the history may be cut short: {commits.SHALLOW_ADVICE}")
        cut = commits.first_commits(project.root)
        earliest = [event.replace(action="present") for event in events if event.commit in cut]
        return earliest[:1] + [event for event in events if event.commit not in cut]
    return events


def _in_files(project: Project, note: Entry) -> Iterator[Event]:
    root = project.root
    paths, log = _log(root, note)
    blobs = sorted({blob for _, changes in log for change in changes for blob in (change.before, change.after) if blob})
    content = dict(zip(blobs, staged.read_blobs(root, blobs), strict=True))
    for commit, changes in log:
        before = {change.path: content[change.before] for change in changes if change.before}
        after = {change.path: content[change.after] for change in changes if change.after}
        if all(layout.kind_of(change.path) == "resolution" for change in changes):  # only its reason or successor
            beside = _files_at(root, commit.id, [path for path in paths if layout.kind_of(path) != "resolution"])
            before, after = beside | before, beside | after
        yield from _events(commit, _version(before, note), _version(after, note))
    on_disk = {path: _on_disk(project, path) for path in paths}
    yield from _events(None, _version(_files_at(root, "HEAD", paths), note), _version(on_disk, note))


def _log(root: str, note: Entry) -> tuple[list[str], list[tuple[Commit, list[FileChange]]]]:
    """Every path that the note has had, with the commits to them."""
    assert note.path is not None
    paths: list[str] = []
    found = [note.path]
    if note.own_id:  # a move by hand that isn't committed yet
        deleted = [path for code, path in worktree.status(root, ".agent") if "D" in code]
        found += _holding(note.claimed_id, _files_at(root, "HEAD", deleted))
    seen: set[str] = set()
    while found:
        paths = sorted({*paths, *(place for path in found for place in _places(path, note.kind))})
        log = commits.changes_to(root, paths)
        unseen = ((commit, changes) for commit, changes in log if commit.id not in seen)
        arrivals = [(commit, changes) for commit, changes in unseen if not any(one.before for one in changes)]
        seen |= {commit.id for commit, _ in arrivals}
        found = [path for arrival in arrivals for path in _earlier_paths(root, note, *arrival) if path not in paths]
    return paths, log


def _places(path: str, kind: str) -> list[str]:
    if kind != "memory":
        return [path]
    both = [path, layout.toggle_resolved(path)]
    return [*both, *(layout.resolution_path(place) for place in both if layout.in_resolved(place))]


def _earlier_paths(root: str, note: Entry, commit: Commit, changes: list[FileChange]) -> list[str]:
    """By id where the note states one; else git's guess at a rename has to do."""
    moves = commits.deleted_by(root, commit)
    gone = _files_at(root, f"{commit.id}^", [path for path in moves if path.lower().endswith(layout.MARKDOWN)])
    arrived = {change.path for change in changes}
    guessed = [path for path in gone if moves[path] in arrived and not parse_note(path, gone[path] or b"")[0].own_id]
    return _holding(note.claimed_id, gone) or guessed


def _holding(note_id: str, files: dict[str, bytes | None]) -> list[str]:
    return [path for path, data in files.items() if data and parse_note(path, data)[0].id == note_id]


def _files_at(root: str, commit: str, paths: list[str]) -> dict[str, bytes | None]:
    return dict(zip(paths, staged.read_blobs(root, (f"{commit}:./{path}" for path in paths)), strict=True))


def _on_disk(project: Project, path: str) -> bytes | None:
    try:
        return project.read(path)
    except InvalidInputError:  # too large to be read as a note
        return b""


def _version(files: dict[str, bytes | None], wanted: Entry) -> Version | None:
    """The note among some files. Another may have had one of its paths."""
    for path, data in files.items():
        if data is not None and layout.kind_of(path) != "resolution":
            note, body = parse_note(path, data)
            if not (note.own_id and wanted.own_id) or note.id == wanted.claimed_id:
                resolution: dict[str, Any] = parse_resolution(files.get(layout.resolution_path(path)) or b"")
                return Version(note.replace(**resolution), body)
    return None


def _in_graph(project: Project, note: Entry) -> Iterator[Event]:
    """For a note that only graph.json holds."""
    versions: dict[str | None, Version | None] = {None: None}

    def version(blob: str | None) -> Version | None:
        if blob not in versions:
            versions[blob] = _node_version(next(staged.read_blobs(project.root, [blob or ""])), note)
        return versions[blob]

    log = commits.changes_to(project.root, [layout.GRAPH_PATH])
    if len(log) > _MAX_GRAPH_VERSIONS:
        project.warn(f"only the last {_MAX_GRAPH_VERSIONS} commits to {layout.GRAPH_PATH} are read")
    for commit, changes in log[-_MAX_GRAPH_VERSIONS:]:
        yield from _events(commit, version(changes[0].before), version(changes[0].after))
    yield from _events(None, version(f"HEAD:./{layout.GRAPH_PATH}"), Version(note, ""))


def _node_version(data: bytes | None, note: Entry) -> Version | None:
    try:
        node = graphfile.load_graph(data)["nodes"].get(graphfile.BUCKETS[note.kind], {}).get(note.id)
    except InvalidInputError:  # committed with conflict markers, say
        return None
    return Version(merge(None, note.kind, note.id, node), "") if node else None


def _by_successor(cache: Cache, note: Entry, scope: Scope) -> list[Event]:
    """A hand-written `supersedes` resolves a memory without touching its file."""
    successors = [successor for successor in cache.with_ids(scope, [note.superseded_by]) if successor.path]
    first = next((event for successor in successors for event in _in_files(cache.project, successor)), None)
    resolved = {"action": "resolved", "path": note.path, "summary": note.summary, "superseded_by": note.superseded_by}
    return [first.replace(**resolved)] if first else []


def _removed(root: str, note_id: str) -> Entry | None:
    log = commits.changes_to(root, [".agent"], "--diff-filter=D")
    deleted = [change for _, changes in reversed(log) for change in changes if change.path.endswith(".md")]
    for change, data in zip(deleted, staged.read_blobs(root, (one.before or "" for one in deleted)), strict=True):
        if (note := parse_note(change.path, data or b"")[0]).id == note_id:
            return note
    return None


def _events(commit: Commit | None, before: Version | None, after: Version | None) -> Iterator[Event]:
    latest = after or before
    if latest is None:
        return
    note = latest.note
    event = Event(action="", path=note.path, summary=note.summary)
    if commit:
        who = {name: getattr(commit, name) for name in ("author", "email", "date", "subject")}
        event = event.replace(commit=commit.id, **who)
    for action, fields in _actions(before, after):
        why = {"reason": note.resolved_reason, "superseded_by": note.superseded_by} if action == "resolved" else {}
        yield event.replace(action=action, fields=fields, **why)


def _actions(before: Version | None, after: Version | None) -> Iterator[tuple[str, tuple[str, ...]]]:
    if before is None or after is None:
        yield "removed" if after is None else "captured", ()
        if after and after.note.resolved:
            yield "resolved", ()
        return
    old, new = before.note, after.note
    if fields := differences(before, after):
        validated = "last_validated" in fields or (new.last_validated and (new.confidence or 0) > (old.confidence or 0))
        yield "confirmed" if validated and _SET_BY_CONFIRM.issuperset(fields) else "changed", fields
    if old.resolved != new.resolved:
        yield "resolved" if new.resolved else "reopened", ()
    elif old.path != new.path:
        yield "moved", ()


def timelines(root: str, paths: Iterable[str]) -> dict[str, list[Moment]]:
    """What happened to every note, by its path now, oldest first. It is from one `git log`, and reads no file.

    So a move is followed only where it kept the file's bytes or its name.
    """
    folders = sorted({path.partition("/")[0] for path in paths})
    found: dict[str, list[Moment]] = {}
    for commit, changes in commits.changes_to(root, folders) if folders else ():
        earlier = _moved_from(changes)
        for path, before, after, _ in changes:
            if after is None:
                continue
            if path in earlier:
                found[path] = [*found.get(earlier[path], ()), Moment(_move(earlier[path], path), commit)]
            else:
                # Appended even where the file is new: another branch's edit may come after a move in the log.
                found.setdefault(path, []).append(Moment("changed" if before else "captured", commit))
    return found


def _moved_from(changes: list[FileChange]) -> dict[str, str]:
    removed = [change for change in changes if change.after is None]
    by_bytes = {change.before: change.path for change in removed}
    by_name = {layout.stem_of(change.path): change.path for change in removed if change.path.endswith(".md")}
    return {
        path: old
        for path, before, after, _ in changes
        if before is None and (old := by_name.get(layout.stem_of(path)) or by_bytes.get(after))
    }


def _move(old: str, new: str) -> str:
    if layout.in_resolved(old) == layout.in_resolved(new):
        return "moved"
    return "resolved" if layout.in_resolved(new) else "reopened"
