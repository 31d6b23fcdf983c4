"""install and uninstall, and the commands that hosts and git then run: hook, mcp and merge-driver."""

import os
from importlib.util import find_spec

import click

import navkg.install as hosts
from navkg.base.errors import missing_extra
from navkg.cli.common import agent_option, command, dry_run_option, emit, fail_if, kb, say, setting
from navkg.graph.conflicts import merge_files
from navkg.hook.events import HOOKS, run
from navkg.install.checkup import Check
from navkg.install.hosts import HOSTS
from navkg.install.wiring import Wiring
from navkg.upkeep.git_hook import HookChange

_TARGET = click.Choice([*HOSTS, "git"], case_sensitive=False)
_WOULD = {"created": "Would create", "changed": "Would change", "removed": "Would remove"}
_VERSION = click.Path(exists=True, dir_okay=False)


@command()
@click.argument("target", type=_TARGET, required=False)
@click.option("--check", is_flag=True, help="Run the installed hooks, and say what is wired, what isn't and the fix.")
@click.option("--local", is_flag=True, help="For you alone: change no tracked file, and keep `git status` clean.")
@dry_run_option
def install(target: str | None, check: bool, local: bool, dry_run: bool) -> None:
    """Wire navkg into a coding agent, or into git.

    An agent gets hooks, an MCP entry and a short instruction block, in files that can be committed; git gets the
    pre-commit check. What those files already hold is kept.
    """
    root = kb().root
    if check:
        report = hosts.check(target, root)
        emit(report, _checked(report))
        fail_if(not report.ok)
    elif target is None:
        found = hosts.detect(root)
        hint = f" In use here: {', '.join(found)}." if found else ""
        raise click.UsageError(f"Name one of {', '.join(_TARGET.choices)}, or pass --check.{hint}")
    elif target == "git" and local:
        raise click.UsageError("--local is for a coding agent; `navkg install git --dry-run` lists the files for git.")
    elif target == "git":
        change = hosts.install_hook(str(root), dry_run=dry_run)
        verb = "Already in" if not change.changed else "Would add to" if dry_run else "Added to"
        emit(change, _git_change(change, verb))
    else:
        wiring = hosts.install(target, root, local=local, dry_run=dry_run)
        emit(wiring, installed(wiring, dry_run, local=local))


@command()
@click.argument("target", type=_TARGET)
@dry_run_option
def uninstall(target: str, dry_run: bool) -> None:
    """Take navkg out of a coding agent or git: exactly what `install` added."""
    if target == "git":
        change = hosts.uninstall_hook(str(kb().root), dry_run=dry_run)
        verb = "Not in" if not change.changed else "Would remove from" if dry_run else "Removed from"
        emit(change, _git_change(change, verb))
    else:
        wiring = hosts.uninstall(target, kb().root, dry_run=dry_run)
        emit(wiring, _listed(wiring, dry_run, f"Nothing of navkg's to remove for {HOSTS[target].title}."))


@command()
@click.argument("event", type=click.Choice(HOOKS), metavar="EVENT")
@click.option("--host", type=click.Choice(list(HOSTS)), help="Whose format to reply in (default: Claude Code's).")
def hook(event: str, host: str | None) -> None:
    """Run by an agent's host, with its JSON on standard input, or by git. Only pre-commit ever exits non-zero.

    EVENT is session-start, prompt, file, command, shell, stop, compact or pre-commit.
    """
    click.get_current_context().exit(run([event, *(["--host", host] if host else [])]))


def installed(wiring: Wiring, dry_run: bool, *, local: bool = False) -> str:
    host = HOSTS[wiring.host].locally() if local else HOSTS[wiring.host]
    text = _listed(wiring, dry_run, f"{host.title} is already wired.")
    if dry_run or not wiring.changed:
        return text
    sharing = (
        f"Git ignores these files; `navkg install {host.name}` shares the wiring."
        if local
        else "Commit these files to share it."
    )
    return f"{text}\n{host.next_step}\n`navkg install --check` tests the wiring. {sharing}"


def _git_change(change: HookChange, verb: str) -> str:
    driver = f"\n{verb} {change.merge_driver} and git's config: the merge driver for graph.json"
    return "\n".join([f"{verb} {change.path}{driver if change.merge_driver else ''}", *change.notices])


def _listed(wiring: Wiring, dry_run: bool, unchanged: str) -> str:
    lines = [
        f"{_WOULD[file.action]} {file.path}\n{file.diff}\n" if dry_run else f"{file.action.capitalize()} {file.path}"
        for file in wiring.files
    ]
    return "\n".join([*(lines or [unchanged]), *wiring.notices]).rstrip()


def _checked(report: Check) -> str:
    lines = []
    for found in report.findings:
        if found.state == "off":
            lines.append(f"{found.host:<8} {found.detail}" + (f": {found.fix}" if found.fix else ""))
            continue
        state = found.state if found.state in ("ok", "unchecked") else found.state.upper()
        lines.append(f"{found.host:<8} {found.part:<19} {state:<9} {found.detail}")
    fixes = (f"Fix: {found.fix}" for found in report.findings if found.fix and found.state != "off")
    return "\n".join([*lines, *dict.fromkeys(fixes)])


@command("merge-driver")
@click.argument("base", type=_VERSION)
@click.argument("ours", type=_VERSION)
@click.argument("theirs", type=_VERSION)
def merge_driver(base: str, ours: str, theirs: str) -> None:
    """Run by git, once `install git` has set it up: merge three versions of graph.json into OURS."""
    merge_files(base, ours, theirs, lambda message: say(f"navkg: warning: {message}"))
    emit({"merged": ours}, "")


@command()
@agent_option
def mcp() -> None:
    """Serve the knowledge base to an agent over MCP, on standard input and output."""
    if find_spec("mcp") is None:
        raise missing_extra("the MCP server", "mcp")
    from navkg.mcp.server import create_server

    base, given = kb(), setting("root")
    named_by_host = None if given or base.exists else os.environ.get("CLAUDE_PROJECT_DIR")
    root = named_by_host or (str(base.root) if base.exists else given or os.getcwd())
    create_server(root, setting("agent"), is_given=bool(given)).run()
