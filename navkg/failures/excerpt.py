"""The part of an output that is worth reading, found in time that is linear and bounded."""

import re
from collections.abc import Iterator

from navkg.base.text import with_lf

SEARCHED_CHARACTERS = 4_000_000  # half from each end
READ_CHARACTERS = 20_000
LINE_CHARACTERS = 1_000
_END = 2_000  # read from each end, whatever it says
_BEFORE, _AFTER = 150, 350
_HITS_PER_MARK = 150  # from each end
# `str.find` is many times faster than a pattern with alternatives.
_MARKS = (
    "error:", "error[", "error", "exception:", "exception",
    "fatal", "panic", "fail", "\ne  ", "not found", "no such", "no rule", ": cannot",
    "can't ", "not exist", "undefined", "unbound", "denied", "refused", "timed out", " fault", "killed", "npm err",
)  # fmt: skip
_ROUTINE = ("info", "debug", "warn", "passed", " ok")
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B)"
_NO_DIGITS = dict.fromkeys(b"0123456789")


def excerpt(output: str) -> str:
    """All of a short output. Of a long one, both ends and what surrounds each different mention of a failure."""
    if len(output) > SEARCHED_CHARACTERS:
        output = f"{output[: SEARCHED_CHARACTERS // 2]}\n{output[-SEARCHED_CHARACTERS // 2 :]}"
    if "\x1b" in output:
        output = re.sub(_ESCAPES, "", output)
    if len(output) > READ_CHARACTERS:
        output = "\n".join(output[start:end] for start, end in _merged(_spans(output)))
    return with_lf(output.replace("\0", ""))


def _spans(output: str) -> list[tuple[int, int]]:
    lower = output.encode("ascii", "replace").lower().decode()  # a character for a character, so offsets hold
    spans = [(0, _END), (len(output) - _END, len(output))]
    # The marks take turns, so that a thousand harmless lines with one can't hide the only line with another.
    for _, _, at in sorted(mention for mark in _MARKS for mention in _mentions(lower, mark)):
        if not any(start <= max(0, at - _BEFORE // 2) and at + _AFTER // 2 <= end for start, end in spans):
            spans.append((max(0, at - _BEFORE), at + _AFTER))
            if 2 * _END + (len(spans) - 1) * (_BEFORE + _AFTER) > READ_CHARACTERS:
                break
    return spans


def _mentions(lower: str, mark: str) -> Iterator[tuple[bool, int, int]]:
    """Of each different line with the mark: whether it looks routine, its turn, and where the mark is."""
    seen = set()
    for at in _from_both_ends(lower, mark):
        following = lower[at + len(mark) : at + len(mark) + 1]
        if mark[-1].isalpha() and following and following in "_-/":
            continue
        before = lower[max(0, at - 80) : at + 1].rpartition("\n")[2]
        line = before + lower[at + 1 : at + 120].partition("\n")[0]
        if (gist := line.translate(_NO_DIGITS)) not in seen:
            seen.add(gist)
            yield mark[-1] not in ":[" and any(map(line.__contains__, _ROUTINE)), len(seen), at


def _from_both_ends(text: str, mark: str) -> Iterator[int]:
    """The first error is often the cause, and the last the verdict."""
    start, end = 0, len(text)
    for _ in range(_HITS_PER_MARK):
        if (first := text.find(mark, start, end)) < 0:
            return
        yield first
        start = first + len(mark)
        if (end := text.rfind(mark, start, end)) < 0:
            return
        yield end


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def rejoined(text: str) -> str:
    """The widest lines, each with what follows it, as they were if a terminal broke them in mid-word."""
    lines = text.split("\n")
    width = max(map(len, lines))
    if not 40 <= width <= 250:
        return ""
    whole = "".join(line if len(line) == width else f"{line}\n" for line in lines)
    return "\n".join(line for line in whole.split("\n") if len(line) > width)
