"""Commands that are printed for the user to paste, written for the user's own shell."""

import os
import re
import shlex
import sys


def quoted(word: str) -> str:
    if _is_posix():
        return shlex.quote(word)
    if re.fullmatch(r"[\w./:-]+", word):
        return word
    # Double quotes are all that cmd and PowerShell share. What either expands in them gets PowerShell's single ones.
    if not re.search('[$`"%!\u201c-\u201e]|\\\\$', word):
        return f'"{word}"'
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def edit_command(path: str) -> str:
    return f"{'$EDITOR' if _is_posix() else 'notepad'} {quoted(path)}"


def _is_posix() -> bool:
    """Git Bash and Cygwin set these on Windows."""
    return sys.platform != "win32" or "MSYSTEM" in os.environ or "SHELL" in os.environ
