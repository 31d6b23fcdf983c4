"""Writes the reference in commands.md from the program's own help: `python -m docs.generate_commands`."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from navkg.cli.app import GROUPS, navkg

PAGE = Path(__file__).parent / "reference/commands.md"
MARK = "<!-- The rest is generated from the help texts in navkg/cli: python -m docs.generate_commands -->\n"
_SHARED = {"--root", "--json"}
_COMMANDS_BY_PAGE = {
    "../init": "init",
    "../lessons": "capture review",
    "../teams": "diff",
    "agents": "install uninstall hook why",
    "anchors": "anchor verify",
    "code": "code impact",
    "context": "context",
    "entities": "entity",
    "hub": "hub",
    "import": "import reconcile",
    "inbox": "inbox learn",
    "mcp": "mcp",
    "notes": "concept build",
    "ranking": "recall query semantic eval",
    "sources": "source share",
    "specs": "spec",
    "tasks": "task",
    "upkeep": "health history confirm decay prune merge-driver",
    "view": "view export",
}
_PAGES = {name: page for page, names in _COMMANDS_BY_PAGE.items() for name in names.split()}


def page() -> str:
    """The hand-written opening as it stands, then every command in the groups of `navkg --help`."""
    opening = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    rows = (
        f"| {heading} | {', '.join(f'[`{name}`](#navkg-{name})' for name in names.split())} |"
        for heading, names in GROUPS.items()
    )
    blocks = ["## All commands", "\n".join(["| Group | Commands |", "|---|---|", *rows])]
    for heading, names in GROUPS.items():
        blocks.append(f"## {heading}")
        for name in names.split():
            for context in contexts(name):
                blocks += _section(context)
    return opening + MARK + "\n" + "\n\n".join(blocks) + "\n"


def contexts(name: str) -> Iterator[click.Context]:
    """That of a command, then those of its subcommands."""
    root = click.Context(navkg, info_name="navkg")
    command = navkg.get_command(root, name)
    assert command, name
    yield (parent := click.Context(command, root, name))
    for subname, subcommand in command.commands.items() if isinstance(command, click.Group) else ():
        yield click.Context(subcommand, parent, subname)


def _section(context: click.Context) -> Iterator[str]:
    command = context.command
    name = " ".join(each.info_name or "" for each in (context.parent, context) if each).removeprefix("navkg ")
    yield f"{'####' if ' ' in name else '###'} navkg {name}"
    if not isinstance(command, click.Group) and (arguments := command.collect_usage_pieces(context)[1:]):
        yield f"`navkg {name} {' '.join(arguments)}`"
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        if paragraph.startswith("\b\n"):  # click's mark for lines that stay as they are
            example = textwrap.dedent(paragraph[2:])
            yield f"```{'sh' if example.startswith('navkg') else 'yaml'}\n{example}\n```"
        else:
            yield _prose(paragraph)
    options = [one for one in command.params if isinstance(one, click.Option) and one.opts[0] not in _SHARED]
    if options:
        yield "\n".join(["| Option | Meaning |", "|---|---|", *(_row(option, context) for option in options)])
    if name in _PAGES:
        yield f"[{Path(_PAGES[name]).name}.md]({_PAGES[name]}.md) says more."


def _row(option: click.Option, context: click.Context) -> str:
    names = ", ".join(f"`{name}`" for name in option.opts + option.secondary_opts)
    meaning = _prose(option.help or "")
    if isinstance(option.type, click.Choice) and not option.metavar:
        meaning += f" One of {', '.join(f'`{choice}`' for choice in option.type.choices)}."
    elif not option.is_flag:
        names = f"{names[:-1]} {option.make_metavar(context).removesuffix(' RANGE')}`"
    if option.show_default:
        meaning += f" The default is `{option.default}`."
    if option.required:
        meaning += " Required."
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (names, meaning)) + " |"


def _prose(text: str) -> str:
    """Options and stars become code, so that markdown leaves them as they are."""
    return re.sub(r"(`[^`]*`)|(--[a-z][a-z-]*|\*)", lambda found: found[1] or f"`{found[2]}`", " ".join(text.split()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
