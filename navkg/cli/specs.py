"""spec read, query, update, validate, contract, provides and aggregate."""

from collections.abc import Sequence
from typing import Any

import click

from navkg.base.errors import InvalidInputError
from navkg.cli.common import command, dry_run_option, emit, fail_if, group, kb, say
from navkg.notes.specgraph import MAX_BYTES
from navkg.render import specs as render
from navkg.specs.inputs import as_data

_MAX_WARNINGS = 10
_spec_id = click.argument("spec_id", metavar="ID")
_input = click.argument("path", metavar="FILE|-")


@group()
def spec() -> None:
    """Keep what is known about the code for a feature, in docs/specs/ID/knowledge-graph.json.

    ID is the name of the spec's folder, its path, or the number that starts it.
    """


@command("read", spec)
@_spec_id
def read(spec_id: str) -> None:
    """List a graph's entries, and say how fresh it is. --json has all of it."""
    found = kb().specs.read(spec_id)
    _warn(found.warnings)
    emit(found, render.graph(found))


@command("query", spec)
@_spec_id
@click.argument("words", metavar="[SECTION] [KEY=VALUE]...", nargs=-1)
@click.option(
    "--filter", "filters", metavar="KEY=VALUE|JSON", multiple=True, help="A filter, given as an option. May repeat."
)
def query(spec_id: str, words: tuple[str, ...], filters: tuple[str, ...]) -> None:
    """Find entries in a spec's graph. The ID `'*'` asks every spec.

    SECTION is components, patterns, apis, integration-points, provides, decisions or all, and may go on:
    components.services. A filter is any key, category, type, depends_on or uses_apis; * and ? are wildcards.
    """
    has_section = bool(words) and "=" not in words[0] and not words[0].lstrip().startswith("{")
    wanted: dict[str, Any] = {}
    for text in (*words[has_section:], *filters):
        wanted |= _filter(text)
    found = kb().specs.query(spec_id, words[0] if has_section else "all", filters=wanted)
    emit(found, render.matches(found))


def _filter(text: str) -> dict[str, Any]:
    if text.lstrip().startswith("{"):
        return dict(as_data(text, "the filter"))
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise click.UsageError(f"a filter is KEY=VALUE or a JSON object, not {text[:40]!r}")
    return {key.strip(): value}


@command("update", spec)
@_spec_id
@_input
@click.option("--source", metavar="NAME", help="The agent or person who found this.")
@click.option("--focus", metavar="TEXT", help="What they analysed.")
@click.option("--overwrite", is_flag=True, help="Replace the values that differ, which otherwise stay.")
@dry_run_option
def update(spec_id: str, path: str, source: str | None, focus: str | None, overwrite: bool, dry_run: bool) -> None:
    """Merge the entries in a JSON file into a spec's graph, matching them by id."""
    done = kb().specs.update(spec_id, _content(path), source=source, focus=focus, overwrite=overwrite, dry_run=dry_run)
    _warn(done.warnings)
    emit(done, render.updated(done))


@command("validate", spec)
@_spec_id
@_input
def validate(spec_id: str, path: str) -> None:
    """Check a task's components, APIs and patterns against the graph and the code. Exits 1 on an error."""
    result = kb().specs.validate(spec_id, _content(path))
    emit(result, render.validation(result))
    fail_if(not result.valid)


@command("contract", spec)
@_spec_id
@_input
def contract(spec_id: str, path: str) -> None:
    """Check what a task expects against what other tasks provide. Exits 1 if something is missing."""
    result = kb().specs.contract(spec_id, _content(path))
    emit(result, render.contract(result))
    fail_if(not result.satisfied)


@command("provides", spec)
@_spec_id
@click.argument("files", nargs=-1, required=True)
@click.option("--task", metavar="ID", required=True, help="The task that implemented the files.")
@dry_run_option
def provides(spec_id: str, files: tuple[str, ...], task: str, dry_run: bool) -> None:
    """Record the symbols that a task's files define."""
    done = kb().specs.provides(spec_id, files, task=task, dry_run=dry_run)
    emit(done, render.updated(done))


@command("aggregate", spec)
@dry_run_option
def aggregate(dry_run: bool) -> None:
    """Write every spec's patterns to docs/specs/.global-knowledge-graph.json."""
    done = kb().specs.aggregate(dry_run=dry_run)
    emit(done, render.aggregated(done))


def _content(path: str) -> bytes:
    try:
        with click.open_file(path, "rb") as file:
            return bytes(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InvalidInputError(f"{path} can't be read: {error.strerror}") from None


def _warn(warnings: Sequence[str]) -> None:
    for warning in warnings[:_MAX_WARNINGS]:
        say(f"navkg: warning: {warning}")
    if len(warnings) > _MAX_WARNINGS:
        say(f"navkg: and {len(warnings) - _MAX_WARNINGS:,} more warnings, which --json lists")
