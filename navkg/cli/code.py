"""code extract, relations, traverse, search and visualize; impact."""

import click

from navkg.api.code import DIRECTIONS
from navkg.cli.common import agent_option, choice_option, command, count_option, emit, group, kb, say
from navkg.render import code as render


@group()
def code() -> None:
    """Ask the code graph: what calls, imports and extends what.

    SYMBOL is a name (refresh, Session.refresh), PATH::Symbol, a file or a module's dotted name.
    """


@command("extract", code)
@click.argument("path", required=False)
def extract(path: str | None) -> None:
    """Parse what changed in PATH, or in the whole project. The other commands do so by themselves."""
    result = kb().code.extract(path)
    emit(result, render.extraction(result))


@command("relations", code)
@click.argument("symbol")
@agent_option
def relations(symbol: str) -> None:
    """List a symbol's direct relations both ways, and its notes."""
    result = kb().code.relations(symbol)
    emit(result, lambda: render.relations(result))


@command("traverse", code)
@click.argument("symbol")
@click.option("--query", metavar="TEXT", help="Prefer steps like this text, and end only at those.")
@count_option("--depth", 3, "The most steps in a path.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.3,
    show_default=True,
    help="Leave out the paths that score less.",
)
@count_option("--top", 10, "The most paths to list.")
@choice_option("--direction", DIRECTIONS, "out goes to what the symbol uses, and in to what uses it.")
@agent_option
def traverse(symbol: str, query: str | None, depth: int, threshold: float, top: int, direction: str) -> None:
    """Find the best paths from a symbol, through code and notes."""
    found = kb().code.traverse(symbol, query=query, depth=depth, threshold=threshold, top=top, direction=direction)
    emit(found, render.paths(found))
    if not found:
        say("No path scores above the threshold. A lower --threshold, or --direction both, looks further.")


@command("search", code)
@click.argument("text", nargs=-1, required=True)
@count_option("--limit", 10, "The most matches to list.")
def search(text: tuple[str, ...], limit: int) -> None:
    """Find symbols, files, settings and concepts by their words."""
    found = kb().code.search(" ".join(text), limit=limit)
    emit(found, render.matches(found))
    if not found:
        say("No code matches.")


@command("visualize", code)
@click.argument("symbol", required=False)
@choice_option("--format", render.DRAWING_FORMATS, "How to draw it.")
@count_option("--depth", 2, "How far from SYMBOL to go.")
@count_option("--limit", 50, "The most nodes to draw.")
@agent_option
def visualize(symbol: str | None, format: str, depth: int, limit: int) -> None:
    """Draw what surrounds a symbol or, without one, how the files depend on each other."""
    drawing = kb().code.visualize(symbol, depth=depth, limit=limit)
    emit(drawing, lambda: render.drawn(drawing, format))


@command()
@click.argument("targets", metavar="PATH|SYMBOL...", nargs=-1, required=True)
@count_option("--depth", 3, "How many steps of dependents to follow.")
@count_option("--limit", 50, "The most dependents to print. JSON has them all.")
@agent_option
def impact(targets: tuple[str, ...], depth: int, limit: int) -> None:
    """Show what depends on some code, with the constraints, pitfalls and decisions on any of it."""
    result = kb().code.impact(targets, depth=depth)
    emit(result, lambda: render.impact(result, limit))
