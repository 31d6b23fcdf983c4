"""init, and semantic enable, disable and status."""

import sys
from functools import partial

import click

import navkg.install as hosts
from navkg.api.semantic import SemanticStatus
from navkg.cli import adoption
from navkg.cli.common import FOLDER, command, dry_run_option, emit, group, kb, say, setting
from navkg.cli.interview import interview
from navkg.render import setup as render
from navkg.render.inbox import WHAT_IS_KEPT
from navkg.render.notes import plural


@command()
@click.option("--include-found", is_flag=True, help="Add the guides and lessons that are found to existing settings.")
@click.option("--track-graph", is_flag=True, help="Keep graph.json in git. By default each checkout builds its own.")
@click.option("-i", "--interactive", is_flag=True, help="Then answer questions about what the base still lacks.")
@click.option("--seed", is_flag=True, help="Add role constraints and quality gates for an implementer and a reviewer.")
@dry_run_option
def init(include_found: bool, track_graph: bool, interactive: bool, seed: bool, dry_run: bool) -> None:
    """Start a knowledge base in .agent/ from what the project has. Safe to repeat.

    It finds guides, lessons and decision records, reads them where they are, and fills the inbox from git's history.
    On a terminal it asks first, and also offers to import other tools' notes and to wire in the agents in use.
    """
    base = kb()
    start = partial(base.init, track_graph=track_graph, here=bool(setting("root")), seed=seed)
    plan = start(dry_run=True)
    if include_found:
        plan = plan.replace(included=(*plan.included, *plan.offered), offered=())
    detected, importable = hosts.detect(base.root), base.imports.available()
    found = {"hosts": detected, "importable": importable}
    is_guided = sys.stdin.isatty() and sys.stderr.isatty() and not (setting("json") or include_found or dry_run)
    if dry_run:
        emit(plan.to_json() | found, render.planned(plan))
    elif is_guided:
        choices = adoption.ask(base, plan, detected, importable)
        try:
            setup = start(documents=choices.documents)
            emit(None, render.started(setup))
            wired = adoption.carry_out(base, choices)
            waiting = adoption.fill_inbox(base, setup)
        except KeyboardInterrupt:
            say("\nStopped. No step is half done, and `navkg init` offers those that are left.")
            raise
        kept = WHAT_IS_KEPT if setup.created and not choices.conversations else ""
        unwired = [name for name in detected if name not in wired]
        left = [one for one in importable if one.format not in choices.formats or one.path in choices.without]
        steps = adoption.next_steps(base, setup, unwired, left)
        emit(None, _paragraphs("\n" + steps, kept, adoption.example(base), render.inbox(waiting)))
    else:
        setup = start(documents=plan.included).replace(offered=plan.offered)
        waiting = adoption.fill_inbox(base, setup)
        steps = adoption.next_steps(base, setup, detected, importable)
        kept = WHAT_IS_KEPT if setup.created else ""
        text = _paragraphs(render.started(setup), render.included(setup), steps, kept, render.inbox(waiting))
        emit(setup.to_json() | found | {"proposals": waiting}, text)
    if plan.offered and not is_guided:
        say(render.offer(plan.offered))
    if interactive and not dry_run:
        interview(base)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


@group()
def semantic() -> None:
    """Search by meaning as well as by words, with a small local model."""


@command("enable", semantic)
@click.option(
    "--from", "source", metavar="DIR", type=FOLDER, help="Take the model from this folder, and download nothing."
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
