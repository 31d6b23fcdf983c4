"""Which lines of an output say what went wrong."""

import re
from functools import lru_cache

from navkg.failures.excerpt import LINE_CHARACTERS, excerpt
from navkg.failures.words import BOILERPLATE, GAP, STOCK, TROUBLE, steady, words

_MOST_LINES = 20
_OTHER_FAILURES = 4
# `re` compiles each when it is first used. Every write imports this module, and most need none of them.
_NAME = r"""\s['"`\u2018]\w"""
_LOCATION = (
    r"""File "[^"]*", line \d+|(?<![\w./\\@~-])(?:[\w./\\@~-]+\.[A-Za-z]\w*|[\w./]*Makefile)"""
    r"(?:::|:\d+(?::\d+)?|\(\d+,\d+\)|:\(\.\w[^()]*+\)|: line \d+| line \d+)"
    r"|^(?:\S*/|-)?(?:ba|z|da)?sh:"
)
_LABEL = (
    r"\b(?:(?P<kind>[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?(?::|$))"
    r"|(?i:error|fatal|panic)(?=(?:\[\w+\]| \[\w+\]| [A-Z]+\d+)?:)|npm (?:ERR!|error)|(?:ERROR|FATAL)\b)"
)
_HINT = r"(?i)[(]?(?:did you mean|perhaps you|maybe you|you may need)"
_UNIT = (
    "(?:line|column|col|pid|port|m?s|secs?|(?:milli)?seconds?|minutes?|bytes?|[kmg]i?b|[ap]m|utc|gmt|"
    "mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
)
# Gaps in a row are one, with the words that come and go with a number.
_NUMBER = rf"(?: {_UNIT}){{0,3}} (?:\*|localhost\b)(?: (?:\*|(?:{_UNIT}|localhost)\b))*"
_PLACEHOLDER = r"<[a-z][\w -]*>|…|(?<!\S)[XN](?!\S)"
# Source code that a trace repeats, and remarks.
_ASIDES = ("raise ", "throw ", "except ", "at ", "File ", "hint:", "help:", "note:", "= ", "> ", "#", "//", "warning")
_CHAINED = ("During handling of", "was the direct cause", "Caused by:", "[cause]")
_DETAILS = ("symbol:", "Caused by:", "reason:")
_ABOUT_A_FILE = ("no such", "not found", "not find", "t find", "enoent", "denied", "not exist", "t open", "not open",
                 "no rule", "resolve", "did not match", "not stat", "not access", "not read",
                 "file exists")  # fmt: skip


def error_lines(output: str) -> list[str]:
    """The lines that say what went wrong, most telling first. Empty if none does."""
    return _most_telling(_lines(output))


def _most_telling(lines: list[str]) -> list[str]:
    ranked = sorted((-rank, place, line) for place, line in enumerate(lines) if (rank := _rank(line)))
    distinct: dict[tuple[str, ...], str] = {}
    for _, _, line in ranked:
        distinct.setdefault(phrase(line), line)
        if len(distinct) == _MOST_LINES:
            break
    return list(distinct.values())


def signature(output: str) -> str:
    """Equal for an error and its recurrences, and empty for an output that names none."""
    phrases = next(iter(failures(output)), [])
    return " | ".join(" ".join(word for word in each if word != GAP) for each in phrases)


def failures(output: str) -> list[list[tuple[str, ...]]]:
    """For the most telling error, and a few others that name a thing: the phrases that make it that error."""
    lines = _lines(output)
    errors = _most_telling(lines)
    if _is_chained(lines):
        errors = errors[:1]
    others = [line for line in errors[1:] if _rank(line) == 3 and re.search(_NAME, line) and is_specific(phrase(line))]
    return [_key_phrases(lines, line) for line in errors[:1] + others[:_OTHER_FAILURES]]


def _is_chained(lines: list[str]) -> bool:
    return any(link in line for line in lines for link in _CHAINED)


def _key_phrases(lines: list[str], first: str) -> list[tuple[str, ...]]:
    """An error's line, and what that leaves unsaid."""
    at = lines.index(first)
    below = lines[at + 1 : at + 6]
    chosen = [first, *[line for line in below if line.startswith(_DETAILS)][:1]]
    if _is_chained(lines):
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


@lru_cache(maxsize=1024)
def phrase(line: str) -> tuple[str, ...]:
    """A line's message as words and gaps: without a logger's prefix, where it happened, or a guess at a cure."""
    message = re.split(_HINT, line, maxsplit=1)[0] or line
    label = re.search(_LABEL, message)
    # With nothing after the label, what stands before it may be the message.
    if label and (set(steady(message[label.end() :])) - BOILERPLATE or (label["kind"] and label.start() < 8)):
        message = message[label.start() if label["kind"] else label.end() :]
    message = re.sub(_PLACEHOLDER, " 0 ", re.sub(_LOCATION, " 0 ", message))
    lower = message.lower()
    found = words(message, paths=int(any(sign in lower for sign in _ABOUT_A_FILE)))
    joined = f" {' '.join(found)}"
    if GAP in joined or "localhost" in joined:  # the pattern is slow to compile
        joined = re.sub(_NUMBER, f" {GAP}", joined)
    return tuple(joined.strip(f" {GAP}").split())


def is_specific(said: tuple[str, ...]) -> bool:
    """Whether it tells one failure from others of its kind."""
    return not all(word in STOCK or word == GAP or _names_a_kind(word) for word in said)


def _names_a_kind(word: str) -> bool:
    """`KeyError`, `E0308` or `TS2304`."""
    return word.endswith(("error", "exception")) or (5 <= len(word) <= 6 and word[2:].isdigit())


def tells_of_trouble(text: str) -> bool:
    lower = text.lower()
    return any(sign in lower for sign in ("error", "exception")) or not TROUBLE.isdisjoint(words(text))


def _lines(output: str) -> list[str]:
    return [line[:LINE_CHARACTERS] for line in map(str.strip, excerpt(output).split("\n")) if line]


@lru_cache(maxsize=1024)  # one output is asked several questions
def _rank(line: str) -> int:
    """3 for an error by its label, 2 by its words, 1 for a verdict on other errors, 0 for the rest."""
    if line.startswith(_ASIDES) or ": note:" in line or ": warning:" in line or line.endswith((";", "{", "PASSED")):
        return 0
    label = re.search(_LABEL, line)
    said = set(steady(re.sub(_LOCATION, "", line)))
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
