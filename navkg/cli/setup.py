"""init, and semantic enable, disable and status."""

import os
import sys
from collections.abc import Sequence

import click

import navkg.install as hosts
from navkg import shell
from navkg.api.semantic import SemanticStatus
from navkg.cli.common import command, dry_run_option, emit, group, kb, say, setting
from navkg.cli.install import installed
from navkg.cli.interview import interview
from navkg.errors import NavkgError
from navkg.install.hosts import HOSTS
from navkg.kb import KnowledgeBase
from navkg.render.notes import plural
from navkg.write.setup import Setup

_SEEDED = (
    "\nSeeded {}, which reach only an agent with NAVKG_AGENT or --agent set to implementer or reviewer."
    "\n`navkg list --type constraint` shows them; edit or resolve those that don't fit."
)


@command()
@click.option("--track-graph", is_flag=True, help="Keep graph.json in git. By default each checkout builds its own.")
@click.option("-i", "--interactive", is_flag=True, help="Then answer questions about what the base still lacks.")
@click.option("--seed", is_flag=True, help="Add role constraints and quality gates for an implementer and a reviewer.")
@dry_run_option
def init(track_graph: bool, interactive: bool, seed: bool, dry_run: bool) -> None:
    """Start a knowledge base in .agent/, and offer to wire in the agents in use. Safe to repeat."""
    base = kb()
    setup = base.init(track_graph=track_graph, here=bool(setting("root")), seed=seed, dry_run=dry_run)
    detected, importable = hosts.detect(base.root), base.imports.available()
    report = {**setup.to_json(), "hosts": detected, "importable": importable}
    if dry_run:
        emit(report, "\n".join(f"Would create {path}" for path in setup.created + setup.seeded) or "Nothing to create.")
        return
    emit(report, _headline(setup))
    if not setting("json"):
        if sys.stdin.isatty() and sys.stderr.isatty():
            detected = [name for name in detected if not _offer(base, name)]
        emit(None, _next_steps(setup, detected, [source.path for source in importable]))
    if interactive:
        interview(base)


def _offer(base: KnowledgeBase, name: str) -> bool:
    """Whether the host ended up wired. A file that install refuses costs that host only."""
    try:
        paths = ", ".join(file.path for file in hosts.install(name, base.root, dry_run=True).files)
        if not click.confirm(f"Wire navkg into {HOSTS[name].title} ({paths})?", default=False, err=True):
            return False
        say(installed(hosts.install(name, base.root), dry_run=False))
    except NavkgError as error:
        say(f"navkg: {HOSTS[name].title} can't be wired: {error}")
        return False
    return True


def _headline(setup: "Setup") -> str:
    notes = f", with {plural(setup.notes, 'note')}" if setup.notes else ""
    overview = f" {setup.overview} is indexed as the project's overview." if setup.overview else ""
    seeded = _SEEDED.format(plural(len(setup.seeded), "constraint")) if setup.seeded else ""
    folder = ".agent" if os.path.samefile(setup.root, os.curdir) else os.path.join(setup.root, ".agent")
    return f"{'Started' if setup.created else 'Found'} a knowledge base in {folder}/{notes}.{overview}{seeded}"


def _next_steps(setup: "Setup", detected: Sequence[str], importable: Sequence[str]) -> str:
    steps = {
        f"navkg install {name}": f"give {HOSTS[name].title} the right memory at the right time" for name in detected
    }
    inside = [path for path in importable if not path.startswith(("~", "/"))]
    if inside:
        steps["navkg import"] = f"bring in {', '.join(inside)}"
    for path in (path for path in importable if path not in inside):
        quoted = f"~/{shell.quoted(path[2:])}" if path.startswith("~/") else shell.quoted(path)
        steps[f"navkg import {quoted}"] = "bring in Claude Code's own memory"
    steps['navkg capture "What you learned" --type learning'] = "save a memory"
    steps['navkg recall "a question"'] = "find it again"
    if setup.in_repository:
        steps |= {"navkg commit": "share it", "navkg install git": "check notes before each commit"}
    else:
        steps["git init"] = "to share it"
    return "\n".join(["Next:", *(f"  {step:<50} # {why}" for step, why in steps.items())])


@group()
def semantic() -> None:
    """Search by meaning as well as by words, with a small local model."""


@command("enable", semantic)
@click.option(
    "--from",
    "source",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="Take the model from this folder, and download nothing.",
)
def enable(source: str | None) -> None:
    """Fetch the model (24 MB, once) and embed the notes. Run it again to carry on after Ctrl-C."""
    _report(kb().semantic.enable(source=source))


@command("disable", semantic)
def disable() -> None:
    """Go back to words alone, and delete this working tree's vectors."""
    _report(kb().semantic.disable())


@command("status", semantic)
def status() -> None:
    """Say whether it is on, and how many notes are embedded."""
    _report(kb().semantic.status())


def _report(state: SemanticStatus) -> None:
    if not state.enabled:
        text = "Semantic search is off; `navkg semantic enable` turns it on."
    elif not state.model_path:
        text = "Semantic search is on, but its model is missing; `navkg semantic enable` fetches it."
    else:
        text = (
            f"Semantic search is on: {state.embedded:,} of {plural(state.notes, 'note')} embedded with {state.model}."
        )
    emit(state, text)
