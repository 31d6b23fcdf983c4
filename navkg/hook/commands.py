"""The files that a shell command prints, as in `cd lib && nl -ba p*.py | sed -n 1,80p`. It is split, never run."""

import os
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from navkg.base.text import with_slashes

_OPERATORS = "();|&<>\n"
_SHELLS = ("sh", "bash", "zsh", "pwsh", "powershell")
_PREFIXES = ("{", "!", "if", "then", "else", "do", "time", "command", "sudo", "env")
_MAX_MATCHES = 50

Lines = tuple[int, int] | None


def printed_files(command: str, folder: str, readers: Collection[str]) -> Iterator[tuple[str, Lines]]:
    outer: list[str] = []  # the folders that each open subshell will return to
    for pipeline, ending in _pipelines(command):
        for at, (program, *arguments) in enumerate(pipeline):
            if program in ("cd", "pushd", "Set-Location") and arguments:
                folder = os.path.join(folder, with_slashes(arguments[-1]))
            elif program in _SHELLS and len(arguments) > 1:
                yield from printed_files(arguments[-1], folder, readers)
            elif program in readers:
                lines = _lines(pipeline[at:])
                yield from ((path, lines) for word in arguments for path in _files(word, folder))
        for bracket in ending:
            if bracket == "(":
                outer.append(folder)
            elif bracket == ")" and outer:
                folder = outer.pop()


def _pipelines(command: str) -> Iterator[tuple[list[list[str]], str]]:
    """Each as its commands' words, with the operator that ends it."""
    pipeline: list[list[str]] = [[]]
    words = _words(command)
    for word in words:
        if not word or word.strip(_OPERATORS):
            if pipeline[-1] or not (word in _PREFIXES or "=" in word):
                pipeline[-1].append(word if pipeline[-1] else os.path.basename(word))
        elif word in ("|", "|&", "|\n"):
            pipeline.append([])
        elif ">" in word:
            next(words, None)  # a file that is written, not read
        elif word == "<<":  # what follows is a document's text, up to the line that ends it
            end = next(words, "").lstrip("-")
            next((word for word in words if word == end), None)
        elif word != "<":
            yield [stage for stage in pipeline if stage], word
            pipeline = [[]]
    yield [stage for stage in pipeline if stage], ""


def _words(command: str) -> Iterator[str]:
    lexer = shlex.shlex(command.replace("\\\n", " "), posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    if "Get-Content" in command:  # in PowerShell a backslash parts folders
        lexer.escape = ""
    with suppress(ValueError):  # a quote that never closes: the words before it stand
        yield from lexer


def _files(word: str, folder: str) -> Iterator[str]:
    path = os.path.join(folder, with_slashes(word))
    if os.path.isfile(path):
        yield path
    elif path.isprintable() and any(wildcard in word for wildcard in "*?["):
        from glob import escape, iglob

        matches = iglob(os.path.join(escape(folder), with_slashes(word)))
        yield from sorted(islice(filter(os.path.isfile, matches), _MAX_MATCHES))


def _lines(pipeline: list[list[str]]) -> Lines:
    """What the first `sed -n A,Bp` or `head -n N` lets through, where only whole files reach it."""
    for program, *arguments in pipeline:
        if program == "sed":
            scripts = [script for word in arguments for script in word.split(";") if script.endswith("p")]
            ends = [int(end) for script in scripts for end in script[:-1].split(",") if _is_number(end)]
            is_open = any("$" in script or "+" in script for script in scripts)
            return (min(ends), max(ends)) if ends and not is_open else None
        if program == "head" and "-c" not in arguments:
            counts = [int(count) for word in arguments if _is_number(count := word.lstrip("-n"))]
            return 1, counts[0] if counts else 10
        if program not in ("cat", "nl"):
            break
    return None


def _is_number(word: str) -> bool:
    return word.isdecimal() and len(word) < 10
