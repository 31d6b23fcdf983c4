"""What is being worked on: the open tasks and the active marker."""

from navkg.dates import has_passed
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Entry
from navkg.notes import layout
from navkg.recall.subjects import of_note
from navkg.text import with_slashes


def at_hand(cache: Cache, scope: Scope) -> list[Entry]:
    """The active marker, if there is one, and then the open tasks."""
    marker = active_marker(cache, scope)
    return ([marker] if marker else []) + open_tasks(cache, scope)


def open_tasks(cache: Cache, scope: Scope) -> list[Entry]:
    tasks = cache.notes(scope.replace(kinds=("task",), types=(), live=True), order="most pressing")
    # Checked on each read, because a task expires without its file changing.
    return [task for task in tasks if "expires_at" not in task.fields or not has_passed(task.fields["expires_at"])]


def active_marker(cache: Cache, scope: Scope) -> Entry | None:
    if not cache.project.contains(f"{cache.project.root}/{layout.ACTIVE_MARKER}"):
        return None
    named = with_slashes(cache.project.text(layout.ACTIVE_MARKER).strip())
    marker_id = named.rpartition("/")[2].removesuffix(".md")
    found = cache.with_ids(scope.of_kinds("marker"), [marker_id])
    return found[0] if found else None


def subjects_of(notes: list[Entry]) -> list[str]:
    return list(dict.fromkeys(concept for note in notes for concept in of_note(note)))
