"""Whether the rule that a memory states under `forbid` can be checked."""

import re

from navkg.model import Entry, Problem
from navkg.notes.frontmatter import FORBID, Header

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
