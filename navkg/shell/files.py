"""The files that a command line shows or writes, as in `cd lib && nl -ba p*.py | sed -n 1,80p`."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from navkg.base.record import Record
from navkg.shell.commands import Command, simple_commands
from navkg.shell.programs import COPIERS, EDITORS, INTERPRETERS, PATCHERS, PRINTERS, SCRIPTS, SEARCHERS, WRITERS

_MAX_MATCHES = 50
_LAST_LINE = 10**9
_SCRIPT_BYTES = 50_000
_OUTPUTS = (">", ">>", ">|", "1>", "1>>", "&>", "&>>")
_SEARCH_VALUES = ("-A", "-B", "-C", "-m", "-g", "-t", "-T", "-f", "-e", "--glob", "--type", "--regexp", "-Pattern")
_WRITING = ("write", "Write", "sed -i", "perl -pi", "inplace", ".dump(", '"w"', "'w'", '"a"', "'a'", ">> ", "cat >")

Lines = tuple[int, int] | None


class Use(Record):
    """`path` is "" for a write to files that the command doesn't name. `text` is what was written, where it shows."""

    path: str
    lines: Lines = None
    is_write: bool = False
    text: str | None = None


def uses(line: str, start: str, *, powershell: bool = False) -> Iterator[Use]:
    """Of files that are there now. `start` is the folder that the host names."""
    commands = simple_commands(line, powershell=powershell)
    for at, command in enumerate(commands):
        folder, name = folder_of(command, start), command.program.lower()
        outputs = [target for operator, target in command.redirections if operator in _OUTPUTS]
        before = commands[at - 1] if at and commands[at - 1].is_piped else None
        text = _given_text(command, before if name in WRITERS else None)
        for word in (*outputs, *_written(command)):
            yield from (Use(path=path, is_write=True, text=text) for path in _files(word, folder))
        if _writes_unnamed(command, folder):
            yield Use(path="", is_write=True)
        elif not (outputs or command.captured):
            paths = (path for word in _shown(command) for path in _files(word, folder))
            yield from (Use(path=path, lines=_lines(commands[at : at + 5], path)) for path in paths)


def folder_of(command: Command, start: str) -> str:
    """Claude Code names the folder that a command has ended in, so its `cd` may have been made already."""
    folder = os.path.join(start, command.folder)
    return folder if os.path.isdir(folder) or os.path.isabs(command.folder) or "$" in command.folder else start


def _given_text(command: Command, source: Command | None) -> str | None:
    command = source or command
    if command.program == "echo":
        text = " ".join(word for word in command.words[1:] if word not in ("-e", "-n"))
    else:
        text = (command.program in ("cat", "tee") and command.stdin) or ""
    return None if not text or "$" in text or "\\" in text else text  # which the shell may have changed


def _operands(command: Command, valued: Sequence[str] = ()) -> list[str]:
    return [word for before, word in pairwise(command.words) if word[:1] != "-" and before not in valued]


def _edits_in_place(command: Command) -> bool:
    return command.program in EDITORS and any(
        word in ("inplace", "--inplace") or word.startswith("--in-place") or _has_flag(word.partition(".")[0], "i")
        for word in command.words[1:]
    )


def _has_flag(word: str, letters: str) -> bool:
    return word[:1] == "-" and word[1:].isalnum() and len(word) < 7 and any(letter in word for letter in letters)


def _written(command: Command) -> list[str]:
    name, operands = (
        command.program.lower(),
        _operands(command, ("-Value", "-f") if command.program in EDITORS else ("-Value",)),
    )
    if name in COPIERS:
        return [*operands[-1:], *(f"{operands[-1]}/{os.path.basename(each)}" for each in operands[:-1])]
    return operands if name in WRITERS or _edits_in_place(command) else []


