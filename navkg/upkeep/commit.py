"""Commit the knowledge files alone, with a message that says what changed."""

from collections import Counter

from navkg.base import files
from navkg.base.errors import InvalidInputError
from navkg.base.escaping import for_commit
from navkg.base.record import Record
from navkg.base.secrets import withheld
from navkg.base.text import shortened
from navkg.config import CONFIG_PATH
from navkg.git import staged, worktree
from navkg.notes import layout
from navkg.notes.parse import parse_note
from navkg.project import Project
from navkg.project.lock import locked
from navkg.write.writer import writing

_MAX_LISTED = 50
_SUBJECT_CHARACTERS = 72


class Committed(Record):
    """`commit` is None when there was nothing to commit, or in a dry run."""

    commit: str | None
    message: str
    files: tuple[str, ...]


def commit(project: Project, subject: str | None, *, dry_run: bool = False) -> Committed:
    worktree.require_repository(project.root)
    with writing(project, dry_run=dry_run):
        pass  # the build that ends it gives hand edits their nodes
    with locked(project):
        changes = {
            path: change for path, change in worktree.uncommitted(project.root, ".agent").items() if _is_knowledge(path)
        }
        if not changes:
            if any(path.endswith(".md") for path in worktree.ignored_files(project.root, [layout.MEMORIES])):
                project.warn(f"git ignores memories in {layout.MEMORIES}, so they are not committed")
            return Committed(commit=None, message="", files=())
        message = _message(project, changes, subject)
        created = None if dry_run else worktree.commit_only(project.root, list(changes), message)
    return Committed(commit=created, message=message, files=tuple(sorted(changes)))


def _is_knowledge(path: str) -> bool:
    if path == layout.ACTIVE_MARKER or files.TEMPORARY_PREFIX in path:
        return False
    in_note_folder = layout.folder_of(path) is not None and path.lower().endswith(
        (*layout.DOCUMENTS, ".yaml", "/.gitkeep")
    )
    own = (
        CONFIG_PATH,
        ".agent/.gitignore",
        f"{layout.KNOWLEDGE}/.gitignore",
        f"{layout.KNOWLEDGE}/.gitattributes",
        layout.GRAPH_PATH,
    )
    folders = (f"{layout.TEMPLATES}/", f"{layout.DISMISSED}/")
    return in_note_folder or layout.is_loose_document(path) or path in own or path.startswith(folders)


def _message(project: Project, changes: dict[str, str], subject: str | None) -> str:
    verbs = _verbs(changes)
    lines = [f"{verb} {_described(project, path, verb)}" for path, verb in list(verbs.items())[:_MAX_LISTED]]
    if len(verbs) > _MAX_LISTED:
        lines.append(f"and {len(verbs) - _MAX_LISTED} more")
    if any(path.startswith(f"{layout.DISMISSED}/") for path in changes):
        lines.append("Record which proposals were dismissed")
    if not subject and len(lines) == 1:
        subject = shortened(lines[0], _SUBJECT_CHARACTERS)
    elif not subject:
        counts = ", ".join(
            f"{verb.lower()} {count} note{'s' * (count > 1)}" for verb, count in Counter(verbs.values()).items()
        )
        subject = f"Update knowledge: {counts}" if verbs else "Update the knowledge base's settings and index"
    return f"{subject}\n\n" + "".join(f"- {line}\n" for line in lines)


def _verbs(changes: dict[str, str]) -> dict[str, str]:
    """What happened to each note. A move into or out of resolved/ is one change, not two."""
    verbs = {}
    for path, change in sorted(changes.items()):
        if not (layout.folder_of(path) or layout.is_loose_document(path)) or not path.lower().endswith(
            layout.DOCUMENTS
        ):
            continue
        moved = {change, changes.get(layout.toggle_resolved(path))} == {"added", "removed"}
        if not moved:
            verbs[path] = {"added": "Add", "changed": "Edit", "removed": "Remove"}[change]
        elif change == "added":
            verbs[path] = "Resolve" if layout.in_resolved(path) else "Reopen"
    return verbs


def _described(project: Project, path: str, verb: str) -> str:
    data = staged.committed_file(project.root, path) if verb == "Remove" else _readable(project, path)
    note = parse_note(path, data or b"")[0]
    if note.kind == "concept":
        return for_commit(f"concept {withheld(note.id)}")
    return for_commit(f"{withheld(note.type or note.kind)} {withheld(note.id)}: {withheld(note.summary)[:200]}")


def _readable(project: Project, path: str) -> bytes | None:
    try:
        return project.read(path)
    except InvalidInputError:  # too large, or a link out of the project: its name has to do
        return None
