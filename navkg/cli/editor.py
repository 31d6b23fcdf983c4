"""Write a note's body in the user's editor, and keep a text that couldn't be saved."""

import os
from collections.abc import Callable
from typing import TypeVar

import click

from navkg.base.errors import BusyError, NavkgError, SecretError
from navkg.base.secrets import find_secrets
from navkg.base.text import decode
from navkg.cli.common import say

T = TypeVar("T")


def with_edited(text: str, save: Callable[[str], T]) -> T:
    """`save`'s result for the edited text. If it is refused, the text is kept in a file, unless it holds a secret."""
    path = _draft(text and f"{text}\n")
    keep = False
    try:
        click.edit(filename=path)
        with open(path, "rb") as edited:
            return save(decode(edited.read()).whole(path))
    except (NavkgError, OSError) as error:
        keep = not isinstance(error, SecretError)
        if keep:
            raise NavkgError(f"{error}\nWhat you wrote is in {path}") from error
        raise
    except (KeyboardInterrupt, click.ClickException):  # the editor failed, perhaps after it had saved
        keep = True
        say(f"What you wrote is in {path}")
        raise
    finally:
        if not keep:
            os.unlink(path)


def with_given(text: str, save: Callable[[], T]) -> T:
    """`save`'s result. If other writers get in its way, the text is kept in a file: a pipe can't give it again."""
    try:
        return save()
    except BusyError as error:
        if not text or find_secrets(text):
            raise
        raise BusyError(f"{error}\nWhat you wrote is in {_draft(text)}") from error


def _draft(text: str) -> str:
    import tempfile  # slow to import, and most captures need no draft

    handle, path = tempfile.mkstemp(prefix="navkg-", suffix=".md")
    with open(handle, "w", encoding="utf-8", errors="replace") as draft:
        draft.write(text)
    return path
