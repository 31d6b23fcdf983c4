"""history and diff."""

import click

from navkg.cli.common import agent_option, choice_option, command, emit, fail_if, kb, print_json, setting
from navkg.render import history as render

_FORMATS = {"text": render.as_text, "markdown": render.as_markdown}


@command()
@click.argument("id")
@agent_option
def history(id: str) -> None:
    """Say who captured, changed and resolved a note, when and in which commit."""
    events = kb().history.of(id)
    emit(events, render.events(events))


@command()
@click.argument("base", required=False)
@choice_option(
    "--format",
    [*_FORMATS, "github", "json"],
    "markdown suits a pull request's comment, and github gives annotations in Actions.",
)
@click.option("--check", is_flag=True, help="Exit 1 if an added line holds text that a constraint forbids.")
@agent_option
def diff(base: str | None, format: str, check: bool) -> None:
    """For a pull request: the knowledge that it changes, and the memories that bear on its code.

    Compares the working tree with where this branch left BASE (default: the main branch).
    """
    changes = kb().history.diff(base)
    if format == "json":
        print_json(changes)
    elif format == "github" and not setting("json"):
        if commands := render.as_annotations(changes):
            print(commands)  # `emit` would disarm them
    else:
        emit(changes, lambda: _FORMATS[format](changes))
    fail_if(check and bool(changes.breaches))
