"""context and eval."""

from typing import Any

import click

from navkg.cli.common import agent_option, command, emit, fail_if, kb, listed, say, setting
from navkg.context.formats import FORMATS, PHASES
from navkg.render import context as render


@command()
@click.argument("text", nargs=-1)
@click.option("--task", metavar="ID", help="The task at hand. What isn't given is inferred from it.")
@click.option("--files", multiple=True, metavar="A,B", help="The files that the job will change.")
@click.option("--complexity", type=click.IntRange(1, 10), help="1-3: 2,000 tokens; 4-6: 4,000 (default); 7-10: 6,000.")
@click.option("--budget", type=click.IntRange(0), metavar="N", help="Exactly this many tokens, with no additions.")
@click.option("--turn", type=click.IntRange(1), metavar="N", help="After turn 1: +15%, and the earlier turns.")
@click.option("--first-of-type/--no-first-of-type", default=None, help="Nothing like it was done before: +30%.")
@click.option("--refinement/--no-refinement", default=None, help="An earlier attempt failed: +20%, and more pitfalls.")
@click.option(
    "--phase",
    type=click.Choice(PHASES, case_sensitive=False),
    help="Favour decisions and facts, or patterns and pitfalls.",
)
@click.option("--format", type=click.Choice(FORMATS), default=FORMATS[0], show_default=True)
@click.option("--explain", is_flag=True, help="Say where the budget came from, and why each note is in.")
@click.option("--semantic/--no-semantic", default=True, help="Mix in meaning, once that is enabled.")
@agent_option
def context(text: tuple[str, ...], files: tuple[str, ...], **given: Any) -> None:
    """Gather what a job needs to know, within a token budget."""
    result = kb().context(" ".join(text), files=listed(files), **given)
    emit(result, "\n\n".join(filter(None, (result.text, given["explain"] and render.explanation(result)))))
    if not result.text and not setting("json"):
        say("The budget is too small for any note." if result.left_out else "Nothing known bears on this.")


@command("eval")
@click.argument("file", required=False)
@click.option("--limit", type=click.IntRange(0), default=5, show_default=True, help="How many answers count.")
@agent_option
def evaluate(file: str | None, limit: int) -> None:
    """Check that questions find their notes, and exit 1 on a miss. FILE defaults to .agent/eval.yaml."""
    result = kb().evaluate(file, limit=limit)
    emit(result, lambda: render.evaluation(result))
    fail_if(result.failed)
