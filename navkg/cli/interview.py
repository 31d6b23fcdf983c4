"""The dialogue of `capture --interactive` and `init --interactive`. It talks on stderr, and saves as it goes."""

import sys

import click

from navkg.base import limits
from navkg.base.errors import InvalidInputError
from navkg.cli.common import say
from navkg.entities.interview import InterviewQuestion
from navkg.kb import KnowledgeBase
from navkg.model import Note
from navkg.render.notes import plural

_USUAL_NUMBER = 10


def interview(
    base: KnowledgeBase,
    focus: str | None = None,
    most: int | None = None,
    *,
    agent: str | None = None,
    dry_run: bool = False,
) -> list[Note]:
    """Returns the memories that it made. Ctrl-C, `q` and the end of the input all end it early, as a success."""
    waiting = base.interview.questions(focus)
    if not waiting:
        say("Nothing to ask: the knowledge base answers every question" + (f" on {focus}." if focus else "."))
        return []
    questions = waiting[: _USUAL_NUMBER if most is None else most]
    saved: list[Note] = []
    say("Answer in one line. Enter skips a question; q or Ctrl-C stops, keeping the answers so far.")
    try:
        for number, question in enumerate(questions, 1):
            say(f"\n[{number}/{len(questions)}] {question.area}: {question.text}")
            saved += _answered(base, question, agent, dry_run)
    except (KeyboardInterrupt, EOFError):
        say("")
    left = len(waiting) - len(saved)
    more = f" `navkg capture --interactive` has {plural(left, 'more question')}." if left else ""
    say(f"\n{'Would save' if dry_run else 'Saved'} {plural(len(saved), 'answer')}.{more}")
    return saved


def _answered(base: KnowledgeBase, question: InterviewQuestion, agent: str | None, dry_run: bool) -> list[Note]:
    while answer := _read_line():
        try:
            note = base.interview.answer(question, answer, agent=agent, dry_run=dry_run)
        except InvalidInputError as error:
            say(f"Not saved: {error}")
            if not sys.stdin.isatty():  # the next line answers the next question
                break
        else:
            say(f"  {note.type} {note.id}" + (f", for the agent {note.agent}" if note.agent else ""))
            return [note]
    return []


def _read_line() -> str:
    click.echo("> ", nl=False, err=True)
    line = sys.stdin.readline(limits.NOTE_BYTES)
    answer = line.strip().removeprefix("\ufeff")
    if not line or answer.lower() in ("q", "quit"):
        raise EOFError
    return "" if answer.lower() == "skip" else answer
