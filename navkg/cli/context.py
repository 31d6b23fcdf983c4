"""context and why."""

from typing import Any

import click

from navkg.cli.common import (
    agent_option,
    choice_option,
    command,
    count_option,
    emit,
    kb,
    listed,
    say,
    semantic_option,
    setting,
)
from navkg.context.formats import FORMATS, PHASES
from navkg.render import context as render


@command()
@click.argument("text", nargs=-1)
@click.option("--task", metavar="ID", help="The task at hand. What isn't given is inferred from it.")
@click.option("--files", multiple=True, metavar="A,B", help="The files that the job will change.")
@click.option(
    "--complexity",
    type=click.IntRange(1, 10),
    help="Sets the budget: 2,000 tokens for 1-3, 4,000 for 4-6 (the default), 6,000 for 7-10.",
)
@click.option(
    "--budget",
    type=click.IntRange(0),
    metavar="N",
    help="The budget in tokens, which the other options then don't raise.",
)
@click.option(
    "--turn",
    type=click.IntRange(1),
    metavar="N",
    help="The round of work. After the first, add the earlier turns and 15% to the budget.",
)
@click.option(
    "--first-of-type/--no-first-of-type", default=None, help="Nothing like it was done before: add 30% to the budget."
)
@click.option(
    "--refinement/--no-refinement",
    default=None,
    help="An earlier attempt failed: add 20% to the budget, and more pitfalls.",
)
@click.option(
    "--phase",
    type=click.Choice(PHASES, case_sensitive=False),
    help="Planning favours decisions and facts, and implementation patterns and pitfalls.",
)
@choice_option("--format", FORMATS, "How to print it.")
@click.option("--explain", is_flag=True, help="Say where the budget came from, and why each note is in.")
@semantic_option
@agent_option
def context(text: tuple[str, ...], files: tuple[str, ...], **given: Any) -> None:
    """Gather what a job needs to know, within a token budget.

    \b
      navkg context "add retries to uploads" --files src/upload.py
    """
    result = kb().context(" ".join(text), files=listed(files), **given)
    emit(result, "\n\n".join(filter(None, (result.text, given["explain"] and render.explanation(result)))))
    if not result.text and not setting("json"):
        say("The budget is too small for any note." if result.left_out else "Nothing known bears on this.")


@command()
@click.argument("id", required=False)
@count_option("--limit", 5, "The most replies to explain.")
def why(id: str | None, limit: int) -> None:
    """Explain the hooks' last replies: why each note came, and why others didn't.

    With an ID or a path, it says what became of that note.
    """
    replies = kb().why(id, limit=limit)
    emit(replies, render.replies(replies))