def _writes_unnamed(command: Command, folder: str) -> bool:
    """A patch, an editor that is handed its files, or a script that has a way to write."""
    name = command.program.rstrip("0123456789.")
    if name in PATCHERS or (name == "git" and "apply" in command.words[1:4]):
        return True
    if _edits_in_place(command):
        is_handed = any(form[0] in ("xargs", "find") for form in command.wrappers)
        return is_handed or command.words[-1].startswith("$")
    if name not in INTERPRETERS and not name.endswith(SCRIPTS):
        return False
    script = " ".join([*command.words, command.stdin or ""])
    if named := next((word for word in command.words if word.endswith(SCRIPTS)), None):
        for path in _files(named, folder):
            script += _start_of(path, _SCRIPT_BYTES).decode(errors="replace")
    return any(sign in script for sign in _WRITING)


def _shown(command: Command) -> list[str]:
    """A search shows only the files that it names, and then not if it merely lists or counts."""
    name, words = command.program.lower(), command.words
    given = [target for operator, target in command.redirections if operator == "<"]
    if name in PRINTERS and not _edits_in_place(command):
        return [*_operands(command), *given]
    if name not in SEARCHERS and words[:2] != ("git", "grep"):
        return []
    if any(_has_flag(word, "lLcq") or word in ("--files", "--files-with-matches", "--count") for word in words):
        return []
    has_pattern = not {"-e", "-f", "--regexp", "-Pattern", "-Path"}.isdisjoint(words)
    operands = _operands(command, _SEARCH_VALUES)[(name == "git") + (not has_pattern) :]
    return [word for word in (*operands, *given) if "*" not in word]


def _files(word: str, folder: str) -> Iterator[str]:
    word = word.replace("\\", "/")
    path = os.path.join(folder, word)
    if os.path.isfile(path):
        yield path
    elif path.isprintable() and any(wildcard in word for wildcard in "*?[") and not any(map(word.count, " $(;")):
        from glob import escape, iglob

        yield from sorted(islice(filter(os.path.isfile, iglob(os.path.join(escape(folder), word))), _MAX_MATCHES))


def _start_of(path: str, size: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""


def _lines(pipeline: Sequence[Command], path: str) -> Lines:
    """What the first `sed -n A,Bp`, `head`, `tail` or the like lets through, where only whole files reach it."""
    for command in pipeline:
        program, arguments = command.program.lower(), command.words[1:]
        counts = [int(count) for word in arguments if _is_number(count := word.removeprefix("--lines=").lstrip("-n+"))]
        if program == "sed":
            scripts = [script for word in arguments for script in word.split(";") if script.endswith("p")]
            ranges = [_range(*script[:-1].strip().partition(",")[::2]) for script in scripts]
            ends = [end for each in ranges for end in each]
            return (min(ends), max(ends)) if ends and all(ranges) else None
        if program == "awk" and "NR" in (script := "".join(arguments[:1])) and "%" not in script:
            ends = [int(end) for part in script.split("NR")[1:] if _is_number(end := _digits(part.lstrip("<>= ")))]
            return (min(ends), max(ends)) if len(ends) > 1 else None
        if (program == "head" and "-c" not in arguments) or not {"-TotalCount", "-Head", "-First"}.isdisjoint(
            arguments
        ):
            return 1, sum(counts) if counts else 10
        if (program == "tail" and "-c" not in arguments) or "-Tail" in arguments:
            if counts and any("+" in word[:3] for word in arguments):
                return counts[0], _LAST_LINE
            last = _start_of(path, 20 * _SCRIPT_BYTES).count(b"\n")
            return max(1, last + 1 - (counts[0] if counts else 10)), _LAST_LINE
        if program not in ("cat", "nl", "get-content") or not command.is_piped:
            break
    return None


def _range(first: str, last: str) -> tuple[int, ...]:
    if not (_is_number(first) and (last in ("", "$") or _is_number(last.removeprefix("+")))):
        return ()
    return int(first), _LAST_LINE if last == "$" else int(last or first) + (int(first) if "+" in last else 0)


def _digits(text: str) -> str:
    return text[: len(text) - len(text.lstrip("0123456789"))]


def _is_number(word: str) -> bool:
    return word.isdecimal() and len(word) < 10
