"""`recall` and `query` with only a text, as agents mostly run them. Importing click would add a quarter to that."""

from navkg.cli.terminal import print_text, progress_bar, search_each, shell_base
from navkg.render import notes as render


def answer(command: str, text: str) -> None:
    with progress_bar() as progress:
        hits = search_each(shell_base(progress), lambda one: (one.recall if command == "recall" else one.query)(text))
    print_text(render.recalled(hits, "compact") if command == "recall" else render.grouped(hits))
