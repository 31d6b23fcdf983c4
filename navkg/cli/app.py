"""The `navkg` group. A command's module is imported only when it runs, since start-up is most of a recall's time."""

from importlib import import_module

import click

from navkg.base.shipped import __version__
from navkg.cli.common import StrictGroup, shared_options

# Help describes each command of the first group, and only names the others.
GROUPS = {
    "Every day": "recall context query show capture inbox commit",
    "Notes": "list related new edit confirm resolve reopen remove link unlink",
    "Organise": "task concept entity learn import export view",
    "Code": "anchor verify review code impact spec",
    "Team": "share history diff source hub",
    "Upkeep": "health why eval stats build repair reconcile decay prune",
    "Set-up": "init install uninstall semantic mcp hook merge-driver",
}
_COMMANDS_BY_MODULE = {
    "anchors": "anchor verify review history diff",
    "capture": "capture share",
    "code": "code impact",
    "context": "context why",
    "entities": "concept entity",
    "hub": "hub",
    "imports": "import",
    "inbox": "inbox learn",
    "install": "install uninstall hook mcp merge-driver",
    "notes": "new edit confirm resolve reopen remove link unlink",
    "recall": "recall query show list related",
    "setup": "init semantic",
    "sources": "source",
    "tasks": "task",
    "specs": "spec",
    "upkeep": "commit health eval stats build repair reconcile decay prune",
    "view": "view export",
}
_MODULES = {name: module for module, names in _COMMANDS_BY_MODULE.items() for name in names.split()}
_ALIASES = {"search": "query", "ingest": "import"}


class _Navkg(StrictGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = _ALIASES.get(cmd_name, cmd_name)
        if name not in _MODULES:
            return None
        defined = vars(import_module(f"navkg.cli.{_MODULES[name]}")).values()
        return next(command for command in defined if isinstance(command, click.Command) and command.name == name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and args[0] not in _MODULES | _ALIASES and not args[0].startswith("-"):
            from difflib import get_close_matches

            near = get_close_matches(args[0], list(_MODULES), n=1)
            ctx.fail(f"No such command {args[0]!r}." + (f" Did you mean {near[0]!r}?" if near else ""))
        return super().resolve_command(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The options get one line, so that the whole help fits 24."""
        (heading, daily), *others = GROUPS.items()
        with formatter.section(heading):
            commands = ((name, self.get_command(ctx, name)) for name in daily.split())
            formatter.write_dl([(name, command.get_short_help_str(68)) for name, command in commands if command])
        with formatter.section("More (`navkg COMMAND --help` describes each)"):
            formatter.write_dl(others)
        formatter.write_paragraph()
        formatter.write_text("Every command takes --root DIR and --json. --version prints the version.")


@click.group(cls=_Navkg, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@shared_options
@click.version_option(__version__, "--version", message="navkg %(version)s", hidden=True)
def navkg() -> None:
    """Project memory for coding agents and the people who work with them.

    Start with `navkg init` in your repository.
    """
