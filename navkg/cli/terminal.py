"""The knowledge base as a shell has it, and printing. Nothing here needs click."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from navkg.api.session import session_of
from navkg.base.escaping import for_terminal
from navkg.kb import KnowledgeBase
from navkg.project import Progress


def progress_bar() -> AbstractContextManager[Progress | None]:
    if not sys.stderr.isatty():
        return nullcontext()
    from navkg.cli.progress import ProgressBar

    return ProgressBar()


def shell_base(progress: Progress | None, root: str | None = None, agent: str | None = None) -> KnowledgeBase:
    warned: set[str] = set()

    def warn(message: str) -> None:
        if message not in warned:
            warned.add(message)
            say(f"navkg: warning: {message}")

    base = KnowledgeBase(root or ".", agent=agent, on_warning=warn, on_progress=progress)
    session_of(base).from_current_folder = True
    return base


def print_text(text: str | Callable[[], str]) -> None:
    """No text, no output."""
    if rendered := text if isinstance(text, str) else text():
        print(for_terminal(rendered))


def say(message: str) -> None:
    """For the person, whatever the output's format."""
    print(for_terminal(message), file=sys.stderr)
