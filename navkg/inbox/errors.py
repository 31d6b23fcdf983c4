"""Which failures could teach something, and which are just the work: a red test, a typo, a merge conflict."""

import re

from navkg.base.record import Record
from navkg.base.text import one_line
from navkg.failures.lines import error_lines, is_specific, signature
from navkg.failures.words import BOILERPLATE
from navkg.inbox.proposal import digest
from navkg.shell.purpose import is_look, is_test, program

_VERDICT_WORDS = frozenset(("task", "lint", "job", "step", "check", "checks", "target", "https", "http", "hook", "|"))
# The verdict of a test or a script, git's daily chores, and a wrong path.
_WORK = (
    "assert", " expect", "--- fail", " should ", "failed test", "notimplemented", "not implemented", "would reformat",
    "merge conflict", "could not apply", "local changes", "nothing to commit", "unmerged", "unstaged", "[rejected]",
    "pathspec", " fail ", " failed tests/", "\u25cf", "\u2715", "\u2717", " exited with ", "[skipped]", "cd:", " rm: ",
    " ls: ", " cat: ", " grep: ", "not equal",
)  # fmt: skip
# The machine, a service or a tool is not as the agent took it to be.
_SURROUNDINGS = (
    "refused", "denied", "no module named", "cannot find module '", "command not found", "not installed", "locked",
    "in use", "timed out", "deadline", "certificate", 'relation "', "no such table", "environment", "not set",
    "unknown flag", "unrecognized", "unauthorized", "no space", "out of memory", ".h: no such", "shared librar",
    "could not connect", "too many open", "econn", "eaddr",
)  # fmt: skip
_SLIPS = (
    "nameerror", "syntaxerror", "indentationerror", "referenceerror", "typeerror", "attributeerror", "indexerror",
    "valueerror", "zerodivision", "nomethoderror", "nullpointer", "nil pointer", "cannot import name", "module '.",
    "error[e", "error ts", "parse error", "import cycle",
)  # fmt: skip
_AT_A_LINE = r"[\w./\\@~…-]{1,300}+(?::\d+[:\s]|\(\d+,\d+\))|\d+:\d+\s|[FEW]\d{3} "


class Failure(Record):
    """`key` is the same for its recurrences. It is a lesson after `tries` or, if it `recurs`, on coming back."""

    key: str
    symptom: str
    tries: int = 3
    recurs: bool = True


def failure_of(command: str, output: str) -> Failure | None:
    """None for one that is ordinary work."""
    words = signature(output)
    if is_look(command) or not set(words.split()) - BOILERPLATE - _VERDICT_WORDS:
        return None
    symptom = error_lines(output)[0].removeprefix("E  ").strip()
    if _has(symptom, _WORK):
        return None
    which = words if is_specific(tuple(words.replace("|", "").split())) else f"{program(command)} {words}"
    failure = Failure(key=f"error:{digest(which)}", symptom=symptom)
    if _has(symptom, _SURROUNDINGS) and "module '." not in symptom:
        return failure
    if _has(symptom, _SLIPS) or re.match(_AT_A_LINE, symptom):  # code under way, which two people get wrong alike
        return failure.replace(tries=6, recurs=False)
    return failure.replace(tries=4) if is_test(command) else failure


def _has(symptom: str, signs: tuple[str, ...]) -> bool:
    return any(map(f" {one_line(symptom).lower()} ".__contains__, signs))
