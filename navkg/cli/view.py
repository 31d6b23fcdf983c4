"""See the knowledge in a browser, or hand it to another tool."""

import os
import sys

import click

from navkg.api.view import export_graph, find_node, own_view_html, save, save_privately, view_html
from navkg.cli.common import agent_option, command, count_option, emit, kb, print_json, say, setting
from navkg.view.export import FORMATS
from navkg.view.page import address

_SUFFIXES = {".mmd": "mermaid", ".mermaid": "mermaid", ".dot": "dot", ".gv": "dot", ".graphml": "graphml"}
_FILE = click.Path(dir_okay=False, allow_dash=True)


@command()
@click.argument("id", required=False)
@click.option("-o", "--output", type=_FILE, help="Only write the page, to this file (- for standard output).")
@agent_option
def view(id: str | None, output: str | None) -> None:
    """Browse the knowledge: one HTML file with an overview, search and graphs.

    With ID, it opens at that note or concept.
    """
    knowledge = kb()
    opened_at = find_node(knowledge, id) if id else None
    page = view_html(knowledge) if output else own_view_html(knowledge)
    if output == "-":
        _print(page, {})
        return
    path = save(knowledge, output, page) if output else save_privately(knowledge, "view.html", page)
    url = address(path, opened_at)
    opened = not output and _open(url)
    emit({"path": path, "url": url, "opened": opened}, f"Opened {url}" if opened else f"Wrote {output or url}")
    if not output and not opened:
        say("No browser could be started here: open that address yourself, or pass --output FILE.")


def _open(url: str) -> bool:
    import webbrowser

    # With no screen, webbrowser would start a text browser, which runs no scripts.
    if sys.platform == "linux" and not any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"))):
        return False
    # What a browser prints as it starts must not land in the JSON on stdout.
    stdout = os.dup(1)
    try:
        os.dup2(2, 1)
        return webbrowser.open(url)
    finally:
        os.dup2(stdout, 1)
        os.close(stdout)


@command()
@click.argument("id", required=False)
@click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="What to write (default: what the ending of --output says, else jsonl).",
)
@count_option("--depth", 1, "How many links to follow from ID.")
@click.option("--kind", help="Only notes of these kinds, such as memory,task.")
@click.option("-o", "--output", type=_FILE, help="Write to this file instead of standard output.")
@agent_option
def export(id: str | None, format: str | None, depth: int, kind: str | None, output: str | None) -> None:
    """Print the notes, concepts and links for another tool.

    With ID, only what is around that note or concept.
    """
    format = format or _SUFFIXES.get(os.path.splitext(output or "")[1].lower(), "jsonl")
    knowledge = kb()
    text = export_graph(knowledge, format, around=id, depth=depth, kind=kind)
    if output in (None, "-"):
        _print(text, {"format": format})
    else:
        emit({"format": format, "path": save(knowledge, str(output), text)}, f"Wrote {output}")


def _print(text: str, described: dict[str, str]) -> None:
    """As bytes: a console's encoding or line ends would change the document."""
    if setting("json"):
        print_json({**described, "text": text}, is_masked=True)  # a page's base64 may look like a key by chance
    else:
        sys.stdout.buffer.write(text.encode(errors="replace"))
