"""source add, accept, list, sync and remove."""

from collections.abc import Sequence

import click

from navkg.cli.common import command, dry_run_option, emit, fail_if, group, kb
from navkg.render.notes import plural
from navkg.sources.manage import Source


@group()
def source() -> None:
    """Read the knowledge of other repositories."""


@command("add", source)
@click.argument("name")
@click.argument("location", metavar="PATH|GIT-URL")
@click.option("--shared", is_flag=True, help="Use its notes, constraints included, in every recall, context and hook.")
@click.option("--private", is_flag=True, help="For you alone: keep it out of the project's config.")
@dry_run_option
def add(name: str, location: str, shared: bool, private: bool, dry_run: bool) -> None:
    """Add a repository. Its notes are read-only, with ids like NAME:id."""
    added = kb().sources.add(name, location, shared=shared, private=private, dry_run=dry_run)
    use = "It joins every recall." if shared else f"Search it with `navkg query TEXT --project {added.name}`."
    emit(added, f"Would add {_line(added)}" if dry_run else f"Added {_line(added)}\n{use}")


@command("accept", source)
@click.argument("name")
def accept(name: str) -> None:
    """Trust a source that this repository's settings name, so that it is read."""
    accepted = kb().sources.accept(name)
    emit(accepted, f"Accepted {_line(accepted)}")


@command("list", source)
def list_sources() -> None:
    """List the sources, and say which can't be read."""
    base = kb()
    sources = base.sources.list()
    emit(sources, lambda: f"This project is {base.project_id}.\n{_lines(sources)}")


@command("sync", source)
@click.argument("names", nargs=-1, metavar="[NAME]...")
def sync(names: tuple[str, ...]) -> None:
    """Fetch the sources at git URLs. Exits 1 if a source has a problem."""
    sources = kb().sources.sync(names)
    emit(sources, _lines(sources))
    fail_if(any(found.problem for found in sources))


@command("remove", source)
@click.argument("name")
@dry_run_option
def remove(name: str, dry_run: bool) -> None:
    """Stop reading a source. Its repository is left alone."""
    removed = kb().sources.remove(name, dry_run=dry_run)
    emit(removed, f"{'Would remove' if dry_run else 'Removed'} {_line(removed)}")


def _lines(sources: Sequence[Source]) -> str:
    return "\n".join(map(_line, sources)) or "It has no sources; `navkg source add NAME PATH|GIT-URL` adds one."


def _line(found: Source) -> str:
    facts = ["shared" if found.shared else "on request", *["private"] * found.private]
    facts += [] if found.notes is None else [plural(found.notes, "note")]
    return f"{found.name}: {found.location} ({', '.join(facts)})" + (f"\n  {found.problem}" if found.problem else "")
