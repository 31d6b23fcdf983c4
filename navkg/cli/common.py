"""What the commands share: their options, the knowledge base, and printing."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeVar

import click

from navkg.base import limits
from navkg.base.checks import name_list
from navkg.base.errors import InvalidInputError
from navkg.base.escaping import json_for_terminal
from navkg.base.record import as_json
from navkg.base.secrets import withheld
from navkg.base.text import decode
from navkg.cli.terminal import print_text, progress_bar, shell_base
from navkg.cli.terminal import say as say
from navkg.kb import KnowledgeBase
from navkg.model import MEMORY_TYPES

Function = TypeVar("Function", bound=Callable[..., Any])
FOLDER = click.Path(exists=True, file_okay=False)
MEMORY_TYPE = click.Choice(MEMORY_TYPES, case_sensitive=False)

semantic_option = click.option(
    "--semantic/--no-semantic",
    default=True,
    help="Match by meaning too. That is the default after `navkg semantic enable`.",
)


class StrictCommand(click.Command):
    """Never drops a value without a word, as click does when an option is given twice."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and sum(argument.startswith("-") for argument in args) > 1:
            met = self.make_parser(ctx).parse_args(list(args))[2]
            if len(set(met)) < len(met):
                self._refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Parse again with every option collecting its values. The same value twice loses nothing."""
        from copy import copy

        params = [copy(param) for param in self.get_params(ctx)]
        single = [
            param for param in params if isinstance(param, click.Option) and not (param.multiple or param.is_flag)
        ]
        for option in single:
            option.multiple = True
        parser = click.Command(None, params=params, add_help_option=False).make_parser(ctx)
        given = parser.parse_args(list(args))[0]
        for option in single:
            values = given.get(option.name or "")
            if isinstance(values, list) and len(set(values)) > 1:
                raise _repeated(option, ctx)


class StrictGroup(StrictCommand, click.Group):
    command_class = StrictCommand


def _repeated(option: click.Parameter, ctx: click.Context) -> click.UsageError:
    return click.UsageError(f"{option.opts[0]} takes one value, and was given several.", ctx)


def count_option(name: str, default: int, help: str) -> Callable[[Function], Function]:
    return click.option(name, type=click.IntRange(0), default=default, show_default=True, metavar="N", help=help)


def choice_option(name: str, choices: Sequence[str], help: str) -> Callable[[Function], Function]:
    """The first choice is the default."""
    choice = click.Choice(choices, case_sensitive=False)
    return click.option(name, type=choice, default=choices[0], show_default=True, help=help)


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    # `meta` is shared by a group and its commands, so these work on either side of the command's name.
    if value and ctx.meta.setdefault(f"navkg.{option.name}", value) != value:
        raise _repeated(option, ctx)


def _kept(*names: str, **settings: Any) -> Callable[[Function], Function]:
    return click.option(*names, expose_value=False, callback=_remember, **settings)


_root = _kept("--root", metavar="DIR", type=FOLDER, help="The project (default: the one you are in).")
_json = _kept("--json", is_flag=True, help="Print one JSON document.")


def shared_options(function: Function) -> Function:
    return _root(_json(function))


def command(name: str | None = None, group: click.Group | None = None) -> Callable[[Callable[..., Any]], click.Command]:
    """A command that takes the shared options."""

    def declare(function: Callable[..., Any]) -> click.Command:
        return shared_options((group.command if group else click.command)(name, cls=StrictCommand)(function))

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
    context = click.get_current_context()
    progress = context.with_resource(progress_bar())
    base = shell_base(progress, setting("root"), setting("agent"))
    typed = [value for name in ("files", "anchors", "targets") for value in context.params.get(name) or ()]
    if not typed or setting("root") or base.exists:
        return base
    # Outside any project, the paths that the command names say which one is meant.
    paths = (path.partition("::")[0] for value in typed for path in value.split(","))
    folders = (path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
    others = (shell_base(progress, folder, setting("agent")) for folder in folders if os.path.isdir(folder))
    found = {other.root: other for other in others if other.exists}
    return found.popitem()[1] if len(found) == 1 else base


def emit(value: object, text: str | Callable[[], str]) -> None:
    """The command's result: `value` under --json, else `text`. No text, no output."""
    if setting("json"):
        print_json(value)
    else:
        print_text(text)


def print_json(value: object, *, is_masked: bool = False) -> None:
    data = as_json(value) if is_masked else withheld(as_json(value))
    # In parts: all the pieces of a long report at once take many times its size.
    pieces = json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(data)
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
    return decode(read_stdin(limits.NOTE_BYTES)).whole("standard input", "send it as UTF-8")


def listed(values: tuple[str, ...]) -> tuple[str, ...]:
    """The names from an option that may be repeated, or comma-separated."""
    return name_list(",".join(values))
