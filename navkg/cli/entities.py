"""concept and entity."""

import re
from typing import Any

import click

from navkg.cli.capture import scope_option
from navkg.cli.common import agent_option, command, dry_run_option, emit, execute_option, group, kb, listed
from navkg.model import ENTITY_TYPES
from navkg.render import entities as render
from navkg.render.notes import plural, table
from navkg.write.concepts import Concept

_TYPE = click.Choice(ENTITY_TYPES, case_sensitive=False)


@group()
def entity() -> None:
    """Keep the people, systems and tools that facts and constraints are about."""


@command("add", entity)
@click.argument("name")
@click.option("--type", type=_TYPE, help="What it is (default: unknown, or what it is already).")
@click.option("--alias", multiple=True, help="Another name for it. May repeat.")
@click.option("--aspect", multiple=True, metavar="NAME[=WEIGHT]", help="A side of it, weighing 0 to 1 (default 0.5).")
@click.option("--description", metavar="TEXT", help="What it is, in a sentence.")
@scope_option
@dry_run_option
def add(name: str, alias: tuple[str, ...], aspect: tuple[str, ...], **given: Any) -> None:
    """Add an entity, or add aliases and aspects to one."""
    added = kb().entities.add(name, aliases=listed(alias), aspects=dict(map(_weighted, listed(aspect))), **given)
    emit(added, f"{'Would save' if given['dry_run'] else 'Saved'} {render.named(added)}\n  {added.path}")


@command("show", entity)
@click.argument("name")
@click.option("--history", is_flag=True, help="Also list what was superseded or deleted.")
@agent_option
def show(name: str, history: bool) -> None:
    """Show what is known of an entity: its constraints, aspects, facts and links."""
    found = kb().entities.show(name)
    emit(found, render.full(found, history=history))


@command("list", entity)
@click.option("--type", type=_TYPE, help="Only entities of this type.")
@agent_option
def list_entities(type: str | None) -> None:
    """List the entities."""
    found = kb().entities.list(type=type)
    emit(found, render.table(found))


@command("remove", entity)
@click.argument("name")
@click.option("--aspect", metavar="NAME", help="Remove only this aspect.")
@execute_option
def remove(name: str, aspect: str | None, execute: bool) -> None:
    """Remove an entity or an aspect, after saying what hangs on it."""
    result = kb().entities.remove(name, aspect=aspect, execute=execute)
    emit(result, render.removal(result))


def _weighted(typed: str) -> tuple[str, float | None]:
    if match := re.fullmatch(r"(.*?)(?<!\s)\s*+[=:]\s*+(-?(?:\d*+\.)?\d++)", typed):
        return match[1], float(match[2])
    if "=" in typed or not any(map(str.isalpha, typed)):
        raise click.BadParameter(f"{typed!r} is not NAME or NAME=WEIGHT, as in security=0.8", param_hint="--aspect")
    return typed, None


@group()
def concept() -> None:
    """Keep the vocabulary that notes are tagged with."""


@command("add", concept)
@click.argument("name")
@click.option("--alias", multiple=True, help="Another name for it. May repeat.")
@click.option("--description", metavar="TEXT", help="What it is, in a sentence.")
@dry_run_option
def add_concept(name: str, alias: tuple[str, ...], description: str | None, dry_run: bool) -> None:
    """Register a concept, or add aliases to one.

    The project's first concept starts its vocabulary, which also registers every tag in use.
    """
    added = kb().concepts.add(name, aliases=listed(alias), description=description, dry_run=dry_run)
    emit(added, f"{'Would register' if dry_run else 'Registered'} {_named(added)}")


@command("list", concept)
def list_concepts() -> None:
    """List the concepts, and the tags in use that aren't registered."""
    concepts = kb().concepts.list()
    lines = (
        f"{found.notes:>5}  {_named(found)}{'' if found.registered else ' [not registered]'}" for found in concepts
    )
    emit(concepts, "\n".join(lines))


@command("merge", concept)
@click.argument("source")
@click.argument("target")
@execute_option
def merge_concepts(source: str, target: str, execute: bool) -> None:
    """Retag SOURCE's notes with TARGET, and make SOURCE an alias of it."""
    result = kb().concepts.merge(source, target, execute=execute)
    verb = "Merged" if execute else "Would merge"
    head = f"{verb} {result.source} into {result.target}, retagging {plural(len(result.retagged), 'note')}"
    closing = "" if execute else "Nothing was changed; pass --execute."
    emit(result, "\n".join(filter(None, (head, table(result.retagged), closing))))


def _named(found: Concept) -> str:
    return (
        found.label
        + (f" (also {', '.join(found.aliases)})" if found.aliases else "")
        + (f": {found.description}" if found.description else "")
    )
