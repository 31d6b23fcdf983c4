"""The knowledge base as a shell has it, and printing. Nothing here needs click."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Self

from navkg.base.errors import NavkgError
from navkg.base.escaping import for_terminal
from navkg.base.secrets import withheld
from navkg.base.text import with_slashes
from navkg.kb import KnowledgeBase
from navkg.model import GLOBAL, Hit

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.4


class ProgressBar:
    """Shows once work has taken long enough to notice."""

    def __init__(self) -> None:
        self._visible_from = time.monotonic() + _QUIET_SECONDS
        self._bar: Progress | None = None

    def __call__(self, label: str, done: int, total: int) -> None:
        if done >= total:
            self._stop()
        elif self._bar:
            self._bar.update(self._bar.task_ids[0], description=label, completed=done, total=total)
        elif time.monotonic() > self._visible_from:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(label, completed=done, total=total)
            self._bar.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()

    def _stop(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


def progress_bar() -> AbstractContextManager[ProgressBar | None]:
    return ProgressBar() if sys.stderr.isatty() else nullcontext()


def shell_base(progress: ProgressBar | None, root: str | None = None, agent: str | None = None) -> KnowledgeBase:
    warned: set[str] = set()

    def warn(message: str) -> None:
        if message not in warned:
            warned.add(message)
            say(f"navkg: warning: {message}")

    return KnowledgeBase(root or ".", agent=agent, on_warning=warn, on_progress=progress, from_current_folder=True)


def search_each(
    base: KnowledgeBase, search: Callable[[KnowledgeBase], list[Hit]], agent: str | None = None
) -> list[Hit]:
    """From above several projects, each one's hits. Their `project` is its folder, as `--root` takes it."""
    if base.exists:
        return search(base)
    hits: list[Hit] = []
    roots, failures = base.projects_below, 0
    for root in roots:
        name = with_slashes(os.path.relpath(root))
        try:
            found = search(shell_base(None, root, agent))
        except NavkgError as error:  # one project's fault costs no other its say
            if (failures := failures + 1) == len(roots):
                raise
            say(f"navkg: warning: {name}: {error}")
            continue
        named = (hit if hit.personal == GLOBAL else hit.replace(project=hit.project or name) for hit in found)
        hits += [hit for hit in named if (hit.project, hit.id) not in {(one.project, one.id) for one in hits}]
    return hits if roots else search(base)


def print_text(text: str | Callable[[], str]) -> None:
    """No text, no output."""
    if rendered := text if isinstance(text, str) else text():
        print(for_terminal(withheld(rendered)))


def say(message: str) -> None:
    """For the person, whatever the output's format."""
    print(for_terminal(withheld(message)), file=sys.stderr)
