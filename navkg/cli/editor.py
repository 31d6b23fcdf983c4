"""Write a note's body in the user's editor."""

import os
import tempfile
from collections.abc import Callable
from typing import TypeVar

import click

from navkg.errors import NavkgError, SecretError
from navkg.text import decode

T = TypeVar("T")


def with_edited(text: str, save: Callable[[str], T]) -> T:
    """`save`'s result for the edited text. If it is refused, the text is kept in a file, unless it holds a secret."""
    handle, path = tempfile.mkstemp(prefix="navkg-", suffix=".md")
    with open(handle, "w", encoding="utf-8") as draft:
        draft.write(text and f"{text}\n")
    keep = False
    try:
        click.edit(filename=path)
        with open(path, "rb") as edited:
            return save(decode(edited.read()).text)
    except NavkgError as error:
        keep = not isinstance(error, SecretError)
        if keep:
            raise NavkgError(f"{error}\nWhat you wrote is in {path}") from error
        raise
    finally:
        if not keep:
            os.unlink(path)
