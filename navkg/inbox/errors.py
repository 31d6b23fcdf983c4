"""Which failures could teach something, and which are just the work: a red test, a typo, a merge conflict."""

import re
from collections.abc import Sequence

from navkg.base.hints import Literal
from navkg.base.record import Record
from navkg.base.text import one_line
from navkg.failures.lines import error_lines, is_specific, signature
from navkg.failures.verdict import has_red_tests, lines_of
from navkg.failures.words import BOILERPLATE
from navkg.inbox.forms import Form
from navkg.inbox.proposal import digest
from navkg.shell.purpose import checks_style, is_look, is_test, program, runs_tests

_VERDICT_WORDS = frozenset(("task", "lint", "job", "step", "check", "checks", "target", "https", "http", "hook", "|"))
# The verdict of a test or a script, git's daily chores, and a wrong path.
_WORK = (
    "assert", " expect", "--- fail", " should ", "failed test", "notimplemented", "not implemented", "would reformat",
    "merge conflict", "could not apply", "local changes", "nothing to commit", "unmerged", "unstaged", "[rejected]",
    "pathspec", " fail ", " failed tests/", "\u25cf", "\u2715", "\u2717", " exited with ", "[skipped]", "cd:", " rm: ",
    " ls: ", " cat: ", " grep: ", "not equal", "(pass)", "no fixes applied", "did not match any", " exited (",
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
_MISSING = r"(?i)command not found|: not found$|is not recognized as|sh:.{0,200}no such file or directory"
# The program did not understand how it was called.
_MISUSE = (
    r"(?i)\b(?:unknown|unrecogni[sz]ed|illegal|invalid|unexpected|unsupported|no such|bad) (?:\w+ )?"
    r"(?:option|flag|argument|switch|(?:sub)?command|primary|predicate)|provided but not defined|is not a \w+ command|"
    r"missing script|script not found|command .{1,60} not found|no rule to make target|no matches found"
)
# Each of its matches has one of these, so most failures are spared compiling it.
_OF_MISUSE = ("option", "flag", "argument", "switch", "command", "primary", "predicate", "provided", "script", "no ")
_AT_A_LINE = r"[\w./\\@~…-]{1,300}+(?::\d+[:\s]|\(\d+,\d+\))|\d+:\d+\s|[FEW]\d{3} "


class Failure(Record):
    """`key` is the same for its recurrences. It is a lesson after `tries` or, if it `recurs`, on coming back."""

    key: str
    symptom: str
    tries: int = 3
    recurs: bool = True


class Mistake(Record):
    """A failure that another form of one of the `forms` might avoid.

    Its program is `missing` or was `misused`, it is a test run that went `red`, or it had some other `error`.
    """

    key: str
    symptom: str
    kind: Literal["missing", "misused", "red", "error"]
    forms: Sequence[Form]

    @property
    def is_misuse(self) -> bool:
        return self.kind in ("missing", "misused")

    def shape_of(self, form: Form) -> str:
        """What must succeed to show that the failure is over."""
        return {"missing": form.launched, "red": form.exact}.get(self.kind, form.shape)


def mistake_of(forms: Sequence[Form], output: str) -> Mistake | None:
    """None for ordinary work, such as an assertion or a linter's finding."""
    lines = lines_of(output, "")
    working = [form for form in forms if not form.is_look]
    is_red = has_red_tests(lines) and any(runs_tests(form.name) for form in working)
    for line in [] if is_red else [*error_lines(output)[:1], *lines[:1]]:
        if misuse := _misuse(forms, line):
            return misuse
    working = [form for form in working if not checks_style(form.name)]
    if not (working and (failure := failure_of(working[-1].text, output))):
        return None
    return Mistake(key=failure.key, symptom=failure.symptom, kind="red" if is_red else "error", forms=working)


def _misuse(forms: Sequence[Form], line: str) -> Mistake | None:
    said = set(re.findall(r"[\w./-]+", line))
    missing = [form for form in forms if form.launcher in said and re.search(_MISSING, line)]
    if not (missing or (_has(line, _OF_MISUSE) and re.search(_MISUSE, line))):
        return None
    named = [form for form in forms if form.program in said] or [
        form for form in forms if said.intersection(form.shape.split())
    ]
    if not (blamed := missing or named or [form for form in forms if not form.is_look]):
        return None
    key = _key(blamed[-1].name, signature(line) or line)
    return Mistake(key=key, symptom=line, kind="missing" if missing else "misused", forms=blamed)


def _key(name: str, words: str) -> str:
    which = words if is_specific(tuple(words.replace("|", "").split())) else f"{name} {words}"
    return f"error:{digest(which)}"


def failure_of(command: str, output: str) -> Failure | None:
    """None for one that is ordinary work."""
    words = signature(output)
    if is_look(command) or not set(words.split()) - BOILERPLATE - _VERDICT_WORDS:
        return None
    symptom = error_lines(output)[0].removeprefix("E  ").strip()
    if _has(symptom, _WORK):
        return None
    failure = Failure(key=_key(program(command), words), symptom=symptom)
    if _has(symptom, _SURROUNDINGS) and "module '." not in symptom:
        return failure
    if _has(symptom, _SLIPS) or re.match(_AT_A_LINE, symptom):  # code under way, which two people get wrong alike
        return failure.replace(tries=6, recurs=False)
    if has_red_tests(lines_of(output, command)):  # whose tests log the same errors whichever of them fails
        return failure.replace(tries=6, recurs=False)
    return failure.replace(tries=4) if is_test(command) else failure


def _has(symptom: str, signs: tuple[str, ...]) -> bool:
    return any(map(f" {one_line(symptom).lower()} ".__contains__, signs))
