"""What the commands share: their options, the knowledge base, and printing."""

import json
import sys
from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

import click

from navkg.base import limits
from navkg.base.checks import name_list
from navkg.base.errors import InvalidInputError
from navkg.base.escaping import json_for_terminal
from navkg.base.record import as_json
from navkg.base.text import decode
from navkg.cli.options import StrictCommand, StrictGroup, repeated
from navkg.cli.terminal import print_text, progress_bar, shell_base
from navkg.cli.terminal import say as say
from navkg.kb import KnowledgeBase
from navkg.model import KINDS, MEMORY_TYPES

Function = TypeVar("Function", bound=Callable[..., Any])
MEMORY_TYPE = click.Choice(MEMORY_TYPES, case_sensitive=False)

type_filter = click.option("--type", type=MEMORY_TYPE, help="Only memories of this type.")
kind_filter = click.option("--kind", type=click.Choice(KINDS, case_sensitive=False), help="Only notes of this kind.")
as_of_option = click.option("--as-of", metavar="REV|DATE", help="Answer from git, as things stood then.")
new_concept_option = click.option(
    "--allow-new-concept", is_flag=True, help="Register a concept that the vocabulary lacks."
)


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    # `meta` is shared by a group and its commands, so these work on either side of the command's name.
    if value and ctx.meta.setdefault(f"navkg.{option.name}", value) != value:
        raise repeated(option, ctx)


def _kept(*names: str, **settings: Any) -> Callable[[Function], Function]:
    return click.option(*names, expose_value=False, callback=_remember, **settings)


def shared_options(function: Function) -> Function:
    root = _kept(
        "--root",
        metavar="DIR",
        type=click.Path(exists=True, file_okay=False),
        help="The project (default: the one you are in).",
    )
    as_json = _kept("--json", is_flag=True, help="Print one JSON document.")
    return root(as_json(function))


def command(name: str | None = None, group: click.Group | None = None) -> Callable[[Callable[..., Any]], click.Command]:
    """A command that takes the shared options."""

    def declare(function: Callable[..., Any]) -> click.Command:
        declared = (group.command if group else click.command)(name, cls=StrictCommand)(function)
        return shared_options(declared)

    return declare


def group(name: str | None = None) -> Callable[[Callable[..., Any]], click.Group]:
    return lambda function: shared_options(click.group(name, cls=StrictGroup)(function))


dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
execute_option = click.option("--execute", is_flag=True, help="Do it. Without this, only preview.")


def agent_option(function: Function) -> Function:
    """For reads: `kb()` then sees that agent's notes and the unscoped ones."""
    return _kept("--agent", metavar="NAME", help="Read as this agent or role (default: NAVKG_AGENT).")(function)


def setting(name: str) -> Any:
    return click.get_current_context().meta.get(f"navkg.{name}")


def kb() -> KnowledgeBase:
    return shell_base(click.get_current_context().with_resource(progress_bar()), setting("root"), setting("agent"))


def emit(value: object, text: str | Callable[[], str]) -> None:
    """The command's result: `value` under --json, else `text`. No text, no output."""
    if setting("json"):
        print_json(value)
    else:
        print_text(text)


def print_json(value: object) -> None:
    # In parts: all the pieces of a long report at once take many times its size.
    pieces = json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(as_json(value))
    while part := "".join(islice(pieces, 10_000)):
        print(json_for_terminal(part), end="")
    print()


def fail_if(found_something: object) -> None:
    if found_something:
        click.get_current_context().exit(1)


def read_stdin(limit: int) -> bytes:
    data = sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        raise InvalidInputError(f"standard input is too large: the limit is {limit:,} bytes")
    return data


def text_or_stdin(value: str) -> str:
    if value != "-":
        return value
    return decode(read_stdin(limits.NOTE_BYTES)).text


def listed(values: tuple[str, ...]) -> tuple[str, ...]:
    """The names from an option that may be repeated, or comma-separated."""
    return name_list(",".join(values))
