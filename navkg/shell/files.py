"""The files that a command line reads or writes by name, as in `cd lib && nl -ba p*.py | sed -n 1,80p`."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice

from navkg.base.text import with_slashes
from navkg.shell.commands import Command, simple_commands

_MAX_MATCHES = 50

Lines = tuple[int, int] | None


def printed_files(line: str, start: str, readers: frozenset[str]) -> Iterator[tuple[str, Lines]]:
    commands = simple_commands(line)
    for at, command in enumerate(commands):
        if command.program in readers:
            folder, lines = os.path.join(start, command.folder), _lines(commands[at:])
            named = [*command.words[1:], *(target for operator, target in command.redirections if operator == "<")]
            yield from ((path, lines) for word in named for path in _files(word, folder))


def _files(word: str, folder: str) -> Iterator[str]:
    path = os.path.join(folder, with_slashes(word))
    if os.path.isfile(path):
        yield path
    elif path.isprintable() and any(wildcard in word for wildcard in "*?["):
        from glob import escape, iglob

        matches = iglob(os.path.join(escape(folder), with_slashes(word)))
        yield from sorted(islice(filter(os.path.isfile, matches), _MAX_MATCHES))


def _lines(pipeline: Sequence[Command]) -> Lines:
    """What the first `sed -n A,Bp` or `head -n N` lets through, where only whole files reach it."""
    for command in pipeline:
        program, arguments = command.program, command.words[1:]
        if program == "sed":
            scripts = [script for word in arguments for script in word.split(";") if script.endswith("p")]
            ends = [int(end) for script in scripts for end in script[:-1].split(",") if _is_number(end)]
            is_open = any("$" in script or "+" in script for script in scripts)
            return (min(ends), max(ends)) if ends and not is_open else None
        if program == "head" and "-c" not in arguments:
            counts = [int(count) for word in arguments if _is_number(count := word.lstrip("-n"))]
            return 1, counts[0] if counts else 10
        if program not in ("cat", "nl") or not command.is_piped:
            break
    return None


def _is_number(word: str) -> bool:
    return word.isdecimal() and len(word) < 10
