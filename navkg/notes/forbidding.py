"""Whether the rule that a memory states under `forbid`, or its guard on a command, can be checked."""

import re
from collections.abc import Iterator

from navkg.model import Entry, Problem
from navkg.notes.frontmatter import COMMAND_KEYS, FORBID, FORBID_COMMAND, Header

BAD_RULE = "bad-rule"
_KEY = re.compile(r"(?im)^[ \t]*+[\"']?(forbid(?:s|den)?)[\"']?[ \t]*+[:=]")


def rule_problem(text: str, header: Header, memory_type: str) -> Problem | None:
    """A fatal one stops every check, since a line that the rule forbids would pass."""
    is_broken = any(problem.fatal for problem in header.problems)
    keys = list(_KEY.finditer(text if is_broken else text[: header.end]))
    if not keys:
        return None
    problem = Problem(code=BAD_RULE, message="", line=text.count("\n", 0, keys[0].start()) + 1)
    if memory_type != "constraint" and not is_broken:
        message = f"`{FORBID}` is not checked, because this is a {memory_type} and not a constraint"
        return problem.replace(message=message) if FORBID in header.values else None
    if FORBID not in header.values and not is_broken and (keys[0][1].lower() != FORBID or FORBID not in header.fields):
        return problem.replace(message=f"this is not checked: the key is `{FORBID}`, at the start of a line")
    cause = "its note can't be read" if is_broken else _flaw(header)
    return problem.replace(message=f"the rule can't be checked: {cause}", fatal=True) if cause else None


def guard_problems(header: Header, memory_type: str | None) -> Iterator[Problem]:
    """None is fatal: a guard that can't be read refuses nothing. Only a memory has a type."""
    for key, value in header.values.items():
        if "command" not in key or not (meant := re.fullmatch(r"(forbid|before)(?:s|den)?[-_ ]?commands?", key)):
            continue
        patterns = value if isinstance(value, list) else [value]
        if key not in COMMAND_KEYS:
            flaws = [f"the key is `{meant[1]}_command`"]
        elif not memory_type or (key == FORBID_COMMAND and memory_type != "constraint"):
            flaws = [f"only a {'constraint' if key == FORBID_COMMAND else 'memory'} can have it"]
        elif not all(isinstance(pattern, str) for pattern in patterns):
            flaws = ["write each pattern on a line of its own, as in `  - git push --force`"]
        else:
            flaws = [f"{pattern[:80]!r} {flaw}" for pattern in patterns if (flaw := command_flaw(pattern))]
        line = header.fields[key].line if key in header.fields else 1
        yield from (Problem(code="bad-guard", message=f"`{key}` refuses nothing: {flaw}", line=line) for flaw in flaws)


def command_flaw(pattern: str) -> str:
    """Why a guard's pattern can't be used, or ""."""
    if not pattern.replace("*", "").strip():
        return "would match every command"
    if any(sign in pattern.strip() for sign in "|;&<>()`\n"):
        return "must be one simple command, with no pipe, list, redirection or substitution"
    if '"' in pattern or "'" in pattern:
        return "can't have quotes, since quoted text is never matched"
    if pattern.lstrip().startswith("-"):
        return "must start with a program, or with *"
    return ""


def is_bad_rule(note: Entry) -> bool:
    return any(problem.code == BAD_RULE and problem.fatal for problem in note.problems)


def _flaw(header: Header) -> str:
    if any(problem.message.startswith(f"`{FORBID}` is repeated") for problem in header.problems):
        return f"`{FORBID}` is repeated; list all the texts under one"
    value = header.values.get(FORBID)
    is_cut_off = value is None and any(problem.code == "frontmatter" for problem in header.problems)
    texts = value if isinstance(value, list) else [] if value is None else [value]
    if is_cut_off or not all(isinstance(text, str) and text.strip("* \t") and "\n" not in text for text in texts):
        return "write each text in quotes, on a line of its own, as in `  - 'print('`"
    return ""
