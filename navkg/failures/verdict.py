"""Whether an output shows that its command failed, for when no exit code does."""

import re

from navkg.failures.excerpt import LINE_CHARACTERS, excerpt

# What test runners say. A passing test may log any error, but not these.
_RED = (
    r"✗ |--- FAIL|FAIL\b|FAILED[ :(]|\(fail\) |not ok \d|[1-9]\d* (?:failed|failing|fail)$|test result: FAILED|"
    r"(?:Test|=|\d+ |Passed)[^\n]{0,60}?"
    r"\b(?:[1-9]\d* (?:failed|failures?|errors?)\b|(?:Failed|Failures|Errors): +[1-9])"
)
_GREEN = (
    r"(?:ok|OK|PASS|PASSED)\b|--- PASS|[✓✔√] |\(pass\) |0 (?:fail|issues)|"
    r"[^\n]{0,60}?(?:\b\d+ (?:pass|passed|passing)\b|\b0 failures|Passed: +\d|Failures: 0|"
    r"(?i:build succe|compiled succe))"
)
_ERROR = (
    r"\b[A-Z]\w{0,60}(?:Error|Exception)(?::|$| \[)|(?i:\b(?:error|fatal|panic)(?::|\[| TS\d| [A-Z]+\d))|"
    r"\bERROR\b|\bERR[!_]|^\S{1,200}:\d+:\d+:? |^E  |\*\*\* "
)
_TROUBLE = (  # in small letters, and compiled only for a line without the above
    r"\b(?:failed|cannot|can't|couldn't|could not|unable to|denied|refused|rejected|"
    r"npm error|bad (?:flag|option|request)|not a (?:directory|git|valid)|not configured|is required|did not match|"
    r"illegal|not allowed|not defined|parse error|syntax error|mismatch|"
    r"invalid|unknown|unrecognized|undefined|unexpected|timed out|not found|no such|no module|not exist|not installed|"
    r"not set|not running|not recognized|is locked|already in use|already exists|conflict|segmentation fault|killed|"
    r"out of memory|no space|no matches|exceeded|violates|[1-9]\d* errors?|exit (?:status|code):? [1-9]\d*)\b"
)
_JSON_ERROR = r'(?:\{[^\n]{0,80}?)?"errors?": ?[\[{]{0,2}"\w'
_ASIDE = (
    r"""["{\[]["{\[]|"\w{1,60}":|[+#]|=== RUN|[^\n]{0,200}?(?:(?i:\bwarn(?:ing)?\b|\bdeprecat)|\b(?:INFO|DEBUG)\b)"""
)


def lines_of(output: str, command: str) -> list[str]:
    """Without those that only repeat the command, as an `echo` or a commit's subject does."""
    lines = (line.strip()[:LINE_CHARACTERS] for line in excerpt(output).split("\n"))
    return [line for line in lines if line and (len(said := line.rpartition("] ")[2]) < 8 or said not in command)]


def has_red_tests(lines: list[str]) -> bool:
    return any(re.match(_RED, line) for line in lines)


def has_error(lines: list[str]) -> bool:
    """Whatever stands before a test run's good verdict was logged by tests that passed."""
    for line in reversed(lines):
        if re.match(_GREEN, line):
            break
        if is_error(line):
            return True
    return False


def is_error(line: str) -> bool:
    if re.match(_JSON_ERROR, line):
        return True
    said = line.replace(" 0 failed", "")
    return bool(re.search(_ERROR, said) or re.search(_TROUBLE, said.lower())) and not re.match(_ASIDE, line)
