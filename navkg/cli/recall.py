"""recall, query, show, list and related."""

from typing import Any

import click

from navkg.cli.common import (
    agent_option,
    choice_option,
    command,
    count_option,
    emit,
    kb,
    listed,
    semantic_option,
    setting,
)
from navkg.cli.terminal import search_each
from navkg.model import KINDS, MEMORY_TYPES
from navkg.render import notes as render

_type = click.option(
    "--type", type=click.Choice(MEMORY_TYPES, case_sensitive=False), help="Only memories of this type."
)
_kind = click.option("--kind", type=click.Choice(KINDS, case_sensitive=False), help="Only notes of this kind.")
_as_of = click.option("--as-of", metavar="REV|DATE", help="Answer from git, as things stood then.")
_explain = click.option("--explain", is_flag=True, help="Say why each hit ranks where it does.")
_projects = click.option(
    "--project", "projects", multiple=True, metavar="NAME", help="Only this source or project. May repeat."
)
_all_projects = click.option(
    "--all-projects", is_flag=True, help="Search this project and every source, shared or not."
)
_since = click.option(
    "--since", metavar="DATE", help="Only notes from that day on: 2026-03-01, '2 weeks ago' or a git revision."
)


@command()
@click.argument("text", nargs=-1)
@click.option("--concepts", multiple=True, metavar="A,B", help="Memories with these concepts, under any alias.")
@click.option("--files", multiple=True, metavar="A,B", help="Memories anchored to these paths, most specific first.")
@_type
@click.option("--auto", is_flag=True, help="Memories on the open tasks, the active marker and this branch's files.")
@count_option("--limit", 5, "The most memories to list, besides constraints.")
@choice_option("--format", ["compact", "markdown"], "How to print them.")
@_projects
@_all_projects
@_explain
@semantic_option
@_since
@_as_of
@agent_option
def recall(text: tuple[str, ...], format: str, **options: Any) -> None:
    """Find the memories that answer a question.

    \b
      navkg recall "why do uploads hang?"
      navkg recall --files src/upload.py

    It prints nothing where nothing matches. Constraints in scope come first, outside --limit. Given a text and
    concepts, what has both comes first, then what has only the concepts. `navkg query` also searches documents and
    resolved memories.
    """
    if not (text or any(options[name] for name in ("concepts", "files", "auto", "type", "since"))):
        raise click.UsageError("Give some TEXT, --concepts, --files, --since or --auto.")
    options |= {name: listed(options[name]) for name in ("concepts", "files", "projects")}
    hits = search_each(kb(), lambda one: one.recall(" ".join(text), **options), setting("agent"))
    emit(hits, render.recalled(hits, format))


@command()
@click.argument("text", nargs=-1, required=True)
@_kind
@_type
@count_option("--limit", 10, "The most hits to list.")
@click.option("--hub", is_flag=True, help="Search the organisation's hub instead: all its projects, or --project's.")
@_projects
@_all_projects
@_explain
@semantic_option
@_since
@_as_of
@agent_option
def query(text: tuple[str, ...], projects: tuple[str, ...], hub: bool, **options: Any) -> None:
    """Search everything: memories, tasks, SOPs and documents.

    The hits are grouped by kind, with excerpts, and include resolved notes and entities. `navkg search` is the same.
    """
    if hub and options.get("as_of"):
        raise click.UsageError("The hub keeps no history: give --hub or --as-of, not both.")
    if hub and options["since"] is not None:
        raise click.UsageError("The hub is not searched by date: give --hub or --since, not both.")
    if hub:
        filters = {name: options[name] for name in ("kind", "type", "limit", "explain")}
        hits = kb().hub.query(" ".join(text), projects=listed(projects), **filters)
    else:
        hits = search_each(
            kb(), lambda one: one.query(" ".join(text), projects=listed(projects), **options), setting("agent")
        )
    emit(hits, render.grouped(hits))


@command()
@click.argument("id")
@_as_of
@agent_option
def show(id: str, as_of: str | None) -> None:
    """Print one note, by id, id prefix or path, with its links."""
    note = kb().show(id, as_of=as_of)
    emit(note, render.full(note))


@command("list")
@_kind
@_type
@click.option("--concept", metavar="NAME", help="Only notes with this concept, under any alias.")
@click.option("--resolved", is_flag=True, help="List the resolved memories instead.")
@click.option("--stale", is_flag=True, help="Only memories that nobody has validated lately.")
@_since
@_as_of
@agent_option
def list_notes(**filters: Any) -> None:
    """List every note, but for the resolved memories."""
    notes = kb().list(**filters)
    emit(notes, lambda: render.table(notes))


@command()
@click.argument("id")
@click.option("--depth", type=click.IntRange(1), default=2, show_default=True, help="How many links to follow.")
@agent_option
def related(id: str, depth: int) -> None:
    """List the notes that are linked to one, in either direction."""
    notes = kb().related(id, depth=depth)
    emit(notes, lambda: render.related(notes))
