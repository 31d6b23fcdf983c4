"""Which lines of an output say what went wrong."""

import re

from navkg.failures.excerpt import LINE_CHARACTERS, excerpt
from navkg.failures.vocabulary import BOILERPLATE, STOCK, TROUBLE
from navkg.failures.words import GAP, steady, words

_MOST_LINES = 20
_LOCATION = re.compile(
    r"""File "[^"]*", line \d+|(?<![\w./\\@~-])(?:[\w./\\@~-]+\.[A-Za-z]\w*|[\w./]*Makefile)"""
    r"(?::\d+(?::\d+)?|\(\d+,\d+\)|:\(\.\w+[^)]*\)|: line \d+| line \d+)"
    r"|^\S*\b(?:ba|z|da)?sh:"
)
_LABEL = re.compile(
    r"\b(?:(?P<kind>[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?(?::|$))"
    r"|(?i:error|fatal|panic)(?=(?:\[\w+\]| \[\w+\]| [A-Z]+\d+)?:)|npm (?:ERR!|error)|(?:ERROR|FATAL)\b)"
)
_HINT = re.compile(r"(?i)[(]?(?:did you mean|perhaps you|maybe you|you may need)")
_PLACEHOLDER = re.compile(r"<[a-z][\w -]*>|…|\b[XN]\b")
# Source code that a trace repeats, and remarks.
_ASIDES = ("raise ", "throw ", "except ", "at ", "File ", "hint:", "help:", "note:", "= ", "> ", "#", "//", "warning")
_CHAINED = ("During handling of", "was the direct cause", "Caused by:", "[cause]")
_DETAILS = ("symbol:", "Caused by:", "reason:")
_ABOUT_A_FILE = ("no such", "not found", "not find", "t find", "enoent", "denied", "not exist", "t open", "not open",
                 "no rule", "resolve", "did not match", "not stat", "not access", "not read")  # fmt: skip


def error_lines(output: str) -> list[str]:
    """The lines that say what went wrong, most telling first. Empty if none does."""
    ranked = sorted((-rank, place, line) for place, line in enumerate(_lines(output)) if (rank := _rank(line)))
    distinct: dict[tuple[str, ...], str] = {}
    for _, _, line in ranked:
        distinct.setdefault(phrase(line), line)
        if len(distinct) == _MOST_LINES:
            break
    return list(distinct.values())


def signature(output: str) -> str:
    """Equal for an error and its recurrences, and empty for an output that names none."""
    return " | ".join(" ".join(word for word in each if word != GAP) for each in key_phrases(output))


def key_phrases(output: str) -> list[tuple[str, ...]]:
    """What must come again for it to be the same error: the most telling line, and what that leaves unsaid."""
    if not (errors := error_lines(output)):
        return []
    lines = _lines(output)
    first, at = errors[0], lines.index(errors[0])
    below = lines[at + 1 : at + 6]
    chosen = [first, *[line for line in below if line.startswith(_DETAILS)][:1]]
    if any(link in line for line in lines for link in _CHAINED):
        chosen += [line for line in lines if _rank(line) >= 3][-1:]
    if first.endswith(":"):
        chosen += below[:1]
    elif len(chosen) == 1 and not is_specific(phrase(first)):
        chosen += _subject(lines[max(0, at - 4) : at], below)
    return [each for each in dict.fromkeys(map(phrase, chosen)) if each]


def _subject(above: list[str], below: list[str]) -> list[str]:
    """What a stock message is about: a compiler's remark under the code, or else the code."""
    remarks = [line.rpartition("^")[2] for line in below if "^ " in line]
    is_trace = any(line.startswith(("File ", ">")) or line == "^" for line in above)
    nearby = [*remarks, *(reversed(above) if is_trace else below)]
    return [line for line in nearby if not line.startswith(("File ", "at ")) and is_specific(phrase(line))][:1]


def phrase(line: str) -> tuple[str, ...]:
    """A line's message as words and gaps: without what a logger put before it, where it happened, or a guess at a cure."""
    message = _HINT.split(line, 1)[0] or line
    label = _LABEL.search(message)
    if label and (label["kind"] or set(steady(message[label.end() :])) - BOILERPLATE):
        message = message[label.start() if label["kind"] else label.end() :]
    message = _PLACEHOLDER.sub(" 0 ", _LOCATION.sub(" 0 ", message))
    lower = message.lower()
    found = words(message, paths=int(any(sign in lower for sign in _ABOUT_A_FILE)))
    joined = " ".join(word for word, before in zip(found, [GAP, *found], strict=False) if (word, before) != (GAP, GAP))
    return tuple(joined.removesuffix(GAP).split())


def is_specific(said: tuple[str, ...]) -> bool:
    """Whether it tells one failure from others of its kind."""
    return any(word not in STOCK and not word.endswith(("error", "exception")) and word != GAP for word in said)


def tells_of_trouble(text: str) -> bool:
    lower = text.lower()
    return any(sign in lower for sign in ("error", "exception")) or not TROUBLE.isdisjoint(words(text))


def _lines(output: str) -> list[str]:
    return [line[:LINE_CHARACTERS] for line in map(str.strip, excerpt(output).split("\n")) if line]


def _rank(line: str) -> int:
    """3 for an error by its label, 2 by its words, 1 for a verdict on other errors, 0 for the rest."""
    if line.startswith(_ASIDES) or ": note:" in line or ": warning:" in line or line.endswith((";", "{", "PASSED")):
        return 0
    label = _LABEL.search(line)
    said = set(steady(_LOCATION.sub("", line)))
    if not label and TROUBLE.isdisjoint(said) and not line.startswith("E  "):
        return 0
    if said <= BOILERPLATE or _is_verdict(line):
        return 1
    if label and label[0].startswith("npm") and len(said - BOILERPLATE) < 3:  # `npm error code ENOENT`
        return 2
    return 3 if label or line.startswith("E  ") else 2


def _is_verdict(line: str) -> bool:
    is_make = "*** [" in line
    is_pytest = line.startswith(("FAILED ", "___", "===", "!!!", "ImportError while")) or "ERROR collecting" in line
    others = ("could not compile", "complete log of", "aborting due to", "failed to push some")
    return is_make or is_pytest or any(sign in line for sign in others)
