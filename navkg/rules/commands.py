"""Whether a guard's pattern matches a command line: any simple command that it would run, however that is wrapped."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile

from navkg.shell.commands import simple_commands
from navkg.shell.programs import WITH_LONG_OPTIONS
from navkg.shell.tokens import Word
from navkg.shell.wrappers import SHELLS, program_name

_TEXT = "\0"  # stands for quoted text, which only a star matches
_RUN_A_FILE = (*SHELLS, "python", "node", "ruby", "php", "source")
_BEFORE_A_MESSAGE = ("-m", "-am", "--message")


def matches(pattern: str, line: str, *, powershell: bool = False) -> bool:
    first, *wanted = pattern.split()
    any_case = bool(re.fullmatch(r"[A-Z][a-z]+-[A-Z]\w+", first))  # a cmdlet
    wanted = [os.path.expanduser(word).lower() if any_case else os.path.expanduser(word) for word in wanted]
    name = program_name(first).lower()
    for program, *given in _layers(line, powershell):
        given = [word.lower() for word in given] if any_case else given
        if "*" in pattern and _fits(" ".join([name, *wanted, "*"]), " ".join([program, *given, ""])):
            return True
        if _fits(name, program) and _has_arguments(wanted, given, joins_letters=program not in WITH_LONG_OPTIONS):
            return True
    return False


def spelled_out(pattern: str) -> list[str]:
    """Its words that every matching line has too, but for quotes and letter case."""
    first, *words = pattern.split()
    return [program_name(first), *(word for word in words if not _letters(word) and word[0] != "~")]


def _layers(line: str, powershell: bool) -> Iterator[list[str]]:
    """Each command with each of its wrappers on and off, as its program's name and its arguments."""
    for command in simple_commands(line, powershell=powershell):
        script = command.words[1:] if command.program.rstrip("0123456789.") in _RUN_A_FILE else ()
        for words in filter(None, (*command.wrappers, command.words, script)):
            yield [program_name(words[0]).lower(), *(_argument(before, word) for before, word in pairwise(words))]


def _argument(before: str, word: Word) -> str:
    """Quotes around one word, as in `rm -rf "$HOME"`, make no text of it."""
    return _TEXT if word.quoted and (word.split() != [word] or before in _BEFORE_A_MESSAGE) else word


def _has_arguments(wanted: Sequence[str], given: Sequence[str], *, joins_letters: bool) -> bool:
    verbs = list(takewhile(lambda word: word != "*" and word[0] != "-", wanted))
    letters = {letter for word in given for letter in _letters(word)} if joins_letters else set()

    def is_given(word: str) -> bool:
        if word == "*" or (_letters(word) and letters.issuperset(_letters(word))):
            return True
        return any(_fits(word, each) or (word[:2] == "--" and _fits(word, each.partition("=")[0])) for each in given)

    return _starts_with(verbs, given) and all(map(is_given, wanted[len(verbs) :]))


def _starts_with(verbs: Sequence[str], given: Sequence[str]) -> bool:
    """Past options and what may be their values: `git -C x push` starts with `push`, and `git stash push` doesn't."""
    at = 0
    for before, word in pairwise(["", *given]):
        is_value = before[:1] == "-" and "=" not in before and not before.startswith("--no-")
        if at < len(verbs) and _fits(verbs[at], word):
            at += 1
        elif not (is_value or word[:1] == "-"):
            break
    return at == len(verbs)


def _letters(word: str) -> str:
    """The options in `-rf`."""
    return word[1:] if word[:1] == "-" and word[1:].isalpha() and len(word) <= 5 else ""


def _fits(pattern: str, text: str) -> bool:
    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]").replace(r"\*", "[*]"))
