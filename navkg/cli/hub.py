"""hub push, status and remove."""

import click

from navkg.cli.common import command, dry_run_option, emit, execute_option, group, kb
from navkg.hub.results import HubStatus, PushCounts, Pushed
from navkg.render.notes import plural


@group()
def hub() -> None:
    """Publish notes to an organisation's PostgreSQL, at NAVKG_HUB_URL. `query --hub` searches it."""


@command("push", hub)
@click.option("--project", metavar="ID", help="The id to publish under (default: this project's).")
@dry_run_option
def push(project: str | None, dry_run: bool) -> None:
    """Publish this commit's notes. An older commit never replaces a newer one."""
    pushed = kb().hub.push(project=project, dry_run=dry_run)
    emit(pushed, _pushed(pushed, "Would push" if dry_run else "Pushed"))


@command("status", hub)
def status() -> None:
    """List the hub's projects, with the commit that each is at."""
    found = kb().hub.status()
    emit(found, lambda: _status(found))


@command("remove", hub)
@click.argument("project")
@execute_option
def remove(project: str, execute: bool) -> None:
    """Take a project off the hub. Pushing again brings it back."""
    held = kb().hub.remove(project, execute=execute)
    what = f"{held.project} and its {plural(held.notes, 'note')} from the hub"
    emit(held, f"Removed {what}" if execute else f"Would remove {what}\nNothing was changed; pass --execute.")


def _pushed(pushed: Pushed, verb: str) -> str:
    if pushed.newer_commit:
        held = f"{pushed.project} at {pushed.newer_commit[:12]}"
        return f"Nothing pushed: the hub has {held}, and {pushed.commit[:12]} is no newer"
    parts = [f"{plural(pushed.notes, 'note')} ({_changes(pushed)})"]
    if pushed.spec_entries or pushed.spec_changes.removed:
        parts.append(f"{plural(pushed.spec_entries, 'spec entry', 'spec entries')} ({_changes(pushed.spec_changes)})")
    return f"{verb} {pushed.project} at {pushed.commit[:12]}: {' and '.join(parts)}"


def _changes(counts: PushCounts) -> str:
    return f"{counts.added:,} added, {counts.changed:,} changed, {counts.removed:,} removed"


def _status(found: HubStatus) -> str:
    notes = sum(held.notes for held in found.projects)
    width = max((len(held.project) for held in found.projects), default=0)
    lines = [f"{found.address}: {plural(len(found.projects), 'project')}, {plural(notes, 'note')}"]
    lines += [
        f"{'*' if held.project == found.project else ' '} {held.project:<{width}}  {held.notes:>7,}  "
        f"{held.commit[:12]}  pushed {held.pushed_at}"
        for held in found.projects
    ]
    if all(held.project != found.project for held in found.projects):
        lines.append(f"This project, {found.project}, is not on the hub; `navkg hub push` publishes it.")
    return "\n".join(lines)
